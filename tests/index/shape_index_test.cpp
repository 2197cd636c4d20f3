// `ShapeIndex` and `ShapeIndex2D`: worked values, and every query beside the pair queries on each element.
#include "thwack/geometry.hpp"

#include "support/boxes.hpp"
#include "support/colliders.hpp"
#include "support/test.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace shape_index_test {

using namespace thwack;
using Indices = std::vector<std::size_t>;
using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

enum class Layer : std::uint8_t { walls = 1, enemies = 2 };

/// One of each solid along the x axis, with their near surfaces at 9, 19, 29 and 39.
ShapeIndex row_of_solids() {
    const std::vector<Collider> colliders{{.shape = Box{{40, 0, 0}, {1, 1, 1}}, .id = 4, .layers = 1},
                                          {.shape = Sphere{{10, 0, 0}, 1}, .id = 1, .layers = 2},
                                          {.shape = Capsule{{20, -5, 0}, {20, 5, 0}, 1}, .id = 2, .layers = 3},
                                          {.shape = RoundedBox{{30, 0, 0}, {1, 1, 1}, {}, 0.5F}, .id = 3, .layers = 0}};
    ShapeIndex index;
    REQUIRE(index.update(colliders) == 0);
    return index;
}

TEST_CASE("a shape index holds mixed solids, and gives their hits nearest first", "[index]") {
    const ShapeIndex index = row_of_solids();
    std::uint64_t count = 0;
    index.for_each_hit({{0, 0, 0}, {100, 0, 0}}, [&](const IndexedHit& hit) {
        CHECK(hit.id == ++count);
        CHECK(hit.t == about(0.1 * static_cast<double>(count) - 0.01));
        CHECK(close_to(hit.normal, {-1, 0, 0}));
    });
    CHECK(count == 4);
    CHECK(index.shape(1) == Shape(Sphere{{10, 0, 0}, 1}));
    CHECK(index.shape(4) == Shape());
    CHECK(index.nearest({20, 9, 0})->distance == about(3));
    CHECK(index.first_hit({{0, 2, 0}, {100, 2, 0}, 0.5F})->id == 2);
}

TEST_CASE("a query with layers or a mask sees only the shapes that share a bit with it", "[index]") {
    const ShapeIndex index = row_of_solids();
    const Segment line{{0, 0, 0}, {100, 0, 0}}, past_capsule{{25, 0, 0}, {100, 0, 0}};
    CHECK(index.first_hit(line, Layers{Layer::walls})->id == 2);
    CHECK(index.first_hit(line, Layers{Layer::enemies})->id == 1);
    CHECK(index.segment_clear(line, Layers{4}));
    CHECK(index.first_hit(Projectile{.from = line.from, .to = line.to, .mask = 1})->id == 2);
    CHECK(index.first_hit(Projectile{.from = line.from, .to = line.to, .mask = 1}, Layers{2})->id == 2);

    // A shape that is on no layer is seen only by a query that has no mask.
    CHECK(index.first_hit(past_capsule)->id == 3);
    CHECK(index.first_hit(past_capsule, Layers{~0U})->id == 4);
}

TEST_CASE("a mask and a radius are read from a derived shape, and from the solid in a Swept", "[index]") {
    struct Beam : Segment {
        float radius;
        std::uint32_t mask;
    };
    struct Aura : Sphere {
        std::uint32_t mask;
    };
    const ShapeIndex index = row_of_solids();
    const Beam beam{{{0, 0, 0}, {100, 0, 0}}, 1, 1};
    CHECK(index.first_hit(beam)->t == about(0.18));
    CHECK(index.for_each_hit(beam, [](const auto&) {}) == 2);
    CHECK(!index.segment_clear(Beam{{{40, 2, -9}, {40, 2, 9}}, 1, 1}));
    CHECK(index.for_each_overlap(Aura{{{0, 0, 0}, 100}, 1}, [](std::size_t) {}) == 2);
    CHECK(index.first_hit(Swept{Aura{{{0, 0, 0}, 1}, 1}, Aura{{{100, 0, 0}, 1}, 1}})->id == 2);
}

