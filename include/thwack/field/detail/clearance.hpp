// The narrow phase, in integers: a rock against another rock, an exclusion or an obstacle.
//
// Layouts depend on every rounding, which is conservative: it may reject a clear position, but never accepts a bad one.
// Coordinates are within 2^24 steps and radii within 2^29, so every sum of products below fits in 64 bits.
#pragma once

#include "thwack/field/detail/lattice.hpp"
#include "thwack/simd/simd.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A length fits in this many bits of coarse steps, so a sum of three squares fits in 64.
inline constexpr int coarse_bits = 29;
/// In steps: more than a distance can lose when each of its ends is rounded by a step on all three axes.
inline constexpr std::int64_t distance_margin = 4;

/// Three unit vectors, in fixed point.
struct Axes {
    Int3 of[3];

    /// Rotates a vector from the world's axes to these.
    [[nodiscard]] THWACK_INLINE Int3 to_local(const Int3& v) const noexcept {
        return Int3{dot(of[0], v), dot(of[1], v), dot(of[2], v)} >> fixed_bits;
    }

    /// Rotates one back. Each of the three terms is rounded down by itself.
    [[nodiscard]] THWACK_INLINE Int3 to_world(const Int3& v) const noexcept {
        return (of[0] * v.x >> fixed_bits) + (of[1] * v.y >> fixed_bits) + (of[2] * v.z >> fixed_bits);
    }
};

/// A rock on the lattice: a sphere of its mean radius and, under `Spacing::hitbox`, an oriented box (OBB).
struct LatticeRock {
    Int3 center{};
    std::int64_t radius = 0;          ///< The mean radius.
    std::int64_t bounding_radius = 0; ///< Encloses both the sphere and the box.
    Int3 half_extents{};              ///< Along `axes`.
    Axes axes{};
};

/// An exclusion sphere. One that is huge or far away would overflow the lattice, so it is measured in coarser steps.
struct Exclusion {
    Int3 center;         ///< Within 2^29 coarse steps of the origin.
    std::int64_t radius; ///< In coarse steps, padded for the rounding of its own centre and the rock's.
    int shift;           ///< A coarse step is 2^shift steps. The cap of 32 already shifts out all of a rock's bits.
};

/// The x, y, z and w of a unit quaternion.
using FixedQuat = std::array<Fixed, 4>;

/// The columns of a quaternion's rotation matrix.
THWACK_INLINE Axes axes_of(const FixedQuat& q) noexcept {
    const auto [x, y, z, w] = q;
    const auto twice = [](std::int64_t products) { return products >> (fixed_bits - 1); };
    return {{{fixed_one - twice(y * y + z * z), twice(x * y + w * z), twice(x * z - w * y)},
             {twice(x * y - w * z), fixed_one - twice(x * x + z * z), twice(y * z + w * x)},
             {twice(x * z + w * y), twice(y * z - w * x), fixed_one - twice(x * x + y * y)}}};
}

/// A margin in steps for integer rounding, and for how far a corner moves when a box's quaternion is rounded to float.
constexpr std::int64_t rounding_margin(std::int64_t bounding_radius) noexcept {
    return distance_margin + (bounding_radius >> 20);
}

