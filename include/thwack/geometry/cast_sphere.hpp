// A swept sphere against a still box, in closed form.
//
// The centre's gap to the box is, on each axis, linear in time until it enters that pair of faces, zero between them
// and linear again beyond. So the path falls into at most seven pieces, on each of which the nearest feature is one
// face, edge or corner and the squared distance is one quadratic. The first root is the contact.
#pragma once

#include "thwack/geometry/cast_segment.hpp"

#include <array>
#include <cmath>
#include <optional>

namespace thwack::detail {

/// A path's way through the space between two opposite faces.
struct Slab {
    double enter, leave; ///< The times at which it crosses their planes.
    double speed;
    double standoff; ///< The gap of a path that is parallel to them.
};

/// The signed gap on one axis during a piece of the path.
struct Approach {
    double gap, speed;
    double side;  ///< Has the sign that the gap has throughout the piece, or is 0.
    double until; ///< When the piece ends, or 1.
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

[[nodiscard]] THWACK_INLINE Slab slab_of(double from, double to, double half) noexcept {
    const double speed = to - from;
    if (std::abs(speed) < negligible) return {0, 2, 0, from - clamped(from, -half, half)};
    const double exit_plane = std::copysign(half, speed);
    return {(-exit_plane - from) / speed, (exit_plane - from) / speed, speed, 0};
}

[[nodiscard]] THWACK_INLINE Approach approach_at(const Slab& slab, double t) noexcept {
    if (t < slab.enter) return {(t - slab.enter) * slab.speed, slab.speed, -slab.speed, slab.enter};
    if (t < slab.leave) return {slab.standoff, 0, slab.standoff, slab.leave};
    return {(t - slab.leave) * slab.speed, slab.speed, slab.speed, 1};
}

/// The contact at time `t`, where the gap points along `direction`. Rounding may have put a component of that on the
/// wrong side of zero, which would make it the normal of the opposite face, so only those on their `sides` count.
[[nodiscard]] inline std::optional<LocalContact> contact_at(const LocalPath& path, const Vec3d& half, double t,
                                                            const Vec3d& direction, const Vec3d& sides) noexcept {
    const auto kept = [](double component, double side) { return component * side > 0 ? component : 0; };
    const Vec3d normal{kept(direction.x, sides.x), kept(direction.y, sides.y), kept(direction.z, sides.z)};
    const double size = detail::length(normal);
    if (size < negligible) return std::nullopt;

    const Vec3d center = path.from + (path.to - path.from) * t;
    const auto on_box = [](double n, double at, double h) { return n != 0 ? std::copysign(h, n) : clamped(at, -h, h); };
    return LocalContact{
        t,
        {on_box(normal.x, center.x, half.x), on_box(normal.y, center.y, half.y), on_box(normal.z, center.z, half.z)},
        normal / size};
}

/// The first contact of a sphere that starts clear of the box.
[[nodiscard]] inline std::optional<LocalContact> rounded_entry(const LocalPath& path, const Vec3d& half,
                                                               double radius) noexcept {
    const std::array slabs{slab_of(path.from.x, path.to.x, half.x), slab_of(path.from.y, path.to.y, half.y),
                           slab_of(path.from.z, path.to.z, half.z)};

    for (double t = 0; t < 1;) {
        const Approach x = approach_at(slabs[0], t), y = approach_at(slabs[1], t), z = approach_at(slabs[2], t);
        const Vec3d gap{x.gap, y.gap, z.gap};
        const Vec3d velocity{x.speed, y.speed, z.speed};
        const double until = smaller(least({x.until, y.until, z.until}), 1);

        // Distance to a convex set is convex in time: once it stops falling it never falls again.
        if (detail::dot(gap, velocity) >= 0) break;

        // The roots from the nearest approach, because the discriminant of a long shot would cancel to noise.
        const double speed = detail::length(velocity);
        const Vec3d heading = velocity / speed;
        const double ahead = -detail::dot(gap, heading);
        const Vec3d aside = gap + heading * ahead;
        if (const double room = radius * radius - length_squared(aside); room >= 0) {
            const double half_chord = std::sqrt(room);
            const double when = t + larger(ahead - half_chord, 0) / speed;
            if (when <= until)
                return contact_at(path, half, when, aside - heading * half_chord, {x.side, y.side, z.side});
        }
        t = until;
    }
    return std::nullopt;
}

/// The first contact of a sphere, of any radius, that starts clear of the box.
[[nodiscard]] THWACK_INLINE std::optional<LocalContact> sphere_entry(const LocalPath& path, const Vec3d& half,
                                                                     double radius) noexcept {
    if (radius > negligible) {
        if (const auto contact = rounded_entry(path, half, radius)) return contact;
        // A touch at the very end, or by a sphere smaller than the rounding, can slip between two pieces.
        if (reaches(half, path.to, radius) && !crosses(path, half)) {
            return LocalContact{1, clamped_to(half, path.to), outward(half, path.to)};
        }
    }
    if (!crosses(path, half)) return std::nullopt;
    return entry(path, half);
}

template <Scalar T>
[[nodiscard]] std::optional<BasicHit<T>> first_contact(const BasicSweptSphere<T>& sphere,
                                                       const BasicBox<T>& box) noexcept {
    if (sphere.radius == 0) return first_contact(BasicSegment<T>{sphere.from, sphere.to}, box);

    const BoxFrame frame = frame_of(box);
    const LocalPath path = local_path(frame, sphere.from, sphere.to);
    const double radius = static_cast<double>(sphere.radius) * frame.scale;
    if (reaches(frame.half, path.from, radius)) return hit_at_start(box, sphere.from);
    if (!crosses(path, frame.half + radius) && !reaches(frame.half, path.to, radius)) return std::nullopt;
    if (const auto contact = sphere_entry(path, frame.half, radius)) return world_hit<T>(frame, *contact);
    return std::nullopt;
}

} // namespace thwack::detail::inline THWACK_ISA
