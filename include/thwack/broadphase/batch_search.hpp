// Finds the candidates of a whole batch of queries, in the BVH and then in the grid.
//
// In the hash grid, short paths are looked up as balls. Long, thin ones walk through it together, one cell a round.
#pragma once

#include "thwack/broadphase/plane_search.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A bucket in the high 32 bits and a path in the low 8. Once it is filtered, the next 8 are the lanes that it touches.
/// Compilers move one integer more quickly than a struct.
using BucketRead = std::uint64_t;

using BucketReads = BucketRead[2 * batch_size];

/// Asks for a cell's bucket now, so that it has arrived by the time it is read.
THWACK_INLINE BucketRead start_read(const BucketTable& table, std::uint32_t hash, std::uint32_t path) noexcept {
    prefetch(&table[hash]);
    return static_cast<BucketRead>(&table[hash] - table.buckets) << 32U | path;
}

/// Makes a pair of each lane of the first `kept` of `touched`. It puts their overflows in `reads`, and counts those.
THWACK_NOINLINE inline std::size_t take_lanes(const Bucket* buckets, BucketReads& touched, std::size_t kept,
                                              BucketReads& reads, PairList& pairs, PairSink sink, bool midway) {
    std::size_t count = 0;
    for (std::size_t i = 0; i < kept; ++i) {
        const std::uint32_t overflow = buckets[touched[i] >> 32U].overflow;
        prefetch(buckets + overflow);
        reads[count] = BucketRead{overflow} << 32U | (touched[i] & 0xffU);
        count += overflow != 0 ? 1 : 0;
    }

    // Each gives up its lowest lane, and stays in the list if it has more. So no branch depends on how many it has.
    while (kept > 0) {
        if (pairs.count + kept + batch_padding > pairs.capacity) sink(pairs, midway);
        std::size_t pair_count = pairs.count;
        for (std::size_t i = 0, all = std::exchange(kept, 0); i < all; ++i) {
            const BucketRead read = touched[i];
            const auto lanes = static_cast<std::uint32_t>(read) >> 8U, lowest = lanes & (0 - lanes);
            pairs.pairs[pair_count] = batch_pair(buckets[read >> 32U].proxy(*EachBit{lanes | 0x80U}), read & 0xffU);
            pair_count += (lanes + 0xffU) >> 8U; // 1, unless it is here only for its overflow.
            touched[kept] = read ^ lowest << 8U;
            kept += lanes != lowest ? 1 : 0;
        }
        pairs.count = pair_count;
    }
    return count;
}

/// Filters the first `count` of `reads`, and their overflows, with `filter_of(path)`. It overwrites `reads`.
THWACK_NOINLINE void read_buckets(const Bucket* buckets, BucketReads& reads, std::size_t count,
                                  Takes<std::uint32_t> auto filter_of, PairList& pairs, PairSink sink, bool midway) {
    for (BucketReads touched; count > 0;) {
        std::size_t kept = 0; // The reads that touch a sphere or lead to an overflow.
        for (std::size_t i = 0; i < count; ++i) {
            const BucketRead read = reads[i];
            const unsigned lanes = filter_of(read & 0xffU)(buckets[read >> 32U]);
            touched[kept] = read | lanes << 8U;
            kept += (lanes | buckets[read >> 32U].overflow) != 0 ? 1 : 0;
        }
        count = take_lanes(buckets, touched, kept, reads, pairs, sink, midway);
    }
}

/// The ball around each path of a batch, in fixed point, and the block of up to 2 x 2 x 2 cells that it must look in.
struct PathBalls {
    using Column = std::int32_t[batch_size];
    Column x, y, z, radius;
    Column first_hash;
    Column extra_cells; ///< A bit for each axis along which the block is two cells wide.
    PathSet too_long{}, has_extra_cells{};

