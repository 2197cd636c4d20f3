// What an attempt keeps its gap from: the rocks placed so far, and the obstacles.
#pragma once

#include "thwack/field/detail/rock_grid.hpp"
#include "thwack/field/detail/slot.hpp"
#include "thwack/field/detail/sphere_tree.hpp"

#include <utility>

namespace thwack::detail::inline THWACK_ISA {

/// The spec's gap, rounded up to an even number of steps. A gap that spans the lattice is capped, which keeps squared
/// distances within 64 bits.
template <Scalar T>
[[nodiscard]] std::int64_t gap_steps(const BasicFieldSpec<T>& spec, const Shell& shell) noexcept {
    return 2 * smaller(ceil_steps(soft_prop(spec.gap), shell.step_exponent + 1), std::int64_t{4} << lattice_bits);
}

/// An empty grid around the shell. Its cell size comes from the sizes of the first few rocks.
template <Scalar T>
[[nodiscard]] RockGrid<T> make_grid(const BasicFieldSpec<T>& spec, const Shell& shell, std::int64_t half_gap,
                                    std::int64_t max_cells) {
    const std::int64_t samples = max_cells > 1 ? smaller(spec.count, 64) : 0;
    Random seeds{spec.seed};
    std::int64_t sum = 0;
    for (std::int64_t i = 0; i < samples; ++i) {
        const LatticeRock rock = draw_slot(spec, shell, seeds).rock;
        sum += rock.bounding_radius + 2 * rock.radius + 3 * gap_steps(spec, shell) / 2; // Tuned under both spacings.
    }
    const auto outer = [](const ShellSpan& span) {
        return ((span.inner + span.thickness) >> ShellSpan::extra_bits) + 2 * RoughPoints::error;
    };
    const std::int64_t cell_size = samples > 0 ? sum / samples : std::int64_t{4} << lattice_bits;
    return {from_y_up({outer(shell.horizontal), outer(shell.vertical), outer(shell.horizontal)}, shell.up), cell_size,
            max_cells, half_gap};
}

/// The rocks placed so far.
template <Scalar T>
class PlacedRocks {
public:
    PlacedRocks(const BasicFieldSpec<T>& spec, const Shell& shell)
        : gap_(gap_steps(spec, shell)), spacing_(spec.spacing),
          grid_(make_grid(spec, shell, gap_ / 2, spec.count / 2 + 1)) {}

    [[nodiscard]] std::int64_t gap() const noexcept { return gap_; }
    [[nodiscard]] const RockGrid<T>& grid() const noexcept { return grid_; }

    void start_batch() { this_batch_ = {}; }

    void add(const LatticeRock& rock) {
        const RockBounds bounds = bounds_of(rock, static_cast<std::uint32_t>(boxes_.size()));
        grid_.insert(bounds);
        this_batch_.add(bounds);
        if (spacing_ == Spacing::hitbox) boxes_.push_back({0, rock});
    }

    /// Whether the slot's latest attempt is less than the gap from any rock. It clears `prefiltered`.
    [[nodiscard]] THWACK_INLINE bool any_too_near(Slot& slot) {
        ++query_;
        const RockBounds bounds = bounds_of(slot.rock);
        const auto test = [&](const RockBounds& other) { return is_too_near(slot.rock, other); };
        if (!std::exchange(slot.prefiltered, false)) return grid_.any_candidate(bounds, test);
        return this_batch_.any_candidate(bounds, static_cast<float>(gap_), test);
    }

private:
    struct PlacedBox {
        std::uint32_t last_query; ///< A time stamp, so that a query tests the box once however many cells list it.
        LatticeRock rock;
    };

