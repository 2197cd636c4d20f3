// The rejection loop of `sample_field`, and what an attempt keeps clear of: the rocks so far, obstacles and exclusions.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/core/members.hpp"
#include "thwack/field/detail/rock_grid.hpp"
#include "thwack/field/detail/slot.hpp"
#include "thwack/field/detail/sphere_tree.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The laying out of one valid spec.
template <Scalar T>
class FieldLayout {
public:
    /// The rocks stay out of `avoided` as well as the spec's own exclusions.
    FieldLayout(const BasicFieldSpec<T>& spec, const std::vector<Sphere>& avoided) : spec_(spec) {
        std::vector<typename SphereTree<T>::Leaf> leaves, large;
        const auto exclude = [&](const Sphere& sphere) {
            field_.exclusions.push_back({Vec3<T>(sphere.center), static_cast<T>(sphere.radius)});
            const auto [center, error] = to_local(shell_, sphere.center);
            leaves.push_back({{center, error.mantissa ? float_above(soft(sphere.radius) + error) : sphere.radius}});
        };
        for (const BasicSphere<T>& sphere : spec.exclusions) exclude(rounded(sphere));
        for (const Sphere& sphere : avoided) exclude(sphere);
        exclusions_ = SphereTree<T>(std::move(leaves), shell_.step_exponent);

        obstacles_.reserve(spec.obstacles.size());
        for (const BasicBox<T>& box : spec.obstacles) {
            const auto [obstacle, bounds] = obstacle_of(box, spec.gap, shell_);
            const auto index = static_cast<std::uint32_t>(obstacles_.size());
            obstacles_.push_back(obstacle);
            // The grid gets a sphere within the obstacle and its gap, and one around all that `intrudes` can find.
            const Int3 center(obstacle.center);
            if (obstacle.shift == 0 && small_obstacles_.suits(center, obstacle.bounding_radius)) {
                const std::int64_t within = min_component(Int3(obstacle.half_extents)) + obstacle.gap;
                small_obstacles_.insert(bounds_of({center, within, obstacle.bounding_radius + 1}, index));
            } else {
                large.push_back({bounds, index});
            }
        }
        large_obstacles_ = SphereTree<T>(std::move(large), shell_.step_exponent);
    }

    Result<BasicField<T>> run() && {
        // Progress goes by work: the interval is at most about 400,000 attempts.
        const std::int64_t progress_interval = 409'600 / larger(spec_.max_attempts, 50);
        const auto count = static_cast<std::uint32_t>(spec_.count);
        field_.rocks.reserve(count);
        Random seeds{spec_.seed}; // Gives each slot's generator its starting state.
        std::vector<Slot> batch(smaller(std::size_t{count}, batch_size));
        for (std::uint32_t number = 0; number < count;) {
            if (number % batch_size == 0) {
                batch.resize(smaller(batch.size(), count - number));
                for (Slot& slot : batch) slot = draw_slot(spec_, shell_, seeds);
                prefilter(batch);
            }
            Slot& slot = batch[number % batch_size]; // Its radius is drawn once, and holds for every attempt.
            if (slot.bad_factor) {
                return Error{"each factor from stretch must be from 0 to 16, but one for mesh seed " +
                             text_of(slot.mesh_seed) + " is " + text_of(static_cast<T>(*slot.bad_factor))};
            }
            if (place(slot)) {
                field_.rocks.emplace_back(rock_of(spec_, shell_, slot)).slot = number;
            } else {
                field_.dropped.push_back({number, static_cast<T>(slot.radius), slot.refused_by_rocks,
                                          slot.refused_by_exclusions, slot.refused_by_obstacles});
            }
            ++number;
            if (spec_.on_progress && (number % progress_interval == 0 || number == count)) spec_.on_progress(number);
        }
        if (field_.rocks.size() < count / 2) field_.rocks.shrink_to_fit();
        return std::move(field_);
    }

private:
    static constexpr std::size_t batch_size = RoughPoints::capacity;

