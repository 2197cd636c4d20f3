// Whole runs of `slide` and `walk`, in worlds such as games build. Every tick is checked.
#include "movement/levels.hpp"

#include <array>

namespace runs_test {

using namespace thwack;

constexpr int ticks_per_run = 250;

int any_rate(test::Dice& dice) {
    return std::array{15, 30, 60, 144, 240}.at(dice.below(5));
}

/// A level's still shapes, and then chasers and a crusher.
template <int N, class T>
struct World {
    using Vector = glm::vec<N, T>;
    struct Actor {
        glm::dvec3 position;
        double speed;
        bool has_velocity; ///< Without one it jumps from place to place, as far as the index can tell.
    };

    test::Site<N, T> site;
    std::vector<BasicCollider<T, N>> shapes{};
    std::vector<Actor> actors{};
    BasicShapeIndex<T, N> index = test::index_of(shapes);

    void add(const glm::dvec3& middle, const glm::dvec3& half, double tilt = 0) {
        shapes.push_back({site.box(site.point(middle), half, tilt)});
    }

    /// The first actor is a crusher, which keeps to x.
    void move_actors(const glm::dvec3& hero, double dt) {
        for (std::size_t i = 0; i < actors.size(); ++i) {
            auto& [position, speed, has_velocity] = actors[i];
            if (i == 0 && std::abs(position.x - 4) > 8) speed = std::copysign(speed, 4 - position.x);
            const glm::dvec3 way =
                i == 0 ? glm::dvec3(1, 0, 0) : (hero - position) / (glm::distance(hero, position) + 1e-9);
            position += way * speed * dt;
            const Vector center = site.point(position);
            shapes[shapes.size() - actors.size() + i] = {i == 0 ? site.box(center, {1, 1.5, 1.5})
                                                                : site.body(i % 2, center, 0.5, 0.5),
                                                         site.vector(has_velocity ? way * speed : glm::dvec3(0))};
        }
        index.update(shapes);
    }

    /// The gap to a shape, in metres.
    [[nodiscard]] double gap(const BasicShape<T, N>& body, std::size_t i) const {
        return static_cast<double>(separation(body, shapes[i].shape).value().distance) / site.unit;
    }

    /// Whether a move took the body into a still shape that it was clear of.
    [[nodiscard]] bool entered(const BasicShape<T, N>& before, const BasicShape<T, N>& after) const {
        bool found = false;
        index.for_each_overlap(after, [&](std::size_t i) {
            if (i + actors.size() >= shapes.size()) return;
            found |= gap(after, i) < -site.tolerance() && gap(before, i) > -site.tolerance() / 4;
        });
        return found;
    }

    /// Whether an actor, or a shape that the body is in, could push it in this tick.
    [[nodiscard]] bool may_push(const BasicShape<T, N>& body, double reach, double dt) const {
        bool found = false;
        index.for_each_overlap(body, [&](std::size_t i) { found |= gap(body, i) < -site.tolerance() / 4; });
        for (std::size_t i = 0; i < actors.size(); ++i)
            found |= gap(body, shapes.size() - actors.size() + i) < reach + std::abs(actors[i].speed) * dt + 0.1;
        return found;
    }

    void add_actors(test::Dice& dice, double height) {
        for (std::size_t count = dice.below(5); count > 0; --count) {
            const glm::dvec3 position{dice.between(0, 8), dice.between(0, height), N == 3 ? dice.between(0, 8) : 0};
            actors.push_back({position, dice.one_in(4) ? 12.0 : 3.0, !dice.one_in(3)});
            shapes.emplace_back();
        }
    }
};

/// A closed room, 9 tiles across. A wall of tiles, or of no thickness, cuts it in two at x = 6. In space it is 2 high.
template <int N, class T>
void build_maze(World<N, T>& world, test::Dice& dice) {
    const double wall = std::array{0.0, 0.125, 0.5}.at(dice.below(3));
    const glm::dvec3 size = N == 3 ? glm::dvec3(9, 2, 9) : glm::dvec3(9, 9, 1);
    const auto add_tile = [&](const glm::ivec3& cell) {
        glm::dvec3 middle(cell), half(0.5);
        int outside = 0;
        for (int axis = 0; axis < N; ++axis) {
            if (middle[axis] >= 0 && middle[axis] < size[axis]) continue;
            middle[axis] += std::copysign(0.5 - wall, -middle[axis]);
            half[axis] = wall;
            ++outside;
        }
        if (outside == 0 && cell.x == 6) half.x = wall;
        const bool is_start = cell.x == 2 && cell.y == 1;
        if (outside == 1 || (outside == 0 && (cell.x == 6 || (!is_start && dice.one_in(6))))) world.add(middle, half);
    };
    for (int x = -1; x <= 9; ++x) {
        for (int y = -1; y <= size.y; ++y) {
            for (int z = 2 - N; z <= 9 * (N - 2); ++z) add_tile({x, y, z});
        }
    }
}

/// Stops a run at its first fault, and says where that was.
struct Referee {
    int dimensions;
    std::uint64_t seed;
    int tick;

