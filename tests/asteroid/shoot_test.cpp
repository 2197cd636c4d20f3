#include "asteroid/range.hpp"
#include "support/test.hpp"

using namespace thwack;
using test::cube_at;
using test::FiringRange;

TEMPLATE_TEST_CASE("a bullet's radius is always read, and is cast exactly", "[asteroid]", float, double) {
    using T = TestType;
    const BasicProjectile<T> wide{{12, 0, -50}, {12, 0, 50}, 5};
    for (const int steps : {0, 1}) {
        FiringRange<T> range({cube_at<T>({0, 0, 0})}, {.sample_steps = steps});
        const auto hit = range.shoot({wide}).at(0);
        CHECK(hit.t == about((40 - std::sqrt(21)) / 100));
        CHECK(close_to(hit.point, {10, 0, -10}));
        CHECK(hit == bullet_hit(wide, range.rocks[0], range.index.rules()));
    }
}

TEMPLATE_TEST_CASE("a rock stops the bullets of its layers, even those whose shooter has its id", "[asteroid]", float,
                   double) {
    using T = TestType;
    struct Boulder : BasicRock<T> {
        unsigned layers = 2;
    };
    const std::vector<Boulder> rocks{{{.id = 0}}};
    BasicRockIndex<T> index;
    index.update(rocks);
    for (const unsigned mask : {0U, 1U, 2U, 3U}) {
        const BasicProjectile<T> shot{.from = {-20, 0, 0}, .shooter_id = 0, .mask = mask};
        CHECK(shoot(index, std::array{shot}, 1, [](const BasicBulletHit<T>& hit) {
                  CHECK((hit.target_id == 0 && hit.shooter_id == 0 && hit.bullet_id == no_id));
              }) == mask / 2);
        CHECK(bullet_hit(shot, rocks[0]).has_value() == (mask >= 2));
        CHECK(blast(index, BasicSphere<T>{}, 0, [](const BasicBulletHit<T>&) {}) == 1);
    }
}

TEMPLATE_TEST_CASE("a hit's point is on a moving rock where it ends the tick", "[asteroid]", float, double) {
    using T = TestType;
    struct Comet {
        Vec3<T> position{0, 8, 0}, previous_position{0, -8, 0}, velocity{0, 0, 900};
        Quat<T> orientation{};
        BasicAsteroid<T> asteroid{};
    };
    BasicRockIndex<T> index;
    index.update(std::array<Comet, 1>{});
    const BasicSegment<T> shot{{-20, 0, 0}, {20, 0, 0}};
    CHECK(shoot(index, std::array{shot}, 0.125, [&](const BasicBulletHit<T>& hit) {
              CHECK(hit.t == about(0.25));
              CHECK(close_to(hit.point, {-10, 12, 0}));
              CHECK(close_to(hit.ripple.point, {-10, 4, 0}));
              CHECK(hit == bullet_hit(shot, Comet{}, {}, 0.125));
          }) == 1);
}

TEST_CASE("a rock that was pierced long ago is not taken for one that this bullet has passed", "[asteroid]") {
    FiringRange<float> range({cube_at<float>({0, 0, 0}), cube_at<float>({50, 0, 0})}, {.wear = {.per_hit = 0}});
    // Bullets are numbered in 16 bits, and 0 is no number.
    std::vector<Segment> shots(65'536, {{-20, 0, 0}, {20, 0, 0}});
    shots.front().to.x = shots.back().to.x = 100;
    CHECK(shoot(range.index, shots, 1, [](const BulletHit&) { return Reaction::pierce; }) == shots.size() + 2);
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

TEMPLATE_TEST_CASE("a rock cannot pass over a slow bullet", "[asteroid]", float, double) {
    using T = TestType;
    BasicRock<T> rock = cube_at<T>({10, 0, 0}, 1);
    rock.velocity = {40, 0, 0};
    const BasicProjectile<T> still{};
    CHECK(FiringRange<T>({rock}, {.follow_motion = false}).shoot({still}, 0.5).empty());
    const auto hit = FiringRange<T>({rock}).shoot({still}, 0.5).at(0);
    CHECK(hit.t == about(0.45));
    CHECK(close_to(hit.ripple.point, {1, 0, 0}));
    CHECK(FiringRange<T>({rock}, {.sample_steps = 4}).shoot({still}, 0.5).at(0).t == about(0.5));
    CHECK(FiringRange<T>({rock}, {.sample_steps = 3}).shoot({still}, 0.5).empty());
}

TEMPLATE_TEST_CASE("a spinning rock is followed for up to four turns a tick", "[asteroid]", float, double) {
    using T = TestType;
    const auto time_of_hit = [](double spin, double y) {
        const BasicRock<T> plank{.orientation = {}, .asteroid = make_asteroid<T>(5, {10, 0, 1}), .spin = {0, 0, spin}};
        const auto hits = FiringRange<T>({plank}).shoot({{{5, y, 0}, {5, y, 0}}});
        return hits.empty() ? -1 : hits[0].t;
    };
    CHECK(time_of_hit(detail::half_pi, -5) == about(0.5));
    CHECK(time_of_hit(detail::half_pi, 5) == -1);
    CHECK(time_of_hit(-detail::half_pi, 5) == about(0.5));
    CHECK(time_of_hit(4 * detail::half_pi, -5) == about(135.0 / 360));
    CHECK(time_of_hit(100, -5) == about(135.0 / (4 * 360)));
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
            const BasicProjectile<T> shot{from, from + dice.in_cube<T>(dice.scale(1, 200))};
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
    const std::vector<BasicProjectile<T>> shots{{{70, 0, 0}, {130, 0, 0}}};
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
    const std::vector<BasicProjectile<T>> shots{{{-20, 0, 0}, {20, 0, 0}}};
    shoot(range.index, shots, 1, [&](const auto& hit) {
        CHECK(hit.asteroid.radius == about(9.85));
        CHECK(range.shoot(shots).at(0).asteroid.radius == about(9.7));
    });
    CHECK(range.shoot(shots).at(0).asteroid.radius == about(9.55));
}
