// Searches of the plane's grid: for one path, for a batch, and for the pairs of its own discs.
//
// Each lists the runs of places that its cells hold. One branchless loop then reads all the runs, four discs at a time.
#pragma once

#include "thwack/broadphase/batch.hpp"
#include "thwack/broadphase/broad_phase.hpp"
#include "thwack/broadphase/bvh_traverse.hpp"
#include "thwack/broadphase/grid_traverse.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The runs of places that up to 256 queries have yet to read.
template <std::size_t Capacity>
class Runs {
public:
    explicit Runs(const PlaneGrid& grid) noexcept : grid_(grid), starts_(grid.starts.data()), size_(grid.size) {}

    [[nodiscard]] bool has_room(std::size_t runs) const noexcept { return count_ + runs <= Capacity; }

    /// Adds the places from `first` up to `last`, if there are any.
    THWACK_INLINE void add(std::uint32_t query, std::uint32_t first, std::uint32_t last) noexcept {
        runs_[count_] = std::uint64_t{last - first} << 32U | batch_pair(first, query);
        count_ += first < last ? 1 : 0;
    }

    /// Adds some cells of a row, but for any places before `first`. That is two runs if they wrap past the last key.
    THWACK_INLINE void add_cells(std::uint32_t query, std::uint32_t key, std::uint32_t cells,
                                 std::uint32_t first = 0) noexcept {
        key &= size_ - 1;
        std::uint32_t end = key + cells;
        if (end > size_) [[unlikely]]
            add(query, 0, starts_[std::exchange(end, size_) - size_]);
        add(query, larger(starts_[key], first), starts_[end]);
    }

    /// Pairs each query with the proxies whose discs pass `test(query, x, y, radius)`. It calls `flush()`, which must
    /// empty `pairs`, whenever that is full, and stops if it returns false.
    THWACK_INLINE void read(const Takes<std::uint32_t, Float4, Float4, Float4> auto& test, PairList& pairs,
                            FunctionRef<bool()> flush) {
        const float *const x = grid_.x.data(), *const y = grid_.y.data(), *const r = grid_.radius.data();
        std::size_t first_found = pairs.count, found = first_found;
        const auto name_proxies = [&, proxies = grid_.proxies.data()]() THWACK_INLINE_LAMBDA {
            for (std::size_t i = first_found; i < found; ++i)
                pairs.pairs[i] = batch_pair(proxies[id_in(pairs.pairs[i])], path_in(pairs.pairs[i]));
            pairs.count = found;
        };
        // A round reads the first four of each run, and keeps the runs that have more.
        for (std::size_t count = std::exchange(count_, 0), left = 0; count > 0; count = std::exchange(left, 0)) {
            for (std::size_t i = 0; i < count; ++i) {
                if (found + 4 + batch_padding > pairs.capacity) [[unlikely]] {
                    name_proxies();
                    if (!flush()) return;
                    first_found = found = 0;
                }
                const std::uint64_t run = runs_[i];
                const auto length = static_cast<std::uint32_t>(run >> 32U), start = static_cast<BatchPair>(run);
                const std::uint32_t at = id_in(start);
                auto kept = test(path_in(start), Float4::load(x + at), Float4::load(y + at), Float4::load(r + at));
                const unsigned lanes = kept.bits() & in_run[smaller(length, 4)];
                (Simd<std::int32_t, 4>::load(steps.places[lanes]) + static_cast<std::int32_t>(start))
                    .store(reinterpret_cast<std::int32_t*>(&pairs.pairs[found]));
                found += steps.counts[lanes];
                runs_[left] = run + batch_pair(4, 0) - (std::uint64_t{4} << 32U);
                left += length > 4 ? 1 : 0;
            }
        }
        name_proxies();
    }

private:
    static constexpr std::uint8_t in_run[5]{0, 1, 3, 7, 15};

    /// For each set of lanes, what to add to a run's start to get the pair of each. That packs them with no shuffle.
    static constexpr const auto& steps = set_bits<std::int32_t, 4, batch_pair(1, 0)>;

