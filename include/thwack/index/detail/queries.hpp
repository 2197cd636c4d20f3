// The searches that an index's queries are made of: the broad phase offers candidates, and the narrow phase tests each.
#pragma once

#include "thwack/index/detail/narrow_phase.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Hits whose fractions differ by less than this may be one contact, on two tiles, that rounding has split. A
/// ricochet backs off by more, so it starts short of both.
template <Scalar T>
inline constexpr T tie_window = static_cast<T>(std::same_as<T, float> ? 0x1p-19 : 0x1p-32);

/// A hit's fraction, made later by up to `tie_window` if the mover reached the face round an edge of its box. Where
/// tiles meet, that is so of each buried face, and not of the exposed one that the mover was over.
template <Scalar T>
THWACK_NOINLINE double seam_time(const Cast<T>& cast, std::uint32_t i, const BasicHit<T>& hit) {
    const auto t = to_double(hit.t);
    if (t == 0 || (cast.test != test_path<T> && !cast.gap_at) || cast.index->moves(i, cast.rewind)) return t;
    const Solid<T> solid = cast.index->solid_at(i);
    const Vec3d from(cast.path.from), travel = Vec3d(cast.path.to) - from;

    // On a long path the window is cut down to a small share of the box, so that a box further on is never preferred.
    // The fraction may then be too coarse to tell which way the mover came.
    const double length = detail::length(travel), share = to_double(max_component(solid.core.half_extents)) / 256;
    const double window = smaller(share / larger(length, negligible), to_double(tie_window<T>));
    if (solid.kind != SolidKind::box || window <= t * to_double(4 * epsilon<T>)) return t;
    const BoxFrame frame = frame_of(solid);
    const Vec3d before = point_to_local(frame, from + travel * (t - window));
    const Vec3d gap = cast.is_bound ? cast.gap_at(cast, solid, t - window)
                                    : vector_to_world(frame, before - clamped_to(frame.half, before)) / frame.scale;
    const double aside = detail::length(cross(gap, Vec3d(hit.normal)));
    const bool is_ball = !cast.is_bound && cast.path.radius > 0;
    if (aside > detail::length(gap) * (is_ball ? 0.25 : to_double(fraction_error)))
        return t + (window + smaller(aside / (length + negligible), window)) / 2;

    // A ball meets a buried edge only just after the face beside it, but with a normal that leans.
    const Vec3d along = abs(vector_to_local(frame, Vec3d(hit.normal))) / frame.scale;
    const bool leans = along.x + along.y + along.z > 1 + 0x1p-16; // Well above a normal's rounding.
    return is_ball && leans ? t * (1 + 4 * to_double(epsilon<T>)) : t;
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
        // A path's hit comes from narrow_phase.hpp: `test_circle` in a 2D index of circles alone, or else `test_path`.
        // For rocks, `test_rock` may wrap the second, but only to drop its hit or to move that on to a sample.
        if (cast.test(cast, i, hit)) index = i;
        if (!found()) hit.t = 2;
    }

private:
    /// A tie goes to an exposed face before a buried one, and then to the lower index.
    THWACK_NOINLINE void compare(const Cast<T>& cast, std::uint32_t i) {
        BasicHit<T> other;
        if (i == index || !cast.test(cast, i, other) || other.t > hit.t + tie_window<T>) return;
        if (other.t >= hit.t - tie_window<T>) {
            const double theirs = seam_time(cast, i, other), ours = seam_time(cast, index, hit);
            won_tie |= theirs > to_double(other.t) || ours > to_double(hit.t);
            if (theirs > ours || (theirs == ours && i > index)) return;
        }
        hit = lowered<3>(other);
        index = i;
    }
};

template <int N, Scalar T>
THWACK_INLINE BasicIndexedHit<T, N> indexed(const IndexData<T>& index, std::uint32_t i, const BasicHit<T>& hit) {
    return {lowered<N>(hit), i, index.records[i].id};
}

/// Searches the broad phase along a valid cast, nearest first, and no further than the earliest hit so far.
template <Scalar T>
THWACK_NOINLINE void search_earliest(const Cast<T>& cast, Earliest<T>& best) {
    const auto& [from, to, radius] = cast.path;
    cast.search(cast.index->broad_phase, from, to, cast.index->search_radius(radius, cast.rewind), Order::nearest_first,
                [&](std::uint32_t i, SearchLimits& limits) THWACK_INLINE_LAMBDA {
                    best.consider(cast, i);
                    limits.max_fraction = smaller(to_double(best.hit.t + tie_window<T>), 1);
                });
}

/// The earliest hit of a valid cast: among its candidates if they are enough, and otherwise by a search.
template <Scalar T>
THWACK_INLINE Earliest<T> earliest(const Cast<T>& cast) {
    Earliest<T> best;
    const auto& [links, first, max_fraction] = cast.candidates;
    for (std::uint32_t link = first; link != 0; link = links[link].next) best.consider(cast, links[link].index);

    // A hit cuts a batch's search short. If that solid is worn away or not accepted, the path must be searched again.
    if (links && (max_fraction == 1 || static_cast<float>(best.hit.t) + fraction_error < max_fraction)) [[likely]]
        return best;
    for (std::uint32_t i = 0; i < cast.count; ++i) best.consider(cast, i);
    if (cast.index != nullptr) search_earliest(cast, best);
    return best;
}

