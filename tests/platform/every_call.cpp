// Makes every public call on awkward but valid input, and fails if one raises FE_DIVBYZERO or FE_INVALID: in a host
// that traps those, it would have killed the game. The matrix also reads this program's symbols and warnings.
//
// usage: every_call [rounds]

#include "support/dice.hpp"
#include "thwack/thwack.hpp"

#include <array>
#include <cfenv>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <vector>

namespace {

using namespace thwack;

long faults = 0;
long calls = 0;

/// Blames `call` for any exception since the one before. The result's address escapes, so it must have been computed.
[[gnu::noinline]] void blame(const char* call, const void* result) {
    __asm__ volatile("" : : "r"(result) : "memory");
    ++calls;
    if (std::fetestexcept(FE_DIVBYZERO | FE_INVALID) != 0 && ++faults <= 20) std::printf("raised: %s\n", call);
    std::feclearexcept(FE_DIVBYZERO | FE_INVALID);
}

template <class V>
void blame_for(const char* call, const V& result) {
    blame(call, &result);
}

#define CALL(...) blame_for(#__VA_ARGS__, (__VA_ARGS__))
#define DO(...) ((__VA_ARGS__), blame(#__VA_ARGS__, nullptr))

constexpr auto ignore = [](const auto&... values) { (blame_for("the call that has a callback", values), ...); };

/// Valid values. Each round has a unit, and a share of extreme numbers. Small whole multiples of the unit make the
/// degenerate cases common: parallel, touching, flat, concentric and still.
template <class T>
class Awkward {
public:
    explicit Awkward(std::size_t round) : dice_(round), extremes_(round % 4 * (round % 4)), cubes_(round % 5 < 2) {
        if (round % 3 == 0) unit_ = detail::smaller(extreme(), static_cast<T>(4e37));
    }

    bool flip() { return dice_.below(2) == 0; }
    T fraction() { return static_cast<T>(dice_.below(5)) / 4; }
    T size() { return is_extreme() ? extreme() : unit_ * static_cast<T>(dice_.below(flip() ? 3 : 9)); }
    T positive() { return detail::larger(size(), std::numeric_limits<T>::denorm_min()); }
    T number() { return flip() ? size() : -size(); }
    T time() { return is_extreme() ? extreme() : fraction(); }
    T angle() { return (flip() ? time() : -time()) * (flip() ? T{1} : static_cast<T>(dice_.below(2))); }
    T turn() { return flip() ? angle() : static_cast<T>(detail::half_pi * (static_cast<double>(dice_.below(11)) - 5)); }

    template <int N = 3>
    glm::vec<N, T> point() {
        return glm::vec<N, T>(Vec3<T>{number(), number(), number()});
    }
    /// Cubes go in an index's grid, and long or flat boxes in its tree.
    Vec3<T> half() { return cubes_ ? Vec3<T>(size()) : Vec3<T>{size(), size(), size()}; }
    Quat<T> orientation() {
        const std::array parts{angle(), angle(), angle(), angle()};
        return detail::make_quat(parts[0], parts[1], parts[2], parts[3]);
    }

    BasicBox<T> box() { return {point(), half(), orientation()}; }
    BasicSphere<T> sphere() { return {point(), size()}; }
    BasicCircle<T> circle() { return {point<2>(), size()}; }
    BasicSweptCircle<T> path2() { return {point<2>(), point<2>(), size()}; }
    BasicSweptSphere<T> path() {
        const Vec3<T> from = point();
        return {from, dice_.below(8) == 0 ? from : point(), flip() ? size() : 0};
    }
    BasicSegment<T> segment() {
        const auto [from, to, radius] = path();
        return {from, to};
    }
    BasicSector<T> sector() {
        const T outer = size();
        return {point<2>(), outer * fraction(), outer, turn(), turn()};
    }
    BasicShape2D<T> shape2() {
        if (flip()) return circle();
        return BasicRect<T>{point<2>(), {size(), size()}, turn()};
    }
    BasicShape<T> shape() {
        if (flip()) return flip() ? BasicShape<T>(sphere()) : BasicCapsule<T>{point(), point(), size()};
        const auto [center, sides, q] = box();
        if (flip()) return BasicBox<T>{center, sides, q};
        return BasicRoundedBox<T>{center, sides, q, detail::min_component(sides) * fraction()};
    }
    BasicAsteroid<T> asteroid() { return {positive(), half(), positive(), half()}; }

