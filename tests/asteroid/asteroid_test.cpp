#include "thwack/asteroid/asteroid.hpp"

#include "support/test.hpp"

using namespace thwack;

namespace {

template <class T>
int hits_to_destroy(BasicAsteroid<T> asteroid, const BasicWear<T>& wear = {}) {
    for (int hits = 1; hits < 1000; ++hits) {
        asteroid = worn(asteroid, wear);
        if (is_spent(asteroid, wear)) return hits;
    }
    return -1;
}

} // namespace

TEMPLATE_TEST_CASE("a rock is whole, of radius 10 and a cube unless told otherwise", "[asteroid][spec]", float,
                   double) {
    using T = TestType;
    CHECK(make_asteroid<T>() == BasicAsteroid<T>{10, {10, 10, 10}, 10, {10, 10, 10}});
    CHECK(make_asteroid<T>() == BasicAsteroid<T>{});
    CHECK(make_asteroid<T>(4) == BasicAsteroid<T>{4, {4, 4, 4}, 4, {4, 4, 4}});
    CHECK(make_asteroid<T>(58, {59, 36, 80}) == BasicAsteroid<T>{58, {59, 36, 80}, 58, {59, 36, 80}});
    CHECK(make_asteroid(58, Vec3<T>(59, 36, 80)) == make_asteroid(T{58}, {59, 36, 80}));
    const BasicAsteroid<T> from_a_literal = make_asteroid(57.5);
    CHECK(from_a_literal == make_asteroid<T>(57.5));
    STATIC_REQUIRE(sizeof(BasicAsteroid<T>) == 8 * sizeof(T));
}

TEMPLATE_TEST_CASE("a damaged rock's box does not jump at its next hit", "[asteroid][spec]", float, double) {
    const auto damaged = make_asteroid<TestType>(50, {10, 20, 30}, 100);
    CHECK(close_to(damaged.original_half_extents, {20, 40, 60}));
    CHECK(close_to(worn(damaged).half_extents, {9.7, 19.4, 29.1}));
    CHECK(close_to(make_asteroid<TestType>(0.5, {1, 2, 3}, 1).original_half_extents, {2, 4, 6}));
    CHECK(close_to(make_asteroid<TestType>(0, {1, 2, 3}, 1).original_half_extents, {1, 2, 3}));
}

TEMPLATE_TEST_CASE("a hit takes 1.5 % of the original radius, and the box follows", "[asteroid][spec]", float, double) {
    const auto hit = worn(make_asteroid<TestType>(58, {59, 36, 80}));
    CHECK(hit.radius == about(57.13));
    CHECK(close_to(hit.half_extents, {58.115, 35.46, 78.8}));
    CHECK(hit.original_radius == 58);
    CHECK(close_to(hit.original_half_extents, {59, 36, 80}, 0));
    CHECK(worn(hit).radius == about(56.26));
}

TEMPLATE_TEST_CASE("a whole rock survives 40 hits and goes on the 41st", "[asteroid][spec][property]", float, double) {
    for (std::uint64_t seed = 0; seed < test::trials(500, 100'000); ++seed) {
        CAPTURE(seed);
        REQUIRE(hits_to_destroy(make_asteroid(test::Dice(seed).scale<TestType>(1e-3, 1e9))) == 41);
    }
}

TEMPLATE_TEST_CASE("the floor's tolerance is a hundred-thousandth of the original", "[asteroid][spec]", float, double) {
    using T = TestType;
    CHECK_FALSE(is_spent(BasicAsteroid<T>{.radius = T{39'999.25}, .original_radius = 100'000}));
    CHECK(is_spent(BasicAsteroid<T>{.radius = static_cast<T>(39'998.95), .original_radius = 100'000}));
}

TEMPLATE_TEST_CASE("wear sets how long a rock lasts, and nothing is left below zero", "[asteroid][spec]", float,
                   double) {
    CHECK(hits_to_destroy(make_asteroid<TestType>(), {0.125, 0.5}) == 5);
    CHECK(hits_to_destroy(make_asteroid<TestType>(), {0.25, 0}) == 4);
    CHECK(hits_to_destroy(make_asteroid<TestType>(), {0, 0.5}) == -1);
    CHECK(worn(make_asteroid<TestType>(), {2, 0}).radius == 0);
}

TEMPLATE_TEST_CASE("an invalid rock or wear changes nothing and says why", "[asteroid]", float, double) {
    using T = TestType;
    CHECK(why_invalid(make_asteroid<T>(0)) == "radius is zero");
    CHECK(why_invalid(BasicAsteroid<T>{.original_radius = -1}) == "original_radius is negative");
    CHECK(why_invalid(BasicWear<T>{.per_hit = -1}) == "per_hit is negative");
    CHECK(worn(make_asteroid<T>(), {test::nan<T>, 0}) == make_asteroid<T>());
    CHECK_FALSE(is_spent(BasicAsteroid<T>{.radius = -test::infinity<T>}));
}

TEMPLATE_TEST_CASE("a valid rock stays valid when worn, however its radii compare", "[asteroid]", float, double) {
    using T = TestType;
    const BasicAsteroid<T> overgrown{1, {1, 1, 1}, std::numeric_limits<T>::denorm_min(), {0, 1, 1}};
    CHECK_FALSE(why_invalid(worn(overgrown)));
    CHECK(worn(overgrown).half_extents.x == 0);
}
