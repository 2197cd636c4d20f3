// The stages of `strike`. A block of enemies is filtered by distance, by each blade's bearing and by cooldowns. Only
// the pairs of enemy and blade that are left are tested exactly, and nearly all of those are hits.
#pragma once

#include "thwack/orbit/detail/time_of_impact.hpp"
#include "thwack/orbit/target.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace thwack::detail::inline THWACK_ISA {

/// Under continuous timing, the most times that one blade hits one enemy in one tick: ten seconds' worth at the
/// shortest cooldown. It bounds the work when a very slow swing is given a very long tick.
inline constexpr int max_repeats = 10'000;

/// Checks a swing, and the path of the ship that it turns about.
template <Scalar T>
[[nodiscard]] THWACK_INLINE Validity validate_on(const BasicSwing<T>& swing, Vec2<T> pivot,
                                                 Vec2<double> velocity) noexcept {
    return swing.validity() & number<"the ship's position">(pivot) & number<"the ship's velocity">(velocity) &
           number<"where the ship came from">(Vec2<double>(pivot) - velocity * swing.dt);
}

/// The directions for the latest tick of a valid swing. Only the tick's first call computes them.
template <Scalar T>
[[nodiscard]] const BladeDirections<T>& blade_directions(BasicSwing<T>& s) noexcept {
    const auto as_doubles = [](auto... members) { return std::array{static_cast<double>(members)...}; };
    const auto inputs = as_doubles(s.age, s.previous_age, s.aim, s.orbit_speed, s.blades, s.arc.value_or(0), s.ramp,
                                   s.loop, width_of(s), s.clock.scale, s.clock.since, s.clock.lead);
    if (s.cache.inputs == inputs) return s.cache;

    const SweptAngles<T> angles(s);
    const WedgeFrame<T> frame(angles.sweep());
    s.cache.inputs = inputs;
    s.cache.edge = Vec2<T>(frame.edge());
    for (std::size_t k = 0; k < static_cast<std::size_t>(s.blades); ++k) {
        s.cache.bisectors[k] = Vec2<T>(frame.bisector(angles.start(k)));
    }
    return s.cache;
}

/// What the filter reads of an enemy.
template <Scalar T>
struct EnemyBounds {
    Vec2<T> position;
    T radius;
    Vec2<T> velocity; ///< See `pace_of`.
    std::uint64_t id;
};

/// An enemy's velocity, or half of its move from `previous_position`. Halves cannot overflow.
template <Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE Vec2<T> pace_of(const E& enemy) noexcept {
    if constexpr (HasPreviousPosition<E>) {
        return detail::circle_of<T>(enemy).center / T{2} - detail::point_from<2, T>(enemy.previous_position) / T{2};
    } else {
        return detail::travel_of<2, T>(enemy, 1);
    }
}

/// One call of `strike` on a valid swing. It copies what it needs, because a callback may overwrite the swing.
template <Scalar T>
class StrikePass {
public:
    /// `by_position` says that the enemies have a `previous_position`.
    StrikePass(BasicSwing<T>& swing, const Vec2<T>& pivot, const Vec2<double>& velocity, bool by_position) noexcept
        : swing_(swing), cooldowns_(PairTable::of(swing.cooldowns)), search_(swing, pivot),
          wedge_{pivot, blade_directions(swing).edge, detail::reach_of(swing), swing.blade_size},
          prefilter_(wedge_, larger(static_cast<double>(wedge_.extent), detail::length(velocity) * swing.dt)),
          velocity_(velocity), previous_age_(swing.previous_age), age_(swing.age), dt_(swing.dt),
          cooldown_(static_cast<double>(swing.contact_cooldown)), blades_(static_cast<std::size_t>(swing.blades)),
          continuous_(swing.timing == Timing::continuous) {
        std::copy_n(swing.cache.bisectors.begin(), blades_, bisectors_.begin());
        constexpr auto limit = static_cast<double>(Prefilter::max_extent);
        const double hole = search_.blade().hole > 0 ? search_.blade().hole + search_.blade().size : 0;
        hole_ = static_cast<T>(smaller(hole, limit));

        // A ship too fast to subtract from an enemy's pace makes every enemy's path as long as can be.
        const Vec2<double> pace = by_position ? velocity * (dt_ / 2) : velocity;
        const bool too_fast = larger(std::abs(pace.x), std::abs(pace.y)) > limit;
        ship_pace_ = too_fast ? Vec2<T>(0) : Vec2<T>(pace);
        if (too_fast) prefilter_ = Prefilter(wedge_, unbounded);
        constexpr double shortest = 1e-19; // Seconds. `max_size` over this is still a float.
        seconds_ = static_cast<T>(
            clamped((by_position ? 2 : dt_) * (1 + static_cast<double>(Prefilter::margin)), shortest, largest<double>));
    }

    /// Whether the swing had finished before this tick.
    [[nodiscard]] bool is_over() const noexcept { return previous_age_ >= search_.motion().end(); }
    [[nodiscard]] const Tally& hits() const noexcept { return hits_; }

