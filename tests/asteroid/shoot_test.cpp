#include "asteroid/range.hpp"
#include "support/test.hpp"

using namespace thwack;
using test::cube_at;
using test::FiringRange;

TEMPLATE_TEST_CASE("the nearest rock consumes a bullet, and a tie goes to the lower index", "[asteroid][spec]", float,
                   double) {
    using T = TestType;
    FiringRange<T> range({cube_at<T>({80, 0, 0}), cube_at<T>({40, 5, 0}), cube_at<T>({40, -5, 0})});
    const auto hits = range.shoot({{.alive = false}, {{0, 50, 0}, {100, 50, 0}}, {{0, 0, 0}, {100, 0, 0}}});
    REQUIRE(hits.size() == 1);
    CHECK((hits[0].bullet == 2 && hits[0].rock == 1));
    CHECK(hits[0].t == about(0.3));
}

TEMPLATE_TEST_CASE("a bullet with a velocity is tested on the stretch that it has just flown", "[asteroid][spec]",
                   float, double) {
    using T = TestType;
    struct Round {
        Vec3<T> position, velocity;
    };
    FiringRange<T> range({cube_at<T>({0, 0, 0})});
    const std::vector<Round> rounds{{{-11, 0, 0}, {600, 0, 0}}, {{30, 0, 0}, {600, 0, 0}}, {{0, 0, 0}, {0, 0, 0}}};
    std::vector<T> times;
    CHECK(shoot(range.index, rounds, 0.1, [&](const auto& hit) { times.push_back(hit.t); }) == 2);
    CHECK(times.at(0) == about(1.0 / 3));
    CHECK(shoot(range.index, rounds, 0, [](const auto& hit) { CHECK(hit.bullet == 2); }) == 1);
    CHECK(shoot(range.index, rounds, -1, [](const auto&) {}) == 0);
    CHECK(shoot(range.index, rounds, test::nan<T>, [](const auto&) {}) == 0);
}

TEMPLATE_TEST_CASE("shots are exact unless the rules ask for samples", "[asteroid][spec]", float, double) {
    using T = TestType;
    const std::vector rocks{cube_at<T>({0, 0, 0}, 4)};
    const BasicShot<T> between_samples{{-56, 0, 0}, {44, 0, 0}};
    CHECK(FiringRange<T>(rocks).shoot({between_samples}).at(0).t == about(0.52));
    CHECK(FiringRange<T>(rocks, {.sample_steps = 8}).shoot({between_samples}).empty());
    CHECK(FiringRange<T>(rocks, {.sample_steps = 9}).shoot({between_samples}).at(0).t == about(5.0 / 9));
}

TEMPLATE_TEST_CASE("nothing is culled by the mean radius", "[asteroid][spec]", float, double) {
    FiringRange<TestType> range({{.asteroid = make_asteroid<TestType>(58, {59, 36, 80})}});
    CHECK(range.shoot({{{55, -100, 75}, {55, 100, 75}}}).at(0).t == about(0.32));
}

TEMPLATE_TEST_CASE("later bullets, ships and sight lines meet what is left of a rock", "[asteroid][spec]", float,
                   double) {
    using T = TestType;
    FiringRange<T> range({cube_at<T>({0, 0, 0}, 100)});
    const BasicShot<T> graze{{-200, 99, 0}, {200, 99, 0}};
    CHECK_FALSE(range.index.boxes().segment_clear({graze.from, graze.to}));
    CHECK(range.ram({{{0, 100, 0}, 1}}).size() == 1);

    CHECK(range.shoot({graze, graze}).size() == 1);
    CHECK(range.index.boxes().segment_clear({graze.from, graze.to}));
    CHECK(range.ram({{{0, 100, 0}, 1}}).empty());
    CHECK(range.rocks[0] == cube_at<T>({0, 0, 0}, 100));
}

