#include "orbit/arena.hpp"

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <ranges>
#include <sstream>

namespace strike_test {

using namespace arena;
using namespace thwack;
using test::polar;

TEMPLATE_TEST_CASE("a hit says who, when, where and which way", "[orbit]", float, double) {
    using T = TestType;
    for (const int way : {1, -1}) {
        auto swing = fire<T>(OrbitWeapon{.orbit_speed = static_cast<float>(4 * way), .timing = Timing::per_tick}, 1,
                             half_turn / 2);
        advance(swing, 0.01);
        const Hits<T> hits = hits_on(swing, Enemies<T>{{7, {5, -100}}, {8, {5, 206}}, {9, {5, 6}}}, Vec2<T>{5, 6});
        REQUIRE(hits.size() == 2);
        CHECK(hits[0] == BasicBladeHit<T>{1, 8, 0, 0.01, {5, 196}, {0, 1}, {-way, 0}});
        CHECK(close_to(hits[1].spark, {5, 6}));
        CHECK(close_to(hits[1].direction, polar<double>(static_cast<double>(blade_angle(swing, 0)), 1)));
    }
}

TEMPLATE_TEST_CASE("a ship in its own list is not hit, but an enemy that has its id or its place is", "[orbit]", float,
                   double) {
    const Enemy<TestType> ship{0, {5, 6}, 10, {30, 0}};
    for (const Timing timing : timings) {
        auto swing = fire<TestType>(timed(weapons::sweep, timing), 1, 0);
        advance(swing, 0.01);
        CHECK(hits_on(swing, Enemies<TestType>{ship}, ship).empty());
        CHECK(hits_on(swing, Enemies<TestType>{{0, {105, 6}}, {1, ship.position}}, ship).size() == 2);
    }
}

TEMPLATE_TEST_CASE("a tick of no time can hit, and an endless one hits all round", "[orbit]", float, double) {
    for (const Timing timing : timings) {
        auto swing = fire<TestType>(timed(weapons::sweep, timing), 1, 0);
        const Enemies<TestType> enemies{{1, {100, 0}}, {2, {-100, 0}}};
        advance(swing, 0);
        CHECK(hits_on(swing, enemies).size() == 1);
        advance(swing, 1e38);
        CHECK(hits_on(swing, enemies).size() == 2);
    }
}

TEMPLATE_TEST_CASE("an enemy that the callback makes unhittable takes no more hits", "[orbit]", float, double) {
    for (const Timing timing : timings) {
        auto swing = fire<TestType>(timed(weapons::fire_ring, timing), 20, 0);
        advance(swing, 0.01);
        Enemies<TestType> enemies{{0}, {1}, {2}, {3}};
        enemies.resize(70, {4, {500, 0}});
        std::array<int, 4> hits{};
        strike(swing, {0, 0}, enemies, [&](const auto& hit) {
            ++hits.at(hit.index);
            if (hit.blade == 2) enemies[0].dying = true;
            enemies[1].alive = false;
            if (hit.index == 2) enemies[2].spawn_age = 0;
        });
        CHECK(hits == std::array{3, 0, 1, 8});
    }
}

TEST_CASE("a callback may free its enemy, strike again or refire", "[orbit]") {
    for (const Timing timing : timings) {
        const OrbitWeapon weapon = timed(weapons::fire_ring, timing);
        Swing swing = fire(weapon, 1, 0);
        advance(swing, 0.01);
        std::array<std::unique_ptr<Enemy<float>>, 2> owned{nullptr, std::make_unique<Enemy<float>>()};
        CHECK(strike(swing, {0, 0}, owned, [&](const BladeHit& hit) { owned.at(hit.index).reset(); }) == 1);

        const Enemies<float> pair{{1}, {2}};
        std::size_t inner = 0;
        const std::size_t outer =
            strike(swing, {0, 0}, pair, [&](const BladeHit&) { inner += hits_on(swing, pair).size(); });
        CHECK(outer + inner == 6);

        CHECK(strike(swing, {0, 0}, Enemies<float>{{3}, {4}}, [&](const BladeHit&) { refire(swing, weapon, 1, 0); }) ==
              1);
        CHECK(swing == fire(weapon, 1, 0));

        std::size_t hits = 0;
        CHECK(strike(swing, {0, 0}, pair, [&](const BladeHit&) { ++hits, refire(swing, weapon, 1, 0); }) == 1);
        CHECK(hits == 1);
    }
}

/// Counts down, and cannot be copied or walked twice.
struct Countdown {
    struct End {};
    struct Cursor {
        int* left;
        int operator*() const { return *left; }
        void operator++() const { --*left; }
        bool operator!=(End /*end*/) const { return *left > 0; }
    };
    std::unique_ptr<int> left;
    [[nodiscard]] Cursor begin() const { return {left.get()}; }
    [[nodiscard]] static End end() { return {}; }
};

TEST_CASE("strike walks a one-pass range once, through a projection", "[orbit]") {
    Swing swing = fire(weapons::fire_ring, 20, 0);
    advance(swing, 0.01);
    const auto place = [&](int n) { return Target{.id = n, .position = {n * 100, 0}, .radius = 1}; };
    BladeHit last;
    CHECK(strike(swing, {0, 0}, Countdown{std::make_unique<int>(5)}, [&](BladeHit hit) { last = hit; }, place) == 1);
    CHECK(last.index == 4);
    CHECK(last.id == 1);
}

/// A one-pass range whose iterators share their place, and do not say so.
struct Generator {
    struct Cursor {
        int* left;
        const int& operator*() const { return *left; }
        void operator++() const { --*left; }
        bool operator!=(const Cursor& /*end*/) const { return *left > 0; }
    };
    int left;
    Cursor begin() { return {&left}; }
    Cursor end() { return {&left}; }
};

/// Like Unreal's `TArray`, its iterator has no category and cannot be assigned.
struct EngineArray {
    struct Cursor {
        const int* at;
        const std::size_t& size;
        const int& operator*() const { return *at; }
        void operator++() { ++at; }
        bool operator!=(const Cursor& other) const { return at != other.at; }
    };
    const int* data;
    std::size_t size;
    const int& operator[](std::size_t i) const { return data[i]; }
    [[nodiscard]] Cursor begin() const { return {data, size}; }
    [[nodiscard]] Cursor end() const { return {data + size, size}; }
};

TEST_CASE("every kind of range takes the same hits, and is batched unless it can be read only once", "[orbit]") {
    test::Dice dice(1);
    const auto enemies = crowd<float>(dice, 150);
    std::vector<int> handles;
    std::string text;
    for (int n = 150; n > 0; --n) handles.push_back(n), text += std::to_string(n) + " ";
    Swing fired = fire(weapons::fire_ring, 20);
    advance(fired, 0.1);
    Swing plain = fired;
    const Hits<float> expected = hits_on(plain, enemies);
    REQUIRE(expected.size() > 20);
    REQUIRE(expected.back().index > 128);

    // Returns how far it had read past the last hit when that was reported.
    const auto read_ahead_in = [&](auto&& range) {
        Swing swing = fired;
        Hits<float> hits;
        std::size_t furthest = 0;
        std::size_t ahead = 0;
        const auto look_up = [&](int n) {
            furthest = std::max(furthest, static_cast<std::size_t>(150 - n));
            return &enemies[static_cast<std::size_t>(150 - n)];
        };
        const auto note = [&](const BladeHit& hit) {
            hits.push_back(hit), ahead = std::max(ahead, furthest - hit.index);
        };
        strike(swing, {0, 0}, range, note, look_up);
        CHECK(hits == expected);
        return ahead;
    };
    CHECK(read_ahead_in(handles) > 32);
    CHECK(read_ahead_in(std::list(handles.begin(), handles.end())) > 32);
    CHECK(read_ahead_in(EngineArray{handles.data(), handles.size()}) > 32);
    CHECK(read_ahead_in(Generator{150}) == 0);
    CHECK(read_ahead_in(Countdown{std::make_unique<int>(150)}) == 0);
    std::istringstream stream(text);
    CHECK(read_ahead_in(std::views::istream<int>(stream)) == 0);
}

TEST_CASE("a callback that takes an enemy out of a filtered view costs the others no hit", "[orbit]") {
    Enemies<float> enemies{{0}, {1}, {2, {-900, 0}}, {3}, {4, {-900, 0}}, {5}};
    Swing swing = fire(weapons::sweep);
    advance(swing, 0.01);
    std::vector<std::uint64_t> ids;
    strike(swing, {0, 0}, enemies | std::views::filter(&Enemy<float>::alive), [&](const BladeHit& hit) {
        ids.push_back(hit.id);
        enemies[1].alive = false;
    });
    CHECK(ids == std::vector<std::uint64_t>{0, 3, 5});
}

TEMPLATE_TEST_CASE("strike obeys a Reaction", "[orbit]", float, double) {
    for (const Timing timing : timings) {
        auto swing = fire<TestType>(timed(weapons::sweep, timing));
        advance(swing, 0.01);
        const Enemies<TestType> enemies{{0}, {1}, {2}, {3}};
        std::vector<std::uint64_t> offered;
        const std::size_t count = strike(swing, {0, 0}, enemies, [&](const auto& hit) {
            offered.push_back(hit.id);
            return std::array{Reaction::pierce, Reaction::ignore, Reaction::stop, Reaction::pierce}.at(hit.index);
        });
        CHECK(count == 2);
        CHECK(offered == std::vector<std::uint64_t>{0, 1, 2});
        CHECK(swing.cooldowns.size() == 2);

        advance(swing, 0.01);
        const auto later = hits_on(swing, enemies);
        REQUIRE(later.size() == 2);
        CHECK((later[0].id == 1 && later[1].id == 3));

        // An ignored hit leaves the cooldowns as they were, whether it renews one or starts one.
        advance(swing, 0.2);
        const auto before = swing;
        offered.clear();
        const auto ignore = [&](const auto& hit) { return offered.push_back(hit.id), Reaction::ignore; };
        CHECK(strike(swing, {0, 0}, Enemies<TestType>{{0}, {9}}, ignore) == 0);
        CHECK(offered.size() == 2);
        CHECK(swing == before);
    }
}

TEST_CASE("an ignored hit keeps the cooldowns that a strike within its callback began", "[orbit]") {
    Swing swing = fire(weapons::sweep);
    advance(swing, 0.01);
    strike(swing, {0, 0}, Enemies<float>{{1}}, [&](const BladeHit&) {
        CHECK(hits_on(swing, Enemies<float>{{1}, {2}}).size() == 1);
        return Reaction::ignore;
    });
    CHECK_FALSE(swing.cooldowns.is_cooling(0, 1, swing.age));
    CHECK(swing.cooldowns.is_cooling(0, 2, swing.age));
}

TEST_CASE("a ship in its own list is not hit, but an enemy that only shares its id is", "[orbit]") {
    Swing swing = fire(weapons::sweep);
    advance(swing, 0.01);
    const Enemies<float> bodies{{0}, {0, {100, 0}}};
    const auto hits = hits_on(swing, bodies, bodies[0]);
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].index == 1);
}

