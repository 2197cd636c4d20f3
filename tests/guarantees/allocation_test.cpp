#include "orbit/arena.hpp"
#include "support/boxes.hpp"
#include "support/colliders.hpp"
#include "support/counted_new.hpp"
#include "support/landscape.hpp"
#include "thwack/combat/hit_cooldowns.hpp"
#include "thwack/thwack.hpp"

#include <span>

using test::allocations;

TEMPLATE_TEST_CASE("a warm swing allocates nothing, even with a rollback each tick", "[orbit]", float, double) {
    test::Dice dice(1);
    const auto enemies = arena::crowd<TestType>(dice, 200);
    for (const thwack::Timing timing : arena::timings) {
        const thwack::OrbitWeapon weapon = arena::timed(thwack::weapons::fire_ring, timing);
        thwack::BasicSwing<TestType> swing;
        thwack::BasicSwing<TestType> saved;
        std::size_t hits = 0;
        const auto allocations_in_a_swing = [&] {
            const std::size_t before = allocations;
            for (thwack::refire(swing, weapon, 20, 0); !thwack::is_finished(swing);) {
                saved = swing;
                swing = saved;
                thwack::advance(swing, 1.0 / 30);
                hits += thwack::strike(swing, {0, 0}, enemies, [](const auto&) {});
                hits += thwack::for_each_in_wedge(thwack::blade_wedge(swing, {0, 0}, 0), enemies, [](const auto&) {});
            }
            return allocations - before;
        };
        CHECK(allocations_in_a_swing() > 0);
        CHECK(allocations_in_a_swing() == 0);
        CHECK(hits > 1000);
    }
}

TEST_CASE("a swing allocates only when it holds more cooldowns than it ever has", "[orbit]") {
    std::size_t quiet_ticks = 0;
    for (const thwack::Timing timing : arena::timings) {
        for (std::size_t count = 0; count < 400; count += 1 + count / 8) {
            test::Dice dice(count);
            const auto enemies = arena::crowd<float>(dice, count);
            thwack::Swing swing = thwack::fire(arena::timed(thwack::weapons::fire_ring, timing), 20);
            std::size_t most = 0;
            for (int tick = 0; tick < 20; ++tick) {
                const std::size_t before = allocations;
                thwack::advance(swing, tick % 2 == 0 ? 0.05 : 0);
                thwack::strike(swing, {0, 0}, enemies, [](const auto&) {});
                const std::size_t made = allocations - before;
                CAPTURE(count, tick);
                if (swing.cooldowns.size() <= most) {
                    CHECK(made == 0);
                    ++quiet_ticks;
                }
                most = std::max(most, swing.cooldowns.size());
            }
        }
    }
    CHECK(quiet_ticks > 500);
}

TEST_CASE("a looping swing's memory does not grow, among ever new enemies", "[orbit]") {
    test::Dice dice(1);
    auto enemies = arena::crowd<float>(dice, 70);
    for (auto& enemy : enemies) enemy.position *= 0.5F;
    for (const thwack::Timing timing : arena::timings) {
        for (const thwack::OrbitWeapon& weapon : {thwack::weapons::shield_arc, thwack::weapons::orbit_ring}) {
            thwack::Swing swing = thwack::fire(arena::timed(weapon, timing));
            std::size_t hits = 0;
            const auto allocations_in = [&](int ticks) {
                const std::size_t before = allocations;
                for (int tick = 0; tick < ticks; ++tick) {
                    for (auto& enemy : enemies) ++enemy.id;
                    thwack::set_speed_scale(swing, 1 + tick % 2);
                    thwack::advance(swing, 0.25);
                    hits += thwack::strike(swing, {0, 0}, enemies, [](const auto&) {});
                }
                return allocations - before;
            };
            CHECK(allocations_in(100) > 0);
            CHECK(allocations_in(500) == 0);
            CHECK(hits > 1000);
        }
    }
}

TEST_CASE("warm HitCooldowns allocate nothing, even with a rollback each tick", "[combat]") {
    thwack::HitCooldowns pierced{0.5};
    thwack::HitCooldowns saved;
    int tick = 0;
    const auto allocations_until = [&](int last) {
        const std::size_t before = allocations;
        for (; tick < last; ++tick) {
            for (int target = 0; target < 10; ++target) pierced.try_hit(tick, target, tick / 64.0);
            saved = pierced;
            pierced = saved;
        }
        return allocations - before;
    };
    CHECK(allocations_until(40) > 0);
    CHECK(allocations_until(1000) == 0);
    CHECK(pierced.size() == 320);
}