    /// `scale` turns lengths into fixed point.
    PathBalls(const Batch& batch, const BucketTable& table, float scale) noexcept {
        constexpr float half_cell = fixed_per_cell / 2, margin = (cell_margin - search_rounding) * fixed_per_cell;
        const auto stride = [&](std::size_t axis) { return static_cast<std::int32_t>(table.strides[axis]); };
        const auto cell_at = [](Floats point) { return shift_right(truncate(point + half_cell), cell_fraction_bits); };
        for (std::size_t i = 0; i < batch.count; i += Floats::width) {
            auto path = load_paths<float>([&](std::size_t k) -> auto& { return batch.paths[i + k]; });

            // The ball's radius is half the length, plus the path's own radius, plus the middle's rounding error.
            SimdVec3<float> middle = (path.from + path.to) * (scale / 2), half = (path.to - path.from) * (scale / 2);
            const Floats error = sum_xyz(abs(middle)) * test_error<float>;
            const Floats width = (path.radius + batch.extra_radius) * scale + error;
            const Floats ball = sqrt(sum_xyz(half * half)) + width;
            truncate(middle.x).store(&x[i]);
            truncate(middle.y).store(&y[i]);
            truncate(middle.z).store(&z[i]);
            truncate(smaller(ball, half_cell)).store(&radius[i]);

            // The usual bullet is within the cells' margin of its middle, and needs only that one cell.
            if ((margin < ball).bits() == 0) {
                (cell_at(middle.x) * stride(0) + cell_at(middle.y) * stride(1) + cell_at(middle.z) * stride(2))
                    .store(&first_hash[i]);
                continue;
            }

            // Any other needs the cells from middle - reach to middle + reach. The margin covers the rest.
            Ints hash = 0, extra = 0;
            const auto add_axis = [&](std::size_t axis, Floats center, Floats extent) THWACK_INLINE_LAMBDA {
                const Floats reach = clamped(abs(extent) + width - margin, 0, 0.98F * half_cell);
                const Ints first = cell_at(center - reach), last = cell_at(center + reach);
                hash = hash + first * stride(axis);
                extra = extra + extra + (last - first);
            };
            add_axis(2, middle.z, half.z);
            add_axis(1, middle.y, half.y);
            add_axis(0, middle.x, half.x);
            hash.store(&first_hash[i]);
            extra.store(&extra_cells[i]);

            const std::uint64_t in_batch = (std::uint64_t{1} << smaller(batch.count - i, Floats::width)) - 1;
            const std::uint64_t is_long = (half_cell < ball).bits();
            too_long.words[i / 64] |= (is_long & in_batch) << i % 64;
            has_extra_cells.words[i / 64] |= ((0 < extra).bits() & ~is_long & in_batch) << i % 64;
        }
    }
};

/// Finds the candidates of each path that fits in a ball one cell wide, and returns the other paths.
THWACK_NOINLINE inline PathSet search_short_paths(const BucketTable table, float scale, const Batch& batch,
                                                  PairList& pairs, PairSink sink) {
    const PathBalls balls(batch, table, scale * float{fixed_per_cell});
    const auto filter_of = [&](std::uint32_t i) THWACK_INLINE_LAMBDA {
        return BallFilter::at(balls.x[i], balls.y[i], balls.z[i], balls.radius[i]);
    };
    BucketReads reads;
    std::size_t count = 0;
    const auto add_read = [&](std::uint32_t path, std::uint32_t hash_step) THWACK_INLINE_LAMBDA {
        reads[count++] = start_read(table, static_cast<std::uint32_t>(balls.first_hash[path]) + hash_step, path);
    };
    const bool are_all_short = !balls.too_long.any();
    for (std::uint32_t path = 0; path < batch.count; ++path)
        if (are_all_short || !balls.too_long.has(path)) add_read(path, 0);

    const auto [x, y, z] = table.strides;
    const std::uint32_t hash_steps[8]{0, x, y, x + y, z, x + z, y + z, x + y + z};
    balls.has_extra_cells.for_each([&](std::uint32_t path) THWACK_INLINE_LAMBDA {
        if (count + 7 > 2 * batch_size)
            read_buckets(table.buckets, reads, std::exchange(count, 0), filter_of, pairs, sink, false);
        const auto axes = static_cast<std::uint32_t>(balls.extra_cells[path]);
        for (std::uint32_t corner = axes; corner != 0; corner = (corner - 1) & axes) add_read(path, hash_steps[corner]);
    });
    read_buckets(table.buckets, reads, count, filter_of, pairs, sink, false);
    return balls.too_long;
}

