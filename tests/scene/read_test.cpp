#include "scene/scene_text.hpp"

TEMPLATE_TEST_CASE("a placed rock has its transform, motion, size, mesh seed and name", "[scene][spec]", float,
                   double) {
    const auto scene = loaded<TestType>(R"({"Crag": {"tags": ["asteroid"], "components": {
        "Transform6DOF": {"x": 1, "y": 2, "z": 3, "qx": 4, "qy": 5, "qz": 6, "qw": 7},
        "Velocity6DOF": {"vx": 8, "vy": 9, "vz": 10, "wx": 11, "wy": 12, "wz": -13},
        "Asteroid": {"radius": 20, "hx": 25, "hy": 15, "hz": 0},
        "Renderable": {"shape": "asteroid", "sx": 2, "meshSeed": 4000000000}}}})");
    REQUIRE(scene.rocks.size() == 1);
    const auto& rock = scene.rocks[0];
    CHECK(rock.name == "Crag");
    CHECK(close_to(rock.position, {1, 2, 3}));
    CHECK(rock.orientation == thwack::detail::make_quat<TestType>(4, 5, 6, 7));
    CHECK(close_to(rock.velocity, {8, 9, 10}));
    CHECK(close_to(rock.spin, {11, 12, -13}));
    CHECK(rock.asteroid == thwack::BasicAsteroid<TestType>{20, {25, 15, 0}, 20, {25, 15, 0}});
    CHECK(rock.mesh_seed == 4'000'000'000);
    CHECK(scene.warnings.empty());
    CHECK(scene.entities.empty());
}

TEST_CASE("a double scene keeps a placed rock's digits", "[scene]") {
    CHECK(loaded<double>(rock_scene(R"("radius": 16777217.25)")).rocks.at(0).asteroid.radius == 16777217.25);
}

TEST_CASE("an Asteroid's missing numbers follow from those that it has", "[scene][spec]") {
    const auto size_of = [](const std::string& props) { return loaded(rock_scene(props)).rocks.at(0).asteroid; };
    CHECK(size_of("") == thwack::Asteroid{10, {10, 10, 10}, 10, {10, 10, 10}});
    CHECK(size_of(R"("radius": 6, "hy": 2)") == thwack::Asteroid{6, {6, 2, 6}, 6, {6, 2, 6}});
    CHECK(size_of(R"("radius": 6, "hy": 2, "originalRadius": 9, "originalHz": 1)") ==
          thwack::Asteroid{6, {6, 2, 6}, 9, {9, 3, 1}});
}

TEMPLATE_TEST_CASE("an Asteroid converts to and from JSON as its eight numbers", "[scene][spec]", float, double) {
    using Asteroid = thwack::BasicAsteroid<TestType>;
    const nlohmann::ordered_json ordered = Asteroid{1, {2, 3, 4}, 5, {6, 7, 8}};
    CHECK(ordered.dump() == R"({"radius":1.0,"hx":2.0,"hy":3.0,"hz":4.0,)"
                            R"("originalRadius":5.0,"originalHx":6.0,"originalHy":7.0,"originalHz":8.0})");
    CHECK(ordered.get<Asteroid>() == Asteroid{1, {2, 3, 4}, 5, {6, 7, 8}});

    const Asteroid chipped = worn(Asteroid{58, {59, 36, 80}, 58, {59, 36, 80}});
    CHECK(nlohmann::json::parse(nlohmann::json(chipped).dump()).get<Asteroid>() == chipped);
}

TEMPLATE_TEST_CASE("any Asteroid that a game can hold survives a round trip", "[scene][spec]", float, double) {
    using T = TestType;
    using Asteroid = thwack::BasicAsteroid<T>;
    const Asteroid dust = worn(thwack::make_asteroid(T{40}), {.per_hit = 1});
    REQUIRE(dust.radius == 0);
    for (const Asteroid& rock :
         {thwack::make_asteroid(static_cast<T>(2e9)), dust, thwack::make_asteroid(std::numeric_limits<T>::denorm_min()),
          thwack::make_asteroid(static_cast<T>(std::numeric_limits<float>::max()))}) {
        CHECK(nlohmann::json::parse(nlohmann::json(rock).dump()).get<Asteroid>() == rock);
    }
}

