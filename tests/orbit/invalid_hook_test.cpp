#include <cstddef>
#include <string>
#include <vector>

namespace {

std::vector<std::string> complaints;

void complain(const char* call, std::size_t index, const char* reason) {
    complaints.push_back(std::string(call) + " " + std::to_string(index) + ": " + reason);
}

} // namespace

#define THWACK_ON_INVALID complain
#include "orbit/arena.hpp"
#include "thwack/combat/contacts.hpp"

using namespace arena;
using namespace thwack;
using Lines = std::vector<std::string>;

TEST_CASE("the hook hears once of each live invalid enemy, however far off", "[orbit]") {
    Enemies<float> enemies(70, {1, {900, 900}});
    enemies[3].radius = enemies[4].radius = enemies[68].radius = -1;
    enemies[4].alive = false;
    enemies[5].position = {0, 0};

    complaints.clear();
    CHECK(for_each_in_wedge({{0, 0}, 100, 0, 1, 0}, enemies, [](const Enemy<float>&) {}) == 1);
    CHECK(complaints == Lines{"for_each_in_wedge 3: radius is negative", "for_each_in_wedge 68: radius is negative"});

    for (const Timing timing : timings) {
        complaints.clear();
        Swing swing = fire(timed(weapons::sweep, timing));
        CHECK(hits_on(swing, enemies).size() == 1);
        CHECK(complaints == Lines{"strike 3: radius is negative", "strike 68: radius is negative"});
    }
}

TEST_CASE("the hook hears of no_id, wherever a pair needs an id", "[orbit]") {
    complaints.clear();
    Swing swing = fire(weapons::sweep);
    hits_on(swing, Enemies<float>{{0}, {no_id}});
    HitCooldowns{1}.try_hit(no_id, 0, 0);
    Contacts{}.touch(0, no_id);
    CHECK(complaints == Lines{"strike 1: id is no_id", "try_hit 0: attacker is no_id", "touch 0: an id is no_id"});
}

TEST_CASE("the hook hears of an invalid weapon or dt, and not of an idle swing", "[orbit]") {
    complaints.clear();
    for (Swing swing : {Swing{}, fire(OrbitWeapon{.blade_size = -1})}) {
        advance(swing, 0.1);
        hits_on(swing, Enemies<float>(1));
    }
    Swing swing = fire(weapons::sweep);
    advance(swing, -1);
    CHECK(complaints == Lines{"fire 0: blade_size is negative", "advance 0: dt is negative"});
}
