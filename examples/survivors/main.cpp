// Plays collisions.hpp's game with no display, and checks what happens: `survivors examples/survivors/weapons.json`.
#include "collisions.hpp"

#include "thwack/scene.hpp"

#include <glm/geometric.hpp>

#include <cmath>
#include <cstdio>
#include <fstream>

namespace {

constexpr float dt = 1.0F / 30;

glm::vec2 polar(double angle, double length) {
    return {length * std::cos(angle), length * std::sin(angle)};
}

thwack::Result<std::vector<Arm>> load_arms(const char* path) {
    const auto list = nlohmann::json::parse(std::ifstream(path), nullptr, /*allow_exceptions=*/false);
    if (!list.is_array()) return thwack::Error{"it is missing, or is not a JSON array of weapons"};
    std::vector<Arm> arms;
    for (const nlohmann::json& entry : list) {
        const thwack::Result<thwack::OrbitWeapon> weapon = thwack::read_weapon(entry);
        if (!weapon) return weapon.error();
        arms.push_back({*weapon});
    }
    return arms;
}

World with_ship() {
    World world;
    world.bodies.push_back({.id = 0, .layer = player, .position = {0, 0}, .radius = 12, .hp = 1000});
    return world;
}

/// The ship drifts and fires, and the enemies close in and fire back.
void play(World& world, thwack::ShapeIndex2D& index, int first_tick, int ticks) {
    for (int tick = first_tick; tick < first_tick + ticks; ++tick) {
        const glm::vec2 ship = world.bodies.front().position;
        for (Body& body : world.bodies) {
            if (body.layer == player) body.velocity = {60, 0};
            if (body.layer == enemy) body.velocity = glm::normalize(ship - body.position) * 40.0F;
        }
        const double bearing = tick * 2.4;
        world.bullets.push_back({2 * tick, enemy | crate, ship, polar(bearing, 900), 2, 5});
        world.bullets.push_back({2 * tick + 1, player | crate, ship + polar(bearing, 300), polar(bearing, -2000)});
        std::erase_if(world.bullets, [&](const Bullet& b) { return glm::distance(b.position, ship) > 1000; });
        collide(world, index, dt, 0);
    }
}

bool expect(bool holds, const char* claim) {
    std::printf("%s  %s\n", holds ? "ok    " : "FAILED", claim);
    return holds;
}

bool a_battle_replays(const std::vector<Arm>& arms, thwack::ShapeIndex2D& index) {
    World world = with_ship();
    world.arms = arms;
    world.arms.push_back({thwack::weapons::orbit_ring});
    for (int id = 1; id <= 20; ++id) world.bodies.push_back({id, crate, polar(id * 2.4, 60 + 20 * id), {}, 16, 1, 12});
    for (int id = 21; id <= 3020; ++id)
        world.bodies.push_back({.id = id, .layer = enemy, .position = polar(id * 2.4, 9 * std::sqrt(id)), .hp = 6});

    play(world, index, 0, 40);
    const World saved = world;
    play(world, index, 40, 20);
    const World first = world;
    world = saved;
    play(world, index, 40, 20);

    const auto count = [&](Layer layer) { return std::ranges::count(world.bodies, layer, &Body::layer); };
    bool in_crate = false;
    index.update(world.bodies, collider_of);
    for (const Body& body : world.bodies) {
        if (body.layer != crate)
            in_crate |= index.for_each_overlap(body, [](std::size_t) {}, thwack::Layers{crate}) > 0;
    }
    std::printf("After 2 s, %td of 3,000 enemies and %td of 20 crates are left. The shield blocked %d of 60 shots.\n",
                count(enemy), count(crate), world.blocked);
    return expect(std::ranges::all_of(world.arms, [](const Arm& arm) { return arm.hits > 0; }), "every weapon hits") &&
           expect(count(enemy) < 3000 && count(crate) < 20, "enemies die and crates break") &&
           expect(!in_crate, "nobody is inside a crate") &&
           expect(world == first && world != saved, "a rollback replays to the same world");
}

/// The shield starts on the +x side. Each of these bullets crosses the whole ring within one tick.
bool the_shield_blocks(thwack::ShapeIndex2D& index) {
    World world = with_ship();
    world.bullets = {{1, player, {100, 0}, {-6000, 0}}, {2, player, {-100, 0}, {6000, 0}}};
    collide(world, index, dt, 0);
    return expect(world.blocked == 1 && world.bodies[0].hp == 999, "the shield blocks fire from in front, not behind");
}

bool bullets_pierce(thwack::ShapeIndex2D& index) {
    World world = with_ship();
    for (int id = 1; id <= 4; ++id) world.bodies.push_back({id, enemy, {100 + 20 * id, 0}});
    world.bodies.push_back({5, crate, {0, 100}});
    world.bodies.push_back({6, enemy, {0, 120}});
    world.bullets = {{1, enemy | crate, {0, 0}, {200, 0}, 2, 3}, {2, enemy | crate, {0, 0}, {0, 6000}, 2, 3}};
    for (int tick = 0; tick < 30; ++tick) collide(world, index, dt, 0);
    return expect(std::ranges::equal(world.bodies, std::array{1000, 2, 2, 2, 3, 2, 3}, {}, &Body::hp),
                  "a bullet pierces three enemies, once each, but not a crate");
}

bool enemies_part(thwack::ShapeIndex2D& index) {
    World world = with_ship();
    world.bodies.push_back({1, enemy, {100, 0}});
    world.bodies.push_back({2, enemy, {104, 0}});
    collide(world, index, dt, 0);
    return expect(std::abs(world.bodies[2].position.x - world.bodies[1].position.x - 12) < 0.01F,
                  "two enemies push each other apart");
}

} // namespace

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("usage: survivors weapons.json\n", stderr);
        return 2;
    }
    const auto arms = load_arms(argv[1]);
    if (!arms) {
        std::fprintf(stderr, "%s: error: %s\n", argv[1], arms.error().message.c_str());
        return 1;
    }
    thwack::ShapeIndex2D index;
    return the_shield_blocks(index) && bullets_pierce(index) && enemies_part(index) && a_battle_replays(*arms, index)
               ? 0
               : 1;
}
