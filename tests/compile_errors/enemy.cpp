// An enemy that `strike` cannot read, or a callback that it cannot obey. Case 0 is the sound one.

#include "thwack/combat/contacts.hpp"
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
#elif CASE == 12
    // error: only `previous_position` is read
    int id;
    glm::vec2 position, prevPos;
    float radius;
#elif CASE == 13
    // error: a blade hits circles
    int id;
    glm::vec2 position;
    float radius, height;
#elif CASE == 14
    // error: a blade hits circles
    int id;
    glm::vec2 position, from, to;
    float radius;
#elif CASE == 15
    // error: a blade hits circles
    int id;
    thwack::Rect shape;
    glm::vec2 position;
    float radius;
#else
    int id;
    glm::vec2 position;
    float radius;
#endif
};

std::size_t attack(thwack::Swing& swing, const std::vector<Enemy>& enemies) {
#if CASE == 16
    // error: a callback may not return bool
    return thwack::strike(swing, glm::vec2{0, 0}, enemies, [](const thwack::BladeHit&) { return true; });
#elif CASE == 17
    // error: write strike's callback as
    return thwack::strike(swing, glm::vec2{0, 0}, enemies, [](const Enemy&) {});
#elif CASE == 18
    // error: a callback may not return bool
    return thwack::for_each_in_wedge(thwack::blade_wedge(swing, {0, 0}, 0), enemies, [](const Enemy&) { return true; });
#elif CASE == 19
    // error: write for_each_in_wedge's callback as
    return thwack::for_each_in_wedge(thwack::blade_wedge(swing, {0, 0}, 0), enemies, [](const thwack::BladeHit&) {});
#elif CASE == 20
    // error: write end_tick's callback as
    thwack::Contacts{}.end_tick([](std::uint64_t) {});
    return 0;
#elif CASE == 21
    // error: write a shield's callback as
    const std::vector<thwack::Projectile2D> shots;
    return thwack::shoot(shots, 1, thwack::against(swing, enemies[0], [](const thwack::BladeHit&) {}));
#else
    return thwack::strike(swing, glm::vec2{0, 0}, enemies, [](const thwack::BladeHit&) {});
#endif
}
