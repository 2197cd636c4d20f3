// The parts of a search of the hash grid: the cells along a path, in order (Amanatides and Woo, "A Fast Voxel Traversal
// Algorithm for Ray Tracing", 1987), and the filters that test a query against the eight spheres of a bucket.
//
// The ball and chord filters work in 16-bit fixed point, which wraps around every four cells as packed spheres do.
#pragma once

#include "thwack/broadphase/hash_grid.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Part of a path, as fractions of the whole. It is empty if `enter` is above `leave`.
struct Interval {
    double enter, leave;
};

/// In cells. It stands in for a travel of 0, to divide by.
inline constexpr double least_travel = 1e-30;

/// A segment, measured in cells.
struct GridRay {
    Vec3d from, travel, inverse;

    THWACK_INLINE GridRay(const Vec3d& start, const Vec3d& step) noexcept
        : from(start), travel(step), inverse(reciprocal(step.x), reciprocal(step.y), reciprocal(step.z)) {}

    /// The slab test: the part of `range` that lies in an axis-aligned box.
    [[nodiscard]] THWACK_INLINE Interval clip(const Vec3d& low, const Vec3d& high, Interval range) const noexcept {
        const Vec3d at_low = (low - from) * inverse, at_high = (high - from) * inverse;
        return {larger(max_component(smaller(at_low, at_high)), range.enter),
                smaller(min_component(larger(at_low, at_high)), range.leave)};
    }

    [[nodiscard]] static double reciprocal(double v) noexcept { return 1 / (v + std::copysign(least_travel, v)); }
};

/// Keeps the hash of the current cell, rather than its coordinates.
struct CellWalk {
    double time; ///< The fraction of the path at which it entered the current cell.
    std::uint32_t hash;
    std::array<std::uint32_t, 3> hash_step{};
    std::array<double, 3> crossing{}; ///< When the path next changes cell along each axis.
    std::array<double, 3> per_cell{}; ///< The time between those crossings.

    THWACK_INLINE CellWalk(const BucketTable& table, const GridRay& ray, double start) noexcept : time(start) {
        const Vec3d point = ray.from + ray.travel * start;
        const Int3 cell = cell_of(point);
        hash = hash_of(table, cell);
        const auto begin = [&](std::size_t axis, double coordinate, double inverse) THWACK_INLINE_LAMBDA {
            const double face = static_cast<double>(cell[axis]) + std::copysign(0.5, inverse);
            // Rounding can put the start just past that face. For a path parallel to it, that would be long ago.
            crossing[axis] = start + larger((face - coordinate) * inverse, 0);
            per_cell[axis] = std::abs(inverse);
            hash_step[axis] = (1 - 2 * static_cast<std::uint32_t>(std::signbit(inverse))) * table.strides[axis];
        };
        begin(0, point.x, ray.inverse.x);
        begin(1, point.y, ray.inverse.y);
        begin(2, point.z, ray.inverse.z);
    }

    /// Steps into the next cell. The axis is chosen without a branch, since no predictor could guess it.
    THWACK_INLINE void advance() noexcept {
        const double sooner = smaller(crossing[0], crossing[1]);
        const auto y = static_cast<std::size_t>(crossing[1] < crossing[0]);
        const auto z = static_cast<std::size_t>(crossing[2] < sooner);
        const std::size_t axis = (y & ~z) | z << 1U;
        time = smaller(sooner, crossing[2]);
        crossing[axis] = time + per_cell[axis];
        hash += hash_step[axis];
    }
};

/// Returns a bit for each sphere of a bucket that a query may touch.
template <class F>
concept SphereFilter = std::is_invocable_r_v<unsigned, const F&, const Bucket&>;

/// The low 16 bits of a number, in every lane.
[[nodiscard]] THWACK_INLINE Int16x8 wrapped16(std::int64_t value) noexcept {
    return Int16x8::splat(static_cast<std::int16_t>(value));
}

/// For a query ball with a radius of at most half a cell.
struct BallFilter {
    Int16x8 x, y, z, radius;

    /// x^2 + y^2 + z^2 <= (sphere's radius + radius)^2. The squares on the left round down, which can only keep more.
    [[nodiscard]] THWACK_INLINE unsigned within(const Bucket& bucket, Int16x8 dx, Int16x8 dy,
                                                Int16x8 dz) const noexcept {
        const Int16x8 reach = load_high_bytes(bucket.spheres[3].data()) + radius;
        const Int16x8 distance_squared =
            add_saturated(add_saturated(multiply_high(dx, dx), multiply_high(dy, dy)), multiply_high(dz, dz));
        return ~(multiply_high(reach, reach) < distance_squared).bits() & bucket.used;
    }

    [[nodiscard]] THWACK_INLINE unsigned operator()(const Bucket& bucket) const noexcept {
        return within(bucket, load_high_bytes(bucket.spheres[0].data()) - x,
                      load_high_bytes(bucket.spheres[1].data()) - y, load_high_bytes(bucket.spheres[2].data()) - z);
    }
};

/// For the chord that a thin path cuts through one cell.
struct ChordFilter {
    BallFilter middle;
    Int16x8 along_x, along_y, along_z; ///< The unit direction, times 2^15 - 1: `multiply_high` by it halves.
    Int16x8 quarter_length;

    [[nodiscard]] THWACK_INLINE unsigned operator()(const Bucket& bucket) const noexcept {
        // offset = center - middle
        const Int16x8 x = load_high_bytes(bucket.spheres[0].data()) - middle.x;
        const Int16x8 y = load_high_bytes(bucket.spheres[1].data()) - middle.y;
        const Int16x8 z = load_high_bytes(bucket.spheres[2].data()) - middle.z;

        // s = clamp(dot(offset, direction), -length / 2, length / 2)
        const Int16x8 half_dot = multiply_high(x, along_x) + multiply_high(y, along_y) + multiply_high(z, along_z);
        const Int16x8 half_s = smaller(larger(half_dot, wrapped16(0) - quarter_length), quarter_length);
        const Int16x8 twice_s = (half_s + half_s) + (half_s + half_s);

        // The chord's nearest point is at middle + s * direction.
        return middle.within(bucket, x - multiply_high(twice_s, along_x), y - multiply_high(twice_s, along_y),
                             z - multiply_high(twice_s, along_z));
    }
};

/// For a capsule of any size, measured in cells.
struct CapsuleFilter {
    Vec3d from, travel;
    double per_length_squared, radius;
    Int3 cell; ///< The cell being searched, which says where the wrapped coordinates lie.

    [[nodiscard]] THWACK_INLINE bool touches(const Vec3d& center, double sphere_radius) const noexcept {
        const Vec3d offset = center - from;
        const Vec3d gap = offset - travel * clamped(detail::dot(offset, travel) * per_length_squared, 0, 1);
        return length_squared(gap) <= square(sphere_radius + radius);
    }

    [[nodiscard]] unsigned operator()(const Bucket& bucket) const noexcept {
        unsigned kept = 0;
        for (std::size_t lane = 0; (bucket.used >> lane & 1U) != 0; ++lane) {
            const PackedSphere sphere = sphere_in(bucket, lane);
            const auto steps = [&](std::size_t axis) {
                return static_cast<std::int8_t>(sphere[axis] - cell[axis] * 64);
            };
            const Vec3d center = center_of(cell) + Vec3d(steps(0), steps(1), steps(2)) / 64.0;
            kept |= static_cast<unsigned>(touches(center, sphere[3] / 64.0)) << lane;
        }
        return kept;
    }
};

} // namespace thwack::detail::inline THWACK_ISA
