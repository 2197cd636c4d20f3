// Fields that move, and keep clear of each other.

#include "scene/scene_text.hpp"
#include "support/field_oracle.hpp"

#include <cfenv>
#include <set>

namespace {

std::string field_entity(const std::string& name, const std::string& props) {
    return '"' + name + R"(": {"components": {"AsteroidField": {)" + props + "}}},";
}

std::string hazard_entity(const std::string& name, const std::string& tag, const std::string& at,
                          const std::string& component) {
    return '"' + name + R"(": {"tags": ")" + tag + R"(", "components": {"Transform6DOF": {)" + at + "}, " + component +
           "}},";
}

std::string world_entity() {
    return field_entity("World", R"("count": 110, "seed": 1337)");
}

std::string oil_entity(const std::string& more_props) {
    return field_entity("Oil", R"("kind": "oil-blob", "count": 10, "seed": 2027, "minRadius": 35, "maxRadius": 60,
                                  "shellInner": 360,)" +
                                   more_props);
}

test::PlainRock plain_rock(const thwack::FieldRock& rock) {
    return test::plain_box({rock.position, rock.asteroid.half_extents, glm::dquat(rock.orientation)});
}

/// How many blobs come within `gap` of a rock.
std::ptrdiff_t blobs_near_rock(const thwack::Scene& scene, double gap) {
    return std::ranges::count_if(scene.oil_blobs, [&](const thwack::OilBlob& blob) {
        return std::ranges::any_of(scene.rocks, [&](const thwack::FieldRock& rock) {
            return test::distance_to(plain_rock(rock), blob.position) - static_cast<double>(blob.radius) < gap;
        });
    });
}

/// A field with this maxRadius, or else one rock or blob with this radius.
std::string sized_entity(const std::string& name, bool is_oil, bool is_field, const std::string& at,
                         const std::string& size) {
    const std::string kind = is_oil ? "oil-blob" : "asteroid", component = is_oil ? R"("OilBlob")" : R"("Asteroid")";
    if (!is_field) return hazard_entity(name, kind, at, component + R"(: {"radius": )" + size + "}");
    return field_entity(name, R"("count": 12, "kind": ")" + kind + R"(", "maxRadius": )" + size +
                                  R"(, "shellCenter": {)" + at + "}");
}

std::string sorted_places(const thwack::Scene& scene) {
    std::set<std::string> lines;
    const auto add = [&](const auto& item) {
        lines.insert(item.name + nlohmann::json{item.position.x, item.position.y, item.position.z}.dump());
    };
    std::ranges::for_each(scene.rocks, add);
    std::ranges::for_each(scene.oil_blobs, add);
    return nlohmann::json(lines).dump();
}

/// The least distance between two things in a scene, other than two that are placed by hand.
double least_clearance(const thwack::Scene& scene) {
    const auto laid_out = [](const auto& a, const auto& b) { return (a.name + b.name).find('.') != std::string::npos; };
    double least = test::infinity<double>;
    for (const auto& rock : scene.rocks) {
        for (const auto& other : scene.rocks) {
            if (&other == &rock || !laid_out(rock, other)) continue;
            // The 15 axes give only a lower bound, and the edges the true distance between two boxes that are apart.
            const test::PlainRock a = plain_rock(rock), b = plain_rock(other);
            const double bound = test::obstacle_clearance(a, b);
            if (bound >= least) continue;
            least = std::min(least, bound > 0 ? test::box_distance(a, b) : bound);
        }
    }
    for (const auto& blob : scene.oil_blobs) {
        const auto radius = static_cast<double>(blob.radius);
        for (const auto& rock : scene.rocks) {
            if (laid_out(blob, rock))
                least = std::min(least, test::distance_to(plain_rock(rock), blob.position) - radius);
        }
        for (const auto& other : scene.oil_blobs) {
            if (&other == &blob || !laid_out(blob, other)) continue;
            const double distance = glm::distance(glm::dvec3(blob.position), glm::dvec3(other.position));
            least = std::min(least, distance - radius - static_cast<double>(other.radius));
        }
    }
    return least;
}

} // namespace

TEST_CASE("in the spec's own scene no oil touches rock, whichever field comes first", "[scene][spec]") {
    for (const std::string& entities : {world_entity() + oil_entity(""), oil_entity("") + world_entity()}) {
        const auto scene = loaded("{" + entities + "}");
        CHECK(scene.rocks.size() == 60);
        CHECK(scene.oil_blobs.size() == 10);
        CHECK(blobs_near_rock(scene, 35) == 0);
        CHECK(scene.warnings.empty());
        CHECK(scene.rocks == loaded("{" + world_entity() + "}").rocks);
    }
}

