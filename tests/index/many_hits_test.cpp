// An ordered query with more hits than its buffer holds takes them a window at a time, and must lose none between two.
#include "thwack/asteroid.hpp"
#include "thwack/combat.hpp"

#include "support/test.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

namespace many_hits_test {

using namespace thwack;
using Indices = std::vector<std::size_t>;

/// A solid of one of the kinds, from 0.2 to 3 `unit`s in size.
template <class T, int N>
BasicShape<T, N> any_solid(test::Dice& dice, std::size_t kind, VecN<N, T> at, T unit) {
    const Vec3<T> half{dice.between<T>(0.2, 3) * unit, dice.between<T>(0.2, 3) * unit, dice.between<T>(0.2, 3) * unit};
    if (kind == 0) return BasicSphere<T, N>{at, half.x};
    if (kind == 1) return BasicCapsule<T, N>{at, at + VecN<N, T>(dice.in_cube<T>(3) * unit), half.x};
    if constexpr (N == 2) {
        return BasicRect<T>{at, Vec2<T>(half), dice.between<T>(0, 3)};
    } else {
        if (kind == 2) return BasicBox<T>{at, half, dice.orientation<T>()};
        return BasicRoundedBox<T>{at, half, dice.orientation<T>(), unit / 8};
    }
}

/// Sets `for_each_hit` beside a cast at each target alone, and returns the number of hits.
template <class T, int N>
std::size_t compare_hits(const auto& targets, const auto& mover) {
    std::vector<std::pair<T, std::size_t>> expected, found;
    BasicShapeIndex<T, N> index;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        index.update(std::span(&targets[i], 1));
        if (const auto hit = index.first_hit(mover, 1)) expected.emplace_back(hit->t, i);
    }
    std::sort(expected.begin(), expected.end());
    index.update(targets);
    index.for_each_hit(mover, 1, [&](const auto& hit) { found.emplace_back(hit.t, hit.index); });
    REQUIRE(found == expected);
    return found.size();
}

template <class T, int N>
void sweep_a_crowd(std::uint64_t seed) {
    CAPTURE(N, seed);
    test::Dice dice(seed);
    const T unit = std::array{T{1}, static_cast<T>(1e-6), static_cast<T>(1e12)}[seed % 3];
    const auto offset = [&](double most) { return VecN<N, T>(dice.in_cube<T>(most) * unit); };
    std::vector<BasicCollider<T, N>> sliding;
    std::vector<Swept<BasicShape<T, N>>> changing;
    for (std::size_t i = 0; i < 3000; ++i) {
        VecN<N, T> at = offset(18);
        at.x *= 8;
        const VecN<N, T> travel = offset(i % 3 == 0 ? 0 : 3);
        sliding.push_back({any_solid<T, N>(dice, i % 4, at, unit), travel});
        changing.push_back({any_solid<T, N>(dice, i % 4, at - travel, unit), sliding.back().shape});
    }

    VecN<N, T> end(T{0});
    end.x = 150 * unit;
    const BasicSweptSphere<T, N> ball{-end, end, 17 * unit};
    const Swept<BasicShape<T, N>> boulder{any_solid<T, N>(dice, 1, -end, 4 * unit), BasicSphere<T, N>{end, 40 * unit}};
    constexpr std::size_t window = 16384 / (2 * sizeof(T));
    CHECK(compare_hits<T, N>(sliding, ball) > window);
    CHECK(compare_hits<T, N>(changing, ball) > window);
    CHECK(compare_hits<T, N>(sliding, boulder) > window);
}

TEMPLATE_TEST_CASE("a sweep through a crowd of any solids meets each that it would meet alone", "[index][property]",
                   float, double) {
    for (std::uint64_t seed = 0; seed < test::trials(1, 30); ++seed) {
        sweep_a_crowd<TestType, 3>(seed);
        sweep_a_crowd<TestType, 2>(seed);
    }
}

TEMPLATE_TEST_CASE("a shape of the greatest speed is followed through the shortest tick", "[index]", float, double) {
    using T = TestType;
    BasicShapeIndex<T> index;
    index.update(std::array{BasicCollider<T>{BasicSphere<T>{{0, 0x1p26, 0}, 100}, {0, 0x1p126, 0}}});
    CHECK(index.for_each_hit({{-1, 0, 0}, {1, 0, 0}}, 0x1p-100, [](const auto& hit) { CHECK(hit.t == 0); }) == 1);
}

TEMPLATE_TEST_CASE("a ray pierces two rocks that it first samples at one point", "[shoot]", float, double) {
    using T = TestType;
    std::vector<BasicRock<T>> rocks(2, {.position = {10, 0, 0}, .asteroid = make_asteroid<T>(3, {3, 3, 3})});
    rocks[1].position.y = 1;
    BasicRockIndex<T> index({.sample_steps = 8});
    index.update(rocks);
    Indices pierced;
    shoot(index, std::array{BasicProjectile<T>{{0, 0, 0}, {80, 0, 0}}}, 0, [&](const BasicBulletHit<T>& hit) {
        CHECK(hit.t == T{0.125});
        pierced.push_back(hit.rock);
        return Reaction::pierce;
    });
    CHECK(pierced == Indices{0, 1});
}

TEMPLATE_TEST_CASE("a bullet pierces every rock of a row, though each hit wears the next", "[shoot]", float, double) {
    using T = TestType;
    std::vector<BasicRock<T>> rocks(1200);
    for (std::size_t i = 0; i < rocks.size(); ++i) rocks[i].position.x = static_cast<T>(50 * i);
    BasicRockIndex<T> index;
    index.update(rocks);
    Indices pierced, all(rocks.size());
    std::iota(all.begin(), all.end(), std::size_t{0});
    shoot(index, std::array{BasicProjectile<T>{{-50, 0, 0}, {60'000, 0, 0}}}, 0, [&](const BasicBulletHit<T>& hit) {
        pierced.push_back(hit.rock);
        blast(index, {rocks[hit.rock].position + Vec3<T>(50, 0, 0), 1}, 0.1, [](const auto&) {});
        return Reaction::pierce;
    });
    CHECK(pierced == all);
}

} // namespace many_hits_test
