// Orbs, shields and spokes with an inner radius, under every motion.
#include "orbit/blade_oracle.hpp"

#include <set>
#include <tuple>
#include <utility>

namespace blades_test {

using namespace arena;
using namespace thwack;
using test::wide;

TEST_CASE("the presets are one shield and six orbs", "[orbit]") {
    // clang-format off
    CHECK(weapons::shield_arc == OrbitWeapon{50, 2, 0, 0.18F, 20, {{1, 1}}, Timing::continuous, {}, Ramp::none, true, Blade::shield, 40, 2});
    CHECK(weapons::orbit_ring == OrbitWeapon{110, 3, 10, 0.18F, 20, {{1, 6}}, Timing::continuous, {}, Ramp::none, true, Blade::orb});
    // clang-format on
}

TEMPLATE_TEST_CASE("an orb hits what it touches, and nothing inside its orbit", "[orbit]", float, double) {
    using T = TestType;
    Fight<T> fight{.weapon = {100, 1, 5, 9, 20, {{1, 1}}, Timing::continuous, {}, Ramp::none, false, Blade::orb},
                   .length = 3};
    fight.enemies = {{1, {0, 100}, 5}, {2, {0, 50}, 5}, {3, {0, 111}, 5}};
    for (const double hertz : {0.1, 3.0, 60.0}) {
        const auto hits = hits_in(fight, hertz);
        REQUIRE(hits.size() == 1);
        CHECK(hits[0].time == about(1.470755));
        CHECK(close_to(hits[0].spark, {4.99375, 99.75}, 1e-3));
    }
    fight.weapon.timing = Timing::per_tick;
    fight.enemies.push_back({4, {0, 110}, 5});
    const auto hits = hits_in(fight, 1);
    REQUIRE(hits.size() == 2);
    CHECK((hits[0].time == 2 && close_to(hits[0].spark, {0, 100}) && close_to(hits[1].spark, {0, 105})));
}

TEMPLATE_TEST_CASE("a spoke skips an enemy that is wholly inside its inner radius", "[orbit]", float, double) {
    using T = TestType;
    for (const Timing timing : timings) {
        auto swing = fire(BasicOrbitWeapon<T>{.contact_cooldown = 9, .timing = timing, .inner_radius = 60});
        const auto hits = play_out(swing, {{1, {0, 0}}, {2, {0, T(49.9)}}, {3, {0, 50}}, {4, {-220, 0}}}, 0.1);
        REQUIRE(hits.size() == 2);
        CHECK((close_to(hits[0].spark, {0, 60}) && close_to(hits[1].spark, {-190, 0})));
    }
}

template <class T>
long double gap_at(const Fight<T>& fight, const Enemy<T>& enemy, int blade, long double time) {
    const auto [angle, over] = true_angle(fight, blade, time);
    const auto offset = [&](glm::length_t axis) {
        return wide(enemy.position[axis]) - wide(fight.ship.position[axis]) +
               (wide(enemy.velocity[axis]) - wide(fight.ship.velocity[axis])) * time;
    };
    return over ? 1e9L : true_gap(fight.weapon, angle, offset(0), offset(1), wide(enemy.radius));
}

/// More than the tolerance and the rounding of positions, in units.
template <class T>
constexpr long double give = std::is_same_v<T, float> ? 2e-3L : 2e-6L;

TEMPLATE_TEST_CASE("every blade and motion misses no contact and invents none", "[orbit][property]", float, double) {
    using T = TestType;
    const long double sample = 1 / wide(test::trials(1000, 10'000));
    std::array<std::size_t, 3> totals{};
    for (std::uint64_t seed = 0; seed < test::trials(72, 3000); ++seed) {
        CAPTURE(seed);
        const auto fight = random_fight<T>(seed, Timing::continuous, 2);
        const Hits<T> hits = hits_in(fight, test::Dice(~seed).scale(1, 1000), true);
        totals.at(seed % 3) += hits.size();
        for (int pair = 0; pair < 2 * blade_count(fight.weapon, 1); ++pair) {
            const int blade = pair / 2;
            const Enemy<T>& enemy = fight.enemies.at(static_cast<std::size_t>(pair % 2));
            long double ready = 0;
            const auto require_clear_until = [&](long double end) {
                for (long double time = ready; time < end - 1e-9L; time += sample) {
                    if (gap_at(fight, enemy, blade, time) < -give<T>) FAIL("a contact was missed at " << time);
                }
            };
            for (const auto& hit : hits) {
                if (hit.blade != blade || hit.id != enemy.id) continue;
                const long double time = wide(hit.time);
                REQUIRE(time >= ready - 1e-9L);
                REQUIRE(gap_at(fight, enemy, blade, std::max(time - 1e-12L, 0.0L)) <= give<T>);
                require_clear_until(time);
                ready = time + wide(fight.weapon.contact_cooldown);

                if (fight.weapon.blade == Blade::spoke) continue;
                const Vec2<T> spark = hit.spark - at_time(fight.ship, hit.time).position;
                const Vec2<T> into = hit.spark - at_time(enemy, hit.time).position;
                REQUIRE(true_gap(fight.weapon, true_angle(fight, blade, time).first, wide(spark.x), wide(spark.y), 0) <=
                        give<T>);
                REQUIRE(std::hypot(wide(into.x), wide(into.y)) <= wide(enemy.radius) + give<T>);
            }
            require_clear_until(wide(fight.length));
        }
    }
    for (const std::size_t total : totals) CHECK(total > 40);
}

TEMPLATE_TEST_CASE("per-tick hits are what each blade passed over in the tick", "[orbit][property]", float, double) {
    using T = TestType;
    constexpr int samples = 40;
    std::size_t total = 0;
    for (std::uint64_t seed = 0; seed < test::trials(36, 5000); ++seed) {
        CAPTURE(seed);
        auto fight = random_fight<T>(seed, Timing::per_tick, 4);
        fight.weapon.contact_cooldown = 0;
        fight_out(fight, 12, true, [&](const auto& swing, const auto& ship, const auto& enemies, const Hits<T>& hits) {
            total += hits.size();
            for (int blade = 0; blade < swing.blades; ++blade) {
                const long double from = true_angle(fight, blade, wide(swing.previous_age)).first;
                const long double step = (true_angle(fight, blade, wide(swing.age)).first - from) / samples;
                for (const Enemy<T>& enemy : enemies) {
                    const long double x = wide(enemy.position.x) - wide(ship.position.x);
                    const long double y = wide(enemy.position.y) - wide(ship.position.y);
                    long double gap = 1e9L;
                    for (int i = 0; i <= samples; ++i)
                        gap = std::min(gap, true_gap(fight.weapon, from + step * i, x, y, wide(enemy.radius)));
                    const auto is_ours = [&](const auto& hit) { return hit.id == enemy.id && hit.blade == blade; };
                    const bool hit = std::any_of(hits.begin(), hits.end(), is_ours);
                    REQUIRE((hit ? gap <= give<T> + std::abs(step) / 2 * std::hypot(x, y) : gap > -give<T>));
                    if (swing.blade == Blade::spoke) continue;
                    const auto sector = blade_sector(swing, ship, blade);
                    const auto touches = [&](long double more) {
                        const auto radius = static_cast<T>(wide(enemy.radius + swing.blade_size) + more);
                        return overlaps(sector, BasicCircle<T>{enemy.position, radius});
                    };
                    REQUIRE((hit ? touches(give<T>) : !touches(-give<T>)));
                }
            }
        });
    }
    CHECK(total > 500);
}

TEMPLATE_TEST_CASE("every blade and motion hits alike from 3 to 1,000 Hz, and under jitter", "[orbit][property]", float,
                   double) {
    using T = TestType;
    for (std::uint64_t seed = 0; seed < test::trials(48, 10'000); ++seed) {
        const auto fight = random_fight<T>(seed, Timing::continuous, 2);
        const auto sorted_hits = [&](double hertz, bool jitter) {
            std::vector<std::tuple<std::uint64_t, int, double>> hits;
            for (const auto& hit : hits_in(fight, hertz, jitter)) hits.emplace_back(hit.id, hit.blade, hit.time);
            std::sort(hits.begin(), hits.end());
            return hits;
        };
        const auto slowest = sorted_hits(3, false);
        for (const double hertz : {5, 60, 144, 1000}) {
            CAPTURE(seed, hertz);
            const auto hits = sorted_hits(hertz, hertz == 5 || hertz == 144);
            REQUIRE(hits.size() == slowest.size());
            for (std::size_t i = 0; i < hits.size(); ++i) {
                const auto [id, blade, time] = slowest[i];
                REQUIRE((std::get<0>(hits[i]) == id && std::get<1>(hits[i]) == blade));
                REQUIRE(std::get<2>(hits[i]) == about(time, 1e-3));
            }
        }
    }
}

TEMPLATE_TEST_CASE("the prefilter keeps every enemy that a blade touches", "[orbit][property]", float, double) {
    using T = TestType;
    std::size_t total = 0;
    for (std::uint64_t seed = 0; seed < test::trials(24, 5000); ++seed) {
        CAPTURE(seed);
        auto fight = random_fight<T>(seed, Timing::continuous, 130);
        fight.weapon.contact_cooldown = static_cast<T>(forever);
        std::set<std::pair<std::uint64_t, std::size_t>> touched;
        const auto on_tick = [&](const auto& swing, const auto& ship, const Enemies<T>& enemies, const Hits<T>& hits) {
            // The exact search, on every pair of enemy and blade.
            detail::TurningBlades<T> blades(swing, ship.position);
            std::size_t expected = 0;
            for (const Enemy<T>& enemy : enemies) {
                const detail::OrbitMotion path{Vec2<double>(enemy.position) - Vec2<double>(ship.position),
                                               Vec2<double>(enemy.velocity) - Vec2<double>(ship.velocity),
                                               static_cast<double>(enemy.radius)};
                for (std::size_t k = 0; std::cmp_less(k, swing.blades); ++k) {
                    if (blades.first_contact(k, path, 0) <= swing.age && touched.emplace(enemy.id, k).second)
                        ++expected;
                }
            }
            REQUIRE(hits.size() == expected);
            total += expected;
        };
        fight_out(fight, test::Dice(~seed).scale(3, 100), true, on_tick);
    }
    CHECK(total > 1000);
}

TEMPLATE_TEST_CASE("no bullet crosses a shield, however fast or thin", "[orbit][property]", float, double) {
    using T = TestType;
    std::size_t stopped = 0;
    for (std::uint64_t seed = 0; seed < test::trials(30, 20'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        Fight<T> fight{
            .weapon = {50, 2, 0, 9, 0, {{1, 1}}, Timing::continuous, {}, Ramp::none, true, Blade::shield, 40, 2}};
        if (seed % 2 == 1) fight.weapon.inner_radius = 50;
        fight.ship.velocity = dice.in_square<T>(30);

        // Each bullet is a point that is on the shield's rim at a time of its own. For half, that is the end of a tick.
        const double hertz = std::floor(dice.scale(3, 200));
        std::vector<double> deadlines;
        for (std::uint64_t id = 0; id < 70; ++id) {
            const double time = id % 2 == 0 ? dice.between(0, 0.6) : std::ceil(dice.between(0, 0.3) * hertz) / hertz;
            const double bearing = 2 * time + dice.between(-0.98, 0.98);
            const double speed = dice.scale(100, std::is_same_v<T, float> ? 2e4 : 1e7);
            const auto velocity = test::polar<T>(bearing + half_turn + dice.between(-1, 1), speed);
            const auto start = test::polar<T>(bearing, 50) - velocity * static_cast<T>(time);
            fight.enemies.push_back({id, start, 0, velocity + fight.ship.velocity});
            deadlines.push_back(time);
        }
        const Hits<T> hits = hits_in(fight, hertz);
        REQUIRE(hits.size() == deadlines.size());
        for (const auto& hit : hits) REQUIRE(hit.time <= deadlines[hit.index] + 1e-5);
        stopped += hits.size();
    }
    CHECK(stopped > 2000);
}

} // namespace blades_test
