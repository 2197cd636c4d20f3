// A member of a game's struct, and a callback's answer, mean the same in every query.
#include "thwack/combat.hpp"
#include "thwack/geometry.hpp"

#include "support/test.hpp"

#include <array>

#include <iterator>
#include <utility>
#include <vector>

namespace index_members_test {

using namespace thwack;
using Indices = std::vector<std::size_t>;

template <class T>
struct Ship {
    Vec3<T> position;
    T radius;
    int id;
};

template <class T>
struct Beam {
    Vec3<T> from, to;
    int shooter_id;
};

/// `count` balls of radius 1 on the x axis, 10 apart, with ids from 0.
template <class T>
BasicShapeIndex<T> convoy(int count) {
    std::vector<Ship<T>> ships;
    ships.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) ships.push_back({{10 * i, 0, 0}, 1, i});
    BasicShapeIndex<T> index;
    index.update(ships);
    return index;
}

TEMPLATE_TEST_CASE("entity 0 does not shoot itself", "[index]", float, double) {
    using T = TestType;
    const auto index = convoy<T>(2);
    const std::array bullets{Beam<T>{{0, 0, 0}, {20, 0, 0}, 0}};
    std::vector<std::uint64_t> struck;
    shoot(index, bullets, 1, [&](const auto& hit) { struck.push_back(hit.target_id); });
    CHECK(struck == std::vector<std::uint64_t>{1});
    CHECK(index.id(0) == 0);
}

TEMPLATE_TEST_CASE("no query sees its own shooter", "[index]", float, double) {
    using T = TestType;
    struct Aura : BasicSphere<T> {
        int shooter_id;
    };
    struct Sword {
        Swept<BasicCapsule<T>> shape;
        int shooter_id;
    };
    const auto index = convoy<T>(2);
    const Beam<T> hitscan{{0, 0, 0}, {20, 0, 0}, 0}, glance{{0, 0, 0}, {5, 0, 0}, 0};
    const Sword sword{{{{0, 0, 0}, {0, 12, 0}}, {{0, 0, 0}, {12, 0, 0}}}, 0};
    const auto is_other = [](const auto& hit) { CHECK(hit.id == 1); };
    CHECK(index.first_hit(hitscan).value().id == 1);
    CHECK(index.first_hit(hitscan, 1).value().id == 1);
    CHECK(index.first_hit(sword).value().id == 1);
    CHECK(index.for_each_hit(hitscan, is_other) == 1);
    CHECK(index.for_each_hit(sword, 1, is_other) == 1);
    CHECK(index.segment_clear(glance));
    CHECK(index.for_each_overlap(Aura{{{0, 0, 0}, 20}, 0}, [](std::size_t i) { CHECK(i == 1); }) == 1);
    CHECK(index.for_each_blocked(std::vector(20, glance), [](std::size_t) {}) == 0);
    CHECK(index.for_each_first_hit(std::vector(20, hitscan), [&](std::size_t, const auto& hit) { is_other(hit); }) ==
          20);
}

TEMPLATE_TEST_CASE("a missing id is nobody's shooter, and a body's parts may share one", "[index]", float, double) {
    using T = TestType;
    BasicShapeIndex<T> index;
    index.update(std::array{Ship<T>{{0, 0, 0}, 1, 7}, Ship<T>{{2, 0, 0}, 1, 7}, Ship<T>{{10, 0, 0}, 1, -1}});
    CHECK(index.for_each_hit(Beam<T>{{0, 0, 0}, {20, 0, 0}, -1}, [](const auto&) {}) == 3);
    CHECK(index.first_hit(Beam<T>{{0, 0, 0}, {20, 0, 0}, 7}).value().id == no_id);

    index.update(std::array{BasicSphere<T>{{10, 0, 0}, 1}});
    CHECK(index.first_hit(BasicProjectile<T>{.to = {20, 0, 0}}).value().id == no_id);
    CHECK(index.first_hit(Beam<T>{{0, 0, 0}, {20, 0, 0}, 0}));
}

