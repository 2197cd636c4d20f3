// Members that an index cannot read. Case 0 is the sound one.

#include "thwack/geometry.hpp"

#include <vector>

struct Enemy {
    glm::vec3 position;
    float radius;
#if CASE == 1
    // error: only a member `layers`
    int layer;
#endif
};

struct Beam {
    glm::vec3 from, to;
#if CASE == 2
    // error: only a member `mask`
    int layerMask;
#elif CASE == 3
    // error: only a number `radius`
    [[nodiscard]] float radius() const { return 1; }
#endif
};

#if CASE == 4
// error: would lose the rounding
void fill(thwack::BoxIndex& index, const std::vector<thwack::RoundedBox>& rocks) {
    index.update(rocks);
}
#elif CASE == 5
// error: a shooter must be a member `shooter_id`
struct Aura : Enemy {
    struct Handle {
    } shooter_id;
};
std::size_t touched(const thwack::BoxIndex& index, const Aura& aura) {
    return index.for_each_overlap(aura, [](std::size_t) {});
}
#else
bool blocked(thwack::ShapeIndex& index, const std::vector<Enemy>& enemies, const Beam& beam) {
    index.update(enemies);
    return !index.segment_clear(beam, thwack::Layers{1});
}
#endif
