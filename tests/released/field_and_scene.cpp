// Fields and scenes as released, and the files in stored/.
#include "saves.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

namespace {

static_assert(std::same_as<FieldSpec, BasicFieldSpec<float>> && std::same_as<Field, BasicField<float>>);
static_assert(std::same_as<FieldRock, BasicFieldRock<float>> && std::same_as<DroppedSlot, BasicDroppedSlot<float>>);
static_assert(std::same_as<Scene, BasicScene<float>> && std::same_as<SceneOptions, BasicSceneOptions<float>>);
static_assert(std::same_as<SceneRock, BasicSceneRock<float>> && std::same_as<OilBlob, BasicOilBlob<float>>);
static_assert(std::same_as<SceneEntity, BasicSceneEntity<float>> && std::same_as<SceneField, BasicSceneField<float>>);
static_assert(std::same_as<Result<int>::value_type, int> && std::same_as<Result<int>::error_type, Error>);
static_assert(std::derived_from<SceneRock, FieldRock>);

const char* const stored = "tests/released/stored/";

std::string bytes_of(const std::filesystem::path& path) {
    const std::ifstream file(path, std::ios::binary);
    EXPECT(file.is_open());
    std::ostringstream bytes;
    bytes << file.rdbuf();
    return bytes.str();
}

std::string stored_text(const std::string& name) {
    return bytes_of(stored + name);
}

nlohmann::json stored_json(const std::string& name) {
    return nlohmann::json::parse(stored_text(name));
}

void results() {
    Result<std::string> good = std::string("rock");
    const Result<std::string> bad = Error{.message = "no"};
    good->append("s");
    EXPECT(good && good.has_value() && *good == "rocks" && good.value() == "rocks" && good.value_or("") == "rocks");
    EXPECT(!bad && bad->empty() && (*bad).empty() && bad.value().empty() && bad.value_or("else") == "else");
    const auto [message] = bad.error();
    EXPECT(message == "no" && bad.error() == Error{"no"} && *Result<int>(3) == 3 && Result<int>(4).value() == 4);
}

template <class T>
void field_formulas() {
    const BasicFieldSpec<T> spec;
    EXPECT(about(rock_radius(spec, 0.5), 120) && about(rock_radius<T>({}, 1), 360));
    EXPECT(about(shell_thickness<T>({.count = 110}), 754.571, 1e-2));
    EXPECT(about(shell_thickness<T>({.count = 110, .growth = Growth::volume}), 869.608, 1e-2));
    EXPECT(about(shell_point(spec, 0.5, 0, 0), 280, 0, 0) && about(shell_point<T>({.up = Up::z}, 1, 0, 1), 0, 0, 440));
    EXPECT(!why_invalid(spec) && blames(why_invalid(BasicFieldSpec<T>{.gap = -1}), "gap"));
    EXPECT(blames(sample_field<T>({.count = -1}).error().message, "count"));
}

template <class T>
void field_specs() {
    std::int64_t done = 0;
    const StretchFunction<T> cube = [](std::uint32_t) { return Vec3<T>(1); };
    const auto on_progress = [&](std::int64_t slots_done) { done = slots_done; };
    const BasicFieldSpec<T> named{.count = 10'000,
                                  .seed = 2,
                                  .kind = Kind::oil_blob,
                                  .shell_inner = 30,
                                  .shell_range = 400,
                                  .density_count = 50,
                                  .min_radius = 6,
                                  .max_radius = 7,
                                  .gap = 8,
                                  .vertical_squash = 1,
                                  .drift_speed = 9,
                                  .spin_speed = 10,
                                  .exclusions = {{{1, 2, 3}, 4}},
                                  .avoid_tags = {"base", "gate"},
                                  .avoid_radius = 11,
                                  .max_attempts = 12,
                                  .spacing = Spacing::radius,
                                  .growth = Growth::volume,
                                  .up = Up::z,
                                  .stretch = cube,
                                  .on_progress = on_progress};
    // clang-format off
    const BasicFieldSpec<T> in_order{10'000, 2, Kind::oil_blob, 30, 400, 50, 6, 7, 8, 1, 9, 10, {{{1, 2, 3}, 4}},
                                     {"base", "gate"}, 11, 12, Spacing::radius, Growth::volume, Up::z, cube, {}};
    // clang-format on
    const World world{{{{5, 6, 7}, {"gate"}}, {{8, 8, 8}, {"player"}}}, {}};
    const Result<BasicField<T>> field = sample_field(named, world.entities);
    EXPECT(field && done > 0 && *field == *sample_field(in_order, world.entities));

    const auto& [rocks, dropped, exclusions] = *field;
    EXPECT(rocks.size() + dropped.size() == 10'000 && rocks.at(0).asteroid.half_extents.x == rocks[0].asteroid.radius);
    EXPECT(exclusions == std::vector<BasicSphere<T>>{{{1, 2, 3}, 4}, {{5, 6, 7}, 11}});

    const BasicFieldSpec<T> defaults;
    EXPECT(defaults.kind == Kind::asteroid && defaults.spacing == Spacing::hitbox);
    EXPECT(defaults.growth == Growth::thickness && defaults.up == Up::y);
    const std::vector<Actor> actors{{{{1, 2, 3}, {}}, 1}};
    const auto as_player = [](const Actor& actor) { return Entity{actor.transform.position, {"player"}}; };
    EXPECT(sample_field<T>({.count = 1}, actors, as_player)->exclusions.at(0) == BasicSphere<T>{{1, 2, 3}, 300});
}

template <class T>
void stored_layout() {
    const BasicField<T> field = sample_field(stored_spec<T>()).value();
    EXPECT(layout_of(field) == stored_json("layout.json"));

    const BasicFieldRock<T>& rock = field.rocks.at(0);
    const BasicDroppedSlot<T>& slot = field.dropped.at(0);
    EXPECT(rock == BasicFieldRock<T>{rock.position, rock.orientation, rock.velocity, rock.spin, rock.asteroid,
                                     rock.mesh_seed, rock.slot, rock.alive});
    EXPECT(slot == BasicDroppedSlot<T>{slot.slot, slot.radius, slot.refused_by_rocks, slot.refused_by_exclusions});
    EXPECT(field == BasicField<T>{field.rocks, field.dropped, field.exclusions});
}

template <class T>
void stored_level() {
    const Result<BasicScene<T>> scene = read_scene<T>(stored_text("level.json"));
    EXPECT(scene);
    const auto& [rocks, oil_blobs, entities, fields, warnings] = *scene;
    EXPECT(rocks.size() == 5 && oil_blobs.size() == 3 && entities.size() == 1 && fields.size() == 2);
    EXPECT(warnings.empty() && read_scene<T>(R"({"A": {"tags": ["asteroid"]}})")->warnings.size() == 1);

    const BasicSceneRock<T>& rock = scene->rocks.at(0);
    EXPECT(rock.name == "Gr\xC3\xBCnstein \xF0\x9F\xAA\xA8" && rock.mesh_seed == 99 && rock.slot == 0);
    EXPECT(about(rock.position, 20, -5, 30) && about(rock.velocity, 1, 2, 3) && about(rock.spin, 0.25, 0.5, 0.75));
    EXPECT(rock.orientation == as<Quat<T>>(Quaternion{1, 2, 3, 4}));
    EXPECT(rock.asteroid == BasicAsteroid<T>{15, {20, 10, 15}, 30, {40, 20, 30}});

    const auto& [position, orientation, velocity, spin, radius, mesh_seed, name] = scene->oil_blobs.at(0);
    EXPECT(name == "Puddle" && radius == 12 && about(position, -90, 0, 0));
    EXPECT(oil_blobs[0] == BasicOilBlob<T>{.position = position,
                                           .orientation = orientation,
                                           .velocity = velocity,
                                           .spin = spin,
                                           .radius = 12,
                                           .mesh_seed = mesh_seed,
                                           .name = name});

    const auto& [place, facing, tags, entity_name] = scene->entities.at(0);
    EXPECT(entity_name == "Pilot" && tags == std::vector<std::string>{"player"} && about(place, 0, 0, -400));
    EXPECT(entities[0] == BasicSceneEntity<T>{.position = place, .orientation = facing, .tags = tags, .name = "Pilot"});

    const auto& [field_name, spec, first, placed, dropped, exclusions] = scene->fields.at(0);
    EXPECT(field_name == "Ring" && spec.seed == 77 && first == 1 && placed == 4 && dropped.empty());
    const BasicSceneField<T>& slick = fields.at(1);
    EXPECT(slick.name == "Slick" && slick.spec.kind == Kind::oil_blob && slick.first == 1 && slick.placed == 2);
    EXPECT(exclusions.size() == 2 && slick.exclusions.size() == 1 && slick.dropped.empty());
    EXPECT(sample_field(spec, entities)->rocks.at(3) == static_cast<const BasicFieldRock<T>&>(rocks.at(4)));

    const BasicSceneOptions<T> options{.stretch = [](std::uint32_t) { return Vec3<T>(1); },
                                       .on_progress = [](std::int64_t, std::int64_t) {}};
    const auto [stretch, on_progress] = options;
    const BasicAsteroid<T> cube = read_scene(stored_text("level.json"), options)->rocks.at(1).asteroid;
    const Result<std::string> baked = bake_scene<T>(stored_text("level.json"), {stretch, on_progress});
    EXPECT(cube.half_extents == Vec3<T>(cube.radius));
    EXPECT(Asteroid(cube) == read_scene(*baked)->rocks.at(1).asteroid);
}

/// Baking keeps everything but a rock's slot.
bool has_same_contents(Scene scene, Scene level) {
    for (SceneRock& rock : scene.rocks) rock.slot = 0;
    for (SceneRock& rock : level.rocks) rock.slot = 0;
    return scene.rocks == level.rocks && scene.oil_blobs == level.oil_blobs && scene.entities == level.entities;
}

void stored_forms() {
    const Scene level = *read_scene(stored_text("level.json"));
    int forms = 0;
    for (const auto& file : std::filesystem::directory_iterator(stored + std::string("forms"))) {
        const std::string name = file.path().filename().string();
        const Result<Scene> scene = read_scene(bytes_of(file.path()));
        expect(scene && has_same_contents(*scene, level) && scene->warnings.empty(), "reads as level.json does",
               name.c_str(), 1);
        const Result<Scene> baked = read_scene(bake_scene(bytes_of(file.path())).value());
        expect(baked && has_same_contents(*baked, level), "bakes as level.json does", name.c_str(), 1);
        ++forms;
    }
    EXPECT(forms >= 12);

    const Scene baked = *read_scene(stored_text("baked.json"));
    EXPECT(has_same_contents(baked, level) && baked.fields.empty());
    const auto baked_now = nlohmann::json::parse(bake_scene(stored_text("level.json")).value());
    EXPECT(baked_now.at("Pilot") == stored_json("baked.json").at("Pilot"));
    EXPECT(!read_scene("{") && !bake_scene<double>("") && display_name("a\n\"b") == R"("a\n\"b")");
}

template <class T>
void stored_asteroid() {
    const nlohmann::json saved = stored_json("asteroid.json");
    const auto asteroid = saved.get<BasicAsteroid<T>>();
    EXPECT(about(asteroid.radius, 57.13) && about(asteroid.half_extents, 58.115, 35.46, 78.8));
    EXPECT(asteroid.original_radius == 58 && about(asteroid.original_half_extents, 59, 36, 80));
    EXPECT(nlohmann::json(asteroid) == saved && read_asteroid<T>(saved).value() == asteroid);
    EXPECT(blames(read_asteroid({{"radius", -1}}).error().message, "radius"));

    nlohmann::ordered_json ordered;
    BasicAsteroid<T> restored;
    thwack::to_json(ordered, asteroid);
    thwack::from_json(ordered, restored);
    EXPECT(restored == asteroid);
}

void stored_swings() {
    const nlohmann::json saves = stored_json("swings.json");
    EXPECT(saves.size() == 2);
    for (const nlohmann::json& save : saves) {
        Swing swing = restored_swing(save.at("swing"));
        const nlohmann::json hits = play(swing, 1000);
        const nlohmann::json& expected = save.at("later_hits");
        EXPECT(hits.size() == expected.size());
        for (std::size_t i = 0; i < hits.size() && i < expected.size(); ++i) {
            EXPECT(hits[i][0] == expected[i][0] && hits[i][1] == expected[i][1]);
            EXPECT(about(hits[i][2].get<double>(), expected[i][2].get<double>(), 1e-6));
        }
    }
}

template <class T>
void in_precision() {
    field_formulas<T>();
    field_specs<T>();
    stored_layout<T>();
    stored_level<T>();
    stored_asteroid<T>();
}

} // namespace

int main() {
    results();
    in_precision<float>();
    in_precision<double>();
    stored_forms();
    stored_swings();
    return failures == 0 ? 0 : 1;
}
