// The parts of a search of the hash grid: the cells along a path, in order (Amanatides and Woo, "A Fast Voxel Traversal
// Algorithm for Ray Tracing", 1987), and the filters that test a query against the eight spheres of a bucket.
//
// The ball and chord filters work in 16-bit fixed point, which wraps around every four cells as packed spheres do.
#pragma once

#include "thwack/broadphase/hash_grid.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// In cells. It stands in for a travel of 0, to divide by.
inline constexpr double least_travel = 1e-30;

/// A segment, measured in cells.
struct GridRay {
    Vec3d from, travel, inverse{reciprocal(travel.x), reciprocal(travel.y), reciprocal(travel.z)};

    /// The slab test: the part of `range` that lies in an axis-aligned box.
    [[nodiscard]] THWACK_INLINE Interval clip(const Vec3d& low, const Vec3d& high, Interval range) const noexcept {
        const Vec3d at_low = (low - from) * inverse, at_high = (high - from) * inverse;
        return {larger(max_component(smaller(at_low, at_high)), range.from),
                smaller(min_component(larger(at_low, at_high)), range.to)};
    }

    static double reciprocal(double v) noexcept { return 1 / (v + std::copysign(least_travel, v)); }
};

/// For a query ball with a radius of at most half a cell.
struct BallFilter {
    Int16x8 x, y, z, radius;

    /// Keeps the low 16 bits of each number.
    THWACK_INLINE static BallFilter at(std::integral auto... numbers) {
        return {static_cast<std::int16_t>(numbers)...};
    }

    /// x^2 + y^2 + z^2 <= (sphere's radius + radius)^2. The squares on the left round down, which can only keep more.
    [[nodiscard]] THWACK_INLINE unsigned within(const Bucket& bucket, Int16x8 dx, Int16x8 dy, Int16x8 dz) const {
        const Int16x8 reach = load_high_bytes(bucket.spheres[3]) + radius;
        const Int16x8 xy = add_saturated(multiply_high(dx, dx), multiply_high(dy, dy));
        return ~(multiply_high(reach, reach) < add_saturated(xy, multiply_high(dz, dz))).bits() & bucket.used;
    }

    [[nodiscard]] THWACK_INLINE unsigned operator()(const Bucket& bucket) const noexcept {
        return within(bucket, load_high_bytes(bucket.spheres[0]) - x, load_high_bytes(bucket.spheres[1]) - y,
                      load_high_bytes(bucket.spheres[2]) - z);
    }
};

/// For the chord that a thin path cuts through one cell.
struct ChordFilter {
    BallFilter middle;
    Int16x8 along_x, along_y, along_z; ///< The unit direction, times 2^15 - 1: `multiply_high` by it halves.
    Int16x8 quarter_length;

    [[nodiscard]] THWACK_INLINE unsigned operator()(const Bucket& bucket) const noexcept {
        // offset = center - middle
        const Int16x8 x = load_high_bytes(bucket.spheres[0]) - middle.x;
        const Int16x8 y = load_high_bytes(bucket.spheres[1]) - middle.y;
        const Int16x8 z = load_high_bytes(bucket.spheres[2]) - middle.z;

        // s = clamp(dot(offset, direction), -length / 2, length / 2)
        const Int16x8 half_dot = multiply_high(x, along_x) + multiply_high(y, along_y) + multiply_high(z, along_z);
        const Int16x8 half_s = clamped(half_dot, 0 - quarter_length, quarter_length);
        const Int16x8 twice_s = (half_s + half_s) + (half_s + half_s);

        // The chord's nearest point is at middle + s * direction.
        return middle.within(bucket, x - multiply_high(twice_s, along_x), y - multiply_high(twice_s, along_y),
                             z - multiply_high(twice_s, along_z));
    }
};

/// In cells. A walk keeps within this of its origin, so that a coordinate in fixed point fits in 32 bits.
inline constexpr double max_walk_coordinate = 0x1p15;

/// One thin path's walk from cell to cell, with the three axes in one register.
struct CellWalk {
    Float4 crossing, per_cell; ///< When the path next changes cell along each axis, and the time between those.
    Float4 start, half_travel; ///< In fixed point. The fourth lane of `half_travel` is a quarter of the length.
    std::int32_t middle[4];    ///< Of the chord through the current cell, and then a quarter of its length.
    std::int16_t along[3];     ///< As in `ChordFilter`.
    std::int16_t radius;
    float time, end; ///< When the path leaves the current cell, and the bounds.

