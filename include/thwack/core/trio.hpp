// One float vector in one register. Where `Lanes` does one sum for many entities, this speeds up a single query.
//
// Every operation rounds as IEEE 754 says, so the SSE2, NEON and plain forms give the same bits.
#pragma once

#include "thwack/core/validity.hpp"

#if defined(THWACK_LANES_SSE2) || defined(THWACK_LANES_AVX2)
#include <emmintrin.h>
#elif defined(THWACK_LANES_NEON)
#include <arm_neon.h>
#endif

#include <cmath>
#include <cstring>

namespace thwack::detail::inline THWACK_ISA {

// clang-format off
#if defined(THWACK_LANES_SSE2) || defined(THWACK_LANES_AVX2)

struct Trio {
    __m128 v;

    static Trio of(const Quat<float>& q) noexcept { return {_mm_setr_ps(q.x, q.y, q.z, q.w)}; }
    static Trio of(const Vec3<float>& p) noexcept {
        double xy = 0; // One load for two.
        std::memcpy(&xy, &p, sizeof(xy));
        return {_mm_movelh_ps(_mm_castpd_ps(_mm_set_sd(xy)), _mm_set_ss(p.z))};
    }
    static Trio all(float value) noexcept { return {_mm_set1_ps(value)}; }
    [[nodiscard]] float x() const noexcept { return _mm_cvtss_f32(v); }
    [[nodiscard]] Trio yzx() const noexcept { return {_mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(v), 0xc9))}; }
    [[nodiscard]] Trio zxy() const noexcept { return {_mm_castsi128_ps(_mm_shuffle_epi32(_mm_castps_si128(v), 0xd2))}; }
    [[nodiscard]] bool any_sign_bit() const noexcept { return (_mm_movemask_ps(v) & 7) != 0; }
};

inline Trio operator+(Trio a, Trio b) noexcept { return {_mm_add_ps(a.v, b.v)}; }
inline Trio operator-(Trio a, Trio b) noexcept { return {_mm_sub_ps(a.v, b.v)}; }
inline Trio operator*(Trio a, Trio b) noexcept { return {_mm_mul_ps(a.v, b.v)}; }
inline Trio operator/(Trio a, Trio b) noexcept { return {_mm_div_ps(a.v, b.v)}; }
inline Trio smaller(Trio a, Trio b) noexcept { return {_mm_min_ps(a.v, b.v)}; }
inline Trio larger(Trio a, Trio b) noexcept { return {_mm_max_ps(a.v, b.v)}; }
inline Trio magnitude(Trio a) noexcept { return {_mm_and_ps(a.v, _mm_castsi128_ps(_mm_set1_epi32(0x7fffffff)))}; }
inline Trio flipped_by(Trio a, Trio sign) noexcept { return {_mm_xor_ps(a.v, _mm_xor_ps(sign.v, magnitude(sign).v))}; }
inline Trio one_if_less(Trio a, Trio b) noexcept { return {_mm_and_ps(_mm_cmplt_ps(a.v, b.v), _mm_set1_ps(1))}; }

#elif defined(THWACK_LANES_NEON)

struct Trio {
    float32x4_t v;

    static Trio of(const Quat<float>& q) noexcept { return of(Vec3<float>(q.x, q.y, q.z)); }
    static Trio of(const Vec3<float>& p) noexcept { return {vcombine_f32(vld1_f32(&p.x), vdup_n_f32(p.z))}; }
    static Trio all(float value) noexcept { return {vdupq_n_f32(value)}; }
    [[nodiscard]] float x() const noexcept { return vgetq_lane_f32(v, 0); }
    [[nodiscard]] Trio yzx() const noexcept { return {vcopyq_laneq_f32(vextq_f32(v, v, 1), 2, v, 0)}; }
    [[nodiscard]] Trio zxy() const noexcept { return {vcopyq_laneq_f32(vextq_f32(v, v, 3), 0, v, 2)}; }
    [[nodiscard]] bool any_sign_bit() const noexcept { return vminvq_s32(vsetq_lane_s32(0, vreinterpretq_s32_f32(v), 3)) < 0; }
};

