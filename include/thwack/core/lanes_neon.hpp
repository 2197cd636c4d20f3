// Lanes on AArch64's NEON.
#pragma once

#include "thwack/core/scalar.hpp"

#ifdef THWACK_LANES_NEON

#include <arm_neon.h>

#include <array>
#include <cstddef>
#include <cstdint>

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T>
struct Native;

// NEON's own minimum and maximum treat NaN and -0 unlike the other forms, so these compare and select.
template <>
struct Native<float> {
    using Values = float32x4_t;
    using Flags = uint32x4_t;
    static constexpr std::size_t width = 4;

    static Values all(float value) noexcept { return vdupq_n_f32(value); }
    static Values load(const float* from) noexcept { return vld1q_f32(from); }
    static Values of(float a, float b, float c, float d) noexcept { return load(std::array{a, b, c, d}.data()); }
    static void store(float* to, Values a) noexcept { vst1q_f32(to, a); }
    static Values add(Values a, Values b) noexcept { return vaddq_f32(a, b); }
    static Values subtract(Values a, Values b) noexcept { return vsubq_f32(a, b); }
    static Values multiply(Values a, Values b) noexcept { return vmulq_f32(a, b); }
    static Values divide(Values a, Values b) noexcept { return vdivq_f32(a, b); }
    static Values smaller(Values a, Values b) noexcept { return select(less(a, b), a, b); }
    static Values larger(Values a, Values b) noexcept { return select(less(b, a), a, b); }
    static Values magnitude(Values a) noexcept { return vabsq_f32(a); }
    static Values root(Values a) noexcept { return vsqrtq_f32(a); }
    static Flags less(Values a, Values b) noexcept { return vcltq_f32(a, b); }
    static Flags at_most(Values a, Values b) noexcept { return vcleq_f32(a, b); }
    static Flags both(Flags a, Flags b) noexcept { return vandq_u32(a, b); }
    static Flags either(Flags a, Flags b) noexcept { return vorrq_u32(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept { return vbslq_f32(m, a, b); }
    static unsigned bits(Flags m) noexcept {
        static constexpr std::array<std::uint32_t, width> weights{1, 2, 4, 8};
        return vaddvq_u32(vandq_u32(m, vld1q_u32(weights.data())));
    }
};

template <>
struct Native<double> {
    using Values = float64x2_t;
    using Flags = uint64x2_t;
    static constexpr std::size_t width = 2;

    static Values all(double value) noexcept { return vdupq_n_f64(value); }
    static Values load(const double* from) noexcept { return vld1q_f64(from); }
    static Values of(double a, double b) noexcept { return load(std::array{a, b}.data()); }
    static void store(double* to, Values a) noexcept { vst1q_f64(to, a); }
    static Values add(Values a, Values b) noexcept { return vaddq_f64(a, b); }
    static Values subtract(Values a, Values b) noexcept { return vsubq_f64(a, b); }
    static Values multiply(Values a, Values b) noexcept { return vmulq_f64(a, b); }
    static Values divide(Values a, Values b) noexcept { return vdivq_f64(a, b); }
    static Values smaller(Values a, Values b) noexcept { return select(less(a, b), a, b); }
    static Values larger(Values a, Values b) noexcept { return select(less(b, a), a, b); }
    static Values magnitude(Values a) noexcept { return vabsq_f64(a); }
    static Values root(Values a) noexcept { return vsqrtq_f64(a); }
    static Flags less(Values a, Values b) noexcept { return vcltq_f64(a, b); }
    static Flags at_most(Values a, Values b) noexcept { return vcleq_f64(a, b); }
    static Flags both(Flags a, Flags b) noexcept { return vandq_u64(a, b); }
    static Flags either(Flags a, Flags b) noexcept { return vorrq_u64(a, b); }
    static Values select(Flags m, Values a, Values b) noexcept { return vbslq_f64(m, a, b); }
    static unsigned bits(Flags m) noexcept {
        static constexpr std::array<std::uint64_t, width> weights{1, 2};
        return static_cast<unsigned>(vaddvq_u64(vandq_u64(m, vld1q_u64(weights.data()))));
    }
};

} // namespace thwack::detail::inline THWACK_ISA

#endif
