// Results in order: the hits of a mover, earliest first, and the shapes around a point, nearest first.
//
// A const query may not allocate, so it sorts on the stack. Results that do not fit are found by further passes. A
// callback may wear, remove or move shapes, so each result is tested again just before it is reported.
#pragma once

#include "thwack/core/reaction.hpp"
#include "thwack/index/detail/queries.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Where a result stands in the order.
template <Scalar T>
struct Rank {
    T value;           ///< A time or a distance.
    std::uint32_t key; ///< Breaks a tie: the target's set in the high 8 bits, and its index in the low 24.

    [[nodiscard]] std::uint32_t set() const noexcept { return key >> 24U; }
    [[nodiscard]] std::uint32_t index() const noexcept { return key & 0xffffffU; }
    bool operator<(Rank b) const noexcept { return value < b.value || (value == b.value && key < b.key); }
};

/// A rank that is not negative, as the bits of a normal double. That sorts in the same order, and with no branch.
THWACK_INLINE double packed(Rank<float> rank) noexcept {
    return std::bit_cast<double>(std::uint64_t{bits_of(rank.value) + (1U << 20U)} << 32U | rank.key);
}

THWACK_INLINE Rank<float> unpacked(double rank) noexcept {
    const std::uint64_t bits = bits_of(rank) - (std::uint64_t{1} << 52U);
    return {std::bit_cast<float>(static_cast<std::uint32_t>(bits >> 32U)), static_cast<std::uint32_t>(bits)};
}

/// The most sets of targets in one call.
inline constexpr std::size_t max_sets = 32;

/// Rules out, a register at a time, the records that a cast does not first hit between two times.
template <Scalar T>
class WindowFilter {
public:
    /// If `extent` is so large that a product could overflow, it rules out none.
    WindowFilter(const Cast<T>& cast, double extent, double slack) noexcept {
        if (extent >= to_double(most_filter_size)) return;
        const auto& [from, to, radius] = cast.path;
        from_ = {from.x, from.y, from.z}, run_ = SimdVec3<T>{to.x, to.y, to.z} - from_;
        radius_ = radius, slack_ = static_cast<T>(slack);
        per_run_ = 1 / larger(sum_xyz(run_ * run_), slack_ * slack_);
        const T time = larger(cast.rewind.travel, cast.rewind.turn);
        time_ = time, fastest_ = capped<T>(to_double(most) / larger(to_double(time), negligible));
    }

    /// A bit for each record that may be hit. It drops one whose bounding sphere the path does not reach between the
    /// times, and if `drops_earlier`, one whose inscribed sphere it had reached by the start.
    THWACK_INLINE unsigned operator()(const Record<T>* records, bool drops_earlier, T start, T end) const noexcept {
        auto center = load_columns<T>([=](std::size_t k) { return records[k].center_and_radius; });
        auto half = load_columns<T>([=](std::size_t k) { return records[k].half_extents_and_speed; });
        SimdVec3<T> offset = clamped_to(most / 2, center.xyz - from_), size = clamped_to(most, half.xyz);
        const auto least_gap = [&, nearest = sum_xyz(offset * run_) * per_run_](T from, T to) { // Squared.
            SimdVec3<T> gap = offset - run_ * clamped(nearest, from, to);
            return sum_xyz(gap * gap);
        };
        const Simd<T> rounding = smaller(center.w, most) + radius_, drift = smaller(half.w, fastest_) * time_;
        const Simd<T> bound = sqrt(sum_xyz(size * size)) + rounding + drift, error = bound * walk_error<T> + slack_;
        const Simd<T> inner = drops_earlier ? smaller(min_component(size) + rounding, most / 4) - drift - error : 0;
        const Simd<T> outer = bound + error;
        return ((inner * abs(inner) <= least_gap(0, start)) & (least_gap(start, end) <= outer * outer)).bits();
    }

private:
    static constexpr T most = 64 * static_cast<T>(most_filter_size); ///< Lengths stop here, far beyond the path.
    SimdVec3<T> from_{}, run_{};
    Simd<T> per_run_ = 0, radius_ = 0, slack_ = most, time_ = 0, fastest_ = 0;
};

