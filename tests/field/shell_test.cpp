#include "support/test.hpp"

#include "thwack/field/sample.hpp"

TEMPLATE_TEST_CASE("a draw outside 0 to 1 is held within them", "[field]", float, double) {
    const thwack::BasicFieldSpec<TestType> spec;
    CHECK(rock_radius(spec, -3) == 40);
    CHECK(rock_radius(spec, 0x1p100) == 360);
    CHECK(rock_radius(spec, test::nan<TestType>) == 40);
}

TEST_CASE("a thickness too large for a float stops at the largest one", "[field]") {
    CHECK(shell_thickness(thwack::FieldSpec{.count = 36'000, .shell_range = 3e38F}) == 0x1.fffffep127F);
}
