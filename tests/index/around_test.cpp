// Queries around a point: the nearest shapes in order, and those in a sector or a ball.
#include "thwack/geometry.hpp"

#include "support/colliders.hpp"
#include "support/test.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace around_test {

using namespace thwack;
using Indices = std::vector<std::size_t>;

Indices up_to(std::size_t count) {
    Indices all(count);
    std::iota(all.begin(), all.end(), std::size_t{0});
    return all;
}

/// Circles of radius 1 on the x axis, whose surfaces are 1, 2, 3 and so on from the origin.
template <class T>
std::vector<BasicCircle<T>> queue(int count) {
    std::vector<BasicCircle<T>> circles;
    circles.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) circles.push_back({{2 + i, 0}, 1});
    return circles;
}

TEMPLATE_TEST_CASE("shapes come nearest surface first, as far as the limit", "[index]", float, double) {
    using T = TestType;
    BasicShapeIndex<T> index;
    index.update(std::vector<BasicCollider<T>>{{.shape = BasicSphere<T>{{0, 5, 0}, 1}, .id = 10},
                                               {.shape = BasicBox<T>{{100, 0, 0}, {97, 1, 1}}, .id = 11},
                                               {.shape = BasicSphere<T>{{1, 0, 0}, 2}, .id = 12},
                                               {.shape = BasicSphere<T>{{0, 0, 6}, 1}, .id = 13}});
    std::vector<BasicNearest<T>> found;
    CHECK(index.for_each_nearest({0, 0, 0}, 4, [&](const BasicNearest<T>& next) { found.push_back(next); }) == 3);
    CHECK(found == std::vector<BasicNearest<T>>{{2, 12, 0, {0, 0, 0}, {-1, 0, 0}},
                                                {1, 11, 3, {3, 0, 0}, {-1, 0, 0}},
                                                {0, 10, 4, {0, 4, 0}, {0, -1, 0}}});
    for (const T bad : {T{-1}, test::nan<T>}) CHECK(index.for_each_nearest({0, 0, 0}, bad, [](const auto&) {}) == 0);
    CHECK(index.for_each_nearest({0, test::nan<T>, 0}, 4, [](const auto&) {}) == 0);
    CHECK(BasicShapeIndex<T>{}.for_each_nearest({0, 0, 0}, 4, [](const auto&) {}) == 0);
}

TEMPLATE_TEST_CASE("any number of nearest shapes come once each, and ties by index", "[index]", float, double) {
    using T = TestType;
    std::vector<BasicCircle<T>> circles(700, {{0, 2}, 1}); // More ties than one pass holds.
    for (const auto& circle : queue<T>(700)) circles.push_back(circle);
    BasicShapeIndex2D<T> index;
    index.update(circles);
    Indices order;
    index.for_each_nearest({0, 0}, 1000, [&](const auto& next) { order.push_back(next.index); });
    CHECK(order == up_to(circles.size()));
}

