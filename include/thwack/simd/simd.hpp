// The vector layer's interface: `Simd<T>` is as many numbers as one register holds, with the arithmetic of one number.
//
// Every operation rounds as IEEE 754 says, so neither the instruction set nor the width ever changes an answer.
#pragma once

#include "thwack/core/scalar.hpp"

#if THWACK_SIMD_BYTES == 0
#include "thwack/simd/scalar.hpp"
#elif defined(THWACK_SIMD_NEON)
#include "thwack/simd/neon.hpp"
#else
#include "thwack/simd/x86.hpp"
#endif

// Put before a short loop over lanes, which -O2 would not unroll.
#if defined(__clang__)
#define THWACK_UNROLL _Pragma("unroll 4")
#elif defined(__GNUC__)
#define THWACK_UNROLL _Pragma("GCC unroll 4")
#else
#define THWACK_UNROLL
#endif

namespace thwack::detail::inline THWACK_ISA {

template <Number T>
inline constexpr std::size_t simd_width = larger(THWACK_SIMD_BYTES / sizeof(T), 1);

/// The result of a comparison, in each lane.
template <Number T, std::size_t N = simd_width<T>>
struct SimdMask {
    using Ops = Native<T, N>;
    typename Ops::Flags flags;

    /// Bit i is lane i.
    [[nodiscard]] unsigned bits() const noexcept { return Ops::bits(flags); }

    friend SimdMask operator&(SimdMask a, SimdMask b) noexcept { return {Ops::both(a.flags, b.flags)}; }
    friend SimdMask operator|(SimdMask a, SimdMask b) noexcept { return {Ops::either(a.flags, b.flags)}; }
};

/// A plain number converts, and stands for itself in every lane. Integer lanes wrap on overflow.
template <Number T, std::size_t N = simd_width<T>>
struct Simd {
    using Ops = Native<T, N>;
    using Mask = SimdMask<T, N>;
    static constexpr std::size_t width = N;
    typename Ops::Values values;

    Simd() = default;
    Simd(typename Ops::Values lanes) noexcept : values(lanes) {} // NOLINT(google-explicit-constructor)
    Simd(T value) noexcept : values(Ops::splat(value)) {}        // NOLINT(google-explicit-constructor)

    static Simd load(const T* from) noexcept { return {Ops::load(from)}; }
    void store(T* to) const noexcept { Ops::store(to, values); }

    /// Lane i is `value(i)`.
    THWACK_INLINE static Simd gather(Takes<std::size_t> auto value) noexcept {
        return [&]<std::size_t... I>(std::index_sequence<I...>)
                   THWACK_INLINE_LAMBDA { return Simd{Ops::of(value(I)...)}; }(std::make_index_sequence<N>{});
    }

    /// Bit i is the sign bit of lane i.
    [[nodiscard]] unsigned sign_bits() const noexcept { return Ops::sign_bits(values); }