TEST_CASE("a copied swing, and a strike from a callback, allocate nothing of their own", "[orbit]") {
    test::Dice dice(1);
    const auto enemies = arena::crowd<float>(dice, 200);
    const auto others = arena::crowd<float>(dice, 100);
    thwack::Swing swing;
    const auto allocations_in_a_tick = [&] {
        const std::size_t before = allocations;
        thwack::refire(swing, thwack::weapons::fire_ring, 20);
        thwack::advance(swing, 0.1);
        thwack::strike(swing, {0, 0}, enemies,
                       [&](const auto&) { thwack::strike(swing, {0, 0}, others, [](const auto&) {}); });
        return allocations - before;
    };
    CHECK(allocations_in_a_tick() > 0);
    CHECK(allocations_in_a_tick() == 0);

    thwack::Swing copy = swing;
    const std::size_t before = allocations;
    thwack::advance(copy, 0);
    thwack::strike(copy, {0, 0}, enemies, [](const auto&) {});
    const std::size_t after = allocations;
    CHECK(after == before);
}

TEST_CASE("a swing with reserved cooldowns allocates nothing after its first hit", "[orbit]") {
    test::Dice dice(1);
    const auto enemies = arena::crowd<float>(dice, 200);
    thwack::Swing swing = thwack::fire(thwack::weapons::fire_ring, 20);
    swing.cooldowns.reserve(8 * enemies.size());
    std::size_t at_first_hit = 0;
    while (!thwack::is_finished(swing)) {
        thwack::advance(swing, 1.0 / 60);
        thwack::strike(swing, {0, 0}, enemies, [&](const auto&) {
            if (at_first_hit == 0) at_first_hit = allocations;
        });
    }
    const std::size_t at_end = allocations;
    CHECK(at_end == at_first_hit);
}

TEST_CASE("an index allocates only when it has more boxes than ever before", "[index]") {
    std::size_t quiet_frames = 0;
    for (std::uint64_t seed = 0; seed < 10; ++seed) {
        test::CrateWorld<float> world(seed);
        thwack::BoxIndex index;
        std::size_t most = 0;
        for (int frame = 0; frame < 40; ++frame, world.stir()) {
            const thwack::SweptSphere path = world.path();
            const std::size_t before = allocations;
            index.update(world.crates);
            const std::size_t updated = allocations;
            const std::size_t found = index.for_each_hit(path, [](const auto&) {});
            index.for_each_overlap({path.to, path.radius}, [](std::size_t) {});
            const bool hit = index.first_hit(path).has_value();
            const bool blocked = !index.segment_clear({path.from, path.to});
            const bool has_nearest = index.nearest(path.from).has_value();
            std::size_t lines = 0;
            thwack::outline(path, [&](const auto&, const auto&) { ++lines; });
            thwack::outline(index.box(0), [&](const auto&, const auto&) { ++lines; });
            const std::size_t queried = allocations;

            CAPTURE(seed, frame);
            CHECK((hit == (found > 0) && (hit || !blocked) && (has_nearest || !hit)));
            CHECK(lines > 12);
            CHECK(queried == updated);
            if (frame == 0) {
                CHECK(updated > before);
            } else if (world.crates.size() <= most) {
                CHECK(updated == before);
                ++quiet_frames;
            }
            most = std::max(most, world.crates.size());
        }
    }
    CHECK(quiet_frames > 200);
}

TEST_CASE("a warm frame of shooting and ramming allocates nothing", "[asteroid]") {
    test::Dice dice(2);
    std::vector<thwack::FieldRock> rocks = thwack::sample_field({.count = 200, .drift_speed = 50}).value().rocks;
    std::vector<thwack::Projectile> shots(100);
    std::vector<thwack::Ship> ships(20);
    thwack::RockIndex index{{.wear = {.per_hit = 0.1F}}};
    index.update(rocks);

    std::size_t destroyed = 0;
    std::size_t rammed = 0;
    const std::size_t before = allocations;
    for (int frame = 0; frame < 30; ++frame) {
        for (auto& rock : rocks) rock.position += rock.velocity;
        for (auto& shot : shots) shot = {dice.in_cube<float>(1000), dice.in_cube<float>(1000)};
        for (auto& ship : ships) ship = {dice.in_cube<float>(1000), 30, dice.in_cube<float>(200)};
        index.update(rocks);
        thwack::shoot(index, shots, 1, [&](const thwack::BulletHit& hit) {
            thwack::apply_hit(hit, rocks[hit.rock]);
            destroyed += hit.destroyed ? 1 : 0;
        });
        rammed += thwack::ram(index, ships, 1, [](const auto&) {});
    }
    const std::size_t after = allocations;
    CHECK(after == before);
    CHECK(destroyed > 10);
    CHECK(rammed > 10);
}

