// Wrong callbacks, and targets that cannot go together. Each mistake gives one error. Case 0 is the sound one.

#include "thwack/asteroid.hpp"

#include <list>
#include <vector>

struct World {
    thwack::RockIndex rocks;
    thwack::ShapeIndex ships;
    thwack::ShapeIndex2D plane;
    std::vector<thwack::Projectile> shots;
    std::vector<thwack::Ship> fleet;
    std::list<thwack::Ship> listed;
};

void play(World& world) {
    auto& [rocks, ships, plane, shots, fleet, listed] = world;
    const auto any = [](const auto&...) {};
#if CASE == 1
    // error: for shapes, write the callback as
    thwack::shoot(ships, shots, 1, [](const thwack::BulletHit&) {});
    // and: for rocks, write the callback as
    thwack::shoot(shots, 1, against(rocks, [](const thwack::TargetHit&) {}), against(ships, any));
    // and: for rocks, write the callback as
    thwack::blast(rocks, thwack::Sphere{}, 1, [](std::size_t) {});
    // and: write ram's callback as
    thwack::ram(rocks, fleet, 1, [](const thwack::BulletHit&) {});
    // and: write for_each_hit's callback as
    ships.for_each_hit(shots[0], [](std::size_t) {});
    // and: write for_each_overlap's callback as
    ships.for_each_overlap(fleet[0], [](const thwack::IndexedHit&) {});
    // and: write for_each_nearest's callback as
    ships.for_each_nearest({0, 0, 0}, 1, [](std::size_t) {});
    // and: or give `dt` first to get a hit too
    ships.for_each_pair([](std::size_t, std::size_t, const thwack::Hit&) {});
    // and: with `dt`, write for_each_pair's callback as
    ships.for_each_pair(1, [](std::size_t, std::size_t) {});
    // and: write for_each_first_hit's callback as
    ships.for_each_first_hit(shots, [](const thwack::IndexedHit&) {});
    // and: write for_each_blocked's callback as
    ships.for_each_blocked(shots, [](const thwack::Projectile&) {});
#elif CASE == 2
    // error: a callback may not return bool
    thwack::shoot(ships, shots, 1, [](const thwack::TargetHit&) { return false; });
    // and: a callback may not return bool
    thwack::ram(rocks, fleet, 1, [](const thwack::RamHit&) { return false; });
    // and: a callback may not return bool
    ships.for_each_overlap(fleet[0], [](std::size_t) { return false; });
    // and: all in 2D or all in 3D
    thwack::shoot(shots, 1, against(ships, any), against(plane, any));
    // and: the dead cannot leave a const index
    thwack::shoot(shots, 1, against(std::as_const(ships), fleet, any));
    // and: these targets have no random access
    thwack::shoot(shots, 1, against(ships, listed, any));
#else
    thwack::shoot(shots, 1, against(rocks, any), against(ships, fleet, any));
#endif
}
