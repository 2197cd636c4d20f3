// What a rock index holds beside its boxes, how a hit wears it, and its rocks as the `Targets` of the bullet pass.
#pragma once

#include "thwack/asteroid/detail/impact.hpp"
#include "thwack/asteroid/detail/read_rocks.hpp"
#include "thwack/index/detail/update.hpp"

namespace thwack::detail {

/// Bullets that a rock's callback fires are numbered apart, since the bullet that hit the rock is still in flight.
using FlightNumbers = std::uint16_t[2];

/// An `Asteroid` without its current half extents, which the index's record stands for.
template <Scalar T>
struct RockSize {
    T original[4]{1, 1, 1, 1};  ///< The radius, and then the half extents.
    T radius = 0;               ///< Zero once a hit has destroyed it.
    FlightNumbers pierced_by{}; ///< The latest bullets that flew on through it. An update keeps them.

    [[nodiscard]] THWACK_INLINE BasicAsteroid<T> asteroid() const noexcept {
        return {radius, {}, original[0], {original[1], original[2], original[3]}};
    }

    /// A quick test that every number is above 0, and valid.
    [[nodiscard]] THWACK_INLINE bool is_ordinary() const noexcept {
        const auto is_length = [](T length) { return bits_of(length) - 1 < bits_of(largest<T>); };
        if constexpr (std::same_as<T, float>) {
            const auto bits = bits_of(Float4::load(original));
            return is_length(radius) && ((bits - 1) | (bits_of(Float4(largest<T>)) - bits)).sign_bits() == 0;
        } else {
            const auto& [first, x, y, z] = original;
            return is_length(radius) && is_length(first) && is_length(x) && is_length(y) && is_length(z);
        }
    }
};

template <Scalar T>
struct RockData {
    BasicRockRules<T> rules{};
    List<RockSize<T>> sizes{};
    std::uint32_t reporting = no_index; ///< The rock whose hit a callback is now handling.
    FlightNumbers piercers{};           ///< How many bullets have been given a number.

    /// Whether a call may use the rocks. It may not if `BoxIndex::update` has put other boxes in their place.
    [[nodiscard]] THWACK_API Validity validity(const IndexData<T>& index) const noexcept {
        return rules.validity() & rule<"index", " was last updated as a BoxIndex">(index.holds_rocks || !index.size());
    }

    /// Keeps a rock's size, and puts its hitbox in a record. Returns whether the size is valid.
    [[nodiscard]] THWACK_INLINE bool read(std::size_t i, const GameStruct auto& rock, Record<T>& record) noexcept {
        auto [radius, half, first_radius, first] = detail::asteroid_of<T>(rock);
        record.set({{detail::position_of<3, T>(rock), {half.x, half.y, half.z}, detail::orientation_of<T>(rock)}});
        RockSize<T>& kept = sizes[i];
        prefetch_ahead(kept);
        kept = {{first_radius, first.x, first.y, first.z}, radius, {kept.pierced_by[0], kept.pierced_by[1]}};
        if (kept.is_ordinary() && !(rules.rounding > 0)) [[likely]]
            return true;
        return [this, i, &record]() THWACK_NOINLINE_LAMBDA {
            record.set(hitbox_of(record.core(), rules.rounding));
            return check_input(sizes[i].asteroid().validity(), "update", i);
        }();
    }

    /// Fits a rock's hitbox to its radius, or removes the rock if it has none.
    THWACK_NOINLINE THWACK_API void refit(IndexData<T>& index, std::uint32_t i) {
        const BasicAsteroid<T> size = sizes[i].asteroid();
        if (size.radius == 0 || !index.is_live(i)) return index.remove(i);
        Record<T>& record = index.records[i];
        const auto before = record.solid(), now = hitbox_of<T>({{}, shrunk(size, T{}).half_extents}, rules.rounding);
        const auto& half = now.core.half_extents;
        record.center_and_radius[3] = now.radius;
        for (int k = 0; k < 3; ++k) record.half_extents_and_speed[k] = half[k];

        // A hitbox grows if the original half extents were out of proportion. The broad phase must hear of that.
        if (max_component(half - before.core.half_extents) <= 0 && now.radius <= before.radius) return;
        if (index.motion != MotionKind::none) record.set_speed(index.motion_at(i).speed(half));
        check_bounds(index, i);
        ++index.broad_phase.generation;
        commit(index);
    }