TEST_CASE("0 is an enemy's id, and no_id is not", "[orbit]") {
    Swing swing = fire(weapons::sweep);
    advance(swing, 0.01);
    const auto hits = hits_on(swing, std::array{Target{.id = -1}, Target{.id = 0}, Target{.id = nullptr}});
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].id == 0);
    CHECK(why_invalid(Target{.id = no_id}) == "id is no_id");
}

TEST_CASE("strike reads an enemy's and a ship's shape first", "[orbit]") {
    struct Body {
        int id;
        Circle shape;
        glm::vec2 position{900, 900};
        float radius = 1;
    };
    Swing swing = fire(weapons::sweep);
    advance(swing, 0.01);
    const Body ship{0, {{10, 0}, 1}};
    CHECK(hits_on(swing, std::array{Body{1, {{250, 0}, 30}}, Body{2, {{250, 0}, 20}}}, ship).size() == 1);
    CHECK(close_to(blade_tip(fire(weapons::sweep), ship, 0), {200, 0}));
}

TEST_CASE("a cooldown of forever lets a blade hit each enemy once a swing", "[orbit]") {
    for (const Timing timing : timings) {
        Swing swing = fire(OrbitWeapon{.contact_cooldown = forever, .timing = timing});
        CHECK(play_out(swing, {{1, {0, 0}}, {2, {100, 0}}}, 0.1).size() == 2);
    }
}

