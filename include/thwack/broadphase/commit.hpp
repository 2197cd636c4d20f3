// Brings the broad phase up to date with the proxies that have moved: one by one if they are few, and else by a
// rebuild.
#pragma once

#include "thwack/broadphase/broad_phase.hpp"
#include "thwack/simd/simd.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace thwack::detail::inline THWACK_ISA {

/// One sampled proxy, and the squared distances to its nearest neighbours, ascending. The first is itself.
struct Sample {
    Bounds bounds;
    std::array<double, 9> neighbours;
};

/// Sets the origin, and a cell as wide as the typical gap between proxies or as the typical proxy. "Typical" is a rank
/// among a few samples, so neither an outlier nor the void between two clusters affects it.
template <Scalar T, BoundsSource Source>
void choose_cell(BroadPhase<T>& phase, const std::vector<std::uint32_t>& live, const Source& bounds_of) noexcept {
    constexpr std::size_t sample_count = 16;
    std::array<Sample, sample_count> samples{};
    std::uint32_t fraction = 0;
    for (Sample& sample : samples) {
        fraction += 0x9e3779b9; // Steps of the golden ratio do not line up with any pattern in the game's order.
        sample.bounds = bounds_of(live[static_cast<std::size_t>((fraction * std::uint64_t{live.size()}) >> 32U)]);
        sample.neighbours.fill(1e300);
    }
    for (const std::uint32_t proxy : live) {
        const Vec3d center = bounds_of(proxy).center;
        for (Sample& sample : samples) {
            double distance = length_squared(center - sample.bounds.center);
            if (distance >= sample.neighbours.back()) continue;
            for (double& known : sample.neighbours) {
                if (distance < known) std::swap(distance, known);
            }
        }
    }

    const auto ranked = [&](std::invocable<const Sample&> auto measure) {
        std::array<double, sample_count> values{};
        for (std::size_t i = 0; i < sample_count; ++i) values[i] = measure(samples[i]);
        std::sort(values.begin(), values.end());
        return values;
    };
    constexpr std::size_t median = sample_count / 2;
    for (int axis = 0; axis < 3 && std::same_as<T, double>; ++axis) {
        phase.origin[axis] = ranked([&](const Sample& sample) { return sample.bounds.center[axis]; })[median];
    }
    const auto sizes = ranked([](const Sample& sample) {
        return larger(sample.bounds.radius, max_component(detail::abs(sample.bounds.center)) * 0x1p-29 + 1e-12);
    });
    const auto gaps = ranked([&](const Sample& sample) {
        return std::sqrt(sample.neighbours[smaller(sample.neighbours.size(), live.size()) - 1]);
    });
    // Proxies at the edge of a field see wide gaps, so the gap is taken from below the median. The factor puts about
    // five spheres in a cell.
    phase.cell = larger(0.85 * (gaps[2] + gaps[4] + gaps[6]) / 3, sizes[median]);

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
    std::size_t buckets = proxies * 35 / 8 + 64;

    /// Enough for a tree of every proxy, too, which takes at most 4 lines for a node and half a line for its leaf.
    [[nodiscard]] std::size_t lines() const noexcept {
        return lines_holding<BvhNode>(max_nodes_for(outliers) + max_nodes_for(regions)) + buckets +
               lines_holding<Region>(2 * regions) + lines_holding<BvhLeaf>(regions);
    }
};

[[nodiscard]] inline Bvh carve_tree(CacheLine*& next, std::size_t nodes) noexcept {
    return {.nodes = carve<BvhNode>(next, nodes), .capacity = static_cast<std::uint32_t>(nodes)};
}

inline void ignore_leaf(std::uint32_t /*id*/, BvhPlace /*place*/) noexcept {}

template <Scalar T>
[[nodiscard]] auto leaf_tracker(BroadPhase<T>& phase) noexcept {
    return [&phase](std::uint32_t proxy, BvhPlace place) {
        phase.proxies[proxy].leaf = place;
        phase.proxies[proxy].structure = Proxy::Structure::tree;
    };
}

