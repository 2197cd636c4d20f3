// The stages of `strike`. A block of enemies is filtered by distance, by each blade's bearing and by cooldowns. Only
// the pairs of enemy and blade that are left are tested exactly, and nearly all of those are hits.
#pragma once

#include "thwack/orbit/detail/blade_prefilter.hpp"
#include "thwack/orbit/detail/time_of_impact.hpp"
#include "thwack/orbit/target.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace thwack::detail::inline THWACK_ISA {

/// Under continuous timing, the most times that one blade hits one enemy in one tick: ten seconds' worth at the
/// shortest cooldown. It bounds the work when a very slow swing is given a very long tick.
inline constexpr int max_repeats = 10'000;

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

/// One call of `strike` on a valid swing. It copies what it needs, because a callback may overwrite the swing.
template <Scalar T>
class StrikePass {
public:
    /// `by_position` says that the enemies have a `previous_position`.
    StrikePass(BasicSwing<T>& swing, const Vec2<T>& pivot, const Vec2<double>& velocity, bool by_position) noexcept
        : swing_(swing), cooldowns_(PairTable::of(swing.cooldowns)), turning_(swing, pivot),
          wedge_{pivot, blade_directions(swing).edge, detail::reach_of(swing), swing.blade_size},
          prefilter_(wedge_, turning_.shape(), by_position ? velocity * (swing.dt / 2) : velocity,
                     swing.timing == Timing::per_tick ? 0
                     : by_position                    ? 2
                                                      : swing.dt),
          velocity_(velocity), previous_age_(swing.previous_age), age_(swing.age), dt_(swing.dt),
          cooldown_(static_cast<double>(swing.contact_cooldown)), blades_(static_cast<std::size_t>(swing.blades)),
          continuous_(swing.timing == Timing::continuous) {
        std::copy_n(swing.cache.bisectors.begin(), blades_, bisectors_.begin());
    }

    /// Whether the swing had finished before this tick.
    [[nodiscard]] bool is_over() const noexcept { return previous_age_ >= turning_.motion().end(); }
    [[nodiscard]] const Tally& hits() const noexcept { return hits_; }

    /// Strikes one block of `for_each_block`, and says whether to go on. `target_at(i)` reads enemy i as it is now.
    template <GameStruct E, std::invocable<std::size_t> Read, class F>
    bool strike_block(std::size_t first, const E* block, std::size_t count, Read target_at, F& on_hit) {
        BlockMask candidates = prefilter_.read(block, count) ? find_candidates(block, count) : 0;
        planned_ = answered_ = 0;
        if (continuous_ && candidates != 0) candidates &= ~search_together(candidates, target_at);
        return detail::all_bits(to_visit(candidates, count), [&](std::size_t i) {
            const BasicTarget<double> target = target_at(i);
            if (target.alive && check_input(target.validity(), "strike", first + i) && (candidates >> i & 1U) != 0 &&
                thwack::is_hittable(target)) {
                strike_enemy(first + i, i, target, on_hit, [&] { return thwack::is_hittable(target_at(i)); });
            }
            return !hits_.stopped;
        });
    }

private:
    /// The enemies that some blade may hit, with those blades in `blades_of_`. Most of the enemies that a blade covers
    /// are those that it has just hit. One loop looks up the pairs of every blade, so that its loads overlap.
    template <GameStruct E>
    [[nodiscard]] THWACK_NOINLINE BlockMask find_candidates(const E* block, std::size_t count) noexcept {
        struct List {
            BlockMask enemies;
            std::size_t k;
        };
        std::array<List, max_blades + 1> lists;
        List* last = lists.data();
        for (std::size_t k = 0; k < blades_; ++k) {
            *last = {prefilter_.swept_by(bisectors_[k]) & ~BlockMask{0} >> (block_size - count), k};
            last += last->enemies != 0 ? 1 : 0;
        }
        *last = {};

        List* list = lists.data();
        for (BlockMask rest = cooldowns_.size() > 0 ? list->enemies : 0; rest != 0;) {
            const int i = std::countr_zero(rest);
            const double last_hit = cooldowns_.time_of(list->k, detail::id_of(block[i]));
            list->enemies ^= BlockMask{thwack::is_cooling(age_, last_hit, cooldown_)} << i;
            rest &= rest - 1;
            const BlockMask is_done{rest == 0};
            rest |= list[1].enemies & (0 - is_done);
            list += is_done;
        }

        BlockMask candidates = 0;
        for (const List& blade : std::span(lists.data(), last)) candidates |= blade.enemies;
        detail::all_bits(candidates, [&](std::size_t i) {
            blades_of_[i] = 0;
            for (const List& blade : std::span(lists.data(), last))
                blades_of_[i] |= (blade.enemies >> i & 1U) << blade.k;
            return true;
        });
        return candidates;
    }

