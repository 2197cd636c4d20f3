// The time of impact of a solid that slides and turns with another.
//
// There is no closed form, so it is found by conservative advancement (Mirtich, 1996). Each step takes the plane that
// separates the two, bounds how soon the gap across it could close, and moves on by that time. This file has the
// search, and the distance and the step for a sphere. solid_cast.hpp has those for the other solids.
#pragma once

#include "thwack/geometry/detail/sphere_cast.hpp"
#include "thwack/geometry/detail/sweep.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The sphere's centre, and the box's size, in the frame that turns with the box.
struct Snapshot {
    Vec3d center;
    Vec3d velocity; ///< Of the centre, leaving out the part that is due to the frame's rotation.
    Vec3d half;
    double radius;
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

inline constexpr double impact_tolerance = 0x1p-32; ///< A gap touches below this share of a turning solid's reach.
inline constexpr int slow_impact_steps = 16;  ///< After this many, a search also tries a plane that does not turn.
inline constexpr int max_impact_steps = 1024; ///< After this many, a cast reports a contact where it stands.

/// In a frame with spin w, a point p with velocity u has p' = u - w x p and p'' = w x (w x p - 2u), and p''' is across
/// w and at most |w|(3|w x u| + |w||w x p|) long. `spin_rate` is |w|.
THWACK_INLINE HeightRates height_rates(const Vec3d& point, const Vec3d& velocity, const Vec3d& normal,
                                       const Vec3d& spin, double spin_rate, double max_step) noexcept {
    const Vec3d tangential = cross(spin, point);
    const double coriolis = length(cross(spin, velocity));
    return {dot(normal, velocity - tangential), dot(normal, cross(spin, tangential - velocity * 2.0)),
            length(cross(spin, normal)) * (3 * coriolis + spin_rate * (length(tangential) + coriolis * max_step))};
}

/// The least positive root of gap - closing * s - acceleration * s^2 / 2, or `max_step` if that is sooner.
inline double time_to_close(double gap, double closing, double acceleration, double max_step) noexcept {
    const double discriminant = closing * closing + 2 * acceleration * gap;
    if (discriminant < 0) return max_step;

    // In whichever form does not cancel.
    const double root = std::sqrt(discriminant);
    const double numerator = closing > 0 ? 2 * gap : root - closing;
    const double denominator = closing > 0 ? closing + root : acceleration;
    return numerator < max_step * denominator ? numerator / denominator : max_step;
}

/// A sphere and a turning box, in a frame that slides with the box's pivot and keeps its starting orientation.
struct RelativeMotion {
    const Sweep& box;
    Vec3d from, velocity; ///< Of the sphere's centre.
    double radius, radius_growth = box.radius_growth * box.frame.scale;
    Vec3d spin = box.turn.axis * box.turn.angle;

    /// How far the box and the radius ever reach from the pivot.
    [[nodiscard]] double reach() const noexcept {
        return longest_arm(box.frame.half, box.growth, box.pivot) + radius + larger(radius_growth, 0);
    }

    [[nodiscard]] Snapshot snapshot_at(double t) const noexcept {
        const Vec2d turned = cos_sin(box.turn.angle * t);
        return {unrotated(from + velocity * t, box.turn.axis, turned), unrotated(velocity, box.turn.axis, turned),
                box.frame.half + box.growth * t, radius + radius_growth * t};
    }

    [[nodiscard]] THWACK_INLINE BasicSeparation<double> nearest_at(const Snapshot& now, Vec3d /*guess*/) const {
        const Vec3d center = now.center - Vec3d{now.half.x * box.pivot, 0, 0}, nearest = clamped_to(now.half, center);
        return {length(center - nearest), nearest, outward_normal(now.half, center)};
    }

    /// How far time can advance, up to `max_step`, before the gap across a plane that is fixed to the box could close.
    /// Taylor's theorem bounds the gap by a parabola. With the exact second derivative, a graze takes only a few steps.
    [[nodiscard]] Step safe_step(const Snapshot& now, const Vec3d& normal, double gap, double max_step,
                                 bool is_slow) const noexcept {
        const auto [rate, accel, jerk] = height_rates(now.center, now.velocity, normal, spin, box.turn.angle, max_step);
        const double growth = dot(abs(normal), box.growth) + normal.x * box.growth.x * box.pivot;
        const double step = time_to_close(gap, growth + radius_growth - rate, jerk * max_step / 3 - accel, max_step);
        const double still = is_slow ? time_across_still_plane(now, normal, gap, max_step) : 0;
        if (still <= step) return {step, normal};
        return {still, unrotated(normal, box.turn.axis, cos_sin(box.turn.angle * still))};
    }

