#include "yard.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace {

constexpr float pace = 4.5F;
constexpr float gravity = 20;
constexpr float jump_speed = 7;
constexpr std::size_t trail_length = 900;

thwack::Box box_between(const glm::vec3& low, const glm::vec3& high) {
    return {(low + high) / 2.0F, (high - low) / 2.0F};
}

/// A slab whose top runs from the floor up to `top`, toward -z.
thwack::Box ramp_to(const glm::vec3& top, float degrees) {
    const glm::quat tilt = glm::angleAxis(glm::radians(degrees), glm::vec3(1, 0, 0));
    const glm::vec3 half(1.25F, 0.1F, top.y / std::sin(glm::radians(degrees)) / 2);
    return {top + tilt * glm::vec3(0, -half.y, half.z), half, tilt};
}

/// From 0 to 1 and back in eight seconds, with a wait at each end.
float shuttle(double time) {
    return static_cast<float>(std::clamp(0.5 - 0.7 * std::cos(time * glm::pi<double>() / 4), 0.0, 1.0));
}

} // namespace

Yard::Yard() {
    const Color stone{0.5F, 0.55F, 0.66F, 1};
    for (int tile = 0; tile < 11 * 7; ++tile) {
        const glm::vec3 corner(tile % 11 * 2 - 11, -0.5F, tile / 11 * 2 - 8);
        const Color color = stone * (tile % 2 == 0 ? 0.5F : 0.42F);
        blocks.push_back({box_between(corner, corner + glm::vec3(2, 0.5F, 2)), "floor", color});
    }
    blocks.push_back({box_between({-10, 0, -8}, {2, 2, -4}), "terrace", stone});
    blocks.push_back({ramp_to({-8.5F, 2, -4}, 65), "cliff", palette::red});
    blocks.push_back({ramp_to({-4.5F, 2, -4}, 25), "ramp", palette::green});
    for (int stair = 0; stair < 7; ++stair) {
        const auto k = static_cast<float>(stair);
        blocks.push_back(
            {box_between({-1.5F, k / 4, -4}, {1.5F, (k + 1) / 4, -0.5F - k / 2}), "stairs", palette::cyan});
    }
    blocks.push_back({box_between({8, 0, -8}, {11, 2, -4}), "tower", stone});
    blocks.push_back({box_between({4, 0, 2}, {5, 1, 3}), "crate", palette::yellow});
    blocks.push_back({.shape = box_between({8.25F, -0.2F, -4}, {10.75F, 0.1F, -1.5F}),
                      .name = "lift",
                      .color = palette::orange,
                      .range = {0, 1.9F, 0}});
    blocks.push_back({.shape = box_between({2, 1.7F, -7}, {4, 2, -5}),
                      .name = "ferry",
                      .color = palette::orange,
                      .range = {4, 0, 0}});
    index.update(blocks);
}

thwack::Shape Yard::body() const {
    if (is_boxy) return thwack::Box{feet + glm::vec3(0, height / 2, 0), {radius, height / 2, radius}};
    return thwack::Capsule{feet + glm::vec3(0, radius, 0), feet + glm::vec3(0, height - radius, 0), radius};
}

void Yard::press(SDL_Keycode key) {
    if (key == SDLK_SPACE) wants_to_jump = true;
    if (key == SDLK_b) is_boxy = !is_boxy;
    if (key == SDLK_h) ticks_per_second = ticks_per_second == 60 ? 15 : 60;
}

void Yard::tick(const Keys& keys) {
    const float dt = 1 / static_cast<float>(ticks_per_second);
    time += static_cast<double>(dt);
    for (Block& block : blocks) {
        const glm::vec3 next = block.home + block.range * shuttle(time);
        block.velocity = (next - block.shape.center) / dt;
        block.shape.center = next;
    }
    index.update(blocks);

    glm::vec3 velocity(keys.axis(SDLK_a, SDLK_d), 0, keys.axis(SDLK_w, SDLK_s));
    velocity *= pace / std::max(glm::length(velocity), 1.0F);
    velocity.y = wants_to_jump && moved.grounded ? jump_speed : moved.velocity.y - gravity * dt;
    moved = thwack::walk(index, body(), velocity, dt);
    feet += moved.offset;
    wants_to_jump = false;

    if (moved.offset != glm::vec3(0)) trail.push_back(feet);
    if (trail.size() > trail_length) trail.erase(trail.begin());
    if (feet.y < -20) *this = Yard();
}
