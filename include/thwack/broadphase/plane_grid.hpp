// The plane's grid, which each commit builds afresh. That takes a few nanoseconds a proxy, which is less than keeping
// fat bounds costs for a horde, and it depends on neither the shapes' speed nor their order.
//
// Bounding discs are counting-sorted by the cell of their centre, into columns that load as SIMD registers. The grid
// has no edges, since key = (row * stride + column) mod size. So the cells of a row are one run of memory, and distant
// cells that share a key only add candidates. The discs that are much larger than the rest, or far away, are outliers.
//
// The longer functions are templates of the grid's one type, so that a game in space does not compile them.
#pragma once

#include "thwack/broadphase/bvh.hpp"
#include "thwack/simd/vectors.hpp"

namespace thwack::detail {

/// Bounding discs, in columns. Each has room for a last SIMD register to run past them.
struct Discs {
    std::vector<float> x, y, radius;
    std::vector<std::uint32_t> proxies;
};

/// How many cells wide and high the grid is. Within that, float finds a row or a column to `plane_rounding` of a cell.
inline constexpr float plane_cells = 0x1p18F;
inline constexpr double plane_rounding = 0x1p-4;

/// Its own discs are in order of key, and the outliers follow. A place is a position in that order.
struct PlaneGrid : Discs {
    Discs listed; ///< As they were added.
    std::uint32_t disc_count = 0;

    std::uint32_t count = 0;           ///< How many discs are in the grid.
    std::vector<std::uint32_t> starts; ///< The first place of each key.
    std::vector<std::uint32_t> keys;   ///< Scratch.
    std::uint32_t size = 0, stride = 0;
    Vec2<float> corner{0, 0}, per_cell{1, 1}; ///< Where cell 0 starts, and the columns and rows in a unit.
    Vec2<float> low{0, 0}, high{0, 0};        ///< Around the centres.
    float top_radius = 0;
    float spacing = 1; ///< The typical distance between neighbours.

