// What the JSON calls share: what they take, how they show a name, and how a conversion fails.
#pragma once

#include "thwack/core/result.hpp"

#include <nlohmann/json.hpp>

namespace thwack {

/// `nlohmann::json`, `nlohmann::ordered_json` or any other `nlohmann::basic_json`.
template <class J>
concept NlohmannJsonLike = std::same_as<typename J::value_t, nlohmann::json::value_t>;

/// A file's bytes: a `std::string`, a `std::string_view` or a C string.
template <class S>
concept TextLike = !NlohmannJsonLike<S> && std::convertible_to<const S&, std::string_view>;

namespace detail {

using Json = nlohmann::json;

/// Whether a byte of UTF-8 continues a character, rather than starting one.
THWACK_API bool is_continuation(char byte) noexcept {
    return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

/// The first `count` characters. A character takes at most four bytes, so invalid UTF-8 is cut short too.
THWACK_API std::string_view first_characters(std::string_view text, std::size_t count) {
    text = text.substr(0, 4 * count);
    for (std::size_t end = 0; end < text.size(); ++end)
        if ((end == 0 || !is_continuation(text[end])) && count-- == 0) return text.substr(0, end);
    return text;
}

/// Ends a `from_json`. A failure is raised as nlohmann/json raises its own: as a `type_error`, through the game's
/// `JSON_THROW_USER` if it has one, and by `std::abort` in a build without exceptions.
template <std::default_initializable T, NlohmannJsonLike J>
THWACK_API T value_or_throw(Result<T> result, const J& json) {
    if (result) return *std::move(result);
    constexpr int wrong_type = 302; // The id of nlohmann/json's own failed conversions.
    [[maybe_unused]] const auto error = J::type_error::create(wrong_type, result.error().message, &json);
#if defined(JSON_THROW_USER)
    JSON_THROW_USER(error);
#elif (defined(__cpp_exceptions) || defined(_CPPUNWIND)) && !defined(JSON_NOEXCEPTION)
    throw typename J::type_error(error);
#endif
    std::abort();
}

} // namespace detail

/// Quotes a name as a JSON string that is safe to print to a terminal or a log, as thwack's messages do.
/// A name of over 60 characters keeps its first 40 and its last 20.
[[nodiscard]] THWACK_API std::string display_name(std::string_view name) {
    std::string shown(detail::first_characters(name, 60));
    if (shown.size() < name.size()) {
        std::string_view end = name.substr(name.size() > 80 ? name.size() - 80 : 0); // 20 characters fit in 80 bytes.
        while (detail::first_characters(end, 20).size() < end.size()) end.remove_prefix(1);
        shown.assign(detail::first_characters(name, 40)).append("...").append(end);
    }
    // These bytes start the characters that JSON leaves unescaped, but that can act on a terminal, reorder text or hide
    // in it. A name that has one is shown in ASCII, and any other stays readable in its own script.
    const auto hazards = {"\x7F", "\xC2", "\xD8\x9C", "\xE2\x80", "\xE2\x81", "\xEF\xBB\xBF", "\xEF\xBF"};
    const auto has = [&](const char* bytes) { return shown.find(bytes) != std::string::npos; };
    const bool in_ascii = std::any_of(hazards.begin(), hazards.end(), has);
    return nlohmann::json(shown).dump(-1, ' ', in_ascii, nlohmann::json::error_handler_t::replace);
}

} // namespace thwack
