#include "support/test.hpp"

#include "support/field_oracle.hpp"
#include "thwack/field.hpp"

#include <bit>
#include <cfenv>

namespace {

using WideSpec = thwack::BasicFieldSpec<double>;

std::string fault_of(WideSpec spec) {
    for (double* prop :
         {&spec.shell_inner, &spec.shell_range, &spec.min_radius, &spec.max_radius, &spec.gap, &spec.vertical_squash}) {
        *prop = static_cast<double>(static_cast<float>(*prop));
    }
    const auto as_float = [](auto& v) { v = std::remove_reference_t<decltype(v)>(glm::vec3(v)); };
    as_float(spec.shell_center);
    for (auto& box : spec.obstacles) {
        as_float(box.center);
        as_float(box.half_extents);
        box.orientation = glm::dquat(glm::quat(box.orientation));
    }
    const auto field = sample_field(spec);
    const std::string fault = field ? test::FieldOracle(spec, *field).fault() : field.error().message;
    return fault.empty() ? "no fault" : fault;
}

WideSpec random_spec(test::Dice& dice) {
    const double scale = dice.scale(1e-6, 1e5);
    const auto length = [&](double low, double high) { return dice.one_in(6) ? 0 : scale * dice.scale(low, high); };
    WideSpec spec{.count = static_cast<std::int64_t>(dice.below(120)), .seed = dice.bits()};
    spec.shell_inner = length(10, 1000);
    spec.shell_range = length(10, 1000);
    spec.min_radius = scale * dice.scale(0.1, 100);
    spec.max_radius = spec.min_radius + length(1, 400);
    spec.gap = length(0.1, 300);
    spec.vertical_squash = dice.one_in(6) ? 0 : dice.scale(0.05, 2);
    spec.max_attempts = static_cast<std::int64_t>(1 + dice.below(20));
    spec.spacing = dice.one_in(3) ? thwack::Spacing::radius : thwack::Spacing::hitbox;
    spec.growth = dice.one_in(2) ? thwack::Growth::volume : thwack::Growth::thickness;
    spec.up = dice.one_in(2) ? thwack::Up::z : thwack::Up::y;
    spec.exclusions.resize(dice.below(12));
    for (auto& sphere : spec.exclusions) sphere = {dice.in_cube(600 * scale), length(1, 300)};
    return spec;
}

/// Adds obstacles: mostly of a rock's size, but also flat, long, huge and distant ones. Half the shells are moved.
WideSpec with_obstacles(WideSpec spec, test::Dice& dice) {
    const double size = spec.shell_inner + thwack::shell_thickness(spec) + spec.max_radius;
    if (dice.one_in(2)) spec.shell_center = dice.in_cube(std::min(size * dice.scale(0.01, 1000), 1e8));
    for (auto& sphere : spec.exclusions) sphere.center += spec.shell_center;
    spec.obstacles.resize(dice.below(dice.one_in(4) ? 80 : 12));
    for (auto& box : spec.obstacles) {
        const auto half = [&] { return dice.one_in(8) ? 0 : size * dice.scale(0.003, dice.one_in(10) ? 3 : 0.2); };
        box = {spec.shell_center + dice.in_cube(size), {half(), half(), half()}, dice.orientation()};
        box.orientation *= dice.one_in(8) ? 0 : dice.scale(1e-20, 1e20);
        if (dice.one_in(20) && size < 1e5) { // A wall whose face is near the field, and whose centre is not.
            box.half_extents = glm::dvec3(size * dice.scale(10, 1000));
            box.center += test::plain_box(box).axes[0] * (box.half_extents.x + size / 2);
        }
    }
    return spec;
}

/// FNV-1a over every number of a field, as a float.
template <class T>
std::uint64_t hash_of(const thwack::BasicFieldSpec<T>& spec) {
    std::uint64_t hash = 0xCBF29CE484222325;
    const auto add = [&](auto... values) {
        for (const float value : {static_cast<float>(values)...}) {
            hash = (hash ^ std::bit_cast<std::uint32_t>(value)) * 0x100000001B3;
        }
    };
    const auto field = sample_field(spec);
    for (const auto& rock : field->rocks) {
        for (const auto& v : {rock.position, rock.velocity, rock.spin, rock.asteroid.half_extents}) add(v.x, v.y, v.z);
        add(rock.orientation.x, rock.orientation.y, rock.orientation.z, rock.orientation.w, rock.asteroid.radius,
            rock.slot, rock.mesh_seed >> 16U, rock.mesh_seed & 0xFFFFU);
    }
    for (const auto& slot : field->dropped) add(slot.slot, slot.radius, slot.refused_by_rocks);
    return hash;
}

} // namespace

