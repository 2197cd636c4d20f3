// An enemy that `strike` cannot read. Case 0 is the sound one.

#include "thwack/orbit.hpp"

#include <vector>

struct Enemy {
#if CASE == 1
    // error: needs `position`, `center` or `x, y`
    int id;
    glm::vec2 pos;
    float radius;
#elif CASE == 2
    // error: flatten the position with thwack::xy or thwack::xz
    int id;
    glm::vec3 position;
    float radius;
#elif CASE == 3
    // error: double positions need a double call
    int id;
    glm::dvec2 position;
    float radius;
#elif CASE == 4
    // error: needs a number `radius`
    int id;
    glm::vec2 position;
    glm::vec2 radius;
#elif CASE == 5
    // error: cooldowns need a member `id`
    glm::vec2 position;
    float radius;
#elif CASE == 6
    // error: an integer, an enum or a pointer
    float id;
    glm::vec2 position;
    float radius;
#elif CASE == 7
    // error: only a bool member `alive` is read
    int id;
    glm::vec2 position;
    float radius;
    bool dead;
#elif CASE == 8
    // error: only a bool member `dying` is read
    int id;
    glm::vec2 position;
    float radius;
    bool isDying;
#elif CASE == 9
    // error: only a bool member `lag_frozen` is read
    int id;
    glm::vec2 position;
    float radius;
    bool lagFrozen;
#elif CASE == 10
    // error: only a number `spawn_age`, in seconds, is read
    int id;
    glm::vec2 position;
    float radius;
    float spawnAge;
#elif CASE == 11
    // error: a velocity must be `velocity` or `vx, vy`
    int id;
    glm::vec2 position;
    float radius;
    glm::vec2 vel;
#else
    int id;
    glm::vec2 position;
    float radius;
#endif
};

std::size_t attack(thwack::Swing& swing, const std::vector<Enemy>& enemies) {
    return thwack::strike(swing, glm::vec2{0, 0}, enemies, [](const thwack::BladeHit&) {});
}
