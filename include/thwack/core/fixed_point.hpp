// Integer maths for results that must have the same bits under every compiler flag.
#pragma once

#include "thwack/core/config.hpp"

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace thwack::detail {

/// A number of about unit size, as a whole number of 2⁻³⁰. The product of two fits the type.
using Fixed = std::int64_t;

inline constexpr int fixed_bits = 30;
inline constexpr Fixed fixed_one = Fixed{1} << fixed_bits;

/// The factors of t, t³ … t⁹ in sin(t · π/2), fitted for t from −1 to 1. They add up to exactly 1.
inline constexpr std::array<Fixed, 5> fixed_sine_terms{1'686'629'669, -693'597'806, 85'564'564, -5'016'330, 161'727};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// `value` times `factor`, rounded down, in the units of `value`.
[[nodiscard]] constexpr std::int64_t times(std::int64_t value, Fixed factor) noexcept {
    return (value * factor) >> fixed_bits;
}

/// The square root of `n`, rounded down, for 0 ≤ n ≤ 2⁶².
[[nodiscard]] inline std::int64_t whole_root(std::int64_t n) noexcept {
    // The hardware's root is only a guess: the loops make it exact, however it was rounded.
    auto root = static_cast<std::int64_t>(std::sqrt(static_cast<double>(n)));
    while (root * root > n) --root;
    while ((root + 1) * (root + 1) <= n) ++root;
    return root;
}

/// The square root of a number from 0 to 4, rounded down.
[[nodiscard]] inline Fixed fixed_root(Fixed value) noexcept {
    return whole_root(value << fixed_bits);
}

/// The sine of an angle given in turns, within 10⁻⁸, and exact at every quarter turn.
[[nodiscard]] constexpr Fixed fixed_sine(Fixed turns) noexcept {
    // Fold the angle into a triangle wave t from −1 to 1; an odd polynomial then gives sin(t · π/2).
    const Fixed from_peak = ((turns + fixed_one / 4) & (fixed_one - 1)) - fixed_one / 2;
    const Fixed t = fixed_one - 4 * (from_peak < 0 ? -from_peak : from_peak);
    const Fixed square = times(t, t);
    Fixed sum = fixed_sine_terms[4];
    for (std::size_t k = 4; k > 0; --k) sum = times(sum, square) + fixed_sine_terms[k - 1];
    return times(sum, t);
}

/// The cosine of an angle given in turns.
[[nodiscard]] constexpr Fixed fixed_cosine(Fixed turns) noexcept {
    return fixed_sine(turns + fixed_one / 4);
}

} // namespace thwack::detail::inline THWACK_ISA
