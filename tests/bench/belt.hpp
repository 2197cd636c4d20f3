// The world of the index's benchmarks: drifting, spinning rocks, and bullets among them.
#pragma once

#include "thwack/asteroid.hpp"

#include "support/dice.hpp"

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <cstdint>
#include <vector>

namespace bench {

inline constexpr float tick = 1.0F / 60;

struct BeltRock {
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    glm::vec3 velocity, spin;
    std::uint32_t id;
};

struct BeltBullet {
    glm::vec3 from, to;
};

/// What became of one bullet.
struct Outcome {
    static constexpr std::uint32_t miss = ~0U;
    std::uint32_t rock = miss;
    float t = 1;
    glm::vec3 normal{};
};

struct BeltSpec {
    std::size_t rocks = 10'000, bullets = 20'000;
    float bullet_length = 30, top_speed = 20;
    std::size_t clusters = 1;                   ///< A million units apart.
    bool wide_sizes = false;                    ///< Radii from 0.36 to 360, and not a field's 40 to 360.
    std::size_t replaced = 0, teleported = 0;   ///< Rocks a frame.
    float stray_radius = 0, stray_distance = 0; ///< Of one more rock, if it has a radius.
};

/// The rocks' boxes fill 15 % of a shell whose inner radius is a third of its outer, flattened to 0.55.
class Belt {
public:
    std::vector<BeltRock> rocks;
    std::vector<BeltBullet> bullets;

    explicit Belt(const BeltSpec& spec) : spec_(spec) {
        double volume = 0;
        for (std::size_t i = 0; i < spec.rocks; ++i) {
            const glm::dvec3 half(rocks.emplace_back(new_rock()).asteroid.half_extents);
            volume += 8 * half.x * half.y * half.z;
        }
        const double unit_shell = 4 * glm::pi<double>() / 3 * (1 - 1.0 / 27) * 0.55;
        outer_ = std::cbrt(volume / 0.15 / unit_shell / static_cast<double>(spec.clusters));
        for (BeltRock& rock : rocks) rock.position = somewhere();
        if (spec.stray_radius > 0) {
            rocks[0].position = {-spec.stray_distance, 0, 0};
            rocks[0].asteroid = thwack::make_asteroid(spec.stray_radius);
        }
        for (std::size_t i = 0; i < spec.bullets; ++i) bullets.push_back(new_bullet());
    }

    glm::vec3 somewhere() {
        const double cluster = 1e6 * static_cast<double>(dice_.below(spec_.clusters));
        const double distance = outer_ * std::cbrt(dice_.between(1.0 / 27, 1));
        return glm::vec3(dice_.direction() * glm::dvec3(1, 0.55, 1) * distance + glm::dvec3(cluster, 0, 0));
    }

    void move_rocks() {
        for (BeltRock& rock : rocks) {
            rock.position += rock.velocity * tick;
            rock.orientation = glm::normalize(glm::quat(1, rock.spin * (tick / 2)) * rock.orientation);
        }
        for (std::size_t i = 0; i < spec_.teleported; ++i) rocks[dice_.below(rocks.size())].position = somewhere();
        for (std::size_t i = 0; i < spec_.replaced; ++i) {
            rocks[dice_.below(rocks.size())] = rocks.back();
            rocks.pop_back();
        }
        for (std::size_t i = 0; i < spec_.replaced; ++i) rocks.emplace_back(new_rock()).position = somewhere();
    }

    /// A bullet flies on until it hits, or for about 1,000 units. Then another takes its place.
    void move_bullets(const std::vector<Outcome>& outcomes) {
        for (std::size_t i = 0; i < bullets.size(); ++i) {
            const auto [from, to] = bullets[i];
            const bool done = outcomes[i].rock != Outcome::miss || dice_.between<float>(0, 1000) < spec_.bullet_length;
            bullets[i] = done ? new_bullet() : BeltBullet{to, to + (to - from)};
        }
    }

private:
    BeltRock new_rock() {
        const auto u = dice_.between<float>(0, 1);
        const float radius = spec_.wide_sizes ? dice_.scale<float>(0.36, 360) : 40 + u * u * 320;
        const auto speed = dice_.between<float>(0, static_cast<double>(spec_.top_speed));
        const auto turn_rate = dice_.between<float>(0, 0.5);
        const glm::vec3 stretch = dice_.in_cube<float>(0.4) + 1.0F;
        return {{},
                dice_.orientation<float>(),
                thwack::make_asteroid(radius, stretch * (3 * radius / (stretch.x + stretch.y + stretch.z))),
                dice_.direction<float>() * speed,
                dice_.direction<float>() * turn_rate,
                ++ids_};
    }

    BeltBullet new_bullet() {
        const glm::vec3 from = somewhere();
        return {from, from + dice_.direction<float>() * spec_.bullet_length};
    }

    BeltSpec spec_;
    test::Dice dice_{1};
    double outer_ = 0;
    std::uint32_t ids_ = 0;
};

/// The peers' test of one rock: a slab test in float, with no branch but the last and no input checks.
/// It improves `best` if this rock is nearer.
inline bool test_rock(const BeltRock& rock, std::uint32_t index, const BeltBullet& bullet, Outcome& best) {
    const glm::mat3 axes = glm::mat3_cast(rock.orientation);
    const glm::vec3 from = (bullet.from - rock.position) * axes;
    const glm::vec3 per_unit = 1.0F / ((bullet.to - bullet.from) * axes);
    const glm::vec3 middle = -from * per_unit;
    const glm::vec3 half = rock.asteroid.half_extents * glm::abs(per_unit);
    const glm::vec3 in = middle - half;
    const glm::vec3 out = middle + half;
    const float enter = std::max(std::max(in.x, in.y), std::max(in.z, 0.0F));
    const float leave = std::min(std::min(out.x, out.y), std::min(out.z, best.t));
    if (enter > leave || (enter == best.t && index > best.rock)) return false;
    const int face = enter == in.x ? 0 : (enter == in.y ? 1 : 2);
    best = {index, enter, axes[face] * std::copysign(1.0F, from[face])};
    return true;
}

} // namespace bench
