// Balls and rocks, as triangles.
#pragma once

#include <glm/vec3.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

struct Mesh {
    std::vector<glm::vec3> points;
    std::vector<std::array<std::size_t, 3>> faces; ///< Anticlockwise from outside.
};

/// A ball of radius 1.
Mesh ball_mesh();

/// A lumpy rock that touches every face of the cube from -1 to 1.
Mesh rock_mesh(std::uint64_t seed);
