// Every blade and motion, with numbers from the whole valid range.
#include "orbit/arena.hpp"
#include "thwack/draw.hpp"

#include <cfenv>
#include <cfloat>

namespace extremes_test {

using namespace arena;
using namespace thwack;

template <class T>
struct Extremes {
    test::Dice dice;

    T size() {
        if (dice.one_in(8)) return dice.one_in(2) ? 0 : static_cast<T>(FLT_MAX);
        if (!dice.one_in(3)) return dice.scale<T>(0.1, 100);
        return dice.scale<T>(std::is_same_v<T, double> && dice.one_in(4) ? 1e-320 : 1e-44, 1e38);
    }

    T number() { return dice.one_in(2) ? size() : -size(); }
    Vec2<T> point() { return {number(), number()}; }

    BasicOrbitWeapon<T> weapon(Timing timing, Blade blade) {
        const std::optional<T> arc = dice.one_in(2) ? std::nullopt : std::optional(size());
        const Ramp ramp = dice.one_in(2) ? Ramp::whip : Ramp::none;
        const bool loop = dice.one_in(2);
        return {size(), number(), size(), size(), size(), {{1, 3}}, timing, arc, ramp, loop, blade, size(), size()};
    }
};

TEMPLATE_TEST_CASE("no finite enemy or valid swing raises FE_OVERFLOW, FE_INVALID or FE_DIVBYZERO", "[orbit][property]",
                   float, double) {
    using T = TestType;
    struct Stepper {
        std::uint64_t id;
        Vec2<T> position, previous_position;
        T radius;
        bool alive;
    };
    const auto stepped = [](const Enemy<T>& e) { return Stepper{e.id, e.position, e.velocity, e.radius, e.alive}; };
    std::size_t hits = 0;
    for (std::uint64_t seed = 0; seed < test::trials(1000, 200'000); ++seed) {
        Extremes<T> any{test::Dice(seed)};
        const auto weapon = any.weapon(timings.at(seed % 2), static_cast<Blade>(seed % 3));
        auto swing = fire(weapon, 1, any.number());
        const Enemy<T> ship{.position = any.point(), .velocity = any.point()};

        // A whole block for the prefilter, and a few more. Most are dead, to save time.
        Enemies<T> enemies;
        for (std::uint64_t id = 0; id < 67; ++id)
            enemies.push_back({id, any.point(), any.size(), any.point(), any.size(), id % 32 < 3});

        for (int tick = 0; tick < 2 && !why_invalid(swing); ++tick) {
            CAPTURE(seed, tick);
            std::feclearexcept(FE_ALL_EXCEPT);
            set_speed_scale(swing, any.dice.one_in(2) ? 1 : any.size());
            advance(swing, any.size());
            const auto kill = [&](const auto& hit) { enemies[hit.index].alive = false; };
            hits += seed % 5 == 0 ? strike(swing, stepped(ship), enemies, kill, stepped)
                                  : strike(swing, ship, enemies, kill);
            REQUIRE(std::fetestexcept(FE_OVERFLOW) == 0);
            if (seed % 16 < 3) outline(swing, ship, [](const Vec2<T>&, const Vec2<T>&) {});
            REQUIRE((swing_life(swing) <= 1 && !std::isnan(blade_tip(swing, ship, 1).x)));
            REQUIRE(std::fetestexcept(FE_INVALID | FE_DIVBYZERO) == 0);
        }
    }
    CHECK(hits > 300);
}

TEST_CASE("an enemy that is parked far away raises no trap, and one that is vast is hit", "[orbit]") {
    for (const Timing timing : timings) {
        for (const float away : {1e20F, FLT_MAX}) {
            Enemies<float> enemies(70, {1, {away, -away}});
            enemies[3] = {2, {away, 0}, away};
            Swing swing = fire(timed(weapons::sweep, timing));
            advance(swing, 0.01);
            std::feclearexcept(FE_ALL_EXCEPT);
            CHECK(hits_on(swing, enemies).size() == 1);
            CHECK(for_each_in_wedge(blade_wedge(swing, {0, 0}, 0), enemies, [](const Enemy<float>&) {}) == 1);
            CHECK(std::fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO) == 0);
        }
    }
}

} // namespace extremes_test
