// The narrow phase, in integers: a rock against another rock, an exclusion or an obstacle.
//
// Layouts depend on every rounding, which is conservative: it may reject a clear position, but never accepts a bad one.
// Coordinates are within 2^24 steps and radii within 2^29, so every sum of products below fits in 64 bits.
#pragma once

#include "thwack/field/detail/lattice.hpp"
#include "thwack/simd/simd.hpp"

#include <cstdlib>

namespace thwack::detail::inline THWACK_ISA {

/// A length fits in this many bits of coarse steps, so a sum of three squares fits in 64.
inline constexpr int coarse_bits = 29;
/// In steps: more than a distance can lose when each of its ends is rounded by a step on all three axes.
inline constexpr std::int64_t distance_margin = 4;

/// A rock on the lattice: a sphere of its mean radius and, under `Spacing::hitbox`, an oriented box (OBB).
struct LatticeRock {
    Int3 center{};
    std::int64_t radius = 0;          ///< The mean radius.
    std::int64_t bounding_radius = 0; ///< Encloses both the sphere and the box.
    Int3 half_extents{};              ///< Along `axes`.
    std::array<Int3, 3> axes{};       ///< Unit vectors, in fixed point.
};

/// An exclusion sphere. One that is huge or far away would overflow the lattice, so it is measured in coarser steps.
struct Exclusion {
    Int3 center;         ///< Within 2^29 coarse steps of the origin.
    std::int64_t radius; ///< In coarse steps, padded for the rounding of its own centre and the rock's.
    int shift;           ///< A coarse step is 2^shift steps. The cap of 32 already shifts out all of a rock's bits.
};

[[nodiscard]] inline Int3 abs(const Int3& v) noexcept {
    return {std::abs(v[0]), std::abs(v[1]), std::abs(v[2])};
}

[[nodiscard]] constexpr std::int64_t dot(const Int3& a, const Int3& b) noexcept {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

[[nodiscard]] constexpr Int3 offset_between(const Int3& from, const Int3& to) noexcept {
    return {to[0] - from[0], to[1] - from[1], to[2] - from[2]};
}

/// The x, y, z and w of a unit quaternion.
using FixedQuat = std::array<Fixed, 4>;

/// The columns of a quaternion's rotation matrix.
[[nodiscard]] THWACK_INLINE std::array<Int3, 3> axes_of(const FixedQuat& q) noexcept {
    const auto [x, y, z, w] = q;
    const auto twice = [](std::int64_t products) { return products >> (fixed_bits - 1); };
    return {{{fixed_one - twice(y * y + z * z), twice(x * y + w * z), twice(x * z - w * y)},
             {twice(x * y - w * z), fixed_one - twice(x * x + z * z), twice(y * z + w * x)},
             {twice(x * z + w * y), twice(y * z - w * x), fixed_one - twice(x * x + y * y)}}};
}

/// Rotates a vector from the world's axes to the rock's.
[[nodiscard]] THWACK_INLINE Int3 to_local(const LatticeRock& rock, const Int3& v) noexcept {
    return {dot(rock.axes[0], v) >> fixed_bits, dot(rock.axes[1], v) >> fixed_bits, dot(rock.axes[2], v) >> fixed_bits};
}

/// A rock's centre in coarse steps, rounded down.
[[nodiscard]] constexpr Int3 coarse_center(const LatticeRock& rock, int shift) noexcept {
    return {rock.center[0] >> shift, rock.center[1] >> shift, rock.center[2] >> shift};
}

/// A margin in steps for integer rounding, and for how far a corner moves when a box's quaternion is rounded to float.
[[nodiscard]] constexpr std::int64_t rounding_margin(std::int64_t bounding_radius) noexcept {
    return distance_margin + (bounding_radius >> 20);
}

/// Whether two boxes are `gap` apart along one of their 15 separating axes. This is Gottschalk, Lin and Manocha's OBB
/// test, as in Ericson, Real-Time Collision Detection, 4.4.1.
[[nodiscard]] inline bool boxes_apart(const LatticeRock& a, const LatticeRock& b, std::int64_t gap) noexcept {
    const std::int64_t margin = rounding_margin(a.bounding_radius + b.bounding_radius);
    const Int3 offset = offset_between(a.center, b.center);
    const Int3 along_a = to_local(a, offset), along_b = to_local(b, offset);
    const Int3 &ha = a.half_extents, &hb = b.half_extents;

    // The face normals of a, then those of b. r[i][j] is the cosine between axis i of a and axis j of b.
    std::array<Int3, 3> r{}, abs_r{};
    THWACK_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        r[i] = to_local(b, a.axes[i]);
        abs_r[i] = abs(r[i]);
        if (std::abs(along_a[i]) - ha[i] - (dot(hb, abs_r[i]) >> fixed_bits) >= gap + margin) return true;
    }
    THWACK_UNROLL
    for (std::size_t j = 0; j < 3; ++j) {
        const std::int64_t extent = dot(ha, {abs_r[0][j], abs_r[1][j], abs_r[2][j]}) >> fixed_bits;
        if (std::abs(along_b[j]) - hb[j] - extent >= gap + margin) return true;
    }

    // The cross product of axis i of a with axis j of b.
    constexpr std::array<std::size_t, 4> next{1, 2, 0, 1};
    THWACK_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        THWACK_UNROLL
        for (std::size_t j = 0; j < 3; ++j) {
            const std::size_t i1 = next[i], i2 = next[i + 1], j1 = next[j], j2 = next[j + 1];
            const std::int64_t distance = std::abs(along_a[i2] * r[i1][j] - along_a[i1] * r[i2][j]);
            const std::int64_t extents =
                ha[i1] * abs_r[i2][j] + ha[i2] * abs_r[i1][j] + hb[j1] * abs_r[i][j2] + hb[j2] * abs_r[i][j1];
            const std::int64_t separation = ((distance - extents) >> fixed_bits) - margin;
            if (separation <= 0) continue;
            // The cross product is not normalised, so scale the gap by its length.
            const Fixed axis_length = isqrt(square(r[i1][j]) + square(r[i2][j])) + 1;
            if (separation > fixed_mul(gap, axis_length)) return true;
        }
    }
    return false;
}

