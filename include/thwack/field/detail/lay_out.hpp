// The rejection loop of `sample_field`, and what an attempt keeps its gap from: the rocks so far, and the obstacles.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/core/members.hpp"
#include "thwack/field/detail/rock_grid.hpp"
#include "thwack/field/detail/slot.hpp"
#include "thwack/field/detail/sphere_tree.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The spec's gap, rounded up to an even number of steps. A gap that spans the lattice is capped, which keeps squared
/// distances within 64 bits.
template <Scalar T>
std::int64_t gap_steps(const BasicFieldSpec<T>& spec, const Shell& shell) noexcept {
    return 2 * smaller(ceil_steps(soft_prop(spec.gap), shell.step_exponent + 1), std::int64_t{4} << lattice_bits);
}

/// An empty grid around the shell. Its cell size comes from the sizes of the first few rocks.
template <Scalar T>
RockGrid<T> make_grid(const BasicFieldSpec<T>& spec, const Shell& shell, std::int64_t half_gap,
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
    THWACK_INLINE bool any_too_near(Slot& slot) {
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
    THWACK_INLINE bool is_too_near(const LatticeRock& rock, const RockBounds& other) noexcept {
        const std::int64_t distance_squared = length_squared(Int3(other.center) - rock.center);
        if (distance_squared < square(rock.radius + static_cast<std::int64_t>(other.radius) + gap_)) return true;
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
            entries_.push_back(obstacle);
            // The grid gets a sphere within the obstacle and its gap, and one around all that `intrudes` can find.
            const Int3 center(obstacle.center);
            if (obstacle.shift == 0 && grid_.suits(center, obstacle.bounding_radius)) {
                const std::int64_t within = min_component(Int3(obstacle.half_extents)) + obstacle.gap;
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
    THWACK_INLINE bool refuses(Slot& slot) {
        if (empty() || !search(slot)) return false;
        ++slot.refused_by_obstacles;
        return true;
    }

private:
    bool search(Slot& slot) {
        ++query_;
        LatticeRock& rock = slot.boxed;
        rock.center = slot.rock.center;
        const auto in_grid = [&](const RockBounds& candidate) {
            Obstacle& box = entries_[candidate.index];
            return std::exchange(box.last_query, query_) != query_ && intrudes(rock, box.sphere()) &&
                   breaks_gap(rock, box);
        };
        const auto in_tree = [&](std::size_t index) { return breaks_gap(rock, entries_[index]); };
        return grid_.any_candidate(bounds_of(rock), in_grid) || tree_.any_overlaps(rock, in_tree);
    }

    RockGrid<T> grid_;
    SphereTree<T> tree_;
    std::vector<Obstacle> entries_;
    std::uint32_t query_ = 0;
};

inline constexpr std::size_t slots_per_batch = RoughPoints::capacity;

/// Tests the next attempt of each slot. Those that fail it skip it and move to the front. Returns their number.
template <Scalar T>
std::size_t skip_one_attempt(Slot** pending, std::size_t waiting, const Shell& shell, RoughPoints& rough,
                             PlacedRocks<T>& rocks, ObstacleSet<T>& obstacles) {
    const bool has_obstacles = !obstacles.empty();
    std::array<Random, slots_per_batch> advanced; // Each slot's generator, as it will be after this attempt.
    for (std::size_t i = 0; i < waiting; ++i) {
        advanced[i] = pending[i]->random;
        rough.draw(i, advanced[i]);
    }
    rough.solve(shell, waiting);
    std::array<const RockBoundsList<T>*, slots_per_batch> nearby, nearby_obstacles;
    for (std::size_t i = 0; i < waiting; ++i) {
        nearby[i] = &rocks.grid().list_at(rough[i]);
        nearby_obstacles[i] = has_obstacles ? &obstacles.grid().list_at(rough[i]) : nullptr;
    }
    // The rough point and its own cell reject about nine attempts in ten. The rest need the exact test.
    std::array<Slot*, slots_per_batch> undecided;
    std::size_t count = 0;
    for (std::size_t i = 0; i < waiting; ++i) {
        Slot& slot = *pending[i];
        const std::int64_t radius = slot.rock.radius - RoughPoints::error;
        if (has_obstacles && nearby_obstacles[i]->surely_within(rough[i], radius)) {
            ++slot.refused_by_obstacles;
            continue;
        }
        const bool is_crowded = nearby[i]->surely_within(rough[i], radius + rocks.gap());
        if (is_crowded && !has_obstacles) continue;
        Random random = slot.random;
        slot.rock.center = draw_point(shell, random);
        if (!obstacles.refuses(slot) && !is_crowded) undecided[count++] = &slot;
    }
    for (std::size_t i = 0; i < count; ++i) undecided[i]->prefiltered = !rocks.any_too_near(*undecided[i]);

    std::size_t rejected = 0;
    for (std::size_t i = 0; i < waiting; ++i) {
        if (pending[i]->prefiltered) continue;
        pending[i]->random = advanced[i];
        ++pending[i]->refused_by_rocks;
        pending[rejected++] = pending[i];
    }
    return rejected;
}

/// Skips, and counts, each slot's first attempts if they are sure to be rejected.
///
/// Rocks are never removed, so an attempt that fails now would also fail in its turn, and no layout changes. The gain
/// is speed: a large grid does not fit in the cache, and a batch waits for all of its cache misses at once.
template <Scalar T>
void prefilter_slots(std::vector<Slot>& batch, std::int64_t max_attempts, const Shell& shell, PlacedRocks<T>& rocks,
                     ObstacleSet<T>& obstacles) {
    rocks.start_batch();
    RoughPoints rough;
    std::array<Slot*, slots_per_batch> pending;
    std::size_t count = 0;
    for (Slot& slot : batch) pending[count++] = &slot;
    for (int i = 0; i < max_attempts && count > 0; ++i)
        count = skip_one_attempt(pending.data(), count, shell, rough, rocks, obstacles);
}

/// Proposes points on the shell until one is clear, and adds the slot's rock there. False if the attempts run out.
template <Scalar T>
[[nodiscard]] bool place_rock(Slot& slot, std::int64_t max_attempts, const Shell& shell, PlacedRocks<T>& rocks,
                              ObstacleSet<T>& obstacles, const SphereTree<T>& exclusions) {
    while (slot.refused_by_rocks + slot.refused_by_exclusions < max_attempts) {
        slot.rock.center = draw_point(shell, slot.random);
        if ((!slot.prefiltered && obstacles.refuses(slot)) || rocks.any_too_near(slot)) {
            ++slot.refused_by_rocks;
        } else if (exclusions.any_overlaps(slot.rock, [](std::size_t) { return true; })) {
            ++slot.refused_by_exclusions;
        } else {
            rocks.add(slot.rock);
            return true;
        }
    }
    return false;
}

/// Lays out a valid spec. The rocks stay out of `avoided` as well as the spec's own exclusions.
template <Scalar T>
Result<BasicField<T>> lay_out(const BasicFieldSpec<T>& spec, const std::vector<Sphere>& avoided) {
    // Progress goes by work: the interval is at most about 400,000 attempts.
    const auto progress_interval = static_cast<std::uint32_t>(8192 * std::int64_t{50} / larger(spec.max_attempts, 50));
    const auto count = static_cast<std::uint32_t>(spec.count);
    const Shell shell = shell_of(spec);

    BasicField<T> field;
    field.rocks.reserve(count);
    std::vector<typename SphereTree<T>::Leaf> leaves;
    const auto exclude = [&](const Sphere& sphere) {
        field.exclusions.push_back({Vec3<T>(sphere.center), static_cast<T>(sphere.radius)});
        const auto [center, error] = to_local(shell, sphere.center);
        leaves.push_back({{center, error.mantissa == 0 ? sphere.radius : float_above(soft(sphere.radius) + error)}, 0});
    };
    for (const BasicSphere<T>& sphere : spec.exclusions) exclude(rounded(sphere));
    for (const Sphere& sphere : avoided) exclude(sphere);
    const SphereTree<T> exclusions(std::move(leaves), shell.step_exponent);
    ObstacleSet<T> obstacles(spec, shell);
    PlacedRocks<T> rocks(spec, shell);
    Random seeds{spec.seed}; // Gives each slot's generator its starting state.
    std::vector<Slot> batch(smaller(std::size_t{count}, slots_per_batch));
    for (std::uint32_t number = 0; number < count; ++number) {
        if (number % slots_per_batch == 0) {
            batch.resize(smaller(batch.size(), count - number));
            for (Slot& slot : batch) slot = draw_slot(spec, shell, seeds);
            prefilter_slots(batch, spec.max_attempts, shell, rocks, obstacles);
        }
        Slot& slot = batch[number % slots_per_batch]; // Its radius is drawn once, and holds for every attempt.
        if (slot.bad_factor) {
            return Error{"each factor from stretch must be from 0 to 16, but one for mesh seed " +
                         text_of(slot.mesh_seed) + " is " + text_of(static_cast<T>(*slot.bad_factor))};
        }

        if (place_rock(slot, spec.max_attempts, shell, rocks, obstacles, exclusions)) {
            field.rocks.emplace_back(rock_of(spec, shell, slot)).slot = number;
        } else {
            field.dropped.push_back({number, static_cast<T>(slot.radius), slot.refused_by_rocks,
                                     slot.refused_by_exclusions, slot.refused_by_obstacles});
        }

        const std::uint32_t done = number + 1;
        if (spec.on_progress && (done % progress_interval == 0 || done == count)) spec.on_progress(done);
    }
    if (field.rocks.size() < count / 2) field.rocks.shrink_to_fit();
    return field;
}

template <class E>
concept HasTags = requires(const E& entity) {
    { *detail::first_of(entity.tags) } -> std::convertible_to<std::string_view>;
};

template <GameStruct E>
bool has_any_tag(const E& entity, const std::vector<std::string>& wanted) {
    if constexpr (HasTags<E>) {
        for (const auto& tag : entity.tags) {
            if constexpr (std::is_pointer_v<std::remove_reference_t<decltype(tag)>>) {
                if (tag == nullptr) continue;
            }
            for (const std::string_view each : wanted)
                if (each == tag) return true;
        }
    } else {
        static_assert(never<E>, "thwack: the struct needs `tags`, a range of strings; or pass a projection");
    }
    return false;
}

} // namespace thwack::detail::inline THWACK_ISA