    const PlaneGrid& grid_;
    const std::uint32_t* starts_;
    std::uint32_t size_;
    std::size_t count_ = 0;
    std::uint64_t runs_[Capacity + 1]; ///< A length, above the `BatchPair` of a first place and a query.
};

/// A path, as a test of discs.
template <class Number>
struct PlanePath {
    Number x, y, run_x, run_y, per_length_squared, radius;
};

/// Grows the radius by the test's rounding.
template <std::size_t N, class Lanes = Simd<float, N>>
THWACK_INLINE PlanePath<Lanes> plane_path(Simd<float, N> x, Lanes y, Lanes to_x, Lanes to_y, Lanes radius) noexcept {
    const Lanes dx = to_x - x, dy = to_y - y, squared = larger(dx * dx + dy * dy, square(least_length));
    const Lanes size = (abs(x) + abs(y)) + (abs(to_x) + abs(to_y)) + radius;
    return {x, y, dx, dy, 1 / squared, radius + size * test_error<float> + least_length};
}

/// The distance from each centre to the path's nearest point (Ericson, Real-Time Collision Detection, 5.1.2).
THWACK_INLINE Float4::Mask touches_discs(const PlanePath<Float4>& path, Float4 x, Float4 y, Float4 radius) noexcept {
    const Float4 dx = x - path.x, dy = y - path.y, reach = radius + path.radius;
    const Float4 t = clamped((dx * path.run_x + dy * path.run_y) * path.per_length_squared, 0, 1);
    const Float4 gap_x = dx - t * path.run_x, gap_y = dy - t * path.run_y;
    return gap_x * gap_x + gap_y * gap_y <= reach * reach;
}

/// The test of queries that are discs themselves, which is half the work.
THWACK_INLINE auto ball_test(const float* x, const float* y, const float* radius) noexcept {
    return [=](std::uint32_t i, Float4 other_x, Float4 other_y, Float4 other_radius) THWACK_INLINE_LAMBDA {
        const Float4 dx = other_x - x[i], dy = other_y - y[i], reach = other_radius + radius[i];
        return dx * dx + dy * dy <= reach * reach;
    };
}

/// Offers, once each, the proxies that a path may touch when it is widened by `slack`.
THWACK_NOINLINE void search_rows(const std::same_as<PlaneGrid> auto& grid, const Vec3d& from, const Vec3d& to,
                                 double slack, SearchLimits& limits, VisitorRef visit) {
    const auto all = [](double value) { return Float4(static_cast<float>(value)); };
    const auto path_now = [&] {
        return plane_path(all(from.x), all(from.y), all(to.x), all(to.y),
                          all(smaller(limits.radius + slack, 8 * max_coordinate)));
    };
    PlanePath<Float4> path = path_now();
    double radius = limits.radius;
    PairList pairs;
    const auto flush = [&] {
        for (std::size_t i = 0, count = std::exchange(pairs.count, 0); i < count && limits.max_fraction >= 0; ++i)
            visit(id_in(pairs.pairs[i]), limits);
        if (limits.radius != std::exchange(radius, limits.radius)) path = path_now();
        return limits.max_fraction >= 0;
    };

    // Measured in cells, from the end in the lower row.
    const Vec2d scale(grid.per_cell), corner(grid.corner);
    const Vec2d start = (Vec2d(from.y < to.y ? from : to) - corner) * scale;
    const Vec2d end = (Vec2d(from.y < to.y ? to : from) - corner) * scale;
    const Vec2d reach = scale * to_double(x_of(path.radius) + grid.top_radius) + plane_rounding;
    const auto whole = [](double cell) { return static_cast<std::uint32_t>(clamped(cell, 0, to_double(plane_cells))); };
    const auto x_at = [&, slope = (end.x - start.x) / larger(end.y - start.y, plane_rounding / 2)](double y) {
        return y <= start.y ? start.x : y >= end.y ? end.x : start.x + (y - start.y) * slope;
    };
    std::uint32_t row = whole(start.y - reach.y), last_row = whole(end.y + reach.y);

    Runs<64> runs(grid);
    std::uint32_t left = whole(smaller(start.x, end.x) - reach.x), right = whole(larger(start.x, end.x) + reach.x);
    if (right - left >= grid.stride || std::uint64_t{last_row - row + 1} * grid.stride > grid.size) {
        runs.add(0, 0, grid.count); // Some of its cells share keys.
        row = last_row + 1;
    }
    do {
        for (; row <= last_row && runs.has_room(2); ++row) {
            if (std::abs(end.x - start.x) > 4) { // A long path needs only a part of its box.
                const double a = x_at(row - reach.y - plane_rounding), b = x_at(row + 1 + reach.y + plane_rounding);
                left = whole(smaller(a, b) - reach.x);
                right = whole(larger(a, b) + reach.x);
            }
            runs.add_cells(0, row * grid.stride + left, right - left + 1);
        }
        runs.read([&](std::uint32_t, auto... disc) { return touches_discs(path, disc...); }, pairs, flush);
    } while (flush() && row <= last_row);
}

