// Plays short scenes on the collision layer in entt_shooter.hpp, and checks each. All the action is along the x axis.
#include "entt_shooter.hpp"

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <cstdio>

namespace {

using namespace shooter;

struct Game {
    entt::registry world;
    Collisions collisions{world};

    template <class... Components>
    entt::entity spawn(const Body& body, Components... components) {
        const entt::entity entity = world.create();
        world.emplace<Body>(entity, body);
        (world.emplace<Components>(entity, components), ...);
        return entity;
    }

    entt::entity ship(const Body& body) { return spawn(body, Ball{5, ships}, Ship{}); }
    entt::entity rock(const Body& body) { return spawn(body, thwack::make_asteroid(40)); }

    /// From the shooter's centre, at 500 units a tick.
    void fire(entt::entity from, float splash = 0) {
        spawn({body(from).position, {30000, 0, 0}}, Bullet{.shooter = from, .radius = 0.5F, .splash = splash});
    }

    void play(int ticks) {
        constexpr float dt = 1.0F / 60;
        for (int tick = 0; tick < ticks; ++tick) {
            for (auto [entity, moving] : world.view<Body>().each()) {
                moving.previous_position = moving.position;
                if (!world.all_of<Shield>(entity)) moving.position += moving.velocity * dt;
                moving.orientation = glm::normalize(glm::quat(moving.spin * dt) * glm::normalize(moving.orientation));
            }
            collisions.tick(dt);
        }
    }

    Body& body(entt::entity entity) { return world.get<Body>(entity); }
    int hp(entt::entity entity) { return world.valid(entity) ? world.get<Ship>(entity).hp : 0; }
    float radius(entt::entity entity) { return world.get<thwack::Asteroid>(entity).radius; }
};

int failures = 0;

void expect(bool holds, const char* claim) {
    std::printf("%s  %s\n", holds ? "ok    " : "FAILED", claim);
    if (!holds) ++failures;
}

bool about(float value, float expected) {
    return std::abs(value - expected) < 0.01F;
}

void bullets() {
    Game game;
    const entt::entity player = game.ship({});
    game.spawn({{50, 0, 0}}, Ball{20, oil});
    const entt::entity exposed = game.ship({{100, 0, 0}});
    const entt::entity rock = game.rock({{200, 0, 0}});
    const entt::entity covered = game.ship({{300, 0, 0}});

    game.fire(player);
    game.play(1);
    expect(entt::to_integral(player) == 0 && game.hp(player) == 100, "entity 0 does not shoot itself");
    expect(game.hp(exposed) == 90 && game.radius(rock) == 40, "a bullet crosses oil, and hits a ship before a rock");

    for (int i = 0; i < 11; ++i) game.fire(player);
    game.play(1);
    expect(!game.world.valid(exposed) && about(game.radius(rock), 38.8F), "9 of 11 more kill it, and 2 fly on");
    expect(game.hp(covered) == 100 && game.world.view<Bullet>().empty(), "the rock covers the ship behind it");

    for (int i = 0; i < 40; ++i) game.fire(player);
    game.play(1);
    expect(!game.world.valid(rock) && game.hp(covered) == 90, "until its 41st hit");
}

void crossing_target() {
    Game game;
    const entt::entity player = game.ship({});
    const entt::entity crossing = game.ship({{250, -20, 0}, {0, 2400, 0}});
    game.fire(player);
    game.play(1);
    expect(game.hp(crossing) == 90, "a ship that crosses the line of fire in mid-tick is hit");
}

void crashing() {
    Game game;
    const entt::entity left = game.ship({{-8, 0, 0}, {1800, 0, 0}});
    const entt::entity right = game.ship({{8, 0, 0}, {-1800, 0, 0}});
    const entt::entity passing = game.ship({{8, 11, 0}, {-1800, 0, 0}});
    game.play(1);
    expect(!game.world.valid(left) && !game.world.valid(right), "ships that swap sides within a tick crash");
    expect(game.hp(passing) == 100, "and one that passes 1 unit clear does not");
}

void missile() {
    Game game;
    const entt::entity player = game.ship({});
    game.rock({{100, 0, 0}});
    const entt::entity hidden = game.ship({{160, 0, 0}});
    const entt::entity fleeing = game.ship({{-200, 0, 0}, {0, 0, 200}});
    game.spawn({{}, {0, 600, 0}}, Bullet{player}, Homing{});
    game.play(60);
    expect(game.hp(fleeing) == 90, "a missile turns, and runs down the nearest ship in sight");
    expect(game.hp(hidden) == 100 && game.hp(player) == 100, "not a nearer one behind a rock, nor its shooter");
}

void oil_slick() {
    Game game;
    game.spawn({{60, 0, 0}}, Ball{20, oil});
    const entt::entity oiled = game.ship({{0, 0, 0}, {300, 0, 0}});
    const entt::entity clean = game.ship({{0, 26, 0}, {300, 0, 0}});
    game.play(60);
    // Drag of 3 a second takes 3 units of speed for each of the 50 units flown in touch with the blob.
    expect(std::abs(game.body(oiled).velocity.x - 150) < 15, "oil slows the ship that flies through it");
    expect(game.body(clean).velocity.x == 300, "and not the one that passes by");
}

void lock_on() {
    Game game;
    const entt::entity player = game.ship({});
    game.rock({{200, 0, 0}});
    const entt::entity target = game.ship({{400, -200, 0}, {0, 200, 0}});
    const Lock& lock = game.world.emplace<Lock>(player, target);
    game.play(1);
    expect(lock.held, "a lock holds in the open");
    game.play(59);
    expect(!lock.held, "breaks behind a rock");
    game.play(60);
    expect(lock.held, "and returns on the other side");
}

void bouncing() {
    Game game;
    game.rock({{200, 0, 0}});
    const entt::entity shielded = game.ship({{0, 10, 0}, {310, 0, 0}});
    game.world.emplace<Shield>(shielded);
    const entt::entity bare = game.ship({{0, -10, 0}, {30000, 0, 0}});
    game.play(60);
    // It meets the rock at x = 155 after half a second, and comes back at 0.6 of its speed.
    const Body& body = game.body(shielded);
    expect(about(body.velocity.x, -186) && about(body.position.x, 62), "a shielded ship bounces off a rock");
    expect(!game.world.valid(bare), "a bare one is wrecked, though it flies 500 units a tick");
}

void rocket() {
    Game game;
    const entt::entity player = game.ship({});
    const entt::entity struck = game.rock({{200, 0, 0}});
    const entt::entity beside = game.rock({{160, 90, 0}});
    const entt::entity distant = game.rock({{160, 0, 110}});
    const entt::entity bystander = game.ship({{150, -50, 0}});
    game.fire(player, 60);
    game.play(1);
    expect(about(game.radius(struck), 27.4F), "a rocket wears its rock by a hit and a blast");
    expect(about(game.radius(beside), 28) && game.body(beside).velocity.y > 0, "its splash wears and pushes another");
    expect(game.hp(bystander) == 60, "and hurts a ship");
    expect(game.radius(distant) == 40 && game.hp(player) == 100, "but nothing out of its reach");
}

} // namespace

int main() {
    bullets();
    crossing_target();
    crashing();
    missile();
    oil_slick();
    lock_on();
    bouncing();
    rocket();
    return failures == 0 ? 0 : 1;
}
