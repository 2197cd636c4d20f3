// The shapes. Each is closed and solid, so touching is a hit, and zero is a valid size.
#pragma once

#include "thwack/core/validity.hpp"
#include "thwack/core/vector.hpp"

namespace thwack {

/// A disc in the plane.
template <Scalar T>
struct BasicCircle {
    Vec2<T> center{0, 0}; ///< Its middle.
    T radius = 0;         ///< Zero is a point.

    THWACK_INLINE friend bool operator==(const BasicCircle&, const BasicCircle&) = default;
};

/// The pie slice that a blade swept. Angles are radians, from +x toward +y.
template <Scalar T>
struct BasicWedge {
    Vec2<T> pivot{0, 0}; ///< What the blade turns about.
    T reach = 0;         ///< From the pivot to the rim.
    T start = 0;         ///< The blade's angle before the sweep.
    T sweep = 0;         ///< The angle turned. Negative is clockwise; 2 pi or more is the whole disc.
    T blade_size = 0;    ///< Widens the slice by this length on both sides.

    THWACK_INLINE friend bool operator==(const BasicWedge&, const BasicWedge&) = default;
};

/// A piece of a ring, such as a shield's arc. Angles are radians, from +x toward +y.
template <Scalar T>
struct BasicSector {
    Vec2<T> center{0, 0}; ///< The ring's middle.
    T inner_radius = 0;   ///< Zero makes a pie slice.
    T outer_radius = 0;   ///< At least the inner radius.
    T start = 0;          ///< The angle of one end.
    T sweep = 0;          ///< The angle to the other end. Negative is clockwise; 2 pi or more is the whole ring.

    THWACK_INLINE friend bool operator==(const BasicSector&, const BasicSector&) = default;
};

/// A solid ball.
template <Scalar T>
struct BasicSphere {
    Vec3<T> center{0, 0, 0}; ///< Its middle.
    T radius = 0;            ///< Zero is a point.

    THWACK_INLINE friend bool operator==(const BasicSphere&, const BasicSphere&) = default;
};

/// The path of a point: a ray of limited length.
template <Scalar T>
struct BasicSegment {
    Vec3<T> from{0, 0, 0}; ///< Where t = 0.
    Vec3<T> to{0, 0, 0};   ///< Where t = 1. It may equal `from`.

    THWACK_INLINE friend bool operator==(const BasicSegment&, const BasicSegment&) = default;
};

/// A solid oriented box (OBB).
template <Scalar T>
struct BasicBox {
    Vec3<T> center{0, 0, 0};            ///< Its middle.
    Vec3<T> half_extents{0, 0, 0};      ///< From the middle to each face, along the box's own axes. Zero is flat.
    Quat<T> orientation{1, Vec3<T>(0)}; ///< Of any length. All zeros is no rotation.

    THWACK_INLINE friend bool operator==(const BasicBox&, const BasicBox&) = default;
};

/// The path of a ball.
template <Scalar T>
struct BasicSweptSphere {
    Vec3<T> from{0, 0, 0}; ///< Its centre at t = 0.
    Vec3<T> to{0, 0, 0};   ///< Its centre at t = 1.
    T radius = 0;          ///< Zero is a segment.

    THWACK_INLINE friend bool operator==(const BasicSweptSphere&, const BasicSweptSphere&) = default;
};

/// A box that slides in a line, turns the short way and changes size, all at an even rate.
template <Scalar T>
struct BasicSweptBox {
    BasicBox<T> from{}; ///< The box at t = 0.
    BasicBox<T> to{};   ///< The box at t = 1.

    THWACK_INLINE friend bool operator==(const BasicSweptBox&, const BasicSweptBox&) = default;
};

/// Where a cast first touches its target.
template <Scalar T>
struct BasicHit {
    T t = 0;                     ///< The fraction of the path flown, from 0 to 1.
    Vec3<T> point{0, 0, 0};      ///< On the target, in world space; the path's start when `started_inside`.
    Vec3<T> normal{0, 0, 0};     ///< A unit vector in world space, out of the target.
    bool started_inside = false; ///< The cast began inside or touching, and t is 0.

