// How a swing turns. Everything else asks a `SwingMotion`, and knows nothing of arcs, ramps, loops or speed scales.
#pragma once

#include "thwack/orbit/formulas.hpp"
#include "thwack/orbit/weapon.hpp"

namespace thwack {

/// At a given `age`, the blades are where an unscaled swing's would be at since + lead + scale * (age - since) seconds.
/// It changes only when the scale does, so rounding does not build up from tick to tick. The default one reads `age`.
struct SwingClock {
    double scale = 1; ///< The speed scale.
    double since = 0; ///< The age at which that scale took effect.
    double lead = 0;  ///< The seconds by which the clock was ahead of the age then. Negative is behind.

    THWACK_INLINE friend bool operator==(const SwingClock&, const SwingClock&) = default;
};

namespace detail::inline THWACK_ISA {

inline constexpr double unbounded = 1e100; ///< Later than any valid age.

/// Under continuous timing, the least seconds between hits. Without it, a lasting contact is infinitely many.
inline constexpr double shortest_cooldown = 0.001;

constexpr double time_on(const SwingClock& clock, double age) noexcept {
    return (clock.since + clock.lead) + clock.scale * (age - clock.since);
}

/// A blade's motion at one instant. Angles are signed, and are measured from where the blade started.
struct MotionSample {
    double angle;            ///< In radians.
    double rate;             ///< In radians a second.
    double max_acceleration; ///< Bounds |d rate / d age| from now on. It is `unbounded` if there is no bound.
};

/// The angle of a valid swing's blades as a function of its age, through the latest tick. It never turns back.
class SwingMotion {
public:
    double sign;            ///< 1 for anticlockwise, -1 for clockwise.
    double max_rate = 0;    ///< A bound on |rate|.
    double end = unbounded; ///< The age at which the swing finishes, if it does.

    explicit SwingMotion(const HasBlades auto& swing) noexcept
        : sign(swing.orbit_speed < 0 ? -1 : 1), clock_(swing.clock), whips_(swing.ramp == Ramp::whip),
          loops_(swing.loop), blades_(swing.blades), aim_(swing.aim) {
        constexpr double mean_speed = sample_ramp(1).integral; // Of the whip, as a fraction of full speed.
        span_ = swing.arc ? to_double(*swing.arc) / (whips_ ? mean_speed : 1) : full_swing * (whips_ ? 1 : mean_speed);
        lifetime_ = span_ / std::abs(to_double(swing.orbit_speed));
        max_rate = span_ / lifetime_ * clock_.scale;

        const double left = larger(lifetime_ - time_on(clock_, clock_.since), 0);
        if (!loops_ && left <= clock_.scale * unbounded) end = clock_.since + (left > 0 ? left / clock_.scale : 0);
    }

    /// Holds the blades for ever where they are at `age`.
    void hold_at(double age) noexcept {
        clock_ = {0, 0, time_on(clock_, age)};
        max_rate = 0;
        end = unbounded;
    }

    /// The angle at which blade `k` started. The aim is reduced mod 2*pi, so that a large one loses no precision.
    [[nodiscard]] double start(std::integral auto k) const noexcept {
        return thwack::blade_start(std::fmod(aim_, two_pi), k, blades_);
    }

    /// The lifetimes that have passed. Only a loop goes beyond 1.
    [[nodiscard]] double life(double age) const noexcept {
        const double lives = time_on(clock_, age) / lifetime_;
        if (loops_) return lives;
        return age < end ? smaller(lives, 1) : 1;
    }

    /// The radians that each blade has turned.
    [[nodiscard]] double angle(double age) const noexcept { return sign * span_ * ramp_at(life(age)).integral; }

    [[nodiscard]] MotionSample sample(double age) const noexcept {
        const double lives = life(age);
        const RampSample ramp = ramp_at(lives);
        MotionSample now{sign * span_ * ramp.integral, sign * max_rate * ramp.speed, whips_ ? unbounded : 0};
        // The whip's acceleration is infinite at first, and only falls.
        if (whips_ && lives > 1 / unbounded) {
            const double per_second = max_rate * ramp_power * (ramp.speed - ramp_floor) / time_on(clock_, age);
            now.max_acceleration = smaller(per_second * clock_.scale, unbounded);
        }
        return now;
    }

private:
    [[nodiscard]] RampSample ramp_at(double life) const noexcept {
        return whips_ ? sample_ramp(life) : RampSample{life, 1};
    }

    SwingClock clock_;
    bool whips_, loops_;
    int blades_;
    double aim_;
    double span_ = 0;     ///< The radians that a lifetime at full speed would turn.
    double lifetime_ = 0; ///< The seconds that the arc takes, at a speed scale of 1.
};

/// Checks all of a swing but `dt`. An invalid `dt` cancels one tick, and the swing carries on.
THWACK_INLINE Validity validate_motion(const HasBlades auto& swing) noexcept {
    const bool count_fits = swing.blades >= 1 && swing.blades <= max_blades;
    const SwingClock& clock = swing.clock;
    return detail::validate_blades(swing) & number<"aim">(swing.aim) &
           rule<"blades", " is not from 1 to 64: see the weapon's blade_steps">(count_fits) &
           non_negative<"previous_age">(swing.previous_age) & non_negative<"age">(swing.age) &
           rule<"previous_age", " is above age">(swing.previous_age <= swing.age) &
           non_negative<"speed_scale">(swing.speed_scale) & non_negative<"clock.scale">(clock.scale) &
           non_negative<"clock.since">(clock.since) & number<"clock.lead">(clock.lead) &
           rule<"clock.since", " is above previous_age">(clock.since <= swing.previous_age) &
           rule<"clock.lead", " is below -clock.since">(clock.lead >= -clock.since);
}

/// The radians between a blade's two edges. Only a shield has any.
double width_of(const HasBlades auto& swing) noexcept {
    return swing.blade == Blade::shield ? smaller(to_double(swing.width), two_pi) : 0;
}

/// How far from the pivot a blade begins, before it is grown by `blade_size`.
auto inner_radius_of(const HasBlades auto& swing) noexcept {
    return swing.blade == Blade::orb ? swing.orbit_radius : smaller(swing.inner_radius, swing.orbit_radius);
}

/// What each blade of a valid swing covered in the latest tick, in radians: from the blade's start to its trailing edge
/// as the tick began, and from there to its leading edge as the tick ended. Negative is clockwise.
std::array<double, 2> swept_angles(const HasBlades auto& swing, const SwingMotion& motion) noexcept {
    const double before = motion.angle(swing.previous_age), width = motion.sign * width_of(swing);
    return {before - width / 2, clamped(motion.angle(swing.age) - before + width, -largest<double>, largest<double>)};
}

} // namespace detail::inline THWACK_ISA
} // namespace thwack
