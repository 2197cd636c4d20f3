#include "support/test.hpp"
#include "thwack/combat/contacts.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>
#include <vector>

namespace contacts_test {

using thwack::Contacts;
using Pair = std::pair<std::uint64_t, std::uint64_t>;
using Pairs = std::vector<Pair>;

Pairs exits_of(Contacts& contacts) {
    Pairs exits;
    contacts.end_tick([&](std::uint64_t a, std::uint64_t b) { exits.emplace_back(a, b); });
    return exits;
}

TEST_CASE("a pair enters when it first touches, and exits in the first tick that it does not", "[combat]") {
    Contacts contacts;
    CHECK(contacts.touch(1, 2));
    CHECK_FALSE(contacts.touch(1, 2));
    CHECK(exits_of(contacts).empty());
    CHECK_FALSE(contacts.touch(1, 2));
    CHECK(exits_of(contacts).empty());
    CHECK(exits_of(contacts) == Pairs{{1, 2}});
    CHECK(contacts == Contacts{});
    CHECK(contacts.touch(1, 2));
    CHECK(contacts.touch(2, 1));
}

TEST_CASE("0 is an id to contacts, and no_id touches nothing", "[combat]") {
    Contacts contacts;
    CHECK(contacts.touch(0, 0));
    CHECK_FALSE(contacts.touch(0, thwack::no_id));
    CHECK_FALSE(contacts.touch(nullptr, 0));
    CHECK(contacts.size() == 1);
}

TEST_CASE("a callback that stops the exits leaves the rest for the next tick", "[combat]") {
    Contacts contacts;
    for (int id = 0; id < 3; ++id) contacts.touch(id, 9);
    contacts.end_tick();
    contacts.end_tick([](std::uint64_t, std::uint64_t) { return thwack::Reaction::stop; });
    CHECK_FALSE(contacts.touch(2, 9));
    CHECK(exits_of(contacts) == Pairs{{1, 9}});
}

TEST_CASE("an exit's callback may touch, even the pair that is leaving", "[combat]") {
    Contacts contacts;
    contacts.touch(1, 2);
    contacts.end_tick();
    contacts.end_tick([&](std::uint64_t a, std::uint64_t b) {
        for (int id = 0; id < 100; ++id) CHECK(contacts.touch(7, id));
        CHECK(contacts.touch(a, b));
    });
    CHECK(exits_of(contacts).size() == 101);
}

TEST_CASE("contacts are the difference of two ticks' sets, and exit in the order that they met", "[combat][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(10, 1000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const std::size_t ids = 2 + dice.below(20);
        Contacts contacts;
        Pairs met;
        for (int tick = 0; tick < 40; ++tick) {
            Contacts restored;
            for (std::size_t i = 0; i < contacts.size(); ++i) restored.touch(contacts[i].first, contacts[i].second);
            restored.end_tick();
            REQUIRE(restored == contacts);

            std::set<Pair> now;
            for (std::size_t touches = dice.below(200); touches > 0; --touches) {
                const Pair pair{dice.below(ids), std::uint64_t{dice.below(ids)} << (seed % 50)};
                const bool is_new = std::find(met.begin(), met.end(), pair) == met.end();
                REQUIRE(contacts.touch(pair.first, pair.second) == is_new);
                if (is_new) met.push_back(pair);
                now.insert(pair);
            }
            const auto has_parted = [&](const Pair& pair) { return !now.contains(pair); };
            Pairs gone;
            std::copy_if(met.begin(), met.end(), std::back_inserter(gone), has_parted);
            REQUIRE(exits_of(contacts) == gone);
            std::erase_if(met, has_parted);
        }
    }
}

} // namespace contacts_test
