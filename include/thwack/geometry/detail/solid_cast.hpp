// A shape cast: two solids, each of which may slide, turn and change size.
//
// `time_of_impact` does the search. This file gives it the distance and the safe step for two cores that both have
// size. The step is the time for which some plane keeps all their corners apart. With no turn, that is Newton's method
// on a convex function, which lands on a flat face exactly and leaves a parallel one in a single step.
#pragma once

#include "thwack/geometry/detail/solid_pairs.hpp"
#include "thwack/geometry/detail/time_of_impact.hpp"

namespace thwack::detail::inline THWACK_ISA {

struct SolidSnapshot : Snapshot {
    LocalBox target; ///< Measured from the centre of the frame's box.
    Vec3d target_spin;
};

/// value + slope * s - bend * s^2 / 2, with bend >= 0: a lower bound on a height above a plane, s into a step.
struct Parabola {
    double value, slope, bend;
};

/// The height of a point or a vector that does not turn, along a normal that does.
THWACK_INLINE Parabola height_of(const Vec3d& v, const Vec3d& velocity, const Vec3d& normal, const Vec3d& plane_spin,
                                 double max_step) noexcept {
    if (plane_spin == Vec3d(0)) return {dot(normal, v), dot(normal, velocity), 0};
    const auto [rate, acceleration, jerk] = height_rates(v, velocity, normal, plane_spin, length(plane_spin), max_step);
    return {dot(normal, v), rate, std::abs(acceleration) + jerk * max_step / 3};
}

/// The height of a turning unit vector v, along a turning normal. With relative spin p, its rate is p . (normal x v).
THWACK_INLINE Parabola height_of_turning(const Vec3d& v, const Vec3d& spin, const Vec3d& normal,
                                         const Vec3d& plane_spin, double max_step) noexcept {
    if (plane_spin == spin) return {dot(normal, v), 0, 0};
    const Vec3d relative = plane_spin - spin, dn = cross(plane_spin, normal), dv = cross(spin, v);
    const double acceleration = dot(relative, cross(dn, v) + cross(normal, dv));
    const double tilt = length(dn), speed = length(dv);
    const double jerk = length(relative) * (tilt * (length(plane_spin) + 2 * speed) + speed * length(spin));
    return {dot(normal, v), dot(relative, cross(normal, v)), std::abs(acceleration) + jerk * max_step / 3};
}

/// The height of the point `(length + growth * s) * axis`, given that of the axis.
THWACK_INLINE Parabola stretched(const Parabola& axis, double length, double growth, double max_step) noexcept {
    return {axis.value * length, axis.slope * length + axis.value * growth,
            axis.bend * (std::abs(length) + std::abs(growth) * max_step) + 2 * std::abs(axis.slope * growth)};
}

/// The edge of a box that lies flattest on a plane, given how steep each axis is.
THWACK_INLINE Vec3d flattest_edge(const Vec3d& half, const Vec3d& steepness) noexcept {
    const auto score = [](double h, double steep) { return h > 0 ? -std::abs(steep) : -2; };
    return best_axis({score(half.x, steepness.x), score(half.y, steepness.y), score(half.z, steepness.z)});
}

/// The frame's box is the mover's core. `from` and `velocity` are those of the point that the target turns about.
template <int N>
struct SolidMotion : RelativeMotion {
    std::array<Vec3d, 3> target_axes;
    Vec3d target_half, target_growth;
    AxisAngle target_turn; ///< In this frame.
    double target_pivot;

    // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): `time_of_impact` knows the whole type.
    [[nodiscard]] SolidSnapshot snapshot_at(double t) const noexcept {
        SolidSnapshot now{{from + velocity * t, velocity, box.frame.half + box.growth * t, radius + radius_growth * t},
                          {{}, target_axes, target_half + target_growth * t},
                          target_turn.axis * target_turn.angle};
        if (target_turn.angle > 0) {
            const Vec2d turned = cos_sin(-target_turn.angle * t);
            for (Vec3d& axis : now.target.axes) axis = unrotated(axis, target_turn.axis, turned);
        }
        if (box.turn.angle > 0) {
            const Vec2d turned = cos_sin(box.turn.angle * t);
            now.center = unrotated(now.center, box.turn.axis, turned);
            now.velocity = unrotated(now.velocity, box.turn.axis, turned);
            now.target_spin = unrotated(now.target_spin, box.turn.axis, turned);
            for (Vec3d& axis : now.target.axes) axis = unrotated(axis, box.turn.axis, turned);
        }
        now.target.center = now.center - Vec3d{now.half.x * box.pivot, 0, 0};
        if (target_pivot > 0) now.target.center += now.target.axes[0] * now.target.half.x;
        return now;
    }

    /// The point is on the target's core, along its own axes.
    [[nodiscard]] THWACK_INLINE auto nearest_at(const SolidSnapshot& now, Vec3d guess) const noexcept {
        const ClosestPoints cores = closest_points(now.half, now.target, guess);
        const bool has_normal = cores.distance > 0 || guess != Vec3d(0);
        const Vec3d normal = has_normal ? cores.normal : least_penetration<N>(now.half, now.target).normal;
        return BasicSeparation<double>{cores.distance, cores.on_other, normal};
    }

    /// The first step of a solid that only slides: the slab test on every separating axis (Ericson, Real-Time Collision
    /// Detection, 5.5.2). It ends on the contact, unless that is on a rounded part. Returns false for a miss.
    [[nodiscard]] bool first_slide(const Vec3d& half, const LocalBox& start, Step& first) const noexcept {
        const double slack = (span_of(half, start) + radius) * rounding_error;
        Vec3d normals[16];
        normals[0] = {0, 0, 0};
        std::size_t count = 0, last = 0;
        double enter = 0, leave = 1;
        for_each_axis<N>(half, start, [&](const Vec3d& axis, double size, double extent) THWACK_INLINE_LAMBDA {
            // Mirrored, so that the target comes down the axis.
            const double rate = dot(axis, velocity), side = std::copysign(1.0, -rate);
            const double height = dot(axis, start.center) * side, limit = extent + radius * size;
            const double speed = larger(std::abs(rate), negligible), time = (height - limit) / speed;
            normals[++count] = axis * side;
            last += (count - last) * static_cast<std::size_t>(time > enter);
            enter = larger(time, enter);
            leave = smaller((height + limit + slack * size + negligible) / speed, leave);
        });
        if (enter > leave * (1 + rounding_error)) return false;
        first = {smaller(enter, 1), last == 0 ? normals[0] : normals[last] / length(normals[last])};
        return true;
    }

