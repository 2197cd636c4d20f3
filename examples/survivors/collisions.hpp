// The whole collision layer of a top-down game in which one ship fights a horde. Lengths are pixels.
#pragma once

#include "thwack/combat.hpp"
#include "thwack/orbit.hpp"

#include <algorithm>
#include <vector>

enum Layer : std::uint8_t { player = 1, enemy = 2 };

struct Body { // thwack reads the members of these two by name.
    int id;
    Layer layers;
    glm::vec2 position, velocity{0, 0}, previous_position{0, 0};
    float radius = 6, spawn_age = 0;
    int hp = 3;
    bool alive = true;
    bool operator==(const Body&) const = default;
};

struct Bullet {
    int id;
    Layer mask; // The layer that it hits. A crate is on every layer.
    glm::vec2 position, velocity;
    int pierce = 1; // How many more bodies it may hit.
    float radius = 2;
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
    std::vector<thwack::Rect> crates;
    std::vector<Bullet> bullets;
    std::vector<Arm> arms;
    thwack::Swing shield = thwack::fire(thwack::weapons::shield_arc);
    thwack::Contacts pierced;
    thwack::HitCooldowns aura{0.5};
    double now = 0;
    int level = 5, blocked = 0;
    bool operator==(const World&) const = default;
};

struct Orders {
    float aim = 0;
    bool cone = false, lightning = false;
};

class Collisions {
public:
    explicit Collisions(World& world) : world_(world) {}

    /// Moves everything by the velocity that the game has given it, and removes what dies.
    void tick(float dt, const Orders& orders = {}) {
        world_.now += static_cast<double>(dt);
        move(dt);
        swing(dt, orders.aim);
        const auto in_aura = [&](std::size_t i) {
            if (world_.aura.try_hit(ship().id, world_.bodies[i].id, world_.now)) wound(i);
        };
        bodies_.for_each_overlap({ship().position, 40}, in_aura, thwack::Layers{enemy});
        if (orders.cone) {
            const thwack::Sector cone{ship().position, 0, 150, orders.aim - 0.5F, 1};
            bodies_.for_each_overlap(cone, [&](std::size_t i) { wound(i); }, thwack::Layers{enemy});
        }
        if (orders.lightning) chain_lightning();
        shoot(dt);
        std::erase_if(world_.bullets, [](const Bullet& bullet) { return bullet.pierce == 0; });
        std::erase_if(world_.bodies, [](const Body& body) { return !body.alive; });
    }

private:
    void move(float dt) {
        crates_.update(world_.crates);
        for (Body& body : world_.bodies) {
            body.spawn_age += dt;
            body.previous_position = body.position;
            body.position += thwack::slide(crates_, body, body.velocity, dt).offset;
        }
        bodies_.update(world_.bodies);
        const auto push = [&](std::size_t i, glm::vec2 offset) { world_.bodies[i].position += offset; };
        thwack::push_apart(bodies_, crates_, push, thwack::Layers{enemy});
        bodies_.update(world_.bodies);
        for (Bullet& bullet : world_.bullets) bullet.position += bullet.velocity * dt;
    }

    void swing(float dt, float aim) {
        for (Arm& arm : world_.arms) {
            if (thwack::is_finished(arm.swing)) thwack::refire(arm.swing, arm.weapon, world_.level, aim);
            thwack::advance(arm.swing, dt);
            thwack::strike(arm.swing, ship(), world_.bodies, [&](const thwack::BladeHit& hit) {
                wound(hit.index);
                ++arm.hits;
            });
        }
    }

    /// It jumps up to four times, each to the nearest enemy that it has not struck.
    void chain_lightning() {
        std::vector<std::size_t> chain{0};
        const auto jump = [&](const thwack::Nearest2D& next) {
            if (std::ranges::count(chain, next.index) > 0) return thwack::Reaction::ignore;
            chain.push_back(next.index);
            wound(next.index);
            return thwack::Reaction::stop;
        };
        for (int jumps = 0; jumps < 4; ++jumps)
            bodies_.for_each_nearest(world_.bodies[chain.back()].position, 100, jump);
    }

    void shoot(float dt) {
        const auto on_body = [&](const thwack::TargetHit2D& hit) {
            if (!world_.pierced.touch(hit.bullet_id, hit.target_id)) return thwack::Reaction::ignore;
            wound(hit.target);
            return --world_.bullets[hit.bullet].pierce > 0 ? thwack::Reaction::pierce : thwack::Reaction::stop;
        };
        const auto spend = [&](const thwack::TargetHit2D& hit) { world_.bullets[hit.bullet].pierce = 0; };
        const auto on_block = [&](const thwack::TargetHit2D& hit) {
            spend(hit);
            ++world_.blocked;
        };
        thwack::advance(world_.shield, dt);
        thwack::shoot(world_.bullets, dt, thwack::against(bodies_, on_body), thwack::against(crates_, spend),
                      thwack::against(world_.shield, ship(), on_block));
        world_.pierced.end_tick();
    }

    void wound(std::size_t i) {
        Body& body = world_.bodies[i];
        body.alive = --body.hp > 0 || body.layers == player;
        if (!body.alive) bodies_.remove(i);
    }

    [[nodiscard]] const Body& ship() const { return world_.bodies.front(); }

    World& world_;
    thwack::ShapeIndex2D bodies_, crates_;
};
