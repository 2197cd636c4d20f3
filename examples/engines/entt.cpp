// thwack on EnTT: each component in its own pool, read through a view and a projection, and despawning left to the
// end of the frame. The player and an ownerless turret take turns to wear a rock away, while a second hides behind it.

#include "thwack/thwack.hpp"

#include <entt/entity/registry.hpp>
#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <cstdint>
#include <cstdio>

namespace {

struct Transform {
    glm::vec3 position;
    glm::quat orientation{};
};

struct Projectile {
    glm::vec3 velocity;
    entt::entity shooter; ///< entt::null for a shot that has no owner.
};

struct Score {
    int hits = 0;
};

struct Despawn {};

entt::entity entity_of(std::uint64_t id) {
    return static_cast<entt::entity>(id);
}

entt::entity spawn_rock(entt::registry& registry, glm::vec3 position) {
    const entt::entity rock = registry.create();
    registry.emplace<Transform>(rock, position);
    registry.emplace<thwack::Asteroid>(rock, thwack::make_asteroid(30));
    return rock;
}

void spawn_bullet(entt::registry& registry, glm::vec3 velocity, entt::entity shooter) {
    const entt::entity bullet = registry.create();
    registry.emplace<Transform>(bullet, glm::vec3{0, 0, 0});
    registry.emplace<Projectile>(bullet, velocity, shooter);
}

std::size_t collide(entt::registry& registry, thwack::RockIndex& index, float dt) {
    // A view's each() yields tuples. The id comes from the entity, so a hit leads straight back to it.
    index.update(registry.view<Transform, thwack::Asteroid>().each(), [](const auto& row) {
        const auto& [entity, transform, asteroid] = row;
        return thwack::Rock{
            .position = transform.position, .orientation = transform.orientation, .asteroid = asteroid, .id = entity};
    });

    const auto as_shot = [dt](const auto& row) {
        const auto& [entity, transform, projectile] = row;
        return thwack::Projectile{.from = transform.position - projectile.velocity * dt,
                                  .to = transform.position,
                                  .id = entity,
                                  .shooter_id = projectile.shooter};
    };

    // Destroying an entity here would disturb the view being walked, so it is only tagged.
    const auto on_hit = [&](const thwack::BulletHit& hit) {
        const auto rock = entity_of(hit.target_id);
        thwack::apply_hit(hit, registry.get<thwack::Asteroid>(rock));
        if (hit.destroyed) registry.emplace<Despawn>(rock);
        registry.emplace<Despawn>(entity_of(hit.bullet_id));
        if (const auto shooter = entity_of(hit.shooter_id); shooter != entt::null) ++registry.get<Score>(shooter).hits;
    };
    return thwack::shoot(index, registry.view<Transform, Projectile>().each(), dt, on_hit, as_shot);
}

} // namespace

int main() {
    entt::registry registry;
    const entt::entity player = registry.create();
    registry.emplace<Score>(player);
    const entt::entity cover = spawn_rock(registry, {200, 0, 0});
    const entt::entity hidden = spawn_rock(registry, {400, 0, 0});

    thwack::RockIndex index;
    const float dt = 1.0F / 60;
    std::size_t hits = 0;
    for (int frame = 0; frame < 600 && registry.valid(cover); ++frame) {
        spawn_bullet(registry, {1800, 0, 0}, frame % 2 == 0 ? player : entt::entity{entt::null});
        for (auto [entity, transform, projectile] : registry.view<Transform, Projectile>().each()) {
            transform.position += projectile.velocity * dt;
        }
        hits += collide(registry, index, dt);

        const auto despawned = registry.view<Despawn>();
        registry.destroy(despawned.begin(), despawned.end());
    }

    const bool untouched = registry.get<thwack::Asteroid>(hidden) == thwack::make_asteroid(30);
    const int scored = registry.get<Score>(player).hits;
    std::printf("The front rock went on hit %zu. The one behind it is %s.\n", hits, untouched ? "whole" : "worn");
    std::printf("The player scored %d of the hits.\n", scored);
    return hits == 41 && scored == 21 && untouched ? 0 : 1;
}
