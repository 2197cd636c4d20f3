#include "support/test.hpp"

#include "thwack/field/shell.hpp"

TEMPLATE_TEST_CASE("a field's props have the spec's defaults", "[field][spec]", float, double) {
    const thwack::BasicFieldSpec<TestType> spec;
    CHECK(spec.count == 36);
    CHECK(spec.seed == 1337);
    CHECK(spec.kind == thwack::Kind::asteroid);
    CHECK(spec.shell_inner == 280);
    CHECK(spec.shell_range == 520);
    CHECK(spec.density_count == 36);
    CHECK(spec.min_radius == 40);
    CHECK(spec.max_radius == 360);
    CHECK(spec.gap == 35);
    CHECK(spec.vertical_squash == about(0.55));
    CHECK(spec.drift_speed == about(1.6));
    CHECK(spec.spin_speed == about(0.08));
    CHECK(spec.exclusions.empty());
    CHECK(spec.avoid_tags == std::vector<std::string>{"player"});
    CHECK(spec.avoid_radius == 300);
    CHECK(spec.max_attempts == 50);
    CHECK(spec.spacing == thwack::Spacing::hitbox);
    CHECK(spec.growth == thwack::Growth::thickness);
    CHECK(spec.up == thwack::Up::y);
}

TEMPLATE_TEST_CASE("a radius goes with the square of its draw", "[field][spec]", float, double) {
    const thwack::BasicFieldSpec<TestType> spec;
    CHECK(rock_radius(spec, 0) == 40);
    CHECK(rock_radius(spec, 0.25) == 60);
    CHECK(rock_radius(spec, 0.5) == 120);
    CHECK(rock_radius(spec, 1) == 360);
    CHECK(rock_radius(thwack::BasicFieldSpec<TestType>{.min_radius = 0x1p-20, .max_radius = 1e9}, 0) ==
          static_cast<TestType>(0x1p-20));
}

TEMPLATE_TEST_CASE("a draw outside 0 to 1 is held within them", "[field]", float, double) {
    const thwack::BasicFieldSpec<TestType> spec;
    CHECK(rock_radius(spec, -3) == 40);
    CHECK(rock_radius(spec, 0x1p100) == 360);
    CHECK(rock_radius(spec, test::nan<TestType>) == 40);
}

TEMPLATE_TEST_CASE("a try lands on a shell that is squashed along the up axis", "[field][spec]", float, double) {
    thwack::BasicFieldSpec<TestType> spec;
    CHECK(close_to(shell_point(spec, 0.5, 0, 0), {280, 0, 0}));
    CHECK(close_to(shell_point(spec, 1, 0, 1), {0, 440, 0}));
    CHECK(close_to(shell_point(spec, 0, 0, 0), {0, -154, 0}));
    CHECK(close_to(shell_point(spec, 0.5, 0.25, 0.5), {0, 0, 540}));
    CHECK(close_to(shell_point(spec, 0.75, 0.125, 1), {489.89795, 220, 489.89795}));
    spec.up = thwack::Up::z;
    CHECK(close_to(shell_point(spec, 1, 0, 1), {0, 0, 440}));
    CHECK(close_to(shell_point(spec, 0.5, 0.25, 0.5), {0, 540, 0}));
}

TEMPLATE_TEST_CASE("the shell's thickness grows with the cube root of the count", "[field][spec]", float, double) {
    using Spec = thwack::BasicFieldSpec<TestType>;
    CHECK(shell_thickness(Spec{}) == 520);
    CHECK(shell_thickness(Spec{.count = 0}) == 0);
    CHECK(shell_thickness(Spec{.count = 110}) == about(754.571, 1e-3));
    CHECK(shell_thickness(Spec{.count = 288}) == 1040);
    CHECK(shell_thickness(Spec{.count = 110, .density_count = 880}) == 260);
}

TEMPLATE_TEST_CASE("volume growth holds the shell's volume for each slot", "[field][spec]", float, double) {
    thwack::BasicFieldSpec<TestType> spec{.growth = thwack::Growth::volume};
    CHECK(shell_thickness(spec) == 520);
    spec.count = 110;
    CHECK(shell_thickness(spec) == about(869.608, 1e-3));
    spec.shell_inner = 1e8; // A thin skin's volume is its area times its thickness.
    spec.shell_range = 36;
    CHECK(shell_thickness(spec) == about(110, 1e-3));
}

TEST_CASE("a thickness too large for a float stops at the largest one", "[field]") {
    CHECK(shell_thickness(thwack::FieldSpec{.count = 36'000, .shell_range = 3e38F}) == 0x1.fffffep127F);
}
