// A query that is given `dt` follows the mover and the index's shapes back through the tick.
#include "thwack/combat.hpp"
#include "thwack/geometry.hpp"

#include "support/boxes.hpp"
#include "support/test.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

namespace motion_test {

using namespace thwack;

template <class T>
struct Ship {
    Vec3<T> position;
    T radius;
    Vec3<T> velocity;
};

template <class T>
constexpr T tick = T{1} / 60;

TEMPLATE_TEST_CASE("ships that pass through each other within a tick are a pair", "[index]", float, double) {
    using T = TestType;
    struct Placed {
        Vec3<T> position, previous_position;
        T radius;
        Vec3<T> velocity{0, 0, 0}; ///< It is not read beside a previous position.
    };
    using Ball = BasicSphere<T>;
    const auto check = [](const auto& ships) {
        BasicShapeIndex<T> index;
        index.update(ships);
        CHECK(index.for_each_pair([](std::size_t, std::size_t) {}) == 0);
        CHECK(index.for_each_pair(tick<T>, [](std::size_t a, std::size_t b, const BasicHit<T>& hit) {
            CHECK((a == 0 && b == 1));
            CHECK(hit.t == about(0.1));
            CHECK(close_to(hit.normal, {0, 0, -1}));
            CHECK(close_to(hit.point, {0, 0, -11}));
        }) == 1);
        CHECK(index.first_hit(ships[0], tick<T>, [](std::size_t i) { return i != 0; }).value().t == about(0.1));
    };
    check(std::array{Ship<T>{{0, 0, 10}, 6, {0, 0, 900}}, Ship<T>{{0, 0, -5}, 6, {0, 0, -900}}});
    check(std::array{Placed{{0, 0, 10}, {0, 0, -5}, 6}, Placed{{0, 0, -5}, {0, 0, 10}, 6}});
    check(std::array{Swept{Ball{{0, 0, -5}, 6}, Ball{{0, 0, 10}, 6}}, Swept{Ball{{0, 0, 10}, 6}, Ball{{0, 0, -5}, 6}}});
}

TEMPLATE_TEST_CASE("a call without dt sees the end of the tick, and a splash reaches what was hit", "[index]", float,
                   double) {
    using T = TestType;
    const std::array ships{Ship<T>{{25, 0, 0}, 3, {1800, 0, 0}}};
    const BasicSegment<T> shot{{0, 0, 0}, {0, 0, 0}};
    BasicShapeIndex<T> index, frozen{{.follow_motion = false}};
    index.update(ships);
    frozen.update(ships);
    CHECK_FALSE(index.first_hit(shot));
    CHECK_FALSE(index.first_hit(shot, 0));
    CHECK_FALSE(frozen.first_hit(shot, tick<T>));
    CHECK(index.first_hit({{25, 9, 0}, {25, 0, 0}}, 0));

    const auto hit = index.first_hit(shot, tick<T>).value();
    CHECK(hit.t == about(2.0 / 30));
    CHECK(close_to(hit.point, {28, 0, 0}));
    CHECK(index.for_each_overlap({hit.point, static_cast<T>(0.001)}, [](std::size_t) {}) == 1);

    for (const T bad : {T{-1}, test::nan<T>}) {
        const auto nothing = [](const auto&...) {};
        CHECK_FALSE(index.first_hit(shot, bad));
        CHECK(index.for_each_hit(shot, bad, nothing) + index.for_each_pair(bad, nothing) == 0);
    }
}

TEMPLATE_TEST_CASE("a body that dashes through a thin trigger within a tick meets it", "[index]", float, double) {
    using T = TestType;
    struct Pawn : BasicCapsule2D<T> {
        Vec2<T> velocity;
    };
    struct Crate {
        Vec2<T> position, half_extents, velocity;
    };
    BasicShapeIndex2D<T> triggers;
    triggers.update(std::array{BasicCapsule2D<T>{{0, -9}, {0, 9}}});
    CHECK(triggers.first_hit(Pawn{{{5, 0}, {5, 2}, 1}, {600, 0}}, tick<T>).value().t == about(0.4));
    CHECK(triggers.first_hit(Crate{{5, 0}, {1, 1}, {600, 0}}, tick<T>).value().t == about(0.4));
    CHECK(triggers.first_hit(BasicCollider2D<T>{BasicCircle<T>{{5, 0}, 1}, {600, 0}}, tick<T>).value().t == about(0.4));
}

TEMPLATE_TEST_CASE("a capsule that is given dt is a solid, and not the path of a ball", "[index]", float, double) {
    using T = TestType;
    BasicShapeIndex<T> index;
    index.update(std::array{Ship<T>{{1, 5, 0}, 1, {0, 600, 0}}});
    const BasicCapsule<T> tripwire{{0, 0, 0}, {100, 0, 0}};
    CHECK(index.first_hit(tripwire, tick<T>).value().t == about(0.4));
    CHECK_FALSE(index.first_hit(BasicSegment<T>{tripwire.from, tripwire.to}, tick<T>));

    // Without dt it has no motion of its own, and its ends are a path's.
    const BasicCapsule<T> rod{{1, -5, 0}, {1, 5, 0}, 1};
    CHECK(index.first_hit(rod).value().t == about(0.8));
    CHECK(index.for_each_hit(rod, [](const auto& hit) { CHECK(hit.t == about(0.8)); }) == 1);
}

TEMPLATE_TEST_CASE("spin turns a solid about its centre, but not a ball's surface", "[index]", float, double) {
    using T = TestType;
    struct Spinner {
        BasicShape2D<T> shape;
        Vec2<T> velocity{0, 0};
        T spin = std::numbers::pi_v<T> / 2;
    };
    BasicShapeIndex2D<T> index;
    index.update(std::array{Spinner{BasicCapsule2D<T>{{0, -10}, {0, 10}}}});
    const auto swatted = index.first_hit({{-5, -5}, {-5, -5}}, 1).value();
    CHECK(swatted.t == about(0.5));
    CHECK(close_to(swatted.point, {0, -std::sqrt(50.0)}));

    index.update(std::array{Spinner{BasicCircle<T>{{0, 0}, 1}, {1, 0}}});
    const Swept crate{BasicRect<T>{{4, 0}, {1, 1}}, BasicRect<T>{{1, 0}, {1, 1}}};
    CHECK(close_to(index.first_hit({{2, 0}, {0, 0}}, 1).value().point, {1, 0}));
    CHECK(close_to(index.first_hit(crate, 1).value().point, {1, 0}));
}

TEMPLATE_TEST_CASE("a sword cuts a runner's head if they truly meet, at 30 Hz", "[index]", float, double) {
    using T = TestType;
    const auto tip_at = [](double time) { return glm::dvec3(std::cos(15 * time), std::sin(15 * time), 0) * 1.5; };
    std::size_t cuts = 0;
    BasicShapeIndex<T> index;
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const double bearing = dice.between(0, 2 * std::numbers::pi);
        const glm::dvec3 velocity(12 * std::cos(bearing), 12 * std::sin(bearing), 0);
        const glm::dvec3 start = dice.in_cube(1) * glm::dvec3(2, 2, 0.15) - velocity * 0.1;

        // Between two samples of the swing's 0.2 s, the gap changes by less than 0.007.
        double least_gap = 9;
        for (int i = 0; i <= 1000; ++i) {
            const glm::dvec3 head = start + velocity * (i / 5000.0), tip = tip_at(i / 5000.0);
            const glm::dvec3 nearest = tip * std::clamp(glm::dot(head, tip) / 2.25, 0.0, 1.0);
            least_gap = std::min(least_gap, glm::length(head - nearest) - 0.12);
        }
        bool is_cut = false;
        for (int frame = 1; frame <= 6; ++frame) {
            const auto blade_at = [&](int at) { return BasicCapsule<T>{{0, 0, 0}, Vec3<T>(tip_at(at / 30.0))}; };
            index.update(std::array{
                Ship<T>{Vec3<T>(start + velocity * (frame / 30.0)), static_cast<T>(0.12), Vec3<T>(velocity)}});
            if (index.first_hit(Swept{blade_at(frame - 1), blade_at(frame)}, 1.0 / 30)) is_cut = true;
        }
        REQUIRE((is_cut ? least_gap < 0.0035 : least_gap > -1e-5));
        cuts += is_cut ? 1 : 0;
    }
    CHECK(cuts > 60);
}

