// Weapons, swings and HitCooldowns as JSON.
#include "orbit/blade_oracle.hpp"
#include "thwack/scene.hpp"

#include <cfloat>
#include <climits>
#include <cstdio>

namespace weapon_json_test {

using namespace thwack;
using nlohmann::json;

/// Through text, as a save goes.
template <class V>
V reloaded(const V& value) {
    return json::parse(json(value).dump()).get<V>();
}

TEST_CASE("the manual's weapon is read from its text", "[scene]") {
    const auto slash = thwack::read_weapon(R"({
        "family": "sword", // The game's own keys are ignored.
        "orbitRadius": 90, "orbitSpeed": 10, "bladeCount": [[1, 1], [10, 2]],
        "arc": 2.1,
    })");
    if (!slash) std::puts(slash.error().message.c_str());

    CHECK(*slash == OrbitWeapon{90, 10, 3, 0.18F, 20, {{1, 1}, {10, 2}}, Timing::continuous, 2.1F});
}

TEST_CASE("a weapon is read in the spec's spelling, from a value or from text", "[scene]") {
    const std::string text =
        R"({"behavior": "orbit", "family": "sweep", "damageTag": "fire", "bulletArchetype": "laser",
        "collisionMode": "pierce_all", "canHitDestructibles": true, "sounds": [{"width": -1}], "orbitRadius": 130,
        "orbitSpeed": 5.0, "bladeSize": 8, "bladeCount": [[1,3],[5,4],[10,5],[15,6],[20,8]], "contactCooldown": 0.18})";
    std::string utf16 = "\xFF\xFE";
    for (const char letter : text) utf16 += {letter, '\0'};
    CHECK(*read_weapon(text) == weapons::fire_ring);
    CHECK(*read_weapon(std::string_view(utf16)) == weapons::fire_ring);
    CHECK(*read_weapon(json::parse(text)) == weapons::fire_ring);
    CHECK(read_weapon<double>(text)->contact_cooldown == 0.18);
    CHECK(read_weapon("{}").value_or(weapons::fire_ring) == weapons::sweep);
    CHECK(read_weapon({{"bladeCount", 6}, {"timing", "per_tick"}, {"arc", nullptr}})->blade_steps ==
          weapons::orbit_ring.blade_steps);
}

TEST_CASE("a bad weapon's error names the key and what is allowed", "[scene]") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {R"("orbitRadius": -1)", "orbitRadius must be a number from 0 to 3.4e38, but is -1"},
        {R"("width": 1e+39)", "width must be a number from 0 to 3.4e38, but is 1e+39"},
        {R"("orbitSpeed": 0)", "orbitSpeed must be above 0, or below 0 for clockwise, but is 0"},
        {R"("orbitSpeed": 1e-35)", "orbitSpeed is zero, or within 1e-30 of it"},
        {R"("arc": 0)", "arc must be a number above 0 and up to 3.4e38, but is 0"},
        {R"("blade": "saw")", R"(blade must be "spoke", "orb" or "shield", but is "saw")"},
        {R"("ramp": true)", R"(ramp must be "whip" or "none", but is true)"},
        {R"("loop": 1)", "loop must be true or false, but is 1"},
        {R"("blade": "shield", "innerRadius": 200)",
         "a shield's innerRadius must be at most its orbitRadius (190), but is 200"},
        {R"("bladeCount": 2.5)",
         "bladeCount must be a whole number from 1 to 64, or [[level, blades], ...], but is 2.5"},
        {R"("bladeCount": [])", "bladeCount must have from 1 to 32 steps, but has 0"},
        {R"("bladeCount": [1, 3])", "bladeCount[0] must be [level, blades], but is 1"},
        {R"("bladeCount": [[1, 3], [5]])", "bladeCount[1] must be [level, blades], but its length is 1"},
        {R"("bladeCount": [[1, 65]])", "bladeCount[0]'s count must be a whole number from 1 to 64, but is 65"},
        {R"("bladeCount": [[3e+09, 1]])",
         "bladeCount[0]'s level must be a whole number that fits 32 bits, but is 3e+09"},
        {R"("orbitRaduis": 9)", R"("orbitRaduis" is unknown; the nearest name is "orbitRadius")"},
        {R"("blade_size": 9)", R"("blade_size" is unknown; the nearest name is "bladeSize")"},
        {R"("bladeSteps": 9)", R"("bladeSteps" is unknown; the nearest name is "bladeCount")"}};
    for (const auto& [props, message] : cases) {
        const std::string text = "{" + props + "}";
        CHECK(read_weapon(text).error().message == "weapon: " + message);
        CHECK(read_weapon<double>(json::parse(text)).error().message == "weapon: " + message);
        CHECK_THROWS_AS(json::parse(text).get<OrbitWeapon>(), json::type_error);
    }
    CHECK(read_weapon("").error().message == "line 1, column 1: the weapon is empty; write at least {}");
    CHECK(read_weapon("[]").error().message == "a weapon must be a JSON object, in braces");
    CHECK(read_weapon(R"({"arc": 1, "arc": 2})").error().message == R"("arc" is given twice)");
    CHECK(read_weapon("{\n\"arc\": x}").error().message.starts_with("line 2, column 8"));
    CHECK(read_weapon(json("{}")).error().message == R"(weapon: must be an object, but is "{}")");
}

