// The spec's wedge test, with no trigonometry for each enemy.
//
// A wedge is symmetric about its bisector, so mirroring the enemy onto one side leaves one edge to test. An enemy at
// distance d from the pivot and an angle a outside that edge lies d*cos(a) along the edge and d*sin(a) across it.
// The spec's a <= asin(min(1, size / d)) is therefore: across < 0, or else along >= 0 and across <= size.
#pragma once

#include "thwack/core/members.hpp"
#include "thwack/core/trig.hpp"
#include "thwack/geometry/shapes.hpp"
#include "thwack/simd/vectors.hpp"

#include <cmath>

namespace thwack::detail::inline THWACK_ISA {

/// The spec's TIP_EXTENSION, in pixels.
inline constexpr int default_tip_extension = 20;

/// Radians added to each side of a wedge. It exceeds the test's rounding error, so the edges always count as inside
/// and there is no gap between one tick's wedge and the next.
template <Scalar T>
inline constexpr double angular_slack = std::same_as<T, float> ? 0x1p-20 : 0x1p-46;

/// angle mod 2*pi, which is never negative.
[[nodiscard]] inline double wrap_angle(double angle) noexcept {
    const double rest = std::fmod(angle, two_pi);
    return rest < 0 ? rest + two_pi : rest;
}

/// `v` in the frame whose x axis is the unit vector `axis`.
[[nodiscard]] inline Vec2<double> to_local(const Vec2<double>& axis, const Vec2<double>& v) noexcept {
    // (dot(axis, v), cross(axis, v))
    return {unfused(axis.x * v.x) + unfused(axis.y * v.y), unfused(axis.x * v.y) - unfused(axis.y * v.x)};
}

template <Scalar T, CircleLike E>
[[nodiscard]] constexpr BasicCircle<T> circle_of(const E& enemy) noexcept {
    return {detail::position_of<2, T>(enemy), detail::radius_of<T>(enemy)};
}

/// The frame of a wedge with a given sweep. Its x axis is the wedge's bisector.
template <Scalar T>
class WedgeFrame {
public:
    explicit WedgeFrame(T sweep) noexcept : start_edge_(cos_sin(static_cast<double>(sweep) / -2)) {
        constexpr double slack = angular_slack<T>;
        if (std::abs(static_cast<double>(sweep)) / 2 + slack >= pi) return;
        edge_ = to_local(Vec2<double>{1 - slack * slack / 2, -slack}, {start_edge_.x, std::abs(start_edge_.y)});
    }

    /// cos_sin(start + sweep / 2), found by rotation because the sum would lose precision when `start` is large.
    [[nodiscard]] Vec2<double> bisector(T start) const noexcept {
        return to_local(start_edge_, cos_sin(static_cast<double>(start)));
    }

    /// cos_sin(|sweep| / 2 + angular_slack). For a whole disc it is zero, so that every bearing passes the test.
    [[nodiscard]] const Vec2<double>& edge() const noexcept { return edge_; }

private:
    Vec2<double> start_edge_;
    Vec2<double> edge_{0, 0};
};

/// A wedge without its position and direction. All the blades of a swing share one.
template <Scalar T>
struct WedgeShape {
    Vec2<T> edge; ///< `WedgeFrame::edge`.
    T reach, blade_size;

    /// Tests one enemy, at `offset` from the pivot, against a wedge in each lane.
    [[nodiscard]] THWACK_INLINE SimdMask<T> covers(const SimdVec2<T>& bisector, const Vec2<T>& offset,
                                                   T radius) const noexcept {
        const auto enemy = SimdVec2<T>::splat(offset);
        const auto zero = Simd<T>::splat(0);

        // distance^2 <= (reach + radius)^2. An enemy whose square overflows is a miss, and would raise FE_INVALID
        // below.
        const auto limit = Simd<T>::splat(reach + radius), squared = detail::dot(enemy, enemy);
        if (std::same_as<T, float> && (Simd<T>::splat(largest<T>) < squared).bits() != 0) [[unlikely]]
            return SimdMask<T>{};
        const SimdMask<T> in_reach = squared <= limit * limit;

        // local = to_local(bisector, offset); (along, across) = to_local(edge, (local.x, |local.y|))
        const SimdVec2<T> mirrored{detail::dot(bisector, enemy), detail::abs(detail::cross(bisector, enemy))};
        const Simd<T> along = detail::dot(SimdVec2<T>::splat(edge), mirrored);
        const Simd<T> across = detail::cross(SimdVec2<T>::splat(edge), mirrored);

        // in_reach && (across < 0 || (along >= 0 && across <= radius + blade_size))
        return in_reach & ((across < zero) | ((zero <= along) & (across <= Simd<T>::splat(radius + blade_size))));
    }
};

/// A valid wedge with its sines and cosines computed.
template <Scalar T>
struct PreparedWedge {
    Vec2<T> pivot, bisector;
    WedgeShape<T> shape;

    /// It uses the SIMD test even for one wedge, because that has no branches and rounds exactly as `strike` does.
    [[nodiscard]] THWACK_INLINE bool covers(const BasicCircle<T>& enemy) const noexcept {
        return shape.covers(SimdVec2<T>::splat(bisector), enemy.center - pivot, enemy.radius).bits() != 0;
    }
};

template <Scalar T>
[[nodiscard]] PreparedWedge<T> prepare_wedge(const BasicWedge<T>& wedge) noexcept {
    const WedgeFrame<T> frame(wedge.sweep);
    return {wedge.pivot, Vec2<T>(frame.bisector(wedge.start)), {Vec2<T>(frame.edge()), wedge.reach, wedge.blade_size}};
}

} // namespace thwack::detail::inline THWACK_ISA
