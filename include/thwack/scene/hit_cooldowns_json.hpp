// Converts HitCooldowns to and from JSON: {"cooldown": 0.5, "hits": [{"attacker": 1, "target": 2, "time": 10}]}.
#pragma once

#include "thwack/combat/hit_cooldowns.hpp"
#include "thwack/scene/detail/props.hpp"
#include "thwack/scene/json.hpp"

namespace thwack::inline THWACK_ISA {

/// Reads what `to_json` wrote. An error names the key and what is allowed.
[[nodiscard]] inline Result<HitCooldowns> read_hit_cooldowns(const nlohmann::json& json) {
    detail::Diagnostics diagnostics;
    detail::Props props(json, "HitCooldowns", diagnostics);
    double seconds = 0;
    props.read("cooldown", seconds, detail::Sign::non_negative, detail::largest<float>);
    HitCooldowns cooldowns{seconds};
    props.for_each_in("hits", "attacker, target and time", [&](detail::Props& entry) {
        PairCooldown hit;
        entry.read_seed("attacker", hit.attacker);
        entry.read_seed("target", hit.target);
        entry.read("time", hit.time, detail::Sign::any, detail::largest<float>);
        entry.require({"attacker", "target", "time"});
        const std::size_t before = cooldowns.size();
        cooldowns.record(hit);
        if (cooldowns.size() == before) entry.fail("an earlier entry has the same attacker and target");
    });
    props.refuse_near_misses();
    props.require({"cooldown"});
    if (diagnostics.error) return *diagnostics.error;
    return cooldowns;
}

/// Lets `nlohmann::json json = cooldowns;` write all of their state.
template <NlohmannJsonLike J>
void to_json(J& json, const HitCooldowns& cooldowns) {
    json = J{{"cooldown", cooldowns.cooldown()}, {"hits", J::array()}};
    for (std::size_t i = 0; i < cooldowns.size(); ++i) {
        const auto& [attacker, target, time] = cooldowns[i];
        json["hits"].push_back(J{{"attacker", attacker}, {"target", target}, {"time", time}});
    }
}

/// Lets `json.get<HitCooldowns>()` read them. Bad JSON gives an invalid cooldown, which allows no hit. Call
/// `read_hit_cooldowns` to learn what was wrong.
template <NlohmannJsonLike J>
void from_json(const J& json, HitCooldowns& cooldowns) {
    cooldowns = thwack::read_hit_cooldowns(json).value_or(HitCooldowns{-1});
}

} // namespace thwack::inline THWACK_ISA
