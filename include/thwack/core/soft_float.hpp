// Floating point done in integers, which no compiler may fuse, reorder or flush to zero.
#pragma once

#include "thwack/core/config.hpp"
#include "thwack/core/fixed_point.hpp"

#include <bit>
#include <cstdint>

namespace thwack::detail {

/// A number that is not negative: mantissa · 2^exponent. The mantissa has exactly 32 bits, or is 0.
///
/// An inexact result is rounded to odd, so rounding it again to a float gives the float nearest the true value.
struct SoftFloat {
    std::uint64_t mantissa = 0;
    int exponent = -100'000; ///< Zero's is below every other's, so that it compares and adds like the rest.
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// `bits` shifted right, with the lowest bit set if a one was lost.
[[nodiscard]] constexpr std::uint64_t shifted_to_odd(std::uint64_t bits, int shift) noexcept {
    const std::uint64_t kept = shift < 64 ? bits >> shift : 0;
    const bool exact = shift < 64 ? kept << shift == bits : bits == 0;
    return exact ? kept : kept | 1U;
}

/// whole · 2^exponent.
[[nodiscard]] constexpr SoftFloat soft_scaled(std::uint64_t whole, int exponent = 0) noexcept {
    if (whole == 0) return {};
    const int zeros = std::countl_zero(whole);
    return {shifted_to_odd(whole << zeros, 32), exponent + 32 - zeros};
}

/// A fixed-point number that is not negative.
[[nodiscard]] constexpr SoftFloat soft_fixed(Fixed value) noexcept {
    return soft_scaled(static_cast<std::uint64_t>(value), -fixed_bits);
}

/// The magnitude of a finite float. A subnormal one counts as 0, as it does to a CPU in its fast mode.
[[nodiscard]] constexpr SoftFloat soft(float value) noexcept {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const auto biased = static_cast<int>(bits >> 23U & 0xFFU);
    if (biased == 0) return {};
    return {std::uint64_t{bits << 8U | 0x8000'0000U}, biased - 127 - 31};
}

[[nodiscard]] constexpr SoftFloat operator*(SoftFloat a, SoftFloat b) noexcept {
    return soft_scaled(a.mantissa * b.mantissa, a.exponent + b.exponent);
}

[[nodiscard]] constexpr bool operator<(SoftFloat a, SoftFloat b) noexcept {
    return a.exponent != b.exponent ? a.exponent < b.exponent : a.mantissa < b.mantissa;
}

[[nodiscard]] constexpr SoftFloat operator+(SoftFloat a, SoftFloat b) noexcept {
    const SoftFloat high = a < b ? b : a;
    const SoftFloat low = a < b ? a : b;
    const std::uint64_t aligned = shifted_to_odd(low.mantissa << 31U, high.exponent - low.exponent);
    return soft_scaled((high.mantissa << 31U) + aligned, high.exponent - 31);
}

/// The nearest float, ties to even: infinite if too large, and 0 in place of a subnormal.
[[nodiscard]] constexpr float to_float(SoftFloat value, bool negative = false) noexcept {
    const std::int64_t biased = value.exponent + 127 + 31;
    const std::uint64_t rounded = (value.mantissa + 0x7FU + (value.mantissa >> 8U & 1U)) >> 8U;
    // The mantissa's leading one adds 1 to the exponent, or 2 where rounding carried.
    const std::int64_t bits = (biased - 1) * 0x80'0000 + static_cast<std::int64_t>(rounded);
    if (bits < 0x80'0000) return 0;
    const std::uint32_t magnitude = bits < 0x7F80'0000 ? static_cast<std::uint32_t>(bits) : 0x7F80'0000U;
    return std::bit_cast<float>(magnitude | (negative ? 0x8000'0000U : 0U));
}

/// The float nearest whole · unit.
[[nodiscard]] constexpr float to_float(std::int64_t whole, SoftFloat unit) noexcept {
    return to_float(soft_scaled(static_cast<std::uint64_t>(whole < 0 ? -whole : whole)) * unit, whole < 0);
}

/// The float nearest `value`, whatever the CPU's rounding mode: 0 for a subnormal, and infinite for a NaN.
[[nodiscard]] constexpr float nearest_float(double value) noexcept {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const auto biased = static_cast<int>(bits >> 52U & 0x7FFU);
    return to_float(soft_scaled(bits << 11U | std::uint64_t{1} << 63U, biased - 1023 - 63), bits >> 63U != 0);
}

[[nodiscard]] constexpr float nearest_float(float value) noexcept {
    return to_float(soft(value), std::bit_cast<std::int32_t>(value) < 0);
}

/// How many steps of 2^exponent cover `value`, rounded up, or 2⁶² if that is fewer.
[[nodiscard]] constexpr std::int64_t steps_covering(SoftFloat value, int exponent) noexcept {
    const auto mantissa = static_cast<std::int64_t>(value.mantissa);
    const int shift = exponent - value.exponent;
    if (mantissa == 0) return 0;
    if (shift >= 32) return 1;
    if (shift >= 0) return ((mantissa - 1) >> shift) + 1;
    return shift >= -30 ? mantissa << -shift : std::int64_t{1} << 62;
}

/// The least n for which `value` < 2ⁿ.
[[nodiscard]] constexpr int bits_above(SoftFloat value) noexcept {
    return value.exponent + 32;
}

} // namespace thwack::detail::inline THWACK_ISA