TEST_CASE("a field keeps the rocks that an all-pairs scan would keep", "[field][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(60, 20'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        REQUIRE(fault_of(random_spec(dice)) == "no fault");
    }
}

TEST_CASE("radii from 1 to 360 are kept apart across cells and on the negative side", "[field]") {
    for (const auto spacing : {thwack::Spacing::hitbox, thwack::Spacing::radius}) {
        CHECK(fault_of({.count = 400, .min_radius = 1, .gap = 0, .max_attempts = 10, .spacing = spacing}) ==
              "no fault");
    }
}

TEST_CASE("hundreds of pebbles among boulders are kept apart", "[field]") {
    WideSpec spec{.count = 6000, .shell_inner = 0, .density_count = 6000, .min_radius = 0.01, .gap = 0};
    spec.max_attempts = 2;
    spec.spacing = thwack::Spacing::radius;
    CHECK(sample_field(spec)->rocks.size() > 500);
    CHECK(fault_of(spec) == "no fault");
}

TEST_CASE("a shell with no thickness, no height or no size still works", "[field]") {
    CHECK(fault_of({.count = 300, .shell_inner = 3000, .shell_range = 0, .max_attempts = 5}) == "no fault");
    CHECK(fault_of({.count = 300, .vertical_squash = 0, .max_attempts = 5}) == "no fault");
    CHECK(sample_field(WideSpec{.shell_inner = 0, .shell_range = 0, .gap = 0})->rocks.size() == 1);
}

TEST_CASE("lengths from tiny to 1e9 are laid out alike", "[field]") {
    const auto at_scale = [](double scale) {
        return WideSpec{.count = 110,
                        .shell_inner = 280 * scale,
                        .shell_range = 520 * scale,
                        .min_radius = 40 * scale,
                        .max_radius = 360 * scale,
                        .gap = 35 * scale};
    };
    const auto plain = sample_field(at_scale(1));
    for (const double scale : {0x1p-90, 0x1p-20, 0x1p19}) {
        const auto scaled = sample_field(at_scale(scale));
        REQUIRE(scaled->rocks.size() == plain->rocks.size());
        CHECK(scaled->rocks.back().position == plain->rocks.back().position * scale);
    }
    CHECK(fault_of({.shell_inner = 9e8, .min_radius = 1e-3, .max_radius = 1, .gap = 0}) == "no fault");
    CHECK(fault_of({.shell_inner = 1, .shell_range = 1, .min_radius = 1, .max_radius = 1e9, .gap = 1e9}) == "no fault");
}

TEST_CASE("an exclusion a million times the field's size cuts it cleanly", "[field]") {
    const WideSpec spec{.count = 110, .exclusions = {{{1e9, 0, 0}, 1e9}}};
    CHECK(fault_of(spec) == "no fault");
    double rightmost = -1e9;
    for (const auto& rock : sample_field(spec).value().rocks) {
        rightmost = std::max(rightmost, rock.position.x + rock.asteroid.radius);
    }
    CHECK(rightmost <= 0.001);
    CHECK(rightmost > -100);
}

TEST_CASE("hundreds of exclusions, small or ringing the field, are each respected", "[field]") {
    test::Dice dice(1);
    WideSpec spec{.count = 110, .max_radius = 100, .max_attempts = 5};
    for (int i = 0; i < 150; ++i) {
        spec.exclusions.push_back({dice.in_cube(1000), dice.between(0, 80)});
        spec.exclusions.push_back({dice.direction() * 1e6, 1e6 - dice.between(800, 1200)});
    }
    CHECK(fault_of(spec) == "no fault");
}