    void forbid(bool fault, const char* what) const {
        if (fault) FAIL(what << ": " << dimensions << "D, seed " << seed << ", tick " << tick);
    }
};

/// Along an axis or a diagonal as often as not, as keys give.
glm::dvec3 any_heading(test::Dice& dice) {
    return dice.one_in(2) ? glm::round(dice.in_cube(1.4)) : dice.direction();
}

template <int N, class T>
void slide_through_mazes() {
    std::size_t contacts = 0, pushed = 0;
    const std::size_t runs = test::trials(8, 1000);
    for (std::uint64_t seed = 0; seed < runs; ++seed) {
        test::Dice dice(seed);
        World<N, T> world{test::Site<N, T>::any(dice, dice.one_in(2))};
        const auto& site = world.site;
        build_maze(world, dice);
        world.add_actors(dice, N == 3 ? 1 : 8);
        const std::size_t kind = dice.below(3);
        const double radius = std::array{0.5, 0.4995, 0.3, 0.1}.at(dice.below(4)), dt = 1.0 / any_rate(dice);
        const BasicSlideOptions<T> options{dice.one_in(4) ? dice.between<T>(0, 1) : 0};

        // Some start sunk in the tiles beside them.
        auto position = site.point(glm::dvec3(2, 1, N == 3 ? 2 : 0) +
                                   dice.in_cube(dice.one_in(2) ? 0 : 0.25) * glm::dvec3(1, 1, N - 2));
        glm::dvec3 velocity{0};
        for (int tick = 0; tick < ticks_per_run; ++tick) {
            if (tick % 25 == 0) {
                velocity = any_heading(dice);
                velocity *= glm::dvec3(1, 1, N - 2) * std::array{0.0, 1.0, 6.0, 6.0, 300.0}.at(dice.below(5));
            }
            world.move_actors(site.local_point(position), dt);
            const auto before = site.body(kind, position, radius, 0.5);
            const auto moved = slide(world.index, before, site.vector(velocity), dt, options);
            position += moved.offset;
            const auto after = site.body(kind, position, radius, 0.5);

            const glm::dvec3 at = site.local_point(position);
            const double own = glm::length(velocity) * dt, distance = glm::length(site.local_vector(moved.offset));
            const bool may_push = world.may_push(before, own, dt);
            const Referee referee{N, seed, tick};
            referee.forbid(std::min({at.x, at.y, at.z}) <= -0.5 || at.x >= 6 || at.y >= (N == 3 ? 1.5 : 8.5) ||
                               at.z >= 8.5,
                           "it left its room");
            referee.forbid(world.entered(before, after), "it entered a wall");
            referee.forbid(!may_push && moved.stuck, "it is stuck for no reason");
            // A push out, before or after the move, is within two depths and a size.
            referee.forbid(distance > (may_push ? 2 * own + 48 * dt + 4 : own + site.tolerance()), "it was thrown");
            contacts += moved.contacts;
            pushed += distance > own + 0.01 ? 1 : 0;
        }
    }
    CHECK(contacts > runs * ticks_per_run / 8);
    CHECK(pushed > runs);
}

TEMPLATE_TEST_CASE("a body that slides through a maze of tiles, among chasers and crushers, crosses nothing",
                   "[slide][property]", float, double) {
    SECTION("in the plane") {
        slide_through_mazes<2, TestType>();
    }
    SECTION("in space") {
        slide_through_mazes<3, TestType>();
    }
}

/// A walled yard of tiles that rise in steps toward its middle, with pillars and a gable. It has no drop above a step.
template <int N, class T>
void build_yard(World<N, T>& world, test::Dice& dice) {
    const double rise = std::array{0.0, 0.125, 0.25}.at(dice.below(3)), wall = dice.one_in(2) ? 0 : 0.5;
    for (int x = 0; x < 9; ++x) {
        for (int z = 0; z < (N == 3 ? 9 : 1); ++z) {
            const int ring = N == 3 ? std::min({x, z, 8 - x, 8 - z}) : std::min(x, 8 - x);
            world.add({x, rise * ring - 0.5, z}, glm::dvec3(0.5));
            if (N == 3 && x > 2 && dice.one_in(12)) world.add({x, 5, z}, {0.5, 5, 0.5});
        }
    }
    for (const double tilt : {0.3, -0.3}) {
        if (rise == 0) world.add({5 - std::copysign(2 * std::cos(tilt), tilt), 0, 4}, {2, 0, 4.5}, tilt);
    }
    for (const double side : {-0.5 - wall, 8.5 + wall}) {
        world.add({side, 4, 4}, {wall, 6, 6});
        if (N == 3) world.add({4, 4, side}, {6, 6, wall});
    }
    world.add({4, 10, 4}, {6, wall, 6});
}

template <int N, class T>
void walk_through_yards() {
    double walked = 0;
    const std::size_t runs = test::trials(8, 1000);
    for (std::uint64_t seed = 0; seed < runs; ++seed) {
        test::Dice dice(seed);
        World<N, T> world{test::Site<N, T>::any(dice, true)};
        const auto& site = world.site;
        build_yard(world, dice);
        if (dice.one_in(2)) world.add_actors(dice, 2);
        const std::size_t kind = dice.below(3);
        const double radius = std::array{0.5, 0.3}.at(dice.below(2)), dt = 1.0 / any_rate(dice);
        const BasicWalkOptions<T, N> options{.up = site.vector({0, 1, 0}),
                                             .step_height = static_cast<T>(0.25 * site.unit)};

        auto position = site.point({0, kind == 2 ? 0.9 : radius, 0});
        glm::dvec3 pace{0};
        BasicWalk<T, N> moved{.grounded = true};
        for (int tick = 0; tick < ticks_per_run; ++tick) {
            if (tick % 25 == 0) {
                pace = any_heading(dice) + (tick < 50 ? 1.0 : 0.0);
                pace *= glm::dvec3(1, 0, N - 2) * std::array{0.0, 1.0, 4.0, 4.0, 8.0}.at(dice.below(5));
            }
            const bool stands = moved.grounded, jumps = stands && dice.one_in(100);
            const double climb = jumps ? 4 : site.local_vector(moved.velocity).y - 10 * dt;
            world.move_actors(site.local_point(position), dt);
            const auto before = site.body(kind, position, radius, 0.9);
            moved = walk(world.index, before, site.vector(pace + glm::dvec3(0, climb, 0)), dt, options);
            position += moved.offset;

            const glm::dvec3 at = site.local_point(position), offset = site.local_vector(moved.offset);
            const double own = glm::length(pace) * dt, run = std::hypot(offset.x, offset.z);
            const bool may_push = world.may_push(before, own + std::abs(climb) * dt + 0.5, dt);
            const Referee referee{N, seed, tick};
            referee.forbid(std::min({at.x, at.z, at.y - 0.5}) <= -0.5 || std::max({at.x, at.z, at.y - 1.5}) >= 8.5,
                           "it left the yard");
            referee.forbid(world.entered(before, site.body(kind, position, radius, 0.9)), "it entered a wall");
            referee.forbid(!may_push && moved.stuck, "it is stuck for no reason");
            referee.forbid(world.actors.empty() && stands && moved.grounded == jumps, "grounded is wrong");
            referee.forbid(run > (may_push ? 2 * own + 48 * dt + 6
                                           : own + (stands ? 0 : std::abs(climb) * dt) + 2 * site.tolerance()),
                           "it was thrown");
            walked += run;
        }
    }
    CHECK(walked > static_cast<double>(runs));
}

TEMPLATE_TEST_CASE("a body that walks over tiles, stairs and ramps crosses nothing, and keeps to the ground",
                   "[walk][property]", float, double) {
    SECTION("in the plane") {
        walk_through_yards<2, TestType>();
    }
    SECTION("in space") {
        walk_through_yards<3, TestType>();
    }
}

} // namespace runs_test
