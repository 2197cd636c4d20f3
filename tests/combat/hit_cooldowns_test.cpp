#include "support/test.hpp"
#include "thwack/combat/hit_cooldowns.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace hit_cooldowns_test {

using thwack::HitCooldowns;

TEST_CASE("a pair cools for its cooldown, and no other pair does", "[combat]") {
    HitCooldowns pierced{0.5};
    CHECK(pierced.try_hit(1, 2, 10));
    CHECK_FALSE(pierced.try_hit(1, 2, 10));
    CHECK(pierced.try_hit(2, 1, 10));
    CHECK(pierced.try_hit(1, 3, 10.25F));
    CHECK(pierced.is_cooling(1, 2, 10.499));
    CHECK_FALSE(pierced.try_hit(1, 2, 10.499));
    CHECK_FALSE(pierced.is_cooling(1, 2, 10.5));
    CHECK(pierced.try_hit(1, 2, 10.5));
    REQUIRE(pierced.size() == 2);
    CHECK(pierced[0] == thwack::PairCooldown{1, 3, 10.25});
}

TEST_CASE("a cooldown of 0.18 s is nine ticks at 50 Hz", "[combat]") {
    HitCooldowns aura{0.18F};
    double now = 0;
    for (int tick = 0; tick < 1000; ++tick, now += 0.02) REQUIRE(aura.try_hit(0, 0, now) == (tick % 9 == 0));
}

TEST_CASE("cooldowns take any kind of id", "[combat]") {
    enum class Handle : std::uint8_t { seven = 7 };
    HitCooldowns cooldowns{1};
    CHECK(cooldowns.try_hit(Handle::seven, &cooldowns, 0));
    CHECK_FALSE(cooldowns.try_hit(thwack::Id{7}, thwack::Id{&cooldowns}, 0));
}

TEST_CASE("no cooldown allows every hit, and an invalid one or an invalid time allows none", "[combat]") {
    HitCooldowns none;
    CHECK((none.try_hit(1, 2, 0) && none.try_hit(1, 2, 0) && !why_invalid(none)));
    CHECK(why_invalid(HitCooldowns{-1}) == "cooldown is negative");
    CHECK_FALSE(HitCooldowns{-1}.try_hit(1, 2, 0));

    HitCooldowns cooldowns{1};
    REQUIRE(cooldowns.try_hit(1, 2, -5));
    const HitCooldowns before = cooldowns;
    for (const double bad : {test::nan<double>, test::infinity<double>, -1e39}) {
        CHECK(why_invalid(HitCooldowns{bad}) == "cooldown is NaN, infinite or beyond 3.4e38");
        CHECK_FALSE(HitCooldowns{bad}.try_hit(1, 2, 0));
        CHECK_FALSE(cooldowns.try_hit(3, 4, bad));
        CHECK(cooldowns.is_cooling(3, 4, bad));
        cooldowns.record({3, 4, bad});
        CHECK(cooldowns == before);
    }
}

TEST_CASE("0 is an id to cooldowns, and no_id is invalid", "[combat]") {
    HitCooldowns cooldowns{1};
    CHECK_FALSE(cooldowns.try_hit(thwack::no_id, 0, 0));
    CHECK_FALSE(cooldowns.try_hit(0, -1, 0));
    CHECK(cooldowns.is_cooling(0, nullptr, 0));
    cooldowns.record({0, thwack::no_id, 0});
    CHECK(cooldowns.empty());
    CHECK((cooldowns.try_hit(0, 0, 0) && !cooldowns.try_hit(0, 0, 0)));
}

TEST_CASE("with a cooldown of forever, a pair hits once until its attacker is forgotten", "[combat]") {
    HitCooldowns struck{thwack::forever};
    CHECK_FALSE(why_invalid(struck));
    for (int pair = 0; pair < 300; ++pair) REQUIRE(struck.try_hit(pair % 3, pair / 3, pair));
    for (int pair = 0; pair < 300; ++pair) REQUIRE_FALSE(struck.try_hit(pair % 3, pair / 3, 1e30));
    struck.forget(1);
    CHECK(struck.size() == 200);
    for (int pair = 0; pair < 300; ++pair) REQUIRE(struck.try_hit(pair % 3, pair / 3, 300) == (pair % 3 == 1));
    struck.clear();
    CHECK(struck.try_hit(0, 0, 0));
}

TEST_CASE("a clock that runs backward keeps the rule, and does not fill the memory", "[combat]") {
    HitCooldowns cooldowns{0.5};
    for (int target = 0; target < 20; ++target) REQUIRE(cooldowns.try_hit(0, target, 1000));
    for (int tick = 0; tick < 5000; ++tick) {
        REQUIRE(cooldowns.try_hit(1, tick, tick * 0.125));
        REQUIRE(cooldowns.size() <= 50);
    }
    CHECK_FALSE(cooldowns.try_hit(0, 7, 700));
    CHECK(cooldowns.try_hit(2, 2, 700));
    CHECK(cooldowns.try_hit(2, 2, 700.5));
    cooldowns.clear();
    CHECK(cooldowns.try_hit(0, 7, 0));
}

TEST_CASE("cooldowns that were moved from are empty, and may be used again", "[combat]") {
    HitCooldowns first{1};
    REQUIRE(first.try_hit(1, 2, 0));
    const HitCooldowns second = std::move(first);
    CHECK(second.is_cooling(1, 2, 0));
    CHECK(first.try_hit(1, 2, 0)); // NOLINT(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
    CHECK(first == second);
}

TEST_CASE("cooldowns answer as a map that forgets nothing, and hold only what is cooling", "[combat][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(10, 1000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const int wait = 1 + static_cast<int>(dice.below(40));
        const std::size_t ids = 2 + dice.below(30);
        const std::size_t shift = dice.below(59);
        HitCooldowns cooldowns{wait / 64.0};
        std::map<std::pair<std::uint64_t, std::uint64_t>, int> last_hits;
        for (int call = 0, tick = 0; call < 2000; ++call) {
            if (dice.one_in(10)) tick += dice.one_in(50) ? 100 : 1;
            const std::pair<std::uint64_t, std::uint64_t> pair{dice.below(ids),
                                                               std::uint64_t{dice.below(ids)} << shift};
            int& last_hit = last_hits.try_emplace(pair, -wait).first->second;
            const bool ready = tick - last_hit >= wait;
            if (ready) last_hit = tick;
            REQUIRE(cooldowns.try_hit(pair.first, pair.second, tick / 64.0) == ready);
            if (call % 50 != 0) continue;
            const auto cooling = [&](const auto& entry) { return tick - entry.second < wait; };
            REQUIRE(std::cmp_equal(cooldowns.size(), std::count_if(last_hits.begin(), last_hits.end(), cooling)));
        }
    }
}

TEST_CASE("restored cooldowns replay alike, even when the clock jumps about", "[combat][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(10, 1000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        HitCooldowns original{0.5};
        HitCooldowns restored{0.5};
        restored.reserve(1000);
        for (int call = 0; call < 1000; ++call) {
            if (dice.one_in(100)) {
                restored.clear();
                for (const thwack::PairCooldown& hit : original) restored.record(hit);
            }
            const double now = call * 0.01 + dice.between(-0.4, 0.4);
            const std::size_t target = dice.below(60);
            const bool ready = !original.is_cooling(0, target, now);
            REQUIRE(original.try_hit(0, target, now) == ready);
            REQUIRE(restored.try_hit(0, target, now) == ready);
            REQUIRE(original == restored);
        }
        CHECK(original != HitCooldowns{0.5});
    }
}

} // namespace hit_cooldowns_test