/// `search`, in the plane. In any order, it offers no proxy twice.
template <Scalar T>
THWACK_NOINLINE void search_plane(const BroadPhase<T>& phase, const Vec3<T>& world_from, const Vec3<T>& to, T radius,
                                  Order order, VisitorRef visit) {
    const PlaneGrid& grid = phase.plane;
    SearchLimits limits{1, to_double(radius)};
    const Vec3d from = Vec3d(world_from) - phase.origin, travel = Vec3d(to) - Vec3d(world_from);
    const double extent = max_component(abs(from) + abs(travel)), slack = extent * cast_error;
    if (extent >= max_coordinate) {
        for (std::size_t i = 0; i < grid.disc_count && limits.max_fraction >= 0; ++i) visit(grid.proxies[i], limits);
        return;
    }
    if (phase.tree.leaf_count > 0)
        traverse(phase.tree, from, travel, 1, order, limits, [&](std::uint32_t proxy) { visit(proxy, limits); });
    if (grid.count == 0 || limits.max_fraction < 0) return;
    const double cells = max_component(abs(travel)) * to_double(grid.per_cell.y);
    if (cells < 4) return search_rows(grid, from, from + travel, slack, limits, visit);

    // A long path is clipped to the grid. If a hit may end it, it goes in pieces, each twice as long as the last.
    const double reach = limits.radius + slack + to_double(grid.top_radius);
    const Vec3d low(Vec2d(grid.low) - reach, -1), high(Vec2d(grid.high) + reach, 1);
    auto [enter, leave] = GridRay{from, travel}.clip(low, high, {0, 1});
    for (double piece = order == Order::any ? 1 : 4 / cells; enter <= smaller(leave, limits.padded_fraction());) {
        search_rows(grid, from + travel * enter, from + travel * smaller(enter + piece, leave), slack, limits, visit);
        enter += std::exchange(piece, 2 * piece);
        if (enter >= leave || limits.max_fraction < 0) return;
    }
}