    template <class Make>
    auto several(Make make) {
        // A long list reaches the code that takes whole blocks.
        std::vector<decltype(make())> values(dice_.below(8) == 0 ? 70 : 1 + dice_.below(12), make());
        for (auto& value : values) value = make();
        return values;
    }

private:
    bool is_extreme() { return dice_.below(16) < extremes_; }
    T extreme() {
        constexpr std::array<T, 3> ends{std::numeric_limits<T>::denorm_min(), std::numeric_limits<T>::min(),
                                        detail::largest<T>};
        if (dice_.below(4) == 0) return ends[dice_.below(ends.size())];
        const int lowest = flip() ? -149 : std::numeric_limits<T>::min_exponent;
        return std::ldexp(T{1.25}, lowest + static_cast<int>(dice_.below(static_cast<std::size_t>(128 - lowest))));
    }

    test::Dice dice_;
    std::size_t extremes_; ///< In sixteenths.
    bool cubes_;
    T unit_ = 1;
};

template <class T>
void pairs(Awkward<T>& in) {
    const BasicBox<T> box = in.box();
    const Swept<BasicBox<T>> moving{box, in.box()};
    CALL(cast(in.segment(), box));
    CALL(cast(in.path(), box));
    CALL(cast(in.path(), moving));
    CALL(sweep_sample(in.segment(), box));
    CALL(overlaps(in.sphere(), box));
    CALL(overlaps(in.box(), box));
    CALL(in_grown_box(in.sphere(), box));
    CALL(closest_point(box, in.point()));

    const BasicShape<T> shape = in.shape();
    const BasicSweptSphere<T> path = in.path();
    const auto hit = cast(path, shape);
    CALL(hit);
    if (hit) CALL(ricochet(path, *hit));
    CALL(cast(Swept{in.shape(), in.shape()}, shape));
    CALL(cast(path, Swept{in.shape(), shape}));
    CALL(cast(Swept{in.shape(), in.shape()}, Swept{in.shape(), shape}));
    CALL(overlaps(in.shape(), shape));
    CALL(separation(in.shape(), shape));
    CALL(closest_point(shape, in.point()));
    CALL(shape == in.shape() && shape.core() == box && shape.radius() > 0 && why_invalid(shape));

    const BasicShape2D<T> flat = in.shape2();
    CALL(cast(in.path2(), flat));
    CALL(cast(in.path2(), in.sector()));
    CALL(cast(Swept{in.shape2(), in.shape2()}, flat));
    CALL(cast(Swept{in.shape2(), in.shape2()}, Swept{in.shape2(), flat}));
    CALL(overlaps(in.shape2(), flat));
    CALL(overlaps(in.sector(), flat));
    CALL(overlaps(in.sector(), in.circle()));
    CALL(separation(in.shape2(), flat));
    CALL(flat == in.shape2() && flat.radius() > flat.core().angle);

    constexpr auto pen = [](const auto& /*from*/, const auto& /*to*/) {};
    if (hit) DO(outline(*hit, in.size(), pen));
    DO(outline(path, pen), outline(moving, pen), outline(in.sphere(), pen), outline(shape, pen));
    DO(outline(Swept{shape, in.shape()}, pen), outline(flat, pen), outline(in.path2(), pen), outline(in.sector(), pen));
}

template <class T>
void swings(Awkward<T>& in) {
    int id = 0;
    const auto enemies = in.several([&] {
        return BasicTarget<T>{++id,     in.template point<2>(), in.size(), in.template point<2>(), true, false, false,
                              in.time()};
    });
    const BasicWedge<T> wedge{in.template point<2>(), in.size(), in.turn(), in.turn(), in.size()};
    CALL(in_wedge(wedge, in.circle()));
    CALL(for_each_in_wedge(wedge, enemies, ignore));
    CALL(angular_tolerance(in.size(), in.size(), in.size()));
    CALL(swept_wedge(wedge.pivot, in.size(), in.size(), in.turn(), in.turn()));
    CALL(spark_point(wedge.pivot, enemies[0], in.size()));
    CALL(speed_multiplier(in.time()) + angle_turned(in.fraction()) + phase_alpha(in.fraction()));

    BasicOrbitWeapon<T> weapon{in.size(), in.flip() ? in.turn() : 4, in.size(), in.time(), in.size(), {{1, 3}}};
    weapon.timing = in.flip() ? Timing::continuous : Timing::per_tick;
    if (in.flip()) weapon.arc = in.time();
    weapon.ramp = in.flip() ? Ramp::whip : Ramp::none;
    weapon.loop = in.flip();
    if (in.flip()) weapon.blade = in.flip() ? Blade::orb : Blade::shield;
    weapon.inner_radius = weapon.orbit_radius * in.fraction();
    weapon.width = std::abs(in.turn());
    if (why_invalid(weapon)) return;

    BasicSwing<T> swing = fire(weapon, 1, in.turn());
    HitCooldowns cooldowns{in.time()};
    for (int tick = 0; tick < 3; ++tick) {
        if (in.flip()) DO(set_speed_scale(swing, in.time()));
        DO(advance(swing, in.flip() ? in.fraction() : std::min(in.time(), T{2})));
        CALL(strike(swing, enemies.back(), enemies, ignore));
        const std::array shots{BasicProjectile2D<T>{enemies[0].position, enemies[1].position, enemies[0].radius}};
        CALL(shoot(shots, in.fraction(), against(swing, enemies.back(), ignore)));
        CALL(swing_life(swing) + blade_angle(swing, 1));
        CALL(blade_tip(swing, wedge.pivot, 1));
        CALL(cooldowns.try_hit(1, tick % 2, in.angle()) && cooldowns.is_cooling(1, 0, in.angle()));
    }
    DO(outline(swing, wedge.pivot, [](const auto& /*from*/, const auto& /*to*/) {}));

    const BasicSwing<T> copy = swing;
    const HitCooldowns saved = cooldowns;
    DO(cooldowns.record({1, 2, 3}), cooldowns.reserve(9), cooldowns.forget(1), cooldowns.set_cooldown(2),
       cooldowns.clear());
    Contacts contacts;
    CALL(contacts.touch(1, 2) && contacts == Contacts{});
    DO(contacts.end_tick(), contacts.end_tick([](std::uint64_t /*a*/, std::uint64_t /*b*/) {}), contacts.reserve(9));
    CALL(copy == swing && saved == cooldowns && weapon == BasicOrbitWeapon<T>{} && saved.cooldown() > 0);
}

template <class T, int N>
void search(const BasicShapeIndex<T, N>& index, Awkward<T>& in) {
    const auto path = [&] { return BasicProjectile<T, N>{in.template point<N>(), in.template point<N>(), in.size()}; };
    const auto shape = [&] { return index.shape(in.flip() ? 0 : index.size() - 1); };
    const auto paths = in.several(path);
    CALL(index.first_hit(path()));
    CALL(index.first_hit(Swept{shape(), shape()}));
    CALL(index.first_hit(path(), in.time()));
    CALL(index.for_each_hit(BasicCollider<T, N>{shape(), in.template point<N>()}, in.time(), ignore));
    CALL(index.for_each_nearest(in.template point<N>(), in.size(), ignore));
    if (index.size() < 20) CALL(index.for_each_pair(in.time(), ignore));
    CALL(index.for_each_overlap(shape(), ignore));
    CALL(index.nearest(in.template point<N>(), in.size()));
    CALL(slide(index, shape(), in.template point<N>(), in.time(), {.bounce = in.fraction()}));
    CALL(walk(index, shape(), in.template point<N>(), in.time(),
              {.max_slope = in.fraction(), .step_height = in.size()}));
    if (auto crowd = index; crowd.size() < 20)
        CALL(push_apart(crowd, crowd, ignore, [](std::size_t i) { return i % 3 != 0; }));
    CALL(shoot(index, paths, in.time(), [](const auto& /*hit*/) { return Reaction::pierce; }));
    if constexpr (N == 3) {
        CALL(index.for_each_hit(path(), ignore));
        CALL(index.for_each_pair(ignore));
        CALL(index.for_each_first_hit(paths, ignore));
        CALL(index.for_each_blocked(paths, ignore));
    }
}

template <class T>
void indexes(Awkward<T>& in) {
    BasicShapeIndex2D<T> plane{{.follow_motion = in.flip()}};
    CALL(plane.update(in.several([&] { return BasicCollider2D<T>{in.shape2(), in.template point<2>()}; })));
    search(plane, in);
    CALL(plane.for_each_overlap(in.sector(), ignore));
    DO(plane.remove(0));

    BasicShapeIndex<T> space{{.follow_motion = in.flip()}};
    BasicBoxIndex<T> boxes;
    for (int frame = 0; frame < 2; ++frame) {
        CALL(space.update(in.several([&] { return BasicCollider<T>{in.shape(), in.point()}; })));
        search(space, in);
        CALL(boxes.update(in.several([&] { return in.box(); })));
        CALL(boxes.first_hit(in.segment()));
        CALL(boxes.segment_clear(in.segment()));
        CALL(boxes.for_each_blocked(in.several([&] { return in.segment(); }), ignore));
    }
    BasicBoxIndex<T> copy = boxes;
    boxes = copy;
    boxes = std::move(copy);
    CALL(boxes.box(0) == in.box() && boxes.contains(0) && boxes.id(0) == 0);
}

template <class T>
void rocks(Awkward<T>& in) {
    BasicRockRules<T> rules{{in.time(), in.time()}, in.number(), in.number(), 0, in.flip(), in.flip()};
    if (in.flip()) {
        rules.sample_steps = 8;
    } else {
        rules.rounding = in.fraction();
    }
    auto belt = in.several([&] {
        return BasicRock<T>{in.point(), in.orientation(), in.asteroid(), in.point(), {in.turn(), in.turn(), in.turn()}};
    });
    const auto bullets = in.several([&] { return in.path(); });
    BasicRipples<T> ripples;
    const auto on_hit = [&](const BasicBulletHit<T>& hit) {
        BasicRock<T> rock = belt[hit.rock];
        CALL(hit);
        DO(apply_hit(hit, rock), ripples.add(hit.ripple, 1));
    };

    BasicRockIndex<T> index{rules};
    CALL(index.update(belt));
    CALL(shoot(index, bullets, in.time(), on_hit));
    CALL(ram(index, in.several([&] { return BasicShip<T>{in.point(), in.size(), in.point()}; }), in.time(), ignore));
    const auto hulls = in.several([&] { return BasicCollider<T>{in.shape(), in.point()}; });
    const auto pierce = [](const auto& /*hit*/) { return Reaction::pierce; };
    BasicShapeIndex<T> fleet;
    CALL(fleet.update(hulls));
    CALL(shoot(bullets, in.time(), against(index, belt, pierce), against(fleet, hulls, ignore)));
    CALL(ram(index, hulls, in.time(), pierce));
    CALL(blast(index, in.sphere(), in.time(), on_hit));
    CALL(bullet_hit(in.path(), belt[0], rules, in.time()));
    CALL(is_spent(worn(in.asteroid(), rules.wear), rules.wear));
    CALL(BasicAsteroid<double>(Asteroid(make_asteroid<T>(in.positive(), in.half(), in.positive()))));
    const BasicRockIndex<T> copy = index;
    CALL(ripples == BasicRipples<T>{} && copy.rules() == rules && belt[0] == belt.back());
}

template <class T>
void fields(Awkward<T>& in) {
    BasicFieldSpec<T> spec{
        .count = 12, .shell_inner = in.size(), .shell_range = in.size(), .max_radius = in.positive()};
    spec.min_radius = in.flip() ? spec.max_radius : std::min(in.positive(), spec.max_radius);
    spec.gap = in.size();
    spec.vertical_squash = in.fraction();
    spec.drift_speed = spec.spin_speed = in.size();
    spec.exclusions = {in.sphere()};
    if (in.flip()) spec.obstacles = {in.box(), in.box()};
    if (in.flip()) spec.shell_center = in.point();
    spec.max_attempts = 5;
    spec.growth = in.flip() ? Growth::volume : Growth::thickness;
    const auto field = sample_field(spec);
    CALL(field);
    CALL(*field == field.value_or({}));
    if (field) CALL(shell_point(spec, in.fraction(), in.fraction(), in.fraction()));
    if (field) CALL(rock_radius(spec, in.fraction()));
}

/// A whole block of enemies whose offsets or depths overflow, which random rounds seldom make.
void distant_crowd(float pivot) {
    std::vector<Target> enemies(64, {1, {3e38F, 3e38F}, 3e38F});
    for (const float sweep : {0.1F, 3.0F}) {
        CALL(for_each_in_wedge({{pivot, pivot}, 3e38F, 0.7F - sweep / 2, sweep, 0}, enemies, ignore));
    }
    Swing swing = fire(weapons::fire_ring);
    advance(swing, 0.1);
    CALL(strike(swing, {pivot, pivot}, enemies, ignore));
}

/// A rock that reaches beyond the largest float, so that its nearest point overflows.
void distant_rock() {
    const Quat<float> eighth_turn = detail::make_quat<float>(0, 0, 0.41421356F, 1);
    const Sphere ball{{3.4e38F, 3e38F, 0}, 2e38F};
    RockIndex index;
    index.update(std::vector{Rock{{3e38F, 0, 0}, eighth_turn, make_asteroid(1, {3e38F, 0, 0})}});
    CALL(ram(index, std::vector{Ship{ball.center, ball.radius}}, 0, ignore));
    CALL(blast(index, ball, 0.1, ignore));
}

template <class T>
void play(std::size_t round) {
    Awkward<T> in(round);
    for (int i = 0; i < 4; ++i) pairs(in);
    swings(in);
    indexes(in);
    rocks(in);
    fields(in);
}

} // namespace

int main(int argc, char** argv) {
    const std::size_t rounds = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 100;
    CALL(cast(Segment{{-9, 0, 0}, {9, 0, 0}}, Box{{0, 0, 0}, {1, 2, 3}, detail::make_quat<float>(0, 1, 0, 0)}));
    distant_rock();
    distant_crowd(0);
    distant_crowd(-3e38F);
    for (std::size_t round = 0; round < rounds; ++round) {
        play<float>(round);
#ifndef FLOAT_ONLY
        play<double>(round);
#endif
    }
    std::printf("%ld of %ld calls raised an exception\n", faults, calls);
    return faults == 0 ? 0 : 1;
}
