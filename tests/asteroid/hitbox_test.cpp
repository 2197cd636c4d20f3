// Rounded rocks, and bullets that fly on through a rock.
#include "asteroid/range.hpp"
#include "support/test.hpp"

namespace hitbox_test {

using namespace thwack;

TEMPLATE_TEST_CASE("a rounded rock is a rounded box to bullets, ships and sight lines alike", "[asteroid]", float,
                   double) {
    using T = TestType;
    test::FiringRange<T> range({test::cube_at<T>({0, 0, 0})}, {.exact_ships = false, .rounding = T{0.5}});
    const BasicBoxIndex<T>& boxes = range.index.boxes();
    CHECK(boxes.box(0).half_extents == Vec3<T>(10));
    CHECK(boxes.shape(0).radius() == 5);
    CHECK(boxes.segment_clear({{9.5, 9.5, -20}, {9.5, 9.5, 20}}));
    CHECK(boxes.first_hit({{20, 8, 0}, {0, 8, 0}})->t == about(0.55));

    // The edge is the line x = y = 5, grown by 5. A ship is a true sphere, though `exact_ships` is off.
    CHECK(range.ram({{.position = {11, 13, 0}, .radius = T{4.875}}}).empty());
    const auto rams = range.ram({{.position = {11, 13, 0}, .radius = T{5.125}}});
    REQUIRE(rams.size() == 1);
    CHECK(close_to(rams[0].point, {8, 9, 0}));

    const BasicProjectile<T> shot{{20, 8, 0}, {0, 8, 0}};
    const auto hits = range.shoot({shot});
    REQUIRE(hits.size() == 1);
    CHECK(hits[0].t == about(0.55));
    CHECK(close_to(hits[0].normal, {0.8, 0.6, 0}));
    CHECK(close_to(hits[0].asteroid.half_extents, {9.85, 9.85, 9.85}));
    CHECK(hits[0] == bullet_hit(shot, range.rocks[0], range.index.rules()));
    CHECK(close_to(boxes.box(0).half_extents, {9.85, 9.85, 9.85}));
}

TEST_CASE("a rounding outside 0 to 1 is invalid, as is sampling beside rounding", "[asteroid]") {
    CHECK(!why_invalid(RockRules{.rounding = 1}));
    CHECK(why_invalid(RockRules{.rounding = 1.5F}) == "rounding is above 1");
    CHECK(why_invalid(RockRules{.rounding = -1}) == "rounding is negative");
    CHECK(why_invalid(RockRules{.sample_steps = 8, .rounding = 0.5F})->starts_with("sample_steps"));

    test::FiringRange<float> range({test::cube_at<float>({0, 0, 0})}, {.rounding = test::nan<float>});
    CHECK(range.shoot({{{20, 0, 0}, {0, 0, 0}}}).empty());
}

TEST_CASE("a pierced rock is worn once, and an ignored one is not worn", "[asteroid]") {
    test::FiringRange<float> range(
        {test::cube_at<float>({30, 0, 0}), test::cube_at<float>({60, 0, 0}), test::cube_at<float>({90, 0, 0})});
    const std::array reactions{Reaction::pierce, Reaction::ignore, Reaction::stop};
    std::size_t offers = 0;
    const std::vector<Projectile> shots{{{0, 0, 0}, {200, 0, 0}}};
    const std::size_t hits = shoot(range.index, shots, 1, [&](const BulletHit& hit) {
        CHECK(hit.rock == offers++);
        return reactions.at(hit.rock);
    });
    CHECK(hits == 2);
    CHECK(offers == 3);
    CHECK(range.index.boxes().box(0).half_extents.x == about(9.85));
    CHECK(range.index.boxes().box(1).half_extents.x == 10);
    CHECK(range.index.boxes().box(2).half_extents.x == about(9.85));
}

} // namespace hitbox_test
