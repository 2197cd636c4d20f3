// The searches that an index's queries are made of: the broad phase offers candidates, and the narrow phase tests each.
#pragma once

#include "thwack/broadphase/search.hpp"
#include "thwack/index/detail/narrow_phase.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Hits whose fractions differ by less than this may be one contact, on two tiles, that rounding has split. A
/// ricochet backs off by more, so it starts short of both.
template <Scalar T>
inline constexpr T tie_window = static_cast<T>(std::same_as<T, float> ? 0x1p-19 : 0x1p-32);

/// `tie_window`, cut down on a long path to a small share of the box, so that a box further on is never preferred. It
/// is zero where the fraction is too coarse to tell which way the mover came.
template <Scalar T>
[[nodiscard]] double seam_window(const Cast<T>& cast, std::uint32_t i, double t) noexcept {
    constexpr double share = 0x1p-8;
    if (t == 0 || cast.index == nullptr) return 0;
    const auto size = static_cast<double>(max_component(core_in(cast.index->records[i]).half_extents));
    const double length = larger(detail::length(Vec3d(cast.path.to) - Vec3d(cast.path.from)), negligible);
    const double window = smaller(size * share / length, static_cast<double>(tie_window<T>));
    return window > t * static_cast<double>(4 * epsilon<T>) ? window : 0;
}

/// A hit's fraction, made later by up to `tie_window` if the mover reached the face round an edge of its box. Where
/// tiles meet, that is so of each buried face, and not of the exposed one that the mover was over.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE double seam_time(const Cast<T>& cast, std::uint32_t i, T time, Vec3<T> normal) {
    const auto t = static_cast<double>(time), window = seam_window(cast, i, t);
    if (window == 0 || (cast.test != test_path<T> && !cast.is_bound) || moves(*cast.index, i, cast.rewind)) return t;
    const Solid<T> solid = solid_at(*cast.index, i);
    if (solid.kind != SolidKind::box) return t;
    const BoxFrame frame = frame_of(solid);
    const Vec3d from(cast.path.from), travel = Vec3d(cast.path.to) - from;
    const Vec3d before = point_to_local(frame, from + travel * (t - window));
    const Vec3d gap = cast.is_bound ? cast.gap_at(cast, solid, t - window)
                                    : vector_to_world(frame, before - clamped_to(frame.half, before)) / frame.scale;
    const double aside = detail::length(detail::cross(gap, Vec3d(normal)));
    const bool is_ball = !cast.is_bound && cast.path.radius > 0;
    if (aside > detail::length(gap) * (is_ball ? 0.25 : static_cast<double>(fraction_error)))
        return t + (window + smaller(aside / (detail::length(travel) + negligible), window)) / 2;

    // A ball meets a buried edge only just after the face beside it, but with a normal that leans.
    const Vec3d along = detail::abs(vector_to_local(frame, Vec3d(normal))) / frame.scale;
    const bool leans = along.x + along.y + along.z > 1 + 0x1p-16; // Well above a normal's rounding.
    return is_ball && leans ? t * (1 + 4 * static_cast<double>(epsilon<T>)) : t;
}

/// The earliest hit so far.
template <Scalar T>
struct Earliest {
    BasicHit<T> hit{.t = 2};
    std::uint32_t index = no_index;
    bool won_tie = false; ///< Another hit may have a lower fraction or index.

    [[nodiscard]] bool found() const noexcept { return index != no_index; }

