// thwack on EnTT: each component in its own pool, read through a view and a projection, and despawning left to the
// end of the frame. A turret wears a rock away while a second rock hides behind it.

#include "thwack/thwack.hpp"

#include <entt/entity/registry.hpp>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <cstdio>

namespace {

struct Transform {
    glm::vec3 position;
    glm::quat orientation{};
};

struct Projectile {
    glm::vec3 velocity;
};

struct Despawn {};

entt::entity spawn_rock(entt::registry& registry, glm::vec3 position) {
    const entt::entity rock = registry.create();
    registry.emplace<Transform>(rock, position);
    registry.emplace<thwack::Asteroid>(rock, thwack::make_asteroid(30));
    return rock;
}

void spawn_bullet(entt::registry& registry, glm::vec3 velocity) {
    const entt::entity bullet = registry.create();
    registry.emplace<Transform>(bullet, glm::vec3{0, 0, 0});
    registry.emplace<Projectile>(bullet, velocity);
}

std::size_t collide(entt::registry& registry, thwack::RockIndex& index, float dt) {
    // A view's each() yields tuples. The entity is the id, so a hit leads straight back to it.
    index.update(registry.view<Transform, thwack::Asteroid>().each(), [](const auto& row) {
        const auto& [entity, transform, asteroid] = row;
        return thwack::Rock{
            .position = transform.position, .orientation = transform.orientation, .asteroid = asteroid, .id = entity};
    });

    const auto as_shot = [dt](const auto& row) {
        const auto& [entity, transform, projectile] = row;
        return thwack::Shot{
            .from = transform.position - projectile.velocity * dt, .to = transform.position, .id = entity};
    };

    // Destroying an entity here would disturb the view being walked, so it is only tagged.
    const auto on_hit = [&](const thwack::BulletHit& hit) {
        const auto rock = static_cast<entt::entity>(hit.target_id);
        registry.replace<thwack::Asteroid>(rock, hit.asteroid);
        if (hit.destroyed) registry.emplace<Despawn>(rock);
        registry.emplace<Despawn>(static_cast<entt::entity>(hit.bullet_id));
    };
    return thwack::shoot(index, registry.view<Transform, Projectile>().each(), dt, on_hit, as_shot);
}

} // namespace

int main() {
    entt::registry registry;
    const entt::entity cover = spawn_rock(registry, {200, 0, 0});
    const entt::entity hidden = spawn_rock(registry, {400, 0, 0});

    thwack::RockIndex index;
    const float dt = 1.0F / 60;
    std::size_t hits = 0;
    for (int frame = 0; frame < 600 && registry.valid(cover); ++frame) {
        spawn_bullet(registry, {1800, 0, 0});
        for (auto [entity, transform, projectile] : registry.view<Transform, Projectile>().each()) {
            transform.position += projectile.velocity * dt;
        }
        hits += collide(registry, index, dt);

        const auto despawned = registry.view<Despawn>();
        registry.destroy(despawned.begin(), despawned.end());
    }

    const bool untouched = registry.get<thwack::Asteroid>(hidden) == thwack::make_asteroid(30);
    std::printf("The front rock went on hit %zu. The one behind it is %s.\n", hits, untouched ? "whole" : "worn");
    return hits == 41 && untouched ? 0 : 1;
}
