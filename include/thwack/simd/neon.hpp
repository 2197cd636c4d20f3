// The vector operations on AArch64's NEON. scalar.hpp defines what each one means.
//
// NEON's own minimum and maximum treat NaN and -0 unlike the other forms, so `smaller` and `larger` compare and select.
#pragma once

#include "thwack/core/scalar.hpp"

#include <arm_neon.h>

namespace thwack::detail::inline THWACK_ISA {

template <Number T, std::size_t N>
struct Native;

/// The bit that each lane has in a mask.
template <std::unsigned_integral T>
inline constexpr std::array<T, 8> lane_bits{1, 2, 4, 8, 16, 32, 64, 128};

// clang-format off
// An intrinsic's name ends with the lanes' type: f32 or f64 for numbers, and u32 or u64 for flags.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of names
#define THWACK_REAL_OPS(T, size, width) \
    using Values = float##size##x##width##_t; \
    using Flags = uint##size##x##width##_t; \
    static Values splat(T value) noexcept { return vdupq_n_f##size(value); } \
    static Values load(const T* from) noexcept { return vld1q_f##size(from); } \
    static Values of(std::same_as<T> auto... lanes) noexcept { return load(std::array{lanes...}.data()); } \
    static void store(T* to, Values a) noexcept { vst1q_f##size(to, a); } \
    static Values add(Values a, Values b) noexcept { return vaddq_f##size(a, b); } \
    static Values subtract(Values a, Values b) noexcept { return vsubq_f##size(a, b); } \
    static Values multiply(Values a, Values b) noexcept { return vmulq_f##size(a, b); } \
    static Values divide(Values a, Values b) noexcept { return vdivq_f##size(a, b); } \
    static Values smaller(Values a, Values b) noexcept { return select(less(a, b), a, b); } \
    static Values larger(Values a, Values b) noexcept { return select(less(b, a), a, b); } \
    static Values abs(Values a) noexcept { return vabsq_f##size(a); } \
    static Values sqrt(Values a) noexcept { return vsqrtq_f##size(a); } \
    static Flags less(Values a, Values b) noexcept { return vcltq_f##size(a, b); } \
    static Flags at_most(Values a, Values b) noexcept { return vcleq_f##size(a, b); } \
    static Flags both(Flags a, Flags b) noexcept { return vandq_u##size(a, b); } \
    static Flags either(Flags a, Flags b) noexcept { return vorrq_u##size(a, b); } \
    static Values select(Flags m, Values a, Values b) noexcept { return vbslq_f##size(m, a, b); } \
    static unsigned bits(Flags m) noexcept { return static_cast<unsigned>(vaddvq_u##size(both(m, vld1q_u##size(lane_bits<std::uint##size##_t>.data())))); }
// NOLINTEND(bugprone-macro-parentheses)

template <>
struct Native<float, 4> {
    THWACK_REAL_OPS(float, 32, 4)
    static Flags negative(Values a) noexcept { return vcltzq_s32(vreinterpretq_s32_f32(a)); }
    static Values masked(Flags m, Values a) noexcept { return select(m, a, splat(0)); }
    static unsigned sign_bits(Values a) noexcept { return bits(negative(a)); }
    static Values flip_sign(Values a, Values by) noexcept { return select(negative(by), vnegq_f32(a), a); }
    static float first(Values a) noexcept { return vgetq_lane_f32(a, 0); }
    static Values yzx(Values a) noexcept { return vcopyq_laneq_f32(vextq_f32(a, a, 1), 2, a, 0); }
    static Values zxy(Values a) noexcept { return vcopyq_laneq_f32(vextq_f32(a, a, 3), 0, a, 2); }

    static void load_columns(Values& x, Values& y, Values& z, Values& w, const float* a, const float* b, const float* c, const float* d) noexcept {
        const Values ac_low = vzip1q_f32(load(a), load(c)), ac_high = vzip2q_f32(load(a), load(c));
        const Values bd_low = vzip1q_f32(load(b), load(d)), bd_high = vzip2q_f32(load(b), load(d));
        x = vzip1q_f32(ac_low, bd_low);
        y = vzip2q_f32(ac_low, bd_low);
        z = vzip1q_f32(ac_high, bd_high);
        w = vzip2q_f32(ac_high, bd_high);
    }
};

template <>
struct Native<double, 2> {
    THWACK_REAL_OPS(double, 64, 2)
};

// Integer lanes wrap, so their arithmetic is unsigned: compilers assume that signed lanes do not overflow.
template <>
struct Native<std::int32_t, 4> {
    using Values = uint32x4_t;
    using Flags = uint32x4_t;

    static Values splat(std::int32_t value) noexcept { return vreinterpretq_u32_s32(vdupq_n_s32(value)); }
    static Values load(const std::int32_t* from) noexcept { return vreinterpretq_u32_s32(vld1q_s32(from)); }
    static Values truncate(float32x4_t a) noexcept { return vreinterpretq_u32_s32(vcvtq_s32_f32(a)); }
    static float32x4_t to_float(Values a) noexcept { return vcvtq_f32_s32(vreinterpretq_s32_u32(a)); }
    static void store(std::int32_t* to, Values a) noexcept { vst1q_s32(to, vreinterpretq_s32_u32(a)); }
    static Values add(Values a, Values b) noexcept { return vaddq_u32(a, b); }
    static Values subtract(Values a, Values b) noexcept { return vsubq_u32(a, b); }
    static Values multiply(Values a, Values b) noexcept { return vmulq_u32(a, b); }
    static Values bits_of(float32x4_t a) noexcept { return vreinterpretq_u32_f32(a); }
    static Values bit_and(Values a, Values b) noexcept { return vandq_u32(a, b); }
    static Values bit_or(Values a, Values b) noexcept { return vorrq_u32(a, b); }
    static unsigned sign_bits(Values a) noexcept { return bits(less(a, splat(0))); }
    static Values shift_right(Values a, int count) noexcept { return vreinterpretq_u32_s32(vshlq_s32(vreinterpretq_s32_u32(a), vdupq_n_s32(-count))); }
    static Flags less(Values a, Values b) noexcept { return vcltq_s32(vreinterpretq_s32_u32(a), vreinterpretq_s32_u32(b)); }
    static Flags equal(Values a, Values b) noexcept { return vceqq_u32(a, b); }
    static Flags both(Flags a, Flags b) noexcept { return vandq_u32(a, b); }
    static unsigned bits(Flags m) noexcept { return Native<float, 4>::bits(m); }
};

template <>
struct Native<std::int16_t, 8> {
    using Values = int16x8_t;
    using Flags = uint16x8_t;

    static Values splat(std::int16_t value) noexcept { return vdupq_n_s16(value); }
    static Values load(const std::int16_t* from) noexcept { return vld1q_s16(from); }
    static Values load_high_bytes(const std::uint8_t* from) noexcept { return vreinterpretq_s16_u16(vshll_n_u8(vld1_u8(from), 8)); }
    static Values add(Values a, Values b) noexcept { return vreinterpretq_s16_u16(vaddq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b))); }
    static Values subtract(Values a, Values b) noexcept { return vreinterpretq_s16_u16(vsubq_u16(vreinterpretq_u16_s16(a), vreinterpretq_u16_s16(b))); }
    static Values add_saturated(Values a, Values b) noexcept { return vqaddq_s16(a, b); }
    static Values multiply_high(Values a, Values b) noexcept {
        return vuzp2q_s16(vreinterpretq_s16_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b))), vreinterpretq_s16_s32(vmull_high_s16(a, b)));
    }
    static Values smaller(Values a, Values b) noexcept { return vminq_s16(a, b); }
    static Values larger(Values a, Values b) noexcept { return vmaxq_s16(a, b); }
    static Flags less(Values a, Values b) noexcept { return vcltq_s16(a, b); }
    static Flags equal(Values a, Values b) noexcept { return vceqq_s16(a, b); }
    static unsigned bits(Flags m) noexcept { return vaddvq_u16(vandq_u16(m, vld1q_u16(lane_bits<std::uint16_t>.data()))); }
};
// clang-format on

#undef THWACK_REAL_OPS

} // namespace thwack::detail::inline THWACK_ISA
