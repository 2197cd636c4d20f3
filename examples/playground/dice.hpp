// Random numbers that are the same with any standard library.
#pragma once

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <cstdint>

class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed * 0x9e3779b97f4a7c15) {}

    float between(float low, float high) {
        state_ = state_ * 6364136223846793005 + 1442695040888963407;
        return low + (high - low) * static_cast<float>(state_ >> 40U) * 0x1p-24F;
    }

    glm::vec3 direction() {
        for (;;) {
            const glm::vec3 v{between(-1, 1), between(-1, 1), between(-1, 1)};
            if (const float length = glm::length(v); length > 0.1F && length <= 1) return v / length;
        }
    }

private:
    std::uint64_t state_;
};
