// `push_apart`: worked values, piles, and crowds that press on walls.
#include "movement/levels.hpp"

#include <map>

namespace push_apart_test {

using namespace thwack;

template <int N, class T = float>
std::map<std::size_t, glm::vec<N, T>> offsets_of(const std::vector<BasicCollider<T, N>>& shapes) {
    auto index = test::index_of(shapes);
    std::map<std::size_t, glm::vec<N, T>> offsets;
    const std::size_t count = push_apart(index, [&](std::size_t i, glm::vec<N, T> offset) { offsets[i] = offset; });
    REQUIRE(count == offsets.size());
    return offsets;
}

TEMPLATE_TEST_CASE("each shape that overlaps others gets the sum of half of each depth", "[push_apart]", float,
                   double) {
    using Disc = BasicCircle<TestType>;
    auto offsets = offsets_of<2, TestType>({{Disc{{0, 0}, 10}}, {Disc{{12, 0}, 10}}, {Disc{{32, 0}, 10}}});
    CHECK(offsets == decltype(offsets){{0, {-4, 0}}, {1, {4, 0}}});
    offsets = offsets_of<2, TestType>({{Disc{{0, 0}, 10}}, {Disc{{12, 0}, 10}}, {BasicRect<TestType>{{0, 9}, {1, 1}}}});
    CHECK(close_to(offsets[0], {-4, -1}));
    CHECK(close_to(offsets[2], {0, 1}));
}

TEST_CASE("an offset is no longer than the shape's own size", "[push_apart]") {
    auto offsets = offsets_of<3>({{Sphere{{0, 0, 0}, 100}}, {Sphere{{0, 21, 0}, 1}}, {Sphere{{0, -100, 0}, 0}}});
    CHECK(close_to(offsets[0], {0, -40, 0}));
    CHECK(close_to(offsets[1], {0, 1, 0}));
    CHECK(offsets.size() == 2);
}

TEST_CASE("push_apart obeys its filter and its callback, and finds walls in the crowd's own index", "[push_apart]") {
    auto index = test::index_of<2, float>({{Circle{{0, 0}, 10}, {}, 0, 1},
                                           {Circle{{12, 0}, 10}, {}, 1, 1},
                                           {Rect{{24, 0}, {1, 50}}, {}, 2, 2},
                                           {Circle{{0, 1}, 1}, {}, 3, 4}});
    std::vector<float> moves;
    const auto keep = [&](std::size_t /*i*/, glm::vec2 offset) { moves.push_back(offset.x); };
    CHECK(push_apart(index, keep, Layers{1}) == 2);
    CHECK(moves == std::vector{-4.0F, 4.0F});
    CHECK(push_apart(index, index, keep, Layers{1}) == 2);
    CHECK(moves.back() == about(1, 1e-3));
    CHECK(push_apart(index, [](std::size_t, glm::vec2) { return Reaction::stop; }) == 1);
    CHECK(push_apart(index, [&](std::size_t, glm::vec2) { index = ShapeIndex2D{}; }) == 1);
}

TEST_CASE("a fast circle with a radius of minus zero does not change the others' offsets", "[push_apart]") {
    std::vector<Collider2D> shapes{
        {Circle{{0, 0}, -0.0F}, {9000, 0}}, {Circle{{500, 500}, 50}}, {Circle{{590, 500}, 50}}};
    for (int i = 0; i < 200; ++i) shapes.push_back({Circle{glm::vec2(i % 20 + 1, i / 20) * 2.0F, 0.5F}});
    const auto offsets = offsets_of(shapes);
    CHECK(offsets == decltype(offsets){{1, {-5, 0}}, {2, {5, 0}}});
}

template <int N>
void open_out_a_pile(std::size_t kind) {
    const test::Site<N, float> site;
    std::vector<glm::vec<N, float>> positions(200, glm::vec<N, float>(0));
    BasicShapeIndex<float, N> index;
    for (int tick = 0; tick < 40; ++tick) {
        index.update(positions, [&](const auto& at) { return site.body(kind, at, 1, 1); });
        push_apart(index, [&](std::size_t i, auto offset) { positions[i] += offset; });
    }
    // It is about as wide along each axis as a packed disc or ball would be, and it is not hollow.
    const float packed = N == 2 ? std::sqrt(200.0F) : std::cbrt(200.0F);
    for (int axis = 0; axis < N; ++axis) {
        const auto [low, high] = std::ranges::minmax(positions, {}, [&](const auto& at) { return at[axis]; });
        CHECK((high[axis] - low[axis]) / (2 * packed) == about(1.15, 0.35));
    }
    CHECK(std::ranges::count_if(positions, [&](const auto& at) { return glm::length(at) < packed / 2; }) >
          (N == 2 ? 25 : 9));
}

TEST_CASE("shapes on one spot open out into a disc or a ball", "[push_apart]") {
    for (const std::size_t kind : {0U, 1U}) {
        CAPTURE(kind);
        open_out_a_pile<2>(kind);
        open_out_a_pile<3>(kind);
    }
}

TEST_CASE("the offsets are the sums that separation gives, pair by pair", "[push_apart][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(10, 2000); ++seed) {
        test::Dice dice(seed);
        const test::Site<3, float> site;
        std::vector<Collider> shapes(40);
        for (Collider& shape : shapes) shape.shape = site.body(dice.below(3), dice.in_cube<float>(4), 1, 2);
        auto offsets = offsets_of(shapes);
        for (std::size_t i = 0; i < shapes.size(); ++i) {
            glm::vec3 sum(0);
            for (std::size_t k = 0; k < shapes.size(); ++k) {
                const Separation gap = separation(shapes[std::min(i, k)], shapes[std::max(i, k)]).value();
                if (k != i && gap.distance < 0) sum += gap.normal * gap.distance / (i < k ? -2.0F : 2.0F);
            }
            const float size = glm::length(shapes[i].shape.core().half_extents) + shapes[i].shape.radius();
            if (!close_to(offsets[i], sum * (size / std::max(glm::length(sum), size)))) FAIL("seed " << seed);
        }
    }
}

