// Finds the proxies that one swept sphere or ball may touch.
//
// A search never leaves out a proxy that is touched. It may offer one that is not, or offer one twice, so an answer
// must come from the exact tests and not depend on the order. That is also why it does not depend on earlier updates.
#pragma once

#include "thwack/broadphase/plane_search.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The one cell that a very short path must look in, and the test of the spheres there.
struct PointQuery {
    const Bucket* bucket;
    BallFilter filter;
};

/// Most bullets fly less than the cells' margin in a tick, so the middle of the path stands for all of it. It has no
/// bucket for a longer path, or for an invalid one, since the comparisons are of bits.
template <Scalar T>
THWACK_INLINE PointQuery point_query(const BroadPhase<T>& phase, Vec3<T> from, Vec3<T> to, T radius) noexcept {
    Vec3<T> sum;
    T length_squared = 0;
    // The middle's rounding error counts toward the length, which also keeps it within the grid's range.
    if constexpr (std::same_as<T, float>) {
        const Float4 a = load_xyz(from), b = load_xyz(to);
        if (!are_within(static_cast<float>(max_coordinate), a, b)) return {};
        const Float4 span = abs(b - a) + abs(a + b) * test_error<float>;
        length_squared = x_of(sum_xyz(span * span));
        sum = to_vec3(a + b);
    } else {
        sum = (from - phase.origin) + (to - phase.origin);
        length_squared = detail::length_squared(abs(to - from) + abs(sum) * (cell_margin / max_grid_coordinate));
    }
    if (phase.grid.sphere_count == 0 || bits_of(radius) >= bits_of(phase.point_query_length / 2) ||
        bits_of(length_squared) >= bits_of(square(phase.point_query_length - 2 * radius)))
        return {};
    const Int3 middle(sum * static_cast<T>(phase.cells_per_unit * (fixed_per_cell / 2)));
    constexpr auto reach = static_cast<std::int16_t>(cell_margin * fixed_per_cell);
    return {&phase.grid.table[phase.grid.table.hash_of(cell_of_fixed(middle))],
            BallFilter::at(middle.x, middle.y, middle.z, reach)};
}

/// One search. Each step returns false once there is no more to do.
template <Scalar T, ProxyVisitor Visit>
class Search {
public:
    Search(const BroadPhase<T>& phase, double radius, Visit& visit) noexcept
        : phase_(phase), visit_(visit), limits_{1, radius}, budget_(to_double(phase.proxy_count + 2048)) {}

    /// `filter` gives a bit for each sphere of a bucket that the query may touch.
    THWACK_INLINE bool in_bucket(const Bucket* bucket, const Returns<unsigned, Bucket> auto& filter) {
        for (;; bucket = &table_.buckets[bucket->overflow]) {
            for (const std::size_t lane : EachBit{filter(*bucket)}) {
                // Neighbouring cells share spheres. Remembering the latest few drops most of the repeats.
                const std::uint32_t proxy = bucket->proxy(lane);
                if (std::exchange(recent_[proxy % 8], proxy) != proxy && !offer(proxy)) return false;
            }
            if (bucket->overflow == 0) return true;
        }
    }

    /// The last resort, for a query that spans more cells than are worth reading, or lies beyond the structures' range.
    THWACK_NOINLINE bool in_every_proxy() {
        for (std::uint32_t proxy = 0; proxy < phase_.proxy_count; ++proxy)
            if (phase_.proxies[proxy].live && !offer(proxy)) break;
        limits_.max_fraction = -1;
        return false;
    }

    THWACK_INLINE bool in_tree(const Vec3d& from, const Vec3d& travel, Order order) {
        const auto on_leaf = [this](std::uint32_t proxy) THWACK_INLINE_LAMBDA { offer(proxy); };
        using OnLeaf = std::conditional_t<std::same_as<Visit, VisitorRef>, IndexVisitor, decltype(on_leaf)>;
        traverse<OnLeaf>(phase_.tree, from, travel, 1, order, limits_, on_leaf);
        return limits_.max_fraction >= 0;
    }

    THWACK_INLINE bool offer(std::uint32_t proxy) {
        visit_(phase_.index_of(proxy), limits_);
        return limits_.max_fraction >= 0;
    }

