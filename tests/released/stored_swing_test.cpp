// The weapons, swings and cooldowns that earlier releases wrote, in stored/.

#include "support/test.hpp"

#include "thwack/orbit.hpp"
#include "thwack/scene.hpp"

#include <fstream>

namespace stored_swing_test {

using namespace thwack;
using nlohmann::json;

json stored(const std::string& name, std::size_t entries) {
    json list = json::parse(std::ifstream("tests/released/stored/" + name));
    REQUIRE(list.size() == entries);
    return list;
}

/// Plays up to 40 ticks at 30 Hz among three still enemies. `expected` has each hit's id, blade and time.
void check_later_hits(Swing swing, const json& expected) {
    const std::vector<Target> enemies{{11, {0, 30}, 25}, {12, {-90, 20}, 10}, {13, {60, -100}, 30}};
    std::vector<BladeHit> hits;
    for (int tick = 0; tick < 40; ++tick) {
        advance(swing, 1.0 / 30);
        strike(swing, {0, 0}, enemies, [&](const BladeHit& hit) { hits.push_back(hit); });
    }
    REQUIRE(hits.size() == expected.size());
    for (std::size_t i = 0; i < hits.size(); ++i) {
        CHECK(hits[i].id == expected[i][0].get<std::uint64_t>());
        CHECK(hits[i].blade == expected[i][1].get<int>());
        CHECK(hits[i].time == about(expected[i][2].get<double>(), 1e-9));
    }
}

TEST_CASE("a stored weapon keeps every setting, its timing too", "[released][orbit]") {
    const json saved = stored("weapons.json", 3);
    OrbitWeapon fire_ring = weapons::fire_ring;
    fire_ring.timing = Timing::per_tick;
    CHECK(saved[0].get<OrbitWeapon>() == fire_ring);
    CHECK(saved[1].get<OrbitWeapon>() == weapons::orbit_ring);
    CHECK(
        saved[2].get<OrbitWeapon>() ==
        OrbitWeapon{
            80, -6, 2, 0.25F, 20, {{1, 2}, {4, 3}}, Timing::continuous, 9.0F, Ramp::none, false, Blade::shield, 45, 1});
    for (const json& weapon : saved) CHECK(json(weapon.get<OrbitWeapon>()) == weapon);
}

TEST_CASE("a swing that was stored as JSON in mid-flight replays to the same hits", "[released][orbit]") {
    for (const json& save : stored("saved_swings.json", 3)) {
        const auto swing = save.at("swing").get<Swing>();
        CHECK_FALSE(swing.cooldowns.empty());
        CHECK(json(swing) == save.at("swing"));
        check_later_hits(swing, save.at("later_hits"));
    }
}

TEST_CASE("a swing that a game stored member by member replays to the same hits", "[released][orbit]") {
    for (const json& save : stored("swings.json", 2)) {
        const json& saved = save.at("swing");
        Swing swing{.orbit_radius = saved.at("orbit_radius"),
                    .orbit_speed = saved.at("orbit_speed"),
                    .blade_size = saved.at("blade_size"),
                    .contact_cooldown = saved.at("contact_cooldown"),
                    .tip_extension = saved.at("tip_extension"),
                    .timing = static_cast<Timing>(saved.at("timing").get<int>()),
                    .blades = saved.at("blades"),
                    .aim = saved.at("aim"),
                    .previous_age = saved.at("previous_age"),
                    .age = saved.at("age"),
                    .dt = saved.at("dt")};
        for (const json& row : saved.at("cooldowns")) {
            swing.cooldowns.record({.attacker = row.at(1), .target = row.at(0), .time = row.at(2)});
        }
        check_later_hits(swing, save.at("later_hits"));
    }
}

TEST_CASE("stored cooldowns go on cooling", "[released][combat]") {
    const json saved = stored("cooldowns.json", 2);
    auto cooldowns = saved[0].get<HitCooldowns>();
    CHECK(json(cooldowns) == saved[0]);
    CHECK(cooldowns.try_hit(1, 2, 10.5));
    CHECK_FALSE(cooldowns.try_hit(0, 0, 10.5));
    CHECK_FALSE(cooldowns.try_hit(7, std::uint64_t{1} << 63U, 10.75));

    // This one has an attacker of -1, which is `no_id`. The file still opens.
    CHECK(saved[1].get<HitCooldowns>().is_cooling(4, 5, 3));
}

} // namespace stored_swing_test
