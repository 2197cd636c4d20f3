// What hosts ask of an index: a fiber's small stack, Jolt's floating-point traps, and a heap that can run out.
#include "thwack/asteroid.hpp"
#include "thwack/combat.hpp"
#include "thwack/movement.hpp"

#include "support/counted_new.hpp"
#include "support/test.hpp"

#include <algorithm>
#include <cfenv>
#include <functional>
#include <string>
#include <vector>

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || __has_feature(memory_sanitizer)
#define STACK_IS_PADDED
#endif
#endif
#if defined(__linux__) && defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) &&  \
    !defined(STACK_IS_PADDED)
#define MEASURES_STACK
#include <pthread.h>
#endif

namespace {

using Action = std::function<void()>;

/// One public call, which runs an action in its callback, or in its `accept` if it has none.
struct Call {
    std::string name;
    std::function<void(const Action&)> run;
};

/// Drifting shapes with a pile among them and a few walls, and bullets of every length.
template <class T, int N>
struct World {
    using Vector = thwack::VecN<N, T>;
    static constexpr auto most = static_cast<T>(std::numeric_limits<float>::max());
    struct Bullet {
        Vector from, to;
        T radius;
    };

    std::vector<thwack::BasicCollider<T, N>> shapes;
    std::vector<thwack::BasicRock<T>> rocks;
    std::vector<Bullet> bullets;
    thwack::BasicShapeIndex<T, N> index;
    thwack::BasicRockIndex<T> rock_index{{.wear = {.per_hit = 0}}};

    World() {
        test::Dice dice(1);
        const auto point = [&](double half) { return Vector(dice.in_cube<T>(half)); };
        for (std::size_t i = 0; i < 400; ++i) {
            const Vector center = point(i < 100 ? 1 : 60);
            Vector half(2);
            half.x = i % 100 == 99 ? 50 : 2;
            add(center, half, point(30));
        }
        for (std::size_t i = 0; i < 140; ++i) {
            const Vector from = point(i % 2 == 0 ? 3 : 60);
            bullets.push_back({from, from + point(i % 3 == 0 ? 100 : 1), i % 5 == 0 ? T{1} : T{0}});
        }
    }

    /// Adds a rock, and by turns a box or a ball.
    void add(const Vector& center, const Vector& half, const Vector& velocity) {
        auto& shape = shapes.emplace_back();
        shape.velocity = velocity;
        if constexpr (N == 2) {
            shape.shape = thwack::BasicRect<T>{center, half, 1};
            if (shapes.size() % 2 == 1) shape.shape = thwack::BasicCircle<T>{center, half.x};
        } else {
            shape.shape = thwack::BasicBox<T>{center, half};
            if (shapes.size() % 2 == 1) shape.shape = thwack::BasicSphere<T>{center, half.x};
            rocks.push_back({.position = center,
                             .asteroid = thwack::make_asteroid(half.x, half),
                             .velocity = velocity,
                             .spin = {1, 0, 0}});
        }
    }

    void update() {
        index.update(shapes);
        rock_index.update(rocks);
    }