    THWACK_INLINE void in_grid(const GridRay& ray) {
        if (radius() >= cell_margin - search_rounding) return thick_in_grid(ray);

        // Most rays end within a few cells. One that does not goes on by regions, which skip the empty space.
        const Vec3d &low = phase_.grid.low, &high = phase_.grid.high;
        const double gap = max_component(larger(low - ray.from, ray.from - high)), run = max_component(abs(ray.travel));
        Interval rest = gap <= 0 && run <= 16 ? Interval{0, 1} : ray.clip(low, high, {0, 1});
        if (!along_cells(ray, rest)) return;
        in_regions(ray, rest, [&](const CellCube& /*region*/, std::uint64_t /*occupied*/, Interval range) {
            while (along_cells(ray, range) && spend(32 * bucket_cost)) continue;
        });
    }

private:
    /// Measured in cells.
    [[nodiscard]] double radius() const noexcept { return limits_.radius * phase_.cells_per_unit; }

    /// Walks a thin path for up to 16 cells on each axis, and takes that off `range`. Returns whether any is left.
    bool along_cells(const GridRay& ray, Interval& range) {
        const double enter = range.from, left = smaller(range.to, limits_.padded_fraction()) - enter;
        if (left < 0) return false;

        // The walk is in float, so it is measured from a nearby cell: one at which packed coordinates wrap to 0.
        const double run = max_component(abs(ray.travel)), span = left * run > 16 ? 16 / run : left;
        const Vec3d start = ray.from + ray.travel * enter;
        const Int3 base = cell_of(start / 4.0) * std::int64_t{4};
        CellWalk walk;
        walk.begin(load_xyz(Vec3<float>(start - Vec3d(base))), load_xyz(Vec3<float>(ray.travel * span)),
                   static_cast<float>(radius()) + 32 * walk_error<float>);
        const std::uint32_t base_hash = table_.hash_of(base);
        for (const Bucket* next = &table_[base_hash + walk.advance(table_)];;) {
            const ChordFilter filter = walk.filter();
            const auto time = to_double(walk.time);
            const Bucket* const bucket = std::exchange(next, &table_[base_hash + walk.advance(table_)]);
            prefetch(next);
            if (!in_bucket(bucket, filter)) return false;
            if (time > 1) return (range.from += span, span < left);
            if (enter + span * time > limits_.padded_fraction()) return false;
        }
    }

    /// Calls `visit(cells, occupied parts, range)` for each region that the path touches, with the range that does.
    THWACK_NOINLINE void in_regions(const GridRay& ray, Interval rest,
                                    FunctionRef<void(const CellCube&, std::uint64_t, Interval)> visit) {
        const RegionMap& map = phase_.regions;
        traverse(map.tree, ray.from, ray.travel, phase_.cells_per_unit, Order::nearest_first, limits_, [&](auto id) {
            const CellCube cells = cells_of(map, id);
            const double reach = 0.5 + radius() + search_rounding;
            rest.to = smaller(rest.to, limits_.padded_fraction());
            const Interval range = ray.clip(Vec3d(cells.first) - reach, Vec3d(cells.last()) + reach, rest);
            if (!range.is_empty()) visit(cells, map.set[id].occupied, range);
        });
    }

    /// A small query reads the cells in its bounds. A large one reads only the occupied parts of each region.
    THWACK_NOINLINE void thick_in_grid(const GridRay& ray) {
        CapsuleFilter filter{ray.from, ray.travel, 1 / larger(length_squared(ray.travel), square(least_travel))};
        if (max_component(abs(ray.travel)) + 2 * radius() < 3) {
            const Vec3d to = ray.from + ray.travel, reach(radius() + search_rounding);
            const Vec3d low = larger(smaller(ray.from, to) - reach, phase_.grid.low);
            in_cells(cell_of(low), cell_of(smaller(larger(ray.from, to) + reach, phase_.grid.high)), filter);
            return;
        }
        const double length = detail::length(ray.travel);
        in_regions(ray, {0, 1}, [&](const CellCube& region, std::uint64_t occupied, Interval range) {
            // The piece of the path that comes near this region lies in a ball, which picks the parts to look at.
            const Vec3d middle = ray.from + ray.travel * ((range.from + range.to) / 2);
            const double reach = radius() + search_rounding + length * (range.to - range.from) / 2;
            for (const std::size_t part : EachBit{occupied & parts_touching(region, middle, reach)})
                if (!in_cells(region.part(part).first, region.part(part).last(), filter)) return;
        });
    }

