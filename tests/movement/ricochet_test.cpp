// Shots at the seams and the inside corners of tiled rooms.
#include "movement/levels.hpp"
#include "thwack/combat.hpp"

namespace ricochet_test {

using namespace thwack;

/// Follows a shot to its end. Empty if it is lost on the way.
template <class Index, class Path>
std::optional<Path> bounced(const Index& room, Path path) {
    for (int bounces = 0; bounces < 200; ++bounces) {
        const auto hit = room.first_hit(path);
        if (!hit) return path;
        const auto rest = ricochet(path, *hit);
        if (!rest) break;
        path = *rest;
    }
    return std::nullopt;
}

TEST_CASE("a shot at a seam meets the floor's own face", "[ricochet]") {
    std::vector<Collider2D> tiles(16);
    for (std::size_t x = 0; x < tiles.size(); ++x) tiles[x].shape = Rect{{16 * x + 8, -8}, {8, 8}};
    const auto floor = test::index_of(tiles);
    for (const SweptCircle& shot : {SweptCircle{{168, 40}, {88, -40}}, SweptCircle{{88, 40}, {168, -40}}}) {
        CHECK(floor.first_hit(shot).value().normal == glm::vec2(0, 1));
        CHECK(close_to(bounced(floor, shot).value().to, {shot.to.x, 40}, 0.002));

        // Enough bullets for a batch.
        const std::size_t hits = shoot(floor, std::vector(40, shot), 1,
                                       [](const TargetHit2D& hit) { CHECK(hit.normal == glm::vec2(0, 1)); });
        CHECK(hits == 40);

        // One that pierces goes on to the buried face, and meets each tile once.
        const auto pierce = [](const auto& /*hit*/) { return Reaction::pierce; };
        CHECK(shoot(floor, std::array{shot}, 1, pierce) == floor.for_each_hit(shot, pierce));

        // A crate whose corners land on seams.
        CHECK(floor.first_hit(Swept{Rect{shot.from + 8.0F, {8, 8}}, Rect{shot.to + 8.0F, {8, 8}}}).value().normal ==
              glm::vec2(0, 1));
    }
}

TEST_CASE("a shot into an inside corner comes back", "[ricochet]") {
    for (const float half : {0.0F, 1.0F}) {
        const auto corner =
            test::index_of<2, float>({{Rect{{5 + half, 0}, {half, 5}}}, {Rect{{0, 5 + half}, {5, half}}}});
        CHECK(close_to(bounced(corner, SweptCircle{{0, 0}, {8, 8}}).value().to, {2, 2}));
    }
}

TEST_CASE("a path that starts on a surface and heads into it is reflected", "[ricochet]") {
    const auto floor = test::index_of<2, float>({{Rect{{0, -1}, {50, 1}}}});
    CHECK(close_to(bounced(floor, SweptCircle{{0, 0}, {3, -4}}).value().to, {3, 4}));
    CHECK(!bounced(floor, SweptCircle{{0, -0.5F}, {3, -4}}));
}

constexpr int size = 4;

/// Walls that meet edge to edge, round the cube from 0 to `size`.
template <int N, class T>
BasicShapeIndex<T, N> tiled_room(const test::Site<N, T>& site, double wall, double overlap) {
    std::vector<BasicCollider<T, N>> tiles;
    for (int k = 0; k < 2 * N * size * (N == 3 ? size : 1); ++k) {
        const int axis = k % N;
        glm::dvec3 middle(0), half(0.5 + overlap);
        middle[axis] = k / N % 2 == 0 ? -wall : size + wall;
        middle[(axis + 1) % N] = k / (2 * N) % size + 0.5;
        if (N == 3) middle[(axis + 2) % N] = std::floor(k / (2.0 * N * size)) + 0.5;
        half[axis] = wall;
        tiles.push_back({site.box(site.point(middle), half)});
    }
    return test::index_of(tiles);
}

template <int N, class T>
void shoot_round_rooms() {
    for (std::uint64_t seed = 0; seed < test::trials(12, 3000); ++seed) {
        test::Dice dice(seed);
        const auto site = test::Site<N, T>::any(dice, dice.one_in(2));
        // Rounding opens cracks between tiles that are not in whole numbers, and a ray can pass through a crack.
        const bool is_exact = site.unit >= 1 && site.roll == 0;
        const double wall = std::array{0.0, 0.5}.at(dice.below(2)), overlap = is_exact ? 0 : site.tolerance();
        const auto room = tiled_room(site, wall, overlap);

        for (int shot = 0; shot < 40; ++shot) {
            const glm::dvec3 flat(1, 1, N - 2), from = (glm::round(dice.in_cube(2.4)) / 2.0 + 2.0) * flat;
            const glm::dvec3 travel = glm::round(dice.in_cube(2.4)) * 6.0 * flat;
            const double radius = dice.one_in(4) ? 0.5 : 0;
            const auto end = bounced(room, BasicProjectile<T, N>{site.point(from), site.point(from + travel),
                                                                 static_cast<T>(radius * site.unit)});
            if (!end) FAIL("it was lost: " << N << "D, " << sizeof(T) << " bytes, seed " << seed << ", shot " << shot);

            // In a box, each coordinate folds back by itself.
            const glm::dvec3 at = site.local_point(end->to);
            const double width = size - 2 * radius;
            for (int axis = 0; axis < N; ++axis) {
                const double folded = radius + std::abs(std::remainder(from[axis] + travel[axis] - radius, 2 * width));
                const bool is_right = std::abs(at[axis] - folded) < 0.01 + 20 * site.tolerance();
                const bool is_inside = std::abs(at[axis] - size / 2.0) < size / 2.0 + site.tolerance();
                if (!is_inside || (!is_right && (is_exact || site.origin.x == 0)))
                    FAIL("it went astray: " << N << "D, " << sizeof(T) << " bytes, seed " << seed << ", shot " << shot);
            }
        }
    }
    SUCCEED();
}

TEST_CASE("a shot that bounces round a tiled room is never lost, and never leaves it", "[ricochet][property]") {
    shoot_round_rooms<2, float>();
    shoot_round_rooms<3, float>();
    shoot_round_rooms<3, double>();
}

} // namespace ricochet_test
