#include "orbit/arena.hpp"
#include "support/boxes.hpp"
#include "support/counted_new.hpp"
#include "thwack/thwack.hpp"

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
    std::vector<thwack::Shot> shots(100);
    std::vector<thwack::Ship> ships(20);
    thwack::RockIndex index{{.wear = {.per_hit = 0.1F}, .exact_ships = true, .follow_motion = true}};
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
