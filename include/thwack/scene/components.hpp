// Reads the components that thwack knows, other than Asteroid.
#pragma once

#include "thwack/field/field.hpp"
#include "thwack/field/limits.hpp"
#include "thwack/field/spec.hpp"
#include "thwack/scene/props.hpp"

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T>
void read_transform(Props props, BasicFieldRock<T>& body) {
    props.read({"x", "y", "z"}, body.position, From::negative);
    props.read("qx", body.orientation.x, From::negative);
    props.read("qy", body.orientation.y, From::negative);
    props.read("qz", body.orientation.z, From::negative);
    props.read("qw", body.orientation.w, From::negative);
    props.warn_of_unknown();
}

template <Scalar T>
void read_velocity(Props props, BasicFieldRock<T>& body) {
    props.read({"vx", "vy", "vz"}, body.velocity, From::negative);
    props.read({"wx", "wy", "wz"}, body.spin, From::negative);
    props.warn_of_unknown();
}

/// The rest of a `Renderable` is the game's own, and no collision depends on the seed, so a bad one is only a warning.
[[nodiscard]] inline std::uint32_t mesh_seed_from(const Json& renderable, const Props& entity) {
    Findings findings;
    Props props(renderable, "Renderable", findings);
    std::int64_t seed = 0;
    props.read("meshSeed", seed, 0, 0xFFFF'FFFF);
    if (findings.error) entity.warn(findings.error->message + "; the mesh seed is taken as 0");
    props.for_each_unknown([&](const std::string& key, const Json&, std::string_view nearest) {
        if (is_near_miss(key, nearest)) entity.inner(renderable, "Renderable").warn_of_unknown(key, nearest);
    });
    return static_cast<std::uint32_t>(seed);
}

template <Scalar T>
void read_exclusions(Props& field, std::vector<BasicSphere<T>>& exclusions) {
    const Json* const list = field.find("exclusions");
    if (list == nullptr) return;
    if (!list->is_array()) return field.refuse("exclusions", "an array of objects with x, y, z and r", *list);
    for (const Json& each : *list) {
        Props props = field.inner(each, "exclusions[" + text_of(exclusions.size()) + "]");
        BasicSphere<T>& sphere = exclusions.emplace_back();
        props.read({"x", "y", "z"}, sphere.center, From::negative);
        props.read("r", sphere.radius, From::zero);
        if (props.find("r") == nullptr) props.fail("r, the radius, is missing");
        if (props.has_failed()) return;
        props.warn_of_unknown();
    }
}

/// A message about a `FieldSpec`, with the props spelt as they are in a scene.
[[nodiscard]] inline std::string camel_cased(std::string_view message) {
    std::string out;
    for (std::size_t i = 0; i < message.size(); ++i) {
        out += message[i] == '_' ? static_cast<char>(message[++i] - 'a' + 'A') : message[i];
    }
    return out;
}

/// A message, and any misspelling of a prop that it names, since an error comes with no warnings.
[[nodiscard]] inline std::string with_near_miss(const std::string& message, const Props& props) {
    std::string hint;
    props.for_each_unknown([&](const std::string& key, const Json&, std::string_view nearest) {
        if (message.find(nearest) != std::string::npos && is_near_miss(key, nearest))
            hint = "; " + unknown_name(key, nearest);
    });
    return message + hint;
}

template <Scalar T>
[[nodiscard]] BasicFieldSpec<T> field_spec_from(Props props) {
    BasicFieldSpec<T> spec;
    props.read("count", spec.count, 0, most_field_slots);
    props.read_seed("seed", spec.seed);
    props.read("kind", spec.kind, "asteroid", "oil-blob");
    props.read("shellInner", spec.shell_inner, From::zero);
    props.read("shellRange", spec.shell_range, From::zero);
    props.read("densityCount", spec.density_count, 1, most_tries);
    props.read("minRadius", spec.min_radius, From::above_zero);
    props.read("maxRadius", spec.max_radius, From::above_zero);
    props.read("gap", spec.gap, From::zero);
    props.read("verticalSquash", spec.vertical_squash, From::zero);
    props.read("driftSpeed", spec.drift_speed, From::zero);
    props.read("spinSpeed", spec.spin_speed, From::zero);
    read_exclusions(props, spec.exclusions);
    props.read_tags("avoidTags", spec.avoid_tags);
    props.read("avoidRadius", spec.avoid_radius, From::zero);
    props.read("maxAttempts", spec.max_attempts, 1, most_attempts);
    props.read("spacing", spec.spacing, "hitbox", "radius");
    props.read("growth", spec.growth, "thickness", "volume");
    props.read("up", spec.up, "y", "z");
    if (const auto error = spec_error(spec)) props.fail(with_near_miss(camel_cased(error->message), props));
    props.warn_of_unknown();
    return spec;
}

} // namespace thwack::detail::inline THWACK_ISA
