// Plays collisions.hpp's game with no display, and checks what happens: `survivors examples/survivors/weapons.json`.
#include "collisions.hpp"

#include "thwack/scene.hpp"

#include <glm/geometric.hpp>

#include <array>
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

/// The ship is at the origin. Each enemy's id is its place in the list.
World with_enemies(const std::vector<glm::vec2>& positions) {
    World world;
    world.bodies.push_back({.id = 0, .layers = player, .position = {0, 0}, .radius = 12, .hp = 1000});
    for (const glm::vec2& position : positions)
        world.bodies.push_back({static_cast<int>(world.bodies.size()), enemy, position});
    return world;
}

/// The ship drifts and fires, and the enemies close in and fire back.
void play(World& world, int first_tick, int ticks) {
    Collisions collisions(world);
    for (int tick = first_tick; tick < first_tick + ticks; ++tick) {
        const glm::vec2 ship = world.bodies.front().position;
        for (Body& body : world.bodies)
            body.velocity = body.layers == player ? glm::vec2(60, 0) : glm::normalize(ship - body.position) * 40.0F;
        const double bearing = tick * 2.4;
        world.bullets.push_back({2 * tick, enemy, ship, polar(bearing, 900), 5});
        world.bullets.push_back({2 * tick + 1, player, ship + polar(bearing, 300), polar(bearing, -2000)});
        std::erase_if(world.bullets, [&](const Bullet& b) { return glm::distance(b.position, ship) > 1000; });
        collisions.tick(dt, {.cone = tick % 15 == 0, .lightning = tick % 10 == 0});
    }
}

bool expect(bool holds, const char* claim) {
    std::printf("%s  %s\n", holds ? "ok    " : "FAILED", claim);
    return holds;
}

bool has_hp(const World& world, const std::vector<int>& hp) {
    return std::ranges::equal(world.bodies, hp, {}, &Body::hp);
}

bool a_battle_replays(const std::vector<Arm>& arms) {
    std::vector<glm::vec2> horde(3000);
    std::ranges::generate(horde, [i = 20]() mutable {
        ++i;
        return polar(i * 2.4, 9 * std::sqrt(i));
    });
    World world = with_enemies(horde);
    world.arms = arms;
    world.arms.push_back({thwack::weapons::orbit_ring});
    for (int i = 1; i <= 20; ++i) world.crates.push_back({polar(i * 2.4, 60 + 20 * i), {16, 16}});

    play(world, 0, 40);
    World replay = world;
    play(world, 40, 20);
    const bool moved_on = world != replay;
    play(replay, 40, 20);

    const auto in_crate = [&](const Body& body) {
        return std::ranges::any_of(world.crates, [&](const auto& crate) { return thwack::overlaps(body, crate); });
    };
    std::printf("After 2 s, %zu of 3,000 enemies are left. The shield blocked %d of 60 shots.\n",
                world.bodies.size() - 1, world.blocked);
    return expect(std::ranges::all_of(world.arms, [](const Arm& arm) { return arm.hits > 0; }), "every weapon hits") &&
           expect(world.bodies.size() < 3000, "enemies die") &&
           expect(std::ranges::none_of(world.bodies, in_crate), "nobody is inside a crate") &&
           expect(moved_on && replay == world, "a rollback replays to the same world");
}

bool blades_spare_the_ship() {
    World world = with_enemies({});
    world.arms = {{thwack::weapons::sweep}};
    Collisions collisions(world);
    for (int tick = 0; tick < 30; ++tick) collisions.tick(dt);
    return expect(has_hp(world, {1000}), "the ship's blades do not cut it");
}

/// The shield starts on the +x side. Each of these bullets crosses the whole ring within one tick.
bool the_shield_blocks() {
    World world = with_enemies({{100, 20}});
    world.bullets = {
        {1, player, {100, 0}, {-6000, 0}}, {2, player, {-100, 0}, {6000, 0}}, {3, enemy, {}, {5000, 1000}}};
    Collisions(world).tick(dt);
    return expect(world.blocked == 1 && has_hp(world, {999, 2}), "the shield blocks enemy fire from in front, only");
}

bool bullets_pierce() {
    World world = with_enemies({{120, 0}, {140, 0}, {160, 0}, {180, 0}, {0, 130}});
    world.crates = {{{0, 100}, {16, 16}}};
    world.bullets = {{1, enemy, {0, 0}, {200, 0}, 3}, {2, enemy, {0, 0}, {0, 6000}, 3}};
    Collisions collisions(world);
    for (int tick = 0; tick < 30; ++tick) collisions.tick(dt);
    return expect(has_hp(world, {1000, 2, 2, 2, 3, 3}), "a bullet pierces three enemies, once each, but not a crate");
}

bool enemies_part() {
    World world = with_enemies({{100, 0}, {104, 0}});
    Collisions(world).tick(dt);
    return expect(std::abs(world.bodies[2].position.x - world.bodies[1].position.x - 12) < 0.01F,
                  "two enemies push each other apart");
}

bool the_aura_burns() {
    World world = with_enemies({{45, 0}, {-47, 0}});
    Collisions collisions(world);
    for (int tick = 0; tick < 30; ++tick) collisions.tick(dt);
    return expect(has_hp(world, {1000, 1, 3}), "the aura burns twice a second");
}

bool spells_hit() {
    World cone = with_enemies({{155, 0}, {157, 20}, {80, 45}, {80, 60}, {-80, 0}});
    Collisions(cone).tick(dt, {.cone = true});
    World chain = with_enemies({{-60, 0}, {50, 0}, {70, 0}, {150, 0}, {150, 90}, {150, 180}});
    Collisions(chain).tick(dt, {.lightning = true});
    return expect(has_hp(cone, {1000, 2, 3, 2, 3, 3}), "the cone burns those that it touches") &&
           expect(has_hp(chain, {1000, 3, 2, 2, 2, 2, 3}), "lightning jumps four times, and never back");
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
    const std::array passed{blades_spare_the_ship(), the_shield_blocks(), bullets_pierce(),       enemies_part(),
                            the_aura_burns(),        spells_hit(),        a_battle_replays(*arms)};
    return std::ranges::count(passed, false) == 0 ? 0 : 1;
}