/// length / 2^exponent, rounded away from zero.
[[nodiscard]] inline std::int64_t signed_steps(float length, int exponent) noexcept {
    const std::int64_t count = ceil_steps(soft(length), exponent);
    return is_negative(length) ? -count : count;
}

[[nodiscard]] inline Int3 signed_steps(const Vec3<float>& v, int exponent) noexcept {
    return {signed_steps(v.x, exponent), signed_steps(v.y, exponent), signed_steps(v.z, exponent)};
}

/// One coarse step of this sphere is 2^exponent of the game's units.
[[nodiscard]] inline int coarse_exponent(const Sphere& sphere, int step_exponent) noexcept {
    const int size_bits = larger(binary_exponent(soft_max(sphere.center)), binary_exponent(soft(sphere.radius)));
    return larger(step_exponent, size_bits - coarse_bits);
}

[[nodiscard]] inline Exclusion exclusion_of(const Sphere& sphere, int step_exponent) noexcept {
    const int exponent = coarse_exponent(sphere, step_exponent);
    return {signed_steps(sphere.center, exponent), signed_steps(sphere.radius, exponent) + distance_margin,
            smaller(exponent - step_exponent, 32)};
}

/// Whether a rock's sphere or box overlaps an exclusion. The box's test is by its closest point (Ericson, 5.2.5).
[[nodiscard]] THWACK_INLINE bool intrudes(const LatticeRock& rock, const Exclusion& exclusion) noexcept {
    const auto coarse = [shift = exclusion.shift](std::int64_t length) { return (length >> shift) + 1; };
    Int3 offset = offset_between(coarse_center(rock, exclusion.shift), exclusion.center);
    const std::int64_t distance_squared = dot(offset, offset);
    if (distance_squared >= square(exclusion.radius + coarse(rock.bounding_radius))) return false;
    if (distance_squared < square(exclusion.radius + coarse(rock.radius))) return true;

    // Subtract the closest point in world space. In local space, a long offset would magnify the error in the axes.
    const Int3 local = to_local(rock, offset);
    THWACK_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        const std::int64_t half = coarse(rock.half_extents[i]);
        const std::int64_t along = clamped(local[i], -half, half);
        THWACK_UNROLL
        for (std::size_t k = 0; k < 3; ++k) offset[k] -= fixed_mul(along, rock.axes[i][k]);
    }
    const std::int64_t margin = distance_margin + rounding_margin(coarse(rock.bounding_radius));
    return dot(offset, offset) < square(exclusion.radius + margin);
}

/// An oriented box (OBB) that rocks keep a gap from. Its lengths are in the coarse steps of the sphere that encloses
/// the box and its gap, so each fits in 32 bits, and the whole in a cache line.
struct Obstacle {
    std::array<std::int32_t, 3> center, half_extents;
    std::array<std::int32_t, 4> orientation; ///< A `FixedQuat`.
    std::int32_t gap = 0, bounding_radius = 0;
    int shift = 0; ///< A coarse step is 2^shift steps.
};

