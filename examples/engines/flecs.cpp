// thwack on flecs 4. Two rocks of different archetypes each stand in a line of fire, and both are worn away.
// This has been run against tests/consumers/flecs_stand_in, and not against flecs itself.

#include "thwack/thwack.hpp"

#include <flecs.h>

#include <cstdio>
#include <vector>

namespace {

// clang-format off
struct Transform { glm::vec3 position; };
struct Bullet { glm::vec3 velocity; };
struct Icy {}; // A tag, which puts a rock in another archetype.
// clang-format on

class Collisions {
public:
    explicit Collisions(flecs::world& world)
        : world_(world), rock_query_(world.query<const Transform, const thwack::Asteroid>()),
          bullet_query_(world.query<const Transform, const Bullet>()) {}

    /// Call it once the bullets have moved. Returns the number of hits.
    std::size_t tick(float dt) {
        rocks_.clear();
        rock_query_.each([&](flecs::entity entity, const Transform& transform, const thwack::Asteroid& asteroid) {
            rocks_.push_back({.position = transform.position, .asteroid = asteroid, .id = entity.id()});
        });
        index_.update(rocks_);

        bullets_.clear();
        bullet_query_.each([&](flecs::entity entity, const Transform& transform, const Bullet& bullet) {
            const glm::vec3 from = transform.position - bullet.velocity * dt;
            bullets_.push_back({.from = from, .to = transform.position, .id = entity.id()});
        });

        // No query is being walked now, so the callback is free to destroy entities.
        return thwack::shoot(index_, bullets_, dt, [&](const thwack::BulletHit& hit) {
            thwack::apply_hit(hit, rocks_[hit.rock]);
            world_.entity(hit.target_id).set<thwack::Asteroid>(rocks_[hit.rock].asteroid);
            if (hit.destroyed) world_.entity(hit.target_id).destruct();
            world_.entity(hit.bullet_id).destruct();
        });
    }

private:
    flecs::world& world_;
    flecs::query<const Transform, const thwack::Asteroid> rock_query_;
    flecs::query<const Transform, const Bullet> bullet_query_;
    std::vector<thwack::Rock> rocks_;
    std::vector<thwack::Projectile> bullets_;
    thwack::RockIndex index_;
};

} // namespace

int main() {
    flecs::world world;
    const thwack::Asteroid whole = thwack::make_asteroid(30);
    const flecs::entity plain = world.entity().set<Transform>({{200, 0, 0}}).set<thwack::Asteroid>(whole);
    const flecs::entity icy = world.entity().set<Transform>({{0, 200, 0}}).set<thwack::Asteroid>(whole).add<Icy>();

    Collisions collisions(world);
    const auto flying = world.query<Transform, const Bullet>();
    const float dt = 1.0F / 60;
    std::size_t hits = 0;
    for (int frame = 0; frame < 60; ++frame) {
        world.entity().set<Transform>({{0, 0, 0}}).set<Bullet>({{1800, 0, 0}});
        world.entity().set<Transform>({{0, 0, 0}}).set<Bullet>({{0, 1800, 0}});
        flying.each([dt](flecs::entity, Transform& transform, const Bullet& bullet) {
            transform.position += bullet.velocity * dt;
        });
        hits += collisions.tick(dt);
    }

    const bool gone = !plain.is_alive() && !icy.is_alive();
    std::printf("After %zu hits, %s.\n", hits, gone ? "both rocks are gone" : "a rock is left");
    return hits == 82 && gone ? 0 : 1;
}
