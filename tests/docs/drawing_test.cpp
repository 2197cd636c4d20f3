#include "support/test.hpp"
#include "thwack/draw.hpp"
#include "thwack/geometry/cast.hpp"
#include "thwack/orbit.hpp"

TEST_CASE("the drawing page's code hands its lines to a renderer", "[docs]") {
    struct Vector3 {
        float x, y, z;
    };
    struct Renderer {
        int lines_2d = 0;
        int lines_3d = 0;
        void line(glm::vec2 /*from*/, glm::vec2 /*to*/) { ++lines_2d; }
        void line(Vector3 /*from*/, Vector3 /*to*/) { ++lines_3d; }
    } renderer;

    const thwack::Box box{{0, 0, 0}, {2, 3, 4}};
    const thwack::Segment shot{{-10, 0, 0}, {10, 0, 0}};
    const glm::vec2 ship{0, 0};
    const thwack::Swing swing = thwack::fire(thwack::weapons::sweep);

    const auto pen = [&](glm::vec3 from, glm::vec3 to) {
        renderer.line(thwack::as<Vector3>(from), thwack::as<Vector3>(to));
    };
    thwack::outline(box, pen);
    thwack::outline(shot, pen);
    if (const auto hit = thwack::cast(shot, box)) thwack::outline(*hit, 2, pen);

    thwack::outline(swing, ship, [&](glm::vec2 from, glm::vec2 to) { renderer.line(from, to); });

    CHECK(renderer.lines_3d == 12 + 1 + 7);
    CHECK(renderer.lines_2d == 5);
}