TEST_CASE("circles of any size get the offsets of a plain sum in double", "[push_apart][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(22, 2200); ++seed) {
        test::Dice dice(seed);
        const float unit = std::ldexp(1.0F, 20 * static_cast<int>(seed % 11) - 100);
        std::vector<Collider2D> shapes;
        std::vector<Circle> circles;
        for (std::size_t i = 0; i < 60; ++i) { // Those with whole numbers often just touch.
            const glm::vec2 center = i % 2 == 0 ? glm::vec2(i % 12, i / 12) * 2.0F : glm::vec2(dice.in_cube<float>(20));
            circles.push_back({center * unit, (i % 2 == 0 ? 1 : dice.between<float>(0.1, 3)) * unit});
            shapes.push_back({circles.back()});
        }
        auto offsets = offsets_of(shapes);
        for (std::size_t i = 0; i < circles.size(); ++i) {
            const auto size = static_cast<double>(circles[i].radius);
            glm::dvec2 sum(0);
            bool overlaps = false;
            for (const Circle& other : circles) {
                const glm::dvec2 way = glm::dvec2(circles[i].center) - glm::dvec2(other.center);
                const double depth = size + static_cast<double>(other.radius) - glm::length(way);
                if (&other == &circles[i] || depth <= 0) continue;
                sum += glm::normalize(way) * depth / 2.0;
                overlaps = true;
            }
            CAPTURE(seed, i);
            REQUIRE(offsets.contains(i) == overlaps);
            if (overlaps) REQUIRE(close_to(offsets[i], sum * (size / std::max(glm::length(sum), size)), size * 1e-4));
        }
    }
}

TEST_CASE("no member of a crowd that presses on a wall is pushed through it", "[push_apart][property]") {
    const std::size_t count = test::trials(150, 3000);
    for (const auto& site : {test::Site<2, float>{}, test::Site<2, float>{1, glm::dvec3(10'000), 0.7}}) {
        const auto walls = test::index_of<2, float>({{site.box(site.point({2, 0, 0}), {2, 9000, 1})}});
        test::Dice dice(1);
        std::vector<Circle> crowd(count);
        const double side = 5 * std::sqrt(static_cast<double>(count));
        for (Circle& body : crowd) body = {site.point({dice.between(-side, -10), dice.between(0, side), 0}), 10};
        ShapeIndex2D index;
        for (std::size_t tick = 0; tick < test::trials(30, 300); ++tick) {
            for (Circle& body : crowd) body.center += slide(walls, body, site.vector({200, 0, 0}), 1.0F / 60).offset;
            index.update(crowd);
            push_apart(index, walls, [&](std::size_t i, glm::vec2 offset) { crowd[i].center += offset; });
            REQUIRE(
                std::ranges::none_of(crowd, [&](const Circle& body) { return site.local_point(body.center).x > -10; }));
        }
        CHECK(std::ranges::any_of(crowd, [&](const Circle& body) { return site.local_point(body.center).x > -10.1; }));
    }
}

} // namespace push_apart_test
