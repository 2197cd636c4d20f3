// Brings the broad phase in space up to date with the proxies that have moved: one by one if they are few, and else
// by a rebuild.
#pragma once

#include "thwack/broadphase/broad_phase.hpp"

#include <vector>

namespace thwack::detail::inline THWACK_ISA {

/// The narrowest cell, and its least share of the proxies' distance from the origin, which keeps them in the grid's
/// range.
inline constexpr double least_cell = 1e-12, least_cell_share = 2 / max_grid_coordinate;

/// Makes a cell as wide as the typical gap between proxies or as the typical proxy. "Typical" is a rank
/// among a few samples, so neither an outlier nor the void between two clusters affects it.
template <Scalar T>
THWACK_NOINLINE void choose_cell(BroadPhase<T>& phase, const std::vector<std::uint32_t>& live,
                                 BoundsSource bounds_of) noexcept {
    constexpr std::size_t sample_count = 16, neighbour_count = 9;
    std::array<Vec3d, sample_count> centers{};
    std::array<double, sample_count> sizes{}, gaps{};
    std::array<std::array<double, neighbour_count>, sample_count> neighbours{}; // Squared, ascending, from itself on.
    for (std::size_t i = 0; i < sample_count; ++i) {
        const Bounds bounds = bounds_of(live[sample_of(i, live.size())]);
        centers[i] = bounds.center;
        sizes[i] = larger(bounds.radius, max_component(detail::abs(bounds.center)) * least_cell_share + least_cell);
        neighbours[i].fill(square(4 * largest<double>));
    }
    for (const std::uint32_t proxy : live) {
        const Vec3d center = bounds_of(proxy).center;
        for (std::size_t i = 0; i < sample_count; ++i) {
            double distance = length_squared(center - centers[i]);
            if (distance >= neighbours[i].back()) continue;
            for (double& known : neighbours[i]) {
                if (distance < known) std::swap(distance, known);
            }
        }
    }
    for (std::size_t i = 0; i < sample_count; ++i)
        gaps[i] = std::sqrt(neighbours[i][smaller(neighbour_count, live.size()) - 1]);

    // Proxies at the edge of a field see wide gaps, so the gap is taken from below the median. The factor puts about
    // five spheres in a cell.
    phase.cell = larger(0.85 * (ranked(gaps, 2) + ranked(gaps, 4) + ranked(gaps, 6)) / 3, ranked(sizes, 8));

    // If the largest spheres are only a little too large, wider cells cost less than a tree beside the grid.
    const double widest = 1.2 * phase.cell, radius_in_cells = max_grid_radius - 0.15;
    for (const std::uint32_t proxy : live) {
        if (const double needed = bounds_of(proxy).radius / radius_in_cells; needed <= widest)
            phase.cell = larger(phase.cell, needed);
    }
}

/// How the arena is divided for a number of proxies. It depends on nothing else, which bounds the memory.
struct ArenaPlan {
    std::size_t proxies;
    std::size_t outliers = proxies / 24 + 4; ///< The most proxies in the tree while the grid holds the rest.
    std::size_t regions = proxies / 12 + 32;
    std::size_t buckets = proxies * 67 / 16 + 64;