    /// The first hit is written in place, since copying one that has just been written stalls.
    THWACK_INLINE void consider(const Cast<T>& cast, std::uint32_t i) {
        if (found()) return compare(cast, i);
        if (cast.test(cast, i, hit)) {
            index = i;
        } else {
            hit.t = 2;
        }
    }

private:
    /// A tie goes to an exposed face before a buried one, and then to the lower index.
    THWACK_NOINLINE void compare(const Cast<T>& cast, std::uint32_t i) {
        BasicHit<T> other;
        if (i == index || !cast.test(cast, i, other) || other.t > hit.t + tie_window<T>) return;
        if (other.t >= hit.t - tie_window<T>) {
            const double theirs = seam_time(cast, i, other.t, other.normal),
                         ours = seam_time(cast, index, hit.t, hit.normal);
            won_tie |= theirs > static_cast<double>(other.t) || ours > static_cast<double>(hit.t);
            if (theirs > ours || (theirs == ours && i > index)) return;
        }
        hit = lowered<3>(other);
        index = i;
    }
};

template <int N, Scalar T>
[[nodiscard]] THWACK_INLINE BasicIndexedHit<T, N> indexed(const IndexData<T>& index, std::uint32_t i,
                                                          const BasicHit<T>& hit) noexcept {
    return {lowered<N>(hit), i, index.records[i].id};
}

/// Searches the broad phase along a valid cast, nearest first, and no further than the earliest hit so far.
template <Scalar T>
THWACK_NOINLINE void search_earliest(const Cast<T>& cast, Earliest<T>& best) {
    const auto& [from, to, radius] = cast.path;
    cast.search(cast.index->broad_phase, from, to, search_radius(*cast.index, radius, cast.rewind),
                Order::nearest_first, [&](std::uint32_t i, SearchLimits& limits) THWACK_INLINE_LAMBDA {
                    best.consider(cast, i);
                    limits.max_fraction = smaller(static_cast<double>(best.hit.t + tie_window<T>), 1);
                });
}

/// The earliest hit of a valid cast: among its candidates if they are enough, and otherwise by a search.
template <Scalar T>
[[nodiscard]] THWACK_INLINE Earliest<T> earliest(const Cast<T>& cast) {
    Earliest<T> best;
    const auto& [links, first, max_fraction] = cast.candidates;
    for (std::uint32_t link = first; link != 0; link = links[link].next) best.consider(cast, links[link].index);

    // A hit cuts a batch's search short. If that solid is worn away or not accepted, the path must be searched again.
    if (links != nullptr && (max_fraction == 1 || static_cast<float>(best.hit.t) + fraction_error < max_fraction))
        [[likely]]
        return best;
    for (std::uint32_t i = 0; i < cast.count; ++i) best.consider(cast, i);
    if (cast.index != nullptr) search_earliest(cast, best);
    return best;
}

/// The earliest hit of a path on the shapes where they end the tick. An invalid path has none.
template <int N, Scalar T>
[[nodiscard]] THWACK_INLINE Earliest<T> earliest(const IndexData<T>& index, const BasicSweptSphere<T>& path,
                                                 const Filter& filter) {
    // Most short paths need only one bucket, so that much is inlined. It also shows that the path is valid.
    Earliest<T> best;
    if (N == 3 && index.broad_phase.tree.leaf_count == 0) {
        if (auto point = point_query(index.broad_phase, path.from, path.to, path.radius);
            point && point->bucket->overflow == 0) {
            const unsigned lanes = point->filter(*point->bucket);
            if (lanes == 0) return best;
            const Cast<T> cast = cast_of<N>(index, path, {}, filter);
            for (const std::size_t lane : EachBit{lanes})
                best.consider(cast, index_of(index.broad_phase, proxy_in(*point->bucket, lane)));
            return best;
        }
    }
    if (check_input(path.validity(), "first_hit")) search_earliest(cast_of<N>(index, path, {}, filter), best);
    return best;
}

/// Whether a valid path touches any shape that it sees.
template <int N, Scalar T>
[[nodiscard]] THWACK_NOINLINE bool is_blocked(const IndexData<T>& index, const BasicSweptSphere<T>& path,
                                              const Filter& filter) {
    bool blocked = false;
    const auto visit = [&](std::uint32_t i, SearchLimits& limits) THWACK_INLINE_LAMBDA {
        if (!sees(index, i, filter) || !blocks(index, i, path)) return;
        blocked = true;
        limits.max_fraction = -1;
    };
    if constexpr (N == 2) {
        search<2>(index.broad_phase, path.from, path.to, path.radius, Order::nearest_first, visit);
    } else {
        search_inline<Order::any>(index.broad_phase, path.from, path.to, path.radius, visit);
    }
    return blocked;
}

