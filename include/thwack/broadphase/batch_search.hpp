// Finds the candidates of a whole batch of queries, in the BVH and then in the grid.
#pragma once

#include "thwack/broadphase/batch.hpp"
#include "thwack/broadphase/batch_grid.hpp"
#include "thwack/broadphase/bvh_traverse.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

namespace thwack::detail::inline THWACK_ISA {

/// Traverses the tree with every path at once, from one stack of (node, path) pairs.
template <NodeTest Test, PairSink Sink>
THWACK_NOINLINE void search_tree(const Bvh& tree, const Batch& batch, bool can_stop_early, PairList& pairs,
                                 Sink& sink) {
    // NOLINTBEGIN(*-member-init): each is written before it is read
    std::array<Test, batch_size> tests;
    std::array<BatchPair, batch_size> round;
    std::array<BatchPair, 12 * batch_size> stack;
    // NOLINTEND(*-member-init)
    const BvhNode* const nodes = tree.nodes;
    std::size_t size = batch.count;
    for (std::uint32_t i = 0; i < size; ++i) {
        tests[i] = Test(from_of(batch.paths[i]), to_of(batch.paths[i]), radius_of(batch.paths[i]) + batch.extra_radius);
        stack[i] = batch_pair(0, i);
    }

    while (size > 0) {
        // A round takes as many as are sure to leave room for their children. As the stack fills, that falls to one a
        // round, which is a depth-first search and needs only the reserve.
        constexpr std::size_t reserve = bvh_width * (max_bvh_depth + 2);
        const std::size_t room = stack.size() - smaller(size + reserve, stack.size());
        const std::size_t top = size;
        size -= clamped(room / (bvh_width - 1), 1, smaller(size, batch_size));
        std::size_t count = 0;
        if (can_stop_early) {
            for (std::size_t i = size; i < top; ++i) {
                round[count] = stack[i];
                count += batch.max_fraction[path_in(stack[i])] >= 0 ? 1 : 0;
            }
        } else {
            count = top - size;
            std::copy_n(&stack[size], count, round.begin());
        }
        if (pairs.count + count * bvh_width + batch_padding > pairs.pairs.size()) sink(pairs, can_stop_early);

        std::size_t pair_count = pairs.count;
        for (std::size_t i = 0; i < count; ++i) {
            const BvhNode& node = nodes[id_in(round[i])];
            const std::uint32_t path = path_in(round[i]);
            ChildKeys keys; // NOLINT(*-member-init)
            const unsigned lanes = tests[path](node, batch.max_fraction[path], keys);
            size += compress(&stack[size], node.children.data(), lanes & node.inner, path);
            pair_count += compress(&pairs.pairs[pair_count], node.children.data(), lanes & node.leaves, path);
        }
        pairs.count = pair_count;
        if (can_stop_early) sink(pairs, true);
    }
}

/// Whether every number of these paths is within `range`. The bits of NaN are above those of any number, so comparing
/// bits refuses it even under fast-math.
[[nodiscard]] THWACK_INLINE bool are_within(float range, const BatchPath<float>* paths, std::size_t count) noexcept {
    using Floats = Simd<float>;
    const auto limit = bits_of(Floats::splat(range));
    auto signs = limit;
    THWACK_UNROLL
    for (std::size_t i = 0; i < count; ++i) {
        THWACK_UNROLL
        for (std::size_t k = 0; k < 8; k += Floats::width)
            signs = signs | (limit - bits_of(detail::abs(Floats::load(&paths[i].numbers[k]))));
    }
    return signs.sign_bits() == 0;
}

/// Gives up on each path that is invalid or beyond `range`, and puts a point at the origin in its place.
inline void drop_paths_beyond(float range, Batch& batch) noexcept {
    if (are_within(range, batch.paths.data(), batch.count)) return;
    for (std::size_t i = 0; i < batch.count; ++i) {
        if (are_within(range, &batch.paths[i], 1)) continue;
        batch.paths[i] = {};
        add_to(batch.given_up, i);
    }
}

/// The longest run that any path makes along an axis.
[[nodiscard]] inline float longest_run(const Batch& batch) noexcept {
    Float4 longest = Float4::splat(0);
    for (std::size_t i = 0; i < batch.count; ++i)
        longest = larger(longest, detail::abs(to_of(batch.paths[i]) - from_of(batch.paths[i])));
    return x_of(max_xyz(longest));
}

/// Gives `sink` every (proxy, path) pair that may touch within the path's `max_fraction`, unless the path is given up.
/// `any_hit` says that a path's first hit ends its search.
template <Scalar T, PairSink Sink>
void search(const BroadPhase<T>& phase, Batch& batch, bool any_hit, Sink sink) {
    // Within this range, a coordinate in fixed point fits in 32 bits.
    const auto range =
        static_cast<float>(smaller(phase.grid.sphere_count > 0 ? phase.cell * 0x1p15 : 1e300, max_bvh_coordinate));
    batch.max_fraction.fill(1);
    batch.given_up.fill(batch.extra_radius < range ? 0 : ~std::uint64_t{0});
    if (batch.extra_radius >= range) return;
    drop_paths_beyond(range, batch);
    std::fill_n(&batch.paths[batch.count], batch_padding, BatchPath<float>{});

    PairList pairs; // NOLINT(*-member-init)
    if (phase.tree.leaf_count > 0) {
        const auto run = static_cast<double>(longest_run(batch));
        if (run < 2 * phase.cell) {
            search_tree<OverlapTest>(phase.tree, batch, false, pairs, sink);
        } else {
            search_tree<SlabTest>(phase.tree, batch, any_hit || run > 4 * phase.cell, pairs, sink);
        }
    }
    if (phase.grid.sphere_count > 0) {
        const auto scale = static_cast<float>(phase.cells_per_unit);
        const PathSet long_paths =
            search_short_paths(phase.grid.table, scale * static_cast<float>(fixed_per_cell), batch, pairs, sink);
        if (long_paths != PathSet{}) search_long_paths(phase.grid, scale, long_paths, batch, pairs, sink);
    }
    sink(pairs, false);
}

} // namespace thwack::detail::inline THWACK_ISA
