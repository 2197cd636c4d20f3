// A rock that `RockIndex` cannot read. Case 0 is the sound one.

#include "thwack/asteroid.hpp"

#include <vector>

struct Boulder {
#if CASE == 1
    // error: (and `z` in 3D)
    glm::vec2 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
#elif CASE == 2
    // error: double positions need a double call
    glm::dvec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
#elif CASE == 3
    // error: needs a quaternion `orientation`
    glm::vec3 position;
    glm::vec3 orientation;
    thwack::Asteroid asteroid;
#elif CASE == 4
    // error: `asteroid`
    glm::vec3 position;
    glm::quat orientation;
    float size;
#elif CASE == 5
    // error: a spin must be a 3D vector `spin`
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    glm::vec3 angular_velocity;
#elif CASE == 6
    // error: only a bool member `alive` is read
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    bool is_alive;
#elif CASE == 7
    // error: only a bool member `alive` is read
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    bool isAlive;
#elif CASE == 8
    // error: only a bool member `alive` is read
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    bool bAlive;
#elif CASE == 9
    // error: only a bool member `alive` is read
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    [[nodiscard]] bool alive() const;
#elif CASE == 10
    // error: only a bool member `alive` is read
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    bool m_isDestroyed;
#elif CASE == 11
    // error: would lose wear, push or spin in an integer member
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    glm::ivec3 velocity;
#elif CASE == 12
    // error: its `shape` would be ignored
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
    thwack::Sphere shape;
#else
    glm::vec3 position;
    glm::quat orientation;
    thwack::Asteroid asteroid;
#endif
};

void track(thwack::RockIndex& index, std::vector<Boulder>& rocks) {
    index.update(rocks);
#if CASE == 0 || CASE == 11
    thwack::apply_hit(thwack::BulletHit{}, rocks[0]);
#endif
}
