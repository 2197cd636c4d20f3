// `slide`: worked values, the faults that character controllers are known for, and seeded rooms.
#include "movement/levels.hpp"
#include "support/colliders.hpp"
#include "support/test.hpp"

#include <glm/gtc/quaternion.hpp>

#include <vector>

namespace slide_test {

using namespace thwack;
using test::index_of;

const Collider floor_at_0{Box{{0, -1, 0}, {100, 1, 100}}};

TEST_CASE("a ball slides along a floor, or bounces off it", "[slide]") {
    const ShapeIndex index = index_of<3, float>({{Sphere{{50, 50, 0}, 1}}, floor_at_0});
    const Slide slid = slide(index, {{0, 2, 0}, 1}, {6, -6, 0}, 1);
    CHECK(close_to(slid.offset, {6, -1, 0}));
    CHECK(slid.offset.y > -1);
    CHECK(close_to(slid.velocity, {6, 0, 0}));
    CHECK(close_to(slid.normal, {0, 1, 0}));
    CHECK(slid.contacts == 1);
    CHECK(slid.index == 1);
    CHECK(!slid.stuck);

    const Slide bounced = slide(index, {{0, 2, 0}, 1}, {6, -6, 0}, 1, {.bounce = 1});
    CHECK(close_to(bounced.offset, {6, 4, 0}));
    CHECK(close_to(bounced.velocity, {6, 6, 0}));
    CHECK(close_to(slide(index, {{0, 2, 0}, 1}, {6, -6, 0}, 1, {.bounce = 0.5}).velocity, {6, 3, 0}));
}

TEST_CASE("a solid that meets nothing moves by its velocity", "[slide]") {
    const ShapeIndex index = index_of<3, float>({floor_at_0});
    CHECK(slide(index, {{0, 5, 0}, 1}, {2, -2, 4}, 0.5) == Slide{{1, -1, 2}, {2, -2, 4}});
    CHECK(slide(index, {{0, 5, 0}, 1}, {0, -20, 0}, 1, {}, [](std::size_t) { return false; }).offset.y == -20);
}

TEST_CASE("a solid is first pushed out of what it starts in, and does not stick as it leaves", "[slide]") {
    const ShapeIndex index = index_of<3, float>({floor_at_0});
    const Slide buried = slide(index, {{0, 0.25, 0}, 1}, {1, 0, 0}, 1);
    CHECK(close_to(buried.offset, {1, 0.75, 0}));
    CHECK(buried.contacts == 1);

    const Slide leaving = slide(index, {{0, 1, 0}, 1}, {0, 3, 0}, 1, {.bounce = 1});
    CHECK(close_to(leaving.offset, {0, 3, 0}));
    CHECK(leaving.velocity == glm::vec3(0, 3, 0));
}

TEST_CASE("a solid with no way out is stuck, and moves only where that takes it no deeper", "[slide]") {
    const ShapeIndex index = index_of<3, float>({floor_at_0, {Box{{0, 2, 0}, {100, 1, 100}}}});
    const Slide moved = slide(index, {{0, 0.5, 0}, 1}, {1, -1, 0}, 1);
    CHECK(moved.stuck);
    CHECK(close_to(moved.offset, {1, 0, 0}));
}

TEST_CASE("a slide with invalid input is stuck and does not move", "[slide]") {
    const ShapeIndex index = index_of<3, float>({floor_at_0});
    const Slide stuck{.stuck = true};
    CHECK(slide(index, {{0, 9, 0}, -1}, {1, 0, 0}, 1) == stuck);
    CHECK(slide(index, {{0, 9, 0}, 1}, {test::nan<float>, 0, 0}, 1) == stuck);
    CHECK(slide(index, {{0, 9, 0}, 1}, {1, 0, 0}, -1) == stuck);
    CHECK(slide(index, {{0, 9, 0}, 1}, {1, 0, 0}, 1, {.bounce = 1.5}) == stuck);
    CHECK(why_invalid(SlideOptions{1.5}) == "bounce is above 1");
    CHECK(slide(index, {{0, 9, 0}, 1}, {3e38F, 0, 0}, 9) == stuck);
}

TEST_CASE("a solid that is squarely between two curved ones finds its way out to the side", "[slide]") {
    const std::vector<Collider> pillars{{Sphere{{-1.5F, 0, 0}, 1}}, {Sphere{{1.5F, 0, 0}, 1}}};
    const Slide moved = slide(index_of(pillars), {{0, 0, 0}, 1}, {0, 0, 0}, 1);
    CHECK(!moved.stuck);
    for (const Collider& pillar : pillars) CHECK(!overlaps(Sphere{moved.offset, 1}, pillar));
    CHECK(glm::length(moved.offset) < 3);
}

TEST_CASE("nothing catches on the seams of a tiled floor", "[slide]") {
    for (const float start : {0.0F, 5000.0F}) {
        std::vector<Collider> tiles;
        for (int x = -2; x < 30; ++x) {
            for (int z = -2; z < 12; ++z) {
                tiles.push_back({Box{{start + static_cast<float>(x), -0.5F, z}, {0.5F, 0.5F, 0.5F}}});
            }
        }
        const ShapeIndex index = index_of(tiles);
        for (int kind = 0; kind < 3; ++kind) {
            CAPTURE(start, kind);
            glm::vec3 position{start, 0.5F, 0}, velocity{6, 0, 2};
            for (int tick = 0; tick < 240; ++tick) {
                const Shape solid = kind == 0   ? Shape(Sphere{position, 0.5F})
                                    : kind == 1 ? Shape(Capsule{position, position + glm::vec3(0, 1, 0), 0.5F})
                                                : Shape(Box{position, {0.5F, 0.5F, 0.5F}});
                const Slide moved = slide(index, solid, velocity - glm::vec3(0, 1, 0), 1.0F / 60);
                position += moved.offset;
                velocity = moved.velocity;
            }
            CHECK(close_to(velocity, {6, 0, 2}, 1e-3));
            CHECK(close_to(position - glm::vec3(start, 0, 0), {24, 0.5, 8}, start == 0 ? 1e-3 : 0.1));
        }
    }
}

TEST_CASE("a small solid slides over one that is the size of a planet", "[slide]") {
    using Vector = glm::dvec3;
    const auto index = index_of<3, double>({{BasicBox<double>{{0, -1e8, 0}, Vector(1e8)}}});
    Vector foot{0, 1, 0};
    for (int tick = 0; tick < 10; ++tick) {
        foot += slide(index, BasicCapsule<double>{foot, foot + Vector(0, 1, 0), 0.5}, {1, -1, 0}, 0.25).offset;
    }
    CHECK(close_to(foot, {2.5, 0.5, 0}, 1e-3));
}

TEST_CASE("a circle that is pressed into a corner of any angle comes to rest", "[slide]") {
    for (const float half_angle : {0.1F, 0.5F, 0.785398F, 1.2F, 1.5F}) {
        // Two thin walls meet at the origin, and open toward +x.
        const glm::vec2 along{std::cos(half_angle), std::sin(half_angle)};
        const ShapeIndex2D index =
            index_of<2, float>({{Rect{along * 50.0F, {50, 0}, half_angle}},
                                {Rect{glm::vec2(along.x, -along.y) * 50.0F, {50, 0}, -half_angle}}});
        glm::vec2 position{20, 0.5F};
        for (int tick = 0; tick < 200; ++tick) {
            const Slide2D moved = slide(index, {position, 1}, {-30, 1}, 1.0F / 30);
            CAPTURE(half_angle, tick);
            if (tick >= 100) REQUIRE(moved.offset == glm::vec2(0));
            position += moved.offset;
        }
        CHECK(close_to(position, {1 / static_cast<double>(along.y), 0}, 1e-3));
    }
}

TEST_CASE("a slide lists every surface that it met", "[slide]") {
    const auto index = index_of<2, float>({{Rect{{0, -1}, {50, 1}}}, {Circle{{40, 40}, 1}}, {Rect{{6, 0}, {1, 50}}}});
    const Slide2D moved = slide(index, {{0, 2}, 1}, {8, -8}, 1);
    CHECK(close_to(moved.offset, {4, -1}));
    CHECK(std::vector(moved.surfaces.begin(), moved.surfaces.end()) ==
          std::vector<BasicSurface<float, 2>>{{0, {0, 1}}, {2, {-1, 0}}});
    CHECK(moved.contacts == 2);
}

TEST_CASE("a slow body far from the origin feels the wall that it leans on in every tick", "[slide]") {
    const auto index = index_of<2, float>({{Rect{{10'002, 0}, {1, 50}}}});
    glm::vec2 position{10'000.5F, 0};
    for (int tick = 0; tick < 240; ++tick) {
        const Slide2D moved = slide(index, {position, 0.5F}, {0.1F, 1}, 1.0F / 240);
        position += moved.offset;
        REQUIRE(moved.contacts == 1);
        REQUIRE(close_to(moved.velocity, {0, 1}));
    }
}

TEST_CASE("a body in its own index moves freely, but not through a wall or a lift that has its number", "[slide]") {
    struct Hero {
        glm::vec2 position, velocity;
        float radius;
        int id;
    };
    const Hero hero{{0, 0}, {600, 0}, 0.5F, 0};
    const auto bodies = index_of<2, float>({{Circle{{0, 0}, 0.75F}, hero.velocity, 0},
                                            {Circle{{0, 0.5F}, 0.25F}, hero.velocity, 0},
                                            {Circle{{0, 9}, 1}, {}, 1}});
    CHECK(slide(bodies, hero, hero.velocity, 0.25F) == Slide2D{{150, 0}, {600, 0}});

    const auto walls = index_of<2, float>({{Rect{{1.5F, 0}, {1, 9}}, {}, 0}});
    CHECK(close_to(slide(walls, hero, hero.velocity, 0.25F).offset, {0, 0}));
    const auto lifts = index_of<2, float>({{Rect{{0, -1.25F}, {9, 1}}, {0, 1}, 0}});
    CHECK(close_to(slide(lifts, hero, {0, 0}, 0.25F).offset, {0, 0.25}));
}

TEST_CASE("slide takes layers with no options before them", "[slide]") {
    const auto index = index_of<2, float>({{Rect{{3, 0}, {1, 9}}, {}, 1, 1}, {Rect{{7, 0}, {1, 9}}, {}, 2, 2}});
    CHECK(close_to(slide(index, {{0, 0}, 1}, {9, 0}, 1, Layers{2}).offset, {5, 0}));
    CHECK(close_to(slide(index, {{0, 0}, 1}, {9, 0}, 1, {}, Layers{1}).offset, {1, 0}));
    CHECK(close_to(slide(index, {{0, 0}, 1}, {9, 0}, 1, [](std::size_t i) { return i == 1; }).offset, {5, 0}));
}

TEST_CASE("an enemy does not push the hero through a wall", "[slide]") {
    const auto index = index_of<2, float>({{Rect{{1.25F, 0}, {0.25F, 5}}}, {Circle{{0.3F, 0}, 0.5F}}});
    const Slide2D moved = slide(index, {{0.45F, 0}, 0.5F}, {0, 0}, 1.0F / 60);
    CHECK(0.45F + moved.offset.x <= 0.5F);
    CHECK(!moved.stuck);
    CHECK(glm::length(moved.offset) < 2 * 0.98F);
}

TEST_CASE("three enemies do not throw the hero far", "[slide]") {
    const auto index =
        index_of<2, float>({{Circle{{-0.9F, -0.2F}, 0.5F}}, {Circle{{0.6F, 0}, 0.5F}}, {Circle{{-0.5F, 0.4F}, 0.5F}}});
    const Slide2D moved = slide(index, {{0, 0}, 0.5F}, {0, 0}, 1.0F / 60);
    CHECK(glm::length(moved.offset) <= 1.5F);
    CHECK(!moved.stuck);
}

TEST_CASE("a cube slides along a wall however many tiles it touches", "[slide]") {
    std::vector<Collider> tiles;
    for (int x = -8; x < 20; ++x) {
        for (int k = -8; k < 8; ++k) {
            tiles.push_back({Box{{x, -0.5F, k}, glm::vec3(0.5F)}});
            tiles.push_back({Box{{x, static_cast<float>(k) + 8.5F, 8}, glm::vec3(0.5F)}});
        }
    }
    const ShapeIndex index = index_of(tiles);
    for (const float half : {1.6F, 5.0F}) {
        glm::vec3 position{0, half, 7 - half};
        for (int tick = 0; tick < 120; ++tick)
            position += slide(index, Box{position, glm::vec3(half)}, {5, -9.8F, 5}, 1.0F / 60).offset;
        CHECK(close_to(position, {10, half, 7.5F - half}, 1e-3));
    }
}

/// Where a body ends five seconds of driving into a corridor. It leans on a side once there is one.
template <class T>
Vec2<T> drive(const BasicShapeIndex2D<T>& index, const std::array<T, 3>& sizes, bool round, int rate, T lean,
              int lead) {
    using Vector = Vec2<T>;
    const auto [start, tile, half] = sizes;
    Vector position{start - 2 * tile, start};
    for (int tick = 0; tick < 5 * rate; ++tick) {
        const auto body = round ? BasicShape2D<T>(BasicCircle<T>{position, half})
                                : BasicShape2D<T>(BasicRect<T>{position, Vector(half)});
        const bool leans = position.x > start - tile * (round ? T{0.75} : T{0.875}) || (lean < 0 && lead > 0);
        const auto moved = slide(index, body, Vector(6, leans ? lean : 0) * tile, T{1} / static_cast<T>(rate));
        REQUIRE(!moved.stuck);
        position += moved.offset;
    }
    return position;
}

TEMPLATE_TEST_CASE("a passage exactly as wide as the body is passable", "[slide]", float, double) {
    using T = TestType;
    using Vector = Vec2<T>;
    for (const auto& [start, tile, half] :
         {std::array<T, 3>{0, 16, 8}, {1000, 1, static_cast<T>(0.4995)}, {10'000, 1, 0.5}}) {
        // The lower wall starts three tiles before the upper, or level with it.
        for (const int lead : {3, 0}) {
            std::vector<BasicCollider<T, 2>> tiles;
            for (int x = -lead; x < 60; ++x) {
                const T along = start + tile * static_cast<T>(x);
                tiles.push_back({BasicRect<T>{{along, start - tile}, Vector(tile / 2)}});
                if (x >= 0) tiles.push_back({BasicRect<T>{{along, start + tile}, Vector(tile / 2)}});
            }
            const auto index = index_of(tiles);
            for (int run = 0; run < 12; ++run) {
                const bool round = run % 2 == 1;
                const int rate = run % 4 < 2 ? 16 : 256;
                const T lean = std::array<T, 3>{0, -1, 1}.at(static_cast<std::size_t>(run / 4));
                CAPTURE(start, lead, round, rate, lean);
                const Vector position = drive(index, {start, tile, half}, round, rate, lean, lead);
                CHECK(close_to((position - start) / tile, {28, 0}, lean == 0 ? 0.02 : 0.1));
            }
        }
    }
}

TEST_CASE("two bodies on one spot part in opposite directions", "[slide]") {
    for (const bool with_ids : {true, false}) {
        std::vector<Collider2D> twins(2, {Circle{{100, 100}, 10}});
        if (with_ids) twins[0].id = 7, twins[1].id = 3;
        std::array<glm::vec2, 2> positions{glm::vec2(100), glm::vec2(100)};
        for (int tick = 0; tick < 60; ++tick) {
            const auto index = index_of(twins);
            for (std::size_t i = 0; i < 2; ++i) {
                const auto others = [&](std::size_t k) { return with_ids || k != i; };
                positions.at(i) += slide(index, twins[i], {0, 0}, 1.0F / 60, others).offset;
                twins[i].shape = Circle{positions.at(i), 10};
            }
        }
        CHECK(glm::distance(positions[0], positions[1]) == about(20, 0.01));
        CHECK(close_to(positions[0] + positions[1], {200, 200}, 0.01));
    }
}

TEST_CASE("a moving shape pushes a body, at any speed", "[slide]") {
    for (const float speed : {20.0F, 2000.0F, 2e5F}) {
        // The rock starts the tick at x = -5.
        const auto index = index_of<3, float>({{Box{{speed - 5, 0, 0}, glm::vec3(1)}, {speed, 0, 0}}});
        const Slide moved = slide(index, {{0, 0, 0}, 1}, {0, 0, 0}, 1);
        CHECK(close_to(moved.offset / speed, {1 - 3 / speed, 0, 0}));
        CHECK(close_to(moved.velocity / speed, {1, 0, 0}));
        CHECK(!overlaps(Sphere{moved.offset, 1}, index.shape(0)));
        CHECK(close_to(slide(index, {{0, 0, 0}, 1}, {0, 0, 0}, 1, {.bounce = 1}).velocity / speed, {2, 0, 0}));
    }
}

TEST_CASE("a crusher leaves a body against the wall, and stuck", "[slide]") {
    const auto index = index_of<2, float>({{Rect{{3, 0}, {0, 50}}}, {Rect{{-2.5F, 0}, {5, 50}}, {5, 0}}});
    const Slide2D moved = slide(index, {{0, 0}, 1}, {0, 0}, 1);
    CHECK(close_to(moved.offset, {2, 0}));
    CHECK(moved.stuck);
}

TEST_CASE("a thin paddle that turns never passes through a body", "[slide][property]") {
    std::size_t contacts = 0;
    for (std::uint64_t seed = 0; seed < test::trials(100, 20'000); ++seed) {
        test::Dice dice(seed);
        const auto turn = dice.between<float>(0.01, 1.5), bearing = dice.between<float>(0.1, 1.5);
        ShapeIndex2D index;
        index.update(std::array{Swept{Rect{{0, 0}, {90, 0}}, Rect{{0, 0}, {90, 0}, turn}}});
        const glm::vec2 start = glm::vec2(std::cos(bearing), std::sin(bearing)) * dice.between<float>(8, 12);
        const Shape2D body = dice.one_in(2) ? Shape2D(Circle{start, 0.5F}) : Shape2D(Rect{start, {0.5F, 0.5F}});
        const Slide2D moved = slide(index, body, dice.in_square<float>(5), 1);
        const float ahead = glm::dot(start + moved.offset, glm::vec2(-std::sin(turn), std::cos(turn)));
        if (ahead < 0.499F || moved.stuck) FAIL("seed " << seed);
        contacts += moved.contacts;
    }
    CHECK(contacts > test::trials(100, 20'000) / 4);
}

TEST_CASE("a push out is at most twice the shortest way out", "[slide][property]") {
    std::size_t pushes = 0;
    for (std::uint64_t seed = 0; seed < test::trials(150, 20'000); ++seed) {
        test::Dice dice(seed);
        std::vector<Collider2D> shapes(1 + dice.below(4));
        for (Collider2D& other : shapes) {
            const glm::vec2 center = dice.in_square<float>(1), half = dice.in_square<float>(0.2) + 0.4F;
            other.shape = dice.one_in(2) ? Shape2D(Circle{center, half.x}) : Shape2D(Rect{center, half});
        }
        const Circle body{{0, 0}, 0.5F};
        const Slide2D moved = slide(index_of(shapes), body, {0, 0}, 0);
        const float length = glm::length(moved.offset);
        if (length < 0.001F) continue;
        ++pushes;

        // No straight way that is under half as long ends clear, and keeps the body, or else its centre, out of each
        // shape.
        for (int i = 0; i < 400; ++i) {
            const glm::vec2 end = dice.in_square<float>(0.5) * length;
            const auto blocks = [&](const Collider2D& other) {
                const auto hit = cast(SweptCircle{{0, 0}, end, overlaps(body, other) ? 0 : 0.5F}, other);
                return overlaps(Circle{end, 0.5F}, other) || (hit && !hit->started_inside);
            };
            if (glm::length(end) < length / 2 - 0.001F && std::ranges::none_of(shapes, blocks)) FAIL("seed " << seed);
        }
    }
    CHECK(pushes > test::trials(150, 20'000) / 2);
}

/// A closed room of walls that may have no thickness, full of solids, at any scale and angle and far from the origin.
template <int N, class T>
class Room {
public:
    std::vector<BasicCollider<T, N>> colliders;

    explicit Room(test::Dice& dice)
        : dice_(dice), unit_(dice.scale(1e-3, 1e6)), center_(dice.in_cube(dice.one_in(2) ? 0 : unit_ * 1000)) {
        if (N == 3 && dice.one_in(2)) turn_ = dice.orientation();
        const double thickness = dice.one_in(2) ? 0 : dice.between(0, 1);
        for (int axis = 0; axis < 3; axis += N == 2 ? 2 : 1) {
            for (const double side : {-1.0, 1.0}) {
                Vec3<double> middle(0), half(half_size + 2);
                middle[axis] = side * (half_size + thickness);
                half[axis] = thickness;
                colliders.push_back({test::shape_like<N>(rock(middle, half, turn_, 3))});
            }
        }
        for (std::size_t count = dice.below(N == 2 ? 12 : 30); count > 0; --count) {
            const Vec3<double> middle = dice.in_cube(half_size), half = dice.in_cube(1.5) + 1.5;
            const Quat<double> turn = dice.one_in(2) ? turn_ : dice.orientation();
            colliders.push_back({test::shape_like<N>(rock(middle, half, turn, count))});
        }
    }

    /// Something that moves, as a rock. It is within the walls, and may be in anything else.
    BasicRock<T> mover() {
        const Vec3<double> middle = dice_.in_cube(half_size - 4), half = dice_.in_cube(0.5) + 0.5;
        const Quat<double> turn = dice_.one_in(2) ? turn_ : dice_.orientation();
        return rock(middle, dice_.one_in(20) ? half * 0.0 : half, turn, dice_.below(4));
    }

    /// From a crawl to a thousand rooms a second.
    Vec3<T> velocity() { return Vec3<T>(dice_.direction() * unit_ * dice_.scale(1, dice_.one_in(5) ? 2e4 : 200)); }

    [[nodiscard]] bool is_clear(const BasicRock<T>& mover, double skins = 0) const {
        const auto solid = test::shape_like<N>(mover);
        const double extent = glm::length(Vec3<double>(mover.position)) + glm::length(Vec3<double>(mover.velocity)) / 8;
        const double skin =
            std::same_as<T, float> ? extent * 0x1p-21 + unit_ * 0x1p-15 : extent * 0x1p-42 + unit_ * 0x1p-25;
        return std::none_of(colliders.begin(), colliders.end(), [&](const auto& other) {
            return static_cast<double>(separation(solid, other.shape)->distance) <= -skins * skin;
        });
    }

    bool has_space_around(const BasicRock<T>& mover) {
        for (int i = 0; i < 200; ++i) {
            BasicRock<T> nudged = mover;
            nudged.position += Vec3<T>(dice_.direction() * (unit_ / 20));
            if (is_clear(nudged)) return true;
        }
        return false;
    }

    [[nodiscard]] bool holds(const Vec3<T>& point) const {
        const Vec3<double> local = glm::abs(glm::conjugate(turn_) * (Vec3<double>(point) - center_)) / unit_;
        return std::max({local.x, N == 2 ? 0 : local.y, local.z}) < half_size;
    }

private:
    static constexpr double half_size = 10;

    [[nodiscard]] BasicRock<T> rock(const Vec3<double>& middle, const Vec3<double>& half, const Quat<double>& turn,
                                    std::uint64_t kind) const {
        return {.position = Vec3<T>(center_ + turn_ * middle * unit_),
                .orientation = Quat<T>(turn),
                .asteroid = make_asteroid(T{1}, Vec3<T>(half * unit_)),
                .id = kind};
    }

    test::Dice& dice_;
    double unit_;
    Vec3<double> center_;
    Quat<double> turn_ = detail::make_quat(0.0, 0.0, 0.0, 1.0);
};

template <int N, class T>
void slide_through_rooms() {
    std::size_t moves = 0, contacts = 0, tight_fits = 0;
    for (std::uint64_t seed = 0; seed < test::trials(60, 10'000); ++seed) {
        test::Dice dice(seed);
        Room<N, T> room(dice);
        const auto index = index_of(room.colliders);
        BasicRock<T> mover = room.mover();
        const T bounce = dice.one_in(2) ? 0 : dice.between<T>(0, 1);
        for (int tick = 0; tick < 40; ++tick, ++moves) {
            CAPTURE(N, sizeof(T), seed, tick);
            if (tick % 10 == 0) mover.velocity = room.velocity();
            const bool was_free = room.is_clear(mover) && room.holds(mover.position);
            const auto velocity = test::flattened<N>(mover.velocity);
            const auto moved = slide(index, test::shape_like<N>(mover), velocity, T{0.125}, {bounce});
            if (moved.stuck) {
                // A solid that is clear can be stuck only in a pocket that it fills.
                if (tick > 0 && room.has_space_around(mover)) FAIL("it is stuck, with room to move");
                break;
            }
            mover.position += N == 2 ? Vec3<T>(moved.offset[0], 0, moved.offset[1])
                                     : Vec3<T>(moved.offset[0], moved.offset[1], moved.offset[N - 1]);
            // Only a tight fit leaves it overlapping, by no more than its slack.
            tight_fits += static_cast<std::size_t>(!room.is_clear(mover));
            if (!room.is_clear(mover, 3)) FAIL("it ends inside something");
            if (was_free && !room.holds(mover.position)) FAIL("it went through a wall");
            if (glm::length(moved.velocity) > glm::length(velocity) * T{1 + 0x1p-10}) FAIL("it gained speed");
            contacts += moved.contacts;
        }
    }
    CHECK(moves > test::trials(60, 10'000) * 30);
    CHECK(contacts > moves / 2);
    CHECK(tight_fits <= moves / 1000);
}

TEST_CASE("a slide never ends inside anything, or on the far side of a wall", "[slide][property]") {
    slide_through_rooms<3, float>();
    slide_through_rooms<2, float>();
    slide_through_rooms<3, double>();
}

} // namespace slide_test
