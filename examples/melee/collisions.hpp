// The whole collision layer of a melee game. Lengths are metres, and y is up. main.cpp animates it, and checks it.
#pragma once

#include "thwack/thwack.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <deque>
#include <optional>
#include <vector>

enum class Part : std::uint8_t { head, torso, left_leg, right_leg };

// thwack reads these by their members' names. A `Swept` shape holds last tick's pose and this tick's.
// clang-format off
struct Hurtbox { thwack::Swept<thwack::Capsule> shape; int id; Part part; }; // A fighter's hurtboxes share its id.
struct Sword   { thwack::Swept<thwack::Capsule> shape; int shooter_id; };    // Each pose runs from hilt to tip.
struct Shot    { glm::vec3 from, to; int shooter_id; };
struct Trigger { thwack::Box shape; int id; };
// clang-format on

struct Walker {
    int id = 0;
    glm::vec3 feet{0}, velocity{0};
    bool grounded = false;

    [[nodiscard]] thwack::Capsule body() const {
        return {feet + glm::vec3(0, 0.3F, 0), feet + glm::vec3(0, 1.5F, 0), 0.3F};
    }
};

struct Wound {
    int victim;
    Part part;
    bool operator==(const Wound&) const = default;
};

class Collisions {
public:
    Collisions(const std::vector<thwack::Box>& level, const std::vector<Trigger>& triggers) {
        level_.update(level);
        triggers_.update(triggers);
    }

    /// Moves a character, and calls `on_enter(walker id, trigger id)` for each trigger that it comes into on the way.
    void walk(Walker& walker, float dt, auto on_enter) {
        const thwack::Capsule before = walker.body();
        walker.velocity.y -= 9.8F * dt;
        const thwack::Walk moved = thwack::walk(level_, before, walker.velocity, dt);
        walker.feet += moved.offset;
        walker.velocity = moved.velocity;
        walker.grounded = moved.grounded;
        triggers_.for_each_hit(thwack::Swept{before, walker.body()}, [&](const thwack::IndexedHit& hit) {
            if (inside_.touch(walker.id, hit.id)) on_enter(walker.id, hit.id);
        });
    }

    /// Takes every hurtbox as the animation has posed it, for the tick of `dt` seconds that ends at `now`.
    void pose(const std::vector<Hurtbox>& hurtboxes, double now, float dt) {
        while (!history_.empty() && history_.front().end < now - longest_rewind) history_.pop_front();
        history_.push_back({hurtboxes, now, dt});
        hurtboxes_.update(hurtboxes);
    }

    /// Lets a fighter's sword cut everyone again.
    void begin_attack(int fighter) { struck_.forget(fighter); }

    /// Calls `on_cut(wound)` for each fighter that this attack has just reached, with the first part that it met.
    void cut(const Sword& sword, auto on_cut) {
        const Tick& tick = history_.back();
        hurtboxes_.for_each_hit(sword, tick.dt, [&](const thwack::IndexedHit& hit) {
            const Hurtbox& hurtbox = tick.hurtboxes[hit.index];
            if (struck_.try_hit(sword.shooter_id, hurtbox.id, tick.end)) on_cut(Wound{hurtbox.id, hurtbox.part});
        });
    }

    /// A hitscan at the poses that the shooter's screen showed at the time `seen`. The level gives cover.
    std::optional<Wound> hitscan(const Shot& shot, double seen) {
        const Tick& tick = *std::ranges::lower_bound(history_.begin(), history_.end() - 1, seen, {}, &Tick::end);
        const float back = std::clamp(static_cast<float>(tick.end - seen) / tick.dt, 0.0F, 1.0F);
        rewound_.update(tick.hurtboxes, [back](const Hurtbox& hurtbox) {
            const auto& [before, after] = hurtbox.shape;
            const thwack::Capsule drawn{mix(after.from, before.from, back), mix(after.to, before.to, back),
                                        after.radius};
            return thwack::Collider{.shape = drawn, .id = hurtbox.id};
        });
        const auto hit = rewound_.first_hit(shot);
        if (!hit || !level_.segment_clear({shot.from, hit->point})) return std::nullopt;
        return Wound{tick.hurtboxes[hit->index].id, tick.hurtboxes[hit->index].part};
    }

    /// Calls `on_exit(walker id, trigger id)` for each trigger that a character has left.
    void end_tick(auto on_exit) { inside_.end_tick(on_exit); }

private:
    static constexpr double longest_rewind = 0.5; // Seconds.

    struct Tick {
        std::vector<Hurtbox> hurtboxes;
        double end;
        float dt;
    };

    std::deque<Tick> history_;
    thwack::ShapeIndex level_, triggers_, hurtboxes_, rewound_;
    thwack::HitCooldowns struck_{thwack::forever};
    thwack::Contacts inside_;
};
