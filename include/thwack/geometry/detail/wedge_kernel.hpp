// The spec's wedge test, with no trigonometry for each enemy.
//
// A wedge is symmetric about its bisector, so mirroring the enemy onto one side leaves one edge to test. An enemy at
// distance d from the pivot and an angle a outside that edge lies d*cos(a) along the edge and d*sin(a) across it.
// The spec's a <= asin(min(1, size / d)) is therefore: across < 0, or else along >= 0 and across <= size.
#pragma once

#include "thwack/core/trig.hpp"
#include "thwack/geometry/detail/read_solids.hpp"

namespace thwack::detail::inline THWACK_ISA {

inline constexpr int default_tip_extension = 20; ///< The spec's TIP_EXTENSION, in pixels.

/// Radians added to each side of a wedge. It exceeds the test's rounding error, so the edges always count as inside
/// and there is no gap between one tick's wedge and the next.
template <Scalar T>
inline constexpr double angular_slack = std::same_as<T, float> ? 0x1p-20 : 0x1p-46;

/// The range of lengths that are squared in float. Shorter ones underflow, and 300 of the longest still add up.
template <Scalar T>
inline constexpr T shortest_squared = static_cast<T>(1e-18);
template <Scalar T>
inline constexpr T longest_squared = static_cast<T>(1e18);

/// angle mod 2*pi, which is never negative.
inline double wrap_angle(double angle) noexcept {
    const double rest = std::fmod(angle, two_pi);
    return rest < 0 ? rest + two_pi : rest;
}

/// `v` in the frame whose x axis is the unit vector `axis`: (dot(axis, v), cross(axis, v)).
inline Vec2d to_local(const Vec2d& axis, const Vec2d& v) noexcept {
    return {unfused(axis.x * v.x) + unfused(axis.y * v.y), unfused(axis.x * v.y) - unfused(axis.y * v.x)};
}

/// The inverse of `to_local`.
inline Vec2d to_world(const Vec2d& axis, const Vec2d& v) noexcept {
    return to_local({axis.x, -axis.y}, v);
}

/// Reads an enemy. As in every call, its `shape` comes first.
template <Scalar T, GameStruct E>
THWACK_INLINE constexpr BasicCircle<T> circle_of(const E& enemy) noexcept {
    if constexpr (HasShape<E>) {
        return detail::circle_of<T>(enemy.shape);
    } else if constexpr (HintsAtHalfExtents<E> || HintsAtHeight<E> || PathLike<E> || OneOf<E, BasicShape2D>) {
        static_assert(never<E>, "thwack: a blade hits circles, and this struct has another shape or size; pass a "
                                "projection that returns a Circle or a Target");
        return {};
    } else {
        return {detail::position_of<2, T>(enemy), detail::radius_of<T>(enemy)};
    }
}

/// Reads a pivot: the centre of its `shape`, or else its position.
template <Scalar T, GameStruct E>
THWACK_INLINE constexpr Vec2<T> pivot_of(const E& entity) noexcept {
    if constexpr (HasShape<E>) return Vec2<T>(detail::solid_of<2, T>(entity).core.center);
    if constexpr (!HasShape<E>) return detail::position_of<2, T>(entity);
}

/// The frame of a wedge with a given sweep. Its x axis is the wedge's bisector.
template <Scalar T>
struct WedgeFrame {
    Vec2d start_edge;
    Vec2d edge{0, 0}; ///< cos_sin(|sweep| / 2 + angular_slack). For a whole disc it is zero, so every bearing passes.

    explicit WedgeFrame(T sweep) noexcept : start_edge(cos_sin(static_cast<double>(sweep) / -2)) {
        constexpr double slack = angular_slack<T>;
        if (std::abs(static_cast<double>(sweep)) / 2 + slack >= pi) return;
        edge = to_local(Vec2d{1 - slack * slack / 2, -slack}, {start_edge.x, std::abs(start_edge.y)});
    }

    /// cos_sin(start + sweep / 2), found by rotation because the sum would lose precision when `start` is large.
    [[nodiscard]] Vec2d bisector(T start) const noexcept {
        return to_local(start_edge, cos_sin(static_cast<double>(start)));
    }
};

/// A valid wedge, but for its direction. All the blades of a swing share one.
template <Scalar T>
struct WedgeShape {
    Vec2<T> pivot;
    Vec2<T> edge; ///< `WedgeFrame::edge`.
    T reach, blade_size;
    T extent = larger(larger(std::abs(pivot.x), std::abs(pivot.y)), larger(reach, blade_size));

    /// Whether the wedge about `bisector` hits a valid enemy. Lengths that float cannot square are tested in double.
    [[nodiscard]] THWACK_INLINE bool covers(const Vec2<T>& bisector, const BasicCircle<T>& enemy) const noexcept {
        const T most = larger(larger(std::abs(enemy.center.x), std::abs(enemy.center.y)), larger(enemy.radius, extent));
        return most <= longest_squared<T> ? covers_in<T>(bisector, enemy) : covers_in<double>(bisector, enemy);
    }

    template <Scalar U>
    [[nodiscard]] THWACK_INLINE bool covers_in(Vec2<T> bisector, const BasicCircle<T>& enemy) const noexcept {
        const Vec2<U> offset = Vec2<U>(enemy.center) - Vec2<U>(pivot), axis(bisector);
        const Vec2<U> mirrored{detail::dot(axis, offset), std::abs(detail::cross(axis, offset))};
        const U along = detail::dot(Vec2<U>(edge), mirrored), across = detail::cross(Vec2<U>(edge), mirrored);
        const auto radius = static_cast<U>(enemy.radius);
        return detail::length_squared(offset) <= square(static_cast<U>(reach) + radius) &&
               across <= radius + static_cast<U>(blade_size) && (along >= 0 || across < 0);
    }
};

} // namespace thwack::detail::inline THWACK_ISA