TEMPLATE_TEST_CASE("every query of a box index reads layers", "[index]", float, double) {
    using T = TestType;
    struct Crate : BasicBox<T> {
        int layers;
    };
    BasicBoxIndex<T> index;
    index.update(std::vector<Crate>(2, {{{5, 0, 0}, {1, 1, 1}}, 2}));
    for (const std::uint32_t mask : {1U, 2U}) {
        const std::size_t seen = mask == 2 ? 1 : 0;
        const BasicProjectile<T> path{.to = {10, 0, 0}, .mask = mask};
        const auto nothing = [](const auto&...) {};
        CHECK(index.first_hit(path).has_value() == (seen == 1));
        CHECK(index.first_hit({path.from, path.to}, 1, Layers{mask}).has_value() == (seen == 1));
        CHECK(index.segment_clear(path) == (seen == 0));
        CHECK(index.nearest({0, 0, 0}, 9, Layers{mask}).has_value() == (seen == 1));
        CHECK(index.for_each_hit(path, nothing) == 2 * seen);
        CHECK(index.for_each_overlap({{0, 0, 0}, 9}, nothing, Layers{mask}) == 2 * seen);
        CHECK(index.for_each_nearest({0, 0, 0}, 9, nothing, Layers{mask}) == 2 * seen);
        CHECK(index.for_each_pair(nothing, Layers{mask}) == seen);
        CHECK(index.for_each_pair(1, nothing, Layers{mask}) == seen);
        CHECK(index.for_each_first_hit(std::vector(20, path), nothing) == 20 * seen);
        CHECK(index.for_each_blocked(std::vector(20, path), nothing) == 20 * seen);
    }
}

TEMPLATE_TEST_CASE("a struct that has a shape is that shape in every call", "[index]", float, double) {
    using T = TestType;
    struct Pawn {
        BasicSphere<T> shape{{0, 0, 0}, 1};
        Vec3<T> position{50, 0, 0};
        T radius = 20;
    };
    const Pawn pawn;
    BasicShapeIndex<T> pawns, crates;
    pawns.update(std::array{pawn});
    for (const T x : {T{2}, T{50}}) {
        const BasicBox<T> crate{{x, 0, 0}, {1, 1, 1}};
        const bool touches = x == 2;
        crates.update(std::array{crate});
        CHECK(overlaps(pawn, crate) == touches);
        CHECK(overlaps(crate, pawn) == touches);
        CHECK(in_grown_box(pawn, crate) == touches);
        CHECK(separation(pawn, crate).value().distance == about(static_cast<double>(x) - 2));
        CHECK(cast({crate.center, crate.center, 1}, pawn).has_value() == touches);
        CHECK(cast(Swept{pawn, pawn}, crate).has_value() == touches);
        CHECK(close_to(closest_point(pawn, crate.center), {1, 0, 0}));
        CHECK((pawns.for_each_overlap(crate, [](std::size_t) {}) == 1) == touches);
        CHECK((crates.for_each_overlap(pawn, [](std::size_t) {}) == 1) == touches);
        CHECK(crates.first_hit(pawn, 1).has_value() == touches);
    }
}

TEMPLATE_TEST_CASE("every for_each call ends at stop, and does not count what is ignored", "[index]", float, double) {
    using T = TestType;
    BasicShapeIndex2D<T> index;
    index.update(std::vector<BasicCircle<T>>(30, {{5, 0}, 1}));
    const BasicSweptCircle<T> path{{0, 0}, {9, 0}};
    const std::vector paths(30, path);
    std::size_t calls = 0;
    const auto answer = [&](const auto&...) {
        return std::array{Reaction::pierce, Reaction::ignore, Reaction::ignore, Reaction::stop}.at(calls++);
    };
    const auto obeys = [&](std::size_t count) { return std::exchange(calls, 0) == 4 && count == 2; };
    CHECK(obeys(index.for_each_hit(path, answer)));
    CHECK(obeys(index.for_each_hit(path, 1, answer)));
    CHECK(obeys(index.for_each_hit(Swept{BasicRect<T>{{0, 0}, {1, 1}}, BasicRect<T>{{9, 0}, {1, 1}}}, answer)));
    CHECK(obeys(index.for_each_overlap({{0, 0}, 9}, answer)));
    CHECK(obeys(index.for_each_overlap(BasicSector<T>{{0, 0}, 0, 9, -1, 2}, answer)));
    CHECK(obeys(index.for_each_nearest({0, 0}, 9, answer)));
    CHECK(obeys(index.for_each_pair(answer)));
    CHECK(obeys(index.for_each_pair(1, answer)));
    CHECK(obeys(index.for_each_first_hit(paths, answer)));
    CHECK(obeys(index.for_each_blocked(paths, answer)));
}

