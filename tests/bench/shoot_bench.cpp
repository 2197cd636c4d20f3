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

/// The first hits on an index's shapes where they stand.
template <class Index, class AsShape = std::identity>
Hits first_hits_in(const World& world, AsShape as_shape = {}) {
    Index index;
    index.update(world.rocks, as_shape);
    Hits hits;
    index.for_each_first_hit(world.paths, [&](std::size_t path, const thwack::IndexedHit& hit) {
        hits.push_back({static_cast<std::uint32_t>(path), static_cast<std::uint32_t>(hit.index), hit.t, hit.normal});
    });
    return hits;
}

/// Queues each whole `BulletHit`, as a game would. The peers only find the hits.
class Shooter : public bench::Player {
public:
    /// A belt's wear is gentle, so that a rock's second hit in a frame, which only thwack sees on a smaller box, is
    /// comparable. A level does not wear: its floor takes hundreds of hits in a frame.
    explicit Shooter(const World& world, bool follow_motion = true)
        : index_({.wear = {.per_hit = world.spec().layout == Layout::belt ? 0.00001F : 0},
                  .follow_motion = follow_motion}) {
        queue_.reserve(world.paths.size());
    }

    void play(const World& world) override { play_with(world.rocks, world.paths, std::identity{}, std::identity{}); }

    [[nodiscard]] Hits hits() const override {
        Hits hits;
        for (const thwack::BulletHit& hit : queue_) {
            hits.push_back(
                {static_cast<std::uint32_t>(hit.bullet), static_cast<std::uint32_t>(hit.rock), hit.t, hit.normal});
        }
        return hits;
    }

    [[nodiscard]] bool follows_motion() const override { return index_.rules().follow_motion; }
    [[nodiscard]] Hits still_hits(const World& world) const override { return first_hits_in<thwack::BoxIndex>(world); }

protected:
    template <class Rocks, class Shots, class AsRock, class AsShot>
    void play_with(const Rocks& rocks, const Shots& shots, AsRock as_rock, AsShot as_shot) {
        queue_.clear();
        index_.update(rocks, as_rock);
        thwack::shoot(
            index_, shots, bench::tick, [this](const thwack::BulletHit& hit) { queue_.push_back(hit); }, as_shot);
    }

private:
    thwack::RockIndex index_;
    std::vector<thwack::BulletHit> queue_;
};

/// Tests the rocks only where they end the tick, as the peers do.
class StillShooter final : public Shooter {
public:
    explicit StillShooter(const World& world) : Shooter(world, false) {}
};

/// A container in the manner of Unreal's `TArray`, whose iterator is not a standard one.
template <class E>
struct EngineArray {
    struct Iterator {
        const E* at;
        const E& operator*() const { return *at; }
        void operator++() { ++at; }
        bool operator!=(const Iterator& other) const { return at != other.at; }
    };
    const std::vector<E>& elements;

    const E& operator[](int i) const { return elements[static_cast<std::size_t>(i)]; }
    [[nodiscard]] Iterator begin() const { return {elements.data()}; }
    [[nodiscard]] Iterator end() const { return {elements.data() + elements.size()}; }
};

/// Hands over both rocks and bullets through projections. The bullets' one captures, and they are in an `EngineArray`.
class ProjectingShooter final : public Shooter {
public:
    using Shooter::Shooter;

    void play(const World& world) override {
        play_with(
            world.rocks, EngineArray<bench::Path>{world.paths},
            [](const bench::Rock& rock) {
                return thwack::Rock{rock.position, rock.orientation, rock.asteroid, rock.velocity, rock.spin, rock.id};
            },
            [this](const bench::Path& bullet) { return thwack::Projectile{bullet.from, bullet.to, radius_}; });
    }

private:
    float radius_ = 0;
};

/// A level whose floor, walls and beams are in an index of their own, which is updated once. The props are in another.
class LevelShooter final : public bench::Player {
public:
    explicit LevelShooter(const World& world) {
        for (std::uint32_t i = 0; i < world.rocks.size(); ++i) {
            const glm::vec3& half = world.rocks[i].asteroid.half_extents;
            (half.x > 1 ? wall_numbers_ : prop_numbers_).push_back(i);
        }
        walls_.update(wall_numbers_, [&](std::uint32_t i) { return &world.rocks[i]; });
        queue_.reserve(world.paths.size());
    }

    void play(const World& world) override {
        queue_.clear();
        props_.update(prop_numbers_, [&](std::uint32_t i) -> const bench::Rock& { return world.rocks[i]; });
        const auto on_hit = [this](const thwack::TargetHit& hit) { queue_.push_back(hit); };
        thwack::shoot(world.paths, bench::tick, thwack::against(walls_, on_hit), thwack::against(props_, on_hit));
    }

