// The local frame of an oriented box (OBB), in which it is axis-aligned at the origin.
//
// The exact kernels work in this frame, in double whatever the shapes' precision. The box's centre is subtracted first,
// so rounding grows with the distance from the box and not with the distance from the world's origin.
#pragma once

#include "thwack/geometry/solids.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A segment in a box's frame. Each end is found by itself, so no gap opens between one path and the next.
using LocalPath = BasicSegment<double>;

/// Where a path first touches a box, in the box's frame.
using LocalContact = BasicHit<double>;
inline constexpr double miss_time = 2; ///< The `t` of a contact that does not happen.

// The exact kernels' tolerances. Each is a share of the lengths in a query, or of a unit vector.
inline constexpr double rounding_error = 0x1p-50; ///< What a few operations in double can lose.
inline constexpr double kernel_error = 0x1p-48;   ///< What a whole kernel can lose.
inline constexpr double level_slope = 0x1p-30;    ///< An edge with a smaller sine to a plane counts as lying in it.
inline constexpr double least_sine = 0x1p-60;     ///< Directions with a smaller sine have no usable cross product.

/// Whether a sphere touches the box.
THWACK_INLINE bool sphere_touches(const Vec3d& half, const Vec3d& center, double radius) noexcept {
    const Vec3d gap = abs(center - clamped_to(half, center));
    return length_squared(gap) <= radius * radius && max_component(gap) <= radius; // The squares may underflow.
}

/// The unit vector along the axis with the highest score. A tie goes to the earlier axis.
THWACK_INLINE Vec3d best_axis(const Vec3d& score) noexcept {
    const int x = static_cast<int>(score.x >= larger(score.y, score.z));
    const int z = static_cast<int>(score.z > larger(score.x, score.y));
    return {to_double(x), to_double(1 - x - z), to_double(z)};
}

/// The normal of the face on `axis` that is on the side of `point`.
THWACK_INLINE Vec3d face_toward(const Vec3d& axis, const Vec3d& point) noexcept {
    return {std::copysign(axis.x, point.x), std::copysign(axis.y, point.y), std::copysign(axis.z, point.z)};
}

/// The unit vector out of the box toward a point; from inside, that of the nearest face.
THWACK_NOINLINE inline Vec3d outward_normal(const Vec3d& half, const Vec3d& point) noexcept {
    const Vec3d gap = point - clamped_to(half, point);
    const double distance = length(gap);
    return distance > negligible ? gap / distance : face_toward(best_axis(abs(point) - half), point);
}

THWACK_INLINE double norm(const Quat<double>& q) noexcept {
    return (q.w * q.w + q.z * q.z) + (q.x * q.x + q.y * q.y);
}

/// A rotation in double, with a squared length from 1/4 to 4, so that its products stay in range. Zero is no rotation.
template <Scalar T>
THWACK_INLINE Quat<double> conditioned(const Quat<T>& orientation) noexcept {
    const Quat<double> q(orientation);
    if (const double n = detail::norm(q); n >= 0.25 && n <= 4) [[likely]]
        return q;
    const double peak = larger(max_component(abs(Vec3d{q.x, q.y, q.z})), std::abs(q.w));
    return peak == 0 ? make_quat<double>(0, 0, 0, 1) : make_quat(q.x / peak, q.y / peak, q.z / peak, q.w / peak);
}

template <Scalar T>
THWACK_INLINE BoxFrame frame_of(const BasicBox<T>& box) noexcept {
    const Quat<double> q = conditioned(box.orientation);
    const double x2 = q.x + q.x, y2 = q.y + q.y, w2 = q.w + q.w;
    const double xx = unfused(q.x * q.x), yy = unfused(q.y * q.y), zz = unfused(q.z * q.z), ww = unfused(q.w * q.w);
    const double xy = unfused(x2 * q.y), xz = unfused(x2 * q.z), yz = unfused(y2 * q.z);
    const double wx = unfused(w2 * q.x), wy = unfused(w2 * q.y), wz = unfused(w2 * q.z);
    const Vec3d x{(ww - zz) + (xx - yy), xy + wz, xz - wy};
    const Vec3d y{xy - wz, (ww - zz) - (xx - yy), yz + wx};
    const Vec3d z{xz + wy, yz - wx, (ww + zz) - (xx + yy)};
    const double scale = detail::norm(q);
    return {Vec3d(box.center), x, y, z, Vec3d(box.half_extents) * scale, scale};
}

