// Lays out a scene's fields, each clear of its tagged entities and of the rocks and oil that come before it.
#pragma once

#include "thwack/field/detail/lay_out.hpp"
#include "thwack/scene/detail/entities.hpp"

namespace thwack::detail::inline THWACK_ISA {

// Each of these is summed over a scene, and grows as fields times entities, so the file's size does not bound it.
inline constexpr std::size_t most_tag_matches = 1'000'000;
inline constexpr std::int64_t most_avoided_rocks = 10'000'000;
inline constexpr std::size_t most_group_pairs = 1'000'000'000;
inline constexpr std::size_t most_hint_comparisons = 100'000; ///< Past this, a message has no hint.

/// Why no entity has an avoided tag. A scene need not have a player, so the default tag needs a near miss too.
template <Scalar T>
std::string tag_hint(const ParsedScene<T>& parsed, const std::string& tag, bool is_default, std::size_t& comparisons) {
    std::string hint = is_default ? "" : "no entity has it";
    for (const auto& [other, entities] : parsed.by_tag) {
        if (++comparisons > most_hint_comparisons) break;
        if (is_near_miss(other, tag))
            hint = display_name(parsed.tagged[entities[0]].first) + " has " + display_name(other);
    }
    return hint;
}

/// Gives each field an exclusion around every entity that has one of its `avoid_tags`, in the file's order.
template <Scalar T>
std::optional<Error> find_avoided_entities(ParsedScene<T>& parsed) {
    std::size_t matches = 0, comparisons = 0;
    for (Group<T>& group : parsed.groups) {
        if (!group.field) continue;
        const BasicFieldSpec<T>& spec = group.field->spec;
        const auto warn = [&](const std::string& why) { parsed.diagnostics.warn(group.where() + why); };
        std::set<std::size_t> avoided;
        for (const std::string& tag : spec.avoid_tags) {
            if (const auto found = parsed.by_tag.find(canonical_word(tag)); found != parsed.by_tag.end()) {
                matches += found->second.size();
                if (matches > most_tag_matches)
                    return Error{group.where() + "avoidTags, over the scene, must match at most 1,000,000 entities"};
                avoided.insert(found->second.begin(), found->second.end());
            } else if (const auto hint = tag_hint(parsed, tag, !group.has_avoid_tags, comparisons); !hint.empty()) {
                warn("it avoids the tag " + display_name(tag) + ", but " + hint);
            }
        }
        for (const std::size_t index : avoided) {
            const auto& [name, position] = parsed.tagged[index];
            if (!position) warn(display_name(name) + " has no Transform6DOF to avoid");
            if (position) group.avoided_entities.push_back(rounded(BasicSphere<T>{*position, spec.avoid_radius}));
        }
    }
    return std::nullopt;
}

/// Gives each field the groups that its `avoidFields` name.
template <Scalar T>
std::optional<Error> find_named_groups(ParsedScene<T>& parsed) {
    std::vector<Group<T>>& groups = parsed.groups;
    std::map<std::string_view, std::vector<std::size_t>> by_name;
    for (std::size_t i = 0; i < groups.size(); ++i) by_name[groups[i].name].push_back(i);
    for (Group<T>& group : groups) {
        if (!group.avoid_fields) continue;
        for (const std::string& name : *group.avoid_fields) {
            const std::string start = group.where() + "avoidFields names " + display_name(name);
            if (name == group.name) return Error{start + ", the field's own entity"};
            if (!parsed.names.contains(name)) {
                const auto is_near = [&](const Group<T>& other) { return is_near_miss(name, other.name); };
                const auto other = std::find_if(groups.begin(), groups.end(), is_near);
                return Error{start + ", but no entity has that name" +
                             (other == groups.end() ? "" : "; the nearest name is " + display_name(other->name))};
            }
            if (by_name[name].empty()) parsed.diagnostics.warn(start + ", which has no field, rock or oil to avoid");
            for (const std::size_t i : by_name[name]) group.avoided_groups.push_back(i);
        }
    }
    return std::nullopt;
}

/// The order of laying out: what is placed by hand, then fields by larger `max_radius`, then by name. The groups that a
/// field names go before it, by a depth-first search with its own stack, since a chain may be as long as the file.
template <Scalar T>
Result<std::vector<std::size_t>> order_groups(const std::vector<Group<T>>& groups) {
    const auto rank = [&](std::size_t i) {
        const float radius = groups[i].field ? nearest_float(groups[i].field->spec.max_radius) : 0;
        return std::tuple(groups[i].field != nullptr, -radius, std::string_view(groups[i].name));
    };
    std::vector<std::size_t> order, stack, all(groups.size());
    const auto push_in_order = [&](std::vector<std::size_t> next) {
        std::sort(next.begin(), next.end(), [&](std::size_t a, std::size_t b) { return rank(a) < rank(b); });
        stack.insert(stack.end(), next.rbegin(), next.rend());
    };
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = i;
    push_in_order(std::move(all));

    enum class State : std::uint8_t { unseen, open, done };
    for (std::vector<State> states(groups.size()); !stack.empty();) {
        const std::size_t i = stack.back();
        if (states[i] != State::unseen) {
            if (std::exchange(states[i], State::done) == State::open) order.push_back(i);
            stack.pop_back();
            continue;
        }
        states[i] = State::open;
        for (const std::size_t next : groups[i].avoided_groups) {
            if (states[next] != State::open) continue;
            return Error{groups[i].where() + "avoidFields makes a cycle through " + display_name(groups[next].name)};
        }
        push_in_order(groups[i].avoided_groups);
    }
    return order;
}

/// A sphere around all that a group can hold, and its gap. It is padded far beyond any rounding in a layout.
template <Scalar T>
BasicSphere<double> group_bounds(const Group<T>& group, bool is_stretched) {
    constexpr double padding = 1e-4; // Of a length. A layout's margins are below 1e-5.
    const auto padded = [](const Vec3d& center, double radius) {
        return BasicSphere<double>{center, radius + padding * (radius + length(center))};
    };
    if (!group.field)
        return padded(Vec3d(group.rocks[0].position), length(Vec3d(group.rocks[0].asteroid.half_extents)));
    const BasicFieldSpec<T>& spec = group.field->spec;
    const T shell = (spec.shell_inner + static_cast<T>(thickness_of(spec))) * larger(spec.vertical_squash, 1);
    const auto corner = static_cast<T>(is_stretched ? 2 * most_stretch : 3); // The built-in factors add up to 3.
    return padded(Vec3d(spec.shell_center), to_double(shell + spec.max_radius * corner + spec.gap));
}

/// Gives each field with no `avoidFields` every earlier group that it can reach, and checks the limits on avoiding.
template <Scalar T>
std::optional<Error> find_earlier(std::vector<Group<T>>& groups, std::span<const std::size_t> order, bool stretches) {
    std::vector<BasicSphere<double>> bounds;
    std::size_t pairs = 0;
    std::int64_t rocks = 0;
    for (const std::size_t i : order) {
        Group<T>& group = groups[i];
        const BasicSphere<double> own = group_bounds(group, stretches);
        const std::size_t earlier = group.field && !group.avoid_fields ? bounds.size() : 0;
        for (std::size_t k = 0; k < earlier; ++k) {
            if (length(own.center - bounds[k].center) <= own.radius + bounds[k].radius)
                group.avoided_groups.push_back(order[k]);
        }
        bounds.push_back(own);
        for (const std::size_t k : group.avoided_groups)
            rocks += groups[k].field ? larger(groups[k].field->spec.count, 1) : 1;
        pairs += earlier;
        if (pairs > most_group_pairs || rocks > most_avoided_rocks)
            return Error{group.where() + "a scene's fields may avoid at most 10,000,000 rocks and blobs in all, and "
                                         "consider 1,000,000,000 entities; name fewer in avoidFields"};
    }
    return std::nullopt;
}

/// Makes obstacles of a group's rocks, or exclusions of its blobs.
template <Scalar T>
void keep_clear_of(BasicFieldSpec<T>& spec, const Group<T>& group) {
    for (const BasicFieldRock<T>& rock : group.rocks) {
        if (group.kind == Kind::asteroid) {
            spec.obstacles.push_back({rock.position, rock.asteroid.half_extents, rock.orientation});
        } else {
            const float radius = float_sum(nearest_float(rock.asteroid.radius), nearest_float(spec.gap));
            spec.exclusions.push_back({rock.position, static_cast<T>(radius)});
        }
    }
}

/// Adds underscores to a name until no entity has it.
inline std::string unused_name(std::string name, const Json& names) {
    while (names.contains(name)) name += '_';
    return name;
}

/// What comes before the slot number in the names of a field's rocks. It is unique to the field, which is the `n`th.
inline std::string rock_name_prefix(const std::string& name, std::size_t n, const Json& names) {
    constexpr std::size_t longest = 100; // Every rock holds a copy, so a longer name is replaced.
    return (name.size() <= longest ? name : unused_name("Field" + text_of(n), names)) + ".";
}

/// Finishes the scene, and moves it out of `parsed`.
template <Scalar T>
Result<BasicScene<T>> lay_out_scene(ParsedScene<T>& parsed, const BasicSceneOptions<T>& options) {
    if (auto error = find_avoided_entities(parsed)) return *error;
    if (auto error = find_named_groups(parsed)) return *error;
    const Result<std::vector<std::size_t>> order = order_groups(parsed.groups);
    if (!order) return order.error();
    if (auto error = find_earlier(parsed.groups, *order, options.stretch != nullptr)) return *error;

    BasicScene<T>& scene = parsed.scene;
    std::int64_t slots_before = 0;
    const auto report = [&](std::int64_t done) { options.on_progress(slots_before + done, parsed.slot_count); };
    for (const std::size_t i : *order) {
        Group<T>& group = parsed.groups[i];
        if (!group.field) continue;
        BasicSceneField<T>& field = *group.field;
        for (const std::size_t other : group.avoided_groups) keep_clear_of(field.spec, parsed.groups[other]);
        field.spec.stretch = options.stretch;
        if (options.on_progress) field.spec.on_progress = report;
        Result<BasicField<T>> sampled = FieldLayout<T>(field.spec, group.avoided_entities).run();
        field.spec.on_progress = nullptr; // It refers to locals, and the spec is returned.
        if (!sampled) return Error{group.where() + sampled.error().message};
        slots_before += field.spec.count;
        group.rocks = std::move(sampled->rocks);
        field.placed = group.rocks.size();
        field.dropped = std::move(sampled->dropped);
        field.exclusions = std::move(sampled->exclusions);
    }

    for (Group<T>& group : parsed.groups) {
        const bool is_oil = group.kind == Kind::oil_blob;
        std::string prefix;
        if (group.field) {
            prefix = rock_name_prefix(group.name, scene.fields.size(), parsed.names);
            group.field->first = is_oil ? scene.oil_blobs.size() : scene.rocks.size();
            scene.fields.push_back(std::move(*group.field));
        }
        for (const BasicFieldRock<T>& rock : std::exchange(group.rocks, {})) {
            std::string name = group.field ? unused_name(prefix + text_of(rock.slot), parsed.names) : group.name;
            if (is_oil) {
                scene.oil_blobs.push_back({rock.position, rock.orientation, rock.velocity, rock.spin,
                                           rock.asteroid.radius, rock.mesh_seed, std::move(name)});
            } else {
                scene.rocks.push_back({rock, std::move(name)});
            }
        }
    }
    scene.warnings = std::move(parsed.diagnostics.warnings);
    return std::move(scene);
}

} // namespace thwack::detail::inline THWACK_ISA