    /// How long, up to `span`, a plane that turns at `plane_spin` keeps the two solids apart.
    [[nodiscard]] double time_apart(const SolidSnapshot& now, const Vec3d& normal, const Vec3d& plane_spin,
                                    double span) const noexcept {
        // The gap is the height of the target's centre, plus that of the lower end of each of the six axes.
        Parabola center = height_of(now.center, now.velocity, normal, plane_spin, span);
        center.value -= now.radius;
        center.slope -= radius_growth;
        Parabola ends[6][2];
        std::size_t count = 0;
        const auto add_ends = [&](const Parabola& axis, double half, double growth, double pivot) {
            const double ahead = pivot + 1, behind = pivot - 1;
            ends[count][0] = stretched(axis, half * ahead, growth * ahead, span);
            ends[count++][1] = stretched(axis, half * behind, growth * behind, span);
        };
        for (int i = 0; i < 3; ++i) {
            if (const double half = now.target.half[i], growth = target_growth[i]; half > 0 || growth > 0) {
                const Vec3d& axis = now.target.axes[static_cast<std::size_t>(i)];
                add_ends(target_turn.angle > 0 ? height_of_turning(axis, now.target_spin, normal, plane_spin, span)
                                               : height_of(axis, {0, 0, 0}, normal, plane_spin, span),
                         half, growth, i == 0 ? target_pivot : 0);
            }
            if (const double half = now.half[i], growth = box.growth[i]; half > 0 || growth > 0) {
                const Vec3d axis(-Int3(i == 0, i == 1, i == 2));
                add_ends(height_of_turning(axis, spin, normal, plane_spin, span), half, growth, i == 0 ? box.pivot : 0);
            }
        }

        // Shorten the step to when the corners that are deepest at its end meet, until none is deeper (as Box2D's
        // b2TimeOfImpact does). The bounds are concave, so what is clear at both ends is clear between them.
        for (double step = span;;) {
            const auto at_end = [step](const Parabola& p) { return p.value + (p.slope - p.bend * step / 2) * step; };
            Parabola gap = center;
            for (std::size_t k = 0; k < count; ++k) {
                const Parabola& end = ends[k][at_end(ends[k][1]) < at_end(ends[k][0]) ? 1 : 0];
                gap = {gap.value + end.value, gap.slope + end.slope, gap.bend + end.bend};
            }
            const double meeting = time_to_close(larger(gap.value, 0), -gap.slope, gap.bend, step);
            if (meeting >= step) return step;
            step = meeting;
        }
    }