    THWACK_NOINLINE bool in_cells(const Int3& first, const Int3& last, CapsuleFilter& filter) {
        return all_cells(first, last, [&](const Int3& cell) THWACK_INLINE_LAMBDA {
            filter.radius = radius(), filter.end = smaller(limits_.padded_fraction(), 1);
            filter.cell = cell;
            const double gap_squared = filter.distance_squared(Vec3d(cell)), half_diagonal = 0.87;
            if (gap_squared > square(filter.radius + half_diagonal)) return spend(1);
            filter.holds_cell = gap_squared < square(larger(filter.radius - half_diagonal, 0));
            return spend(bucket_cost) && in_bucket(&table_[table_.hash_of(cell)], filter);
        });
    }

    /// Gives up on cells once they have cost about as much as offering every proxy would.
    bool spend(double cost) { return (budget_ -= cost) >= 0 || in_every_proxy(); }

    /// Reading a bucket takes about this many times as long as passing over a cell, or as offering a proxy.
    static constexpr double bucket_cost = 8;

    const BroadPhase<T>& phase_;
    const BucketTable& table_ = phase_.grid.table;
    Visit& visit_;
    SearchLimits limits_;
    double budget_;
    std::uint32_t recent_[8]{~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U, ~0U};
};

/// Offers the index of every proxy that a sphere may touch along a valid path. A ball is a path of no length.
template <Scalar T, ProxyVisitor Visit>
THWACK_INLINE void search_space(const BroadPhase<T>& phase, const Vec3<T>& from, const Vec3<T>& to, T radius,
                                Order order, Visit visit) {
    Search<T, Visit> state(phase, to_double(radius), visit);
    const Vec3d start = Vec3d(from) - phase.origin, travel = Vec3d(to) - Vec3d(from);
    const double extent = max_component(abs(start) + abs(travel));
    if (extent >= max_coordinate) return static_cast<void>(state.in_every_proxy());
    if ((phase.tree.leaf_count > 0 && !state.in_tree(start, travel, order)) || phase.grid.sphere_count == 0) return;
    if (PointQuery point = point_query(phase, from, to, radius); point.bucket != nullptr) {
        state.in_bucket(point.bucket, point.filter);
    } else if (extent * phase.cells_per_unit < max_grid_coordinate) {
        state.in_grid({start * phase.cells_per_unit, travel * phase.cells_per_unit});
    } else {
        state.in_every_proxy();
    }
}

/// `search_space` or `search_plane`, through one copy of its code. That is too much to compile again for each of a
/// game's callbacks, and an indirect call costs little beside the test of a candidate.
template <int N, Scalar T>
THWACK_NOINLINE void search(const BroadPhase<T>& phase, const Vec3<T>& from, const Vec3<T>& to, T radius, Order order,
                            VisitorRef visit) {
    if constexpr (N == 2) search_plane(phase, from, to, radius, order, visit);
    if constexpr (N == 3) search_space(phase, from, to, radius, order, visit);
}

/// `search<2>` or `search<3>`, for code that serves both and should compile only the one that a game uses.
template <Scalar T>
using Searcher = void (*)(const BroadPhase<T>&, const Vec3<T>&, const Vec3<T>&, T, Order, VisitorRef);

/// For an element that its expected proxy does not cover. If the list has shifted, its own proxy is still where it is,
/// and no id is needed to find that. Returns whether one there covers it. The later elements are expected to follow.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool find_shifted(BroadPhase<T>& phase, std::size_t index, const Bounds& bounds) {
    const FatSphere<T>& fat = phase.fat_spheres[phase.expected_proxy(index)];
    const bool has_drifted = length_squared(bounds.center - fat.anchor()) < 4 * fat.drift_squared();
    if (has_drifted || phase.moved_count > phase.live_count / 3) return false; // With so many moved, a rebuild is due.

    const Vec3<T> center(clamped_to(Vec3d(largest<double>), bounds.center));
    int tries = 32; // In a pile, moving it is quicker.
    bool found = false;
    search<3>(phase, center, center, T{0}, Order::any, [&](std::uint32_t old, SearchLimits& limits) {
        found = phase.still_covers(phase.proxy_at[old], bounds);
        if (found || --tries == 0) limits.max_fraction = -1;
        if (!found) return;
        phase.came_from[index] = old;
        phase.shift = old - index;
        phase.has_shifted = phase.is_renumbered = true;
    });
    return found;
}

} // namespace thwack::detail::inline THWACK_ISA
