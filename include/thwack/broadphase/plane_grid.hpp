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
    List<float> x, y, radius;
    List<std::uint32_t> proxies;

    THWACK_INLINE void set(std::size_t place, const Discs& from, std::size_t i) noexcept {
        x[place] = from.x[i], y[place] = from.y[i], radius[place] = from.radius[i];
        proxies[place] = from.proxies[i];
    }
};

/// How many cells wide and high the grid is. Within that, float finds a row or a column to `plane_rounding` of a cell.
inline constexpr float plane_cells = 0x1p18F;
inline constexpr double plane_rounding = 0x1p-4;

/// Its own discs are in order of key, and the outliers follow. A place is a position in that order.
struct PlaneGrid : Discs {
    Discs listed; ///< As they were added.
    std::uint32_t disc_count = 0;

    std::uint32_t count = 0;    ///< How many discs are in the grid.
    List<std::uint32_t> starts; ///< The first place of each key.
    List<std::uint32_t> keys;   ///< Scratch.
    std::uint32_t size = 0, stride = 0;
    Vec2<float> corner{0, 0}, per_cell{1, 1}; ///< Where cell 0 starts, and the columns and rows in a unit.
    Vec2<float> low{0, 0}, high{0, 0};        ///< Around the centres.
    float top_radius = 0;
    float spacing = 1; ///< The typical distance between neighbours.

    List<BvhPlace> leaves; ///< Of each outlier, in the tree.
    double log_area_when_built = 0;

    /// The number of keys: a power of two, and enough for the cells that the discs cover when they are evenly spread.
    THWACK_INLINE static std::uint32_t key_count(std::size_t discs) noexcept {
        return std::bit_ceil(static_cast<std::uint32_t>(clamped(discs + discs / 2, 256, max_proxies)));
    }

    THWACK_API void reserve(std::size_t discs) {
        for (auto* column : {&x, &y, &radius, &listed.x, &listed.y, &listed.radius}) column->grow(discs + 8);
        for (auto* list : {&proxies, &listed.proxies, &leaves, &keys}) list->grow(discs + 8);
        starts.grow(key_count(keys.size()) + 2);
    }

    /// Lists a proxy for the next commit. Clamping its centre can only bring it nearer to a query.
    THWACK_API void add(std::uint32_t proxy, const Bounds& bounds, const Vec3d& origin) noexcept {
        const Vec3d center = clamped_to(Vec3d(2 * max_coordinate), bounds.center - origin);
        const double reach = bounds.radius + max_component(abs(center)) * narrowing_error<double>;
        listed.x[disc_count] = static_cast<float>(center.x);
        listed.y[disc_count] = static_cast<float>(center.y);
        listed.radius[disc_count] = static_cast<float>(smaller(reach, 2 * max_coordinate));
        listed.proxies[disc_count++] = proxy;
    }

    /// The column or row of a coordinate, before it is rounded down. It never falls as the coordinate grows.
    [[nodiscard]] THWACK_INLINE Floats cell(int axis, Floats at) const { return (at - corner[axis]) * per_cell[axis]; }

    /// The column or row of a coordinate, or the nearest that the grid has.
    [[nodiscard]] THWACK_INLINE Ints whole_cell(int axis, Floats at) const noexcept {
        return truncate(clamped(cell(axis, at), 0, plane_cells));
    }

    /// The keys between a row and row 0.
    [[nodiscard]] THWACK_INLINE Ints row_key(Ints row) const { return row * static_cast<std::int32_t>(stride); }
};

