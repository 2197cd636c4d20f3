// Geometric vectors in registers: one 3D vector in a register for a single query, or one in each lane for many.
//
// Do not make a local `SimdVec3` const. GCC then keeps it in memory, and copies it in halves, which stalls.
#pragma once

#include "thwack/core/vector.hpp"
#include "thwack/simd/simd.hpp"

namespace thwack::detail::inline THWACK_ISA {

using Float4 = Simd<float, 4>;

// clang-format off
inline Float4 load_xyz(const Vec3<float>& v) noexcept { return {Float4::Ops::of(v.x, v.y, v.z, 0.0F)}; }
inline Float4 load_row(float x, float y, float z, float w) noexcept { return {Float4::Ops::of(x, y, z, w)}; }
inline Float4 load_xyz(const Quat<float>& q) noexcept { return {Float4::Ops::of(q.x, q.y, q.z, q.w)}; }
inline float x_of(Float4 a) noexcept { return Float4::Ops::first(a.values); }
inline Float4 yzx(Float4 a) noexcept { return {Float4::Ops::yzx(a.values)}; }
inline Float4 zxy(Float4 a) noexcept { return {Float4::Ops::zxy(a.values)}; }
inline Float4 cross(Float4 a, Float4 b) noexcept { return yzx(a * yzx(b) - yzx(a) * b); }
inline Vec3<float> to_vec3(Float4 a) noexcept { return {x_of(a), x_of(yzx(a)), x_of(zxy(a))}; }
/// Compares bits, so that NaN differs from every number even under fast-math.
inline auto identical(Float4 a, Float4 b) noexcept { return bits_of(a) == bits_of(b); }
inline bool are_within(float limit, Float4 a, Float4 b) noexcept { return (excess(a, limit) | excess(b, limit)).sign_bits() == 0; }
/// Whether the sign bit of x, y or z is set.
inline bool any_negative(Float4 a) noexcept { return (a.sign_bits() & 7U) != 0; }
/// Each of these three gives its result in x, y and z alike. The sums may differ by their rounding.
inline Float4 sum_xyz(Float4 a) noexcept { return a + yzx(a) + zxy(a); }
inline Float4 min_xyz(Float4 a) noexcept { return smaller(smaller(a, yzx(a)), zxy(a)); }
inline Float4 max_xyz(Float4 a) noexcept { return larger(larger(a, yzx(a)), zxy(a)); }
// clang-format on

template <Scalar T>
T min_lane(Simd<T> a) noexcept {
    T lanes[Simd<T>::width]{};
    a.store(lanes);
    for (const T lane : lanes) lanes[0] = smaller(lanes[0], lane);
    return lanes[0];
}

template <Scalar T>
struct SimdVec2 {
    Simd<T> x, y;

    static SimdVec2 splat(const Vec2<T>& v) noexcept { return {v.x, v.y}; }

    /// Lane i is `at(i)`.
    THWACK_INLINE static SimdVec2 gather(Takes<std::size_t> auto at) noexcept {
        SimdVec2 v{};
        [&]<std::size_t... I>(std::index_sequence<I...>) THWACK_INLINE_LAMBDA {
            using Ops = typename Simd<T>::Ops;
            if constexpr (requires { &Ops::deinterleave; }) { // It loads each pair of floats as one 64-bit value.
                Ops::deinterleave(v.x.values, v.y.values, std::bit_cast<double>(std::array{at(I).x, at(I).y})...);
            } else {
                v = {Ops::of(at(I).x...), Ops::of(at(I).y...)};
            }
        }(std::make_index_sequence<Simd<T>::width>{});
        return v;
    }

    friend SimdVec2 operator-(const SimdVec2& a, const SimdVec2& b) noexcept { return {a.x - b.x, a.y - b.y}; }
};

template <Scalar T>
struct SimdVec3 {
    Simd<T> x, y, z;

    // clang-format off
    THWACK_INLINE friend SimdVec3 operator+(const SimdVec3& a, const SimdVec3& b) noexcept { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    THWACK_INLINE friend SimdVec3 operator-(const SimdVec3& a, const SimdVec3& b) noexcept { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    THWACK_INLINE friend SimdVec3 operator*(const SimdVec3& a, const SimdVec3& b) noexcept { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
    THWACK_INLINE friend SimdVec3 operator+(const SimdVec3& a, Simd<T> b) noexcept { return a + SimdVec3{b, b, b}; }
    THWACK_INLINE friend SimdVec3 operator*(const SimdVec3& a, Simd<T> b) noexcept { return a * SimdVec3{b, b, b}; }
    // clang-format on
};

// clang-format off
template <Scalar T> THWACK_INLINE Simd<T> dot(const SimdVec2<T>& a, const SimdVec2<T>& b) noexcept { return a.x * b.x + a.y * b.y; }
template <Scalar T> THWACK_INLINE Simd<T> cross(const SimdVec2<T>& a, const SimdVec2<T>& b) noexcept { return a.x * b.y - a.y * b.x; }
template <Scalar T> THWACK_INLINE SimdVec3<T> abs(const SimdVec3<T>& a) noexcept { return {abs(a.x), abs(a.y), abs(a.z)}; }
template <Scalar T> THWACK_INLINE SimdVec3<T> clamped_to(T most, const SimdVec3<T>& a) noexcept { return {clamped(a.x, -most, most), clamped(a.y, -most, most), clamped(a.z, -most, most)}; }
template <Scalar T> THWACK_INLINE SimdVec3<T> yzx(const SimdVec3<T>& a) noexcept { return {a.y, a.z, a.x}; }
template <Scalar T> THWACK_INLINE Simd<T> sum_xyz(const SimdVec3<T>& a) noexcept { return a.x + a.y + a.z; }
template <Scalar T> THWACK_INLINE Simd<T> min_component(const SimdVec3<T>& a) noexcept { return smaller(smaller(a.x, a.y), a.z); }
// clang-format on

/// Rows of four numbers, transposed.
template <Scalar T>
struct SimdColumns {
    SimdVec3<T> xyz;
    Simd<T> w;
};

/// Lane i of the columns holds the four numbers that `row(i)` points to.
template <Scalar T, Takes<std::size_t> Row>
THWACK_INLINE SimdColumns<T> load_columns(Row row) noexcept {
    SimdColumns<T> c;
    if constexpr (requires { &Simd<T>::Ops::load_columns; }) {
        [&]<std::size_t... I>(std::index_sequence<I...>) THWACK_INLINE_LAMBDA {
            Simd<T>::Ops::load_columns(c.xyz.x.values, c.xyz.y.values, c.xyz.z.values, c.w.values, row(I)...);
        }(std::make_index_sequence<Simd<T>::width>{});
    } else {
        const auto column = [&](std::size_t k) { return Simd<T>::gather([&](std::size_t i) { return row(i)[k]; }); };
        c = {{column(0), column(1), column(2)}, column(3)};
    }
    return c;
}

} // namespace thwack::detail::inline THWACK_ISA
