// The number types, arithmetic on one number, a short list, and the standard headers that the rest take for granted.
#pragma once

#include "thwack/core/config.hpp"

#include <algorithm> // It has `std::identity` too: <functional> takes three times as long to compile.
#include <array>
#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <span> // It has the iterator concepts too: <iterator> would bring in the streams.
#include <string_view>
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

/// A type that `V{}` makes.
template <class V>
concept DefaultConstructible = requires { V{}; };

/// A list of a few values, held in place.
template <DefaultConstructible V, std::size_t Capacity = 16>
struct ShortList {
    static constexpr std::size_t capacity = Capacity; ///< The most values that it holds.

    std::array<V, Capacity> values{}; ///< Those past `count` mean nothing.
    std::size_t count = 0;            ///< How many it holds.

    /// How many values it holds.
    [[nodiscard]] THWACK_INLINE constexpr std::size_t size() const noexcept { return count; }
    /// Whether it holds none.
    [[nodiscard]] THWACK_INLINE constexpr bool empty() const noexcept { return count == 0; }
    /// The first value.
    [[nodiscard]] THWACK_INLINE constexpr const V* begin() const noexcept { return values.data(); }
    /// One past the last value.
    [[nodiscard]] THWACK_INLINE constexpr const V* end() const noexcept { return values.data() + count; }
    /// Appends a value. In a full list it replaces the last.
    THWACK_INLINE constexpr void add(const V& value) noexcept {
        values[count < Capacity ? count++ : count - 1] = value;
    }

    THWACK_INLINE friend bool operator==(const ShortList&, const ShortList&) = default;
};

namespace detail::inline THWACK_ISA {

/// `std::invocable` for a lambda or a function, but quicker to compile.
template <class F, class... Args>
concept Takes = requires(F& function, const Args&... args) { function(args...); };

template <class F, class Answer, class... Args>
concept Returns = std::same_as<std::decay_t<decltype(std::declval<F&>()(std::declval<const Args&>()...))>, Answer>;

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
constexpr T smaller(T a, Exactly<T> b) noexcept {
    return a < b ? a : b;
}

template <Number T>
constexpr T larger(T a, Exactly<T> b) noexcept {
    return a > b ? a : b;
}

template <Number T>
constexpr T clamped(T value, Exactly<T> low, Exactly<T> high) noexcept {
    return smaller(larger(value, low), high);
}

template <Number T>
constexpr T square(T value) noexcept {
    return value * value;
}

constexpr double to_double(Number auto value) noexcept {
    return static_cast<double>(value);
}

/// Rounds a size to `T`, and stops at the largest valid number.
template <Scalar T>
constexpr T capped(double size) noexcept {
    return static_cast<T>(smaller(size, largest<double>));
}

struct Interval {
    double from, to;

    [[nodiscard]] bool is_empty() const noexcept { return from > to; }
};

/// The indices of a mask's set bits, from the lowest, as a range.
struct EachBit {
    std::uint64_t rest;

    [[nodiscard]] EachBit begin() const noexcept { return *this; }
    static EachBit end() noexcept { return {0}; }
    std::size_t operator*() const noexcept { return static_cast<std::size_t>(std::countr_zero(rest)); }
    void operator++() noexcept { rest &= rest - 1; }
    bool operator==(const EachBit&) const = default;
};

} // namespace detail::inline THWACK_ISA
} // namespace thwack
