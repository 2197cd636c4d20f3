// A path against a still solid, in closed form. Growing a box by a radius is the same as growing the path by it, so the
// kernel for a box serves every solid. Only a sphere has its own, which is quicker.
//
// On each axis, the gap from the sphere's centre to the box falls linearly, is zero between that pair of faces, and
// then grows linearly. This cuts the path into at most seven pieces, each in the Voronoi region of one face, edge or
// corner (Ericson, Real-Time Collision Detection, 5.5.7). On a piece, distance = radius is a quadratic in time, and the
// first root is the contact.
#pragma once

#include "thwack/geometry/detail/ray_cast.hpp"

#include <cmath>
#include <optional>

namespace thwack::detail {

/// The signed gap on one axis during a piece of the path.
struct AxisGap {
    double gap, speed;
    double side;  ///< Has the sign that the gap has throughout the piece, or is 0.
    double until; ///< When this axis ends the piece.
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

[[nodiscard]] THWACK_INLINE AxisGap axis_gap_at(double t, double from, double speed, double half, double enter,
                                                double leave) noexcept {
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
[[nodiscard]] THWACK_INLINE std::optional<LocalContact>
contact_at(double t, const Vec3d& center, const Vec3d& half, const Vec3d& direction, const Vec3d& sides) noexcept {
    const auto kept = [](double component, double side) { return (component + std::copysign(component, side)) * 0.5; };
    const Vec3d normal{kept(direction.x, sides.x), kept(direction.y, sides.y), kept(direction.z, sides.z)};
    const double size = detail::length(normal);
    if (size < negligible) return std::nullopt;

    // Going far along the normal, and then back to the box, lands exactly on each face that the normal leaves.
    constexpr double far_enough = 0x1p800;
    const Vec3d point = clamped_to(half, center + normal * far_enough);
    return LocalContact{t, point, normal / size};
}

/// The first root at or after `t`.
[[nodiscard]] THWACK_INLINE std::optional<LocalContact>
first_root(const LocalPath& path, const Vec3d& half, const Slabs& slabs, double radius, double t) noexcept {
    const Vec3d travel = path.to - path.from;
    while (t < 1) {
        const AxisGap x = axis_gap_at(t, path.from.x, travel.x, half.x, slabs.enter.x, slabs.leave.x);
        const AxisGap y = axis_gap_at(t, path.from.y, travel.y, half.y, slabs.enter.y, slabs.leave.y);
        const AxisGap z = axis_gap_at(t, path.from.z, travel.z, half.z, slabs.enter.z, slabs.leave.z);
        const Vec3d gap{x.gap, y.gap, z.gap};
        const Vec3d velocity{x.speed, y.speed, z.speed};
        const double until = smaller(min_component(Vec3d{x.until, y.until, z.until}), 1);

        // Distance to a convex set is convex in time: once it stops falling it never falls again.
        if (detail::dot(gap, velocity) >= 0) break;

        // The root is measured back from the closest approach, since a long shot's discriminant loses its digits.
        const double speed = detail::length(velocity);
        const Vec3d heading = velocity / speed;
        const double ahead = -detail::dot(gap, heading);
        const Vec3d aside = gap + heading * ahead;
        if (const double room = radius * radius - length_squared(aside); room >= 0) {
            const double back = smaller(std::sqrt(room), ahead);
            if (const double when = t + (ahead - back) / speed; when <= until) {
                return contact_at(when, path.from + travel * when, half, aside - heading * back,
                                  {x.side, y.side, z.side});
            }
        }
        t = until;
    }
    return std::nullopt;
}

/// The first contact of a sphere, of any radius, that starts clear of the box.
[[nodiscard]] inline std::optional<LocalContact> sphere_contact(const LocalPath& path, const Vec3d& half,
                                                                double radius) noexcept {
    // Nothing touches before the centre enters the box grown by the radius, which mostly leaves one piece to solve.
    const Slabs slabs = slabs_of(path, half), grown = slabs_of(path, half + radius);
    if (radius > negligible && crosses(grown)) {
        if (const auto contact = first_root(path, half, slabs, radius, entry_time(grown))) return contact;
    }

    // What is left is a sphere smaller than the path's rounding, or a touch at the very end.
    if (crosses(slabs)) return face_contact(path, half, slabs);
    if (sphere_touches(half, path.to, radius))
        return LocalContact{1, clamped_to(half, path.to), outward_normal(half, path.to)};
    return std::nullopt;
}

/// The exact cast of a valid path at a valid box. The path comes by value, in parts, so that a caller need not store
/// it for this rare call.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE std::optional<BasicHit<T>> cast_in_double(Vec3<T> from, Vec3<T> to, T radius,
                                                                        const BasicBox<T>& box) noexcept {
    const BoxFrame frame = frame_of(box);
    const LocalPath path = local_path(frame, from, to);
    if (radius == 0) {
        const Slabs slabs = slabs_of(path, frame.half);
        if (!crosses(slabs)) return std::nullopt;
        if (contains(frame.half, path.from)) return hit_at_start(frame, from);
        return world_hit<T>(frame, face_contact(path, frame.half, slabs));
    }
    const double reach = static_cast<double>(radius) * frame.scale;
    if (sphere_touches(frame.half, path.from, reach)) return hit_at_start(frame, from);
    if (const auto contact = sphere_contact(path, frame.half, reach)) return world_hit<T>(frame, *contact);
    return std::nullopt;
}

/// `cast_in_double` for a path and a box that may be invalid.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE std::optional<BasicHit<T>> checked_cast(Vec3<T> from, Vec3<T> to, T radius,
                                                                      const BasicBox<T>& box) noexcept {
    if (!check_input(BasicSweptSphere<T>{from, to, radius}.validity() & box.validity(), "cast")) return std::nullopt;
    return cast_in_double(from, to, radius, box);
}

/// `find_hit` for any solid: a wider path against its core, with the hit then moved out to the surface.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool find_hit_on_core(const BasicSweptSphere<T>& path, const Solid<T>& solid,
                                                    BasicHit<T>& hit) noexcept {
    const T radius = saturated_sum(path.radius, solid.radius);
    const auto in_double = [&] { return cast_in_double(path.from, path.to, radius, solid.core); };
    if (!find_hit({path.from, path.to, radius}, solid.core, hit, in_double)) return false;
    if (solid.radius > 0 && !hit.started_inside) hit.point += hit.normal * solid.radius;
    return true;
}