/// A bit set in two levels. A word is cleared when it is first used, so a set with few members is cheap.
class IndexSet {
public:
    static constexpr std::uint32_t capacity = 1U << 16U;

    void insert(std::uint32_t i) noexcept {
        const std::uint32_t word = i / 64;
        if ((in_use_[word / 64] >> word % 64 & 1U) == 0) words_[word] = 0;
        in_use_[word / 64] |= std::uint64_t{1} << word % 64;
        words_[word] |= std::uint64_t{1} << i % 64;
    }

    /// In ascending order.
    template <std::invocable<std::uint32_t> Visit>
    void for_each(Visit visit) const {
        for (std::size_t group = 0; group < in_use_.size(); ++group) {
            for (const std::size_t word : EachBit{in_use_[group]}) {
                for (const std::size_t bit : EachBit{words_[group * 64 + word]})
                    visit(static_cast<std::uint32_t>((group * 64 + word) * 64 + bit));
            }
        }
    }

private:
    std::array<std::uint64_t, capacity / 64 / 64> in_use_{};
    std::array<std::uint64_t, capacity / 64> words_;
};

/// Puts a number in its place among `count` that are in order, with no branch on where that is.
THWACK_INLINE void insert_sorted(std::uint32_t* sorted, std::size_t count, std::uint32_t number) noexcept {
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t other = sorted[i];
        sorted[i] = smaller(other, number);
        number = larger(other, number);
    }
    sorted[count] = number;
}

/// Calls `visit(i)` once for each live element from `first` on that a valid path may touch, in ascending order. Returns
/// whether those were so many that it is as quick to visit every element.
template <Scalar T>
THWACK_NOINLINE bool for_each_near(Searcher<T> search, const IndexData<T>& index, const BasicSweptSphere<T>& path,
                                   std::uint32_t first, FunctionRef<void(std::uint32_t)> visit) {
    const auto visit_live = [&](std::uint32_t i) {
        if (is_live(index, i)) visit(i);
    };
    // The first few are sorted as they come. If there are more, each search fills a set with one range of indices.
    std::array<std::uint32_t, 16> few; // NOLINT(*-member-init): written before it is read
    std::size_t offers = 0;
    while (first != no_index) {
        IndexSet set; // NOLINT(*-member-init)
        std::uint32_t next = no_index;
        const std::size_t too_many = index.size() / 2 + 256;
        search(index.broad_phase, path.from, path.to, path.radius, Order::any,
               [&](std::uint32_t i, SearchLimits& limits) {
                   if (i < first) return;
                   if (offers < few.size()) insert_sorted(few.data(), offers, i);
                   i - first < IndexSet::capacity ? set.insert(i - first) : static_cast<void>(next = smaller(next, i));
                   if (++offers > too_many) limits.max_fraction = -1;
               });
        if (offers > too_many) {
            for (std::uint32_t i = first; i < index.size(); ++i) visit_live(i);
            return true;
        }
        if (offers <= few.size()) {
            for (std::size_t k = 0; k < offers; ++k) {
                if (k == 0 || few[k] != few[k - 1]) visit_live(few[k]);
            }
            return false;
        }
        set.for_each([&](std::uint32_t member) { visit_live(first + member); });
        first = next;
    }
    return false;
}

/// Calls `visit(i)` once for each live element that a valid path may touch, in ascending order.
template <int N, Scalar T>
void for_each_near(const IndexData<T>& index, const BasicSweptSphere<T>& path, FunctionRef<void(std::uint32_t)> visit) {
    for_each_near<T>(search<N, T>, index, path, 0, visit);
}

} // namespace thwack::detail::inline THWACK_ISA
