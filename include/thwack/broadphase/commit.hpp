// Brings the broad phase up to date. In space, the proxies that have moved go in one by one if they are few, and else
// everything is rebuilt. In the plane, it always is.
#pragma once

#include "thwack/broadphase/broad_phase.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// How the arena is divided for a number of proxies. It depends on nothing else, which bounds the memory.
struct ArenaPlan {
    std::size_t proxies;
    std::size_t outliers = proxies / 24 + 4; ///< The most proxies in the tree while the grid holds the rest.
    std::size_t regions = proxies / 12 + 32;
    std::size_t buckets = proxies * 67 / 16 + 64;

    /// Enough for a tree of every proxy, too, which takes at most 4 lines for a node and half a line for its leaf.
    std::size_t lines = List<BvhNode>::lines_for(max_nodes_for(outliers) + max_nodes_for(regions)) + buckets +
                        List<Region>::lines_for(2 * regions) + List<BvhLeaf>::lines_for(regions);
};

/// Makes `count` cleared objects at `next`, and moves `next` past them.
template <DefaultConstructible E>
E* carve(CacheLine*& next, std::size_t count) noexcept {
    auto* const objects = reinterpret_cast<E*>(std::exchange(next, next + List<E>::lines_for(count)));
    for (std::size_t i = 0; i < count; ++i) ::new (static_cast<void*>(objects + i)) E{};
    return objects;
}

inline Bvh carve_tree(CacheLine*& next, std::size_t nodes) noexcept {
    return {.nodes = carve<BvhNode>(next, nodes), .capacity = static_cast<std::uint32_t>(nodes)};
}

/// One commit. It allocates only if there is room for more proxies than ever before.
template <Scalar T>
class Commit {
public:
    /// `bounds_at` takes an element's index.
    Commit(BroadPhase<T>& phase, BoundsSource bounds_at) noexcept : phase_(phase), bounds_at_(bounds_at) {}

    /// Applies all that has been noted of the first `count` elements.
    void space(std::size_t count) {
        if (phase_.has_shifted) renumber(count);
        for (std::size_t i = 0; i < phase_.moved_count; ++i) { // From here on, the list is of proxies.
            const bool live = list_[i] % 2 == 1;
            Proxy& entry = phase_.proxies[list_[i] = phase_.proxy_at[list_[i] / 2]];
            phase_.live_count = phase_.live_count - (entry.live ? 1 : 0) + (live ? 1 : 0);
            entry.has_moved = entry.live && live;
            entry.live = live;
            if (!live) phase_.fat_spheres[list_[i]] = {};
        }
        const bool outgrown = phase_.arena.size() < ArenaPlan{phase_.proxy_count}.lines;
        if (outgrown || (phase_.moved_count > 0 && !move_proxies())) rebuild();
        phase_.moved_count = 0;
    }

    /// Builds the grid from the discs that it has listed, and a tree of those that are too large for it.
    void plane() {
        PlaneGrid& grid = phase_.plane;
        const std::size_t room = grid.keys.size();
        reserve_arena(List<BvhNode>::lines_for(max_nodes_for(room)) + List<BvhLeaf>::lines_for(room));
        if (std::same_as<T, double> && grid.disc_count > 0) { // Measure the discs again, from an origin among them.
            const std::uint32_t* const proxies = grid.listed.proxies.data();
            choose_origin(proxies, grid.disc_count);
            for (std::uint32_t i = 0, count = std::exchange(grid.disc_count, 0); i < count; ++i)
                grid.add(proxies[i], bounds_of(proxies[i]), phase_.origin);
        }
        sort_discs(grid, bounds_at_);
        phase_.cell = 1 / to_double(grid.per_cell.y);
        if (grid.count == grid.disc_count) phase_.tree = {};
        if (grid.count < grid.disc_count) place_outliers(grid, &grid.proxies[grid.count], grid.disc_count - grid.count);
    }

private:
    /// The narrowest cell, and its least share of the proxies' distance from the origin, which keeps them in range.
    static constexpr double least_cell = 1e-12, least_cell_share = 2 / max_grid_coordinate;
    static constexpr auto ignore_leaf = [](std::uint32_t /*id*/, BvhPlace /*place*/) {};

    [[nodiscard]] Bounds bounds_of(std::uint32_t proxy) const { return bounds_at_(phase_.index_of(proxy)); }

    void reserve_arena(std::size_t lines) {
        if (phase_.arena.size() >= lines) return;
        static_cast<SearchStructures&>(phase_) = {};
        std::vector<CacheLine>().swap(phase_.arena); // Frees it before it grows.
        std::vector<CacheLine>(lines).swap(phase_.arena);
    }

