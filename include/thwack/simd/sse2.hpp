// The vector operations on SSE2, which every x86-64 has. scalar.hpp defines what each one means.
#pragma once

#include "thwack/core/scalar.hpp"

#include <emmintrin.h>

namespace thwack::detail::inline THWACK_ISA {

template <Number T, std::size_t N>
struct Native;

// clang-format off
template <>
struct Native<float, 4> {
    using Values = __m128;
    using Flags = __m128;

    static Values splat(float value) noexcept { return _mm_set1_ps(value); }
    static Values load(const float* from) noexcept { return _mm_loadu_ps(from); }
    static Values of(float a, float b, float c, float d) noexcept { return _mm_setr_ps(a, b, c, d); }
    static void store(float* to, Values a) noexcept { _mm_storeu_ps(to, a); }
    static Values add(Values a, Values b) noexcept { return _mm_add_ps(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm_sub_ps(a, b); }
    static Values multiply(Values a, Values b) noexcept { return _mm_mul_ps(a, b); }
    static Values divide(Values a, Values b) noexcept { return _mm_div_ps(a, b); }
    static Values smaller(Values a, Values b) noexcept { return _mm_min_ps(a, b); }
    static Values larger(Values a, Values b) noexcept { return _mm_max_ps(a, b); }
    static Values abs(Values a) noexcept { return _mm_and_ps(a, _mm_castsi128_ps(_mm_set1_epi32(0x7fffffff))); }
    static Values sqrt(Values a) noexcept { return _mm_sqrt_ps(a); }
    static Flags less(Values a, Values b) noexcept { return _mm_cmplt_ps(a, b); }
    static Flags at_most(Values a, Values b) noexcept { return _mm_cmple_ps(a, b); }
    static Flags both(Flags a, Flags b) noexcept { return _mm_and_ps(a, b); }
    static Flags either(Flags a, Flags b) noexcept { return _mm_or_ps(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept { return _mm_or_ps(_mm_and_ps(m, a), _mm_andnot_ps(m, b)); }
    static Values masked(Flags m, Values a) noexcept { return _mm_and_ps(m, a); }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm_movemask_ps(m)); }
    static unsigned sign_bits(Values a) noexcept { return bits(a); }
    static Values flip_sign(Values a, Values by) noexcept { return _mm_xor_ps(a, _mm_xor_ps(by, abs(by))); }

    static float first(Values a) noexcept { return _mm_cvtss_f32(a); }
    static Values yzx(Values a) noexcept { return _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(a), _MM_SHUFFLE(3, 0, 2, 1))); }
    static Values zxy(Values a) noexcept { return _mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(a), _MM_SHUFFLE(3, 1, 0, 2))); }

    static void load_columns(Values& x, Values& y, Values& z, Values& w, const float* a, const float* b, const float* c, const float* d) noexcept {
        const Values ab_low = _mm_unpacklo_ps(load(a), load(b)), ab_high = _mm_unpackhi_ps(load(a), load(b));
        const Values cd_low = _mm_unpacklo_ps(load(c), load(d)), cd_high = _mm_unpackhi_ps(load(c), load(d));
        x = _mm_movelh_ps(ab_low, cd_low);
        y = _mm_movehl_ps(cd_low, ab_low);
        z = _mm_movelh_ps(ab_high, cd_high);
        w = _mm_movehl_ps(cd_high, ab_high);
    }

    /// Splits pairs of floats, each loaded whole as the bits of a double, into their firsts and their seconds.
    static void deinterleave(Values& firsts, Values& seconds, double a, double b, double c, double d) noexcept {
        const Values low = _mm_castpd_ps(_mm_setr_pd(a, b)), high = _mm_castpd_ps(_mm_setr_pd(c, d));
        firsts = _mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
        seconds = _mm_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
    }
};

template <>
struct Native<double, 2> {
    using Values = __m128d;
    using Flags = __m128d;

