#include "asteroid/range.hpp"
#include "support/test.hpp"

#include <glm/vec4.hpp>

#include <memory>

using namespace thwack;

TEMPLATE_TEST_CASE("a dead or invalid shot, rock or rule gives no hit", "[asteroid]", float, double) {
    using T = TestType;
    const BasicProjectile<T> shot{{-20, 0, 0}, {20, 0, 0}};
    CHECK(bullet_hit(shot, BasicRock<T>{}));
    CHECK_FALSE(bullet_hit(BasicProjectile<T>{.alive = false}, BasicRock<T>{}));
    CHECK_FALSE(bullet_hit(shot, BasicRock<T>{.alive = false}));
    CHECK_FALSE(bullet_hit(BasicProjectile<T>{.to = {test::nan<T>, 0, 0}}, BasicRock<T>{}));
    CHECK_FALSE(bullet_hit(shot, test::cube_at<T>({0, 0, 0}, 0)));
    CHECK_FALSE(bullet_hit(shot, BasicRock<T>{}, {.sample_steps = 1025}));
    CHECK(bullet_hit(shot, BasicRock<T>{}, {.sample_steps = 1024}));
    CHECK(why_invalid(BasicRockRules<T>{.sample_steps = -1}) == "sample_steps is not from 0 to 1024");
    CHECK(why_invalid(BasicShip<T>{.radius = -1}) == "radius is negative");
    CHECK(why_invalid(BasicRock<T>{.spin = {0, test::nan<T>, 0}}).value().starts_with("spin is NaN"));
    CHECK(why_invalid(BasicProjectile<T>{.from = {0, test::nan<T>, 0}}).value().starts_with("from is NaN"));
}

TEST_CASE("braces stand for a shot, and a segment will do", "[asteroid]") {
    CHECK(bullet_hit({{-20, 0, 0}, {20, 0, 0}}, Rock{}).value().t == about(0.25));
    CHECK(bullet_hit(Segment{{-20, 0, 0}, {20, 0, 0}}, BasicRock<double>{}).value().t == about(0.25));
}

TEMPLATE_TEST_CASE("a thick bullet that starts touching a rock hits its surface", "[asteroid]", float, double) {
    using T = TestType;
    const BasicProjectile<T> shot{{10.25, 3, 0}, {30, 3, 0}, 0.5};
    const auto hit = bullet_hit(shot, test::cube_at<T>({0, 0, 0})).value();
    CHECK(hit.t == 0);
    CHECK(close_to(hit.point, {10, 3, 0}));
    CHECK(close_to(hit.ripple.point, {10, 3, 0}));
}

TEST_CASE("a rock's parts may be padded, constant or impossible to copy", "[asteroid]") {
    struct Node {
        float x = 5, y = 0, z = 0;
        std::unique_ptr<int> parent;
    };
    struct Size {
        float radius = 2;
        const float original_radius = 2;
        glm::vec4 half_extents{1, 1, 1, 7};
        std::unique_ptr<int> mesh;
    };
    struct Body {
        Node position;
        glm::quat orientation{};
        Size asteroid;
        glm::vec4 velocity{0, 0, 0, 9};
    } rock;
    apply_hit(bullet_hit({{0, 0, 0}, {8, 0, 0}}, rock).value(), rock);
    CHECK(rock.asteroid.half_extents.z == about(0.985));
    CHECK(rock.asteroid.half_extents.w == 7);
    CHECK(rock.velocity == glm::vec4(2, 0, 0, 9));
}

#ifdef __GNUC__
TEST_CASE("a packed rock is read", "[asteroid]") {
    struct Triple {
        float x, y, z;
    };
    struct Turn {
        float x, y, z, w;
    };
    struct Size {
        float radius, original_radius;
        Triple half_extents, original_half_extents;
    };
    struct [[gnu::packed]] Wire {
        char kind = 0;
        Triple position{5, 0, 0}, velocity{}, spin{};
        Turn orientation{0, 0, 0, 1};
        Size asteroid{2, 2, {1, 1, 1}, {1, 1, 1}};
        std::uint64_t id = 7;
    } rock;
    struct [[gnu::packed]] Round {
        char kind = 0;
        Triple from{0, 0, 0}, to{8, 0, 0};
    } round;
    const BulletHit hit = bullet_hit(round, rock).value();
    CHECK(hit.t == about(0.5));
    CHECK(hit.target_id == 7);
    CHECK(hit.asteroid.radius == about(1.97));
    CHECK(close_to(hit.push, {2, 0, 0}));
}
#endif