    /// Enough for a tree of every proxy, too, which takes at most 4 lines for a node and half a line for its leaf.
    [[nodiscard]] std::size_t lines() const noexcept {
        return lines_holding<BvhNode>(max_nodes_for(outliers) + max_nodes_for(regions)) + buckets +
               lines_holding<Region>(2 * regions) + lines_holding<BvhLeaf>(regions);
    }
};

inline constexpr auto ignore_leaf = [](std::uint32_t /*id*/, BvhPlace /*place*/) {};

template <Scalar T>
[[nodiscard]] auto leaf_tracker(BroadPhase<T>& phase) noexcept {
    return [&phase](std::uint32_t proxy, BvhPlace place) {
        phase.proxies[proxy].leaf = place;
        phase.proxies[proxy].structure = Proxy::Structure::tree;
    };
}

/// Whether a sphere would be a poor bound for a shape: it is long or flat, or too large to square in float.
[[nodiscard]] inline bool needs_aabb(const Bounds& bounds, double cell) noexcept {
    return (bounds.radius > cell / 2 && is_slender(bounds)) ||
           max_component(detail::abs(bounds.center)) + bounds.radius + cell > max_coordinate;
}

/// Fattens a proxy for the grid. Returns false if the grid cannot take it.
template <Scalar T>
[[nodiscard]] bool fatten_for_grid(BroadPhase<T>& phase, std::uint32_t proxy, const Bounds& bounds) noexcept {
    if (needs_aabb(bounds, phase.cell) || bounds.radius > max_grid_radius * phase.cell) return false;
    fatten(phase.fat_spheres[proxy], bounds, phase.cell);
    return outer_radius(phase.fat_spheres[proxy]) <= max_grid_radius * phase.cell &&
           max_component(detail::abs(bounds.center - phase.origin)) < max_grid_coordinate * phase.cell;
}

/// Returns a proxy's bounds in the tree: tight if it has never moved, and otherwise fat.
template <Scalar T>
[[nodiscard]] Aabb fatten_for_tree(BroadPhase<T>& phase, std::uint32_t proxy, const Bounds& bounds,
                                   double overshoot = 0) noexcept {
    FatSphere<T>& fat = phase.fat_spheres[proxy];
    const bool has_moved = phase.proxies[proxy].has_moved;
    if (has_moved && !needs_aabb(bounds, phase.cell)) {
        fatten(fat, bounds, phase.cell);
        return aabb_around(fat.anchor() - phase.origin, Vec3d(outer_radius(fat)));
    }
    fat = {};
    const double margin = has_moved ? drift_allowance(0, overshoot, phase.cell) : 0;
    return aabb_around(bounds.center - phase.origin, bounds.extents + margin);
}

/// A proxy's fat sphere, measured in cells.
struct GridSphere {
    Vec3d center;
    double radius;
};

template <Scalar T>
[[nodiscard]] GridSphere grid_sphere(const BroadPhase<T>& phase, std::uint32_t proxy) noexcept {
    const FatSphere<T>& fat = phase.fat_spheres[proxy];
    return {(fat.anchor() - phase.origin) * phase.cells_per_unit, outer_radius(fat) * phase.cells_per_unit};
}

template <Scalar T>
[[nodiscard]] bool insert_in_grid(BroadPhase<T>& phase, std::uint32_t proxy, const GridSphere& sphere) noexcept {
    phase.proxies[proxy].structure = Proxy::Structure::grid;
    return insert(phase.grid, proxy, sphere.center, sphere.radius, phase.proxies[proxy].cells);
}

/// Builds the tree from the first `count` proxies of the list, with room for `nodes` nodes.
template <Scalar T>
void build_tree(BroadPhase<T>& phase, CacheLine*& next, std::size_t nodes, const std::uint32_t* list, std::size_t count,
                BoundsSource bounds_of) noexcept {
    phase.tree = carve_tree(next, nodes);
    CacheLine* scratch = next;
    auto* const leaves = carve<BvhLeaf>(scratch, count);
    for (std::size_t i = 0; i < count; ++i) leaves[i] = {fatten_for_tree(phase, list[i], bounds_of(list[i])), list[i]};
    build(phase.tree, leaves, count, leaf_tracker(phase));
}

/// Maps the regions of these proxies of the grid. Regions are widened until a quarter of the set is left free.
template <Scalar T>
void build_regions(BroadPhase<T>& phase, CacheLine* next, std::size_t capacity, const std::uint32_t* first,
                   const std::uint32_t* last) noexcept {
    RegionMap& map = phase.regions;
    const Bvh tree = carve_tree(next, max_nodes_for(capacity));
    auto* const leaves = carve<BvhLeaf>(next, capacity);
    const auto add_leaf = [&](std::uint32_t id) {
        leaves[map.count - 1] = {region_bounds(map, id), id};
        return map.count <= capacity / 4 * 3;
    };
    const std::uint32_t* proxy = first;
    for (int shift = 2; proxy != last; ++shift) {
        CacheLine* set = next;
        map = {carve<Region>(set, 2 * capacity), static_cast<std::uint32_t>(capacity), 0, shift, tree};
        for (proxy = first; proxy != last; ++proxy) {
            if (const auto [center, radius] = grid_sphere(phase, *proxy); !add_regions(map, center, radius, add_leaf))
                break;
        }
    }
    build(map.tree, leaves, map.count, ignore_leaf);
}

/// Puts the compact proxies in the grid, and the outliers in the tree. Returns false if there are many outliers, or if
/// too few overflow buckets are left for the spheres to move about in.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool build_grid(BroadPhase<T>& phase, std::vector<std::uint32_t>& live,
                                              const ArenaPlan& plan, BoundsSource bounds_of) noexcept {
    std::size_t outliers = 0;
    Vec3d low(largest<double>), high(-largest<double>);
    for (std::uint32_t& proxy : live) {
        if (const Bounds bounds = bounds_of(proxy); fatten_for_grid(phase, proxy, bounds)) {
            low = smaller(low, bounds.center);
            high = larger(high, bounds.center);
        } else {
            std::swap(proxy, live[outliers++]);
        }
    }
    if (outliers > live.size() / 32) return false;

    CacheLine* next = phase.lines.data();
    build_tree(phase, next, max_nodes_for(plan.outliers), live.data(), outliers, bounds_of);
    const Vec3d block = center_of(truncated((high - low) * phase.cells_per_unit)) + 2.0;
    phase.grid = {make_table(carve<Bucket>(next, plan.buckets), static_cast<std::uint32_t>(plan.buckets), block)};
    for (std::size_t i = outliers; i < live.size(); ++i) {
        if (!insert_in_grid(phase, live[i], grid_sphere(phase, live[i]))) return false;
    }
    const BucketTable& table = phase.grid.table;
    if (table.overflows > (table.capacity - table.primaries) / 5 * 4) return false;
    build_regions(phase, next, plan.regions, live.data() + outliers, live.data() + live.size());
    return true;
}

