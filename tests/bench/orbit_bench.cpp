// The wedge and strike, beside the spec's formula. The blades turn and the ship circles from round to round, so
// neither side's branches can be learned by heart.
#include "bench/duel.hpp"
#include "support/dice.hpp"
#include "support/spec_wedge.hpp"
#include "thwack/orbit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <numeric>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace {

struct Enemy {
    glm::vec2 position;
    float radius;
    std::uint32_t id;
    glm::vec2 velocity{0, 0};
    float hp = 100;
    bool alive = true;
};
static_assert(sizeof(Enemy) == 32);

constexpr std::size_t crowd_size = 10'000;
constexpr double tick_length = 1.0 / 60;

/// Evenly over a disc, in no order, with ids in no order.
std::vector<Enemy> make_crowd(double spread, std::size_t count = crowd_size) {
    test::Dice dice(1);
    std::vector<Enemy> enemies;
    for (std::uint32_t id = 0; id < count; ++id) {
        const double distance = spread * std::sqrt(dice.between(0, 1));
        enemies.push_back(
            {test::polar<float>(dice.between(0, 2 * std::numbers::pi), distance), dice.between<float>(4, 16), id});
        std::swap(enemies.back().id, enemies[dice.below(enemies.size())].id);
    }
    return enemies;
}

thwack::OrbitWeapon timed(thwack::OrbitWeapon weapon, thwack::Timing timing) {
    weapon.timing = timing;
    return weapon;
}

/// The spec's formula, with its distance check first and no square root until that is passed.
bool by_formula(const thwack::Wedge& wedge, const Enemy& enemy) {
    constexpr float turn = 2 * std::numbers::pi_v<float>;
    const glm::vec2 offset = enemy.position - wedge.pivot;
    const float squared = offset.x * offset.x + offset.y * offset.y;
    if (squared > (wedge.reach + enemy.radius) * (wedge.reach + enemy.radius)) return false;
    const float tolerance = std::asin(std::min(1.0F, (enemy.radius + wedge.blade_size) / std::sqrt(squared)));
    float past_start = std::fmod(std::atan2(offset.y, offset.x) - wedge.start + tolerance, turn);
    if (past_start < 0) past_start += turn;
    return past_start <= wedge.sweep + 2 * tolerance;
}

/// A swing that is fired again and again, and both sides' hits in its latest tick.
class Bout {
public:
    using Hit = std::pair<std::size_t, int>; ///< An enemy's index, and a blade.

    Bout(const thwack::OrbitWeapon& weapon, double reaches)
        : enemies(make_crowd(reaches * thwack::hit_reach<double>(weapon.orbit_radius, weapon.blade_size))),
          weapon_(weapon), excused_(crowd_size) {
        ours.reserve(8 * crowd_size);
        theirs.reserve(8 * crowd_size);
    }

    /// Moves the ship, and says whether a new swing has begun.
    bool next_round() {
        ours.clear();
        theirs.clear();
        ++round_;
        ship = test::polar<float>(round_ * 0.05, 10);
        if (!thwack::is_finished(swing)) return false;
        thwack::refire(swing, weapon_, 20, round_);
        excused_.assign(crowd_size, false);
        lead_.assign(crowd_size, 0);
        return true;
    }

    /// The lists must be equal, but for an enemy that has been within rounding of a wedge's edge in this swing.
    bool agree() {
        std::sort(theirs.begin(), theirs.end());
        std::vector<Hit> disputed;
        std::set_symmetric_difference(ours.begin(), ours.end(), theirs.begin(), theirs.end(),
                                      std::back_inserter(disputed));
        return !ours.empty() && std::all_of(disputed.begin(), disputed.end(), [&](const Hit& hit) {
            const thwack::Wedge wedge = thwack::blade_wedge(swing, ship, hit.second);
            const thwack::Circle enemy{enemies[hit.first].position, enemies[hit.first].radius};
            if (test::spec_hits(wedge, enemy, 3e-6L) != test::spec_hits(wedge, enemy, -3e-6L))
                excused_[hit.first] = true;
            return excused_[hit.first];
        });
    }

    /// A continuous hit that repeats may come a tick before the formula's, so the lists differ. But the enemies are
    /// few that either side has hit more often than the other in this swing, by more than one.
    bool roughly_agree() {
        for (const Hit& hit : ours) ++lead_[hit.first];
        for (const Hit& hit : theirs) --lead_[hit.first];
        const auto disputed = std::count_if(lead_.begin(), lead_.end(), [](int lead) { return std::abs(lead) > 1; });
        return !ours.empty() && std::cmp_less(disputed, crowd_size / 20);
    }

    std::vector<Enemy> enemies;
    thwack::Swing swing;
    glm::vec2 ship{0, 0};
    std::vector<Hit> ours, theirs;

private:
    thwack::OrbitWeapon weapon_;
    std::vector<bool> excused_;
    std::vector<int> lead_;
    int round_ = 0;
};

