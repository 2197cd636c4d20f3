// BoxIndex and RockIndex beside Embree and Bullet.
#include "bench/duel.hpp"
#include "bench/frame_peers.hpp"

#include <malloc.h>

#include <algorithm>
#include <memory>
#include <numeric>

namespace {

using bench::Belt;
using bench::BeltSpec;
using bench::Outcome;
using Outcomes = std::vector<Outcome>;

constexpr int frames = 240;

/// One library's way through a frame, and how long each frame took.
struct Contender {
    std::string name;
    std::function<void(Outcomes&)> frame;
    Outcomes outcomes{};
    std::vector<double> seconds{};

    void run() {
        bench::timed(seconds, [this] {
            frame(outcomes);
            return outcomes.data();
        });
    }

    [[nodiscard]] double mean() const { return std::reduce(seconds.begin(), seconds.end()) / frames; }
    [[nodiscard]] double worst() const { return *std::max_element(seconds.begin(), seconds.end()); }
};

template <class Peer>
Contender contender(std::string name, const Belt& belt, const std::shared_ptr<Peer>& peer) {
    return {std::move(name), [&belt, peer](Outcomes& outcomes) {
                peer->update();
                for (std::size_t i = 0; i < outcomes.size(); ++i) outcomes[i] = peer->first_hit(belt.bullets[i]);
            }};
}

/// Rocks drift 80 units in the 240 frames at most, so the padded trees are rebuilt twice and once. When rocks jump, no
/// padding holds and a refitted tree decays within frames, so it is rebuilt each time.
std::vector<Contender> embree_plans(const Belt& belt, bool rocks_jump) {
    using Plans = std::vector<bench::EmbreePlan>;
    const Plans plans = rocks_jump ? Plans{{"Embree, rebuilt quickly", RTC_BUILD_QUALITY_LOW},
                                           {"Embree, rebuilt well", RTC_BUILD_QUALITY_MEDIUM}}
                                   : Plans{{"Embree, refitted", RTC_BUILD_QUALITY_REFIT},
                                           {"Embree, padded by 39", RTC_BUILD_QUALITY_MEDIUM, 39},
                                           {"Embree, padded by 78", RTC_BUILD_QUALITY_MEDIUM, 78}};
    std::vector<Contender> all;
    all.reserve(plans.size());
    for (const auto& plan : plans)
        all.push_back(contender(plan.name, belt, std::make_shared<bench::EmbreeRocks>(belt.rocks, plan)));
    return all;
}

void thwack_frame(thwack::BoxIndex& index, const Belt& belt, Outcomes& outcomes) {
    index.update(belt.rocks);
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
        const auto hit = index.first_hit({belt.bullets[i].from, belt.bullets[i].to});
        outcomes[i] = hit ? Outcome{static_cast<std::uint32_t>(hit->index), hit->t, hit->normal} : Outcome{};
    }
}

/// The peers work in float, so they may differ on the odd bullet that grazes: one in 2,000 at most.
bool agree(const Outcomes& ours, const Outcomes& theirs) {
    std::size_t different = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) {
        if (ours[i].rock != theirs[i].rock || std::abs(ours[i].t - theirs[i].t) > 0.01F) ++different;
    }
    return different <= 1 + ours.size() / 2000;
}

/// Plays the frames. The contenders take turns to go first, and each must agree with the first one, which is thwack.
bool race(benchmark::State& state, Belt& belt, std::vector<Contender>& all, const std::function<void()>& between = {}) {
    for (Contender& each : all) {
        each.outcomes.resize(belt.bullets.size());
        each.frame(each.outcomes);
    }
    std::size_t turn = 0;
    for ([[maybe_unused]] auto frame : state) {
        if (between) between();
        belt.move_rocks();
        belt.move_bullets(all[0].outcomes);
        for (std::size_t i = 0; i < all.size(); ++i) all[(turn + i) % all.size()].run();
        ++turn;
        for (const Contender& each : all) {
            if (agree(all[0].outcomes, each.outcomes)) continue;
            bench::fail(state, "thwack and " + each.name + " differ in frame " + std::to_string(turn));
            return false;
        }
    }
    return true;
}

const Contender& fastest_embree(const std::vector<Contender>& all) {
    return *std::min_element(all.begin(), all.end(), [](const Contender& a, const Contender& b) {
        return std::pair(!a.name.starts_with("Embree"), a.mean()) < std::pair(!b.name.starts_with("Embree"), b.mean());
    });
}

