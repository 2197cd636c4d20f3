// The rejection loop of `sample_field`.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/core/members.hpp"
#include "thwack/field/detail/neighbours.hpp"

#include <array>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace thwack::detail::inline THWACK_ISA {

/// Draws slots in batches, and runs a prefilter that skips each slot's first attempts if they are sure to be rejected.
///
/// Rocks are never removed, so an attempt that fails now would also fail in its turn, and no layout changes. The gain
/// is speed: a large grid does not fit in the cache, and a batch waits for all of its cache misses at once.
template <Scalar T>
class SlotQueue {
public:
    SlotQueue(std::uint64_t seed, const Shell& shell) : shell_(shell), seeds_{seed} {}

    /// The next slot. The attempts that the prefilter skipped are already counted.
    [[nodiscard]] Slot& next(const BasicFieldSpec<T>& spec, PlacedRocks<T>& rocks, ObstacleSet<T>& obstacles) {
        if (taken_ % batch_size == 0) {
            batch_.clear();
            const std::size_t size = smaller(static_cast<std::size_t>(spec.count) - taken_, batch_size);
            batch_.reserve(size);
            while (batch_.size() < size) batch_.push_back(draw_slot(spec, shell_, seeds_));
            prefilter(spec.max_attempts, rocks, obstacles);
        }
        return batch_[taken_++ % batch_size];
    }

private:
    static constexpr std::size_t batch_size = RoughPoints::capacity;

    void prefilter(std::int64_t max_attempts, PlacedRocks<T>& rocks, ObstacleSet<T>& obstacles) {
        rocks.start_batch();
        std::array<Slot*, batch_size> pending;
        std::size_t count = 0;
        for (Slot& slot : batch_) pending[count++] = &slot;
        for (int i = 0; i < max_attempts && count > 0; ++i) {
            count = skip_one_attempt({pending.data(), count}, rocks, obstacles);
        }
    }

    /// Tests the next attempt of each slot. Those that fail it skip it and move to the front. Returns their number.
    std::size_t skip_one_attempt(std::span<Slot*> pending, PlacedRocks<T>& rocks, ObstacleSet<T>& obstacles) {
        const bool has_obstacles = !obstacles.empty();
        std::array<Random, batch_size> advanced; // Each slot's generator, as it will be after this attempt.
        for (std::size_t i = 0; i < pending.size(); ++i) {
            advanced[i] = pending[i]->random;
            rough_.draw(i, advanced[i]);
        }
        rough_.solve(shell_, pending.size());
        std::array<const RockBoundsList<T>*, batch_size> nearby, nearby_obstacles;
        for (std::size_t i = 0; i < pending.size(); ++i) {
            nearby[i] = &rocks.grid().list_at(rough_[i]);
            nearby_obstacles[i] = has_obstacles ? &obstacles.grid().list_at(rough_[i]) : nullptr;
        }
        // The rough point and its own cell reject about nine attempts in ten. The rest need the exact test.
        std::array<Slot*, batch_size> undecided;
        std::size_t count = 0;
        for (std::size_t i = 0; i < pending.size(); ++i) {
            Slot& slot = *pending[i];
            const std::int64_t radius = slot.rock.radius - RoughPoints::error;
            if (has_obstacles && nearby_obstacles[i]->surely_within(rough_[i], radius)) {
                ++slot.refused_by_obstacles;
                continue;
            }
            const bool is_crowded = nearby[i]->surely_within(rough_[i], radius + rocks.gap());
            if (is_crowded && !has_obstacles) continue;
            Random random = slot.random;
            slot.rock.center = draw_point(shell_, random);
            if (!obstacles.refuses(slot) && !is_crowded) undecided[count++] = &slot;
        }
        for (std::size_t i = 0; i < count; ++i) undecided[i]->prefiltered = !rocks.any_too_near(*undecided[i]);

        std::size_t rejected = 0;
        for (std::size_t i = 0; i < pending.size(); ++i) {
            if (pending[i]->prefiltered) continue;
            pending[i]->random = advanced[i];
            ++pending[i]->refused_by_rocks;
            pending[rejected++] = pending[i];
        }
        return rejected;
    }

    Shell shell_;
    Random seeds_; ///< Gives each slot's generator its starting state.
    std::vector<Slot> batch_;
    std::size_t taken_ = 0;
    RoughPoints rough_;
};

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
[[nodiscard]] Result<BasicField<T>> lay_out(const BasicFieldSpec<T>& spec, std::span<const Sphere> avoided) {
    // Progress goes by work: the interval is at most about 400,000 attempts.
    const auto progress_interval = static_cast<std::uint32_t>(8192 * std::int64_t{50} / larger(spec.max_attempts, 50));
    const auto count = static_cast<std::uint32_t>(spec.count);
    const Shell shell = shell_of(spec);
    const ShellFrame frame(detail::rounded(spec.shell_center), shell);

    BasicField<T> field;
    field.rocks.reserve(count);
    std::vector<typename SphereTree<T>::Leaf> leaves;
    const auto exclude = [&](const Sphere& sphere) {
        field.exclusions.push_back({Vec3<T>(sphere.center), static_cast<T>(sphere.radius)});
        leaves.push_back({frame.to_local(sphere), leaves.size()});
    };
    for (const BasicSphere<T>& sphere : spec.exclusions) exclude(rounded(sphere));
    for (const Sphere& sphere : avoided) exclude(sphere);
    const SphereTree<T> exclusions(std::move(leaves), shell.step_exponent);
    ObstacleSet<T> obstacles(spec, shell, frame);
    PlacedRocks<T> rocks(spec, shell);
    SlotQueue<T> queue(spec.seed, shell);
    for (std::uint32_t number = 0; number < count; ++number) {
        Slot& slot = queue.next(spec, rocks, obstacles); // Its radius is drawn once, and holds for every attempt.
        if (slot.bad_factor) {
            return Error{"each factor from stretch must be from 0 to 16, but one for mesh seed " +
                         text_of(slot.mesh_seed) + " is " + text_of(static_cast<T>(*slot.bad_factor))};
        }

        if (place_rock(slot, spec.max_attempts, shell, rocks, obstacles, exclusions)) {
            field.rocks.push_back(field_rock_of(spec, frame, slot, number));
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
[[nodiscard]] bool has_any_tag(const E& entity, const std::vector<std::string>& wanted) {
    if constexpr (HasTags<E>) {
        for (const auto& tag : entity.tags) {
            if constexpr (std::is_pointer_v<std::remove_reference_t<decltype(tag)>>) {
                if (tag == nullptr) continue;
            }
            for (const std::string_view each : wanted) {
                if (each == tag) return true;
            }
        }
    } else {
        static_assert(never<E>, "thwack: the struct needs `tags`, a range of strings; or pass a projection");
    }
    return false;
}

} // namespace thwack::detail::inline THWACK_ISA
