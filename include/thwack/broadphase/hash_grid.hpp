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

/// A byte each for x, y, z and radius, in 64ths of a cell. The coordinates wrap around every four cells, which loses
/// nothing because a sphere's centre is within two cells of any query that touches it.
using PackedSphere = std::uint32_t;
inline constexpr double steps_per_cell = 64;

constexpr std::uint32_t pack(std::int64_t x, std::int64_t y, std::int64_t z, std::int64_t w = 0) noexcept {
    return static_cast<std::uint32_t>((x & 255) | (y & 255) << 8 | (z & 255) << 16 | w << 24);
}

/// Up to eight spheres, each with the 24-bit number of its proxy.
struct alignas(64) Bucket {
    std::uint8_t spheres[4][8]; ///< One row for each byte of `PackedSphere`.
    std::uint16_t proxies_low[8];
    std::uint8_t proxies_high[8];
    std::uint32_t used;     ///< A bit for each lane that holds a sphere. Lanes fill from the lowest.
    std::uint32_t overflow; ///< A full bucket with more spheres of the same cells, or 0.

    [[nodiscard]] THWACK_INLINE std::uint32_t proxy(std::size_t lane) const noexcept {
        return proxies_low[lane] | std::uint32_t{proxies_high[lane]} << 16U;
    }

    [[nodiscard]] THWACK_INLINE PackedSphere sphere(std::size_t lane) const noexcept {
        return pack(spheres[0][lane], spheres[1][lane], spheres[2][lane], spheres[3][lane]);
    }

    THWACK_INLINE void set(std::size_t lane, PackedSphere sphere, std::uint32_t proxy) noexcept {
        THWACK_UNROLL
        for (std::size_t row = 0; row < 4; ++row) spheres[row][lane] = static_cast<std::uint8_t>(sphere >> 8 * row);
        proxies_low[lane] = static_cast<std::uint16_t>(proxy);
        proxies_high[lane] = static_cast<std::uint8_t>(proxy >> 16U);
    }
};

struct BucketTable {
    Bucket* buckets = nullptr;    ///< The primary buckets, which cells hash to, and then the overflow buckets.
    std::uint32_t primaries = 0;  ///< How many are primary.
    std::uint32_t capacity = 0;   ///< How many there are in all.
    std::uint32_t never_used = 0; ///< The first overflow bucket that has never been handed out.
    std::uint32_t free_list = 0;  ///< The first overflow bucket that was handed back, or 0.
    std::uint32_t overflows = 0;  ///< How many overflow buckets are in use.
    std::uint32_t strides[3]{};   ///< What one step along each axis adds to a cell's hash.

    /// The hash is linear, so that of a neighbour is found by adding a stride.
    [[nodiscard]] THWACK_INLINE std::uint32_t hash_of(const Int3& cell) const noexcept {
        return static_cast<std::uint32_t>(cell.x) * strides[0] + static_cast<std::uint32_t>(cell.y) * strides[1] +
               static_cast<std::uint32_t>(cell.z) * strides[2];
    }

    /// Maps a hash onto the primary buckets by multiplying, which is quicker than a remainder (Lemire, 2016).
    THWACK_INLINE Bucket& operator[](std::uint64_t hash) const noexcept { return buckets[hash * primaries >> 32U]; }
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
    std::uint32_t last = 0;       ///< The highest cell, measured from that, with a byte for each axis.
};

struct HashGrid {
    BucketTable table;
    Vec3d low{0, 0, 0}, high{0, 0, 0}; ///< Bounds all that was inserted since the grid was last empty.
    std::size_t sphere_count = 0;
};

/// A cube of cells.
struct Region {
    std::int32_t position[3]; ///< Its cells' coordinates, shifted right.
    std::uint64_t occupied;   ///< A bit for each of its 4 x 4 x 4 parts that a sphere reaches. 0 for a free entry.
};

/// The occupied regions, as a hash set and as a BVH's leaves. None is ever removed: a full set forces a rebuild.
struct RegionMap {
    Region* set = nullptr;      ///< Open addressing, in twice `capacity` entries. A leaf's id is its place here.
    std::uint32_t capacity = 0; ///< The most regions.
    std::uint32_t count = 0;
    std::int64_t shift = 0; ///< A region is 2^shift cells wide.
    Bvh tree;               ///< Measured in cells.
};