TEST_CASE("strike reads another engine's vectors, and ids of any kind", "[orbit]") {
    struct Point {
        double X, Y;
    };
    enum class Handle : std::uint8_t { boss = 9 };
    struct Actor {
        Handle id;
        Point center;
        int radius;
    };
    auto swing = fire<double>(weapons::sweep, 1, 0);
    advance(swing, 0.01F);
    const auto hits = hits_on(swing, std::array{Actor{Handle::boss, {1e12 + 100, 0}, 1}}, Point{1e12, 0});
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].id == 9);
    CHECK(hits[0].spark.x == 1e12 + 100);
}

TEMPLATE_TEST_CASE("an invalid enemy or ship is no hit, and the rest are served", "[orbit]", float, double) {
    using T = TestType;
    for (const Timing timing : timings) {
        for (const T bad : {test::nan<T>, test::infinity<T>}) {
            auto swing = fire<T>(timed(weapons::sweep, timing), 1, 0);
            advance(swing, 0.01);
            Enemies<T> enemies{{1, {bad, 0}},
                               {2, {0, 0}, bad},
                               {3, {0, 0}, -1},
                               {4, {0, 0}, 1, {0, bad}},
                               {.id = 5, .spawn_age = bad},
                               {6}};
            enemies.resize(70, {7, {-100, 0}});
            CHECK(hits_on(swing, enemies, Vec2<T>{0, bad}).empty());
            CHECK(hits_on(swing, enemies, Enemy<T>{.velocity = {bad, 0}}).empty());
            const auto hits = hits_on(swing, enemies);
            REQUIRE(hits.size() == 1);
            CHECK(hits[0].id == 6);
        }
    }
    CHECK(why_invalid(BasicTarget<T>{.id = 1, .radius = -1}) == "radius is negative");
    CHECK_FALSE(why_invalid(BasicTarget<T>{.id = 1}));
}

