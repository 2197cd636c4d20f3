// Lanes on SSE2, which every x86-64 has.
#pragma once

#include "thwack/core/scalar.hpp"

#ifdef THWACK_LANES_SSE2

#include <emmintrin.h>

#include <cstddef>

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T>
struct Native;

template <>
struct Native<float> {
    using Values = __m128;
    using Flags = __m128;
    static constexpr std::size_t width = 4;

    static Values all(float value) noexcept { return _mm_set1_ps(value); }
    static Values load(const float* from) noexcept { return _mm_loadu_ps(from); }
    static Values of(float a, float b, float c, float d) noexcept { return _mm_setr_ps(a, b, c, d); }
    static void store(float* to, Values a) noexcept { _mm_storeu_ps(to, a); }
    static Values add(Values a, Values b) noexcept { return _mm_add_ps(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm_sub_ps(a, b); }
    static Values multiply(Values a, Values b) noexcept { return _mm_mul_ps(a, b); }
    static Values divide(Values a, Values b) noexcept { return _mm_div_ps(a, b); }
    static Values smaller(Values a, Values b) noexcept { return _mm_min_ps(a, b); }
    static Values larger(Values a, Values b) noexcept { return _mm_max_ps(a, b); }
    static Values magnitude(Values a) noexcept { return _mm_andnot_ps(all(-0.0F), a); }
    static Values root(Values a) noexcept { return _mm_sqrt_ps(a); }
    static Flags less(Values a, Values b) noexcept { return _mm_cmplt_ps(a, b); }
    static Flags at_most(Values a, Values b) noexcept { return _mm_cmple_ps(a, b); }
    static Flags both(Flags a, Flags b) noexcept { return _mm_and_ps(a, b); }
    static Flags either(Flags a, Flags b) noexcept { return _mm_or_ps(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept {
        return _mm_or_ps(_mm_and_ps(m, a), _mm_andnot_ps(m, b));
    }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm_movemask_ps(m)); }

    /// Parts pairs of floats, each loaded whole as a double's bits, into their firsts and seconds.
    static void unzip(Values& firsts, Values& seconds, double a, double b, double c, double d) noexcept {
        const Values low = _mm_castpd_ps(_mm_setr_pd(a, b));
        const Values high = _mm_castpd_ps(_mm_setr_pd(c, d));
        firsts = _mm_shuffle_ps(low, high, _MM_SHUFFLE(2, 0, 2, 0));
        seconds = _mm_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1));
    }
};

template <>
struct Native<double> {
    using Values = __m128d;
    using Flags = __m128d;
    static constexpr std::size_t width = 2;

    static Values all(double value) noexcept { return _mm_set1_pd(value); }
    static Values load(const double* from) noexcept { return _mm_loadu_pd(from); }
    static Values of(double a, double b) noexcept { return _mm_setr_pd(a, b); }
    static void store(double* to, Values a) noexcept { _mm_storeu_pd(to, a); }
    static Values add(Values a, Values b) noexcept { return _mm_add_pd(a, b); }
    static Values subtract(Values a, Values b) noexcept { return _mm_sub_pd(a, b); }
    static Values multiply(Values a, Values b) noexcept { return _mm_mul_pd(a, b); }
    static Values divide(Values a, Values b) noexcept { return _mm_div_pd(a, b); }
    static Values smaller(Values a, Values b) noexcept { return _mm_min_pd(a, b); }
    static Values larger(Values a, Values b) noexcept { return _mm_max_pd(a, b); }
    static Values magnitude(Values a) noexcept { return _mm_andnot_pd(all(-0.0), a); }
    static Values root(Values a) noexcept { return _mm_sqrt_pd(a); }
    static Flags less(Values a, Values b) noexcept { return _mm_cmplt_pd(a, b); }
    static Flags at_most(Values a, Values b) noexcept { return _mm_cmple_pd(a, b); }
    static Flags both(Flags a, Flags b) noexcept { return _mm_and_pd(a, b); }
    static Flags either(Flags a, Flags b) noexcept { return _mm_or_pd(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept {
        return _mm_or_pd(_mm_and_pd(m, a), _mm_andnot_pd(m, b));
    }
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(_mm_movemask_pd(m)); }
};

} // namespace thwack::detail::inline THWACK_ISA

#endif
