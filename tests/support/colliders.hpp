// A landscape's rocks as mixed solids on layers, and its paths as projectiles, in space or flattened into the plane.
#pragma once

#include "thwack/combat/bullets.hpp"
#include "thwack/index/shape_index.hpp"

#include "support/landscape.hpp"

#include <vector>

namespace test {

/// The plane is the landscape's ground: x and z.
template <int N, class T>
glm::vec<N, T> flattened(const thwack::Vec3<T>& v) {
    if constexpr (N == 2) {
        return {v.x, v.z};
    } else {
        return v;
    }
}

/// The rock's id picks the kind of solid, which about fills its box.
template <int N, class T>
auto shape_like(const thwack::BasicRock<T>& rock) {
    const thwack::Vec3<T> center = rock.position, half = rock.asteroid.half_extents;
    const T least = std::min({half.x, half.y, half.z});
    const std::uint64_t kind = rock.id % 4;
    if constexpr (N == 2) {
        using Shape = thwack::BasicShape2D<T>;
        const thwack::Vec2<T> middle = flattened<2>(center), arm = flattened<2>(rock.orientation * half);
        if (kind == 0) return Shape(thwack::BasicCircle<T>{middle, least});
        if (kind == 1) return Shape(thwack::BasicCapsule2D<T>{middle - arm, middle + arm, least / 2});
        return Shape(thwack::BasicRect<T>{middle, flattened<2>(half), rock.orientation.y * 3});
    } else {
        using Shape = thwack::BasicShape<T>;
        const thwack::Vec3<T> arm = rock.orientation * thwack::Vec3<T>(half.x, 0, 0);
        if (kind == 0) return Shape(thwack::BasicSphere<T>{center, least});
        if (kind == 1) return Shape(thwack::BasicCapsule<T>{center - arm, center + arm, least / 2});
        if (kind == 2) return Shape(thwack::BasicRoundedBox<T>{center, half, rock.orientation, least / 2});
        return Shape(thwack::BasicBox<T>{center, half, rock.orientation});
    }
}

/// Each is on any of three layers, or on none.
template <int N, class T>
std::vector<thwack::BasicCollider<T, N>> colliders_like(const std::vector<thwack::BasicRock<T>>& rocks) {
    std::vector<thwack::BasicCollider<T, N>> colliders;
    colliders.reserve(rocks.size());
    for (const thwack::BasicRock<T>& rock : rocks) {
        const auto layers = static_cast<std::uint32_t>(rock.id / 4 % 8);
        colliders.push_back({shape_like<N>(rock), flattened<N>(rock.velocity), rock.id, layers, rock.alive});
    }
    return colliders;
}

/// A few are dead or invalid. Many have a mask, or were fired by one of the landscape's first rocks.
template <int N, class T>
std::vector<thwack::BasicProjectile<T, N>> projectiles_through(Landscape<T>& land, std::size_t count) {
    std::vector<thwack::BasicProjectile<T, N>> projectiles;
    for (const auto& [from, to, radius, alive] : land.volley(count)) {
        const std::size_t shooter = land.dice.below(land.rocks.size());
        const auto mask = static_cast<std::uint32_t>(land.dice.one_in(2) ? land.dice.below(8) : ~0U);
        projectiles.push_back(
            {flattened<N>(from), flattened<N>(to), radius, projectiles.size() + 1, shooter, mask, alive});
    }
    return projectiles;
}

} // namespace test
