#include "scene/scene_text.hpp"

namespace {

template <class T>
void check_round_trip(const std::string& text) {
    auto scene = loaded<T>(text);
    const auto baked = thwack::bake_scene(text);
    REQUIRE(baked);
    const auto again = loaded<T>(*baked);
    for (auto& rock : scene.rocks) rock.slot = 0;
    CHECK(!scene.rocks.empty());
    CHECK(again.rocks == scene.rocks);
    CHECK(again.oil_blobs == scene.oil_blobs);
    CHECK(again.entities == scene.entities);
    CHECK(again.fields.empty());
    CHECK(again.warnings.empty());
    CHECK(*thwack::bake_scene(*baked) == *baked);
}

} // namespace

TEMPLATE_TEST_CASE("a baked scene reads back to the same rocks, bit for bit", "[scene][spec]", float, double) {
    check_round_trip<TestType>(R"({
        "Oil": {"components": {"AsteroidField": {"count": 5, "kind": "oil-blob", "avoidFields": ["Belt"]}}},
        "Belt": {"components": {"AsteroidField": {"count": 20, "shellCenter": {"y": 0.1}, "avoidFields": "Crag"}}},
        "Crag": {"tags": ["asteroid"], "components": {"Transform6DOF": {"x": 0.1}, "Asteroid": {}}},
        "Ship": {"tags": ["player"], "components": {"Transform6DOF": {"z": 400}}}})");
    check_round_trip<TestType>(field_scene(R"("count": 1, "minRadius": 1e9, "maxRadius": 1e9)"));
    check_round_trip<TestType>(field_scene(R"("count": 1, "minRadius": 1e-30, "maxRadius": 1e-30)"));
}

TEST_CASE("a baked rock has the spec's components and tag", "[scene][spec]") {
    const auto outline = [](const std::string& kind) {
        const auto baked = thwack::bake_scene(field_scene(R"("count": 1, "kind": )" + kind));
        const auto entity = nlohmann::ordered_json::parse(*baked).at("Belt.0");
        std::string keys = entity.at("tags").dump() + entity.at("components").at("Renderable").at("shape").dump();
        for (const auto& component : entity.at("components").items()) {
            keys += " " + component.key() + ":" + std::to_string(component.value().size());
        }
        return keys;
    };
    CHECK(outline(R"("asteroid")") ==
          R"(["asteroid"]"asteroid" Transform6DOF:7 Velocity6DOF:6 Renderable:2 Asteroid:8)");
    CHECK(outline(R"("oil-blob")") ==
          R"(["oil-blob"]"oil-blob" Transform6DOF:7 Velocity6DOF:6 Renderable:2 OilBlob:1)");
}

TEST_CASE("baking keeps all else: order, digits, unknown components and the field's own entity", "[scene]") {
    const std::string text = R"({"z": 1.50, "World": {"tags": ["World"], "extra": {"AsteroidField": {}}, "components": {
        "Sky": {"b": [1e2, {"AsteroidField": null}, []], "a": 123456789012345678901234567890},
        "AsteroidField": {"count": 0, "exclusions": [{"r": 1}]}, "Fog": true}}, "a": {}})";
    CHECK(*thwack::bake_scene(text) == R"({
  "z": 1.50,
  "World": {
    "tags": ["World"],
    "extra": {
      "AsteroidField": {}
    },
    "components": {
      "Sky": { "b": [1e2, { "AsteroidField": null }, []], "a": 123456789012345678901234567890 },
      "Fog": true
    }
  },
  "a": {}
}
)");
}

TEST_CASE("baking keeps each number's own digits", "[scene]") {
    const std::string numbers =
        R"([-0, 0, -0.0, -0e0, 1E+2, 1.10e-400, "1.5", 9007199254740993.0, -9223372036854775809])";
    CHECK(*thwack::bake_scene(R"({"a1.5": {"b": )" + numbers + "}}") ==
          "{\n  \"a1.5\": {\n    \"b\": " + numbers + "\n  }\n}\n");
}

TEST_CASE("a null AsteroidField is no field, and baking takes it out", "[scene]") {
    const std::string text = R"({"A": {"components": {"AsteroidField": null}}, "B": {"components": {"Fog": null}}})";
    CHECK(loaded(text).fields.empty());
    CHECK(*thwack::bake_scene(text) ==
          *thwack::bake_scene(R"({"A": {"components": {}}, "B": {"components": {"Fog": null}}})"));
    CHECK(thwack::bake_scene(text)->find(R"("Fog": null)") != std::string::npos);
}

TEST_CASE("a key that is written with escapes is baked as the key that it spells", "[scene]") {
    check_round_trip<float>(R"({"\u0041": {"c\u006fmponents": {"\u0041steroidField": {"count": 2}}}})");
}

TEST_CASE("a baked rock's name is never one that the scene has already", "[scene]") {
    const std::string field = R"({"components": {"AsteroidField": {"count": 1}}})";
    const std::string text = R"({"A.0_": {}, "A": )" + field + R"(, "A.0": )" + field + R"(, "Field3": )" + field +
                             ", \"" + std::string(101, 'x') + "\": " + field + "}";
    std::string names;
    for (const auto& rock : loaded(text).rocks) names += rock.name + " ";
    CHECK(names == "A.0__ A.0.0 Field3.0 Field3_.0 ");
    check_round_trip<float>(text);
}

TEST_CASE("a name stays one plain string in baked text", "[scene]") {
    const std::string text = R"({"\"}, \\ \u0000\u001b\u007f\u2028": {"components": {"AsteroidField": {"count": 1}}}})";
    CHECK(thwack::bake_scene(text)->find(R"("\"}, \\ \u0000\u001b\u007f\u2028.0": {)") != std::string::npos);
    check_round_trip<float>(text);
}

TEST_CASE("a scene too large to bake is refused before it is laid out", "[scene]") {
    const auto laid_out = [](std::int64_t, std::int64_t) { FAIL("a field was laid out"); };
    const auto baked = thwack::bake_scene(field_scene(R"("count": 300000)"), {.on_progress = laid_out});
    CHECK(baked.error().message.starts_with("a baked scene may be at most 256 MiB"));
}
