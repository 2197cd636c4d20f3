// Plays scenes on collisions.hpp with no display, each from 15 to 240 Hz, and checks what happens.
#include "collisions.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <map>
#include <random>
#include <set>
#include <string>
#include <utility>

namespace {

using glm::vec3;

constexpr std::array rates{240, 120, 60, 30, 15};
constexpr std::array parts{Part::head, Part::torso, Part::left_leg, Part::right_leg};
constexpr double blow_seconds = 0.2;
constexpr int blows = 3;
const thwack::Box ground{{0, -1, 0}, {50, 1, 50}};

// The animations. A game would read these from its skeletons.

/// A fighter who runs in a straight line, with swinging legs.
struct Runner {
    int id;
    vec3 start, velocity{0};

    [[nodiscard]] thwack::Capsule pose(Part part, double time) const {
        const vec3 feet = start + velocity * static_cast<float>(time), hip = feet + vec3(0, 0.9F, 0);
        if (part == Part::head) return {feet + vec3(0, 1.65F, 0), feet + vec3(0, 1.7F, 0), 0.12F};
        if (part == Part::torso) return {hip + vec3(0, 0.15F, 0), hip + vec3(0, 0.4F, 0), 0.2F};
        const float side = part == Part::left_leg ? -1 : 1;
        const vec3 stride = velocity * (side * 0.06F * static_cast<float>(std::sin(time * 9)));
        const vec3 joint = hip + vec3(side * 0.12F, 0, 0);
        return {joint, joint + glm::normalize(stride + vec3(0, -0.8F, 0)) * 0.8F, 0.09F};
    }
};

/// A combo with no pause in it: across at the legs, back at the body, and across at the head.
thwack::Capsule sword_at(const vec3& feet, double time) {
    const double yaw = std::abs(std::fmod(time / blow_seconds, 2) - 1) * 2 - 1;
    const vec3 along = glm::normalize(vec3(std::sin(yaw), time * 2.2 - 0.9, std::cos(yaw)));
    const vec3 shoulder = feet + vec3(0, 1.4F, 0);
    return {shoulder + along * 0.4F, shoulder + along * 1.5F, 0.02F};
}

/// The hero has the id 0, and hurtboxes like anyone else's.
struct Game {
    int hertz;
    std::vector<Runner> enemies{};
    Collisions collisions{{ground}, {}};
    Walker hero{};
    int ticks = 0;
    std::string events{}; ///< "+7" as the hero enters trigger 7, and "-7" as he leaves it.

    [[nodiscard]] double now() const { return static_cast<double>(ticks) / hertz; }

    void tick(const vec3& pace) {
        const float dt = 1.0F / static_cast<float>(hertz);
        const double start = now();
        const Runner before{hero.id, hero.feet};
        ++ticks;
        hero.velocity = {pace.x, hero.velocity.y, pace.z};
        collisions.walk(hero, dt, [&](int /*walker*/, std::uint64_t id) { events += '+' + std::to_string(id); });

        std::vector<Hurtbox> hurtboxes;
        for (const Part part : parts) {
            hurtboxes.push_back({{before.pose(part, 0), Runner{hero.id, hero.feet}.pose(part, 0)}, hero.id, part});
            for (const Runner& enemy : enemies)
                hurtboxes.push_back({{enemy.pose(part, start), enemy.pose(part, now())}, enemy.id, part});
        }
        collisions.pose(hurtboxes, now(), dt);
        collisions.end_tick([&](std::uint64_t /*walker*/, std::uint64_t id) { events += '-' + std::to_string(id); });
    }

    void play(double seconds, const vec3& pace = vec3(0)) {
        for (long left = std::lround(seconds * hertz); left > 0; --left) tick(pace);
    }

