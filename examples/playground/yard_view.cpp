#include "camera.hpp"
#include "yard.hpp"

#include "thwack/draw.hpp"

#include <cmath>
#include <string>

namespace {

void draw_block(const Yard::Block& block, const Camera& camera) {
    const glm::vec3 sun = glm::normalize(glm::vec3(0.45F, 0.8F, 0.35F));
    const auto& [center, half, orientation] = block.shape;
    const glm::mat3 axes = glm::mat3_cast(orientation);
    for (int face = 0; face < 6; ++face) {
        const int i = face % 3, j = (i + 1) % 3, k = (i + 2) % 3;
        const glm::vec3 normal = face < 3 ? axes[i] : -axes[i];
        const glm::vec3 middle = center + normal * half[i], u = axes[j] * half[j], v = axes[k] * half[k];
        if (glm::dot(normal, camera.position() - middle) <= 0) continue;
        const Color color(glm::vec3(block.color) * (0.4F + 0.45F * glm::dot(normal, sun)), 1);
        camera.triangle(middle - u - v, middle + u - v, middle + u + v, color);
        camera.triangle(middle - u - v, middle + u + v, middle - u + v, color);
    }
}

} // namespace

void draw(const Yard& yard, Canvas& canvas) {
    const glm::vec3 target(yard.feet.x / 3, 0, -1), eye = target + glm::vec3(0, 9, 11);
    const Camera camera(canvas, eye, glm::quatLookAtRH(glm::normalize(target - eye), glm::vec3(0, 1, 0)));
    canvas.clear(palette::night);
    for (const Yard::Block& block : yard.blocks) draw_block(block, camera);
    for (const glm::vec3& point : yard.trail) camera.dot(point + glm::vec3(0, 0.15F, 0), 1.3F, palette::yellow);

    const Color color = yard.moved.grounded ? palette::white : palette::orange;
    const glm::vec3 middle = yard.feet + glm::vec3(0, Yard::height / 2, 0);
    thwack::outline(yard.body(), camera.pen(color, 2));
    for (const auto& surface : yard.moved.surfaces)
        camera.pen(palette::green, 2)(middle, middle + surface.normal * 1.5F);

    const float slope = glm::degrees(std::acos(std::min(yard.moved.ground_normal.y, 1.0F)));
    draw_panel(canvas,
               {{"W A S D", "walk"},
                {"space", "jump", palette::yellow},
                {"B", yard.is_boxy ? "a box" : "a capsule", palette::cyan},
                {"H", std::to_string(yard.ticks_per_second) + " ticks a second", palette::cyan}},
               {0, 1});
    draw_panel(canvas,
               {{yard.ground(), "underfoot", color},
                {yard.moved.grounded ? std::to_string(std::lround(slope)) : "no", "degrees", palette::green}},
               {1, 0});
}
