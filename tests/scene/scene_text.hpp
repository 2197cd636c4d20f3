// Small scenes for the tests to vary.
#pragma once

#include "support/test.hpp"

#include "thwack/scene.hpp"

#include <string>
#include <string_view>

namespace test {

/// One entity, "Belt", with a field of these props.
inline std::string field_scene(const std::string& props) {
    return R"({"Belt": {"components": {"AsteroidField": {)" + props + "}}}}";
}

/// One entity, "Rock", with an Asteroid of these props.
inline std::string rock_scene(const std::string& props) {
    return R"({"Rock": {"tags": ["asteroid"], "components": {"Transform6DOF": {}, "Asteroid": {)" + props + "}}}}";
}

/// A scene that must load.
template <class T = float>
thwack::BasicScene<T> loaded(std::string_view text) {
    auto scene = thwack::read_scene<T>(text);
    CAPTURE(text, scene.error().message);
    REQUIRE(scene.has_value());
    return std::move(*scene);
}

/// The message for a scene that must not.
inline std::string error_in(std::string_view text) {
    const auto scene = thwack::read_scene(text);
    CHECK(thwack::bake_scene(text).error().message == scene.error().message);
    return scene ? "no error" : scene.error().message;
}

/// A scene's warnings, a line each.
inline std::string warnings_in(std::string_view text) {
    std::string lines;
    for (const std::string& warning : loaded(text).warnings) lines += (lines.empty() ? "" : "\n") + warning;
    return lines;
}

} // namespace test

using test::error_in;
using test::field_scene;
using test::loaded;
using test::rock_scene;
using test::warnings_in;
