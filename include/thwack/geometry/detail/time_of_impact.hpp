// The time of impact of a solid that slides and turns with another.
//
// There is no closed form, so it is found by conservative advancement (Mirtich, 1996). Each step takes the plane that
// separates the two, bounds how soon the gap across it could close, and moves on by that time. This file has the
// search, and the distance and the step for a sphere. solid_cast.hpp has those for the other solids.
#pragma once

#include "thwack/geometry/detail/sphere_cast.hpp"
#include "thwack/geometry/detail/sweep.hpp"

#include <cmath>
#include <concepts>
#include <optional>

namespace thwack::detail {

/// A sphere and a turning box, in a frame that slides with the box's pivot and keeps its starting orientation.
struct RelativeMotion {
    Vec3d from, velocity; ///< Of the sphere's centre.
    double radius, radius_growth;
    Vec3d half, growth; ///< The half extents at t = 0, and what they gain by t = 1.
    AxisAngle turn;
    double pivot; ///< As in `Sweep`.
};

/// The sphere's centre, and the box's size, in the frame that turns with the box.
struct Snapshot {
    Vec3d center;
    Vec3d velocity; ///< Of the centre, leaving out the part that is due to the frame's rotation.
    Vec3d half;
    double radius;
};

struct SearchBounds {
    double reach;     ///< The solids cannot touch while their centres are further apart than this.
    double tolerance; ///< A gap counts as touching below this.
};

/// A time that is free of contact, and the separating plane's normal at the end of it.
struct Step {
    double time = 0;
    Vec3d normal{0, 0, 0};
};

/// The derivatives of a point's height above a turning plane.
struct HeightRates {
    double rate, acceleration;
    double jerk; ///< A bound on the size of the third derivative, throughout the step.
};

/// A gap counts as touching below this share of the sphere's radius plus the box's half diagonal.
inline constexpr double impact_tolerance = 0x1p-32;

/// A turning cast that has not finished after this many steps reports a contact where it stands.
inline constexpr int max_impact_steps = 1024;

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// In a frame with spin w, a point p with velocity u has p' = u - w x p and p'' = w x (w x p - 2u), and p''' is across
/// w and at most |w|(3|w x u| + |w||w x p|) long. `spin_rate` is |w|.
[[nodiscard]] THWACK_INLINE HeightRates height_rates(const Vec3d& point, const Vec3d& velocity, const Vec3d& normal,
                                                     const Vec3d& spin, double spin_rate, double max_step) noexcept {
    const Vec3d tangential = detail::cross(spin, point);
    const double coriolis = detail::length(detail::cross(spin, velocity));
    return {detail::dot(normal, velocity - tangential),
            detail::dot(normal, detail::cross(spin, tangential - velocity * 2.0)),
            detail::length(detail::cross(spin, normal)) *
                (3 * coriolis + spin_rate * (detail::length(tangential) + coriolis * max_step))};
}

/// The least positive root of gap - closing * s - acceleration * s^2 / 2, or `max_step` if that is sooner.
[[nodiscard]] THWACK_INLINE double time_to_close(double gap, double closing, double acceleration,
                                                 double max_step) noexcept {
    const double discriminant = closing * closing + 2 * acceleration * gap;
    if (discriminant < 0) return max_step;

    // In whichever form does not cancel.
    const double root = std::sqrt(discriminant);
    const double numerator = closing > 0 ? 2 * gap : root - closing;
    const double denominator = closing > 0 ? closing + root : acceleration;
    return numerator < max_step * denominator ? numerator / denominator : max_step;
}

/// A sphere's motion in the frame of a box's sweep.
[[nodiscard]] inline RelativeMotion relative_motion(const Sweep& box, const Vec3d& from, const Vec3d& velocity,
                                                    double radius) noexcept {
    return {from,           velocity,   radius,   box.radius_growth * box.frame.scale,
            box.frame.half, box.growth, box.turn, box.pivot};
}

/// The furthest that a corner of a box ever is from the box's pivot.
[[nodiscard]] inline double longest_arm(const Vec3d& half, const Vec3d& growth, double pivot) noexcept {
    return larger(detail::length(half), detail::length(half + growth)) * (1 + pivot);
}

[[nodiscard]] inline SearchBounds search_bounds(const RelativeMotion& motion) noexcept {
    const double reach =
        longest_arm(motion.half, motion.growth, motion.pivot) + motion.radius + larger(motion.radius_growth, 0);
    return {reach, reach * impact_tolerance + detail::length(motion.from) * kernel_error + negligible};
}

[[nodiscard]] inline Snapshot snapshot_at(const RelativeMotion& motion, double t) noexcept {
    const Vec2<double> turned = cos_sin(motion.turn.angle * t);
    return {unrotated(motion.from + motion.velocity * t, motion.turn.axis, turned),
            unrotated(motion.velocity, motion.turn.axis, turned), motion.half + motion.growth * t,
            motion.radius + motion.radius_growth * t};
}

[[nodiscard]] THWACK_INLINE SurfacePoint<double> nearest_at(const RelativeMotion& motion, const Snapshot& now,
                                                            const Vec3d& /*last_normal*/) noexcept {
    const Vec3d center = now.center - Vec3d{now.half.x * motion.pivot, 0, 0}, nearest = clamped_to(now.half, center);
    return {nearest, outward_normal(now.half, center), detail::length(center - nearest)};
}

/// How far time can advance, up to `max_step`, before the gap across a plane that is fixed to the box could close.
/// Taylor's theorem bounds the gap by a parabola. Using the exact second derivative lets a graze, or a long pass just
/// above a face, finish in a few steps.
[[nodiscard]] inline Step safe_step(const RelativeMotion& motion, const Snapshot& now, const Vec3d& normal, double gap,
                                    double max_step) noexcept {
    const auto [rate, acceleration, jerk] = height_rates(
        now.center, now.velocity, normal, motion.turn.axis * motion.turn.angle, motion.turn.angle, max_step);
    const double growth = detail::dot(detail::abs(normal), motion.growth) + normal.x * motion.growth.x * motion.pivot;
    const double closing = growth + motion.radius_growth - rate;
    return {time_to_close(gap, closing, jerk * max_step / 3 - acceleration, max_step), normal};
}

/// The first contact of two solids that start clear of each other. The normal points out of the turning box. `first` is
/// a step that is already known to be safe, if there is one.
template <std::derived_from<RelativeMotion> Pair>
[[nodiscard]] std::optional<LocalContact> time_of_impact(const Pair& motion, const Step& first = {}) noexcept {
    const auto [reach, tolerance] = search_bounds(motion);

    // Only the time within a ball around the box matters, however long the shot.
    const double speed = larger(detail::length(motion.velocity), negligible);
    const Vec3d heading = motion.velocity / speed;
    const double ahead = -detail::dot(motion.from, heading);
    const double room = square(reach + 8 * tolerance) - length_squared(motion.from + heading * ahead);
    if (room < 0) return std::nullopt;
    const double end = smaller((ahead + std::sqrt(room)) / speed, 1);
    double t = larger((ahead - std::sqrt(room)) / speed, first.time);
    if (t > end) return std::nullopt;

    Vec3d normal = first.normal;
    double max_step = 1;
    for (int steps = 0;; ++steps) {
        const auto now = snapshot_at(motion, t);
        const SurfacePoint<double> nearest = nearest_at(motion, now, normal);
        const double gap = nearest.distance - now.radius;

        // Once the cores touch, their positions no longer give a normal, so the last one is kept.
        if (nearest.distance > tolerance || normal == Vec3d(0)) normal = nearest.normal;
        if (gap <= tolerance || steps == max_impact_steps) return LocalContact{t, nearest.point, normal};
        if (t >= end) return std::nullopt;

        const Step step = safe_step(motion, now, normal, gap, smaller(max_step, end - t));
        t = step.time < end - t ? t + step.time : end;
        normal = step.normal;
        max_step = 4 * step.time;
    }
}

/// A path as a moving target sees it.
template <Scalar T>
[[nodiscard]] THWACK_INLINE LocalPath relative_path(const BasicSweptSphere<T>& path, const Sweep& target) noexcept {
    return {point_to_local(target.frame, path.from) + arm_at(target, 0),
            vector_to_local(target.frame, Vec3d(path.to) - target.end)};
}

/// Returns whether a valid path hits a moving solid, and if so sets `hit`.
template <int N = 3, Scalar T>
[[nodiscard]] bool find_hit(const BasicSweptSphere<T>& path, const Sweep& target, BasicHit<T>& hit) noexcept {
    const BoxFrame& frame = target.frame;
    const double radius = (static_cast<double>(path.radius) + target.start.radius) * frame.scale;
    if (const Vec3d start = point_to_local(frame, path.from); sphere_touches(frame.half, start, radius)) {
        hit = hit_inside<T>(target, Vec3d(path.from), vector_to_world(frame, outward_normal(frame.half, start)));
        return true;
    }

    // If the target only slides, subtracting its motion from the path has left a still box.
    const LocalPath local = relative_path(path, target);
    const std::optional<LocalContact> contact =
        only_slides(target) ? sphere_contact(local, frame.half, radius)
                            : time_of_impact(relative_motion(target, local.from, local.to - local.from, radius));
    if (contact) hit = hit_on<T>(target, *contact);
    return contact.has_value();
}

} // namespace thwack::detail::inline THWACK_ISA