TEMPLATE_TEST_CASE("a damaged Asteroid is an error, and get fails as nlohmann's own does", "[scene][spec]", float,
                   double) {
    const std::pair<const char*, std::string> cases[] = {
        {R"({"raduis": 70})", R"("raduis" is unknown; the nearest name is "radius")"},
        {R"({"HX": 70})", R"("HX" is unknown; the nearest name is "hx")"},
        {R"({"original_radius": 70})", R"("original_radius" is unknown; the nearest name is "originalRadius")"},
        {R"({"radius": -1})", "radius must be a number from 0 to 3.4e38, but is -1"},
        {R"({"radius": 0})", "a radius of 0 needs an originalRadius"},
        {"null", "must be an object, but is null"}};
    for (const auto& [text, why] : cases) {
        const auto json = nlohmann::json::parse(text);
        CHECK(thwack::read_asteroid<TestType>(json).error().message == "Asteroid: " + why);
        CHECK_THROWS_AS(json.template get<thwack::BasicAsteroid<TestType>>(), nlohmann::json::type_error);
    }
    const auto with_own_keys = nlohmann::json::parse(R"({"radius": 70, "x": 1, "hp": 2, "name": "Crag"})");
    CHECK(thwack::read_asteroid<TestType>(with_own_keys).value() == thwack::make_asteroid(TestType{70}));
}

TEMPLATE_TEST_CASE("a scene's field is the one that sample_field gives for its props", "[scene][spec]", float, double) {
    const auto scene = loaded<TestType>(field_scene(R"("count": 40, "seed": 5, "kind": "asteroid", "shellInner": 100,
        "shellRange": 400, "densityCount": 20, "minRadius": 10, "maxRadius": 90, "gap": 70, "verticalSquash": 0.25,
        "driftSpeed": 3, "spinSpeed": 0.5, "exclusions": [{"x": 1, "y": 2, "z": 300, "r": 200}], "avoidTags": [],
        "avoidRadius": 7, "maxAttempts": 3, "spacing": "radius", "growth": "volume", "up": "z")"));
    const auto field = thwack::sample_field<TestType>({40,
                                                       5,
                                                       thwack::Kind::asteroid,
                                                       100,
                                                       400,
                                                       20,
                                                       10,
                                                       90,
                                                       70,
                                                       0.25,
                                                       3,
                                                       0.5,
                                                       {{{1, 2, 300}, 200}},
                                                       {},
                                                       7,
                                                       3,
                                                       thwack::Spacing::radius,
                                                       thwack::Growth::volume,
                                                       thwack::Up::z});
    CHECK(std::vector<thwack::BasicFieldRock<TestType>>(scene.rocks.begin(), scene.rocks.end()) == field->rocks);
    CHECK(scene.fields.at(0).dropped == field->dropped);
    CHECK(scene.fields.at(0).spec.avoid_radius == 7);
    CHECK(scene.rocks.at(0).name == "Belt." + std::to_string(scene.rocks.at(0).slot));
    CHECK(scene.warnings.empty());
}

TEST_CASE("fields avoid tagged entities wherever they are in the file", "[scene][spec]") {
    const auto scene = loaded(R"({
        "First": {"tags": ["asteroid"], "components": {"Transform6DOF": {}, "Asteroid": {}}},
        "Belt": {"components": {"AsteroidField": {"avoidTags": ["player", "pilot"], "avoidFields": []}}},
        "Oil": {"components": {"AsteroidField": {"kind": "oil-blob", "avoidFields": []}}},
        "Last": {"tags": ["asteroid"], "components": {"Transform6DOF": {}, "Asteroid": {}}},
        "Ship": {"tags": ["Player", "pilot"], "components": {"Transform6DOF": {"x": 500}}}})");
    const auto field = thwack::sample_field({.exclusions = {{{500, 0, 0}, 300}}});
    const std::size_t kept = field->rocks.size();
    REQUIRE(scene.rocks.size() == kept + 2);
    REQUIRE(scene.oil_blobs.size() == kept);
    CHECK(scene.rocks.front().name == "First");
    CHECK(scene.rocks.back().name == "Last");
    CHECK(scene.fields[0].first == 1);
    CHECK(scene.fields[0].placed == kept);
    CHECK(scene.fields[0].exclusions == field->exclusions);
    CHECK(scene.rocks[kept].position == field->rocks.back().position);
    CHECK(scene.oil_blobs.back().position == field->rocks.back().position);
    CHECK(scene.oil_blobs.back().radius == field->rocks.back().asteroid.radius);
    CHECK(scene.entities ==
          std::vector<thwack::SceneEntity>{{.position = {500, 0, 0}, .tags = {"player", "pilot"}, .name = "Ship"}});
}

