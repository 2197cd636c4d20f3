// The code on the manual's page about scenes.

#include "scene/scene_text.hpp"

TEST_CASE("the manual's loader spawns a scene's rocks, and logs its faults", "[scene][docs]") {
    std::vector<std::string> told;
    const auto log = [&](const std::string& line) { told.push_back(line); };
    const auto spawn = [&](const thwack::SceneRock& rock) { told.push_back(rock.name); };
    const auto load = [&](std::string_view text) {
        const thwack::Result<thwack::Scene> scene = thwack::read_scene(text);
        if (!scene) return log(scene.error().message);
        for (const std::string& warning : scene->warnings) log(warning);
        for (const thwack::SceneRock& rock : scene->rocks) spawn(rock);
    };
    load(rock_scene(R"("size": 1)"));
    load("7");
    REQUIRE(told.size() == 3);
    CHECK(told[1] == "Rock");
}

TEST_CASE("the manual's asteroid comes back from JSON both ways", "[scene][docs]") {
    const thwack::Asteroid asteroid = thwack::make_asteroid(70, {90, 50, 70});
    const nlohmann::json saved = asteroid;
    const auto restored = saved.get<thwack::Asteroid>();
    const thwack::Result<thwack::Asteroid> checked = thwack::read_asteroid(saved);
    CHECK(restored == asteroid);
    CHECK(*checked == asteroid);
}
