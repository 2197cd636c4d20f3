// Reads a scene, and lays out its fields around its tagged entities.
#pragma once

#include "thwack/core/result.hpp"
#include "thwack/field/sample.hpp"
#include "thwack/scene/draft.hpp"
#include "thwack/scene/scene.hpp"
#include "thwack/scene/text.hpp"

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thwack::detail::inline THWACK_ISA {

/// `name`, with as many underscores after it as it takes to be no entity's.
[[nodiscard]] inline std::string unused_name(std::string name, const NameSet& names) {
    while (names.contains(name)) name += '_';
    return name;
}

/// How a message about a field starts.
template <Scalar T>
[[nodiscard]] std::string where_is(const BasicSceneField<T>& field) {
    return display_name(field.name) + ": AsteroidField: ";
}

/// What the names of a field's rocks start with; a slot's number follows. No two fields have the same.
template <Scalar T>
[[nodiscard]] std::string name_prefix(const Draft<T>& draft, std::size_t field) {
    constexpr std::size_t longest = 100; // Each rock holds a copy.
    const std::string& name = draft.scene.fields[field].name;
    return (name.size() <= longest ? name : unused_name("Field" + text_of(field), draft.names)) + ".";
}

/// Warns of an avoided tag that no entity has, if the file asks for it or has a near miss of it.
template <Scalar T>
void warn_of_unmatched_tags(Draft<T>& draft) {
    std::size_t comparisons = 0;
    const auto near_miss_of = [&](const std::string& wanted) -> std::string {
        for (const auto& [tag, entities] : draft.by_tag) {
            if (++comparisons > 100'000) break; // This is a courtesy, and must not make a large scene slow.
            if (is_near_miss(tag, wanted))
                return display_name(draft.tagged[entities[0]].name) + " has " + display_name(tag);
        }
        return {};
    };
    for (std::size_t i = 0; i < draft.scene.fields.size(); ++i) {
        const BasicSceneField<T>& field = draft.scene.fields[i];
        for (const std::string& wanted : field.spec.avoid_tags) {
            if (draft.findings.warnings.size() > Findings::most_warnings) return;
            if (draft.by_tag.contains(wanted)) continue;
            const std::string instead = near_miss_of(wanted);
            if (instead.empty() && !draft.gives_avoid_tags[i]) continue;
            add_warning(draft.findings, where_is(field) + "it avoids the tag " + display_name(wanted) + ", but " +
                                            (instead.empty() ? "no entity has it" : instead));
        }
    }
}

/// For each field, the exclusions that its `avoid_tags` add, in the file's order.
template <Scalar T>
[[nodiscard]] Result<std::vector<std::vector<Sphere>>> avoided_spheres(Draft<T>& draft) {
    constexpr std::size_t most_matches = 1'000'000; // They go with fields times entities, not with the file's size.
    std::size_t matches = 0;
    std::vector<std::vector<Sphere>> spheres;
    for (const BasicSceneField<T>& field : draft.scene.fields) {
        const std::string where = where_is(field);
        std::vector<std::size_t> avoided;
        for (const std::string& tag : field.spec.avoid_tags) {
            const auto found = draft.by_tag.find(tag);
            if (found == draft.by_tag.end()) continue;
            matches += found->second.size();
            if (matches > most_matches) {
                return Error{where + "avoidTags, summed over the scene, must match at most 1,000,000 entities"};
            }
            avoided.insert(avoided.end(), found->second.begin(), found->second.end());
        }
        std::sort(avoided.begin(), avoided.end());
        avoided.erase(std::unique(avoided.begin(), avoided.end()), avoided.end());

        spheres.emplace_back();
        for (const std::size_t index : avoided) {
            const TaggedEntity<T>& entity = draft.tagged[index];
            if (entity.position) {
                spheres.back().push_back(rounded(BasicSphere<T>{*entity.position, field.spec.avoid_radius}));
            } else {
                add_warning(draft.findings, where + display_name(entity.name) + " has no Transform6DOF to avoid");
            }
        }
    }
    return spheres;
}

/// Moves what was placed by hand into a scene's list, a run at a time, as the fields between the runs are laid out.
template <std::movable Item>
class PlacedItems {
public:
    explicit PlacedItems(std::vector<Item>& list) : placed_(std::exchange(list, {})), list_(&list) {}

    /// Returns the list's new size.
    std::size_t move_up_to(std::size_t end) {
        for (; next_ < smaller(end, placed_.size()); ++next_) list_->push_back(std::move(placed_[next_]));
        return list_->size();
    }

    void move_the_rest() { move_up_to(placed_.size()); }

private:
    std::vector<Item> placed_;
    std::vector<Item>* list_;
    std::size_t next_ = 0;
};

template <Scalar T>
[[nodiscard]] Result<BasicScene<T>> laid_out(Draft<T> draft, const BasicSceneOptions<T>& options) {
    const auto avoided = avoided_spheres(draft);
    if (!avoided) return avoided.error();
    warn_of_unmatched_tags(draft);

    BasicScene<T>& scene = draft.scene;
    PlacedItems rocks(scene.rocks);
    PlacedItems oil_blobs(scene.oil_blobs);
    std::int64_t slots_before = 0;
    for (std::size_t i = 0; i < scene.fields.size(); ++i) {
        BasicSceneField<T>& field = scene.fields[i];
        field.spec.stretch = options.stretch;
        BasicFieldSpec<T> spec = field.spec;
        if (options.on_progress) {
            spec.on_progress = [&](std::int64_t done) { options.on_progress(slots_before + done, draft.slot_count); };
        }
        Result<BasicField<T>> laid = lay_out(spec, (*avoided)[i]);
        if (!laid) return Error{where_is(field) + laid.error().message};
        slots_before += spec.count;

        field.first = spec.kind == Kind::asteroid ? rocks.move_up_to(field.first) : oil_blobs.move_up_to(field.first);
        field.placed = laid->rocks.size();
        field.dropped = std::move(laid->dropped);
        field.exclusions = std::move(laid->exclusions);
        const std::string prefix = name_prefix(draft, i);
        for (const BasicFieldRock<T>& rock : laid->rocks) {
            std::string name = unused_name(prefix + text_of(rock.slot), draft.names);
            if (spec.kind == Kind::asteroid) {
                scene.rocks.push_back({rock, std::move(name)});
            } else {
                scene.oil_blobs.push_back(oil_blob_of(rock, rock.asteroid.radius, std::move(name)));
            }
        }
    }
    rocks.move_the_rest();
    oil_blobs.move_the_rest();
    scene.warnings = std::move(draft.findings.warnings);
    return std::move(scene);
}

} // namespace thwack::detail::inline THWACK_ISA

namespace thwack::inline THWACK_ISA {

/// Reads a scene file's bytes, in UTF-8 or UTF-16, and lays out every `AsteroidField` in it.
/// An error names the entity and the prop, or the line and the column.
template <Scalar T = float>
[[nodiscard]] Result<BasicScene<T>> read_scene(std::string_view text, const BasicSceneOptions<T>& options = {}) {
    const Result<std::string> json = detail::strict_json(text);
    if (!json) return json.error();
    Result<detail::Draft<T>> draft = detail::draft_of<T>(*json);
    if (!draft) return draft.error();
    return detail::laid_out(std::move(*draft), options);
}

} // namespace thwack::inline THWACK_ISA
