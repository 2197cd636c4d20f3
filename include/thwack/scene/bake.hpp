// Writes a scene back with each field replaced by its rocks, for an engine that cannot lay fields out.
#pragma once

#include "thwack/core/result.hpp"
#include "thwack/scene/asteroid_json.hpp"
#include "thwack/scene/read.hpp"
#include "thwack/scene/writer.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace thwack::detail::inline THWACK_ISA {

/// Each float is written as the double that it equals, so that it reads back exactly in either precision.
template <Scalar T>
void write_component(JsonWriter& out, std::string_view name, std::span<const std::pair<const char*, T>> numbers) {
    out.key(name);
    out.enter('{');
    for (const auto& [prop, number] : numbers) {
        out.key(prop);
        out.value(text_of(static_cast<double>(number)));
    }
    out.leave();
}

template <class H, class T>
concept Hazard = std::same_as<H, BasicSceneRock<T>> || std::same_as<H, BasicOilBlob<T>>;

template <Scalar T, Hazard<T> H>
void write_hazard(JsonWriter& out, const H& hazard) {
    constexpr bool is_rock = std::same_as<H, BasicSceneRock<T>>;
    const std::string tag = json_string(is_rock ? "asteroid" : "oil-blob");
    const auto component = [&](std::string_view name, std::initializer_list<std::pair<const char*, T>> numbers) {
        write_component<T>(out, name, {numbers.begin(), numbers.size()});
    };
    const Vec3<T>& p = hazard.position;
    const Quat<T>& q = hazard.orientation;
    const Vec3<T>& v = hazard.velocity;
    const Vec3<T>& w = hazard.spin;

    out.key(hazard.name);
    out.enter('{');
    out.key("tags");
    out.value("[" + tag + "]");
    out.key("components");
    out.enter('{');
    component("Transform6DOF",
              {{"x", p.x}, {"y", p.y}, {"z", p.z}, {"qx", q.x}, {"qy", q.y}, {"qz", q.z}, {"qw", q.w}});
    component("Velocity6DOF", {{"vx", v.x}, {"vy", v.y}, {"vz", v.z}, {"wx", w.x}, {"wy", w.y}, {"wz", w.z}});
    out.key("Renderable");
    out.value("{ \"shape\": " + tag + ", \"meshSeed\": " + text_of(hazard.mesh_seed) + " }");
    if constexpr (is_rock) {
        write_component<T>(out, "Asteroid", named_numbers(hazard.asteroid));
    } else {
        component("OilBlob", {{"radius", hazard.radius}});
    }
    out.leave();
    out.leave();
}

/// Copies a scene that has been read, token by token, so that keys keep their order and numbers their digits.
template <Scalar T>
class Baker final : public Json::json_sax_t {
public:
    explicit Baker(const BasicScene<T>& scene) noexcept : scene_(&scene) {}

    [[nodiscard]] Result<std::string> run(std::string_view json) && {
        Json::sax_parse(json.data(), json.data() + json.size(), static_cast<Json::json_sax_t*>(this));
        if (!has_room()) return Error{"a scene may be at most 256 MiB, but this one would be more once it is baked"};
        return std::move(out_).finish();
    }

