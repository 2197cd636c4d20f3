// Sight lines among still boxes, beside Embree: many at once, and one at a time.
#include "bench/support/race.hpp"

#include "thwack/index/shape_index.hpp"

#include <algorithm>

namespace {

using bench::Hits;
using bench::Layout;
using bench::Path;
using bench::World;
using bench::WorldSpec;

enum class Call { for_each_blocked, segment_clear };

class Watcher final : public bench::Player {
public:
    Watcher(const World& world, Call call) : call_(call) {
        index_.update(world.rocks);
        blocked_.reserve(world.paths.size());
    }

    void play(const World& world) override {
        blocked_.clear();
        auto note = [this](std::size_t line) { blocked_.push_back({static_cast<std::uint32_t>(line)}); };
        if (call_ == Call::for_each_blocked) {
            index_.for_each_blocked(world.paths, note);
            return;
        }
        for (std::size_t i = 0; i < world.paths.size(); ++i) {
            if (!index_.segment_clear({world.paths[i].from, world.paths[i].to})) note(i);
        }
    }

    [[nodiscard]] Hits hits() const override { return blocked_; }

    /// A line that starts in no box, so that quads give the same answer as solids. In a belt it joins two random points
    /// in the open. In a level it is 50 long.
    [[nodiscard]] Path new_line(World& world) const {
        const auto is_open = [this](const glm::vec3& point) { return index_.segment_clear({point, point}); };
        for (;;) {
            const bool level = world.spec().layout == Layout::level;
            const Path line = level ? world.random_path(50) : Path{world.somewhere(), world.somewhere()};
            if (is_open(line.from) && is_open(line.to)) return line;
        }
    }

private:
    Call call_;
    thwack::BoxIndex index_;
    Hits blocked_;
};

void sight_lines(benchmark::State& state, Call call, const std::string& job, const WorldSpec& spec, double target) {
    constexpr int rounds = 31;
    World world(spec);
    Watcher ours(world, call);

    // Each round draws its lines from a stock that is made beforehand, so that neither side's caches are warmed.
    std::vector<Path> stock(10 * spec.bullets);
    std::generate(stock.begin(), stock.end(), [&] { return ours.new_line(world); });
    test::Dice dice(2);
    const auto draw_lines = [&](World& stage, const Hits& /*hits*/) {
        for (Path& line : stage.paths) line = stock[dice.below(stock.size())];
    };
    draw_lines(world, {});

    const bench::Round round{.sight_lines = true, .prepare = draw_lines};
    const bench::NamedPeer embree = bench::fastest_embree(world, round);
    const auto times = bench::race(state, world, round, rounds, ours, embree);
    if (!times) return;
    bench::report(state, {job, embree.name, target, static_cast<double>(spec.bullets), bench::Average::median}, *times);
}

void blocked(benchmark::State& state, const std::string& job, const WorldSpec& spec, double target) {
    sight_lines(state, Call::for_each_blocked, "`for_each_blocked`, " + job, spec, target);
}
BENCH_CASE(blocked, 1k, "1,000 rocks", {.rocks = 1000}, 1.5);
BENCH_CASE(blocked, 100k, "100,000 rocks", {.rocks = 100'000}, 3);
BENCH_CASE(blocked, level_1k, "a level of 1,000 boxes", {Layout::level, 1000}, bench::by_flags(1.5, 1));
BENCH_CASE(blocked, level_10k, "a level of 10,000 boxes", {Layout::level, 10'000}, bench::by_flags(1.5, 1));

void clear(benchmark::State& state, const std::string& job, const WorldSpec& spec) {
    sight_lines(state, Call::segment_clear, "`segment_clear`, " + job, spec, 0.8);
}
BENCH_CASE(clear, 1k, "1,000 rocks", {.rocks = 1000});
BENCH_CASE(clear, 100k, "100,000 rocks", {.rocks = 100'000});
BENCH_CASE(clear, level_1k, "a level of 1,000 boxes", {Layout::level, 1000});
BENCH_CASE(clear, level_10k, "a level of 10,000 boxes", {Layout::level, 10'000});

} // namespace
