// The game's level editor, which reads scenes and so needs nlohmann/json.

#include "thwack/scene.hpp"

#include <cstdio>

int main() {
    const auto scene = thwack::read_scene(R"({"Boulder": {"tags": ["asteroid"], "components": {
        "Transform6DOF": {"x": 0, "y": 0, "z": 90}, "Asteroid": {"radius": 25}}}})");
    std::puts(scene ? "read the scene" : scene.error().message.c_str());
    return scene && scene->rocks.size() == 1 ? 0 : 1;
}
