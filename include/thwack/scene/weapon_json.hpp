// Converts a weapon to and from JSON, in the spec's spelling: {"orbitRadius": 130, "bladeCount": [[1, 3], [5, 4]]}.
#pragma once

#include "thwack/scene/detail/parser.hpp"
#include "thwack/scene/detail/weapon_props.hpp"

namespace thwack::inline THWACK_ISA {

/// Reads a weapon. A missing prop gets its default, and the game's own keys are ignored, but a key that is nearly one
/// of thwack's is an error. An error names the key and what is allowed.
template <Scalar T = float>
[[nodiscard]] Result<BasicOrbitWeapon<T>> read_weapon(const nlohmann::json& json) {
    detail::Diagnostics diagnostics;
    detail::Props props(json, "weapon", diagnostics);
    BasicOrbitWeapon<T> weapon;
    detail::read_blades(props, weapon);
    detail::read_blade_steps(props, weapon.blade_steps);
    props.refuse_near_misses();
    props.for_each_unknown([&](const std::string& key, const nlohmann::json&, std::string_view) {
        if (detail::canonical_word(key) == "bladesteps") props.refuse_misspelt(key, "bladeCount");
    });
    detail::check_blades(props, weapon, detail::validate(weapon));
    if (diagnostics.error) return *diagnostics.error;
    return weapon;
}

/// Reads a weapon from a file's bytes, in any form that `read_scene` takes: UTF-8 or UTF-16, with comments and trailing
/// commas. A syntax error gives the line and the column.
template <Scalar T = float, TextLike S>
[[nodiscard]] Result<BasicOrbitWeapon<T>> read_weapon(const S& text) {
    const Result<nlohmann::json> json = detail::parse_file(text, "weapon");
    if (!json) return json.error();
    return thwack::read_weapon<T>(*json);
}

/// Lets `nlohmann::json json = weapon;` write every member.
template <NlohmannJsonLike J, Scalar T>
void to_json(J& json, const BasicOrbitWeapon<T>& weapon) {
    detail::write_blades(json, weapon);
    J& steps = json["bladeCount"] = J::array();
    for (const BladeStep step : weapon.blade_steps) steps.push_back(J::array({step.level, step.blades}));
}

/// Lets `json.get<OrbitWeapon>()` read one. thwack never throws, so bad JSON gives a weapon with no `blade_steps`,
/// which is invalid and hits nothing. Call `read_weapon` to learn what was wrong.
template <NlohmannJsonLike J, Scalar T>
void from_json(const J& json, BasicOrbitWeapon<T>& weapon) {
    weapon = thwack::read_weapon<T>(json).value_or({.blade_steps = {}});
}

} // namespace thwack::inline THWACK_ISA