/// Finds the candidates of a batch. It gives up on a path whose bounds span many cells.
THWACK_NOINLINE void search_plane(const std::same_as<PlaneGrid> auto& grid, Batch& batch, PairList& pairs,
                                  PairSink sink) {
    constexpr std::uint32_t most_rows = 6; // The grid has more rows than this, and more columns than twice this.
    PlanePath<float[batch_size]> paths;
    std::uint32_t keys[batch_size], widths[batch_size], heights[batch_size]; // A first cell, and how many more.
    Floats longest = 0;
    unsigned has_third_row = 0;
    for (std::size_t i = 0; i < batch.count; i += Floats::width) {
        auto [from, to, radius] = load_paths<float>([&](std::size_t k) -> auto& { return batch.paths[i + k]; });
        auto path = plane_path(from.x, from.y, to.x, to.y, radius + batch.extra_radius);
        longest = larger(longest, abs(path.run_x) + abs(path.run_y));
        path.x.store(&paths.x[i]), path.y.store(&paths.y[i]);
        path.run_x.store(&paths.run_x[i]), path.run_y.store(&paths.run_y[i]);
        path.per_length_squared.store(&paths.per_length_squared[i]);
        path.radius.store(&paths.radius[i]);
        const Floats reach = path.radius + grid.top_radius;
        const Ints left = grid.whole_cell(0, smaller(from.x, to.x) - reach);
        const Ints low = grid.whole_cell(1, smaller(from.y, to.y) - reach);
        store(grid.row_key(low) + left, &keys[i]);
        store(grid.whole_cell(0, larger(from.x, to.x) + reach) - left, &widths[i]);
        const auto height = grid.whole_cell(1, larger(from.y, to.y) + reach) - low;
        store(height, &heights[i]);
        has_third_row |= (1 < height).bits();
    }

    Runs<(most_rows + 1) * batch_size> runs(grid);
    for (std::uint32_t i = 0, stride = grid.stride; i < batch.count; ++i) {
        const std::uint32_t key = keys[i], cells = widths[i] + 1, height = heights[i];
        if (height >= most_rows || cells > 2 * most_rows) [[unlikely]] {
            batch.given_up.add(i);
            continue;
        }
        // An empty row costs less than a branch.
        runs.add_cells(i, key, cells);
        runs.add_cells(i, key + stride, cells & (0U - (height > 0 ? 1U : 0U)));
        if (has_third_row == 0) continue;
        runs.add_cells(i, key + 2 * stride, cells & (0U - (height > 1 ? 1U : 0U)));
        for (std::uint32_t row = 3; row <= height; ++row) runs.add_cells(i, key + row * stride, cells);
    }
    const auto test = [&](std::uint32_t i, Float4 x, Float4 y, Float4 radius) THWACK_INLINE_LAMBDA {
        const auto& [from_x, from_y, run_x, run_y, inverse, width] = paths;
        return touches_discs({from_x[i], from_y[i], run_x[i], run_y[i], inverse[i], width[i]}, x, y, radius);
    };
    const auto flush = [&] { return sink(pairs, false), true; };
    if ((0 < longest).bits() != 0) return runs.read(test, pairs, flush);
    runs.read(ball_test(paths.x, paths.y, paths.radius), pairs, flush);
}

/// Takes pairs of proxies, and empties the list. `own[path_in(pair)]` is the other proxy of each.
using NeighbourSink = FunctionRef<void(PairList& pairs, const std::uint32_t* own)>;

/// Pairs each disc of the grid with those that it touches later in its row, and in the row above.
THWACK_NOINLINE void search_neighbours(const std::same_as<PlaneGrid> auto& grid, NeighbourSink sink) {
    PairList pairs;
    for (std::uint32_t first = 0; first < grid.count; first += batch_size) {
        const std::uint32_t count = smaller(grid.count - first, batch_size);
        const float *const x = &grid.x[first], *const y = &grid.y[first], *const radius = &grid.radius[first];
        std::uint32_t own[batch_size], left[batch_size], right[batch_size]; // Keys.
        for (std::size_t i = 0; i < count; i += Floats::width) {
            const Floats center = Floats::load(x + i), reach = Floats::load(radius + i) + grid.top_radius;
            const auto row = grid.row_key(grid.whole_cell(1, Floats::load(y + i)));
            store(row + grid.whole_cell(0, center), &own[i]);
            store(row + grid.whole_cell(0, center - reach), &left[i]);
            store(row + grid.whole_cell(0, center + reach), &right[i]);
        }
        Runs<3 * batch_size> runs(grid);
        for (std::uint32_t i = 0, stride = grid.stride; i < count; ++i) {
            runs.add_cells(i, own[i], right[i] - own[i] + 1, first + i + 1);
            runs.add_cells(i, left[i] + stride, right[i] - left[i] + 1);
        }
        const auto flush = [&] { return sink(pairs, &grid.proxies[first]), true; };
        runs.read(ball_test(x, y, radius), pairs, flush);
        flush();
    }
}

} // namespace thwack::detail::inline THWACK_ISA