    /// In double, moves the origin to the median of some proxies' centres, so that float serves to measure from there.
    void choose_origin(const std::uint32_t* proxies, std::size_t count) noexcept {
        for (int axis = 0; axis < 3 && std::same_as<T, double>; ++axis) {
            double samples[16]{};
            for (std::size_t i = 0; i < 16; ++i) samples[i] = bounds_of(proxies[sample_of(i, count)]).center[axis];
            phase_.origin[axis] = ranked(samples, 8);
        }
    }

    /// Puts the plane's outliers in the tree. They are mostly the same walls and bosses as last time, in the same order
    /// even if their numbers have changed, so the tree keeps its shape for as long as that serves.
    THWACK_NOINLINE void place_outliers(PlaneGrid& grid, const std::uint32_t* outliers, std::uint32_t count) noexcept {
        CacheLine *start = phase_.arena.data(), *next = start + List<BvhNode>::lines_for(max_nodes_for(count));
        auto* const leaves = carve<BvhLeaf>(next, count);
        for (std::uint32_t i = 0; i < count; ++i) leaves[i] = {phase_.aabb_of(bounds_of(outliers[i])), i};
        const auto set_leaves = [&] {
            for (std::size_t i = 0; i < count; ++i)
                set_leaf(phase_.tree, grid.leaves[leaves[i].id], outliers[leaves[i].id], leaves[i].box, ignore_leaf);
            return refit(phase_.tree);
        };
        if (count == phase_.tree.leaf_count && set_leaves() <= grid.log_area_when_built + 0.25) return;
        phase_.tree = carve_tree(start, max_nodes_for(count));
        build(phase_.tree, leaves, count, [&](std::uint32_t i, BvhPlace place) { grid.leaves[i] = place; });
        grid.log_area_when_built = set_leaves();
    }

    /// Makes a cell as wide as the typical gap between proxies or as the typical proxy. "Typical" is a rank among a few
    /// samples, so neither an outlier nor the void between two clusters affects it.
    THWACK_NOINLINE void choose_cell(std::size_t count) noexcept {
        constexpr std::size_t sample_count = 16, kept = 9;
        Vec3d centers[sample_count];
        double neighbours[sample_count][kept]; // Squared distances, ascending, from itself on.
        double sizes[sample_count]{}, gaps[sample_count]{};
        for (std::size_t i = 0; i < sample_count; ++i) {
            const Bounds bounds = bounds_of(list_[sample_of(i, count)]);
            centers[i] = bounds.center;
            sizes[i] = larger(bounds.radius, max_component(abs(bounds.center)) * least_cell_share + least_cell);
            for (double& known : neighbours[i]) known = square(4 * largest<double>);
        }
        for (std::size_t k = 0; k < count; ++k) {
            const Vec3d center = bounds_of(list_[k]).center;
            for (std::size_t i = 0; i < sample_count; ++i) {
                double distance = length_squared(center - centers[i]);
                if (distance >= neighbours[i][kept - 1]) continue;
                for (double& known : neighbours[i])
                    if (distance < known) std::swap(distance, known);
            }
        }
        for (std::size_t i = 0; i < sample_count; ++i) gaps[i] = std::sqrt(neighbours[i][smaller(kept, count) - 1]);

        // A field's edge has wide gaps, so this takes one from below the median. About five spheres then share a cell.
        phase_.cell = larger(0.85 * (ranked(gaps, 2) + ranked(gaps, 4) + ranked(gaps, 6)) / 3, ranked(sizes, 8));

        // If the largest spheres are only a little too large, wider cells cost less than a tree beside the grid.
        const double widest = 1.2 * phase_.cell, radius_in_cells = max_grid_radius - 0.15;
        for (std::size_t k = 0; k < count; ++k) {
            const double needed = bounds_of(list_[k]).radius / radius_in_cells;
            if (needed <= widest) phase_.cell = larger(phase_.cell, needed);
        }
    }

    /// Whether a sphere would be a poor bound for a shape: it is long or flat, or too large to square in float.
    [[nodiscard]] bool needs_aabb(const Bounds& bounds) const noexcept {
        return (bounds.radius > phase_.cell / 2 && bounds.is_slender()) ||
               max_component(abs(bounds.center)) + bounds.radius + phase_.cell > max_coordinate;
    }

    /// How much room to leave around a shape. More room means fewer moves but more candidates, so only fast shapes get
    /// much. The distance by which a shape overshot its last bounds shows its speed, unless it was teleported.
    static double drift_allowance(double last_drift, double overshoot, double scale) noexcept {
        return clamped(overshoot < scale / 4 ? larger(16 * overshoot, 0.75 * last_drift) : 0, scale / 32, scale / 4);
    }

