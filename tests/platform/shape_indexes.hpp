// Scripted uses of moving targets, a shape index, the bullet pass, blasts and moves, each giving a hash of its
// answers.
#pragma once

#include "platform/scenarios.hpp"

namespace platform {

/// Paths and solids, cast at solids that slide and turn.
template <class T>
Digest moving_targets() {
    Inputs<T> inputs;
    Digest digest;
    const auto flight = [&] {
        thwack::Swept box{inputs.box(20), inputs.box(40)};
        box.to.half_extents = box.from.half_extents;
        return box;
    };
    const auto capsule = [&] { return thwack::BasicCapsule<T>{inputs.in_cube(30), inputs.in_cube(30), 3}; };
    const auto rect = [&] { return thwack::BasicRect<T>{inputs.in_square(40), {12, 3}, inputs.within(-4, 4)}; };
    for (int i = 0; i < 200; ++i) {
        const auto box = flight();
        const thwack::Swept blade{capsule(), capsule()};
        const thwack::Swept plank{rect(), rect()}, door{rect(), rect()};
        const thwack::BasicSweptSphere<T> ball{inputs.in_cube(60), inputs.in_cube(60), inputs.within(0, 12)};
        digest.add(thwack::cast(thwack::BasicSegment<T>{ball.from, ball.to}, box), thwack::cast(ball, box));
        digest.add(thwack::cast(ball, blade), thwack::cast(blade, box), thwack::cast(plank, door));
        digest.add(thwack::cast(flight(), box));
    }
    return digest;
}

template <class T>
Digest skirmish() {
    Inputs<T> inputs;
    std::vector<thwack::BasicCollider<T>> ships;
    std::vector<thwack::BasicRock<T>> rocks;
    for (int id = 1; id <= 60; ++id) {
        const auto [center, half, orientation] = inputs.box(150);
        const std::array<thwack::BasicShape<T>, 3> shapes{thwack::BasicSphere<T>{center, half.x},
                                                          thwack::BasicCapsule<T>{center, center + half, half.y},
                                                          thwack::BasicRoundedBox<T>{center, half, orientation, 1}};
        ships.push_back({shapes[ships.size() % 3], inputs.in_cube(200), id, 1U << ships.size() % 4});
        rocks.push_back({inputs.in_cube(150), orientation, thwack::make_asteroid<T>(20, half)});
    }
    std::vector<thwack::BasicProjectile<T>> shots(100);
    for (auto& shot : shots) shot = {inputs.in_cube(150), inputs.in_cube(150), inputs.within(0, 3), 0, 7, 11};

    thwack::BasicShapeIndex<T> ship_index;
    thwack::BasicRockIndex<T> rock_index{{.rounding = T{0.75}}};
    ship_index.update(ships);
    rock_index.update(rocks);

    Digest digest;
    const auto pierce = [&](const auto& hit) {
        digest.add(hit.bullet, hit.target_id, hit.t, hit.point, hit.normal, hit.direction);
        return thwack::Reaction::pierce;
    };
    const T dt = T{0.125};
    thwack::shoot(shots, dt, thwack::against(rock_index, pierce), thwack::against(ship_index, ships, pierce));
    thwack::blast(rock_index, {{0, 0, 0}, 90}, T{0.25}, pierce);
    ship_index.for_each_pair([&](std::size_t a, std::size_t b) { digest.add(a, b); });
    ship_index.for_each_pair(
        dt, [&](std::size_t a, std::size_t b, const auto& hit) { digest.add(a, b, hit.t, hit.point, hit.normal); });
    thwack::ram(rock_index, ships, dt, [&](const auto& hit) { digest.add(hit.ship, hit.rock, hit.t, hit.point); });
    for (const auto& shot : shots) {
        digest.add(ship_index.first_hit(shot, dt));
        ship_index.for_each_nearest(shot.to, 40, [&](const auto& next) { digest.add(next.index, next.distance); });
    }
    for (const auto& ship : ships) {
        ship_index.for_each_hit(ship, dt, [&](const auto& hit) { digest.add(hit.index, hit.t, hit.point); });
        const auto moved = thwack::slide(rock_index.boxes(), ship, ship.velocity, 1, {T{0.5}});
        digest.add(moved.offset, moved.velocity, moved.contacts, moved.stuck);
        const auto walked = thwack::walk(rock_index, ship, ship.velocity, 1);
        digest.add(walked.offset, walked.velocity, walked.grounded, walked.ground_normal, walked.stuck);
    }
    const auto add_offset = [&](std::size_t i, const thwack::Vec3<T>& offset) { digest.add(i, offset); };
    thwack::push_apart(rock_index, add_offset);
    thwack::push_apart(ship_index, rock_index, add_offset);
    return digest;
}

} // namespace platform