    /// The exact test: the mean radii must keep the gap, and under `Spacing::hitbox` so must the boxes.
    [[nodiscard]] THWACK_INLINE bool is_too_near(const LatticeRock& rock, const RockBounds& other) noexcept {
        const auto whole = [](float steps) { return static_cast<std::int64_t>(steps); };
        const Int3 offset =
            offset_between(rock.center, {whole(other.center[0]), whole(other.center[1]), whole(other.center[2])});
        const std::int64_t distance_squared = dot(offset, offset);
        if (distance_squared < square(rock.radius + whole(other.radius) + gap_)) return true;
        if (spacing_ == Spacing::radius) return false;

        PlacedBox& box = boxes_[other.index];
        if (std::exchange(box.last_query, query_) == query_) return false;
        return distance_squared < square(rock.bounding_radius + box.rock.bounding_radius + gap_) &&
               !boxes_apart(rock, box.rock, gap_);
    }

    std::int64_t gap_;
    Spacing spacing_;
    RockGrid<T> grid_;
    RockBoundsList<T> this_batch_; ///< The rocks added since `start_batch`, which the prefilter has not seen.
    std::uint32_t query_ = 0;
    std::vector<PlacedBox> boxes_; ///< Empty under `Spacing::radius`, which needs only the bounds.
};

/// A field's obstacles. Those of about a rock's size go in a grid, and the rest in a sphere tree.
template <Scalar T>
class ObstacleSet {
public:
    ObstacleSet(const BasicFieldSpec<T>& spec, const Shell& shell)
        : grid_(make_grid(spec, shell, 0, static_cast<std::int64_t>(spec.obstacles.size()) + 1)) {
        std::vector<typename SphereTree<T>::Leaf> large;
        entries_.reserve(spec.obstacles.size());
        for (const BasicBox<T>& box : spec.obstacles) {
            const auto [obstacle, bounds] = obstacle_of(box, spec.gap, shell);
            const auto index = static_cast<std::uint32_t>(entries_.size());
            entries_.push_back({0, obstacle});
            // The grid gets a sphere within the obstacle and its gap, and one around all that `intrudes` can find.
            const auto [x, y, z] = obstacle.half_extents;
            const Int3 center = sphere_around(obstacle).center;
            if (obstacle.shift == 0 && grid_.suits(center, obstacle.bounding_radius)) {
                const std::int64_t within = smaller(smaller(x, y), z) + obstacle.gap;
                grid_.insert(bounds_of({center, within, obstacle.bounding_radius + 1}, index));
            } else {
                large.push_back({bounds, index});
            }
        }
        tree_ = SphereTree<T>(std::move(large), shell.step_exponent);
    }

    [[nodiscard]] bool empty() const noexcept { return entries_.empty(); }

    /// The obstacles of about a rock's size, with radii that include the gap.
    [[nodiscard]] const RockGrid<T>& grid() const noexcept { return grid_; }

    /// Whether the slot's latest attempt is less than the gap from any obstacle. If so, the slot counts it.
    [[nodiscard]] THWACK_INLINE bool refuses(Slot& slot) {
        if (empty() || !search(slot)) return false;
        ++slot.refused_by_obstacles;
        return true;
    }

private:
    struct alignas(64) Entry {
        std::uint32_t last_query; ///< A time stamp, so that a query tests an obstacle once however many cells list it.
        Obstacle obstacle;
    };

    [[nodiscard]] bool search(Slot& slot) {
        ++query_;
        LatticeRock& rock = slot.boxed;
        rock.center = slot.rock.center;
        const auto in_grid = [&](const RockBounds& candidate) {
            Entry& entry = entries_[candidate.index];
            return std::exchange(entry.last_query, query_) != query_ && intrudes(rock, sphere_around(entry.obstacle)) &&
                   breaks_gap(rock, entry.obstacle);
        };
        const auto in_tree = [&](std::size_t index) { return breaks_gap(rock, entries_[index].obstacle); };
        return grid_.any_candidate(bounds_of(rock), in_grid) || tree_.any_overlaps(rock, in_tree);
    }

    RockGrid<T> grid_;
    SphereTree<T> tree_;
    std::vector<Entry> entries_;
    std::uint32_t query_ = 0;
};

} // namespace thwack::detail::inline THWACK_ISA