/// The ranks that come after one and no later than another, as far as they fit in a buffer.
template <Scalar T>
class HitWindow {
public:
    Rank<T> after, last{1, ~0U};
    std::uint32_t reported = after.value >= 0 ? after.key : no_index; ///< The latest key, which is not tested again.

    HitWindow(std::span<Rank<T>> buffer, Rank<T> start) noexcept : after(start), ranks_(buffer) {}

    /// Finds the hits in the window, and sorts them. If they do not fit, it brings `last` forward.
    void fill(std::span<const Cast<T>> casts, bool trusts_candidates) {
        next_ = count_ = 0;
        for (std::uint32_t set = 0; set < casts.size(); ++set) {
            const Cast<T>& cast = casts[set];
            const auto& [links, first, max_fraction] = cast.candidates;
            if (trusts_candidates && links != nullptr && max_fraction == 1) {
                for (std::uint32_t link = first; link != 0; link = links[link].next)
                    consider(cast, set, links[link].index);
            } else if (cast.index != nullptr) {
                search_for(cast, set);
            }
            for (std::uint32_t i = 0; i < cast.count; ++i) consider(cast, set, i);
        }
        std::sort(ranks_.data(), ranks_.data() + count_);
    }

    /// Takes the next rank, and makes it `after`. Returns false if there is none.
    [[nodiscard]] bool pop() noexcept {
        while (next_ < count_ && !(after < ranks_[next_])) ++next_;
        if (next_ == count_) return false;
        after = ranks_[next_++];
        return true;
    }

    /// Puts the latest rank back, now that its target has shrunk and is hit later.
    void postpone(Rank<T> rank) noexcept {
        if (last < rank) return;
        Rank<T>* const place = std::upper_bound(&ranks_[next_ - 1] + 1, ranks_.data() + count_, rank);
        *std::move(&ranks_[next_ - 1] + 1, place, &ranks_[next_ - 1]) = rank;
        --next_;
    }

    /// Moves on to the hits after these. False at the path's end.
    [[nodiscard]] bool advance() noexcept {
        if (last.value == 1 && last.key == ~0U) return false;
        // Among dense hits, this window's later half sets the next one's length. Otherwise it takes the whole path.
        const double share = to_double(count_) / to_double(ranks_.size());
        const double span = share < 0.25 ? 1 : to_double(last.value - ranks_[count_ / 2].value) * 1.75 / share;
        after = last;
        last = {static_cast<T>(smaller(to_double(after.value) + span, 1)), ~0U};
        return true;
    }

private:
    THWACK_INLINE void consider(const Cast<T>& cast, std::uint32_t set, std::uint32_t i) {
        BasicHit<T> hit;
        const std::uint32_t key = set << 24U | i;
        if (key == reported || !cast.test(cast, i, hit)) return;
        const Rank<T> rank{hit.t, key};
        if (!(after < rank) || last < rank) return;
        ranks_[count_++] = rank;
        if (count_ < ranks_.size()) return;

        // It aims to end seven eighths full, and guesses that higher indices add hits in proportion, unless all tie.
        const bool more_come = cast.index != nullptr && rank.value != ranks_[0].value;
        count_ = ranks_.size() / 8 * (more_come ? larger(7 * std::size_t{i} / (cast.index->size() + 1), 1) + 1 : 7);
        std::nth_element(ranks_.data(), ranks_.data() + (count_ - 1), ranks_.data() + ranks_.size());
        last = ranks_[count_ - 1];
    }

