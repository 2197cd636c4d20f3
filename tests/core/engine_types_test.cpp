#include "thwack/asteroid.hpp"
#include "thwack/geometry.hpp"

#include "support/test.hpp"

#include <array>
#include <vector>

using namespace thwack;

namespace {

/// In Jolt's style. The matrix tries the real types of Qt, Eigen and Bullet.
class GetterVector {
public:
    GetterVector(float x, float y, float z) : parts_{x, y, z} {}
    [[nodiscard]] float GetX() const { return parts_[0]; }
    [[nodiscard]] float GetY() const { return parts_[1]; }
    [[nodiscard]] float GetZ() const { return parts_[2]; }

private:
    std::array<float, 3> parts_;
};

class GetterQuat : public GetterVector {
public:
    GetterQuat(float x, float y, float z, float w) : GetterVector(x, y, z), w_(w) {}
    [[nodiscard]] float GetW() const { return w_; }

private:
    float w_;
};

/// A rock in the specs' own spelling.
struct SpecRock {
    glm::vec3 position{0, 0, 0};
    glm::quat rotation = detail::make_quat<float>(0, 0, 1, 1);
    float radius = 50, hx = 40, hy = 10, hz = 10;
    float originalRadius = 100, originalHx = 200, originalHy = 20, originalHz = 20;
};

struct SpecBullet {
    glm::vec3 from{-20, 0, 0}, to{20, 0, 0};
    int shooterId = 7;
};

} // namespace

TEST_CASE("a vector with getters is read, and is made by its constructor", "[core]") {
    STATIC_REQUIRE((Vector3Like<GetterVector> && !Vector2Like<GetterVector> && !QuaternionLike<GetterVector>));
    CHECK(as<glm::vec3>(as<GetterVector>(glm::dvec3(1, 2, 3))) == glm::vec3(1, 2, 3));
    CHECK(xz(GetterVector(1, 2, 3)) == glm::vec2(1, 3));
    const auto q = as<GetterQuat>(detail::make_quat<float>(1, 2, 3, 4));
    CHECK((q.GetX() == 1 && q.GetY() == 2 && q.GetZ() == 3 && q.GetW() == 4));
}

TEST_CASE("apply_hit writes vectors with getters, and keeps a fourth component", "[core]") {
    struct {
        float radius = 10, original_radius = 10;
        GetterVector half_extents{8, 10, 12}, original_half_extents{8, 10, 12}, velocity{1, 2, 3};
        GetterQuat spin{1, 1, 1, 5};
    } rock;
    apply_hit(BulletHit{.push = {1, 1, 1}, .spin = {0, 1, 2}, .wear = 5}, rock);
    CHECK(as<glm::vec3>(rock.half_extents) == glm::vec3(4, 5, 6));
    CHECK(as<glm::vec3>(rock.velocity) == glm::vec3(2, 3, 4));
    CHECK(as<glm::quat>(rock.spin) == detail::make_quat<float>(1, 2, 3, 5));
}

TEST_CASE("the specs' own spellings are read", "[core]") {
    const auto hit = bullet_hit(SpecBullet{}, SpecRock{});
    REQUIRE(hit);
    CHECK(hit->t == about(0.25)); // A quarter turn has put hy along x.
    CHECK(hit->shooter_id == 7);
    CHECK(hit->asteroid.radius == about(48.5));
    CHECK(close_to(hit->asteroid.half_extents, {97, 9.7, 9.7}));
}

TEST_CASE("the usual name wins over the specs' spelling", "[core]") {
    struct Both : SpecRock, SpecBullet {
        float qx = 0, qy = 0, qz = 0, qw = 1, original_radius = 60;
        glm::vec3 original_half_extents{1, 2, 3};
        int shooter_id = 8;
    };
    CHECK(detail::orientation_of<float>(Both{}) == detail::make_quat<float>(0, 0, 0, 1));
    CHECK(detail::asteroid_of<float>(Both{}) == Asteroid{50, {40, 10, 10}, 60, {1, 2, 3}});
    CHECK(detail::shooter_id_of(Both{}) == 8);
}