    /// Proposes points on the shell until one is clear, and adds the slot's rock there. False if the attempts run out.
    [[nodiscard]] bool place(Slot& slot) {
        while (slot.refused_by_rocks + slot.refused_by_exclusions < spec_.max_attempts) {
            slot.rock.center = draw_point(shell_, slot.random);
            if ((!slot.prefiltered && is_near_obstacle(slot)) || is_near_rock(slot)) {
                ++slot.refused_by_rocks;
            } else if (exclusions_.any_overlaps(slot.rock, [](std::size_t) { return true; })) {
                ++slot.refused_by_exclusions;
            } else {
                const RockBounds bounds = bounds_of(slot.rock, static_cast<std::uint32_t>(boxes_.size()));
                rocks_.insert(bounds);
                this_batch_.add(bounds);
                if (spec_.spacing == Spacing::hitbox) boxes_.emplace_back(0, slot.rock);
                return true;
            }
        }
        return false;
    }

    /// Whether the slot's latest attempt is less than the gap from any rock. It clears `prefiltered`.
    THWACK_INLINE bool is_near_rock(Slot& slot) {
        ++query_;
        // The mean radii must keep the gap, and under `Spacing::hitbox` so must the boxes.
        const auto is_near = [this, &rock = slot.rock](const RockBounds& other) THWACK_INLINE_LAMBDA {
            const std::int64_t squared = length_squared(Int3(other.center) - rock.center);
            if (squared < square(rock.radius + static_cast<std::int64_t>(other.radius) + gap_)) return true;
            if (boxes_.empty() || std::exchange(boxes_[other.index].first, query_) == query_) return false;
            const LatticeRock& box = boxes_[other.index].second;
            return squared < square(rock.bounding_radius + box.bounding_radius + gap_) && !boxes_apart(rock, box, gap_);
        };
        if (!std::exchange(slot.prefiltered, false)) return rocks_.any_candidate(bounds_of(slot.rock), is_near);
        return this_batch_.any_candidate(bounds_of(slot.rock), static_cast<float>(gap_), is_near);
    }

    /// Whether the slot's latest attempt is less than the gap from any obstacle. If so, the slot counts it.
    THWACK_INLINE bool is_near_obstacle(Slot& slot) {
        if (obstacles_.empty()) return false;
        ++query_;
        LatticeRock& rock = slot.boxed;
        rock.center = slot.rock.center;
        const auto in_grid = [&](const RockBounds& candidate) {
            Obstacle& box = obstacles_[candidate.index];
            return std::exchange(box.stamp, query_) != query_ && intrudes(rock, box.sphere()) && breaks_gap(rock, box);
        };
        const auto in_tree = [&](std::size_t index) { return breaks_gap(rock, obstacles_[index]); };
        const bool is_near =
            small_obstacles_.any_candidate(bounds_of(rock), in_grid) || large_obstacles_.any_overlaps(rock, in_tree);
        slot.refused_by_obstacles += is_near ? 1 : 0;
        return is_near;
    }

    /// Skips, and counts, each slot's first attempts if they are sure to be rejected.
    ///
    /// Rocks are never removed, so an attempt that fails now would also fail in its turn, and no layout changes. The
    /// gain is speed: a large grid does not fit in the cache, and a batch waits for all of its cache misses at once.
    void prefilter(std::vector<Slot>& batch) {
        this_batch_ = {};
        std::array<Slot*, batch_size> pending;
        std::size_t count = 0;
        for (Slot& slot : batch) pending[count++] = &slot;
        for (int i = 0; i < spec_.max_attempts && count > 0; ++i) count = skip_one_attempt(pending.data(), count);
    }