TEST_CASE("a belt keeps clear of a rock and a blob that are placed by hand", "[scene][spec]") {
    const auto scene = loaded("{" + world_entity() +
                              hazard_entity("Crag", "asteroid", R"("x": 500)", R"("Asteroid": {"radius": 150})") +
                              hazard_entity("Pool", "oil-blob", R"("x": -500)", R"("OilBlob": {"radius": 150})") + "}");
    CHECK(scene.rocks.size() > 50);
    CHECK(least_clearance(scene) >= 35);
}

TEST_CASE("an empty avoidFields avoids nothing", "[scene][spec]") {
    CHECK(blobs_near_rock(loaded("{" + world_entity() + oil_entity(R"("avoidFields": [])") + "}"), 0) == 5);
}

TEST_CASE("fields go by larger maxRadius, then by name, but after those that they name", "[scene][spec]") {
    const auto undisturbed = [](const std::string& a, const std::string& b) {
        const auto scene = loaded("{" + field_entity("B", b) + field_entity("A", a) + "}");
        CHECK(scene.fields[0].spec.obstacles.empty() != scene.fields[1].spec.obstacles.empty());
        return scene.fields[scene.fields[0].spec.obstacles.empty() ? 0 : 1].name;
    };
    CHECK(undisturbed("", "") == "A");
    CHECK(undisturbed("", R"("maxRadius": 361)") == "B");
    CHECK(undisturbed(R"("avoidFields": "B")", R"("maxRadius": 50)") == "B");
    CHECK(undisturbed(R"("avoidFields": null)", R"("maxRadius": 50)") == "A");
}

