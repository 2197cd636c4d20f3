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
    const auto hit = thwack::cast({mine, mine}, thwack::Swept{before, after});

    REQUIRE(hit);
    CHECK(hit->t == about(0.45));
    CHECK(close_to(hit->point, {11, 0, 0}));
}

TEST_CASE("the geometry page's ship flies into oil", "[docs]") {
    const glm::vec3 tail{12, 0, 0}, nose{6, 0, 0};

    struct Blob {
        glm::vec3 position;
        float radius;
    };
    const Blob oil{{0, 0, 0}, 5};
    const bool slowed = thwack::overlaps(thwack::Capsule{tail, nose, 2}, oil);

    CHECK(slowed);
}

TEST_CASE("the geometry page's ship is pushed out of its rock", "[docs]") {
    thwack::Sphere ship{{0, 0, -90}, 5};
    const thwack::Box rock{{0, 0, 0}, {100, 100, 100}};

    if (const auto gap = thwack::separation(ship, rock); gap && gap->distance < 0) {
        ship.center -= gap->normal * gap->distance;
    }

    CHECK(close_to(ship.center, {0, 0, -105}));
}

TEST_CASE("the geometry page's sword comes down on a head", "[docs]") {
    const glm::vec3 hilt{0, 0, 0};
    const thwack::Sphere head{{8, 0, 0}, 3.9F};

    const thwack::Capsule raised{hilt, {0, 10, 0}, 0.1F}, lowered{hilt, {10, 0, 0}, 0.1F};
    const auto cut = thwack::cast(thwack::Swept{raised, lowered}, head);

    CHECK(cut.value().t == about(2.0 / 3)); // They touch 30 degrees above the head's centre.
}

TEST_CASE("the geometry page's shot ricochets off the floor", "[docs]") {
    const thwack::Box floor{{0, -1, 0}, {100, 1, 100}};

    thwack::Segment shot{{0, 4, 0}, {8, -4, 0}};
    if (const auto hit = thwack::cast(shot, floor)) {
        if (const auto rest = thwack::ricochet(shot, *hit)) shot = *rest;
    }

    CHECK(close_to(shot.to, {8, 4, 0}));
    CHECK_FALSE(thwack::cast(shot, floor));
}
