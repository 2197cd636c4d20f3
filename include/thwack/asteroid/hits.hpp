// What `shoot`, `blast`, `bullet_hit` and `ram` report, and the marks that those hits leave on a rock's surface.
#pragma once

#include "thwack/asteroid/asteroid.hpp"
#include "thwack/core/id.hpp"

#include <string_view>

namespace thwack {

/// Where a hit disturbed a rock, and how hard.
template <Scalar T>
struct BasicRipple {
    Vec3<T> point{0, 0, 0}; ///< In the rock's frame, so that it turns with the rock.
    T strength = 0;         ///< 1 for a bullet, 4 for a ram.

    THWACK_INLINE friend bool operator==(const BasicRipple&, const BasicRipple&) = default;
};

/// A rock's latest eight ripples, oldest first. It is for show only: keep it beside the rock, and out of saves.
template <Scalar T>
class BasicRipples {
public:
    /// A ripple and its time.
    struct Entry {
        BasicRipple<T> ripple{}; ///< As it was added.
        double time = 0;         ///< When it was added, on the game's clock.

        THWACK_INLINE friend bool operator==(const Entry&, const Entry&) = default;
    };

    /// The most ripples that it holds.
    static constexpr std::size_t capacity = 8;

    /// Adds a ripple, and drops the oldest if there were eight.
    THWACK_INLINE constexpr void add(const BasicRipple<T>& ripple, double time) noexcept {
        const Entry entry{ripple, time};
        if (size_ == capacity) {
            for (std::size_t i = 1; i < capacity; ++i) entries_[i - 1] = entries_[i];
            --size_;
        }
        entries_[size_++] = entry;
    }

    /// How many ripples it holds.
    [[nodiscard]] constexpr std::size_t size() const noexcept { return size_; }
    /// Whether it holds none.
    [[nodiscard]] constexpr bool empty() const noexcept { return size_ == 0; }
    /// The oldest entry.
    [[nodiscard]] constexpr const Entry* begin() const noexcept { return entries_.data(); }
    /// Just past the newest entry.
    [[nodiscard]] constexpr const Entry* end() const noexcept { return entries_.data() + size_; }

    THWACK_INLINE friend bool operator==(const BasicRipples&, const BasicRipples&) = default;

private:
    std::array<Entry, capacity> entries_{};
    std::size_t size_ = 0;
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
