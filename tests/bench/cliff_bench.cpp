// Queries whose cost must not grow with things that are nowhere near them. Most are set beside a loop over every box.
#include "bench/duel.hpp"
#include "bench/support/world.hpp"

#include "thwack/asteroid.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace {

using bench::World;

/// A row that has fallen off its cliff stops after about this many seconds.
constexpr double patience = 2;

/// A still belt, as an index and as the array that a loop reads.
struct StillBelt {
    World world;
    std::vector<thwack::Box> boxes;
    thwack::BoxIndex index;
    test::Dice dice{2};

    explicit StillBelt(std::size_t rocks, std::size_t clusters = 1, float scale = 1)
        : world({.rocks = rocks, .bullets = 0, .clusters = clusters}) {
        for (const auto& rock : world.rocks) {
            boxes.push_back({rock.position * scale, rock.asteroid.half_extents * scale, rock.orientation});
        }
        index.update(boxes);
    }

    /// The radius at which `touched(radius, box)` holds for about that many boxes.
    template <class Touched>
    [[nodiscard]] float radius_for(std::size_t results, Touched touched) const {
        float radius = 0;
        float step = world.extent();
        for (int i = 0; i < 16; ++i, step /= 2) {
            const auto is_touched = [&](const thwack::Box& box) { return touched(radius + step, box); };
            const auto count = std::count_if(boxes.begin(), boxes.end(), is_touched);
            if (static_cast<std::size_t>(count) <= results) radius += step;
        }
        return radius;
    }
};

bench::Duel beside_loop(const std::string& job, const std::string& loop, double target, double calls = 1) {
    return {job, loop, target, calls, bench::Average::median, patience};
}

constexpr std::size_t queries_a_round = 16;