TEMPLATE_TEST_CASE("a rock is destroyed once, and stops nothing until the next update", "[asteroid][spec]", float,
                   double) {
    using T = TestType;
    FiringRange<T> range({cube_at<T>({0, 0, 0})});
    const BasicShot<T> shot{{-20, 0, 0}, {20, 0, 0}};
    for (const auto& hit : range.shoot(std::vector(40, shot))) apply_hit(hit, range.rocks[0]);
    CHECK(range.rocks[0].alive);
    CHECK(range.rocks[0].asteroid.radius == about(4));

    range.index.update(range.rocks);
    const auto hits = range.shoot({shot, shot});
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].destroyed);
    CHECK_FALSE(range.index.boxes().contains(0));
    range.index.update(range.rocks);
    CHECK(range.shoot({shot}).size() == 1);
}

TEMPLATE_TEST_CASE("a refused hit wears nothing and ends that bullet", "[asteroid][spec]", float, double) {
    using T = TestType;
    FiringRange<T> range({cube_at<T>({0, 0, 0}), cube_at<T>({50, 0, 0})});
    const std::vector<BasicShot<T>> shots(2, {{-20, 0, 0}, {80, 0, 0}});
    int calls = 0;
    CHECK(shoot(range.index, shots, 1, [&](const auto& hit) { return ++calls > 0 && hit.bullet == 1; }) == 1);
    CHECK(calls == 2);
    CHECK(close_to(range.index.boxes().box(0).half_extents, {9.85, 9.85, 9.85}));
}

TEMPLATE_TEST_CASE("a box that its originals make larger after a hit is still found", "[asteroid]", float, double) {
    using T = TestType;
    FiringRange<T> range({{.asteroid = {10, {1, 1, 1}, 10, {500, 500, 500}}}});
    CHECK(range.shoot({{{-5, 0, 0}, {5, 0, 0}}, {{400, 0, 0}, {400, 1, 0}}}).size() == 2);
}

TEMPLATE_TEST_CASE("invalid rocks and bullets are skipped, and the rest are served", "[asteroid]", float, double) {
    using T = TestType;
    FiringRange<T> range({cube_at<T>({0, 0, 0}, -1), cube_at<T>({test::nan<T>, 0, 0}), cube_at<T>({0, 0, 0})});
    CHECK(range.index.update(range.rocks) == 2);
    const auto hits = range.shoot({{{0, 0, 0}, {test::infinity<T>, 0, 0}}, {{-20, 0, 0}, {20, 0, 0}}});
    REQUIRE(hits.size() == 1);
    CHECK((hits[0].bullet == 1 && hits[0].rock == 2));
    CHECK(FiringRange<T>(range.rocks, {.push = test::nan<T>}).shoot({{{-20, 0, 0}, {20, 0, 0}}}).empty());
}

TEMPLATE_TEST_CASE("a rock cannot pass over a slow bullet when motion is followed", "[asteroid]", float, double) {
    using T = TestType;
    BasicRock<T> rock = cube_at<T>({10, 0, 0}, 1);
    rock.velocity = {40, 0, 0};
    const BasicShot<T> still{};
    CHECK(FiringRange<T>({rock}).shoot({still}, 0.5).empty());
    const auto hit = FiringRange<T>({rock}, {.follow_motion = true}).shoot({still}, 0.5).at(0);
    CHECK(hit.t == about(0.45));
    CHECK(close_to(hit.ripple.point, {1, 0, 0}));
    CHECK(FiringRange<T>({rock}, {.sample_steps = 4, .follow_motion = true}).shoot({still}, 0.5).at(0).t == about(0.5));
    CHECK(FiringRange<T>({rock}, {.sample_steps = 3, .follow_motion = true}).shoot({still}, 0.5).empty());
}

