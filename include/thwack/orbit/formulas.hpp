// The spec's formulas for a swing, one function each, for a game that keeps its own blade state.
//
// `life` is a swing's age over its lifetime, from 0 to 1. Each function takes any number types. It returns float, or
// double if an argument is a double or the call names that type, as in `phase_alpha<double>`.
#pragma once

#include "thwack/combat/hit_cooldowns.hpp"
#include "thwack/geometry/wedge.hpp"

namespace thwack {
namespace detail {

inline constexpr double ramp_floor = 0.3;          ///< The fraction of full speed that a swing starts with.
inline constexpr double ramp_end = 0.7;            ///< The life at which it reaches full speed.
inline constexpr double ramp_power = 0.6;          ///< The exponent of the curve between those two.
inline constexpr double fade_length = 0.15;        ///< The fraction of its life that the fade takes.
inline constexpr double full_swing = two_pi * 1.3; ///< The radians that a lifetime at full speed would turn.

/// x^0.6 for x in [0, 1], as the cube of a fifth root, because the last bits of `std::pow` vary by platform.
THWACK_API constexpr double pow_three_fifths(double x) noexcept {
    if (x <= 0x1p-1000) return 0;

    // A double's bits approximate its logarithm (Blinn, "Floating-Point Tricks", 1997), so dividing them by 5 gives
    // the root to within 7 %. Each step of Newton's method then doubles the number of correct digits.
    constexpr auto one = std::bit_cast<std::uint64_t>(1.0);
    auto root = std::bit_cast<double>(std::bit_cast<std::uint64_t>(x) / 5 + one / 5 * 4);
    for (int i = 0; i < 5; ++i) root += (x / square(root * root) - root) * 0.2;
    return root * root * root;
}

struct RampSample {
    double integral; ///< Of `speed`, from a life of 0.
    double speed;    ///< As a fraction of full speed.
};

/// The spec's speed = 0.3 + 0.7 * min(1, life / 0.7)^0.6, and its integral in closed form.
THWACK_API constexpr RampSample sample_ramp(double life) noexcept {
    if (life <= 0) return {0, ramp_floor};
    constexpr double gain = 1 - ramp_floor;
    if (life >= ramp_end) return {(ramp_floor + gain / (1 + ramp_power)) * ramp_end + (life - ramp_end), 1};
    const double eased = gain * pow_three_fifths(life / ramp_end);
    return {(ramp_floor + eased / (1 + ramp_power)) * life, ramp_floor + eased};
}

/// `offset`, clamped to a length of `limit`.
THWACK_API Vec2d clamp_length(const Vec2d& offset, double limit) noexcept {
    const double distance = length(offset);
    return distance > 0 ? offset / distance * smaller(distance, limit) : offset;
}

} // namespace detail

/// The seconds that a swing lasts: 1.3 * 2*pi / |orbit_speed|. The speed is in radians a second, and is not zero.
template <Scalar T = float, Number S>
[[nodiscard]] THWACK_API Real<T, S> swing_lifetime(S orbit_speed) noexcept {
    return static_cast<Real<T, S>>(detail::full_swing / std::abs(static_cast<double>(orbit_speed)));
}

/// The fraction of `orbit_speed` that a blade turns at: 0.3 + 0.7 * min(1, life / 0.7)^0.6.
template <Scalar T = float, Number L>
[[nodiscard]] THWACK_API constexpr Real<T, L> speed_multiplier(L life) noexcept {
    return static_cast<Real<T, L>>(detail::sample_ramp(static_cast<double>(life)).speed);
}

/// The integral of `speed_multiplier` from 0 to `life`. It is 0.3 * life + 0.30625 * (life / 0.7)^1.6 up to a life of
/// 0.7, and 0.51625 + (life - 0.7) after that.
template <Scalar T = float, Number L>
[[nodiscard]] THWACK_API constexpr Real<T, L> ramp_integral(L life) noexcept {
    return static_cast<Real<T, L>>(detail::sample_ramp(static_cast<double>(life)).integral);
}

/// The radians that a blade has turned by `life`: 1.3 * 2*pi * ramp_integral(life). A swing is 1.061125 turns.
template <Scalar T = float, Number L>
[[nodiscard]] THWACK_API constexpr Real<T, L> angle_turned(L life) noexcept {
    return static_cast<Real<T, L>>(detail::full_swing * thwack::ramp_integral<double>(life));
}

/// A blade's opacity: 1, then a linear fade to 0 over the last 15 % of life. A faded blade still hits.
template <Scalar T = float, Number L>
[[nodiscard]] THWACK_API constexpr Real<T, L> phase_alpha(L life) noexcept {
    return static_cast<Real<T, L>>(detail::clamped((1 - static_cast<double>(life)) / detail::fade_length, 0, 1));
}

/// The angle in radians at which blade `k` of `count` starts: aim + 2*pi * k / count.
template <Scalar T = float, Number A, std::integral K, std::integral N>
[[nodiscard]] THWACK_API constexpr Real<T, A> blade_start(A aim, K k, N count) noexcept {
    const double fraction = static_cast<double>(k) / static_cast<double>(count);
    return static_cast<Real<T, A>>(static_cast<double>(aim) + detail::two_pi * fraction);
}

/// Where a hit's spark goes: pivot + (cos(bearing), sin(bearing)) * min(distance, orbit_radius).
/// It has the precision of the positions.
template <Scalar T = float, GameStruct P = Vec2<T>, GameStruct E = Vec2<T>, Number R>
[[nodiscard]] THWACK_API auto spark_point(const P& pivot, const E& enemy_position, R orbit_radius) noexcept {
    using Out = Vec2<Real<T, detail::PositionPrecision<P>, detail::PositionPrecision<E>>>;
    const auto from = detail::pivot_of<double>(pivot), to = detail::pivot_of<double>(enemy_position);
    return Out(from + detail::clamp_length(to - from, static_cast<double>(orbit_radius)));
}

} // namespace thwack
