// `for_each_first_hit` and `for_each_blocked`, beside the single queries and brute force.
#include "thwack/index/shape_index.hpp"

#include "support/boxes.hpp"
#include "support/landscape.hpp"
#include "support/test.hpp"

#include <algorithm>
#include <functional>
#include <vector>

namespace batch_test {

using namespace thwack;

template <class T>
using Paths = std::vector<test::Path<T>>;

/// Stands for no hit.
template <class T>
const BasicIndexedHit<T> miss{{.t = 2}, 0, 0};

template <class T>
std::vector<BasicIndexedHit<T>> hits_by_brute_force(const std::vector<BasicRock<T>>& rocks,
                                                    const BasicSweptSphere<T>& path) {
    std::vector<BasicIndexedHit<T>> hits;
    if (why_invalid(path)) return hits;
    for (std::size_t i = 0; i < rocks.size(); ++i) {
        const auto hit =
            cast(path, BasicBox<T>{rocks[i].position, rocks[i].asteroid.half_extents, rocks[i].orientation});
        if (hit && rocks[i].alive) hits.push_back({*hit, i, rocks[i].id});
    }
    std::sort(hits.begin(), hits.end(),
              [](auto& a, auto& b) { return std::pair(a.t, a.index) < std::pair(b.t, b.index); });
    return hits;
}

/// Checks the answer for every path, reported or not, against the world as it stands when that path's turn comes.
/// `meddle(number)` is called from each callback. Returns the number of callbacks.
template <class T>
std::size_t check_batches(
    const BasicBoxIndex<T>& index, const std::vector<BasicRock<T>>& rocks, const Paths<T>& paths,
    const std::function<void(std::size_t)>& meddle = [](std::size_t) {}) {
    std::size_t next = 0, calls = 0;
    const auto check_hit = [&](const BasicIndexedHit<T>& hit) {
        const auto& [from, to, radius, alive] = paths.at(next++);
        const auto single = alive ? index.first_hit({from, to, radius}) : std::nullopt;
        if (hit != single.value_or(miss<T>)) FAIL("the batch is wrong about path " << next - 1);
        if (alive && !test::is_first_hit(single, hits_by_brute_force(rocks, {from, to, radius})))
            FAIL("first_hit is wrong: " << next - 1);
    };
    const std::size_t hits = index.for_each_first_hit(paths, [&](std::size_t number, const BasicIndexedHit<T>& hit) {
        for (std::size_t i = next; i < number; ++i) check_hit(miss<T>);
        REQUIRE(next == number);
        check_hit(hit);
        ++calls;
        meddle(number);
    });
    while (next < paths.size()) check_hit(miss<T>);
    REQUIRE(hits == calls);

    next = 0;
    const auto check_line = [&](bool blocked) {
        const auto& [from, to, radius, alive] = paths.at(next++);
        const BasicSweptSphere<T> line{from, to, radius};
        const bool expected = alive && (why_invalid(line) || !hits_by_brute_force(rocks, line).empty());
        if (blocked != expected) FAIL("the batch is wrong about line " << next - 1);
        if (alive && index.segment_clear({from, to, radius}) == expected) FAIL("segment_clear is wrong: " << next - 1);
    };
    const std::size_t blocked = index.for_each_blocked(paths, [&](std::size_t number) {
        for (std::size_t i = next; i < number; ++i) check_line(false);
        REQUIRE(next == number);
        check_line(true);
        ++calls;
        meddle(number);
    });
    while (next < paths.size()) check_line(false);
    REQUIRE(hits + blocked == calls);
    return calls;
}

TEMPLATE_TEST_CASE("batches match brute force on every terrain", "[index][property]", float, double) {
    std::size_t calls = 0;
    for (std::uint64_t seed = 0; seed < test::trials(10, 1500); ++seed) {
        test::Landscape<TestType> land(seed, seed % 7 == 6 ? 1 + seed % 600 : 120);
        BasicBoxIndex<TestType> index;
        for (int frame = 0; frame < 3; ++frame, land.stir()) {
            CAPTURE(seed, frame);
            index.update(land.rocks);
            calls += check_batches(index, land.rocks, land.volley(land.dice.below(600)));
        }
    }
    CHECK(calls > 3000);
}

TEMPLATE_TEST_CASE("a batch sees what its callbacks do to later paths and to the index", "[index][property]", float,
                   double) {
    using T = TestType;
    for (std::uint64_t seed = 0; seed < test::trials(5, 1000); ++seed) {
        CAPTURE(seed);
        test::Landscape<T> land(seed, 100);
        BasicBoxIndex<T> index, other;
        index.update(land.rocks);
        Paths<T> paths = land.volley(530);
        const auto meddle = [&](std::size_t number) {
            test::Path<T>& later = paths[(number + 1 + land.dice.below(8)) % paths.size()];
            const std::size_t deed = land.dice.below(seed % 2 == 0 ? 200 : 4);
            if (deed % 4 == 0) later = land.volley(1)[0];
            if (deed % 4 == 1) later.alive = !later.alive;
            if (deed % 4 == 2) later.radius = land.path(10).radius;
            if (deed < 196) return;
            land.stir();
            (deed == 196 ? index : other).update(land.rocks);
            if (deed == 197) index = other;
            if (deed == 198) index = BasicBoxIndex<T>(other);
            if (deed == 199) std::swap(index, other);
        };
        CHECK(check_batches(index, land.rocks, paths, meddle) > 50);
    }
}

TEMPLATE_TEST_CASE("a batch may end anywhere, and may be full of candidates", "[index]", float, double) {
    using T = TestType;
    // Every path touches every box, which overflows each list of a batch: cubes in the grid, and slabs in the tree.
    for (const Vec3<T>& half : {Vec3<T>(1, 1, 1), Vec3<T>(40, 1, 40)}) {
        test::Dice dice(1);
        std::vector<BasicRock<T>> rocks(half.x == 1 ? 40 : 150);
        for (auto& rock : rocks) rock = {.position = dice.in_cube<T>(0.25), .asteroid = make_asteroid<T>(1, half)};
        BasicBoxIndex<T> index;
        index.update(rocks);
        for (const std::size_t count : {0U, 7U, 8U, 9U, 255U, 256U, 257U, 513U}) {
            CAPTURE(half.x, count);
            Paths<T> paths(count);
            for (auto& path : paths) path = {dice.in_cube<T>(count % 2 == 0 ? 0.5 : 9), dice.in_cube<T>(0.5)};
            CHECK(check_batches(index, rocks, paths) == 2 * count);
        }
    }
}

TEST_CASE("of floors that lie flush, the first is the one that the pair query puts first", "[index][property]") {
    // The hits differ only by their rounding, which grows with the floor and not with the path.
    for (std::uint64_t seed = 0; seed < test::trials(20, 2000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        std::vector<Rock> floors(12);
        for (Rock& floor : floors) {
            const glm::vec2 center = dice.in_square<float>(100);
            const auto sine = dice.between<float>(0.6, 0.8); // A quarter turn about x, to within a last bit.
            const glm::quat laid_flat = detail::make_quat(sine, 0.0F, 0.0F, std::nextafter(sine, 1.0F));
            const glm::vec3 half(glm::abs(center) + 1.0F, 0.125F);
            floor = {{center.x, -0.125F, center.y}, laid_flat, make_asteroid(1, half)};
        }
        BoxIndex index;
        index.update(floors);
        Paths<float> paths(50);
        for (auto& path : paths) path = {{0, dice.scale(0.02, 1), 0}, {0, -dice.scale(0.02, 1), 0}};
        CHECK(check_batches(index, floors, paths) == 2 * paths.size());
    }
}

TEST_CASE("a path in double that is too small for a float still hits", "[index]") {
    constexpr auto step = static_cast<double>(std::numeric_limits<float>::denorm_min());
    // The beam puts all three in the tree.
    const std::vector<BasicRock<double>> rocks{{.asteroid = make_asteroid(0.3 * step)},
                                               {.position = {0, 1e-30, 0}, .asteroid = make_asteroid(1.0, {0, 0, 1})},
                                               {.asteroid = make_asteroid(0.0)}};
    BasicBoxIndex<double> index;
    index.update(rocks);
    const Paths<double> paths(8, {{1.6 * step, 0, 0}, {1.6 * step, 0, 0}, 1.4 * step});
    CHECK(check_batches(index, rocks, paths) == 2 * paths.size());
}

} // namespace batch_test