TEST_CASE("options give every field an engine's stretch, and report progress over all of them", "[scene]") {
    std::vector<std::int64_t> told;
    const auto scene = thwack::read_scene(
        R"({"A": {"components": {"AsteroidField": {"count": 3}}}, "B": {"components": {"AsteroidField": {"count": 4}}}})",
        {.stretch = [](std::uint32_t) { return glm::vec3(1, 1, 1); },
         .on_progress = [&](std::int64_t done, std::int64_t total) { told.insert(told.end(), {done, total}); }});
    CHECK(scene->rocks.back().asteroid == thwack::make_asteroid(scene->rocks.back().asteroid.radius));
    CHECK(told == std::vector<std::int64_t>{3, 7, 7, 7});
}

TEST_CASE("a hand-placed rock's box is its own, whatever its mesh seed would stretch", "[scene]") {
    const auto scene = loaded(R"({"A": {"tags": "asteroid", "components": {"Transform6DOF": {},
        "Asteroid": {"radius": 58, "hx": 59, "hy": 36, "hz": 80}, "Renderable": {"meshSeed": 1337}}}})");
    CHECK(scene.rocks.at(0).asteroid.half_extents == glm::vec3(59, 36, 80));
    CHECK(58 * thwack::asteroid_stretch(1337).y > 60);
}

TEST_CASE("an Asteroid without its tag collides with nothing, and the reader warns", "[scene][spec]") {
    const std::string text = R"({"Ghost": {"components": {"Transform6DOF": {}, "Asteroid": {}}}})";
    CHECK(loaded(text).rocks.empty());
    CHECK(warnings_in(text) == R"("Ghost": its Asteroid collides with nothing, because it lacks the "asteroid" tag)");
}

TEST_CASE("an Asteroid without a Transform6DOF is an error", "[scene][spec]") {
    CHECK(error_in(R"({"Lost": {"tags": ["asteroid"], "components": {"Asteroid": {}}}})") ==
          R"("Lost": its Asteroid needs a Transform6DOF)");
}

TEST_CASE("the reader warns of a rock that one hit would destroy", "[scene][spec]") {
    CHECK(warnings_in(rock_scene(R"("radius": 41, "originalRadius": 100)")).starts_with(R"("Rock": one hit would)"));
    CHECK(warnings_in(rock_scene(R"("radius": 41.5, "originalRadius": 100)")).empty());
}

