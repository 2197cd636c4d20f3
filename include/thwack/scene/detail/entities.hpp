// Reads and checks every entity before any field is laid out, so that a bad file is refused quickly.
#pragma once

#include "thwack/scene/detail/props.hpp"
#include "thwack/scene/scene.hpp"

#include <map>
#include <set>

namespace thwack::detail::inline THWACK_ISA {

inline constexpr std::array<std::string_view, 6> component_names{"Transform6DOF", "Velocity6DOF", "Renderable",
                                                                 "Asteroid",      "OilBlob",      "AsteroidField"};
inline constexpr std::array<std::string_view, 4> list_names{"tags", "avoidTags", "avoidFields", "exclusions"};
inline constexpr std::array<std::string_view, 2> kind_tags{"asteroid", "oil-blob"};

/// What a field can keep clear of: another field, or one rock or blob that is placed by hand.
template <Scalar T>
struct Group {
    std::string name;
    Kind kind;
    std::vector<BasicFieldRock<T>> rocks{};              ///< A field has none until it is laid out.
    std::unique_ptr<BasicSceneField<T>> field{};         ///< Null for what is placed by hand.
    std::optional<std::set<std::string>> avoid_fields{}; ///< Its `avoidFields`, if the file gives them.
    bool has_avoid_tags = false;                         ///< Whether the file gives its `avoidTags`.
    std::vector<std::size_t> avoided_groups{};
    std::vector<Sphere> avoided_entities{};