TEMPLATE_TEST_CASE("a sight line to infinity is not clear", "[index]", float, double) {
    using T = TestType;
    for (const int ships : {0, 1}) {
        const auto index = convoy<T>(ships);
        std::vector<BasicSegment<T>> lines(20, {{-9, 5, 0}, {9, 5, 0}});
        lines[11] = {{-9, 0, 0}, {test::infinity<T>, 0, 0}};
        CHECK_FALSE(index.segment_clear(lines[11]));
        const auto is_that_line = [](std::size_t line) { CHECK(line == 11); };
        CHECK(index.for_each_blocked(lines, is_that_line) == 1);
        CHECK(index.for_each_blocked(lines, is_that_line, Layers{1}) == 1);
    }
}

TEMPLATE_TEST_CASE("a removed element is hidden from every query until the next update", "[index]", float, double) {
    using T = TestType;
    const std::array ships{Ship<T>{{5, 0, 0}, 1, 0}, Ship<T>{{6, 0, 0}, 1, 1}};
    const BasicSegment<T> through{{0, 0, 0}, {9, 0, 0}}, short_of_second{{0, 0, 0}, {4.5, 0, 0}};
    BasicShapeIndex<T> index;
    for (int frame = 0; frame < 3; ++frame) {
        index.update(ships);
        CHECK(index.first_hit(through).value().index == 0);
        for (const std::size_t i : Indices{0, 0, 99}) index.remove(i);
        CHECK((index.size() == 2 && !index.contains(0) && index.id(0) == no_id && index.contains(1)));
        CHECK(index.first_hit(through).value().index == 1);
        CHECK(index.first_hit(through, 1).value().index == 1);
        CHECK(index.nearest({0, 0, 0}).value().index == 1);
        CHECK(index.segment_clear(short_of_second));
        const auto nothing = [](const auto&...) {};
        CHECK(index.for_each_hit(through, nothing) == 1);
        CHECK(index.for_each_overlap({{5, 0, 0}, 9}, nothing) == 1);
        CHECK(index.for_each_nearest({5, 0, 0}, 9, nothing) == 1);
        CHECK(index.for_each_pair(nothing) + index.for_each_pair(1, nothing) == 0);
        CHECK(index.for_each_first_hit(std::vector(20, short_of_second), nothing) == 0);
        CHECK(index.for_each_blocked(std::vector(20, short_of_second), nothing) == 0);
    }
}

TEMPLATE_TEST_CASE("an element that a callback removes is not reported again by that call", "[index]", float, double) {
    using T = TestType;
    BasicBoxIndex<T> index;
    std::vector<BasicBox<T>> row;
    row.reserve(4);
    for (int i = 0; i < 4; ++i) row.push_back({{10 + i, 0, 0}, {3, 3, 3}});
    const std::vector<BasicSegment<T>> volley(20, {{0, 0, 0}, {99, 0, 0}});
    Indices seen;
    const auto drop_next = [&](std::size_t i) {
        seen.push_back(i);
        index.remove(i + 1);
    };
    const auto order_in = [&](auto query) {
        index.update(row);
        query();
        return std::exchange(seen, {});
    };
    const auto on_result = [&](const auto& result) { drop_next(result.index); };
    CHECK(order_in([&] { index.for_each_hit(volley[0], on_result); }) == Indices{0, 2});
    CHECK(order_in([&] { index.for_each_nearest({0, 0, 0}, 99, on_result); }) == Indices{0, 2});
    CHECK(order_in([&] { index.for_each_overlap({{0, 0, 0}, 99}, drop_next); }) == Indices{0, 2});

    const auto drop = [&](std::size_t i) {
        seen.push_back(i);
        index.remove(i);
    };
    CHECK(order_in([&] { index.for_each_pair([&](std::size_t a, std::size_t) { drop(a); }); }) == Indices{0, 1, 2});
    CHECK(order_in([&] { index.for_each_first_hit(volley, [&](std::size_t, auto& hit) { drop(hit.index); }); }) ==
          Indices{0, 1, 2, 3});
    CHECK(order_in([&] { index.for_each_blocked(volley, drop); }) == Indices{0, 1, 2, 3});
}

/// In the style of Unreal's `TArray`: its iterator has no traits and no `==`, and it has `Num` in place of `size`.
template <class E>
struct EngineArray {
    struct Iterator {
        const E* at;

