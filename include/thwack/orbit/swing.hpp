// One firing of an orbit weapon: its clock, where its blades are, and what it reads of an enemy and reports.
#pragma once

#include "thwack/orbit/detail/motion.hpp"

#include <tuple>

namespace thwack {

/// All the state of a swing, as plain data. A default one has no blades, and is finished.
template <Scalar T>
struct BasicSwing {
    T orbit_radius = 0;                 ///< From the pivot to a blade's tip.
    T orbit_speed = 0;                  ///< Full speed, in radians a second. Negative is clockwise.
    T blade_size = 0;                   ///< Added to a blade's reach and to each of its sides.
    T contact_cooldown = 0;             ///< Seconds before one blade may hit one enemy again.
    T tip_extension = 0;                ///< Added to a spoke's reach.
    Timing timing = Timing::continuous; ///< When hits happen.
    int blades = 0;                     ///< The number of blades.
    double aim = 0;                     ///< The angle that blade 0 started at, in radians.

    double previous_age = 0; ///< Seconds from firing to the start of the latest tick.
    double age = 0;          ///< Seconds from firing to the end of that tick. Both stop when it finishes.
    double dt = 0;           ///< That tick's whole length in seconds; -1 if `advance` was given an invalid one.

    HitCooldowns cooldowns{}; ///< The attacker is the blade. `advance` keeps their cooldown at `contact_cooldown`.

    std::optional<T> arc{};     ///< The radians that it turns. If empty, the spec's 1.061125 turns.
    Ramp ramp = Ramp::whip;     ///< How it gets up to speed.
    bool loop = false;          ///< Whether it carries on past its arc, for ever.
    Blade blade = Blade::spoke; ///< The shape of each blade.
    T inner_radius = 0;         ///< Where a spoke or a shield begins.
    T width = 0;                ///< A shield's width, in radians.

    double speed_scale = 1; ///< What `set_speed_scale` has asked of the next tick.
    SwingClock clock{};     ///< The speed scale of the latest tick, and what earlier ones have added up to.

    /// The directions of a tick's wedges, which its first `strike` leaves for the next. It is no part of the state.
    struct {
        std::array<double, 12> inputs;             ///< The members of the swing that they were computed from.
        Vec2<T> edge;                              ///< `WedgeFrame::edge`.
        std::array<Vec2<T>, max_blades> bisectors; ///< Of each blade's wedge.
    } cache{};

    /// For `why_invalid`. A finished swing may be valid.
    [[nodiscard]] THWACK_INLINE detail::Validity validity() const noexcept {
        return detail::validate_motion(*this) &
               detail::rule<"dt", " was NaN, infinite or negative">(detail::non_negative<"dt">(dt).valid);
    }

