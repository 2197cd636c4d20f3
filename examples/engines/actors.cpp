// thwack in an engine of Unreal's style: actors behind pointers, getters, double .X .Y .Z, z up, and centimetres.

#include "thwack/thwack.hpp"

#include <glm/glm.hpp>
#include <glm/gtc/quaternion.hpp>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

namespace {

// The engine.

struct FVector {
    double X, Y, Z;
};

struct FQuat {
    double X, Y, Z, W;
};

class AActor {
public:
    AActor(std::uint32_t id, FVector location, FQuat rotation) : id_(id), location_(location), rotation_(rotation) {}

    [[nodiscard]] std::uint32_t GetUniqueID() const { return id_; }
    [[nodiscard]] FVector GetActorLocation() const { return location_; }
    [[nodiscard]] FQuat GetActorQuat() const { return rotation_; }
    void Destroy() { destroyed_ = true; }
    friend bool IsValid(const AActor* actor) { return actor != nullptr && !actor->destroyed_; }

private:
    std::uint32_t id_;
    FVector location_;
    FQuat rotation_;
    bool destroyed_ = false;
};

// The game.

constexpr double metre = 100;

struct ARock : AActor {
    thwack::BasicAsteroid<double> Size;
};

thwack::BasicRock<double> as_rock(const ARock* actor) {
    return {.position = thwack::as<glm::dvec3>(actor->GetActorLocation()),
            .orientation = thwack::as<glm::dquat>(actor->GetActorQuat()),
            .asteroid = actor->Size,
            .id = actor->GetUniqueID(),
            .alive = IsValid(actor)};
}

thwack::BasicTarget<double> as_target(const AActor* actor) {
    return {.id = actor->GetUniqueID(),
            .position = thwack::xy(actor->GetActorLocation()),
            .radius = 0.4 * metre,
            .alive = IsValid(actor)};
}

/// Shoots one rock of a belt until it is gone, and gives the number of hits.
std::size_t mine_a_rock() {
    // The defaults suit metres, so each length and speed is given in centimetres.
    const auto field = thwack::sample_field(thwack::BasicFieldSpec<double>{.shell_inner = 280 * metre,
                                                                           .shell_range = 520 * metre,
                                                                           .min_radius = 10 * metre,
                                                                           .max_radius = 60 * metre,
                                                                           .gap = 35 * metre,
                                                                           .drift_speed = 1.6 * metre,
                                                                           .avoid_radius = 300 * metre,
                                                                           .up = thwack::Up::z});
    if (!field) return 0;

    std::vector<std::unique_ptr<ARock>> world;
    std::vector<ARock*> rocks{nullptr}; // A collected actor leaves a null, which thwack skips.
    for (const auto& rock : field->rocks) {
        const AActor placed(rock.slot, thwack::as<FVector>(rock.position), thwack::as<FQuat>(rock.orientation));
        rocks.push_back(world.emplace_back(std::make_unique<ARock>(ARock{placed, rock.asteroid})).get());
    }

    const glm::dvec3 target = field->rocks.front().position;
    const thwack::BasicProjectile<double> shots[] = {{.from = target + glm::dvec3{0, 0, 20 * metre}, .to = target}};

    thwack::BasicRockIndex<double> index;
    std::size_t hits = 0;
    for (int tick = 0; tick < 60; ++tick) {
        index.update(rocks, as_rock);
        hits += thwack::shoot(index, shots, 1.0 / 60, [&](const thwack::BasicBulletHit<double>& hit) {
            thwack::apply_hit(hit, rocks[hit.rock]->Size);
            if (hit.destroyed) rocks[hit.rock]->Destroy();
        });
    }
    return hits;
}

/// Swings a blade on the ground, a thousand kilometres from the origin, and gives the number of guards felled.
std::size_t swing_a_blade() {
    const FVector hero{1e6 * metre, 0, 0};
    AActor in_reach(1, {hero.X, 2.6 * metre, 0}, {0, 0, 0, 1});
    AActor out_of_reach(2, {hero.X - 2.7 * metre, 0, 0}, {0, 0, 0, 1});
    const std::vector<AActor*> guards{&in_reach, &out_of_reach};

    // The presets are in pixels. This blade reaches 2.25 m.
    auto weapon = thwack::weapons::sweep;
    weapon.orbit_radius = 2 * metre;
    weapon.blade_size = 0.05 * metre;
    weapon.tip_extension = 0.2 * metre;

    const auto fell = [&](const auto& hit) { guards[hit.index]->Destroy(); };
    std::size_t felled = 0;
    for (auto swing = thwack::fire<double>(weapon, 1, 0); !thwack::is_finished(swing);) {
        thwack::advance(swing, 1.0 / 60);
        felled += thwack::strike(swing, thwack::xy(hero), guards, fell, as_target);
    }
    return felled;
}

} // namespace

int main() {
    const std::size_t hits = mine_a_rock();
    const std::size_t felled = swing_a_blade();
    std::printf("The rock went on hit %zu. The blade felled %zu of 2 guards.\n", hits, felled);
    return hits == 41 && felled == 1 ? 0 : 1;
}
