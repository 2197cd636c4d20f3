#include "mesh.hpp"
#include "dice.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace {

/// Splits each face of a ball in four.
void subdivide(Mesh& mesh) {
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> middles;
    const auto middle = [&](std::size_t a, std::size_t b) {
        const auto [entry, is_new] = middles.try_emplace(std::minmax(a, b), mesh.points.size());
        if (is_new) mesh.points.push_back(glm::normalize(mesh.points[a] + mesh.points[b]));
        return entry->second;
    };
    for (const auto& [a, b, c] : std::exchange(mesh.faces, {})) {
        const std::size_t ab = middle(a, b), bc = middle(b, c), ca = middle(c, a);
        mesh.faces.insert(mesh.faces.end(), {{a, ab, ca}, {b, bc, ab}, {c, ca, bc}, {ab, bc, ca}});
    }
}

} // namespace

Mesh ball_mesh() {
    Mesh mesh{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
              {{0, 1, 2}, {1, 3, 2}, {3, 4, 2}, {4, 0, 2}, {1, 0, 5}, {3, 1, 5}, {4, 3, 5}, {0, 4, 5}}};
    for (int i = 0; i < 4; ++i) subdivide(mesh);
    return mesh;
}

Mesh rock_mesh(std::uint64_t seed) {
    Dice dice(seed);
    Mesh mesh = ball_mesh();

    // Halfway to a cube, so that it fills its hitbox better than a ball would.
    for (glm::vec3& point : mesh.points) {
        point = glm::normalize(point + dice.direction() * 0.03F);
        point *= dice.between(0.99F, 1.01F) / std::sqrt(glm::length(point * point));
    }
    // Broad lumps and hollows, then small craters.
    for (int i = 0; i < 44; ++i) {
        const glm::vec3 middle = dice.direction();
        const float width = i < 24 ? dice.between(0.4F, 0.9F) : dice.between(0.15F, 0.35F);
        const float height = i < 24 ? dice.between(-0.14F, 0.14F) : -0.25F * width;
        for (glm::vec3& point : mesh.points) {
            point *=
                1 + height * (1 - glm::smoothstep(0.4F * width, width, glm::distance(glm::normalize(point), middle)));
        }
    }

    glm::vec3 low(0);
    glm::vec3 high(0);
    for (const glm::vec3& point : mesh.points) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    for (glm::vec3& point : mesh.points) point = (point - low) / (high - low) * 2.0F - 1.0F;
    return mesh;
}
