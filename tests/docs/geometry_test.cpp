// The snippets of docs/geometry.md.
#include "support/test.hpp"
#include "thwack/geometry.hpp"

#include <glm/geometric.hpp>

TEST_CASE("the geometry page's shot bounces off its crate", "[docs]") {
    const glm::vec3 muzzle{0, 0, 0}, aim_point{16, 2, 0}, ship{10, 4, 0};
    const float ship_radius = 2;
    glm::vec3 spark{0}, bounce{0};

    const thwack::Box crate{.center = {10, 0, 0}, .half_extents = {2, 3, 4}};
    if (const auto hit = thwack::cast({muzzle, aim_point}, crate)) {
        spark = hit->point;
        bounce = glm::reflect(aim_point - muzzle, hit->normal);
    }
    const bool rammed = thwack::overlaps({ship, ship_radius}, crate);

    CHECK(close_to(spark, {8, 1, 0}));
    CHECK(close_to(bounce, {-16, 2, 0}));
    CHECK(rammed);
}

TEST_CASE("the geometry page's rock runs into a still mine", "[docs]") {
    const glm::vec3 mine{0, 0, 0};

    const thwack::Box before{{-10, 0, 0}, {1, 1, 1}}, after{{10, 0, 0}, {1, 1, 1}};
    const auto hit = thwack::cast({mine, mine}, thwack::SweptBox{before, after});

    REQUIRE(hit);
    CHECK(hit->t == about(0.45));
}