    /// Puts a fat sphere around a shape whose bounds can be squared in `T`, and returns its outer radius.
    THWACK_NOINLINE double fatten(FatSphere<T>& fat, const Bounds& bounds) noexcept {
        const double scale = larger(phase_.cell, bounds.radius), last_drift = std::sqrt(fat.drift_squared());
        const Vec3d offset = bounds.center - fat.anchor();
        const double distance = length(offset), overshoot = last_drift > 0 ? distance - last_drift : 0;
        const double allowance = drift_allowance(last_drift, overshoot, scale);

        // A shape that has drifted out will probably keep going, so the anchor goes ahead of it. That halves the moves.
        const double lead = overshoot > 0 && overshoot < scale / 4 ? 0.9 * allowance / distance : 0;
        const Vec3<T> anchor(bounds.center + offset * lead);
        const double drift = allowance + length(bounds.center + offset * lead - Vec3d(anchor));

        // A shape that has just outgrown its sphere will probably keep growing.
        const auto size_squared = static_cast<T>(square(bounds.radius));
        const bool growing = size_squared > fat.size_squared && size_squared < fat.size_squared * T{1.25};
        const T room = growing ? T{1.25} : 1 + 16 * epsilon<T>;
        fat = {{anchor.x, anchor.y, anchor.z, static_cast<T>(drift * drift)}, size_squared * room};
        return fat.outer_radius();
    }

    /// Fattens a proxy for the grid. Returns false if the grid cannot take it.
    [[nodiscard]] THWACK_NOINLINE bool fatten_for_grid(std::uint32_t proxy, const Bounds& bounds) noexcept {
        const double most = max_grid_radius * phase_.cell;
        return !needs_aabb(bounds) && bounds.radius <= most && fatten(phase_.fat_spheres[proxy], bounds) <= most &&
               max_component(abs(bounds.center - phase_.origin)) < max_grid_coordinate * phase_.cell;
    }

    /// Returns a proxy's bounds in the tree: tight if it has never moved, and otherwise fat.
    Aabb fatten_for_tree(std::uint32_t proxy, const Bounds& bounds, double overshoot = 0) noexcept {
        FatSphere<T>& fat = phase_.fat_spheres[proxy];
        const bool has_moved = phase_.proxies[proxy].has_moved, is_round = has_moved && !needs_aabb(bounds);
        const double margin = has_moved ? drift_allowance(0, overshoot, phase_.cell) : 0;
        const Vec3d extents = is_round ? Vec3d(fatten(fat, bounds)) : bounds.extents + margin;
        if (!is_round) fat = {};
        return aabb_around((is_round ? fat.anchor() : bounds.center) - phase_.origin, extents);
    }

    /// A proxy's fat sphere, measured in cells.
    [[nodiscard]] Bounds grid_sphere(std::uint32_t proxy) const noexcept {
        const FatSphere<T>& fat = phase_.fat_spheres[proxy];
        const double scale = phase_.cells_per_unit;
        return {(fat.anchor() - phase_.origin) * scale, {}, fat.outer_radius() * scale, 0};
    }

    [[nodiscard]] THWACK_NOINLINE bool insert_in_grid(std::uint32_t proxy) noexcept {
        const Bounds sphere = grid_sphere(proxy);
        phase_.proxies[proxy].structure = Proxy::Structure::grid;
        return insert(phase_.grid, proxy, sphere.center, sphere.radius, phase_.proxies[proxy].cells);
    }

    THWACK_NOINLINE bool map_regions(std::uint32_t proxy, FunctionRef<bool(std::uint32_t)> on_new) noexcept {
        const Bounds sphere = grid_sphere(proxy);
        return add_regions(phase_.regions, sphere.center, sphere.radius, on_new);
    }

    auto leaf_tracker() noexcept {
        return [this](std::uint32_t proxy, BvhPlace place) {
            phase_.proxies[proxy].leaf = place;
            phase_.proxies[proxy].structure = Proxy::Structure::tree;
        };
    }

    /// Builds the tree from the first `count` proxies of the list, with room for `nodes` nodes. Returns where it ends.
    CacheLine* build_tree(std::size_t nodes, std::size_t count) noexcept {
        CacheLine* next = phase_.arena.data();
        phase_.tree = carve_tree(next, nodes);
        CacheLine* const end = next;
        auto* const leaves = carve<BvhLeaf>(next, count);
        for (std::size_t i = 0; i < count; ++i) leaves[i] = {fatten_for_tree(list_[i], bounds_of(list_[i])), list_[i]};
        build(phase_.tree, leaves, count, leaf_tracker());
        return end;
    }