    /// Considers the elements near the part of the path that the window spans.
    THWACK_NOINLINE void search_for(const Cast<T>& cast, std::uint32_t set) {
        const IndexData<T>& index = *cast.index;
        const Vec3d from(cast.path.from), travel = Vec3d(cast.path.to) - from;
        const double radius = to_double(cast.path.radius), extent = max_component(abs(from) + abs(travel)) + radius;
        const double slack = extent * to_double(filter_margin) + to_double(least_length);
        const T start = larger(after.value, 0);
        const WindowFilter<T> filter(cast, larger(extent, to_double(cast.rewind.turn)), slack);
        const auto lanes_from = [&](std::uint32_t i) { // At time 0, only those with lower keys have been reported.
            const bool is_begun = after.value > 0 || (after.value == 0 && (set << 24U | i) + width <= after.key);
            return filter(&index.records[i], is_begun && !cast.is_bound, start, last.value);
        };
        if ((crowded_sets_ >> set & 1U) != 0) {
            for (std::uint32_t i = 0; i < index.size(); i += width)
                for (const std::size_t k : EachBit{lanes_from(i)}) consider(cast, set, i + static_cast<unsigned>(k));
            return;
        }
        Path<T> part = cast.path;
        const auto at = [&](T time) { return from + travel * to_double(time); };
        if (after.value >= 0) part = rounded_outward<T>(at(start), at(last.value), radius + slack);
        part.radius = index.search_radius(part.radius, cast.rewind);
        std::uint32_t first = 0U - width, lanes = 0;
        const bool is_crowded = for_each_near(cast.search, index, part, [&](std::uint32_t i) {
            if (i - first >= width) lanes = lanes_from(first = i);
            if ((lanes >> (i - first) & 1U) != 0) consider(cast, set, i);
        });
        if (is_crowded) crowded_sets_ |= 1U << set;
    }

    static constexpr std::uint32_t width = Simd<T>::width;
    std::span<Rank<T>> ranks_;
    std::size_t next_ = 0, count_ = 0;
    std::uint32_t crowded_sets_ = 0; ///< A bit for each set in which a search is no quicker than a scan.
};

/// How many changes the indexes of some casts have had.
struct Changes {
    std::size_t updates = 0; ///< After these a query may have more candidates.
    std::size_t all = 0;
};

template <Scalar T>
THWACK_INLINE Changes changes_of(std::span<const Cast<T>> casts) noexcept {
    Changes changes;
    for (const Cast<T>& cast : casts) {
        if (cast.index == nullptr) continue;
        changes.updates += cast.index->broad_phase.generation;
        changes.all += cast.index->version();
    }
    return changes;
}

/// Whether some casts, of which one has had a hit, can have no other: a batch found only that candidate.
template <Scalar T>
THWACK_INLINE bool has_one_candidate(std::span<const Cast<T>> casts, Changes before) noexcept {
    std::size_t count = 0;
    for (const Cast<T>& cast : casts) {
        const auto& [links, first, max_fraction] = cast.candidates;
        if (links == nullptr || max_fraction != 1) return false;
        count += first == 0 ? 0U : links[first].next == 0 ? 1U : 2U;
    }
    return count == 1 && changes_of(casts).updates == before.updates;
}

/// The keys of the latest results. A callback that knocks a shape back and updates the index may put it ahead of the
/// query again, and this keeps it from being reported twice.
class Reported {
public:
    static constexpr std::size_t capacity = 64;

    void add(std::uint32_t key) noexcept { keys_[count_++ % capacity] = key; }

    [[nodiscard]] bool has(std::uint32_t key) const noexcept {
        return std::count(keys_, keys_ + smaller(count_, capacity), key) > 0;
    }

    /// Whether there have been so many results among some targets that the query might go on for ever.
    [[nodiscard]] bool is_endless(std::size_t targets) const noexcept { return count_ >= targets + capacity; }

private:
    std::uint32_t keys_[capacity];
    std::size_t count_ = 0;
};

