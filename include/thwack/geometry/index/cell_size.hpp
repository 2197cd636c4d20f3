// Chooses the grid's cell from the boxes themselves.
#pragma once

#include "thwack/geometry/index/grid.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace thwack::detail::inline THWACK_ISA {

/// What a few of the boxes see around them.
struct Probe {
    Vec3d center;
    double size;
    std::array<double, 9> nearest_squared; ///< Ascending. The first is the box itself.
};

/// A cell as wide as the typical gap between boxes, or as the typical box. Ranks among a few samples give "typical", so
/// that neither a stray box nor the void between clusters has a say.
template <Scalar T>
[[nodiscard]] double choose_cell(const Grid<T>& grid, const std::vector<std::uint32_t>& live) noexcept {
    constexpr std::size_t probe_count = 16;
    std::array<Probe, probe_count> probes{};
    std::uint32_t place = 0;
    for (Probe& probe : probes) {
        place += 0x9e3779b9; // Golden-ratio steps do not fall in with any pattern in the game's order.
        const BasicBox<T>& box =
            grid.slots[live[static_cast<std::size_t>((place * std::uint64_t{live.size()}) >> 32U)]].box;
        probe.center = Vec3d(box.center);
        probe.size = detail::length(Vec3d(box.half_extents));
        probe.nearest_squared.fill(1e300);
    }
    for (const std::uint32_t slot : live) {
        const Vec3d center(grid.slots[slot].box.center);
        for (Probe& probe : probes) {
            double distance = length_squared(center - probe.center);
            if (distance >= probe.nearest_squared.back()) continue;
            for (double& known : probe.nearest_squared) {
                if (distance < known) std::swap(distance, known);
            }
        }
    }

    std::array<double, probe_count> spacings{};
    std::array<double, probe_count> least_cells{};
    for (std::size_t i = 0; i < probe_count; ++i) {
        const Probe& probe = probes[i];
        spacings[i] = std::sqrt(probe.nearest_squared[smaller(probe.nearest_squared.size(), live.size()) - 1]);
        least_cells[i] = larger(probe.size, greatest(magnitudes(probe.center)) * 0x1p-30 + 1e-12);
    }
    std::sort(spacings.begin(), spacings.end());
    std::sort(least_cells.begin(), least_cells.end());
    // Boxes at the edge of a field see wide gaps, so the spacing is taken from below the median.
    const double spacing = (spacings[2] + spacings[4] + spacings[6]) / 3;
    return larger(0.85 * spacing, least_cells[probe_count / 2]); // About five spheres to a cell.
}

} // namespace thwack::detail::inline THWACK_ISA
