// The rules by which rocks meet bullets and ships, and a ready-made rock and ship for a projection to return.
#pragma once

#include "thwack/asteroid/asteroid.hpp"
#include "thwack/core/id.hpp"

namespace thwack {

/// The settings of `shoot`, `ram`, `blast` and `bullet_hit`. Under invalid rules nothing is hit.
/// `{.sample_steps = 8, .exact_ships = false, .follow_motion = false}` gives the spec's approximations.
template <Scalar T>
struct BasicRockRules {
    BasicWear<T> wear{};       ///< How fast a rock shrinks, and when it is destroyed.
    T push = 4;                ///< A hit adds push / radius to the rock's speed, in units a second.
    T spin = T{0.5};           ///< A hit adds spin * lever arm / radius^2 to its spin, in radians a second.
    int sample_steps = 0;      ///< 0 casts each shot exactly. 1 to 1024 samples a ray as `sweep_sample` does.
    bool exact_ships = true;   ///< If false, a ship is tested with `in_grown_box`.
    bool follow_motion = true; ///< If false, rocks and ships are tested only where they end the tick.
    T rounding = 0;            ///< From 0 to 1: the radius of a rock's edges, over its least half extent.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        using namespace detail;
        return wear.validity() & number<"push">(push) & number<"spin">(spin) &
               rule<"sample_steps", " is not from 0 to 1024">(sample_steps >= 0 && sample_steps <= 1024) &
               non_negative<"rounding">(rounding) & rule<"rounding", " is above 1">(rounding <= 1) &
               rule<"sample_steps", " cannot be set beside rounding">(sample_steps == 0 || rounding == 0);
    }
    THWACK_INLINE friend bool operator==(const BasicRockRules&, const BasicRockRules&) = default;
};

/// A rock, for a projection to return.
template <Scalar T>
struct BasicRock {
    Vec3<T> position{0, 0, 0};          ///< Its centre at the end of the tick.
    Quat<T> orientation{1, Vec3<T>(0)}; ///< At the end of the tick.
    BasicAsteroid<T> asteroid{};        ///< Its size.
    Vec3<T> velocity{0, 0, 0};          ///< Units a second.
    Vec3<T> spin{0, 0, 0};              ///< Radians a second, about the world's axes.
    Id id{};                            ///< Comes back in hits.
    bool alive = true;                  ///< A dead rock stops nothing.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::number<"position">(position) & detail::number<"orientation">(orientation) & asteroid.validity() &
               detail::number<"velocity">(velocity) & detail::number<"spin">(spin);
    }
    THWACK_INLINE friend bool operator==(const BasicRock&, const BasicRock&) = default;
};

/// A ship, for a projection to return.
template <Scalar T>
struct BasicShip {
    Vec3<T> position{0, 0, 0}; ///< Its centre at the end of the tick.
    T radius = 0;              ///< This ship is a sphere.
    Vec3<T> velocity{0, 0, 0}; ///< Units a second.
    Id id{};                   ///< Comes back in hits.
    bool alive = true;         ///< A dead ship rams nothing.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return detail::number<"position">(position) & detail::non_negative<"radius">(radius) &
               detail::number<"velocity">(velocity);
    }
    THWACK_INLINE friend bool operator==(const BasicShip&, const BasicShip&) = default;
};

using RockRules = BasicRockRules<float>;
using Rock = BasicRock<float>;
using Ship = BasicShip<float>;

} // namespace thwack
