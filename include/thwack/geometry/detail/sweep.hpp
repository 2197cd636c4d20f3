// How a solid moves through one tick: from two poses, or back from its last one along a velocity and a spin.
#pragma once

#include "thwack/geometry/detail/box_frame.hpp"

namespace thwack::detail::inline THWACK_ISA {

inline constexpr double most_turn = 8 * pi; ///< Radians a tick. A faster spin counts as this, to bound a cast's work.

/// Turns `v` backward about a unit axis, by the angle that has this cosine and sine (Rodrigues' formula).
THWACK_NOINLINE inline Vec3d unrotated(const Vec3d& v, const Vec3d& axis, const Vec2d& turned) noexcept {
    const Vec3d across = cross(axis, v);
    return v - across * turned.y + cross(axis, across) * (1 - turned.x);
}

/// The shortest rotation from one orientation to another.
inline AxisAngle rotation_between(const Quat<double>& from, const Quat<double>& to) noexcept {
    // conjugate(from) * to, grouped so that the terms cancel exactly when the two are the same.
    const Vec3d a{from.x, from.y, from.z}, b{to.x, to.y, to.z};
    const Vec3d vector = (b * from.w - a * to.w) - cross(a, b);
    const double scalar = from.w * to.w + dot(a, b), sine = length(vector);
    if (sine < negligible) return {};
    return {vector / (scalar < 0 ? -sine : sine), 2 * detail::atan2(sine, std::abs(scalar))};
}

/// The shortest rotation from the frame's +x to a direction, with no twist about it. A half turn is about z.
inline AxisAngle swing_toward(const Vec3d& direction) noexcept {
    const Vec3d axis{0, -direction.z, direction.y};
    const double sine = length(axis);
    if (sine < least_sine) return direction.x < 0 ? AxisAngle{{0, 0, 1}, pi} : AxisAngle{};
    return {axis / sine, detail::atan2(sine, direction.x)};
}

/// From one valid pose to another. A capsule turns about its `from` end, and any other solid about its centre.
template <Scalar T>
Sweep sweep_of(const Swept<Solid<T>>& swept) noexcept {
    // A ball has no direction of its own, so it takes that of the other pose.
    Solid<double> from = widened<double>(swept.from), to = widened<double>(swept.to);
    if (from.is_ball()) from.core.orientation = to.core.orientation;
    if (to.is_ball()) to.core.orientation = from.core.orientation;

    Sweep sweep(from, frame_of(from), to.core.center, to.core.center - from.core.center);
    sweep.growth = (to.core.half_extents - from.core.half_extents) * sweep.frame.scale;
    sweep.radius_growth = to.radius - from.radius;
    const bool turns = from.core.orientation != to.core.orientation;
    if (from.kind != SolidKind::capsule || to.kind != SolidKind::capsule) {
        if (turns) sweep.turn = rotation_between(conditioned(from.core.orientation), conditioned(to.core.orientation));
        return sweep;
    }

    // Moving a capsule rounds each end by itself, which turns and stretches it a little. That is still only a slide.
    const BoxFrame last = frame_of(to);
    const double half = from.core.half_extents.x;
    const Vec3d arm = last.x * (to.core.half_extents.x / last.scale);
    const Vec3d change = arm - sweep.frame.x * (half / sweep.frame.scale);
    const double span = larger(length(from.core.center), length(sweep.end)) + 4 * half;
    if (length(change) <= span * to_double(epsilon<T>)) {
        sweep.growth = {0, 0, 0};
    } else if (turns) {
        sweep.end -= arm;
        sweep.travel -= change;
        sweep.turn = swing_toward(vector_to_local(sweep.frame, last.x));
        sweep.pivot = 1;
    }
    return sweep;
}

/// A solid that has moved by `travel`, and turned about `turn` by its length in radians, to where it is now. A sphere
/// looks the same however it turns, so it only slides.
template <Scalar T>
Sweep sweep_to(const Solid<T>& solid, const Vec3d& travel, const Vec3d& turn) noexcept {
    Solid<double> start = widened<double>(solid);
    start.core.center -= travel;
    const double length = solid.kind == SolidKind::sphere ? 0 : detail::length(turn);
    const double angle = length > negligible ? smaller(length, most_turn) : 0;
    const Vec3d axis = angle > 0 ? turn / length : Vec3d(0);
    if (angle > 0) {
        const Vec2d half_turn = cos_sin(angle / 2);
        const Vec3d v = axis * -half_turn.y;
        start.core.orientation = product(make_quat(v.x, v.y, v.z, half_turn.x), conditioned(solid.core.orientation));
    }
    Sweep sweep(start, frame_of(start), Vec3d(solid.core.center), travel);
    sweep.turn = {vector_to_local(sweep.frame, axis) / sweep.frame.scale, angle};
    return sweep;
}

/// Whether it keeps its size and its orientation.
THWACK_INLINE bool only_slides(const Sweep& sweep) noexcept {
    return sweep.turn.angle == 0 && sweep.pivot == 0 && sweep.growth == Vec3d(0) && sweep.radius_growth == 0;
}

/// From the point that it turns about to its centre, at time `t`, in its frame.
THWACK_INLINE Vec3d arm_at(const Sweep& sweep, double t) noexcept {
    return {(sweep.frame.half.x + sweep.growth.x * t) * sweep.pivot, 0, 0};
}

/// A vector that is fixed to the solid, in the world at time `t`.
THWACK_NOINLINE inline Vec3d vector_at(const Sweep& sweep, const Vec3d& v, double t) noexcept {
    const auto& [axis, angle] = sweep.turn;
    return vector_to_world(sweep.frame, angle > 0 ? unrotated(v, axis, cos_sin(-angle * t)) : v);
}

/// A point that is fixed to the solid, measured from its centre in its frame, in the world at time `t`.
THWACK_NOINLINE inline Vec3d point_at(const Sweep& sweep, const Vec3d& point, double t) noexcept {
    const Vec3d pivot = t < 1 ? sweep.end - sweep.travel * (1 - t) : sweep.end;
    return pivot + vector_at(sweep, point + arm_at(sweep, t), t) * (1 / sweep.frame.scale);
}

/// The solid at a time from 0 to 1.
Solid<double> pose_at(const std::same_as<Sweep> auto& sweep, double t) noexcept {
    const Vec2d half_turn = cos_sin(sweep.turn.angle * t / 2);
    const Vec3d v = sweep.turn.axis * half_turn.y;
    const Vec3d half = larger(sweep.start.core.half_extents + sweep.growth * (t / sweep.frame.scale), Vec3d(0));
    const bool is_same_kind = sweep.growth == Vec3d(0) && sweep.radius_growth == 0;
    const Quat<double> q = product(conditioned(sweep.start.core.orientation), make_quat(v.x, v.y, v.z, half_turn.x));
    const double radius = larger(sweep.start.radius + sweep.radius_growth * t, 0);
    return {{point_at(sweep, {0, 0, 0}, t), half, q}, radius, is_same_kind ? sweep.start.kind : SolidKind::rounded_box};
}

/// The furthest that a corner of a box ever is from the point that it turns about.
inline double longest_arm(const Vec3d& half, const Vec3d& growth, double pivot) noexcept {
    return larger(length(half), length(half + growth)) * (1 + pivot);
}

/// No point of the solid is ever further than this from the point that it turns about.
inline double reach_of(const Sweep& sweep) noexcept {
    const double arm = longest_arm(sweep.frame.half, sweep.growth, sweep.pivot) / sweep.frame.scale;
    return arm + sweep.start.radius + larger(sweep.radius_growth, 0);
}

/// The hit of a contact with a target's core, in the target's frame. The point moves on with the surface to t = 1.
template <Scalar T>
BasicHit<T> hit_on(const Sweep& target, const LocalContact& contact) noexcept {
    const auto& [t, on_core, normal, is_inside] = contact;
    const Vec3d then = target.frame.half + target.growth * t, last = target.frame.half + target.growth;
    Vec3d point = clamped_to(then, on_core);
    for (int i = 0; i < 3; ++i) {
        if (target.growth[i] == 0) continue;
        // A slight lean of the normal may be only the search's tolerance, and must not move the point to an edge.
        const bool is_on_face = std::abs(normal[i]) > (then[i] > negligible ? 0.5 : 0);
        point[i] = is_on_face ? std::copysign(last[i], normal[i]) : point[i] / larger(then[i], negligible) * last[i];
    }
    point += normal * ((target.start.radius + target.radius_growth) * target.frame.scale);
    return {static_cast<T>(t), saturated<T>(point_at(target, point, 1)), Vec3<T>(vector_at(target, normal, t)), false};
}

/// The hit of a mover that starts in a target, which takes that point of the world with it to t = 1.
template <Scalar T>
BasicHit<T> hit_inside(const Sweep& target, const Vec3d& start, const Vec3d& normal) noexcept {
    return {0, saturated<T>(point_at(target, point_to_local(target.frame, start), 1)), Vec3<T>(normal), true};
}

} // namespace thwack::detail::inline THWACK_ISA
