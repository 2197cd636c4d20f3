#include "asteroid/range.hpp"
#include "support/test.hpp"

namespace blast_test {

using namespace thwack;

TEMPLATE_TEST_CASE("a blast wears each rock that it touches, lowest index first", "[asteroid]", float, double) {
    using T = TestType;
    test::FiringRange<T> range(
        {test::cube_at<T>({25, 0, 0}), test::cube_at<T>({0, 90, 0}), test::cube_at<T>({0, 0, 8})});
    std::vector<BasicBulletHit<T>> hits;
    const auto note = [&](const BasicBulletHit<T>& hit) { hits.push_back(hit); };
    CHECK(blast(range.index, {{0, 0, 0}, 15}, 0.25, note) == 2);
    REQUIRE(hits.size() == 2);

    CHECK(hits[0].rock == 0);
    CHECK(hits[0].asteroid.radius == about(7.5));
    CHECK(close_to(hits[0].point, {15, 0, 0}));
    CHECK(close_to(hits[0].direction, {1, 0, 0}));
    CHECK(close_to(hits[0].push, {0.4, 0, 0}));

    // The centre is inside this one, nearest to its -z face.
    CHECK(hits[1].rock == 2);
    CHECK(close_to(hits[1].normal, {0, 0, -1}));
    CHECK(close_to(hits[1].direction, {0, 0, 1}));

    // The index's rocks have shrunk, so the same blast now reaches only one, and destroys it.
    CHECK(blast(range.index, {{0, 0, 0}, 15}, 0.5, note) == 1);
    CHECK(hits.back().destroyed);
    CHECK(!range.index.boxes().contains(2));
}

TEST_CASE("a blast from a bullet's callback adds to the wear of the bullets on either side", "[asteroid]") {
    test::FiringRange<float> range({test::cube_at<float>({0, 0, 0}, 40)});
    const auto wear = [&](const BulletHit& hit) { apply_hit(hit, range.rocks[hit.rock]); };
    const std::vector<Projectile> shots(2, {{-100, 0, 0}, {0, 0, 0}});
    shoot(range.index, shots, 1, [&](const BulletHit& hit) {
        wear(hit);
        if (hit.bullet == 0) blast(range.index, Sphere{hit.point, 5}, 0.3, wear);
    });
    CHECK(range.rocks[0].asteroid.radius == about(26.8));
    CHECK(range.index.boxes().box(0).half_extents.x == about(26.8));
}

TEST_CASE("an ignored or invalid blast wears nothing", "[asteroid]") {
    test::FiringRange<float> range({test::cube_at<float>({0, 0, 0})});
    const auto accept = [](const BulletHit&) {};
    CHECK(blast(range.index, {{0, 0, 0}, 1}, 0.5, [](const BulletHit&) { return Reaction::ignore; }) == 0);
    CHECK(blast(range.index, {{0, 0, 0}, -1}, 0.5, accept) == 0);
    CHECK(blast(range.index, {{0, 0, 0}, 1}, -0.5, accept) == 0);
    CHECK(blast(range.index, {{0, 0, 0}, 1}, test::nan<double>, accept) == 0);
    CHECK(range.index.boxes().box(0).half_extents == glm::vec3(10));
}

} // namespace blast_test
