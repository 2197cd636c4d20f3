// The rejection loop of `sample_field`.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/core/members.hpp"
#include "thwack/field/detail/neighbours.hpp"

#include <array>
#include <utility>

namespace thwack::detail::inline THWACK_ISA {

inline constexpr std::size_t slots_per_batch = RoughPoints::capacity;

/// Tests the next attempt of each slot. Those that fail it skip it and move to the front. Returns their number.
template <Scalar T>
std::size_t skip_one_attempt(std::span<Slot*> pending, const Shell& shell, RoughPoints& rough, PlacedRocks<T>& rocks,
                             ObstacleSet<T>& obstacles) {
    const bool has_obstacles = !obstacles.empty();
    std::array<Random, slots_per_batch> advanced; // Each slot's generator, as it will be after this attempt.
    for (std::size_t i = 0; i < pending.size(); ++i) {
        advanced[i] = pending[i]->random;
        rough.draw(i, advanced[i]);
    }
    rough.solve(shell, pending.size());
    std::array<const RockBoundsList<T>*, slots_per_batch> nearby, nearby_obstacles;
    for (std::size_t i = 0; i < pending.size(); ++i) {
        nearby[i] = &rocks.grid().list_at(rough[i]);
        nearby_obstacles[i] = has_obstacles ? &obstacles.grid().list_at(rough[i]) : nullptr;
    }
    // The rough point and its own cell reject about nine attempts in ten. The rest need the exact test.
    std::array<Slot*, slots_per_batch> undecided;
    std::size_t count = 0;
    for (std::size_t i = 0; i < pending.size(); ++i) {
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
    for (std::size_t i = 0; i < pending.size(); ++i) {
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
void prefilter_slots(std::span<Slot> batch, std::int64_t max_attempts, const Shell& shell, PlacedRocks<T>& rocks,
                     ObstacleSet<T>& obstacles) {
    rocks.start_batch();
    RoughPoints rough;
    std::array<Slot*, slots_per_batch> pending;
    std::size_t count = 0;
    for (Slot& slot : batch) pending[count++] = &slot;
    for (int i = 0; i < max_attempts && count > 0; ++i)
        count = skip_one_attempt({pending.data(), count}, shell, rough, rocks, obstacles);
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
[[nodiscard]] Result<BasicField<T>> lay_out(const BasicFieldSpec<T>& spec, std::span<const Sphere> avoided) {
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
[[nodiscard]] bool has_any_tag(const E& entity, const std::vector<std::string>& wanted) {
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
