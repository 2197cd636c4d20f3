// Weapons, swings, HitCooldowns and Contacts, to and from JSON. A weapon has the spec's spelling:
// {"orbitRadius": 130, "bladeCount": [[1, 3], [5, 4]]}. A reader's error names the key and what is allowed.
#pragma once

#include "thwack/combat/contacts.hpp"
#include "thwack/orbit/swing.hpp"
#include "thwack/scene/detail/props.hpp"

namespace thwack::detail {

inline constexpr std::array<std::string_view, 2> timing_words{"perTick", "continuous"};
inline constexpr std::array<std::string_view, 2> ramp_words{"whip", "none"};
inline constexpr std::array<std::string_view, 3> blade_words{"spoke", "orb", "shield"};

/// Writes the members that a weapon and a swing share. An invalid enumerator is written as a number, which is refused.
template <NlohmannJsonLike J, HasBlades B>
THWACK_API void write_blades(J& json, const B& blades) {
    const auto word = [](std::span<const std::string_view> words, Enumeration auto value) {
        const auto i = static_cast<std::size_t>(value);
        return i < words.size() ? J(std::string(words[i])) : J(static_cast<int>(value));
    };
    json = J::object();
    json["orbitRadius"] = blades.orbit_radius;
    json["orbitSpeed"] = blades.orbit_speed;
    json["bladeSize"] = blades.blade_size;
    json["contactCooldown"] = blades.contact_cooldown;
    json["tipExtension"] = blades.tip_extension;
    json["timing"] = word(timing_words, blades.timing);
    if (blades.arc) json["arc"] = *blades.arc;
    json["ramp"] = word(ramp_words, blades.ramp);
    json["loop"] = blades.loop;
    json["blade"] = word(blade_words, blades.blade);
    json["innerRadius"] = blades.inner_radius;
    json["width"] = blades.width;
}

template <HasBlades B>
THWACK_API void read_blades(Props& props, B& blades) {
    props.read("orbitRadius", blades.orbit_radius, Sign::non_negative, largest<float>);
    props.read("orbitSpeed", blades.orbit_speed, Sign::any, largest<float>);
    props.read("bladeSize", blades.blade_size, Sign::non_negative, largest<float>);
    props.read("contactCooldown", blades.contact_cooldown, Sign::non_negative, largest<float>);
    props.read("tipExtension", blades.tip_extension, Sign::non_negative, largest<float>);
    props.read("timing", blades.timing, timing_words);
    if (props.find("arc") != nullptr) props.read("arc", blades.arc.emplace(), Sign::positive, largest<float>);
    props.read("ramp", blades.ramp, ramp_words);
    props.read("loop", blades.loop);
    props.read("blade", blades.blade, blade_words);
    props.read("innerRadius", blades.inner_radius, Sign::non_negative, largest<float>);
    props.read("width", blades.width, Sign::non_negative, largest<float>);
}

/// Applies the rules that a prop's range does not cover.
template <HasBlades B>
THWACK_API void check_blades(Props& props, const B& blades, Validity validity) {
    if (blades.orbit_speed == 0) props.reject("orbitSpeed", "above 0, or below 0 for clockwise", 0);
    if (blades.blade == Blade::shield && blades.inner_radius > blades.orbit_radius) {
        props.fail("a shield's innerRadius must be at most its orbitRadius (" +
                   props.quote("orbitRadius", blades.orbit_radius) + "), but is " +
                   props.quote("innerRadius", blades.inner_radius));
    }
    if (!validity.valid) props.fail(camel_cased(*validity.reason));
}

/// Reads `bladeCount`: a number, or [[level, blades], ...].
THWACK_API void read_blade_steps(Props& props, BladeSteps& steps) {
    const Json* const list = props.find("bladeCount");
    if (list == nullptr) return;
    const auto whole = [&](const std::string& name, const Json& value, int least, int most,
                           const std::string& allowed) {
        const Json number = as_integer(value);
        if (number.is_number() && least <= number.get<double>() && number.get<double>() <= most)
            return number.get<int>();
        props.reject(name, allowed, value);
        return least;
    };
    const std::string count = "a whole number from 1 to 64";
    steps = {};
    if (!list->is_array()) {
        return steps.push_back({1, whole("bladeCount", *list, 1, max_blades, count + ", or [[level, blades], ...]")});
    }
    if (list->empty() || list->size() > BladeSteps::capacity) {
        return props.fail("bladeCount must have from 1 to 32 steps, but has " + text_of(list->size()));
    }
    for (const Json& step : *list) {
        const std::string name = "bladeCount[" + text_of(steps.size()) + "]";
        if (!step.is_array()) return props.reject(name, "[level, blades]", step);
        if (step.size() != 2)
            return props.fail(name + " must be [level, blades], but its length is " + text_of(step.size()));
        constexpr int highest = 0x7FFF'FFFF;
        steps.push_back({whole(name + "'s level", step[0], -highest - 1, highest, "a whole number that fits 32 bits"),
                         whole(name + "'s count", step[1], 1, max_blades, count)});
    }
}

/// Reads an array of pairs of ids, whose keys are `a` and `b`. `read_time(entry)` reads the key `time`.
template <std::invocable<Props&> F>
THWACK_API void read_pairs(Props& props, const char* name, const char* a, const char* b, const char* time,
                           PairTable& table, F read_time) {
    props.for_each_in(name, std::string(a) + ", " + b + " and " + time, [&](Props& entry) {
        PairCooldown pair;
        entry.read_seed(a, pair.attacker);
        entry.read_seed(b, pair.target);
        pair.time = read_time(entry);
        entry.require({a, b, time});
        if (pair.attacker == no_id || pair.target == no_id) return; // No call can ask about it.
        if (table.set(pair) != PairTable::long_ago)
            entry.fail(std::string("an earlier entry has the same ") + a + " and " + b);
    });
}

[[nodiscard]] THWACK_API double read_hit_time(Props& entry) {
    double time = 0;
    entry.read("time", time, Sign::any, largest<float>);
    return time;
}

/// Reads one object into a default `V` with `read(props, value)`.
template <std::default_initializable V, std::invocable<Props&, V&> F>
[[nodiscard]] THWACK_API Result<V> read_object(const Json& json, const char* name, F read) {
    Diagnostics diagnostics;
    Props props(json, name, diagnostics);
    V value;
    read(props, value);
    if (diagnostics.error) return *diagnostics.error;
    return value;
}

} // namespace thwack::detail

