// The snippets of docs/indexes.md and docs/structs.md.
#include "support/test.hpp"
#include "thwack/thwack.hpp"

#include <memory>
#include <vector>

TEST_CASE("the index page's turret sees past its own crate", "[docs]") {
    const std::vector<thwack::Box> crates{{{0, 0, 0}, {1, 1, 1}}, {{10, 0, 0}, {1, 1, 1}}};
    const glm::vec3 turret{0, 0, 0}, player{5, 0, 0}, muzzle{2, 0, 0}, aim_point{16, 0, 0};
    const std::size_t mount = 0;

    thwack::BoxIndex index;
    index.update(crates);
    const auto hit = index.first_hit({muzzle, aim_point});
    const bool seen = index.segment_clear({turret, player}, [&](std::size_t i) { return i != mount; });

    CHECK(hit.value().index == 1);
    CHECK(hit.value().t == about(0.5));
    CHECK(seen);
}

TEST_CASE("the index page's shot passes a pickup and hits an enemy", "[docs]") {
    constexpr std::uint32_t walls = 1, pickups = 2, enemies = 4;

    const std::vector<thwack::Collider> colliders{
        {.shape = thwack::Box{{20, 0, 0}, {1, 5, 5}}, .id = 1, .layers = walls},
        {.shape = thwack::Sphere{{5, 0, 0}, 2}, .id = 2, .layers = pickups},
        {.shape = thwack::Capsule{{10, 0, 0}, {10, 2, 0}, 0.5F}, .id = 3, .layers = enemies}};
    thwack::ShapeIndex index;
    index.update(colliders);
    const auto hit = index.first_hit({{0, 0, 0}, {100, 0, 0}}, thwack::Layers{walls | enemies});

    CHECK(hit.value().id == 3);
    CHECK(hit.value().t == about(0.095));
}

TEST_CASE("the index page's ships crash, and its sword cuts one that has flown past", "[docs]") {
    struct Ship {
        glm::vec3 position, velocity;
        float radius;
    };
    const std::vector<Ship> ships{{{5, 5, 10}, {0, 0, 1200}, 1}, {{5, 5, 9}, {0, 0, 0}, 1}};
    const thwack::Capsule raised{{0, 0, 0}, {0, 10, 0}}, lowered{{0, 0, 0}, {10, 0, 0}};
    const float dt = 1.0F / 60;
    std::vector<glm::vec3> wrecks;
    const auto crash = [&](std::size_t /*a*/, std::size_t /*b*/, glm::vec3 point) { wrecks.push_back(point); };
    thwack::ShapeIndex index;

    index.update(ships);
    index.for_each_pair(dt, [&](std::size_t a, std::size_t b, const thwack::Hit& hit) { crash(a, b, hit.point); });
    const auto cut = index.first_hit(thwack::Swept{raised, lowered}, dt);

    REQUIRE(wrecks.size() == 1);
    CHECK(close_to(wrecks[0], {5, 5, 8}));
    CHECK(cut.value().index == 0);
}

TEST_CASE("the struct page's projection flattens an actor", "[docs]") {
    struct Actor {
        glm::vec3 where;
        int hp;

        [[nodiscard]] glm::vec3 location() const { return where; }
    };
    std::vector<std::unique_ptr<Actor>> actors;
    actors.push_back(std::make_unique<Actor>(Actor{{100, 900, 0}, 0}));
    actors.push_back(std::make_unique<Actor>(Actor{{100, 900, 0}, 30}));
    const glm::vec3 ship{0, 0, 0};
    thwack::Swing swing = thwack::fire(thwack::weapons::sweep);
    thwack::advance(swing, 0.01);

    const auto as_target = [](const Actor& actor) {
        return thwack::Target{
            .id = &actor, .position = thwack::xz(actor.location()), .radius = 12, .alive = actor.hp > 0};
    };
    const auto hurt = [&](const thwack::BladeHit& hit) { actors[hit.index]->hp -= 10; };
    thwack::strike(swing, thwack::xz(ship), actors, hurt, as_target);

    CHECK(actors[0]->hp == 0);
    CHECK(actors[1]->hp == 20);
}
