// A frame of `update` and `shoot` beside Embree and Bullet, and how an index's memory and time grow.
#include "bench/support/race.hpp"

#include "thwack/asteroid.hpp"

#include <malloc.h>

#include <algorithm>
#include <numeric>

namespace {

using bench::Hits;
using bench::Layout;
using bench::World;
using bench::WorldSpec;

/// Queues each whole `BulletHit`, as a game would. The peers only find the hits.
class Shooter : public bench::Player {
public:
    /// A belt's wear is gentle, so that a rock's second hit in a frame, which only thwack sees on a smaller box, is
    /// comparable. A level does not wear: its floor takes hundreds of hits in a frame.
    explicit Shooter(const World& world)
        : index_({.wear = {.per_hit = world.spec().layout == Layout::belt ? 0.00001F : 0}}) {
        queue_.reserve(world.paths.size());
    }

    void play(const World& world) override { play_with(world, std::identity{}, std::identity{}); }

    [[nodiscard]] Hits hits() const override {
        Hits hits;
        for (const thwack::BulletHit& hit : queue_) {
            hits.push_back(
                {static_cast<std::uint32_t>(hit.bullet), static_cast<std::uint32_t>(hit.rock), hit.t, hit.normal});
        }
        return hits;
    }

protected:
    template <class AsRock, class AsShot>
    void play_with(const World& world, AsRock as_rock, AsShot as_shot) {
        queue_.clear();
        index_.update(world.rocks, as_rock);
        thwack::shoot(
            index_, world.paths, bench::tick, [this](const thwack::BulletHit& hit) { queue_.push_back(hit); }, as_shot);
    }

private:
    thwack::RockIndex index_;
    std::vector<thwack::BulletHit> queue_;
};

/// Hands over both rocks and bullets through projections.
class ProjectingShooter final : public Shooter {
public:
    using Shooter::Shooter;

    void play(const World& world) override {
        play_with(
            world,
            [](const bench::Rock& rock) {
                return thwack::Rock{rock.position, rock.orientation, rock.asteroid, rock.velocity, rock.spin, rock.id};
            },
            [](const bench::Path& bullet) { return thwack::Projectile{bullet.from, bullet.to}; });
    }
};

/// `for_each_first_hit` on a `BoxIndex`.
class HitFinder final : public bench::Player {
public:
    explicit HitFinder(const World& world) { queue_.reserve(world.paths.size()); }

    void play(const World& world) override {
        queue_.clear();
        index_.update(world.rocks);
        index_.for_each_first_hit(
            world.paths, [this](std::size_t path, const thwack::IndexedHit& hit) { queue_.emplace_back(path, hit); });
    }

    [[nodiscard]] Hits hits() const override {
        Hits hits;
        for (const auto& [path, hit] : queue_) {
            hits.push_back(
                {static_cast<std::uint32_t>(path), static_cast<std::uint32_t>(hit.index), hit.t, hit.normal});
        }
        return hits;
    }

private:
    thwack::BoxIndex index_;
    std::vector<std::pair<std::size_t, thwack::IndexedHit>> queue_;
};

/// `shoot` at a `ShapeIndex` of spheres.
class SphereShooter final : public bench::Player {
public:
    explicit SphereShooter(const World& world) { queue_.reserve(world.paths.size()); }

    void play(const World& world) override {
        queue_.clear();
        index_.update(world.rocks, [](const bench::Rock& rock) {
            return thwack::Ship{rock.position, rock.asteroid.radius, rock.velocity, rock.id};
        });
        thwack::shoot(index_, world.paths, bench::tick,
                      [this](const thwack::TargetHit& hit) { queue_.push_back(hit); });
    }

