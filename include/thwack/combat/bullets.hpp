// A ready-made bullet, and what `shoot` reports of its hit on a shape.
#pragma once

#include "thwack/core/members.hpp"
#include "thwack/geometry/shapes.hpp"

namespace thwack {

/// A bullet's flight in one tick, for a projection to return.
template <Scalar T, int N = 3>
struct BasicProjectile {
    VecN<N, T> from{T{0}};                   ///< Where it was at the start of the tick.
    VecN<N, T> to{T{0}};                     ///< Where it is at the end.
    T radius = 0;                            ///< Zero is a ray.
    Id id{};                                 ///< Comes back in hits.
    Id shooter_id{};                         ///< It never hits a shape that has this id, unless that is a rock.
    std::uint32_t mask = detail::all_layers; ///< It hits only the shapes whose `layers` share a bit with this.
    bool alive = true;                       ///< A dead bullet hits nothing.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return BasicSweptSphere<T, N>{from, to, radius}.validity();
    }
    THWACK_INLINE friend bool operator==(const BasicProjectile&, const BasicProjectile&) = default;
};

/// A bullet's hit on a shape.
template <Scalar T, int N = 3>
struct BasicTargetHit {
    std::size_t bullet = 0;           ///< The bullet's index in its range.
    std::size_t target = 0;           ///< The shape's index in the range of the latest `update`.
    std::uint64_t bullet_id = no_id;  ///< The bullet's `id`.
    std::uint64_t shooter_id = no_id; ///< The bullet's `shooter_id`.
    std::uint64_t target_id = no_id;  ///< The shape's `id`.
    T t = 0;                          ///< The fraction of the shot flown.
    VecN<N, T> point{T{0}};           ///< On the shape where it ends the tick; the shot's start when `started_inside`.
    VecN<N, T> normal{T{0}};          ///< A unit vector out of the shape.
    VecN<N, T> direction{T{0}};       ///< The bullet's, as a unit vector; -normal if it is still.
    bool started_inside = false;      ///< The shot began inside or touching, and t is 0.

    THWACK_INLINE friend bool operator==(const BasicTargetHit&, const BasicTargetHit&) = default;
};

// clang-format off
template <Scalar T> using BasicProjectile2D = BasicProjectile<T, 2>; ///< A `Projectile` in the plane.
template <Scalar T> using BasicTargetHit2D = BasicTargetHit<T, 2>;   ///< A `TargetHit` in the plane.
// clang-format on

using Projectile = BasicProjectile<float>;
using Projectile2D = BasicProjectile2D<float>;
using TargetHit = BasicTargetHit<float>;
using TargetHit2D = BasicTargetHit2D<float>;

} // namespace thwack
