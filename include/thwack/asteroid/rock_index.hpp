// An index of rocks, and the calls that wear them. `shoot` at it is the asteroid spec's first pass.
#pragma once

#include "thwack/asteroid/detail/rock_targets.hpp"
#include "thwack/combat/shoot.hpp"

namespace thwack {

/// A `BoxIndex` of rocks, with their sizes and the rules for hits. Queries see the wear since the latest `update`.
template <Scalar T>
class BasicRockIndex : public BasicBoxIndex<T> {
public:
    /// An empty index with the default rules.
    BasicRockIndex() = default;

    /// An empty index. Its rules never change.
    THWACK_INLINE explicit BasicRockIndex(const BasicRockRules<T>& rules) noexcept : rocks_{rules} {
        this->data_.follows_motion = rules.follow_motion;
    }

    /// Takes whatever rocks exist now, and returns how many were skipped as invalid. Null and dead ones are skipped
    /// too, and all keep their indices. It allocates only when the range is longer than ever before.
    template <Range R, ElementFunction<R> P = std::identity>
    THWACK_API std::size_t update(R&& rocks, P projection = {}) {
        this->data_.holds_rocks = true;
        rocks_.reporting = detail::no_index;
        const auto read = [this](std::size_t i, const auto& rock, detail::Record<T>& record)
                              THWACK_INLINE_LAMBDA { return rocks_.read(i, rock, record); };
        const auto make_room = [this](std::size_t length) { rocks_.sizes.grow(length); };
        return detail::update<3>(this->data_, rocks, projection, read, make_room);
    }

    /// This index, as the `BoxIndex` that it is.
    [[nodiscard]] const BasicBoxIndex<T>& boxes() const noexcept { return *this; }

