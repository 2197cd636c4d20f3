// A fast path for the separation of two capsules or spheres: the closest points of two segments (Ericson, Real-Time
// Collision Detection, 5.1.9).
//
// Its normal is the difference of those points. That is good enough only for an answer in float, and only if the points
// are well apart, so it leaves every other case to the general kernel.
#pragma once

#include "thwack/geometry/detail/box_frame.hpp"
#include "thwack/geometry/detail/float_filter.hpp"

#include <concepts>

namespace thwack::detail {

/// A capsule whose ends are at `center - arm` and `center + arm`.
struct CenteredCapsule {
    Vec3d center, arm;
    double radius;
};

template <class S>
concept FloatCapsuleOrSphere = std::same_as<S, Capsule> || std::same_as<S, Sphere>;

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T>
[[nodiscard]] THWACK_INLINE CenteredCapsule centered(const BasicCapsule<T>& capsule) noexcept {
    const Vec3d from(capsule.from), arm = (Vec3d(capsule.to) - from) * 0.5;
    return {from + arm, arm, static_cast<double>(capsule.radius)};
}

/// The solid must be a capsule or a sphere.
template <Scalar T>
[[nodiscard]] THWACK_INLINE CenteredCapsule centered(const Solid<T>& solid) noexcept {
    const BoxFrame frame = frame_of(solid);
    return {frame.center, frame.x * (static_cast<double>(solid.core.half_extents.x) / frame.scale),
            static_cast<double>(solid.radius)};
}

/// Returns whether it is sure, and if so sets `found`. Both capsules must be valid.
template <std::same_as<float> T>
[[nodiscard]] THWACK_INLINE bool find_separation(const CenteredCapsule& a, const CenteredCapsule& b,
                                                 BasicSeparation<T>& found) noexcept {
    const Vec3d offset = a.center - b.center;
    const double aa = length_squared(a.arm) + negligible, bb = length_squared(b.arm) + negligible;
    const double ab = detail::dot(a.arm, b.arm), along_a = detail::dot(a.arm, offset),
                 along_b = detail::dot(b.arm, offset);

    // |offset + a.arm * s - b.arm * t| is least. Start where the whole lines are closest, then project on each in turn.
    const double determinant = std::abs(aa * bb - ab * ab) + negligible, per_aa = 1 / aa, per_bb = 1 / bb;
    const double start = clamped(ab * along_b - bb * along_a, -determinant, determinant) * ab * (1 / determinant);
    const double t_bb = clamped(along_b + start, -bb, bb), t = t_bb * per_bb;
    const double s = clamped(ab * per_bb * t_bb - along_a, -aa, aa) * per_aa;
    const Vec3d gap = offset + a.arm * s - b.arm * t;
    const double size = detail::length(gap), distance = size - (a.radius + b.radius);

    // The margin is far above the rounding of a `Solid`, so `overlaps` agrees with the sign.
    const double span_squared = length_squared(b.center) + aa + bb + square(size);
    constexpr double margin = 0x1p-18, least_margin = 0x1p-100; // A share of the span, and a length.
    if (smaller(square(size), square(distance)) <= span_squared * square(margin) + square(least_margin)) return false;
    if (std::abs(distance) > largest<double>) return false;

    const Vec3d normal = gap * (1 / size) + 0.0;
    found = {static_cast<T>(distance), Vec3<T>(b.center + b.arm * t + normal * b.radius), Vec3<T>(normal)};
    return true;
}

template <FloatCapsuleOrSphere S>
[[nodiscard]] THWACK_INLINE Capsule as_capsule(const S& shape) noexcept {
    if constexpr (std::same_as<S, Sphere>) {
        return {shape.center, shape.center, shape.radius};
    } else {
        return shape;
    }
}

/// `find_separation` for any two capsules. It is never sure of an invalid one.
template <std::same_as<float> T>
[[nodiscard]] THWACK_INLINE bool filter_separation(const BasicCapsule<T>& a, const BasicCapsule<T>& b,
                                                   BasicSeparation<T>& found) noexcept {
    const auto size_of = [](const BasicCapsule<T>& c) THWACK_INLINE_LAMBDA {
        return detail::abs(load_xyz(c.from)) + detail::abs(load_xyz(c.to));
    };
    const T size = x_of(sum_xyz(size_of(a) + size_of(b))) + (a.radius + b.radius);
    return is_between(size, 0, largest<T>) && (bits_of(a.radius) | bits_of(b.radius)) < sign_bit<T> &&
           find_separation(centered(a), centered(b), found);
}

} // namespace thwack::detail::inline THWACK_ISA
