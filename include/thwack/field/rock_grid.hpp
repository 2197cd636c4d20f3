// Finds the placed rocks near a try: a grid over the shell, whose crowded cells split in eight.
//
// A rock is listed in every cell that it touches, so most failed tries are settled by their own cell alone. The grid
// only finds candidates; no layout depends on its shape.
#pragma once

#include "thwack/core/scalar.hpp"
#include "thwack/field/shell.hpp"

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace thwack::detail {

/// The room that a rock claims, in lattice steps.
struct Claim {
    std::array<std::int32_t, 3> center;
    std::int32_t core;   ///< Its mean radius and half the gap.
    std::int32_t radius; ///< Its reach and half the gap.
    std::uint32_t rock;  ///< Its index among those placed.
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

THWACK_INLINE void prefetch([[maybe_unused]] const void* address) noexcept {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
#endif
}

[[nodiscard]] THWACK_INLINE std::int64_t distance_squared(const Claim& a, const Claim& b) noexcept {
    return square<std::int64_t>(a.center[0] - b.center[0]) + square<std::int64_t>(a.center[1] - b.center[1]) +
           square<std::int64_t>(a.center[2] - b.center[2]);
}

class RockGrid {
public:
    /// A grid for centres within `half_size` of the origin, with cells of `cell_size` unless that needs too many.
    RockGrid(const Triple& half_size, std::int64_t cell_size, std::int64_t most_cells) : half_size_(half_size) {
        for (cell_size = larger(cell_size, 4);; cell_size += cell_size / 4) {
            scale_ = larger((std::int64_t{1} << cell_bits) / cell_size, 1);
            for (std::size_t k = 0; k < 3; ++k) counts_[k] = (2 * half_size[k] * scale_ >> cell_bits) + 1;
            if (counts_[0] * counts_[1] <= most_cells / counts_[2]) break;
        }
        cells_.resize(static_cast<std::size_t>(counts_[0] * counts_[1] * counts_[2]));
    }

    void insert(const Claim& claim) {
        const Extent extent = extent_of(claim);
        any_top_cell(extent, [&](const Place& place) {
            insert(claim, extent, place);
            return false;
        });
    }

    /// The cell at the top that holds a centre. It starts to load.
    [[nodiscard]] THWACK_INLINE std::size_t cell_at(const Triple& center) const noexcept {
        const auto along = [&](std::size_t k) { return (center[k] + half_size_[k]) * scale_ >> cell_bits; };
        const std::size_t cell = top_place(along(0), along(1), along(2)).cell;
        prefetch(&cells_[cell]);
        return cell;
    }

    /// Starts to load a cell's claims. A large grid is slow to read, so a caller asks for several before it uses one.
    THWACK_INLINE void load(std::size_t cell) const noexcept {
        const std::vector<Claim>& claims = cells_[cell].claims;
        if (claims.empty()) return;
        const auto* const bytes = reinterpret_cast<const char*>(claims.data());
        static_assert(first_capacity * sizeof(Claim) >= 192);
        prefetch(bytes);
        prefetch(bytes + 64);
        prefetch(bytes + 128);
        prefetch(bytes + 191);
    }

    /// Whether a claim's core overlaps that of one listed in a cell. That is the usual way for a try to fail.
    [[nodiscard]] THWACK_INLINE bool any_core_overlap(const Claim& claim, std::size_t cell) const noexcept {
        for (const Claim& other : cells_[cell].claims) {
            if (distance_squared(claim, other) < square<std::int64_t>(claim.core + other.core)) return true;
        }
        return false;
    }

    /// Whether a claim's core overlaps another's, or `refuses(rock)` holds for a rock whose claim overlaps it at all.
    /// It looks in the claim's `own` cell first, and may ask about a rock twice.
    template <std::predicate<std::uint32_t> Refuses>
    [[nodiscard]] bool any_overlap(const Claim& claim, std::size_t own, Refuses refuses) const {
        const Extent extent = extent_of(claim);
        any_top_cell(extent, [&](const Place& place) {
            load(place.cell);
            return false;
        });
        if (any_listed(cells_[own], claim, refuses)) return true;
        return any_top_cell(extent, [&](const Place& place) {
            return (place.cell != own && any_listed(cells_[place.cell], claim, refuses)) ||
                   any_below(place, claim, extent, refuses);
        });
    }

private:
    /// In the grid's own coordinates a cell at the top is 2³² wide, and each level below takes one more bit.
    static constexpr int cell_bits = 32;
    /// A cell splits when it lists this many claims that would fit in a child.
    static constexpr std::uint32_t crowd = 24;
    static constexpr std::size_t first_capacity = 8;

    struct Cell {
        std::vector<Claim> claims;  ///< Once it has split, only those too wide for a child.
        std::uint32_t children = 0; ///< The first of eight, or 0.
        std::uint32_t fitting = 0;  ///< How many claims would fit in a child.
    };

    struct Place {
        std::size_t cell;
        Triple corner; ///< The lowest.
        int bits;      ///< Its width is 2 to this power.
    };

    /// A claim's bounding cube, cut to the grid.
    struct Extent {
        Triple low, high;
    };

    [[nodiscard]] THWACK_INLINE std::int64_t to_grid(std::int64_t steps, std::size_t axis) const noexcept {
        return clamped(steps + half_size_[axis], 0, 2 * half_size_[axis]) * scale_;
    }

    [[nodiscard]] THWACK_INLINE Triple to_grid(const Claim& claim, std::int64_t shift) const noexcept {
        const auto along = [&](std::size_t k) { return to_grid(claim.center[k] + shift, k); };
        return {along(0), along(1), along(2)};
    }

    [[nodiscard]] THWACK_INLINE Extent extent_of(const Claim& claim) const noexcept {
        return {to_grid(claim, -claim.radius), to_grid(claim, claim.radius)};
    }

    [[nodiscard]] THWACK_INLINE Place top_place(std::int64_t x, std::int64_t y, std::int64_t z) const noexcept {
        return {static_cast<std::size_t>((z * counts_[1] + y) * counts_[0] + x),
                {x << cell_bits, y << cell_bits, z << cell_bits},
                cell_bits};
    }

    template <std::predicate<const Place&> Visit>
    THWACK_INLINE bool any_top_cell(const Extent& extent, Visit visit) const {
        for (std::int64_t z = extent.low[2] >> cell_bits; z <= extent.high[2] >> cell_bits; ++z) {
            for (std::int64_t y = extent.low[1] >> cell_bits; y <= extent.high[1] >> cell_bits; ++y) {
                for (std::int64_t x = extent.low[0] >> cell_bits; x <= extent.high[0] >> cell_bits; ++x) {
                    if (visit(top_place(x, y, z))) return true;
                }
            }
        }
        return false;
    }

    /// Visits the children that a claim touches, starting on the side of its centre.
    template <std::predicate<const Place&> Visit>
    bool any_child(const Place& parent, const Claim& claim, const Extent& extent, Visit visit) const {
        const std::size_t first = cells_[parent.cell].children;
        const std::int64_t width = std::int64_t{1} << (parent.bits - 1);
        const Triple center = to_grid(claim, 0);
        std::size_t nearest = 0; // A bit for each axis, as in a child's number.
        std::size_t straddled = 0;
        for (std::size_t k = 0; k < 3; ++k) {
            const std::int64_t middle = parent.corner[k] + width;
            nearest |= std::size_t{center[k] >= middle} << k;
            straddled |= std::size_t{extent.low[k] < middle && extent.high[k] >= middle} << k;
        }
        for (std::size_t crossed = 0; crossed < 8; ++crossed) {
            if ((crossed & ~straddled) != 0) continue;
            const std::size_t number = nearest ^ crossed;
            Place child{first + number, parent.corner, parent.bits - 1};
            for (std::size_t k = 0; k < 3; ++k) child.corner[k] += (number >> k & 1U) != 0 ? width : 0;
            if (visit(child)) return true;
        }
        return false;
    }

    template <std::predicate<std::uint32_t> Refuses>
    [[nodiscard]] THWACK_INLINE static bool any_listed(const Cell& cell, const Claim& claim, Refuses& refuses) {
        for (const Claim& other : cell.claims) {
            const std::int64_t apart = distance_squared(claim, other);
            if (apart >= square<std::int64_t>(claim.radius + other.radius)) continue;
            if (apart < square<std::int64_t>(claim.core + other.core) || refuses(other.rock)) return true;
        }
        return false;
    }

    template <std::predicate<std::uint32_t> Refuses>
    [[nodiscard]] bool any_below(const Place& place, const Claim& claim, const Extent& extent, Refuses& refuses) const {
        return cells_[place.cell].children != 0 && any_child(place, claim, extent, [&](const Place& child) {
                   return any_listed(cells_[child.cell], claim, refuses) || any_below(child, claim, extent, refuses);
               });
    }

    void insert(const Claim& claim, const Extent& extent, const Place& place) {
        Cell& cell = cells_[place.cell];
        // Rocks keep apart, so few of those that are too wide to move down can touch one cell.
        const bool fits = scale_ * claim.radius <= std::int64_t{1} << place.bits >> 2;
        if (fits && cell.children != 0) {
            any_child(place, claim, extent, [&](const Place& child) {
                insert(claim, extent, child);
                return false;
            });
            return;
        }
        if (cell.claims.empty()) cell.claims.reserve(first_capacity);
        cell.claims.push_back(claim);
        if (fits && ++cell.fitting == crowd) split(place);
    }

    void split(const Place& place) {
        std::vector<Claim> claims;
        claims.swap(cells_[place.cell].claims);
        cells_[place.cell].children = static_cast<std::uint32_t>(cells_.size());
        cells_.resize(cells_.size() + 8);
        for (const Claim& claim : claims) insert(claim, extent_of(claim), place);
    }

    Triple half_size_;
    Triple counts_{};         ///< Cells at the top, along each axis.
    std::int64_t scale_ = 0;  ///< Grid coordinates in a step.
    std::vector<Cell> cells_; ///< Those at the top, then children in eights.
};

} // namespace thwack::detail::inline THWACK_ISA
