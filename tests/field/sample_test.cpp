#include "support/test.hpp"

#include "thwack/field.hpp"

#include <array>

TEMPLATE_TEST_CASE("a count of 0 is an empty field", "[field][spec]", float, double) {
    const auto field = thwack::sample_field<TestType>({.count = 0});
    REQUIRE(field);
    CHECK(field->rocks.empty());
    CHECK(field->dropped.empty());
}

TEST_CASE("the smallest valid radius is kept, and not rounded down to nothing", "[field]") {
    constexpr float least = 0x1p-126F;
    const auto field = thwack::sample_field({.count = 20, .min_radius = least, .max_radius = least});
    REQUIRE(field->rocks.size() == 20);
    for (const auto& rock : field->rocks) CHECK(rock.asteroid.radius == least);
}

TEST_CASE("of 110 slots about 61 keep their boxes apart, and about 76 their radii", "[field][spec]") {
    const auto mean_kept = [](thwack::Spacing spacing) {
        double kept = 0;
        for (std::uint64_t seed = 0; seed < 40; ++seed) {
            const auto field = thwack::sample_field({.count = 110, .seed = seed, .spacing = spacing});
            REQUIRE(field->rocks.size() + field->dropped.size() == 110);
            kept += static_cast<double>(field->rocks.size());
        }
        return kept / 40;
    };
    CHECK(mean_kept(thwack::Spacing::hitbox) == about(61, 2));
    CHECK(mean_kept(thwack::Spacing::radius) == about(76, 2));
}

TEMPLATE_TEST_CASE("a rock is whole, and its box is its radius times its mesh's stretch", "[field][spec]", float,
                   double) {
    for (const auto& rock : thwack::sample_field<TestType>({}).value().rocks) {
        const glm::vec3 half = static_cast<float>(rock.asteroid.radius) * thwack::asteroid_stretch(rock.mesh_seed);
        CHECK(rock.asteroid == thwack::make_asteroid(rock.asteroid.radius, thwack::Vec3<TestType>(half)));
        CHECK(rock.alive);
    }
}

TEST_CASE("drift is horizontal, and drift and spin reach their top speeds but no more", "[field][spec]") {
    for (const auto up : {thwack::Up::y, thwack::Up::z}) {
        const auto field = thwack::sample_field<double>({.count = 2000, .max_radius = 40, .up = up});
        std::array<double, 2> top{};
        std::array<glm::dvec3, 2> sum{glm::dvec3(0), glm::dvec3(0)};
        for (const auto& rock : field->rocks) {
            REQUIRE(rock.velocity[up == thwack::Up::y ? 1 : 2] == 0);
            top = {std::max(top[0], thwack::detail::length(rock.velocity)),
                   std::max(top[1], thwack::detail::length(rock.spin))};
            sum = {sum[0] + rock.velocity, sum[1] + rock.spin};
        }
        CHECK((top[0] <= 1.6 && top[0] > 1.59));
        CHECK((top[1] <= 0.08 && top[1] > 0.0795));
        CHECK(close_to(sum[0] / 2000.0, {0, 0, 0}, 0.06));
        CHECK(close_to(sum[1] / 2000.0, {0, 0, 0}, 0.003));
    }
}

TEST_CASE("orientations are unit quaternions, spread evenly", "[field][spec]") {
    const auto field = thwack::sample_field<double>({.count = 2000, .max_radius = 40});
    std::array<double, 4> squares{};
    for (const auto& rock : field->rocks) {
        const auto& q = rock.orientation;
        REQUIRE(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w == about(1, 2e-7));
        squares = {squares[0] + q.x * q.x, squares[1] + q.y * q.y, squares[2] + q.z * q.z, squares[3] + q.w * q.w};
    }
    for (const double sum : squares) CHECK(sum / static_cast<double>(field->rocks.size()) == about(0.25, 0.02));
}

TEMPLATE_TEST_CASE("oil is laid out exactly as rock is, and another seed is not", "[field][spec]", float, double) {
    const auto rock = thwack::sample_field<TestType>({});
    CHECK(*rock == *thwack::sample_field<TestType>({.kind = thwack::Kind::oil_blob}));
    CHECK(rock->rocks[0].position != thwack::sample_field<TestType>({.seed = 1338})->rocks[0].position);
}

TEMPLATE_TEST_CASE("a dropped slot says what refused its tries", "[field][spec]", float, double) {
    const auto buried = thwack::sample_field<TestType>({.count = 3, .exclusions = {{{0, 0, 0}, 5000}}});
    REQUIRE(buried->dropped.size() == 3);
    CHECK(buried->dropped[2].slot == 2);
    CHECK(buried->dropped[2].refused_by_exclusions == 50);
    CHECK(buried->dropped[2].refused_by_rocks == 0);

    const auto crowded = thwack::sample_field<TestType>({.count = 3, .gap = 5000, .max_attempts = 7});
    REQUIRE(crowded->dropped.size() == 2);
    CHECK(crowded->dropped[1].refused_by_rocks == 7);
    CHECK(crowded->dropped[1].radius == buried->dropped[2].radius);
}

TEMPLATE_TEST_CASE("each entity with an avoided tag is an exclusion where it stands", "[field][spec]", float, double) {
    struct Actor {
        glm::dvec3 position;
        std::vector<std::string> tags;
    };
    const std::vector<Actor> actors{
        {{500, 0, 0}, {"ship", "player"}}, {{0, 0, 500}, {"enemy"}}, {{-400, 100, 0}, {"base"}}, {{0, 0, 0}, {}}};
    thwack::BasicFieldSpec<TestType> spec{.count = 110, .avoid_tags = {"player", "base"}, .avoid_radius = 250};
    const auto by_tag = sample_field(spec, actors);
    spec.exclusions = {{{500, 0, 0}, 250}, {{-400, 100, 0}, 250}};
    CHECK(by_tag->exclusions == spec.exclusions);
    CHECK(*by_tag == *sample_field(spec));
}

TEST_CASE("tagged entities may be pointers, or come through a projection", "[field]") {
    struct Pawn {
        float x, y, z;
        const char* tags[2];
    };
    const Pawn pawn{300, 0, 0, {nullptr, "player"}};
    const std::vector<thwack::Sphere> expected{{{300, 0, 0}, 300}};
    CHECK(thwack::sample_field({}, std::array<const Pawn*, 2>{nullptr, &pawn})->exclusions == expected);

    const auto at = [](float x) { return Pawn{x, 0, 0, {"player", "pilot"}}; };
    CHECK(thwack::sample_field({}, std::array{300.0F}, at)->exclusions == expected);
    CHECK(thwack::sample_field({}, std::array{0.0F, test::infinity<float>}, at).error().message ==
          "the position of tagged entity 1: an exclusion's x must be from -1e9 to 1e9, but is inf");
}

TEST_CASE("an exclusion that no try meets changes nothing", "[field]") {
    CHECK(thwack::sample_field({.exclusions = {{{1e9F, 0, 0}, 1e8F}}})->rocks == thwack::sample_field({})->rocks);
}

TEST_CASE("progress is told in order, and ends at the count", "[field]") {
    std::vector<std::int64_t> told;
    const auto tell = [&](std::int64_t done) { told.push_back(done); };
    REQUIRE(thwack::sample_field({.count = 10'000, .gap = 1e9F, .max_attempts = 1, .on_progress = tell}));
    CHECK(told == std::vector<std::int64_t>{8192, 10'000});
}