TEST_CASE("a batch takes a filter that gives a proxy for a bool, or a generic one before a projection", "[index]") {
    const ShapeIndex index = row_of_solids();
    const std::vector<Segment> lines{{{0, 0, 0}, {15, 0, 0}}, {{0, 0, 0}, {25, 0, 0}}};
    std::vector<bool> solid{true, false, true, true};
    const auto nothing = [](std::size_t) {};
    const auto same = [](const auto& line) { return Segment{line.from, line.to}; };
    CHECK(index.for_each_blocked(lines, nothing, same) == 2);
    CHECK(index.for_each_blocked(lines, nothing, [&](std::size_t i) { return solid[i]; }) == 1);
    CHECK(index.for_each_blocked(lines, nothing, [](auto i) { return i != 1; }, same) == 1);
}

TEST_CASE("a box index reads layers and masks", "[index]") {
    struct Crate {
        glm::vec3 position, half_extents;
        glm::quat orientation;
        std::uint32_t layers;
    };
    BoxIndex index;
    index.update(std::vector<Crate>{{{5, 0, 0}, {1, 1, 1}, {}, 1}});
    CHECK(index.first_hit(Projectile{.to = {10, 0, 0}, .mask = 1})->t == about(0.4));
    CHECK_FALSE(index.first_hit(Projectile{.to = {10, 0, 0}, .mask = 2}));
}

TEST_CASE("a sword is cast through an index as it turns about its hilt", "[index]") {
    struct Blob {
        glm::vec3 position;
        float radius;
    };
    const float diagonal = 8 / std::sqrt(2.0F);
    ShapeIndex index;
    index.update(std::vector<Blob>{{{0, -8, 0}, 1}, {{diagonal, diagonal, 0}, 1}});
    const auto hit = index.first_hit(Swept{Capsule{{0, 0, 0}, {10, 0, 0}}, Capsule{{0, 0, 0}, {0, 10, 0}}});
    REQUIRE(hit);
    CHECK(hit->index == 1);
    CHECK(hit->t == about(0.420214));
}

TEST_CASE("an index of the plane takes a game's circles, and lists the pairs that touch in order", "[index]") {
    struct Enemy {
        float x, y, radius;
        bool alive = true;
    };
    const std::vector<Enemy> enemies{{4, 0, 1}, {0, 0, 1}, {2, 0, 1}, {1, 0, 1, false},
                                     {9, 9, 1}, {2, 0, 0}, {0, 0, -1}};
    ShapeIndex2D index;
    CHECK(index.update(enemies) == 1);
    Pairs pairs;
    CHECK(index.for_each_pair([&](std::size_t a, std::size_t b) { pairs.emplace_back(a, b); }) == 3);
    CHECK(pairs == Pairs{{0, 2}, {1, 2}, {2, 5}});
    CHECK(index.first_hit({{9, 0}, {9, 10}})->t == about(0.8));
    CHECK(index.for_each_overlap(Rect{{3, 0}, {0.5F, 0.5F}}, [](std::size_t) {}) == 2);
    CHECK(index.for_each_overlap({{9, 7}, 1}, [](std::size_t) {}) == 1);
}

TEST_CASE("every pair of a pile is listed, however many there are", "[index]") {
    const std::vector<Circle> pile(300, {{1, 2}, 3});
    ShapeIndex2D index;
    index.update(pile);
    std::pair<std::size_t, std::size_t> last{0, 0};
    bool in_order = true;
    const std::size_t count = index.for_each_pair([&](std::size_t a, std::size_t b) {
        in_order = in_order && a < b && last < std::pair(a, b);
        last = {a, b};
    });
    CHECK(count == 300 * 299 / 2);
    CHECK(in_order);
}

