// The pairs of an index's own solids that are near each other. Each solid's bounds go through the broad phase as a
// query.
#pragma once

#include "thwack/index/detail/path_batch.hpp"
#include "thwack/index/detail/queries.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A path that holds a live element, as far back as a query looks.
template <Scalar T>
THWACK_INLINE Path<T> bounding_path(const IndexData<T>& index, std::uint32_t i, Rewind<T> rewind) noexcept {
    return index.moves(i, rewind) ? bounding_path<T>(index.sweep_at(i, rewind)) : bounding_capsule(index.solid_at(i));
}

/// Calls `visit(a, b)` once for each two live elements that may touch, with a < b, in order of a and then b, until it
/// returns false.
template <int N, Scalar T>
void for_each_near_pair(const IndexData<T>& index, Exactly<T> dt,
                        std::predicate<std::uint32_t, std::uint32_t> auto visit) {
    const IndexData<T>* const indexes = &index;
    const Rewind<T> rewind = index.rewind(dt);
    PathBatch<N, Wanted::later_elements, T> batch(&indexes);
    bool goes_on = true;
    std::size_t most = 2 * least_batch_size;
    for (std::uint32_t a = 0; goes_on && a < index.size(); most = batch.next_size()) {
        std::size_t count = 0;
        std::uint32_t stop = a;
        for (; count < larger(most, least_batch_size) && stop < index.size(); ++stop)
            if (index.is_live(stop)) batch.set(count++, stop, bounding_path(index, stop, rewind));
        // In a dense pile even a small batch overflows. So it only probes, and many elements are searched for alone.
        if (most < least_batch_size) stop += 32 * least_batch_size;
        batch.search(count, dt);

        // A callback may have updated the index, so neither element is taken on trust.
        const auto visit_pair = [&](std::uint32_t b) THWACK_INLINE_LAMBDA {
            if (goes_on && index.is_live(a) && index.is_live(b)) goes_on = visit(a, b);
        };
        for (std::size_t next = 0; goes_on && a < stop; ++a) {
            if (!index.is_live(a)) continue;
            batch.check_indexes();
            Candidates found;
            const bool is_known = batch.take(next, a, &found);
            FewIndices<64> few;
            for (std::uint32_t link = found.first; link != 0; link = found.links[link].next)
                few.add(found.links[link].index);
            if (is_known && few.for_each(visit_pair)) continue;
            Path<T> path = bounding_path(index, a, rewind);
            path.radius = index.search_radius(path.radius, rewind);
            for_each_near<T>(search<N, T>, index, path, a + 1, visit_pair);
        }
    }
}

/// Gives the sink each two elements of the plane that may touch where they end the tick, once, in an order that depends
/// on the broad phase. Removed ones may be among them.
template <Scalar T>
void find_neighbours(const IndexData<T>& index, NeighbourSink sink) {
    const PlaneGrid& grid = index.broad_phase.plane;
    search_neighbours(grid, sink);
    PairList pairs;
    for (std::size_t place = grid.count; place < grid.disc_count; ++place) {
        const std::uint32_t own = grid.proxies[place];
        const auto [from, to, radius] = bounding_capsule(index.solid_at(own));
        search<2>(index.broad_phase, from, to, larger(radius, 0), Order::any, [&](std::uint32_t other, SearchLimits&) {
            // Two outliers find each other, so only the later one reports them.
            if (other >= own && is_outlier(grid, other)) return;
            pairs.pairs[pairs.count++] = batch_pair(other, 0);
            if (pairs.count + batch_padding == pairs.pairs.size()) sink(pairs, &own);
        });
        sink(pairs, &own);
    }
}

} // namespace thwack::detail::inline THWACK_ISA
