// A knight spins a sword through a row of runners. It cuts each one in reach exactly once, at 5 Hz or at 240.
#include "thwack/combat.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

struct Runner { // The game's own struct. It has `from`, `to` and a `radius`, so it is a capsule.
    int id;
    glm::vec3 from, to;
    glm::vec3 velocity{-3, 0, 0};
    float radius = 0.2F;
    int wounds = 0;
};

/// The animation, in metres: a turn in 0.8 s. A game would read the hilt and the tip from its skeleton.
thwack::Capsule sword_at(double seconds) {
    const glm::vec3 along(std::cos(seconds * 7.85), 0, std::sin(seconds * 7.85));
    const glm::vec3 shoulder(0, 1.4F, 0);
    return {.from = shoulder + along * 0.3F, .to = shoulder + along * 1.5F, .radius = 0.01F};
}

bool spin(int hertz) {
    std::vector<Runner> runners;
    for (const float x : {0.0F, 0.5F, 1.0F, 1.5F, 2.5F}) // The blade has passed before the last is in reach.
        runners.push_back({static_cast<int>(runners.size()), {x, 0, 1}, {x, 2, 1}});
    const int knight = 100;

    thwack::ShapeIndex index;
    thwack::HitCooldowns struck{thwack::forever};
    const float dt = 1.0F / static_cast<float>(hertz);
    for (int tick = 0; tick < hertz * 3 / 5; ++tick) {
        const double start = static_cast<double>(tick) / hertz, now = (tick + 1.0) / hertz;
        for (Runner& runner : runners) {
            runner.from += runner.velocity * dt;
            runner.to += runner.velocity * dt;
        }
        index.update(runners);
        index.for_each_hit(thwack::Swept{sword_at(start), sword_at(now)}, dt, [&](const thwack::IndexedHit& hit) {
            if (struck.try_hit(knight, hit.id, now)) ++runners[hit.index].wounds;
        });
    }
    for (const Runner& runner : runners)
        std::printf("%3d Hz: runner %d has %d wounds\n", hertz, runner.id, runner.wounds);
    return std::ranges::all_of(runners, [](const Runner& runner) { return runner.wounds == (runner.id < 4 ? 1 : 0); });
}

int main() {
    return spin(5) && spin(30) && spin(240) ? 0 : 1;
}
