#include "../../examples/rock_mesh.hpp"

#include "support/test.hpp"

#include <set>

TEST_CASE("the example's rock mesh is closed, faces outward and touches every face of its box", "[field][mesh]") {
    for (const std::uint64_t seed : {0U, 7U, 4'000'000'000U}) {
        const rock_mesh::Mesh mesh = rock_mesh::make_rock(seed);
        glm::vec3 low(0);
        glm::vec3 high(0);
        for (const glm::vec3& point : mesh.points) {
            low = glm::min(low, point);
            high = glm::max(high, point);
        }
        CHECK((low == glm::vec3(-1) && high == glm::vec3(1)));

        // A closed surface has each edge once in each direction, and a positive volume if it faces outward.
        std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
        float volume = 0;
        for (const auto& [a, b, c] : mesh.faces) {
            edges.insert({{a, b}, {b, c}, {c, a}});
            volume += glm::dot(mesh.points[a], glm::cross(mesh.points[b], mesh.points[c])) / 6;
        }
        CHECK(edges.size() == 3 * std::size_t{2048});
        CHECK(std::ranges::all_of(edges, [&](const auto& edge) { return edges.contains({edge.second, edge.first}); }));
        CHECK(volume > 3);
    }
    CHECK(rock_mesh::make_rock(1).points != rock_mesh::make_rock(2).points);
}
