#include "thwack/geometry.hpp"

#include "support/test.hpp"

namespace {

template <class T>
struct LooseCrate {
    T x = 10, y = 0, z = 0, qx = 0, qy = 0, qz = 0, qw = 1, hx = 2, hy = 3, hz = 4, radius = 99;
};

struct Pod {
    glm::vec3 position;
    int radius;
};

struct Tracer {
    glm::vec3 from, to;
};

struct Cannonball {
    glm::vec3 from, to;
    float radius;
};

} // namespace

TEMPLATE_TEST_CASE("casts take a game's own paths and boxes", "[cast]", float, double) {
    const LooseCrate<TestType> crate;
    const Tracer tracer{{0, 0, 0}, {20, 0, 0}};
    STATIC_REQUIRE(std::same_as<decltype(thwack::cast(tracer, crate)->t), TestType>);
    CHECK(thwack::cast(tracer, crate).value().t == about(0.4));
    CHECK(thwack::cast(Cannonball{tracer.from, tracer.to, 2}, crate).value().t == about(0.3));
    CHECK(thwack::cast({{0, 0, 0}, {20, 0, 0}}, crate).value().t == about(0.4));
    CHECK(thwack::cast({{0, 0, 0}, {20, 0, 0}, 2}, crate).value().t == about(0.3));
    CHECK(thwack::cast(tracer, thwack::BasicBox<TestType>{{5, 0, 0}, {1, 1, 1}}).value().t == about(0.2));
    CHECK(thwack::sweep_sample(tracer, crate).value().t == about(0.5));
    CHECK_FALSE(thwack::sweep_sample({{0, 0, 0}, {20, 0, 0}}, crate, 3));
    CHECK_FALSE(thwack::cast(tracer, LooseCrate<TestType>{.hy = -1}));
}

TEMPLATE_TEST_CASE("still queries take a game's own spheres and boxes", "[overlaps]", float, double) {
    using Crate = LooseCrate<TestType>;
    const Pod off_the_edge{{16, 7, 0}, 5}; // 4 past each of two faces, and so 5.66 from their edge.
    CHECK(thwack::in_grown_box(off_the_edge, Crate{}));
    CHECK_FALSE(thwack::overlaps(off_the_edge, Crate{}));
    CHECK(thwack::overlaps({{16, 7, 0}, 6}, Crate{}));
    CHECK_FALSE(thwack::in_grown_box({{16, 7, 0}, 3}, Crate{}));
    CHECK(thwack::overlaps(off_the_edge, thwack::Box{{10, 7, 0}, {1, 1, 1}}));
    CHECK(thwack::overlaps(Crate{.x = 14}, Crate{}));
    CHECK_FALSE(thwack::overlaps(Crate{.x = 15}, Crate{}));
    CHECK(close_to(thwack::closest_point(Crate{}, off_the_edge.position), {12, 3, 0}));
    CHECK(close_to(thwack::closest_point(Crate{}, {0, 1, 9}), {8, 1, 4}));
}
