// A uniform grid of bounding spheres, stored in a hash table (Ericson, Real-Time Collision Detection, 7.1).
//
// Each sphere is in every cell that it reaches, so a point query reads one cell. Lengths here are measured in cells.
//
// A query spends most of its time on cache misses, so a bucket is one cache line, found without reading any other.
// Buckets store no keys: cells whose hashes collide share a bucket, which only adds candidates.
//
// A coarse map of regions says where the grid has anything, so that a large query can skip empty space.
#pragma once

#include "thwack/broadphase/bvh.hpp"
#include "thwack/simd/vectors.hpp"

namespace thwack::detail {

/// x, y, z and radius, in steps of 1/64 of a cell. The coordinates wrap around every four cells, which loses nothing
/// because a sphere's centre is within two cells of any query that touches it.
using PackedSphere = std::array<std::uint8_t, 4>;

/// Up to eight spheres, each with the 24-bit number of its proxy.
struct alignas(64) Bucket {
    std::array<std::array<std::uint8_t, 8>, 4> spheres; ///< One row for each byte of `PackedSphere`.
    std::array<std::uint16_t, 8> proxies_low;
    std::array<std::uint8_t, 8> proxies_high;
    std::uint32_t used;     ///< A bit for each lane that holds a sphere. Lanes fill from the lowest.
    std::uint32_t overflow; ///< A full bucket with more spheres of the same cells, or 0.
};

struct BucketTable {
    Bucket* buckets = nullptr;    ///< The primary buckets, which cells hash to, and then the overflow buckets.
    std::uint32_t primaries = 0;  ///< How many are primary.
    std::uint32_t capacity = 0;   ///< How many there are in all.
    std::uint32_t never_used = 0; ///< The first overflow bucket that has never been handed out.
    std::uint32_t free_list = 0;  ///< The first overflow bucket that was handed back, or 0.
    std::uint32_t overflows = 0;  ///< How many overflow buckets are in use.
    std::array<std::uint32_t, 3> strides{}; ///< What one step along each axis adds to a cell's hash.
};

/// The largest radius that the grid takes.
inline constexpr double max_grid_radius = 1.4;

/// The largest coordinate that the grid takes, of a sphere or of a query.
inline constexpr double max_grid_coordinate = 0x1p30;

/// A cell also holds the spheres that come within this distance of it on each axis. So a query that is no wider than
/// this can be looked up as if it were a point or a line.
inline constexpr double cell_margin = 0x1p-5;

/// A length that exceeds all the rounding errors of a search put together.
inline constexpr double search_rounding = 0x1p-9;

/// Fixed point has 14 bits below the cell, so its low 16 bits span the same four cells as a `PackedSphere` does.
inline constexpr int cell_fraction_bits = 14;
inline constexpr double fixed_per_cell = 1 << cell_fraction_bits;

/// The block of cells that a sphere was inserted into.
struct CellSpan {
    std::uint32_t first_hash = 0; ///< The hash of the lowest cell.
    std::array<std::uint8_t, 3> count{};
};

struct HashGrid {
    BucketTable table;
    Vec3d low{0, 0, 0}, high{0, 0, 0}; ///< Bounds all that was inserted since the grid was last empty.
    std::size_t sphere_count = 0;
};

/// A cube of cells.
struct Region {
    std::array<std::int32_t, 3> position; ///< Its cells' coordinates, shifted right.
    std::uint64_t occupied; ///< A bit for each of its 4 x 4 x 4 parts that a sphere reaches. 0 for a free entry.
};

/// The occupied regions, as a hash set and as the leaves of a BVH. None is ever removed: when the set is full, the
/// broad phase is rebuilt.
struct RegionMap {
    Region* set = nullptr;      ///< Open addressing, in twice `capacity` entries. A leaf's id is its place here.
    std::uint32_t capacity = 0; ///< The most regions.
    std::uint32_t count = 0;
    int shift = 0; ///< A region is 2^shift cells wide.
    Bvh tree;      ///< Measured in cells.
};

struct CellRange {
    Int3 first, last;
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// The hash is linear, so a walk from cell to cell can update it by adding a stride.
[[nodiscard]] THWACK_INLINE std::uint32_t hash_of(const BucketTable& table, const Int3& cell) noexcept {
    return static_cast<std::uint32_t>(cell[0]) * table.strides[0] +
           static_cast<std::uint32_t>(cell[1]) * table.strides[1] +
           static_cast<std::uint32_t>(cell[2]) * table.strides[2];
}

/// Maps a hash onto the primary buckets by multiplying, which is quicker than a remainder (Lemire, 2016).
[[nodiscard]] THWACK_INLINE std::uint32_t bucket_of(const BucketTable& table, std::uint32_t hash) noexcept {
    return static_cast<std::uint32_t>((std::uint64_t{hash} * table.primaries) >> 32U);
}

[[nodiscard]] THWACK_INLINE std::uint32_t proxy_in(const Bucket& bucket, std::size_t lane) noexcept {
    return bucket.proxies_low[lane] | std::uint32_t{bucket.proxies_high[lane]} << 16U;
}

[[nodiscard]] THWACK_INLINE PackedSphere sphere_in(const Bucket& bucket, std::size_t lane) noexcept {
    return {bucket.spheres[0][lane], bucket.spheres[1][lane], bucket.spheres[2][lane], bucket.spheres[3][lane]};
}

THWACK_INLINE void set_lane(Bucket& bucket, std::size_t lane, PackedSphere sphere, std::uint32_t proxy) noexcept {
    bucket.spheres[0][lane] = sphere[0];
    bucket.spheres[1][lane] = sphere[1];
    bucket.spheres[2][lane] = sphere[2];
    bucket.spheres[3][lane] = sphere[3];
    bucket.proxies_low[lane] = static_cast<std::uint16_t>(proxy);
    bucket.proxies_high[lane] = static_cast<std::uint8_t>(proxy >> 16U);
}

/// A table over zeroed buckets, for cells that mostly lie in a block with these dimensions.
[[nodiscard]] inline BucketTable make_table(Bucket* buckets, std::uint32_t capacity, const Vec3d& block) noexcept {
    const std::uint32_t primaries = capacity / 5 * 4;
    BucketTable table{.buckets = buckets, .primaries = primaries, .capacity = capacity, .never_used = primaries};
    if (block.x * block.y * block.z <= 2.0 * primaries) {
        // The block is not much larger than the table, so number its cells row by row. Few collide, and neighbours are
        // close in memory.
        const std::uint32_t next_bucket = ~0U / primaries + 1;
        const std::uint32_t next_row = next_bucket * static_cast<std::uint32_t>(block.x);
        table.strides = {next_bucket, next_row, next_row * static_cast<std::uint32_t>(block.y)};
    } else {
        // 2^32 over g, g^2 and g^3, where g^4 = g + 1. This is Roberts's R3 sequence, which scatters any cells evenly.
        table.strides = {0xd1b54a33, 0xabc98389, 0x8cb92ba7};
    }
    return table;
}

/// A full bucket is copied to an overflow bucket, so insertion is O(1). Returns false if there is none left.
[[nodiscard]] THWACK_INLINE bool add_sphere(BucketTable& table, std::uint32_t hash, PackedSphere sphere,
                                            std::uint32_t proxy) noexcept {
    Bucket& bucket = table.buckets[bucket_of(table, hash)];
    if (bucket.used == 0xff) [[unlikely]] {
        if (table.free_list == 0 && table.never_used == table.capacity) return false;
        const std::uint32_t overflow = table.free_list != 0 ? table.free_list : table.never_used++;
        table.free_list = table.buckets[overflow].overflow;
        table.buckets[overflow] = bucket;
        bucket.used = 0;
        bucket.overflow = overflow;
        ++table.overflows;
    }
    set_lane(bucket, static_cast<std::size_t>(std::countr_one(bucket.used)), sphere, proxy);
    bucket.used = 2 * bucket.used + 1;
    return true;
}

/// Takes a proxy's sphere out of a cell, if it is there, and moves the newest sphere into the gap.
/// Returns the number of buckets searched.
inline std::size_t remove_sphere(BucketTable& table, std::uint32_t hash, std::uint32_t proxy) noexcept {
    Bucket& front = table.buckets[bucket_of(table, hash)];
    std::size_t searched = 1;
    for (Bucket* bucket = &front;; bucket = &table.buckets[bucket->overflow], ++searched) {
        const Int16x8 low_bits = Int16x8::load(std::bit_cast<std::array<std::int16_t, 8>>(bucket->proxies_low).data());
        const unsigned alike = (low_bits == Int16x8::splat(static_cast<std::int16_t>(proxy))).bits();
        for (const std::size_t lane : EachBit{alike & bucket->used}) {
            if (proxy_in(*bucket, lane) != proxy) continue;
            front.used /= 2;
            const auto newest = static_cast<std::size_t>(std::countr_one(front.used));
            set_lane(*bucket, lane, sphere_in(front, newest), proxy_in(front, newest));
            if (const std::uint32_t overflow = front.overflow; newest == 0 && overflow != 0) {
                front = table.buckets[overflow];
                table.buckets[overflow].overflow = table.free_list;
                table.free_list = overflow;
                --table.overflows;
            }
            return searched;
        }
        if (bucket->overflow == 0) return searched;
    }
}

/// Cell n is centred on the coordinate n. That puts the origin, where games gather things, well inside one cell.
[[nodiscard]] THWACK_INLINE std::int64_t cell_of(double coordinate) noexcept {
    constexpr std::int64_t bias = std::int64_t{1} << 37; // Makes the number positive, so that truncation rounds down.
    return static_cast<std::int64_t>(coordinate + (bias + 0.5)) - bias;
}

[[nodiscard]] THWACK_INLINE Int3 cell_of(const Vec3d& point) noexcept {
    return {cell_of(point.x), cell_of(point.y), cell_of(point.z)};
}

[[nodiscard]] THWACK_INLINE std::int64_t cell_of_fixed(std::int64_t coordinate) noexcept {
    return (coordinate + (1 << (cell_fraction_bits - 1))) >> cell_fraction_bits;
}

[[nodiscard]] THWACK_INLINE Vec3d center_of(const Int3& cell) noexcept {
    return {static_cast<double>(cell[0]), static_cast<double>(cell[1]), static_cast<double>(cell[2])};
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Int3 truncated(const Vec3<T>& v) noexcept {
    return {static_cast<std::int64_t>(v.x), static_cast<std::int64_t>(v.y), static_cast<std::int64_t>(v.z)};
}

/// Rounds the centre to the nearest step, and grows the radius to make up for that and for a search's rounding.
[[nodiscard]] inline PackedSphere pack_sphere(const Vec3d& center, double radius) noexcept {
    constexpr double steps_per_cell = 64;
    const Int3 steps = cell_of(center * steps_per_cell);
    const double error = detail::length(center * steps_per_cell - center_of(steps));
    return {static_cast<std::uint8_t>(steps[0]), static_cast<std::uint8_t>(steps[1]),
            static_cast<std::uint8_t>(steps[2]),
            static_cast<std::uint8_t>((radius + search_rounding) * steps_per_cell + error + 1)};
}

/// Adds a sphere to each cell that it reaches, and notes those in `span`. Returns false if the buckets run out.
[[nodiscard]] inline bool insert(HashGrid& grid, std::uint32_t proxy, const Vec3d& center, double radius,
                                 CellSpan& span) noexcept {
    const Vec3d low = center - (radius + cell_margin), high = center + (radius + cell_margin);
    grid.low = grid.sphere_count == 0 ? low : smaller(grid.low, low);
    grid.high = grid.sphere_count == 0 ? high : larger(grid.high, high);
    ++grid.sphere_count;

    const Int3 first = cell_of(low), last = cell_of(high);
    span.first_hash = hash_of(grid.table, first);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        span.count[axis] = static_cast<std::uint8_t>(last[axis] - first[axis] + 1);
    }

    const PackedSphere sphere = pack_sphere(center, radius);
    const auto gap_squared = [](double coordinate, std::int64_t cell) {
        return square(larger(std::abs(coordinate - static_cast<double>(cell)) - (0.5 + cell_margin), 0));
    };
    for (std::int64_t z = first[2]; z <= last[2]; ++z) {
        for (std::int64_t y = first[1]; y <= last[1]; ++y) {
            const double room = radius * radius - gap_squared(center.z, z) - gap_squared(center.y, y);
            for (std::int64_t x = first[0]; x <= last[0]; ++x) {
                if (gap_squared(center.x, x) > room) continue;
                if (!add_sphere(grid.table, hash_of(grid.table, {x, y, z}), sphere, proxy)) return false;
            }
        }
    }
    return true;
}

/// Calls `visit(hash)` for each cell of a span.
template <std::invocable<std::uint32_t> Visit>
THWACK_INLINE void for_each_hash(const BucketTable& table, const CellSpan& span, Visit visit) {
    for (std::int64_t z = 0; z < std::int64_t{span.count[2]}; ++z) {
        for (std::int64_t y = 0; y < std::int64_t{span.count[1]}; ++y) {
            for (std::int64_t x = 0; x < std::int64_t{span.count[0]}; ++x)
                visit(span.first_hash + hash_of(table, {x, y, z}));
        }
    }
}

/// Returns the number of buckets searched.
inline std::size_t remove(HashGrid& grid, std::uint32_t proxy, const CellSpan& span) noexcept {
    std::size_t searched = 0;
    for_each_hash(grid.table, span, [&](std::uint32_t hash) { searched += remove_sphere(grid.table, hash, proxy); });
    --grid.sphere_count;
    return searched;
}

[[nodiscard]] inline CellRange cells_of(const RegionMap& map, std::uint32_t id) noexcept {
    const std::int64_t width = std::int64_t{1} << map.shift;
    const auto [x, y, z] = map.set[id].position;
    const Int3 first{x * width, y * width, z * width};
    return {first, {first[0] + width - 1, first[1] + width - 1, first[2] + width - 1}};
}

/// A bit for each part that a ball touches, of the region whose lowest cell is `first`. Part (x, y, z) has bit
/// x + 4 y + 16 z.
[[nodiscard]] inline std::uint64_t parts_touching(const Int3& first, int shift, const Vec3d& center,
                                                  double radius) noexcept {
    const auto width = static_cast<double>(std::int64_t{1} << (shift - 2));
    const Vec3<float> offset((center - center_of(first) + 0.5) / width);

    // The squared gap, in parts, from the centre to each of the four slices of parts along an axis.
    const auto gaps = [](float at) THWACK_INLINE_LAMBDA {
        const Float4 middles = load_row({0.5, 1.5, 2.5, 3.5});
        const Float4 gap = larger(detail::abs(Float4::splat(at) - middles) - Float4::splat(0.5), Float4::splat(0));
        return gap * gap;
    };
    std::array<float, 4> y{}, z{};
    gaps(offset.y).store(y.data());
    gaps(offset.z).store(z.data());
    const auto reach =
        static_cast<float>(smaller(walk_error<double> + radius / width * (1 + walk_error<double>), max_coordinate));
    const Float4 room = Float4::splat(reach * reach) - gaps(offset.x);

    std::uint64_t parts = 0;
    THWACK_UNROLL
    for (std::size_t row = 0; row < 16; ++row)
        parts |= std::uint64_t{(Float4::splat(y[row % 4] + z[row / 4]) <= room).bits()} << 4 * row;
    return parts;
}

/// The cells of one part of a region.
[[nodiscard]] THWACK_INLINE CellRange cells_of_part(const CellRange& region, int part, int shift) noexcept {
    const std::int64_t width = std::int64_t{1} << (shift - 2);
    const Int3 first{region.first[0] + (part & 3) * width, region.first[1] + (part >> 2 & 3) * width,
                     region.first[2] + (part >> 4) * width};
    return {first, {first[0] + width - 1, first[1] + width - 1, first[2] + width - 1}};
}

[[nodiscard]] inline Aabb region_bounds(const RegionMap& map, std::uint32_t id) noexcept {
    const CellRange cells = cells_of(map, id);
    const Vec3d first = center_of(cells.first), last = center_of(cells.last);
    return aabb_around((first + last) / 2.0, (last - first) / 2.0 + 0.5);
}

/// Adds the regions that a sphere of the grid reaches, and calls `on_new(id)` for each that was not in the set.
/// Returns false if the set is full, or if `on_new` does.
[[nodiscard]] inline bool add_regions(RegionMap& map, const Vec3d& center, double radius,
                                      FunctionRef<bool(std::uint32_t)> on_new) noexcept {
    const Int3 first = cell_of(center - (radius + cell_margin)), last = cell_of(center + (radius + cell_margin));
    const auto add = [&](std::int64_t x, std::int64_t y, std::int64_t z) {
        const Int3 corner{x << map.shift, y << map.shift, z << map.shift};
        const std::uint64_t parts = parts_touching(corner, map.shift, center, radius + 2 * cell_margin);
        if (parts == 0) return true;
        const std::array position{static_cast<std::int32_t>(x), static_cast<std::int32_t>(y),
                                  static_cast<std::int32_t>(z)};
        const auto hash = static_cast<std::uint32_t>(x * 0x51b54a33 + y * 0x2bc98389 + z * 0x0cb92ba7) * 0x9e3779b9U;
        auto id = static_cast<std::uint32_t>(std::uint64_t{hash} * 2 * map.capacity >> 32U);
        for (; map.set[id].occupied != 0; id = id + 1 < 2 * map.capacity ? id + 1 : 0) {
            const auto& known = map.set[id].position;
            if (known[0] != position[0] || known[1] != position[1] || known[2] != position[2]) continue;
            map.set[id].occupied |= parts;
            return true;
        }
        if (map.count == map.capacity) return false;
        ++map.count;
        map.set[id] = {position, parts};
        return on_new(id);
    };
    for (std::int64_t z = first[2] >> map.shift; z <= last[2] >> map.shift; ++z) {
        for (std::int64_t y = first[1] >> map.shift; y <= last[1] >> map.shift; ++y) {
            for (std::int64_t x = first[0] >> map.shift; x <= last[0] >> map.shift; ++x) {
                if (!add(x, y, z)) return false;
            }
        }
    }
    return true;
}

} // namespace thwack::detail::inline THWACK_ISA
