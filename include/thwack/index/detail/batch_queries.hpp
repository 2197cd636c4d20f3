// Runs many queries in batches: a game's range of paths, or the bounds of an index's own solids to find their pairs.
//
// A batch reads ahead in the range, and finds each path's candidates. The range is then read again in order, since a
// callback may have changed a later path or an index. A path whose batch no longer holds is searched for alone. So
// reading ahead changes only the speed, and every answer is the single query's.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/core/reaction.hpp"
#include "thwack/index/detail/path_batch.hpp"
#include "thwack/index/detail/queries.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Calls `resolve(number, entity, path, candidates)`, in order, until it returns false. It does so for each living
/// entity whose path, `read(entity)`, is invalid or may touch a solid. `candidates` has an entry for each index, and is
/// null if the path has been neither validated nor searched for.
template <int N, Wanted Want, Scalar T, std::size_t Count, Range R, ElementFunction<R> P>
THWACK_NOINLINE void for_each_path(const IndexData<T>* const (&indexes)[Count], T dt, R& range, P& projection,
                                   Callback auto read, Callback auto resolve) {
    PathBatch<N, Want, T, Count> batch(indexes);
    auto element = detail::first_of(range);
    const auto end = detail::end_of(range);
    std::size_t number = 0, stop = 0, count = 0, next = 0;
    bool goes_on = true;
    const auto add = [&](const auto& entity) THWACK_INLINE_LAMBDA {
        if (!detail::is_alive(entity)) return;
        Path<T> path = read(entity);
        if (!is_negative(path.radius)) batch.set(count++, stop, path);
    };
    const auto settle = [&](const auto& entity) THWACK_INLINE_LAMBDA {
        if (!detail::is_alive(entity)) return;
        Path<T> path = read(entity);
        if (MultiPass<R> && batch.was_miss(next, number) && batch.holds(next, path)) [[likely]] {
            ++next;
            return;
        }
        Candidates found[Count];
        const bool is_known = MultiPass<R> && batch.take(next, number, found) && batch.holds(next - 1, path);
        goes_on = resolve(number, entity, path, is_known ? found : nullptr);
        batch.check_indexes();
    };
    for (std::size_t most = batch.capacity; element != end; most = larger(batch.next_size(), least_batch_size)) {
        count = next = 0;
        stop = MultiPass<R> ? number : ~std::size_t{0}; // A range that can be read only once has an empty batch.
        if constexpr (MultiPass<R>) {
            for (auto ahead = element; count < most && ahead != end; ++ahead, ++stop)
                detail::visit_entity(*ahead, projection, add);
        }
        batch.search(count, dt);

        // Nothing can have changed before the first callback, so the misses up to it are not read again.
        for (; batch.was_miss(next, number); ++next, ++number) ++element;
        for (; number < stop && element != end; ++element, ++number) {
            detail::visit_entity(*element, projection, settle);
            if (!goes_on) return;
        }
    }
}

/// Calls `on_result(number, &hit)` for each path that hits, and with null for an invalid one, until it returns false.
template <int N, Scalar T, Range R, ElementFunction<R> P, Callback OnResult, IndexFilter Accept>
void for_each_first_hit(const IndexData<T>& index, R& paths, P& projection, Accept& accept, const char* call,
                        OnResult on_result) {
    const auto read = [](const auto& entity) THWACK_INLINE_LAMBDA { return detail::path_of<N, T>(entity); };
    const auto resolve = [&](std::size_t number, const auto& entity, const Path<T>& path,
                             const Candidates* candidates) THWACK_INLINE_LAMBDA {
        if (candidates == nullptr && !check_input(path.validity(), call, number)) return on_result(number, nullptr);
        Cast<T> cast = cast_of<N>(index, path, {}, detail::narrowed(detail::filter_of(entity), accept));
        if (candidates != nullptr) cast.candidates = *candidates;
        const Earliest<T> first = earliest(cast);
        if (!first.found()) return true;
        const BasicIndexedHit<T, N> hit = indexed<N>(index, first.index, first.hit);
        return on_result(number, &hit);
    };
    detail::for_each_path<N, Wanted::first_hit, T>({&index}, instant, paths, projection, read, resolve);
}