TEST_CASE("a path that is too short to square still has its hits listed", "[index]") {
    BasicShapeIndex<double> index;
    index.update(std::vector<BasicSphere<double>>(1));
    CHECK(index.for_each_hit({{1e-120, 0, 0}, {0, 0, 0}}, [](const auto&) {}) == 1);
}

TEST_CASE("an invalid collider is skipped and explained, and an invalid query hits nothing", "[index]") {
    const std::vector<Collider2D> colliders{{Rect{{0, 0}, {1, 1}, test::nan<float>}},
                                            {Circle{{0, 0}, 1}, {test::infinity<float>, 0}}};
    CHECK(why_invalid(colliders[0])->starts_with("angle"));
    CHECK(why_invalid(colliders[1])->starts_with("velocity"));
    CHECK(why_invalid(Projectile2D{.radius = -1}) == "radius is negative");
    CHECK(ShapeIndex2D{}.update(colliders) == 2);

    ShapeIndex2D index{{.follow_motion = false}};
    CHECK(index.update(colliders) == 1);
    CHECK(index.first_hit({{0, 0}, {1, 1}}));
    CHECK(!index.first_hit({{0, 0}, {1, 1}, -1}));
    CHECK(!index.first_hit(Swept{Circle{{0, 0}, 1}, Circle{{0, 0}, -1}}));
    CHECK(index.for_each_overlap(colliders[0], [](std::size_t) {}) == 0);
}

/// An index, and what the pair queries say that it should answer.
template <int N, class T>
struct Comparison {
    using Hits = std::vector<BasicIndexedHit<T, N>>;

    std::vector<BasicCollider<T, N>> colliders;
    BasicShapeIndex<T, N> index;
    std::size_t found = 0;

    [[nodiscard]] bool sees(std::size_t i, std::uint32_t mask) const {
        return colliders[i].alive && (colliders[i].layers & mask) != 0;
    }

    template <class Mover>
    Hits check_casts(const Mover& mover, std::uint32_t mask, std::uint64_t shooter = no_id) {
        Hits expected, hits;
        for (std::size_t i = 0; i < colliders.size(); ++i) {
            if (!sees(i, mask) || colliders[i].id == shooter) continue;
            if (const auto hit = cast(mover, colliders[i].shape)) expected.push_back({*hit, i, colliders[i].id});
        }
        std::sort(expected.begin(), expected.end(),
                  [](const auto& a, const auto& b) { return std::pair(a.t, a.index) < std::pair(b.t, b.index); });
        index.for_each_hit(mover, [&](const auto& hit) { hits.push_back(hit); }, Layers{mask});
        if (hits != expected) FAIL("for_each_hit is wrong");
        const auto first = index.first_hit(mover, Layers{mask});
        if (!test::is_first_hit(first, expected)) FAIL("first_hit is wrong");
        found += hits.size();
        return expected;
    }

    void check_paths(const std::vector<BasicProjectile<T, N>>& paths) {
        std::vector<std::pair<std::size_t, BasicIndexedHit<T, N>>> expected, firsts;
        Indices expected_blocked, blocked;
        for (std::size_t i = 0; i < paths.size(); ++i) {
            if (!paths[i].alive) continue;
            const Hits hits = check_casts(paths[i], paths[i].mask, paths[i].shooter_id);
            const bool is_clear = hits.empty() && !why_invalid(paths[i]);
            if (index.segment_clear(paths[i]) != is_clear) FAIL("segment_clear is wrong");
            if (!is_clear) expected_blocked.push_back(i);
            if (!hits.empty()) expected.emplace_back(i, index.first_hit(paths[i]).value());
        }
        index.for_each_first_hit(paths, [&](std::size_t i, const auto& hit) { firsts.emplace_back(i, hit); });
        index.for_each_blocked(paths, [&](std::size_t i) { blocked.push_back(i); });
        if (firsts != expected) FAIL("for_each_first_hit is wrong");
        REQUIRE(blocked == expected_blocked);
    }

