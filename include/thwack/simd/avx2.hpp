// The 256-bit vector operations of AVX2. The 128-bit ones are SSE2's.
#pragma once

#include "thwack/simd/sse2.hpp"

#include <immintrin.h>

namespace thwack::detail::inline THWACK_ISA {

// clang-format off
template <>
struct Native<float, 8> {
    using Values = __m256;
    using Flags = __m256;

    static Values splat(float value) noexcept { return _mm256_set1_ps(value); }
    static Values load(const float* from) noexcept { return _mm256_loadu_ps(from); }
    static Values of(std::same_as<float> auto... lanes) noexcept { return _mm256_setr_ps(lanes...); }
    static void store(float* to, Values a) noexcept { _mm256_storeu_ps(to, a); }
    static Values add(Values a, Values b) noexcept { return _mm256_add_ps(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm256_sub_ps(a, b); }
    static Values multiply(Values a, Values b) noexcept { return _mm256_mul_ps(a, b); }
    static Values divide(Values a, Values b) noexcept { return _mm256_div_ps(a, b); }
    static Values smaller(Values a, Values b) noexcept { return _mm256_min_ps(a, b); }
    static Values larger(Values a, Values b) noexcept { return _mm256_max_ps(a, b); }
    static Values abs(Values a) noexcept { return _mm256_andnot_ps(splat(-0.0F), a); }
    static Values sqrt(Values a) noexcept { return _mm256_sqrt_ps(a); }
    static Flags less(Values a, Values b) noexcept { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
    static Flags at_most(Values a, Values b) noexcept { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
    static Flags both(Flags a, Flags b) noexcept { return _mm256_and_ps(a, b); }
    static Flags either(Flags a, Flags b) noexcept { return _mm256_or_ps(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept { return _mm256_blendv_ps(b, a, m); }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm256_movemask_ps(m)); }

    static void load_columns(Values& x, Values& y, Values& z, Values& w, const float* a, const float* b, const float* c, const float* d,
                             const float* e, const float* f, const float* g, const float* h) noexcept {
        const Values ae = _mm256_loadu2_m128(e, a), bf = _mm256_loadu2_m128(f, b), cg = _mm256_loadu2_m128(g, c), dh = _mm256_loadu2_m128(h, d);
        const Values ab_low = _mm256_unpacklo_ps(ae, bf), ab_high = _mm256_unpackhi_ps(ae, bf);
        const Values cd_low = _mm256_unpacklo_ps(cg, dh), cd_high = _mm256_unpackhi_ps(cg, dh);
        x = _mm256_shuffle_ps(ab_low, cd_low, _MM_SHUFFLE(1, 0, 1, 0));
        y = _mm256_shuffle_ps(ab_low, cd_low, _MM_SHUFFLE(3, 2, 3, 2));
        z = _mm256_shuffle_ps(ab_high, cd_high, _MM_SHUFFLE(1, 0, 1, 0));
        w = _mm256_shuffle_ps(ab_high, cd_high, _MM_SHUFFLE(3, 2, 3, 2));
    }

    static void deinterleave(Values& firsts, Values& seconds, double a, double b, double c, double d, double e, double f, double g, double h) noexcept {
        // A shuffle works within each 128-bit half, so the pairs are loaded out of order.
        const Values low = _mm256_castpd_ps(_mm256_setr_pd(a, b, e, f)), high = _mm256_castpd_ps(_mm256_setr_pd(c, d, g, h));
        firsts = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
        seconds = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
    }
};

template <>
struct Native<double, 4> {
    using Values = __m256d;
    using Flags = __m256d;

    static Values splat(double value) noexcept { return _mm256_set1_pd(value); }
    static Values load(const double* from) noexcept { return _mm256_loadu_pd(from); }
    static Values of(double a, double b, double c, double d) noexcept { return _mm256_setr_pd(a, b, c, d); }
    static void store(double* to, Values a) noexcept { _mm256_storeu_pd(to, a); }
    static Values add(Values a, Values b) noexcept { return _mm256_add_pd(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm256_sub_pd(a, b); }
    static Values multiply(Values a, Values b) noexcept { return _mm256_mul_pd(a, b); }
    static Values divide(Values a, Values b) noexcept { return _mm256_div_pd(a, b); }
    static Values smaller(Values a, Values b) noexcept { return _mm256_min_pd(a, b); }
    static Values larger(Values a, Values b) noexcept { return _mm256_max_pd(a, b); }
    static Values abs(Values a) noexcept { return _mm256_andnot_pd(splat(-0.0), a); }
    static Values sqrt(Values a) noexcept { return _mm256_sqrt_pd(a); }
    static Flags less(Values a, Values b) noexcept { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
    static Flags at_most(Values a, Values b) noexcept { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
    static Flags both(Flags a, Flags b) noexcept { return _mm256_and_pd(a, b); }
    static Flags either(Flags a, Flags b) noexcept { return _mm256_or_pd(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept { return _mm256_blendv_pd(b, a, m); }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm256_movemask_pd(m)); }
};

template <>
struct Native<std::int32_t, 8> {
    using Values = __m256i;
    using Flags = __m256i;

    static Values splat(std::int32_t value) noexcept { return _mm256_set1_epi32(value); }
    static Values load(const std::int32_t* from) noexcept { return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(from)); }
    static Values truncate(__m256 a) noexcept { return _mm256_cvttps_epi32(a); }
    static __m256 to_float(Values a) noexcept { return _mm256_cvtepi32_ps(a); }
    static void store(std::int32_t* to, Values a) noexcept { _mm256_storeu_si256(reinterpret_cast<__m256i*>(to), a); }
    static Values add(Values a, Values b) noexcept { return _mm256_add_epi32(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm256_sub_epi32(a, b); }
    static Values multiply(Values a, Values b) noexcept { return _mm256_mullo_epi32(a, b); }
    static Values bits_of(__m256 a) noexcept { return _mm256_castps_si256(a); }
    static Values bit_and(Values a, Values b) noexcept { return _mm256_and_si256(a, b); }
    static Values bit_or(Values a, Values b) noexcept { return _mm256_or_si256(a, b); }
    static unsigned sign_bits(Values a) noexcept { return bits(a); }
    static Values shift_right(Values a, int count) noexcept { return _mm256_srai_epi32(a, count); }
    static Flags less(Values a, Values b) noexcept { return _mm256_cmpgt_epi32(b, a); }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm256_movemask_ps(_mm256_castsi256_ps(m))); }

    static void permute(std::uint32_t* to, const std::uint32_t* from, const std::uint8_t* places, std::uint32_t tag) noexcept {
        const Values order = _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(places)));
        const Values packed = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(reinterpret_cast<const Values*>(from)), order);
        _mm256_storeu_si256(reinterpret_cast<Values*>(to), bit_or(packed, splat(static_cast<std::int32_t>(tag))));
    }
};
// clang-format on

} // namespace thwack::detail::inline THWACK_ISA