/// Calls `report(set, target, hit)` for one valid mover, earliest first, until one stops it, and returns how many hits
/// counted. `after` is a rank already reported, or negative. `before` is from when the casts were made.
template <std::size_t Bytes, Scalar T>
THWACK_NOINLINE std::size_t
report_in_order(std::span<const Cast<T>> casts, Rank<T> after, Changes before,
                Exactly<FunctionRef<Reaction(unsigned, unsigned, const BasicHit<T>&)>> report) {
    Rank<T> buffer[Bytes / sizeof(Rank<T>)];
    Reported passed;
    if (after.value >= 0) passed.add(after.key);
    std::size_t targets = 0;
    for (const Cast<T>& cast : casts) targets += cast.index != nullptr ? cast.index->size() : cast.count;
    const auto has_passed = [&](std::uint32_t key) { return changes_of(casts).all != before.all && passed.has(key); };

    HitWindow<T> window(buffer, after);
    Tally hits;
    for (bool is_left = true; is_left;) {
        const std::size_t updates = changes_of(casts).updates;
        window.fill(casts, updates == before.updates);
        while (changes_of(casts).updates == updates && window.pop()) {
            const Rank<T> rank = window.after;
            const Cast<T>& cast = casts[rank.set()];
            BasicHit<T> hit;
            if (!cast.test(cast, rank.index(), hit) || has_passed(rank.key)) continue;
            if (hit.t > rank.value) {
                window.postpone({hit.t, rank.key});
                continue;
            }
            passed.add(window.reported = rank.key);
            hits.add(report(rank.set(), rank.index(), hit));
            if (hits.stopped || passed.is_endless(targets)) return hits.count;
        }
        const bool is_stale = changes_of(casts).updates != updates;
        if (is_stale) window.last = {1, ~0U};
        is_left = is_stale || window.advance();
    }
    return hits.count;
}

/// The most shapes that the first pass of a search for the nearest asks for.
inline constexpr std::size_t first_nearest = 8;

/// The usual search for the nearest: the first few in the plane, in float. It asks for every record before it reads
/// any, and sorts with no branch. The ranks past `kept` are at `limit`. False if there are many within the radius.
template <std::same_as<float> T>
[[nodiscard]] bool find_few(const IndexData<T>& index, const Vec3<T>& point, T radius, const Filter& filter, T limit,
                            std::span<Rank<T>> ranks, std::size_t& kept) {
    const Rank<T> last{limit, no_index};
    std::uint32_t offers[64];
    std::size_t count = 0;
    search<2>(index.broad_phase, point, point, radius, Order::any, [&](std::uint32_t i, SearchLimits& limits) {
        prefetch(&index.records[offers[count++] = i]);
        if (count == std::size(offers)) limits.max_fraction = -1;
    });
    if (count == std::size(offers)) return false;
    double sorted[first_nearest];
    for (double& rank : sorted) rank = packed(last);
    double found[64]; // In a loop of their own, the roots overlap.
    for (std::size_t k = 0; const std::uint32_t i : std::span(offers, count))
        found[k++] = packed(sees(index, i, filter) ? Rank<T>{distance_to(index.solid_at(i), point), i} : last);
    for (std::size_t k = 0; k < count; ++k) { // Unrolled, so that `sorted` stays in registers.
        [&]<std::size_t... I>(double rank, std::index_sequence<I...>) THWACK_INLINE_LAMBDA {
            ((rank = larger(std::exchange(sorted[I], smaller(sorted[I], rank)), rank)), ...);
        }(found[k], std::make_index_sequence<first_nearest>{});
    }
    for (std::size_t k = 0; k < ranks.size(); ++k) ranks[k] = unpacked(sorted[k]);
    for (kept = ranks.size(); kept > 0 && ranks[kept - 1].key == no_index;) --kept;
    return true;
}

