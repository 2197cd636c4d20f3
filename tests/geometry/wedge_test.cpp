#include "support/spec_wedge.hpp"
#include "support/test.hpp"
#include "thwack/geometry/wedge.hpp"

#include <array>
#include <list>
#include <memory>
#include <numbers>
#include <vector>

namespace wedge_test {

using namespace thwack;
using test::polar;
constexpr double half_turn = std::numbers::pi;

template <class T>
BasicWedge<T> slice(double start, double sweep, double blade_size = 0) {
    return {{0, 0}, 213, static_cast<T>(start), static_cast<T>(sweep), static_cast<T>(blade_size)};
}

template <class T>
bool hits_bearing(const BasicWedge<T>& wedge, double bearing, double distance = 100, double radius = 0) {
    return in_wedge(wedge, {polar<T>(bearing, distance), static_cast<T>(radius)});
}

template <class T>
struct Mob {
    Vec2<T> position;
    T radius = 1;
    bool alive = true;
    int hits = 0;
};

TEMPLATE_TEST_CASE("a blade reaches its orbit, its size and the tip's extension", "[wedge][spec]", float, double) {
    CHECK(hit_reach<TestType>(190, 3) == 213);
    CHECK(hit_reach<TestType>(130, 8) == 158);
    CHECK(hit_reach<TestType>(130, 8, 0.5F) == about(138.5));
    STATIC_REQUIRE(std::is_same_v<decltype(hit_reach(190, TestType{3})), TestType>);
}

TEMPLATE_TEST_CASE("the spec's sweep is anticlockwise and under a turn", "[wedge][spec]", float, double) {
    using T = TestType;
    CHECK(sweep_delta(T(6.2), T(0.1)) == about(0.183185));
    CHECK(sweep_delta<T>(1, 1) == 0);
    CHECK(sweep_delta<T>(-20, 20) == about(2.300888));

    const BasicWedge<T> wedge = swept_wedge(Vec2<T>{5, 6}, 190, 3, 6.2 - 4 * half_turn, 0.1);
    CHECK(close_to(wedge.pivot, {5, 6}));
    CHECK(wedge.reach == 213);
    CHECK(wedge.start == about(6.2));
    CHECK(wedge.sweep == about(0.183185));
    CHECK(wedge.blade_size == 3);
    CHECK(swept_wedge<T>({0, 0}, 190, 3, 0, 1, 7).reach == 200);
}

TEMPLATE_TEST_CASE("the tolerance is an enemy's half angle, a right angle at most", "[wedge][spec]", float, double) {
    CHECK(angular_tolerance<TestType>(10, 3, 100) == about(0.130369));
    CHECK(angular_tolerance<TestType>(50, 3, 20) == about(half_turn / 2));
    CHECK(angular_tolerance<TestType>(0, 0, 0) == about(half_turn / 2));
    CHECK(angular_tolerance<TestType>(0, 0, 5) == 0);
}

TEMPLATE_TEST_CASE("a wedge hits from the pivot out to an enemy that just touches", "[wedge][spec]", float, double) {
    const auto wedge = slice<TestType>(0, 0.1, 3);
    CHECK(hits_bearing(wedge, 0, 223, 10));
    CHECK_FALSE(hits_bearing(wedge, 0, 223.1, 10));
    CHECK(hits_bearing(wedge, 0.05, 0.001));
    CHECK(hits_bearing(slice<TestType>(2, 0), 0, 0));
    CHECK(in_wedge(BasicWedge<TestType>{}, BasicCircle<TestType>{}));
}

TEMPLATE_TEST_CASE("the tolerance widens both sides of a wedge", "[wedge][spec]", float, double) {
    const auto wedge = slice<TestType>(1, 0.5, 3);
    CHECK(hits_bearing(wedge, 1 - 0.1303, 100, 10));
    CHECK(hits_bearing(wedge, 1.5 + 0.1303, 100, 10));
    CHECK_FALSE(hits_bearing(wedge, 1 - 0.1304, 100, 10));
    CHECK_FALSE(hits_bearing(wedge, 1.5 + 0.1304, 100, 10));

    // An enemy over the pivot is hit only within a right angle.
    CHECK(hits_bearing(wedge, 1.5 + 1.57, 20, 50));
    CHECK_FALSE(hits_bearing(wedge, 1.5 + 1.58, 20, 50));
    CHECK_FALSE(in_wedge(slice<TestType>(0, 0), {{-20, 0}, 50}));
}

TEMPLATE_TEST_CASE("a point exactly on either end of a wedge is hit", "[wedge][spec]", float, double) {
    for (int first = -32; first <= 32; ++first) {
        for (int width = -31; width <= 31; ++width) {
            CAPTURE(first, width);
            const auto wedge = slice<TestType>(first * half_turn / 16, width * half_turn / 16);
            REQUIRE(hits_bearing(wedge, first * half_turn / 16));
            REQUIRE(hits_bearing(wedge, (first + width) * half_turn / 16));
        }
    }
}

TEMPLATE_TEST_CASE("a sweep may cross zero, run clockwise or be a whole turn", "[wedge][spec]", float, double) {
    CHECK(hits_bearing(slice<TestType>(6.2, 0.2), 0.05));
    CHECK(hits_bearing(slice<TestType>(0.1, -0.2), 0));
    CHECK_FALSE(hits_bearing(slice<TestType>(0.1, -0.2), half_turn));
    CHECK_FALSE(hits_bearing(slice<TestType>(1, 6.28), 0.999));
    for (const double sweep : {2 * half_turn, -2 * half_turn, 6.5, 1e30}) {
        for (int degrees = 0; degrees < 360; ++degrees) {
            REQUIRE(hits_bearing(slice<TestType>(1, sweep), 1 + degrees * half_turn / 180));
        }
    }
}

TEMPLATE_TEST_CASE("an invalid wedge or enemy is never hit, and the rest are", "[wedge]", float, double) {
    using T = TestType;
    const auto disc = slice<T>(0, 7, 3);
    for (const T bad : {test::nan<T>, test::infinity<T>, -test::infinity<T>, T{-1}}) {
        CAPTURE(bad);
        std::vector<Mob<T>> mobs(70, {{10, 10}});
        mobs[3].radius = mobs[69].radius = bad;
        mobs[9].position.y = bad * 1000;
        CHECK_FALSE(in_wedge(disc, mobs[3]));
        CHECK(for_each_in_wedge(disc, mobs, [](Mob<T>&) {}) == 67);

        auto wedge = disc;
        wedge.reach = bad;
        CHECK_FALSE(in_wedge(wedge, Mob<T>{{0, 0}, 5}));
        CHECK(for_each_in_wedge(wedge, mobs, [](Mob<T>&) {}) == 0);
    }
    CHECK_FALSE(in_wedge(disc, {{T(1e30), 0}, T(1e25)}));
    CHECK(in_wedge<T>({{0, 0}, T(3e38), 0, 1, 0}, Mob<T>{{T(1e18), 5}}));
}

TEST_CASE("for_each_in_wedge takes pointers, projections and any range", "[wedge]") {
    const Wedge wedge{{0, 0}, 100, 0, 1, 0};
    const auto count = [](Mob<float>& mob) { ++mob.hits; };
    Mob<float> plain[] = {{{50, 5}}, {{-50, 5}}, {{50, 5}, 1, false}};
    CHECK(for_each_in_wedge(wedge, plain, count) == 1);
    CHECK(for_each_in_wedge(wedge, std::array<Mob<float>*, 3>{nullptr, plain, plain + 1}, count) == 1);
    CHECK(plain[0].hits == 2);
    CHECK(for_each_in_wedge(wedge, std::vector<Mob<float>>{}, count) == 0);

    std::list<std::unique_ptr<Mob<float>>> owned(2);
    owned.back() = std::make_unique<Mob<float>>(plain[0]);
    CHECK(for_each_in_wedge(wedge, owned, [](std::unique_ptr<Mob<float>>& mob) { mob.reset(); }) == 1);
    CHECK(owned.back() == nullptr);

    int sum = 0;
    const auto on_x_axis = [](int x) { return Circle{{x, 0}, 1}; };
    CHECK(for_each_in_wedge({{0, 0}, 100, 0, 1, 0}, std::array{20, -20, 30}, [&](int x) { sum += x; }, on_x_axis) == 2);
    CHECK(sum == 50);
}

TEMPLATE_TEST_CASE("for_each_in_wedge skips an enemy that a callback killed or moved out", "[wedge]", float, double) {
    std::vector<Mob<TestType>> mobs(150, {{50, 5}});
    const auto blast = [&](Mob<TestType>& mob) {
        const auto i = static_cast<std::size_t>(&mob - mobs.data());
        CHECK(i % 3 == 0);
        mobs.at(i + 1).alive = false;
        mobs.at(i + 2).position.x = -50;
    };
    CHECK(for_each_in_wedge(slice<TestType>(0, 1), mobs, blast) == 50);
}

/// Often on the rim or close to an edge, where an error would show.
template <class T>
Mob<T> awkward_mob(const BasicWedge<T>& wedge, test::Dice& dice) {
    const auto reach = static_cast<double>(wedge.reach);
    const T radius = dice.one_in(8) ? 0 : dice.scale<T>(reach / 1000, reach);
    const double distance = dice.one_in(4) ? static_cast<double>(wedge.reach + radius) : dice.between(0, 1.3 * reach);
    double bearing = dice.between(0, 2 * half_turn);
    if (dice.one_in(3)) {
        const double side = std::asin(std::min(1.0, static_cast<double>(radius + wedge.blade_size) / distance));
        const double error = dice.scale(std::is_same_v<T, float> ? 1e-8 : 1e-16, 0.01);
        bearing = static_cast<double>(wedge.start) - (wedge.sweep < 0 ? -side : side);
        bearing += dice.one_in(2) ? error : -error;
    }
    return {wedge.pivot + polar<T>(bearing, distance), radius};
}

TEMPLATE_TEST_CASE("the wedge test agrees with the spec's trigonometry", "[wedge][property]", float, double) {
    using T = TestType;
    const long double give = std::is_same_v<T, float> ? 2e-6L : 3e-14L;
    constexpr std::size_t crowd = 131;
    std::size_t hits = 0;
    const std::size_t wedges = test::trials(300, 80'000);
    for (std::uint64_t seed = 0; seed < wedges; ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const double size = dice.scale(1e-3, 1e6);
        BasicWedge<T> wedge{dice.in_square<T>(dice.one_in(4) ? size * 1000 : size), static_cast<T>(size),
                            dice.between<T>(-20, 20), dice.between<T>(-7, 7), dice.between<T>(0, size / 20)};
        if (dice.one_in(2)) wedge.sweep *= dice.one_in(8) ? 0 : dice.scale<T>(1e-6, 0.1);
        if (dice.one_in(4)) wedge.blade_size = 0;

        std::vector<Mob<T>> mobs(crowd);
        for (Mob<T>& mob : mobs) mob = awkward_mob(wedge, dice);

        hits += for_each_in_wedge(wedge, mobs, [](Mob<T>& mob) { ++mob.hits; });
        std::size_t wrong = 0;
        for (const Mob<T>& mob : mobs) {
            const bool hit = in_wedge(wedge, mob);
            const bool right = test::spec_hits<T>(wedge, {mob.position, mob.radius}, hit ? give : -give) == hit;
            if (!right || mob.hits != static_cast<int>(hit)) ++wrong;
        }
        REQUIRE(wrong == 0);
    }
    CHECK(hits > wedges * crowd / 5);
    CHECK(hits < wedges * crowd * 4 / 5);
}

} // namespace wedge_test