void wedge_row(benchmark::State& state, const char* job, double reaches, double target) {
    Bout bout(thwack::weapons::sweep, reaches);
    thwack::Wedge wedge;
    const auto note = [&](std::vector<Bout::Hit>& hits, const Enemy& enemy) {
        hits.emplace_back(static_cast<std::size_t>(&enemy - bout.enemies.data()), 0);
    };
    bench::duel(
        state, {.job = job, .peer = "the spec's formula", .target = target},
        [&] {
            return thwack::for_each_in_wedge(wedge, bout.enemies, [&](const Enemy& enemy) { note(bout.ours, enemy); });
        },
        [&] {
            for (const Enemy& enemy : bout.enemies) {
                if (enemy.alive && by_formula(wedge, enemy)) note(bout.theirs, enemy);
            }
            return bout.theirs.size();
        },
        [&] {
            bout.next_round();
            thwack::advance(bout.swing, tick_length);
            wedge = thwack::blade_wedge(bout.swing, bout.ship, 0);
        },
        [&](std::size_t, std::size_t) { return bout.agree(); });
}

void wedge_dense(benchmark::State& state) {
    wedge_row(state, "for_each_in_wedge, 10,000 enemies within 1.2 reaches", 1.2, 20);
}
BENCH_ROW(wedge_dense, 1230);

void wedge_sparse(benchmark::State& state) {
    wedge_row(state, "for_each_in_wedge, 10,000 enemies within 5 reaches", 5, 3);
}
BENCH_ROW(wedge_sparse, 1230);

/// thwack's time includes `advance`, which drops old cooldowns. The peer is handed its wedges.
void strike_row(benchmark::State& state, const char* job, thwack::Timing timing, double target) {
    Bout bout(timed(thwack::weapons::fire_ring, timing), 1.2);
    std::vector<std::unordered_map<std::uint32_t, double>> last_hits(8);
    for (auto& map : last_hits) map.reserve(crowd_size);
    std::vector<thwack::Wedge> wedges(8);
    thwack::Swing ahead;

    const auto with_thwack = [&] {
        thwack::advance(bout.swing, tick_length);
        return thwack::strike(bout.swing, bout.ship, bout.enemies,
                              [&](const thwack::BladeHit& hit) { bout.ours.emplace_back(hit.index, hit.blade); });
    };
    const auto with_formula = [&] {
        for (std::size_t blade = 0; blade < wedges.size(); ++blade) {
            for (std::size_t i = 0; i < bout.enemies.size(); ++i) {
                const Enemy& enemy = bout.enemies[i];
                if (!enemy.alive || !by_formula(wedges[blade], enemy)) continue;
                double& last_hit = last_hits[blade].try_emplace(enemy.id, -1).first->second;
                if (ahead.age - last_hit < 0.18) continue;
                last_hit = ahead.age;
                bout.theirs.emplace_back(i, static_cast<int>(blade));
            }
        }
        return bout.theirs.size();
    };
    const auto prepare = [&] {
        if (bout.next_round()) {
            for (auto& map : last_hits) map.clear();
            ahead = bout.swing;
        }
        thwack::advance(ahead, tick_length);
        for (std::size_t k = 0; k < wedges.size(); ++k) wedges[k] = thwack::blade_wedge(ahead, bout.ship, k);
    };
    const auto agree = [&](std::size_t, std::size_t) {
        return timing == thwack::Timing::per_tick ? bout.agree() : bout.roughly_agree();
    };
    bench::duel(state, {.job = job, .peer = "the spec's formula and hash maps", .target = target}, with_thwack,
                with_formula, prepare, agree);
}

void strike_dense(benchmark::State& state) {
    strike_row(state, "strike, 8 blades, 10,000 enemies within 1.2 reaches", thwack::Timing::continuous, 12);
}
BENCH_ROW(strike_dense, 297);

void strike_dense_per_tick(benchmark::State& state) {
    strike_row(state, "Per-tick strike, 8 blades, 10,000 enemies within 1.2 reaches", thwack::Timing::per_tick, 20);
}
BENCH_ROW(strike_dense_per_tick, 297);

/// The same crowd as 1,000 lists and as one. Both times include `advance`.
void short_lists_row(benchmark::State& state, const char* job, const thwack::OrbitWeapon& weapon, double limit) {
    Bout bout(weapon, 1.2);
    thwack::Swing whole;
    const auto tick = [&](thwack::Swing& swing, std::size_t length, std::vector<Bout::Hit>& hits) {
        thwack::advance(swing, tick_length);
        for (std::size_t first = 0; first < crowd_size; first += length) {
            thwack::strike(swing, bout.ship, std::span(bout.enemies).subspan(first, length),
                           [&](const thwack::BladeHit& hit) { hits.emplace_back(first + hit.index, hit.blade); });
        }
        return hits.size();
    };
    std::vector<double> as_many;
    std::vector<double> as_one;
    for ([[maybe_unused]] auto round : state) {
        if (bout.next_round()) whole = bout.swing;
        bench::timed(as_many, [&] { return tick(bout.swing, 10, bout.ours); });
        bench::timed(as_one, [&] { return tick(whole, crowd_size, bout.theirs); });
        if (bout.ours != bout.theirs) return bench::fail(state, std::string(job) + ": the hits differ");
    }
    const double ratio = std::reduce(as_many.begin(), as_many.end()) / std::reduce(as_one.begin(), as_one.end());
    bench::report(state, bench::Bound{.job = job, .value = ratio, .limit = limit, .unit = "times one list"});
}

