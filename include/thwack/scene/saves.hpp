// Rocks, weapons, swings, HitCooldowns and Contacts, to and from JSON. A weapon has the spec's spelling:
// {"orbitRadius": 130, "bladeCount": [[1, 3], [5, 4]]}. A reader's error names the key and what is allowed.
#pragma once

#include "thwack/combat/contacts.hpp"
#include "thwack/orbit/swing.hpp"
#include "thwack/scene/detail/entities.hpp"

namespace thwack {
namespace detail::inline THWACK_ISA {

/// Calls `prop(key, member, allowed...)`, as `Props::read` takes them, for each member that weapons and swings share.
void for_each_blade_prop(HasBlades auto& blades, Callback auto prop) {
    prop("orbitRadius", blades.orbit_radius, Sign::non_negative, largest<float>);
    prop("orbitSpeed", blades.orbit_speed, Sign::any, largest<float>);
    prop("bladeSize", blades.blade_size, Sign::non_negative, largest<float>);
    prop("contactCooldown", blades.contact_cooldown, Sign::non_negative, largest<float>);
    prop("tipExtension", blades.tip_extension, Sign::non_negative, largest<float>);
    prop("timing", blades.timing, std::array{"perTick", "continuous"});
    prop("arc", blades.arc, Sign::positive, largest<float>);
    prop("ramp", blades.ramp, std::array{"whip", "none"});
    prop("loop", blades.loop);
    prop("blade", blades.blade, std::array{"spoke", "orb", "shield"});
    prop("innerRadius", blades.inner_radius, Sign::non_negative, largest<float>);
    prop("width", blades.width, Sign::non_negative, largest<float>);
}

/// An invalid enumerator is written as a number, which is refused.
template <NlohmannJsonLike J>
void write_blades(J& json, const HasBlades auto& blades) {
    json = J::object();
    for_each_blade_prop(blades, [&]<class V>(const char* key, const V& member, [[maybe_unused]] auto... allowed) {
        if constexpr (std::is_enum_v<V>) {
            const auto i = static_cast<std::size_t>(member);
            ((json[key] = i < allowed.size() ? J(allowed[i]) : J(static_cast<int>(member))), ...);
        } else if constexpr (std::is_arithmetic_v<V>) {
            json[key] = member;
        } else if (member) {
            json[key] = *member;
        }
    });
}

/// Applies the rules that a prop's range does not cover.
void check_blades(Props& props, const HasBlades auto& blades, Validity validity) {
    if (blades.orbit_speed == 0) props.reject("orbitSpeed", "above 0, or below 0 for clockwise", 0);
    if (blades.blade == Blade::shield && blades.inner_radius > blades.orbit_radius) {
        props.fail("a shield's innerRadius must be at most its orbitRadius (" +
                   props.quote("orbitRadius", blades.orbit_radius) + "), but is " +
                   props.quote("innerRadius", blades.inner_radius));
    }
    if (!validity.valid) props.fail(camel_cased(*validity.reason));
}

/// Reads `bladeCount`: a number, or [[level, blades], ...].
inline void read_blade_steps(const Props& props, const Json& list, BladeSteps& steps) {
    BladeStep step{1, 1};
    steps = {};
    if (!list.is_array()) {
        props.convert("bladeCount", list, step.blades, 1, max_blades, "from 1 to 64, or [[level, blades], ...]");
        return steps.push_back(step);
    }
    if (list.empty() || list.size() > BladeSteps::capacity)
        return props.fail("bladeCount must have from 1 to 32 steps, but has " + text_of(list.size()));
    for (const Json& pair : list) {
        const std::string name = "bladeCount[" + text_of(steps.size()) + "]";
        if (!pair.is_array()) return props.reject(name, "[level, blades]", pair);
        if (pair.size() != 2)
            return props.fail(name + " must be [level, blades], but its length is " + text_of(pair.size()));
        props.convert(name + "'s level", pair[0], step.level, INT32_MIN, INT32_MAX, "that fits 32 bits");
        props.convert(name + "'s count", pair[1], step.blades, 1, max_blades);
        steps.push_back(step);
    }
}

/// Reads an array of pairs of ids, whose keys are `a` and `b`. `read_time(entry, pair.time)` reads the key `time`.
void read_pairs(Props& props, const char* name, const char* a, const char* b, const char* time, GameStruct auto& owner,
                std::invocable<Props&, double&> auto read_time) {
    props.for_each_in(name, std::string(a) + ", " + b + " and " + time, [&](Props entry) {
        PairCooldown pair{};
        entry.read(a, pair.attacker);
        entry.read(b, pair.target);
        read_time(entry, pair.time);
        entry.require({a, b, time});
        if (pair.attacker == no_id || pair.target == no_id) return; // No call can ask about it.
        if (PairTable::of(owner).set(pair) != PairTable::long_ago)
            entry.fail(std::string("an earlier entry has the same ") + a + " and " + b);
    });
}

/// Reads one object into a default `V` with `read(props, value)`.
template <std::default_initializable V>
Result<V> read_object(const Json& json, const char* name, std::invocable<Props&, V&> auto read) {
    Diagnostics diagnostics;
    Props props(json, name, diagnostics);
    V value;
    read(props, value);
    if (diagnostics.error) return *diagnostics.error;
    return value;
}

} // namespace detail::inline THWACK_ISA

/// Reads what `to_json` wrote, or an `Asteroid` component. A missing prop gets its default, and the game's own keys are
/// ignored, but a key that is nearly one of the eight is an error.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<BasicAsteroid<T>> read_asteroid(const nlohmann::json& json) {
    return detail::read_object<BasicAsteroid<T>>(json, "Asteroid", [](detail::Props& props, auto& asteroid) {
        // A save holds any rock that a game can: one that is worn to nothing, or beyond a scene's limits.
        detail::read_size(props, asteroid, detail::Sign::non_negative, detail::largest<float>);
        props.refuse_near_misses();
    });
}