TEMPLATE_TEST_CASE("a copied swing replays to the same hits, whatever its storage held", "[orbit]", float, double) {
    using T = TestType;
    for (const Timing timing : timings) {
        test::Dice dice(1);
        const auto enemies = crowd<T>(dice, 70);
        auto swing = fire<T>(timed(weapons::fire_ring, timing), 20, 1);
        for (int tick = 0; tick < 15; ++tick) {
            advance(swing, 1.0 / 30);
            hits_on(swing, enemies);
        }
        REQUIRE_FALSE(swing.cooldowns.empty());

        auto copy = swing;
        auto veteran = fire<T>(weapons::sweep, 1, 3);
        play_out(veteran, crowd<T>(dice, 900), 0.5);
        veteran = swing;

        const auto hits = play_out(swing, enemies, 1.0 / 30);
        CHECK(hits.size() > 100);
        CHECK(swing != copy);
        CHECK(play_out(copy, enemies, 1.0 / 30) == hits);
        CHECK(play_out(veteran, enemies, 1.0 / 30) == hits);
        CHECK(copy == swing);
        CHECK(veteran == swing);
    }
}

/// Puts an enemy where only rounding decides whether the wedge covers it.
template <class T>
void graze(Enemy<T>& enemy, const BasicWedge<T>& wedge, test::Dice& dice) {
    const T distance = (wedge.reach + enemy.radius) * (dice.one_in(3) ? 1 : dice.scale<T>(0.01, 1));
    const T side = std::asin(std::min<T>(1, (enemy.radius + wedge.blade_size) / distance));
    const T bearing = wedge.start + wedge.sweep + std::copysign(side, wedge.sweep);
    enemy.position = wedge.pivot + polar<T>(static_cast<double>(bearing), static_cast<double>(distance));
}