/// `find_hit` for a sphere. The path starts at `from`, which a caller shifts by the sphere's own move if it has one.
template <Scalar T>
[[nodiscard]] THWACK_INLINE bool find_hit_on_sphere(const Vec3d& from, const BasicSweptSphere<T>& path,
                                                    const Solid<T>& solid, BasicHit<T>& hit) noexcept {
    // |offset + travel * t| = radius. The discriminant is taken from the cross product, because for a long shot the
    // usual b^2 - 4ac loses its digits.
    const Vec3d center(solid.core.center), offset = from - center;
    const Vec3d travel = Vec3d(path.to) - from, moment = detail::cross(offset, travel);
    const double radius_squared = square(static_cast<double>(path.radius) + static_cast<double>(solid.radius));
    if (length_squared(offset) <= radius_squared) {
        const double distance = detail::length(offset);
        hit = {0, Vec3<T>(from), distance > negligible ? Vec3<T>(offset / distance) : Vec3<T>{1, 0, 0}, true};
        return true;
    }
    const double approach = -detail::dot(offset, travel), speed_squared = length_squared(travel);
    const double discriminant = radius_squared * speed_squared - length_squared(moment);
    if (discriminant < 0 || approach <= 0) return false;

    // t = (approach - root) / |travel|^2. A path that ends on the sphere hits it, however that rounds.
    const double root = std::sqrt(discriminant), run = larger(approach - root, 0);
    if (run > speed_squared && length_squared(Vec3d(path.to) - center) > radius_squared) return false;

    // From the centre to the closest approach, then back along the path to t, all times |travel|^2.
    const Vec3d outward = detail::cross(travel, moment) - travel * clamped(root, approach - speed_squared, approach);
    const double size = detail::length(outward);
    if (size < negligible) [[unlikely]]
        return find_hit_on_core({saturated<T>(from), path.to, path.radius}, solid, hit);
    const Vec3d normal = outward / size + 0.0;
    hit = {static_cast<T>(run < speed_squared ? run / speed_squared : 1),
           Vec3<T>(center + normal * static_cast<double>(solid.radius)), Vec3<T>(normal), false};
    return true;
}

/// Returns whether a valid path hits a valid solid, and if so sets `hit`.
template <int N = 3, Scalar T>
[[nodiscard]] THWACK_INLINE bool find_hit(const BasicSweptSphere<T>& path, const Solid<T>& solid,
                                          BasicHit<T>& hit) noexcept {
    return solid.kind == SolidKind::sphere ? find_hit_on_sphere(Vec3d(path.from), path, solid, hit)
                                           : find_hit_on_core(path, solid, hit);
}

} // namespace thwack::detail::inline THWACK_ISA
