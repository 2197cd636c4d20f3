// Fixed point, random numbers and software floating point, for results that games store as a seed. All three are built
// from integer operations, so no platform, compiler flag or CPU mode can change a bit.
#pragma once

#include "thwack/core/scalar.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A fixed-point number with 30 fraction bits. Values stay near [-1, 1], so the product of two fits in 64 bits.
using Fixed = std::int64_t;

inline constexpr int fixed_bits = 30;
inline constexpr Fixed fixed_one = Fixed{1} << fixed_bits;

/// The coefficients of t, t^3, ..., t^9 in a fit of sin(t * pi/2) on [-1, 1]. They add up to exactly 1.
inline constexpr Fixed fixed_sin_terms[5]{1'686'629'669, -693'597'806, 85'564'564, -5'016'330, 161'727};

/// value * factor, rounded down. The result has the units of `value`.
constexpr std::int64_t fixed_mul(std::int64_t value, Fixed factor) noexcept {
    return (value * factor) >> fixed_bits;
}

/// floor(sqrt(n)), for 0 <= n <= 2^62.
inline std::int64_t isqrt(std::int64_t n) noexcept {
    // std::sqrt gives only the first guess. The loops correct it, so its rounding cannot affect the result.
    auto root = static_cast<std::int64_t>(std::sqrt(to_double(n)));
    while (root * root > n) --root;
    while ((root + 1) * (root + 1) <= n) ++root;
    return root;
}

/// sin(2 pi * turns). The error is below 1e-8, and is zero at every quarter turn.
constexpr Fixed fixed_sin(Fixed turns) noexcept {
    // Reduce the angle to the t in [-1, 1] for which sin(t * pi/2) is the same, then apply Horner's rule in t^2.
    const Fixed from_peak = ((turns + fixed_one / 4) & (fixed_one - 1)) - fixed_one / 2;
    const Fixed t = fixed_one - 4 * (from_peak < 0 ? -from_peak : from_peak);
    const Fixed square = fixed_mul(t, t);
    Fixed sum = fixed_sin_terms[4];
    for (std::size_t k = 4; k > 0; --k) sum = fixed_mul(sum, square) + fixed_sin_terms[k - 1];
    return fixed_mul(sum, t);
}

/// cos(2 pi * turns).
constexpr Fixed fixed_cos(Fixed turns) noexcept {
    return fixed_sin(turns + fixed_one / 4);
}

/// The state of SplitMix64 (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators", 2014).
/// Any value is a good seed. Games save seeds in place of layouts, so the output must never change.
struct Random {
    std::uint64_t state;
};

/// The next 64 bits.
constexpr std::uint64_t draw_bits(Random& random) noexcept {
    std::uint64_t bits = random.state += 0x9E37'79B9'7F4A'7C15U;
    bits = (bits ^ bits >> 30U) * 0xBF58'476D'1CE4'E5B9U;
    bits = (bits ^ bits >> 27U) * 0x94D0'49BB'1331'11EBU;
    return bits ^ bits >> 31U;
}

/// A uniform number in [0, 1): the top 30 of the next 64 bits.
constexpr Fixed draw_fraction(Random& random) noexcept {
    return static_cast<Fixed>(draw_bits(random) >> (64 - fixed_bits));
}

/// Software floating point: the non-negative number mantissa * 2^exponent. The mantissa is 0, or has exactly 32 bits.
///
/// Each operation rounds to odd, so rounding its result again, to float, gives the float nearest the exact value
/// (Boldo and Melquiond, "Emulation of FMA and Correctly Rounded Sums", 2008).
struct SoftFloat {
    std::uint64_t mantissa = 0;
    int exponent = -100'000; ///< Zero has the lowest exponent, so `<` and `+` need no special case for it.
};

/// bits >> shift, rounded to odd: the lowest (sticky) bit is set if any 1 was shifted out.
constexpr std::uint64_t shift_right_sticky(std::uint64_t bits, int shift) noexcept {
    const std::uint64_t kept = shift < 64 ? bits >> shift : 0;
    const bool exact = shift < 64 ? kept << shift == bits : bits == 0;
    return exact ? kept : kept | 1U;
}

