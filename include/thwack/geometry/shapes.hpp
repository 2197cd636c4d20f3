// The shapes, and what a query says of two of them. Each shape is closed and solid, so touching is a hit, and zero is a
// valid size. Angles are radians, from +x toward +y.
#pragma once

#include "thwack/core/validity.hpp"

namespace thwack {

/// A solid ball, in `N` dimensions.
template <Scalar T, int N = 3>
struct BasicSphere {
    VecN<N, T> center{T{0}}; ///< Its middle.
    T radius = 0;            ///< Zero is a point.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::number<"center">(center) & detail::non_negative<"radius">(radius);
    }
    THWACK_INLINE friend bool operator==(const BasicSphere&, const BasicSphere&) = default;
};

/// A solid oriented box (OBB).
template <Scalar T>
struct BasicBox {
    Vec3<T> center{0, 0, 0};            ///< Its middle.
    Vec3<T> half_extents{0, 0, 0};      ///< From the middle to each face, along the box's own axes. Zero is flat.
    Quat<T> orientation{1, Vec3<T>(0)}; ///< Of any length. All zeros is no rotation.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::number<"center">(center) & detail::non_negative<"half_extents">(half_extents) &
               detail::number<"orientation">(orientation);
    }
    THWACK_INLINE friend bool operator==(const BasicBox&, const BasicBox&) = default;
};

/// A box whose edges and corners are rounded off.
template <Scalar T>
struct BasicRoundedBox {
    Vec3<T> center{0, 0, 0};            ///< Its middle.
    Vec3<T> half_extents{0, 0, 0};      ///< From the middle to each face. The rounding stays inside these.
    Quat<T> orientation{1, Vec3<T>(0)}; ///< Of any length. All zeros is no rotation.
    T rounding = 0;                     ///< The radius of the edges, from 0 to the least half extent.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        const bool fits = rounding <= detail::min_component(half_extents);
        return BasicBox<T>{center, half_extents, orientation}.validity() & detail::non_negative<"rounding">(rounding) &
               detail::rule<"rounding", " is above the least half extent">(fits);
    }
    THWACK_INLINE friend bool operator==(const BasicRoundedBox&, const BasicRoundedBox&) = default;
};

/// All points within `radius` of a line, in `N` dimensions. It is a solid, whereas a `SweptSphere` is a path.
template <Scalar T, int N = 3>
struct BasicCapsule {
    VecN<N, T> from{T{0}}; ///< The centre of one end. A `Swept` capsule turns about it.
    VecN<N, T> to{T{0}};   ///< The centre of the other end. It may equal `from`.
    T radius = 0;          ///< Zero is a line.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::number<"from">(from) & detail::number<"to">(to) & detail::non_negative<"radius">(radius);
    }
    THWACK_INLINE friend bool operator==(const BasicCapsule&, const BasicCapsule&) = default;
};

/// A solid rectangle in the plane, at any angle.
template <Scalar T>
struct BasicRect {
    Vec2<T> center{0, 0};       ///< Its middle.
    Vec2<T> half_extents{0, 0}; ///< From the middle to each side, along its own axes. Zero is a line.
    T angle = 0;                ///< Radians, from +x toward +y.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::number<"center">(center) & detail::non_negative<"half_extents">(Vec3<T>(half_extents, 0)) &
               detail::number<"angle">(angle);
    }
    THWACK_INLINE friend bool operator==(const BasicRect&, const BasicRect&) = default;
};

/// A piece of a ring in the plane, such as a shield's arc or a cone.
template <Scalar T>
struct BasicSector {
    Vec2<T> center{0, 0}; ///< The ring's middle.
    T inner_radius = 0;   ///< Zero makes a pie slice.
    T outer_radius = 0;   ///< At least the inner radius.
    T start = 0;          ///< The angle of one end.
    T sweep = 0;          ///< The angle to the other end. Negative is clockwise; 2 pi or more is the whole ring.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::number<"center">(center) & detail::non_negative<"inner_radius">(inner_radius) &
               detail::non_negative<"outer_radius">(outer_radius) &
               detail::rule<"inner_radius", " is above outer_radius">(inner_radius <= outer_radius) &
               detail::number<"start">(start) & detail::number<"sweep">(sweep);
    }
    THWACK_INLINE friend bool operator==(const BasicSector&, const BasicSector&) = default;
};