/// Reads a weapon. A missing key has its default. An unknown one is ignored, unless it is nearly one of thwack's.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<BasicOrbitWeapon<T>> read_weapon(const nlohmann::json& json) {
    return detail::read_object<BasicOrbitWeapon<T>>(json, "weapon", [](detail::Props& props, auto& weapon) {
        detail::for_each_blade_prop(weapon, [&](auto&&... prop) { props.read(prop...); });
        if (const auto* list = props.find("bladeCount")) detail::read_blade_steps(props, *list, weapon.blade_steps);
        props.refuse_near_misses();
        props.for_each_unknown([&](const std::string& key, std::string_view) {
            if (detail::canonical_word(key) == "bladesteps") props.refuse_misspelt(key, "bladeCount");
        });
        detail::check_blades(props, weapon, weapon.validity());
    });
}

/// Reads a weapon from a file's bytes, in any form that `read_scene` takes: UTF-8 or UTF-16, with comments and trailing
/// commas. A syntax error gives the line and the column.
template <Scalar T = float, TextLike S>
[[nodiscard]] THWACK_API Result<BasicOrbitWeapon<T>> read_weapon(const S& text) {
    const Result<std::string> strict = detail::strict_json(text, "weapon");
    const Result<nlohmann::json> json = strict ? detail::Parser(*strict).run("weapon") : strict.error();
    return json ? thwack::read_weapon<T>(*json) : json.error();
}

/// Reads a saved swing. One that was saved in mid-swing replays to the same hits.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<BasicSwing<T>> read_swing(const nlohmann::json& json) {
    using namespace detail;
    return read_object<BasicSwing<T>>(json, "swing", [](Props& props, BasicSwing<T>& swing) {
        for_each_blade_prop(swing, [&](auto&&... prop) { props.read(prop...); });
        props.read("bladeCount", swing.blades, 0, max_blades);
        props.read("aim", swing.aim, Sign::any, largest<float>);
        props.read("previousAge", swing.previous_age, Sign::non_negative, largest<float>);
        props.read("age", swing.age, Sign::non_negative, largest<float>);
        props.read("dt", swing.dt, Sign::any, largest<float>);
        props.read("speedScale", swing.speed_scale, Sign::non_negative, largest<float>);
        if (const Json* const object = props.find("clock")) {
            Props clock = props.inner(*object, "clock");
            clock.read("scale", swing.clock.scale, Sign::non_negative, largest<float>);
            clock.read("since", swing.clock.since, Sign::non_negative, largest<float>);
            clock.read("lead", swing.clock.lead, Sign::any, largest<float>);
            clock.require({"scale", "since", "lead"});
        }
        swing.cooldowns.set_cooldown(swing.contact_cooldown);
        read_pairs(props, "cooldowns", "blade", "id", "time", swing.cooldowns, [](Props& hit, double& t) {
            int blade = 0;
            hit.read("blade", blade, 0, max_blades - 1);
            hit.read("time", t, Sign::any, largest<float>);
        });
        props.refuse_near_misses();
        props.require({"orbitRadius", "orbitSpeed", "bladeSize", "contactCooldown", "tipExtension", "timing",
                       "bladeCount", "aim", "previousAge", "age", "dt", "cooldowns"});
        if (swing.blades > 0) check_blades(props, swing, validate_motion(swing)); // Else it is idle.
    });
}

/// Reads {"cooldown": 0.5, "hits": [{"attacker": 1, "target": 2, "time": 10}]}.
[[nodiscard]] THWACK_API Result<HitCooldowns> read_hit_cooldowns(const nlohmann::json& json) {
    using namespace detail;
    return read_object<HitCooldowns>(json, "HitCooldowns", [](Props& props, HitCooldowns& cooldowns) {
        double seconds = 0;
        props.read("cooldown", seconds, Sign::non_negative, largest<float>);
        cooldowns.set_cooldown(seconds);
        read_pairs(props, "hits", "attacker", "target", "time", cooldowns,
                   [](Props& hit, double& time) { hit.read("time", time, Sign::any, largest<float>); });
        props.refuse_near_misses();
        props.require({"cooldown"});
    });
}