    [[nodiscard]] std::string where() const { return display_name(name) + ": AsteroidField: "; }
};

/// A scene whose fields are not laid out yet.
template <Scalar T>
struct ParsedScene {
    Json names;                                                         ///< An object with a key for each entity.
    BasicScene<T> scene;                                                ///< Only its `entities` so far.
    std::vector<Group<T>> groups;                                       ///< In the file's order.
    std::vector<std::pair<std::string, std::optional<Vec3<T>>>> tagged; ///< Each tagged entity's name and position.
    std::map<std::string, std::vector<std::size_t>> by_tag; ///< For each `canonical_word`, indices into `tagged`.
    std::int64_t slot_count = 0, attempt_count = 0;         ///< Summed over the fields.
    Diagnostics diagnostics;
};

template <Scalar T>
void read_size(Props& props, BasicAsteroid<T>& asteroid, Sign radius_sign, float longest = longest_length) {
    auto& [radius, half, original_radius, original] = asteroid;
    // A field may stretch a rock's half extents past the usual limit, and a baked scene must still read back.
    const auto limit = [&](T r) { return larger(longest, most_stretch * smaller(nearest_float(r), longest_length)); };
    props.read("radius", radius, radius_sign, longest);
    asteroid = thwack::make_asteroid(radius);
    props.read({"hx", "hy", "hz"}, half, Sign::non_negative, limit(radius));
    props.read("originalRadius", original_radius, Sign::positive, longest);
    if (original_radius == 0) props.fail("a radius of 0 needs an originalRadius");
    asteroid = thwack::make_asteroid<T>(radius, half, original_radius);
    props.read({"originalHx", "originalHy", "originalHz"}, original, Sign::non_negative, limit(original_radius));
}

/// Reads `meshSeed`; a `Renderable`'s other props are the game's. No collision depends on it, so a bad one only warns.
inline std::uint32_t mesh_seed_from(const Json& renderable, const Props& entity) {
    Diagnostics diagnostics;
    Props props(renderable, "Renderable", diagnostics);
    std::uint32_t seed = 0;
    props.read("meshSeed", seed, 0, 0xFFFF'FFFF);
    if (diagnostics.error) entity.warn(diagnostics.error->message + "; the mesh seed is taken as 0");
    props.for_each_unknown([&](const std::string& key, std::string_view nearest) {
        if (is_near_miss(key, nearest)) entity.warn("Renderable: " + unknown_name(key, nearest));
    });
    return seed;
}

template <Scalar T>
BasicFieldSpec<T> field_spec_from(Props& props) {
    BasicFieldSpec<T> spec;
    props.read("count", spec.count, 0, most_field_slots);
    props.read("seed", spec.seed);
    props.read("kind", spec.kind, kind_tags);
    props.read("shellInner", spec.shell_inner, Sign::non_negative);
    props.read("shellRange", spec.shell_range, Sign::non_negative);
    props.read("densityCount", spec.density_count, 1, most_total_attempts);
    props.read("minRadius", spec.min_radius, Sign::positive);
    props.read("maxRadius", spec.max_radius, Sign::positive);
    props.read("gap", spec.gap, Sign::non_negative);
    props.read("verticalSquash", spec.vertical_squash, Sign::non_negative);
    props.read("driftSpeed", spec.drift_speed, Sign::non_negative);
    props.read("spinSpeed", spec.spin_speed, Sign::non_negative);
    props.for_each_in("exclusions", "x, y, z and r", [&](Props sphere) {
        sphere.read({"x", "y", "z"}, spec.exclusions.emplace_back().center, Sign::any);
        sphere.read("r", spec.exclusions.back().radius, Sign::non_negative);
        sphere.require({"r"});
        sphere.warn_of_unknown();
    });
    props.read("avoidTags", spec.avoid_tags);
    for (std::string& tag : spec.avoid_tags) tag = lowercase(tag);
    props.read("avoidRadius", spec.avoid_radius, Sign::non_negative);
    props.read("maxAttempts", spec.max_attempts, 1, most_attempts);
    props.read("spacing", spec.spacing, std::array{"hitbox", "radius"});
    props.read("growth", spec.growth, std::array{"thickness", "volume"});
    props.read("up", spec.up, std::array{"y", "z"});
    if (const Json* const object = props.find("shellCenter")) {
        Props center = props.inner(*object, "shellCenter");
        center.read({"x", "y", "z"}, spec.shell_center, Sign::any);
        center.warn_of_unknown();
    }
    if (const auto error = apply_rules(spec).error) {
        // A failed read returns no warnings, so the error tells of a misspelling of a prop that it names.
        std::string message = camel_cased(error->message), hint;
        props.for_each_unknown([&](const std::string& key, std::string_view nearest) {
            if (message.find(nearest) != npos && is_near_miss(key, nearest)) hint = "; " + unknown_name(key, nearest);
        });
        props.fail(message + hint);
    }
    return spec;
}

template <Scalar T>
void add_field(ParsedScene<T>& parsed, const std::string& name, Props props) {
    std::vector<std::string> avoid_fields;
    props.read("avoidFields", avoid_fields);
    const BasicFieldSpec<T> spec = field_spec_from<T>(props);
    props.warn_of_unknown();
    parsed.slot_count += spec.count;
    parsed.attempt_count += spec.count * spec.max_attempts;
    if (parsed.slot_count > most_field_slots)
        props.fail("count, summed over the scene, must be at most 10,000,000, but is " + text_of(parsed.slot_count));
    if (parsed.attempt_count > most_total_attempts)
        props.fail("count times maxAttempts, summed over the scene, must be at most 1,000,000,000, but is " +
                   text_of(parsed.attempt_count));
    Group<T>& group = parsed.groups.emplace_back(Group<T>{name, spec.kind});
    group.field = std::make_unique<BasicSceneField<T>>(BasicSceneField<T>{name, spec});
    if (props.find("avoidFields")) group.avoid_fields.emplace(avoid_fields.begin(), avoid_fields.end());
    group.has_avoid_tags = props.find("avoidTags") != nullptr;
}

/// The component that `name` spells or nearly spells. It is empty if there is none.
inline std::string_view component_like(std::string_view name) {
    const std::string_view nearest = nearest_name(name, component_names);
    return is_near_miss(name, nearest) ? nearest : std::string_view();
}

/// An entity may have keys and components of the game's own, so this warns only of those that look misspelt or wrongly
/// nested. It returns the components in the order of `component_names`, with null for a missing one.
inline auto components_of(Props& entity, const Json& members) {
    const auto ignore = [&](const std::string& key, const std::string& why) {
        entity.warn(display_name(key) + " is ignored, because " + why);
    };
    std::array<const Json*, component_names.size()> found{};
    if (const Json* const object = entity.find("components")) {
        Props props = entity.inner(*object, "components");
        for (std::size_t i = 0; i < found.size(); ++i) found[i] = props.find(component_names[i]);
        props.for_each_unknown([&](const std::string& key, std::string_view nearest) {
            if (is_near_miss(key, nearest)) props.warn(unknown_name(key, nearest));
            if (canonical_word(key) == "tags") ignore(key, R"(tags belong beside "components", not inside it)");
        });
    }
    entity.for_each_unknown([&](const std::string& key, std::string_view nearest) {
        if (is_near_miss(key, nearest)) return entity.warn(unknown_name(key, nearest));
        if (members[key].contains("components")) return ignore(key, "entities belong at the top of a scene");
        const std::string_view component = component_like(key);
        const std::string why = R"(it is not inside "components")";
        if (component.empty() || (component != key && !members[key].is_object())) return;
        ignore(key, component == key ? why : why + "; the nearest name is " + display_name(component));
    });
    return found;
}

template <Scalar T>
void add_entity(ParsedScene<T>& parsed, const std::string& name, const Json& members) {
    Props entity(members, display_name(name), parsed.diagnostics);
    std::vector<std::string> tags;
    entity.read("tags", tags);
    const auto [transform, velocity, renderable, asteroid, oil_blob, field] = components_of(entity, members);
    const auto read_component = [&](const Json* component, std::string_view its_name, auto read) {
        if (component == nullptr) return;
        Props props = entity.inner(*component, its_name);
        read(props);
        props.warn_of_unknown();
    };

    BasicFieldRock<T> body;
    T oil_radius = BasicOilBlob<T>{}.radius;
    read_component(transform, "Transform6DOF", [&](Props& props) {
        props.read({"x", "y", "z"}, body.position, Sign::any);
        Quat<T>& q = body.orientation;
        for (const auto& [key, part] : {std::pair{"qx", &q.x}, {"qy", &q.y}, {"qz", &q.z}, {"qw", &q.w}})
            props.read(key, *part, Sign::any);
    });
    read_component(asteroid, "Asteroid", [&](Props& props) { read_size(props, body.asteroid, Sign::positive); });
    read_component(oil_blob, "OilBlob", [&](Props& props) { props.read("radius", oil_radius, Sign::positive); });

    for (std::string& tag : tags) parsed.by_tag[canonical_word(tag = lowercase(tag))].push_back(parsed.tagged.size());
    if (!tags.empty()) parsed.tagged.emplace_back(name, transform ? std::optional(body.position) : std::nullopt);

    // A rock or a blob needs its component, its tag and a transform.
    const bool has_transform = transform != nullptr;
    const auto is_placed = [&](bool has_size, const std::string& component, std::string_view tag) {
        const auto matches = [&](const std::string& each) { return canonical_word(each) == canonical_word(tag); };
        const bool has_tag = std::any_of(tags.begin(), tags.end(), matches);
        if (has_size && !has_transform) entity.fail("its " + component + " needs a Transform6DOF");
        if (has_size == has_tag) return has_size;
        const std::string why = " collides with nothing, because it ", the_tag = "the " + display_name(tag) + " tag";
        entity.warn(has_size ? "its " + component + why + "lacks " + the_tag
                             : "it" + why + "has " + the_tag + " but no " + component);
        return false;
    };
    const bool is_rock = is_placed(asteroid != nullptr, "Asteroid", kind_tags[0]);
    const bool is_oil = is_placed(oil_blob != nullptr, "OilBlob", kind_tags[1]);
    if (is_rock || is_oil) {
        read_component(velocity, "Velocity6DOF", [&](Props& props) {
            props.read({"vx", "vy", "vz"}, body.velocity, Sign::any);
            props.read({"wx", "wy", "wz"}, body.spin, Sign::any);
        });
        if (renderable) body.mesh_seed = mesh_seed_from(*renderable, entity);
    } else if (transform) {
        parsed.scene.entities.push_back({body.position, body.orientation, std::move(tags), name});
    }
    if (is_rock && !entity.has_failed() && thwack::is_spent(thwack::worn(body.asteroid)))
        entity.warn("one hit would destroy it, by leaving its radius under 40 % of originalRadius");
    if (is_rock) parsed.groups.push_back({name, Kind::asteroid, {body}});
    body.asteroid = thwack::make_asteroid(oil_radius);
    if (is_oil) parsed.groups.push_back({name, Kind::oil_blob, {body}});

    if (field) add_field(parsed, name, entity.inner(*field, "AsteroidField"));
    if (field && body.position != Vec3<T>(0) && body.position != parsed.groups.back().field->spec.shell_center)
        entity.warn("its Transform6DOF does not move its AsteroidField, which is laid out about the origin unless its "
                    "shellCenter moves it");
}

/// Why a top-level member is no entity: it is a setting, such as "version": 2, or part of one. Empty for an entity.
inline std::string why_not_entity(const std::string& name, const Json& value) {
    if (!value.is_structured()) return "it is not an object";
    if (value.contains("components")) return {};
    if (value.is_array() ? name == "tags" : is_near_miss(name, "components"))
        return R"(the entity's name is missing; write {"Name": {"tags": [...], "components": {...}}})";
    const auto is_object = [](const Json& member) { return member.is_object(); };
    if (value.is_array() || value.contains("tags") || std::any_of(value.begin(), value.end(), is_object)) return {};
    const std::string_view known = component_like(name);
    if (known.empty()) return {};
    return R"(a component belongs in an entity; write {"Name": {"components": {)" + display_name(known) + ": {...}}}}";
}

template <Scalar T>
Result<ParsedScene<T>> parse_scene(const Result<std::string>& json) {
    if (!json) return json.error();
    ParsedScene<T> parsed;
    const auto visit = [&](const std::string& name, const Json& value) {
        const std::string why = why_not_entity(name, value);
        if (why.empty()) add_entity(parsed, name, value);
        if (!why.empty()) parsed.diagnostics.warn(display_name(name) + ": it is ignored, because " + why);
        return parsed.diagnostics.error;
    };
    Result<Json> names = Parser(*json, visit, list_names).run("scene");
    if (!names) return names.error();
    parsed.names = std::move(*names);
    return parsed;
}

} // namespace thwack::detail::inline THWACK_ISA