/// Lets the rocks drift first, so that the index is moving spheres at its steady rate when the timing starts.
void run_in(thwack::BoxIndex& index, Belt& belt) {
    for (int frame = 0; frame < frames; ++frame) {
        index.update(belt.rocks);
        belt.move_rocks();
    }
}

void frame_row(benchmark::State& state, const std::string& job, const BeltSpec& spec, bool headline) {
    Belt belt(spec);
    thwack::BoxIndex index;
    run_in(index, belt);
    std::vector<Contender> all = embree_plans(belt, spec.replaced + spec.teleported > 0 || spec.top_speed > 20);
    all.insert(all.begin(), {"thwack", [&](Outcomes& outcomes) { thwack_frame(index, belt, outcomes); }});
    if (headline) all.push_back(contender("Bullet", belt, std::make_shared<bench::BulletRocks>(belt.rocks)));
    if (!race(state, belt, all)) return;

    const Contender& embree = fastest_embree(all);
    bench::report(state, {job, embree.name, headline ? 3.0 : 1.0}, all[0].mean(), embree.mean());
    if (!headline) return;
    bench::report(state, {job, "Bullet", 3}, all[0].mean(), all.back().mean());
    bench::report(state, {job + ", the worst", embree.name, 1}, all[0].worst(), embree.worst());
}

void frame(benchmark::State& state, const std::string& job, const BeltSpec& spec) {
    frame_row(state, "Frame, " + job, spec, true);
}

void cliff(benchmark::State& state, const std::string& job, const BeltSpec& spec) {
    frame_row(state, "Frame, " + job, spec, false);
}

