// Measures what straight traces miss of a sword's swing, and what a Swept capsule does. It prints docs/swords.md's
// table.
#include "thwack/geometry.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <random>
#include <vector>

namespace {

using glm::vec3;

constexpr double swing_seconds = 0.2;
constexpr float blade_radius = 0.01F;
constexpr int sub_steps = 4, sockets = 5;

/// A cut of half a turn that eases in and out, with a step forward of 0.3 m. The blade is 1 m long and 2 cm thick, and
/// its hilt is 0.5 m from the shoulder.
thwack::Capsule sword_at(double seconds) {
    const double life = std::clamp(seconds / swing_seconds, 0.0, 1.0);
    const double angle = 3.14159265 * life * life * (3 - 2 * life);
    const vec3 along(std::cos(angle), 0, std::sin(angle));
    const vec3 shoulder(0, 0, 0.3 * life);
    return {shoulder + along * 0.5F, shoulder + along * 1.5F, blade_radius};
}

struct Target {
    thwack::Capsule shape;
    vec3 velocity;

    /// `shape` is its pose halfway through the swing.
    [[nodiscard]] Target at(double seconds) const {
        const vec3 run = velocity * static_cast<float>(seconds - swing_seconds / 2);
        return {{shape.from + run, shape.to + run, shape.radius}, velocity};
    }
};

/// Forearms and heads by turns, strewn evenly through a box round the swing. Each runs its own way along the ground.
std::vector<Target> strew_targets(float speed) {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp): the figures must repeat
    const auto number = [&] { return static_cast<double>(random()) / 0x1p31 - 1; };
    const auto in_cube = [&] { return vec3{number(), number(), number()}; };
    std::vector<Target> targets(10'000);
    for (std::size_t i = 0; i < targets.size(); ++i) {
        const bool is_head = i % 2 == 0;
        const vec3 center = vec3(0, 0, 0.85F) + in_cube() * vec3(2.4F, 0.2F, 1.7F);
        const vec3 half = glm::normalize(in_cube()) * (is_head ? 0 : 0.125F);
        const double heading = 3.14159265 * number();
        targets[i] = {{center - half, center + half, is_head ? 0.1F : 0.04F},
                      vec3(std::cos(heading), 0, std::sin(heading)) * speed};
    }
    return targets;
}

/// Steps through the true poses, by the time that the gap needs to close or by 0.05 ms.
bool is_truly_cut(const Target& target) {
    constexpr double top_speed = 50; // Of the tip and a runner together, in metres a second.
    for (double time = 0; time <= swing_seconds;) {
        const auto gap = thwack::separation(sword_at(time), target.at(time));
        if (gap && gap->distance <= 0) return true;
        time += std::max(gap ? static_cast<double>(gap->distance) / top_speed : 0, 5e-5);
    }
    return false;
}

enum class Test {
    across,   ///< Traces that follow sockets, spread from hilt to tip, from one pose to the next.
    along,    ///< One trace from hilt to tip in each pose.
    swept,    ///< The whole blade, against the targets where they end the tick.
    swept_dt, ///< The whole blade, while the targets move too.
};

/// Each sub-step is given the sword's true pose, and each trace is as thick as the blade.
std::vector<bool> cuts_by(Test test, int hertz, const std::vector<Target>& targets) {
    std::vector<bool> cut(targets.size());
    thwack::ShapeIndex index;
    const auto note = [&](const thwack::IndexedHit& hit) { cut[hit.index] = true; };
    const auto trace = [&](vec3 from, vec3 to) { index.for_each_hit({from, to, blade_radius}, note); };
    const double dt = 1.0 / hertz;
    for (int tick = 0; tick < std::lround(swing_seconds * hertz); ++tick) {
        const double start = tick * dt;
        index.update(targets, [&](const Target& target) { return target.at(start + dt); });
        const thwack::Swept blade{sword_at(start), sword_at(start + dt)};
        if (test == Test::swept) index.for_each_hit(blade, note);
        if (test == Test::swept_dt) index.for_each_hit(blade, dt, note);
        if (test == Test::along && tick == 0) trace(blade.from.from, blade.from.to);
        for (int step = 0; step < sub_steps; ++step) {
            const thwack::Capsule before = sword_at(start + dt * step / sub_steps);
            const thwack::Capsule after = sword_at(start + dt * (step + 1) / sub_steps);
            if (test == Test::along) trace(after.from, after.to);
            for (int k = 0; test == Test::across && k < sockets; ++k) {
                const float socket = static_cast<float>(k) / (sockets - 1);
                trace(glm::mix(before.from, before.to, socket), glm::mix(after.from, after.to, socket));
            }
        }
    }
    return cut;
}

/// How many are in `a` but not in `b`.
double only_in(const std::vector<bool>& a, const std::vector<bool>& b) {
    double count = 0;
    for (std::size_t i = 0; i < a.size(); ++i) count += a[i] && !b[i] ? 1 : 0;
    return count;
}

/// Prints the rows for targets of one speed, and returns whether only `Swept` with `dt` finds nearly every cut.
bool print_rows(const char* kind, float speed) {
    constexpr std::array names{"5 sockets, 4 sub-steps", "Hilt to tip, 4 sub-steps", "`Swept`", "`Swept`, with `dt`"};
    const std::vector<Target> targets = strew_targets(speed);
    std::vector<bool> truth(targets.size());
    std::transform(targets.begin(), targets.end(), truth.begin(), is_truly_cut);
    const auto true_cuts = static_cast<double>(std::count(truth.begin(), truth.end(), true));

    bool as_claimed = true;
    for (const Test test : {Test::across, Test::along, Test::swept, Test::swept_dt}) {
        if (speed == 0 && test == Test::swept) continue; // On still targets, `dt` changes nothing.
        std::printf("| %s | %s |", kind, names[static_cast<std::size_t>(test)]);
        for (const int hertz : {60, 30, 15}) {
            const std::vector<bool> cut = cuts_by(test, hertz, targets);
            const double missed = 100 * only_in(truth, cut) / true_cuts, extra = 100 * only_in(cut, truth) / true_cuts;
            std::printf(" %.1f / %.1f |", missed, extra);
            if (hertz == 30) as_claimed = as_claimed && (missed + extra < 5) == (test == Test::swept_dt);
        }
        std::puts("");
    }
    return as_claimed;
}

} // namespace

int main() {
    std::puts("| Targets | Test | 60 Hz | 30 Hz | 15 Hz |\n|---|---|--:|--:|--:|");
    const bool still = print_rows("Still", 0), running = print_rows("8 m/s", 8);
    return still && running ? 0 : 1;
}
