#include "../common/space.hpp"
#include "demo.hpp"

#include "thwack/asteroid.hpp"
#include "thwack/movement.hpp"

#include <algorithm>
#include <cstdio>
#include <vector>

namespace {

constexpr int ticks_per_second = 60;
constexpr int time_limit = 120; // seconds
constexpr float dt = 1.0F / ticks_per_second;

constexpr float ship_speed = 150;
constexpr float standoff = 120;   // The pilot brakes inside this distance while there is something to fire.
constexpr int shield_charges = 2; // It bounces off rocks this many times, and the next one wrecks it.
constexpr float oil_wear = 0.1F;  // The share of a blob's radius that a hit takes off.
constexpr float least_oil = 20;   // A blob whose radius is worn below this bursts.
constexpr float bullet_speed = 1800;
constexpr float gun_range = 900;
constexpr int ticks_per_shot = 3;

// thwack reads these by their members' names.
struct Ship {
    glm::vec3 position{0};
    glm::vec3 velocity{0};
    glm::vec3 previous_position{0}; // After a bounce, the velocity does not lead back to it.
    float radius = 6;
    bool alive = true;
};

struct Bullet {
    glm::vec3 position;
    glm::vec3 velocity;
    float flown = 0;
    bool alive = true;
};

struct Blob : thwack::OilBlob {
    bool alive = true;
};

/// The rocks or blobs nearest to a point. The ship never meets the rest of a vast scene.
template <class Body>
std::vector<Body> those_around(const glm::vec3& point, std::vector<Body> bodies) {
    constexpr std::ptrdiff_t enough = 5000;
    if (std::ssize(bodies) > enough) {
        std::ranges::nth_element(bodies, bodies.begin() + enough, {},
                                 [&](const Body& body) { return glm::distance(body.position, point); });
        bodies.resize(enough);
    }
    return bodies;
}

class Flight {
public:
    explicit Flight(const thwack::Scene& scene)
        : rocks_(those_around(player_position(scene), scene.rocks)), hits_on_(rocks_.size()),
          magazine_(std::min<std::size_t>(250, 30 * rocks_.size())) {
        for (const thwack::OilBlob& blob : those_around(player_position(scene), scene.oil_blobs))
            oil_.push_back({blob});
        index_.update(rocks_);
        oil_index_.update(oil_);
        ship().position = clear_of_rocks(player_position(scene), index_);
    }

    void run() {
        const glm::dvec3 start = ship().position;
        std::printf("\nA ship sets out from (%.0f, %.0f, %.0f) with %s.\n", start.x, start.y, start.z,
                    counted(magazine_, "round").c_str());
        while (ship().alive && tick_ < time_limit * ticks_per_second) {
            ++tick_;
            steer();
            move();
            shoot();
            if (shield_ == 0) ram();
        }
        if (ship().alive) std::printf("  %5.1f s  it gives up, having rammed nothing\n", seconds());
        std::printf("It flew %.0f units and fired %s, which made %s and destroyed %s.\n", static_cast<double>(flown_),
                    counted(fired_, "round").c_str(), counted(hits_, "hit").c_str(),
                    counted(destroyed_, "rock").c_str());
    }

private:
    Ship& ship() { return ships_.front(); }
    [[nodiscard]] double seconds() const { return static_cast<double>(tick_) / ticks_per_second; }

    /// Heads for the nearest rock, and fires at it. While there is something to fire, it clears any oil in sight first.
    void steer() {
        const bool armed = fired_ < magazine_;
        const auto in_sight = [&](std::size_t blob) {
            return armed && index_.segment_clear({ship().position, oil_[blob].position});
        };
        const auto blob = oil_index_.nearest(ship().position, gun_range / 2, in_sight);
        const auto nearest = blob ? blob : index_.nearest(ship().position, anywhere);
        if (!nearest) return;
        const glm::vec3 target = blob ? oil_[blob->index].position : rocks_[nearest->index].position;
        const glm::vec3 heading = heading_of(target - ship().position);
        const float speed = !armed || nearest->distance > standoff ? ship_speed : 0;
        ship().velocity = glm::mix(ship().velocity, heading * speed, 3 * dt);
        if (armed && nearest->distance < gun_range / 2 && tick_ % ticks_per_shot == 0) {
            bullets_.push_back({.position = ship().position, .velocity = heading * bullet_speed});
            if (++fired_ == magazine_) std::printf("  %5.1f s  it fires its last round, and flies on\n", seconds());
        }
    }

