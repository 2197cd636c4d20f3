// Runs a game's range of paths through one or more indexes in batches.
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
template <int N, Wanted Want, Scalar T, std::size_t Count, Range R, ElementFunction<R> P, std::destructible Read,
          std::destructible Resolve>
THWACK_NOINLINE void for_each_path(const IndexData<T>* const (&indexes)[Count], T dt, R& range, P& projection,
                                   Read read, Resolve resolve) {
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
        if (batch.was_miss(next, number) && batch.holds(next, path)) [[likely]] {
            ++next;
            return;
        }
        Candidates found[Count];
        const bool is_known = batch.take(next, number, found) && batch.holds(next - 1, path);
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

/// Calls `on_result(number, hit)` for each path that hits or is invalid, until it returns false. An invalid path has a
/// null hit.
template <int N, Scalar T, Range R, ElementFunction<R> P,
          std::invocable<std::size_t, const BasicIndexedHit<T, N>*> OnResult, IndexFilter Accept>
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
THWACK_NOINLINE bool is_blocked(const IndexData<T>& index, Path<T> path, const Candidates* candidates,
                                std::size_t number) {
    if (candidates == nullptr)
        return !check_input(path.validity(), "for_each_blocked", number) || is_blocked<N>(index, path, Filter{});
    for (std::uint32_t link = candidates->first; link != 0; link = candidates->links[link].next) {
        if (const std::uint32_t i = candidates->links[link].index; index.is_live(i) && blocks(index.records[i], path))
            return true;
    }
    return false;
}

template <int N, Scalar T, Range R, ElementFunction<R> P, Callback OnBlocked, IndexFilter Accept>
std::size_t for_each_blocked(const IndexData<T>& index, R& lines, P& projection, Accept& accept,
                             OnBlocked& on_blocked) {
    using Line = EntityOf<R, P>;
    Tally blocked;
    const auto report = [&](std::size_t number, const BasicIndexedHit<T, N>* /*hit*/) {
        blocked.report(on_blocked, number);
        return !blocked.stopped;
    };
    if constexpr (std::same_as<Accept, AcceptAll> && !HintsAtMask<Line> && !HintsAtShooterId<Line> &&
                  !HintsAtOwner<Line>) {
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

} // namespace thwack::detail::inline THWACK_ISA