namespace thwack {

/// Reads a weapon. A missing key has `OrbitWeapon`'s default, and the game's own keys are ignored, but a key that is
/// nearly one of thwack's is an error.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<BasicOrbitWeapon<T>> read_weapon(const nlohmann::json& json) {
    return detail::read_object<BasicOrbitWeapon<T>>(json, "weapon", [](detail::Props& props, auto& weapon) {
        detail::read_blades(props, weapon);
        detail::read_blade_steps(props, weapon.blade_steps);
        props.refuse_near_misses();
        props.for_each_unknown([&](const std::string& key, const nlohmann::json&, std::string_view) {
            if (detail::canonical_word(key) == "bladesteps") props.refuse_misspelt(key, "bladeCount");
        });
        detail::check_blades(props, weapon, weapon.validity());
    });
}

/// Reads a weapon from a file's bytes, in any form that `read_scene` takes: UTF-8 or UTF-16, with comments and trailing
/// commas. A syntax error gives the line and the column.
template <Scalar T = float, TextLike S>
[[nodiscard]] THWACK_API Result<BasicOrbitWeapon<T>> read_weapon(const S& text) {
    const Result<nlohmann::json> json = detail::parse_file(text, "weapon");
    if (!json) return json.error();
    return thwack::read_weapon<T>(*json);
}