/// Whether a sphere would be a poor bound for a shape: it is long or flat, or too large to square in float.
[[nodiscard]] inline bool needs_aabb(const Bounds& bounds, double cell) noexcept {
    return (bounds.radius > cell / 2 && bounds.thickness < bounds.radius / 8) ||
           max_component(detail::abs(bounds.center)) + bounds.radius + cell > max_bvh_coordinate;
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
        return aabb_around(Vec3d(fat.anchor) - phase.origin, Vec3d(outer_radius(fat)));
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
    return {(Vec3d(fat.anchor) - phase.origin) * phase.cells_per_unit, outer_radius(fat) * phase.cells_per_unit};
}

template <Scalar T>
[[nodiscard]] bool insert_in_grid(BroadPhase<T>& phase, std::uint32_t proxy, const GridSphere& sphere) noexcept {
    phase.proxies[proxy].structure = Proxy::Structure::grid;
    return insert(phase.grid, proxy, sphere.center, sphere.radius, phase.proxies[proxy].cells);
}

/// Builds the tree from the first `count` proxies of the list, with room for `nodes` nodes.
template <Scalar T, BoundsSource Source>
void build_tree(BroadPhase<T>& phase, CacheLine*& next, std::size_t nodes, const std::uint32_t* list, std::size_t count,
                const Source& bounds_of) noexcept {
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
    const auto add = [&](std::uint32_t proxy) {
        const GridSphere sphere = grid_sphere(phase, proxy);
        return add_regions(map, sphere.center, sphere.radius, [&](std::uint32_t id) {
            leaves[map.count - 1] = {region_bounds(map, id), id};
            return map.count <= capacity / 4 * 3;
        });
    };
    int shift = 2;
    do {
        CacheLine* set = next;
        map = {carve<Region>(set, 2 * capacity), static_cast<std::uint32_t>(capacity), 0, shift++, tree};
    } while (!std::all_of(first, last, add));
    build(map.tree, leaves, map.count, ignore_leaf);
}

/// Puts the compact proxies in the grid, and the outliers in the tree. Returns false if there are many outliers, or if
/// too few overflow buckets are left for the spheres to move about in.
template <Scalar T, BoundsSource Source>
[[nodiscard]] bool build_grid(BroadPhase<T>& phase, std::vector<std::uint32_t>& live, const ArenaPlan& plan,
                              const Source& bounds_of) noexcept {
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
template <Scalar T, BoundsSource Source>
THWACK_NOINLINE void rebuild(BroadPhase<T>& phase, const Source& bounds_of) {
    std::vector<std::uint32_t>& live = phase.moved;
    live.clear();
    for (std::uint32_t proxy = 0; proxy < phase.proxies.size(); ++proxy) {
        phase.proxies[proxy].structure = Proxy::Structure::none;
        if (phase.proxies[proxy].live) live.push_back(proxy);
    }
    static_cast<SearchStructures&>(phase) = {};
    if (const std::size_t lines = ArenaPlan{phase.proxies.capacity()}.lines(); phase.lines.size() < lines) {
        if (phase.lines.capacity() < lines) phase.lines = std::vector<CacheLine>(); // Frees it before it grows.
        phase.lines.resize(lines);
    }
    phase.live_count = phase.live_when_built = live.size();
    phase.tree_insertions = 0;
    if (live.empty()) return;

    // An index that was once much larger keeps its memory, but need not clear all of it.
    const ArenaPlan plan{smaller(phase.proxies.capacity(), 2 * live.size())};
    const auto try_grid = [&] {
        phase.grid = {};
        phase.cells_per_unit = 1 / phase.cell;
        phase.point_query_length = static_cast<T>(smaller(2 * phase.cell * (cell_margin - search_rounding), 1e11));
        return build_grid(phase, live, plan, bounds_of);
    };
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
template <Scalar T, BoundsSource Source>
[[nodiscard]] THWACK_NOINLINE bool move_proxies(BroadPhase<T>& phase, const Source& bounds_of) noexcept {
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

/// Applies all that `mark_moved` has noted. It allocates only if there is room for more proxies than ever before.
template <Scalar T, BoundsSource Source>
THWACK_INLINE void commit(BroadPhase<T>& phase, const Source& bounds_of) {
    const bool outgrown = phase.lines.size() < ArenaPlan{phase.proxies.capacity()}.lines();
    if (outgrown || (!phase.moved.empty() && !move_proxies(phase, bounds_of))) rebuild(phase, bounds_of);
    phase.moved.clear();
}

} // namespace thwack::detail::inline THWACK_ISA
