// The vector operations on SSE2, which every x86-64 has, and on AVX2. scalar.hpp defines what each one means.
#pragma once

#include "thwack/core/scalar.hpp"

#if THWACK_SIMD_BYTES == 32
#include <immintrin.h>
#else
#include <emmintrin.h>
#endif

namespace thwack::detail::inline THWACK_ISA {

template <Number T, std::size_t N>
struct Native;

// clang-format off
// An intrinsic's name gives the register's width, the operation and the lanes' type, as in _mm256_add_ps.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names
#define THWACK_REAL_OPS(T, Register, mm, si, p) \
    using Values = Register; \
    using Flags = Register; \
    static Values splat(T value) noexcept { return mm##_set1_##p(value); } \
    static Values load(const T* from) noexcept { return mm##_loadu_##p(from); } \
    static Values of(std::same_as<T> auto... lanes) noexcept { return mm##_setr_##p(lanes...); } \
    static void store(T* to, Values a) noexcept { mm##_storeu_##p(to, a); } \
    static Values add(Values a, Values b) noexcept { return mm##_add_##p(a, b); } \
    static Values subtract(Values a, Values b) noexcept { return mm##_sub_##p(a, b); } \
    static Values multiply(Values a, Values b) noexcept { return mm##_mul_##p(a, b); } \
    static Values divide(Values a, Values b) noexcept { return mm##_div_##p(a, b); } \
    static Values smaller(Values a, Values b) noexcept { return mm##_min_##p(a, b); } \
    static Values larger(Values a, Values b) noexcept { return mm##_max_##p(a, b); } \
    static Values abs(Values a) noexcept { return mm##_and_##p(a, mm##_cast##si##_##p(mm##_set1_epi64x(sizeof(T) == 4 ? 0x7fffffff7fffffff : INT64_MAX))); } \
    static Values sqrt(Values a) noexcept { return mm##_sqrt_##p(a); } \
    static Flags both(Flags a, Flags b) noexcept { return mm##_and_##p(a, b); } \
    static Flags either(Flags a, Flags b) noexcept { return mm##_or_##p(a, b); } \
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(mm##_movemask_##p(m)); }

#define THWACK_INTEGER_OPS(Register, Floats, mm, si) \
    using Values = Register; \
    using Flags = Register; \
    static Values splat(std::int32_t value) noexcept { return mm##_set1_epi32(value); } \
    static Values load(const std::int32_t* from) noexcept { return mm##_loadu_##si(reinterpret_cast<const Values*>(from)); } \
    static void store(std::int32_t* to, Values a) noexcept { mm##_storeu_##si(reinterpret_cast<Values*>(to), a); } \
    static Values truncate(Floats a) noexcept { return mm##_cvttps_epi32(a); } \
    static Floats to_float(Values a) noexcept { return mm##_cvtepi32_ps(a); } \
    static Values bits_of(Floats a) noexcept { return mm##_castps_##si(a); } \
    static Values add(Values a, Values b) noexcept { return mm##_add_epi32(a, b); } \
    static Values subtract(Values a, Values b) noexcept { return mm##_sub_epi32(a, b); } \
    static Values bit_and(Values a, Values b) noexcept { return mm##_and_##si(a, b); } \
    static Values bit_or(Values a, Values b) noexcept { return mm##_or_##si(a, b); } \
    static Values shift_right(Values a, int count) noexcept { return mm##_srai_epi32(a, count); } \
    static Flags less(Values a, Values b) noexcept { return mm##_cmpgt_epi32(b, a); } \
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(mm##_movemask_ps(mm##_cast##si##_ps(m))); } \
    static unsigned sign_bits(Values a) noexcept { return bits(a); }
// NOLINTEND(bugprone-macro-parentheses)

template <>
struct Native<float, 4> {
    THWACK_REAL_OPS(float, __m128, _mm, si128, ps)
    static Flags less(Values a, Values b) noexcept { return _mm_cmplt_ps(a, b); }
    static Flags at_most(Values a, Values b) noexcept { return _mm_cmple_ps(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept { return _mm_or_ps(_mm_and_ps(m, a), _mm_andnot_ps(m, b)); }
    static Values masked(Flags m, Values a) noexcept { return _mm_and_ps(m, a); }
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
    THWACK_REAL_OPS(double, __m128d, _mm, si128, pd)
    static Flags less(Values a, Values b) noexcept { return _mm_cmplt_pd(a, b); }
    static Flags at_most(Values a, Values b) noexcept { return _mm_cmple_pd(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept { return _mm_or_pd(_mm_and_pd(m, a), _mm_andnot_pd(m, b)); }
};

template <>
struct Native<std::int32_t, 4> {
    THWACK_INTEGER_OPS(__m128i, __m128, _mm, si128)
    static Flags equal(Values a, Values b) noexcept { return _mm_cmpeq_epi32(a, b); }
    static Flags both(Flags a, Flags b) noexcept { return _mm_and_si128(a, b); }
    static Values multiply(Values a, Values b) noexcept { // SSE2 multiplies only two lanes at a time.
        const Values even = _mm_mul_epu32(a, b), odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
        return _mm_unpacklo_epi32(_mm_shuffle_epi32(even, _MM_SHUFFLE(0, 0, 2, 0)), _mm_shuffle_epi32(odd, _MM_SHUFFLE(0, 0, 2, 0)));
    }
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

#if THWACK_SIMD_BYTES == 32
template <>
struct Native<float, 8> {
    THWACK_REAL_OPS(float, __m256, _mm256, si256, ps)
    static Flags less(Values a, Values b) noexcept { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
    static Flags at_most(Values a, Values b) noexcept { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
    static Values select(Flags m, Values a, Values b) noexcept { return _mm256_blendv_ps(b, a, m); }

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
    THWACK_REAL_OPS(double, __m256d, _mm256, si256, pd)
    static Flags less(Values a, Values b) noexcept { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
    static Flags at_most(Values a, Values b) noexcept { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
    static Values select(Flags m, Values a, Values b) noexcept { return _mm256_blendv_pd(b, a, m); }
};

template <>
struct Native<std::int32_t, 8> {
    THWACK_INTEGER_OPS(__m256i, __m256, _mm256, si256)
    static Values multiply(Values a, Values b) noexcept { return _mm256_mullo_epi32(a, b); }

    static void permute(std::uint32_t* to, const std::uint32_t* from, const std::uint8_t* places, std::uint32_t tag) noexcept {
        const Values order = _mm256_cvtepu8_epi32(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(places)));
        const Values packed = _mm256_permutevar8x32_epi32(_mm256_loadu_si256(reinterpret_cast<const Values*>(from)), order);
        _mm256_storeu_si256(reinterpret_cast<Values*>(to), add(packed, splat(static_cast<std::int32_t>(tag))));
    }
};
#endif
// clang-format on

#undef THWACK_REAL_OPS
#undef THWACK_INTEGER_OPS

} // namespace thwack::detail::inline THWACK_ISA
