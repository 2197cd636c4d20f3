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
struct Mob {
    Vec2<T> position;
    T radius = 1;
    bool alive = true;
    int hits = 0;
};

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

TEST_CASE("for_each_in_wedge obeys a Reaction", "[wedge]") {
    std::vector<Mob<float>> mobs(70, {{50, 5}});
    int calls = 0;
    const auto answer = [&](Mob<float>&) {
        return ++calls == 5 ? Reaction::stop : calls % 2 == 0 ? Reaction::ignore : Reaction::pierce;
    };
    CHECK(for_each_in_wedge(slice<float>(0, 1), mobs, answer) == 3);
    CHECK(calls == 5);
}

TEST_CASE("the wedge test reads a struct's shape first", "[wedge]") {
    struct Body {
        Circle shape;
        glm::vec2 position{-50, 5};
        float radius = 1;
    };
    const std::vector<Body> bodies(70, {{{220, 5}, 10}});
    CHECK(in_wedge(slice<float>(0, 1), bodies[0]));
    CHECK(for_each_in_wedge(slice<float>(0, 1), bodies, [](const Body&) {}) == 70);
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
