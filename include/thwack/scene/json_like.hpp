// What the JSON calls take, and how a conversion fails.
#pragma once

#include "thwack/core/result.hpp"

#include <nlohmann/json.hpp>

#include <concepts>
#include <cstdlib>
#include <string_view>
#include <utility>

namespace thwack {

/// `nlohmann::json`, `nlohmann::ordered_json` or any other `nlohmann::basic_json`.
template <class J>
concept NlohmannJsonLike = std::same_as<typename J::value_t, nlohmann::json::value_t>;

/// A file's bytes: a `std::string`, a `std::string_view` or a C string.
template <class S>
concept TextLike = !NlohmannJsonLike<S> && std::convertible_to<const S&, std::string_view>;

namespace detail {

/// Ends a `from_json`. A failure is raised as nlohmann/json raises its own: as a `type_error`, through the game's
/// `JSON_THROW_USER` if it has one, and by `std::abort` in a build without exceptions.
template <std::default_initializable T, NlohmannJsonLike J>
[[nodiscard]] THWACK_API T value_or_throw(Result<T> result, const J& json) {
    if (result) return *std::move(result);
    constexpr int wrong_type = 302; // The id of nlohmann/json's own failed conversions.
    [[maybe_unused]] const auto error = [&] {
        return J::type_error::create(wrong_type, result.error().message, &json);
    };
#if defined(JSON_THROW_USER)
    JSON_THROW_USER(error());
#elif (defined(__cpp_exceptions) || defined(_CPPUNWIND)) && !defined(JSON_NOEXCEPTION)
    throw error();
#endif
    std::abort();
}

} // namespace detail
} // namespace thwack