/// The frame of a solid's core. It is not inlined, so code that seldom runs compiles sooner.
template <Scalar T>
THWACK_NOINLINE BoxFrame frame_of(const Solid<T>& solid) noexcept {
    return frame_of(solid.core);
}

THWACK_INLINE Vec3d vector_to_local(const BoxFrame& frame, const Vec3d& v) noexcept {
    return {dot(frame.x, v), dot(frame.y, v), dot(frame.z, v)};
}

/// Rotates a vector and keeps its length. Adding 0 turns -0 into 0.
THWACK_NOINLINE inline Vec3d vector_to_world(const BoxFrame& frame, const Vec3d& v) noexcept {
    return (frame.x * v.x + frame.y * v.y + frame.z * v.z) * (1 / frame.scale) + 0.0;
}

template <Scalar T>
THWACK_INLINE Vec3d point_to_local(const BoxFrame& frame, const Vec3<T>& point) noexcept {
    return vector_to_local(frame, Vec3d(point) - frame.center);
}

THWACK_INLINE Vec3d point_to_world(const BoxFrame& frame, const Vec3d& point) noexcept {
    return frame.center + vector_to_world(frame, point) * (1 / frame.scale);
}

/// The hit of any cast that starts inside or touching.
template <Scalar T>
THWACK_NOINLINE BasicHit<T> hit_at_start(const BoxFrame& frame, const Vec3<T>& start) noexcept {
    return {0, start, Vec3<T>(vector_to_world(frame, outward_normal(frame.half, point_to_local(frame, start)))), true};
}

/// A world point in the box's own axes, measured from its centre in the world's units.
template <Scalar T>
Vec3<T> to_local(const BasicBox<T>& box, const Exactly<Vec3<T>>& point) noexcept {
    const BoxFrame frame = frame_of(solid_from(box));
    return Vec3<T>(point_to_local(frame, saturated<double>(Vec3d(point))) / frame.scale); // The point may be infinite.
}

/// The distance from a point to a solid; 0 from inside.
template <Scalar T>
THWACK_INLINE T distance_to(const Solid<T>& solid, const Exactly<Vec3<T>>& point) noexcept {
    double distance = solid.kind == SolidKind::sphere ? length(Vec3d(point) - Vec3d(solid.core.center)) : 0;
    if (solid.kind != SolidKind::sphere) {
        BoxFrame frame = frame_of(solid.core);
        const Vec3d local = point_to_local(frame, point);
        distance = length(local - clamped_to(frame.half, local)) / frame.scale;
    }
    return larger(capped<T>(distance) - solid.radius, 0);
}

/// The point of a solid that is nearest to `point`. From inside, that is `point`, with the nearest face's normal.
template <Scalar T>
THWACK_INLINE BasicSeparation<T> nearest_surface(const Solid<T>& solid, const Vec3<T>& point) noexcept {
    const Vec3d way = Vec3d(point) - Vec3d(solid.core.center);
    const double apart = solid.kind == SolidKind::sphere ? length(way) : 0;
    const auto of_box = [point](const Solid<T> box) THWACK_NOINLINE_LAMBDA -> BasicSeparation<T> {
        const BoxFrame frame = frame_of(box);
        const Vec3d local = point_to_local(frame, point), nearest = clamped_to(frame.half, local);
        const Vec3<T> normal(vector_to_world(frame, outward_normal(frame.half, local)));
        return {capped<T>(length(local - nearest) / frame.scale), Vec3<T>(point_to_world(frame, nearest)), normal};
    };
    const auto [distance, on_core, normal] =
        apart > negligible ? BasicSeparation<T>{capped<T>(apart), solid.core.center, Vec3<T>(way / apart)}
                           : of_box(solid);
    if (distance <= solid.radius) return {0, point, normal};
    return {distance - solid.radius, solid.radius > 0 ? on_core + normal * solid.radius : on_core, normal};
}

} // namespace thwack::detail::inline THWACK_ISA
