// sample_field beside the sampler that a game would write, and how its cost grows.

#include "bench/duel.hpp"
#include "support/dice.hpp"
#include "thwack/field.hpp"

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <unordered_map>

namespace {

thwack::FieldSpec even_field(std::int64_t count) {
    return {.count = count, .spacing = thwack::Spacing::radius, .growth = thwack::Growth::volume};
}

/// The spec's method in float: trigonometry for each dart, and a hash of cells as wide as the longest conflict.
/// It draws the same numbers as thwack, so the two keep the same rocks but for rounding.
class DartThrower {
public:
    explicit DartThrower(const thwack::FieldSpec& spec)
        : spec_(spec), thickness_(thwack::shell_thickness(spec)), per_cell_(1 / (2 * spec.max_radius + spec.gap)) {
        cells_.reserve(static_cast<std::size_t>(spec.count));
    }

    std::vector<thwack::FieldRock> run() {
        std::vector<thwack::FieldRock> rocks;
        rocks.reserve(static_cast<std::size_t>(spec_.count));
        test::Dice seeds(spec_.seed);
        for (std::uint32_t slot = 0; slot < spec_.count; ++slot) {
            test::Dice dice(seeds.bits());
            const float u = fraction(dice);
            const float radius = spec_.min_radius + u * u * (spec_.max_radius - spec_.min_radius);
            const test::Dice looks = dice;
            for (int skipped = 0; skipped < 9; ++skipped) dice.bits();

            for (int attempt = 0; attempt < spec_.max_attempts; ++attempt) {
                glm::vec3 point = direction(dice);
                point *= spec_.shell_inner + fraction(dice) * thickness_;
                point.y *= spec_.vertical_squash;
                if (is_crowded(point, radius)) continue;
                cells_[key(cell_of(point))].push_back({point, radius});
                rocks.push_back(rock(looks, point, radius, slot));
                break;
            }
        }
        return rocks;
    }

private:
    static constexpr float turn = 2 * std::numbers::pi_v<float>;

    static float fraction(test::Dice& dice) { return static_cast<float>(dice.bits() >> 40U) * 0x1p-24F; }

    static glm::vec3 direction(test::Dice& dice) {
        const float polar = std::acos(2 * fraction(dice) - 1);
        const float azimuth = turn * fraction(dice);
        return {std::sin(polar) * std::cos(azimuth), std::cos(polar), std::sin(polar) * std::sin(azimuth)};
    }

    static std::uint64_t key(const glm::ivec3& cell) {
        const auto part = [](std::int64_t index) { return static_cast<std::uint64_t>(index + (1 << 20)); };
        return part(cell.x) << 42U | part(cell.y) << 21U | part(cell.z);
    }

    [[nodiscard]] glm::ivec3 cell_of(const glm::vec3& point) const {
        return {std::floor(point.x * per_cell_), std::floor(point.y * per_cell_), std::floor(point.z * per_cell_)};
    }

    [[nodiscard]] bool is_crowded(const glm::vec3& point, float radius) const {
        const glm::ivec3 own = cell_of(point);
        for (int neighbour = 0; neighbour < 27; ++neighbour) {
            const auto cell = cells_.find(key(own + glm::ivec3(neighbour / 9, neighbour / 3 % 3, neighbour % 3) - 1));
            if (cell == cells_.end()) continue;
            for (const thwack::Sphere& other : cell->second) {
                const glm::vec3 d = other.center - point;
                const float least = other.radius + radius + spec_.gap;
                if (d.x * d.x + d.y * d.y + d.z * d.z < least * least) return true;
            }
        }
        return false;
    }

    [[nodiscard]] thwack::FieldRock rock(test::Dice dice, const glm::vec3& point, float radius,
                                         std::uint32_t slot) const {
        thwack::FieldRock made{.position = point, .mesh_seed = static_cast<std::uint32_t>(dice.bits() >> 32U)};
        made.slot = slot;
        made.asteroid = thwack::make_asteroid(radius, radius * thwack::asteroid_stretch(made.mesh_seed));
        const float share = fraction(dice);
        const float first = turn * fraction(dice);
        const float second = turn * fraction(dice);
        made.orientation.x = std::sqrt(1 - share) * std::sin(first);
        made.orientation.y = std::sqrt(1 - share) * std::cos(first);
        made.orientation.z = std::sqrt(share) * std::sin(second);
        made.orientation.w = std::sqrt(share) * std::cos(second);
        const float heading = turn * fraction(dice);
        made.velocity = glm::vec3(std::cos(heading), 0, std::sin(heading)) * (spec_.drift_speed * fraction(dice));
        made.spin = direction(dice);
        made.spin *= spec_.spin_speed * fraction(dice);
        return made;
    }