/// A solid where it ends the tick, and how it moves. In the plane it turns about z.
template <int N, class T>
struct Body {
    BasicShape<T, N> shape;
    VecN<N, T> velocity;
    std::conditional_t<N == 2, T, Vec3<T>> spin;
};

template <int N, class T>
struct Tracked {
    BasicShape<T, N> shape;
    VecN<N, T> position, previous_position;
    decltype(Body<N, T>::spin) spin;
};

template <int N, class T>
glm::dvec3 in_space(const glm::vec<N, T>& v) {
    return glm::dvec3(v.x, v.y, N == 3 ? v[N - 1] : 0);
}

/// The oracle's form of a body: a rounded box in space and in double, and its travel and turn in the whole tick.
struct Flight {
    BasicBox<double> core;
    double radius;
    glm::dvec3 travel, turn;

    template <int N, class T>
    Flight(const BasicShape<T, N>& shape, const glm::dvec3& moved, const glm::dvec3& turned)
        : radius(static_cast<double>(shape.radius())), travel(moved), turn(turned) {
        const auto box = shape.core();
        core = {in_space(box.center), in_space(box.half_extents)};
        if constexpr (N == 2) {
            core.half_extents.z = 1;
            core.orientation = glm::angleAxis(static_cast<double>(box.angle), glm::dvec3(0, 0, 1));
        } else {
            core.orientation = glm::dquat(box.orientation);
        }
    }

