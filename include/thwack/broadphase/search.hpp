// Finds the proxies that one swept sphere or ball may touch.
//
// A search never leaves out a proxy that is touched. It may offer one that is not, or offer one twice, so an answer
// must come from the exact tests and not depend on the order. That is also why it does not depend on earlier updates.
#pragma once

#include "thwack/broadphase/broad_phase.hpp"
#include "thwack/broadphase/grid_traverse.hpp"
#include "thwack/broadphase/plane_search.hpp"
#include "thwack/simd/vectors.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The one cell that a very short path must look in, and the test of the spheres there.
struct PointQuery {
    const Bucket* bucket;
    BallFilter filter;
};

/// Most bullets fly less than the cells' margin in a tick, so the middle of the path stands for all of it. Empty for a
/// longer path, and for an invalid one, since the comparisons are of bits.
template <Scalar T>
[[nodiscard]] THWACK_INLINE std::optional<PointQuery> point_query(const BroadPhase<T>& phase, const Vec3<T>& from,
                                                                  const Vec3<T>& to, T radius) noexcept {
    Vec3<T> sum; // NOLINT(*-member-init)
    T length_squared = 0;
    // The middle's rounding error counts toward the length, which also keeps it within the grid's range.
    if constexpr (std::same_as<T, float>) {
        const Float4 a = load_xyz(from), b = load_xyz(to);
        if (!are_within(Float4::splat(static_cast<float>(max_coordinate)), a, b)) return std::nullopt;
        const Float4 span = detail::abs(b - a) + detail::abs(a + b) * Float4::splat(test_error<float>);
        length_squared = x_of(sum_xyz(span * span));
        sum = to_vec3(a + b);
    } else {
        sum = (from - phase.origin) + (to - phase.origin);
        length_squared =
            detail::length_squared(detail::abs(to - from) + detail::abs(sum) * (cell_margin / max_grid_coordinate));
    }
    if (phase.grid.sphere_count == 0 || bits_of(radius) >= bits_of(phase.point_query_length / 2) ||
        bits_of(length_squared) >= bits_of(square(phase.point_query_length - 2 * radius))) {
        return std::nullopt;
    }
    const auto [x, y, z] = truncated(sum * static_cast<T>(phase.cells_per_unit * (fixed_per_cell / 2)));
    const BucketTable& table = phase.grid.table;
    return PointQuery{
        &table.buckets[bucket_of(table, hash_of(table, {cell_of_fixed(x), cell_of_fixed(y), cell_of_fixed(z)}))],
        {wrapped16(x), wrapped16(y), wrapped16(z), wrapped16(static_cast<std::int64_t>(cell_margin * fixed_per_cell))}};
}

/// One search. Each step returns false once there is no more to do.
template <Scalar T, ProxyVisitor Visit>
class Search {
public:
    Search(const BroadPhase<T>& phase, double radius, Visit& visit) noexcept
        : phase_(phase), visit_(visit), limits_{1, radius}, budget_(static_cast<double>(phase.proxies.size() + 2048)) {}

    template <SphereFilter Filter>
    THWACK_INLINE bool in_bucket(const Bucket* bucket, const Filter& filter) {
        for (;; bucket = &phase_.grid.table.buckets[bucket->overflow]) {
            for (const std::size_t lane : EachBit{filter(*bucket)}) {
                // Neighbouring cells share spheres. Remembering the latest few drops most of the repeats.
                const std::uint32_t proxy = proxy_in(*bucket, lane);
                if (std::exchange(recent_[proxy % recent_.size()], proxy) != proxy && !offer(proxy)) return false;
            }
            if (bucket->overflow == 0) return true;
        }
    }

    /// The last resort, for a query that spans more cells than are worth reading, or lies beyond the structures' range.
    THWACK_NOINLINE bool in_every_proxy() {
        for (std::uint32_t proxy = 0; proxy < phase_.proxies.size(); ++proxy) {
            if (phase_.proxies[proxy].live && !offer(proxy)) break;
        }
        limits_.max_fraction = -1;
        return false;
    }

    THWACK_INLINE bool in_tree(const Vec3d& from, const Vec3d& travel, Order order) {
        const auto on_leaf = [this](std::uint32_t proxy) THWACK_INLINE_LAMBDA { offer(proxy); };
        if constexpr (std::same_as<Visit, VisitorRef>) {
            traverse(phase_.tree, from, travel, 1, order, limits_, on_leaf);
        } else {
            traverse_inline(phase_.tree, from, travel, 1, order, limits_, on_leaf);
        }
        return limits_.max_fraction >= 0;
    }

    THWACK_INLINE bool offer(std::uint32_t proxy) {
        visit_(index_of(phase_, proxy), limits_);
        return limits_.max_fraction >= 0;
    }

