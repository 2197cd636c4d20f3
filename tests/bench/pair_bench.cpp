// One shape against another, beside hand-written glm, Bullet and FCL.

#include "bench/duel.hpp"
#include "bench/support/slab_test.hpp"
#include "support/dice.hpp"

#include "thwack/geometry/cast.hpp"
#include "thwack/geometry/overlaps.hpp"

#include <BulletCollision/CollisionShapes/btBoxShape.h>
#include <BulletCollision/CollisionShapes/btCapsuleShape.h>
#include <BulletCollision/CollisionShapes/btSphereShape.h>
#include <BulletCollision/NarrowPhaseCollision/btContinuousConvexCollision.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>
#include <BulletCollision/NarrowPhaseCollision/btSubSimplexConvexCast.h>
#include <BulletCollision/NarrowPhaseCollision/btVoronoiSimplexSolver.h>
#include <fcl/narrowphase/collision.h>
#include <fcl/narrowphase/distance.h>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <new>
#include <numeric>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

namespace {

/// Few enough to stay in the cache. They are shuffled for each round, so that no branch predictor learns them.
constexpr std::size_t pair_count = 2'000;

struct Pair {
    thwack::Box box;
    glm::vec3 from, to;
    float radius;
};

/// Rocks of the field's sizes, and shots from outside them, of which about half hit.
std::vector<Pair> make_pairs(double aim_spread) {
    test::Dice dice(1);
    std::vector<Pair> pairs(pair_count);
    for (auto& [box, from, to, radius] : pairs) {
        const auto size = dice.between<float>(40, 360);
        box = {dice.in_cube<float>(2'000), (dice.in_cube<float>(0.4) + 1.0F) * size, dice.orientation<float>()};
        from = box.center + dice.direction<float>() * (3 * size);
        to = from + 2.0F * (box.center + dice.in_cube<float>(aim_spread) * size - from);
        radius = dice.between<float>(0.05, 0.5) * size;
    }
    return pairs;
}

struct Answer {
    bool hit = false;
    float t = 0;
    glm::vec3 point{0}, normal{0};
};

Answer answer_of(const std::optional<thwack::Hit>& hit) {
    return hit ? Answer{true, hit->t, hit->point, hit->normal} : Answer{};
}

/// Times `ours(i)` beside `theirs(i)` over every pair. All but `outliers` of the answers must be alike.
template <class Ours, class Theirs, class Alike>
void duel_pairs(benchmark::State& state, bench::Duel row, Ours ours, Theirs theirs, Alike alike, std::size_t outliers) {
    std::vector<std::size_t> order(pair_count);
    std::iota(order.begin(), order.end(), 0);
    test::Dice dice(2);
    const auto shuffle = [&] {
        for (std::size_t i = pair_count; i > 1; --i) std::swap(order[i - 1], order[dice.below(i)]);
    };

    std::vector<Answer> our_answers(pair_count), their_answers(pair_count);
    const auto run = [&](auto& query, std::vector<Answer>& answers) {
        for (const std::size_t i : order) new (&answers[i]) Answer(query(i)); // In place: a copy would stall.
        return answers.data();
    };
    const auto agree = [&](const Answer* a, const Answer* b) {
        std::size_t hits = 0, unlike = 0;
        for (std::size_t i = 0; i < pair_count; ++i) {
            if (a[i].hit) ++hits;
            if (a[i].hit != b[i].hit || (a[i].hit && !alike(a[i], b[i]))) ++unlike;
        }
        return unlike <= outliers && hits > pair_count * 2 / 5 && hits < pair_count * 3 / 5;
    };

    row.calls = pair_count;
    row.average = bench::Average::median;
    bench::duel(
        state, row, [&] { return run(ours, our_answers); }, [&] { return run(theirs, their_answers); }, shuffle, agree);
}

/// The slab test as games write it, after Ericson: in float, with no checks, for a unit quaternion.
Answer textbook_slab_test(const glm::vec3& from, const glm::vec3& to, const thwack::Box& box) {
    const glm::quat inverse = glm::conjugate(box.orientation);
    const glm::vec3 start = inverse * (from - box.center), run = inverse * (to - from);
    float enter = 0, leave = 1;
    glm::vec3 normal(0);
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(run[axis]) < 1e-8F) {
            if (std::abs(start[axis]) > box.half_extents[axis]) return {};
            continue;
        }
        const float rate = 1 / run[axis];
        float first = (-box.half_extents[axis] - start[axis]) * rate;
        float last = (box.half_extents[axis] - start[axis]) * rate;
        if (first > last) std::swap(first, last);
        if (first > enter) {
            enter = first;
            normal = glm::vec3(0);
            normal[axis] = run[axis] > 0 ? -1 : 1;
        }
        leave = std::min(leave, last);
        if (enter > leave) return {};
    }
    return {true, enter, from + (to - from) * enter, box.orientation * normal};
}

/// The same with one branch, which suits pairs that no predictor can learn.
[[gnu::flatten]] inline Answer one_branch_slab_test(const glm::vec3& from, const glm::vec3& to,
                                                    const thwack::Box& box) {
    Answer answer;
    bench::slab_test({glm::mat3_cast(box.orientation), box.center, box.half_extents}, from, to - from, 1,
                     [&](float t, const glm::vec3& normal) { answer = {true, t, from + (to - from) * t, normal}; });
    return answer;
}

template <auto SlabTest>
void segment_cast_beside(benchmark::State& state, const char* peer, double target) {
    const auto pairs = make_pairs(1.85);
    duel_pairs(
        state, {.job = "Segment cast, with the normal", .peer = peer, .target = target},
        [&](std::size_t i) {
            return answer_of(thwack::cast(thwack::Segment{pairs[i].from, pairs[i].to}, pairs[i].box));
        },
        [&](std::size_t i) { return SlabTest(pairs[i].from, pairs[i].to, pairs[i].box); },
        [](const Answer& a, const Answer& b) {
            return std::abs(a.t - b.t) < 1e-3F && glm::distance(a.point, b.point) < 0.5F &&
                   glm::dot(a.normal, b.normal) > 0.999F;
        },
        0);
}

void segment_cast(benchmark::State& state) {
    segment_cast_beside<textbook_slab_test>(state, "a plain glm slab test", 1.7);
}
BENCH_ROW(segment_cast, 1'000);

void segment_cast_one_branch(benchmark::State& state) {
    segment_cast_beside<one_branch_slab_test>(state, "a slab test with one branch", 1);
}
BENCH_ROW(segment_cast_one_branch, 1'000);

btVector3 to_bullet(const glm::vec3& v) {
    return {v.x, v.y, v.z};
}

glm::vec3 from_bullet(const btVector3& v) {
    return {v.x(), v.y(), v.z()};
}

/// Bullet's shapes and transforms are made beforehand, and its fastest convex cast is called directly.
void sphere_cast(benchmark::State& state) {
    struct Prepared {
        btBoxShape box;
        btSphereShape sphere;
        btTransform pose, from, to;
    };
    const auto pairs = make_pairs(2.35);
    std::vector<Prepared> prepared;
    prepared.reserve(pair_count);
    for (const auto& [box, from, to, radius] : pairs) {
        const btQuaternion turn(box.orientation.x, box.orientation.y, box.orientation.z, box.orientation.w);
        prepared.push_back({btBoxShape(to_bullet(box.half_extents)), btSphereShape(radius),
                            btTransform(turn, to_bullet(box.center)),
                            btTransform(btQuaternion::getIdentity(), to_bullet(from)),
                            btTransform(btQuaternion::getIdentity(), to_bullet(to))});
    }

    btVoronoiSimplexSolver simplex;
    const auto by_bullet = [&](std::size_t i) {
        const auto& [box, sphere, pose, from, to] = prepared[i];
        btConvexCast::CastResult result;
        if (!btSubsimplexConvexCast(&sphere, &box, &simplex).calcTimeOfImpact(from, to, pose, pose, result))
            return Answer{};
        return Answer{true, result.m_fraction, from_bullet(result.m_hitPoint), from_bullet(result.m_normal)};
    };
    // Bullet iterates in float and gives up on a few grazes.
    duel_pairs(
        state, {.job = "Swept-sphere cast", .peer = "Bullet", .target = 20},
        [&](std::size_t i) {
            return answer_of(thwack::cast({pairs[i].from, pairs[i].to, pairs[i].radius}, pairs[i].box));
        },
        by_bullet, [](const Answer& a, const Answer& b) { return std::abs(a.t - b.t) < 0.01F; }, pair_count / 100);
}
BENCH_ROW(sphere_cast, 200);

/// FCL's objects are made beforehand, and it is asked for no contact point.
void sphere_overlap(benchmark::State& state) {
    auto pairs = make_pairs(1.5);
    std::vector<fcl::CollisionObjectd> boxes, spheres;
    for (auto& [box, from, to, radius] : pairs) {
        from = (from + to) / 2.0F;
        const glm::dvec3 sides(box.half_extents * 2.0F), middle(box.center), center(from);
        const glm::dquat turn = glm::normalize(glm::dquat(box.orientation));
        boxes.emplace_back(std::make_shared<fcl::Boxd>(sides.x, sides.y, sides.z),
                           fcl::Quaterniond(turn.w, turn.x, turn.y, turn.z).toRotationMatrix(),
                           fcl::Vector3d(middle.x, middle.y, middle.z));
        spheres.emplace_back(std::make_shared<fcl::Sphered>(radius), fcl::Matrix3d::Identity(),
                             fcl::Vector3d(center.x, center.y, center.z));
    }

    const fcl::CollisionRequestd request;
    fcl::CollisionResultd result;
    const auto by_fcl = [&](std::size_t i) {
        result.clear();
        return Answer{fcl::collide(&spheres[i], &boxes[i], request, result) > 0};
    };
    duel_pairs(
        state, {.job = "Sphere overlaps box", .peer = "FCL", .target = 10},
        [&](std::size_t i) { return Answer{thwack::overlaps({pairs[i].from, pairs[i].radius}, pairs[i].box)}; }, by_fcl,
        [](const Answer&, const Answer&) { return true; }, 0);
}
BENCH_ROW(sphere_overlap, 500);

/// A capsule or a box as each library holds it, made beforehand. A capsule lies along its own z.
template <class S>
struct PeerSolid {
    static constexpr bool is_box = std::is_same_v<S, thwack::Box>;
    static constexpr const char* name = is_box ? "box" : "capsule";

    S ours;
    std::shared_ptr<btConvexShape> bullet;
    btTransform pose;
    std::shared_ptr<fcl::CollisionGeometryd> fcl_shape;
    fcl::Transform3d fcl_pose = fcl::Transform3d::Identity();

    explicit PeerSolid(const thwack::Box& box) {
        const auto& [center, half, q] = box;
        const glm::dvec3 sides(half * 2.0F), middle(center);
        const glm::dquat turn = glm::normalize(glm::dquat(q));
        pose = btTransform(btQuaternion(q.x, q.y, q.z, q.w), to_bullet(center));
        fcl_pose.translate(fcl::Vector3d(middle.x, middle.y, middle.z));
        fcl_pose.rotate(fcl::Quaterniond(turn.w, turn.x, turn.y, turn.z));
        if constexpr (is_box) {
            ours = box;
            bullet = std::make_shared<btBoxShape>(to_bullet(half));
            fcl_shape = std::make_shared<fcl::Boxd>(sides.x, sides.y, sides.z);
        } else {
            const glm::vec3 arm = q * glm::vec3(0, 0, half.z);
            ours = {center - arm, center + arm, half.x / 2};
            bullet = std::make_shared<btCapsuleShapeZ>(half.x / 2, half.z * 2);
            fcl_shape = std::make_shared<fcl::Capsuled>(sides.x / 4, sides.z);
        }
    }
};

/// A solid of about the size of the pair's box, at a point of the pair's shot.
thwack::Box mover_at(const Pair& pair, float t, std::size_t seed) {
    return {glm::mix(pair.from, pair.to, t), pair.box.half_extents * 0.6F, test::Dice(seed).orientation<float>()};
}

/// Half of the pairs overlap. Bullet runs GJK, and EPA for those. FCL gives no depth here, which would take it longer:
/// its answers are compared only where the solids are apart.
template <class A, class B>
void separation_beside(benchmark::State& state, bool beside_fcl, double aim_spread) {
    const auto pairs = make_pairs(aim_spread);
    std::vector<PeerSolid<A>> as;
    std::vector<PeerSolid<B>> bs;
    for (const Pair& pair : pairs) {
        as.emplace_back(mover_at(pair, 0.5F, as.size()));
        bs.emplace_back(pair.box);
    }

    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver epa;
    const auto by_bullet = [&](std::size_t i) {
        btGjkPairDetector::ClosestPointInput input;
        input.m_transformA = as[i].pose;
        input.m_transformB = bs[i].pose;
        btPointCollector out;
        btGjkPairDetector(as[i].bullet.get(), bs[i].bullet.get(), &simplex, &epa).getClosestPoints(input, out, nullptr);
        return Answer{out.m_distance > 0, out.m_distance, from_bullet(out.m_pointInWorld),
                      from_bullet(out.m_normalOnBInWorld)};
    };
    const fcl::DistanceRequestd request(true);
    const auto by_fcl = [&](std::size_t i) {
        fcl::DistanceResultd result;
        const double distance = fcl::distance(as[i].fcl_shape.get(), as[i].fcl_pose, bs[i].fcl_shape.get(),
                                              bs[i].fcl_pose, request, result);
        return Answer{distance > 0, static_cast<float>(distance)};
    };
    duel_pairs(
        state,
        {.job = std::string("Separation, ") + PeerSolid<A>::name + " and " + PeerSolid<B>::name,
         .peer = beside_fcl ? "FCL" : "Bullet",
         .target = 3},
        [&](std::size_t i) {
            const auto gap = thwack::separation(as[i].ours, bs[i].ours).value_or(thwack::Separation{});
            return Answer{gap.distance > 0, gap.distance, gap.point, gap.normal};
        },
        [&](std::size_t i) { return beside_fcl ? by_fcl(i) : by_bullet(i); },
        [](const Answer& a, const Answer& b) { return std::abs(a.t - b.t) < 0.5F; }, pair_count / 50);
}

void solid_separation(benchmark::State& state) {
    const bool beside_fcl = state.range(1) == 1;
    if (state.range(0) == 0) separation_beside<thwack::Capsule, thwack::Capsule>(state, beside_fcl, 1.45);
    if (state.range(0) == 1) separation_beside<thwack::Capsule, thwack::Box>(state, beside_fcl, 1.9);
    if (state.range(0) == 2) separation_beside<thwack::Box, thwack::Box>(state, beside_fcl, 2.2);
}
BENCH_ROW(solid_separation, 60)->ArgsProduct({{0, 1, 2}, {0, 1}});

/// Bullet's fastest convex cast for a solid that only slides, and its conservative advancement for one that turns too.
/// FCL has no row: its conservative advancement is several times slower, and often stops far from the contact.
template <class A>
void shape_cast_beside(benchmark::State& state, bool turns, double aim_spread) {
    const auto pairs = make_pairs(aim_spread);
    std::vector<PeerSolid<A>> from, to;
    std::vector<PeerSolid<thwack::Box>> targets;
    for (const Pair& pair : pairs) {
        const std::size_t seed = targets.size();
        from.emplace_back(mover_at(pair, 0, seed));
        thwack::Box end = mover_at(pair, 1, seed);
        if (turns) end.orientation = glm::angleAxis(0.5F, test::Dice(seed).direction<float>()) * end.orientation;
        to.emplace_back(end);
        targets.emplace_back(pair.box);
    }

    btVoronoiSimplexSolver simplex;
    btGjkEpaPenetrationDepthSolver epa;
    const auto by_bullet = [&](std::size_t i) {
        btConvexCast::CastResult result;
        const auto run = [&](auto&& caster) {
            return caster.calcTimeOfImpact(from[i].pose, to[i].pose, targets[i].pose, targets[i].pose, result);
        };
        const btConvexShape *mover = from[i].bullet.get(), *target = targets[i].bullet.get();
        if (turns ? !run(btContinuousConvexCollision(mover, target, &simplex, &epa))
                  : !run(btSubsimplexConvexCast(mover, target, &simplex)))
            return Answer{};
        return Answer{true, result.m_fraction, from_bullet(result.m_hitPoint), from_bullet(result.m_normal)};
    };
    duel_pairs(
        state,
        {.job = std::string("Cast of a ") + (turns ? "turning " : "sliding ") + PeerSolid<A>::name + " at a box",
         .peer = "Bullet",
         .target = 3},
        [&](std::size_t i) {
            return answer_of(thwack::cast(thwack::Swept{from[i].ours, to[i].ours}, targets[i].ours));
        },
        by_bullet, [](const Answer& a, const Answer& b) { return std::abs(a.t - b.t) < 0.01F; }, pair_count / 50);
}

/// There is no row for a turning capsule, which Bullet turns about its centre and thwack about one end.
void shape_cast(benchmark::State& state) {
    if (state.range(0) == 0) shape_cast_beside<thwack::Capsule>(state, false, 2.9);
    if (state.range(0) > 0) shape_cast_beside<thwack::Box>(state, state.range(0) == 2, 3.6);
}
BENCH_ROW(shape_cast, 60)->DenseRange(0, 2);

} // namespace