    [[nodiscard]] BasicRoundedBox<double> at(double t, double growth) const {
        const double angle = glm::length(turn), rounding = std::max(radius + growth, 0.0);
        const glm::dquat back = glm::angleAxis(angle * (t - 1), angle > 0 ? turn / angle : turn);
        return {core.center + travel * (t - 1), glm::max(core.half_extents + (radius + growth), rounding),
                back * core.orientation, rounding};
    }
};

/// When two flights meet, with the second grown by a length; 2 if they do not. A `Swept` solid turns the short way, so
/// the tick is cut into pieces.
double meeting_time(const Flight& a, const Flight& b, double growth) {
    const int pieces = 1 + static_cast<int>(std::max(glm::length(a.turn), glm::length(b.turn)) / 3);
    for (int i = 0; i < pieces; ++i) {
        const double from = static_cast<double>(i) / pieces, to = (i + 1.0) / pieces;
        if (const auto hit = cast(Swept{a.at(from, 0), a.at(to, 0)}, Swept{b.at(from, growth), b.at(to, growth)}))
            return from + hit->t / pieces;
    }
    return 2;
}

/// Bodies of about unit size, of which some are long, some still and some very fast, and a tick of 0 to 2 seconds.
template <int N, class T>
class Traffic {
public:
    test::Dice dice;
    T dt = 0;
    std::vector<Body<N, T>> bodies;

    explicit Traffic(std::uint64_t seed)
        : dice(seed), middle_(dice.in_cube(dice.one_in(3) ? 1000 : 0)), room_(dice.scale(3, N == 2 ? 60 : 20)),
          has_walls_(dice.one_in(3)), has_racers_(dice.one_in(2)) {
        while (bodies.size() < 30) bodies.push_back(any_body());
    }

    /// Most bodies stay where they are, so that the index keeps their bounds, though some change their speed.
    void stir() {
        dt = dice.one_in(8) ? 0 : dice.one_in(2) ? tick<T> : dice.scale<T>(0.002, 2);
        for (Body<N, T>& body : bodies) {
            if (dice.one_in(10)) body = any_body();
            if (dice.one_in(5)) body.velocity = any_body().velocity;
            if (dice.one_in(10)) body.spin = any_body().spin;
        }
    }

    Body<N, T> any_body() {
        Body<N, T> body{any_shape(dice.below(4), middle_ + dice.in_cube(room_)), VecN<N, T>(0), {}};
        const double speed = dice.scale(0.1, has_racers_ && dice.one_in(3) ? 1e5 : 30);
        if (!dice.one_in(4)) body.velocity = VecN<N, T>(dice.direction() * speed);
        if constexpr (N == 2) {
            body.spin = dice.one_in(2) ? 0 : dice.between<T>(-12, 12);
        } else {
            body.spin = dice.one_in(2) ? Vec3<T>(0) : dice.direction<T>() * dice.scale<T>(0.1, 12);
        }
        return body;
    }

    /// `kind` is from 0 to 3.
    BasicShape<T, N> any_shape(std::size_t kind, const glm::dvec3& place) {
        const VecN<N, T> center(place);
        VecN<N, T> half(dice.in_cube(0.4) + 0.7);
        if (has_walls_ && dice.one_in(5)) half.x *= 20;
        if (kind == 1) return BasicCapsule<T, N>{center, center + VecN<N, T>(dice.direction()) * (2 * half.x), half.y};
        if constexpr (N == 2) {
            if (kind == 0) return BasicCircle<T>{center, half.y};
            return BasicRect<T>{center, half, dice.between<T>(-3, 3)};
        } else {
            if (kind == 0) return BasicSphere<T>{center, half.y};
            if (kind == 2) return BasicBox<T>{center, half, dice.orientation<T>()};
            return BasicRoundedBox<T>{center, half, dice.orientation<T>(), T{0.25}};
        }
    }