    /// Any plane gives a safe step, and one that stays on the nearest features a long one. This takes the best of one
    /// fixed to each solid, one that rolls on an edge of each, and in a slow search, one that does not turn.
    [[nodiscard]] Step safe_step(const SolidSnapshot& now, const Vec3d& normal, double gap, double max_step,
                                 bool is_slow) const noexcept {
        const Vec3d on_target = along_axes(now.target, normal);
        if (box.turn.angle + box.pivot + target_turn.angle + target_pivot == 0) {
            const double growth = dot(abs(normal), box.growth) + dot(abs(on_target), target_growth);
            const double closing = growth + radius_growth - dot(normal, now.velocity);
            return {gap < closing ? gap / closing : 1, normal};
        }

        const Vec3d own_edge = flattest_edge(now.half, normal), pick = flattest_edge(now.target.half, on_target);
        const Vec3d edge = now.target.axes[0] * pick.x + now.target.axes[1] * pick.y + now.target.axes[2] * pick.z;
        const Vec3d across = cross(normal, own_edge);
        const double sine = dot(edge, across);
        const double roll = std::abs(sine) > level_slope ? dot(spin - now.target_spin, across) / sine : 0;

        double step = 0;
        Vec3d best_spin = spin;
        const std::array planes{now.target_spin, spin, now.target_spin + edge * roll, Vec3d(0)};
        for (const Vec3d& plane_spin : std::span(planes).first(is_slow ? 4 : 3)) {
            if (const double time = time_apart(now, normal, plane_spin, max_step); time > step) {
                step = time;
                best_spin = plane_spin;
            }
            if (step >= max_step) break;
        }

        // The normal at the end of the step: turned with its plane, and seen from the frame as it is then.
        const double rate = length(best_spin);
        const Vec3d later = rate > negligible ? unrotated(normal, best_spin / rate, cos_sin(-rate * step)) : normal;
        return {step, unrotated(later, box.turn.axis, cos_sin(box.turn.angle * step))};
    }
};

/// Returns whether two moving solids that start clear of each other meet, and if so sets `hit`.
template <int N, Scalar T>
[[nodiscard]] bool find_impact(const Sweep& mover, const Sweep& target, BasicHit<T>& hit) noexcept {
    const BoxFrame& frame = mover.frame;
    const LocalBox start = local_box(frame, target.start.core, target.frame);
    const Vec3d from = start.center + arm_at(mover, 0) - start.axes[0] * (start.half.x * target.pivot);
    const Vec3d velocity = -vector_to_local(frame, mover.travel - target.travel), own = target.turn.axis;
    const Vec3d axis = start.axes[0] * own.x + start.axes[1] * own.y + start.axes[2] * own.z;
    const Vec3d growth = target.growth * (frame.scale / target.frame.scale);
    const double radius = sum_of_radii(mover.start, target.start) * frame.scale, angle = target.turn.angle;
    SolidMotion<N> motion{{mover, from, velocity, radius}, start.axes, start.half, growth, {axis, angle}, target.pivot};
    motion.radius_growth += target.radius_growth * frame.scale;

    Step first;
    if (only_slides(mover) && only_slides(target) && !motion.first_slide(frame.half, start, first)) return false;
    const double arm = longest_arm(frame.half, mover.growth, mover.pivot);
    const double target_arm = longest_arm(start.half, growth, target.pivot), reach = motion.reach() + target_arm;
    const double turning = (mover.turn.angle > 0 ? arm : 0) + (angle > 0 ? target_arm : 0);
    const double error = (reach + length(from)) * (2 * kernel_error);
    const auto contact = time_of_impact(motion, reach, turning * impact_tolerance + error + negligible, first);
    if (contact.t > 1) return false;

    // Into the target's frame. Dropping the components that are only rounding makes a face's normal exact.
    const auto kept = [](double component) { return std::abs(component) > kernel_error ? component : 0; };
    const Vec3d outward = -along_axes(motion.snapshot_at(contact.t).target, contact.normal);
    const Vec3d normal{kept(outward.x), kept(outward.y), kept(outward.z)};
    const Vec3d point = contact.point * (target.frame.scale / frame.scale);
    hit = hit_on<T>(target, {contact.t, point, normal / length(normal)});
    return true;
}

/// Whether a mover is a sphere of one size. Its path then has the closed forms and the filters.
THWACK_INLINE bool is_path(const Sweep& mover) noexcept {
    return mover.start.kind == SolidKind::sphere && only_slides(mover);
}

template <Scalar T>
Path<T> path_of(const Sweep& sphere) noexcept {
    return {saturated<T>(sphere.start.core.center), Vec3<T>(sphere.end), static_cast<T>(sphere.start.radius)};
}

/// Returns whether a mover hits a valid target, and if so sets `hit`. If `N` is 2, both lie in the plane z = 0.
template <int N, Scalar T>
[[nodiscard]] bool find_hit(const Sweep& mover, const Solid<T>& target, BasicHit<T>& hit) noexcept {
    if (is_path(mover)) return find_hit(path_of<T>(mover), target, hit);
    Solid<double> start = mover.start;
    start.core.center = saturated<double>(start.core.center);
    if (const Solid<T> from = widened<T>(start); touches(from, target)) {
        hit = {0, from.core.center, separation_of<N>(from, target).normal, true};
        return true;
    }
    return find_impact<N>(mover, {widened<double>(target), frame_of(target), Vec3d(target.core.center), Vec3d(0)}, hit);
}

template <int N, Scalar T>
[[nodiscard]] bool find_hit(const Sweep& mover, const Sweep& target, BasicHit<T>& hit) noexcept {
    if (is_path(mover)) return find_hit(path_of<T>(mover), target, hit);
    if (!touches(mover.start, target.start)) return find_impact<N>(mover, target, hit);
    hit = hit_inside<T>(target, mover.start.core.center, separation_of<N>(mover.start, target.start).normal);
    return true;
}

/// What can be cast: a path, or a solid that moves.
template <class M, class T>
concept Mover = std::same_as<M, Path<T>> || std::same_as<M, Sweep>;

template <int N, Scalar T, Mover<T> M>
[[nodiscard]] THWACK_NOINLINE bool find_hit(const M& mover, const Swept<Solid<T>>& target, BasicHit<T>& hit) noexcept {
    return target.from == target.to ? find_hit<N>(mover, target.to, hit) : find_hit<N>(mover, sweep_of(target), hit);
}

} // namespace thwack::detail::inline THWACK_ISA
