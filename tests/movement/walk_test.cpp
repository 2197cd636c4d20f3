// `walk`: slopes, steps, ledges and platforms, for each kind of body, frame rate and distance from the origin.
#include "movement/levels.hpp"

#include <numbers>

namespace walk_test {

using namespace thwack;

constexpr double degree = std::numbers::pi / 180;

/// A body 1.8 high, or a ball or cube that is, and a level to walk it through. Its default step is 0.36.
template <int N, class T>
struct Course {
    test::Site<N, T> site;
    std::size_t kind = 2;
    int rate = 60;
    BasicWalkOptions<T, N> options{.up = site.vector({0, 1, 0})};
    std::vector<BasicCollider<T, N>> shapes{};
    glm::vec<N, T> position = site.point({0, 0.9, 0});
    BasicWalk<T, N> moved{};
    int ticks_in_air = 0;

    /// Where the bottom of the body is.
    [[nodiscard]] glm::dvec3 feet() const { return site.local_point(position) - glm::dvec3(0, 0.9, 0); }
    [[nodiscard]] double radius() const { return kind == 2 ? 0.4 : 0.9; }

    /// A block from x0 to x1, and from y0 to y1.
    void block(double x0, double x1, double y0, double y1) {
        shapes.push_back({site.box(site.point({(x0 + x1) / 2, (y0 + y1) / 2, 0}), {(x1 - x0) / 2, (y1 - y0) / 2, 20})});
    }

    /// A slope of 2 m tiles that starts at (x, y), and rises toward +x.
    void ramp(double x, double y, double angle, int tiles, double half = 0.25) {
        const glm::dvec3 along{std::cos(angle), std::sin(angle), 0}, normal{-along.y, along.x, 0};
        for (int i = 0; i < tiles; ++i) {
            const glm::dvec3 middle = glm::dvec3(x, y, 0) + along * (2.0 * i + 1) - normal * half;
            shapes.push_back({site.box(site.point(middle), {1, half, 20}, angle)});
        }
    }

    /// The game's loop. Shape 0 is a platform if it is given a velocity, which must then be `platform_half` in size.
    void play(double seconds, const glm::dvec3& pace, double jump = 0, const glm::dvec3& platform = glm::dvec3(0)) {
        const T dt = T{1} / static_cast<T>(rate);
        auto index = test::index_of(shapes);
        for (int tick = 0; tick < std::lround(seconds * rate); ++tick) {
            if (platform != glm::dvec3(0)) {
                platform_at += platform / static_cast<double>(rate);
                shapes[0] = {site.box(site.point(platform_at), {5, 0.5, 5}), site.vector(platform)};
                index.update(shapes);
            }
            const double climb = tick == 0 && jump > 0 ? jump : site.local_vector(moved.velocity).y - 10.0 / rate;
            moved = walk(index, site.body(kind, position, radius(), 0.9), site.vector(pace + glm::dvec3(0, climb, 0)),
                         dt, options);
            if (moved.stuck) FAIL("it is stuck in tick " << tick);
            position += moved.offset;
            ticks_in_air += moved.grounded ? 0 : 1;
        }
    }

    /// Within what the skin and each tick's rounding allow.
    [[nodiscard]] Approx roughly(double value) const {
        return about(value, site.origin.x != 0 && std::same_as<T, float> ? 0.03 + 0.001 * rate : 0.003);
    }

