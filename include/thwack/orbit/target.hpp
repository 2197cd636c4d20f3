// What a swing reads of an enemy, and what it reports.
#pragma once

#include "thwack/core/members.hpp"
#include "thwack/core/validity.hpp"

#include <cstddef>
#include <cstdint>

namespace thwack {

/// An enemy cannot be hit for this many seconds after it spawns.
inline constexpr double spawn_grace = 0.15;

/// An enemy, for a projection to return. The defaults make it hittable; the id must be given.
template <Scalar T>
struct BasicTarget {
    RequiredId id;                    ///< Unique among all the lists that one swing strikes.
    Vec2<T> position{0, 0};           ///< At the end of the tick.
    T radius = 0;                     ///< Zero is a point.
    Vec2<T> velocity{0, 0};           ///< In units a second. Its path through the tick is traced back along it.
    bool alive = true;                ///< It is skipped unless this is set.
    bool lag_frozen = false;          ///< It is skipped if this is set.
    bool dying = false;               ///< It is skipped if this is set.
    T spawn_age = detail::largest<T>; ///< Seconds since it appeared, at the end of the tick.

    /// For `why_invalid`.
    [[nodiscard]] THWACK_INLINE detail::Validity validity() const noexcept {
        return detail::number<"position">(position) & detail::non_negative<"radius">(radius) &
               detail::number<"velocity">(velocity) & detail::number<"spawn_age">(spawn_age) &
               detail::rule<"id", " is no_id">(id != no_id);
    }
};

/// One blade's hit on one enemy.
template <Scalar T>
struct BasicBladeHit {
    std::size_t index = 0;   ///< The enemy's index in its list.
    std::uint64_t id = 0;    ///< The enemy's id.
    int blade = 0;           ///< Which blade, from 0.
    double time = 0;         ///< The swing's age at the hit, in seconds.
    Vec2<T> spark{0, 0};     ///< On the blade at that time: a spoke's `spark_point`, or the nearest point.
    Vec2<T> direction{0, 0}; ///< A unit vector from the pivot to the enemy; along the blade if they coincide.
    Vec2<T> tangent{0, 0};   ///< A unit vector perpendicular to `direction`, the way the blade moves.

    THWACK_INLINE friend bool operator==(const BasicBladeHit&, const BasicBladeHit&) = default;
};

using Target = BasicTarget<float>;
using BladeHit = BasicBladeHit<float>;

/// The spec's alive && !lag_frozen && !dying && spawn_age >= spawn_grace. A missing member counts as hittable.
template <GameStruct E>
[[nodiscard]] THWACK_API constexpr bool is_hittable(const E& enemy) noexcept {
    return detail::is_alive(enemy) && !detail::is_lag_frozen(enemy) && !detail::is_dying(enemy) &&
           detail::spawn_age_of<double>(enemy) >= spawn_grace;
}

} // namespace thwack
