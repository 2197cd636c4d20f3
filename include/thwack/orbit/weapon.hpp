// An orbit weapon's settings, and the presets.
#pragma once

#include "thwack/geometry/wedge.hpp"

namespace thwack {

/// The most blades that a swing can have.
inline constexpr int max_blades = 64;

/// When a blade's hits happen.
enum class Timing : std::int32_t {
    per_tick,   ///< The spec's approximation: at the end of each tick, on whatever is then in the tick's wedge.
    continuous, ///< At the instant of contact, so that hits and their times are the same at any frame rate.
};

/// How a swing gets up to speed.
enum class Ramp : std::int32_t {
    whip, ///< The spec's `speed_multiplier`: it starts at 30 % of full speed.
    none, ///< Full speed throughout.
};

/// The shape of a blade.
enum class Blade : std::int32_t {
    spoke,  ///< The spec's: a bar from the pivot, or from `inner_radius`, out to `hit_reach`.
    orb,    ///< A disc of radius `blade_size`, at `orbit_radius`.
    shield, ///< The sector from `inner_radius` to `orbit_radius` that is `width` wide, grown by `blade_size`.
};

/// From this level on, a weapon has this many blades.
struct BladeStep {
    int level = 1;  ///< The lowest level that the step is for.
    int blades = 1; ///< From 1 to `max_blades`.

    THWACK_INLINE friend bool operator==(const BladeStep&, const BladeStep&) = default;
};

/// Up to 32 steps, in any order: `{{1, 3}, {5, 4}}`. A weapon that is given more is invalid.
class BladeSteps : public ShortList<BladeStep, 32> {
public:
    constexpr BladeSteps() noexcept = default;
    /// From a list in braces.
    THWACK_INLINE constexpr BladeSteps(std::initializer_list<BladeStep> steps) noexcept {
        for (const BladeStep step : steps) push_back(step);
    }

    /// Adds a step, as when a game reads its weapons from a file.
    THWACK_INLINE constexpr void push_back(BladeStep step) noexcept {
        overflowed_ = count == capacity;
        if (!overflowed_) add(step);
    }

    /// Whether it was given more than `capacity` steps.
    [[nodiscard]] constexpr bool overflowed() const noexcept { return overflowed_; }

    THWACK_INLINE friend bool operator==(const BladeSteps&, const BladeSteps&) = default;

private:
    using ShortList::add;
    bool overflowed_ = false;
};

namespace detail {

/// A weapon or a swing.
template <class B>
concept HasBlades = requires(const B& blades) { blades.orbit_radius; };

THWACK_API constexpr auto reach_of(const HasBlades auto& b) noexcept {
    return thwack::hit_reach(b.orbit_radius, b.blade_size, b.blade == Blade::spoke ? b.tip_extension : 0);
}

/// Checks the fields that a swing copies from its weapon.
THWACK_INLINE Validity validate_blades(const HasBlades auto& b) noexcept {
    constexpr double least = 1e-30; // With less speed or arc, the lifetime could be too long to be valid, or zero.
    const double speed = std::abs(to_double(b.orbit_speed)), arc = b.arc ? to_double(*b.arc) : 1;
    const bool is_shield = b.blade == Blade::shield, is_spoke_or_orb = b.blade == Blade::spoke || b.blade == Blade::orb;
    const bool is_timing = b.timing == Timing::per_tick || b.timing == Timing::continuous;
    return non_negative<"orbit_radius">(b.orbit_radius) & number<"orbit_speed">(b.orbit_speed) &
           rule<"orbit_speed", " is zero, or within 1e-30 of it">(speed >= least) &
           non_negative<"blade_size">(b.blade_size) & non_negative<"contact_cooldown">(b.contact_cooldown) &
           non_negative<"tip_extension">(b.tip_extension) &
           number<"orbit_radius + tip_extension + blade_size">(detail::reach_of(b)) &
           rule<"timing", " is neither per_tick nor continuous">(is_timing) & non_negative<"arc">(arc) &
           rule<"arc", " is zero, or within 1e-30 of it">(arc >= least) &
           rule<"ramp", " is neither whip nor none">(b.ramp == Ramp::whip || b.ramp == Ramp::none) &
           rule<"blade", " is not a spoke, an orb or a shield">(is_spoke_or_orb || is_shield) &
           non_negative<"inner_radius">(b.inner_radius) & non_negative<"width">(b.width) &
           rule<"inner_radius", " is above a shield's orbit_radius">(!is_shield || b.inner_radius <= b.orbit_radius);
}

} // namespace detail

/// Blades that swing round a ship. Lengths are in the game's units; the defaults are `weapons::sweep`, in pixels.
template <Scalar T>
struct BasicOrbitWeapon {
    T orbit_radius = 190;                            ///< From the pivot to a blade's tip.
    T orbit_speed = 4;                               ///< Full speed, in radians a second. Negative is clockwise.
    T blade_size = 3;                                ///< Added to a blade's reach and to each of its sides.
    T contact_cooldown = static_cast<T>(0.18);       ///< Seconds before one blade may hit one enemy again.
    T tip_extension = detail::default_tip_extension; ///< Added to a spoke's reach.
    BladeSteps blade_steps{BladeStep{1, 1}};         ///< The number of blades at each level.
    Timing timing = Timing::continuous;              ///< When hits happen.
    std::optional<T> arc{};     ///< The radians that a swing turns. If empty, the spec's 1.061125 turns.
    Ramp ramp = Ramp::whip;     ///< How it gets up to speed.
    bool loop = false;          ///< Whether it carries on past its arc, for ever.
    Blade blade = Blade::spoke; ///< The shape of each blade.
    T inner_radius = 0;         ///< Where a spoke or a shield begins.
    T width = 0;                ///< A shield's width, in radians. 2*pi or more is a whole ring.

