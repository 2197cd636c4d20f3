// What the calls on rocks take and give: the rules, a ready-made rock and ship, the hits, and their ripples.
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

/// Where a hit disturbed a rock, and how hard.
template <Scalar T>
struct BasicRipple {
    Vec3<T> point{0, 0, 0}; ///< In the rock's frame, so that it turns with the rock.
    T strength = 0;         ///< 1 for a bullet, 4 for a ram.

    THWACK_INLINE friend bool operator==(const BasicRipple&, const BasicRipple&) = default;
};

/// A ripple and its time.
template <Scalar T>
struct BasicTimedRipple {
    BasicRipple<T> ripple{}; ///< As it was added.
    double time = 0;         ///< When it was added, on the game's clock.

    THWACK_INLINE friend bool operator==(const BasicTimedRipple&, const BasicTimedRipple&) = default;
};

/// A rock's latest eight ripples, oldest first. It is for show only: keep it beside the rock, and out of saves.
template <Scalar T>
struct BasicRipples : ShortList<BasicTimedRipple<T>, 8> {
    using Entry = BasicTimedRipple<T>; ///< What it holds.

    /// Adds a ripple, and drops the oldest if there were eight.
    THWACK_INLINE constexpr void add(BasicRipple<T> ripple, double time) noexcept {
        for (std::size_t i = 1; this->count == 8 && i < 8; ++i) this->values[i - 1] = this->values[i];
        BasicRipples::ShortList::add({ripple, time});
    }
};

/// A bullet's hit on a rock, and all that follows from it. `apply_hit` writes it to the game's rock.
template <Scalar T>
struct BasicBulletHit {
    static constexpr std::string_view part = "asteroid"; ///< For a game whose hit events name a part.
    static constexpr int part_hp = 9999;                 ///< For the same events. Rocks wear by size, not by points.

    std::size_t bullet = 0;           ///< The bullet's index in its range.
    std::size_t rock = 0;             ///< The rock's index in the range of the latest `update`.
    std::uint64_t bullet_id = no_id;  ///< The bullet's `id`.
    std::uint64_t shooter_id = no_id; ///< The bullet's `shooter_id`.
    std::uint64_t target_id = no_id;  ///< The rock's `id`.
    T t = 0;                          ///< The fraction of the shot flown, to compare with hits on other things.
    Vec3<T> point{0, 0, 0};           ///< On the rock where it ends the tick, in world space.
    Vec3<T> normal{0, 0, 0};          ///< A unit vector out of the rock.
    Vec3<T> direction{0, 0, 0};       ///< The bullet's, as a unit vector; -normal if it is still.
    BasicAsteroid<T> asteroid{};      ///< The rock's size after the hit.
    bool destroyed = false;           ///< Whether the hit left the rock spent.
    Vec3<T> push{0, 0, 0};            ///< To add to the rock's velocity, in units a second.
    Vec3<T> spin{0, 0, 0};            ///< To add to its spin, in radians a second about the world's axes.
    BasicRipple<T> ripple{};          ///< For the rock's `Ripples`.
    T wear = 0;                       ///< The length that the hit takes off the rock's radius.
    T floor = 0; ///< The rules' `Wear::floor`, by which `apply_hit` tells whether the game's rock is spent.

    THWACK_INLINE friend bool operator==(const BasicBulletHit&, const BasicBulletHit&) = default;
};

/// A ship's collision with a rock.
template <Scalar T>
struct BasicRamHit {
    std::size_t ship = 0;          ///< The ship's index in its range.
    std::size_t rock = 0;          ///< The rock's index in the range of the latest `update`.
    std::uint64_t ship_id = no_id; ///< The ship's `id`.
    std::uint64_t rock_id = no_id; ///< The rock's `id`.
    Vec3<T> point{0, 0, 0};        ///< The rock's point that the ship touched, where the rock ends the tick.
    Vec3<T> normal{0, 0, 0};       ///< A unit vector out of the rock.
    BasicRipple<T> ripple{};       ///< For the rock's `Ripples`.
    T t = 1;                       ///< The fraction of the tick gone at contact. Always 1 without `follow_motion`.

    THWACK_INLINE friend bool operator==(const BasicRamHit&, const BasicRamHit&) = default;
};

using Ripple = BasicRipple<float>;
using Ripples = BasicRipples<float>;
using BulletHit = BasicBulletHit<float>;
using RamHit = BasicRamHit<float>;

} // namespace thwack
