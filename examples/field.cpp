// Lays out a belt around the player's start, and spawns it as the game's own entities.
#include "thwack/field.hpp"

#include <cstdio>
#include <string>
#include <vector>

struct Actor {
    glm::vec3 position;
    std::vector<std::string> tags;
};

struct Boulder {
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    glm::vec3 mesh_scale;
};

int main() {
    const std::vector<Actor> actors{{{0, 0, -600}, {"player"}}, {{900, 0, 0}, {"station"}}};

    const thwack::FieldSpec spec{.count = 110, .seed = 7, .avoid_tags = {"player", "station"}};
    const thwack::Result<thwack::Field> field = thwack::sample_field(spec, actors);
    if (!field) {
        std::fprintf(stderr, "%s\n", field.error().message.c_str());
        return 1;
    }

    std::vector<Boulder> boulders;
    for (const thwack::FieldRock& rock : field->rocks) {
        // The hitbox was stretched by this same call, so the mesh and the box agree.
        const glm::vec3 mesh_scale = rock.asteroid.radius * thwack::asteroid_stretch(rock.mesh_seed);
        boulders.push_back({rock.position, rock.orientation, rock.asteroid, mesh_scale});
    }

    std::printf("%zu boulders spawned; %zu slots found no room\n", boulders.size(), field->dropped.size());
    return boulders.empty() ? 1 : 0;
}
