// The little of Unicode that scene files need.
#pragma once

#include "thwack/core/config.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace thwack::detail::inline THWACK_ISA {

[[nodiscard]] constexpr char32_t byte_at(std::string_view text, std::size_t at) noexcept {
    return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
}

/// Whether a byte of UTF-8 is any but the first of its character.
[[nodiscard]] constexpr bool is_continuation(char32_t byte) noexcept {
    return (byte & 0xC0U) == 0x80U;
}

[[nodiscard]] constexpr bool is_surrogate(char32_t code) noexcept {
    return code >= 0xD800 && code <= 0xDFFF;
}

/// Takes one character off the front of UTF-8 text. A byte that is out of place gives U+FFFD.
[[nodiscard]] constexpr char32_t take_character(std::string_view& text) noexcept {
    constexpr char32_t replacement = 0xFFFD;
    const char32_t lead = byte_at(text, 0);
    text.remove_prefix(1);
    if (lead < 0x80) return lead;
    if (lead < 0xC0 || lead > 0xF4) return replacement;

    const unsigned more = lead < 0xE0 ? 1 : (lead < 0xF0 ? 2 : 3);
    char32_t code = lead & 0x3FU >> more;
    for (unsigned i = 0; i < more; ++i, text.remove_prefix(1)) {
        if (!is_continuation(byte_at(text, 0))) return replacement;
        code = code << 6U | (byte_at(text, 0) & 0x3FU);
    }
    return is_surrogate(code) || code > 0x10FFFF ? replacement : code;
}

inline void append_character(std::string& text, char32_t code) {
    const unsigned more = code < 0x80 ? 0 : (code < 0x800 ? 1 : (code < 0x10000 ? 2 : 3));
    text += static_cast<char>(more == 0 ? code : 0xFF80U >> more | code >> 6 * more);
    for (unsigned i = more; i > 0; --i) text += static_cast<char>(0x80U | (code >> 6 * (i - 1) & 0x3FU));
}

/// Empty if the text is cut short or has half of a surrogate pair.
[[nodiscard]] inline std::optional<std::string> from_utf16(std::string_view bytes, bool big_endian) {
    if (bytes.size() % 2 != 0) return std::nullopt;
    const auto unit = [&](std::size_t at) -> char32_t {
        return byte_at(bytes, at + (big_endian ? 0 : 1)) << 8U | byte_at(bytes, at + (big_endian ? 1 : 0));
    };
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        char32_t code = unit(at);
        if (is_surrogate(code)) {
            at += 2;
            if (code >= 0xDC00 || unit(at) < 0xDC00 || !is_surrogate(unit(at))) return std::nullopt;
            code = 0x10000 + ((code - 0xD800) << 10U) + (unit(at) - 0xDC00);
        }
        append_character(text, code);
    }
    return text;
}

} // namespace thwack::detail::inline THWACK_ISA
