// Finds the slots whose spheres a ball or a path may touch.
//
// A search never leaves out a box that is touched. It may offer one that is not, or one twice, so answers must come
// from the exact tests and not depend on the order. That is also why they do not depend on the grid's history.
#pragma once

#include "thwack/core/lanes.hpp"
#include "thwack/geometry/index/grid.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace thwack::detail::inline THWACK_ISA {

/// Takes a slot, and returns how much of the path is still of interest, from 0 to 1; or `enough` to end the search.
template <class V>
concept SlotVisitor = requires(V& visit, std::uint32_t slot) {
    { visit(slot) } -> std::convertible_to<double>;
};

inline constexpr double enough = -1;

/// Keeps the spheres that touch a ball.
template <Scalar T>
struct BallSieve {
    Vec3<T> center;
    T radius;

    [[nodiscard]] THWACK_INLINE Mask<T> operator()(Lanes<T> x, Lanes<T> y, Lanes<T> z, Lanes<T> r) const noexcept {
        x = x - Lanes<T>::all(center.x);
        y = y - Lanes<T>::all(center.y);
        z = z - Lanes<T>::all(center.z);
        r = r + Lanes<T>::all(radius);
        return x * x + y * y + z * z <= r * r;
    }
};

/// Keeps the spheres that touch a capsule.
template <Scalar T>
struct PathSieve {
    Vec3<T> from, direction;
    T length, radius;

    [[nodiscard]] THWACK_INLINE Mask<T> operator()(Lanes<T> x, Lanes<T> y, Lanes<T> z, Lanes<T> r) const noexcept {
        using L = Lanes<T>;
        const L dx = L::all(direction.x);
        const L dy = L::all(direction.y);
        const L dz = L::all(direction.z);
        x = x - L::all(from.x);
        y = y - L::all(from.y);
        z = z - L::all(from.z);
        const L along = detail::smaller(detail::larger(x * dx + y * dy + z * dz, L::all(0)), L::all(length));
        x = x - along * dx;
        y = y - along * dy;
        z = z - along * dz;
        r = r + L::all(radius);
        return x * x + y * y + z * z <= r * r;
    }
};

template <class S, class T>
concept SieveOf = std::same_as<S, BallSieve<T>> || std::same_as<S, PathSieve<T>>;

/// One search in progress. Each step returns false once it is over.
template <Scalar T, SieveOf<T> Sieve, SlotVisitor Visit>
struct Search {
    const Grid<T>& grid;
    Sieve sieve;
    Visit& visit;
    double horizon = 1; ///< The fraction of the path that is still of interest.
    std::array<std::uint32_t, 4> offered{~0U, ~0U, ~0U,
                                         ~0U}; ///< Neighbouring cells share spheres; this drops most repeats.

    THWACK_INLINE bool offer(std::uint32_t slot) {
        horizon = static_cast<double>(visit(slot));
        return horizon >= 0;
    }

    THWACK_INLINE bool in_cell(std::uint32_t key) {
        const CellTable<T>& table = grid.table;
        for (BlockLink link = table.buckets[key >> table.shift];; link = table.next[link.block]) {
            const SphereBlock<T>& block = table.blocks[link.block];
            unsigned kept = 0;
            for (std::size_t lane = 0; lane < spheres_per_block; lane += Lanes<T>::width) {
                kept |= sieve(Lanes<T>::load(&block.x[lane]), Lanes<T>::load(&block.y[lane]),
                              Lanes<T>::load(&block.z[lane]), Lanes<T>::load(&block.radius[lane]))
                            .bits()
                        << lane;
            }
            for (kept &= (1U << link.count) - 1; kept != 0; kept &= kept - 1) {
                const std::uint32_t slot = block.slot[static_cast<std::size_t>(std::countr_zero(kept))];
                if (std::exchange(offered[slot % offered.size()], slot) != slot && !offer(slot)) return false;
            }
            if (!link.more) return true;
        }
    }

