// Reads a scene and lays out its fields, or bakes one.
#pragma once

#include "thwack/scene/detail/layout.hpp"
#include "thwack/scene/saves.hpp"

namespace thwack {
namespace detail::inline THWACK_ISA {

/// Refuses a scene whose rocks might not fit in a scene file, before any time is spent on laying them out.
template <Scalar T>
std::optional<Error> baked_size_error(const ParsedScene<T>& parsed) {
    constexpr std::size_t rock_bytes = 900; // This allows 23 characters for each of a rock's 21 numbers.
    std::size_t n = 0;
    std::uint64_t bytes = 0;
    for (const Group<T>& group : parsed.groups) {
        if (!group.field) continue;
        const auto name = Json(rock_name_prefix(group.name, n++, parsed.names)).dump(-1, ' ', /*ensure_ascii=*/true);
        bytes += static_cast<std::uint64_t>(group.field->spec.count) * (rock_bytes + name.size());
    }
    if (bytes <= most_file_bytes) return std::nullopt;
    return Error{"a baked scene may be at most 256 MiB, or a count of about 290,000, but count is " +
                 text_of(parsed.slot_count)};
}

/// Copies a valid scene token by token, with a line for each component, and replaces each field with its rocks. Parsing
/// and dumping an `ordered_json` would lose the digits of numbers, and take quadratic time.
template <Scalar T>
class Baker {
public:
    explicit Baker(const BasicScene<T>& scene) noexcept : scene_(&scene) {}

    Result<std::string> run(std::string_view json) && {
        copy(json);
        if (out_.size() < most_file_bytes) return std::move(out_ += '\n');
        return Error{"a scene may be at most 256 MiB, but this one would be more once it is baked"};
    }

private:
    using Ordered = nlohmann::ordered_json;

    /// The depth is 1 in the scene, 2 in an entity and 3 in its components.
    [[nodiscard]] std::size_t depth() const noexcept { return openers_.size(); }
    [[nodiscard]] bool has_items() const noexcept { return out_.back() != '{' && out_.back() != '['; }

    void copy(std::string_view json) {
        while (!json.empty()) {
            const std::string_view token = take_token(json);
            if (is_blank(token) || token == "," || token == ":") continue;
            const bool is_key_or_end = openers_.ends_with('{') && !out_.ends_with(": ");
            // An `AsteroidField` is copied like any other component, and erased when what follows it arrives.
            if (is_key_or_end && depth() == 3 && erase_from_ != 0) out_.resize(std::exchange(erase_from_, 0));
            if (token == "}" || token == "]") {
                write_end(token);
            } else if (is_key_or_end) {
                write_key(token);
            } else {
                out_.append(openers_.ends_with('[') && has_items() ? ", " : "").append(token);
                if (token == "{" || token == "[") openers_ += token;
            }
        }
    }

    /// Starts a new line, or only adds a space when inside a component or an array.
    void write_gap(std::size_t indent) {
        const bool is_inline = depth() > 3 || openers_.find('[') != npos;
        out_.append(1, is_inline ? ' ' : '\n').append(is_inline ? 0 : 2 * indent, ' ');
    }

    void write_key(std::string_view token) {
        const bool has_escape = token.find('\\') != npos;
        const std::string decoded = has_escape ? Json::parse(token).get<std::string>() : "";
        const std::string_view key = has_escape ? decoded : token.substr(1, token.size() - 2);
        if (depth() == 1) has_field_ = next_field_ < scene_->fields.size() && key == scene_->fields[next_field_].name;
        if (depth() <= 2) in_components_ = depth() == 2 && key == "components";
        if (depth() == 3 && in_components_ && key == "AsteroidField") erase_from_ = out_.size();
        if (has_items()) out_ += ',';
        write_gap(depth());
        out_.append(token).append(": ");
    }

    void write_end(std::string_view token) {
        if (token == "}" && has_items()) write_gap(depth() - 1);
        out_ += token;
        openers_.pop_back();
        if (depth() != 1 || !std::exchange(has_field_, false)) return;
        const BasicSceneField<T>& field = scene_->fields[next_field_++];
        for (std::size_t i = field.first; i < field.first + field.placed; ++i) {
            if (field.spec.kind == Kind::asteroid) {
                write_entity(scene_->rocks[i], kind_tags[0], "Asteroid", scene_->rocks[i].asteroid);
            } else {
                write_entity(scene_->oil_blobs[i], kind_tags[1], "OilBlob", {{"radius", scene_->oil_blobs[i].radius}});
            }
        }
    }

    /// Each number is written as the double that it equals, so it reads back exactly in either precision.
    void write_entity(const auto& rock, std::string_view tag, const char* component, const Ordered& size) {
        const Vec3<T>&p = rock.position, &v = rock.velocity, &w = rock.spin;
        const Quat<T>& q = rock.orientation;
        const Ordered components{
            {"Transform6DOF", {{"x", p.x}, {"y", p.y}, {"z", p.z}, {"qx", q.x}, {"qy", q.y}, {"qz", q.z}, {"qw", q.w}}},
            {"Velocity6DOF", {{"vx", v.x}, {"vy", v.y}, {"vz", v.z}, {"wx", w.x}, {"wy", w.y}, {"wz", w.z}}},
            {"Renderable", {{"shape", tag}, {"meshSeed", rock.mesh_seed}}},
            {component, size}};
        copy(Json(rock.name).dump(-1, ' ', /*ensure_ascii=*/true) + R"(: {"tags": [")" + std::string(tag) +
             R"("], "components": )" + components.dump() + "}");
    }

    const BasicScene<T>* scene_;
    std::string out_;
    std::string openers_;        ///< The bracket of each open object or array, outermost first.
    std::size_t next_field_ = 0; ///< The first of the scene's fields whose rocks are not written yet.
    std::size_t erase_from_ = 0; ///< Where the `AsteroidField` being copied starts in `out_`, or 0 if there is none.
    bool has_field_ = false;     ///< Whether the entity being copied has that next field.
    bool in_components_ = false; ///< Whether the entity's latest key was "components".
};

} // namespace detail::inline THWACK_ISA

/// Reads a scene file's bytes, in UTF-8 or UTF-16, and lays out every `AsteroidField` clear of the other rocks and oil.
/// An error names the entity and the prop, or the line and the column.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<BasicScene<T>> read_scene(std::string_view text,
                                                          const BasicSceneOptions<T>& options = {}) {
    auto parsed = detail::parse_scene<T>(detail::strict_json(text, "scene"));
    return parsed ? detail::lay_out_scene(*parsed, options) : parsed.error();
}

/// Returns the scene as strict JSON in UTF-8, with each `AsteroidField` removed and its rocks written after its entity.
/// Everything else but comments and white space is kept, in order. The result reads back to the same rocks.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<std::string> bake_scene(std::string_view text,
                                                        const BasicSceneOptions<T>& options = {}) {
    const Result<std::string> json = detail::strict_json(text, "scene");
    auto parsed = detail::parse_scene<T>(json);
    if (!parsed) return parsed.error();
    if (auto error = detail::baked_size_error(*parsed)) return *error;
    const Result<BasicScene<T>> scene = detail::lay_out_scene(*parsed, options);
    return scene ? detail::Baker<T>(*scene).run(*json) : scene.error();
}

} // namespace thwack