    static Values splat(double value) noexcept { return _mm_set1_pd(value); }
    static Values load(const double* from) noexcept { return _mm_loadu_pd(from); }
    static Values of(double a, double b) noexcept { return _mm_setr_pd(a, b); }
    static void store(double* to, Values a) noexcept { _mm_storeu_pd(to, a); }
    static Values add(Values a, Values b) noexcept { return _mm_add_pd(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm_sub_pd(a, b); }
    static Values multiply(Values a, Values b) noexcept { return _mm_mul_pd(a, b); }
    static Values divide(Values a, Values b) noexcept { return _mm_div_pd(a, b); }
    static Values smaller(Values a, Values b) noexcept { return _mm_min_pd(a, b); }
    static Values larger(Values a, Values b) noexcept { return _mm_max_pd(a, b); }
    static Values abs(Values a) noexcept { return _mm_andnot_pd(splat(-0.0), a); }
    static Values sqrt(Values a) noexcept { return _mm_sqrt_pd(a); }
    static Flags less(Values a, Values b) noexcept { return _mm_cmplt_pd(a, b); }
    static Flags at_most(Values a, Values b) noexcept { return _mm_cmple_pd(a, b); }
    static Flags both(Flags a, Flags b) noexcept { return _mm_and_pd(a, b); }
    static Flags either(Flags a, Flags b) noexcept { return _mm_or_pd(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept { return _mm_or_pd(_mm_and_pd(m, a), _mm_andnot_pd(m, b)); }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm_movemask_pd(m)); }
};

template <>
struct Native<std::int32_t, 4> {
    using Values = __m128i;
    using Flags = __m128i;

    static Values splat(std::int32_t value) noexcept { return _mm_set1_epi32(value); }
    static Values load(const std::int32_t* from) noexcept { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)); }
    static Values truncate(__m128 a) noexcept { return _mm_cvttps_epi32(a); }
    static __m128 to_float(Values a) noexcept { return _mm_cvtepi32_ps(a); }
    static void store(std::int32_t* to, Values a) noexcept { _mm_storeu_si128(reinterpret_cast<__m128i*>(to), a); }
    static Values add(Values a, Values b) noexcept { return _mm_add_epi32(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm_sub_epi32(a, b); }
    static Values multiply(Values a, Values b) noexcept { // SSE2 multiplies only two lanes at a time.
        const Values even = _mm_mul_epu32(a, b), odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
        return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, _MM_SHUFFLE(0, 0, 2, 0)), _mm_shuffle_epi32(odd, _MM_SHUFFLE(0, 0, 2, 0)));
    }
    static Values bits_of(__m128 a) noexcept { return _mm_castps_si128(a); }
    static Values bit_and(Values a, Values b) noexcept { return _mm_and_si128(a, b); }
    static Values bit_or(Values a, Values b) noexcept { return _mm_or_si128(a, b); }
    static unsigned sign_bits(Values a) noexcept { return bits(a); }
    static Values shift_right(Values a, int count) noexcept { return _mm_srai_epi32(a, count); }
    static Flags less(Values a, Values b) noexcept { return _mm_cmplt_epi32(a, b); }
    static Flags equal(Values a, Values b) noexcept { return _mm_cmpeq_epi32(a, b); }
    static Flags both(Flags a, Flags b) noexcept { return _mm_and_si128(a, b); }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm_movemask_ps(_mm_castsi128_ps(m))); }
};

template <>
struct Native<std::int16_t, 8> {
    using Values = __m128i;
    using Flags = __m128i;

    static Values splat(std::int16_t value) noexcept { return _mm_set1_epi16(value); }
    static Values load(const std::int16_t* from) noexcept { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from)); }
    static Values load_high_bytes(const std::uint8_t* from) noexcept {
        return _mm_unpacklo_epi8(_mm_setzero_si128(), _mm_loadl_epi64(reinterpret_cast<const __m128i*>(from)));
    }
    static Values add(Values a, Values b) noexcept { return _mm_add_epi16(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm_sub_epi16(a, b); }
    static Values add_saturated(Values a, Values b) noexcept { return _mm_adds_epi16(a, b); }
    static Values multiply_high(Values a, Values b) noexcept { return _mm_mulhi_epi16(a, b); }
    static Values smaller(Values a, Values b) noexcept { return _mm_min_epi16(a, b); }
    static Values larger(Values a, Values b) noexcept { return _mm_max_epi16(a, b); }
    static Flags less(Values a, Values b) noexcept { return _mm_cmplt_epi16(a, b); }
    static Flags equal(Values a, Values b) noexcept { return _mm_cmpeq_epi16(a, b); }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(m, _mm_setzero_si128()))); }
};
// clang-format on

} // namespace thwack::detail::inline THWACK_ISA
