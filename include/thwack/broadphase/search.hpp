// Finds the proxies that one swept sphere or ball may touch.
//
// A search never leaves out a proxy that is touched. It may offer one that is not, or offer one twice, so an answer
// must come from the exact tests and not depend on the order. That is also why it does not depend on earlier updates.
#pragma once

#include "thwack/broadphase/broad_phase.hpp"
#include "thwack/broadphase/bvh_traverse.hpp"
#include "thwack/broadphase/grid_traverse.hpp"
#include "thwack/simd/vectors.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace thwack::detail::inline THWACK_ISA {

/// What is still of interest. A visitor may lower either member as it finds hits.
struct SearchLimits {
    double max_fraction; ///< Of the path. A negative one ends the search.
    double radius;
};

template <class Visit>
concept ProxyVisitor = std::invocable<Visit&, std::uint32_t, SearchLimits&>;

/// Refers to any `ProxyVisitor`, as `std::function_ref` would.
class VisitorRef {
public:
    template <ProxyVisitor Visit>
    explicit VisitorRef(const Visit* visit) noexcept
        : visit_(visit), call_([](const void* self, std::uint32_t proxy, SearchLimits& limits) {
              (*static_cast<const Visit*>(self))(proxy, limits);
          }) {}

    THWACK_INLINE void operator()(std::uint32_t proxy, SearchLimits& limits) const { call_(visit_, proxy, limits); }

private:
    const void* visit_;
    void (*call_)(const void*, std::uint32_t, SearchLimits&);
};