    std::vector<BvhPlace> leaves; ///< Of each outlier, in the tree.
    double log_area_when_built = 0;
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// The number of keys: a power of two, and enough for the cells that the discs cover when they are evenly spread.
[[nodiscard]] constexpr std::uint32_t key_count(std::size_t discs) noexcept {
    return std::bit_ceil(static_cast<std::uint32_t>(clamped(discs + discs / 2, 256, max_proxies)));
}

/// Makes room for `count` discs.
THWACK_NOINLINE void reserve_discs(std::same_as<PlaneGrid> auto& grid, std::size_t count) {
    const std::size_t room = count + 8;
    if (room <= grid.keys.size()) return;
    for (Discs* discs : {&grid.listed, static_cast<Discs*>(&grid)}) {
        for (auto* column : {&discs->x, &discs->y, &discs->radius}) grow(*column, room);
        grow(discs->proxies, room);
    }
    grow(grid.starts, key_count(room) + 2);
    for (auto* list : {&grid.leaves, &grid.keys}) grow(*list, room);
}

THWACK_INLINE void copy_disc(const Discs& from, std::size_t i, Discs& to, std::size_t place) noexcept {
    to.x[place] = from.x[i];
    to.y[place] = from.y[i];
    to.radius[place] = from.radius[i];
    to.proxies[place] = from.proxies[i];
}

/// Lists a proxy for the next commit. Clamping its centre can only bring it nearer to a query.
inline void add_disc(PlaneGrid& grid, std::uint32_t proxy, const Bounds& bounds, const Vec3d& origin) noexcept {
    const Vec3d center = clamped_to(Vec3d(2 * max_coordinate), bounds.center - origin);
    const double radius = bounds.radius + max_component(detail::abs(center)) * narrowing_error<double>;
    const std::uint32_t i = grid.disc_count++;
    grid.listed.x[i] = static_cast<float>(center.x);
    grid.listed.y[i] = static_cast<float>(center.y);
    grid.listed.radius[i] = static_cast<float>(smaller(radius, 2 * max_coordinate));
    grid.listed.proxies[i] = proxy;
}

/// The column or row of a coordinate, before it is rounded down. It never falls as the coordinate grows.
[[nodiscard]] THWACK_INLINE Simd<float> cell_along(const PlaneGrid& grid, int axis, Simd<float> coordinate) noexcept {
    return (coordinate - Simd<float>::splat(grid.corner[axis])) * Simd<float>::splat(grid.per_cell[axis]);
}

/// The column or row of a coordinate, or the nearest that the grid has.
[[nodiscard]] THWACK_INLINE Simd<std::int32_t> whole_cell(const PlaneGrid& grid, int axis,
                                                          Simd<float> coordinate) noexcept {
    return truncate(
        smaller(larger(cell_along(grid, axis, coordinate), Simd<float>::splat(0)), Simd<float>::splat(plane_cells)));
}

/// The keys between a row and row 0.
[[nodiscard]] THWACK_INLINE Simd<std::int32_t> row_key(const PlaneGrid& grid, Simd<std::int32_t> row) noexcept {
    return row * Simd<std::int32_t>::splat(static_cast<std::int32_t>(grid.stride));
}

THWACK_INLINE void store(Simd<std::int32_t> lanes, std::uint32_t* to) noexcept {
    lanes.store(reinterpret_cast<std::int32_t*>(to));
}

/// Grows each radius by a test's rounding, and finds the bounds of the discs that are then no larger than `limit`.
void measure_discs(std::same_as<PlaneGrid> auto& grid, float limit) noexcept {
    using Floats = Simd<float>;
    const float *const x = grid.listed.x.data(), *const y = grid.listed.y.data();
    float* const radii = grid.listed.radius.data();
    const Floats most = Floats::splat(largest<float>), zero = Floats::splat(0);
    std::array<Floats, 5> least{most, most, most, most, zero}; // Of x, y, -x, -y and -radius.
    for (std::size_t i = 0, count = grid.disc_count; i < count; i += Floats::width) {
        const Floats radius =
            Floats::load(radii + i) * Floats::splat(1 + walk_error<float>) + Floats::splat(least_length);
        radius.store(radii + i);
        const Floats far_off = select(Floats::splat(limit) < radius, Floats::splat(largest<float> / 2), zero);
        least = {smaller(least[0], far_off + Floats::load(x + i)), smaller(least[1], far_off + Floats::load(y + i)),
                 smaller(least[2], far_off - Floats::load(x + i)), smaller(least[3], far_off - Floats::load(y + i)),
                 smaller(least[4], far_off - radius)};
    }
    grid.low = {min_lane(least[0]), min_lane(least[1])};
    grid.high = {-min_lane(least[2]), -min_lane(least[3])};
    grid.top_radius = least_length - min_lane(least[4]);
}

/// Chooses the cells from a sample of the discs, and returns the radius above which a disc is an outlier. Each measure
/// is a rank, so neither a stray nor the void between two crowds affects it.
[[nodiscard]] float choose_cells(std::same_as<PlaneGrid> auto& grid, BoundsSource bounds_of) noexcept {
    using Floats = Simd<float>;
    constexpr std::uint32_t samples = 32;
    constexpr float least_spacing = 1e-15F, most_spacing = 1e12F; // No coordinate overflows when measured in these.
    const auto sample = [&](const auto& column, std::size_t i) { return column[sample_of(i, grid.disc_count)]; };
    std::array<float, samples> x{}, y{}, gaps{}, sizes{};
    for (std::size_t i = 0; i < samples; ++i) {
        x[i] = sample(grid.listed.x, i);
        y[i] = sample(grid.listed.y, i);
        sizes[i] = sample(grid.listed.radius, i);
    }
    for (std::size_t i = 0; i < samples; i += Floats::width) {
        const Floats none = Floats::splat(square(most_spacing));
        Floats nearest = none, second = none; // Squared distances to the samples that are elsewhere.
        for (std::size_t k = 0; k < samples; ++k) {
            const Floats dx = Floats::load(&x[i]) - Floats::splat(x[k]), dy = Floats::load(&y[i]) - Floats::splat(y[k]);
            const Floats squared = dx * dx + dy * dy, gap = select(Floats::splat(0) < squared, squared, none);
            second = smaller(second, larger(nearest, gap));
            nearest = smaller(nearest, gap);
        }
        select(second < none, second, select(nearest < none, nearest, Floats::splat(0))).store(&gaps[i]);
    }
    // Among points spread at random, three in eight have their second neighbour within sqrt(area per point / 2.3).
    const float share = static_cast<float>(smaller(samples, grid.disc_count)) / static_cast<float>(grid.disc_count);
    const float spacing = clamped(std::sqrt(2.3F * ranked(gaps, samples * 3 / 8) * share), least_spacing, most_spacing);

    // The tree bounds a long wall far better than a disc does, so walls have no say in how large a disc may be.
    for (std::size_t i = 0; i < samples; ++i)
        sizes[i] = sizes[i] > spacing && is_slender(bounds_of(sample(grid.listed.proxies, i))) ? 0 : sizes[i];
    const float limit = clamped(1.5F * ranked(sizes, samples * 7 / 8), spacing / 2, most_spacing);

    measure_discs(grid, limit);

    // Discs that touch are at most a row apart, whatever the rounding. Narrow columns cost nothing, and shorten runs.
    grid.spacing = spacing;
    const float height = larger(2.25F * grid.top_radius, 1.2F * spacing), per_height = 1 / height;
    grid.per_cell = {2 * per_height, per_height};
    grid.corner = {ranked(x, samples / 2) - plane_cells / 4 * height,
                   ranked(y, samples / 2) - plane_cells / 2 * height};

    // The keys cover a square. They are not a whole number of rows, so a tall, thin world does not pile up on itself.
    grid.size = key_count(grid.disc_count);
    const auto size = static_cast<float>(grid.size);
    grid.stride = static_cast<std::uint32_t>(size / (std::floor(std::sqrt(size / 2)) + 0.618F));
    return limit;
}

/// Gives each disc its key, and each outlier the one after the last.
void find_keys(std::same_as<PlaneGrid> auto& grid, float limit) noexcept {
    using Floats = Simd<float>;
    const Floats zero = Floats::splat(0), edge = Floats::splat(plane_cells);
    const auto mask = Simd<std::int32_t>::splat(static_cast<std::int32_t>(grid.size - 1));
    const Floats last = Floats::splat(static_cast<float>(grid.size));
    const float *const x = grid.listed.x.data(), *const y = grid.listed.y.data(),
                       *const radius = grid.listed.radius.data();
    for (std::size_t i = 0, count = grid.disc_count; i < count; i += Floats::width) {
        const Floats column = cell_along(grid, 0, Floats::load(x + i)), row = cell_along(grid, 1, Floats::load(y + i));
        const auto fits = (zero <= smaller(column, row)) & (larger(column, row) <= edge) &
                          (Floats::load(radius + i) <= Floats::splat(limit));
        const auto key = row_key(grid, truncate(select(fits, row, zero))) + truncate(select(fits, column, zero));
        store((key & mask) | truncate(select(fits, zero, last)), &grid.keys[i]);
    }
}

/// Builds the grid from the listed discs.
THWACK_NOINLINE void sort_discs(std::same_as<PlaneGrid> auto& grid, BoundsSource bounds_of) noexcept {
    const std::uint32_t total = grid.disc_count;
    grid.count = 0;
    if (total == 0) return;
    for (std::size_t i = total; i < total + 8; ++i)
        grid.listed.x[i] = grid.listed.y[i] = 0, grid.listed.radius[i] = static_cast<float>(max_coordinate);
    find_keys(grid, choose_cells(grid, bounds_of));

    // A counting sort. Each key's count is kept one along, where its places are handed out, which leaves the next
    // start.
    std::uint32_t* const starts = grid.starts.data();
    const std::uint32_t *const keys = grid.keys.data(), size = grid.size;
    for (std::size_t key = 0; key < std::size_t{size} + 2; ++key) starts[key] = 0;
    for (std::uint32_t i = 0; i < total; ++i) ++starts[std::size_t{keys[i]} + 1];
    std::uint32_t sum = 0;
    THWACK_UNROLL
    for (std::size_t key = 1; key < std::size_t{size} + 2; ++key) sum += std::exchange(starts[key], sum);
    for (std::uint32_t i = 0; i < total; ++i) copy_disc(grid.listed, i, grid, starts[std::size_t{keys[i]} + 1]++);
    grid.count = starts[size];
}

} // namespace thwack::detail::inline THWACK_ISA