    /// Through a place that some body passes.
    BasicSweptSphere<T, N> any_path() {
        const Body<N, T>& body = bodies[dice.below(bodies.size())];
        const T t = dice.between<T>(0, 1);
        const VecN<N, T> through = body.shape.core().center - body.velocity * (dt * (1 - t));
        const VecN<N, T> aside(dice.in_cube(1.5)), travel(dice.direction() * dice.scale(0.1, 100));
        return {through + aside - travel * t, through + aside + travel * (1 - t),
                dice.one_in(2) ? 0 : dice.scale<T>(0.01, 3)};
    }

    [[nodiscard]] Flight flight_of(const Body<N, T>& body, const glm::dvec3& travel) const {
        if constexpr (N == 2) {
            return {body.shape, travel, glm::dvec3(0, 0, body.spin) * static_cast<double>(dt)};
        } else {
            return {body.shape, travel, glm::dvec3(body.spin) * static_cast<double>(dt)};
        }
    }

private:
    glm::dvec3 middle_;
    double room_;
    bool has_walls_, has_racers_;
};

template <int N, class T>
struct Pair {
    std::size_t a, b;
    BasicHit<T, N> hit;

    friend bool operator==(const Pair&, const Pair&) = default;
};

template <int N, class T>
std::vector<Pair<N, T>> pairs_in(const BasicShapeIndex<T, N>& index, T dt) {
    std::vector<Pair<N, T>> pairs;
    index.for_each_pair(dt, [&](std::size_t a, std::size_t b, const auto& hit) { pairs.push_back({a, b, hit}); });
    return pairs;
}

/// Each hit of a mover. They must be in order, and begin with the first hit.
template <int N, class T, class Mover>
std::vector<BasicIndexedHit<T, N>> hits_in(const BasicShapeIndex<T, N>& index, const Mover& mover, T dt) {
    std::vector<BasicIndexedHit<T, N>> hits;
    index.for_each_hit(mover, dt, [&](const auto& hit) {
        if (!hits.empty()) REQUIRE(std::pair(hits.back().t, hits.back().index) < std::pair(hit.t, hit.index));
        hits.push_back(hit);
    });
    REQUIRE(test::is_first_hit(index.first_hit(mover, dt), hits));
    return hits;
}

/// A reported time, or 2 for a miss, must lie between those of a target a little larger and one a little smaller.
template <class T>
void check_time(double t, const Flight& mover, const Flight& target) {
    double span = 1;
    for (const Flight& flight : {mover, target})
        span += glm::length(flight.core.center) + glm::length(flight.travel) + glm::length(flight.core.half_extents);
    const double tolerance = span * (std::same_as<T, float> ? 2e-6 : 2e-9);
    const double earliest = meeting_time(mover, target, tolerance);
    if (t < earliest - 1e-7) FAIL("a hit at " << t << " is false, or before " << earliest);
    if (earliest > 1 || tolerance > 0.25) return;
    const double latest = meeting_time(mover, target, -tolerance);
    if (t > latest + 1e-7) FAIL("a contact at " << latest << " was missed; found " << t);
}

/// One frame of an index that has been through others, beside a fresh one and the oracle. Returns the number of hits.
template <int N, class T>
std::size_t check_flights(Traffic<N, T>& traffic, BasicShapeIndex<T, N>& warm, const BasicShapeIndex<T, N>& fresh,
                          const std::vector<Flight>& flights) {
    const T dt = traffic.dt;
    const auto pairs = pairs_in(fresh, dt);
    REQUIRE((pairs_in(warm, dt) == pairs));
    auto pair = pairs.begin();
    for (std::size_t a = 0; a < flights.size(); ++a) {
        for (std::size_t b = a + 1; b < flights.size(); ++b) {
            CAPTURE(a, b);
            const bool met = pair != pairs.end() && pair->a == a && pair->b == b;
            check_time<T>(met ? static_cast<double>((pair++)->hit.t) : 2, flights[a], flights[b]);
        }
    }
    REQUIRE(pair == pairs.end());

    std::size_t count = pairs.size();
    const auto check_mover = [&](const auto& mover, const Flight& flight) {
        auto hits = hits_in(fresh, mover, dt);
        REQUIRE((hits_in(warm, mover, dt) == hits));
        std::vector<double> times(flights.size(), 2);
        for (const auto& hit : hits) times[hit.index] = static_cast<double>(hit.t);
        for (std::size_t i = 0; i < flights.size(); ++i) check_time<T>(times[i], flight, flights[i]);
        count += hits.size();
        return hits;
    };
    std::vector<BasicSweptSphere<T, N>> paths;
    std::vector<std::pair<std::size_t, T>> expected, shot;
    for (int i = 0; i < 10; ++i) {
        const auto [from, to, radius] = paths.emplace_back(traffic.any_path());
        const BasicShape<T, N> ball = BasicCapsule<T, N>{to, to, radius};
        for (const auto& hit : check_mover(paths.back(), {ball, in_space(to) - in_space(from), glm::dvec3(0)}))
            expected.emplace_back(hit.index, hit.t);
    }

    // A bullet pass tells the index how long a tick is, which changes its bounds.
    shoot(warm, paths, dt, [&](const auto& hit) {
        shot.emplace_back(hit.target, hit.t);
        return Reaction::pierce;
    });
    REQUIRE(shot == expected);
    for (int i = 0; i < 3; ++i) {
        const Body<N, T> body = traffic.any_body();
        check_mover(body, traffic.flight_of(body, in_space(body.velocity) * static_cast<double>(dt)));
    }
    return count;
}

