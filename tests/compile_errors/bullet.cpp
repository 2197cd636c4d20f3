// A bullet that `shoot` cannot read. Case 0 is the sound one.

#include "thwack/asteroid.hpp"

#include <vector>

struct Bullet {
#if CASE == 1
    // error: `from` and `to`
    glm::vec3 position;
#elif CASE == 2
    // error: a shooter must be a member `shooter_id`
    glm::vec3 from, to;
    int shooterID;
#elif CASE == 3
    // error: a shooter must be a member `shooter_id`
    glm::vec3 from, to;
    int owner;
#else
    glm::vec3 from, to;
#endif
};

std::size_t fly(thwack::RockIndex& index, const std::vector<Bullet>& bullets) {
    return thwack::shoot(index, bullets, 0.01, [](const thwack::BulletHit&) {});
}
