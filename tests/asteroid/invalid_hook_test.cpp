#include <string>
#include <vector>

namespace {
std::vector<std::string> skipped;
}

#define THWACK_ON_INVALID(call, index, reason)                                                                         \
    skipped.push_back((call) + (" " + std::to_string(index) + ": ") + (reason))
#include "asteroid/range.hpp"
#include "support/test.hpp"

TEST_CASE("the hook hears once of each invalid rock, bullet, ship and query", "[asteroid]") {
    const glm::vec3 lost{test::nan<float>, 0, 0};
    test::FiringRange<float> range(
        {{}, test::cube_at<float>({0, 0, 0}, -1), {.position = lost}, {.position = lost, .alive = false}});
    CHECK(range.shoot({{}, {.to = lost}}).size() == 1);
    CHECK(range.ram({{}, {}, {.radius = -1}}).size() == 2);
    CHECK(range.ram({{}}, -1).empty());
    CHECK_FALSE(range.index.boxes().first_hit({{0, 0, 0}, {1, 0, 0}, -1}));

    const std::string not_a_number = " is NaN, infinite or beyond 3.4e38";
    CHECK(skipped == std::vector<std::string>{"update 1: radius is negative", "update 2: center" + not_a_number,
                                              "shoot 1: to" + not_a_number, "ram 2: radius is negative",
                                              "ram 0: dt is negative", "first_hit 0: radius is negative"});
}
