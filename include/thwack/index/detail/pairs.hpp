// The pairs of an index's own solids that are near each other. Each solid's bounds go through the broad phase as a
// query.
#pragma once

#include "thwack/index/detail/path_batch.hpp"
#include "thwack/index/detail/queries.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A path that holds a live element, as far back as a query looks.
template <Scalar T>
[[nodiscard]] THWACK_INLINE BasicSweptSphere<T> bounding_path(const IndexData<T>& index, std::uint32_t i,
                                                              Rewind<T> rewind) noexcept {
    return moves(index, i, rewind) ? bounding_path<T>(sweep_at(index, i, rewind))
                                   : bounding_capsule(solid_at(index, i));
}

/// The elements after `a` that its solid may touch, in ascending order. They come from the batch if they are few.
template <int N, Scalar T, std::invocable<std::uint32_t> Visit>
THWACK_INLINE void for_each_later(const IndexData<T>& index, Rewind<T> rewind, std::uint32_t a, Candidates candidates,
                                  Visit visit) {
    std::array<std::uint32_t, 64> sorted; // NOLINT(*-member-init): written before it is read
    std::size_t count = 0;
    std::uint32_t link = candidates.first;
    for (; link != 0 && count < sorted.size(); link = candidates.links[link].next)
        insert_sorted(sorted.data(), count++, candidates.links[link].index);
    if (candidates.links == nullptr || link != 0) [[unlikely]] {
        BasicSweptSphere<T> path = bounding_path(index, a, rewind);
        path.radius = search_radius(index, path.radius, rewind);
        for_each_near<T>(search<N, T>, index, path, a + 1, [&](std::uint32_t b) { visit(b); });
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (i == 0 || sorted[i] != sorted[i - 1]) visit(sorted[i]);
    }
}

/// Calls `visit(a, b)` once for each two live elements that may touch, with a < b, in order of a and then b, until it
/// returns false.
template <int N, Scalar T, std::predicate<std::uint32_t, std::uint32_t> Visit>
void for_each_near_pair(const IndexData<T>& index, Rewind<T> rewind, Visit visit) {
    PathBatch<N, T, Wanted::later_elements> batch; // NOLINT(*-member-init)
    Chains chains;                                 // NOLINT(*-member-init)
    bool goes_on = true;
    std::size_t most = 2 * least_batch_size;
    for (std::uint32_t a = 0; goes_on && a < index.size(); most = batch.next_size()) {
        std::size_t count = 0;
        std::uint32_t stop = a;
        for (; count < larger(most, least_batch_size) && stop < index.size(); ++stop) {
            if (is_live(index, stop)) batch.set(count++, stop, bounding_path(index, stop, rewind));
        }
        // In a dense pile even a small batch overflows. So it only probes, and many elements are searched for alone.
        if (most < least_batch_size) stop += 32 * least_batch_size;
        batch.begin(count);
        batch.search_in(index, rewind, chains);

        const std::size_t version = batch.version_of(index);
        for (std::size_t next = 0; goes_on && a < stop; ++a) {
            if (!is_live(index, a)) continue;
            const bool is_known = version == batch.version_of(index) && batch.take(next, a);
            for_each_later<N>(index, rewind, a, is_known ? batch.candidates(next - 1, chains) : Candidates{},
                              [&](std::uint32_t b) THWACK_INLINE_LAMBDA {
                                  // A callback may have updated the index, so neither element is taken on trust.
                                  if (goes_on && is_live(index, a) && is_live(index, b)) goes_on = visit(a, b);
                              });
        }
    }
}

/// Gives the sink each two elements of the plane that may touch where they end the tick, once, in an order that depends
/// on the broad phase. Removed ones may be among them.
template <Scalar T>
void find_neighbours(const IndexData<T>& index, NeighbourSink sink) {
    const auto path_of = [&](std::uint32_t i) {
        const auto [from, to, radius] = bounding_capsule(solid_at(index, i));
        return SweptBall{Vec3d(from), Vec3d(to), larger(static_cast<double>(radius), 0)};
    };
    search_pairs(index.broad_phase, path_of, sink);
}

/// Returns whether two live elements meet in the tick, and if so sets the hit, which is on `b`.
template <int N, Scalar T>
[[nodiscard]] bool find_hit(const IndexData<T>& index, std::uint32_t a, std::uint32_t b, Rewind<T> rewind,
                            BasicHit<T>& hit) {
    const Sweep mover = sweep_at(index, a, rewind);
    const Cast<T> cast = cast_of<N>(index, mover, rewind, {});
    return cast.test(cast, b, hit);
}

} // namespace thwack::detail::inline THWACK_ISA