    THWACK_INLINE void in_grid(const GridRay& ray) {
        const HashGrid& grid = phase_.grid;
        if (radius() >= cell_margin - search_rounding) return thick_in_grid(ray);

        // Most rays end within a few cells. One that does not goes on by regions, which skip the empty space.
        Interval rest = ray.clip(grid.low, grid.high, {0, 1});
        if (along_cells(ray, rest, 32)) thin_in_regions(ray, rest);
    }

private:
    /// Measured in cells.
    [[nodiscard]] double radius() const noexcept { return limits_.radius * phase_.cells_per_unit; }

    /// Walks up to `steps` cells along a thin path, and takes them off `range`. Returns whether any of that is left.
    THWACK_INLINE bool along_cells(const GridRay& ray, Interval& range, int steps) {
        if (range.enter > smaller(range.leave, limits_.padded_fraction())) return false;
        const BucketTable& table = phase_.grid.table;
        const double length = detail::length(ray.travel);
        const auto [along_x, along_y, along_z] = truncated(ray.travel * (32767 / larger(length, least_travel)));
        const Int16x8 width = wrapped16(static_cast<std::int64_t>(radius() * fixed_per_cell));
        ChordFilter filter{{}, wrapped16(along_x), wrapped16(along_y), wrapped16(along_z), {}};

        CellWalk walk(table, ray, range.enter);
        const Bucket* next = &table.buckets[bucket_of(table, walk.hash)];
        for (; steps > 0; --steps) {
            const double enter = walk.time;
            walk.advance();
            const double leave = smaller(walk.time, range.leave);
            const Bucket* const bucket = std::exchange(next, &table.buckets[bucket_of(table, walk.hash)]);
            prefetch(next);

            const auto [x, y, z] =
                truncated(ray.from * fixed_per_cell + ray.travel * (fixed_per_cell / 2) * (enter + leave));
            filter.middle = {wrapped16(x), wrapped16(y), wrapped16(z), width};
            filter.quarter_length =
                wrapped16(static_cast<std::int64_t>(length * (fixed_per_cell / 4) * (leave - enter)));
            if (!in_bucket(bucket, filter) || walk.time > smaller(range.leave, limits_.padded_fraction())) return false;
        }
        range.enter = walk.time;
        return true;
    }

    void in_regions(const GridRay& ray, FunctionRef<void(std::uint32_t)> on_region) {
        traverse(phase_.regions.tree, ray.from, ray.travel, phase_.cells_per_unit, Order::nearest_first, limits_,
                 on_region);
    }

    THWACK_NOINLINE void thin_in_regions(const GridRay& ray, Interval rest) {
        in_regions(ray, [&](std::uint32_t id) {
            const CellRange cells = cells_of(phase_.regions, id);
            Interval range = ray.clip(center_of(cells.first) - (0.5 + search_rounding),
                                      center_of(cells.last) + (0.5 + search_rounding), rest);
            while (along_cells(ray, range, 32) && spend(32 * bucket_cost)) continue;
        });
    }

    /// A small query reads the cells in its bounds. A large one reads only the occupied parts of each region.
    THWACK_NOINLINE void thick_in_grid(const GridRay& ray) {
        const RegionMap& map = phase_.regions;
        CapsuleFilter filter{ray.from, ray.travel, 1 / larger(length_squared(ray.travel), square(least_travel)), 0, {}};
        if (max_component(detail::abs(ray.travel)) + 2 * radius() < 3) {
            const Vec3d to = ray.from + ray.travel, reach(radius() + search_rounding);
            const Vec3d low = larger(smaller(ray.from, to) - reach, phase_.grid.low);
            in_cells({cell_of(low), cell_of(smaller(larger(ray.from, to) + reach, phase_.grid.high))}, filter);
            return;
        }
        const double length = detail::length(ray.travel);
        in_regions(ray, [&](std::uint32_t id) {
            // The piece of the path that comes near this region lies in a ball, which picks the parts to look at.
            const CellRange region = cells_of(map, id);
            const double reach = radius() + search_rounding;
            const auto [enter, leave] =
                ray.clip(center_of(region.first) - (0.5 + reach), center_of(region.last) + (0.5 + reach),
                         {0, smaller(limits_.padded_fraction(), 1)});
            if (enter > leave) return;
            std::uint64_t parts = map.set[id].occupied & parts_touching(region.first, map.shift,
                                                                        ray.from + ray.travel * ((enter + leave) / 2),
                                                                        reach + length * (leave - enter) / 2);
            while (parts != 0 && in_cells(cells_of_part(region, std::countr_zero(parts), map.shift), filter))
                parts &= parts - 1;
        });
    }