    /// The rules that the index was made with.
    [[nodiscard]] const BasicRockRules<T>& rules() const noexcept { return rocks_.rules; }

private:
    friend detail::IndexAccess;
    detail::RockData<T> rocks_;
};

using RockIndex = BasicRockIndex<float>;

/// An index's rocks, as targets for `shoot`. `on_hit` takes a `BulletHit`. Each hit that counts wears the index's copy
/// of the rock, so later bullets and queries meet what is left. `apply_hit` wears the game's own.
template <Scalar T, Callback OnHit>
[[nodiscard]] THWACK_API auto against(BasicRockIndex<T>& index, OnHit&& on_hit) {
    using Access = detail::IndexAccess;
    return detail::RockTargets<T, OnHit>{{Access::data(index), std::forward<OnHit>(on_hit)}, {Access::rocks(index)}};
}

/// A rock or an `Asteroid` that is not a temporary, or a pointer of any kind to one.
template <class E>
concept RockHandle = detail::Indirect<E> || detail::ReferenceWrapper<E> ||
                     (std::is_lvalue_reference_v<E> && GameStruct<std::remove_reference_t<E>>);

/// Takes a hit's wear off the size that a game's rock has now, so hits add up in any order. Where the rock has the
/// members, this also adds the push to `velocity` and the spin to `spin`, and clears `alive` if the rock is spent.
template <Scalar T, RockHandle Handle>
THWACK_API void apply_hit(const BasicBulletHit<T>& hit, Handle&& rock) noexcept {
    using namespace detail;
    if constexpr (Indirect<std::remove_reference_t<Handle>> || ReferenceWrapper<Handle>) {
        if (!detail::is_null(rock)) thwack::apply_hit(hit, detail::referent(rock));
    } else {
        BasicAsteroid<T> size = detail::current_size(rock, hit.asteroid);
        const Validity radii = non_negative<"radius">(size.radius) & positive<"original_radius">(size.original_radius);
        if (!check_input(radii & non_negative<"wear">(hit.wear), "apply_hit")) return;
        size = detail::shrunk(size, hit.wear);
        detail::write_size(rock, size);
        detail::add_motion(rock, hit.push, hit.spin);
        static_cast<void>(detail::is_alive(rock)); // A misspelt flag is a compile error.
        if constexpr (HasAlive<std::remove_reference_t<Handle>>) {
            if (detail::is_below_floor(size, hit.floor)) rock.alive = false;
        }
    }
}

/// Splash damage. Wears each rock that a sphere touches by `damage` of its original radius, lowest index first, and
/// calls `on_hit` with a `BulletHit` at the rock's nearest point. `Reaction::ignore` spares a rock. Returns the number
/// of hits. It may be called from `shoot`'s callback. Braces stand for `{center, radius}`.
template <Scalar T, GameStruct S = detail::BracedBall<3, T>, Number Damage, Callback OnHit>
THWACK_API std::size_t blast(BasicRockIndex<T>& index, const S& sphere, Damage damage, OnHit&& on_hit) {
    using namespace detail;
    IndexData<T>& boxes = IndexAccess::data(index);
    RockData<T>& rocks = IndexAccess::rocks(index);
    const BasicSphere<T> ball = detail::sphere_of<3, T>(sphere);
    const Filter filter = detail::filter_of(sphere);
    const auto wear = static_cast<T>(damage);
    if (!check_input(non_negative<"damage">(wear) & ball.validity() & rocks.validity(boxes), "blast")) return 0;

    // A hit's point is rounded, and may lie that far off its rock. In double, a cast's own error is the greater.
    constexpr T rounding = std::same_as<T, float> ? 8 * epsilon<T> : static_cast<T>(cast_error / 4);
    const T reach = saturated_sum(ball.radius, max_component(detail::abs(ball.center)) * rounding);
    Tally hits;
    for_each_near(search<3, T>, boxes, {ball.center, ball.center, reach}, [&](std::uint32_t i) {
        const Solid<T> rock = boxes.solid_at(i);
        const T slack = max_component(rock.core.half_extents) * rounding + rock.radius * rounding;
        if (distance_to(rock, ball.center) - slack > reach || !sees(boxes, i, filter) || rocks.sizes[i].radius == 0)
            return;
        // A shot with no length is directed along -normal, which is away from the sphere's centre.
        const BasicSeparation<T> surface = nearest_surface(rock, ball.center);
        const Bullet<T> shot{{ball.center, ball.center}, 0, 0, no_id, filter.shooter_id, filter.own_mask};
        hits.add(rocks.report_hit(boxes, shot, i, {0, surface.point, surface.normal}, wear, on_hit));
    });
    return hits.count;
}

/// One bullet against one rock, with no index, over the last `dt` seconds. Nothing is changed, and the hit's indices
/// are 0. Anything dead or invalid gives no hit.
template <GameStruct S = Projectile, GameStruct E = Rock, Scalar T = detail::ShapePrecision<S, E>, Number Seconds = T>
[[nodiscard]] THWACK_API std::optional<BasicBulletHit<T>>
bullet_hit(const S& shot, const E& rock, const BasicRockRules<T>& rules = {}, Seconds dt = 0) noexcept {
    using namespace detail;
    const auto tick = static_cast<T>(dt);
    const Bullet<T> bullet = detail::bullet_of(shot, detail::shot_of<3, T>(shot, tick), tick, 0);
    if (!detail::is_alive(shot) || !detail::is_alive(rock) || ((detail::layers_of(rock) | no_mask) & bullet.mask) == 0)
        return std::nullopt;
    const BasicAsteroid<T> size = detail::asteroid_of<T>(rock);
    const BasicBox<T> box{detail::position_of<3, T>(rock), size.half_extents, detail::orientation_of<T>(rock)};
    const Motion<T> motion = rules.follow_motion ? detail::motion_of<3, T>(rock, box.center) : Motion<T>{};
    const Validity of_shot = non_negative<"dt">(tick) & bullet.path.validity();
    const Validity of_rock = size.validity() & box.validity() & motion.validity();
    if (!check_input(of_shot & of_rock & rules.validity(), "bullet_hit")) return std::nullopt;

    Record<T> record{.id = detail::id_of(rock)};
    record.set(hitbox_of(box, rules.rounding));
    record.set_speed(motion.speed(record.core().half_extents));
    const Rewind<T> rewind = record.speed() > 0 ? Rewind<T>::over(tick, motion_kind<3, T, E>()) : Rewind<T>{};
    BasicHit<T> contact;
    const BasicSweptSphere<T>& path = bullet.path;
    const T row[]{motion.velocity.x, motion.velocity.y, motion.velocity.z, motion.spin.x, motion.spin.y, motion.spin.z};
    bool found = find_hit_on_record(path, record, rewind.travel > 0 ? row : nullptr, rewind, contact);
    if (found && rules.sample_steps > 0 && path.radius == 0)
        found = move_to_sample(path, motion.sweep_to(record.solid(), rewind), rules.sample_steps, contact);
    return found ? std::optional(impact(bullet, contact, record, size, rules.wear.per_hit, rules)) : std::nullopt;
}

} // namespace thwack