void strike_short_lists(benchmark::State& state) {
    short_lists_row(state, "strike, 1 blade, 1,000 lists of 10 enemies", thwack::weapons::sweep, 10);
}
BENCH_ROW(strike_short_lists, 369);

void strike_short_lists_ring(benchmark::State& state) {
    short_lists_row(state, "strike, 8 blades, 1,000 lists of 10 enemies", thwack::weapons::fire_ring, 5);
}
BENCH_ROW(strike_short_lists_ring, 297);

/// One weapon under each timing, on a crowd that flies to and fro at up to 140 units a second. Both times include
/// `advance`, and both sides meet the crowd in the cache. The timings differ in their hits, but not by much in number.
void strike_continuous(benchmark::State& state, const char* name, const thwack::OrbitWeapon& weapon) {
    const double reach = static_cast<double>(thwack::blade_wedge(thwack::fire(weapon), {0, 0}, 0).reach);
    std::vector<Enemy> enemies = make_crowd(5 * reach, 100'000);
    test::Dice dice(2);
    for (Enemy& enemy : enemies) enemy.velocity = dice.in_square<float>(100);

    struct Side {
        thwack::OrbitWeapon weapon;
        thwack::Swing swing{};
        std::vector<double> seconds{};
        double hits = 0;
    };
    std::array sides{Side{weapon}, Side{weapon}};
    auto& [per_tick, continuous] = sides;
    per_tick.weapon.timing = thwack::Timing::per_tick;
    continuous.weapon.timing = thwack::Timing::continuous;
    for ([[maybe_unused]] auto once : state) {
        for (std::size_t round = 0; round < 246; ++round) {
            for (Enemy& enemy : enemies) {
                if (round % 30 == 0) enemy.velocity = -enemy.velocity;
                enemy.position += enemy.velocity * static_cast<float>(tick_length);
            }
            for (const std::size_t turn : {round, round + 1}) {
                Side& side = sides[turn % 2];
                if (thwack::is_finished(side.swing)) thwack::refire(side.swing, side.weapon, 20, round);
                bench::timed(side.seconds, [&] {
                    thwack::advance(side.swing, tick_length);
                    thwack::strike(side.swing, {0, 0}, enemies, [&](const thwack::BladeHit&) { ++side.hits; });
                });
            }
        }
    }
    const std::string job = std::string("Continuous strike, ") + name + ", 100,000 enemies within 5 reaches";
    if (std::abs(continuous.hits - per_tick.hits) >= 0.1 * per_tick.hits)
        return bench::fail(state, job + ": the hits differ");
    const auto total = [](const Side& side) { return std::reduce(side.seconds.begin(), side.seconds.end()); };
    bench::report(state, bench::Bound{.job = job,
                                      .value = total(continuous) / total(per_tick),
                                      .limit = 2,
                                      .unit = "times per-tick timing"});
}
BENCH_CASE(strike_continuous, spoke, "1 spoke", thwack::weapons::sweep);
BENCH_CASE(strike_continuous, spokes, "8 spokes", thwack::weapons::fire_ring);
BENCH_CASE(strike_continuous, orbs, "6 orbs", thwack::weapons::orbit_ring);
BENCH_CASE(strike_continuous, shield, "1 shield", thwack::weapons::shield_arc);

/// The same crowd through a projection that captures, and as a plain array.
void strike_projected(benchmark::State& state) {
    const char* const job = "strike, 8 blades, 10,000 enemies through a projection";
    Bout bout(thwack::weapons::fire_ring, 1.2);
    std::vector<std::uint32_t> handles(crowd_size);
    std::iota(handles.begin(), handles.end(), 0);
    const auto look_up = [&](std::uint32_t handle) { return &bout.enemies[handle]; };
    thwack::Swing plain;
    const auto tick = [&](thwack::Swing& swing, std::vector<Bout::Hit>& hits, auto& range, auto projection) {
        thwack::advance(swing, tick_length);
        const auto note = [&](const thwack::BladeHit& hit) { hits.emplace_back(hit.index, hit.blade); };
        return thwack::strike(swing, bout.ship, range, note, projection);
    };
    std::vector<double> projected;
    std::vector<double> direct;
    for ([[maybe_unused]] auto round : state) {
        if (bout.next_round()) plain = bout.swing;
        bench::timed(projected, [&] { return tick(bout.swing, bout.ours, handles, look_up); });
        bench::timed(direct, [&] { return tick(plain, bout.theirs, bout.enemies, std::identity{}); });
        if (bout.ours != bout.theirs) return bench::fail(state, std::string(job) + ": the hits differ");
    }
    const double ratio = std::reduce(projected.begin(), projected.end()) / std::reduce(direct.begin(), direct.end());
    bench::report(state, bench::Bound{.job = job, .value = ratio, .limit = 1.3, .unit = "times a plain array"});
}
BENCH_ROW(strike_projected, 297);

} // namespace
