// A coarse map of where the grid has anything, so that a large query can skip empty space.
//
// A region is a cube of cells. The occupied ones are kept in a hash set, and are the leaves of a BVH. A region is never
// removed: when the set is full, the broad phase is rebuilt.
#pragma once

#include "thwack/broadphase/bvh.hpp"
#include "thwack/broadphase/hash_grid.hpp"
#include "thwack/simd/vectors.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace thwack::detail {

struct Region {
    std::array<std::int32_t, 3> position; ///< Its cells' coordinates, shifted right.
    std::uint64_t occupied; ///< A bit for each of its 4 x 4 x 4 parts that a sphere reaches. 0 for a free entry.
};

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
    const auto reach = static_cast<float>(smaller(radius / width * (1 + 0x1p-18) + 0x1p-18, max_bvh_coordinate));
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
template <std::predicate<std::uint32_t> OnNew>
[[nodiscard]] bool add_regions(RegionMap& map, const Vec3d& center, double radius, OnNew on_new) noexcept {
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