/// Fills `ranks` with the nearest shapes that come after `after`, within `limit` of a valid point. Returns how many.
template <int N, Scalar T>
THWACK_NOINLINE std::size_t find_nearest(const IndexData<T>& index, const Vec3<T>& point, T limit, const Filter& filter,
                                         Rank<T> after, std::span<Rank<T>> ranks) {
    // A solid that is a little further off may have its distance rounded down to the limit.
    const auto padded = [](T radius) { return saturated_sum(radius, radius * (4 * epsilon<T>)); };
    Rank<T> last{limit, ~0U};
    std::size_t count = 0;
    const auto consider = [&](std::uint32_t i, SearchLimits& limits) {
        if (i == last.key || !sees(index, i, filter)) return;
        const Rank<T> rank{distance_to(index.solid_at(i), point), i};
        if (!(after < rank && rank < last)) return;
        Rank<T>* const place = std::lower_bound(ranks.data(), ranks.data() + count, rank);
        if (place != ranks.data() + count && place->key == i) return;
        count = smaller(count + 1, ranks.size());
        std::move_backward(place, ranks.data() + count - 1, ranks.data() + count);
        *place = rank;
        if (count < ranks.size()) return;
        last = ranks.back();
        limits.radius = smaller(limits.radius, to_double(padded(last.value)));
    };

    // A small search is the quickest. In space, the nearest are mostly within half a cell, and if they are not, a tree
    // leads to them. The plane has none, so there the search starts from the edge of the grid, and widens.
    const BroadPhase<T>& phase = index.broad_phase;
    double start = larger(to_double(after.value), 0), reach = phase.cell / 2;
    if constexpr (N == 2) {
        const Vec3d at = Vec3d(point) - phase.origin, low(lifted(phase.plane.low)), high(lifted(phase.plane.high));
        start = larger(start, length(larger(larger(low - at, at - high), Vec3d(0))));
        reach = to_double(phase.plane.spacing) * std::sqrt(0.4 * to_double(ranks.size() + 1));
    }
    for (int guesses = N == 2 ? 6 : 1;; --guesses, reach *= 2) {
        const bool is_last = guesses == 0 || count == ranks.size();
        const T radius = is_last ? last.value : static_cast<T>(smaller(start + reach, to_double(last.value)));
        bool is_few = false;
        if constexpr (N == 2 && std::same_as<T, float>)
            is_few = after.value < 0 && find_few(index, point, padded(radius), filter, std::abs(limit), ranks, count);
        if (is_few) last = ranks.back();
        if (!is_few) search<N>(phase, point, point, padded(radius), Order::nearest_first, consider);
        if (last.value <= radius) break;
    }
    return count;
}

template <int N, Scalar T>
THWACK_INLINE BasicNearest<T, N> nearest_of(const IndexData<T>& index, std::uint32_t i, const Vec3<T>& point) noexcept {
    const BasicSeparation<T> surface = nearest_surface(index.solid_at(i), point);
    return {i, index.records[i].id, surface.distance, lowered<N>(surface.point), lowered<N>(surface.normal)};
}

/// Each pass finds four times as many as the last, so the cost follows the number that the callback takes.
template <int N, Scalar T, Callback OnNearest>
std::size_t for_each_nearest(const IndexData<T>& index, const Vec3<T> point, T limit, const Filter& filter,
                             OnNearest& on_nearest) {
    Rank<T> ranks[512];
    Rank<T> after{-1, 0};
    Tally found;
    Reported passed;
    const std::size_t targets = index.size();
    const auto first_generation = index.broad_phase.generation;
    for (std::size_t wanted = first_nearest;; wanted = smaller(4 * wanted, std::size(ranks))) {
        const std::size_t count = find_nearest<N>(index, point, limit, filter, after, std::span(ranks, wanted));
        const auto generation = index.broad_phase.generation;
        for (std::size_t k = 0; k < count && generation == index.broad_phase.generation; ++k) {
            after = ranks[k];
            if (!sees(index, after.key, filter) || (generation != first_generation && passed.has(after.key))) continue;
            const BasicNearest<T, N> next = nearest_of<N>(index, after.key, point);
            if (next.distance <= limit) found.report(on_nearest, next);
            passed.add(after.key);
            if (found.stopped || passed.is_endless(targets)) return found.count;
        }
        if (count < wanted && generation == index.broad_phase.generation) return found.count;
    }
}

} // namespace thwack::detail::inline THWACK_ISA
