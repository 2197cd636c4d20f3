// Reads a scene and lays out its fields, bakes one, and converts an Asteroid to and from JSON.
#pragma once

#include "thwack/scene/detail/baker.hpp"

namespace thwack {

/// Reads a scene file's bytes, in UTF-8 or UTF-16, and lays out every `AsteroidField` clear of the other rocks and oil.
/// An error names the entity and the prop, or the line and the column.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<BasicScene<T>> read_scene(std::string_view text,
                                                          const BasicSceneOptions<T>& options = {}) {
    Result<detail::ParsedScene<T>> parsed = detail::parse_scene<T>(text);
    if (!parsed) return parsed.error();
    return detail::lay_out_scene(*parsed, options);
}

/// Returns the scene as strict JSON in UTF-8, with each `AsteroidField` removed and its rocks written after its entity.
/// Everything else but comments and white space is kept, in order. The result reads back to the same rocks.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<std::string> bake_scene(std::string_view text,
                                                        const BasicSceneOptions<T>& options = {}) {
    Result<detail::ParsedScene<T>> parsed = detail::parse_scene<T>(text);
    if (!parsed) return parsed.error();
    if (auto error = detail::baked_size_error(*parsed)) return *error;
    const Result<BasicScene<T>> scene = detail::lay_out_scene(*parsed, options);
    if (!scene) return scene.error();
    return detail::Baker<T>(*scene).run(parsed->json);
}

/// Reads what `to_json` wrote, or an `Asteroid` component. A missing prop gets its default, and the game's own keys are
/// ignored, but a key that is nearly one of the eight is an error.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<BasicAsteroid<T>> read_asteroid(const nlohmann::json& json) {
    detail::Diagnostics diagnostics;
    detail::Props props(json, "Asteroid", diagnostics);
    // A save holds any rock that a game can: one that is worn to nothing, or beyond a scene's limits.
    const auto asteroid = detail::asteroid_from<T>(props, detail::Sign::non_negative, detail::largest<float>);
    props.refuse_near_misses();
    if (diagnostics.error) return *diagnostics.error;
    return asteroid;
}

/// Lets `nlohmann::json json = asteroid;` write its eight numbers, under the spec's names.
template <NlohmannJsonLike J, Scalar T>
THWACK_API void to_json(J& json, const BasicAsteroid<T>& asteroid) {
    json = detail::json_of<J>(asteroid);
}

/// Lets `json.get<Asteroid>()` read one. Bad JSON raises nlohmann's `type_error`, with `read_asteroid`'s message.
template <NlohmannJsonLike J, Scalar T>
THWACK_API void from_json(const J& json, BasicAsteroid<T>& asteroid) {
    asteroid = detail::value_or_throw(thwack::read_asteroid<T>(json), json);
}

} // namespace thwack