#define FRAME_ROW(kind, name, ...) BENCHMARK_CAPTURE(kind, name, __VA_ARGS__)->Iterations(frames)
FRAME_ROW(frame, 110, "110 rocks × 200 bullets", {.rocks = 110, .bullets = 200});
FRAME_ROW(frame, 1k, "1,000 × 2,000", {.rocks = 1000, .bullets = 2000});
FRAME_ROW(frame, 10k, "10,000 × 20,000", {});
FRAME_ROW(frame, 100k, "100,000 × 20,000", {.rocks = 100'000});
FRAME_ROW(cliff, replaced, "1 % removed and added", {.replaced = 100});
FRAME_ROW(cliff, teleported, "1 % teleported", {.teleported = 100});
FRAME_ROW(cliff, sizes, "sizes 1,000 to 1", {.wide_sizes = true});
FRAME_ROW(cliff, clusters, "4 far-apart clusters", {.clusters = 4});
FRAME_ROW(cliff, huge, "one rock 10⁹ wide", {.stray_radius = 5e8, .stray_distance = 1e9});
FRAME_ROW(cliff, distant, "one rock at -10²⁴", {.stray_radius = 100, .stray_distance = 1e24F});
FRAME_ROW(cliff, fast, "rocks at up to 1,000 units a second", {.top_speed = 1000});
FRAME_ROW(cliff, long_bullets, "bullets 3,000 long", {.bullet_length = 3000});

/// Embree only finds the hits. thwack also works out each one's wear, push, spin and ripple, and shrinks the rock.
/// The wear is gentle, so that a rock's second hit in a frame, which only thwack sees on a smaller box, is comparable.
void cliff_shrinking(benchmark::State& state) {
    Belt belt({});
    thwack::RockIndex index{{.wear = {.per_hit = 0.00001F}}};
    std::vector<std::pair<std::size_t, thwack::Asteroid>> worn;
    const auto shoot = [&](Outcomes& outcomes) {
        worn.clear();
        std::fill(outcomes.begin(), outcomes.end(), Outcome{});
        index.update(belt.rocks);
        thwack::shoot(index, belt.bullets, bench::tick, [&](const thwack::BulletHit& hit) {
            outcomes[hit.bullet] = {static_cast<std::uint32_t>(hit.rock), hit.t, hit.normal};
            worn.emplace_back(hit.rock, hit.asteroid);
        });
    };
    const auto wear = [&] {
        // Between frames a rock that was hit takes the full default wear, down to the floor.
        for (const auto& [rock, asteroid] : worn) {
            if (!thwack::is_spent(asteroid, {.floor = 0.45F})) belt.rocks[rock].asteroid = thwack::worn(asteroid);
        }
    };
    std::vector<Contender> all = embree_plans(belt, false);
    all.insert(all.begin(), {"thwack", shoot});
    if (!race(state, belt, all, wear)) return;
    const Contender& embree = fastest_embree(all);
    bench::report(state, {"Frame, rocks shrinking under `shoot`", embree.name}, all[0].mean(), embree.mean());
}
BENCH_ROW(cliff_shrinking, frames);

/// Between random points of the belt that are in no rock.
void sight_lines(benchmark::State& state, const std::string& job, std::size_t rocks) {
    Belt belt({.rocks = rocks});
    thwack::BoxIndex index;
    index.update(belt.rocks);
    bench::EmbreeRocks embree(belt.rocks, {"", RTC_BUILD_QUALITY_HIGH});
    embree.update();

    const auto in_the_open = [&] {
        for (;;) {
            const glm::vec3 point = belt.somewhere();
            if (index.segment_clear({point, point})) return point;
        }
    };
    const auto count_clear = [&](auto clear) { return std::count_if(belt.bullets.begin(), belt.bullets.end(), clear); };
    bench::duel(
        state, {job, "Embree `rtcOccluded1`", 1.3, static_cast<double>(belt.bullets.size()), bench::Average::median},
        [&] { return count_clear([&](const auto& line) { return index.segment_clear({line.from, line.to}); }); },
        [&] { return count_clear([&](const auto& line) { return embree.clear(line); }); },
        [&] {
            for (auto& line : belt.bullets) line = {in_the_open(), in_the_open()};
        },
        [](auto ours, auto theirs) { return std::abs(ours - theirs) <= 2; });
}
BENCHMARK_CAPTURE(sight_lines, 1k, "`segment_clear`, 1,000 rocks", 1000)->Iterations(30);
BENCHMARK_CAPTURE(sight_lines, 100k, "`segment_clear`, 100,000 rocks", 100'000)->Iterations(30);

std::size_t heap_bytes() {
    const auto heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/// The heap that an index holds after an update, and its own size, for each rock.
template <class Index>
double bytes_per_rock(Index index, const Belt& belt) {
    const std::size_t before = heap_bytes();
    index.update(belt.rocks);
    return static_cast<double>(heap_bytes() - before + sizeof(index)) / static_cast<double>(belt.rocks.size());
}

void index_memory(benchmark::State& state) {
    double boxes = 0;
    double rocks = 0;
    for (std::size_t count = 1000; count < 200'000; count += count / 4) {
        const Belt belt({.rocks = count, .bullets = 0});
        boxes = std::max(boxes, bytes_per_rock(thwack::BoxIndex{}, belt));
        rocks = std::max(rocks, bytes_per_rock(thwack::RockIndex{{.follow_motion = true}}, belt));
    }
    bench::report(state, {"`BoxIndex` memory, the most from 1,000 to 200,000 rocks", boxes, 500, "bytes a rock"});
    bench::report(state, {"`RockIndex` memory with `follow_motion`, likewise", rocks, 500, "bytes a rock"});
}
BENCH_ROW(index_memory, 1);

/// A frame with one bullet for every five rocks, at two sizes.
void index_scaling(benchmark::State& state) {
    const auto cost = [](std::size_t rocks) {
        Belt belt({.rocks = rocks, .bullets = rocks / 5});
        thwack::BoxIndex index;
        Contender ours{"thwack", [&](Outcomes& outcomes) { thwack_frame(index, belt, outcomes); }, Outcomes(rocks / 5)};
        for (int frame = 0; frame < frames; ++frame) {
            ours.run();
            belt.move_rocks();
            belt.move_bullets(ours.outcomes);
        }
        return std::pair(ours.mean() / static_cast<double>(rocks), bytes_per_rock(thwack::BoxIndex{}, belt));
    };
    const auto [time, bytes] = cost(100'000);
    const auto [big_time, big_bytes] = cost(1'000'000);
    bench::report(state, {"Index, time a rock at 1,000,000 over that at 100,000", big_time / time, 2, "×"});
    bench::report(state, {"Index, memory a rock, likewise", big_bytes / bytes, 2, "×"});
}
BENCH_ROW(index_scaling, 1);

} // namespace