TEMPLATE_TEST_CASE("a spinning rock is followed for up to half a turn", "[asteroid]", float, double) {
    using T = TestType;
    const auto time_of_hit = [](double spin, double y) {
        const BasicRock<T> plank{.orientation = {}, .asteroid = make_asteroid<T>(5, {10, 0, 1}), .spin = {0, 0, spin}};
        const auto hits = FiringRange<T>({plank}, {.follow_motion = true}).shoot({{{5, y, 0}, {5, y, 0}}});
        return hits.empty() ? -1 : hits[0].t;
    };
    CHECK(time_of_hit(detail::half_pi, -5) == about(0.5));
    CHECK(time_of_hit(detail::half_pi, 5) == -1);
    CHECK(time_of_hit(-detail::half_pi, 5) == about(0.5));
    CHECK(time_of_hit(100, -5) == about(0.75));
}

TEMPLATE_TEST_CASE("shoot gives what bullet_hit gives on every rock in turn", "[asteroid][property]", float, double) {
    using T = TestType;
    std::size_t total = 0;
    for (std::uint64_t seed = 0; seed < test::trials(8, 2000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const BasicRockRules<T> rules{
            .wear = {0.25, 0.5}, .sample_steps = seed % 4 < 2 ? 0 : 8, .follow_motion = seed % 2 == 1};
        std::vector<BasicRock<T>> rocks;
        rocks.reserve(60);
        for (int i = 0; i < 60; ++i) {
            rocks.push_back({dice.in_cube<T>(100), dice.orientation<T>(), make_asteroid(8, dice.in_cube<T>(7) + T{8}),
                             dice.in_cube<T>(200), dice.in_cube<T>(10), i});
        }
        FiringRange<T> range(rocks, rules);
        for (int i = 0; i < 60; ++i) {
            const auto from = dice.in_cube<T>(100);
            const BasicShot<T> shot{from, from + dice.in_cube<T>(dice.scale(1, 200))};
            std::vector<BasicBulletHit<T>> expected;
            for (std::size_t r = 0; r < rocks.size(); ++r) {
                auto hit = bullet_hit(shot, rocks[r], rules, 0.125);
                if (!hit || (!expected.empty() && expected[0].t <= hit->t)) continue;
                hit->rock = r;
                expected = {*hit};
            }
            REQUIRE((range.shoot({shot}, 0.125) == expected));
            for (const auto& hit : expected) {
                rocks[hit.rock].asteroid = hit.asteroid;
                rocks[hit.rock].alive = !hit.destroyed;
                ++total;
            }
        }
    }
    CHECK(total > 20);
}

TEMPLATE_TEST_CASE("a callback may update the index", "[asteroid]", float, double) {
    using T = TestType;
    const std::vector<BasicShot<T>> shots{{{70, 0, 0}, {130, 0, 0}}};
    const auto after_leaving = [&](const std::vector<BasicRock<T>>& left) {
        FiringRange<T> range({cube_at<T>({-100, 0, 0}), cube_at<T>({100, 0, 0})});
        CHECK(shoot(range.index, shots, 1, [&](const auto&) { range.index.update(left); }) == 1);
        return range.index.boxes();
    };
    CHECK(after_leaving({}).size() == 0);
    CHECK_FALSE(after_leaving({{.alive = false}, {.alive = false}}).nearest({0, 0, 0}));
    CHECK(close_to(after_leaving({{}, cube_at<T>({0, 50, 0}, 3)}).box(1).half_extents, {3, 3, 3}));
}

TEMPLATE_TEST_CASE("a ricochet shot from a callback adds to the wear", "[asteroid]", float, double) {
    using T = TestType;
    FiringRange<T> range({cube_at<T>({0, 0, 0})});
    const std::vector<BasicShot<T>> shots{{{-20, 0, 0}, {20, 0, 0}}};
    shoot(range.index, shots, 1, [&](const auto& hit) {
        CHECK(hit.asteroid.radius == about(9.85));
        CHECK(range.shoot(shots).at(0).asteroid.radius == about(9.7));
    });
    CHECK(range.shoot(shots).at(0).asteroid.radius == about(9.55));
}
