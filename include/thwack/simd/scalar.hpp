// The vector operations in plain C++. This form defines what each one means, and the others must match its bits.
#pragma once

#include "thwack/core/validity.hpp"

namespace thwack::detail::inline THWACK_ISA {

// clang-format off
template <Number T, std::size_t N>
struct Native {
    using Values = std::array<T, N>;
    using Flags = unsigned; ///< Bit i is lane i.
    using Wide = std::conditional_t<std::integral<T>, std::int64_t, T>; ///< Cannot overflow, and wraps when narrowed.

    template <Takes<std::size_t> F>
    static Values map(F lane) noexcept {
        Values result{};
        for (std::size_t i = 0; i < N; ++i) result[i] = static_cast<T>(lane(i));
        return result;
    }
    template <Returns<bool, std::size_t> F>
    static Flags test(F lane) noexcept {
        Flags result = 0;
        for (std::size_t i = 0; i < N; ++i) result |= (lane(i) ? 1U : 0U) << i;
        return result;
    }

    static Values splat(T value) noexcept { return map([=](auto) { return value; }); }
    static Values load(const T* from) noexcept { return map([=](auto i) { return from[i]; }); }
    static Values of(std::same_as<T> auto... lanes) noexcept { return {lanes...}; }
    static void store(T* to, Values a) noexcept { for (std::size_t i = 0; i < N; ++i) to[i] = a[i]; }
    static Values add(Values a, Values b) noexcept { return map([&](auto i) { return Wide{a[i]} + b[i]; }); }
    static Values subtract(Values a, Values b) noexcept { return map([&](auto i) { return Wide{a[i]} - b[i]; }); }
    static Values multiply(Values a, Values b) noexcept { return map([&](auto i) { return Wide{a[i]} * b[i]; }); }
    static Values divide(Values a, Values b) noexcept { return map([&](auto i) { return a[i] / b[i]; }); }
    static Values smaller(Values a, Values b) noexcept { return select(less(a, b), a, b); }
    static Values larger(Values a, Values b) noexcept { return select(less(b, a), a, b); }
    static Values abs(Values a) noexcept { return map([&](auto i) { return std::abs(a[i]); }); }
    static Values sqrt(Values a) noexcept { return map([&](auto i) { return std::sqrt(a[i]); }); }
    static Flags less(Values a, Values b) noexcept { return test([&](auto i) { return a[i] < b[i]; }); }
    static Flags at_most(Values a, Values b) noexcept { return test([&](auto i) { return a[i] <= b[i]; }); }
    static Flags equal(Values a, Values b) noexcept { return test([&](auto i) { return a[i] == b[i]; }); }
    static Flags both(Flags a, Flags b) noexcept { return a & b; }
    static Flags either(Flags a, Flags b) noexcept { return a | b; }
    static Values select(Flags m, Values a, Values b) noexcept { return map([&](auto i) { return (m >> i & 1U) != 0 ? a[i] : b[i]; }); }
    static Values masked(Flags m, Values a) noexcept { return select(m, a, splat(0)); }
    static unsigned bits(Flags m) noexcept { return m; }
    static unsigned sign_bits(Values a) noexcept { return test([&](auto i) { return std::bit_cast<std::int32_t>(a[i]) < 0; }); }
    static Values flip_sign(Values a, Values by) noexcept { return select(sign_bits(by), map([&](auto i) { return -a[i]; }), a); }

    static T first(Values a) noexcept { return a[0]; }
    static Values yzx(Values a) noexcept { return {a[1], a[2], a[0], a[3]}; }
    static Values zxy(Values a) noexcept { return {a[2], a[0], a[1], a[3]}; }

    static Values truncate(std::array<float, N> a) noexcept { return map([&](auto i) { return a[i]; }); }
    static std::array<float, N> to_float(Values a) noexcept { return Native<float, N>::map([&](auto i) { return a[i]; }); }
    static Values bits_of(std::array<float, N> a) noexcept { return map([&](auto i) { return detail::bits_of(a[i]); }); }
    static Values bit_and(Values a, Values b) noexcept { return map([&](auto i) { return a[i] & b[i]; }); }
    static Values bit_or(Values a, Values b) noexcept { return map([&](auto i) { return a[i] | b[i]; }); }
    static Values shift_right(Values a, int count) noexcept { return map([&](auto i) { return a[i] >> count; }); }

    static Values load_high_bytes(const std::uint8_t* from) noexcept { return map([=](auto i) { return from[i] * 256; }); }
    static Values add_saturated(Values a, Values b) noexcept { return map([&](auto i) { return clamped(a[i] + b[i], -32768, 32767); }); }
    static Values multiply_high(Values a, Values b) noexcept { return map([&](auto i) { return a[i] * b[i] >> 16; }); }
};
// clang-format on

} // namespace thwack::detail::inline THWACK_ISA