    /// Maps the regions of the listed proxies from `first` on. Regions are widened until a quarter of the set is free.
    void build_regions(CacheLine* next, std::size_t capacity, std::size_t first) noexcept {
        RegionMap& map = phase_.regions;
        const Bvh tree = carve_tree(next, max_nodes_for(capacity));
        auto* const leaves = carve<BvhLeaf>(next, capacity);
        const auto add_leaf = [&](std::uint32_t id) {
            leaves[map.count - 1] = {region_bounds(map, id), id};
            return map.count <= capacity / 4 * 3;
        };
        std::size_t i = first;
        for (int shift = 2; i < phase_.live_count; ++shift) {
            CacheLine* set = next;
            map = {carve<Region>(set, 2 * capacity), static_cast<std::uint32_t>(capacity), 0, shift, tree};
            for (i = first; i < phase_.live_count && map_regions(list_[i], add_leaf);) ++i;
        }
        build(map.tree, leaves, map.count, ignore_leaf);
    }

    /// Puts the compact proxies in the grid, and the outliers in the tree. Returns false if there are many outliers, or
    /// if too few overflow buckets are left for the spheres to move about in.
    [[nodiscard]] THWACK_NOINLINE bool build_grid(const ArenaPlan& plan, double cell) noexcept {
        phase_.grid = {};
        phase_.cells_per_unit = 1 / (phase_.cell = cell);
        phase_.point_query_length = static_cast<T>(smaller(2 * cell * (cell_margin - search_rounding), max_coordinate));
        std::size_t outliers = 0;
        Vec3d low(largest<double>), high(-largest<double>);
        for (std::size_t i = 0; i < phase_.live_count; ++i) {
            const Bounds bounds = bounds_of(list_[i]);
            const bool fits = fatten_for_grid(list_[i], bounds);
            if (fits) low = smaller(low, bounds.center), high = larger(high, bounds.center);
            if (!fits) std::swap(list_[i], list_[outliers++]);
        }
        if (outliers > phase_.live_count / 32) return false;

        CacheLine* next = build_tree(max_nodes_for(plan.outliers), outliers);
        const Vec3d block = Vec3d(Int3((high - low) * phase_.cells_per_unit)) + 2.0;
        BucketTable& table = phase_.grid.table;
        table = make_table(carve<Bucket>(next, plan.buckets), static_cast<std::uint32_t>(plan.buckets), block);
        for (std::size_t i = outliers; i < phase_.live_count; ++i)
            if (!insert_in_grid(list_[i])) return false;
        if (table.overflows > (table.capacity - table.primaries) / 5 * 4) return false;
        build_regions(next, plan.regions, outliers);
        return true;
    }

    /// Starts again, with structures that suit the proxies as they are now.
    THWACK_NOINLINE void rebuild() {
        std::size_t count = 0;
        for (std::uint32_t proxy = 0; proxy < phase_.proxy_count; ++proxy) {
            phase_.proxies[proxy].structure = Proxy::Structure::none;
            if (phase_.proxies[proxy].live) list_[count++] = proxy;
        }
        static_cast<SearchStructures&>(phase_) = {};
        reserve_arena(ArenaPlan{phase_.proxy_count}.lines);
        phase_.live_count = phase_.live_when_built = count;
        phase_.tree_insertions = 0;
        if (count == 0) return;

        // An index that was once much larger keeps its memory, but need not clear all of it.
        const ArenaPlan plan{smaller(phase_.proxy_count, 2 * count)};
        choose_origin(list_, count);
        choose_cell(count);
        // Wider cells need fewer buckets.
        if (!build_grid(plan, phase_.cell) && (phase_.grid.sphere_count == 0 || !build_grid(plan, 1.5 * phase_.cell))) {
            phase_.grid = {};
            build_tree(smaller(plan.proxies + 1, max_proxies), count);
        }
        phase_.overflows_when_built = phase_.grid.table.overflows;
    }

    /// Inserts one live proxy. `last_leaf` is its old box if it was in the tree. Returns false if there is no room.
    [[nodiscard]] bool insert_proxy(std::uint32_t proxy, const Aabb* last_leaf) noexcept {
        const Bounds bounds = bounds_of(proxy);
        if (phase_.grid.table.buckets != nullptr && fatten_for_grid(proxy, bounds)) {
            RegionMap& map = phase_.regions;
            const auto add = [&](auto id) { return insert(map.tree, id, region_bounds(map, id), ignore_leaf); };
            return insert_in_grid(proxy) && map_regions(proxy, add);
        }
        const Aabb now = phase_.aabb_of(bounds), last = last_leaf ? *last_leaf : now;
        const auto overshoot = to_double(max_component(larger(last.low - now.low, now.high - last.high)));
        ++phase_.tree_insertions;
        return insert(phase_.tree, proxy, fatten_for_tree(proxy, bounds, overshoot), leaf_tracker());
    }

