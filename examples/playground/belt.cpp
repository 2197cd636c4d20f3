#include "belt.hpp"
#include "../common/space.hpp"

#include "thwack/movement.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace {

constexpr float dt = 1.0F / Belt::ticks_per_second;
constexpr float ship_speed = 260;
constexpr float gun_range = 2400;
constexpr float oil_drag = 8; // a second

/// An index's rules never change, so new rules take a new index.
void set_rules(Belt& belt, const thwack::RockRules& rules) {
    belt.index = thwack::RockIndex{rules};
    belt.index.update(belt.rocks);
}

/// Starts a new ship, facing the nearest rock.
void launch(Belt& belt) {
    belt.ship = {.position = clear_of_rocks(belt.home, belt.index.boxes())};
    belt.drone = belt.ship.position + glm::vec3(0, 0, -400);
    belt.drone_host.reset();
    const auto nearest = belt.index.boxes().nearest(belt.ship.position, anywhere);
    if (!nearest) return;

    const glm::vec3 heading = heading_of(belt.rocks[nearest->index].position - belt.ship.position);
    const glm::vec3 up = std::abs(heading.y) < 0.99F ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1);
    belt.ship.orientation = belt.drone_plane = glm::quatLookAtRH(heading, up);
    belt.drone_host = nearest->index;
}

void steer(Belt::Ship& ship, const Keys& keys) {
    const glm::vec3 thrust(keys.axis(SDLK_a, SDLK_d), keys.axis(SDLK_f, SDLK_r), keys.axis(SDLK_w, SDLK_s));
    const glm::vec3 stick(keys.axis(SDLK_DOWN, SDLK_UP), keys.axis(SDLK_RIGHT, SDLK_LEFT), keys.axis(SDLK_e, SDLK_q));
    ship.velocity = glm::mix(ship.velocity, ship.orientation * thrust * ship_speed, 2.5F * dt);
    ship.turning = glm::mix(ship.turning, stick * 1.3F, 8 * dt);
    if (ship.in_oil) ship.velocity /= 1 + oil_drag * dt;
    ship.orientation = glm::normalize(ship.orientation * glm::quat(ship.turning * dt));
}

/// A fast bullet flies its whole range in one tick, which is what sampling cannot cope with.
void fire(Belt& belt) {
    if (!belt.ship.alive || belt.time < belt.next_shot) return;
    const float side = ++belt.shots % 2 == 0 ? 7.0F : -7.0F;
    const glm::vec3 muzzle = belt.ship.position + belt.ship.orientation * glm::vec3(side, 0, 0);
    const glm::vec3 heading = belt.ship.orientation * glm::vec3(0, 0, -1) + belt.dice.direction() * 0.012F;
    belt.bullets.push_back({muzzle, muzzle, heading * (belt.fast_bullets ? gun_range : 20), gun_range});
    belt.next_shot = belt.time + 0.08;
}

void scatter(Belt& belt, const thwack::Sphere& cloud, const glm::vec3& push, int count, const Color& color) {
    for (int i = 0; i < count; ++i) {
        const glm::vec3 way = belt.dice.direction() * belt.dice.between(0.3F, 1);
        belt.chips.push_back(
            {cloud.center + way * cloud.radius, push + way * (50 + 2 * cloud.radius), color, belt.time});
    }
}

void move_ship(Belt& belt) {
    Belt::Ship& ship = belt.ship;
    if (belt.bounces) {
        const thwack::Slide moved = thwack::slide(belt.index.boxes(), ship, ship.velocity, dt, {.bounce = 0.7F});
        if (glm::distance(moved.velocity, ship.velocity) > 40) {
            ++belt.bumps;
            scatter(belt, {ship.position - moved.normal * ship.radius, 0}, moved.normal * 15.0F, 30, palette::cyan);
        }
        ship.position += moved.offset;
        ship.velocity = moved.velocity;
    } else {
        ship.position += ship.velocity * dt;
    }
    ship.in_oil = belt.oil_index.nearest(ship.position, ship.radius).has_value();
}

/// Asks the exact cast whether the bullet crossed a rock other than the one that stopped it.
void trace(Belt& belt, const Belt::Bullet& bullet) {
    const thwack::Segment flown{bullet.from, glm::mix(bullet.from, bullet.to, bullet.stop)};
    belt.tracers.push_back({flown, belt.time});
    const auto crossed = belt.index.boxes().first_hit(flown, [&](std::size_t rock) { return rock != bullet.rock; });
    if (!crossed) return;
    ++belt.tunnelled;
    belt.tunnels.push_back({*crossed, {bullet.from, bullet.to}, bullet.stop, belt.time});
}