    /// Finds the first contacts of a block's pairs in one `solve`, and returns the candidates that prove to have none.
    template <std::invocable<std::size_t> Read>
    [[nodiscard]] BlockMask search_together(BlockMask candidates, Read target_at) {
        std::size_t planned = 0;
        detail::all_bits(candidates, [&](std::size_t i) THWACK_INLINE_LAMBDA {
            const BasicTarget<double> target = target_at(i);
            return !target.validity().valid || detail::all_bits(blades_of_[i], [&](std::size_t k) THWACK_INLINE_LAMBDA {
                const double from = earliest_hit(target, cooldowns_.time_of(k, target.id));
                pairs_[planned] = i * max_blades + k;
                planned += turning_.begin(searches_[planned], k, path_of(target), from) ? 1U : 0U;
                return planned < searches_.size();
            });
        });
        turning_.solve({searches_.data(), planned_ = planned});
        BlockMask missed = 0;
        for (std::size_t j = 0; j < planned; ++j) {
            BladeMask& blades = blades_of_[pairs_[j] / max_blades];
            blades &= ~(BladeMask{searches_[j].ages.is_empty()} << pairs_[j] % max_blades);
            missed |= BlockMask{blades == 0} << pairs_[j] / max_blades;
        }
        return missed;
    }

    /// Reports every hit on enemy `i` of the block, by time and then blade, for as long as `still_hittable()`.
    template <class F, std::predicate G>
    THWACK_INLINE void strike_enemy(std::size_t index, std::size_t i, const BasicTarget<double>& target, F& on_hit,
                                    G still_hittable) {
        // next[k] is the time of blade k's next hit. A blade with no further hit is removed from `blades`.
        BladeMask blades = blades_of_[i];
        std::array<double, max_blades> next;
        std::array<int, max_blades> repeats;
        detail::all_bits(blades, [&](std::size_t k) THWACK_INLINE_LAMBDA {
            repeats[k] = 0;
            next[k] = first_hit(i * max_blades + k, target);
            blades &= ~(BladeMask{next[k] == unbounded} << k);
            return true;
        });
        while (blades != 0) {
            const std::size_t k = earliest(blades, next);
            const double last_hit = report(index, target, k, next[k], on_hit);
            if (hits_.stopped) return;
            const bool may_repeat = continuous_ && last_hit + cooldown_ <= age_ && ++repeats[k] < max_repeats;
            next[k] =
                may_repeat ? turning_.first_contact(k, path_of(target), earliest_hit(target, last_hit)) : unbounded;
            blades &= ~(BladeMask{next[k] == unbounded} << k);
            if (blades != 0 && !still_hittable()) return;
        }
    }

    [[nodiscard]] OrbitMotion path_of(const BasicTarget<double>& target) const noexcept {
        return {target.position - Vec2<double>(wedge_.pivot), target.velocity - velocity_, target.radius};
    }

    /// When a pair first hits in this tick, or `unbounded`. A finished search holds unless a callback moved the enemy.
    [[nodiscard]] THWACK_INLINE double first_hit(std::size_t pair, const BasicTarget<double>& target) noexcept {
        const std::size_t k = pair % max_blades;
        if (!continuous_) return swept_over(k, target) ? age_ : unbounded;
        while (answered_ < planned_ && pairs_[answered_] < pair) ++answered_;
        if (answered_ < planned_ && pairs_[answered_] == pair && searches_[answered_].path == path_of(target)) {
            return searches_[answered_++].contact();
        }
        return turning_.first_contact(k, path_of(target), earliest_hit(target, cooldowns_.time_of(k, target.id)));
    }