TEMPLATE_TEST_CASE("strike is in_wedge for each blade, with a map of cooldowns", "[orbit][property]", float, double) {
    using T = TestType;
    std::size_t total = 0;
    for (std::uint64_t seed = 0; seed < test::trials(20, 2000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const int blades = seed == 0 ? max_blades : 1 + static_cast<int>(dice.below(12));
        const BasicOrbitWeapon<T> weapon{dice.between<T>(50, 200), dice.scale<T>(3, 30) * (dice.one_in(2) ? 1 : -1),
                                         dice.between<T>(0, 10),   dice.one_in(8) ? 0 : dice.between<T>(0, 0.4),
                                         dice.between<T>(0, 20),   {{1, blades}},
                                         Timing::per_tick};
        auto swing = fire(weapon, 1, dice.between(-10, 10));
        auto enemies = crowd<T>(dice, 131);
        std::map<std::pair<std::uint64_t, int>, double> last_hits;
        while (!is_finished(swing)) {
            advance(swing, dice.scale(0.005, 0.5));
            const Vec2<T> pivot = dice.in_square<T>(20);
            std::swap(enemies[dice.below(enemies.size())], enemies.back());
            for (std::size_t i = 0; i < 20; ++i) graze(enemies[i], blade_wedge(swing, pivot, i), dice);

            std::vector<std::pair<std::uint64_t, int>> expected;
            for (const Enemy<T>& enemy : enemies) {
                for (int k = 0; k < blades; ++k) {
                    if (!in_wedge(blade_wedge(swing, pivot, k), enemy)) continue;
                    double& last = last_hits.try_emplace({enemy.id, k}, -1).first->second;
                    if (swing.age - last < static_cast<double>(weapon.contact_cooldown) * 0.999999) continue;
                    last = swing.age;
                    expected.emplace_back(enemy.id, k);
                }
            }
            std::vector<std::pair<std::uint64_t, int>> actual;
            total += strike(swing, pivot, enemies, [&](const auto& hit) { actual.emplace_back(hit.id, hit.blade); });
            REQUIRE(actual == expected);
        }
    }
    CHECK(total > 1000);
}

TEMPLATE_TEST_CASE("no point slips between one tick's wedge and the next", "[orbit][property]", float, double) {
    using T = TestType;
    auto swing = fire<T>(OrbitWeapon{.blade_size = 0, .contact_cooldown = 0, .timing = Timing::per_tick}, 1, 3);
    advance(swing, 0.004);
    while (!is_finished(swing)) {
        // One point where this wedge ends and one where the next starts, which rounding sets a little apart.
        auto next = swing;
        advance(next, 0.004);
        const auto wedge = blade_wedge(swing, {0, 0}, 0);
        const double end = static_cast<double>(wedge.start) + static_cast<double>(wedge.sweep);
        const auto start = static_cast<double>(blade_wedge(next, {0, 0}, 0).start);
        const Enemies<T> seam{{1, polar<T>(end, 200), 0}, {2, polar<T>(start, 200), 0}};
        REQUIRE(hits_on(swing, seam).size() == 2);
        swing = next;
    }
}

} // namespace strike_test

TEST_CASE("a crowd too near the pivot for float to square is hit as each of it would be alone", "[orbit]") {
    using namespace thwack;
    for (const float x : {3e-39F, 1e-30F, 1e-24F}) {
        for (const float reach : {0.0F, 7.0F}) {
            CAPTURE(x, reach);
            std::vector<Target> crowd;
            crowd.reserve(64);
            for (int id = 0; id < 64; ++id) crowd.push_back({.id = id, .position = {x, x}});
            Swing swing = fire(OrbitWeapon{.orbit_radius = reach,
                                           .orbit_speed = 4,
                                           .blade_size = 0,
                                           .tip_extension = 0,
                                           .timing = Timing::per_tick});
            advance(swing, 0.6); // About a quarter turn, and the crowd is an eighth round.
            const Wedge wedge = blade_wedge(swing, glm::vec2{0, 0}, 0);
            CHECK(in_wedge(wedge, crowd[0]));
            CHECK(for_each_in_wedge(wedge, crowd, [](const Target&) {}) == 64);
            CHECK(strike(swing, glm::vec2{0, 0}, crowd, [](const BladeHit&) {}) == 64);
        }
    }
}
