// A game's own save format, which uses nothing but released members.
#pragma once

#include "game.hpp"

#include <thwack/scene.hpp>

/// A row of numbers for each rock and each dropped slot.
template <class T>
nlohmann::json layout_of(const BasicField<T>& field) {
    nlohmann::json rows;
    for (const auto& [position, orientation, velocity, spin, asteroid, mesh_seed, slot, alive] : field.rocks) {
        const Vec3<T> half = asteroid.half_extents;
        rows.push_back({slot,          mesh_seed,     position.x,    position.y,      position.z, orientation.x,
                        orientation.y, orientation.z, orientation.w, velocity.x,      velocity.y, velocity.z,
                        spin.x,        spin.y,        spin.z,        asteroid.radius, half.x,     half.y,
                        half.z,        alive});
    }
    for (const auto& [slot, radius, by_rocks, by_exclusions, by_obstacles] : field.dropped) {
        rows.push_back({slot, radius, by_rocks, by_exclusions});
    }
    return rows;
}

/// The field in stored/layout.json.
template <class T>
BasicFieldSpec<T> stored_spec() {
    return {.count = 24, .seed = 20'260'101, .shell_range = 200, .exclusions = {{{400, 0, 0}, 150}}};
}

/// Plays up to `ticks` ticks at 30 Hz among three still enemies. Returns each hit's id, blade and time.
inline nlohmann::json play(Swing& swing, int ticks) {
    const std::vector<Enemy> enemies{{11, {0, 30}, 25}, {12, {-90, 20}, 10}, {13, {60, -100}, 30}};
    nlohmann::json hits = nlohmann::json::array();
    for (; ticks > 0 && !is_finished(swing); --ticks) {
        advance(swing, 1.0 / 30);
        strike(swing, {0, 0}, enemies, [&](const BladeHit& hit) { hits.push_back({hit.id, hit.blade, hit.time}); });
    }
    return hits;
}

inline Swing restored_swing(const nlohmann::json& saved) {
    Swing swing{.orbit_radius = saved.at("orbit_radius"),
                .orbit_speed = saved.at("orbit_speed"),
                .blade_size = saved.at("blade_size"),
                .contact_cooldown = saved.at("contact_cooldown"),
                .tip_extension = saved.at("tip_extension"),
                .timing = static_cast<Timing>(saved.at("timing").get<int>()),
                .blades = saved.at("blades"),
                .aim = saved.at("aim"),
                .previous_age = saved.at("previous_age"),
                .age = saved.at("age"),
                .dt = saved.at("dt")};
    for (const auto& row : saved.at("cooldowns")) swing.cooldowns.record({row.at(1), row.at(0), row.at(2)});
    return swing;
}
