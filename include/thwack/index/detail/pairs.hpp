// The pairs of an index's own solids that are near each other. Each solid's bounds go through the broad phase as a
// query.
#pragma once

#include "thwack/index/detail/path_batch.hpp"
#include "thwack/index/detail/queries.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace thwack::detail::inline THWACK_ISA {

/// A path that holds a live element, as far back as a query looks.
template <Scalar T>
[[nodiscard]] THWACK_INLINE BasicSweptSphere<T> bounding_path(const IndexData<T>& index, std::uint32_t i,
                                                              Rewind<T> rewind) noexcept {
    return moves(index, i, rewind) ? bounding_path<T>(sweep_at(index, i, rewind))
                                   : bounding_capsule(solid_at(index, i));
}

/// The elements after `a` that its solid may touch, in ascending order. They come from the batch if they are few.
template <Scalar T, std::invocable<std::uint32_t> Visit>
THWACK_INLINE void for_each_later(const IndexData<T>& index, Rewind<T> rewind, std::uint32_t a, Candidates candidates,
                                  Visit visit) {
    std::array<std::uint32_t, 64> sorted; // NOLINT(*-member-init): written before it is read
    std::size_t count = 0;
    std::uint32_t link = candidates.first;
    for (; link != 0 && count < sorted.size(); link = candidates.links[link].next) {
        // An insertion sort with no branch on the order.
        std::uint32_t b = candidates.links[link].index;
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t other = sorted[i];
            sorted[i] = smaller(other, b);
            b = larger(other, b);
        }
        sorted[count++] = b;
    }
    if (candidates.links == nullptr || link != 0) [[unlikely]] {
        BasicSweptSphere<T> path = bounding_path(index, a, rewind);
        path.radius = search_radius(index, path.radius, rewind);
        for_each_near(index, path, [&](std::uint32_t b) {
            if (b > a) visit(b);
        });
        return;
    }
    for (std::size_t i = 0; i < count; ++i) {
        if (i == 0 || sorted[i] != sorted[i - 1]) visit(sorted[i]);
    }
}

/// Calls `visit(a, b)` once for each two live elements that may touch, with a < b, in order of a and then b, until it
/// returns false.
template <Scalar T, std::predicate<std::uint32_t, std::uint32_t> Visit>
void for_each_near_pair(const IndexData<T>& index, Rewind<T> rewind, Visit visit) {
    PathBatch<T, Wanted::later_elements> batch; // NOLINT(*-member-init)
    Chains chains;                              // NOLINT(*-member-init)
    bool goes_on = true;
    for (std::uint32_t a = 0; goes_on && a < index.records.size();) {
        std::size_t count = 0;
        std::uint32_t stop = a;
        for (; count < batch_size && stop < index.records.size(); ++stop) {
            if (is_live(index, stop)) batch.set(count++, stop, bounding_path(index, stop, rewind));
        }
        batch.begin(count);
        batch.search_in(index, rewind, chains);

        const std::size_t version = batch.version_of(index);
        for (std::size_t next = 0; goes_on && a < stop; ++a) {
            if (!is_live(index, a)) continue;
            const bool is_known = version == batch.version_of(index) && batch.take(next, a);
            for_each_later(index, rewind, a, is_known ? batch.candidates(next - 1, chains) : Candidates{},
                           [&](std::uint32_t b) THWACK_INLINE_LAMBDA {
                               // A callback may have updated the index, so neither element is taken on trust.
                               if (goes_on && is_live(index, a) && is_live(index, b)) goes_on = visit(a, b);
                           });
        }
    }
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
