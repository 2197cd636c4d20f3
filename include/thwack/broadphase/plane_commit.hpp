// Builds the plane's broad phase afresh: the grid, and a tree of the discs that are too large for it.
#pragma once

#include "thwack/broadphase/broad_phase.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Puts the plane's outliers in the tree. They are mostly the same walls and bosses as last time, in the same order
/// even if their numbers have changed, so the tree keeps its shape for as long as that serves.
template <Scalar T>
THWACK_NOINLINE void place_outliers(BroadPhase<T>& phase, BoundsSource bounds_of) noexcept {
    PlaneGrid& grid = phase.plane;
    const std::uint32_t* const outliers = grid.proxies.data() + grid.count;
    const std::uint32_t count = grid.disc_count - grid.count;
    CacheLine* next = phase.lines.data() + lines_holding<BvhNode>(max_nodes_for(count));
    auto* const leaves = carve<BvhLeaf>(next, count);
    for (std::uint32_t i = 0; i < count; ++i) {
        const Bounds bounds = bounds_of(outliers[i]);
        leaves[i] = {aabb_around(bounds.center - phase.origin, bounds.extents), i};
    }
    const auto set_leaves = [&] {
        for (std::size_t i = 0; i < count; ++i)
            set_leaf(phase.tree, grid.leaves[leaves[i].id], outliers[leaves[i].id], leaves[i].box);
        return refit(phase.tree);
    };
    if (count == phase.tree.leaf_count && set_leaves() <= grid.log_area_when_built + 0.25) return;
    next = phase.lines.data();
    phase.tree = carve_tree(next, max_nodes_for(count));
    build(phase.tree, leaves, count, [&](std::uint32_t i, BvhPlace place) { grid.leaves[i] = place; });
    grid.log_area_when_built = set_leaves();
}

/// Builds the plane's broad phase from the discs that `add_disc` has listed.
template <Scalar T>
void commit_plane(BroadPhase<T>& phase, BoundsSource bounds_of) {
    PlaneGrid& grid = phase.plane;
    const std::size_t room = grid.keys.size();
    reserve_lines(phase, lines_holding<BvhNode>(max_nodes_for(room)) + lines_holding<BvhLeaf>(room));
    if (std::same_as<T, double> && grid.disc_count > 0) { // The discs are measured again, from an origin among them.
        const std::vector<std::uint32_t>& proxies = grid.listed.proxies;
        choose_origin(phase, grid.disc_count, [&](std::size_t i) { return bounds_of(proxies[i]).center; });
        for (std::uint32_t i = 0, count = std::exchange(grid.disc_count, 0); i < count; ++i)
            add_disc(grid, proxies[i], bounds_of(proxies[i]), phase.origin);
    }
    sort_discs(grid, bounds_of);
    phase.cell = 1 / static_cast<double>(grid.per_cell.y);
    if (grid.count == grid.disc_count) phase.tree = {};
    if (grid.count < grid.disc_count) place_outliers(phase, bounds_of);
}

} // namespace thwack::detail::inline THWACK_ISA
