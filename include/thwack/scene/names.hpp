// Names from a file: showing them safely, and matching them as people type them.
#pragma once

#include "thwack/core/scalar.hpp"
#include "thwack/scene/unicode.hpp"

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace thwack::detail::inline THWACK_ISA {

/// Whether a character could act on a terminal, break a line, reorder text or hide in it.
[[nodiscard]] constexpr bool is_unprintable(char32_t code) noexcept {
    const auto within = [code](char32_t first, char32_t last) { return first <= code && code <= last; };
    return code < 0x20 || within(0x7F, 0xA0) || code == 0x061C || within(0x200B, 0x200F) || within(0x2028, 0x202E) ||
           within(0x2060, 0x2069) || code == 0xFEFF || within(0xFFFE, 0xFFFF);
}

/// A JSON string with no unprintable character in it, cut to `most` characters and an ellipsis if it is longer.
[[nodiscard]] inline std::string json_string(std::string_view text, std::size_t most = std::string::npos) {
    std::string out = "\"";
    for (; !text.empty() && most > 0; --most) {
        const char32_t code = take_character(text);
        if (is_unprintable(code)) {
            out += "\\u";
            for (const unsigned shift : {12U, 8U, 4U, 0U}) out += "0123456789abcdef"[code >> shift & 0xFU];
        } else {
            if (code == '"' || code == '\\') out += '\\';
            append_character(out, code);
        }
    }
    return out + (text.empty() ? "\"" : "...\"");
}

/// UTF-8 without its first `count` characters.
[[nodiscard]] inline std::string_view after_first(std::string_view text, std::size_t count) {
    for (; !text.empty() && count > 0; --count) static_cast<void>(take_character(text));
    return text;
}

/// The last `count` characters of UTF-8.
[[nodiscard]] inline std::string_view last_of(std::string_view text, std::size_t count) {
    const std::size_t earliest = text.size() - smaller(text.size(), 4 * count);
    std::size_t start = text.size();
    while (start > earliest && count > 0) count -= is_continuation(byte_at(text, --start)) ? 0U : 1U;
    return text.substr(start);
}

/// Trimmed, with A to Z in lower case. No-break spaces and the full-width letters of CJK keyboards become ASCII.
[[nodiscard]] inline std::string lowered(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        char32_t code = take_character(text);
        if (code >= 0xFF01 && code <= 0xFF5E) code -= 0xFF01 - '!';
        if (code >= 'A' && code <= 'Z') code += 'a' - 'A';
        if ((code >= '\t' && code <= '\r') || code == 0xA0 || code == 0x3000) code = ' ';
        if (code != ' ' || !out.empty()) append_character(out, code);
    }
    out.erase(out.find_last_not_of(' ') + 1);
    return out;
}

/// Lowered, and without what separates words, so that " Oil-Blob " and "oil_blob" are the same.
[[nodiscard]] inline std::string run_together(std::string_view text) {
    std::string out = lowered(text);
    std::erase_if(out, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
    return out;
}

/// How many letters must be added, dropped, changed or swapped to make one name the other, once both are run together.
/// Only the start of a long name counts, and "Component" at the end of the first does not.
[[nodiscard]] inline std::size_t edits_between(std::string_view first, std::string_view second) {
    constexpr std::size_t longest = 32;
    constexpr std::string_view suffix = "Component";
    if (first.ends_with(suffix) && first != suffix) first.remove_suffix(suffix.size());
    // Cut twice: a character that the first cut splits comes back as U+FFFD, which is longer.
    const auto start_of = [](std::string_view name) {
        return run_together(name.substr(0, longest)).substr(0, longest);
    };
    const std::string a = start_of(first);
    const std::string b = start_of(second);
    std::array<std::array<std::size_t, longest + 1>, longest + 1> edits; // Between the first i of a and j of b.
    for (std::size_t i = 0; i <= a.size(); ++i) edits[i][0] = i;
    for (std::size_t j = 0; j <= b.size(); ++j) edits[0][j] = j;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            const std::size_t changed = edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
            edits[i][j] = smaller(changed, smaller(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (swapped) edits[i][j] = smaller(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a.size()][b.size()];
}

/// Whether `name` was probably meant to be `known`.
[[nodiscard]] inline bool is_near_miss(std::string_view name, std::string_view known) {
    return edits_between(name, known) <= (known.size() > 7 ? 2U : 1U);
}

/// The one of `names`, which is not empty, that is most like `name`. A tie goes to one that starts the same.
[[nodiscard]] inline std::string_view nearest_name(std::string_view name, std::span<const std::string_view> names) {
    std::string_view nearest;
    std::size_t least = std::string::npos;
    for (const std::string_view each : names) {
        const std::size_t unlike = 2 * edits_between(name, each) + edits_between(name.substr(0, 1), each.substr(0, 1));
        if (unlike < least) nearest = each;
        least = smaller(least, unlike);
    }
    return nearest;
}

} // namespace thwack::detail::inline THWACK_ISA

namespace thwack::inline THWACK_ISA {

/// A name from a file as messages show it: quoted, and safe to print to a terminal or a log. One of over 60 characters
/// keeps its first 40 and its last 20.
[[nodiscard]] inline std::string display_name(std::string_view name) {
    const std::string_view rest = detail::after_first(name, 40);
    const std::string_view end = detail::last_of(rest, 20);
    if (end.size() == rest.size()) return detail::json_string(name);
    return detail::json_string(std::string(name.substr(0, name.size() - rest.size())).append("...").append(end));
}

} // namespace thwack::inline THWACK_ISA
