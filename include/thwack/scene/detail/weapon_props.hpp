// The props of a weapon, most of which a saved swing has too.
#pragma once

#include "thwack/orbit/weapon.hpp"
#include "thwack/scene/detail/props.hpp"
#include "thwack/scene/json.hpp"

#include <array>

namespace thwack::detail::inline THWACK_ISA {

inline constexpr std::array<std::string_view, 2> timing_words{"perTick", "continuous"};
inline constexpr std::array<std::string_view, 2> ramp_words{"whip", "none"};
inline constexpr std::array<std::string_view, 3> blade_words{"spoke", "orb", "shield"};

/// Writes the members that a weapon and a swing share. An invalid enumerator is written as a number, which is refused.
template <NlohmannJsonLike J, HasBlades B>
void write_blades(J& json, const B& blades) {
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
void read_blades(Props& props, B& blades) {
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
void check_blades(Props& props, const B& blades, Validity validity) {
    if (blades.orbit_speed == 0) props.reject("orbitSpeed", "above 0, or below 0 for clockwise", 0);
    if (blades.blade == Blade::shield && blades.inner_radius > blades.orbit_radius) {
        props.fail("a shield's innerRadius must be at most its orbitRadius (" +
                   props.quote("orbitRadius", blades.orbit_radius) + "), but is " +
                   props.quote("innerRadius", blades.inner_radius));
    }
    if (!validity.valid) props.fail(camel_cased(*validity.reason));
}

/// Reads `bladeCount`: a number, or [[level, blades], ...].
inline void read_blade_steps(Props& props, BladeSteps& steps) {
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

} // namespace thwack::detail::inline THWACK_ISA
