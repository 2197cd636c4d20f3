// A path against a still solid, in closed form. Growing a box by a radius is the same as growing the path by it, so the
// kernel for a box serves every solid. Only a sphere has its own, which is quicker.
//
// A ray takes the slab test (Ericson, Real-Time Collision Detection, 5.3.3): it is in the box while it is between all
// three pairs of faces. A sphere's gap to the box, on each axis, falls linearly, is zero between that pair of faces,
// and then grows linearly. This cuts the path into at most seven pieces, each in the Voronoi region of one face, edge
// or corner (5.5.7). On a piece, distance = radius is a quadratic in time, and the first root is the contact.
#pragma once

#include "thwack/geometry/detail/box_frame.hpp"
#include "thwack/geometry/detail/float_filter.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// When a path is between each pair of faces. A time below 0 or above 1 is not exact, but is on the right side.
struct Slabs {
    Vec3d enter, leave;

    [[nodiscard]] THWACK_INLINE double entry() const noexcept { return larger(max_component(enter), 0); }
    [[nodiscard]] THWACK_INLINE bool crosses() const noexcept { return entry() <= smaller(min_component(leave), 1); }
};

/// A reciprocal would be quicker than dividing, but could round equal times apart and miss a shot through an edge.
THWACK_NOINLINE inline Slabs slabs_of(const LocalPath& path, const Vec3d& half) noexcept {
    Slabs slabs{};
    THWACK_UNROLL
    for (int i = 0; i < 3; ++i) {
        const double from = path.from[i], to = path.to[i];
        const double start = from * std::copysign(1.0, to - from); // Mirrored, so that the path runs upward.
        const double speed = larger(std::abs(to - from), negligible);
        slabs.enter[i] = (-half[i] - start) / speed;
        slabs.leave[i] = std::abs(to) <= half[i] ? 2 : (half[i] - start) / speed; // A path in a face's plane stays.
    }
    return slabs;
}

/// A ray that starts outside the box and crosses it enters by the face whose plane it reaches last.
THWACK_NOINLINE inline LocalContact ray_contact(const LocalPath& path, const Vec3d& half) noexcept {
    const Slabs slabs = slabs_of(path, half);
    if (!slabs.crosses()) return {miss_time};
    const Vec3d axis = best_axis(slabs.enter);
    const double t = slabs.entry();

    // Along the face's axis the point stays at the start, which the clamp then puts exactly on the face.
    const Vec3d point = path.from + (path.to - path.from) * (1.0 - axis) * t;
    return {t, clamped_to(half, point), face_toward(axis, path.from)};
}

/// The signed gap on one axis during a piece of the path.
struct AxisGap {
    double gap, speed;
    double side;  ///< Has the sign that the gap has throughout the piece, or is 0.
    double until; ///< When this axis ends the piece.
};

THWACK_INLINE AxisGap axis_gap_at(double t, double from, double speed, double half, double enter, double leave) {
    if (std::abs(speed) < negligible) {
        const double gap = from - clamped(from, -half, half);
        return {gap, 0, gap, 1};
    }

    // Before, between or after the faces. Each flag is 0 or 1, and is made from a sign so that it costs no branch.
    const double before = 0.5 - std::copysign(0.5, t - enter), after = 0.5 + std::copysign(0.5, t - leave);
    return {(t - clamped(t, enter, leave)) * speed, speed * (before + after), speed * (after - before),
            enter * before + leave * (1 - before - after) + after};
}

/// The contact of a sphere at `center` whose gap points along `direction`. Rounding may flip the sign of a tiny
/// component, which would pick the opposite face. So a component counts only if it has the sign given in `sides`.
THWACK_INLINE LocalContact contact_at(double t, const Vec3d& center, const Vec3d& half, const Vec3d& direction,
                                      const Vec3d& sides) noexcept {
    const auto kept = [](double component, double side) { return (component + std::copysign(component, side)) * 0.5; };
    const Vec3d normal{kept(direction.x, sides.x), kept(direction.y, sides.y), kept(direction.z, sides.z)};
    const double size = length(normal);
    if (size < negligible) return {miss_time};

    // Going far along the normal, and then back to the box, lands exactly on each face that the normal leaves.
    constexpr double far_enough = 0x1p800;
    return {t, clamped_to(half, center + normal * far_enough), normal / size};
}