TEMPLATE_TEST_CASE("a swing that is saved after each tick replays alike", "[scene][property]", float, double) {
    std::size_t cooldowns = 0;
    for (std::uint64_t seed = 0; seed < test::trials(24, 2000); ++seed) {
        CAPTURE(seed);
        auto fight = arena::random_fight<TestType>(seed, arena::timings.at(seed / 12 % 2), 6);
        fight.enemies[0].id = no_id - 1 - seed;
        REQUIRE(reloaded(fight.weapon) == fight.weapon);
        auto loaded = fire(fight.weapon, 1, fight.aim);
        arena::fight_out(fight, 8, true,
                         [&](const auto& swing, const auto& ship, const auto& enemies, const auto& hits) {
                             set_speed_scale(loaded, swing.speed_scale);
                             loaded = reloaded(loaded);
                             advance(loaded, swing.dt);
                             REQUIRE(arena::hits_on(loaded, enemies, ship) == hits);
                             REQUIRE(reloaded(loaded) == swing);
                             cooldowns += swing.cooldowns.size();
                         });
    }
    CHECK(cooldowns > 100);
}

TEST_CASE("an idle swing and a cancelled tick are saved, and a bad save is refused", "[scene]") {
    CHECK(read_swing(json(Swing{})).value_or(fire(weapons::sweep)) == Swing{});
    Swing swing = fire(weapons::shield_arc);
    advance(swing, -1);
    CHECK(reloaded(swing) == swing);

    const auto error_after = [&](const char* patch) {
        json saved = swing;
        saved.merge_patch(json::parse(patch));
        CHECK_THROWS_AS(saved.get<Swing>(), json::type_error);
        return read_swing(saved).error().message;
    };
    CHECK(error_after(R"({"age": null})") == "swing: age is missing");
    CHECK(error_after(R"({"previousAge": 1})") == "swing: previousAge is above age");
    CHECK(error_after(R"({"clock": {"lead": null}})") == "swing: clock: lead is missing");
    CHECK(error_after(R"({"speedscale": 2})") == R"(swing: "speedscale" is unknown; the nearest name is "speedScale")");
    CHECK(error_after(R"({"cooldowns": 1})") ==
          "swing: cooldowns must be an array of objects with blade, id and time, but is 1");
    CHECK(error_after(R"({"cooldowns": [{"id": 1, "blade": 0, "time": 0}, {"id": 1, "blade": 0, "time": 1}]})") ==
          "swing: cooldowns[1]: an earlier entry has the same blade and id");
    CHECK(error_after(R"({"cooldowns": [{"id": 1, "blade": -1, "time": 0}]})") ==
          "swing: cooldowns[0]: blade must be a whole number from 0 to 63, but is -1");
}