TEMPLATE_TEST_CASE("the nearest few are found without a look at the rest", "[index]", float, double) {
    using T = TestType;
    std::vector<BasicCircle<T>> horde;
    horde.reserve(10'000);
    for (int i = 0; i < 10'000; ++i) horde.push_back({{i % 100 * 3, i / 100 * 3}, 1});
    BasicShapeIndex2D<T> index;
    index.update(horde);
    std::size_t looks = 0, taken = 0;
    const auto take_eight = [&](const auto&) { return ++taken < 8 ? Reaction::pierce : Reaction::stop; };
    CHECK(index.for_each_nearest({151, 151}, 1000, take_eight, [&](std::size_t) { return ++looks > 0; }) == 8);
    CHECK(looks < horde.size() / 20);
}

TEMPLATE_TEST_CASE("the nearest shapes come once each when a callback moves them and updates", "[index]", float,
                   double) {
    using T = TestType;
    BasicShapeIndex2D<T> index;
    auto circles = queue<T>(40);
    Indices order;
    const auto order_with = [&](auto meddle) {
        circles = queue<T>(40);
        index.update(circles);
        index.for_each_nearest({0, 0}, 1000, [&](const BasicNearest2D<T>& next) {
            order.push_back(next.index);
            meddle(next.index);
            index.update(circles);
        });
        return std::exchange(order, {});
    };
    CHECK(order_with([&](std::size_t i) { circles[i].center.x += 10; }) == up_to(40));

    // The second one is thrown to the back of the queue before its turn.
    Indices expected = up_to(40);
    std::rotate(expected.begin() + 1, expected.begin() + 2, expected.end());
    CHECK(order_with([&](std::size_t) { circles[1].center.x = 500; }) == expected);
}

TEMPLATE_TEST_CASE("a callback that pushes each nearest shape away cannot go on for ever", "[index]", float, double) {
    using T = TestType;
    auto circles = queue<T>(100);
    BasicShapeIndex2D<T> index;
    index.update(circles);
    const std::size_t count = index.for_each_nearest({0, 0}, static_cast<T>(1e30), [&](const auto& next) {
        circles[next.index].center.x += 100;
        index.update(circles);
    });
    CHECK((count >= 100 && count <= 200));
}

TEMPLATE_TEST_CASE("a cone finds the shapes that it touches, and not those behind or within it", "[index]", float,
                   double) {
    using T = TestType;
    BasicShapeIndex2D<T> index;
    index.update(std::vector<BasicShape2D<T>>{BasicCircle<T>{{52, 0}, 2}, BasicCircle<T>{{-45, 0}, 2},
                                              BasicCircle<T>{{0, 0}, 9}, BasicRect<T>{{0, 0}, {99, 99}},
                                              BasicCapsule2D<T>{{45, -99}, {45, 99}}, BasicCircle<T>{{53, 0}, 2}});
    Indices found;
    index.for_each_overlap(BasicSector<T>{{0, 0}, 40, 50, -1, 2}, [&](std::size_t i) { found.push_back(i); });
    CHECK(found == Indices{0, 3, 4});
    CHECK(index.for_each_overlap(BasicSector<T>{{0, 0}, 50, 40, -1, 2}, [](std::size_t) {}) == 0);
}

TEMPLATE_TEST_CASE("a ball finds the boxes that it only just touches", "[index]", float, double) {
    using T = TestType;
    // A rod's tip, a point and a corner are each 5 from the origin. The last reaches as far, but points elsewhere.
    BasicBoxIndex<T> index;
    index.update(std::vector<BasicBox<T>>{
        {{105, 0, 0}, {100, 0, 0}}, {{0, 3, 4}, {0, 0, 0}}, {{5, 6, 0}, {2, 2, 2}}, {{105, 0, 0}, {0, 100, 0}}});
    for (const auto& [radius, expected] : {std::pair<T, Indices>{5, {0, 1, 2}}, {std::nextafter(T{5}, T{0}), {}}}) {
        Indices found;
        index.for_each_overlap(BasicSphere<T>{{0, 0, 0}, radius}, [&](std::size_t i) { found.push_back(i); });
        CHECK(found == expected);
    }
}

/// The oracle of a distance is an index of that one shape, which has nothing to search or to sort.
template <int N, class T>
std::size_t check_nearest(const BasicShapeIndex<T, N>& index, const std::vector<BasicCollider<T, N>>& colliders,
                          const glm::vec<N, T>& point, std::size_t rank) {
    std::vector<BasicNearest<T, N>> expected, found;
    BasicShapeIndex<T, N> alone;
    for (std::size_t i = 0; i < colliders.size(); ++i) {
        alone.update(std::array{colliders[i]});
        if (const auto one = alone.nearest(point, static_cast<T>(3e38), Layers{3})) {
            expected.push_back(*one);
            expected.back().index = i;
        }
    }
    if (expected.empty()) return 0;
    std::sort(expected.begin(), expected.end(),
              [](auto& a, auto& b) { return std::pair(a.distance, a.index) < std::pair(b.distance, b.index); });
    const T limit = expected[rank % expected.size()].distance;
    std::erase_if(expected, [&](const auto& each) { return each.distance > limit; });
    index.for_each_nearest(point, limit, [&](const auto& next) { found.push_back(next); }, Layers{3});
    REQUIRE((found == expected));
    return found.size();
}

TEMPLATE_TEST_CASE("the nearest shapes are those that sorting them all gives", "[index][property]", float, double) {
    using T = TestType;
    std::size_t found = 0;
    for (std::uint64_t seed = 0; seed < test::trials(10, 1000); ++seed) {
        CAPTURE(seed);
        test::Landscape<T> land(seed, seed % 9 == 8 ? 1500 : 100);
        const auto check = [&]<int N>(BasicShapeIndex<T, N> index) {
            const auto colliders = test::colliders_like<N>(land.rocks);
            index.update(colliders);
            const auto point = test::flattened<N>(land.path(100).from);
            found += check_nearest(index, colliders, point, land.dice.below(colliders.size()));
        };
        check(BasicShapeIndex<T, 2>{});
        check(BasicShapeIndex<T, 3>{});
    }
    CHECK(found > 500);
}

TEMPLATE_TEST_CASE("a sector finds what overlaps gives on each element", "[index][property]", float, double) {
    using T = TestType;
    std::size_t total = 0;
    for (std::uint64_t seed = 0; seed < test::trials(10, 1000); ++seed) {
        test::Landscape<T> land(seed, 100);
        const auto colliders = test::colliders_like<2>(land.rocks);
        BasicShapeIndex2D<T> index;
        index.update(colliders);
        for (int query = 0; query < 10; ++query) {
            CAPTURE(seed, query);
            test::Dice& dice = land.dice;
            const test::Path<T> path = land.path(30);
            const auto reach = static_cast<T>(glm::length(glm::dvec3(path.to - path.from)));
            const BasicSector<T> sector{test::flattened<2>(path.from), dice.one_in(2) ? 0 : reach / 2, reach,
                                        dice.between<T>(-7, 7), dice.between<T>(-7, 7)};
            Indices expected, found;
            for (std::size_t i = 0; i < colliders.size(); ++i) {
                if (overlaps(sector, colliders[i])) expected.push_back(i);
            }
            total += index.for_each_overlap(sector, [&](std::size_t i) { found.push_back(i); });
            REQUIRE(found == expected);
        }
    }
    CHECK(total > 300);
}

} // namespace around_test