/// The first root at or after `t`.
THWACK_INLINE LocalContact first_root(const LocalPath& path, const Vec3d& half, const Slabs& slabs, double radius,
                                      double t) noexcept {
    const Vec3d travel = path.to - path.from;
    while (t < 1) {
        const AxisGap x = axis_gap_at(t, path.from.x, travel.x, half.x, slabs.enter.x, slabs.leave.x);
        const AxisGap y = axis_gap_at(t, path.from.y, travel.y, half.y, slabs.enter.y, slabs.leave.y);
        const AxisGap z = axis_gap_at(t, path.from.z, travel.z, half.z, slabs.enter.z, slabs.leave.z);
        const Vec3d gap{x.gap, y.gap, z.gap}, velocity{x.speed, y.speed, z.speed}, sides{x.side, y.side, z.side};
        const double until = smaller(min_component(Vec3d{x.until, y.until, z.until}), 1);

        // Distance to a convex set is convex in time: once it stops falling it never falls again.
        if (dot(gap, velocity) >= 0) break;

        // The root is measured back from the closest approach, since a long shot's discriminant loses its digits.
        const double speed = length(velocity);
        const Vec3d heading = velocity / speed;
        const double ahead = -dot(gap, heading);
        const Vec3d aside = gap + heading * ahead;
        if (const double room = radius * radius - length_squared(aside); room >= 0) {
            const double back = smaller(std::sqrt(room), ahead);
            const double when = t + (ahead - back) / speed;
            if (when <= until) return contact_at(when, path.from + travel * when, half, aside - heading * back, sides);
        }
        t = until;
    }
    return {miss_time};
}

/// The first contact of a sphere, of any radius, that starts clear of the box.
inline LocalContact sphere_contact(const LocalPath& path, const Vec3d& half, double radius) noexcept {
    // Nothing touches before the centre enters the box grown by the radius, which mostly leaves one piece to solve.
    const Slabs slabs = slabs_of(path, half), grown = slabs_of(path, half + radius);
    if (radius > negligible && grown.crosses()) {
        if (const auto contact = first_root(path, half, slabs, radius, grown.entry()); contact.t <= 1) return contact;
    }

    // What is left is a sphere smaller than the path's rounding, or a touch at the very end.
    if (slabs.crosses()) return ray_contact(path, half);
    if (!sphere_touches(half, path.to, radius)) return {miss_time};
    return {1, clamped_to(half, path.to), outward_normal(half, path.to)};
}

/// The exact cast of valid shapes; `t` is above 1 for a miss. The path comes in parts, so a caller need not store it.
template <Scalar T>
THWACK_NOINLINE BasicHit<T> cast_in_double(Vec3<T> from, Vec3<T> to, T radius, const BasicBox<T>& box) noexcept {
    const BoxFrame frame = frame_of(box);
    const LocalPath path{point_to_local(frame, from), point_to_local(frame, to)};
    const double reach = to_double(radius) * frame.scale;
    if (sphere_touches(frame.half, path.from, reach)) return hit_at_start(frame, from);
    const LocalContact on = radius == 0 ? ray_contact(path, frame.half) : sphere_contact(path, frame.half, reach);
    if (on.t > 1) return {miss_time};
    return {static_cast<T>(on.t), Vec3<T>(point_to_world(frame, on.point)), Vec3<T>(vector_to_world(frame, on.normal))};
}

