// A scene is read, and baked, to the same bits on every platform.

#include "platform/digest.hpp"
#include "thwack/scene.hpp"

int main() {
    const char* text = R"({
        "Pilot": {"tags": ["player"], "components": {"Transform6DOF": {"x": 410.7, "z": -0.1}}},
        "Belt": {"components": {"AsteroidField": {"count": 20, "seed": 5, "gap": 33.3}}}
    })";
    const auto scene = thwack::read_scene(text);
    const auto baked = thwack::bake_scene(text);
    if (!scene || !baked) return 1;

    platform::Digest digest;
    for (const auto& rock : scene->rocks) digest.add(rock.position, rock.orientation, rock.asteroid);
    for (const char letter : *baked) digest.add(letter);
    return digest.is("scene", 0x96b9f169acf94452) ? 0 : 1;
}