    /// Under continuous timing, the age at which both a blade's cooldown and the enemy's spawn grace are over.
    [[nodiscard]] double earliest_hit(const BasicTarget<double>& target, double last_hit) const noexcept {
        const bool has_age = target.spawn_age < largest<double>;
        const double grace_ends = has_age ? previous_age_ + dt_ - (target.spawn_age - spawn_grace) : 0;
        return larger(last_hit + continuous_cooldown(cooldown_), grace_ends);
    }

    /// The spec's test: whether an enemy, where it ends the tick, is in what blade `k` swept.
    [[nodiscard]] bool swept_over(std::size_t k, const BasicTarget<double>& target) const noexcept {
        const BladeShape& blade = turning_.shape();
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

    /// Calls back with a hit, unless its cooldown has begun since its time was found. Returns the pair's latest hit, or
    /// `unbounded` if this one was ignored. The cooldown starts first, so a `strike` in the callback cannot repeat it.
    template <class F>
    THWACK_INLINE double report(std::size_t index, const BasicTarget<double>& target, std::size_t k, double time,
                                F& on_hit) {
        const double last_hit = cooldowns_.set({k, target.id, time});
        if (continuous_ ? last_hit + continuous_cooldown(cooldown_) > time
                        : thwack::is_cooling(time, last_hit, cooldown_)) {
            cooldowns_.restore({k, target.id, last_hit});
            return last_hit;
        }
        const BasicBladeHit<T> hit = hit_at(index, target, k, time);
        const Reaction reaction = detail::call_back<Reaction::pierce>(on_hit, hit);
        hits_.add(reaction);

        // The call ends if the callback has advanced or refired the swing. In the first tick only cooldowns show that.
        const bool is_refired = previous_age_ == 0 && cooldowns_.size() == 0;
        if (is_refired || swing_.age != age_ || swing_.previous_age != previous_age_) {
            hits_.stopped = true;
        } else if (reaction == Reaction::ignore) {
            cooldowns_.restore({k, target.id, last_hit});
        }
        return reaction == Reaction::ignore ? unbounded : time;
    }

    [[nodiscard]] BasicBladeHit<T> hit_at(std::size_t index, const BasicTarget<double>& target, std::size_t k,
                                          double time) const noexcept {
        const double ago = continuous_ ? turning_.time_to_tick_end(time) : 0;
        const OrbitMotion path = path_of(target);
        const Vec2<double> offset = path.end - path.velocity * ago;
        const double distance = detail::length(offset);
        const Vec2<double> direction = distance > 0 ? offset / distance : turning_.axis(k, time);

        // The spark of an orb or a shield is its closest point: at that time, or under per-tick timing in the whole
        // tick.
        const BladeShape& blade = turning_.shape();
        Vec2<double> spark = direction * clamped(distance, blade.inner, blade.outer);
        if (!blade.is_spoke) {
            const Vec2<double> axis = continuous_ ? turning_.axis(k, time) : Vec2<double>(bisectors_[k]);
            const Vec2<double> edge = continuous_ ? turning_.edge() : Vec2<double>(wedge_.edge);
            spark = to_world(axis, blade.closest_point(edge, to_local(axis, offset)));
        }
        spark += Vec2<double>(wedge_.pivot) - velocity_ * ago;
        return {.index = index,
                .id = target.id,
                .blade = static_cast<int>(k),
                .time = time,
                .spark = Vec2<T>(saturated<T>(lifted(spark))),
                .direction = Vec2<T>(direction),
                .tangent = Vec2<T>(Vec2<double>{-direction.y, direction.x} * turning_.motion().sign())};
    }

    const BasicSwing<T>& swing_;
    PairTable& cooldowns_;
    TurningBlades<T> turning_;
    WedgeShape<T> wedge_;
    BladePrefilter<T> prefilter_;
    Vec2<double> velocity_; ///< The ship's.
    double previous_age_, age_, dt_, cooldown_;
    std::size_t blades_;
    bool continuous_;
    Tally hits_;
    std::array<BladeMask, block_size> blades_of_; ///< For each candidate, the blades that may hit it.
    std::array<Vec2<T>, max_blades> bisectors_;
    std::size_t planned_ = 0, answered_ = 0; ///< The block's searches, and how many of them have been passed.
    std::array<ContactSearch, TurningBlades<T>::max_searches> searches_;
    std::array<std::size_t, TurningBlades<T>::max_searches> pairs_; ///< Each search's i * max_blades + k, ascending.
};

} // namespace thwack::detail::inline THWACK_ISA