    /// For `why_invalid`.
    [[nodiscard]] THWACK_API detail::Validity validity() const noexcept {
        using detail::rule;
        bool counts_fit = true;
        for (const BladeStep step : blade_steps) counts_fit &= step.blades >= 1 && step.blades <= max_blades;
        return detail::validate_blades(*this) & rule<"blade_steps", " is empty">(!blade_steps.empty()) &
               rule<"blade_steps", " has more than 32 steps">(!blade_steps.overflowed()) &
               rule<"blade_steps", " has a count that is not from 1 to 64">(counts_fit);
    }

    THWACK_INLINE friend bool operator==(const BasicOrbitWeapon&, const BasicOrbitWeapon&) = default;
};

using OrbitWeapon = BasicOrbitWeapon<float>;

/// The preset weapons, in pixels.
namespace weapons {

/// One long blade.
inline constexpr OrbitWeapon sweep{};

/// Three to eight short, thick blades.
inline constexpr OrbitWeapon fire_ring{
    .orbit_radius = 130, .orbit_speed = 5, .blade_size = 8, .blade_steps = {{1, 3}, {5, 4}, {10, 5}, {15, 6}, {20, 8}}};

/// One shield that circles for ever, and that no bullet can tunnel through.
inline constexpr OrbitWeapon shield_arc{.orbit_radius = 50,
                                        .orbit_speed = 2,
                                        .blade_size = 0,
                                        .ramp = Ramp::none,
                                        .loop = true,
                                        .blade = Blade::shield,
                                        .inner_radius = 40,
                                        .width = 2};

/// Six orbs that circle for ever.
inline constexpr OrbitWeapon orbit_ring{.orbit_radius = 110,
                                        .orbit_speed = 3,
                                        .blade_size = 10,
                                        .blade_steps = {BladeStep{1, 6}},
                                        .ramp = Ramp::none,
                                        .loop = true,
                                        .blade = Blade::orb};

} // namespace weapons

/// The blades at `level`: those of the highest step at or below it, or else of the lowest. An invalid weapon has none.
template <Scalar T, std::integral L>
[[nodiscard]] THWACK_API int blade_count(const BasicOrbitWeapon<T>& weapon, L level) noexcept {
    if (!weapon.validity().valid) return 0;
    BladeStep best = *weapon.blade_steps.begin();
    for (const BladeStep step : weapon.blade_steps) best = step.level < best.level ? step : best;
    for (const BladeStep step : weapon.blade_steps)
        if (step.level >= best.level && step.level <= static_cast<double>(level)) best = step;
    return best.blades;
}

} // namespace thwack
