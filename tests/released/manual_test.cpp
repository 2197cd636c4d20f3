// Each snippet of the manual of commit 2007c61, as it stood. A comment that begins "0.3:" marks a step from the
// changelog.
#include <cstddef>
#include <string>

namespace {
std::string complaint;
void complain(const char* call, std::size_t index, const char* reason) {
    complaint = std::string(call) + " " + std::to_string(index) + ": " + reason;
}
} // namespace

#define THWACK_ON_INVALID complain
#include "support/test.hpp"
#include "thwack/scene.hpp"
#include "thwack/thwack.hpp"

#include <glm/ext/quaternion_double.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#if __has_include(<entt/entity/registry.hpp>)
#include <entt/entity/registry.hpp>
#endif

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <optional>
#include <vector>

TEST_CASE("the guarantees page's hook hears of an invalid value", "[released]") {
    thwack::ShapeIndex index;
    index.update(std::vector<thwack::Sphere>{{}, {.radius = -1}});
    CHECK(complaint == "update 1: radius is negative");
}

TEST_CASE("the geometry page's shot bounces off its crate", "[released]") {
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

TEST_CASE("the geometry page's rock runs into a still mine", "[released]") {
    const glm::vec3 mine{0, 0, 0};

    const thwack::Box before{{-10, 0, 0}, {1, 1, 1}}, after{{10, 0, 0}, {1, 1, 1}};
    const auto hit = thwack::cast({mine, mine}, thwack::Swept<thwack::Box>{before, after}); // 0.3: was SweptBox.

    REQUIRE(hit);
    CHECK(hit->t == about(0.45));
}

TEST_CASE("the geometry page's ship flies into oil", "[released]") {
    const glm::vec3 tail{12, 0, 0}, nose{6, 0, 0};

    struct Blob {
        glm::vec3 position;
        float radius;
    };
    const Blob oil{{0, 0, 0}, 5};
    const bool slowed = thwack::overlaps(thwack::Capsule{tail, nose, 2}, oil);

    CHECK(slowed);
}

TEST_CASE("the geometry page's ship is pushed out of its rock", "[released]") {
    thwack::Sphere ship{{0, 0, -90}, 5};
    const thwack::Box rock{{0, 0, 0}, {100, 100, 100}};

    if (const auto gap = thwack::separation(ship, rock); gap && gap->distance < 0) {
        ship.center -= gap->normal * gap->distance;
    }

    CHECK(close_to(ship.center, {0, 0, -105}));
}

TEST_CASE("the geometry page's sword comes down on a head", "[released]") {
    const glm::vec3 hilt{0, 0, 0};
    const thwack::Sphere head{{8, 0, 0}, 3.9F};

    const thwack::Capsule raised{hilt, {0, 10, 0}, 0.1F}, lowered{hilt, {10, 0, 0}, 0.1F};
    const auto cut = thwack::cast(thwack::Swept{raised, lowered}, head);

    CHECK(cut.value().t == about(2.0 / 3)); // They touch 30 degrees above the head's centre.
}

TEST_CASE("the index page's turret sees past its own crate", "[released]") {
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

TEST_CASE("the index page's shot passes a pickup and hits an enemy", "[released]") {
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

TEST_CASE("the struct page's projection flattens an actor", "[released]") {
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

TEST_CASE("the drawing page's code hands its lines to a renderer", "[released]") {
    struct Vector3 {
        float x, y, z;
    };
    struct Renderer {
        int lines_2d = 0;
        int lines_3d = 0;
        void line(glm::vec2 /*from*/, glm::vec2 /*to*/) { ++lines_2d; }
        void line(Vector3 /*from*/, Vector3 /*to*/) { ++lines_3d; }
    } renderer;

    const thwack::Box box{{0, 0, 0}, {2, 3, 4}};
    const thwack::Segment shot{{-10, 0, 0}, {10, 0, 0}};
    const glm::vec2 ship{0, 0};
    const thwack::Swing swing = thwack::fire(thwack::weapons::sweep);

    const auto pen = [&](glm::vec3 from, glm::vec3 to) {
        renderer.line(thwack::as<Vector3>(from), thwack::as<Vector3>(to));
    };
    thwack::outline(box, pen);
    thwack::outline(shot, pen);
    if (const auto hit = thwack::cast(shot, box)) thwack::outline(*hit, 2, pen);

    thwack::outline(swing, ship, [&](glm::vec2 from, glm::vec2 to) { renderer.line(from, to); });

    CHECK(renderer.lines_3d == 12 + 1 + 7);
    CHECK(renderer.lines_2d == 5);
}

namespace orbit_page {

struct Enemy {
    glm::vec2 position;
    float radius = 10;
    int hp = 30;
};

TEST_CASE("the weapons page's slash works", "[released]") {
    const int level = 10;
    const float aim = 3;

    const thwack::OrbitWeapon slash{.orbit_radius = 90,
                                    .orbit_speed = -10, // Clockwise.
                                    .blade_steps = {{1, 1}, {10, 2}},
                                    .timing = thwack::Timing::continuous,
                                    .arc = glm::radians(120.0F)};
    thwack::Swing swing = thwack::fire(slash, level, aim);

    thwack::advance(swing, 1);
    CHECK(thwack::blade_count(swing) == 2);
    CHECK(thwack::blade_angle(swing, 0) == about(0.905605));
}

TEST_CASE("the orbit page's wedge and shield work", "[released]") {
    const glm::vec2 ship{0, 0};
    const float previous_angle = 6.2F;
    const float angle = 0.1F;
    std::vector<Enemy> enemies{{{55, 0}}, {{-55, 0}}};

    const thwack::Wedge wedge = thwack::swept_wedge(ship, 190, 3, previous_angle, angle);
    thwack::for_each_in_wedge(wedge, enemies, [](Enemy& enemy) { enemy.hp -= 10; });

    const thwack::Sector shield{.center = ship, .inner_radius = 40, .outer_radius = 50, .start = -1, .sweep = 2};
    const bool blocked = thwack::overlaps(shield, enemies[0]);

    CHECK(enemies[0].hp == 20);
    CHECK(enemies[1].hp == 30);
    CHECK(blocked);
}

struct Drone {
    int id;
    glm::vec2 position;
    float radius = 12;
    int hp = 30;
    bool alive = true;
};

TEST_CASE("the orbit page's ring of fire destroys its drones", "[released]") {
    std::vector<Drone> drones;
    drones.reserve(6);
    for (int id = 0; id < 6; ++id) drones.push_back({.id = id, .position = {100 + 80 * id, id % 2 == 0 ? 70 : -90}});

    const thwack::OrbitWeapon weapon = thwack::weapons::fire_ring;
    const int level = 5;
    const float aim = 0;
    const float dt = 1.0F / 60;
    glm::vec2 ship{0, 0};
    thwack::Swing swing = thwack::fire(weapon, level, aim);

    for (int tick = 1; tick <= 600 && !drones.empty(); ++tick) {
        ship.x += 90 * dt;

        thwack::advance(swing, dt);
        thwack::strike(swing, ship, drones, [&](const thwack::BladeHit& hit) {
            Drone& drone = drones[hit.index];
            drone.hp -= 10;
            drone.alive = drone.hp > 0;
            if (!drone.alive) std::printf("tick %d: blade %d destroys drone %d\n", tick, hit.blade, drone.id);
        });
        if (thwack::is_finished(swing)) thwack::refire(swing, weapon, level, aim);

        std::erase_if(drones, [](const Drone& drone) { return !drone.alive; });
    }
    CHECK(drones.empty());
}

TEST_CASE("the weapons page's shield notes when it met a bullet", "[released]") {
    struct Bullet {
        int id;
        unsigned mask;
        glm::vec2 position, velocity;
        float radius = 2;
        double blocked_at = 2;
    };
    struct {
        thwack::Swing shield = thwack::fire(thwack::weapons::shield_arc);
        std::vector<Bullet> bullets{{0, 1, {0, 0}, {-6000, 0}}, {1, 2, {0, 0}, {-6000, 0}}};
    } world;
    const glm::vec2 ship{0, 0};
    const unsigned player = 1;
    const float dt = 1.0F / 60;

    thwack::advance(world.shield, dt);
    thwack::strike(world.shield, ship, world.bullets, [&](const thwack::BladeHit& hit) {
        Bullet& bullet = world.bullets[hit.index];
        const double t = (hit.time - world.shield.previous_age) / world.shield.dt;
        if ((bullet.mask & player) != 0) bullet.blocked_at = std::min(bullet.blocked_at, t);
    });

    CHECK(world.bullets[0].blocked_at == about(0.48, 1e-3));
    CHECK(world.bullets[1].blocked_at == 2);
}

TEST_CASE("the weapons page's weapon is read from its text", "[released]") {
    const auto slash = thwack::read_weapon(R"({
        "family": "sword", // The game's own keys are ignored.
        "orbitRadius": 90, "orbitSpeed": 10, "bladeCount": [[1, 1], [10, 2]],
        "arc": 2.1, "timing": "continuous",
    })");
    if (!slash) std::puts(slash.error().message.c_str());

    CHECK(*slash == thwack::OrbitWeapon{90, 10, 3, 0.18F, 20, {{1, 1}, {10, 2}}, thwack::Timing::continuous, 2.1F});
}

} // namespace orbit_page

namespace asteroid_page {

struct Rock {
    glm::vec3 position;
    thwack::Asteroid asteroid;
    glm::quat orientation{};
    bool alive = true;
};

struct Bullet {
    glm::vec3 position, velocity;
    bool alive = true;
};

TEST_CASE("the asteroid page's ship shoots one rock to pieces, and rams the next", "[released]") {
    std::vector<Rock> rocks{{{0, 0, 150}, thwack::make_asteroid(58, {59, 36, 80})},
                            {{0, 0, 900}, thwack::make_asteroid(40)}};
    std::vector<Bullet> bullets;
    std::vector<thwack::Ship> ships{{.position = {0, 0, -400}, .radius = 5, .velocity = {0, 0, 200}}};
    thwack::RockIndex index;
    const float dt = 1.0F / 60;

    for (int tick = 0; tick < 600 && ships[0].alive; ++tick) {
        if (rocks[0].alive) bullets.push_back({ships[0].position, {0, 0, 1800}});
        for (Bullet& bullet : bullets) bullet.position += bullet.velocity * dt;
        ships[0].position += ships[0].velocity * dt;

        index.update(rocks);
        thwack::shoot(index, bullets, dt, [&](const thwack::BulletHit& hit) {
            thwack::apply_hit(hit, rocks[hit.rock]);
            bullets[hit.bullet].alive = false;
            if (hit.destroyed) std::printf("tick %d: rock %zu is shot to pieces\n", tick, hit.rock);
        });
        thwack::ram(index, ships, dt, [&](const thwack::RamHit& hit) {
            ships[hit.ship].alive = false;
            std::printf("tick %d: the ship rams rock %zu\n", tick, hit.rock);
        });
    }
    CHECK((!rocks[0].alive && rocks[1].alive && !ships[0].alive));
}

} // namespace asteroid_page

namespace combat_page {

constexpr float dt = 1.0F / 60;

struct Enemy {
    glm::vec2 position;
    float radius;
    int id;
    int hp = 30;
    bool alive = true;
};

struct Bullet {
    glm::vec2 position, velocity;
    float radius;
    int id;
    int pierce = 2; // How many enemies it can still hit.
    bool alive = true;
};

/// The bullet spends about 12 ticks in each enemy. It hurts the first two once each, and never reaches the third.
bool pierce() {
    std::vector<Enemy> enemies{{{50, 0}, 10, 1}, {{100, 0}, 10, 2}, {{150, 0}, 10, 3}};
    std::vector<Bullet> bullets{{{0, 0}, {120, 0}, 2, 1}};
    thwack::ShapeIndex2D index;
    thwack::HitCooldowns pierced{0.5};

    for (int tick = 1; tick <= 120; ++tick) {
        const double now = tick / 60.0;
        for (Bullet& bullet : bullets) bullet.position += bullet.velocity * dt;

        index.update(enemies);
        thwack::shoot(index, bullets, dt, [&](const thwack::TargetHit2D& hit) {
            Enemy& enemy = enemies[hit.target];
            Bullet& bullet = bullets[hit.bullet];
            if (!enemy.alive || !pierced.try_hit(bullet.id, enemy.id, now)) return thwack::Reaction::ignore;
            enemy.hp -= 10;
            enemy.alive = enemy.hp > 0;
            bullet.alive = --bullet.pierce > 0;
            return bullet.alive ? thwack::Reaction::pierce : thwack::Reaction::stop;
        });
    }
    return enemies[0].hp == 20 && enemies[1].hp == 20 && enemies[2].hp == 30;
}

/// A shot that would rise by 45 meets the corridor's walls twice, and ends at (45, 5).
bool ricochet(const thwack::ShapeIndex2D& walls) {
    thwack::SweptCircle path{{0, 0}, {45, 45}, 0};
    for (int bounces = 0; bounces < 4; ++bounces) {
        const auto hit = walls.first_hit(path);
        const auto rest = hit ? thwack::ricochet(path, *hit) : std::nullopt;
        if (!rest) break;
        path = *rest;
    }
    return glm::distance(path.to, {45, 5}) < 0.01F;
}

/// A hero who walks into the wall at 45 degrees keeps all the speed along it.
bool slide(const thwack::ShapeIndex2D& walls) {
    struct {
        glm::vec2 position{0, 0}, velocity{30, 30};
        float radius = 2;
    } hero;
    for (int tick = 0; tick < 60; ++tick) {
        const thwack::Slide2D moved = thwack::slide(walls, hero, hero.velocity, dt);
        hero.position += moved.offset;
        hero.velocity = moved.velocity;
    }
    return glm::distance(hero.position, {30, 8}) < 0.01F;
}

TEST_CASE("the combat page's shots pierce and ricochet, and its hero slides", "[released]") {
    thwack::ShapeIndex2D walls; // A corridor from y = -10 to 10.
    walls.update(std::vector<thwack::Rect>{{{0, 11}, {100, 1}, 0}, {{0, -11}, {100, 1}, 0}});
    CHECK(pierce());
    CHECK(ricochet(walls));
    CHECK(slide(walls));
}

} // namespace combat_page

namespace swords_page {

struct Post { // The game's own struct. It has `from`, `to` and a `radius`, so it is a capsule.
    int id;
    glm::vec3 from, to;
    float radius = 0.02F;
    int wounds = 0;
};

/// The animation, in metres: a turn in 0.8 s. A game would read the hilt and the tip from its skeleton.
thwack::Capsule sword_at(double seconds) {
    const glm::vec3 along(std::cos(seconds * 7.85), 0, std::sin(seconds * 7.85));
    const glm::vec3 shoulder(0, 1.4F, 0);
    return {.from = shoulder + along * 0.3F, .to = shoulder + along * 1.5F, .radius = 0.01F};
}

bool spin(int hertz) {
    std::vector<Post> posts;
    for (const float x : {-1.0F, -0.5F, 0.0F, 0.5F, 1.0F, 1.5F}) // The last is out of reach.
        posts.push_back({static_cast<int>(posts.size()), {x, 0, 1}, {x, 2, 1}});
    const int knight = 100;

    thwack::ShapeIndex index;
    thwack::HitCooldowns cooldowns{0.5};
    const double dt = 1.0 / hertz;
    for (int tick = 0; tick * dt < 0.6; ++tick) {
        const double start = tick * dt;
        index.update(posts);
        index.for_each_hit(thwack::Swept{sword_at(start), sword_at(start + dt)}, [&](const thwack::IndexedHit& hit) {
            const double time = start + static_cast<double>(hit.t) * dt;
            if (!cooldowns.try_hit(knight, hit.id, time)) return;
            ++posts[hit.index].wounds;
            std::printf("%3d Hz: post %zu is hit at %.3f s\n", hertz, hit.index, time);
        });
    }
    return std::ranges::all_of(posts, [](const Post& post) { return post.wounds == (post.id < 5 ? 1 : 0); });
}

TEST_CASE("the swords page's knight hits each post once", "[released]") {
    for (const int hertz : {5, 30, 240}) CHECK(spin(hertz));
}

} // namespace swords_page

namespace field_page {

struct Actor {
    glm::vec3 position;
    std::vector<std::string> tags;
};

struct Boulder {
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    glm::vec3 mesh_scale;
};

int lay_out() {
    const std::vector<Actor> actors{{{0, 0, -600}, {"player"}}, {{900, 0, 0}, {"station"}}};

    const thwack::FieldSpec spec{.count = 110, .seed = 7, .avoid_tags = {"player", "station"}};
    const thwack::Result<thwack::Field> field = thwack::sample_field(spec, actors);
    if (!field) {
        std::fprintf(stderr, "%s\n", field.error().message.c_str());
        return 1;
    }

    std::vector<Boulder> boulders;
    for (const thwack::FieldRock& rock : field->rocks) {
        // A mesh that spans -1 to 1 then fits the hitbox, whether a field or a designer set its size.
        const glm::vec3 mesh_scale = rock.asteroid.half_extents;
        boulders.push_back({rock.position, rock.orientation, rock.asteroid, mesh_scale});
    }

    // A second field, off to one side, that keeps clear of the first.
    thwack::FieldSpec oil{.count = 10, .kind = thwack::Kind::oil_blob, .max_radius = 60, .shell_center = {500, 0, 0}};
    for (const thwack::FieldRock& rock : field->rocks) {
        oil.obstacles.push_back({rock.position, rock.asteroid.half_extents, rock.orientation});
    }
    const thwack::Result<thwack::Field> slick = thwack::sample_field(oil, actors);

    CHECK(boulders.size() + field->dropped.size() == 110);
    CHECK(boulders.size() == 60);
    CHECK(slick->rocks.size() == 10);
    return 0;
}

TEST_CASE("the field page's belt and oil are laid out", "[released]") {
    CHECK(lay_out() == 0);
}

} // namespace field_page

TEST_CASE("the manual's loader spawns a scene's rocks, and logs its faults", "[released]") {
    std::vector<std::string> told;
    const auto log = [&](const std::string& line) { told.push_back(line); };
    const auto spawn = [&](const thwack::SceneRock& rock) { told.push_back(rock.name); };
    const auto load = [&](std::string_view text) {
        const thwack::Result<thwack::Scene> scene = thwack::read_scene(text);
        if (!scene) return log(scene.error().message);
        for (const std::string& warning : scene->warnings) log(warning);
        for (const thwack::SceneRock& rock : scene->rocks) spawn(rock);
    };
    load(R"({"Rock": {"tags": ["asteroid"], "components": {"Transform6DOF": {}, "Asteroid": {"size": 1}}}})");
    load("7");
    REQUIRE(told.size() == 3);
    CHECK(told[1] == "Rock");
}

TEST_CASE("the manual's asteroid comes back from JSON both ways", "[released]") {
    const thwack::Asteroid asteroid = thwack::make_asteroid(70, {90, 50, 70});
    const nlohmann::json saved = asteroid;
    const auto restored = saved.get<thwack::Asteroid>();
    const thwack::Result<thwack::Asteroid> checked = thwack::read_asteroid(saved);
    CHECK(restored == asteroid);
    CHECK(*checked == asteroid);
}

namespace unreal_page {

struct FVector {
    double X, Y, Z;
};

struct FQuat {
    double X, Y, Z, W;
};

class AActor {
public:
    AActor(std::uint32_t id, FVector location, FQuat rotation) : id_(id), location_(location), rotation_(rotation) {}

    [[nodiscard]] std::uint32_t GetUniqueID() const { return id_; }
    [[nodiscard]] FVector GetActorLocation() const { return location_; }
    [[nodiscard]] FQuat GetActorQuat() const { return rotation_; }
    void Destroy() { destroyed_ = true; }
    // NOLINTNEXTLINE(readability-identifier-naming): it is Unreal's name
    friend bool IsValid(const AActor* actor) { return actor != nullptr && !actor->destroyed_; }

private:
    std::uint32_t id_;
    FVector location_;
    FQuat rotation_;
    bool destroyed_ = false;
};

struct ARock : AActor {
    thwack::BasicAsteroid<double> Size;
};

thwack::BasicRock<double> as_rock(const ARock* actor) {
    return {.position = thwack::as<glm::dvec3>(actor->GetActorLocation()),
            .orientation = thwack::as<glm::dquat>(actor->GetActorQuat()),
            .asteroid = actor->Size,
            .id = actor->GetUniqueID(),
            .alive = IsValid(actor)};
}

TEST_CASE("the integration page's actors are rocks", "[released]") {
    ARock front{{7, {100, 0, 0}, {0, 0, 0, 1}}, {}}, back{{8, {200, 0, 0}, {0, 0, 0, 1}}, {}};
    front.Destroy();
    thwack::BasicRockIndex<double> index;
    index.update(std::vector{&front, &back}, as_rock);
    CHECK(index.boxes().first_hit({{0, 0, 0}, {400, 0, 0}}).value().id == 8);
}

} // namespace unreal_page

#if __has_include(<entt/entity/registry.hpp>)
namespace entt_page {

struct Transform {
    glm::vec3 position;
    glm::quat orientation{};
};

struct Projectile {
    glm::vec3 velocity;
    entt::entity shooter; ///< entt::null for a shot that has no owner.
};

struct Score {
    int hits = 0;
};

struct Despawn {};

// 0.3: was the entity plus one, and 0 for none.
std::uint64_t id_of(entt::entity entity) {
    return entity == entt::null ? thwack::no_id : std::uint64_t{entt::to_integral(entity)};
}

entt::entity entity_of(std::uint64_t id) {
    return static_cast<entt::entity>(id);
}

entt::entity spawn_rock(entt::registry& registry, glm::vec3 position) {
    const entt::entity rock = registry.create();
    registry.emplace<Transform>(rock, position);
    registry.emplace<thwack::Asteroid>(rock, thwack::make_asteroid(30));
    return rock;
}

void spawn_bullet(entt::registry& registry, glm::vec3 velocity, entt::entity shooter) {
    const entt::entity bullet = registry.create();
    registry.emplace<Transform>(bullet, glm::vec3{0, 0, 0});
    registry.emplace<Projectile>(bullet, velocity, shooter);
}

std::size_t collide(entt::registry& registry, thwack::RockIndex& index, float dt) {
    // A view's each() yields tuples. The id comes from the entity, so a hit leads straight back to it.
    index.update(registry.view<Transform, thwack::Asteroid>().each(), [](const auto& row) {
        const auto& [entity, transform, asteroid] = row;
        return thwack::Rock{.position = transform.position,
                            .orientation = transform.orientation,
                            .asteroid = asteroid,
                            .id = id_of(entity)};
    });

    const auto as_shot = [dt](const auto& row) {
        const auto& [entity, transform, projectile] = row;
        // 0.3: was Shot.
        return thwack::Projectile{.from = transform.position - projectile.velocity * dt,
                                  .to = transform.position,
                                  .id = id_of(entity),
                                  .shooter_id = id_of(projectile.shooter)};
    };

    // Destroying an entity here would disturb the view being walked, so it is only tagged.
    const auto on_hit = [&](const thwack::BulletHit& hit) {
        const auto rock = entity_of(hit.target_id);
        registry.replace<thwack::Asteroid>(rock, hit.asteroid);
        if (hit.destroyed) registry.emplace<Despawn>(rock);
        registry.emplace<Despawn>(entity_of(hit.bullet_id));
        // 0.3: was 0.
        if (hit.shooter_id != thwack::no_id) ++registry.get<Score>(entity_of(hit.shooter_id)).hits;
    };
    return thwack::shoot(index, registry.view<Transform, Projectile>().each(), dt, on_hit, as_shot);
}

TEST_CASE("the integration page's registry wears a rock away", "[released]") {
    entt::registry registry;
    const entt::entity player = registry.create();
    registry.emplace<Score>(player);
    const entt::entity cover = spawn_rock(registry, {200, 0, 0});
    const entt::entity hidden = spawn_rock(registry, {400, 0, 0});

    thwack::RockIndex index;
    const float dt = 1.0F / 60;
    std::size_t hits = 0;
    for (int frame = 0; frame < 600 && registry.valid(cover); ++frame) {
        spawn_bullet(registry, {1800, 0, 0}, frame % 2 == 0 ? player : entt::entity{entt::null});
        for (auto [entity, transform, projectile] : registry.view<Transform, Projectile>().each()) {
            transform.position += projectile.velocity * dt;
        }
        hits += collide(registry, index, dt);

        const auto despawned = registry.view<Despawn>();
        registry.destroy(despawned.begin(), despawned.end());
    }

    CHECK(hits == 41);
    CHECK(registry.get<Score>(player).hits == 21);
    CHECK(registry.get<thwack::Asteroid>(hidden) == thwack::make_asteroid(30));
}

enum Layer : std::uint32_t { ships = 1, oil = 2 };
// clang-format off
struct Body { glm::vec3 position{0}, velocity{0}, spin{0}; };
struct Ship { int hp = 100; };
struct Bullet { entt::entity shooter; float radius = 0, splash = 0; };
struct Dead {};
// clang-format on

class Collisions {
public:
    Collisions(entt::registry& world, thwack::RockIndex& rocks, thwack::ShapeIndex& balls)
        : world_(world), rocks_(rocks), balls_(balls) {}

    void shoot(float dt) {
        const auto as_projectile = [dt](const auto& row) {
            const auto& [entity, body, bullet] = row;
            return thwack::Projectile{.from = body.position - body.velocity * dt,
                                      .to = body.position,
                                      .radius = bullet.radius,
                                      .id = id_of(entity),
                                      .shooter_id = id_of(bullet.shooter),
                                      .mask = ships};
        };
        const auto on_rock = [&](const thwack::BulletHit& hit) {
            wear(hit);
            spend(entity_of(hit.bullet_id), hit.point);
        };
        const auto on_ship = [&](const thwack::TargetHit& hit) {
            if (world_.all_of<Dead>(entity_of(hit.target_id))) return thwack::Reaction::ignore;
            hurt(entity_of(hit.target_id), 10);
            spend(entity_of(hit.bullet_id), hit.point);
            return thwack::Reaction::stop;
        };
        // 0.3: was shoot(rocks_, balls_, bullets, dt, on_rock, on_ship, as_projectile).
        thwack::shoot(world_.view<Body, Bullet>().each(), dt, thwack::against(rocks_, on_rock),
                      thwack::against(balls_, on_ship), as_projectile);
    }

private:
    void spend(entt::entity bullet, const glm::vec3& point) {
        world_.emplace<Dead>(bullet);
        const thwack::Sphere splash{point, world_.get<Bullet>(bullet).splash};
        if (splash.radius == 0) return;
        thwack::blast(rocks_, splash, 0.3F, [&](const thwack::BulletHit& hit) { wear(hit); });
        const auto on_ship = [&](std::size_t i) { hurt(entity_of(balls_.id(i)), 40); };
        balls_.for_each_overlap(splash, on_ship, thwack::Layers{ships});
    }

    void wear(const thwack::BulletHit& hit) {
        const entt::entity rock = entity_of(hit.target_id);
        world_.replace<thwack::Asteroid>(rock, hit.asteroid);
        world_.get<Body>(rock).velocity += hit.push;
        world_.get<Body>(rock).spin += hit.spin;
        if (hit.destroyed) world_.emplace<Dead>(rock);
    }

    void hurt(entt::entity ship, int damage) {
        world_.get<Ship>(ship).hp -= damage;
        if (world_.get<Ship>(ship).hp <= 0) world_.emplace_or_replace<Dead>(ship);
    }

    entt::registry& world_;
    thwack::RockIndex& rocks_;
    thwack::ShapeIndex& balls_;
};

TEST_CASE("the combat page's bullet hits a ship before a rock, and its rocket splashes both", "[released]") {
    entt::registry world;
    const entt::entity player = world.create(), rock = world.create(), exposed = world.create();
    for (const entt::entity ship : {player, exposed}) world.emplace<Ship>(ship);
    world.emplace<Body>(rock);
    thwack::RockIndex rocks;
    rocks.update(
        std::vector<thwack::Rock>{{.position = {200, 0, 0},
                                   .asteroid = world.emplace<thwack::Asteroid>(rock, thwack::make_asteroid(40)),
                                   .id = id_of(rock)}});
    thwack::ShapeIndex balls;
    balls.update(std::vector<thwack::Collider>{{thwack::Sphere{{0, 0, 0}, 5}, {0, 0, 0}, id_of(player), ships},
                                               {thwack::Sphere{{130, 20, 0}, 5}, {0, 0, 0}, id_of(exposed), ships}});
    const auto fire = [&](float y, float splash) {
        const entt::entity bullet = world.create();
        world.emplace<Body>(bullet, Body{{300, y, 0}, {300, 0, 0}});
        world.emplace<Bullet>(bullet, Bullet{player, 0.5F, splash});
    };
    fire(20, 0);
    fire(0, 60);
    Collisions(world, rocks, balls).shoot(1);

    CHECK(world.get<Ship>(player).hp == 100);
    CHECK(world.get<Ship>(exposed).hp == 100 - 10 - 40);
    CHECK(world.get<thwack::Asteroid>(rock).radius == about(27.4));
}

} // namespace entt_page
#endif
