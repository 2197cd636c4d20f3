// What the demo and the playground both do with a scene: thwack leaves starting places and motion to the game.
#pragma once

#include "thwack/asteroid.hpp"
#include "thwack/scene/scene.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>

/// A search distance that takes in any scene.
inline constexpr float anywhere = 1e12F;

/// The unit vector along `v`, or -z where it has no length.
inline glm::vec3 heading_of(const glm::vec3& v) {
    const float length = glm::length(v);
    return length > 1e-6F ? v / length : glm::vec3(0, 0, -1);
}

/// Where the scene's player stands, or else the origin.
inline glm::vec3 player_position(const thwack::Scene& scene) {
    for (const thwack::SceneEntity& entity : scene.entities) {
        if (std::ranges::count(entity.tags, "player") > 0) return entity.position;
    }
    return {0, 0, 0};
}

/// `place`, or a point above it if a rock is in the way.
inline glm::vec3 clear_of_rocks(glm::vec3 place, const thwack::BoxIndex& boxes) {
    constexpr float room = 80;
    float step = room;
    while (boxes.nearest(place, room)) {
        place.y += step;
        step *= 1.2F;
    }
    return place;
}

/// Moves a rock or an oil blob through `dt` seconds of its drift and spin.
template <class Body>
    requires requires(Body body) { body.spin; }
void drift(Body& body, float dt) {
    body.position += body.velocity * dt;
    const glm::quat turn = glm::angleAxis(glm::length(body.spin) * dt, heading_of(body.spin));
    body.orientation = glm::normalize(turn * body.orientation);
}