    /// Tests the next attempt of each slot. Those that fail it skip it and move to the front. Returns their number.
    std::size_t skip_one_attempt(Slot** pending, std::size_t waiting) {
        const bool has_obstacles = !obstacles_.empty();
        std::array<Random, batch_size> advanced; // Each slot's generator, as it will be after this attempt.
        for (std::size_t i = 0; i < waiting; ++i) rough_.draw(i, advanced[i] = pending[i]->random);
        rough_.solve(shell_, waiting);
        std::array<const RockBoundsList<T>*, batch_size> nearby, nearby_obstacles;
        for (std::size_t i = 0; i < waiting; ++i) {
            nearby[i] = &rocks_.list_at(rough_[i]);
            nearby_obstacles[i] = has_obstacles ? &small_obstacles_.list_at(rough_[i]) : nullptr;
        }
        // The rough point and its own cell reject about nine attempts in ten. The rest need the exact test.
        std::array<Slot*, batch_size> undecided;
        std::size_t count = 0, rejected = 0;
        for (std::size_t i = 0; i < waiting; ++i) {
            Slot& slot = *pending[i];
            const std::int64_t radius = slot.rock.radius - RoughPoints::error;
            if (has_obstacles && nearby_obstacles[i]->surely_within(rough_[i], radius)) {
                ++slot.refused_by_obstacles;
                continue;
            }
            const bool is_crowded = nearby[i]->surely_within(rough_[i], radius + gap_);
            if (is_crowded && !has_obstacles) continue;
            Random random = slot.random;
            slot.rock.center = draw_point(shell_, random);
            if (!is_near_obstacle(slot) && !is_crowded) undecided[count++] = &slot;
        }
        for (std::size_t i = 0; i < count; ++i) undecided[i]->prefiltered = !is_near_rock(*undecided[i]);
        for (std::size_t i = 0; i < waiting; ++i) {
            if (pending[i]->prefiltered) continue;
            pending[i]->random = advanced[i];
            ++pending[i]->refused_by_rocks;
            pending[rejected++] = pending[i];
        }
        return rejected;
    }

    /// An empty grid around the shell. Its cell size comes from the sizes of the first few rocks.
    [[nodiscard]] RockGrid<T> make_grid(std::int64_t half_gap, std::int64_t max_cells) const {
        const std::int64_t samples = max_cells > 1 ? smaller(spec_.count, 64) : 0;
        Random seeds{spec_.seed};
        std::int64_t sum = 0;
        for (std::int64_t i = 0; i < samples; ++i) {
            const LatticeRock rock = draw_slot(spec_, shell_, seeds).rock;
            sum += rock.bounding_radius + 2 * rock.radius + 3 * gap_ / 2; // Tuned under both spacings.
        }
        const auto outer = [](const ShellSpan& span) {
            return ((span.inner + span.thickness) >> ShellSpan::extra_bits) + 2 * RoughPoints::error;
        };
        const Int3 half_size{outer(shell_.horizontal), outer(shell_.vertical), outer(shell_.horizontal)};
        return {from_y_up(half_size, shell_.up), samples > 0 ? sum / samples : most_half_gap, max_cells, half_gap};
    }

    /// In steps. It spans the lattice, and keeps squared distances within 64 bits.
    static constexpr std::int64_t most_half_gap = std::int64_t{4} << lattice_bits;

    const BasicFieldSpec<T>& spec_;
    Shell shell_ = shell_of(spec_);
    std::int64_t gap_ = 2 * smaller(ceil_steps(soft_prop(spec_.gap), shell_.step_exponent + 1), most_half_gap);
    RockGrid<T> rocks_ = make_grid(gap_ / 2, spec_.count / 2 + 1);
    RockBoundsList<T> this_batch_; ///< The rocks placed in this batch, which the prefilter has not seen.
    /// Each rock's box, with a stamp so that a query tests it only once. Empty under `Spacing::radius`.
    std::vector<std::pair<std::uint32_t, LatticeRock>> boxes_;
    std::vector<Obstacle> obstacles_;
    /// The obstacles of about a rock's size, with radii that include the gap.
    RockGrid<T> small_obstacles_ = make_grid(0, static_cast<std::int64_t>(spec_.obstacles.size()) + 1);
    SphereTree<T> large_obstacles_, exclusions_;
    std::uint32_t query_ = 0;
    RoughPoints rough_;
    BasicField<T> field_;
};

template <class E>
concept HasTags = std::convertible_to<decltype(*detail::first_of(std::declval<const E&>().tags)), std::string_view>;

template <GameStruct E>
bool has_any_tag(const E& entity, const std::vector<std::string>& wanted) {
    static_assert(HasTags<E>, "thwack: the struct needs `tags`, a range of strings; or pass a projection");
    if constexpr (HasTags<E>) {
        for (const auto& tag : entity.tags) {
            for (const std::string_view each : wanted)
                if (!detail::is_null(tag) && each == tag) return true;
        }
    }
    return false;
}

} // namespace thwack::detail::inline THWACK_ISA
