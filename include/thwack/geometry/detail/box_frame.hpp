// The local frame of an oriented box (OBB), in which it is axis-aligned at the origin.
//
// The exact kernels work in this frame, in double whatever the shapes' precision. The box's centre is subtracted first,
// so rounding grows with the distance from the box and not with the distance from the world's origin.
#pragma once

#include "thwack/geometry/solids.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A segment in a box's frame. Each end is found by itself, so no gap opens between one path and the next.
struct LocalPath {
    Vec3d from, to;
};

/// Where a path first touches a box, in the box's frame.
struct LocalContact {
    double t;
    Vec3d point, normal;
};

/// The point of a box that is nearest to a query point.
template <Scalar T>
struct SurfacePoint {
    Vec3<T> point;  ///< The query point itself, if that is inside.
    Vec3<T> normal; ///< A unit vector toward the query point; from inside, the nearest face's normal.
    T distance;     ///< 0 inside.
};

// The exact kernels' tolerances. Each is a share of the lengths in a query, or of a unit vector.
inline constexpr double rounding_error = 0x1p-50; ///< What a few operations in double can lose.
inline constexpr double kernel_error = 0x1p-48;   ///< What a whole kernel can lose.
inline constexpr double level_slope = 0x1p-30;    ///< An edge with a smaller sine to a plane counts as lying in it.
inline constexpr double least_sine = 0x1p-60;     ///< Directions with a smaller sine have no usable cross product.

THWACK_INLINE bool contains(const Vec3d& half, const Vec3d& point) noexcept {
    return max_component(abs(point) - half) <= 0;
}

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
inline Vec3d outward_normal(const Vec3d& half, const Vec3d& point) noexcept {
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
    const double scale = detail::norm(q);
    return {.center = Vec3d(box.center),
            .x = {(ww - zz) + (xx - yy), xy + wz, xz - wy},
            .y = {xy - wz, (ww - zz) - (xx - yy), yz + wx},
            .z = {xz + wy, yz - wx, (ww + zz) - (xx + yy)},
            .half = Vec3d(box.half_extents) * scale,
            .scale = scale};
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
THWACK_INLINE Vec3d vector_to_world(const BoxFrame& frame, const Vec3d& v) noexcept {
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
    return Vec3<T>(point_to_local(frame, saturated<double>(Vec3d(point))) /
                   frame.scale); // A huge box's points overflow.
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

template <Scalar T>
SurfacePoint<T> nearest_surface(const Solid<T>& solid, const Vec3<T>& point) noexcept {
    Vec3d on_core(solid.core.center), normal = Vec3d(point) - on_core;
    double distance = solid.kind == SolidKind::sphere ? length(normal) : 0;
    if (distance > negligible) {
        normal /= distance;
    } else {
        const BoxFrame frame = frame_of(solid);
        const Vec3d local = point_to_local(frame, point), nearest = clamped_to(frame.half, local);
        distance = length(local - nearest) / frame.scale;
        on_core = point_to_world(frame, nearest);
        normal = vector_to_world(frame, outward_normal(frame.half, local));
    }
    const T gap = capped<T>(distance) - solid.radius;
    if (gap <= 0) return {point, Vec3<T>(normal), 0};
    return {solid.radius > 0 ? Vec3<T>(on_core) + Vec3<T>(normal) * solid.radius : Vec3<T>(on_core), Vec3<T>(normal),
            gap};
}

} // namespace thwack::detail::inline THWACK_ISA
