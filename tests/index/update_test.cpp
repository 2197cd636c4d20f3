// `update` works in blocks and SIMD registers. No element is treated differently for where it falls in one.
#include "thwack/combat.hpp"

#include "support/test.hpp"

#include <forward_list>
#include <vector>

namespace update_test {

using namespace thwack;

template <int N>
struct Ball {
    glm::vec<N, float> position{0}, velocity{0};
    float radius = 1;
    bool alive = true;
};

/// Makes one ball dead or invalid, and returns how many are then invalid.
template <int N>
std::size_t spoil(Ball<N>& ball, std::size_t way) {
    if (way == 0) ball.alive = false;
    if (way == 1) ball.position.y = test::nan<float>;
    if (way == 2) ball.velocity.x = test::infinity<float>;
    if (way == 3) ball.radius = -1;
    if (way == 4) ball.radius = test::nan<float>;
    return way == 0 ? 0 : 1;
}

template <int N>
void spoil_each_place() {
    BasicShapeIndex<float, N> index; // One throughout, so that the list also shrinks and grows.
    for (const std::size_t count : {65U, 1U, 33U, 3U, 64U, 4U, 32U, 5U, 31U, 7U, 40U, 8U, 9U}) {
        for (std::size_t spoilt = 0; spoilt < count; ++spoilt) {
            CAPTURE(N, count, spoilt);
            const std::size_t shift = spoilt / 4; // Now and then they shift by a place.
            std::vector<Ball<N>> balls(count);
            for (std::size_t i = 0; i < count; ++i) {
                balls[i].position.x = 10 * static_cast<float>(i + shift);
                balls[i].velocity.y = 6;
            }
            const std::size_t invalid = spoil(balls[spoilt], (count + spoilt) % 5);
            REQUIRE(invalid == (spoilt % 3 == 0 ? index.update(std::forward_list(balls.begin(), balls.end()))
                                                : index.update(balls)));
            REQUIRE(index.size() == count);

            // A bullet waits where each ball was half a second ago, and more wait past the end of the list.
            std::vector<BasicProjectile<float, N>> bullets(70);
            std::vector<std::size_t> expected, hit;
            for (std::size_t i = 0; i < bullets.size(); ++i) {
                bullets[i].from.x = 10 * static_cast<float>(i + shift);
                bullets[i].from.y = -3;
                bullets[i].to = bullets[i].from;
                if (i < count && i != spoilt) expected.push_back(i);
            }
            shoot(index, bullets, 1, [&](const auto& shot) { hit.push_back(shot.target); });
            REQUIRE(hit == expected);
        }
    }
}

TEST_CASE("a dead or invalid element is left out, wherever it is in a list of any length", "[index]") {
    spoil_each_place<2>();
    spoil_each_place<3>();
}

template <int N>
void shoot_after_one_update(std::initializer_list<float> ticks) {
    std::vector<Ball<N>> balls(400);
    float speed = 0.01F; // It rises to 1,300.
    for (std::size_t i = 0; i < balls.size(); ++i, speed *= 1.03F) {
        balls[i].position.x = 10 * static_cast<float>(i);
        balls[i].velocity.y = speed;
    }
    BasicShapeIndex<float, N> index;
    index.update(balls);
    for (const float dt : ticks) {
        // A bullet waits where it just touched each ball as the tick began.
        std::vector<BasicProjectile<float, N>> bullets(balls.size());
        for (std::size_t i = 0; i < balls.size(); ++i) {
            bullets[i].from = balls[i].position - balls[i].velocity * dt;
            bullets[i].from.y -= 0.99F;
            bullets[i].to = bullets[i].from;
        }
        CAPTURE(N, dt);
        CHECK(shoot(index, bullets, dt, [](const auto& hit) { CHECK(hit.target == hit.bullet); }) == balls.size());
    }
}

TEST_CASE("a tick that is longer than the update expected follows slow and fast elements alike", "[index]") {
    for (const auto& shoot_at : {shoot_after_one_update<2>, shoot_after_one_update<3>}) {
        shoot_at({1.0F / 60, 0.05F, 0.5F, 0.3F, 1.0F / 60, 1, 3});
        shoot_at({3, 1, 0.1F});
    }
}

TEST_CASE("a radius of minus zero is a point", "[index]") {
    ShapeIndex2D index;
    CHECK(index.update(std::vector<Circle>{{{5, 0}, -0.0F}}) == 0);
    CHECK(index.for_each_overlap(Circle{{4, 0}, 2}, [](std::size_t) {}) == 1);
}

} // namespace update_test
