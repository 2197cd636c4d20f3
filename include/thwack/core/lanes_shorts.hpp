// Eight 16-bit integers in one register, for tests that need little precision and must be very quick.
#pragma once

#include "thwack/core/scalar.hpp"

#if defined(THWACK_LANES_SSE2) || defined(THWACK_LANES_AVX2)
#include <emmintrin.h>
#elif defined(THWACK_LANES_NEON)
#include <arm_neon.h>
#endif

#include <array>
#include <cstddef>
#include <cstdint>

namespace thwack::detail {

using EightBytes = std::array<std::uint8_t, 8>;

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

#if defined(THWACK_LANES_SSE2) || defined(THWACK_LANES_AVX2)

struct Shorts {
    __m128i values;

    static Shorts all(std::int64_t value) noexcept { return {_mm_set1_epi16(static_cast<std::int16_t>(value))}; }
    static Shorts high_bytes(const EightBytes& bytes) noexcept {
        return {_mm_unpacklo_epi8(_mm_setzero_si128(), _mm_loadl_epi64(reinterpret_cast<const __m128i*>(&bytes)))};
    }
    Shorts operator+(Shorts b) const noexcept { return {_mm_add_epi16(values, b.values)}; }
    Shorts operator-(Shorts b) const noexcept { return {_mm_sub_epi16(values, b.values)}; }
    [[nodiscard]] Shorts plus_saturated(Shorts b) const noexcept { return {_mm_adds_epi16(values, b.values)}; }
    [[nodiscard]] Shorts times_high(Shorts b) const noexcept { return {_mm_mulhi_epi16(values, b.values)}; }
    [[nodiscard]] Shorts within(Shorts low, Shorts high) const noexcept {
        return {_mm_min_epi16(_mm_max_epi16(values, low.values), high.values)};
    }
    [[nodiscard]] unsigned below(Shorts b) const noexcept {
        const __m128i less = _mm_cmplt_epi16(values, b.values);
        return static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(less, _mm_setzero_si128())));
    }
};

#elif defined(THWACK_LANES_NEON)

struct Shorts {
    int16x8_t values;

    static Shorts all(std::int64_t value) noexcept { return {vdupq_n_s16(static_cast<std::int16_t>(value))}; }
    static Shorts high_bytes(const EightBytes& bytes) noexcept {
        return {vreinterpretq_s16_u16(vshll_n_u8(vld1_u8(bytes.data()), 8))};
    }
    // In unsigned lanes, since compilers take signed ones not to overflow.
    Shorts operator+(Shorts b) const noexcept { return {vreinterpretq_s16_u16(vaddq_u16(bits(), b.bits()))}; }
    Shorts operator-(Shorts b) const noexcept { return {vreinterpretq_s16_u16(vsubq_u16(bits(), b.bits()))}; }
    [[nodiscard]] Shorts plus_saturated(Shorts b) const noexcept { return {vqaddq_s16(values, b.values)}; }
    [[nodiscard]] Shorts times_high(Shorts b) const noexcept {
        const int32x4_t first = vmull_s16(vget_low_s16(values), vget_low_s16(b.values));
        return {vuzp2q_s16(vreinterpretq_s16_s32(first), vreinterpretq_s16_s32(vmull_high_s16(values, b.values)))};
    }
    [[nodiscard]] Shorts within(Shorts low, Shorts high) const noexcept {
        return {vminq_s16(vmaxq_s16(values, low.values), high.values)};
    }
    [[nodiscard]] unsigned below(Shorts b) const noexcept {
        static constexpr std::array<std::uint16_t, 8> weights{1, 2, 4, 8, 16, 32, 64, 128};
        return vaddvq_u16(vandq_u16(vcltq_s16(values, b.values), vld1q_u16(weights.data())));
    }
    [[nodiscard]] uint16x8_t bits() const noexcept { return vreinterpretq_u16_s16(values); }
};

#else

/// The plain form, which gives the others their meaning. Whatever does not fit in 16 bits wraps.
struct Shorts {
    std::array<std::int16_t, 8> values;

    template <std::invocable<std::size_t> F>
    static Shorts each(F value) noexcept {
        Shorts result{};
        for (std::size_t i = 0; i < 8; ++i) result.values[i] = static_cast<std::int16_t>(value(i));
        return result;
    }
    static Shorts all(std::int64_t value) noexcept {
        return each([=](std::size_t) { return value; });
    }
    static Shorts high_bytes(const EightBytes& bytes) noexcept {
        return each([&](std::size_t i) { return bytes[i] * 256; });
    }
    Shorts operator+(Shorts b) const noexcept {
        return each([&](std::size_t i) { return values[i] + b.values[i]; });
    }
    Shorts operator-(Shorts b) const noexcept {
        return each([&](std::size_t i) { return values[i] - b.values[i]; });
    }
    [[nodiscard]] Shorts plus_saturated(Shorts b) const noexcept {
        return each([&](std::size_t i) { return clamped(values[i] + b.values[i], -32768, 32767); });
    }
    /// The product over 2¹⁶, rounded down.
    [[nodiscard]] Shorts times_high(Shorts b) const noexcept {
        return each([&](std::size_t i) { return values[i] * b.values[i] >> 16; });
    }
    [[nodiscard]] Shorts within(Shorts low, Shorts high) const noexcept {
        return each([&](std::size_t i) { return clamped(values[i], low.values[i], high.values[i]); });
    }
    /// Bit i is set where lane i is less than b's.
    [[nodiscard]] unsigned below(Shorts b) const noexcept {
        unsigned bits = 0;
        for (std::size_t i = 0; i < 8; ++i) bits |= (values[i] < b.values[i] ? 1U : 0U) << i;
        return bits;
    }
};

#endif

/// Asks for memory that will soon be read.
THWACK_INLINE void prefetch([[maybe_unused]] const void* address) noexcept {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
#endif
}

} // namespace thwack::detail::inline THWACK_ISA
