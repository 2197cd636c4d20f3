// The snippets of docs/movement.md.
#include "thwack/geometry.hpp"
#include "thwack/movement.hpp"

#include "support/test.hpp"

#include <vector>

namespace movement_page {

struct Actor {
    glm::vec2 position, velocity{0, 0}, previous_position = position;
    float radius = 1;
};

/// One wall, whose face is at x = 5.
thwack::ShapeIndex2D make_walls() {
    thwack::ShapeIndex2D walls;
    walls.update(std::vector{thwack::Rect{{6, 0}, {1, 50}}});
    return walls;
}

TEST_CASE("the movement page's hero slides along the wall", "[docs]") {
    const thwack::ShapeIndex2D walls = make_walls();
    Actor hero{{0, 0}, {16, 6}};
    const float dt = 0.5F;

    const thwack::Slide2D moved = thwack::slide(walls, hero, hero.velocity, dt);
    hero.previous_position = hero.position;
    hero.position += moved.offset;
    hero.velocity = moved.velocity;

    CHECK(close_to(hero.position, {4, 3}));
    CHECK(close_to(hero.velocity, {0, 6}));
}

TEST_CASE("the movement page's crowd spreads as far as the wall", "[docs]") {
    const thwack::ShapeIndex2D walls = make_walls();
    std::vector<Actor> enemies{{{2.75F, 0}}, {{3.75F, 0}}};
    thwack::ShapeIndex2D crowd;

    for (int step = 0; step < 4; ++step) {
        crowd.update(enemies);
        thwack::push_apart(crowd, walls, [&](std::size_t i, glm::vec2 offset) { enemies[i].position += offset; });
    }

    // The first step leaves a depth of a quarter, and each later one halves that.
    CHECK(close_to(enemies[0].position, {2 + 0.25 / 8, 0}));
    CHECK(close_to(enemies[1].position, {4, 0}));
}

TEST_CASE("the movement page's shot bounces off the wall", "[docs]") {
    const thwack::ShapeIndex2D walls = make_walls();
    thwack::SweptCircle shot{{0, 0}, {8, 8}};

    while (const auto hit = walls.first_hit(shot)) {
        const auto rest = thwack::ricochet(shot, *hit);
        if (!rest) break;
        shot = *rest;
    }

    CHECK(close_to(shot.to, {2, 8}));
}

} // namespace movement_page