/// Starts again, with structures that suit the proxies as they are now.
template <Scalar T>
THWACK_NOINLINE void rebuild(BroadPhase<T>& phase, BoundsSource bounds_of) {
    std::vector<std::uint32_t>& live = phase.moved;
    live.clear();
    for (std::uint32_t proxy = 0; proxy < phase.proxies.size(); ++proxy) {
        phase.proxies[proxy].structure = Proxy::Structure::none;
        if (phase.proxies[proxy].live) live.push_back(proxy);
    }
    static_cast<SearchStructures&>(phase) = {};
    reserve_lines(phase, ArenaPlan{phase.proxies.size()}.lines());
    phase.live_count = phase.live_when_built = live.size();
    phase.tree_insertions = 0;
    if (live.empty()) return;

    // An index that was once much larger keeps its memory, but need not clear all of it.
    const ArenaPlan plan{smaller(phase.proxies.size(), 2 * live.size())};
    const auto try_grid = [&] {
        phase.grid = {};
        phase.cells_per_unit = 1 / phase.cell;
        phase.point_query_length =
            static_cast<T>(smaller(2 * phase.cell * (cell_margin - search_rounding), max_coordinate));
        return build_grid(phase, live, plan, bounds_of);
    };
    choose_origin(phase, live.size(), [&](std::size_t i) { return bounds_of(live[i]).center; });
    choose_cell(phase, live, bounds_of);
    bool has_grid = try_grid();
    if (!has_grid && phase.grid.sphere_count > 0) { // Wider cells need fewer buckets.
        phase.cell *= 1.5;
        has_grid = try_grid();
    }
    if (!has_grid) {
        phase.grid = {};
        CacheLine* next = phase.lines.data();
        build_tree(phase, next, smaller(plan.proxies + 1, max_proxies), live.data(), live.size(), bounds_of);
    }
    phase.overflows_when_built = phase.grid.table.overflows;
}

/// Inserts one live proxy. `last_leaf` is its old box if it was in the tree. Returns false if there is no room.
template <Scalar T>
[[nodiscard]] bool insert_proxy(BroadPhase<T>& phase, std::uint32_t proxy, const Bounds& bounds,
                                const Aabb* last_leaf) noexcept {
    if (phase.grid.table.buckets != nullptr && fatten_for_grid(phase, proxy, bounds)) {
        RegionMap& map = phase.regions;
        const GridSphere sphere = grid_sphere(phase, proxy);
        return insert_in_grid(phase, proxy, sphere) &&
               add_regions(map, sphere.center, sphere.radius,
                           [&](std::uint32_t id) { return insert(map.tree, id, region_bounds(map, id), ignore_leaf); });
    }
    float overshoot = 0;
    if (last_leaf != nullptr) {
        const Aabb now = aabb_around(bounds.center - phase.origin, bounds.extents);
        overshoot = max_component(larger(last_leaf->low - now.low, now.high - last_leaf->high));
    }
    ++phase.tree_insertions;
    const Aabb box = fatten_for_tree(phase, proxy, bounds, static_cast<double>(overshoot));
    return insert(phase.tree, proxy, box, leaf_tracker(phase));
}

