// All three systems at work: a scene's fields are laid out, a ship flies through them, and blades swing.
#include "../common/scene_file.hpp"
#include "demo.hpp"

#include <cstdio>
#include <string_view>

namespace {

void describe(const thwack::Scene& scene) {
    std::printf("The scene has %s and %s.\n", counted(scene.rocks.size(), "rock").c_str(),
                counted(scene.oil_blobs.size(), "oil blob").c_str());
    for (const thwack::SceneField& field : scene.fields) {
        std::printf("  %s found room for %zu of its %s.\n", printable(field.name).c_str(), field.placed,
                    counted(field.placed + field.dropped.size(), "slot").c_str());
    }
}

} // namespace

int main(int argc, char** argv) {
    const char* path = argc > 1 ? argv[1] : THWACK_SCENES "/belt.json";
    const bool help = path == std::string_view("--help") || path == std::string_view("-h");
    if (help || argc > 2) {
        std::fputs("usage: demo [scene.json]\n", help ? stdout : stderr);
        return help ? 0 : 2;
    }

    const auto scene = load_scene(path);
    if (!scene) return 1;
    describe(*scene);
    fly(*scene);
    brawl();
}