TEST_CASE("an engine's own stretch gives the boxes, and they are kept apart", "[field]") {
    WideSpec spec{.count = 150, .max_radius = 60, .max_attempts = 10};
    spec.stretch = [](std::uint32_t seed) { return glm::dvec3(seed % 2 == 0 ? 16 : 1, 0.25, 0); };
    CHECK(fault_of(spec) == "no fault");
}

TEMPLATE_TEST_CASE("a spec and seed give the same bits in every release", "[field]", float, double) {
    using namespace thwack;
    const auto hash = hash_of<TestType>;
    CHECK(hash({.count = 110}) == 0xA122FF760317A9E4);
    CHECK(hash({.count = 1000, .seed = 7, .spacing = Spacing::radius, .growth = Growth::volume}) == 0x566A375A99A2DF6C);
    CHECK(hash({.count = 300,
                .seed = ~std::uint64_t{0},
                .min_radius = static_cast<TestType>(0.1),
                .gap = 0,
                .exclusions = {{{100, -200, 50}, 400}, {{0, 1e7, 0}, 9'999'500}},
                .up = Up::z}) == 0x67BA5FEE14D20A89);
}

TEST_CASE("rocks keep the gap from obstacles, around any centre, as an all-pairs scan finds", "[field][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(40, 10'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        WideSpec spec = random_spec(dice);
        spec.count /= 2;
        REQUIRE(fault_of(with_obstacles(spec, dice)) == "no fault");
    }
}

TEST_CASE("a field fills the room that another leaves, whatever its kind and spacing", "[field]") {
    WideSpec spec{.count = 150, .seed = 2, .kind = thwack::Kind::oil_blob, .max_radius = 60, .max_attempts = 4};
    for (const auto& rock : sample_field(WideSpec{.count = 150}).value().rocks) {
        spec.obstacles.push_back({rock.position, rock.asteroid.half_extents, rock.orientation});
    }
    for (const auto spacing : {thwack::Spacing::hitbox, thwack::Spacing::radius}) {
        spec.spacing = spacing;
        const auto field = sample_field(spec).value();
        CHECK((field.rocks.size() > 30 && field.dropped.size() > 30));
        CHECK(fault_of(spec) == "no fault");
    }
}

TEST_CASE("rocks come up to the gap from a floor that is a thousand times the field's size", "[field]") {
    const WideSpec spec{.count = 2000, .max_radius = 40, .obstacles = {{{0, -1, 0}, {1e6, 1, 1e6}}}};
    double lowest = 1e9;
    for (const auto& rock : sample_field(spec).value().rocks) {
        const double half =
            test::width_along(test::plain_box({{}, rock.asteroid.half_extents, rock.orientation}), {0, 1, 0});
        if (rock.position.y > 0) lowest = std::min(lowest, rock.position.y - std::max(half, rock.asteroid.radius));
    }
    CHECK(lowest >= 35);
    CHECK(lowest < 36);
}

TEST_CASE("obstacles count as rocks in a dropped slot, and refused_by_obstacles tells them apart", "[field]") {
    const thwack::FieldSpec spec{.count = 3, .exclusions = {{{0, 0, 0}, 1e4}}, .obstacles = {{{}, {1e4, 1e4, 1e4}}}};
    const auto dropped = sample_field(spec)->dropped;
    CHECK((dropped.at(2).refused_by_rocks == 50 && dropped.at(2).refused_by_exclusions == 0));
    CHECK(dropped.at(2).refused_by_obstacles == 50);
    CHECK(thwack::sample_field({.count = 2, .gap = 1e4})->dropped.at(0).refused_by_obstacles == 0);
}

TEMPLATE_TEST_CASE("a moved shell is the same layout, with each position rounded to float", "[field]", float, double) {
    using Vec = thwack::Vec3<TestType>;
    for (const glm::vec3 center : {glm::vec3(1000, -0.1F, 0), glm::vec3(-3e8F, 1e-20F, 5e4F)}) {
        thwack::BasicField<TestType> moved = *thwack::sample_field<TestType>({.count = 110});
        for (auto& rock : moved.rocks) rock.position = Vec(glm::vec3(rock.position) + center);
        CHECK(*thwack::sample_field<TestType>({.count = 110, .shell_center = Vec(center)}) == moved);
        CHECK(thwack::shell_point<TestType>({.shell_center = Vec(center)}, 0.5, 0, 0) ==
              Vec(center + glm::vec3(280, 0, 0)));
    }
}