    THWACK_INLINE friend bool operator==(const BasicSwing& a, const BasicSwing& b) noexcept {
        const auto state = [](const BasicSwing& s) THWACK_INLINE_LAMBDA {
            return std::tie(s.orbit_radius, s.orbit_speed, s.blade_size, s.contact_cooldown, s.tip_extension, s.timing,
                            s.blades, s.aim, s.previous_age, s.age, s.dt, detail::PairTable::of(s.cooldowns), s.arc,
                            s.ramp, s.loop, s.blade, s.inner_radius, s.width, s.speed_scale, s.clock);
        };
        return state(a) == state(b);
    }
};

using Swing = BasicSwing<float>;

/// Restarts `swing` as `fire` would start it, and keeps its storage.
template <Scalar T, Scalar W, std::integral L = int, Number A = int>
THWACK_API void refire(BasicSwing<T>& swing, const BasicOrbitWeapon<W>& weapon, L level = 1, A aim = 0) noexcept {
    swing.orbit_radius = static_cast<T>(weapon.orbit_radius);
    swing.orbit_speed = static_cast<T>(weapon.orbit_speed);
    swing.blade_size = static_cast<T>(weapon.blade_size);
    swing.contact_cooldown = static_cast<T>(weapon.contact_cooldown);
    swing.tip_extension = static_cast<T>(weapon.tip_extension);
    swing.timing = weapon.timing;
    swing.blades = thwack::blade_count(weapon, level);
    swing.aim = static_cast<double>(aim);
    swing.previous_age = swing.age = swing.dt = 0;
    swing.cooldowns.clear();
    swing.cooldowns.set_cooldown(swing.contact_cooldown);
    swing.arc = weapon.arc ? std::optional(static_cast<T>(*weapon.arc)) : std::nullopt;
    swing.ramp = weapon.ramp;
    swing.loop = weapon.loop;
    swing.blade = weapon.blade;
    swing.inner_radius = static_cast<T>(weapon.inner_radius);
    swing.width = static_cast<T>(weapon.width);
    swing.speed_scale = 1;
    swing.clock = {};
    if (!detail::check_input(weapon.validity() & swing.validity(), "fire")) swing.blades = 0;
}

/// Starts a swing with blade 0 at the angle `aim`, in radians. The level sets the number of blades and nothing else.
/// An invalid weapon or aim gives a finished swing. `fire<double>` makes a double swing from a float weapon.
template <Scalar T = float, Scalar W = T, std::integral L = int, Number A = int>
[[nodiscard]] THWACK_API BasicSwing<Real<T, W>> fire(const BasicOrbitWeapon<W>& weapon, L level = 1,
                                                     A aim = 0) noexcept {
    BasicSwing<Real<T, W>> swing;
    thwack::refire(swing, weapon, level, aim);
    return swing;
}

/// Multiplies the speed, and the pace of the ramp, from the next `advance` until `refire`. The blades do not jump, the
/// arc stays the same, and `age` and cooldowns stay in seconds. Blades that are held still by a scale of 0 still hit.
/// An invalid or negative scale changes nothing.
template <Scalar T, Number S>
THWACK_API void set_speed_scale(BasicSwing<T>& swing, S scale) noexcept {
    const auto wanted = static_cast<double>(scale);
    if (detail::check_input(detail::non_negative<"speed_scale">(wanted), "set_speed_scale")) swing.speed_scale = wanted;
}

/// Turns the blades through a tick of `dt` seconds, or as much of it as the swing has left.
/// An invalid `dt` makes a tick that takes no time and strikes nothing.
template <Scalar T, Number D>
THWACK_API void advance(BasicSwing<T>& swing, D dt) noexcept {
    if (swing.blades == 0 || !detail::check_input(detail::validate_motion(swing), "advance")) return;
    swing.previous_age = swing.age;
    const auto tick = static_cast<double>(dt);
    swing.dt = detail::check_input(detail::non_negative<"dt">(tick), "advance") ? tick : -1;
    if (swing.dt < 0) return;
    if (swing.speed_scale != swing.clock.scale && swing.age < detail::SwingMotion(swing).end) {
        const double lead = detail::time_on(swing.clock, swing.age) - swing.age;
        swing.clock = {swing.speed_scale, swing.age, detail::smaller(lead, detail::largest<double>)};
    }
    const auto end = detail::smaller(detail::SwingMotion(swing).end, detail::largest<double>);
    swing.age = detail::larger(swing.age, detail::smaller(swing.age + swing.dt, end));

    // Drop the expired cooldowns. A continuous hit can happen as early as the start of the tick, and waits for the
    // whole cooldown, so `wait` is lengthened to cancel the tolerance in `is_cooling`.
    const bool continuous = swing.timing == Timing::continuous;
    const double now = continuous ? swing.previous_age : swing.age;
    auto wait = static_cast<double>(swing.contact_cooldown);
    swing.cooldowns.set_cooldown(wait);
    if (continuous) wait = detail::larger(wait, detail::shortest_cooldown) * (1 + 2 * detail::cooldown_tolerance);
    const auto is_running = [now, wait](const PairCooldown& hit) { return thwack::is_cooling(now, hit.time, wait); };
    if (!swing.cooldowns.empty()) detail::PairTable::of(swing.cooldowns).filter(is_running);
}

/// Whether a swing has turned through its arc and does not loop, or is invalid. Its last tick still strikes.
template <Scalar T>
[[nodiscard]] THWACK_API bool is_finished(const BasicSwing<T>& swing) noexcept {
    return !detail::validate_motion(swing).valid || swing.age >= detail::SwingMotion(swing).end;
}

/// How much of its lifetime a swing has used, from 0 to 1, as `phase_alpha` takes it. It stays 0 in a loop.
template <Scalar T>
[[nodiscard]] THWACK_API T swing_life(const BasicSwing<T>& swing) noexcept {
    if (thwack::is_finished(swing)) return 1;
    return swing.loop ? 0 : static_cast<T>(detail::SwingMotion(swing).life(swing.age));
}

/// How many blades a swing has: none if it is invalid.
template <Scalar T>
[[nodiscard]] THWACK_API int blade_count(const BasicSwing<T>& swing) noexcept {
    return detail::validate_motion(swing).valid ? swing.blades : 0;
}

/// Where blade `k` points now, in radians. Only a loop's angle is wrapped, to [0, 2*pi). An invalid swing gives 0.
template <Scalar T, std::integral K>
[[nodiscard]] THWACK_API T blade_angle(const BasicSwing<T>& swing, K k) noexcept {
    if (!detail::validate_motion(swing).valid) return 0;
    const detail::SwingMotion motion(swing);
    const double angle = motion.start(k) + motion.angle(swing.age);
    if (!swing.loop) return static_cast<T>(angle);
    const auto wrapped = static_cast<T>(detail::wrap_angle(angle));
    return wrapped < static_cast<T>(detail::two_pi) ? wrapped : 0;
}

/// The point `orbit_radius` along blade `k`. The pivot is a 2D vector, or a struct with a position.
/// An invalid swing gives the pivot.
template <Scalar T, GameStruct P = Vec2<T>, std::integral K>
[[nodiscard]] THWACK_API Vec2<T> blade_tip(const BasicSwing<T>& swing, const P& pivot, K k) noexcept {
    const Vec2<T> center = detail::pivot_of<T>(pivot);
    if (!detail::validate_motion(swing).valid) return center;
    const detail::SwingMotion motion(swing);
    return center + Vec2<T>(detail::cos_sin(motion.start(k) + motion.angle(swing.age))) * swing.orbit_radius;
}

/// The wedge that blade `k` swept in the latest tick, with `start` from 0 to 2*pi. It is a spoke's hitbox; for the
/// other blades, see `blade_sector`. An invalid swing gives an invalid wedge.
template <Scalar T, GameStruct P = Vec2<T>, std::integral K>
[[nodiscard]] THWACK_API BasicWedge<T> blade_wedge(const BasicSwing<T>& swing, const P& pivot, K k) noexcept {
    const Vec2<T> center = detail::pivot_of<T>(pivot);
    if (!swing.validity().valid) return {.pivot = center, .reach = -1};
    const detail::SwingMotion motion(swing);
    const auto [trailing, sweep] = detail::swept_angles(swing, motion);
    const auto start = static_cast<T>(detail::wrap_angle(motion.start(k) + trailing));
    return {center, detail::reach_of(swing), start, static_cast<T>(sweep), swing.blade_size};
}

/// The sector that blade `k` swept in the latest tick, before it is grown by `blade_size`. That is the hitbox of an orb
/// or a shield. An orb's has no thickness. An invalid swing gives an invalid sector.
template <Scalar T, GameStruct P = Vec2<T>, std::integral K>
[[nodiscard]] THWACK_API BasicSector<T> blade_sector(const BasicSwing<T>& swing, const P& pivot, K k) noexcept {
    const BasicWedge<T> wedge = thwack::blade_wedge(swing, pivot, k);
    if (wedge.reach < 0) return {.center = wedge.pivot, .outer_radius = -1};
    return {wedge.pivot, detail::inner_radius_of(swing), swing.orbit_radius, wedge.start, wedge.sweep};
}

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
           detail::spawn_age_of(enemy) >= spawn_grace;
}

} // namespace thwack
