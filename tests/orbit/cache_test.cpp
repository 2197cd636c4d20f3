// What `strike` keeps between calls must never change a hit, whatever the game does to the swing.
#include "orbit/arena.hpp"

#include <span>
#include <utility>
#include <vector>

namespace cache_test {

using namespace arena;
using namespace thwack;

/// A swing as a game would load it, with nothing cached.
template <class T>
BasicSwing<T> restored(const BasicSwing<T>& s) {
    BasicSwing<T> loaded{s.orbit_radius,  s.orbit_speed, s.blade_size, s.contact_cooldown,
                         s.tip_extension, s.timing,      s.blades,     s.aim,
                         s.previous_age,  s.age,         s.dt};
    for (const PairCooldown& hit : s.cooldowns) loaded.cooldowns.record(hit);
    return loaded;
}

/// Makes one edit that a game might.
template <class T>
void edit(BasicSwing<T>& swing, const Enemies<T>& enemies, test::Dice& dice) {
    const std::size_t kind = dice.below(40);
    if (kind == 0) swing.cooldowns.forget(dice.below(3));
    if (kind < 5) swing.aim += 0.01;
    swing.cooldowns.record({dice.below(3), enemies[dice.below(enemies.size())].id, kind < 20 ? swing.age : -1});
}

TEMPLATE_TEST_CASE("many short lists take the hits of one long list", "[orbit]", float, double) {
    using T = TestType;
    test::Dice dice(1);
    const auto enemies = crowd<T>(dice, 200);
    for (const Timing timing : timings) {
        auto whole = fire<T>(timed(weapons::fire_ring, timing), 20, 0);
        auto split = whole;
        while (!is_finished(whole)) {
            advance(whole, 0.05);
            advance(split, 0.05);
            Hits<T> hits;
            for (std::size_t first = 0; first < enemies.size(); first += 10) {
                for (auto hit : hits_on(split, std::span(enemies).subspan(first, 10))) {
                    hit.index += first;
                    hits.push_back(hit);
                }
            }
            REQUIRE(hits == hits_on(whole, enemies));
            REQUIRE(split == whole);
        }
    }
}

TEMPLATE_TEST_CASE("an edited swing strikes as one restored from its members", "[orbit][property]", float, double) {
    using T = TestType;
    std::size_t total = 0;
    for (std::uint64_t seed = 0; seed < test::trials(12, 2000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const auto enemies = crowd<T>(dice, 150);
        auto swing = fire<T>(timed(weapons::fire_ring, timings.at(seed % 2)), 1, 0);
        const bool callback_edits = seed % 4 >= 2;
        for (int call = 0; !is_finished(swing); ++call) {
            if (call % 8 == 0) advance(swing, 0.08);
            for (std::size_t edits = dice.below(4); edits > 0; --edits) edit(swing, enemies, dice);
            const auto list = std::span(enemies).subspan(dice.below(70), dice.one_in(4) ? 80 : 10);

            // In some calls the callback edits the swing too, in the same way on both sides.
            const std::uint64_t callback_seed = dice.bits();
            const auto play = [&](BasicSwing<T>& side) {
                test::Dice callback_dice(callback_seed);
                Hits<T> hits;
                strike(side, {0, 0}, list, [&](const auto& hit) {
                    hits.push_back(hit);
                    if (callback_edits) edit(side, enemies, callback_dice);
                });
                return hits;
            };
            auto loaded = restored(swing);
            REQUIRE(loaded == swing);
            const Hits<T> hits = play(swing);
            REQUIRE(hits == play(loaded));
            REQUIRE(loaded == swing);
            total += hits.size();
        }
    }
    CHECK(total > 1000);
}

TEST_CASE("a callback may start a later enemy's cooldown", "[orbit]") {
    Swing swing = fire(weapons::sweep);
    advance(swing, 0.01);
    const auto shield_the_third = [&](const BladeHit& hit) { swing.cooldowns.record({0, 3, hit.time}); };
    CHECK(strike(swing, {0, 0}, Enemies<float>{{1}, {2}, {3}, {2}}, shield_the_third) == 2);
}

TEST_CASE("a swing that was moved from may be filled again", "[orbit]") {
    Swing swing = fire(weapons::sweep);
    advance(swing, 0.01);
    REQUIRE(hits_on(swing, Enemies<float>{{1}, {2}}).size() == 2);
    const Swing kept = std::move(swing);
    swing.cooldowns = kept.cooldowns; // NOLINT(bugprone-use-after-move)
    CHECK(hits_on(swing, Enemies<float>{{1}, {2}, {3}}).size() == 1);
}

} // namespace cache_test