    bool in_cells(const Cell& first, const Cell& last, std::uint32_t level) {
        for (std::int64_t z = first[2]; z <= last[2]; ++z) {
            for (std::int64_t y = first[1]; y <= last[1]; ++y) {
                for (std::int64_t x = first[0]; x <= last[0]; ++x) {
                    if (!in_cell(cell_key(x, y, z, level))) return false;
                }
            }
        }
        return true;
    }

    /// The last resort, for a query that spans more cells than there are boxes, or lies beyond the cells' range.
    THWACK_NOINLINE bool in_every_slot() {
        for (std::uint32_t slot = 0; slot < grid.slots.size(); ++slot) {
            if (grid.footprints[slot].live && !offer(slot)) break;
        }
        return false;
    }

    /// The most cells that are worth reading on one level.
    [[nodiscard]] double budget() const noexcept { return static_cast<double>(2 * grid.slots.size() + 64); }

    /// Searches the cells under a box, whose corners are in cells.
    THWACK_NOINLINE bool in_region(Vec3<double> low, Vec3<double> high, std::uint32_t level) {
        double cells = 1;
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = larger(low[axis], grid.levels[level].low[axis]);
            high[axis] = smaller(high[axis], grid.levels[level].high[axis]);
            if (low[axis] > high[axis]) return true;
            cells *= high[axis] - low[axis] + 1;
        }
        return cells > budget() ? in_every_slot() : in_cells(cell_of(low), cell_of(high), level);
    }
};

/// The part of a path, given in cells, that comes within `radius` of a level's bounds. None if enter > leave.
struct Stretch {
    double enter = 0, leave = 1;
};

[[nodiscard]] THWACK_INLINE Stretch clip_to_level(const Level& level, const Vec3<double>& from,
                                                  const Vec3<double>& per_cell, double radius) noexcept {
    Stretch stretch;
    for (int axis = 0; axis < 3; ++axis) {
        const double a = (level.low[axis] - radius - from[axis]) * per_cell[axis];
        const double b = (level.high[axis] + radius - from[axis]) * per_cell[axis];
        stretch.enter = larger(stretch.enter, smaller(a, b));
        stretch.leave = smaller(stretch.leave, larger(a, b));
    }
    return stretch;
}

/// Amanatides and Woo's walk along a path, near to far, on one level. A path with a radius is walked as a cube: each
/// time that a leading face enters a layer of cells, the cells under that face are searched.
template <bool Thick, Scalar T, SlotVisitor Visit>
bool walk(Search<T, PathSieve<T>, Visit>& search, const Vec3<double>& from, const Vec3<double>& travel, double radius,
          std::uint32_t level) {
    Vec3<double> per_cell; // The time to cross a cell, with the sign of the travel.
    for (int axis = 0; axis < 3; ++axis)
        per_cell[axis] = 1 / std::copysign(larger(std::abs(travel[axis]), 1e-30), travel[axis]);
    const Stretch stretch = clip_to_level(search.grid.levels[level], from, per_cell, radius);
    if (stretch.enter > stretch.leave) return true;

    const Vec3<double> start = from + travel * stretch.enter;
    Cell lead{};
    Cell step{};
    std::array<double, 3> crossing{}; // When the leading face next enters a cell.
    for (std::size_t i = 0; i < 3; ++i) {
        const auto axis = static_cast<int>(i);
        const bool forward = per_cell[axis] > 0;
        const double ahead = Thick ? std::copysign(radius, per_cell[axis]) : 0;
        step[i] = forward ? 1 : -1;
        lead[i] = cell_of(start[axis] + ahead);
        crossing[i] = stretch.enter + (face_of(lead[i] + (forward ? 1 : 0)) - start[axis] - ahead) * per_cell[axis];
    }

    const double cost = Thick ? square(2 * radius + 1) : 1; // Cells a step.
    if constexpr (Thick) {
        if (cost * (2 * radius + 1) > search.budget()) return search.in_every_slot();
        if (!search.in_cells(cell_of(start - radius), cell_of(start + radius), level)) return false;
    }
    for (double spent = cost; spent < search.budget(); spent += cost) {
        if constexpr (!Thick) {
            if (!search.in_cell(cell_key(lead[0], lead[1], lead[2], level))) return false;
        }
        std::size_t i = crossing[1] < crossing[0] ? 1 : 0;
        i = crossing[2] < crossing[i] ? 2 : i;
        const double time = crossing[i];
        if (time > smaller(stretch.leave, search.horizon + 0x1p-20)) return true;
        crossing[i] += std::abs(per_cell[static_cast<int>(i)]);
        lead[i] += step[i];
        if constexpr (Thick) {
            Cell first = cell_of(from + travel * time - (radius + filing_margin));
            Cell last = cell_of(from + travel * time + (radius + filing_margin));
            first[i] = last[i] = lead[i];
            if (!search.in_cells(first, last, level)) return false;
        }
    }
    return search.in_every_slot();
}