TEMPLATE_TEST_CASE("a centre and obstacles give the same bits in every release", "[field]", float, double) {
    using T = TestType;
    using thwack::detail::make_quat;
    thwack::BasicFieldSpec<T> spec{.count = 300, .seed = 5, .exclusions = {{{5200, 0, -300}, 250}}};
    spec.shell_center = {5000, static_cast<T>(-0.1), -700};
    CHECK(hash_of(spec) == 0x5DA04362FDF253DC);
    for (const auto& rock :
         sample_field(thwack::BasicFieldSpec<T>{.count = 200, .shell_center = {5500, 0, 0}}).value().rocks) {
        spec.obstacles.push_back({rock.position, rock.asteroid.half_extents, rock.orientation});
    }
    spec.obstacles.push_back({{0, -100'400, 0}, {1e7, 1e5, 1e7}, make_quat<T>(0, 0, 0, 0)});
    spec.obstacles.push_back({{4500, 0, -900}, {2000, 0, 30}, make_quat<T>(1, -2, 3, 4)});
    CHECK(hash_of(spec) == 0xFEE24D51DAF7B577);
    spec.spacing = thwack::Spacing::radius;
    spec.shell_center = {0, 0, 0};
    spec.shell_inner = 4000;
    CHECK(hash_of(spec) == 0x13B3DB02B3FBD3AF);
}

#if defined(FE_INVALID) && defined(FE_DIVBYZERO)
TEST_CASE("laying out a field raises neither FE_INVALID nor FE_DIVBYZERO", "[field][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(100, 10'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const WideSpec spec = with_obstacles(random_spec(dice), dice);
        std::feclearexcept(FE_ALL_EXCEPT);
        const bool is_laid_out = sample_field(spec).has_value();
        const int raised = std::fetestexcept(FE_INVALID | FE_DIVBYZERO);
        REQUIRE((is_laid_out && raised == 0));
    }
}
#endif

TEST_CASE("seeds share rocks if they differ by the generator's increment, but not by a small number", "[field]") {
    constexpr std::uint64_t increment = 0x9E3779B97F4A7C15;
    const auto first = thwack::sample_field({.count = 2, .seed = 7, .shell_inner = 1e5})->rocks;
    const auto second = thwack::sample_field({.count = 2, .seed = 7 + increment, .shell_inner = 1e5})->rocks;
    CHECK(second.at(0).position == first.at(1).position);

    // Seeds that are d apart give slots n apart the same generator, where n * increment = d modulo 2^64.
    constexpr std::uint64_t inverse = 0xF1DE83E19937733D;
    STATIC_REQUIRE(inverse * increment == 1);
    std::uint64_t least = ~std::uint64_t{0};
    for (std::uint64_t d = 1; d <= 1'000'000; ++d) least = std::min({least, d * inverse, 0 - d * inverse});
    CHECK(least > 10'000'000);
}

TEST_CASE("progress is reported by attempts, so a few slow slots are not silent", "[field]") {
    std::vector<std::int64_t> told;
    thwack::FieldSpec spec{.count = 100, .shell_inner = 1e6, .max_attempts = 10'000};
    spec.on_progress = [&](std::int64_t done) { told.push_back(done); };
    CHECK(sample_field(spec));
    CHECK(told == std::vector<std::int64_t>{40, 80, 100});
}

TEST_CASE("a rough point is well within its stated error of the exact one", "[field][property]") {
    using namespace thwack::detail;
    for (std::uint64_t seed = 0; seed < test::trials(200, 200'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const Shell shell = shell_of(random_spec(dice));
        Random exact{seed};
        Random copy = exact;
        RoughPoints rough;
        for (std::size_t i = 0; i < RoughPoints::capacity; ++i) rough.draw(i, copy);
        rough.solve(shell, RoughPoints::capacity);
        double worst = 0;
        for (std::size_t i = 0; i < RoughPoints::capacity; ++i) {
            worst = std::max(worst, glm::distance(glm::dvec3(draw_point(shell, exact)), glm::dvec3(rough[i])));
        }
        REQUIRE(worst <= RoughPoints::error / 4.0);
    }
}