    /// Every call. A single query uses the first bullet's path.
    std::vector<Call> calls() {
        using Inner = const Action&;
        static constexpr T dt = T{1} / 60;
        const auto on = [](Inner inner) {
            return [&inner](const auto&...) { return inner(), thwack::Reaction::pierce; };
        };
        const auto accept = [](Inner inner) { return [&inner](std::size_t) { return inner(), true; }; };
        const auto drop = [](const auto& /*answer*/) {};
        const auto& path = bullets[0];
        const auto& body = shapes[1];
        std::vector<Call> all{
            {"update",
             [=, this](Inner) {
                 auto copy = index;
                 copy.update(shapes);
             }},
            {"first_hit", [=, this, &path](Inner inner) { drop(index.first_hit(path, accept(inner))); }},
            {"first_hit with dt", [=, this, &body](Inner inner) { drop(index.first_hit(body, dt, accept(inner))); }},
            {"segment_clear", [=, this, &path](Inner inner) { drop(index.segment_clear(path, accept(inner))); }},
            {"nearest", [=, this, &path](Inner inner) { drop(index.nearest(path.to, most, accept(inner))); }},
            {"for_each_hit", [=, this, &path](Inner inner) { index.for_each_hit(path, dt, on(inner)); }},
            {"for_each_overlap",
             [=, this, &path](Inner inner) { index.for_each_overlap({path.to, path.radius}, on(inner)); }},
            {"for_each_nearest", [=, this, &path](Inner inner) { index.for_each_nearest(path.to, most, on(inner)); }},
            {"for_each_pair", [=, this](Inner inner) { index.for_each_pair(on(inner)); }},
            {"for_each_pair with dt", [=, this](Inner inner) { index.for_each_pair(dt, on(inner)); }},
            {"for_each_first_hit", [=, this](Inner inner) { index.for_each_first_hit(bullets, on(inner)); }},
            {"for_each_blocked", [=, this](Inner inner) { index.for_each_blocked(bullets, on(inner)); }},
            {"shoot", [=, this](Inner inner) { thwack::shoot(index, bullets, dt, on(inner)); }},
            {"walk", [=, this, &body](Inner) { drop(thwack::walk(index, body, body.velocity, dt)); }},
            {"push_apart", [=, this](Inner inner) { thwack::push_apart(index, on(inner)); }}};
        if constexpr (N == 3) {
            all.push_back({"shoot at two indexes", [=, this](Inner inner) {
                               thwack::shoot(bullets, dt, thwack::against(rock_index, on(inner)),
                                             thwack::against(index, on(inner)));
                           }});
            all.push_back({"blast", [=, this, &path](Inner inner) {
                               thwack::blast(rock_index, {path.to, path.radius}, 0, on(inner));
                           }});
            all.push_back(
                {"ram", [=, this, &body](Inner inner) { thwack::ram(rock_index, std::array{body}, dt, on(inner)); }});
        }
        return all;
    }
};

using Plane = World<float, 2>;
using Space = World<float, 3>;
using DoublePlane = World<double, 2>;
using DoubleSpace = World<double, 3>;

TEMPLATE_TEST_CASE("no call finds anything in an index that was moved from, until it is updated", "[index]", Plane,
                   Space, DoublePlane, DoubleSpace) {
    TestType world;
    const auto count_callbacks = [&] {
        std::vector<std::size_t> counts;
        for (const Call& call : world.calls()) call.run([&count = counts.emplace_back(0U)] { ++count; });
        return counts;
    };
    world.update();
    const std::vector<std::size_t> before = count_callbacks();
    const auto shapes = std::move(world.index);
    const auto rocks = std::move(world.rock_index);
    CHECK(shapes.size() == world.shapes.size());
    CHECK(rocks.size() == world.rocks.size());
    CHECK(count_callbacks() == std::vector<std::size_t>(before.size(), 0));
    world.update();
    CHECK(count_callbacks() == before);
}

#ifdef MEASURES_STACK

/// Runs an action on a stack that is filled with a pattern, and returns how many bytes it used. During the action,
/// `depth()` is the number in use.
class Fiber {
public:
    std::size_t run(const Action& action) {
        std::fill(stack_.begin(), stack_.end(), pattern);
        Action start = [&] {
            top_ = static_cast<const char*>(__builtin_frame_address(0));
            action();
        };
        pthread_attr_t attributes;
        pthread_t thread{};
        REQUIRE(pthread_attr_init(&attributes) == 0);
        REQUIRE(pthread_attr_setstack(&attributes, stack_.data(), stack_.size()) == 0);
        REQUIRE(pthread_create(
                    &thread, &attributes, [](void* f) -> void* { return (*static_cast<Action*>(f))(), nullptr; },
                    &start) == 0);
        pthread_join(thread, nullptr);
        pthread_attr_destroy(&attributes);
        return static_cast<std::size_t>(
            top_ - &*std::find_if(stack_.begin(), stack_.end(), [](char c) { return c != pattern; }));
    }