void move_bullets(Belt& belt) {
    for (Belt::Bullet& bullet : belt.bullets) {
        bullet.from = bullet.to;
        bullet.to += bullet.step;
        bullet.range -= glm::length(bullet.step);
    }
    const auto on_rock = [&](const thwack::BulletHit& hit) {
        Belt::Rock& rock = belt.rocks[hit.rock];
        thwack::apply_hit(hit, rock);
        rock.ripples.add(hit.ripple, belt.time);
        belt.bullets[hit.bullet].alive = false;
        belt.bullets[hit.bullet].stop = hit.t;
        belt.bullets[hit.bullet].rock = hit.rock;

        ++belt.hits;
        scatter(belt, {hit.point, 0}, hit.normal * 40.0F, 8, palette::yellow);
        if (!hit.destroyed) return;
        ++belt.destroyed;
        scatter(belt, {rock.position, hit.asteroid.radius}, rock.velocity, 300, palette::orange);
    };
    const auto on_oil = [&](const thwack::TargetHit& hit) {
        if (hit.started_inside) return thwack::Reaction::ignore; // A ship in oil can shoot out of it.
        belt.bullets[hit.bullet].alive = false;
        belt.bullets[hit.bullet].stop = hit.t;
        ++belt.splashes;
        scatter(belt, {hit.point, 0}, hit.normal * 30.0F, 16, Belt::oil_color);
        return thwack::Reaction::stop;
    };
    thwack::shoot(belt.bullets, dt, thwack::against(belt.index, on_rock), thwack::against(belt.oil_index, on_oil));
    for (const Belt::Bullet& bullet : belt.bullets) trace(belt, bullet);
    std::erase_if(belt.bullets, [](const Belt::Bullet& bullet) { return !bullet.alive || bullet.range < 100; });
}

void crash(Belt& belt, const thwack::RamHit& hit) {
    belt.rocks[hit.rock].ripples.add(hit.ripple, belt.time);
    belt.ship.alive = false;
    belt.crashed_at = belt.time;
    ++belt.rams;
    scatter(belt, {belt.ship.position, belt.ship.radius}, hit.normal * 15.0F, 200, palette::cyan);
}

void move_drone(Belt& belt) {
    if (belt.drone_host) {
        const Belt::Rock& host = belt.rocks[*belt.drone_host];
        const auto angle = static_cast<float>(belt.time * 0.7 + 1);
        const float radius = glm::length(host.asteroid.original_half_extents) + 15;
        belt.drone = host.position + belt.drone_plane * glm::vec3(std::sin(angle), 0, std::cos(angle)) * radius;
    }
    belt.locked = belt.index.boxes().segment_clear({belt.ship.position, belt.drone});
}

} // namespace

Belt::Belt(const thwack::Scene& scene) : oil_blobs(scene.oil_blobs), home(player_position(scene)) {
    rocks.reserve(scene.rocks.size());
    for (const thwack::SceneRock& rock : scene.rocks) rocks.push_back({rock});
    index.update(rocks);
    launch(*this);
    move_drone(*this);
}

void Belt::press(SDL_Keycode key) {
    if (key == SDLK_SPACE) fire(*this); // A tap may be over before the next tick.
    if (key == SDLK_b) show_boxes = !show_boxes;
    if (key == SDLK_g) fast_bullets = !fast_bullets;
    if (key == SDLK_c) bounces = !bounces;

    // Only a plain box can be sampled, so each of these two keys turns the other's setting off.
    if (key == SDLK_m) set_rules(*this, {.sample_steps = index.rules().sample_steps == 0 ? sample_steps : 0});
    if (key == SDLK_o) {
        const float rounding = index.rules().rounding;
        set_rules(*this, {.rounding = rounding < 1 ? std::max(rounding + 0.25F, 0.5F) : 0});
    }
}

void Belt::tick(const Keys& keys) {
    time += 1.0 / ticks_per_second;
    std::erase_if(tracers, [&](const Tracer& tracer) { return time > tracer.time + tracer_life; });
    std::erase_if(tunnels, [&](const Tunnel& tunnel) { return time > tunnel.time + tunnel_life; });
    std::erase_if(chips, [&](const Chip& chip) { return time > chip.time + chip_life; });

    thwack::push_apart(index, [&](std::size_t i, glm::vec3 offset) { rocks[i].position += offset; });
    for (Rock& rock : rocks) drift(rock, dt);
    for (thwack::OilBlob& blob : oil_blobs) drift(blob, dt);
    index.update(rocks);
    oil_index.update(oil_blobs);

    if (ship.alive) {
        steer(ship, keys);
        move_ship(*this);
        if (keys.contains(SDLK_SPACE)) fire(*this);
    } else if (since(crashed_at) > 2) {
        launch(*this);
    }
    move_bullets(*this);
    if (!bounces) thwack::ram(index, std::span(&ship, 1), dt, [&](const thwack::RamHit& hit) { crash(*this, hit); });
    move_drone(*this);
}
