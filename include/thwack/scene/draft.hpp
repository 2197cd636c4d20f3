// Reads and checks every entity of a scene before any field is laid out, so that a bad file costs little.
#pragma once

#include "thwack/asteroid/asteroid.hpp"
#include "thwack/scene/asteroid_json.hpp"
#include "thwack/scene/components.hpp"
#include "thwack/scene/parse.hpp"
#include "thwack/scene/parts.hpp"
#include "thwack/scene/scene.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thwack::detail {

/// An entity that a field may have to avoid.
template <Scalar T>
struct TaggedEntity {
    std::string name;
    std::optional<Vec3<T>> position;
};

template <Scalar T>
struct Draft {
    BasicScene<T> scene; ///< Only what is placed by hand. A field's `first` counts the placed ones before it.
    NameSet names;
    std::vector<TaggedEntity<T>> tagged;
    std::map<std::string, std::vector<std::size_t>> by_tag; ///< Indices into `tagged`.
    std::vector<bool> gives_avoid_tags;                     ///< For each field, whether they are not just the default.
    std::int64_t slot_count = 0;                            ///< Over all fields.
    std::int64_t tries = 0;
    Findings findings;
};

/// The components of one entity that thwack reads. Each is null where it is missing.
struct Components {
    const Json *transform, *velocity, *renderable, *asteroid, *oil_blob, *field;
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// The component that a name is, or is a near miss of. Empty if there is none.
[[nodiscard]] inline std::string_view component_like(std::string_view name) {
    const std::string_view nearest = nearest_name(name, component_names);
    return is_near_miss(name, nearest) ? nearest : std::string_view();
}

[[nodiscard]] inline Components components_of(Props& entity) {
    const Json* const object = entity.find("components");
    if (object == nullptr) return {};
    Props props = entity.inner(*object, "components");
    const Components found{props.find("Transform6DOF"), props.find("Velocity6DOF"), props.find("Renderable"),
                           props.find("Asteroid"),      props.find("OilBlob"),      props.find("AsteroidField")};
    props.for_each_unknown([&](const std::string& key, const Json&, std::string_view nearest) {
        if (is_near_miss(key, nearest)) {
            props.warn_of_unknown(key, nearest);
        } else if (run_together(key) == "tags") {
            entity.warn(display_name(key) + " is ignored, because tags belong beside \"components\", not inside it");
        }
    });
    return found;
}

/// Warns of what an entity holds beside its tags and components, where that was probably meant to be read.
inline void warn_of_misplaced(const Props& entity) {
    entity.for_each_unknown([&](const std::string& key, const Json& value, std::string_view nearest) {
        if (is_near_miss(key, nearest)) return entity.warn_of_unknown(key, nearest);
        if (value.contains("components")) {
            return entity.warn(display_name(key) + " is ignored, because entities belong at the top of a scene");
        }
        const std::string_view component = component_like(key);
        if (component.empty() || (component != key && !value.is_object())) return;
        entity.warn(display_name(key) + " is ignored, because it is not inside \"components\"" +
                    (component == key ? "" : "; the nearest name is " + display_name(component)));
    });
}

/// Why a key at the top of a scene is a piece of an entity and not a whole one. Empty if it may be a whole one.
[[nodiscard]] inline std::string missing_level(const std::string& name, const Json& value) {
    if (value.contains("components")) return {};
    if (value.is_array() ? name == "tags" : is_near_miss(name, "components")) {
        return R"(the entity's name is missing; write {"Name": {"tags": [...], "components": {...}}})";
    }
    const auto is_object = [](const Json& member) { return member.is_object(); }; // No prop is one.
    if (value.is_array() || value.contains("tags") || std::any_of(value.begin(), value.end(), is_object)) return {};
    const std::string_view component = component_like(name);
    if (component.empty()) return {};
    return R"(a component belongs in an entity; write {"Name": {"components": {)" + display_name(component) +
           ": {...}}}}";
}

/// Whether an entity is a hazard of one kind, which takes the component, the tag and a position.
[[nodiscard]] inline bool is_hazard(const Props& entity, const Components& found, const std::vector<std::string>& tags,
                                    Kind kind) {
    const bool is_rock = kind == Kind::asteroid;
    const std::string component = is_rock ? "Asteroid" : "OilBlob";
    const std::string tag = is_rock ? "asteroid" : "oil-blob";
    const bool has_component = (is_rock ? found.asteroid : found.oil_blob) != nullptr;
    const bool has_tag = std::any_of(tags.begin(), tags.end(),
                                     [&](const std::string& each) { return run_together(each) == run_together(tag); });
    if (has_component && found.transform == nullptr) {
        entity.fail("its " + component + " needs a Transform6DOF");
    } else if (has_component && !has_tag) {
        entity.warn("its " + component + " collides with nothing, because it lacks the \"" + tag + "\" tag");
    } else if (has_tag && !has_component) {
        entity.warn("it collides with nothing, because it has the \"" + tag + "\" tag but no " + component);
    }
    return has_component && has_tag;
}

template <Scalar T>
[[nodiscard]] BasicOilBlob<T> oil_blob_of(const BasicFieldRock<T>& body, T radius, std::string name) {
    return {body.position, body.orientation, body.velocity, body.spin, radius, body.mesh_seed, std::move(name)};
}

template <Scalar T>
void add_field(Draft<T>& draft, const std::string& name, Props props) {
    BasicSceneField<T> field{.name = name, .spec = field_spec_from<T>(props)};
    field.first = field.spec.kind == Kind::asteroid ? draft.scene.rocks.size() : draft.scene.oil_blobs.size();
    draft.slot_count += field.spec.count;
    draft.tries += field.spec.count * field.spec.max_attempts;
    if (draft.slot_count > most_field_slots) {
        props.fail("count, summed over the scene, must be at most 10,000,000, but is " + text_of(draft.slot_count));
    } else if (draft.tries > most_tries) {
        props.fail("count times maxAttempts, summed over the scene, must be at most 1,000,000,000, but is " +
                   text_of(draft.tries));
    }
    draft.gives_avoid_tags.push_back(props.find("avoidTags") != nullptr);
    draft.scene.fields.push_back(std::move(field));
}

template <Scalar T>
void add_entity(Draft<T>& draft, const std::string& name, Props entity) {
    std::vector<std::string> tags;
    entity.read_tags("tags", tags);
    const Components found = components_of(entity);
    warn_of_misplaced(entity);

    BasicFieldRock<T> body;
    T oil_radius = BasicOilBlob<T>{}.radius;
    if (found.transform) read_transform(entity.inner(*found.transform, "Transform6DOF"), body);
    if (found.asteroid) body.asteroid = asteroid_from<T>(entity.inner(*found.asteroid, "Asteroid"));
    if (found.oil_blob) {
        Props props = entity.inner(*found.oil_blob, "OilBlob");
        props.read("radius", oil_radius, From::above_zero);
        props.warn_of_unknown();
    }

    for (const std::string& tag : tags) draft.by_tag[tag].push_back(draft.tagged.size());
    if (!tags.empty()) draft.tagged.push_back({name, found.transform ? std::optional(body.position) : std::nullopt});

    const bool is_rock = is_hazard(entity, found, tags, Kind::asteroid);
    const bool is_oil = is_hazard(entity, found, tags, Kind::oil_blob);
    if (is_rock || is_oil) {
        if (found.velocity) read_velocity(entity.inner(*found.velocity, "Velocity6DOF"), body);
        if (found.renderable) body.mesh_seed = mesh_seed_from(*found.renderable, entity);
    } else if (found.transform) {
        draft.scene.entities.push_back({body.position, body.orientation, std::move(tags), name});
    }
    if (is_rock) draft.scene.rocks.push_back({body, name});
    if (is_oil) draft.scene.oil_blobs.push_back(oil_blob_of(body, oil_radius, name));
    if (is_rock && !entity.has_failed() && thwack::is_spent(thwack::worn(body.asteroid))) {
        entity.warn("one hit would destroy it, by leaving its radius under 40 % of originalRadius");
    }

    if (found.field) add_field(draft, name, entity.inner(*found.field, "AsteroidField"));
    if (found.field && body.position != Vec3<T>(0, 0, 0)) {
        entity.warn("its AsteroidField is laid out about the origin, not about its Transform6DOF");
    }
}

/// Reads strict JSON.
template <Scalar T>
[[nodiscard]] Result<Draft<T>> draft_of(std::string_view json) {
    Draft<T> draft;
    const auto visit = [&](const std::string& name, const Json& value) {
        if (!value.is_structured()) { // Such as "version": 2.
            add_warning(draft.findings, display_name(name) + ": it is not an object, so it is ignored");
        } else if (const std::string fault = missing_level(name, value); fault.empty()) {
            add_entity(draft, name, {value, display_name(name), draft.findings});
        } else {
            add_warning(draft.findings, display_name(name) + ": it is ignored, because " + fault);
        }
        return !draft.findings.error;
    };
    if (auto error = EntityParser(json, draft.names, visit).run()) return std::move(*error);
    if (draft.findings.error) return std::move(*draft.findings.error);
    return draft;
}

} // namespace thwack::detail::inline THWACK_ISA