    /// The enemies of a block that some blade may hit. It notes which blades, for `test`.
    template <GameStruct E>
    [[nodiscard]] THWACK_NOINLINE BlockMask candidates(const E* block, std::size_t count) noexcept {
        // The registers in which any enemy touches the ring that the blades turn in.
        std::array<typename Prefilter::Circles, block_size / S::width> circles;
        std::array<std::size_t, block_size / S::width> firsts;
        std::size_t kept = 0;
        BlockMask in_ring = 0;
        const Prefilter prefilter = prefilter_;
        const S hole = S::splat(hole_), seconds = S::splat(seconds_), most = S::splat(Prefilter::max_size / seconds_);
        const auto ship_pace = SimdVec2<T>::splat(ship_pace_);
        for (std::size_t i = 0; i < count; i += S::width) {
            auto lanes = prefilter.read(block + i);
            if (continuous_) {
                // A circle grown by |x| + |y| of its travel contains its path.
                const auto [x, y] =
                    SimdVec2<T>::gather([=](std::size_t j) { return detail::pace_of<T>(block[i + j]); }) - ship_pace;
                lanes.size = lanes.size + (smaller(detail::abs(x), most) + smaller(detail::abs(y), most)) * seconds;
            }
            const S inner = larger(hole - lanes.size, S::splat(0));
            const unsigned touching =
                (prefilter.in_reach(lanes) & (inner * inner <= detail::dot(lanes.offset, lanes.offset))).bits();
            circles[kept] = lanes;
            firsts[kept] = i;
            kept += touching != 0 ? 1 : 0;
            in_ring |= BlockMask{touching} << i;
        }

        candidates_ = 0;
        if (kept == 0) return 0;
        blades_of_.fill(0);
        for (std::size_t k = 0; k < blades_; ++k) {
            BlockMask swept = 0;
            for (std::size_t r = 0; r < kept; ++r) {
                swept |= BlockMask{prefilter.has_bearing(circles[r], bisectors_[k]).bits()} << firsts[r];
            }
            // Most of the enemies that a blade covers are those that it has just hit.
            for (swept &= in_ring; swept != 0; swept &= swept - 1) {
                const auto i = static_cast<std::size_t>(std::countr_zero(swept));
                const BlockMask ready =
                    !thwack::is_cooling(age_, cooldowns_.time_of(k, detail::id_of(block[i])), cooldown_);
                blades_of_[i] |= ready << k;
                candidates_ |= ready << i;
            }
        }
        return candidates_;
    }

    /// Reports every hit on enemy `i` of the latest block, by time and then blade, for as long as `still_hittable()`.
    template <class F, std::predicate G>
    void test(std::size_t index, std::size_t i, const BasicTarget<double>& target, F& on_hit, G still_hittable) {
        if (!target.alive || !check_input(target.validity(), "strike", index)) return;
        if ((candidates_ >> i & 1U) == 0 || !thwack::is_hittable(target)) return;

        // next[k] is the time of blade k's next hit. A blade with no further hit is removed from `blades`.
        BladeMask blades = blades_of_[i];
        std::array<double, max_blades> next;
        std::array<int, max_blades> repeats;
        const auto schedule = [&](std::size_t k, double last_hit) {
            const std::optional<double> time = next_hit(k, target, last_hit);
            next[k] = time.value_or(0);
            if (!time) blades &= ~(BladeMask{1} << k);
        };
        for (BladeMask rest = blades; rest != 0; rest &= rest - 1) {
            const auto k = static_cast<std::size_t>(std::countr_zero(rest));
            repeats[k] = 0;
            schedule(k, cooldowns_.time_of(k, target.id));
        }

        while (blades != 0) {
            const std::size_t k = earliest(blades, next);
            const bool counted = report(index, target, k, next[k], on_hit);
            if (hits_.stopped) return;
            if (counted && continuous_ && ++repeats[k] < max_repeats) {
                schedule(k, next[k]);
            } else {
                blades &= ~(BladeMask{1} << k);
            }
            if (blades != 0 && !still_hittable()) return;
        }
    }

private:
    using S = Simd<T>;
    using Prefilter = WedgePrefilter<T>;

    [[nodiscard]] OrbitMotion path_of(const BasicTarget<double>& target) const noexcept {
        return {target.position - Vec2<double>(wedge_.pivot), target.velocity - velocity_, target.radius};
    }

    /// Whether a blade that hit an enemy at `last_hit` may hit it again at `time`.
    [[nodiscard]] bool is_ready(double last_hit, double time) const noexcept {
        return continuous_ ? last_hit + continuous_cooldown(cooldown_) <= time
                           : !thwack::is_cooling(time, last_hit, cooldown_);
    }

    /// When blade `k` next hits an enemy in this tick, if it does.
    [[nodiscard]] THWACK_INLINE std::optional<double> next_hit(std::size_t k, const BasicTarget<double>& target,
                                                               double last_hit) noexcept {
        if (!is_ready(last_hit, age_)) return std::nullopt;
        if (!continuous_) return swept_over(k, target) ? std::optional(age_) : std::nullopt;
        const double grace_ends =
            target.spawn_age < largest<double> ? previous_age_ + dt_ - (target.spawn_age - spawn_grace) : 0;
        return search_.first_contact(k, path_of(target), larger(last_hit + continuous_cooldown(cooldown_), grace_ends));
    }