/// Whether a path is blocked or invalid, where its batch is not sure that it is.
template <int N, Scalar T>
THWACK_NOINLINE bool is_blocked(const IndexData<T>& index, Path<T> path, const Candidates* found, std::size_t number) {
    if (found == nullptr)
        return !check_input(path.validity(), "for_each_blocked", number) || is_blocked<N>(index, path, Filter{});
    for (std::uint32_t link = found->first; link != 0; link = found->links[link].next)
        if (const auto i = found->links[link].index; index.is_live(i) && blocks(index.records[i], path)) return true;
    return false;
}

template <int N, Scalar T, Range R, ElementFunction<R> P, Callback OnBlocked, IndexFilter Accept>
std::size_t for_each_blocked(const IndexData<T>& index, R& lines, P& projection, Accept& accept, OnBlocked& on_line) {
    using E = EntityOf<R, P>;
    Tally blocked;
    const auto report = [&](std::size_t number, const BasicIndexedHit<T, N>* /*hit*/) {
        blocked.report(on_line, number);
        return !blocked.stopped;
    };
    if constexpr (std::same_as<Accept, AcceptAll> && !HintsAtMask<E> && !HintsAtShooterId<E> && !HintsAtOwner<E>) {
        const auto read = [](const auto& entity) THWACK_INLINE_LAMBDA { return detail::path_of<N, T>(entity); };
        const auto resolve = [&](std::size_t number, const auto& /*entity*/, const Path<T>& path,
                                 const Candidates* candidates) THWACK_INLINE_LAMBDA {
            const bool is_sure = candidates != nullptr && candidates->max_fraction < 0;
            const bool blocks = is_sure || is_blocked<N>(index, {path.from, path.to, path.radius}, candidates, number);
            return !blocks || report(number, nullptr);
        };
        detail::for_each_path<N, Wanted::any_hit, T>({&index}, instant, lines, projection, read, resolve);
    } else {
        // A batch that stops at any hit could stop at one that the filter refuses.
        detail::for_each_first_hit<N>(index, lines, projection, accept, "for_each_blocked", report);
    }
    return blocked.count;
}

/// Calls `visit(a, b)` for each two live elements a < b that may touch, by a and then b, until it returns false.
template <int N, Scalar T>
void for_each_near_pair(const IndexData<T>& index, Exactly<T> dt, Callback auto visit) {
    const IndexData<T>* const indexes = &index;
    const Rewind<T> back = index.rewind(dt);
    const auto bounds_of = [&](std::uint32_t i) THWACK_INLINE_LAMBDA {
        return index.moves(i, back) ? bounding_path<T>(index.sweep_at(i, back)) : bounding_capsule(index.solid_at(i));
    };
    PathBatch<N, Wanted::later_elements, T> batch(&indexes);
    bool goes_on = true;
    std::size_t most = 2 * least_batch_size;
    for (std::uint32_t a = 0; goes_on && a < index.size(); most = batch.next_size()) {
        std::size_t count = 0;
        std::uint32_t stop = a;
        for (; count < larger(most, least_batch_size) && stop < index.size(); ++stop)
            if (index.is_live(stop)) batch.set(count++, stop, bounds_of(stop));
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
            Path<T> path = bounds_of(a);
            path.radius = index.search_radius(path.radius, back);
            for_each_near(search<N, T>, index, path, visit_pair, a + 1);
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
            // Two outliers find each other, so only the later one reports them. They are in ascending order.
            if (other >= own && std::binary_search(&grid.proxies[place], &grid.proxies[grid.disc_count], other)) return;
            pairs.pairs[pairs.count++] = batch_pair(other, 0);
            if (pairs.count + batch_padding == pairs.capacity) sink(pairs, &own);
        });
        sink(pairs, &own);
    }
}

} // namespace thwack::detail::inline THWACK_ISA
