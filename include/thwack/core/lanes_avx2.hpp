// Lanes on AVX2.
#pragma once

#include "thwack/core/scalar.hpp"

#ifdef THWACK_LANES_AVX2

#include <immintrin.h>

#include <cstddef>

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T>
struct Native;

template <>
struct Native<float> {
    using Values = __m256;
    using Flags = __m256;
    static constexpr std::size_t width = 8;

    static Values all(float value) noexcept { return _mm256_set1_ps(value); }
    static Values load(const float* from) noexcept { return _mm256_loadu_ps(from); }
    static Values of(float a, float b, float c, float d, float e, float f, float g, float h) noexcept {
        return _mm256_setr_ps(a, b, c, d, e, f, g, h);
    }
    static void store(float* to, Values a) noexcept { _mm256_storeu_ps(to, a); }
    static Values add(Values a, Values b) noexcept { return _mm256_add_ps(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm256_sub_ps(a, b); }
    static Values multiply(Values a, Values b) noexcept { return _mm256_mul_ps(a, b); }
    static Values divide(Values a, Values b) noexcept { return _mm256_div_ps(a, b); }
    static Values smaller(Values a, Values b) noexcept { return _mm256_min_ps(a, b); }
    static Values larger(Values a, Values b) noexcept { return _mm256_max_ps(a, b); }
    static Values magnitude(Values a) noexcept { return _mm256_andnot_ps(all(-0.0F), a); }
    static Values root(Values a) noexcept { return _mm256_sqrt_ps(a); }
    static Flags less(Values a, Values b) noexcept { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
    static Flags at_most(Values a, Values b) noexcept { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
    static Flags both(Flags a, Flags b) noexcept { return _mm256_and_ps(a, b); }
    static Flags either(Flags a, Flags b) noexcept { return _mm256_or_ps(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept { return _mm256_blendv_ps(b, a, m); }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm256_movemask_ps(m)); }

    /// Parts pairs of floats, each loaded whole as a double's bits, into their firsts and seconds.
    static void unzip(Values& firsts, Values& seconds, double a, double b, double c, double d, double e, double f,
                      double g, double h) noexcept {
        const Values low = _mm256_castpd_ps(_mm256_setr_pd(a, b, e, f)); // A shuffle keeps to its half of the register.
        const Values high = _mm256_castpd_ps(_mm256_setr_pd(c, d, g, h));
        firsts = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
        seconds = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
    }
};

template <>
struct Native<double> {
    using Values = __m256d;
    using Flags = __m256d;
    static constexpr std::size_t width = 4;

    static Values all(double value) noexcept { return _mm256_set1_pd(value); }
    static Values load(const double* from) noexcept { return _mm256_loadu_pd(from); }
    static Values of(double a, double b, double c, double d) noexcept { return _mm256_setr_pd(a, b, c, d); }
    static void store(double* to, Values a) noexcept { _mm256_storeu_pd(to, a); }
    static Values add(Values a, Values b) noexcept { return _mm256_add_pd(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm256_sub_pd(a, b); }
    static Values multiply(Values a, Values b) noexcept { return _mm256_mul_pd(a, b); }
    static Values divide(Values a, Values b) noexcept { return _mm256_div_pd(a, b); }
    static Values smaller(Values a, Values b) noexcept { return _mm256_min_pd(a, b); }
    static Values larger(Values a, Values b) noexcept { return _mm256_max_pd(a, b); }
    static Values magnitude(Values a) noexcept { return _mm256_andnot_pd(all(-0.0), a); }
    static Values root(Values a) noexcept { return _mm256_sqrt_pd(a); }
    static Flags less(Values a, Values b) noexcept { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
    static Flags at_most(Values a, Values b) noexcept { return _mm256_cmp_pd(a, b, _CMP_LE_OQ); }
    static Flags both(Flags a, Flags b) noexcept { return _mm256_and_pd(a, b); }
    static Flags either(Flags a, Flags b) noexcept { return _mm256_or_pd(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept { return _mm256_blendv_pd(b, a, m); }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm256_movemask_pd(m)); }
};

} // namespace thwack::detail::inline THWACK_ISA

#endif
