// Solids that the pair queries cannot read. Case 0 is the sound one.

#include "thwack/geometry.hpp"

struct Prop {
#if CASE == 1
    // error: a box's size must be `half_extents`
    glm::vec3 position;
    glm::vec3 halfExtents;
    float radius;
#elif CASE == 2
    // error: needs a number `radius`
    glm::vec3 position;
    float size;
#elif CASE == 3
    // error: mixes a 2D shape with a 3D one
    glm::vec2 position;
    float radius;
#elif CASE == 4
    // error: needs a number `radius`
    glm::vec3 from, to;
#else
    glm::vec3 position;
    float radius;
#endif
};

struct Plank {
    glm::vec2 position, half_extents;
#if CASE == 5
    // error: only a number `angle`
    float rotation;
#endif
};

bool query(const Prop& prop, const Plank& plank, glm::vec3 a, glm::vec3 b) {
#if CASE == 6
    // error: mixes a 2D shape with a 3D one
    return thwack::cast(thwack::Segment{a, b}, thwack::Circle{}).has_value();
#elif CASE == 7
    // error: this call is 2D
    return thwack::cast({a, b}, thwack::Circle{}).has_value();
#elif CASE == 8
    // error: a Sector is not convex
    return thwack::separation(thwack::Circle{}, thwack::Sector{}).has_value();
#elif CASE == 9
    // error: a Sector is not convex
    return thwack::cast(thwack::Swept<thwack::Rect>{}, thwack::Sector{}).has_value();
#elif CASE == 10
    // error: this call sees one instant
    return thwack::overlaps(thwack::Sphere{}, thwack::Swept<thwack::Sphere>{});
#elif CASE == 11
    // error: a `height` beside a `radius` would be ignored
    // and: a solid has a position, or `from` and `to`, but not both
    const struct {
        glm::vec3 position;
        float radius, height;
    } pawn{};
    const struct {
        glm::vec3 position, from, to;
        float radius;
    } beam{};
    return thwack::overlaps(pawn, prop) && thwack::overlaps(prop, beam);
#elif CASE == 12
    // error: cast a path that has `from` and `to`, or a thwack::Swept
    struct Bolt : thwack::Segment {
        thwack::Box shape;
    };
    return thwack::cast(Bolt{}, prop).has_value();
#else
    return thwack::overlaps(thwack::Capsule{a, b, 1}, prop) && thwack::overlaps(plank, thwack::Circle{});
#endif
}
