// Catch2 2.13 or 3, and what every test file needs.
#pragma once

#if __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_approx.hpp>
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
using Catch::Approx;
#else
#include <catch2/catch.hpp>
#endif

#include "support/dice.hpp"

#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>

namespace test {

template <class T>
inline constexpr T nan = std::numeric_limits<T>::quiet_NaN();

template <class T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();

/// `CHECK(hit.t == about(0.45))`, within an absolute margin.
inline Approx about(double value, double margin = 1e-5) {
    return Approx(value).epsilon(0).margin(margin);
}

/// `CHECK(close_to(hit.normal, {0.8, 0.6, 0}))`, within an absolute margin on each axis.
template <glm::length_t N, class T>
bool close_to(const glm::vec<N, T>& actual, const std::type_identity_t<glm::vec<N, double>>& expected,
              double margin = 1e-4) {
    for (glm::length_t axis = 0; axis < N; ++axis) {
        if (!(std::abs(static_cast<double>(actual[axis]) - expected[axis]) <= margin)) return false;
    }
    return true;
}

/// How many cases a property test tries: `quick`, or `soak` when THWACK_SOAK is set.
inline std::size_t trials(std::size_t quick, std::size_t soak) {
    return std::getenv("THWACK_SOAK") != nullptr ? soak : quick; // NOLINT(concurrency-mt-unsafe)
}

} // namespace test

using test::about;
using test::close_to;