/// Returns whole * 2^exponent.
constexpr SoftFloat soft_scaled(std::uint64_t whole, int exponent = 0) noexcept {
    if (whole == 0) return {};
    const int zeros = std::countl_zero(whole);
    return {shift_right_sticky(whole << zeros, 32), exponent + 32 - zeros};
}

/// Converts a non-negative fixed-point number.
constexpr SoftFloat soft_fixed(Fixed value) noexcept {
    return soft_scaled(static_cast<std::uint64_t>(value), -fixed_bits);
}

/// The absolute value of a finite float. A subnormal counts as 0, as it does on a CPU in flush-to-zero mode.
constexpr SoftFloat soft(float value) noexcept {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const auto biased = static_cast<int>(bits >> 23U & 0xFFU);
    if (biased == 0) return {};
    return {std::uint64_t{bits << 8U | 0x8000'0000U}, biased - 127 - 31};
}

constexpr SoftFloat operator*(SoftFloat a, SoftFloat b) noexcept {
    return soft_scaled(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

constexpr bool operator<(SoftFloat a, SoftFloat b) noexcept {
    return a.exponent != b.exponent ? a.exponent < b.exponent : a.mantissa < b.mantissa;
}

constexpr SoftFloat operator+(SoftFloat a, SoftFloat b) noexcept {
    const SoftFloat high = a < b ? b : a, low = a < b ? a : b;
    const std::uint64_t aligned = shift_right_sticky(low.mantissa << 31U, high.exponent - low.exponent);
    return soft_scaled((high.mantissa << 31U) + aligned, high.exponent - 31);
}

/// Rounds to the nearest float, with ties to even. Overflow gives infinity, and a subnormal result gives 0.
constexpr float to_float(SoftFloat value, bool negative = false) noexcept {
    const std::int64_t biased = value.exponent + 127 + 31;
    const std::uint64_t rounded = (value.mantissa + 0x7FU + (value.mantissa >> 8U & 1U)) >> 8U;
    // Adding the mantissa with its leading 1 raises the exponent field by 1, or by 2 if the rounding carried.
    const std::int64_t bits = (biased - 1) * 0x80'0000 + static_cast<std::int64_t>(rounded);
    if (bits < 0x80'0000) return 0;
    const std::uint32_t magnitude = bits < 0x7F80'0000 ? static_cast<std::uint32_t>(bits) : 0x7F80'0000U;
    return std::bit_cast<float>(magnitude | (negative ? 0x8000'0000U : 0U));
}

/// The float nearest whole * unit.
constexpr float to_float(std::int64_t whole, SoftFloat unit) noexcept {
    return to_float(soft_scaled(static_cast<std::uint64_t>(whole < 0 ? -whole : whole)) * unit, whole < 0);
}

/// The float nearest `value`, whatever the CPU's rounding mode. A subnormal gives 0, and a NaN gives infinity.
constexpr float nearest_float(Scalar auto value) noexcept {
    const auto bits = std::bit_cast<std::uint64_t>(to_double(value));
    const auto biased = static_cast<int>(bits >> 52U & 0x7FFU);
    return to_float(soft_scaled(bits << 11U | std::uint64_t{1} << 63U, biased - 1023 - 63), bits >> 63U != 0);
}

/// ceil(value / 2^exponent), capped at 2^62.
constexpr std::int64_t ceil_steps(SoftFloat value, int exponent) noexcept {
    const auto mantissa = static_cast<std::int64_t>(value.mantissa);
    const int shift = exponent - value.exponent;
    if (mantissa == 0) return 0;
    if (shift >= 32) return 1;
    if (shift >= 0) return ((mantissa - 1) >> shift) + 1;
    return shift >= -30 ? mantissa << -shift : std::int64_t{1} << 62;
}

/// The least n for which value < 2^n. It is the exponent that `std::frexp` gives.
constexpr int binary_exponent(SoftFloat value) noexcept {
    return value.exponent + 32;
}

} // namespace thwack::detail::inline THWACK_ISA
