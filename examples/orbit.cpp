// A ship flies through a line of drones, swinging a ring of fire until none is left.
#include "thwack/orbit.hpp"

#include <cstdio>
#include <vector>

struct Drone { // The game's own struct: thwack reads its members by name.
    int id;
    glm::vec2 position;
    float radius = 12;
    int hp = 30;
    bool alive = true;
};

struct Ship {
    glm::vec2 position{0, 0};
    glm::vec2 velocity{90, 0};
};

int main() {
    std::vector<Drone> drones;
    drones.reserve(6);
    for (int id = 0; id < 6; ++id) drones.push_back({.id = id, .position = {100 + 80 * id, id % 2 == 0 ? 70 : -90}});

    const thwack::OrbitWeapon weapon = thwack::weapons::fire_ring;
    const int level = 5;
    const float aim = 0;
    const float dt = 1.0F / 60;
    Ship ship;
    thwack::Swing swing = thwack::fire(weapon, level, aim);

    for (int tick = 1; tick <= 600 && !drones.empty(); ++tick) {
        ship.position += ship.velocity * dt;

        thwack::advance(swing, dt);
        thwack::strike(swing, ship, drones, [&](const thwack::BladeHit& hit) {
            Drone& drone = drones[hit.index];
            drone.hp -= 10;
            drone.alive = drone.hp > 0;
            if (!drone.alive) std::printf("tick %d: blade %d destroys drone %d\n", tick, hit.blade, drone.id);
        });
        if (thwack::is_finished(swing)) thwack::refire(swing, weapon, level, aim);

        std::erase_if(drones, [](const Drone& drone) { return !drone.alive; });
    }
    return drones.empty() ? 0 : 1;
}
