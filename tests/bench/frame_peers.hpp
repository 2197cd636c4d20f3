// Embree and Bullet as broad phases for the belt. Both call `test_rock` on the game's own array.
#pragma once

#include "bench/belt.hpp"

#include <BulletCollision/BroadphaseCollision/btDbvt.h>
#include <embree3/rtcore.h>

#include <string>
#include <vector>

namespace bench {

/// Half the size of the smallest upright box around a rock.
inline glm::vec3 upright_half(const BeltRock& rock) {
    const glm::mat3 axes = glm::mat3_cast(rock.orientation);
    const glm::vec3 half = rock.asteroid.half_extents;
    return glm::abs(axes[0]) * half.x + glm::abs(axes[1]) * half.y + glm::abs(axes[2]) * half.z;
}

/// How Embree's tree follows the rocks.
struct EmbreePlan {
    std::string name;
    RTCBuildQuality quality;
    float padding = 0; ///< With any, bounds hold a rock at every orientation, and last until one drifts out.
};

/// One user geometry on one thread.
class EmbreeRocks {
public:
    EmbreeRocks(const std::vector<BeltRock>& rocks, EmbreePlan plan)
        : rocks_(rocks), plan_(std::move(plan)), anchors_(rocks.size()) {
        const bool every_frame = plan_.quality == RTC_BUILD_QUALITY_REFIT || plan_.quality == RTC_BUILD_QUALITY_LOW;
        rtcSetSceneFlags(scene_, every_frame ? RTC_SCENE_FLAG_DYNAMIC : RTC_SCENE_FLAG_NONE);
        rtcSetSceneBuildQuality(scene_, every_frame ? RTC_BUILD_QUALITY_LOW : plan_.quality);
        rtcSetGeometryBuildQuality(geometry_, plan_.quality);
        rtcSetGeometryUserPrimitiveCount(geometry_, static_cast<unsigned>(rocks.size()));
        rtcSetGeometryUserData(geometry_, this);
        rtcSetGeometryBoundsFunction(geometry_, bounds, nullptr);
        rtcSetGeometryIntersectFunction(geometry_, intersect);
        rtcSetGeometryOccludedFunction(geometry_, occluded);
        rtcAttachGeometry(scene_, geometry_);
    }
    EmbreeRocks(const EmbreeRocks&) = delete;
    EmbreeRocks& operator=(const EmbreeRocks&) = delete;
    ~EmbreeRocks() {
        rtcReleaseGeometry(geometry_);
        rtcReleaseScene(scene_);
        rtcReleaseDevice(device_);
    }

    void update() {
        if (plan_.padding > 0) {
            bool held = built_;
            for (std::size_t i = 0; i < rocks_.size(); ++i) {
                const glm::vec3 drift = rocks_[i].position - anchors_[i];
                held &= glm::dot(drift, drift) <= plan_.padding * plan_.padding;
            }
            if (held) return;
            for (std::size_t i = 0; i < rocks_.size(); ++i) anchors_[i] = rocks_[i].position;
        }
        rtcCommitGeometry(geometry_);
        rtcCommitScene(scene_);
        built_ = true;
    }

    [[nodiscard]] Outcome first_hit(const BeltBullet& bullet) const {
        Query query(bullet);
        RTCRayHit ray{ray_of(bullet), {}};
        rtcIntersect1(scene_, &query, &ray);
        return query.best;
    }

    [[nodiscard]] bool clear(const BeltBullet& line) const {
        Query query(line);
        RTCRay ray = ray_of(line);
        rtcOccluded1(scene_, &query, &ray);
        return ray.tfar >= 0;
    }

private:
    struct Query : RTCIntersectContext {
        BeltBullet bullet;
        Outcome best;

        explicit Query(const BeltBullet& shot) : RTCIntersectContext(), bullet(shot) { rtcInitIntersectContext(this); }
    };

    static RTCRay ray_of(const BeltBullet& bullet) {
        const glm::vec3 travel = bullet.to - bullet.from;
        return {bullet.from.x, bullet.from.y, bullet.from.z, 0, travel.x, travel.y, travel.z, 0, 1, ~0U, 0, 0};
    }