template <Scalar T, SlotVisitor Visit>
THWACK_NOINLINE void search_long_path(const Grid<T>& grid, const BasicSweptSphere<T>& path, Visit& visit) {
    const Vec3<double> from(path.from);
    const Vec3<double> travel = Vec3<double>(path.to) - from;
    const double length = detail::length(travel);
    const auto radius = static_cast<double>(path.radius);
    const auto padded = static_cast<T>(radius + (length + radius) * 16 * static_cast<double>(epsilon<T>));
    Search<T, PathSieve<T>, Visit> search{
        grid, {path.from, Vec3<T>(travel * (1 / length)), static_cast<T>(length), padded}, visit};

    for (std::uint32_t levels = grid.used_levels; levels != 0; levels &= levels - 1) {
        const auto level = static_cast<std::uint32_t>(std::countr_zero(levels));
        const double scale = grid.levels[level].cells_per_unit;
        const bool more = radius > 0 ? walk<true>(search, from * scale, travel * scale, radius * scale, level)
                                     : walk<false>(search, from * scale, travel * scale, 0, level);
        if (!more) return;
    }
}

/// Offers every slot whose box a valid path may touch, roughly nearest first. A ball is a path of no length.
template <Scalar T, SlotVisitor Visit>
THWACK_INLINE void search_path(const Grid<T>& grid, const BasicSweptSphere<T>& path, Visit visit) {
    const T magnitude = larger(largest_coordinate(path.from), largest_coordinate(path.to)) + path.radius;
    if (magnitude > grid.range || grid.slots.empty()) [[unlikely]] {
        Search<T, BallSieve<T>, Visit>{grid, {}, visit}.in_every_slot();
        return;
    }
    const Vec3<T> half = (path.to - path.from) * T{0.5};
    const T half_length = detail::length(half);
    if (static_cast<double>(half_length) > grid.cell / 8) return search_long_path(grid, path, visit);

    // A path that is short beside the cells is searched as the ball around it, which mostly lies in one cell.
    const T padded = path.radius + half_length + magnitude * 8 * epsilon<T>;
    Search<T, BallSieve<T>, Visit> search{grid, {path.from + half, padded}, visit};
    Vec3<double> low;
    Vec3<double> high;
    for (int axis = 0; axis < 3; ++axis) {
        low[axis] = static_cast<double>(smaller(path.from[axis], path.to[axis])) - static_cast<double>(path.radius);
        high[axis] = static_cast<double>(larger(path.from[axis], path.to[axis])) + static_cast<double>(path.radius);
    }
    for (std::uint32_t levels = grid.used_levels; levels != 0; levels &= levels - 1) {
        const auto level = static_cast<std::uint32_t>(std::countr_zero(levels));
        const double scale = grid.levels[level].cells_per_unit;
        const Cell first = cell_of(low * scale);
        const Cell last = cell_of(high * scale);
        const bool one_cell = ((first[0] ^ last[0]) | (first[1] ^ last[1]) | (first[2] ^ last[2])) == 0;
        const bool more = one_cell ? search.in_cell(cell_key(first[0], first[1], first[2], level))
                                   : search.in_region(low * scale, high * scale, level);
        if (!more) return;
    }
}

} // namespace thwack::detail::inline THWACK_ISA