inline Trio operator+(Trio a, Trio b) noexcept { return {vaddq_f32(a.v, b.v)}; }
inline Trio operator-(Trio a, Trio b) noexcept { return {vsubq_f32(a.v, b.v)}; }
inline Trio operator*(Trio a, Trio b) noexcept { return {vmulq_f32(a.v, b.v)}; }
inline Trio operator/(Trio a, Trio b) noexcept { return {vdivq_f32(a.v, b.v)}; }
inline Trio smaller(Trio a, Trio b) noexcept { return {vbslq_f32(vcltq_f32(a.v, b.v), a.v, b.v)}; }
inline Trio larger(Trio a, Trio b) noexcept { return {vbslq_f32(vcltq_f32(b.v, a.v), a.v, b.v)}; }
inline Trio magnitude(Trio a) noexcept { return {vabsq_f32(a.v)}; }
inline Trio flipped_by(Trio a, Trio sign) noexcept { return {vbslq_f32(vcltzq_s32(vreinterpretq_s32_f32(sign.v)), vnegq_f32(a.v), a.v)}; }
inline Trio one_if_less(Trio a, Trio b) noexcept { return {vbslq_f32(vcltq_f32(a.v, b.v), vdupq_n_f32(1), vdupq_n_f32(0))}; }

#else

/// The meaning that the other forms must match.
struct Trio {
    float first, second, third;

    static Trio of(const Quat<float>& q) noexcept { return {q.x, q.y, q.z}; }
    static Trio of(const Vec3<float>& p) noexcept { return {p.x, p.y, p.z}; }
    static Trio all(float value) noexcept { return {value, value, value}; }
    [[nodiscard]] float x() const noexcept { return first; }
    [[nodiscard]] Trio yzx() const noexcept { return {second, third, first}; }
    [[nodiscard]] Trio zxy() const noexcept { return {third, first, second}; }
    [[nodiscard]] bool any_sign_bit() const noexcept { return ((bits_of(first) | bits_of(second) | bits_of(third)) & sign_bit<float>) != 0; }
};

template <std::invocable<float, float> F>
Trio each(Trio a, Trio b, F f) noexcept { return {f(a.first, b.first), f(a.second, b.second), f(a.third, b.third)}; }

inline Trio operator+(Trio a, Trio b) noexcept { return each(a, b, [](float p, float q) { return p + q; }); }
inline Trio operator-(Trio a, Trio b) noexcept { return each(a, b, [](float p, float q) { return p - q; }); }
inline Trio operator*(Trio a, Trio b) noexcept { return each(a, b, [](float p, float q) { return p * q; }); }
inline Trio operator/(Trio a, Trio b) noexcept { return each(a, b, [](float p, float q) { return p / q; }); }
inline Trio smaller(Trio a, Trio b) noexcept { return each(a, b, [](float p, float q) { return smaller(p, q); }); }
inline Trio larger(Trio a, Trio b) noexcept { return each(a, b, [](float p, float q) { return larger(p, q); }); }
inline Trio magnitude(Trio a) noexcept { return {std::abs(a.first), std::abs(a.second), std::abs(a.third)}; }
inline Trio flipped_by(Trio a, Trio sign) noexcept { return each(a, sign, [](float p, float q) { return std::signbit(q) ? -p : p; }); }
inline Trio one_if_less(Trio a, Trio b) noexcept { return each(a, b, [](float p, float q) { return p < q ? 1.0F : 0.0F; }); }

#endif
// clang-format on

[[nodiscard]] THWACK_INLINE Vec3<float> vector_of(Trio a) noexcept {
    return {a.x(), a.yzx().x(), a.zxy().x()};
}

/// x + y + z in every place, each summed from its own.
[[nodiscard]] THWACK_INLINE Trio total(Trio a) noexcept {
    return a + a.yzx() + a.zxy();
}

} // namespace thwack::detail::inline THWACK_ISA