    THWACK_NOINLINE bool in_cells(const CellRange& cells, CapsuleFilter& filter) {
        const BucketTable& table = phase_.grid.table;
        for (std::int64_t z = cells.first[2]; z <= cells.last[2]; ++z) {
            for (std::int64_t y = cells.first[1]; y <= cells.last[1]; ++y) {
                for (std::int64_t x = cells.first[0]; x <= cells.last[0]; ++x) {
                    filter.radius = radius();
                    filter.cell = {x, y, z};
                    const bool is_near = filter.touches(center_of({x, y, z}), 0.87); // Half a cell's diagonal.
                    if (!spend(is_near ? bucket_cost : 1)) return false;
                    if (is_near && !in_bucket(&table.buckets[bucket_of(table, hash_of(table, {x, y, z}))], filter))
                        return false;
                }
            }
        }
        return true;
    }

    /// Gives up on cells once they have cost about as much as offering every proxy would.
    bool spend(double cost) { return (budget_ -= cost) >= 0 || in_every_proxy(); }

    /// Reading a bucket takes about this many times as long as passing over a cell, or as offering a proxy.
    static constexpr double bucket_cost = 8;

    const BroadPhase<T>& phase_;
    Visit& visit_;
    SearchLimits limits_;
    double budget_;
    std::array<std::uint32_t, 8> recent_{~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U};
};

/// Offers the index of every proxy that a sphere may touch as it moves along a valid path. A ball is a path of no
/// length.
template <Order LeafOrder, Scalar T, ProxyVisitor Visit>
THWACK_INLINE void search_inline(const BroadPhase<T>& phase, const Vec3<T>& from, const Vec3<T>& to, T radius,
                                 Visit visit, Order order = LeafOrder) {
    Search<T, Visit> state(phase, static_cast<double>(radius), visit);
    const Vec3d start = Vec3d(from) - phase.origin, travel = Vec3d(to) - Vec3d(from);
    const double extent = max_component(detail::abs(start) + detail::abs(travel));
    if (phase.tree.leaf_count > 0 &&
        !(extent < max_coordinate ? state.in_tree(start, travel, order) : state.in_every_proxy()))
        return;
    if (phase.grid.sphere_count == 0) return;
    if (const std::optional<PointQuery> point = point_query(phase, from, to, radius)) {
        state.in_bucket(point->bucket, point->filter);
    } else if (extent * phase.cells_per_unit < max_grid_coordinate) {
        state.in_grid({start * phase.cells_per_unit, travel * phase.cells_per_unit});
    } else {
        state.in_every_proxy();
    }
}

/// `search_inline` in either dimension, through one copy of its code. That is too much to compile again for each of a
/// game's callbacks, and an indirect call costs little beside the test of a candidate.
template <int N, Scalar T>
THWACK_NOINLINE void search(const BroadPhase<T>& phase, const Vec3<T>& from, const Vec3<T>& to, T radius, Order order,
                            VisitorRef visit) {
    if constexpr (N == 2) {
        search_plane(phase, from, to, radius, order, visit);
    } else {
        search_inline<Order::any>(phase, from, to, radius, visit, order);
    }
}

/// `search<2>` or `search<3>`, for code that serves both and should compile only the one that a game uses.
template <Scalar T>
using Searcher = void (*)(const BroadPhase<T>&, const Vec3<T>&, const Vec3<T>&, T, Order, VisitorRef);

/// For an element that its expected proxy does not cover. If the list has shifted, its own proxy is still where it is,
/// and no id is needed to find that. Returns whether one there covers it. The later elements are expected to follow.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool find_shifted(BroadPhase<T>& phase, std::size_t index, const Bounds& bounds) {
    const FatSphere<T>& fat = phase.fat_spheres[expected_proxy(phase, index)];
    const bool has_drifted = length_squared(bounds.center - fat.anchor()) < 4 * fat.drift_squared();
    if (has_drifted || phase.moved.size() > phase.live_count / 3) return false; // With so many moved, a rebuild is due.

    const Vec3<T> center(clamped_to(Vec3d(largest<double>), bounds.center));
    int tries = 32; // In a pile, moving it is quicker.
    bool found = false;
    search<3>(phase, center, center, T{0}, Order::any, [&](std::uint32_t old, SearchLimits& limits) {
        found = still_covers(phase, phase.proxy_at[old], bounds);
        if (found || --tries == 0) limits.max_fraction = -1;
        if (!found) return;
        phase.came_from[index] = old;
        phase.shift = old - index;
        phase.has_shifted = phase.is_renumbered = true;
    });
    return found;
}

} // namespace thwack::detail::inline THWACK_ISA