    /// The same for a plane that does not turn. That is far longer where the nearest point hardly moves as the box
    /// turns, as at a sword's hilt. Each axis rises toward the plane no faster than its end swings and grows.
    [[nodiscard]] double time_across_still_plane(const Snapshot& now, const Vec3d& normal, double gap,
                                                 double max_step) const noexcept {
        double closing = radius_growth - dot(normal, now.velocity);
        for (int i = 0; i < 3; ++i) {
            const double swing = std::sqrt(square(spin[(i + 1) % 3]) + square(spin[(i + 2) % 3]));
            const double pivot = i == 0 ? box.pivot : 0, longest = now.half[i] + larger(box.growth[i], 0) * max_step;
            if (pivot > 0 && normal.x < 0) { // The pivot is the nearer end, until the blade swings level with it.
                max_step = time_to_close(-normal.x, swing, 0, max_step);
            } else {
                closing += (swing * longest + std::abs(normal[i]) * box.growth[i]) * (1 + pivot);
            }
        }
        return time_to_close(gap, closing, 0, max_step);
    }
};

/// The first contact of two solids that start clear of each other, and whose pivots must be within `reach` to touch. A
/// gap below `tolerance` touches. The normal points out of the turning box. `first` is a step that is known to be safe.
LocalContact time_of_impact(const std::derived_from<RelativeMotion> auto& motion, double reach, double tolerance,
                            const Step& first = {}) noexcept {
    // Only the time within a ball around the box matters, however long the shot.
    const double speed = larger(length(motion.velocity), negligible);
    const Vec3d heading = motion.velocity / speed;
    const double ahead = -dot(motion.from, heading);
    const double room = square(reach + 8 * tolerance) - length_squared(motion.from + heading * ahead);
    if (room < 0) return {miss_time};
    const double end = smaller((ahead + std::sqrt(room)) / speed, 1);
    double t = larger((ahead - std::sqrt(room)) / speed, first.time);
    if (t > end) return {miss_time};

    Vec3d normal = first.normal;
    double max_step = 1;
    for (int steps = 0;; ++steps) {
        const auto now = motion.snapshot_at(t);
        const BasicSeparation<double> nearest = motion.nearest_at(now, normal);
        const double gap = nearest.distance - now.radius;

        // Once the cores touch, their positions no longer give a normal, so the last one is kept.
        if (nearest.distance > tolerance || normal == Vec3d(0)) normal = nearest.normal;
        if (gap <= tolerance || steps == max_impact_steps) return {t, nearest.point, normal};
        if (t >= end) return {miss_time};

        const Step step = motion.safe_step(now, normal, gap, smaller(max_step, end - t), steps >= slow_impact_steps);
        t = step.time < end - t ? t + step.time : end;
        normal = step.normal;
        max_step = 4 * step.time;
    }
}

/// A path as a moving target sees it.
template <Scalar T>
THWACK_NOINLINE LocalPath relative_path(const Path<T>& path, const Sweep& target) noexcept {
    return {point_to_local(target.frame, path.from) + arm_at(target, 0),
            vector_to_local(target.frame, Vec3d(path.to) - target.end)};
}

/// Returns whether a valid path hits a moving solid, and if so sets `hit`.
template <int N = 3, Scalar T>
[[nodiscard]] bool find_hit(const Path<T>& path, const Sweep& target, BasicHit<T>& hit) noexcept {
    const BoxFrame& frame = target.frame;
    const double radius = (to_double(path.radius) + target.start.radius) * frame.scale;
    if (const Vec3d start = point_to_local(frame, path.from); sphere_touches(frame.half, start, radius)) {
        hit = hit_inside<T>(target, Vec3d(path.from), vector_to_world(frame, outward_normal(frame.half, start)));
        return true;
    }

    // If the target only slides, subtracting its motion from the path has left a still box, for sphere_cast.hpp.
    const LocalPath local = relative_path(path, target);
    const auto search = [&](const RelativeMotion& motion) {
        const double reach = motion.reach(), error = length(motion.from) * kernel_error;
        return time_of_impact(motion, reach, reach * impact_tolerance + error + negligible);
    };
    const auto contact = only_slides(target) ? sphere_contact(local, frame.half, radius)
                                             : search({target, local.from, local.to - local.from, radius});
    if (contact.t <= 1) hit = hit_on<T>(target, contact);
    return contact.t <= 1;
}

} // namespace thwack::detail::inline THWACK_ISA