enum class Order : std::uint8_t { any, nearest_first };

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
        const Float4 span = detail::abs(b - a) + detail::abs(a + b) * Float4::splat(0x1p-21F);
        length_squared = x_of(sum_xyz(span * span));
        sum = to_vec3(a + b);
    } else {
        sum = (from - phase.origin) + (to - phase.origin);
        length_squared = detail::length_squared(detail::abs(to - from) + detail::abs(sum) * 0x1p-34);
    }
    const T width = 2 * radius;
    if (phase.grid.sphere_count == 0 || bits_of(width) >= bits_of(phase.point_query_length) ||
        bits_of(length_squared) >= bits_of(square(phase.point_query_length - width))) {
        return std::nullopt;
    }
    const auto [x, y, z] = truncated(sum * static_cast<T>(phase.cells_per_unit * (fixed_per_cell / 2)));
    const BucketTable& table = phase.grid.table;
    return PointQuery{
        &table.buckets[bucket_of(table, hash_of(table, {cell_of_fixed(x), cell_of_fixed(y), cell_of_fixed(z)}))],
        {wrapped16(x), wrapped16(y), wrapped16(z), wrapped16(std::int64_t{1} << (cell_fraction_bits - 5))}};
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
            for (unsigned kept = filter(*bucket); kept != 0; kept &= kept - 1) {
                // Neighbouring cells share spheres. Remembering the latest few drops most of the repeats.
                const std::uint32_t proxy = proxy_in(*bucket, static_cast<std::size_t>(std::countr_zero(kept)));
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

    /// Calls `on_leaf(id)` for what the query touches in a tree, whose lengths are `scale` times the world's.
    template <Order LeafOrder, std::invocable<std::uint32_t> OnLeaf>
    THWACK_INLINE bool in_tree(const Bvh& tree, const Vec3d& from, const Vec3d& travel, double scale, OnLeaf on_leaf) {
        if (max_component(detail::abs(travel)) == 0) {
            const auto limit = [&] {
                return limits_.max_fraction < 0 ? -1 : static_cast<float>(smaller(limits_.radius * scale, 1e19));
            };
            traverse_nearest_first(tree, DistanceTest(from), limit(), [&](std::uint32_t id) {
                on_leaf(id);
                return limit();
            });
        } else {
            const SlabTest test(load_xyz(Vec3<float>(from)), load_xyz(Vec3<float>(from + travel)),
                                static_cast<float>(smaller(limits_.radius * scale, 4 * max_bvh_coordinate)));
            const auto visit = [&](std::uint32_t id) THWACK_INLINE_LAMBDA {
                on_leaf(id);
                return static_cast<float>(max_fraction());
            };
            if constexpr (LeafOrder == Order::nearest_first) {
                traverse_nearest_first(tree, test, static_cast<float>(max_fraction()), visit);
            } else {
                traverse_in_any_order(tree, test, static_cast<float>(max_fraction()), visit);
            }
        }
        return limits_.max_fraction >= 0;
    }

    THWACK_INLINE bool offer(std::uint32_t proxy) {
        visit_(proxy, limits_);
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
    /// The slack covers the rounding of a hit's fraction to float.
    [[nodiscard]] double max_fraction() const noexcept { return limits_.max_fraction + 0x1p-18; }

    /// Measured in cells.
    [[nodiscard]] double radius() const noexcept { return limits_.radius * phase_.cells_per_unit; }

    /// Walks up to `steps` cells along a thin path, and takes them off `range`. Returns whether any of that is left.
    THWACK_INLINE bool along_cells(const GridRay& ray, Interval& range, int steps) {
        if (range.enter > smaller(range.leave, max_fraction())) return false;
        const BucketTable& table = phase_.grid.table;
        const double length = detail::length(ray.travel);
        const auto [along_x, along_y, along_z] = truncated(ray.travel * (32767 / larger(length, 1e-100)));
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
            if (!in_bucket(bucket, filter) || walk.time > smaller(range.leave, max_fraction())) return false;
        }
        range.enter = walk.time;
        return true;
    }

    THWACK_NOINLINE void thin_in_regions(const GridRay& ray, Interval rest) {
        in_tree<Order::nearest_first>(
            phase_.regions.tree, ray.from, ray.travel, phase_.cells_per_unit, [&](std::uint32_t id) {
                const CellRange cells = cells_of(phase_.regions, id);
                Interval range = ray.clip(center_of(cells.first) - (0.5 + search_rounding),
                                          center_of(cells.last) + (0.5 + search_rounding), rest);
                while (along_cells(ray, range, 32) && spend(32 * bucket_cost)) continue;
            });
    }

    /// A small query reads the cells in its bounds. A large one reads only the occupied parts of each region.
    THWACK_NOINLINE void thick_in_grid(const GridRay& ray) {
        const RegionMap& map = phase_.regions;
        CapsuleFilter filter{ray.from, ray.travel, 1 / larger(length_squared(ray.travel), 1e-100), 0, {}};
        if (max_component(detail::abs(ray.travel)) + 2 * radius() < 3) {
            const Vec3d to = ray.from + ray.travel, reach(radius() + search_rounding);
            const Vec3d low = larger(smaller(ray.from, to) - reach, phase_.grid.low);
            in_cells({cell_of(low), cell_of(smaller(larger(ray.from, to) + reach, phase_.grid.high))}, filter);
            return;
        }
        const double length = detail::length(ray.travel);
        in_tree<Order::nearest_first>(map.tree, ray.from, ray.travel, phase_.cells_per_unit, [&](std::uint32_t id) {
            // The piece of the path that comes near this region lies in a ball, which picks the parts to look at.
            const CellRange region = cells_of(map, id);
            const double reach = radius() + search_rounding;
            const auto [enter, leave] =
                ray.clip(center_of(region.first) - (0.5 + reach), center_of(region.last) + (0.5 + reach),
                         {0, smaller(max_fraction(), 1)});
            if (enter > leave) return;
            std::uint64_t parts = map.set[id].occupied & parts_touching(region.first, map.shift,
                                                                        ray.from + ray.travel * ((enter + leave) / 2),
                                                                        reach + length * (leave - enter) / 2);
            while (parts != 0 && in_cells(cells_of_part(region, std::countr_zero(parts), map.shift), filter))
                parts &= parts - 1;
        });
    }

    THWACK_INLINE bool in_cells(const CellRange& cells, CapsuleFilter& filter) {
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

/// Offers every proxy that a sphere may touch as it moves along a valid path. A ball is a path of no length.
template <Order LeafOrder, Scalar T, ProxyVisitor Visit>
THWACK_INLINE void search_inline(const BroadPhase<T>& phase, const Vec3<T>& from, const Vec3<T>& to, T radius,
                                 Visit visit) {
    Search<T, Visit> state(phase, static_cast<double>(radius), visit);
    const Vec3d start = Vec3d(from) - phase.origin, travel = Vec3d(to) - Vec3d(from);
    const double extent = max_component(detail::abs(start) + detail::abs(travel));
    if (phase.tree.leaf_count > 0) {
        const auto offer = [&](std::uint32_t proxy) THWACK_INLINE_LAMBDA { state.offer(proxy); };
        const bool more = extent < max_bvh_coordinate
                              ? state.template in_tree<LeafOrder>(phase.tree, start, travel, 1, offer)
                              : state.in_every_proxy();
        if (!more) return;
    }
    if (phase.grid.sphere_count == 0) return;
    if (const std::optional<PointQuery> point = point_query(phase, from, to, radius)) {
        state.in_bucket(point->bucket, point->filter);
    } else if (extent * phase.cells_per_unit < max_grid_coordinate) {
        state.in_grid({start * phase.cells_per_unit, travel * phase.cells_per_unit});
    } else {
        state.in_every_proxy();
    }
}

template <Order LeafOrder, Scalar T>
THWACK_NOINLINE void search_shared(const BroadPhase<T>& phase, const Vec3<T>& from, const Vec3<T>& to, T radius,
                                   VisitorRef visit) {
    search_inline<LeafOrder>(phase, from, to, radius, visit);
}

/// `search_inline`, through one copy of its code. That is 20 KB, too much to compile again for each of a game's
/// callbacks, and an indirect call costs little beside the test of a candidate.
template <Order LeafOrder, Scalar T, ProxyVisitor Visit>
THWACK_INLINE void search(const BroadPhase<T>& phase, const Vec3<T>& from, const Vec3<T>& to, T radius,
                          const Visit& visit) {
    search_shared<LeafOrder>(phase, from, to, radius, VisitorRef(&visit));
}

} // namespace thwack::detail::inline THWACK_ISA