    /// A level numbers its boxes from 1.
    [[nodiscard]] Hits hits() const override {
        Hits hits;
        for (const thwack::TargetHit& hit : queue_) {
            hits.push_back({static_cast<std::uint32_t>(hit.bullet), static_cast<std::uint32_t>(hit.target_id - 1),
                            hit.t, hit.normal});
        }
        return hits;
    }

    [[nodiscard]] bool follows_motion() const override { return true; }
    [[nodiscard]] Hits still_hits(const World& world) const override { return first_hits_in<thwack::BoxIndex>(world); }

private:
    std::vector<std::uint32_t> wall_numbers_, prop_numbers_;
    thwack::BoxIndex walls_, props_;
    std::vector<thwack::TargetHit> queue_;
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
        index_.update(world.rocks, as_ship);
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

    [[nodiscard]] bool follows_motion() const override { return true; }
    [[nodiscard]] Hits still_hits(const World& world) const override {
        return first_hits_in<thwack::ShapeIndex>(world, as_ship);
    }

private:
    static constexpr auto as_ship = [](const bench::Rock& rock) {
        return thwack::Ship{rock.position, rock.asteroid.radius, rock.velocity, rock.id};
    };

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
BENCH_CASE(shoot, 110, "110 rocks × 200 bullets", belt_110, 2.3, true);
BENCH_CASE(shoot, 1k, "1,000 × 2,000", belt_1k, 3, true);
BENCH_CASE(shoot, 10k, "10,000 × 20,000", belt_10k, 3, true);
BENCH_CASE(shoot, 100k, "100,000 × 20,000", belt_100k, 3, true);
BENCH_CASE(shoot, long, "1,000 × 2,000, bullets 150 long", {.rocks = 1000, .bullets = 2000, .bullet_length = 150}, 2.3);
BENCH_CASE(shoot, sizes, "10,000 rocks of sizes 1,000 to 1", {.wide_sizes = true}, 3);

void still(benchmark::State& state, const std::string& job, const WorldSpec& world, double target) {
    beside_embree<StillShooter>(state, {"`shoot` with `follow_motion` off, " + job, world, target});
}
BENCH_CASE(still, 110, "110 × 200", belt_110, 3.5);
BENCH_CASE(still, 1k, "1,000 × 2,000", belt_1k, 5);
BENCH_CASE(still, 10k, "10,000 × 20,000", belt_10k, 5);
BENCH_CASE(still, 100k, "100,000 × 20,000", belt_100k, 5);
BENCH_CASE(still, long, "1,000 × 2,000, bullets 150 long", {.rocks = 1000, .bullets = 2000, .bullet_length = 150}, 4);

void projected(benchmark::State& state) {
    beside_embree<ProjectingShooter>(state, {"`shoot` through projections, 10,000 × 20,000", belt_10k, 3});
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
    const WorldSpec world{Layout::level, boxes, 2 * boxes, length, fly_on};
    beside_embree<LevelShooter>(state, {"`shoot` with `against`, a level of " + job, world, bench::by_flags(2, 1.3)});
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

/// Bullets that pierce every circle of a pile, beside `for_each_hit` on the same paths. The pile is `spread` wide.
void piercing(benchmark::State& state, const std::string& job, std::size_t bullets, double spread) {
    test::Dice dice(3);
    std::vector<thwack::Circle> pile(4000);
    for (thwack::Circle& circle : pile) circle = {dice.in_square<float>(spread / 2), 10};
    std::vector<thwack::SweptCircle> paths(bullets);
    for (thwack::SweptCircle& path : paths)
        path = {{-100, dice.between<float>(-5, 5)}, {100, dice.between<float>(-5, 5)}};
    thwack::ShapeIndex2D index;
    index.update(pile);

    const auto pierce = [](const auto& /*hit*/) { return thwack::Reaction::pierce; };
    const auto one_by_one = [&] {
        std::size_t hits = 0;
        for (const thwack::SweptCircle& path : paths) hits += index.for_each_hit(path, pierce);
        return hits;
    };
    bench::duel(
        state, {"`shoot`, " + job, "`for_each_hit`", 1.0 / 3, 1, bench::Average::median},
        [&] { return thwack::shoot(index, paths, bench::tick, pierce); }, one_by_one);
}
BENCHMARK_CAPTURE(piercing, spot, "one bullet that pierces 4,000 circles on one spot", 1, 0)->Iterations(51);
BENCHMARK_CAPTURE(piercing, crowd, "200 bullets that pierce a pile of 4,000 circles", 200, 60)->Iterations(5);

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
        rocks = std::max(rocks, bytes_per_rock(thwack::RockIndex{}, world));
    }
    bench::report(state, {"`BoxIndex` memory, the most from 1,000 to 200,000 rocks", boxes, 500, "bytes a rock"});
    bench::report(state, {"`RockIndex` memory, likewise", rocks, 500, "bytes a rock"});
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
