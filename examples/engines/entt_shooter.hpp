// A space shooter's whole collision layer, on EnTT. entt_shooter.cpp plays it, and checks what happens.
#pragma once

#include "thwack/thwack.hpp"

#include <entt/entity/registry.hpp>
#include <glm/geometric.hpp>

#include <cstdint>

namespace shooter {

enum Layer : std::uint32_t { ships = 1, oil = 2 };

// The components. A rock has a Body and a thwack::Asteroid, an oil blob a Body and a Ball, and a ship adds a Ship.
// clang-format off
struct Body { glm::vec3 position{0}, velocity{0}, spin{0}, previous_position{0}; glm::quat orientation{}; };
struct Ball { float radius; Layer layer; };
struct Ship { int hp = 100; };
struct Shield { float bounce = 0.6F; }; // A ship with one bounces off rocks, and a ship without is wrecked.
struct Bullet { entt::entity shooter; float radius = 0, splash = 0; }; // A rocket has a splash radius.
struct Homing { float range = 1000; };                                 // A bullet with this is a missile.
struct Lock { entt::entity target; bool held = false; };
struct Dead {};

// What thwack reads of a ship or a blob. One that has bounced did not come along its velocity.
struct Hull { glm::vec3 position, previous_position; float radius; Layer layers; entt::entity id; };
// clang-format on

inline entt::entity entity_of(std::uint64_t id) {
    return static_cast<entt::entity>(id);
}

class Collisions {
public:
    explicit Collisions(entt::registry& world) : world_(world) {}

    /// Call it once all but the shielded ships have moved. It moves those, and destroys what dies.
    void tick(float dt) {
        rocks_.update(world_.view<Body, thwack::Asteroid>().each(), [](const auto& row) {
            const auto& [entity, body, asteroid] = row;
            return thwack::Rock{body.position, body.orientation, asteroid, body.velocity, body.spin, entity};
        });
        for (auto [entity, body, ball, shield] : world_.view<Body, Ball, Shield>().each()) {
            const thwack::Slide moved =
                thwack::slide(rocks_, {body.position, ball.radius}, body.velocity, dt, {.bounce = shield.bounce});
            body.position += moved.offset;
            body.velocity = moved.velocity;
        }
        const auto as_hull = [this](entt::entity entity) {
            const auto [body, ball] = world_.get<Body, Ball>(entity);
            return Hull{body.position, body.previous_position, ball.radius, ball.layer, entity};
        };
        balls_.update(world_.view<Ball>(), as_hull);

        shoot(dt);
        const auto crash = [&](std::size_t a, std::size_t b, const thwack::Hit& /*hit*/) {
            for (const std::size_t ship : {a, b}) kill(entity_of(balls_.id(ship)));
        };
        balls_.for_each_pair(dt, crash, thwack::Layers{ships});
        const auto wreck = [&](const thwack::RamHit& hit) { kill(entity_of(hit.ship_id)); };
        thwack::ram(rocks_, world_.view<Ship>(entt::exclude<Shield>), dt, wreck, as_hull);

        for (auto [entity, body, ball, ship] : world_.view<Body, Ball, Ship>().each()) {
            if (balls_.nearest(body.position, ball.radius, thwack::Layers{oil})) body.velocity /= 1 + 3 * dt;
        }
        for (auto [entity, body, bullet, homing] : world_.view<Body, Bullet, Homing>().each())
            steer(body, bullet.shooter, homing.range);
        const auto dead = world_.view<Dead>();
        world_.destroy(dead.begin(), dead.end());
        for (auto [entity, body, lock] : world_.view<Body, Lock>().each())
            lock.held = world_.valid(lock.target) && sees(body, lock.target);
    }

private:
    void shoot(float dt) {
        const auto as_projectile = [](const auto& row) {
            const auto& [entity, body, bullet] = row;
            return thwack::Projectile{body.previous_position, body.position, bullet.radius, entity,
                                      bullet.shooter,         ships};
        };
        const auto on_rock = [&](const thwack::BulletHit& hit) {
            wear(hit);
            spend(entity_of(hit.bullet_id), hit.point);
        };
        const auto on_ship = [&](const thwack::TargetHit& hit) {
            hurt(hit.target, 10);
            spend(entity_of(hit.bullet_id), hit.point);
        };
        thwack::shoot(world_.view<Body, Bullet>().each(), dt, thwack::against(rocks_, on_rock),
                      thwack::against(balls_, on_ship), as_projectile);
    }

    void spend(entt::entity bullet, const glm::vec3& point) {
        kill(bullet);
        const thwack::Sphere splash{point, world_.get<Bullet>(bullet).splash};
        if (splash.radius == 0) return;
        thwack::blast(rocks_, splash, 0.3F, [&](const thwack::BulletHit& hit) { wear(hit); });
        balls_.for_each_overlap(splash, [&](std::size_t i) { hurt(i, 40); }, thwack::Layers{ships});
    }

    /// Turns a missile toward the nearest ship that it can see.
    void steer(Body& missile, entt::entity shooter, float range) {
        const auto on_ship = [&](const thwack::Nearest& next) {
            if (entity_of(next.id) == shooter || !sees(missile, entity_of(next.id))) return thwack::Reaction::ignore;
            missile.velocity = -next.normal * glm::length(missile.velocity);
            return thwack::Reaction::stop;
        };
        balls_.for_each_nearest(missile.position, range, on_ship, thwack::Layers{ships});
    }

    [[nodiscard]] bool sees(const Body& eye, entt::entity target) const {
        return rocks_.segment_clear({eye.position, world_.get<Body>(target).position});
    }

    void wear(const thwack::BulletHit& hit) {
        const entt::entity rock = entity_of(hit.target_id);
        thwack::apply_hit(hit, world_.get<thwack::Asteroid>(rock));
        world_.get<Body>(rock).velocity += hit.push;
        world_.get<Body>(rock).spin += hit.spin;
        if (hit.destroyed) kill(rock);
    }

    void hurt(std::size_t ball, int damage) {
        const entt::entity ship = entity_of(balls_.id(ball));
        int& hp = world_.get<Ship>(ship).hp;
        hp -= damage;
        if (hp > 0) return;
        kill(ship);
        balls_.remove(ball);
    }

    void kill(entt::entity entity) { world_.emplace_or_replace<Dead>(entity); }

    entt::registry& world_;
    thwack::RockIndex rocks_;
    thwack::ShapeIndex balls_;
};

} // namespace shooter