inline namespace THWACK_ISA {

THWACK_INLINE void store(Ints lanes, std::uint32_t* to) noexcept {
    lanes.store(reinterpret_cast<std::int32_t*>(to));
}

/// Grows each radius by a test's rounding, and finds the bounds of the discs that are then no larger than `limit`.
void measure_discs(std::same_as<PlaneGrid> auto& grid, float limit) noexcept {
    const float *const x = grid.listed.x.data(), *const y = grid.listed.y.data();
    float* const radii = grid.listed.radius.data();
    const Floats most = largest<float>;
    std::array<Floats, 5> least{most, most, most, most, 0}; // Of x, y, -x, -y and -radius.
    for (std::size_t i = 0, count = grid.disc_count; i < count; i += Floats::width) {
        const Floats radius = Floats::load(radii + i) * (1 + walk_error<float>)+least_length;
        radius.store(radii + i);
        const Floats far_off = select(limit < radius, largest<float> / 2, 0);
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
float choose_cells(std::same_as<PlaneGrid> auto& grid, BoundsSource bounds_of) noexcept {
    constexpr std::uint32_t samples = 32;
    constexpr float least_spacing = 1e-15F, most_spacing = 1e12F; // No coordinate overflows when measured in these.
    const auto sample = [&](const auto& column, std::size_t i) { return column[sample_of(i, grid.disc_count)]; };
    float x[samples]{}, y[samples]{}, gaps[samples]{}, sizes[samples]{};
    for (std::size_t i = 0; i < samples; ++i) x[i] = sample(grid.listed.x, i), y[i] = sample(grid.listed.y, i);
    for (std::size_t i = 0; i < samples; i += Floats::width) {
        const Floats none = square(most_spacing);
        Floats nearest = none, second = none; // Squared distances to the samples that are elsewhere.
        for (std::size_t k = 0; k < samples; ++k) {
            const Floats dx = Floats::load(&x[i]) - x[k], dy = Floats::load(&y[i]) - y[k];
            const Floats squared = dx * dx + dy * dy, gap = select(0 < squared, squared, none);
            second = smaller(second, larger(nearest, gap));
            nearest = smaller(nearest, gap);
        }
        select(second < none, second, select(nearest < none, nearest, 0)).store(&gaps[i]);
    }
    // Among points spread at random, three in eight have their second neighbour within sqrt(area per point / 2.3).
    const float share = static_cast<float>(smaller(samples, grid.disc_count)) / static_cast<float>(grid.disc_count);
    grid.spacing = clamped(std::sqrt(2.3F * ranked(gaps, samples * 3 / 8) * share), least_spacing, most_spacing);

    // The tree bounds a long wall far better than a disc does, so walls have no say in how large a disc may be.
    for (std::size_t i = 0; i < samples; ++i) {
        const float size = sample(grid.listed.radius, i);
        sizes[i] = size > grid.spacing && bounds_of(sample(grid.listed.proxies, i)).is_slender() ? 0 : size;
    }
    const float limit = clamped(1.5F * ranked(sizes, samples * 7 / 8), grid.spacing / 2, most_spacing);
    measure_discs(grid, limit);

    // Discs that touch are at most a row apart, whatever the rounding. Narrow columns cost nothing, and shorten runs.
    const float height = larger(2.25F * grid.top_radius, 1.2F * grid.spacing), reach = plane_cells / 2 * height;
    grid.per_cell = {2 / height, 1 / height};
    grid.corner = {ranked(x, samples / 2) - reach / 2, ranked(y, samples / 2) - reach};

    // The keys cover a square. They are not a whole number of rows, so a tall, thin world does not pile up on itself.
    grid.size = grid.key_count(grid.disc_count);
    const auto size = static_cast<float>(grid.size);
    grid.stride = static_cast<std::uint32_t>(size / (std::floor(std::sqrt(size / 2)) + 0.618F));
    return limit;
}

/// Builds the grid from the listed discs.
THWACK_NOINLINE void sort_discs(std::same_as<PlaneGrid> auto& grid, BoundsSource bounds_of) noexcept {
    const std::uint32_t total = grid.disc_count;
    grid.count = 0;
    if (total == 0) return;
    float *const x = grid.listed.x.data(), *const y = grid.listed.y.data(), *const radius = grid.listed.radius.data();
    for (std::size_t i = total; i < total + 8; ++i) x[i] = y[i] = 0, radius[i] = static_cast<float>(max_coordinate);
    const float limit = choose_cells(grid, bounds_of);

    // Each disc gets its key, and each outlier the one after the last.
    std::uint32_t *const starts = grid.starts.data(), *const keys = grid.keys.data(), size = grid.size;
    for (std::size_t i = 0; i < total; i += Floats::width) {
        const Floats column = grid.cell(0, Floats::load(x + i)), row = grid.cell(1, Floats::load(y + i));
        const auto fits =
            (0 <= smaller(column, row)) & (larger(column, row) <= plane_cells) & (Floats::load(radius + i) <= limit);
        const Ints key = grid.row_key(truncate(select(fits, row, 0))) + truncate(select(fits, column, 0));
        store((key & static_cast<int>(size - 1)) | truncate(select(fits, 0, static_cast<float>(size))), keys + i);
    }

    // A counting sort. Each key's count is kept one along, so handing out its places leaves the next key's start.
    for (std::size_t key = 0; key < std::size_t{size} + 2; ++key) starts[key] = 0;
    for (std::uint32_t i = 0; i < total; ++i) ++starts[std::size_t{keys[i]} + 1];
    std::uint32_t sum = 0;
    THWACK_UNROLL
    for (std::size_t key = 1; key < std::size_t{size} + 2; ++key) sum += std::exchange(starts[key], sum);
    for (std::uint32_t i = 0; i < total; ++i) grid.set(starts[std::size_t{keys[i]} + 1]++, grid.listed, i);
    grid.count = starts[size];
}

} // namespace THWACK_ISA
} // namespace thwack::detail
