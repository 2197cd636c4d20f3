// The scenes, asteroids and layouts that earlier releases wrote, in stored/.

#include "support/test.hpp"

#include "thwack/scene.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace stored_scene_test {

using namespace thwack;
using nlohmann::json;

const char* const folder = "tests/released/stored/";

std::string stored(const std::string& name) {
    const std::ifstream file(folder + name, std::ios::binary);
    REQUIRE(file.is_open());
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

/// Baking keeps everything but a rock's slot.
template <class T>
void check_same_contents(Result<BasicScene<T>> scene, Result<BasicScene<T>> expected) {
    REQUIRE(scene.error().message + expected.error().message == "");
    for (auto& rock : scene->rocks) rock.slot = 0;
    for (auto& rock : expected->rocks) rock.slot = 0;
    CHECK(scene->rocks == expected->rocks);
    CHECK(scene->oil_blobs == expected->oil_blobs);
    CHECK(scene->entities == expected->entities);
    CHECK(scene->warnings.empty());
}

TEMPLATE_TEST_CASE("a stored seed gives its stored layout", "[released][field]", float, double) {
    const auto field = sample_field<TestType>(
        {.count = 24, .seed = 20'260'101, .shell_range = 200, .exclusions = {{{400, 0, 0}, 150}}});
    json rows;
    for (const auto& [position, orientation, velocity, spin, asteroid, mesh_seed, slot, alive] : field->rocks) {
        const auto half = asteroid.half_extents;
        rows.push_back({slot,          mesh_seed,     position.x,    position.y,      position.z, orientation.x,
                        orientation.y, orientation.z, orientation.w, velocity.x,      velocity.y, velocity.z,
                        spin.x,        spin.y,        spin.z,        asteroid.radius, half.x,     half.y,
                        half.z,        alive});
    }
    for (const auto& slot : field->dropped) {
        rows.push_back({slot.slot, slot.radius, slot.refused_by_rocks, slot.refused_by_exclusions});
    }
    CHECK(rows == json::parse(stored("layout.json")));
}

TEMPLATE_TEST_CASE("a stored level opens whole", "[released][scene]", float, double) {
    using T = TestType;
    const auto scene = read_scene<T>(stored("level.json"));
    const auto& [rocks, oil_blobs, entities, fields, warnings] = *scene;
    REQUIRE((rocks.size() == 5 && oil_blobs.size() == 3 && entities.size() == 1 && fields.size() == 2));
    CHECK(warnings.empty());

    const BasicSceneRock<T>& rock = rocks[0];
    CHECK((rock.name == "Gr\xC3\xBCnstein \xF0\x9F\xAA\xA8" && rock.mesh_seed == 99 && rock.slot == 0));
    CHECK(close_to(rock.position, {20, -5, 30}));
    CHECK(close_to(rock.velocity, {1, 2, 3}));
    CHECK(close_to(rock.spin, {0.25, 0.5, 0.75}));
    CHECK(rock.orientation == Quat<T>(4, Vec3<T>(1, 2, 3)));
    CHECK(rock.asteroid == BasicAsteroid<T>{15, {20, 10, 15}, 30, {40, 20, 30}});
    CHECK(oil_blobs[0] == BasicOilBlob<T>{.position = {-90, 0, 0}, .radius = 12, .name = "Puddle"});
    CHECK(entities[0] == BasicSceneEntity<T>{.position = {0, 0, -400}, .tags = {"player"}, .name = "Pilot"});

    const BasicSceneField<T>&ring = fields[0], &slick = fields[1];
    CHECK((ring.name == "Ring" && ring.spec.seed == 77 && ring.first == 1 && ring.placed == 4));
    CHECK((slick.name == "Slick" && slick.spec.kind == Kind::oil_blob && slick.first == 1 && slick.placed == 2));
    CHECK(sample_field(ring.spec, entities)->rocks.at(3) == static_cast<const BasicFieldRock<T>&>(rocks[4]));
}

TEST_CASE("a stored level bakes as it did, and its baked form opens to the same rocks", "[released][scene]") {
    check_same_contents(read_scene(stored("baked.json")), read_scene(stored("level.json")));
    CHECK(nlohmann::ordered_json::parse(*bake_scene(stored("level.json"))) ==
          nlohmann::ordered_json::parse(stored("baked.json")));
}

TEST_CASE("a level in each stored encoding and spelling reads and bakes as the clean one", "[released][scene]") {
    int forms = 0;
    for (const auto& file : std::filesystem::directory_iterator(folder + std::string("forms"))) {
        const std::string name = "forms/" + file.path().filename().string();
        CAPTURE(name);
        check_same_contents(read_scene(stored(name)), read_scene(stored("level.json")));
        check_same_contents(read_scene(*bake_scene(stored(name))), read_scene(stored("baked.json")));
        ++forms;
    }
    CHECK(forms >= 14);
}

TEMPLATE_TEST_CASE("an empty avoidFields gives a stored scene of two fields its old layout", "[released][scene]", float,
                   double) {
    auto scene = nlohmann::ordered_json::parse(stored("two_fields.json"));
    const auto old = read_scene<TestType>(stored("two_fields_baked.json"));
    const auto apart = read_scene<TestType>(stored("two_fields.json"));
    REQUIRE(apart.has_value());
    CHECK(apart->oil_blobs != old->oil_blobs);

    for (const char* name : {"Tar", "Reef"})
        scene[name]["components"]["AsteroidField"]["avoidFields"] = nlohmann::ordered_json::array();
    check_same_contents(read_scene<TestType>(scene.dump()), old);
}

TEMPLATE_TEST_CASE("a stored Asteroid opens, and is saved as it was", "[released][scene]", float, double) {
    const json saved = json::parse(stored("asteroid.json"));
    const auto asteroid = saved.get<BasicAsteroid<TestType>>();
    CHECK(asteroid.radius == about(57.13));
    CHECK(close_to(asteroid.half_extents, {58.115, 35.46, 78.8}));
    CHECK(asteroid.original_radius == 58);
    CHECK(close_to(asteroid.original_half_extents, {59, 36, 80}));
    CHECK(json(asteroid) == saved);
}

} // namespace stored_scene_test
