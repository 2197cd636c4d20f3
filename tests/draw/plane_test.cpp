#include "draw/sketch.hpp"
#include "thwack/orbit.hpp"

using namespace thwack;
using test::half_turn;
using test::sketch_of;

namespace {

/// Whether a ray toward +x crosses the outline an odd number of times.
bool encloses(const test::Sketch<2>& sketch, const glm::dvec2& point) {
    bool inside = false;
    for (const auto& [from, to] : sketch.lines) {
        if ((from.y > point.y) == (to.y > point.y)) continue;
        if (point.x < from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y)) inside = !inside;
    }
    return inside;
}

bool bearing_within(const glm::dvec2& offset, double start, double sweep, double tolerance) {
    const double past = std::atan2(offset.y, offset.x) - (std::min(start, start + sweep) - tolerance);
    return past - 2 * half_turn * std::floor(past / (2 * half_turn)) <= std::abs(sweep) + 2 * tolerance;
}

/// Checks that, of random points clear of the lines, the outline encloses those that `contains` accepts.
template <class F>
void check_region(const test::Sketch<2>& sketch, const glm::dvec2& center, double radius, test::Dice& dice,
                  F contains) {
    int wrong = 0;
    for (int i = 0; i < 100; ++i) {
        const glm::dvec2 offset = dice.in_square(radius * 1.1);
        if (contains(offset) == encloses(sketch, center + offset)) continue;
        if (sketch.distance_to(center + offset) > radius * 0.0013) ++wrong;
    }
    CHECK(wrong == 0);
}

} // namespace

TEMPLATE_TEST_CASE("a circle is a closed run of lines within 0.13 % of its rim", "[draw]", float, double) {
    const auto sketch = sketch_of<2>(BasicCircle<TestType>{{3, -4}, 100});
    REQUIRE(sketch.lines.size() == lines_per_turn);
    glm::dvec2 pen = sketch.lines.back().to;
    for (const auto& [from, to] : sketch.lines) {
        CHECK(close_to(from, pen));
        CHECK(glm::distance(to, {3, -4}) == about(100, 1e-4));
        CHECK(glm::distance((from + to) / 2.0, {3, -4}) == about(100, 0.13));
        pen = to;
    }
    CHECK(sketch.length() == about(200 * half_turn, 0.3));
}

TEMPLATE_TEST_CASE("a wedge's outline encloses just the points that the spec's formula hits", "[draw][property]", float,
                   double) {
    using T = TestType;
    for (std::size_t seed = 0; seed < test::trials(200, 20'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const BasicWedge<T> wedge{dice.in_square<T>(500), 100, dice.between<T>(-10, 10), dice.between<T>(-7, 7),
                                  dice.one_in(5) ? 0 : dice.scale<T>(3, 150)};
        check_region(sketch_of<2>(wedge), wedge.pivot, 100, dice, [&](const glm::dvec2& offset) {
            const double distance = glm::length(offset);
            const double tolerance = std::asin(std::min(1.0, static_cast<double>(wedge.blade_size) / distance));
            return distance <= 100 && bearing_within(offset, static_cast<double>(wedge.start),
                                                     static_cast<double>(wedge.sweep), tolerance);
        });
    }
}

TEMPLATE_TEST_CASE("a sector's outline encloses just its points", "[draw][property]", float, double) {
    using T = TestType;
    for (std::size_t seed = 0; seed < test::trials(100, 20'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const BasicSector<T> sector{dice.in_square<T>(500), dice.one_in(4) ? 0 : dice.between<T>(0, 100), 100,
                                    dice.between<T>(-10, 10), dice.between<T>(-7, 7)};
        check_region(sketch_of<2>(sector), sector.center, 100, dice, [&](const glm::dvec2& offset) {
            return glm::length(offset) >= static_cast<double>(sector.inner_radius) && glm::length(offset) <= 100 &&
                   bearing_within(offset, static_cast<double>(sector.start), static_cast<double>(sector.sweep), 0);
        });
    }
}

TEMPLATE_TEST_CASE("a whole disc or ring has no seam", "[draw]", float, double) {
    CHECK(sketch_of<2>(BasicWedge<TestType>{{0, 0}, 10, 1, -7, 1}).length() == about(20 * half_turn, 0.03));
    CHECK(sketch_of<2>(BasicSector<TestType>{{0, 0}, 5, 10, 1, 7}).length() == about(30 * half_turn, 0.05));
}

TEMPLATE_TEST_CASE("a swing draws each blade's wedge", "[draw]", float, double) {
    using T = TestType;
    struct Ship {
        Vec2<T> position;
    };
    auto swing = fire<T>(weapons::fire_ring, 5);
    advance(swing, 0.1);
    const auto sketch = sketch_of<2>(swing, Ship{{40, 0}});

    // Four blades reach 158, from the four axes.
    for (const glm::dvec2 rim : {glm::dvec2(198, 0), {40, 158}, {-118, 0}, {40, -158}}) {
        CHECK(sketch.distance_to(rim) < 0.2);
    }
    CHECK(sketch.distance_to({40 + 111.7, 111.7}) > 50);

    std::size_t lines = 0;
    outline(swing, {0, 0}, [&](auto, auto) { return ++lines; });
    CHECK(lines == sketch.lines.size());
    CHECK(sketch_of<2>(BasicSwing<T>{}, Vec2<T>(0)).lines.empty());
    CHECK(sketch_of<2>(swing, Vec2<T>(test::nan<T>)).lines.empty());
}

TEMPLATE_TEST_CASE("an invalid 2D shape draws nothing", "[draw]", float, double) {
    using T = TestType;
    for (const T bad : {test::nan<T>, test::infinity<T>, T{-1}}) {
        CHECK(sketch_of<2>(BasicCircle<T>{{0, 0}, bad}).lines.empty());
        CHECK(sketch_of<2>(BasicWedge<T>{{0, 0}, 1, 0, 1, bad}).lines.empty());
        CHECK(sketch_of<2>(BasicSector<T>{{0, 0}, bad, 1, 0, 1}).lines.empty());
    }
}

TEMPLATE_TEST_CASE("any valid 2D shape draws a bounded number of finite lines", "[draw]", float, double) {
    using T = TestType;
    for (const auto& sizes : test::extreme_sizes<T>()) {
        const T a = sizes[0], b = sizes[1], c = sizes[2];
        CAPTURE(a, b, c);
        CHECK(sketch_of<2>(BasicCircle<T>{{a, -b}, c}).is_drawable());
        CHECK(sketch_of<2>(BasicWedge<T>{{a, -a}, a, c, -b, c}).is_drawable());
        CHECK(sketch_of<2>(BasicSector<T>{{a, -a}, a / 2, a, b, c}).is_drawable());
    }
}
