// A hash table from grid cells to the bounding spheres that reach into them.
//
// It stores no keys. Cells that collide share a bucket, which only adds spheres that a query then rejects.
#pragma once

#include "thwack/core/vector.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace thwack::detail {

inline constexpr std::uint32_t spheres_per_block = 8;

/// Eight spheres, laid out for lanes, and the slot of the box that each one bounds.
template <Scalar T>
struct alignas(32) SphereBlock {
    std::array<T, spheres_per_block> x, y, z, radius;
    std::array<std::uint32_t, spheres_per_block> slot;
};

/// Points to a block. Only the first block of a bucket may be part full. All zeros is an empty bucket.
struct BlockLink {
    std::uint32_t count : 4;
    std::uint32_t more : 1; ///< Whether another block follows. It saves most queries a look at `next`.
    std::uint32_t block : 27;
};

template <Scalar T>
struct CellTable {
    std::vector<BlockLink> buckets;     ///< A power of two of them.
    std::vector<SphereBlock<T>> blocks; ///< A pool of fixed size. Block 0 is what empty buckets point to.
    std::vector<BlockLink> next;        ///< For each block, the rest of its bucket or of the free list.
    std::uint32_t shift = 0;            ///< Takes a key to a bucket.
    std::uint32_t untouched = 0;        ///< The first block that has never been used.
    std::uint32_t freed = 0;            ///< The head of the free list, or 0.
    std::size_t overflow = 0;           ///< Blocks that are not the only one in their bucket.
};

/// What one step along each axis adds to a cell's key: 2³²/g, 2³²/g² and 2³²/g³, where g⁴ = g + 1. These spread any
/// compact set of cells evenly over the keys, as the golden ratio does in one dimension.
inline constexpr std::array<std::uint32_t, 3> key_strides{0xd1b54a33, 0xabc98389, 0x8cb92ba7};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

[[nodiscard]] constexpr std::uint32_t cell_key(std::int64_t x, std::int64_t y, std::int64_t z,
                                               std::uint32_t level) noexcept {
    return static_cast<std::uint32_t>(x) * key_strides[0] + static_cast<std::uint32_t>(y) * key_strides[1] +
           static_cast<std::uint32_t>(z) * key_strides[2] + level * 0x9e3779b9;
}

/// Empties the table. It allocates only when `block_count` is more than it has had.
template <Scalar T>
void reset(CellTable<T>& table, std::size_t block_count) {
    if (block_count > table.blocks.size()) {
        table.blocks = std::vector<SphereBlock<T>>(block_count);
        table.next = std::vector<BlockLink>(block_count);
    }
    const std::size_t bucket_count = std::bit_ceil(2 * table.blocks.size());
    table.buckets.assign(bucket_count, BlockLink{});
    table.shift = 32 - static_cast<std::uint32_t>(std::countr_zero(bucket_count));
    table.untouched = 1;
    table.freed = 0;
    table.overflow = 0;
}

/// Puts a fresh block at the front of a bucket. False when the pool has run out.
template <Scalar T>
[[nodiscard]] bool push_block(CellTable<T>& table, BlockLink& head) noexcept {
    std::uint32_t block = table.freed;
    if (block != 0) {
        table.freed = table.next[block].block;
    } else if (table.untouched < table.blocks.size()) {
        block = table.untouched++;
    } else {
        return false;
    }
    table.next[block] = head;
    head = {0, head.count != 0, block & 0x7ffffffU};
    table.overflow += head.more;
    return true;
}

template <Scalar T>
void pop_block(CellTable<T>& table, BlockLink& head) noexcept {
    const std::uint32_t block = head.block;
    table.overflow -= head.more;
    head = table.next[block];
    table.next[block].block = table.freed & 0x7ffffffU;
    table.freed = block;
}

/// False when the pool has run out.
template <Scalar T>
[[nodiscard]] THWACK_INLINE bool add_sphere(CellTable<T>& table, std::uint32_t key, const Vec3<T>& center, T radius,
                                            std::uint32_t slot) noexcept {
    BlockLink& head = table.buckets[key >> table.shift];
    if (head.count % spheres_per_block == 0 && !push_block(table, head)) return false;
    SphereBlock<T>& block = table.blocks[head.block];
    const std::uint32_t lane = head.count++;
    block.x[lane] = center.x;
    block.y[lane] = center.y;
    block.z[lane] = center.z;
    block.radius[lane] = radius;
    block.slot[lane] = slot;
    return true;
}

/// Takes a slot's sphere out of a cell, if it is there. Returns the number of blocks searched.
template <Scalar T>
std::size_t remove_sphere(CellTable<T>& table, std::uint32_t key, std::uint32_t slot) noexcept {
    BlockLink& head = table.buckets[key >> table.shift];
    std::size_t searched = 1;
    for (BlockLink link = head;; link = table.next[link.block], ++searched) {
        SphereBlock<T>& block = table.blocks[link.block];
        for (std::uint32_t lane = 0; lane < link.count; ++lane) {
            if (block.slot[lane] != slot) continue;
            const SphereBlock<T>& front = table.blocks[head.block];
            const std::uint32_t last = --head.count;
            block.x[lane] = front.x[last];
            block.y[lane] = front.y[last];
            block.z[lane] = front.z[last];
            block.radius[lane] = front.radius[last];
            block.slot[lane] = front.slot[last];
            if (last == 0) pop_block(table, head);
            return searched;
        }
        if (!link.more) return searched;
    }
}

} // namespace thwack::detail::inline THWACK_ISA