    glm::dvec3 platform_at{0, -0.5, 0};
};

/// Calls `play(course)` for each body, at a low and a high rate, near and far, upright and turned.
template <int N, class T>
void on_courses(auto play) {
    for (std::size_t run = 0; run < 12; ++run) {
        test::Site<N, T> site{run % 5 == 4 ? 100.0 : 1.0};
        if (run % 2 == 1) site.origin = glm::dvec3(10'000);
        if (run % 7 > 4) site.roll = 2, site.pitch = 0.5;
        Course<N, T> course{site, run % 3, run % 4 < 2 ? 15 : 240};
        CAPTURE(N, sizeof(T), run, course.kind, course.rate);
        play(course);
    }
}

void on_every_course(auto play) {
    on_courses<3, float>(play);
    on_courses<2, float>(play);
    on_courses<3, double>(play);
}

TEST_CASE("walk reports its ground, with the default settings", "[walk]") {
    const auto index = test::index_of<3, float>({{Sphere{{9, 9, 9}, 1}}, {Box{{0, -1, 0}, {50, 1, 50}}}});
    const Walk landed = walk(index, {{0, 2, 0}, 1}, {6, -6, 0}, 1);
    CHECK(close_to(landed.offset, {6, -1, 0}));
    CHECK(landed.velocity == glm::vec3(6, 0, 0));
    CHECK(landed.grounded);
    CHECK(landed.ground_normal == glm::vec3(0, 1, 0));
    CHECK(landed.ground_index == 1);
    CHECK(landed.surfaces.count == 1);
    CHECK(walk(index, {{0, 9, 0}, 1}, {2, -4, 0}, 0.5) == Walk{{1, -2, 0}, {2, -4, 0}});
    CHECK(!walk(index, {{0, 1, 0}, 1}, {0, -1, 0}, 1, Layers{0}).grounded);
    CHECK(walk(index, {{0, 1, 0}, 1}, {3, -1, 0}, 0).grounded);
}

TEST_CASE("a walk with invalid input is stuck and does not move", "[walk]") {
    const ShapeIndex2D index;
    const Walk2D stuck{.stuck = true};
    CHECK(walk(index, {{0, 0}, -1}, {1, 0}, 1) == stuck);
    CHECK(walk(index, {{0, 0}, 1}, {test::nan<float>, 0}, 1) == stuck);
    CHECK(walk(index, {{0, 0}, 1}, {1, 0}, -1) == stuck);
    CHECK(walk(index, {{0, 0}, 1}, {1, 0}, 1, {.up = {0, 0}}) == stuck);
    CHECK(why_invalid(WalkOptions{.up = {0, 0, 0}}) == "up is zero");
    CHECK(why_invalid(WalkOptions{.max_slope = 45}) == "max_slope is above a right angle, in radians");
    CHECK(why_invalid(WalkOptions{.step_height = -1}) == "step_height is negative");
}

TEST_CASE("a body is always grounded at rest, and as it walks into a wall at 2 degrees", "[walk]") {
    on_every_course([](auto course) {
        for (int x = -3; x < 8; ++x) course.block(x, x + 1, -1, 0);
        course.block(1, 2, 0, 5);
        course.play(0.5, {0, 0, 0});
        course.play(1, {2, 0, 0});
        course.play(1, {5 * std::sin(2 * degree), 0, 5 * std::cos(2 * degree)});
        CHECK(course.ticks_in_air == 0);
        CHECK(course.feet().x == course.roughly(1 - course.radius()));
        CHECK(course.feet().z == course.roughly(course.position.length() == 3 ? 5 * std::cos(2 * degree) : 0));
    });
}

TEST_CASE("a body keeps its pace up and down a slope, and does not creep on it", "[walk]") {
    for (const double angle : {20 * degree, 49 * degree}) {
        on_every_course([&](auto course) {
            CAPTURE(angle);
            course.block(-9, 2, -1, 0);
            const double half = angle < 45 * degree ? 0.25 : 0; // Steep, thick ramps would poke through each other.
            course.ramp(2, 0, angle, 3, half);
            course.ramp(2 + 6 * std::cos(angle), 6 * std::sin(angle), -angle, 3, half);
            course.block(2 + 12 * std::cos(angle), 30, -1, 0);
            course.play(1, {4, 0, 0});
            CHECK(course.feet().x == course.roughly(4));
            const auto before = course.position;
            course.play(1, {0, 0, 0});
            CHECK(glm::length(course.site.local_vector(course.position - before)) <= course.site.tolerance());
            course.play(2, {6, 0, 0});
            CHECK(course.feet().x == course.roughly(16));
            CHECK(course.feet().y == course.roughly(0));
            CHECK(course.ticks_in_air == 0);
        });
    }
}

TEST_CASE("a body cannot climb a cliff, and slides down one as gravity takes it", "[walk]") {
    on_every_course([](auto course) {
        course.block(-9, 9, -1, 0);
        course.ramp(2, 0, 70 * degree, 5);
        course.play(2, {8, 0, 0});
        CHECK(course.feet().y == course.roughly(0));
        CHECK(course.ticks_in_air == 0);

        course.play(0.6, {8, 0, 0}, 6); // The jump peaks at 1.8 m.
        CHECK(course.feet().y < 2.05);
        CHECK(!course.moved.grounded);
        course.play(0.8, {8, 0, 0});
        CHECK(course.moved.grounded);
    });
}

TEST_CASE("a body rises over a step of up to its step height, at any pace, and no higher one", "[walk]") {
    for (const double pace : {0.5, 6.0}) {
        for (const double rise : {0.1, 0.36, 0.4}) {
            on_every_course([&](auto course) {
                CAPTURE(pace, rise);
                course.block(-9, 9, -1, 0);
                course.block(1, 9, 0, rise);
                course.play(2 / pace, {pace, 0, 0});
                CHECK(course.feet().y == about(rise < 0.4 ? rise : 0, 0.02));
                CHECK(course.ticks_in_air == 0);
            });
        }
    }
}

TEST_CASE("a body walks up and down stairs, on the ground all the way", "[walk]") {
    on_every_course([](auto course) {
        course.block(-9, 20, -1, 0);
        for (int i = 0; i < 8; ++i) course.block(2 + 0.3 * i, 10 - 0.3 * i, 0.25 * i, 0.25 * (i + 1));
        course.play(1, {6, 0, 0});
        CHECK(course.feet().x == course.roughly(6));
        CHECK(course.feet().y == course.roughly(2));
        course.play(1, {6, 0, 0});
        CHECK(course.feet().y == course.roughly(0));
        CHECK(course.ticks_in_air == 0);
    });
}

TEST_CASE("a body steps through a doorway that has no room for a full step", "[walk]") {
    on_every_course([](auto course) {
        course.block(-9, 9, -1, 0);
        course.block(2, 3, 0, 0.1);
        course.block(2, 3, 2, 3);
        course.play(2, {3, 0, 0});
        CHECK(course.feet().x == course.roughly(6));
    });
}

TEST_CASE("a body falls off a ledge, jumps, and stops rising at a ceiling", "[walk]") {
    on_every_course([](auto course) {
        course.block(-9, 1, -1, 0);
        course.block(-9, 20, -3, -2);
        course.block(5, 20, 0.3, 1);
        course.play(2, {4, 0, 0});
        CHECK(course.ticks_in_air > course.rate / 3);
        CHECK(course.feet().y == course.roughly(-2));

        course.play(2.0 / 15, {0, 0, 0}, 8);
        CHECK(!course.moved.grounded);
        CHECK(course.feet().y < -1.5);
        CHECK(course.site.local_vector(course.moved.velocity).y < 0.001);
    });
}

TEST_CASE("a platform carries a body, whichever way it moves", "[walk]") {
    for (const glm::dvec3 velocity : {glm::dvec3(1.5, 0, 0), {0, 8, 0}, {-3, -8, 0}}) {
        on_every_course([&](auto course) {
            CAPTURE(velocity.x, velocity.y);
            course.shapes.resize(1);
            course.play(1, {0, 0, 0}, 0, velocity);
            CHECK(course.feet().x == course.roughly(velocity.x));
            CHECK(course.feet().y == course.roughly(velocity.y));
            CHECK(course.ticks_in_air == 0);
            CHECK(close_to(course.site.local_vector(course.moved.velocity), {0, 0, 0}));
            CHECK(close_to(course.site.local_vector(course.moved.ground_velocity), velocity, 0.25));
        });
    }
}

TEST_CASE("a body keeps its footing on a seesaw", "[walk]") {
    const auto plank_at = [](int tick) { return Rect{{0, 0}, {6, 0}, 0.5F * std::sin(static_cast<float>(tick) / 10)}; };
    for (const bool round : {true, false}) {
        ShapeIndex2D index;
        glm::vec2 position{4, 0.5F};
        for (int tick = 0; tick < 126; ++tick) {
            index.update(std::array{Swept{plank_at(tick), plank_at(tick + 1)}});
            const Shape2D body = round ? Shape2D(Circle{position, 0.5F}) : Shape2D(Rect{position, {0.5F, 0.5F}});
            const Walk2D moved = walk(index, body, {0, -0.1F}, 1.0F / 30);
            CAPTURE(round, tick);
            REQUIRE(moved.grounded);
            position += moved.offset;
        }
        CHECK(close_to(position, {4, 0.55}, 0.1));
    }
}

TEST_CASE("a jump from a rising lift leaves it, and lands on it once", "[walk]") {
    on_every_course([](auto course) {
        course.shapes.resize(1);
        course.play(2, {0, 0, 0}, 4, {0, 6, 0});
        CHECK(course.ticks_in_air == about(0.8 * course.rate, 3));
        CHECK(course.feet().y == course.roughly(12));
    });
}

TEST_CASE("a turntable carries a body round with it", "[walk]") {
    struct Table {
        Box shape{{0, -1, 0}, {9, 1, 9}};
        glm::vec3 spin{0, std::numbers::pi / 2, 0};
    };
    for (const int rate : {15, 240}) {
        Table table;
        ShapeIndex index;
        glm::vec3 position{5, 0.5F, 0};
        for (int tick = 1; tick <= 9 * rate; ++tick) {
            const float time = static_cast<float>(tick) / static_cast<float>(rate);
            table.shape.orientation = glm::angleAxis(table.spin.y * time, glm::vec3(0, 1, 0));
            index.update(std::array{table});
            const Walk moved = walk(index, {position, 0.5F}, {0, -0.1F, 0}, 1.0 / rate);
            REQUIRE(moved.grounded);
            position += moved.offset;
        }
        CHECK(close_to(position, {0, 0.5, -5}, 0.01));
    }
}

} // namespace walk_test
