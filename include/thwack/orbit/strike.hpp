// What a swing's blades meet in the latest tick: enemies, and bullets.
#pragma once

#include "thwack/combat/shoot.hpp"
#include "thwack/orbit/detail/blade_targets.hpp"
#include "thwack/orbit/detail/strike_pass.hpp"

namespace thwack {

/// A callable that takes the hits of a swing of precision `T`.
template <class F, class T>
concept BladeHitCallback = std::invocable<F&, const BasicBladeHit<T>&>;

/// Calls `on_hit(const BladeHit&)` for each hit of the latest tick, and returns how many counted. A blade hits an enemy
/// that `is_hittable` at the instant that they touch, and again after each cooldown. Under `Timing::per_tick`, spoke k
/// hits by the spec's test instead:
///
///     is_hittable(enemy) && in_wedge(blade_wedge(swing, ship, k), enemy) && !is_cooling(age, last_hit, cooldown)
///
/// Hits come enemy by enemy, and for one enemy by time, then blade. They stop if the callback makes it unhittable.
/// `Reaction::ignore` starts no cooldown, and `Reaction::stop` ends the call. A tick may strike any number of lists.
/// `ship` is a 2D vector or a struct. It and the enemies are followed back from `previous_position`, or along
/// `velocity`. The ship may be in the list: what has its `id` and its position is never hit.
template <Scalar T, GameStruct S = Vec2<T>, Range R, Callback F, ElementFunction<R> P = std::identity>
THWACK_API std::size_t strike(BasicSwing<T>& swing, const S& ship, R&& enemies, F&& on_hit, P projection = {}) {
    static_assert(BladeHitCallback<F, T>, "thwack: write strike's callback as [](const thwack::BladeHit& hit) {}, or "
                                          "with a BasicBladeHit<double> for a double swing");
    using namespace detail;
    const double dt = swing.dt;
    const Vec2<T> pivot = detail::pivot_of<T>(ship);
    const Vec2d velocity = detail::velocity_in_tick(ship, pivot, dt);
    if (swing.blades == 0 || !check_input(validate_on(swing, pivot, velocity), "strike")) return 0;

    StrikePass<T> pass(swing, pivot, velocity, HasPreviousPosition<EntityOf<R, P>>);
    if (pass.is_over()) return 0;
    // Games number each list from 0, so an id alone does not show that an enemy is the ship.
    std::uint64_t ship_id = no_id;
    if constexpr (HasId<S>) ship_id = detail::id_of(ship);
    const auto read = [](const auto& enemy, EnemyBounds<T>& copy) THWACK_INLINE_LAMBDA {
        const auto [center, radius] = detail::circle_of<T>(enemy);
        copy = {center, radius, detail::pace_of<T>(enemy), detail::id_of(enemy)};
    };
    const auto visit = [&](std::size_t first, const auto* block, std::size_t count, auto element_at) {
        // The callback may change or free an enemy, so it is read afresh through its element. A null one is dead.
        const auto target_at = [&](std::size_t i) THWACK_INLINE_LAMBDA {
            Enemy target{.id = no_id, .alive = false};
            auto&& element = element_at(i);
            const auto keep = [&](const auto& enemy) THWACK_INLINE_LAMBDA { target = detail::target_of<T>(enemy, dt); };
            detail::visit_entity(element, projection, keep);
            if (same_entity(target.id, ship_id) && target.position == Vec2d(pivot)) target.alive = false;
            return target;
        };
        return pass.strike_block(first, block, count, target_at, on_hit);
    };
    if constexpr (BladeHitCallback<F, T>) detail::for_each_block<EnemyBounds<T>>(enemies, projection, read, visit);
    return pass.hits.count;
}

/// A shield, or any swing's blades, as targets for `shoot`. They turn about `ship` as in the latest `advance`, and have
/// its `layers`, `id` and `alive`: so they let through its own bullets, and those whose `mask` leaves it out. There are
/// no cooldowns. `on_block` takes a `TargetHit2D`, whose `target` is the blade.
template <Scalar T, class Ship = Vec2<T>, Callback OnBlock>
    requires GameStruct<std::remove_cvref_t<Ship>>
[[nodiscard]] THWACK_API auto against(const BasicSwing<T>& shield, Ship&& ship, OnBlock&& on_block) {
    return detail::BladeTargets<T, Ship, OnBlock>{shield, std::forward<Ship>(ship), std::forward<OnBlock>(on_block)};
}

} // namespace thwack
