#include "draw/sketch.hpp"
#include "thwack/geometry/cast.hpp"
#include "thwack/geometry/overlaps.hpp"

using namespace thwack;
using test::half_turn;
using test::sketch_of;

TEMPLATE_TEST_CASE("a round solid's lines lie on its surface", "[draw]", float, double) {
    using T = TestType;
    const BasicCapsule<T> capsule{{1, 2, 3}, {4, 6, 3}, 2};
    const BasicRoundedBox<T> box{{1, 2, 3}, {3, 4, 5}, test::Dice(1).orientation<T>(), 1};
    for (const BasicShape<T>& shape : {BasicShape<T>(capsule), BasicShape<T>(box)}) {
        CHECK(sketch_of<3>(shape).every_end(
            [&](const glm::dvec3& end) { return separation(BasicSphere<double>{end}, shape)->distance == about(0); }));
    }
    CHECK(sketch_of<3>(capsule).length() == about(4 * 4 * half_turn + 4 * 5, 0.05));
    CHECK(sketch_of<3>(box).length() == about(6 * 2 * half_turn + 16 * (2 + 3 + 4), 0.05));
    CHECK(sketch_of<3>(box).lines.size() == 408);
    CHECK(sketch_of<3>(BasicShape<T>(BasicBox<T>{{0, 0, 0}, {1, 2, 3}})).lines.size() == 12);
}

TEMPLATE_TEST_CASE("the plane's shapes are drawn by their edges", "[draw]", float, double) {
    using T = TestType;
    const auto rect = sketch_of<2>(BasicRect<T>{{1, 1}, {4, 1}, static_cast<T>(half_turn / 2)});
    CHECK(rect.lines.size() == 4);
    CHECK(rect.length() == about(20));
    CHECK(rect.distance_to({2, 5}) == about(0));
    CHECK(sketch_of<2>(BasicShape2D<T>(BasicCircle<T>{{1, 1}, 2})).length() == about(4 * half_turn, 0.01));

    const auto path = sketch_of<2>(BasicSweptCircle<T>{{0, 0}, {3, 4}, 5});
    CHECK(path.length() == about(10 * half_turn + 10, 0.02));
    CHECK(path.distance_to({6, 8}) == about(0));
    CHECK(sketch_of<2>(BasicSweptCircle<T>{{0, 0}, {3, 4}}).lines.size() == 1);

    const auto hit = sketch_of<2>(BasicHit2D<T>{0, {1, 1}, {0, 1}}, 2);
    CHECK(hit.distance_to({1, 3}) == about(0));
    CHECK(hit.distance_to({1.4, 1}) == about(0));
}

TEMPLATE_TEST_CASE("a swept solid is drawn at both ends, with the paths that a cast follows", "[draw]", float, double) {
    using T = TestType;
    const auto sword =
        sketch_of<3>(Swept{BasicCapsule<T>{{1, 0, 0}, {11, 0, 0}}, BasicCapsule<T>{{1, 0, 0}, {1, 10, 0}}});
    CHECK(sword.distance_to({7, 8, 0}) < 0.013);
    CHECK(sword.distance_to({6, 0, 0}) == about(0));
    CHECK(sword.distance_to({1, 5, 0}) == about(0));
    CHECK(sword.distance_to({4, 4, 0}) > 2);
    CHECK(sketch_of<2>(Swept{BasicRect<T>{{0, 0}, {1, 1}}, BasicRect<T>{{5, 0}, {1, 1}}}).length() == about(36));
}

TEST_CASE("a capsule in the plane is drawn by its edge, still or swept", "[draw]") {
    struct Wall {
        glm::vec2 from, to;
        float radius;
    };
    const Wall wall{{0, 0}, {3, 4}, 5};
    CHECK(sketch_of<2>(wall).length() == about(10 * half_turn + 10, 0.02));
    CHECK(sketch_of<2>(wall).distance_to({6, 8}) == about(0));
    CHECK(sketch_of<2>(Swept{wall, Wall{{7, 0}, {10, 4}, 5}}).length() == about(20 * half_turn + 20 + 14, 0.04));
}

TEST_CASE("an invalid solid draws nothing, and a huge one stays finite", "[draw]") {
    CHECK(sketch_of<3>(Capsule{.radius = -1}).lines.empty());
    CHECK(sketch_of<3>(Swept{RoundedBox{}, RoundedBox{.rounding = 1}}).lines.empty());
    CHECK(sketch_of<2>(Rect{.angle = test::nan<float>}).lines.empty());
    CHECK(sketch_of<2>(SweptCircle{.radius = -1}).lines.empty());
    CHECK(sketch_of<2>(Hit2D{}).lines.empty());
    for (const auto& [a, b, c] : test::extreme_sizes<float>()) {
        CHECK(sketch_of<3>(Capsule{{a, -a, 0}, {-b, b, b}, c}).is_drawable());
        CHECK(sketch_of<2>(SweptCircle{{a, -a}, {-b, b}, c}).is_drawable());
    }
}