    friend Simd operator+(Simd a, Simd b) noexcept { return {Ops::add(a.values, b.values)}; }
    friend Simd operator-(Simd a, Simd b) noexcept { return {Ops::subtract(a.values, b.values)}; }
    friend Simd operator*(Simd a, Simd b) noexcept { return {Ops::multiply(a.values, b.values)}; }
    friend Simd operator/(Simd a, Simd b) noexcept { return {Ops::divide(a.values, b.values)}; }
    friend Simd operator&(Simd a, Simd b) noexcept { return {Ops::bit_and(a.values, b.values)}; }
    friend Simd operator|(Simd a, Simd b) noexcept { return {Ops::bit_or(a.values, b.values)}; }
    friend Mask operator==(Simd a, Simd b) noexcept { return {Ops::equal(a.values, b.values)}; }
    friend Mask operator<(Simd a, Simd b) noexcept { return {Ops::less(a.values, b.values)}; }
    friend Mask operator<=(Simd a, Simd b) noexcept { return {Ops::at_most(a.values, b.values)}; }
    friend Simd smaller(Simd a, Simd b) noexcept { return Ops::smaller(a.values, b.values); }
    friend Simd larger(Simd a, Simd b) noexcept { return Ops::larger(a.values, b.values); }
    friend Simd clamped(Simd a, Simd low, Simd high) noexcept { return smaller(larger(a, low), high); }
};

// clang-format off
template <Scalar T, std::size_t N> Simd<T, N> abs(Simd<T, N> a) noexcept { return {Native<T, N>::abs(a.values)}; }
template <Scalar T, std::size_t N> Simd<T, N> sqrt(Simd<T, N> a) noexcept { return {Native<T, N>::sqrt(a.values)}; }
/// `-a` where the sign bit of `by` is set, and `a` elsewhere.
template <Scalar T, std::size_t N> Simd<T, N> flip_sign(Simd<T, N> a, Simd<T, N> by) noexcept { return {Native<T, N>::flip_sign(a.values, by.values)}; }
/// `mask ? a : b`.
template <Number T, std::size_t N> Simd<T, N> select(SimdMask<T, N> mask, Exactly<Simd<T, N>> a, Exactly<Simd<T, N>> b) noexcept { return {Native<T, N>::select(mask.flags, a.values, b.values)}; }
/// `mask ? a : 0`.
template <Number T, std::size_t N> Simd<T, N> masked(SimdMask<T, N> mask, Exactly<Simd<T, N>> a) noexcept { return {Native<T, N>::masked(mask.flags, a.values)}; }

/// Rounds toward zero. Each lane must fit in 32 bits.
template <std::size_t N> Simd<std::int32_t, N> truncate(Simd<float, N> a) noexcept { return {Native<std::int32_t, N>::truncate(a.values)}; }
template <std::size_t N> Simd<float, N> to_float(Simd<std::int32_t, N> a) noexcept { return {Native<std::int32_t, N>::to_float(a.values)}; }
template <std::size_t N> Simd<std::int32_t, N> bits_of(Simd<float, N> a) noexcept { return {Native<std::int32_t, N>::bits_of(a.values)}; }
/// Has the sign bit set where `a` is beyond ±`limit`, or NaN. It compares bits, which fast-math cannot fold away.
template <std::size_t N> Simd<std::int32_t, N> excess(Simd<float, N> a, float limit) noexcept { return bits_of(abs(a)) + (INT32_MAX - std::bit_cast<std::int32_t>(limit)); }
/// `a >> count`, keeping the sign.
template <std::size_t N> Simd<std::int32_t, N> shift_right(Simd<std::int32_t, N> a, int count) noexcept { return {Native<std::int32_t, N>::shift_right(a.values, count)}; }

using Int16x8 = Simd<std::int16_t, 8>; ///< For filters that need little precision and must be very quick.
using Floats = Simd<float>;
using Ints = Simd<std::int32_t>;

/// Lane i is `from[i] * 256`.
inline Int16x8 load_high_bytes(const std::uint8_t* from) noexcept { return {Int16x8::Ops::load_high_bytes(from)}; }
/// `a + b`, clamped to 16 bits.
inline Int16x8 add_saturated(Int16x8 a, Int16x8 b) noexcept { return {Int16x8::Ops::add_saturated(a.values, b.values)}; }
/// `a * b >> 16`.
inline Int16x8 multiply_high(Int16x8 a, Int16x8 b) noexcept { return {Int16x8::Ops::multiply_high(a.values, b.values)}; }
// clang-format on

/// Asks for memory that will soon be read.
THWACK_INLINE void prefetch([[maybe_unused]] const void* address) noexcept {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
    __asm__ volatile(""); // Without this, GCC finds that a function which only prefetches has no effect, and drops it.
#endif
}

/// For a walk through an array: asks for the element that comes 32 after this one. Processors do that by themselves
/// only within a page. Any address is harmless, so it need not lie within the array.
template <std::destructible E>
THWACK_INLINE void prefetch_ahead(const E& element) noexcept {
    constexpr std::size_t size = sizeof(E); // NOLINT(bugprone-sizeof-expression): an element may be a pointer
    const std::uintptr_t ahead = reinterpret_cast<std::uintptr_t>(&reinterpret_cast<const char&>(element)) + 32 * size;
    prefetch(reinterpret_cast<const void*>(ahead));                               // NOLINT(performance-no-int-to-ptr)
    if constexpr (size > 64) prefetch(reinterpret_cast<const void*>(ahead + 64)); // NOLINT(performance-no-int-to-ptr)
}

/// For each mask of `Width` bits, the places of its set bits in ascending order, times `Step`, and how many there are.
template <std::integral Place, std::size_t Width, Place Step>
struct SetBits {
    Place places[1U << Width][Width]{};
    std::uint8_t counts[1U << Width]{};

    constexpr SetBits() noexcept {
        for (std::size_t mask = 0; mask < 1U << Width; ++mask) {
            for (std::size_t bit = 0; bit < Width; ++bit)
                if ((mask >> bit & 1U) != 0) places[mask][counts[mask]++] = static_cast<Place>(bit * Step);
        }
    }
};

template <std::integral Place, std::size_t Width, Place Step = 1>
inline constexpr SetBits<Place, Width, Step> set_bits;

/// Copies those of up to eight numbers whose bits are set in `lanes`, each plus `tag`, and returns how many they
/// were. It may overwrite all eight places at `to`.
template <std::size_t Width = 8, std::destructible Ops = Ints::Ops>
THWACK_INLINE auto compress(std::uint32_t* to, const std::uint32_t* from, unsigned lanes, unsigned tag) noexcept {
    std::size_t count = 0;
    if constexpr (Width < 8) {
        THWACK_UNROLL
        for (std::size_t i = 0; i < Width; count += lanes >> i++ & 1U) to[count] = from[i] + tag;
    } else {
        const std::uint8_t* const places = set_bits<std::uint8_t, Width>.places[lanes];
        count = set_bits<std::uint8_t, Width>.counts[lanes];
        if constexpr (requires { &Ops::permute; }) {
            Ops::permute(to, from, places, tag);
        } else {
            // There are seldom more than three, so that many are copied without asking.
            to[0] = from[places[0]] + tag;
            to[1] = from[places[1]] + tag;
            to[2] = from[places[2]] + tag;
            for (std::size_t i = 3; i < count; ++i) to[i] = from[places[i]] + tag;
        }
    }
    return count;
}

} // namespace thwack::detail::inline THWACK_ISA