/// From 1.2 to 10 times the belt's radius, in any direction.
void nearest_outside(benchmark::State& state) {
    StillBelt belt(11'000);
    std::array<glm::vec3, queries_a_round> points{};
    const auto distances = [&](auto distance_from) {
        std::array<float, queries_a_round> all{};
        std::transform(points.begin(), points.end(), all.begin(), distance_from);
        return all;
    };
    const auto by_loop = [&](const glm::vec3& point) {
        float least = std::numeric_limits<float>::max();
        for (const auto& [center, half, orientation] : belt.boxes) {
            const glm::vec3 local = glm::conjugate(orientation) * (point - center);
            const glm::vec3 gap = glm::max(glm::max(local, -local) - half, 0.0F);
            least = std::min(least, glm::dot(gap, gap));
        }
        return std::sqrt(least);
    };
    bench::duel(
        state, beside_loop("`nearest` from outside a belt of 11,000", "a plain loop", 10, queries_a_round),
        [&] { return distances([&](const glm::vec3& point) { return belt.index.nearest(point).value().distance; }); },
        [&] { return distances(by_loop); },
        [&] {
            for (glm::vec3& point : points) {
                const float distance = belt.world.extent() * belt.dice.scale<float>(1.2, 10);
                point = belt.dice.direction<float>() * distance;
            }
        },
        [](const auto& ours, const auto& theirs) {
            return std::equal(ours.begin(), ours.end(), theirs.begin(),
                              [](float a, float b) { return std::abs(a - b) <= 1e-4F * a; });
        });
}
BENCH_ROW(nearest_outside, 101);

/// A sphere at the belt's centre, which touches 56 % of it.
void many_overlaps(benchmark::State& state, const std::string& job, std::size_t rocks) {
    const StillBelt belt(rocks);
    const auto touched = [](float radius, const thwack::Box& box) {
        return thwack::overlaps(thwack::Sphere{{0, 0, 0}, radius}, box);
    };
    const float radius = belt.radius_for(rocks * 56 / 100, touched);
    std::vector<std::size_t> ours(rocks), theirs(rocks);
    bench::duel(
        state, beside_loop("`for_each_overlap` with " + job, "a loop of `overlaps`", 1.0 / 3),
        [&] {
            ours.clear();
            return belt.index.for_each_overlap({{0, 0, 0}, radius}, [&](std::size_t i) { ours.push_back(i); });
        },
        [&] {
            theirs.clear();
            for (std::size_t i = 0; i < rocks; ++i) {
                if (touched(radius, belt.boxes[i])) theirs.push_back(i);
            }
            return theirs.size();
        },
        bench::Nothing{}, [&](std::size_t a, std::size_t b) { return a == b && ours == theirs; });
}
BENCHMARK_CAPTURE(many_overlaps, 5k, "5,600 results", 10'000)->Iterations(101);
BENCHMARK_CAPTURE(many_overlaps, 56k, "56,000 results", 100'000)->Iterations(31);

/// A sphere that is swept right through the belt, and hits 56 % of it.
void many_hits(benchmark::State& state, const std::string& job, std::size_t rocks) {
    const StillBelt belt(rocks);
    const glm::vec3 end(3 * belt.world.extent(), 0, 0);
    const float radius = belt.radius_for(rocks * 56 / 100, [&](float trial, const thwack::Box& box) {
        return thwack::cast(thwack::SweptSphere{-end, end, trial}, box).has_value();
    });
    const thwack::SweptSphere path{-end, end, radius};
    std::vector<thwack::IndexedHit> ours(rocks), theirs(rocks);
    bench::duel(
        state, beside_loop("`for_each_hit` with " + job, "a loop of `cast`, and a sort", 1.0 / 3),
        [&] {
            ours.clear();
            return belt.index.for_each_hit(path, [&](const thwack::IndexedHit& hit) { ours.push_back(hit); });
        },
        [&] {
            theirs.clear();
            for (std::size_t i = 0; i < rocks; ++i) {
                if (const auto hit = thwack::cast(path, belt.boxes[i])) theirs.push_back({*hit, i});
            }
            std::sort(theirs.begin(), theirs.end(),
                      [](const auto& a, const auto& b) { return a.t < b.t || (a.t == b.t && a.index < b.index); });
            return theirs.size();
        },
        bench::Nothing{},
        [&](std::size_t a, std::size_t b) {
            // Fused multiply-adds may move the last bit of a time, and so swap two neighbours.
            const auto at_once = [](const auto& x, const auto& y) { return std::abs(x.t - y.t) < 1e-6F; };
            const auto by_index = [](const auto& x, const auto& y) { return x.index < y.index; };
            const auto same_box = [](const auto& x, const auto& y) { return x.index == y.index; };
            if (a != b || !std::equal(ours.begin(), ours.end(), theirs.begin(), theirs.end(), at_once)) return false;
            std::sort(ours.begin(), ours.end(), by_index);
            std::sort(theirs.begin(), theirs.end(), by_index);
            return std::equal(ours.begin(), ours.end(), theirs.begin(), same_box);
        });
}
BENCHMARK_CAPTURE(many_hits, 5k, "5,600 results", 10'000)->Iterations(101);
BENCHMARK_CAPTURE(many_hits, 56k, "56,000 results", 100'000)->Iterations(21);

/// From just outside one of four clusters, to a point in the next. `scale` shrinks the world, but not the sphere.
void void_sweep(benchmark::State& state, const std::string& job, float scale) {
    StillBelt belt(10'000, 4, scale);
    std::array<thwack::SweptSphere, queries_a_round> paths{};
    const auto times_of_impact = [&](auto first_time) {
        std::array<float, queries_a_round> all{};
        std::transform(paths.begin(), paths.end(), all.begin(), first_time);
        return all;
    };
    const auto by_index = [&](const thwack::SweptSphere& path) {
        const auto hit = belt.index.first_hit(path);
        return hit ? hit->t : 2;
    };
    const auto by_loop = [&](const thwack::SweptSphere& path) {
        float first = 2;
        for (const thwack::Box& box : belt.boxes) {
            if (const auto hit = thwack::cast(path, box)) first = std::min(first, hit->t);
        }
        return first;
    };
    bench::duel(
        state,
        beside_loop("A swept sphere of radius 20 through the void between clusters of " + job, "a loop of `cast`", 10,
                    queries_a_round),
        [&] { return times_of_impact(by_index); }, [&] { return times_of_impact(by_loop); },
        [&] {
            const float extent = belt.world.extent();
            for (thwack::SweptSphere& path : paths) {
                const glm::vec3 from = belt.dice.in_cube<float>(0.5) * extent + glm::vec3(2 * extent, 0, 0);
                const glm::vec3 to = belt.dice.in_cube<float>(0.5) * extent + glm::vec3(bench::cluster_gap, 0, 0);
                path = {from * scale, to * scale, 20};
            }
        },
        [](const auto& ours, const auto& theirs) {
            return std::equal(ours.begin(), ours.end(), theirs.begin(),
                              [](float a, float b) { return std::abs(a - b) < 1e-6F; });
        });
}
BENCHMARK_CAPTURE(void_sweep, small, "rocks of radius 1 to 9", 1.0F / 40)->Iterations(101);
BENCHMARK_CAPTURE(void_sweep, large, "rocks of radius 40 to 360", 1)->Iterations(101);

/// `update` and `shoot`, which follow the rocks' motion.
class MotionFollower {
public:
    std::vector<thwack::BulletHit> queue;

    void play(const std::vector<bench::Rock>& rocks, const std::vector<bench::Path>& bullets, float dt) {
        queue.clear();
        index_.update(rocks);
        thwack::shoot(index_, bullets, dt, [this](const thwack::BulletHit& hit) { queue.push_back(hit); });
    }

private:
    thwack::RockIndex index_;
};

/// A belt with one more rock, which races to and fro through it.
class RacedBelt {
public:
    World world{{}};
    std::vector<bench::Rock> with_racer;

    explicit RacedBelt(float speed) : racer_(world.rocks[0]) {
        racer_.position = {0, 0, world.extent() / 2};
        racer_.velocity = {speed, 0, 0};
    }

    /// Any bullet that would come near the racer starts anew.
    void advance(float dt, const std::vector<thwack::BulletHit>& queue) {
        bench::Hits hits;
        for (const thwack::BulletHit& hit : queue) hits.push_back({static_cast<std::uint32_t>(hit.bullet)});
        world.move_rocks(dt);
        world.move_bullets(hits);

        const bool leaving = racer_.position.x * racer_.velocity.x > 0;
        if (leaving && std::abs(racer_.position.x) > world.extent() * 0.75F) racer_.velocity = -racer_.velocity;
        racer_.position += racer_.velocity * dt;
        with_racer = world.rocks;
        with_racer.push_back(racer_);

        constexpr float berth = 2000;
        for (bench::Path& bullet : world.paths) {
            while (glm::distance(bullet.from, racer_.position) < berth) {
                bullet = world.random_path(world.spec().bullet_length);
            }
        }
    }

private:
    bench::Rock racer_;
};

/// Frames with one fast rock, beside the usual frames without it. One frame in `long_every` lasts 0.25 s, or none for
/// 0. Where the lengths are mixed, the long frames with the rock are set beside the ordinary frames without it.
void fast_rock(benchmark::State& state, const std::string& job, float speed, int long_every) {
    constexpr int frames = 120;
    constexpr int warm_up = 2;
    const bool mixed = long_every > 1;
    RacedBelt belt(speed);
    MotionFollower raced, usual;
    bench::Times times;
    std::vector<double> untimed;
    const bench::Stopwatch watch;
    for (int frame = 1; frame <= frames && (times.thwack.empty() || watch.seconds() < patience); ++frame) {
        const bool is_long = long_every > 0 && frame % long_every == 0;
        const float dt = is_long ? 0.25F : bench::tick;
        belt.advance(dt, usual.queue);
        auto& raced_times = frame > warm_up && (!mixed || is_long) ? times.thwack : untimed;
        auto& usual_times = frame > warm_up && (!mixed || !is_long) ? times.peer : untimed;
        const auto play_raced = [&] { raced.play(belt.with_racer, belt.world.paths, dt); };
        const auto play_usual = [&] { usual.play(belt.world.rocks, belt.world.paths, dt); };
        if (frame % 2 == 0) bench::timed(raced_times, play_raced);
        bench::timed(usual_times, play_usual);
        if (frame % 2 == 1) bench::timed(raced_times, play_raced);

        const auto same = [](const thwack::BulletHit& a, const thwack::BulletHit& b) {
            return a.bullet == b.bullet && a.rock == b.rock && std::abs(a.t - b.t) < 1e-4F;
        };
        if (!std::equal(raced.queue.begin(), raced.queue.end(), usual.queue.begin(), usual.queue.end(), same)) {
            bench::fail(state, job + ": the fast rock changed the hits in frame " + std::to_string(frame));
            return;
        }
    }
    const std::string peer = mixed ? "an ordinary frame without it" : "the same frame without it";
    bench::report(state, {"A frame with " + job, peer, 0.5, 1, bench::Average::median}, times);
}
BENCH_CASE(fast_rock, 15000, "one rock at 15,000 units a second", 15'000, 0);
BENCH_CASE(fast_rock, long_frames, "one rock at 1,800, in frames of 0.25 s", 1800, 1);
BENCH_CASE(fast_rock, one_long_frame, "one rock at 1,800, in one frame of 0.25 s among ordinary ones", 1800, 9);

} // namespace