/// Returns whether a path hits a box, and if so sets `hit`. In float it validates both; in double the caller must.
/// Compilers keep an out parameter in registers, but copy an optional through memory, which stalls.
template <Scalar T>
[[nodiscard]] THWACK_INLINE bool find_hit(const Path<T>& path, const BasicBox<T>& box, BasicHit<T>& hit) noexcept {
    if constexpr (std::same_as<T, float>) {
        FloatFilter filter = float_filter(box, load_xyz(path.from), load_xyz(path.to), path.radius);
        if (filter.usable && surely_misses(filter)) return false;
        if (filter.usable && find_sure_hit(filter, path, box, hit)) [[likely]]
            return true;
        if (!filter.usable && !check_pair(path, box, "cast")) return false;
    }
    const BasicHit<T> exact = cast_in_double(path.from, path.to, path.radius, box);
    if (exact.t <= 1) set_hit(hit, exact.t, exact.point, exact.normal, exact.started_inside);
    return exact.t <= 1;
}

/// `find_hit` for any solid: a wider path against its core, with the hit then moved out to the surface.
template <Scalar T>
THWACK_INLINE bool find_hit_on_core(const Path<T>& path, const Solid<T>& solid, BasicHit<T>& hit) noexcept {
    if (!find_hit({path.from, path.to, saturated_sum(path.radius, solid.radius)}, solid.core, hit)) return false;
    if (solid.radius > 0 && !hit.started_inside) hit.point += hit.normal * solid.radius;
    return true;
}

/// `find_hit` for a sphere. The path begins at `start`, which a caller shifts by the sphere's own move if it has one.
template <int N = 3, Scalar T>
[[nodiscard]] THWACK_INLINE bool find_hit_on_sphere(const Vec3d& start, const Path<T>& path, const Solid<T>& solid,
                                                    BasicHit<T>& hit) noexcept {
    // |offset + travel * t| = radius. The discriminant is taken from the cross product, because for a long shot the
    // usual b^2 - 4ac loses its digits. In the plane that product is one number.
    using Vector = VecN<N, double>;
    const auto rounded = [](const Vector& v) THWACK_INLINE_LAMBDA { return Vec3<T>(lifted(v)); };
    const Vector from = lowered<N>(start), to(lowered<N>(path.to)), center(lowered<N>(solid.core.center));
    const Vector offset = from - center, travel = to - from;
    const double radius_squared = square(to_double(path.radius) + to_double(solid.radius));
    if (dot(offset, offset) <= radius_squared) {
        const double distance = length(offset);
        set_hit(hit, 0, rounded(from), distance > negligible ? rounded(offset / distance) : Vec3<T>{1, 0, 0}, true);
        return true;
    }
    const auto moment = cross(offset, travel);
    const double approach = -dot(offset, travel), speed_squared = dot(travel, travel);
    const double discriminant = radius_squared * speed_squared - dot(moment, moment);
    if (discriminant < 0 || approach <= 0) return false;

    // t = (approach - root) / |travel|^2. A path that ends on the sphere hits it, however that rounds.
    const double root = std::sqrt(discriminant), run = larger(approach - root, 0);
    if (run > speed_squared && length_squared(to - center) > radius_squared) return false;

    // From the centre to the closest approach, then back along the path to t, all times |travel|^2.
    const Vector outward = cross(travel, moment) - travel * clamped(root, approach - speed_squared, approach);
    const double size = length(outward);
    if (size < negligible) [[unlikely]] {
        const T radius = saturated_sum(path.radius, solid.radius);
        hit = cast_in_double<T>(saturated<T>(lifted(from)), path.to, radius, {rounded(center)});
        if (!hit.started_inside) hit.point += hit.normal * solid.radius;
        return hit.t <= 1;
    }
    const Vector normal = outward / size + 0.0;
    set_hit(hit, static_cast<T>(run < speed_squared ? run / speed_squared : 1),
            rounded(center + normal * to_double(solid.radius)), rounded(normal));
    return true;
}

/// Returns whether a valid path hits a valid solid, and if so sets `hit`.
template <int N = 3, Scalar T>
[[nodiscard]] THWACK_INLINE bool find_hit(const Path<T>& path, const Solid<T>& solid, BasicHit<T>& hit) noexcept {
    if (solid.kind == SolidKind::sphere) return find_hit_on_sphere<N>(Vec3d(path.from), path, solid, hit);
    return [&]() THWACK_NOINLINE_LAMBDA { return find_hit_on_core(path, solid, hit); }();
}

} // namespace thwack::detail::inline THWACK_ISA