    /// Calls back with a hit on rock `i`, and wears the index's copy of the rock unless the callback ignores the hit.
    ///
    /// The radius goes down before the callback, so that a hit from inside it adds to this one. The hitbox shrinks
    /// after, so that a blast at the hit's point still reaches the rock.
    template <Callback OnHit>
    THWACK_API Reaction report_hit(IndexData<T>& index, const Bullet<T>& bullet, std::uint32_t i,
                                   const BasicHit<T>& contact, T damage, OnHit& on_hit) {
        static_assert(Takes<OnHit, BasicBulletHit<T>>,
                      "thwack: for rocks, write the callback as [](const thwack::BulletHit& hit) {}");
        const T before = sizes[i].radius;
        BasicBulletHit<T> hit = impact(bullet, contact, index.records[i], sizes[i].asteroid(), damage, rules);
        hit.rock = i;
        const T left = sizes[i].radius = hit.destroyed ? 0 : hit.asteroid.radius;
        const std::uint32_t outer = std::exchange(reporting, i);
        const Reaction reaction = detail::call_back<Reaction::stop>(on_hit, hit);
        if (reporting == no_index) return reaction; // The callback has updated the index from the game's rocks.
        reporting = outer;

        T& radius = sizes[i].radius;
        if (reaction == Reaction::ignore && radius == left) {
            radius = before;
            return reaction;
        }
        if (reaction == Reaction::ignore && radius > 0) radius += hit.wear;
        if (outer == i) return reaction;

        // Mostly the hit's own half extents are the new ones, and only shrink the box.
        ++index.broad_phase.shrink_count;
        const auto& half = hit.asteroid.half_extents;
        auto& [x, y, z, speed] = index.records[i].half_extents_and_speed;
        const bool only_shrinks = half.x <= x && half.y <= y && half.z <= z;
        if (radius == left && left > 0 && !(rules.rounding > 0) && only_shrinks) [[likely]] {
            x = half.x, y = half.y, z = half.z;
        } else {
            refit(index, i);
        }
        return reaction;
    }
};

inline namespace THWACK_ISA {

/// One bullet's way through the rocks.
template <Scalar T>
struct RockFlight {
    RockData<T>& rocks;
    std::uint16_t number = 0; ///< Given when it first flies on through a rock.
    std::size_t depth = 0;    ///< 1 if a rock's callback fired it.

    /// Wear puts a pierced rock's surface ahead of the bullet again, so the rock must be left out.
    void pass(std::uint32_t i) noexcept {
        if (number == 0) number = ++rocks.piercers[depth];
        if (number == 0) {
            for (std::size_t k = 0; k < rocks.sizes.size(); ++k) rocks.sizes[k].pierced_by[depth] = 0;
            number = ++rocks.piercers[depth];
        }
        if (i < rocks.sizes.size()) rocks.sizes[i].pierced_by[depth] = number;
    }
};

/// The `Cast::test` of a bullet whose context is a `RockFlight`.
template <Scalar T>
bool test_rock(const Cast<T>& cast, std::uint32_t i, BasicHit<T>& hit) {
    const auto& [rocks, number, depth] = *static_cast<const RockFlight<T>*>(cast.context);
    if (!test_path(cast, i, hit) || rocks.sizes[i].radius == 0) return false;
    if (number != 0 && rocks.sizes[i].pierced_by[depth] == number) return false;
    const int steps = cast.path.radius > 0 ? 0 : rocks.rules.sample_steps;
    return steps == 0 || move_to_sample(cast.path, cast.index->sweep_at(i, cast.rewind), steps, hit);
}

template <Scalar T, Callback OnHit>
struct RockTargets : ShapeTargets<T, 3, false, OnHit> {
    using Shapes = typename RockTargets::ShapeTargets;
    using Shapes::data, Shapes::on_hit;
    static constexpr bool may_pierce = Returns<OnHit, Reaction, BasicBulletHit<T>>;

    RockFlight<T> flight;

    bool begin(T dt) {
        flight.depth = flight.rocks.reporting != no_index ? 1 : 0;
        return Shapes::begin(dt) && check_input(flight.rocks.validity(data), "shoot");
    }

    THWACK_INLINE Cast<T> cast(const Bullet<T>& bullet) noexcept {
        Cast<T> cast = Shapes::cast(bullet); // In combat/detail/bullet_pass.hpp.
        flight.number = 0;
        if (may_pierce || flight.rocks.rules.sample_steps > 0 || flight.rocks.reporting != no_index) {
            cast.test = test_rock<T>;
            cast.context = &flight;
            cast.is_bound = flight.rocks.rules.sample_steps > 0;
        }
        return cast;
    }

    THWACK_INLINE Reaction report(const Bullet<T>& bullet, std::uint32_t i, const BasicHit<T>& hit) {
        const auto reaction = flight.rocks.report_hit(data, bullet, i, hit, flight.rocks.rules.wear.per_hit, on_hit);
        if (may_pierce && reaction != Reaction::stop) flight.pass(i);
        return reaction;
    }
};

} // namespace THWACK_ISA
} // namespace thwack::detail