/// The pie slice that a blade swept.
template <Scalar T>
struct BasicWedge {
    Vec2<T> pivot{0, 0}; ///< What the blade turns about.
    T reach = 0;         ///< From the pivot to the rim.
    T start = 0;         ///< The blade's angle before the sweep.
    T sweep = 0;         ///< The angle turned. Negative is clockwise; 2 pi or more is the whole disc.
    T blade_size = 0;    ///< Widens the slice by this length on both sides.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::number<"pivot">(pivot) & detail::non_negative<"reach">(reach) & detail::number<"start">(start) &
               detail::number<"sweep">(sweep) & detail::non_negative<"blade_size">(blade_size);
    }
    THWACK_INLINE friend bool operator==(const BasicWedge&, const BasicWedge&) = default;
};

/// The path of a point: a ray of limited length.
template <Scalar T>
struct BasicSegment {
    Vec3<T> from{0, 0, 0}; ///< Where t = 0.
    Vec3<T> to{0, 0, 0};   ///< Where t = 1. It may equal `from`.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::number<"from">(from) & detail::number<"to">(to);
    }
    THWACK_INLINE friend bool operator==(const BasicSegment&, const BasicSegment&) = default;
};

/// The path of a ball, in `N` dimensions.
template <Scalar T, int N = 3>
struct BasicSweptSphere {
    VecN<N, T> from{T{0}}; ///< Its centre at t = 0.
    VecN<N, T> to{T{0}};   ///< Its centre at t = 1.
    T radius = 0;          ///< Zero is a ray of limited length.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::number<"from">(from) & detail::number<"to">(to) & detail::non_negative<"radius">(radius);
    }
    THWACK_INLINE friend bool operator==(const BasicSweptSphere&, const BasicSweptSphere&) = default;
};

/// A solid that slides in a line, turns the short way and changes size, each at an even rate: `Swept{before, after}`.
template <DefaultConstructible S>
struct Swept {
    S from{}; ///< The solid at t = 0.
    S to{};   ///< The solid at t = 1.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept
        requires Checkable<S>
    {
        return from.validity() & to.validity();
    }
    THWACK_INLINE friend bool operator==(const Swept&, const Swept&) = default;
};

/// Deduces the solid's type.
template <DefaultConstructible S>
Swept(S, S) -> Swept<S>;

/// Where a cast first touches its target. A target that moves takes the point with it, to where it ends the tick.
template <Scalar T, int N = 3>
struct BasicHit {
    T t = 0;                     ///< The fraction of the path flown, from 0 to 1.
    VecN<N, T> point{T{0}};      ///< On the target, in world space; the mover's start when `started_inside`.
    VecN<N, T> normal{T{0}};     ///< A unit vector in world space, out of the target as it is at `t`.
    bool started_inside = false; ///< The cast began inside or touching, and t is 0.

    THWACK_INLINE friend bool operator==(const BasicHit&, const BasicHit&) = default;
};

/// How far apart two solids are, or how deeply they overlap.
template <Scalar T, int N = 3>
struct BasicSeparation {
    T distance = 0;          ///< The gap, or minus the length of the shortest move that parts them.
    VecN<N, T> point{T{0}};  ///< On the surface of the second solid.
    VecN<N, T> normal{T{0}}; ///< The unit vector that moves the first solid away from the second.

    THWACK_INLINE friend bool operator==(const BasicSeparation&, const BasicSeparation&) = default;
};

// clang-format off
template <Scalar T> using BasicCircle = BasicSphere<T, 2>;           ///< A disc in the plane.
template <Scalar T> using BasicCapsule2D = BasicCapsule<T, 2>;       ///< A capsule in the plane, such as a thin wall.
template <Scalar T> using BasicSweptCircle = BasicSweptSphere<T, 2>; ///< The path of a circle.
template <Scalar T> using BasicHit2D = BasicHit<T, 2>;               ///< A `Hit` in the plane.
template <Scalar T> using BasicSeparation2D = BasicSeparation<T, 2>; ///< A `Separation` in the plane.
// clang-format on

using Sphere = BasicSphere<float>;
using Box = BasicBox<float>;
using RoundedBox = BasicRoundedBox<float>;
using Capsule = BasicCapsule<float>;
using Circle = BasicCircle<float>;
using Rect = BasicRect<float>;
using Capsule2D = BasicCapsule2D<float>;
using Sector = BasicSector<float>;
using Wedge = BasicWedge<float>;
using Segment = BasicSegment<float>;
using SweptSphere = BasicSweptSphere<float>;
using SweptCircle = BasicSweptCircle<float>;
using Hit = BasicHit<float>;
using Hit2D = BasicHit2D<float>;
using Separation = BasicSeparation<float>;
using Separation2D = BasicSeparation2D<float>;

} // namespace thwack