    [[nodiscard, gnu::noinline]] std::size_t depth() const {
        return static_cast<std::size_t>(top_ - static_cast<const char*>(__builtin_frame_address(0)));
    }

private:
    static constexpr char pattern = 0x5a;
    std::vector<char> stack_ = std::vector<char>(std::size_t{512} << 10U);
    const char* top_ = nullptr;
};

TEMPLATE_TEST_CASE("any call, with any other in its callback, runs on a stack of 64 KiB", "[index]", Plane, Space,
                   DoublePlane, DoubleSpace) {
    TestType world;
    world.update();
    Fiber fiber;
    std::size_t deepest_callback = 0, deepest_call = 0;
    std::string uses;
    for (const Call& call : world.calls()) {
        std::size_t at_callback = 0;
        const std::size_t peak =
            fiber.run([&] { call.run([&] { at_callback = std::max(at_callback, fiber.depth()); }); });
        deepest_callback = std::max(deepest_callback, at_callback);
        deepest_call = std::max(deepest_call, peak);
        uses += call.name + ": " + std::to_string(peak) + ", and at its callback " + std::to_string(at_callback) + "\n";
    }
    INFO(uses);
    CHECK(deepest_callback > 8192);
    CHECK(deepest_callback + deepest_call <= std::size_t{62} << 10U); // The rest is for the game's own frames.
}

#endif

// Unless Clang is given `-ftrapping-math`, which no macro reveals, it may compute a division that the code skips.
#ifndef __clang__

TEMPLATE_TEST_CASE("finite input up to float's largest raises no trap in an index", "[index]", Plane, Space,
                   DoublePlane, DoubleSpace) {
    using Vector = typename TestType::Vector;
    using T = typename Vector::value_type;
    const T most = TestType::most;
    for (const T huge : {static_cast<T>(1e15), static_cast<T>(1e20), most, -most}) {
        for (int kind = 0; kind < 7; ++kind) {
            TestType world;
            const Vector afar(huge), size(std::abs(huge)), one(1), zero(0);
            for (int twice = 0; twice < 2; ++twice) {
                if (kind == 0 || kind == 6) world.add(afar, one, zero); // Parked.
                if (kind == 1 || kind == 6) world.add(zero, size, one); // Vast.
                if (kind == 2 || kind == 6) world.add(one, one, afar);  // Fast.
            }
            for (std::size_t i = 0; i < 20; ++i) {
                if (kind >= 3 && kind != 5) world.bullets[i].to = afar;
                if (kind == 4 || kind == 6) world.bullets[i].from = -afar;
                if (kind >= 5) world.bullets[i].radius = size.x;
            }
            world.bullets.resize(24);
            const auto raised_by = [](const Action& action) {
                std::feclearexcept(FE_ALL_EXCEPT);
                action();
                return std::fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO) != 0;
            };
            std::string raisers = raised_by([&] { world.update(), world.update(); }) ? "update; " : "";
            for (const Call& call : world.calls()) {
                if (raised_by([&] { call.run([] {}); })) raisers += call.name + "; ";
            }
            CAPTURE(huge, kind, raisers);
            CHECK(raisers.empty());
        }
    }
}

#endif
#if defined(__GLIBC__) && defined(__x86_64__) && !defined(__clang__)

TEST_CASE("with the traps unmasked, a ray to FLT_MAX hits, beside an enemy that is parked at 1e20", "[index]") {
    const std::vector<thwack::Sphere> enemies{{{1e20F, 1e20F, 1e20F}, 1}, {{0, 10, 0}, 1}, {{50, 0, 0}, 1}};
    thwack::ShapeIndex index;
    feenableexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO);
    index.update(enemies);
    const auto hit = index.first_hit({{0, 0, 0}, {std::numeric_limits<float>::max(), 0, 0}});
    const auto nearest = index.nearest({1e20F, 1e20F, 0});
    fedisableexcept(FE_ALL_EXCEPT);
    REQUIRE((hit && nearest));
    CHECK(hit->index == 2);
    CHECK(test::close_to(hit->point, {49, 0, 0}));
    CHECK(nearest->index == 0);
}

#endif

#ifdef __cpp_exceptions

/// Fails each allocation in turn, as an index of ten grows to hold all of `elements`.
template <class Index, class Elements>
void fail_each_allocation(const Index& empty, const Elements& elements) {
    const Elements few(elements.begin(), elements.begin() + 10);
    const auto pairs_in = [](const Index& index) { return index.for_each_pair([](std::size_t, std::size_t) {}); };
    Index fresh = empty;
    fresh.update(elements);
    for (std::size_t failures = 0;; ++failures) {
        CAPTURE(failures);
        Index index = empty;
        index.update(few);
        bool threw = false;
        test::failing_allocation = test::allocations + failures + 1;
        try {
            index.update(elements);
        } catch (const std::bad_alloc&) {
            threw = true;
        }
        test::failing_allocation = 0;
        if (!threw) {
            CHECK(failures > 4);
            return;
        }
        CHECK(index.size() == 0);
        CHECK(pairs_in(index) == 0);
        CHECK(index.update(elements) == 0);
        CHECK(pairs_in(index) == pairs_in(fresh));
    }
}

TEMPLATE_TEST_CASE("an update that runs out of memory leaves an empty index that works", "[index]", Plane, Space) {
    const TestType world;
    fail_each_allocation(world.index, world.shapes);
    if constexpr (std::same_as<TestType, Space>) fail_each_allocation(world.rock_index, world.rocks);
}

#endif

} // namespace