/// Whether two boxes are `gap` apart along one of their 15 separating axes. This is Gottschalk, Lin and Manocha's OBB
/// test, as in Ericson, Real-Time Collision Detection, 4.4.1.
inline bool boxes_apart(const LatticeRock& a, const LatticeRock& b, std::int64_t gap) noexcept {
    const std::int64_t margin = rounding_margin(a.bounding_radius + b.bounding_radius);
    const Int3 along_a = a.axes.to_local(b.center - a.center), along_b = b.axes.to_local(b.center - a.center);
    const Int3 &ha = a.half_extents, &hb = b.half_extents;

    // The face normals of a, then those of b. r[i][j] is the cosine between axis i of a and axis j of b.
    Int3 r[3], abs_r[3];
    THWACK_UNROLL
    for (int i = 0; i < 3; ++i) {
        abs_r[i] = abs(r[i] = b.axes.to_local(a.axes.of[i]));
        if (std::abs(along_a[i]) - ha[i] - (dot(hb, abs_r[i]) >> fixed_bits) >= gap + margin) return true;
    }
    const Int3 extents_of_a = (abs_r[0] * ha.x + abs_r[1] * ha.y + abs_r[2] * ha.z) >> fixed_bits;
    if (max_component(abs(along_b) - hb - extents_of_a) >= gap + margin) return true;

    // The cross product of axis i of a with axis j of b.
    THWACK_UNROLL
    for (int i = 0; i < 3; ++i) {
        THWACK_UNROLL
        for (int j = 0; j < 3; ++j) {
            const int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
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
inline std::int64_t signed_steps(float length, int exponent) noexcept {
    const std::int64_t count = ceil_steps(soft(length), exponent);
    return is_negative(length) ? -count : count;
}

inline Int3 signed_steps(const Vec3<float>& v, int exponent) noexcept {
    return {signed_steps(v.x, exponent), signed_steps(v.y, exponent), signed_steps(v.z, exponent)};
}

/// One coarse step of this sphere is 2^exponent of the game's units.
inline int coarse_exponent(const Sphere& sphere, int step_exponent) noexcept {
    const int size_bits = larger(binary_exponent(soft_max(sphere.center)), binary_exponent(soft(sphere.radius)));
    return larger(step_exponent, size_bits - coarse_bits);
}

inline Exclusion exclusion_of(const Sphere& sphere, int step_exponent) noexcept {
    const int exponent = coarse_exponent(sphere, step_exponent);
    return {signed_steps(sphere.center, exponent), signed_steps(sphere.radius, exponent) + distance_margin,
            smaller(exponent - step_exponent, 32)};
}

/// Whether a rock's sphere or box overlaps an exclusion. The box's test is by its closest point (Ericson, 5.2.5).
THWACK_INLINE bool intrudes(const LatticeRock& rock, const Exclusion& exclusion) noexcept {
    const auto coarse = [shift = exclusion.shift](auto length) { return (length >> shift) + std::int64_t{1}; };
    const Int3 offset = exclusion.center - (rock.center >> exclusion.shift);
    if (length_squared(offset) >= square(exclusion.radius + coarse(rock.bounding_radius))) return false;
    if (length_squared(offset) < square(exclusion.radius + coarse(rock.radius))) return true;

    // Subtract the closest point in world space. In local space, a long offset would magnify the error in the axes.
    const Int3 half = coarse(rock.half_extents), closest = smaller(larger(rock.axes.to_local(offset), -half), half);
    const std::int64_t margin = distance_margin + rounding_margin(coarse(rock.bounding_radius));
    return length_squared(offset - rock.axes.to_world(closest)) < square(exclusion.radius + margin);
}

using Steps = glm::vec<3, std::int32_t, glm::packed_highp>;

/// An oriented box (OBB) that rocks keep a gap from. Its lengths are in the coarse steps of the sphere that encloses
/// the box and its gap, so each fits in 32 bits, and the whole in a cache line.
struct alignas(64) Obstacle {
    Steps center, half_extents;
    std::array<std::int32_t, 4> orientation; ///< A `FixedQuat`.
    std::int32_t gap, bounding_radius;
    int shift;               ///< A coarse step is 2^shift steps.
    std::uint32_t stamp = 0; ///< Of the latest query, so that it is tested once however many cells list it.

    [[nodiscard]] Exclusion sphere() const noexcept { return {Int3(center), bounding_radius, shift}; }
};

/// Normalises a quaternion of any length. All zeros is no rotation.
template <Scalar T>
FixedQuat unit_quat(const Quat<T>& q) noexcept {
    const Vec3<float> axis = detail::rounded(Vec3<T>(q.x, q.y, q.z));
    const int exponent = larger(binary_exponent(soft_max(axis)), binary_exponent(soft_prop(q.w))) - fixed_bits;
    const Int3 v = signed_steps(axis, exponent);
    const std::int64_t w = signed_steps(nearest_float(q.w), exponent), length = isqrt(length_squared(v) + w * w);
    if (length == 0) return {0, 0, 0, fixed_one};
    return {v.x * fixed_one / length, v.y * fixed_one / length, v.z * fixed_one / length, w * fixed_one / length};
}

/// Measures a box on the lattice. It also gives the sphere around the box and its gap, from the shell's centre.
template <Scalar T>
std::pair<Obstacle, Sphere> obstacle_of(const BasicBox<T>& box, T gap, const Shell& shell) noexcept {
    const auto [center, error] = to_local(shell, detail::rounded(box.center));
    const Vec3<float> size = detail::rounded(box.half_extents);
    const int finest = binary_exponent(soft_max(size)) - coarse_bits;
    const Int3 steps = signed_steps(size, finest);
    const SoftFloat diagonal = soft_scaled(static_cast<std::uint64_t>(isqrt(length_squared(steps)) + 1), finest);
    const Sphere bounds{center, float_above(diagonal + soft_prop(gap) + error)};

    const int exponent = coarse_exponent(bounds, shell.step_exponent);
    const Int3 half = signed_steps(size, exponent);
    const auto [middle, radius, shift] = exclusion_of(bounds, shell.step_exponent);
    const auto [x, y, z, w] = unit_quat(box.orientation);
    const auto narrow = [](std::int64_t wide) { return static_cast<std::int32_t>(wide); };
    const std::array orientation{narrow(x), narrow(y), narrow(z), narrow(w)};
    const std::int32_t gap_steps = narrow(ceil_steps(soft_prop(gap) + error, exponent));
    return {{Steps(middle), Steps(half), orientation, gap_steps, narrow(radius), shift}, bounds};
}

/// Whether a rock's sphere or box is less than the gap from the obstacle, given that it `intrudes` on its sphere.
inline bool breaks_gap(const LatticeRock& rock, const Obstacle& obstacle) noexcept {
    const auto coarse = [shift = obstacle.shift](auto length) { return (length >> shift) + std::int64_t{1}; };
    const Int3 offset = (rock.center >> obstacle.shift) - Int3(obstacle.center), half(obstacle.half_extents);
    const auto [x, y, z, w] = obstacle.orientation;
    const Axes axes = axes_of({x, y, z, w});
    // The margin covers the rounding of both centres, and the error in the axes, which a long offset magnifies.
    const std::int64_t gap = obstacle.gap + 3 * distance_margin + (dot(abs(offset), Int3(1)) >> lattice_bits);

    // The sphere, by the obstacle's closest point (Ericson, Real-Time Collision Detection, 5.1.4).
    const Int3 local = axes.to_local(offset), outside = larger(abs(local) - half, Int3(0));
    const std::int64_t reach = coarse(rock.bounding_radius) + gap + rounding_margin(coarse(rock.bounding_radius));
    if (length_squared(outside) >= square(reach)) return false;
    if (length_squared(outside) < square(coarse(rock.radius) + gap)) return true;

    // The box, against the part of the obstacle that is within reach. A huge obstacle would need a huge margin.
    const Int3 low = larger(-half - local, Int3(-reach)), high = smaller(half - local, Int3(reach)), two(2);
    const LatticeRock part{axes.to_world((low + high) / two), 0, 2 * reach, (high - low) / two + Int3(1), axes};
    return !boxes_apart(part, {Int3(0), 0, coarse(rock.bounding_radius), coarse(rock.half_extents), rock.axes}, gap);
}

} // namespace thwack::detail::inline THWACK_ISA