TEST_CASE("the reader warns of whatever else would silently do nothing", "[scene]") {
    const std::pair<const char*, const char*> cases[] = {
        {R"({"A": {"tags": ["asteroid"]}})", "but no Asteroid"},
        {R"({"A": {"components": {"Transform6DOF": {}, "OilBlob": {}}}})", R"(lacks the "oil-blob" tag)"},
        {R"({"A": {"AsteroidField": {}}})", R"(not inside "components")"},
        {R"({"Asteroid1": {"Asteroid": {}}})", R"("Asteroid1": "Asteroid" is ignored, because it is not inside)"},
        {R"({"A": {"Velocity6DOF": {}}})", R"("Velocity6DOF" is ignored, because it is not inside "components")"},
        {R"({"A": {"asteroidField": {}}})", R"(not inside "components"; the nearest name is "AsteroidField")"},
        {R"({"A": {"AsteroidFeild": {}}})", R"(not inside "components"; the nearest name is "AsteroidField")"},
        {R"({"AsteroidField": {"count": 110}})", "a component belongs in an entity"},
        {R"({"components": {"AsteroidField": {}}})", "the entity's name is missing"},
        {R"({"tags": ["world"]})", "the entity's name is missing"},
        {R"({"A": {"components": {"tags": ["player"]}}})", R"(tags belong beside "components")"},
        {R"({"A": {"components": {"AsteroidField": {"avoidTags": ["station"]}}}})",
         R"(tag "station", but no entity has it)"},
        {R"({"A": {"tags": "asteroid", "components": {"Transform6DOF": {}, "Asteroid": {},
             "Renderable": {"meshseed": 5}}}})",
         R"(Renderable: "meshseed" is unknown and is ignored; the nearest name is "meshSeed")"},
        {R"({"A": {"Components": {}}})", R"(the nearest name is "components")"},
        {R"({"entities": {"A": {"components": {}}}})", "entities belong at the top"},
        {R"({"A": {"tags": "player.", "components": {"AsteroidField": {}}}})",
         R"(tag "player", but "A" has "player.")"},
        {R"({"version": 2})", "not an object"},
        {R"({"A": {"components": {"Transform6DOF": {"X": 1}}}})", R"(the nearest name is "x")"},
        {R"({"A": {"tags": "player", "components": {"AsteroidField": {}}}})", "has no Transform6DOF to avoid"},
        {R"({"A": {"components": {"Transform6DOF": {"x": 1}, "AsteroidField": {}}}})", "about the origin"},
        {R"({"A": {"tags": "oil_blob", "components": {"Transform6DOF": {}, "OilBlob": {},
             "Renderable": {"meshSeed": 0.5}}}})",
         "the mesh seed is taken as 0"}};
    for (const auto& [text, expected] : cases) {
        const std::string warnings = warnings_in(text);
        CAPTURE(warnings);
        CHECK(warnings.find(expected) != std::string::npos);
    }
}

TEST_CASE("what only resembles a mistake gets no warning", "[scene]") {
    CHECK(warnings_in(R"({"AsteroidField": {"components": {"AsteroidField": {"count": 1}}}})").empty());
    CHECK(warnings_in(R"({"Asteroid1": {"tags": ["marker"]}, "components": {"components": {}}})").empty());
    CHECK(warnings_in(R"({"A": {"asteroids": 5, "components": {"TagComponent": {}}}})").empty());
}