    /// The spec's test: whether an enemy, where it ends the tick, is in what blade `k` swept.
    [[nodiscard]] bool swept_over(std::size_t k, const BasicTarget<double>& target) const noexcept {
        const BladeShape& blade = search_.blade();
        const Vec2<double> offset = path_of(target).end;
        if ((!blade.is_spoke || blade.hole > 0) && !blade.ring_touches(offset, target.radius)) return false;
        if (blade.is_spoke)
            return wedge_.covers(bisectors_[k], {Vec2<T>(target.position), static_cast<T>(target.radius)});
        return blade.sector_touches(Vec2<double>(wedge_.edge), to_local(Vec2<double>(bisectors_[k]), offset),
                                    target.radius);
    }

    /// The blade with the earliest time. A tie goes to the lower blade.
    [[nodiscard]] static std::size_t earliest(BladeMask blades, const std::array<double, max_blades>& times) noexcept {
        auto best = static_cast<std::size_t>(std::countr_zero(blades));
        while ((blades &= blades - 1) != 0) {
            const auto k = static_cast<std::size_t>(std::countr_zero(blades));
            if (times[k] < times[best]) best = k;
        }
        return best;
    }

    /// Calls back with a hit, and says whether it counted. The cooldown starts first, so that a `strike` within the
    /// callback cannot land the same hit; and such a call may have landed this one since its time was found.
    template <class F>
    bool report(std::size_t index, const BasicTarget<double>& target, std::size_t k, double time, F& on_hit) {
        const double last_hit = cooldowns_.set({k, target.id, time});
        Reaction reaction = Reaction::ignore;
        if (is_ready(last_hit, time)) {
            const BasicBladeHit<T> hit = hit_at(index, target, k, time);
            hits_.add(reaction = detail::call_back<Reaction::pierce>(on_hit, hit));
        }
        // The call ends if the callback has advanced or refired the swing. In the first tick, only cooldowns show that.
        if (swing_.age != age_ || swing_.previous_age != previous_age_ ||
            (previous_age_ == 0 && cooldowns_.size() == 0)) {
            hits_.stopped = true;
        } else if (reaction == Reaction::ignore) {
            cooldowns_.restore({k, target.id, last_hit});
        }
        return reaction != Reaction::ignore;
    }

    [[nodiscard]] BasicBladeHit<T> hit_at(std::size_t index, const BasicTarget<double>& target, std::size_t k,
                                          double time) const noexcept {
        const double ago = continuous_ ? search_.time_to_tick_end(time) : 0;
        const OrbitMotion path = path_of(target);
        const Vec2<double> offset = path.end - path.velocity * ago;
        const double distance = detail::length(offset);
        const Vec2<double> direction = distance > 0 ? offset / distance : search_.axis(k, time);

        // The spark of an orb or a shield is its closest point: at that time, or under per-tick timing in the whole
        // tick.
        const BladeShape& blade = search_.blade();
        Vec2<double> spark = direction * clamped(distance, blade.inner, blade.outer);
        if (!blade.is_spoke) {
            const Vec2<double> axis = continuous_ ? search_.axis(k, time) : Vec2<double>(bisectors_[k]);
            const Vec2<double> edge = continuous_ ? search_.edge() : Vec2<double>(wedge_.edge);
            spark = to_local({axis.x, -axis.y}, blade.closest_point(edge, to_local(axis, offset)));
        }
        spark += Vec2<double>(wedge_.pivot) - velocity_ * ago;
        const auto narrowed = [](double x) { return static_cast<T>(clamped(x, -largest<double>, largest<double>)); };
        return {.index = index,
                .id = target.id,
                .blade = static_cast<int>(k),
                .time = time,
                .spark = {narrowed(spark.x), narrowed(spark.y)},
                .direction = Vec2<T>(direction),
                .tangent = Vec2<T>(Vec2<double>{-direction.y, direction.x} * search_.motion().sign())};
    }

    const BasicSwing<T>& swing_;
    PairTable& cooldowns_;
    ContactSearch<T> search_;
    WedgeShape<T> wedge_;
    Prefilter prefilter_;
    Vec2<double> velocity_; ///< The ship's.
    double previous_age_, age_, dt_, cooldown_;
    std::size_t blades_;
    bool continuous_;
    T hole_ = 0;              ///< The ring's inner radius, plus `blade_size`.
    Vec2<T> ship_pace_{0, 0}; ///< In the units of the enemies' `pace_of`.
    T seconds_ = 0;           ///< A pace times this bounds the travel in the tick.
    Tally hits_;
    BlockMask candidates_ = 0;
    std::array<BladeMask, block_size> blades_of_; ///< For each candidate, the blades that may hit it.
    std::array<Vec2<T>, max_blades> bisectors_;
};

} // namespace thwack::detail::inline THWACK_ISA
