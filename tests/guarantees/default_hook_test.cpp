// What a debug build says of an invalid value, when the game has not defined THWACK_ON_INVALID.
#undef NDEBUG

#include "support/test.hpp"

#include <array>
#include <cstdio>
#include <string>

namespace {
std::FILE* error_log = nullptr;
}

// The standard has no way to capture the stream and then give it back.
#undef stderr
#define stderr error_log // NOLINT(readability-identifier-naming)

#include "thwack/geometry.hpp"

TEMPLATE_TEST_CASE("a debug build writes one line to standard error for each invalid value", "[guarantees]", float,
                   double) {
    using Ball = thwack::BasicSphere<TestType>;
    error_log = std::tmpfile();
    REQUIRE(error_log != nullptr);
    thwack::BasicShapeIndex<TestType> index;
    CHECK(index.update(std::array{Ball{{0, 0, 0}, 1}, Ball{{5, 0, 0}, -1}, Ball{{9, 0, 0}, 1}}) == 1);
    CHECK(index.for_each_hit({{0, 0, 0}, {9, 0, 0}}, [](const auto&) {}) == 2);
    CHECK_FALSE(index.first_hit({{0, 0, 0}, {9, 0, 0}}, -1));
    CHECK_FALSE(thwack::overlaps(Ball{}, Ball{{test::nan<TestType>, 0, 0}, 1}));

    std::string written(1000, ' ');
    REQUIRE(std::fseek(error_log, 0, SEEK_SET) == 0);
    written.resize(std::fread(written.data(), 1, written.size(), error_log));
    CHECK(std::fclose(error_log) == 0);
    CHECK(written == "thwack: update skipped an invalid value (index 1): radius is negative\n"
                     "thwack: first_hit skipped an invalid value (index 0): dt is negative\n"
                     "thwack: overlaps skipped an invalid value (index 0): center is NaN, infinite or beyond 3.4e38\n");
}
