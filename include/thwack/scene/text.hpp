// Turns a file as people save it into strict JSON, with every character on its own line and column still.
#pragma once

#include "thwack/core/result.hpp"
#include "thwack/core/scalar.hpp"
#include "thwack/scene/names.hpp"
#include "thwack/scene/unicode.hpp"

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace thwack::detail {

inline constexpr std::size_t most_scene_bytes = std::size_t{256} << 20U;
inline constexpr int most_scene_levels = 64;

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// "line 3, column 14", counted in characters from 1. A line ends at LF, CRLF or CR.
[[nodiscard]] inline std::string line_and_column(std::string_view text, std::size_t at) {
    const std::string_view before = text.substr(0, at);
    std::size_t line = 1;
    std::size_t start = 0;
    for (const char ending : {'\n', '\r'}) {
        for (std::size_t i = 0; (i = before.find(ending, i)) != std::string_view::npos; ++i) {
            if (ending == '\r' && byte_at(text, i + 1) == '\n') continue;
            ++line;
            start = larger(start, i + 1);
        }
    }
    std::size_t column = 1;
    for (const char letter : before.substr(start))
        column += is_continuation(static_cast<unsigned char>(letter)) ? 0U : 1U;
    return "line " + std::to_string(line) + ", column " + std::to_string(column);
}

/// One pass over UTF-8 that blanks comments and trailing commas, and counts levels. The rest is left to the parser.
class Tidier {
public:
    explicit Tidier(std::string_view text) noexcept : text_(text) {}

    [[nodiscard]] Result<std::string> run() && {
        while (skip_plain()) {
            if (const char* const fault = step()) return Error{line_and_column(text_, at_) + ": " + fault};
        }
        if (last_ == 0) return Error{"line 1, column 1: the scene is empty; one with no entities is {}"};
        copy_up_to(text_.size());
        return std::move(out_);
    }

private:
    [[nodiscard]] static bool is_space(char32_t letter) noexcept {
        return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
    }

    /// Moves past white space, digits and the like, which are most of a large file. Returns whether any text is left.
    bool skip_plain() noexcept {
        const auto is_numeric = [](char32_t letter) { return letter >= '-' && letter <= ':' && letter != '/'; };
        std::size_t at = at_;
        char32_t last = last_;
        for (;; ++at) {
            const char32_t letter = byte_at(text_, at);
            if (is_numeric(letter) || (letter >= 'a' && letter <= 'z') ||
                (letter == ',' && is_numeric(byte_at(text_, at + 1)))) {
                last = letter;
            } else if (!is_space(letter)) {
                break;
            }
        }
        at_ = at;
        last_ = last;
        return at < text_.size();
    }

    /// Moves past one token, or says what is wrong with it.
    const char* step() {
        const char letter = text_[at_];
        const std::size_t end = end_of_blank(at_);
        if (end == std::string_view::npos) return "this /* comment is never closed";
        if (end != at_) {
            blank_up_to(end);
            return nullptr;
        }
        // The parser would take a NUL for the end of the text, and say nothing of what follows.
        if (letter == '\0') return "a NUL byte; a scene is text, in UTF-8 or UTF-16";
        if (letter == '`') return "a Markdown code fence; remove the ``` lines, and any text outside them";
        if ((letter == '{' || letter == '[') && ++level_ > most_scene_levels) return "more than 64 levels of nesting";
        if (letter == '}' || letter == ']') --level_;

        const bool follows_value = last_ != '{' && last_ != '[' && last_ != ',' && last_ != ':';
        last_ = byte_at(text_, at_);
        if (letter == ',' && follows_value && is_trailing_comma()) {
            blank_up_to(at_ + 1);
        } else {
            at_ = letter == '"' ? end_of_string() : at_ + 1;
        }
        return nullptr;
    }

    [[nodiscard]] std::size_t end_of_string() const noexcept {
        std::size_t end = at_ + 1;
        while (end < text_.size() && text_[end] != '"') end += text_[end] == '\\' ? 2U : 1U;
        return end + 1;
    }

    /// Past the comment or no-break space that starts at `at`, if one does.
    [[nodiscard]] std::size_t end_of_blank(std::size_t at) const noexcept {
        if (text_[at] != '/' && text_[at] != '\xC2') return at;
        const std::string_view pair = text_.substr(at, 2);
        if (pair == "\xC2\xA0") return at + 2;
        if (pair == "//") return smaller(text_.find_first_of("\r\n", at), text_.size());
        if (pair != "/*") return at;
        const std::size_t close = text_.find("*/", at + 2);
        return close == std::string_view::npos ? close : close + 2;
    }

    [[nodiscard]] bool is_trailing_comma() const noexcept {
        for (std::size_t at = at_ + 1; at < text_.size();) {
            const std::size_t end = is_space(byte_at(text_, at)) ? at + 1 : end_of_blank(at);
            if (end == at) return text_[at] == '}' || text_[at] == ']';
            at = end;
        }
        return false;
    }

    void copy_up_to(std::size_t end) {
        out_ += text_.substr(copied_, end - copied_);
        copied_ = end;
    }

    void blank_up_to(std::size_t end) {
        copy_up_to(at_);
        for (; at_ < end; ++at_) {
            const bool ends_line = text_[at_] == '\n' || text_[at_] == '\r';
            if (!is_continuation(byte_at(text_, at_))) out_ += ends_line ? text_[at_] : ' ';
        }
        copied_ = end;
    }

    std::string_view text_;
    std::string out_;
    std::size_t at_ = 0;
    std::size_t copied_ = 0; ///< How much of the text `out_` stands for.
    int level_ = 0;
    char32_t last_ = 0; ///< How the latest token started.
};

[[nodiscard]] inline Result<std::string> strict_json(std::string_view bytes) {
    if (bytes.size() > most_scene_bytes) {
        return Error{"a scene may be at most 256 MiB, but this one is " + std::to_string(bytes.size()) + " bytes"};
    }
    // JSON starts with ASCII, so UTF-16 shows by a zero byte even where it has no byte-order mark.
    const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0');
    std::optional<std::string> decoded;
    if (bytes.size() >= 2 && (big_endian || bytes.starts_with("\xFF\xFE") || bytes[1] == '\0')) {
        decoded = from_utf16(bytes, big_endian);
        if (!decoded) return Error{"the scene starts as UTF-16 does, but is not valid UTF-16"};
        bytes = *decoded;
    }
    while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
    return Tidier(bytes).run();
}

} // namespace thwack::detail::inline THWACK_ISA