    void move() {
        std::erase_if(bullets_, [](const Bullet& bullet) { return !bullet.alive || bullet.flown > gun_range; });
        for (Bullet& bullet : bullets_) {
            bullet.position += bullet.velocity * dt;
            bullet.flown += bullet_speed * dt;
        }
        thwack::push_apart(index_, [&](std::size_t i, glm::vec3 offset) { rocks_[i].position += offset; });
        for (thwack::SceneRock& rock : rocks_) drift(rock, dt);
        for (Blob& blob : oil_) drift(blob, dt);
        index_.update(rocks_);
        oil_index_.update(oil_);

        const glm::vec3 offset = shield_ > 0 ? bounce() : ship().velocity * dt;
        ship().previous_position = ship().position;
        ship().position += offset;
        flown_ += glm::length(offset);
    }

    /// Returns how far the ship moves.
    glm::vec3 bounce() {
        const thwack::Slide moved = thwack::slide(index_, ship(), ship().velocity, dt, {.bounce = 1});
        ship().velocity = moved.velocity;
        if (moved.contacts > 0) {
            --shield_;
            report(shield_ > 0 ? "it bounces off" : "its shield fails as it bounces off", moved.index);
        }
        return moved.offset;
    }

    void shoot() {
        const auto on_rock = [&](const thwack::BulletHit& hit) {
            thwack::apply_hit(hit, rocks_[hit.rock]);
            bullets_[hit.bullet].alive = false;
            ++hits_on_[hit.rock];
            if (!hit.destroyed) return;
            ++destroyed_;
            report("it destroys", hit.rock);
        };
        const auto on_oil = [&](const thwack::TargetHit& hit) {
            Blob& blob = oil_[hit.target];
            bullets_[hit.bullet].alive = false;
            blob.radius *= 1 - oil_wear;
            blob.alive = blob.radius >= least_oil;
            if (!blob.alive)
                std::printf("  %5.1f s  it bursts the oil blob %s\n", seconds(), printable(blob.name).c_str());
        };
        hits_ +=
            thwack::shoot(bullets_, dt, thwack::against(index_, on_rock), thwack::against(oil_index_, oil_, on_oil));
    }

    void ram() {
        thwack::ram(index_, ships_, dt, [&](const thwack::RamHit& hit) {
            ships_[hit.ship].alive = false;
            report("it rams", hit.rock);
        });
    }

    void report(const char* event, std::size_t rock) const {
        const thwack::Asteroid& size = rocks_[rock].asteroid;
        std::printf("  %5.1f s  %s %s, of radius %.4g", seconds(), event, printable(rocks_[rock].name).c_str(),
                    static_cast<double>(size.original_radius));
        if (hits_on_[rock] > 0) {
            std::printf(", worn to %.4g by %s", static_cast<double>(size.radius),
                        counted(hits_on_[rock], "hit").c_str());
        }
        std::puts("");
    }

    std::vector<thwack::SceneRock> rocks_;
    std::vector<Blob> oil_;
    std::vector<std::size_t> hits_on_;
    std::vector<Ship> ships_{Ship{}};
    std::vector<Bullet> bullets_;
    thwack::RockIndex index_;
    thwack::ShapeIndex oil_index_;

    std::size_t magazine_;
    std::size_t fired_ = 0;
    std::size_t hits_ = 0;
    std::size_t destroyed_ = 0;
    float flown_ = 0;
    int shield_ = shield_charges;
    int tick_ = 0;
};

} // namespace

void fly(const thwack::Scene& scene) {
    if (scene.rocks.empty()) {
        std::puts("\nThere is no rock to shoot or ram, so the ship stays at home.");
        return;
    }
    Flight(scene).run();
}
