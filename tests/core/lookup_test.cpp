// A game's own `id_of(const Enemy&)` must never stand in for thwack's. This compiles only if no decoy is chosen.
#include "thwack/thwack.hpp"

#include "support/test.hpp"

namespace lookup {

// clang-format off
struct Flat { float x, y; };
struct Triple { float x, y, z; };
struct Turn { float x, y, z, w; };
struct Size { float radius, original_radius; Triple half_extents, original_half_extents; };
struct Enemy { int id; Flat position, velocity; float radius; };
struct Rock { int id; Triple position; Turn orientation; Size asteroid; Triple velocity, spin; };
struct Round { Triple position, velocity; };
struct Tracer { Triple from, to; float radius; };
struct Ship { Triple position, velocity; float radius; const char* tags[1]; };
// clang-format on

#define DECOYS(name)                                                                                                   \
    void name(Enemy&) = delete;                                                                                        \
    void name(const Enemy&) = delete;                                                                                  \
    void name(Rock&) = delete;                                                                                         \
    void name(const Rock&) = delete;                                                                                   \
    void name(const Round&) = delete;                                                                                  \
    void name(const Ship&) = delete;
DECOYS(id_of)
DECOYS(is_alive)
DECOYS(is_dying)
DECOYS(is_hittable)
DECOYS(is_null)
DECOYS(referent)
DECOYS(position_member)
#undef DECOYS
void apply_hit(const thwack::BulletHit&, Rock&) = delete;

TEST_CASE("the orbit calls look for no function among a game's own", "[core]") {
    Enemy enemies[]{{1, {0, 0}, {0, 0}, 5}};
    Enemy* pointers[]{enemies};
    const thwack::Wedge wedge{{0, 0}, 10, 0, 1, 0};
    CHECK(thwack::in_wedge(wedge, enemies[0]));
    CHECK(thwack::overlaps(thwack::Sector{{0, 0}, 0, 1, 0, 1}, enemies[0]));
    CHECK(thwack::for_each_in_wedge(wedge, enemies, [](Enemy&) {}) == 1);
    CHECK(thwack::for_each_in_wedge(wedge, pointers, [](Enemy&) {}) == 1);

    thwack::Swing swing = thwack::fire(thwack::weapons::sweep);
    thwack::advance(swing, 0.01);
    CHECK(thwack::strike(swing, enemies[0], enemies, [](const auto&) {}) == 0); // Nobody strikes themselves.
    CHECK(thwack::strike(swing, enemies[0].position, pointers, [](const auto&) {}) == 1);
    CHECK(thwack::blade_wedge(swing, enemies[0].position, 0).pivot.x == 0);
    CHECK(thwack::blade_tip(swing, enemies[0].position, 0).x > 0);
}

TEST_CASE("the calls in space look for no function among a game's own", "[core]") {
    Rock rocks[]{{1, {0, 0, 0}, {0, 0, 0, 1}, {2, 2, {2, 2, 2}, {2, 2, 2}}, {0, 0, 0}, {0, 0, 0}}};
    Rock* pointers[]{rocks};
    const Round rounds[]{{{0, 0, 0}, {9, 0, 0}}};
    const Tracer tracers[]{{{-9, 0, 0}, {9, 0, 0}, 0}};
    const Ship ships[]{{{0, 0, 0}, {0, 0, 0}, 1, {"player"}}};

    CHECK(thwack::BoxIndex{}.update(pointers) == 0);
    thwack::RockIndex index;
    CHECK(index.update(rocks) == 0);
    CHECK(thwack::shoot(index, rounds, 1, [&](const auto& hit) { thwack::apply_hit(hit, pointers[0]); }) == 1);
    CHECK(thwack::shoot(index, tracers, 1, [](const auto&) {}) == 1);
    CHECK(thwack::ram(index, ships, 1, [](const auto&) {}) == 1);
    CHECK(thwack::bullet_hit(tracers[0], rocks[0]));
    CHECK(thwack::cast(tracers[0], rocks[0]));
    CHECK(thwack::sweep_sample(tracers[0], rocks[0]));
    CHECK(thwack::overlaps(ships[0], rocks[0]));
    CHECK(thwack::in_grown_box(ships[0], rocks[0]));
    CHECK(thwack::as<Triple>(thwack::closest_point(rocks[0], ships[0].position)).x == 0);
    CHECK(thwack::xy(tracers[0].to) == thwack::xz(tracers[0].to));
    CHECK(thwack::sample_field({.count = 1}, ships)->exclusions.size() == 1);
}

} // namespace lookup