TEST_CASE("batches allocate nothing on any terrain, even as they destroy rocks and dt changes", "[asteroid]") {
    std::size_t hits = 0;
    for (std::uint64_t seed = 0; seed < 2 * test::terrain_count; ++seed) {
        test::Landscape<float> land(seed, 150);
        thwack::RockIndex index{{.wear = {.per_hit = 0.5F}, .follow_motion = seed % 2 == 1}};
        index.update(land.rocks);
        for (int frame = 0; frame < 4; ++frame, land.stir()) {
            const auto paths = land.volley(300);
            const std::size_t before = allocations;
            index.update(land.rocks);
            hits += index.boxes().for_each_first_hit(paths, [](std::size_t, const auto&) {});
            hits += index.boxes().for_each_blocked(paths, [](std::size_t) {});
            hits += thwack::shoot(index, paths, frame % 2 == 0 ? 0.01 : 0.25, [](const auto&) {});
            const std::size_t after = allocations;
            CAPTURE(seed, frame);
            CHECK(after == before);
        }
    }
    CHECK(hits > 5000);
}

TEST_CASE("a warm frame of shapes, piercing shots, rams, blasts and moves allocates nothing", "[combat]") {
    std::size_t hits = 0;
    const auto pierce = [](const auto&) { return thwack::Reaction::pierce; };
    for (std::uint64_t seed = 0; seed < test::terrain_count; ++seed) {
        test::Landscape<float> land(seed, 200);
        thwack::RockIndex rocks{{.wear = {.per_hit = 0.001F}, .rounding = 0.5F}};
        thwack::ShapeIndex shapes{{.follow_motion = seed % 2 == 1}};
        rocks.update(land.rocks);
        shapes.update(test::colliders_like<3>(land.rocks));
        thwack::push_apart(shapes, [](std::size_t, glm::vec3) {});
        for (int frame = 0; frame < 2; ++frame, land.stir()) {
            const auto colliders = test::colliders_like<3>(land.rocks);
            auto shots = test::projectiles_through<3>(land, 20);
            shots[0].radius = 1e30F; // It pierces every rock.
            const std::size_t before = allocations;
            rocks.update(land.rocks);
            shapes.update(colliders);
            hits += thwack::shoot(shots, 0.01, against(rocks, land.rocks, pierce), against(shapes, colliders, pierce));
            hits += thwack::ram(rocks, std::span(colliders).first(10), 0.01, pierce);
            hits += shapes.first_hit(colliders[2], 0.01) ? 1U : 0U;
            hits += shapes.for_each_hit(colliders[3], 0.01, pierce);
            hits += shapes.for_each_nearest(shots[2].from, 1e30F, pierce);
            hits += shapes.for_each_pair(0.01, [](std::size_t, std::size_t, const thwack::Hit&) {});
            shapes.remove(5);
            hits += thwack::blast(rocks, {shots[1].to, 1}, 0.1, pierce);
            hits += shapes.for_each_pair([](std::size_t, std::size_t) {});
            hits += shapes.for_each_hit(thwack::Swept{colliders[0].shape, colliders[4].shape}, [](const auto&) {});
            hits += thwack::slide(shapes, colliders[1], colliders[2].shape.core().center, 1).contacts;
            hits += thwack::walk(shapes, colliders[1], colliders[2].shape.core().center, 1).surfaces.count;
            hits += thwack::push_apart(shapes, rocks, [](std::size_t, glm::vec3) {});
            const std::size_t after = allocations;
            CAPTURE(seed, frame);
            CHECK(after == before);
        }
    }
    CHECK(hits > 5000);
}

TEST_CASE("a warm frame in the plane allocates nothing, with a shield, kills and contacts", "[combat]") {
    test::Dice dice(1);
    std::vector<thwack::Collider2D> enemies(500);
    std::vector<thwack::Projectile2D> shots(100);
    thwack::ShapeIndex2D index;
    thwack::Swing shield = thwack::fire(thwack::weapons::shield_arc);
    thwack::Contacts inside;
    inside.reserve(2000);
    std::size_t hits = 0, blocks = 0, nearby = 0, before = 0;
    for (int frame = 0; frame < 10; ++frame) {
        if (frame == 1) before = allocations;
        int id = 0;
        for (auto& enemy : enemies)
            enemy = {thwack::Circle{dice.in_square<float>(300), 5}, dice.in_square<float>(90), ++id};
        for (auto& shot : shots) shot = {dice.in_square<float>(100), dice.in_square<float>(100), 1, ++id};
        const auto kill = [&](const thwack::TargetHit2D& hit) {
            enemies[hit.target].alive = !inside.touch(hit.bullet_id, hit.target_id);
            return thwack::Reaction::pierce;
        };
        index.update(enemies);
        thwack::advance(shield, 0.1);
        hits += thwack::shoot(shots, 0.1, against(index, enemies, kill),
                              against(shield, glm::vec2(0), [&](const thwack::TargetHit2D&) { ++blocks; }));
        inside.end_tick();
        nearby += index.for_each_overlap(thwack::Sector{{0, 0}, 50, 250, 0, 2}, [](std::size_t) {});
    }
    const std::size_t after = allocations;
    CHECK(after == before);
    CHECK(blocks > 50);
    CHECK(hits > blocks + 100);
    CHECK(nearby > 100);
}
