// The whole collision layer of a top-down game in which one ship fights a horde. Lengths are pixels.
#pragma once

#include "thwack/combat.hpp"
#include "thwack/movement.hpp"
#include "thwack/orbit.hpp"

#include <algorithm>
#include <vector>

enum Layer : std::uint8_t { player = 1, enemy = 2, crate = 4 };

struct Body { // thwack reads the members of these two by name.
    int id;
    Layer layer;
    glm::vec2 position, velocity{0, 0};
    float radius = 6, spawn_age = 0; // A crate's radius is half of its side.
    int hp = 3;
    bool alive = true;
    bool operator==(const Body&) const = default;
};

struct Bullet {
    int id;
    unsigned mask; // The layers that it hits.
    glm::vec2 position, velocity;
    float radius = 2;
    int pierce = 1;        // How many more bodies it may hit.
    double blocked_at = 2; // The fraction of this tick at which it met the shield, if that is 1 or less.
    bool operator==(const Bullet&) const = default;
};

struct Arm {
    thwack::OrbitWeapon weapon;
    thwack::Swing swing{};
    int hits = 0;
    bool operator==(const Arm&) const = default;
};

struct World {                // All of the game's state, so a copy is a rollback.
    std::vector<Body> bodies; // The ship is first.
    std::vector<Bullet> bullets;
    std::vector<Arm> arms;
    thwack::Swing shield = thwack::fire(thwack::weapons::shield_arc);
    thwack::HitCooldowns pierced{1};
    double now = 0;
    int level = 5, blocked = 0;
    bool operator==(const World&) const = default;
};

inline thwack::Collider2D collider_of(const Body& body) {
    thwack::Collider2D collider{thwack::Circle{body.position, body.radius}, body.velocity, body.id, body.layer};
    if (body.layer == crate) collider.shape = thwack::Rect{body.position, glm::vec2(body.radius)};
    return collider;
}

inline void wound(Body& body) {
    body.alive = --body.hp > 0 || body.layer == player;
}

/// Moves everything by the velocity that the game has given it. `index` is only a cache.
inline void collide(World& world, thwack::ShapeIndex2D& index, float dt, float aim) {
    auto& bodies = world.bodies;
    const Body& ship = bodies.front();
    world.now += static_cast<double>(dt);

    // Enemies push each other apart, and everyone slides along the crates.
    index.update(bodies, collider_of);
    const auto on_push = [&](std::size_t i, glm::vec2 offset) { bodies[i].velocity += offset / dt; };
    thwack::push_apart(index, on_push, thwack::Layers{enemy});
    for (Body& body : bodies) {
        body.spawn_age += dt;
        if (body.layer == crate) continue;
        const glm::vec2 offset = thwack::slide(index, body, body.velocity, dt, thwack::Layers{crate}).offset;
        body.position += offset;
        body.velocity = offset / dt; // Blades and bullets trace each path back with it.
    }
    for (Bullet& bullet : world.bullets) bullet.position += bullet.velocity * dt;

    // Blades cut enemies and crates.
    for (Arm& arm : world.arms) {
        if (thwack::is_finished(arm.swing)) thwack::refire(arm.swing, arm.weapon, world.level, aim);
        thwack::advance(arm.swing, dt);
        thwack::strike(arm.swing, ship, bodies, [&](const thwack::BladeHit& hit) {
            if (bodies[hit.index].layer == player) return;
            wound(bodies[hit.index]);
            ++arm.hits;
        });
    }

    // The shield blocks enemy fire, unless the bullet has hit something earlier in the tick.
    thwack::advance(world.shield, dt);
    thwack::strike(world.shield, ship, world.bullets, [&](const thwack::BladeHit& hit) {
        Bullet& bullet = world.bullets[hit.index];
        const double t = (hit.time - world.shield.previous_age) / world.shield.dt;
        if ((bullet.mask & player) != 0) bullet.blocked_at = std::min(bullet.blocked_at, t);
    });
    index.update(bodies, collider_of);
    thwack::shoot(index, world.bullets, dt, [&](const thwack::TargetHit2D& hit) {
        Bullet& bullet = world.bullets[hit.bullet];
        Body& body = bodies[hit.target];
        if (static_cast<double>(hit.t) >= bullet.blocked_at || !body.alive) return thwack::Reaction::ignore;
        if (!world.pierced.try_hit(bullet.id, body.id, world.now)) return thwack::Reaction::ignore;
        wound(body);
        bullet.pierce = body.layer == enemy ? bullet.pierce - 1 : 0;
        return bullet.pierce > 0 ? thwack::Reaction::pierce : thwack::Reaction::stop;
    });

    std::erase_if(world.bullets, [](const Bullet& bullet) { return bullet.pierce == 0; });
    world.blocked += static_cast<int>(std::erase_if(world.bullets, [](const Bullet& b) { return b.blocked_at < 2; }));
    std::erase_if(bodies, [](const Body& body) { return !body.alive; });
}