/// Reads {"pairs": [{"a": 1, "b": 2, "touched": false}]}, where `touched` says whether they have touched in this tick.
[[nodiscard]] THWACK_API Result<Contacts> read_contacts(const nlohmann::json& json) {
    using namespace detail;
    return read_object<Contacts>(json, "Contacts", [](Props& props, Contacts& contacts) {
        read_pairs(props, "pairs", "a", "b", "touched", contacts, [](Props& pair, double& tick) {
            bool touched = false;
            pair.read("touched", touched);
            tick = touched ? 0 : -1;
        });
        props.require({"pairs"});
    });
}

/// Lets `nlohmann::json json = asteroid;` write its eight numbers, under the spec's names.
template <NlohmannJsonLike J, Scalar T>
THWACK_API void to_json(J& json, const BasicAsteroid<T>& asteroid) {
    const auto& [radius, half, original_radius, original] = asteroid;
    json = J{{"radius", radius}, {"hx", half.x}, {"hy", half.y}, {"hz", half.z}, {"originalRadius", original_radius}};
    json.update(J{{"originalHx", original.x}, {"originalHy", original.y}, {"originalHz", original.z}});
}

/// Lets `nlohmann::json json = weapon;` write every member.
template <NlohmannJsonLike J, Scalar T>
THWACK_API void to_json(J& json, const BasicOrbitWeapon<T>& weapon) {
    detail::write_blades(json, weapon);
    J& steps = json["bladeCount"] = J::array();
    for (const BladeStep step : weapon.blade_steps) steps.push_back(J::array({step.level, step.blades}));
}

/// Lets `nlohmann::json json = swing;` write all of its state.
template <NlohmannJsonLike J, Scalar T>
THWACK_API void to_json(J& json, const BasicSwing<T>& swing) {
    detail::write_blades(json, swing);
    json.update(J{{"bladeCount", swing.blades}, {"aim", swing.aim}, {"previousAge", swing.previous_age}});
    json.update(J{{"age", swing.age}, {"dt", swing.dt}, {"speedScale", swing.speed_scale}});
    json["clock"] = J{{"scale", swing.clock.scale}, {"since", swing.clock.since}, {"lead", swing.clock.lead}};
    J& list = json["cooldowns"] = J::array();
    for (const auto& [k, id, time] : swing.cooldowns) list.push_back(J{{"id", id}, {"blade", k}, {"time", time}});
}

/// Lets `nlohmann::json json = cooldowns;` write all of their state.
template <NlohmannJsonLike J>
THWACK_API void to_json(J& json, const HitCooldowns& cooldowns) {
    json = J{{"cooldown", cooldowns.cooldown()}, {"hits", J::array()}};
    for (const auto& [a, b, t] : cooldowns) json["hits"].push_back(J{{"attacker", a}, {"target", b}, {"time", t}});
}

/// Lets `nlohmann::json json = contacts;` write all of their state, in mid-tick too.
template <NlohmannJsonLike J>
THWACK_API void to_json(J& json, const Contacts& contacts) {
    json = J{{"pairs", J::array()}};
    for (const auto& [a, b, tick] : detail::PairTable::of(contacts))
        json["pairs"].push_back(J{{"a", a}, {"b", b}, {"touched", tick == 0}});
}

/// Lets `json.get<Asteroid>()` read one. Bad JSON fails with nlohmann's `type_error`.
template <NlohmannJsonLike J, Scalar T>
THWACK_API void from_json(const J& json, BasicAsteroid<T>& asteroid) {
    asteroid = detail::value_or_throw(thwack::read_asteroid<T>(json), json);
}

/// Lets `json.get<OrbitWeapon>()` read one. Bad JSON fails with nlohmann's `type_error`.
template <NlohmannJsonLike J, Scalar T>
THWACK_API void from_json(const J& json, BasicOrbitWeapon<T>& weapon) {
    weapon = detail::value_or_throw(thwack::read_weapon<T>(json), json);
}

/// Lets `json.get<Swing>()` read one. Bad JSON fails with nlohmann's `type_error`.
template <NlohmannJsonLike J, Scalar T>
THWACK_API void from_json(const J& json, BasicSwing<T>& swing) {
    swing = detail::value_or_throw(thwack::read_swing<T>(json), json);
}

/// Lets `json.get<HitCooldowns>()` read one. Bad JSON fails with nlohmann's `type_error`.
THWACK_API void from_json(const NlohmannJsonLike auto& json, HitCooldowns& cooldowns) {
    cooldowns = detail::value_or_throw(thwack::read_hit_cooldowns(json), json);
}

/// Lets `json.get<Contacts>()` read one. Bad JSON fails with nlohmann's `type_error`.
THWACK_API void from_json(const NlohmannJsonLike auto& json, Contacts& contacts) {
    contacts = detail::value_or_throw(thwack::read_contacts(json), json);
}

} // namespace thwack
