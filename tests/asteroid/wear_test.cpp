// No damage is lost or counted twice, in any order of bullets, blasts, `apply_hit` and the game's own changes.
#include "asteroid/range.hpp"
#include "support/landscape.hpp"
#include "support/test.hpp"

#include <algorithm>
#include <array>
#include <memory>

namespace wear_test {

using namespace thwack;

/// A rock of radius 40 at the origin, and a shot at its centre.
template <class T>
struct Duel : test::FiringRange<T> {
    std::array<BasicProjectile<T>, 1> shot{{{{-100, 0, 0}, {0, 0, 0}}}};

    Duel() : test::FiringRange<T>({test::cube_at<T>({0, 0, 0}, 40)}) {}

    auto wear() {
        return [this](const BasicBulletHit<T>& hit) { apply_hit(hit, this->rocks[hit.rock]); };
    }
    [[nodiscard]] T radius_in_game() const { return this->rocks[0].asteroid.radius; }
    [[nodiscard]] T radius_in_index() const { return this->index.box(0).half_extents.x; }
};

TEMPLATE_TEST_CASE("a hit does not undo the game's own change to a rock", "[asteroid]", float, double) {
    Duel<TestType> duel;
    duel.rocks[0].asteroid.radius = 20;
    shoot(duel.index, duel.shot, 1, duel.wear());
    CHECK(duel.radius_in_game() == about(19.4));
    CHECK(close_to(duel.rocks[0].asteroid.half_extents, {19.4, 19.4, 19.4}));
}

TEMPLATE_TEST_CASE("a rock dies by the size that the game's own has left", "[asteroid]", float, double) {
    Duel<TestType> duel;
    duel.rocks[0].asteroid.radius = 16.5;
    const std::array shots{duel.shot[0], duel.shot[0]};
    CHECK(shoot(shots, 1, against(duel.index, duel.rocks, duel.wear())) == 1);
    CHECK_FALSE(duel.rocks[0].alive);
    CHECK_FALSE(duel.index.contains(0));

    Duel<TestType> healed;
    blast(healed.index, {{0, 0, 0}, 1}, 0.5, healed.wear());
    healed.rocks[0].asteroid.radius = 40;
    blast(healed.index, {{0, 0, 0}, 1}, 0.25, healed.wear());
    CHECK(healed.radius_in_game() == 30);
    CHECK(healed.rocks[0].alive);
}

TEMPLATE_TEST_CASE("a rocket's blast adds to its hit, before or after apply_hit", "[asteroid]", float, double) {
    for (const bool blast_first : {false, true}) {
        Duel<TestType> duel;
        shoot(duel.index, duel.shot, 1, [&](const BasicBulletHit<TestType>& hit) {
            if (!blast_first) apply_hit(hit, duel.rocks[0]);
            blast(duel.index, {hit.point, 5}, 0.3, duel.wear());
            if (blast_first) apply_hit(hit, duel.rocks[0]);
        });
        CHECK(duel.radius_in_game() == about(27.4));
        CHECK(duel.radius_in_index() == about(27.4));
    }
}

TEMPLATE_TEST_CASE("an ignored hit wears nothing, though its callback's blast does", "[asteroid]", float, double) {
    Duel<TestType> duel;
    CHECK(shoot(duel.index, duel.shot, 1, [&](const BasicBulletHit<TestType>& hit) {
              blast(duel.index, {hit.point, 5}, 0.25, duel.wear());
              return Reaction::ignore;
          }) == 0);
    CHECK(duel.radius_in_game() == about(30));
    CHECK(duel.radius_in_index() == about(30));
}

TEMPLATE_TEST_CASE("a rock that a rocket destroys is not destroyed again by its blast", "[asteroid]", float, double) {
    Duel<TestType> duel;
    duel.rocks[0].asteroid.radius = 16.5;
    duel.index.update(duel.rocks);
    CHECK(shoot(duel.index, duel.shot, 1, [&](const BasicBulletHit<TestType>& hit) {
              CHECK(hit.destroyed);
              CHECK(blast(duel.index, {hit.point, 50}, 0.25, duel.wear()) == 0);
              CHECK(duel.shoot({duel.shot[0]}).empty());
          }) == 1);
}

TEMPLATE_TEST_CASE("apply_hit takes a bare Asteroid or any pointer, and leaves hit.asteroid", "[asteroid]", float,
                   double) {
    using T = TestType;
    test::Dice dice(1);
    for (int i = 0; i < 200; ++i) {
        const BasicRock<T> rock{.asteroid = worn(make_asteroid(dice.scale<T>(0.1, 1000), dice.in_cube<T>(4) + T{5}))};
        const auto hit = bullet_hit({{-20, 0, 0}, {0, 0, 0}}, rock).value();
        BasicAsteroid<T> size = rock.asteroid;
        const auto owned = std::make_unique<BasicRock<T>>(rock);
        apply_hit(hit, size);
        apply_hit(hit, owned);
        apply_hit(hit, static_cast<BasicRock<T>*>(nullptr));
        REQUIRE(size == hit.asteroid);
        REQUIRE(size == worn(rock.asteroid));
        REQUIRE(size == owned->asteroid);
    }
}

TEMPLATE_TEST_CASE("a small splash reaches the large rock that was hit", "[asteroid]", float, double) {
    using T = TestType;
    test::FiringRange<T> range({test::cube_at<T>({0, 0, 0}, 300)});
    std::size_t splashed = 0;
    shoot(range.index, std::array{BasicSegment<T>{{-400, 0, 0}, {0, 0, 0}}}, 1, [&](const BasicBulletHit<T>& hit) {
        apply_hit(hit, range.rocks[0]);
        splashed += blast(range.index, {hit.point, 3}, 0.25, [](const BasicBulletHit<T>&) {});
    });
    CHECK(splashed == 1);
    CHECK(range.index.box(0).half_extents.x == about(220.5, 1e-3));
}

TEMPLATE_TEST_CASE("a blast of no radius reaches a large round rock whose surface is near the origin", "[asteroid]",
                   float, double) {
    using T = TestType;
    test::Dice dice(1);
    for (int i = 0; i < 100; ++i) {
        const Vec3<T> center = dice.direction<T>() * T{300};
        test::FiringRange<T> range({test::cube_at<T>(center, 300)}, {.rounding = 1});
        std::size_t splashed = 0;
        shoot(range.index, std::array{BasicSegment<T>{dice.in_cube<T>(1) - center, center}}, 1, [&](const auto& hit) {
            splashed += blast(range.index, {hit.point, 0}, 0, [](const BasicBulletHit<T>&) {});
        });
        REQUIRE(splashed == 1);
    }
}

TEMPLATE_TEST_CASE("a blast of no radius at a hit's point reaches the rock", "[asteroid][property]", float, double) {
    using T = TestType;
    std::size_t hits = 0;
    for (std::uint64_t seed = 0; seed < test::trials(24, 3000); ++seed) {
        test::Landscape<T> land(seed, 30);
        const T rounding = std::array<T, 4>{0, 0, T{0.5}, 1}[seed % 4];
        for (auto& rock : land.rocks) {
            if (seed % 8 == 7) rock.asteroid = make_asteroid(rock.asteroid.radius); // A ball, which has no core.
        }
        test::FiringRange<T> range(
            land.rocks, {.wear = {T{1} / 1024}, .sample_steps = seed % 4 == 1 ? 8 : 0, .rounding = rounding});
        const auto splash = [&](const auto& hit) {
            bool reached = false;
            blast(range.index, {hit.point, 0}, 0,
                  [&](const BasicBulletHit<T>& own) { reached |= own.rock == hit.rock; });
            if (!reached) FAIL("seed " << seed << ": rock " << hit.rock << " was missed, at t = " << hit.t);
            ++hits;
        };
        std::vector<test::Path<T>> shots(60);
        std::vector<BasicShip<T>> ships;
        for (auto& shot : shots) {
            shot = land.path(100);
            ships.push_back({shot.to, shot.radius, (shot.to - shot.from) * T{8}});
        }
        shoot(range.index, shots, 0.125, splash);
        ram(range.index, ships, 0.125, splash);
    }
    CHECK(hits > 500);
}

/// Four rocks in a row. A bullet takes 1 off a radius and a blast 3, so every sum is exact.
template <class T>
struct Siege : test::FiringRange<T> {
    using Hit = BasicBulletHit<T>;
    test::Dice dice;
    std::array<int, 4> left{64, 64, 64, 64}, deaths{};
    std::vector<Hit> deferred;