    bool null() override { return copy("null"); }
    bool boolean(bool value) override { return copy(value ? "true" : "false"); }
    bool number_integer(number_integer_t value) override { return copy(text_of(value)); }
    bool number_unsigned(number_unsigned_t value) override { return copy(text_of(value)); }
    bool string(string_t& value) override { return copy(json_string(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return enter('{'); }
    bool start_array(std::size_t /*size*/) override { return enter('['); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }
    bool parse_error(std::size_t /*read*/, const std::string& /*token*/, const Json::exception& /*fault*/) override {
        return false;
    }

    bool number_float(number_float_t /*value*/, const string_t& digits) override {
        std::string token = digits; // The parser has put the locale's decimal point in it.
        if (const std::size_t point = token.find_first_not_of("0123456789+-eE"); point < token.size())
            token[point] = '.';
        return copy(token);
    }

    bool key(string_t& name) override {
        if (skipped_levels_ > 0) return true;
        if (out_.level() == 1) has_field_ = next_field_ < scene_->fields.size() && field().name == name;
        if (out_.level() <= 2) in_components_ = out_.level() == 2 && name == "components";
        skipping_ = in_components_ && out_.level() == 3 && name == "AsteroidField";
        if (!skipping_) out_.key(name);
        return true;
    }

private:
    [[nodiscard]] const BasicSceneField<T>& field() const noexcept { return scene_->fields[next_field_]; }
    [[nodiscard]] bool has_room() const noexcept { return out_.size() < most_scene_bytes; }

    bool copy(std::string_view token) {
        if (!skipping_) out_.value(token);
        skipping_ = skipped_levels_ > 0;
        return has_room();
    }

    bool enter(char bracket) {
        if (skipping_) {
            ++skipped_levels_;
        } else {
            out_.enter(bracket);
        }
        return true;
    }

    bool leave() {
        if (skipping_) {
            skipping_ = --skipped_levels_ > 0;
            return true;
        }
        out_.leave();
        if (has_field_ && out_.level() == 1) write_field();
        return has_room();
    }

    void write_field() {
        for (std::size_t i = field().first; i < field().first + field().placed; ++i) {
            if (field().spec.kind == Kind::asteroid) {
                write_hazard<T>(out_, scene_->rocks[i]);
            } else {
                write_hazard<T>(out_, scene_->oil_blobs[i]);
            }
        }
        ++next_field_;
    }

    const BasicScene<T>* scene_;
    JsonWriter out_;
    std::size_t next_field_ = 0;
    bool has_field_ = false;     ///< Whether the entity that is being copied is that field's.
    bool in_components_ = false; ///< Whether its latest key was "components".
    bool skipping_ = false;      ///< Whether this is inside its `AsteroidField`.
    int skipped_levels_ = 0;
};

/// The most that a scene's fields could add to its text, which is known before they are laid out.
template <Scalar T>
[[nodiscard]] std::uint64_t most_baked_bytes(const Draft<T>& draft) {
    constexpr std::size_t entity_bytes = 900; // A rock with 21 numbers of 23 characters each, less its name's prefix.
    std::uint64_t bytes = 0;
    for (std::size_t i = 0; i < draft.scene.fields.size(); ++i) {
        const auto count = static_cast<std::uint64_t>(draft.scene.fields[i].spec.count);
        bytes += count * (entity_bytes + json_string(name_prefix(draft, i)).size());
    }
    return bytes;
}

} // namespace thwack::detail::inline THWACK_ISA

namespace thwack::inline THWACK_ISA {

/// The scene as strict JSON in UTF-8, with each `AsteroidField` taken out and its rocks written after its entity.
/// All else is kept, in order, but for comments and white space. The result reads back to the same rocks.
template <Scalar T = float>
[[nodiscard]] Result<std::string> bake_scene(std::string_view text, const BasicSceneOptions<T>& options = {}) {
    const Result<std::string> json = detail::strict_json(text);
    if (!json) return json.error();
    Result<detail::Draft<T>> draft = detail::draft_of<T>(*json);
    if (!draft) return draft.error();
    if (detail::most_baked_bytes(*draft) > detail::most_scene_bytes) {
        return Error{"a baked scene may be at most 256 MiB, which is room for a count of about 290,000 over all its "
                     "fields, but count is " +
                     detail::text_of(draft->slot_count)};
    }
    const Result<BasicScene<T>> scene = detail::laid_out(std::move(*draft), options);
    if (!scene) return scene.error();
    return detail::Baker<T>(*scene).run(*json);
}

} // namespace thwack::inline THWACK_ISA