/// Reads a saved swing. One that was saved in mid-swing replays to the same hits.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<BasicSwing<T>> read_swing(const nlohmann::json& json) {
    return detail::read_object<BasicSwing<T>>(json, "swing", [](detail::Props& props, BasicSwing<T>& swing) {
        using detail::Sign;
        constexpr float most = detail::largest<float>;
        std::int64_t whole = 0;
        detail::read_blades(props, swing);
        props.read("bladeCount", whole, 0, max_blades);
        swing.blades = static_cast<int>(whole);
        props.read("aim", swing.aim, Sign::any, most);
        props.read("previousAge", swing.previous_age, Sign::non_negative, most);
        props.read("age", swing.age, Sign::non_negative, most);
        props.read("dt", swing.dt, Sign::any, most);
        props.read("speedScale", swing.speed_scale, Sign::non_negative, most);
        if (const nlohmann::json* const object = props.find("clock")) {
            detail::Props clock = props.inner(*object, "clock");
            clock.read("scale", swing.clock.scale, Sign::non_negative, most);
            clock.read("since", swing.clock.since, Sign::non_negative, most);
            clock.read("lead", swing.clock.lead, Sign::any, most);
            clock.require({"scale", "since", "lead"});
        }
        swing.cooldowns.set_cooldown(swing.contact_cooldown);
        auto& table = detail::PairTable::of(swing.cooldowns);
        detail::read_pairs(props, "cooldowns", "blade", "id", "time", table, [&](detail::Props& entry) {
            entry.read("blade", whole, 0, max_blades - 1);
            return detail::read_hit_time(entry);
        });
        props.refuse_near_misses();
        props.require({"orbitRadius", "orbitSpeed", "bladeSize", "contactCooldown", "tipExtension", "timing",
                       "bladeCount", "aim", "previousAge", "age", "dt", "cooldowns"});
        if (swing.blades > 0) detail::check_blades(props, swing, detail::validate_motion(swing)); // Else it is idle.
    });
}

/// Reads {"cooldown": 0.5, "hits": [{"attacker": 1, "target": 2, "time": 10}]}.
[[nodiscard]] THWACK_API Result<HitCooldowns> read_hit_cooldowns(const nlohmann::json& json) {
    return detail::read_object<HitCooldowns>(json, "HitCooldowns", [](detail::Props& props, HitCooldowns& cooldowns) {
        double seconds = 0;
        props.read("cooldown", seconds, detail::Sign::non_negative, detail::largest<float>);
        cooldowns.set_cooldown(seconds);
        auto& table = detail::PairTable::of(cooldowns);
        detail::read_pairs(props, "hits", "attacker", "target", "time", table, detail::read_hit_time);
        props.refuse_near_misses();
        props.require({"cooldown"});
    });
}

/// Reads {"pairs": [{"a": 1, "b": 2, "touched": false}]}, where `touched` says whether they have touched in this tick.
[[nodiscard]] THWACK_API Result<Contacts> read_contacts(const nlohmann::json& json) {
    return detail::read_object<Contacts>(json, "Contacts", [](detail::Props& props, Contacts& contacts) {
        detail::read_pairs(props, "pairs", "a", "b", "touched", detail::PairTable::of(contacts),
                           [](detail::Props& entry) {
                               bool touched = false;
                               entry.read("touched", touched);
                               return touched ? 0 : -1;
                           });
        props.require({"pairs"});
    });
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
    for (const auto& [a, b, time] : cooldowns)
        json["hits"].push_back(J{{"attacker", a}, {"target", b}, {"time", time}});
}

/// Lets `nlohmann::json json = contacts;` write all of their state, in mid-tick too.
template <NlohmannJsonLike J>
THWACK_API void to_json(J& json, const Contacts& contacts) {
    json = J{{"pairs", J::array()}};
    for (const auto& [a, b, tick] : detail::PairTable::of(contacts)) {
        json["pairs"].push_back(J{{"a", a}, {"b", b}, {"touched", tick == 0}});
    }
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
template <NlohmannJsonLike J>
THWACK_API void from_json(const J& json, HitCooldowns& cooldowns) {
    cooldowns = detail::value_or_throw(thwack::read_hit_cooldowns(json), json);
}

/// Lets `json.get<Contacts>()` read one. Bad JSON fails with nlohmann's `type_error`.
template <NlohmannJsonLike J>
THWACK_API void from_json(const J& json, Contacts& contacts) {
    contacts = detail::value_or_throw(thwack::read_contacts(json), json);
}

} // namespace thwack