/// Gives up on a path that is thick, far from the origin, or still going after 32 cells.
THWACK_NOINLINE inline void search_long_paths(const HashGrid& grid, float cells_per_unit, const PathSet& paths,
                                              Batch& batch, PairList& pairs, PairSink sink) {
    CellWalk walks[batch_size];
    std::uint32_t active[batch_size];
    BucketReads reads;
    std::size_t count = 0;
    const auto keep_if_unfinished = [&](std::uint32_t path) THWACK_INLINE_LAMBDA {
        active[count] = path;
        count += walks[path].time <= smaller(walks[path].end, batch.max_fraction[path]) ? 1 : 0;
    };

    const Float4 scale = cells_per_unit;
    const Float4 low = load_xyz(Vec3<float>(grid.low)), high = load_xyz(Vec3<float>(grid.high));
    paths.for_each([&](std::uint32_t path) THWACK_INLINE_LAMBDA {
        const Float4 from = batch.paths[path].from() * scale, to = batch.paths[path].to() * scale;
        // The path is widened by all that rounding can add up to over the walk.
        const float width = (batch.paths[path].radius() + batch.extra_radius) * cells_per_unit +
                            x_of(max_xyz(abs(from) + abs(to))) * walk_error<float>;
        if (width > static_cast<float>(cell_margin / 2)) return batch.given_up.add(path);
        walks[path].begin(from, to - from, width, low, high);
        keep_if_unfinished(path);
    });

    const BucketTable table = grid.table;
    const auto filter_of = [&](std::uint32_t path) THWACK_INLINE_LAMBDA { return walks[path].filter(); };
    for (int round = 0; round < 32 && count > 0; ++round) {
        for (std::size_t i = 0; i < count; ++i)
            reads[i] = start_read(table, walks[active[i]].advance(table), active[i]);
        read_buckets(table.buckets, reads, count, filter_of, pairs, sink, true);
        sink(pairs, true);
        for (std::size_t i = 0, walked = std::exchange(count, 0); i < walked; ++i) keep_if_unfinished(active[i]);
    }
    for (std::size_t i = 0; i < count; ++i) batch.given_up.add(active[i]);
}

/// Traverses the tree with every path at once, from one stack of (child, path) pairs.
template <NodeTest Test>
THWACK_NOINLINE void search_tree(const Bvh& tree, const Batch& batch, bool may_stop, PairList& pairs, PairSink sink) {
    // A short path's leaves go through the stack too, which is quicker. A long one's may end it, so they do not wait.
    constexpr bool is_short = std::same_as<Test, OverlapTest>;
    Test tests[batch_size];
    constexpr std::size_t capacity = 12 * batch_size;
    BatchPair round[batch_size], stack[capacity], *const found = pairs.pairs;
    const BvhNode* const nodes = tree.nodes;
    std::size_t size = batch.count;
    for (std::uint32_t i = 0; i < size; ++i) {
        tests[i].begin(batch.paths[i].from(), batch.paths[i].to(), batch.paths[i].radius() + batch.extra_radius);
        stack[i] = batch_pair(0, i);
    }

    while (size > 0) {
        // A round takes as many as are sure to leave room for their children. As the stack fills, that falls to one a
        // round, which is a depth-first search and needs only the reserve.
        constexpr std::size_t reserve = bvh_width * (max_bvh_depth + 2);
        const std::size_t top = size, room = capacity - smaller(size + reserve, capacity);
        size -= clamped(room / (bvh_width - 1), 1, smaller(size, batch_size));
        if (pairs.count + (top - size) * bvh_width + batch_padding > pairs.capacity) sink(pairs, may_stop);
        std::size_t count = 0, pair_count = pairs.count;
        for (std::size_t i = size; i < top; ++i) {
            const BatchPair entry = round[count] = stack[i];
            const std::size_t is_leaf = is_short && (entry & leaf_flag) != 0 ? 1 : 0;
            if (is_short) found[std::exchange(pair_count, pair_count + is_leaf)] = entry - leaf_flag;
            count += is_short || !may_stop || batch.max_fraction[path_in(entry)] >= 0 ? 1 - is_leaf : 0;
        }
        for (std::size_t i = 0; i < count; ++i) {
            const BvhNode& node = nodes[id_in(round[i])];
            const std::uint32_t path = path_in(round[i]);
            ChildKeys keys;
            const unsigned lanes = test_node(tests[path], node, batch.max_fraction[path], keys);
            size += compress(&stack[size], node.children, lanes & (node.inner | (is_short ? node.leaves : 0)), path);
            if (!is_short)
                pair_count += compress(found + pair_count, node.children, lanes & node.leaves, path - leaf_flag);
        }
        pairs.count = pair_count;
        if (may_stop) sink(pairs, true);
    }
}