/// Normalises a quaternion of any length. All zeros is no rotation.
template <Scalar T>
[[nodiscard]] FixedQuat unit_quat(const Quat<T>& q) noexcept {
    const Vec3<float> axis = detail::rounded(Vec3<T>(q.x, q.y, q.z));
    const int exponent = larger(binary_exponent(soft_max(axis)), binary_exponent(soft_prop(q.w))) - fixed_bits;
    const Int3 v = signed_steps(axis, exponent);
    const std::int64_t w = signed_steps(nearest_float(q.w), exponent), length = isqrt(dot(v, v) + w * w);
    if (length == 0) return {0, 0, 0, fixed_one};
    return {v[0] * fixed_one / length, v[1] * fixed_one / length, v[2] * fixed_one / length, w * fixed_one / length};
}

struct BoundedObstacle {
    Obstacle obstacle;
    Sphere bounds; ///< Around the box and its gap, relative to the shell's centre.
};

/// Measures a box on the lattice.
template <Scalar T>
[[nodiscard]] BoundedObstacle obstacle_of(const BasicBox<T>& box, T gap, const Shell& shell) noexcept {
    const auto [center, error] = to_local(shell, detail::rounded(box.center));
    const Vec3<float> size = detail::rounded(box.half_extents);
    const int finest = binary_exponent(soft_max(size)) - coarse_bits;
    const Int3 steps = signed_steps(size, finest);
    const SoftFloat diagonal = soft_scaled(static_cast<std::uint64_t>(isqrt(dot(steps, steps)) + 1), finest);
    const Sphere bounds{center, float_above(diagonal + soft_prop(gap) + error)};

    const int exponent = coarse_exponent(bounds, shell.step_exponent);
    const auto [middle, radius, shift] = exclusion_of(bounds, shell.step_exponent);
    const Int3 half = signed_steps(size, exponent);
    const auto [x, y, z, w] = unit_quat(box.orientation);
    const auto narrow = [](auto... wide) { return std::array{static_cast<std::int32_t>(wide)...}; };
    Obstacle obstacle{narrow(middle[0], middle[1], middle[2]), narrow(half[0], half[1], half[2]), narrow(x, y, z, w)};
    obstacle.gap = static_cast<std::int32_t>(ceil_steps(soft_prop(gap) + error, exponent));
    obstacle.bounding_radius = static_cast<std::int32_t>(radius);
    obstacle.shift = shift;
    return {obstacle, bounds};
}

[[nodiscard]] constexpr Exclusion sphere_around(const Obstacle& obstacle) noexcept {
    return {{obstacle.center[0], obstacle.center[1], obstacle.center[2]}, obstacle.bounding_radius, obstacle.shift};
}

/// Whether a rock's sphere or box is less than the gap from the obstacle, given that it `intrudes` on its sphere.
[[nodiscard]] inline bool breaks_gap(const LatticeRock& rock, const Obstacle& obstacle) noexcept {
    const auto coarse = [shift = obstacle.shift](std::int64_t length) { return (length >> shift) + 1; };
    const Int3 offset = offset_between(sphere_around(obstacle).center, coarse_center(rock, obstacle.shift));
    const auto [x, y, z, w] = obstacle.orientation;
    const std::array<Int3, 3> axes = axes_of({x, y, z, w});
    // The margin covers the rounding of both centres, and the error in the axes, which a long offset magnifies.
    const std::int64_t gap = obstacle.gap + 3 * distance_margin + (dot(abs(offset), {1, 1, 1}) >> lattice_bits);

    // The sphere, by the obstacle's closest point (Ericson, Real-Time Collision Detection, 5.1.4).
    Int3 local{}, outside{};
    THWACK_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        local[i] = dot(axes[i], offset) >> fixed_bits;
        outside[i] = larger(std::abs(local[i]) - obstacle.half_extents[i], 0);
    }
    const std::int64_t reach = coarse(rock.bounding_radius) + gap + rounding_margin(coarse(rock.bounding_radius));
    if (dot(outside, outside) >= square(reach)) return false;
    if (dot(outside, outside) < square(coarse(rock.radius) + gap)) return true;

    // The box, against the part of the obstacle that is within reach. A huge obstacle would need a huge margin.
    LatticeRock part{.bounding_radius = 2 * reach, .axes = axes};
    THWACK_UNROLL
    for (std::size_t i = 0; i < 3; ++i) {
        const std::int64_t low = larger(-obstacle.half_extents[i] - local[i], -reach);
        const std::int64_t high = smaller(obstacle.half_extents[i] - local[i], reach);
        part.half_extents[i] = (high - low) / 2 + 1;
        THWACK_UNROLL
        for (std::size_t k = 0; k < 3; ++k) part.center[k] += fixed_mul((low + high) / 2, axes[i][k]);
    }
    const Int3& half = rock.half_extents;
    const LatticeRock own{.bounding_radius = coarse(rock.bounding_radius),
                          .half_extents = {coarse(half[0]), coarse(half[1]), coarse(half[2])},
                          .axes = rock.axes};
    return !boxes_apart(part, own, gap);
}

} // namespace thwack::detail::inline THWACK_ISA