TEST_CASE("HitCooldowns are saved, and a bad save is refused", "[scene]") {
    HitCooldowns pierced{0.3};
    for (std::uint64_t i = 0; i < 100; ++i) pierced.try_hit(no_id - 1 - i, i % 7, static_cast<double>(i) * 0.01);
    CHECK((pierced.size() == 30 && reloaded(pierced) == pierced));

    json saved = pierced;
    saved["hits"][1] = saved["hits"][0];
    CHECK(read_hit_cooldowns(saved).error().message ==
          "HitCooldowns: hits[1]: an earlier entry has the same attacker and target");
    saved["hits"][0]["target"] = 0.5;
    CHECK(read_hit_cooldowns(saved).error().message ==
          "HitCooldowns: hits[0]: target must be a whole number that fits 64 bits, in plain digits, but is 0.5");
    CHECK(read_hit_cooldowns(json::object()).error().message == "HitCooldowns: cooldown is missing");
    CHECK_THROWS_AS(saved.get<HitCooldowns>(), json::type_error);
}

TEST_CASE("Contacts are saved, in mid-tick too, and a bad save is refused", "[scene]") {
    Contacts contacts;
    CHECK(reloaded(contacts) == contacts);
    contacts.touch(0, no_id - 1);
    contacts.end_tick();
    contacts.touch(3, 4);
    CHECK(reloaded(contacts) == contacts);
    CHECK(nlohmann::ordered_json(contacts).get<Contacts>() == contacts);

    json saved = contacts;
    CHECK(saved["pairs"][1] == json{{"a", 3}, {"b", 4}, {"touched", true}});
    saved["pairs"][1].erase("b");
    CHECK(read_contacts(saved).error().message == "Contacts: pairs[1]: b is missing");
    CHECK_THROWS_AS(saved.get<Contacts>(), json::type_error);
    CHECK_THROWS_AS(json::object().get<Contacts>(), json::type_error);
}

TEST_CASE("a damaged weapon fails to convert, and is not saved again with defaults", "[scene]") {
    CHECK_THROWS_AS(json::parse(R"({"orbitRadius": 130, "blade_count": 3})").get<OrbitWeapon>(), json::type_error);
}

TEMPLATE_TEST_CASE("the most extreme valid values survive a round trip", "[scene]", float, double) {
    using T = TestType;
    constexpr T least = std::numeric_limits<T>::denorm_min();
    constexpr auto most = static_cast<T>(FLT_MAX);
    const BladeSteps steps{{INT_MAX, max_blades}, {INT_MIN, 1}};
    for (const auto& weapon :
         {BasicOrbitWeapon<T>{most, -most, 0, most, 0, steps, Timing::per_tick, most},
          BasicOrbitWeapon<T>{least, T(2e-30), least, least, least, steps, Timing::continuous, T(2e-30)}}) {
        REQUIRE_FALSE(why_invalid(weapon));
        CHECK(reloaded(weapon) == weapon);
        auto swing = fire(weapon, 1, -most);
        set_speed_scale(swing, most);
        advance(swing, most);
        swing.contact_cooldown = 1;
        swing.cooldowns.record({0, 0, static_cast<double>(most)});
        REQUIRE_FALSE(why_invalid(swing));
        CHECK(reloaded(swing) == swing);
        CHECK(nlohmann::ordered_json(swing).get<BasicSwing<T>>() == swing);
    }
    HitCooldowns struck{forever};
    struck.try_hit(0, 0, -most);
    CHECK(reloaded(struck) == struck);
}

} // namespace weapon_json_test

TEST_CASE("a game's key that is another word than one of a weapon's is not taken for a near miss", "[weapon]") {
    for (const char* key : {"bladeSound", "art", "src", "loot", "look", "acc"}) {
        CAPTURE(key);
        CHECK(thwack::read_weapon(nlohmann::json{{key, 1}}).has_value());
    }
    for (const char* key : {"orbitRadias", "Arc", "loops", "rmap", "tining", "blade_cont"}) {
        CAPTURE(key);
        CHECK(!thwack::read_weapon(nlohmann::json{{key, 1}}).has_value());
    }
}