inline namespace THWACK_ISA {

/// A table over zeroed buckets, for cells that mostly lie in a block with these dimensions.
inline BucketTable make_table(Bucket* buckets, std::uint32_t capacity, const Vec3d& block) noexcept {
    const std::uint32_t primaries = capacity / 5 * 4;
    // 2^32 over g, g^2 and g^3, where g^4 = g + 1. This is Roberts's R3 sequence, which scatters any cells evenly.
    std::uint32_t x = 0xd1b54a33, y = 0xabc98389, z = 0x8cb92ba7;
    if (block.x * block.y * block.z <= 2.0 * primaries) {
        // The block nearly fits the table, so number its cells row by row. Few collide, and neighbours stay close.
        x = ~0U / primaries + 1;
        y = x * static_cast<std::uint32_t>(block.x);
        z = y * static_cast<std::uint32_t>(block.y);
    }
    return {buckets, primaries, capacity, primaries, 0, 0, {x, y, z}};
}

/// A full bucket is copied to an overflow bucket, so insertion is O(1). Returns false if there is none left.
[[nodiscard]] THWACK_INLINE bool add_sphere(BucketTable& table, std::uint32_t hash, PackedSphere sphere,
                                            std::uint32_t proxy) noexcept {
    Bucket& bucket = table[hash];
    if (bucket.used == 0xff) [[unlikely]] {
        if (table.free_list == 0 && table.never_used == table.capacity) return false;
        const std::uint32_t overflow = table.free_list != 0 ? table.free_list : table.never_used++;
        table.free_list = table.buckets[overflow].overflow;
        table.buckets[overflow] = bucket;
        bucket.used = 0;
        bucket.overflow = overflow;
        ++table.overflows;
    }
    bucket.set(*EachBit{~bucket.used}, sphere, proxy);
    bucket.used = 2 * bucket.used + 1;
    return true;
}

/// Takes a proxy out of a cell, if it is there, and moves the newest into the gap. Returns the buckets searched.
inline std::size_t remove_sphere(BucketTable& table, std::uint32_t hash, std::uint32_t proxy) noexcept {
    Bucket& front = table[hash];
    std::size_t searched = 1;
    for (Bucket* bucket = &front;; bucket = &table.buckets[bucket->overflow], ++searched) {
        const Int16x8 low_bits = Int16x8::load(reinterpret_cast<const std::int16_t*>(bucket->proxies_low));
        const unsigned alike = (low_bits == static_cast<std::int16_t>(proxy)).bits();
        for (const std::size_t lane : EachBit{alike & bucket->used}) {
            if (bucket->proxy(lane) != proxy) continue;
            front.used /= 2;
            const std::size_t newest = *EachBit{~front.used};
            bucket->set(lane, front.sphere(newest), front.proxy(newest));
            if (const std::uint32_t overflow = front.overflow; newest == 0 && overflow != 0) {
                front = table.buckets[overflow];
                table.buckets[overflow].overflow = std::exchange(table.free_list, overflow);
                --table.overflows;
            }
            return searched;
        }
        if (bucket->overflow == 0) return searched;
    }
}

/// Cell n is centred on the coordinate n. That puts the origin, where games gather things, well inside one cell.
THWACK_INLINE Int3 cell_of(const Vec3d& point) noexcept {
    constexpr std::int64_t bias = std::int64_t{1} << 37; // Makes each number positive, so that truncation rounds down.
    return Int3(point + (bias + 0.5)) - bias;
}

THWACK_INLINE Int3 cell_of_fixed(const Int3& point) noexcept {
    return (point + (std::int64_t{1} << (cell_fraction_bits - 1))) >> cell_fraction_bits;
}

/// Adds a sphere to each cell that it reaches, and notes those in `span`. Returns false if the buckets run out.
[[nodiscard]] inline bool insert(HashGrid& grid, std::uint32_t proxy, const Vec3d& center, double radius,
                                 CellSpan& span) noexcept {
    const Vec3d low = center - (radius + cell_margin), high = center + (radius + cell_margin);
    grid.low = grid.sphere_count == 0 ? low : smaller(grid.low, low);
    grid.high = grid.sphere_count == 0 ? high : larger(grid.high, high);
    ++grid.sphere_count;
    const Int3 first = cell_of(low), last = cell_of(high);
    span = {grid.table.hash_of(first), pack(last.x - first.x, last.y - first.y, last.z - first.z)};

    // The centre is rounded to the nearest step. The radius grows to make up for that, and for a search's rounding.
    const Int3 steps = cell_of(center * steps_per_cell);
    const double error = length(center * steps_per_cell - Vec3d(steps));
    const auto size = static_cast<int>((radius + search_rounding) * steps_per_cell + error + 1);
    const PackedSphere sphere = pack(steps.x, steps.y, steps.z, size);
    return all_cells(first, last, [&](const Int3& cell) THWACK_INLINE_LAMBDA {
        const Vec3d gap = larger(abs(center - Vec3d(cell)) - (0.5 + cell_margin), Vec3d(0));
        return length_squared(gap) > radius * radius || add_sphere(grid.table, grid.table.hash_of(cell), sphere, proxy);
    });
}

/// Calls `visit(hash)` for each cell of a span.
THWACK_NOINLINE inline void for_each_hash(const BucketTable& table, CellSpan span, FunctionRef<void(unsigned)> visit) {
    const std::uint32_t last = span.last;
    all_cells({0, 0, 0}, Int3(last & 255, last >> 8 & 255, last >> 16), [&](const Int3& cell) THWACK_INLINE_LAMBDA {
        return visit(span.first_hash + table.hash_of(cell)), true;
    });
}

/// Returns the number of buckets searched.
inline std::size_t remove(HashGrid& grid, std::uint32_t proxy, const CellSpan& span) noexcept {
    std::size_t searched = 0;
    for_each_hash(grid.table, span, [&](std::uint32_t hash) { searched += remove_sphere(grid.table, hash, proxy); });
    --grid.sphere_count;
    return searched;
}

/// The cells of a region, or of one of its 4 x 4 x 4 parts. Part (x, y, z) has the number x + 4 y + 16 z.
struct CellCube {
    Int3 first;
    std::int64_t width;

    [[nodiscard]] Int3 last() const noexcept { return first + (width - 1); }
    [[nodiscard]] CellCube part(std::size_t n) const noexcept {
        return {first + Int3(n % 4, n / 4 % 4, n / 16) * (width / 4), width / 4};
    }
};

inline CellCube cells_of(const RegionMap& map, std::uint32_t id) noexcept {
    const auto [x, y, z] = map.set[id].position;
    return {Int3(x, y, z) << map.shift, std::int64_t{1} << map.shift};
}

/// A bit for each part of a region that a ball touches.
inline std::uint64_t parts_touching(const CellCube& region, const Vec3d& center, double radius) noexcept {
    const double width = to_double(region.width) / 4;
    const Vec3<float> offset((center - Vec3d(region.first) + 0.5) / width);

    // The squared gap, in parts, from the centre to each of the four slices of parts along an axis.
    const auto gaps = [](float at) THWACK_INLINE_LAMBDA {
        const Float4 gap = larger(abs(at - load_row(0.5, 1.5, 2.5, 3.5)) - 0.5F, 0);
        return gap * gap;
    };
    float y[4]{}, z[4]{};
    gaps(offset.y).store(y);
    gaps(offset.z).store(z);
    const double reach = smaller(walk_error<double> + radius / width * (1 + walk_error<double>), max_coordinate);
    const Float4 room = square(static_cast<float>(reach)) - gaps(offset.x);

    std::uint64_t parts = 0;
    THWACK_UNROLL
    for (std::size_t row = 0; row < 16; ++row)
        parts |= std::uint64_t{(y[row % 4] + z[row / 4] <= room).bits()} << 4 * row;
    return parts;
}

THWACK_NOINLINE inline Aabb region_bounds(const RegionMap& map, std::uint32_t id) noexcept {
    const auto [first, width] = cells_of(map, id);
    const Vec3d half(to_double(width) / 2);
    return aabb_around(Vec3d(first) + (half - 0.5), half);
}

/// Adds the regions that a sphere of the grid reaches, and calls `on_new(id)` for each that was not in the set.
/// Returns false if the set is full, or if `on_new` does.
[[nodiscard]] inline bool add_regions(RegionMap& map, const Vec3d& center, double radius,
                                      FunctionRef<bool(std::uint32_t)> on_new) noexcept {
    const Int3 first = cell_of(center - (radius + cell_margin)), last = cell_of(center + (radius + cell_margin));
    return all_cells(first >> map.shift, last >> map.shift, [&](const Int3& at) {
        const CellCube region{at << map.shift, std::int64_t{1} << map.shift};
        const std::uint64_t parts = parts_touching(region, center, radius + 2 * cell_margin);
        if (parts == 0) return true;
        const auto hash = static_cast<std::uint32_t>(dot(at, {0x51b54a33, 0x2bc98389, 0x0cb92ba7})) * 0x9e3779b9U;
        auto id = static_cast<std::uint32_t>(std::uint64_t{hash} * 2 * map.capacity >> 32U);
        for (; map.set[id].occupied != 0; id = id + 1 < 2 * map.capacity ? id + 1 : 0) {
            if (cells_of(map, id).first != region.first) continue;
            map.set[id].occupied |= parts;
            return true;
        }
        if (map.count == map.capacity) return false;
        ++map.count;
        map.set[id] = {{static_cast<int>(at.x), static_cast<int>(at.y), static_cast<int>(at.z)}, parts};
        return on_new(id);
    });
}

} // namespace THWACK_ISA
} // namespace thwack::detail
