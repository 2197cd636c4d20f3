// A firing range for the rock passes' tests.
#pragma once

#include "thwack/asteroid.hpp"

#include <vector>

namespace test {

template <class T>
thwack::BasicRock<T> cube_at(const thwack::Vec3<T>& position, double radius = 10) {
    return {.position = position, .asteroid = thwack::make_asteroid(static_cast<T>(radius))};
}

template <class T>
struct FiringRange {
    std::vector<thwack::BasicRock<T>> rocks;
    thwack::BasicRockIndex<T> index;

    explicit FiringRange(std::vector<thwack::BasicRock<T>> placed, const thwack::BasicRockRules<T>& rules = {})
        : rocks(std::move(placed)), index(rules) {
        index.update(rocks);
    }

    std::vector<thwack::BasicBulletHit<T>> shoot(const std::vector<thwack::BasicProjectile<T>>& shots, double dt = 1) {
        std::vector<thwack::BasicBulletHit<T>> hits;
        thwack::shoot(index, shots, dt, [&](const auto& hit) { hits.push_back(hit); });
        return hits;
    }

    [[nodiscard]] std::vector<thwack::BasicRamHit<T>> ram(const std::vector<thwack::BasicShip<T>>& ships,
                                                          double dt = 1) const {
        std::vector<thwack::BasicRamHit<T>> hits;
        thwack::ram(index, ships, dt, [&](const auto& hit) { hits.push_back(hit); });
        return hits;
    }
};

} // namespace test