    const thwack::FieldSpec& spec_;
    float thickness_;
    float per_cell_;
    std::unordered_map<std::uint64_t, std::vector<thwack::Sphere>> cells_;
};

/// Whether 99 in 100 of each side's rocks are the other's too. A dart that rounds the other way moves a few more.
bool mostly_the_same(const std::vector<thwack::FieldRock>& ours, const std::vector<thwack::FieldRock>& theirs) {
    std::size_t same = 0;
    auto other = theirs.begin();
    for (const thwack::FieldRock& rock : ours) {
        while (other != theirs.end() && other->slot < rock.slot) ++other;
        if (other != theirs.end() && thwack::detail::length(other->position - rock.position) < 1) ++same;
    }
    return 100 * same >= 99 * std::max(ours.size(), theirs.size());
}

void field_against_darts(benchmark::State& state) {
    thwack::FieldSpec spec = even_field(state.range(0));
    const bool large = spec.count > 1000;
    bench::duel(
        state,
        {.job = std::string("sample_field, ") + (large ? "100,000" : "1,000") + " slots",
         .peer = "darts and an unordered_map",
         .target = large ? 10.0 : 4.0,
         .average = bench::Average::median},
        [&] { return thwack::sample_field(spec).value().rocks; }, [&] { return DartThrower(spec).run(); },
        [&] { ++spec.seed; }, mostly_the_same);
}
BENCH_ROW(field_against_darts, 41)->Arg(1000);
BENCH_ROW(field_against_darts, 3)->Arg(100'000);

struct Cost {
    double seconds; ///< A slot's share of the median time.
    double bytes;   ///< A slot's share of the heap at the end, while the sampler's tables still exist.
};

Cost cost_of(thwack::FieldSpec spec, std::size_t rounds) {
    const auto heap = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
    const double before = heap();
    double bytes = 0;
    spec.on_progress = [&](std::int64_t done) { bytes = done == spec.count ? heap() - before : 0; };
    std::vector<double> seconds;
    for (; seconds.size() < rounds; ++spec.seed) {
        bench::timed(seconds, [&] { return thwack::sample_field(spec)->rocks.size(); });
    }
    std::sort(seconds.begin(), seconds.end());
    return {seconds[rounds / 2] / static_cast<double>(spec.count), bytes / static_cast<double>(spec.count)};
}

void field_by_default(benchmark::State& state) {
    const double milliseconds = cost_of({.count = 1000}, 41).seconds * 1000 * 1e3;
    bench::report(state, {"sample_field, 1,000 slots, default spacing", milliseconds, 5, "ms"});
}
BENCH_ROW(field_by_default, 1);

void field_growth(benchmark::State& state) {
    const bool even = state.range(0) != 0;
    const auto spec = [&](std::int64_t count) { return even ? even_field(count) : thwack::FieldSpec{.count = count}; };
    const Cost base = cost_of(spec(100'000), 3);
    const Cost large = cost_of(spec(1'000'000), 1);
    const std::string job = std::string("sample_field, 1,000,000 over 100,000, ") + (even ? "radius" : "default");
    bench::report(state, {job + " spacing: time a slot", large.seconds / base.seconds, 2, "times"});
    bench::report(state, {job + " spacing: memory a slot", large.bytes / base.bytes, 2, "times"});
}
BENCH_ROW(field_growth, 1)->Arg(1)->Arg(0);

/// A field that avoids the rocks of another with the same props, which has already filled the same shell.
thwack::FieldSpec avoiding(thwack::FieldSpec spec) {
    for (const thwack::FieldRock& rock : thwack::sample_field(spec).value().rocks) {
        spec.obstacles.push_back({rock.position, rock.asteroid.half_extents, rock.orientation});
    }
    spec.seed += 1000;
    return spec;
}

void field_obstacles(benchmark::State& state) {
    const thwack::FieldSpec plain{.count = 100'000};
    const thwack::FieldSpec second = avoiding(plain);
    std::vector<double> ratios;
    while (ratios.size() < 5) ratios.push_back(cost_of(second, 1).seconds / cost_of(plain, 1).seconds);
    std::sort(ratios.begin(), ratios.end());
    bench::report(state, {"sample_field, 100,000 avoiding another 100,000, over a plain one", ratios[2], 3, "times"});
}
BENCH_ROW(field_obstacles, 1);

void field_ringed(benchmark::State& state) {
    const thwack::FieldSpec plain{.count = 20'000};
    thwack::FieldSpec ringed = plain;
    test::Dice dice(1);
    while (ringed.exclusions.size() < 5000) {
        ringed.exclusions.push_back({glm::vec3(dice.direction() * 1e6), 1e6F - dice.between<float>(4400, 4800)});
    }
    const double ratio = cost_of(ringed, 5).seconds / cost_of(plain, 5).seconds;
    bench::report(state, {"sample_field, 20,000 ringed by 5,000 huge exclusions, over a plain one", ratio, 2, "times"});
}
BENCH_ROW(field_ringed, 1);

void field_obstacles_growth(benchmark::State& state) {
    const Cost base = cost_of(avoiding({.count = 100'000}), 3);
    const Cost large = cost_of(avoiding({.count = 1'000'000}), 1);
    const std::string job = "sample_field, 1,000,000 over 100,000, each avoiding as many: ";
    bench::report(state, {job + "time a slot", large.seconds / base.seconds, 2, "times"});
    bench::report(state, {job + "memory a slot", large.bytes / base.bytes, 2, "times"});
}
BENCH_ROW(field_obstacles_growth, 1);

} // namespace