/// Whether every number of these paths is within `range`, and none is NaN.
THWACK_NOINLINE inline bool are_within(float range, const BatchPath<float>* paths, std::size_t count) noexcept {
    Ints signs = 0;
    THWACK_UNROLL
    for (std::size_t i = 0; i < count; ++i) {
        THWACK_UNROLL
        for (std::size_t k = 0; k < 8; k += Floats::width)
            signs = signs | excess(Floats::load(&paths[i].numbers[k]), range);
    }
    return signs.sign_bits() == 0;
}

/// Gives the sink every (index, path) pair that may touch within the path's `max_fraction`, unless the path is given
/// up. `any_hit` says that a path's first hit ends its search.
template <int N, Scalar T>
void search_batch(const BroadPhase<T>& phase, Batch& batch, bool any_hit, PairSink index_sink) {
    const auto sink = [&](PairList& list, bool searching) {
        for (std::size_t i = 0; phase.is_renumbered && i < list.count; ++i)
            list.pairs[i] = batch_pair(phase.index_at[id_in(list.pairs[i])], path_in(list.pairs[i]));
        index_sink(list, searching);
    };
    const auto range = static_cast<float>(
        phase.grid.sphere_count > 0 ? smaller(phase.cell * max_walk_coordinate, max_coordinate) : max_coordinate);
    for (std::size_t i = 0; i < batch.count; i += Floats::width) Floats(1).store(batch.max_fraction + i);
    for (std::uint64_t& word : batch.given_up.words) word = batch.extra_radius < range ? 0 : ~std::uint64_t{0};
    if (batch.extra_radius >= range) return;
    const bool are_all_within = are_within(range, batch.paths, batch.count);
    for (std::size_t i = 0; !are_all_within && i < batch.count; ++i) {
        if (are_within(range, &batch.paths[i], 1)) continue;
        batch.paths[i] = {}; // A point at the origin takes the place of a path that is invalid or out of range.
        batch.given_up.add(i);
    }
    for (std::size_t i = 0; i < Floats::width; ++i) batch.paths[batch.count + i] = batch.paths[0];

    PairList pairs;
    if (phase.tree.leaf_count > 0) {
        Float4 longest = 0;
        for (std::size_t i = 0; i < batch.count; ++i)
            longest = larger(longest, abs(batch.paths[i].to() - batch.paths[i].from()));
        const auto run = to_double(x_of(max_xyz(longest)));
        run < 2 * phase.cell ? search_tree<OverlapTest>(phase.tree, batch, false, pairs, sink)
                             : search_tree<SlabTest>(phase.tree, batch, any_hit || run > 4 * phase.cell, pairs, sink);
    }
    if constexpr (N == 2) {
        if (phase.plane.count > 0) search_plane(phase.plane, batch, pairs, sink);
    } else if (phase.grid.sphere_count > 0) {
        const auto scale = static_cast<float>(phase.cells_per_unit);
        const PathSet long_paths = search_short_paths(phase.grid.table, scale, batch, pairs, sink);
        if (long_paths.any()) search_long_paths(phase.grid, scale, long_paths, batch, pairs, sink);
    }
    sink(pairs, false);
}

} // namespace thwack::detail::inline THWACK_ISA