    explicit Siege(std::uint64_t seed)
        : test::FiringRange<T>({rock_at(0), rock_at(100), rock_at(200), rock_at(300)}, {.wear = {T{1} / 64, T{0.5}}}),
          dice(seed) {}

    static BasicRock<T> rock_at(int x) { return test::cube_at<T>({x, 0, 0}, 64); }
    void wear(const Hit& hit) { apply_hit(hit, this->rocks[hit.rock]); }

    void attack(int depth) {
        const bool is_blast = dice.one_in(2);
        const auto on_hit = [&](const Hit& hit) { return react(hit, is_blast ? 3 : 1, depth); };
        const T x = dice.between<T>(-100, 400);
        if (is_blast) blast(this->index, {{x, 0, 0}, 40}, 3.0 / 64, on_hit);
        if (!is_blast) shoot(this->index, std::array{BasicSegment<T>{{x, 0, 0}, {x + 200, 0, 0}}}, 1, on_hit);
    }

    /// Applies the hit before or after an attack of its own, or leaves it for later.
    Reaction react(const Hit& hit, int damage, int depth) {
        if (dice.one_in(5)) return Reaction::ignore;
        left[hit.rock] -= damage;
        CHECK(hit.asteroid.radius == static_cast<T>(left[hit.rock]));
        deaths[hit.rock] += hit.destroyed ? 1 : 0;
        const std::size_t when = dice.below(3);
        if (when == 0) wear(hit);
        if (depth < 3 && dice.one_in(4)) attack(depth + 1);
        if (when == 1) wear(hit);
        if (when == 2) deferred.push_back(hit);
        return dice.one_in(2) ? Reaction::pierce : Reaction::stop;
    }
};

TEMPLATE_TEST_CASE("wear adds up in any order, and the index agrees with the game", "[asteroid][property]", float,
                   double) {
    using T = TestType;
    std::size_t destroyed = 0;
    for (std::uint64_t seed = 0; seed < test::trials(100, 20'000); ++seed) {
        CAPTURE(seed);
        Siege<T> siege(seed);
        for (int i = 0; i < 30; ++i) siege.attack(0);
        std::for_each(siege.deferred.rbegin(), siege.deferred.rend(), [&](const auto& hit) { siege.wear(hit); });

        for (std::size_t i = 0; i < siege.left.size(); ++i) {
            const Vec3<T> size(static_cast<T>(siege.left[i]));
            const bool alive = size.x >= 32;
            REQUIRE(siege.rocks[i].asteroid.half_extents == size);
            REQUIRE(siege.rocks[i].alive == alive);
            REQUIRE(siege.deaths[i] == (alive ? 0 : 1));
            REQUIRE(siege.index.box(i).half_extents == (alive ? size : Vec3<T>(0)));
            destroyed += alive ? 0 : 1;
        }
    }
    CHECK(destroyed > 20);
}

} // namespace wear_test