/// The earliest hit of a path on the shapes where they end the tick. An invalid path has none.
template <int N, Scalar T>
THWACK_INLINE Earliest<T> earliest(const IndexData<T>& index, const Path<T>& path, const Filter& filter) {
    // Most short paths need only one bucket, so that much is inlined. It also shows that the path is valid.
    Earliest<T> best;
    if (N == 3 && index.broad_phase.tree.leaf_count == 0) {
        auto point = point_query(index.broad_phase, path.from, path.to, path.radius);
        if (point.bucket != nullptr && point.bucket->overflow == 0) {
            const unsigned lanes = point.filter(*point.bucket);
            if (lanes == 0) return best;
            const Cast<T> cast = cast_of<N>(index, path, {}, filter);
            for (const std::size_t lane : EachBit{lanes})
                best.consider(cast, index.broad_phase.index_of(point.bucket->proxy(lane)));
            return best;
        }
    }
    if (check_input(path.validity(), "first_hit")) search_earliest(cast_of<N>(index, path, {}, filter), best);
    return best;
}

/// Whether a valid path touches any shape that it sees.
template <int N, Scalar T>
THWACK_NOINLINE bool is_blocked(const IndexData<T>& index, const Path<T>& path, const Filter& filter) {
    bool blocked = false;
    const auto visit = [&](std::uint32_t i, SearchLimits& limits) THWACK_INLINE_LAMBDA {
        if (!sees(index, i, filter) || !blocks(index.records[i], path)) return;
        blocked = true;
        limits.max_fraction = -1;
    };
    if constexpr (N == 2) search<2>(index.broad_phase, path.from, path.to, path.radius, Order::nearest_first, visit);
    if constexpr (N == 3) search_space(index.broad_phase, path.from, path.to, path.radius, Order::any, visit);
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
    void for_each(Takes<std::uint32_t> auto visit) const {
        for (std::size_t group = 0; group < capacity / 64 / 64; ++group) {
            for (const std::size_t word : EachBit{in_use_[group]}) {
                for (const std::size_t bit : EachBit{words_[group * 64 + word]})
                    visit(static_cast<std::uint32_t>((group * 64 + word) * 64 + bit));
            }
        }
    }

private:
    std::uint64_t in_use_[capacity / 64 / 64]{};
    std::uint64_t words_[capacity / 64];
};

/// Sorts the first few indices that it is given as they come, with no branch on where each goes.
template <std::size_t Capacity>
struct FewIndices {
    std::uint32_t sorted[Capacity];
    std::size_t count = 0; ///< Of all that it was given.

    THWACK_INLINE void add(std::uint32_t index) noexcept {
        if (++count > Capacity) return;
        for (std::size_t k = 0; k + 1 < count; ++k)
            index = larger(std::exchange(sorted[k], smaller(sorted[k], index)), index);
        sorted[count - 1] = index;
    }

    /// Visits each once and returns true, unless it was given too many.
    THWACK_INLINE bool for_each(Takes<std::uint32_t> auto visit) {
        for (std::size_t k = 0; count <= Capacity && k < count; ++k)
            if (k == 0 || sorted[k] != sorted[k - 1]) visit(sorted[k]);
        return count <= Capacity;
    }
};

/// Calls `visit(i)` once for each live element from `first` on that a valid path may touch, in ascending order. Returns
/// whether those were so many that it is as quick to visit every element.
template <Scalar T>
THWACK_NOINLINE bool for_each_near(Exactly<Searcher<T>> search, const IndexData<T>& index, const Exactly<Path<T>>& path,
                                   IndexVisitor visit, std::uint32_t first = 0) {
    const auto visit_live = [&](std::uint32_t i) {
        if (index.is_live(i)) visit(i);
    };
    // If there are more than a few, each search fills a set with one range of indices.
    const std::size_t too_many = index.size() / 2 + 256;
    for (FewIndices<16> few; first != no_index;) {
        IndexSet set;
        std::uint32_t next = no_index;
        search(index.broad_phase, path.from, path.to, path.radius, Order::any, [&](std::uint32_t i, auto& limits) {
            if (i < first) return;
            few.add(i);
            i - first < IndexSet::capacity ? set.insert(i - first) : static_cast<void>(next = smaller(next, i));
            if (few.count > too_many) limits.max_fraction = -1;
        });
        if (few.for_each(visit_live)) break;
        if (few.count > too_many) {
            for (std::uint32_t i = first; i < index.size(); ++i) visit_live(i);
            return true;
        }
        set.for_each([&](std::uint32_t member) { visit_live(first + member); });
        first = next;
    }
    return false;
}

} // namespace thwack::detail::inline THWACK_ISA
