// Arithmetic on glm's vectors. Sums are taken in one fixed order, because glm's own vary with its version and settings.
// Each function here is more specialised than glm's of the same name, so it is the one that a call finds.
#pragma once

#include "thwack/core/scalar.hpp"

#include <glm/ext/quaternion_float.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace thwack {

/// `glm::vec2` or `glm::dvec2`.
template <class T>
using Vec2 = glm::vec<2, T, glm::defaultp>;

/// `glm::vec3` or `glm::dvec3`.
template <class T>
using Vec3 = glm::vec<3, T, glm::defaultp>;

/// `Vec2` or `Vec3`.
template <int N, class T>
using VecN = glm::vec<N, T, glm::defaultp>;

/// `glm::quat` or `glm::dquat`.
template <class T>
using Quat = glm::qua<T, glm::defaultp>;

namespace detail::inline THWACK_ISA {

using Vec2d = Vec2<double>;
using Vec3d = Vec3<double>;

/// A grid cell, or a point in fixed point.
using Int3 = Vec3<std::int64_t>;

/// Sets the members by name, because glm's settings reorder the constructor's arguments. A default member initialiser
/// uses `{1, Vec3<T>(0)}` instead, since calling a function there can crash GCC 12.
template <Scalar T>
constexpr Quat<T> make_quat(T x, T y, T z, T w) noexcept {
    Quat<T> q{};
    q.x = x, q.y = y, q.z = z, q.w = w;
    return q;
}

/// Keeps a product out of a fused multiply-add: GCC 12 fuses an adjacent sum and difference despite -ffp-contract=off.
THWACK_INLINE double unfused(double product) noexcept {
#if defined(__FMA__) && defined(__GNUC__) && __GNUC__ == 12
    __asm__("" : "+x"(product));
#endif
    return product;
}

template <Scalar T>
constexpr T dot(T a, T b) noexcept {
    return a * b;
}

template <Scalar T>
constexpr T dot(const Vec2<T>& a, const Vec2<T>& b) noexcept {
    return a.x * b.x + a.y * b.y;
}

template <Number T>
constexpr T dot(const Vec3<T>& a, const Vec3<T>& b) noexcept {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

/// Positive when `b` is anticlockwise of `a`.
template <Scalar T>
constexpr T cross(const Vec2<T>& a, const Vec2<T>& b) noexcept {
    return a.x * b.y - a.y * b.x;
}

/// `a`, crossed with a vector along z.
template <Scalar T>
constexpr Vec2<T> cross(const Vec2<T>& a, T z) noexcept {
    return {a.y * z, -a.x * z};
}

template <Scalar T>
THWACK_INLINE constexpr Vec3<T> cross(const Vec3<T>& a, const Vec3<T>& b) noexcept {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <glm::length_t N, Number T>
THWACK_INLINE constexpr T length_squared(const glm::vec<N, T, glm::defaultp>& v) noexcept {
    return dot(v, v);
}

template <glm::length_t N, Scalar T>
THWACK_INLINE T length(const glm::vec<N, T, glm::defaultp>& v) noexcept {
    return std::sqrt(length_squared(v));
}

template <Number T>
THWACK_INLINE Vec3<T> abs(const Vec3<T>& v) noexcept {
    return {std::abs(v.x), std::abs(v.y), std::abs(v.z)};
}

template <Number T>
THWACK_INLINE constexpr Vec3<T> smaller(const Vec3<T>& a, const Vec3<T>& b) noexcept {
    return {smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
}

template <Number T>
THWACK_INLINE constexpr Vec3<T> larger(const Vec3<T>& a, const Vec3<T>& b) noexcept {
    return {larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z)};
}

template <Number T>
THWACK_INLINE constexpr T min_component(const Vec3<T>& v) noexcept {
    return smaller(smaller(v.x, v.y), v.z);
}

template <Number T>
THWACK_INLINE constexpr T max_component(const Vec3<T>& v) noexcept {
    return larger(larger(v.x, v.y), v.z);
}

/// The nearest point of the solid box at the origin that has these half extents.
THWACK_INLINE Vec3d clamped_to(const Vec3d& half, const Vec3d& point) noexcept {
    return smaller(larger(point, -half), half);
}

THWACK_INLINE Int3 operator>>(const Int3& v, int bits) noexcept {
    return {v.x >> bits, v.y >> bits, v.z >> bits};
}

/// Calls `visit(cell)` for each cell of a block, until it returns false. Returns whether it never did.
THWACK_INLINE bool all_cells(const Int3& first, const Int3& last, Returns<bool, Int3> auto visit) {
    for (std::int64_t z = first.z; z <= last.z; ++z) {
        for (std::int64_t y = first.y; y <= last.y; ++y) {
            for (std::int64_t x = first.x; x <= last.x; ++x)
                if (!visit(Int3{x, y, z})) return false;
        }
    }
    return true;
}

/// The rotation `b`, then `a`.
template <Scalar T>
constexpr Quat<T> product(const Quat<T>& a, const Quat<T>& b) noexcept {
    return make_quat(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
                     a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

} // namespace detail::inline THWACK_ISA
} // namespace thwack
