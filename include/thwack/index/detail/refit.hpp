// Keeps an index's broad phase in step with its records.
#pragma once

#include "thwack/broadphase/commit.hpp"
#include "thwack/broadphase/plane_commit.hpp"
#include "thwack/broadphase/search.hpp"
#include "thwack/geometry/detail/float_filter.hpp"
#include "thwack/index/detail/data.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// No point of a solid is faster than |velocity| + |spin| |half extents|. Each length is taken as the sum of its
/// components, which needs no root.
template <Scalar T>
[[nodiscard]] T speed_of(const Motion<T>& motion, const Vec3<T>& half_extents) noexcept {
    const auto sum = [](const Vec3<T>& v) { return detail::dot(detail::abs(Vec3d(v)), Vec3d(1)); };
    const double speed = sum(motion.velocity) + sum(motion.spin) * sum(half_extents);
    return static_cast<T>(smaller(speed, largest<double>));
}

/// Tells the broad phase of a live element: in space, only if it has left its proxy's bounds. `may_have_shifted` says
/// that an update is under way.
template <int N = 3, Scalar T>
THWACK_NOINLINE void check_bounds(IndexData<T>& index, std::size_t i, bool may_have_shifted = false) {
    BroadPhase<T>& phase = index.broad_phase;
    const Bounds bounds = bounds_of(index, i);
    const Record<T>& record = index.records[i];
    const auto& [x, y, z, w] = record.orientation;
    index.has_vast |= max_component(detail::abs(bounds.center)) + bounds.radius > static_cast<double>(most_summand) ||
                      larger(larger(max_component(detail::abs(Vec3<T>(x, y, z))), std::abs(w)),
                             record.half_extents_and_speed[3]) > static_cast<T>(most_filter_size);
    if constexpr (N == 2) {
        index.has_corners |= record.kind != SolidKind::sphere;
        add_disc(phase.plane, static_cast<std::uint32_t>(i), bounds, phase.origin);
    } else if (!still_covers(phase, expected_proxy(phase, i), bounds) &&
               !(may_have_shifted && find_shifted(phase, i, bounds))) {
        mark_moved(phase, i, true);
    }
}

/// Brings the broad phase up to date after `check_bounds`.
template <int N = 3, Scalar T>
THWACK_NOINLINE void commit(IndexData<T>& index) {
    const auto bounds = [&index](std::uint32_t i) { return bounds_of(index, i); };
    if constexpr (N == 2) {
        commit_plane(index.broad_phase, bounds);
    } else {
        commit_space(index.broad_phase, index.size(), bounds);
    }
}

/// In seconds. Bounds are not lengthened for a longer tick, whose queries widen instead.
template <Scalar T>
inline constexpr T longest_tick = 1;

/// What an update starts with: half as much again as a tick, unless the last cover is near enough to that.
template <Scalar T>
[[nodiscard]] MotionCover<T> next_cover(const MotionCover<T>& last) noexcept {
    const T dt = smaller(last.longest_dt, longest_tick<T>);
    return {.seconds = dt > last.seconds || (dt > 0 && dt < last.seconds / 4) ? dt * T{1.5} : last.seconds};
}

/// Prepares for many queries that look `dt` seconds back. If that is further than the update expected, the fast
/// solids get longer bounds now, so that the queries need not all be widened for them.
template <int N = 3, Scalar T>
void cover_motion(IndexData<T>& index, T dt) {
    MotionCover<T>& cover = index.cover;
    cover.longest_dt = larger(cover.longest_dt, dt);
    const double cheap_widening = index.broad_phase.cell * (N == 2 ? 0.25 : cell_margin / 4);
    const auto widening = static_cast<double>(search_radius(index, T{0}, rewind_for(index, dt)));
    if (widening <= cheap_widening || dt <= cover.fast_seconds || dt > longest_tick<T>) return;
    cover.fast_seconds = dt;
    cover.slow_speed =
        static_cast<T>(smaller(cheap_widening / static_cast<double>(dt - cover.seconds), largest<double>));
    index.broad_phase.plane.disc_count = 0;
    for (std::size_t i = 0; i < index.size(); ++i) {
        if (is_live(index, i) && (N == 2 || is_fast(index, i))) check_bounds<N>(index, i);
    }
    ++index.broad_phase.generation;
    commit<N>(index);
}

/// A const index stays as it is, and its queries widen.
template <int N = 3, Scalar T>
void cover_motion(const IndexData<T>& /*index*/, T /*dt*/) noexcept {}

} // namespace thwack::detail::inline THWACK_ISA
