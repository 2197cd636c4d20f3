// 1,000 characters that walk round a level, beside Bullet's character controller.
#include "bench/duel.hpp"
#include "support/dice.hpp"

#include "thwack/geometry.hpp"
#include "thwack/movement.hpp"

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletCollisionCommon.h>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <deque>
#include <numbers>

namespace {

// In metres and seconds.
constexpr int plots = 32;
constexpr std::size_t walker_count = 1000;
constexpr float plot_size = 8, tick = 1.0F / 60, gravity = 10, speed = 4;
constexpr float radius = 0.4F, height = 1.8F, step_height = height / 5;

/// A walled square of floor slabs. Each holds a flight of stairs, a ramp, a wall or a crate.
std::vector<thwack::Box> make_level() {
    std::vector<thwack::Box> boxes;
    test::Dice dice(1);
    for (int plot = 0; plot < plots * plots; ++plot) {
        const glm::vec3 middle = glm::vec3(plot % plots, 0, plot / plots) * plot_size;
        const glm::quat yaw = glm::angleAxis(dice.between<float>(0, 6), glm::vec3(0, 1, 0));
        boxes.push_back({middle - glm::vec3(0, 0.5F, 0), {plot_size / 2, 0.5F, plot_size / 2}});
        const std::size_t kind = dice.below(4);
        for (int stair = 0; kind == 0 && stair < 4; ++stair) {
            const auto k = static_cast<float>(stair);
            boxes.push_back({middle + glm::vec3(0, 0.1F + 0.2F * k, 0), {2 - 0.4F * k, 0.1F, 1.5F}, yaw});
        }
        if (kind == 1) boxes.push_back({middle, {2.5F, 0.25F, 1.5F}, yaw * glm::angleAxis(0.4F, glm::vec3(0, 0, 1))});
        if (kind == 2) boxes.push_back({middle + glm::vec3(0, 1.5F, 0), {2.5F, 1.5F, 0.2F}, yaw});
        if (kind == 3) boxes.push_back({middle + glm::vec3(0, 0.6F, 0), glm::vec3(0.6F), yaw});
    }
    const float half = plots * plot_size / 2, centre = half - plot_size / 2;
    for (const float side : {centre - half, centre + half}) {
        boxes.push_back({{side, 2, centre}, {0.5F, 2, half}});
        boxes.push_back({{centre, 2, side}, {half, 2, 0.5F}});
    }
    return boxes;
}

struct Walker {
    glm::vec3 position, pace{0};
    float climb = 0;
};

btVector3 to_bullet(const glm::vec3& v) {
    return {v.x, v.y, v.z};
}

/// Each controller sweeps against its own ghost's pairs, which is Bullet's quick way. Walkers ignore each other.
class BulletLevel {
public:
    BulletLevel(const std::vector<thwack::Box>& boxes, const std::vector<Walker>& walkers) {
        broad_phase_.getOverlappingPairCache()->setInternalGhostPairCallback(&ghost_pairs_);
        world_.setForceUpdateAllAabbs(false);
        for (const auto& [center, half, q] : boxes) {
            btCollisionObject& object = objects_.emplace_back();
            object.setCollisionShape(&shapes_.emplace_back(to_bullet(half)));
            object.setWorldTransform(btTransform({q.x, q.y, q.z, q.w}, to_bullet(center)));
            object.setActivationState(ISLAND_SLEEPING);
            world_.addCollisionObject(&object, btBroadphaseProxy::StaticFilter, btBroadphaseProxy::CharacterFilter);
        }
        for (const Walker& walker : walkers) {
            btPairCachingGhostObject& ghost = ghosts_.emplace_back();
            ghost.setCollisionShape(&capsule_);
            ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
            auto& controller = controllers_.emplace_back(&ghost, &capsule_, step_height, btVector3(0, 1, 0));
            controller.setGravity({0, -gravity, 0});
            controller.setMaxSlope(thwack::WalkOptions{}.max_slope);
            ghost.setWorldTransform(btTransform(btQuaternion::getIdentity(), to_bullet(walker.position)));
            world_.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter, btBroadphaseProxy::StaticFilter);
        }
    }

    /// Returns how far they went in all, along the ground.
    float walk(const std::vector<Walker>& walkers) {
        world_.computeOverlappingPairs();
        float distance = 0;
        for (std::size_t i = 0; i < walkers.size(); ++i) {
            const btVector3 before = ghosts_[i].getWorldTransform().getOrigin();
            controllers_[i].setWalkDirection(to_bullet(walkers[i].pace * tick));
            controllers_[i].updateAction(&world_, tick);
            distance += ((ghosts_[i].getWorldTransform().getOrigin() - before) * btVector3(1, 0, 1)).length();
        }
        return distance;
    }

private:
    btCapsuleShape capsule_{radius, height - 2 * radius};
    std::deque<btBoxShape> shapes_;
    std::deque<btCollisionObject> objects_;
    std::deque<btPairCachingGhostObject> ghosts_;
    std::deque<btKinematicCharacterController> controllers_;
    btDefaultCollisionConfiguration configuration_;
    btCollisionDispatcher dispatcher_{&configuration_};
    btGhostPairCallback ghost_pairs_;
    btDbvtBroadphase broad_phase_;
    btCollisionWorld world_{&dispatcher_, &broad_phase_, &configuration_};
};

void walk(benchmark::State& state) {
    const std::vector<thwack::Box> boxes = make_level();
    thwack::ShapeIndex level;
    level.update(boxes);
    std::vector<Walker> walkers;
    for (int i = 0; walkers.size() < walker_count; ++i)
        walkers.push_back({glm::vec3(i % plots, 0, i / plots) * plot_size + glm::vec3(3, height / 2 + 0.05F, 0)});
    BulletLevel bullet(boxes, walkers);

    test::Dice dice(2);
    const auto wander = [&] {
        for (Walker& walker : walkers) {
            if (walker.pace != glm::vec3(0) && !dice.one_in(120)) continue;
            const auto bearing = dice.between<float>(0, 2 * std::numbers::pi);
            walker.pace = glm::vec3(std::cos(bearing), 0, std::sin(bearing)) * speed;
        }
    };
    const auto ours = [&] {
        float distance = 0;
        for (auto& [position, pace, climb] : walkers) {
            const glm::vec3 arm(0, height / 2 - radius, 0), velocity = pace + glm::vec3(0, climb - gravity * tick, 0);
            const auto moved =
                thwack::walk(level, thwack::Capsule{position - arm, position + arm, radius}, velocity, tick);
            position += moved.offset;
            climb = moved.velocity.y;
            distance += glm::length(moved.offset * glm::vec3(1, 0, 1));
        }
        return distance;
    };
    // The two take different ways round what they meet, so they need only cover about the same distance.
    bench::duel(
        state,
        {.job = "walk, 1,000 capsules in a level",
         .peer = "btKinematicCharacterController",
         .target = 3,
         .calls = walker_count},
        ours, [&] { return bullet.walk(walkers); }, wander, [](float a, float b) { return std::abs(a - b) < b / 10; });
}
BENCH_ROW(walk, 240);

} // namespace