    /// Lengths are in cells. `bounds` is two corners or none. Sets `time` to the entry, or above `end` for a miss.
    THWACK_INLINE void begin(Float4 from, Float4 travel, float width, std::same_as<Float4> auto... bounds) noexcept {
        constexpr float least_run = 0x1p-20F; // It stands in for a travel of 0, and is far within the cells' margin.
        constexpr float bias = max_walk_coordinate, fixed = fixed_per_cell;
        per_cell = 1 / larger(abs(travel), least_run);

        Float4 enter = 0, point = from;
        end = 1;
        if constexpr (sizeof...(bounds) == 2) { // The slab test.
            const Float4 inverse = flip_sign(per_cell, travel), at[]{((bounds - from) * inverse)...};
            enter = larger(max_xyz(smaller(at[0], at[1])), 0);
            end = smaller(x_of(min_xyz(larger(at[0], at[1]))), 1);
            point = from + travel * smaller(enter, 1);
        }
        time = x_of(enter);

        // In mirrored coordinates the path runs upward, and the next face is at round(point) + 0.5.
        point = flip_sign(point, travel);
        const Float4 face = to_float(truncate(point + (bias + 0.5F))) - (bias - 0.5F);
        crossing = enter + larger(face - point, 0) * per_cell;

        const Float4 xyz = load_row(1, 1, 1, 0), w = load_row(0, 0, 0, 1);
        const Float4 length = x_of(larger(sqrt(sum_xyz(travel * travel)), least_run));
        truncate(travel * xyz * 32767 / length).store(middle);
        for (std::size_t axis = 0; axis < 3; ++axis) along[axis] = static_cast<std::int16_t>(middle[axis]);
        start = from * xyz * fixed;
        half_travel = travel * xyz * (fixed / 2) + length * w * (fixed / 4);
        radius = static_cast<std::int16_t>(width * fixed);
    }

    /// Crosses the next cell, and returns its hash. The cell is the one that holds the chord's middle.
    THWACK_INLINE std::uint32_t advance(const BucketTable& table) noexcept {
        // The soonest crossing ends this cell, and moves on by one cell's time.
        const Float4 next = min_xyz(crossing);
        crossing = crossing + masked(crossing <= next, per_cell);
        const float enter = std::exchange(time, x_of(next)), leave = smaller(time, end);

        // middle = start + travel * (enter + leave) / 2, and in the fourth lane, length * (leave - enter) / 4.
        truncate(start + half_travel * (leave + enter * load_row(1, 1, 1, -1))).store(middle);
        return table.hash_of(cell_of_fixed({middle[0], middle[1], middle[2]}));
    }

    [[nodiscard]] THWACK_INLINE ChordFilter filter() const noexcept {
        const auto [x, y, z, quarter] = middle;
        return {BallFilter::at(x, y, z, radius), along[0], along[1], along[2], static_cast<std::int16_t>(quarter)};
    }
};

/// For a capsule of any size, measured in cells.
struct CapsuleFilter {
    Vec3d from, travel;
    double per_length_squared, radius = 0, end = 1; ///< The capsule ends at this fraction of `travel`.
    Int3 cell{}; ///< The cell being searched, which says where the wrapped coordinates lie.
    bool holds_cell = false;

    [[nodiscard]] THWACK_INLINE double distance_squared(const Vec3d& center) const noexcept {
        const Vec3d offset = center - from;
        return length_squared(offset - travel * clamped(dot(offset, travel) * per_length_squared, 0, end));
    }

    [[nodiscard]] THWACK_INLINE unsigned operator()(const Bucket& bucket) const noexcept {
        if (holds_cell) return bucket.used;
        unsigned kept = 0;
        for (std::size_t lane = 0; (bucket.used >> lane & 1U) != 0; ++lane) {
            const auto& [x, y, z, size] = bucket.spheres;
            const auto steps = [](int at, std::int64_t middle) { return static_cast<std::int8_t>(at - middle * 64); };
            const Vec3d offset(steps(x[lane], cell.x), steps(y[lane], cell.y), steps(z[lane], cell.z));
            const double reach = size[lane] / steps_per_cell + radius;
            kept |= unsigned{distance_squared(Vec3d(cell) + offset / steps_per_cell) <= square(reach)} << lane;
        }
        return kept;
    }
};

} // namespace thwack::detail::inline THWACK_ISA