        const E& operator*() const { return *at; }
        void operator++() { ++at; }
        bool operator!=(const Iterator& other) const { return at != other.at; }
    };
    std::vector<E> elements;

    [[nodiscard]] int Num() const { return static_cast<int>(elements.size()); } // NOLINT(*-identifier-naming)
    [[nodiscard]] Iterator begin() const { return {elements.data()}; }
    [[nodiscard]] Iterator end() const { return {elements.data() + elements.size()}; }
};

/// Gives each element once, as a stream or a coroutine does. Its iterators share one place.
template <class E>
struct Stream {
    struct Iterator {
        Stream* stream;

        E operator*() const { return stream->elements.at(stream->next); }
        void operator++() { ++stream->next; }
        bool operator!=(std::default_sentinel_t /*end*/) const { return stream->next < stream->elements.size(); }
    };
    std::vector<E> elements;
    std::size_t next = 0;

    Iterator begin() { return {this}; }
    std::default_sentinel_t end() { return {}; }
};

TEMPLATE_TEST_CASE("any range that can be read twice is batched, with any projection", "[index]", float, double) {
    using T = TestType;
    const auto index = convoy<T>(20);
    std::vector<int> lanes;
    lanes.reserve(20);
    for (int i = 0; i < 20; ++i) lanes.push_back(10 * i);
    std::size_t reads = 0, reads_by_first_hit = 0, hits = 0;
    const auto as_path = [&reads](int x) {
        ++reads;
        return BasicSegment<T>{{x, 5, 0}, {x, -5, 0}};
    };
    const auto on_hit = [&](const auto&...) {
        if (hits++ == 0) reads_by_first_hit = reads;
    };

    // A batch reads every path before it reports the first. Returns those reads, and all of them.
    const auto reads_in = [&](std::size_t count) {
        CHECK((count == 20 && std::exchange(hits, 0) == 20));
        return std::pair(reads_by_first_hit, std::exchange(reads, 0));
    };
    const auto check = [&](const auto& make_range, std::pair<std::size_t, std::size_t> expected) {
        CHECK(reads_in(index.for_each_first_hit(make_range(), on_hit, AcceptAll{}, as_path)) == expected);
        CHECK(reads_in(index.for_each_blocked(make_range(), on_hit, AcceptAll{}, as_path)) == expected);
        CHECK(reads_in(shoot(index, make_range(), 1, on_hit, as_path)) == expected);
    };
    check([&] { return lanes; }, {21, 40});
    check([&] { return EngineArray<int>{lanes}; }, {21, 40});
    check([&] { return Stream<int>{lanes}; }, {1, 20});
}

TEMPLATE_TEST_CASE("an index takes a range that has no size, or only one pass", "[index]", float, double) {
    using T = TestType;
    std::vector<Ship<T>> ships;
    ships.reserve(100);
    for (int i = 0; i < 100; ++i) ships.push_back({{10 * i, 0, 0}, 1, i});
    BasicShapeIndex<T> streamed, engine;
    CHECK(streamed.update(Stream<Ship<T>>{ships}) + engine.update(EngineArray<Ship<T>>{ships}) == 0);
    for (const auto* index : {&streamed, &engine}) {
        CHECK(index->size() == 100);
        CHECK(index->first_hit({{2000, 0, 0}, {0, 0, 0}}).value().id == 99);
    }
}

} // namespace index_members_test

TEST_CASE("a struct whose shape is a Sector is a cone that spares its shooter", "[index]") {
    struct Cone {
        thwack::Sector shape;
        glm::vec2 position;
        float radius;
        int shooter_id;
    };
    const std::vector<thwack::Collider2D> crowd{{.shape = thwack::Circle{{0, 0}, 1}, .id = 0},
                                                {.shape = thwack::Circle{{8, 0}, 1}, .id = 1},
                                                {.shape = thwack::Circle{{-8, 0}, 1}, .id = 2}};
    thwack::ShapeIndex2D index;
    index.update(crowd);
    const Cone cone{{{0, 0}, 0, 10, -0.5F, 1}, {0, 0}, 10, 0};
    std::vector<std::size_t> burnt;
    index.for_each_overlap(cone, [&](std::size_t i) { burnt.push_back(i); });
    CHECK(burnt == std::vector<std::size_t>{1});
    CHECK_FALSE(thwack::overlaps(cone, crowd[2]));
}