/// Shapes that are given as two poses have the pair queries' very answers.
template <int N, class T>
std::size_t check_poses(Traffic<N, T>& traffic, BasicShapeIndex<T, N>& index) {
    std::vector<Swept<BasicShape<T, N>>> limbs;
    for (const Body<N, T>& body : traffic.bodies) {
        const std::size_t kind = traffic.dice.below(4);
        const glm::dvec3 end = in_space(body.shape.core().center);
        limbs.push_back(
            {traffic.any_shape(kind, end - in_space(body.velocity * traffic.dt)), traffic.any_shape(kind, end)});
        if (traffic.dice.one_in(3)) limbs.back() = {body.shape, body.shape};
    }
    const auto sword = limbs.back();
    limbs.pop_back();
    REQUIRE(index.update(limbs) == 0);

    std::vector<Pair<N, T>> pairs;
    for (std::size_t a = 0; a < limbs.size(); ++a) {
        for (std::size_t b = a + 1; b < limbs.size(); ++b) {
            if (const auto hit = cast(limbs[a], limbs[b])) pairs.push_back({a, b, *hit});
        }
    }
    REQUIRE((pairs_in(index, traffic.dt) == pairs));

    const auto check_mover = [&](const auto& mover) {
        std::vector<BasicIndexedHit<T, N>> expected;
        for (std::size_t i = 0; i < limbs.size(); ++i) {
            if (const auto hit = cast(mover, limbs[i])) expected.push_back({*hit, i});
        }
        std::sort(expected.begin(), expected.end(),
                  [](auto& a, auto& b) { return std::pair(a.t, a.index) < std::pair(b.t, b.index); });
        REQUIRE((hits_in(index, mover, traffic.dt) == expected));
    };
    check_mover(sword);
    for (int i = 0; i < 10; ++i) check_mover(traffic.any_path());
    return pairs.size();
}

template <int N, class T>
void compare_with_brute_force() {
    std::size_t hits = 0;
    for (std::uint64_t seed = 0; seed < test::trials(3, 400); ++seed) {
        Traffic<N, T> traffic(seed);
        BasicShapeIndex<T, N> warm;
        for (std::uint64_t frame = 0; frame < 8; ++frame) {
            CAPTURE(N, seed, frame);
            traffic.stir();
            const std::size_t form = (seed + frame / 3) % 3;
            if (form == 0) {
                hits += check_poses(traffic, warm);
                continue;
            }
            std::vector<Tracked<N, T>> tracked;
            std::vector<Flight> flights;
            for (const Body<N, T>& body : traffic.bodies) {
                const VecN<N, T> position = body.shape.core().center;
                tracked.push_back({body.shape, position, position - body.velocity * traffic.dt, body.spin});
                flights.push_back(traffic.flight_of(body, in_space(body.velocity) * static_cast<double>(traffic.dt)));
                if (form == 2) flights.back().travel = in_space(position) - in_space(tracked.back().previous_position);
            }
            BasicShapeIndex<T, N> fresh;
            for (auto* index : {&warm, &fresh})
                REQUIRE((form == 1 ? index->update(traffic.bodies) : index->update(tracked)) == 0);
            hits += check_flights(traffic, warm, fresh, flights);
        }
    }
    CHECK(hits > 200);
}

TEMPLATE_TEST_CASE("queries through a tick match a loop over every shape, however it says that it moves",
                   "[index][property]", float, double) {
    compare_with_brute_force<3, TestType>();
    compare_with_brute_force<2, TestType>();
}

} // namespace motion_test
