// Keeps an index's broad phase in step with its records.
#pragma once

#include "thwack/broadphase/commit.hpp"
#include "thwack/broadphase/search.hpp"
#include "thwack/geometry/detail/float_filter.hpp"
#include "thwack/index/detail/data.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Tells the broad phase of a live element: in space, only if it has left its proxy's bounds. `may_have_shifted` says
/// that an update is under way.
template <int N = 3, Scalar T>
THWACK_NOINLINE void check_bounds(IndexData<T>& index, std::size_t i, bool may_have_shifted = false) {
    BroadPhase<T>& phase = index.broad_phase;
    const Bounds bounds = index.bounds_at(i);
    const Record<T>& record = index.records[i];
    index.has_vast |= max_component(abs(bounds.center)) + bounds.radius > to_double(most_summand);
    for (const T part : record.orientation)
        index.has_vast |= larger(std::abs(part), record.speed()) > static_cast<T>(most_filter_size);
    if constexpr (N == 2) {
        index.has_corners |= record.kind != SolidKind::sphere;
        phase.plane.add(static_cast<std::uint32_t>(i), bounds, phase.origin);
    } else if (!phase.still_covers(phase.expected_proxy(i), bounds) &&
               !(may_have_shifted && find_shifted(phase, i, bounds))) {
        phase.mark_moved(i, true);
    }
}

/// Brings the broad phase up to date after `check_bounds`.
template <int N = 3, Scalar T>
THWACK_NOINLINE void commit(IndexData<T>& index) {
    const auto bounds = [&index](std::uint32_t i) { return index.bounds_at(i); };
    if constexpr (N == 2) Commit<T>(index.broad_phase, bounds).plane();
    if constexpr (N == 3) Commit<T>(index.broad_phase, bounds).space(index.size());
}

/// In seconds. Bounds are not lengthened for a longer tick, whose queries widen instead.
template <Scalar T>
inline constexpr T longest_tick = 1;

/// Prepares for many queries that look `dt` seconds back. If that is further than the update expected, the fast
/// solids get longer bounds now, so that the queries need not all be widened for them.
template <int N = 3, Scalar T>
void cover_motion(IndexData<T>& index, T dt) {
    MotionCover<T>& cover = index.cover;
    cover.longest_dt = larger(cover.longest_dt, dt);
    const double cheap_widening = index.broad_phase.cell * (N == 2 ? 0.25 : cell_margin / 4);
    const auto widening = to_double(index.search_radius(T{0}, index.rewind(dt)));
    if (widening <= cheap_widening || dt <= cover.fast_seconds || dt > longest_tick<T>) return;
    cover.fast_seconds = dt;
    cover.slow_speed = capped<T>(cheap_widening / to_double(dt - cover.seconds));
    index.broad_phase.plane.disc_count = 0;
    for (std::size_t i = 0; i < index.size(); ++i)
        if (index.is_live(i) && (N == 2 || index.is_fast(i))) check_bounds<N>(index, i);
    ++index.broad_phase.generation;
    commit<N>(index);
}

} // namespace thwack::detail::inline THWACK_ISA
