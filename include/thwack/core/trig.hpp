// Trigonometry from + - * / and sqrt alone, so every platform gives the same bits. libm's last bits vary.
#pragma once

#include "thwack/core/vector.hpp"

namespace thwack::detail::inline THWACK_ISA {

// The divisors of Taylor series in x^2. The next term of the first two is below 1e-17 on |x| <= pi/4, and that of the
// last is below 1e-18 on |x| <= tan(pi/16).
inline constexpr double cosine_terms[]{1, -2, 24, -720, 40320, -3628800, 479001600, -87178291200, 20922789888e3};
inline constexpr double sine_terms[]{1, -6, 120, -5040, 362880, -39916800, 6227020800, -1307674368e3, 355687428096e3};
inline constexpr double arctangent_terms[]{1, -3, 5, -7, 9, -11, 13, -15, 17, -19, 21, -23};

/// 1 / terms[0] + x / terms[1] + x^2 / terms[2] + ..., by Horner's rule.
template <std::size_t N>
THWACK_INLINE double polynomial(const double (&terms)[N], double x) noexcept {
    return [&]<std::size_t... I>(std::index_sequence<I...>) THWACK_INLINE_LAMBDA { // Unrolled, as -O2 would not.
        double sum = 1 / terms[N - 1];
        return ((sum = sum * x + 1 / terms[N - 2 - I]), ...);
    }(std::make_index_sequence<N - 1>{});
}

/// (cos, sin) of a finite angle, to 1e-15 up to a million radians, and beyond that to the angle's own rounding.
THWACK_NOINLINE inline Vec2d cos_sin(double angle) noexcept {
    if (std::abs(angle) > 0x1p20) angle = std::fmod(angle, two_pi);

    // Cody and Waite's range reduction: pi/2 in two parts, the first short enough that its multiples are exact.
    constexpr double half_pi_head = 0x1.921fb544p0;
    constexpr double half_pi_tail = 0x1.0b4611a626331p-34;
    const double quarters = std::floor(angle / half_pi + 0.5);
    const double rest = (angle - quarters * half_pi_head) - quarters * half_pi_tail;

    const double c = polynomial(cosine_terms, rest * rest);
    const double s = polynomial(sine_terms, rest * rest) * rest;
    const double turned[]{c, s, -c, -s}; // A table, since the quadrant is a branch that cannot be predicted.
    const auto quadrant = static_cast<unsigned>(static_cast<int>(quarters));
    return {turned[(4 - quadrant) % 4], turned[(5 - quadrant) % 4]};
}

/// atan2(y, x), in [-pi, pi], to 1e-15. The origin gives 0.
inline double atan2(double y, double x) noexcept {
    const double long_side = larger(std::abs(x), std::abs(y));
    if (long_side == 0) return 0;

    // tan(a/2) = tan a / (1 + sec a), twice, brings the first octant's angle down to pi/16.
    double tangent = smaller(std::abs(x), std::abs(y)) / long_side;
    for (int i = 0; i < 2; ++i) tangent /= 1 + std::sqrt(1 + tangent * tangent);
    double angle = 4 * tangent * polynomial(arctangent_terms, tangent * tangent);

    if (std::abs(y) > std::abs(x)) angle = half_pi - angle;
    if (x < 0) angle = pi - angle;
    return y < 0 ? -angle : angle;
}

/// asin of a number in [-1, 1].
inline double asin(double sine) noexcept {
    return detail::atan2(sine, std::sqrt((1 - sine) * (1 + sine)));
}

} // namespace thwack::detail::inline THWACK_ISA
