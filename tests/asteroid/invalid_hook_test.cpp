#include <string>
#include <vector>

namespace {
std::vector<std::string> skipped;
}

#define THWACK_ON_INVALID(call, index, reason)                                                                         \
    skipped.push_back(std::string(call) + " " + std::to_string(index) + ": " + (reason))
#include "asteroid/range.hpp"
#include "support/test.hpp"

TEST_CASE("the hook hears once of each invalid rock, bullet, ship and query", "[asteroid]") {
    skipped.clear();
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

TEST_CASE("the hook hears of a rounded rock whose half extents are invalid", "[asteroid]") {
    for (const float half : {-1.0F, test::nan<float>}) {
        thwack::Rock rock = test::cube_at<float>({0, 0, 0});
        rock.asteroid.half_extents.y = half;
        skipped.clear();
        CHECK_FALSE(test::FiringRange<float>({rock}, {.rounding = 0.5F}).index.contains(0));
        CHECK(skipped.size() == 1);
    }
}

TEST_CASE("the hook hears once of each invalid path in a batch, in order", "[asteroid]") {
    test::FiringRange<float> range({test::cube_at<float>({0, 0, 0})});
    std::vector<thwack::SweptSphere> paths(300, {{0, 50, 0}, {1, 50, 0}, 0});
    paths[3].radius = -1;
    paths[299].to.x = test::nan<float>;
    skipped.clear();
    CHECK(range.index.boxes().for_each_first_hit(paths, [](std::size_t, const auto&) {}) == 0);
    CHECK(range.index.boxes().for_each_blocked(paths, [](std::size_t) {}) == 2); // Invalid lines are not clear.
    CHECK(thwack::shoot(range.index, paths, 1, [](const auto&) {}) == 0);

    const std::string negative = " 3: radius is negative", lost = " 299: to is NaN, infinite or beyond 3.4e38";
    CHECK(skipped == std::vector<std::string>{"for_each_first_hit" + negative, "for_each_first_hit" + lost,
                                              "for_each_blocked" + negative, "for_each_blocked" + lost,
                                              "shoot" + negative, "shoot" + lost});
}