    [[nodiscard]] Hits hits() const override {
        Hits hits;
        for (const thwack::TargetHit& hit : queue_) {
            hits.push_back(
                {static_cast<std::uint32_t>(hit.bullet), static_cast<std::uint32_t>(hit.target), hit.t, hit.normal});
        }
        return hits;
    }

private:
    thwack::ShapeIndex index_;
    std::vector<thwack::TargetHit> queue_;
};

struct FrameRow {
    std::string job;
    WorldSpec world{};
    double target = 1;
    bool with_worst = false; ///< Also compare each side's slowest frame.
    void (*prepare)(World&, const Hits&) = bench::next_frame;
};

template <class Ours = Shooter>
void beside_embree(benchmark::State& state, const FrameRow& row) {
    World world(row.world);
    Ours ours(world);
    bench::run_in(world, ours);
    const bench::Round frame{.prepare = row.prepare};
    const bench::NamedPeer embree = bench::fastest_embree(world, frame);
    const auto times = bench::race(state, world, frame, bench::race_frames, ours, embree);
    if (!times) return;

    bench::report(state, {row.job, embree.name, row.target}, *times);
    if (!row.with_worst) return;
    const auto worst = [](const auto& seconds) { return *std::max_element(seconds.begin(), seconds.end()); };
    bench::report(state, {row.job + ", the worst frame", embree.name, 1}, worst(times->thwack), worst(times->peer));
}

const WorldSpec belt_110{.rocks = 110, .bullets = 200};
const WorldSpec belt_1k{.rocks = 1000, .bullets = 2000};
const WorldSpec belt_10k{.rocks = 10'000, .bullets = 20'000};
const WorldSpec belt_100k{.rocks = 100'000, .bullets = 20'000};

void shoot(benchmark::State& state, const std::string& job, const WorldSpec& world, double target,
           bool with_worst = false) {
    beside_embree(state, {"`shoot`, " + job, world, target, with_worst});
}
BENCH_CASE(shoot, 110, "110 rocks × 200 bullets", belt_110, 3.5, true);
BENCH_CASE(shoot, 1k, "1,000 × 2,000", belt_1k, 5, true);
BENCH_CASE(shoot, 10k, "10,000 × 20,000", belt_10k, 5, true);
BENCH_CASE(shoot, 100k, "100,000 × 20,000", belt_100k, 5, true);
BENCH_CASE(shoot, long, "1,000 × 2,000, bullets 150 long", {.rocks = 1000, .bullets = 2000, .bullet_length = 150}, 4);
BENCH_CASE(shoot, sizes, "10,000 rocks of sizes 1,000 to 1", {.wide_sizes = true}, 4);

void projected(benchmark::State& state) {
    beside_embree<ProjectingShooter>(state, {"`shoot` through projections, 10,000 × 20,000", belt_10k, 5});
}
BENCH_ROW(projected, 1);

void first_hits(benchmark::State& state) {
    beside_embree<HitFinder>(state, {"`for_each_first_hit`, 10,000 × 20,000", belt_10k, 5});
}
BENCH_ROW(first_hits, 1);

void spheres(benchmark::State& state) {
    beside_embree<SphereShooter>(state, {"`shoot`, 10,000 spheres × 20,000", {.spheres = true}, 4});
}
BENCH_ROW(spheres, 1);

void level(benchmark::State& state, const std::string& job, std::size_t boxes, float length, bool fly_on = false) {
    shoot(state, "a level of " + job, {Layout::level, boxes, 2 * boxes, length, fly_on}, bench::by_flags(2, 1.3));
}
BENCH_CASE(level, 1k_1, "1,000 boxes, bullets 1 long", 1000, 1);
BENCH_CASE(level, 1k_10, "1,000 boxes, bullets 10 long", 1000, 10);
BENCH_CASE(level, 10k_1, "10,000 boxes, bullets 1 long", 10'000, 1);
BENCH_CASE(level, 10k_10, "10,000 boxes, bullets 10 long", 10'000, 10);
BENCH_CASE(level, flying, "10,000 boxes, bullets 1 long that fly on", 10'000, 1, true);

/// Between frames, a rock that was hit takes the full default wear, down to a little above the floor.
void wear_and_move(World& world, const Hits& hits) {
    for (const bench::Hit& hit : hits) {
        thwack::Asteroid& size = world.rocks[hit.rock].asteroid;
        if (!thwack::is_spent(size, {.floor = 0.45F})) size = thwack::worn(size);
    }
    bench::next_frame(world, hits);
}

void awkward(benchmark::State& state, const std::string& job, const WorldSpec& world,
             void (*prepare)(World&, const Hits&) = bench::next_frame) {
    beside_embree(state, {.job = "`shoot`, " + job, .world = world, .prepare = prepare});
}
BENCH_CASE(awkward, replaced, "1 % removed and added", {.replaced = 100});
BENCH_CASE(awkward, teleported, "1 % teleported", {.teleported = 100});
BENCH_CASE(awkward, clusters, "4 far-apart clusters", {.clusters = 4});
BENCH_CASE(awkward, huge, "one rock 10⁹ wide", {.stray_radius = 5e8, .stray_distance = 1e9});
BENCH_CASE(awkward, distant, "one rock at -10²⁴", {.stray_radius = 100, .stray_distance = 1e24F});
BENCH_CASE(awkward, fast, "rocks at up to 1,000 units a second", {.top_speed = 1000});
BENCH_CASE(awkward, long, "bullets 3,000 long", {.bullet_length = 3000});
BENCH_CASE(awkward, shrinking, "rocks that shrink", belt_10k, wear_and_move);

/// Bullet's tree is never rebuilt, so a short race is fair to it.
void bullet(benchmark::State& state, const std::string& job, const WorldSpec& spec, int frames) {
    World world(spec);
    Shooter ours(world);
    bench::run_in(world, ours);
    const bench::NamedPeer peer = bench::bullet_peer(world.rocks);
    const auto times = bench::race(state, world, {.prepare = bench::next_frame}, frames, ours, peer);
    if (times) bench::report(state, {"`shoot`, " + job, peer.name, 3}, *times);
}
BENCH_CASE(bullet, 110, "110 rocks × 200 bullets", belt_110, 240);
BENCH_CASE(bullet, 1k, "1,000 × 2,000", belt_1k, 240);
BENCH_CASE(bullet, 10k, "10,000 × 20,000", belt_10k, 60);
BENCH_CASE(bullet, 100k, "100,000 × 20,000", belt_100k, 20);

std::size_t heap_bytes() {
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/// The heap that an index holds after an update, and its own size, for each rock.
template <class Index>
double bytes_per_rock(Index index, const World& world) {
    const std::size_t before = heap_bytes();
    index.update(world.rocks);
    return static_cast<double>(heap_bytes() - before + sizeof(index)) / static_cast<double>(world.rocks.size());
}

void index_memory(benchmark::State& state) {
    double boxes = 0;
    double rocks = 0;
    for (std::size_t count = 1000; count < 200'000; count += count / 4) {
        const World world({.rocks = count, .bullets = 0});
        boxes = std::max(boxes, bytes_per_rock(thwack::BoxIndex{}, world));
        rocks = std::max(rocks, bytes_per_rock(thwack::RockIndex{{.follow_motion = true}}, world));
    }
    bench::report(state, {"`BoxIndex` memory, the most from 1,000 to 200,000 rocks", boxes, 500, "bytes a rock"});
    bench::report(state, {"`RockIndex` memory with `follow_motion`, likewise", rocks, 500, "bytes a rock"});
}
BENCH_ROW(index_memory, 1);

/// Frames with one bullet for every five rocks, at two sizes. The first builds the index.
void index_scaling(benchmark::State& state) {
    const auto cost = [](std::size_t rocks) {
        World world({.rocks = rocks, .bullets = rocks / 5});
        Shooter ours(world);
        std::vector<double> seconds;
        for (int frame = 0; frame < bench::race_frames; ++frame) {
            bench::timed(seconds, [&] { ours.play(world); });
            bench::next_frame(world, ours.hits());
        }
        return std::pair(std::reduce(seconds.begin(), seconds.end()) / static_cast<double>(rocks),
                         bytes_per_rock(thwack::RockIndex{}, world));
    };
    const auto [time, bytes] = cost(100'000);
    const auto [big_time, big_bytes] = cost(1'000'000);
    bench::report(state, {"Index, time a rock at 1,000,000 over that at 100,000", big_time / time, 2, "×"});
    bench::report(state, {"Index, memory a rock, likewise", big_bytes / bytes, 2, "×"});
}
BENCH_ROW(index_scaling, 1);

} // namespace