    /// Asks for the data of a proxy that will be moved later, and for the buckets of one that will be moved soon. Its
    /// new cells are mostly its old ones. A small table stays in the cache, and needs neither.
    THWACK_INLINE void prefetch_moves(std::size_t current) const noexcept {
        const BucketTable& table = phase_.grid.table;
        if (table.primaries < 32'768 || current + 6 >= phase_.moved_count) return;
        prefetch(&phase_.proxies[list_[current + 6]]);
        prefetch(&phase_.fat_spheres[list_[current + 6]]);
        if (const Proxy& entry = phase_.proxies[list_[current + 2]]; entry.structure == Proxy::Structure::grid)
            for_each_hash(table, entry.cells, [&](std::uint32_t hash) { prefetch(&table[hash]); });
    }

    /// Moves the proxies one by one. False if a rebuild would be quicker, or the structures no longer suit them.
    [[nodiscard]] THWACK_NOINLINE bool move_proxies() noexcept {
        const std::size_t count = phase_.live_count, when_built = phase_.live_when_built;
        if (phase_.moved_count > count / 3 + 4 || count > 2 * when_built || count < when_built / 2) return false;
        if (phase_.tree.nodes == nullptr) return false;
        for (std::size_t i = 0, searched = 0; i < phase_.moved_count; ++i) {
            prefetch_moves(i);
            Proxy& entry = phase_.proxies[list_[i]];
            const bool was_leaf = entry.structure == Proxy::Structure::tree;
            const Aabb last_leaf = was_leaf ? bounds_at(phase_.tree, entry.leaf) : Aabb{};
            if (was_leaf) remove(phase_.tree, entry.leaf);
            if (entry.structure == Proxy::Structure::grid) searched += remove(phase_.grid, list_[i], entry.cells);
            entry.structure = Proxy::Structure::none;
            if (searched > 32 * count + 256) return false; // Proxies are piled up, and their cells' chains are long.
            if (entry.live && !insert_proxy(list_[i], was_leaf ? &last_leaf : nullptr)) return false;
        }
        return phase_.grid.table.overflows <= 2 * phase_.overflows_when_built + count / 4 + 4 &&
               phase_.tree_insertions <= 2 * count + 16;
    }

    /// Gives each element the proxy that it was expected to have. Where two expected the same one, and past the first
    /// `count`, an element is given one that is left over, which must then move.
    THWACK_NOINLINE void renumber(std::size_t count) noexcept {
        constexpr std::uint32_t wants_live = no_index - 1;
        const auto size = static_cast<std::uint32_t>(phase_.proxy_count);
        std::uint32_t *const given = phase_.came_from.data(), *const index_at = phase_.index_at.data();
        std::uint32_t* const proxy_at = phase_.proxy_at.data();
        for (std::size_t proxy = 0; proxy < size; ++proxy) index_at[proxy] = no_index;
        for (std::uint32_t i = 0, old = 0; i < count; ++i, ++old) {
            if (given[i] != no_index) [[unlikely]]
                old = given[i];
            const std::uint32_t proxy = given[i] = proxy_at[smaller(old, size - 1)];
            if (index_at[proxy] == no_index) [[likely]] {
                index_at[proxy] = i;
            } else {
                given[i] = phase_.proxies[proxy].live ? wants_live : no_index;
            }
        }
        const std::size_t marks = phase_.moved_count;
        for (std::uint32_t i = 0, spare = 0, mark = 0; i < size; ++i) {
            proxy_at[i] = std::exchange(given[i], no_index);
            if (proxy_at[i] < wants_live) continue;
            while (index_at[spare] != no_index) ++spare;
            while (mark < marks && list_[mark] / 2 < i) ++mark;
            const bool live = proxy_at[i] == wants_live, is_marked = mark < marks && list_[mark] / 2 == i;
            if (!is_marked && (live || phase_.proxies[spare].live)) phase_.mark_moved(i, live);
            index_at[proxy_at[i] = spare] = i;
        }
        phase_.shift = 0;
        phase_.has_shifted = false;
    }

    BroadPhase<T>& phase_;
    BoundsSource bounds_at_;
    std::uint32_t* list_ = phase_.moved.data(); ///< The proxies that have moved, or in a rebuild all the live ones.
};

} // namespace thwack::detail::inline THWACK_ISA
