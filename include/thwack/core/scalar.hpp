// The number types, arithmetic on one number, and the standard headers that every other header takes for granted.
#pragma once

#include "thwack/core/config.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <type_traits>
#include <utility>

namespace thwack {

/// A precision that the library works in.
template <class T>
concept Scalar = std::same_as<T, float> || std::same_as<T, double>;

/// Any built-in number but `bool`.
template <class T>
concept Number = std::is_arithmetic_v<std::remove_cvref_t<T>> && !std::same_as<std::remove_cvref_t<T>, bool>;

/// The precision for a call on these numbers: double if any of them is wider than a float, and otherwise float.
template <Number... Ns>
using Real = std::conditional_t<((std::floating_point<Ns> && !std::same_as<Ns, float>) || ...), double, float>;

} // namespace thwack

namespace thwack::detail::inline THWACK_ISA {

/// A parameter that converts to `T` and takes no part in deducing it, so that `5` may stand beside floats.
template <class T>
using Exactly = std::type_identity_t<T>;

inline constexpr double pi = 3.14159265358979323846;
inline constexpr double half_pi = pi / 2;
inline constexpr double two_pi = pi * 2;

/// The distance from 1 to the next number.
template <Scalar T>
inline constexpr T epsilon = static_cast<T>(std::same_as<T, float> ? 0x1p-23 : 0x1p-52);

/// The largest valid magnitude, in either precision. It is float's, so a product of eight fits in a double.
template <Scalar T>
inline constexpr T largest = static_cast<T>(0x1.fffffep127);

/// For a `static_assert` that fails only when its branch is chosen.
template <class>
inline constexpr bool never = false;

// min and max, which are macros in many engines. Like x86's instructions, these give `b` when either is NaN.
template <Number T>
[[nodiscard]] constexpr T smaller(T a, Exactly<T> b) noexcept {
    return a < b ? a : b;
}

template <Number T>
[[nodiscard]] constexpr T larger(T a, Exactly<T> b) noexcept {
    return a > b ? a : b;
}

template <Number T>
[[nodiscard]] constexpr T clamped(T value, Exactly<T> low, Exactly<T> high) noexcept {
    return smaller(larger(value, low), high);
}

template <Number T>
[[nodiscard]] constexpr T square(T value) noexcept {
    return value * value;
}

/// The indices of a mask's set bits, from the lowest, as a range.
struct EachBit {
    std::uint64_t rest;

    [[nodiscard]] EachBit begin() const noexcept { return *this; }
    [[nodiscard]] static EachBit end() noexcept { return {0}; }
    std::size_t operator*() const noexcept { return static_cast<std::size_t>(std::countr_zero(rest)); }
    void operator++() noexcept { rest &= rest - 1; }
    bool operator==(const EachBit&) const = default;
};

} // namespace thwack::detail::inline THWACK_ISA
