// Levels such as games build, in space or in the plane, in any unit and at any distance from the origin.
#pragma once

#include "thwack/geometry.hpp"
#include "thwack/movement.hpp"

#include "support/test.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <vector>

namespace test {

template <int N = 3, class T = float>
thwack::BasicShapeIndex<T, N> index_of(const std::vector<thwack::BasicCollider<T, N>>& colliders) {
    thwack::BasicShapeIndex<T, N> index;
    REQUIRE(index.update(colliders) == 0);
    return index;
}

/// Maps a level's own coordinates, in metres with +y up, to the world's. The plane keeps x and y.
template <int N, class T>
struct Site {
    using Vector = glm::vec<N, T>;
    using Shape = thwack::BasicShape<T, N>;

    double unit = 1;
    glm::dvec3 origin{0};
    double roll = 0, pitch = 0; ///< About z, and then in space about x.

    static Site any(Dice& dice, bool may_turn) {
        Site site{std::array{1.0, 1.0, 16.0, 100.0, 0.1}.at(dice.below(5))};
        if (dice.one_in(2)) site.origin = glm::dvec3(1, -1, 1) * (10'000 * std::min(site.unit, 1.0));
        if (may_turn && dice.one_in(2)) site.roll = dice.between(-3, 3), site.pitch = dice.between(-3, 3);
        return site;
    }

    [[nodiscard]] glm::dquat turn(double tilt = 0) const {
        return glm::angleAxis(N == 3 ? pitch : 0, glm::dvec3(1, 0, 0)) *
               glm::angleAxis(roll + tilt, glm::dvec3(0, 0, 1));
    }
    [[nodiscard]] Vector vector(const glm::dvec3& v) const { return Vector(turn() * v * unit); }
    [[nodiscard]] Vector point(const glm::dvec3& p) const { return Vector(origin + turn() * p * unit); }

    [[nodiscard]] glm::dvec3 local_vector(const Vector& v) const {
        return glm::conjugate(turn()) * glm::dvec3(v[0], v[1], N == 3 ? v[N - 1] : 0) / unit;
    }
    [[nodiscard]] glm::dvec3 local_point(const Vector& p) const {
        return local_vector(p) - local_vector(Vector(origin));
    }

    /// What rounding a position, and the skin, may add up to, in metres.
    [[nodiscard]] double tolerance() const {
        return (std::abs(origin.x) / unit + 50) * (std::same_as<T, float> ? 2e-6 : 1e-8);
    }

    [[nodiscard]] Shape box(const Vector& center, const glm::dvec3& half, double tilt = 0) const {
        if constexpr (N == 2) {
            return thwack::BasicRect<T>{center, Vector(half * unit), static_cast<T>(roll + tilt)};
        } else {
            return thwack::BasicBox<T>{center, Vector(half * unit), thwack::Quat<T>(turn(tilt))};
        }
    }

    /// Kind 0 is a ball, 1 a box, and 2 an upright capsule, or a tall box in the plane.
    [[nodiscard]] Shape body(std::size_t kind, const Vector& center, double radius, double half_height) const {
        const auto size = static_cast<T>(radius * unit);
        if (kind == 1 || (kind == 2 && N == 2)) return box(center, {radius, kind == 1 ? radius : half_height, radius});
        if constexpr (N == 2) {
            return thwack::BasicCircle<T>{center, size};
        } else {
            const Vector arm = vector({0, half_height - radius, 0});
            if (kind == 0) return thwack::BasicSphere<T>{center, size};
            return thwack::BasicCapsule<T>{center - arm, center + arm, size};
        }
    }
};

} // namespace test
