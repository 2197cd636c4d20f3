// The stages of `strike`. A block of enemies is filtered by distance, by each blade's bearing and by cooldowns. Only
// the pairs of enemy and blade that are left are tested exactly, and nearly all of those are hits.
#pragma once

#include "thwack/orbit/detail/time_of_impact.hpp"

namespace thwack::detail::inline THWACK_ISA {

using Enemy = BasicTarget<double>;

/// Reads an enemy in a swing's precision, and widens it.
template <Scalar T, GameStruct E>
THWACK_INLINE Enemy target_of(const E& enemy, double dt) noexcept {
    static_assert(HasId<E> || HintsAtId<E>,
                  "thwack: cooldowns need a member `id` that is unique to each enemy; or pass a projection");
    const auto [center, radius] = detail::circle_of<T>(enemy);
    return {detail::id_of(enemy),    Vec2d(center),
            to_double(radius),       detail::velocity_in_tick(enemy, center, dt),
            detail::is_alive(enemy), detail::is_lag_frozen(enemy),
            detail::is_dying(enemy), detail::spawn_age_of(enemy)};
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
THWACK_INLINE Vec2<T> pace_of(const E& enemy) noexcept {
    if constexpr (HasPreviousPosition<E>) {
        return detail::circle_of<T>(enemy).center / T{2} -
               detail::point_from<2, T>(THWACK_MEMBER(enemy, previous_position)) / T{2};
    } else {
        return detail::travel_of<2, T>(enemy, 1);
    }
}

/// Rejects most of a block of enemies in SIMD, for every kind of blade and both timings. No finite input overflows it.
///
/// Let an enemy be d from the pivot, and let s be its radius plus blade_size, grown to contain its path. It must touch
/// the ring that the blades turn in. With h for half of a wedge's sweep, its bearing must also be within h + asin(s /
/// d) of the wedge's bisector. The cosine of that sum, times d, gives a right-hand side that all the blades share:
///
///     dot(bisector, offset) >= cos(h) * sqrt(d^2 - s^2) - sin(h) * s
template <Scalar T>
class BladePrefilter {
public:
    /// An enemy's path is `seconds` times its pace less the ship's.
    BladePrefilter(const WedgeShape<T>& wedge, const BladeShape& blade, Vec2d ship_pace, double seconds) noexcept {
        const double pace = length_bound(ship_pace), extent = to_double(wedge.extent) + pace * seconds;
        if (larger(extent, pace) > max_extent) return;
        wedge_ = wedge;
        ship_pace_ = Vec2<T>(ship_pace);
        hole_ = blade.hole > 0 ? static_cast<T>(smaller(blade.hole, max_extent)) + wedge.blade_size : 0;
        const double longer = seconds * (1 + to_double(margin));
        if (seconds > 0) seconds_ = static_cast<T>(clamped(longer, min_seconds, largest<double>));
        growth_ = wedge.blade_size + (wedge.reach + wedge.blade_size) * margin +
                  static_cast<T>(extent) * 8 * epsilon<T> + shortest_squared<T>;
        if (blade.is_spoke && wedge.edge.x > 0) behind_ = growth_ - wedge.blade_size;
    }

    /// Reads a block, and says whether any of its enemies touches the ring.
    THWACK_NOINLINE bool read(const GameStruct auto* block, std::size_t count) noexcept {
        const auto pivot = SimdVec2<T>::splat(wedge_.pivot), ship_pace = SimdVec2<T>::splat(ship_pace_);
        const S hole = hole_, reach = wedge_.reach - wedge_.blade_size, growth = growth_;
        const bool follows = seconds_ > 0;
        const S seconds = seconds_, fastest = max_size / larger(seconds_, static_cast<T>(min_seconds));
        const auto bounded = [](S s) { return clamped(s, -max_size / 2, max_size / 2); };
        Group* kept = groups_.data();
        BlockMask in_ring = 0;
        for (std::size_t i = 0; i < count; i += S::width) {
            const auto [x, y] = detail::centers_of<T>(block + i) - pivot;
            const SimdVec2<T> offset{bounded(x), bounded(y)};
            S travel = 0;
            if (follows) { // A path is no longer than |x| + |y|.
                const auto pace = [=](std::size_t j) { return detail::pace_of<T>(block[i + j]); };
                const SimdVec2<T> v = SimdVec2<T>::gather(pace) - ship_pace;
                travel = (smaller(abs(v.x), fastest) + smaller(abs(v.y), fastest)) * seconds;
            }
            const S radius = smaller(abs(detail::radii_of<T>(block + i)), max_size);
            const S size = radius * (1 + margin) + growth + travel;
            const S squared = dot(offset, offset), inner = larger(hole - size, 0), outer = reach + size;
            const unsigned touching = ((inner * inner <= squared) & (squared <= outer * outer)).bits();
            *kept = {offset, size, travel, i};
            kept += touching != 0 ? 1 : 0;
            in_ring |= BlockMask{touching} << i;
        }
        in_ring_ = in_ring;
        count_ = static_cast<std::size_t>(kept - groups_.data());

        // The formula fails if d <= s, or if the sum is over half a turn: h is obtuse, and d * sin(h) <= s. Such an
        // enemy passes unless it stays behind a spoke. One whose offset was bounded has no bearing, and always passes.
        const S cosine = wedge_.edge.x - rounding, sine = wedge_.edge.y + rounding;
        const S near_pivot = wedge_.edge.x > 0 ? 1 : square(wedge_.edge.y);
        for (Group& group : std::span(groups_.data(), count_)) {
            const S squared = dot(group.offset, group.offset), s = group.limit;
            const S limit = cosine * sqrt(larger(squared - s * s, 0)) - sine * s;
            const S behind = behind_ + group.travel + group.travel + squared * (4 / max_size);
            group.limit = select(squared * near_pivot <= s * s, limit - behind, limit);
        }
        return in_ring != 0;
    }

    /// The enemies of the latest block that may touch the wedge about `bisector`.
    [[nodiscard]] THWACK_INLINE BlockMask swept_by(const Vec2<T>& bisector) const noexcept {
        const auto axis = SimdVec2<T>::splat(bisector);
        BlockMask mask = 0;
        THWACK_UNROLL
        for (std::size_t g = 0; g < count_; ++g)
            mask |= BlockMask{(groups_[g].limit <= dot(axis, groups_[g].offset)).bits()} << groups_[g].first;
        return mask & in_ring_;
    }

private:
    using S = Simd<T>;
    static constexpr T max_size = 2 * longest_squared<T>; ///< An enemy this large always passes.
    static constexpr double max_extent = 1e14;            ///< With a longer length in the swing, every enemy passes.
    static constexpr double min_seconds = 1e-19;          ///< `max_size` over this is still a float.
    static constexpr T margin = static_cast<T>(3e-4);     ///< Of reach + s. It exceeds every tolerance of a contact.
    static constexpr T rounding = static_cast<T>(2e-6);   ///< Of d + s. It exceeds the error of the test's two sides.

    /// A register of enemies, at least one of which touches the ring.
    struct Group {
        SimdVec2<T> offset;
        S limit;           ///< s, and then the right-hand side.
        S travel;          ///< A bound on the length of its path.
        std::size_t first; ///< The index of its first enemy in the block.
    };

    WedgeShape<T> wedge_{{0, 0}, {0, 0}, 0, 0};
    Vec2<T> ship_pace_{0, 0};
    T hole_ = 0, seconds_ = 0, growth_ = max_size;
    T behind_ = max_size; ///< How far behind the pivot a still enemy's centre may be. A spoke has a square end there.
    BlockMask in_ring_ = 0;
    std::size_t count_ = 0;
    std::array<Group, block_size / S::width> groups_;
};

/// One call of `strike` on a valid swing. It copies what it needs, because a callback may overwrite the swing.
template <Scalar T>
class StrikePass {
public:
    Tally hits;

    /// `by_position` says that the enemies have a `previous_position`.
    StrikePass(BasicSwing<T>& swing, const Vec2<T>& pivot, const Vec2d& velocity, bool by_position) noexcept
        : swing_(swing), cooldowns_(PairTable::of(swing.cooldowns)), turning_(swing, pivot),
          wedge_{pivot, directions(swing, turning_.motion).edge, detail::reach_of(swing), swing.blade_size},
          prefilter_(wedge_, turning_.blade, by_position ? velocity * (swing.dt / 2) : velocity,
                     swing.timing == Timing::continuous ? (by_position ? 2 : swing.dt) : 0),
          velocity_(velocity) {
        std::copy_n(swing.cache.bisectors.begin(), blades_, bisectors_.begin());
    }

    /// Whether the swing had finished before this tick.
    [[nodiscard]] bool is_over() const noexcept { return previous_age_ >= turning_.motion.end; }

    /// Strikes one block of `for_each_block`, and says whether to go on. `target_at(i)` reads enemy i as it is now.
    template <GameStruct E, Takes<std::size_t> Read, Callback F>
    bool strike_block(std::size_t first, const E* block, std::size_t count, Read target_at, F& on_hit) {
        BlockMask candidates = prefilter_.read(block, count) ? find_candidates(block, count) : 0;
        planned_ = answered_ = 0;
        if (continuous_ && candidates != 0) candidates &= ~search_together(candidates, target_at);
        for (const std::size_t i : to_visit(candidates, count)) {
            const Enemy target = target_at(i);
            const bool is_valid = target.alive && check_input(target.validity(), "strike", first + i);
            if (!is_valid || (candidates >> i & 1U) == 0 || !thwack::is_hittable(target)) continue;
            strike_enemy(first + i, i, target, on_hit, [&] { return thwack::is_hittable(target_at(i)); });
            if (hits.stopped) break;
        }
        return !hits.stopped;
    }

private:
    /// The most times that one blade hits one enemy in a tick, to bound a long one's work: 10 s at the least cooldown.
    static constexpr int max_repeats = 10'000;

    /// The swing's cache, for the latest tick. Only the tick's first call computes it.
    static const auto& directions(BasicSwing<T>& s, const SwingMotion& motion) noexcept {
        const auto as_doubles = [](auto... members) { return std::array{static_cast<double>(members)...}; };
        const auto inputs = as_doubles(s.age, s.previous_age, s.aim, s.orbit_speed, s.blades, s.arc.value_or(0), s.ramp,
                                       s.loop, width_of(s), s.clock.scale, s.clock.since, s.clock.lead);
        if (s.cache.inputs == inputs) return s.cache;

        const auto [trailing, sweep] = swept_angles(s, motion);
        const WedgeFrame<T> frame(static_cast<T>(sweep));
        s.cache.inputs = inputs;
        s.cache.edge = Vec2<T>(frame.edge);
        for (std::size_t k = 0; k < static_cast<std::size_t>(s.blades); ++k)
            s.cache.bisectors[k] = Vec2<T>(frame.bisector(static_cast<T>(wrap_angle(motion.start(k) + trailing))));
        return s.cache;
    }

    /// The enemies that some blade may hit, with those blades in `blades_of_`. Most of the enemies that a blade covers
    /// are those that it has just hit. One loop looks up the pairs of every blade, so that its loads overlap.
    THWACK_NOINLINE BlockMask find_candidates(const GameStruct auto* block, std::size_t count) noexcept {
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
        const std::span found(lists.data(), last);
        for (const List& blade : found) candidates |= blade.enemies;
        for (const std::size_t i : EachBit{candidates}) {
            blades_of_[i] = 0;
            for (const List& blade : found) blades_of_[i] |= (blade.enemies >> i & 1U) << blade.k;
        }
        return candidates;
    }

    /// Finds the first contacts of a block's pairs in one `solve`, and returns the candidates that prove to have none.
    BlockMask search_together(BlockMask candidates, Takes<std::size_t> auto target_at) {
        std::size_t planned = 0;
        for (const std::size_t i : EachBit{candidates}) {
            const Enemy target = target_at(i);
            for (const std::size_t k : EachBit{target.validity().valid ? blades_of_[i] : 0}) {
                if (planned == searches_.size()) break;
                const double from = earliest_hit(target, cooldowns_.time_of(k, target.id));
                pairs_[planned] = i * max_blades + k;
                planned += turning_.begin(searches_[planned], k, path_of(target), from) ? 1U : 0U;
            }
        }
        turning_.solve(searches_.data(), planned_ = planned);
        BlockMask missed = 0;
        for (std::size_t j = 0; j < planned; ++j) {
            BladeMask& blades = blades_of_[pairs_[j] / max_blades];
            blades &= ~(BladeMask{searches_[j].ages.is_empty()} << pairs_[j] % max_blades);
            missed |= BlockMask{blades == 0} << pairs_[j] / max_blades;
        }
        return missed;
    }

    /// Reports every hit on enemy `i` of the block, by time and then blade, for as long as `still_hittable()`.
    THWACK_INLINE void strike_enemy(std::size_t index, std::size_t i, const Enemy& target, Callback auto& on_hit,
                                    Returns<bool> auto still_hittable) {
        // next[k] is the time of blade k's next hit. A blade with no further hit is removed from `blades`.
        BladeMask blades = blades_of_[i];
        std::array<double, max_blades> next;
        std::array<int, max_blades> repeats;
        for (const std::size_t k : EachBit{blades}) {
            repeats[k] = 0;
            next[k] = first_hit(i * max_blades + k, target);
            blades &= ~(BladeMask{next[k] == unbounded} << k);
        }
        while (blades != 0) {
            std::size_t k = *EachBit{blades};
            for (const std::size_t other : EachBit{blades & (blades - 1)}) k = next[other] < next[k] ? other : k;
            const double last_hit = report(index, target, k, next[k], on_hit);
            if (hits.stopped) return;
            const bool repeat = continuous_ && last_hit + cooldown_ <= age_ && ++repeats[k] < max_repeats;
            next[k] = repeat ? turning_.first_contact(k, path_of(target), earliest_hit(target, last_hit)) : unbounded;
            blades &= ~(BladeMask{next[k] == unbounded} << k);
            if (blades != 0 && !still_hittable()) return;
        }
    }

    [[nodiscard]] OrbitMotion path_of(const Enemy& target) const noexcept {
        return {target.position - Vec2d(wedge_.pivot), target.velocity - velocity_, target.radius};
    }

    /// When a pair first hits in this tick, or `unbounded`. A finished search holds unless a callback moved the enemy.
    THWACK_INLINE double first_hit(std::size_t pair, const Enemy& target) noexcept {
        const std::size_t k = pair % max_blades;
        if (!continuous_) return swept_over(k, target) ? age_ : unbounded;
        while (answered_ < planned_ && pairs_[answered_] < pair) ++answered_;
        if (answered_ < planned_ && pairs_[answered_] == pair && searches_[answered_].path == path_of(target))
            return searches_[answered_++].contact();
        return turning_.first_contact(k, path_of(target), earliest_hit(target, cooldowns_.time_of(k, target.id)));
    }

    /// Under continuous timing, the age at which both a blade's cooldown and the enemy's spawn grace are over.
    [[nodiscard]] double earliest_hit(const Enemy& target, double last_hit) const noexcept {
        const bool has_age = target.spawn_age < largest<double>;
        const double grace_ends = has_age ? previous_age_ + turning_.dt - (target.spawn_age - spawn_grace) : 0;
        return larger(last_hit + wait_, grace_ends);
    }

    /// The spec's test: whether an enemy, where it ends the tick, is in what blade `k` swept.
    [[nodiscard]] bool swept_over(std::size_t k, const Enemy& target) const noexcept {
        const BladeShape& blade = turning_.blade;
        const auto [offset, velocity, radius] = path_of(target);
        if (!blade.is_spoke || blade.hole > 0) {
            const double squared = length_squared(offset), inner = larger(blade.hole - radius, 0);
            if (squared < square(inner) || squared > square(blade.reach + radius)) return false;
        }
        if (blade.is_spoke) return wedge_.covers(bisectors_[k], {Vec2<T>(target.position), static_cast<T>(radius)});
        return blade.sector_touches(Vec2d(wedge_.edge), to_local(Vec2d(bisectors_[k]), offset), radius);
    }

    /// Calls back with a hit, unless its cooldown has begun since its time was found. Returns the pair's latest hit, or
    /// `unbounded` if this one was ignored. The cooldown starts first, so a `strike` in the callback cannot repeat it.
    THWACK_INLINE double report(std::size_t index, const Enemy& target, std::size_t k, double time, auto& on_hit) {
        const double last_hit = cooldowns_.set({k, target.id, time});
        if (continuous_ ? last_hit + wait_ > time : thwack::is_cooling(time, last_hit, cooldown_)) {
            cooldowns_.restore({k, target.id, last_hit});
            return last_hit;
        }
        const BasicBladeHit<T> hit = hit_at(index, target, k, time);
        const Reaction reaction = detail::call_back<Reaction::pierce>(on_hit, hit);
        hits.add(reaction);

        // The call ends if the callback has advanced or refired the swing. In the first tick only cooldowns show that.
        const bool is_refired = previous_age_ == 0 && cooldowns_.size() == 0;
        const bool has_ended = is_refired || swing_.age != age_ || swing_.previous_age != previous_age_;
        hits.stopped |= has_ended;
        if (reaction == Reaction::ignore && !has_ended) cooldowns_.restore({k, target.id, last_hit});
        return reaction == Reaction::ignore ? unbounded : time;
    }

    [[nodiscard]] BasicBladeHit<T> hit_at(std::size_t index, const Enemy& target, std::size_t k, double time) const {
        const double ago = continuous_ ? turning_.time_to_tick_end(time) : 0;
        const OrbitMotion path = path_of(target);
        const Vec2d offset = path.end - path.velocity * ago;
        const double distance = length(offset);
        const Vec2d direction = distance > 0 ? offset / distance : turning_.axis(k, time);

        // An orb's or a shield's spark is its closest point: at that time, or under per-tick timing in the whole tick.
        const BladeShape& blade = turning_.blade;
        Vec2d spark = direction * clamped(distance, blade.inner, blade.outer);
        if (!blade.is_spoke) {
            const Vec2d axis = continuous_ ? turning_.axis(k, time) : Vec2d(bisectors_[k]);
            const Vec2d edge = continuous_ ? turning_.edge : Vec2d(wedge_.edge);
            spark = to_world(axis, blade.closest_point(edge, to_local(axis, offset)));
        }
        spark += Vec2d(wedge_.pivot) - velocity_ * ago;
        const Vec2<T> outward(direction), tangent(Vec2d{-direction.y, direction.x} * turning_.motion.sign);
        return {index, target.id, static_cast<int>(k), time, Vec2<T>(saturated<T>(lifted(spark))), outward, tangent};
    }

    const BasicSwing<T>& swing_;
    PairTable& cooldowns_;
    TurningBlades<T> turning_;
    WedgeShape<T> wedge_;
    BladePrefilter<T> prefilter_;
    Vec2d velocity_; ///< The ship's.
    double previous_age_ = swing_.previous_age, age_ = swing_.age;
    double cooldown_ = to_double(swing_.contact_cooldown), wait_ = larger(cooldown_, shortest_cooldown);
    std::size_t blades_ = static_cast<std::size_t>(swing_.blades);
    bool continuous_ = swing_.timing == Timing::continuous;
    std::array<BladeMask, block_size> blades_of_; ///< For each candidate, the blades that may hit it.
    std::array<Vec2<T>, max_blades> bisectors_;
    std::size_t planned_ = 0, answered_ = 0; ///< The block's searches, and how many of them have been passed.
    std::array<ContactSearch, TurningBlades<T>::max_searches> searches_;
    std::array<std::size_t, TurningBlades<T>::max_searches> pairs_; ///< Each search's i * max_blades + k, ascending.
};

} // namespace thwack::detail::inline THWACK_ISA