/// Asks for the data of a proxy that will be moved later, and for the buckets of one that will be moved soon. Its new
/// cells are mostly its old ones. A small table stays in the cache, and needs neither.
template <Scalar T>
THWACK_INLINE void prefetch_moves(const BroadPhase<T>& phase, std::size_t current) noexcept {
    if (phase.grid.table.primaries < 32'768 || current + 6 >= phase.moved.size()) return;
    prefetch(&phase.proxies[phase.moved[current + 6]]);
    prefetch(&phase.fat_spheres[phase.moved[current + 6]]);
    const Proxy& entry = phase.proxies[phase.moved[current + 2]];
    if (entry.structure != Proxy::Structure::grid) return;
    const BucketTable& table = phase.grid.table;
    for_each_hash(table, entry.cells, [&](std::uint32_t hash) { prefetch(table.buckets + bucket_of(table, hash)); });
}

/// Moves the proxies one by one. Returns false if a rebuild would be quicker, or the structures no longer suit them.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool move_proxies(BroadPhase<T>& phase, BoundsSource bounds_of) noexcept {
    const std::size_t count = phase.live_count;
    if (phase.moved.size() > count / 3 + 4 || count > 2 * phase.live_when_built || count < phase.live_when_built / 2 ||
        phase.tree.nodes == nullptr) {
        return false;
    }
    std::size_t searched = 0;
    for (std::size_t i = 0; i < phase.moved.size(); ++i) {
        prefetch_moves(phase, i);
        const std::uint32_t proxy = phase.moved[i];
        Proxy& entry = phase.proxies[proxy];
        const Proxy::Structure structure = std::exchange(entry.structure, Proxy::Structure::none);
        const Aabb last_leaf = structure == Proxy::Structure::tree ? bounds_at(phase.tree, entry.leaf) : Aabb{};
        if (structure == Proxy::Structure::tree) remove(phase.tree, entry.leaf);
        if (structure == Proxy::Structure::grid) searched += remove(phase.grid, proxy, entry.cells);
        if (searched > 32 * count + 256) return false; // Proxies are piled up, and their cells' chains are long.
        if (!entry.live) continue;
        if (!insert_proxy(phase, proxy, bounds_of(proxy), structure == Proxy::Structure::tree ? &last_leaf : nullptr))
            return false;
    }
    return phase.grid.table.overflows <= 2 * phase.overflows_when_built + count / 4 + 4 &&
           phase.tree_insertions <= 2 * count + 16;
}

/// Gives each element the proxy that it was expected to have. Where two expected the same one, and past the first
/// `count`, an element is given one that is left over, which must then move.
template <Scalar T>
THWACK_NOINLINE void renumber(BroadPhase<T>& phase, std::size_t count) {
    constexpr std::uint32_t wants_live = no_index - 1;
    const auto size = static_cast<std::uint32_t>(phase.proxies.size());
    std::uint32_t *const given = phase.came_from.data(), *const index_of = phase.index_of.data();
    std::uint32_t* const proxy_at = phase.proxy_at.data();
    for (std::size_t proxy = 0; proxy < size; ++proxy) index_of[proxy] = no_index;
    for (std::uint32_t i = 0, old = 0; i < count; ++i, ++old) {
        if (given[i] != no_index) [[unlikely]]
            old = given[i];
        const std::uint32_t proxy = given[i] = proxy_at[smaller(old, size - 1)];
        if (index_of[proxy] == no_index) [[likely]] {
            index_of[proxy] = i;
        } else {
            given[i] = phase.proxies[proxy].live ? wants_live : no_index;
        }
    }
    const std::size_t marks = phase.moved.size();
    for (std::uint32_t i = 0, spare = 0, mark = 0; i < size; ++i) {
        proxy_at[i] = std::exchange(given[i], no_index);
        if (proxy_at[i] < wants_live) continue;
        while (index_of[spare] != no_index) ++spare;
        while (mark < marks && phase.moved[mark] / 2 < i) ++mark;
        const bool live = proxy_at[i] == wants_live, is_marked = mark < marks && phase.moved[mark] / 2 == i;
        if (!is_marked && (live || phase.proxies[spare].live)) mark_moved(phase, i, live);
        index_of[proxy_at[i] = spare] = i;
    }
    phase.shift = 0;
    phase.has_shifted = false;
}

/// Applies all that has been noted of the first `count` elements. It allocates only if there is room for more proxies
/// than ever before.
template <Scalar T>
void commit_space(BroadPhase<T>& phase, std::size_t count, BoundsSource bounds_at_index) {
    if (phase.has_shifted) renumber(phase, count);
    for (std::uint32_t& mark : phase.moved) { // From here on, the list is of proxies.
        const bool live = mark % 2 == 1;
        mark = phase.proxy_at[mark / 2];
        Proxy& entry = phase.proxies[mark];
        phase.live_count = phase.live_count - (entry.live ? 1 : 0) + (live ? 1 : 0);
        entry.has_moved = entry.live && live;
        entry.live = live;
        if (!live) phase.fat_spheres[mark] = {};
    }
    const auto bounds_of = [&](std::uint32_t proxy) { return bounds_at_index(index_of(phase, proxy)); };
    const bool outgrown = phase.lines.size() < ArenaPlan{phase.proxies.size()}.lines();
    if (outgrown || (!phase.moved.empty() && !move_proxies(phase, bounds_of))) rebuild(phase, bounds_of);
    phase.moved.clear();
}

} // namespace thwack::detail::inline THWACK_ISA