    static void bounds(const RTCBoundsFunctionArguments* args) {
        const auto& self = *static_cast<const EmbreeRocks*>(args->geometryUserPtr);
        const BeltRock& rock = self.rocks_[args->primID];
        const float padding = self.plan_.padding;
        const glm::vec3 half =
            padding > 0 ? glm::vec3(glm::length(rock.asteroid.half_extents) + padding) : upright_half(rock);
        const glm::vec3 low = rock.position - half;
        const glm::vec3 high = rock.position + half;
        *args->bounds_o = {low.x, low.y, low.z, 0, high.x, high.y, high.z, 0};
    }

    static bool meets(void* owner, RTCIntersectContext* context, unsigned rock) {
        auto& query = *static_cast<Query*>(context);
        return test_rock(static_cast<const EmbreeRocks*>(owner)->rocks_[rock], rock, query.bullet, query.best);
    }

    static void intersect(const RTCIntersectFunctionNArguments* args) {
        if (!meets(args->geometryUserPtr, args->context, args->primID)) return;
        reinterpret_cast<RTCRayHit*>(args->rayhit)->ray.tfar = static_cast<Query*>(args->context)->best.t;
    }

    static void occluded(const RTCOccludedFunctionNArguments* args) {
        if (!meets(args->geometryUserPtr, args->context, args->primID)) return;
        reinterpret_cast<RTCRay*>(args->ray)->tfar = -HUGE_VALF;
    }

    const std::vector<BeltRock>& rocks_;
    EmbreePlan plan_;
    std::vector<glm::vec3> anchors_;
    bool built_ = false;
    RTCDevice device_ = rtcNewDevice("threads=1");
    RTCScene scene_ = rtcNewScene(device_);
    RTCGeometry geometry_ = rtcNewGeometry(device_, RTC_GEOMETRY_TYPE_USER);
};

/// Bullet's dynamic tree on its own, which spares it the cost of a collision world. Leaves are padded, and a short
/// bullet is looked up by its bounds, which is quicker than a ray.
class BulletRocks {
public:
    explicit BulletRocks(const std::vector<BeltRock>& rocks) : rocks_(rocks) {}

    void update() {
        const bool first = leaves_.empty();
        for (std::size_t i = 0; i < rocks_.size(); ++i) {
            const float reach = glm::length(rocks_[i].asteroid.half_extents);
            btDbvtVolume volume = btDbvtVolume::FromCR(vector_of(rocks_[i].position), reach);
            if (first) {
                leaves_.push_back(tree_.insert(volume, nullptr));
                leaves_.back()->dataAsInt = static_cast<int>(i);
            } else {
                tree_.update(leaves_[i], volume, vector_of(rocks_[i].velocity * 4.0F), 10);
            }
        }
        if (first) tree_.optimizeTopDown();
    }

    [[nodiscard]] Outcome first_hit(const BeltBullet& bullet) {
        Collector collector(rocks_, bullet);
        const auto volume = btDbvtVolume::FromMM(vector_of(glm::min(bullet.from, bullet.to)),
                                                 vector_of(glm::max(bullet.from, bullet.to)));
        tree_.collideTVNoStackAlloc(tree_.m_root, volume, stack_, collector);
        return collector.best;
    }

private:
    struct Collector final : btDbvt::ICollide {
        const std::vector<BeltRock>& rocks;
        BeltBullet bullet;
        Outcome best;

        Collector(const std::vector<BeltRock>& all, const BeltBullet& shot) : rocks(all), bullet(shot) {}

        using ICollide::Process;
        void Process(const btDbvtNode* leaf) override {
            const auto rock = static_cast<std::uint32_t>(leaf->dataAsInt);
            test_rock(rocks[rock], rock, bullet, best);
        }
    };

    static btVector3 vector_of(const glm::vec3& v) { return {v.x, v.y, v.z}; }

    const std::vector<BeltRock>& rocks_;
    btDbvt tree_;
    std::vector<btDbvtNode*> leaves_;
    btNodeStack stack_;
};

} // namespace bench