TEST_CASE("nothing in a scene touches, and the order of its keys changes nothing", "[scene][property]") {
    for (std::size_t seed = 0; seed < test::trials(12, 2000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const auto whole = [&](double low, double high) {
            return std::to_string(100 * std::lround(dice.between(low, high)));
        };
        std::string forward, backward;
        for (const std::string name : {"A", "B", "C", "D", "E", "F"}) {
            const std::string at = R"("x": )" + whole(-20, 20), size = whole(1, 3);
            const std::string entity = sized_entity(name, dice.one_in(3), name < "E", at, size);
            forward += entity;
            backward.insert(0, entity);
        }
        const auto scene = loaded("{" + forward + "}");
        CHECK(least_clearance(scene) >= 34.99);
        CHECK(sorted_places(scene) == sorted_places(loaded("{" + backward + "}")));
    }
}

TEST_CASE("a field takes no obstacles from one that it cannot reach", "[scene]") {
    const std::string text = "{" + world_entity() + field_entity("Yonder", R"("shellCenter": {"x": 10000})") + "}";
    CHECK(loaded(text).fields.at(1).spec.obstacles.empty());
    const auto stretched = thwack::read_scene(text, {.stretch = [](std::uint32_t) { return glm::vec3(16, 1, 1); }});
    CHECK(stretched->fields.at(1).spec.obstacles.size() == stretched->fields.at(0).placed);
}

TEST_CASE("with avoidFields the oil keeps its gap from the rocks, which stay where they were", "[scene][spec]") {
    const std::string oil = oil_entity(R"("avoidFields": ["World"])");
    const auto scene = loaded("{" + world_entity() + oil + "}");
    CHECK(scene.warnings.empty());
    CHECK(scene.oil_blobs.size() == 10);
    CHECK(blobs_near_rock(scene, 35) == 0);
    CHECK(scene.rocks == loaded("{" + world_entity() + "}").rocks);
    CHECK(scene.fields[1].spec.obstacles.size() == scene.rocks.size());
    CHECK(sample_field(scene.fields[1].spec)->rocks.at(9).position == scene.oil_blobs.at(9).position);

    const std::string reversed = "{" + oil + world_entity() + "}";
    CHECK(loaded(reversed).oil_blobs == scene.oil_blobs);
    CHECK(loaded(reversed).fields[0].name == "Oil");
    CHECK(loaded(*thwack::bake_scene(reversed)).oil_blobs == scene.oil_blobs);
    CHECK(glm::vec3(loaded<double>(reversed).oil_blobs.at(9).position) == scene.oil_blobs[9].position);
}

TEST_CASE("avoided blobs are exclusions of their radius and the gap, and placed rocks are obstacles", "[scene]") {
    const auto scene =
        loaded("{" + field_entity("Belt", R"("gap": 20, "avoidFields": ["Oil", "Crag", "Pool", "Crag"])") +
               oil_entity("") + hazard_entity("Crag", "asteroid", R"("y": 2000, "qx": 3)", R"("Asteroid": {"hx": 7})") +
               hazard_entity("Pool", "oil-blob", R"("x": 500)", R"("OilBlob": {"radius": 100})") + "}");
    const thwack::FieldSpec& spec = scene.fields.at(0).spec;
    CHECK(spec.obstacles == std::vector<thwack::Box>{{{0, 2000, 0}, {7, 10, 10}, {1, {3, 0, 0}}}});
    std::vector<thwack::Sphere> grown;
    grown.reserve(scene.oil_blobs.size());
    for (const auto& blob : scene.oil_blobs) grown.push_back({blob.position, blob.radius + 20});
    CHECK(grown.size() == 11);
    CHECK(spec.exclusions == grown);
    CHECK(blobs_near_rock(scene, 20) == 0);
    CHECK(scene.warnings.empty());
}

#if defined(FE_INVALID) && defined(FE_DIVBYZERO)
TEST_CASE("reading and baking a scene raise neither FE_INVALID nor FE_DIVBYZERO", "[scene]") {
    const std::string text =
        "{" + world_entity() + oil_entity(R"("avoidFields": "Flat", "shellCenter": {"x": 0.5})") +
        field_entity("Ring", "") +
        hazard_entity("Flat", "asteroid", R"("x": 400, "qy": 1, "qw": 0)", R"("Asteroid": {"radius": 90, "hy": 0})") +
        hazard_entity("Zero", "asteroid", R"("x": -400, "qw": 0)", R"("Asteroid": {"hx": 0, "hy": 0, "hz": 0})") + "}";
    std::feclearexcept(FE_ALL_EXCEPT);
    const bool succeeded = thwack::read_scene(text) && thwack::bake_scene(text);
    const int raised = std::fetestexcept(FE_INVALID | FE_DIVBYZERO);
    CHECK(succeeded);
    CHECK(raised == 0);
}
#endif

TEST_CASE("an unknown name in avoidFields, its own, or a cycle is an error", "[scene][spec]") {
    const auto avoiding = [](const std::string& name, const std::string& names) {
        return field_entity(name, R"("count": 1, "avoidFields": )" + names);
    };
    const std::pair<std::string, std::string> cases[] = {
        {world_entity() + avoiding("A", R"(["world"])"),
         R"(avoidFields names "world", but no entity has that name; the nearest name is "World")"},
        {avoiding("A", R"(["A"])"), R"(avoidFields names "A", the field's own entity)"},
        {avoiding("0", R"("A")") + avoiding("A", R"("0")"), R"(avoidFields makes a cycle through "0")"},
        {avoiding("0", R"("B")") + avoiding("B", R"("C")") + avoiding("C", R"("A")") + avoiding("A", R"("B")"),
         R"(avoidFields makes a cycle through "B")"},
        {avoiding("A", "[1]"), "avoidFields must be an array of strings, but is 1"}};
    for (const auto& [entities, why] : cases) CHECK(error_in("{" + entities + "}") == R"("A": AsteroidField: )" + why);
    CHECK(warnings_in(R"({"Sun": {},)" + avoiding("A", R"("Sun")") + "}").ends_with("no field, rock or oil to avoid"));
    const std::string big =
        field_entity("Big", R"("count": 6e6)") + avoiding("B", R"("Big")") + avoiding("A", R"("Big")");
    CHECK(thwack::read_scene("{" + big + "}").error().message.find("at most 10,000,000 rocks") != std::string::npos);
}

TEST_CASE("shellCenter moves a field, and its Transform6DOF does not", "[scene][spec]") {
    const std::string props = R"("shellCenter": {"x": 5000, "z": "-0.5"})";
    const auto scene = loaded(field_scene(props));
    CHECK(scene.rocks.back().position == thwack::sample_field({})->rocks.back().position + glm::vec3(5000, 0, -0.5));
    CHECK(loaded(*thwack::bake_scene(field_scene(props))).rocks.back().position == scene.rocks.back().position);
    CHECK(error_in(field_scene(R"("shellCenter": [1, 2, 3])")).ends_with("must be an object, but is an array"));
    CHECK(warnings_in(field_scene(R"("shellCenter": {"X": 1})")).ends_with(R"(the nearest name is "x")"));
    CHECK(warnings_in(field_scene(R"("shellCentre": {})")).ends_with(R"(the nearest name is "shellCenter")"));

    const auto placed = [](const std::string& field_props) {
        return warnings_in(R"({"A": {"components": {"Transform6DOF": {"x": 5000, "z": -0.5}, "AsteroidField": {)" +
                           field_props + "}}}}");
    };
    CHECK(placed("").find("shellCenter") != std::string::npos);
    CHECK(placed(props).empty());
}

TEST_CASE("an avoided tag matches in any letter case, and with any hyphens, underscores or spaces", "[scene][spec]") {
    for (const std::string tag : {"oil-blob", "oil_blob", " Oil Blob", "OILBLOB"}) {
        const auto scene = loaded("{" + hazard_entity("Marker", tag, R"("x": 500)", R"("OilBlob": {})") +
                                  field_entity("Belt", R"("avoidTags": ["oil-blob"], "avoidFields": [])") + "}");
        CHECK(scene.fields.at(0).exclusions == std::vector<thwack::Sphere>{{{500, 0, 0}, 300}});
        CHECK(scene.warnings.empty());
    }
}