    /// Plays the next blow of the combo, and returns its cuts.
    std::vector<Wound> blow(const vec3& pace) {
        std::vector<Wound> wounds;
        collisions.begin_attack(hero.id);
        for (long left = std::lround(blow_seconds * hertz); left > 0; --left) {
            const thwack::Capsule before = sword_at(hero.feet, now());
            tick(pace);
            collisions.cut({{before, sword_at(hero.feet, now())}, hero.id}, [&](Wound cut) { wounds.push_back(cut); });
        }
        return wounds;
    }
};

// The checks.

bool walks_up_stairs(int hertz) {
    std::vector<thwack::Box> level{ground, {{0, 2, 6.5F}, {5, 2, 0.5F}}}; // A wall from z = 6.
    for (const float step : {1.0F, 2.0F, 3.0F}) level.push_back({{0, 0, 6}, {5, 0.2F * step, 5 - 0.4F * step}});
    Game game{.hertz = hertz, .collisions{level, {}}};
    game.play(3, {0, 0, 3});
    return game.hero.grounded && glm::distance(game.hero.feet, {0, 0.6F, 5.7F}) < 0.01F;
}

/// The trigger has no thickness, and at 15 Hz the dash goes 4 m in a tick.
bool dashes_through_a_trigger(int hertz) {
    Game game{.hertz = hertz, .collisions{{ground}, {{{{0, 1, 2}, {1, 1, 0}}, 7}}}};
    game.play(0.2, {0, 0, 60});
    if (game.events != "+7-7") return false;
    game.play(2, {0, 0, -5}); // Back into it, to stay.
    game.play(1);
    return game.events == "+7-7+7";
}

bool lands_each_blow(int hertz) {
    Game game{hertz, {{1, {0, 0, 1.1F}}}};
    return std::ranges::all_of(std::array{Part::right_leg, Part::torso, Part::head},
                               [&](Part part) { return game.blow(vec3(0)) == std::vector{Wound{1, part}}; });
}

/// The enemy crosses at 6 m/s, and the shooter's screen is 0.15 s behind. A wall hides all that is past x = 1.
bool shoots_what_it_saw(int hertz) {
    Game game{hertz, {{1, {-3, 0, 10}, {6, 0, 0}}}, {{ground, {{5.5F, 2, 5}, {5, 2, 0.1F}}}, {}}};
    const auto fire = [&](Part part, double lag) {
        const vec3 eye = game.hero.feet + vec3(0, 1.7F, 0);
        const vec3 aim = game.enemies[0].pose(part, game.now() - 0.15).from;
        return game.collisions.hitscan({eye, eye + (aim - eye) * 2.0F, game.hero.id}, game.now() - lag);
    };
    game.play(0.6);
    const bool in_the_open = fire(Part::head, 0.15) == Wound{1, Part::head} &&
                             fire(Part::torso, 0.15) == Wound{1, Part::torso} && !fire(Part::head, 0);
    game.play(0.4);
    return in_the_open && !fire(Part::head, 0.15);
}

using Outcome = std::optional<Part>;

/// What a blow may do to an enemy, from the true poses at each millisecond. It has one outcome unless it is a graze:
/// the blade comes within `graze` of a part before it is that deep in any.
std::set<Outcome> true_outcomes(const Runner& enemy, int blow, const vec3& pace) {
    constexpr float graze = 0.03F; // Metres. At 15 Hz, the hilt's arc is nearly this far from its chord.
    std::set<Outcome> outcomes;
    for (int step = 0; step <= 200; ++step) {
        const double time = blow_seconds * (blow + step / 200.0);
        const thwack::Capsule sword = sword_at(pace * static_cast<float>(time), time);
        bool is_deep = false;
        for (const Part part : parts) {
            const float gap = thwack::separation(sword, enemy.pose(part, time)).value_or(thwack::Separation{}).distance;
            if (gap < graze) outcomes.insert(part);
            is_deep = is_deep || gap < -graze;
        }
        if (is_deep) return outcomes;
    }
    outcomes.insert(std::nullopt);
    return outcomes;
}

/// The hero advances through 200 enemies, who run every way at up to 8 m/s.
bool cuts_the_same_at_any_rate() {
    std::mt19937 random(1); // NOLINT(cert-msc32-c, cert-msc51-cpp): the figures must repeat
    const auto number = [&] { return static_cast<float>(random()) * 0x1p-31F - 1; };
    std::vector<Runner> enemies;
    for (int id = 1; id <= 200; ++id) {
        const vec3 halfway{number() * 1.5F, 0, 1.6F + number()}, velocity{number() * 5.6F, 0, number() * 5.6F};
        enemies.push_back({id, halfway - velocity * 0.3F, velocity});
    }
    const vec3 pace(0, 0, 2);
    std::vector<Game> games;
    games.reserve(rates.size());
    for (const int hertz : rates) games.push_back({hertz, enemies});

    int cuts = 0, unlike = 0, wrong = 0;
    for (int blow = 0; blow < blows; ++blow) {
        std::array<std::map<int, Outcome>, rates.size()> outcomes;
        for (std::size_t rate = 0; rate < rates.size(); ++rate) {
            for (const auto& [victim, part] : games[rate].blow(pace))
                wrong += outcomes[rate].emplace(victim, part).second && victim != 0 ? 0 : 1;
        }
        for (const Runner& enemy : enemies) {
            std::set<Outcome> seen;
            for (auto& at_one_rate : outcomes) seen.insert(at_one_rate[enemy.id]);
            cuts += outcomes[0][enemy.id] ? 1 : 0;
            unlike += seen.size() > 1 ? 1 : 0;
            wrong += std::ranges::includes(true_outcomes(enemy, blow, pace), seen) ? 0 : 1;
        }
    }
    std::printf("The combo makes %d cuts at %d Hz. %d grazes differ at a lower rate, and %d cuts are wrong.\n", cuts,
                rates[0], unlike, wrong);
    return wrong == 0 && cuts > 100 && unlike < cuts / 10;
}

} // namespace

int main() {
    int failures = 0;
    const auto expect = [&](bool holds, const char* claim) {
        std::printf("%s  %s\n", holds ? "ok    " : "FAILED", claim);
        if (!holds) ++failures;
    };
    expect(std::ranges::all_of(rates, walks_up_stairs), "the hero walks up three stairs, and stops at a wall");
    expect(std::ranges::all_of(rates, dashes_through_a_trigger), "a dash enters and leaves a thin trigger");
    expect(std::ranges::all_of(rates, lands_each_blow), "a combo cuts a leg, the torso and the head, once each");
    expect(std::ranges::all_of(rates, shoots_what_it_saw),
           "a hitscan hits the part that it saw, but not behind a wall");
    expect(cuts_the_same_at_any_rate(), "runners take the same cuts at every rate, but for grazes");
    return failures == 0 ? 0 : 1;
}
