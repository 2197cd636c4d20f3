// The yard: a character walks over ramps, stairs, a lift and a ferry. Lengths are metres, and +y is up.
#pragma once

#include "controls.hpp"

#include "thwack/geometry.hpp"
#include "thwack/movement.hpp"

#include <vector>

struct Yard {
    /// thwack reads `shape` and `velocity`.
    struct Block {
        thwack::Box shape;
        const char* name;
        Color color;
        glm::vec3 velocity{0};
        glm::vec3 home = shape.center;
        glm::vec3 range{0}; ///< How far it goes from home and back.
    };

    static constexpr float height = 1.8F;
    static constexpr float radius = 0.4F;

    std::vector<Block> blocks;
    thwack::ShapeIndex index;

    glm::vec3 feet{0, 0, 3};
    thwack::Walk moved;
    std::vector<glm::vec3> trail;

    int ticks_per_second = 60;
    double time = 0;
    bool wants_to_jump = false;
    bool is_boxy = false;

    Yard();
    void press(SDL_Keycode key);
    void tick(const Keys& keys);

    [[nodiscard]] thwack::Shape body() const;
    /// The name of what it stands on.
    [[nodiscard]] const char* ground() const { return moved.grounded ? blocks[moved.ground_index].name : "air"; }
};

void draw(const Yard& yard, Canvas& canvas);
