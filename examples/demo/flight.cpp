#include "../common/space.hpp"
#include "demo.hpp"

#include "thwack/asteroid.hpp"

#include <algorithm>
#include <cstdio>
#include <vector>

namespace {

constexpr int ticks_per_second = 60;
constexpr int time_limit = 120; // seconds
constexpr float dt = 1.0F / ticks_per_second;

constexpr float ship_speed = 150;
constexpr float standoff = 120; // The pilot brakes inside this distance while there is something to fire.
constexpr float bullet_speed = 1800;
constexpr float gun_range = 900;
constexpr int ticks_per_shot = 3;

// thwack reads these by their members' names.
struct Ship {
    glm::vec3 position{0};
    float radius = 6;
    bool alive = true;
};

struct Bullet {
    glm::vec3 position;
    glm::vec3 velocity;
    float flown = 0;
    bool alive = true;
};

/// The rocks nearest to a point. The ship never meets the rest of a vast scene.
std::vector<thwack::SceneRock> rocks_around(const glm::vec3& point, std::vector<thwack::SceneRock> rocks) {
    constexpr std::ptrdiff_t enough = 5000;
    if (std::ssize(rocks) > enough) {
        std::ranges::nth_element(rocks, rocks.begin() + enough, {},
                                 [&](const thwack::SceneRock& rock) { return glm::distance(rock.position, point); });
        rocks.resize(enough);
    }
    return rocks;
}

class Flight {
public:
    explicit Flight(const thwack::Scene& scene)
        : rocks_(rocks_around(player_position(scene), scene.rocks)), hits_on_(rocks_.size()),
          magazine_(std::min<std::size_t>(250, 30 * rocks_.size())) {
        index_.update(rocks_);
        ship().position = clear_of_rocks(player_position(scene), index_.boxes());
    }

    void run() {
        const glm::dvec3 start = ship().position;
        std::printf("\nA ship sets out from (%.0f, %.0f, %.0f) with %s.\n", start.x, start.y, start.z,
                    counted(magazine_, "round").c_str());
        while (ship().alive && tick_ < time_limit * ticks_per_second) {
            ++tick_;
            steer();
            move();
            collide();
        }
        if (ship().alive) std::printf("  %5.1f s  it gives up, having rammed nothing\n", seconds());
        std::printf("It flew %.0f units and fired %s, which made %s and destroyed %s.\n", static_cast<double>(flown_),
                    counted(fired_, "round").c_str(), counted(hits_, "hit").c_str(),
                    counted(destroyed_, "rock").c_str());
    }

private:
    Ship& ship() { return ships_.front(); }
    [[nodiscard]] double seconds() const { return static_cast<double>(tick_) / ticks_per_second; }

    /// Heads for the nearest rock, and fires at it.
    void steer() {
        const auto nearest = index_.boxes().nearest(ship().position, anywhere);
        if (!nearest) return;
        const glm::vec3 heading = heading_of(rocks_[nearest->index].position - ship().position);
        const bool armed = fired_ < magazine_;
        if (!armed || nearest->distance > standoff) {
            const glm::vec3 before = ship().position;
            ship().position += heading * (ship_speed * dt);
            flown_ += glm::distance(before, ship().position);
        }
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
        for (thwack::SceneRock& rock : rocks_) drift(rock, dt);
    }

    void collide() {
        index_.update(rocks_);
        hits_ += thwack::shoot(index_, bullets_, dt, [&](const thwack::BulletHit& hit) {
            thwack::apply_hit(hit, rocks_[hit.rock]);
            bullets_[hit.bullet].alive = false;
            ++hits_on_[hit.rock];
            if (!hit.destroyed) return;
            ++destroyed_;
            report("it destroys", hit.rock);
        });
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
    std::vector<std::size_t> hits_on_;
    std::vector<Ship> ships_{Ship{}};
    std::vector<Bullet> bullets_;
    thwack::RockIndex index_;

    std::size_t magazine_;
    std::size_t fired_ = 0;
    std::size_t hits_ = 0;
    std::size_t destroyed_ = 0;
    float flown_ = 0;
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