    template <class Solid>
    void check_overlaps(const Solid& solid, std::uint32_t mask) {
        Indices expected, indices;
        for (std::size_t i = 0; i < colliders.size(); ++i) {
            if (sees(i, mask) && overlaps(solid, colliders[i].shape)) expected.push_back(i);
        }
        index.for_each_overlap(solid, [&](std::size_t i) { indices.push_back(i); }, Layers{mask});
        REQUIRE(indices == expected);
    }

    void check_nearest(const glm::vec<N, T>& point, std::uint32_t mask) {
        const auto distance = [&](std::size_t i) {
            using Ball = std::conditional_t<N == 2, BasicCircle<T>, BasicSphere<T>>;
            return std::max(separation(Ball{point, 0}, colliders[i].shape)->distance, T{0});
        };
        const auto nearest = index.nearest(point, static_cast<T>(3e38), Layers{mask});
        for (std::size_t i = 0; i < colliders.size(); ++i) {
            if (!sees(i, mask)) continue;
            REQUIRE(nearest);
            const T rounding = 8 * std::numeric_limits<T>::epsilon() * (distance(i) + colliders[i].shape.radius());
            const T slack = rounding + glm::length(colliders[i].shape.core().half_extents) * T{0x1p-20};
            if (distance(i) < nearest->distance - slack) FAIL("a shape is nearer than the nearest");
            if (i == nearest->index && distance(i) > nearest->distance + slack) FAIL("the distance is wrong");
        }
        if (nearest) REQUIRE(nearest->point == closest_point(colliders[nearest->index].shape, point));
    }

    void check_pairs(std::uint32_t mask) {
        Pairs expected, pairs;
        for (std::size_t a = 0; a < colliders.size(); ++a) {
            for (std::size_t b = a + 1; b < colliders.size(); ++b) {
                if (sees(a, mask) && sees(b, mask) && overlaps(colliders[a].shape, colliders[b].shape))
                    expected.emplace_back(a, b);
            }
        }
        index.for_each_pair([&](std::size_t a, std::size_t b) { pairs.emplace_back(a, b); }, Layers{mask});
        REQUIRE(pairs == expected);
    }
};

template <int N, class T>
void compare_with_pair_queries() {
    std::size_t found = 0;
    for (std::uint64_t seed = 0; seed < test::trials(10, 2000); ++seed) {
        test::Landscape<T> land(seed, seed % 7 == 6 ? 1 + seed % 600 : 80);
        Comparison<N, T> both{.colliders = {}, .index = BasicShapeIndex<T, N>{{.follow_motion = seed % 3 == 0}}};
        for (int frame = 0; frame < 2; ++frame, land.stir()) {
            CAPTURE(seed, frame);
            both.colliders = test::colliders_like<N>(land.rocks);
            both.index.update(both.colliders);
            both.check_paths(test::projectiles_through<N>(land, land.dice.below(300)));
            both.check_pairs(frame == 0 ? 7 : 3);
            for (std::uint32_t mask = 1; mask < 16; ++mask) {
                // Like one of the rocks, but somewhere else, and of any kind.
                BasicRock<T> before = land.rocks[land.dice.below(land.rocks.size())];
                const test::Path<T> path = land.path(10);
                before.position = path.from;
                before.id = mask;
                BasicRock<T> after = before;
                after.position = path.to;
                if (mask % 3 != 0) after.orientation = land.dice.template orientation<T>();
                both.check_casts(Swept{test::shape_like<N>(before), test::shape_like<N>(after)}, mask);
                both.check_overlaps(test::shape_like<N>(after), mask);
                both.check_nearest(test::flattened<N>(path.from), mask);
            }
        }
        found += both.found;
    }
    CHECK(found > 2000);
}

TEST_CASE("a shape index gives what the pair queries give on each element", "[index][property]") {
    compare_with_pair_queries<3, float>();
    compare_with_pair_queries<2, float>();
    compare_with_pair_queries<3, double>();
    compare_with_pair_queries<2, double>();
}

} // namespace shape_index_test