    THWACK_INLINE friend bool operator==(const BasicHit&, const BasicHit&) = default;
};

/// A `Segment` or a `SweptSphere` of precision `T`.
template <class S, class T>
concept SegmentOrSweptSphere = std::same_as<S, BasicSegment<T>> || std::same_as<S, BasicSweptSphere<T>>;

/// A `Box` or a `SweptBox` of precision `T`.
template <class S, class T>
concept BoxOrSweptBox = std::same_as<S, BasicBox<T>> || std::same_as<S, BasicSweptBox<T>>;

using Circle = BasicCircle<float>;
using Wedge = BasicWedge<float>;
using Sector = BasicSector<float>;
using Sphere = BasicSphere<float>;
using Segment = BasicSegment<float>;
using Box = BasicBox<float>;
using SweptSphere = BasicSweptSphere<float>;
using SweptBox = BasicSweptBox<float>;
using Hit = BasicHit<float>;

} // namespace thwack

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T>
[[nodiscard]] THWACK_INLINE Validity validate(const BasicCircle<T>& circle) noexcept {
    return number<"center">(circle.center) & non_negative<"radius">(circle.radius);
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Validity validate(const BasicWedge<T>& wedge) noexcept {
    return number<"pivot">(wedge.pivot) & non_negative<"reach">(wedge.reach) & number<"start">(wedge.start) &
           number<"sweep">(wedge.sweep) & non_negative<"blade_size">(wedge.blade_size);
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Validity validate(const BasicSector<T>& sector) noexcept {
    return number<"center">(sector.center) & non_negative<"inner_radius">(sector.inner_radius) &
           non_negative<"outer_radius">(sector.outer_radius) &
           rule<"inner_radius", " is above outer_radius">(sector.inner_radius <= sector.outer_radius) &
           number<"start">(sector.start) & number<"sweep">(sector.sweep);
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Validity validate(const BasicSphere<T>& sphere) noexcept {
    return number<"center">(sphere.center) & non_negative<"radius">(sphere.radius);
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Validity validate(const BasicSegment<T>& segment) noexcept {
    return number<"from">(segment.from) & number<"to">(segment.to);
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Validity validate(const BasicBox<T>& box) noexcept {
    return number<"center">(box.center) & non_negative<"half_extents">(box.half_extents) &
           number<"orientation">(box.orientation);
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Validity validate(const BasicSweptSphere<T>& path) noexcept {
    return number<"from">(path.from) & number<"to">(path.to) & non_negative<"radius">(path.radius);
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Validity validate(const BasicSweptBox<T>& box) noexcept {
    return number<"from.center">(box.from.center) & non_negative<"from.half_extents">(box.from.half_extents) &
           number<"from.orientation">(box.from.orientation) & number<"to.center">(box.to.center) &
           non_negative<"to.half_extents">(box.to.half_extents) & number<"to.orientation">(box.to.orientation);
}

/// Copies one number at a time. GCC would copy the whole struct through memory, and stall on reading it back.
template <Scalar T, SegmentOrSweptSphere<T> Path>
[[nodiscard]] THWACK_INLINE BasicSweptSphere<T> as_swept(const Path& path) noexcept {
    T radius = 0;
    if constexpr (std::same_as<Path, BasicSweptSphere<T>>) radius = path.radius;
    return {{path.from.x, path.from.y, path.from.z}, {path.to.x, path.to.y, path.to.z}, radius};
}

} // namespace thwack::detail::inline THWACK_ISA

namespace thwack::inline THWACK_ISA {

/// Any of the shapes above.
template <class S>
concept AnyShape = !Checkable<S> && requires(const S& shape) { detail::validate(shape); };

/// The field that makes queries skip a shape, and the cause, as in "radius is negative". Empty for a valid shape.
template <AnyShape S>
[[nodiscard]] std::optional<std::string_view> why_invalid(const S& shape) noexcept {
    return detail::explain(detail::validate(shape));
}

} // namespace thwack::inline THWACK_ISA