TEST_CASE("a wrong prop is an error that names the entity, the prop, its value and what is allowed", "[scene]") {
    const std::pair<const char*, const char*> cases[] = {
        {R"("count": 110.5)", "count must be a whole number from 0 to 10000000, but is 110.5"},
        {R"("count": "n/a")", R"(count must be a whole number from 0 to 10000000, but is "n/a")"},
        {R"("count": "1,000")", R"(count must be a whole number from 0 to 10000000, but is "1,000", )"
                                "which is not written as a JSON number, such as 0.5 or 1000"},
        {R"("count": 1e30)", "count must be a whole number from 0 to 10000000, but is 1e30"},
        {R"("count": true)", "count must be a whole number from 0 to 10000000, but is true"},
        {R"("seed": 1e19)", "seed must be a whole number that fits 64 bits, in plain digits, but is 1e19"},
        {R"("seed": 9007199254740993.0)",
         "seed must be a whole number that fits 64 bits, in plain digits, but is 9007199254740993.0"},
        {R"("seed": 18446744073709551617)",
         "seed must be a whole number that fits 64 bits, in plain digits, but is 18446744073709551617"},
        {R"("minRadius": 1.0E-400)", "minRadius must be a number above 0 and up to 1e9, but is 1.0E-400"},
        {R"("minRadius": 16777219, "maxRadius": 0.123456789)",
         "minRadius must be at most maxRadius (0.12345679), but is 16777220"},
        {R"("seed": 2e19)", "seed must be a whole number that fits 64 bits, in plain digits, but is 2e19"},
        {R"("gap": ".5")", R"(gap must be a number from 0 to 1e9, but is ".5", )"
                           "which is not written as a JSON number, such as 0.5 or 1000"},
        {R"("gap": -1)", "gap must be a number from 0 to 1e9, but is -1"},
        {R"("gap": "NaN")", R"(gap must be a number from 0 to 1e9, but is "NaN")"},
        {R"("gap": "")", R"(gap must be a number from 0 to 1e9, but is "")"},
        {R"("gap": [1])", "gap must be a number from 0 to 1e9, but is an array"},
        {R"("minRadius": 0)", "minRadius must be a number above 0 and up to 1e9, but is 0"},
        {R"("minRadius": 400)", "minRadius must be at most maxRadius (360), but is 400"},
        {R"("minRadius": 400, "maxradius": 500, "sede": 1)",
         "minRadius must be at most maxRadius (360), but is 400; "
         R"("maxradius" is unknown and is ignored; the nearest name is "maxRadius")"},
        {R"("maxAttempts": 10001)", "maxAttempts must be a whole number from 1 to 10000, but is 10001"},
        {R"("kind": "ice")", R"(kind must be "asteroid" or "oil-blob", but is "ice")"},
        {R"("avoidTags": [1])", "avoidTags must be an array of strings, but is 1"},
        {R"("exclusions": [{"r": 1}, {"radius": 1}])", "exclusions[1]: r is missing"},
        {R"("exclusions": [7])", "exclusions[0]: must be an object, but is 7"}};
    for (const auto& [props, expected] : cases) {
        CHECK(error_in(field_scene(props)) == std::string(R"("Belt": AsteroidField: )") + expected);
    }
    CHECK(error_in(rock_scene(R"("hx": 2e9)")) == R"("Rock": Asteroid: hx must be a number from 0 to 1e9, but is 2e9)");
    CHECK(error_in(R"({"A": []})") == R"("A": must be an object, but is an array)");
    CHECK(error_in("[]") == "a scene must be a JSON object, in braces");
}

TEST_CASE("limits are summed over a scene, and checked before any field is laid out", "[scene]") {
    const auto twice = [](const std::string& props) {
        const std::string entity = R"({"components": {"AsteroidField": {)" + props + "}}}";
        const auto laid_out = [](std::int64_t, std::int64_t) { FAIL("a field was laid out"); };
        return thwack::read_scene(R"({"A": )" + entity + R"(, "B": )" + entity + "}", {.on_progress = laid_out})
            .error()
            .message;
    };
    CHECK(twice(R"("count": 6000000)") ==
          R"("B": AsteroidField: count, summed over the scene, must be at most 10,000,000, but is 12000000)");
    CHECK(twice(R"("count": 60000, "maxAttempts": 10000)").ends_with("at most 1,000,000,000, but is 1200000000"));
}

TEST_CASE("fields times avoided entities is limited too", "[scene]") {
    std::string players;
    for (int i = 0; i < 1001; ++i) players += R"("player",)";
    const std::string text =
        R"({"P": {"tags": [)" + players + R"(], "components": {"AsteroidField": {"avoidTags": [)" + players + "]}}}}";
    CHECK(error_in(text).ends_with("must match at most 1,000,000 entities"));
}
