// Parses a file as people save it: in UTF-8 or UTF-16, with comments and trailing commas. The text is first made strict
// JSON in which each character keeps its line and column. `what`, such as "scene", names the file in messages.
#pragma once

#include "thwack/field/detail/spec_rules.hpp"
#include "thwack/scene/json.hpp"

#include <cfloat>
#include <clocale>

namespace thwack::detail::inline THWACK_ISA {

inline constexpr std::size_t most_file_bytes = std::size_t{256} << 20U;
inline constexpr int most_file_depth = 64;
inline constexpr std::size_t npos = std::string::npos;

/// Gives a byte offset as "line 3, column 14". nlohmann/json's own position counts bytes, and misses a lone CR.
inline std::string line_and_column(std::string_view text, std::size_t offset) {
    std::size_t line = 1, column = 1;
    for (std::size_t i = 0; i < offset; ++i) {
        const bool ends_line = text[i] == '\n' || (text[i] == '\r' && text.substr(i, 2) != "\r\n");
        line += ends_line ? 1U : 0U;
        column = ends_line ? 1 : column + (is_continuation(text[i]) ? 0U : 1U);
    }
    return "line " + text_of(line) + ", column " + text_of(column);
}

/// The length of the JSON number that starts `text`, or 0 if none does.
inline std::size_t number_length(std::string_view text) noexcept {
    const auto at = [&](std::size_t i) { return i < text.size() ? text[i] : '\0'; };
    const auto is_digit = [&](std::size_t i) { return at(i) >= '0' && at(i) <= '9'; };
    const auto past_digits = [&](auto i) { return smaller(text.find_first_not_of("0123456789", i), text.size()); };
    std::size_t end = at(0) == '-' ? 1 : 0;
    if (!is_digit(end)) return 0;
    end = at(end) == '0' ? end + 1 : past_digits(end);
    if (at(end) == '.' && is_digit(end + 1)) end = past_digits(end + 1);
    const std::size_t exponent = end + (at(end + 1) == '+' || at(end + 1) == '-' ? 2 : 1);
    return (at(end) == 'e' || at(end) == 'E') && is_digit(exponent) ? past_digits(exponent) : end;
}

/// The value of a JSON number, in any locale. One that is too large gives infinity.
inline double real_from(std::string digits) {
    const std::size_t point = digits.find('.');
    if (point != npos) digits.replace(point, 1, std::localeconv()->decimal_point);
    return std::strtod(digits.c_str(), nullptr);
}

/// Takes a string, number, literal, comment or no-break space off the front of `text`, or else one byte.
inline std::string_view take_token(std::string_view& text) noexcept {
    std::size_t length = 1;
    if (text[0] == '"') {
        while (length < text.size() && text[length] != '"') length += text[length] == '\\' ? 2U : 1U;
        ++length;
    } else if (text[0] >= 'a' && text[0] <= 'z') {
        length = text.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
    } else if (text[0] == '/') {
        if (text.starts_with("//")) length = text.find_first_of("\r\n");
        if (text.starts_with("/*")) length = smaller(text.find("*/", 2), text.size()) + 2;
    } else if (text[0] != ' ') {
        length = text[0] == '\xC2' && text.starts_with("\xC2\xA0") ? 2 : larger(number_length(text), 1);
    }
    const std::string_view token = text.substr(0, length);
    text.remove_prefix(token.size());
    return token;
}

/// Whether a token is white space, a no-break space or a comment.
inline bool is_blank(std::string_view token) noexcept {
    if (token.size() > 1) return token[0] == '/' || token == "\xC2\xA0";
    return token[0] == ' ' || token[0] == '\t' || token[0] == '\n' || token[0] == '\r';
}

/// Has nlohmann/json decode UTF-16, as one string of `\u` escapes. The result is not a string if the text is invalid.
inline Json decode_utf16(std::string_view bytes, bool big_endian) {
    constexpr std::string_view hex = "0123456789abcdef";
    std::string literal = "\"";
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        const auto high = static_cast<unsigned char>(bytes[big_endian ? i : i + 1]);
        const auto low = static_cast<unsigned char>(bytes[big_endian ? i + 1 : i]);
        literal += {'\\', 'u', hex[high / 16], hex[high % 16], hex[low / 16], hex[low % 16]};
    }
    return bytes.size() % 2 == 0 ? Json::parse(literal += '"', nullptr, /*allow_exceptions=*/false) : Json();
}

/// Turns comments, no-break spaces and trailing commas into spaces. It checks depth too, since it knows the position.
inline Result<std::string> strip_jsonc(std::string_view text, const std::string& what) {
    std::string json;
    json.reserve(text.size());
    const auto error = [&](const std::string& why) { return Error{line_and_column(json, json.size()) + ": " + why}; };
    const auto is_one_of = [](char byte, std::string_view set) { return set.find(byte) != npos; };
    char previous = 0;        // The first byte of the latest token that is not blank.
    std::size_t comma = npos; // Where that token is in `json`, if it is a comma after a value.
    for (int depth = 0; !text.empty();) {
        const std::string_view token = take_token(text);
        if (token.starts_with("/*") && token.find("*/", 2) == npos) return error("this /* comment is never closed");
        if (is_blank(token)) {
            for (const char byte : token) // A space for each character, but the line ends stay.
                json.append(is_continuation(byte) ? 0 : 1, is_one_of(byte, "\r\n") ? byte : ' ');
            continue;
        }
        const char first = token[0];
        // nlohmann/json would take a NUL for the end of the text, and silently drop what follows.
        if (first == '\0') return error("a NUL byte; a " + what + " is text, in UTF-8 or UTF-16");
        if (first == '`') return error("a Markdown code fence; remove the ``` lines, and any text outside them");
        depth += int{is_one_of(first, "{[")} - int{is_one_of(first, "}]")};
        if (depth > most_file_depth) return error("more than 64 levels of nesting");
        if (is_one_of(first, "}]") && comma != npos) json[comma] = ' ';
        comma = !is_one_of(std::exchange(previous, first), "{[,:") && first == ',' ? json.size() : npos;
        json += token;
    }
    if (previous == 0) return Error{"line 1, column 1: the " + what + " is empty; write at least {}"};
    return json;
}

/// Makes strict JSON in UTF-8 of a file's bytes.
inline Result<std::string> strict_json(std::string_view text, const std::string& what) {
    if (text.size() > most_file_bytes)
        return Error{"a " + what + " may be at most 256 MiB, but this one is " + text_of(text.size()) + " bytes"};
    // JSON starts with an ASCII character, so a zero byte reveals UTF-16 even without a byte-order mark.
    const bool big_endian = text.starts_with("\xFE\xFF") || text.starts_with('\0');
    Json decoded;
    if (text.size() >= 2 && (big_endian || text.starts_with("\xFF\xFE") || text[1] == '\0')) {
        decoded = decode_utf16(text, big_endian);
        if (!decoded.is_string()) return Error{"the " + what + " starts as UTF-16 does, but is not valid UTF-16"};
        text = decoded.get_ref<const std::string&>();
    }
    while (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    return strip_jsonc(text, what);
}

/// Parses strict JSON that is an object. `Json::parse` would accept a repeated key, locate an error only by throwing,
/// and hold a whole scene at once. A number that is not an integer is kept as its digits, in a binary value.
class Parser final : public Json::json_sax_t {
public:
    using Visitor = std::function<std::optional<Error>(const std::string& key, const Json& value)>;

    /// Given `visit`, it hands over each member of the object in turn, and keeps only the keys. Arrays then arrive
    /// empty unless `lists` has their key, so a game's own mesh takes no memory.
    explicit Parser(std::string_view json, Visitor visit = {}, std::span<const std::string_view> lists = {})
        : json_(json), unread_(json), visit_(std::move(visit)), lists_(lists) {}

    Result<Json> run(const std::string& what) && {
        // nlohmann/json misreads a fraction where the locale's decimal point has two bytes. So it is shown 12.5 as
        // 0e00, which keeps every position and syntax error, and the digits are taken from the text.
        std::string masked(json_);
        for (std::string_view number = next_number(); !number.empty(); number = next_number()) {
            if (number.find('.') == npos) continue;
            if (number[0] == '-') number.remove_prefix(1);
            char* const digits = masked.data() + (number.data() - json_.data());
            std::fill_n(digits, number.size(), '0');
            digits[1] = 'e';
        }
        unread_ = json_;
        if (!Json::sax_parse(masked, static_cast<json_sax*>(this))) return *error_;
        if (!root_.is_object()) return Error{"a " + what + " must be a JSON object, in braces"};
        return std::move(root_);
    }

    bool null() override { return add(nullptr); }
    bool boolean(bool value) override { return add(value); }
    bool number_integer(number_integer_t value) override { return !next_number().empty() && add(value); }
    bool number_unsigned(number_unsigned_t value) override { return !next_number().empty() && add(value); }
    bool string(string_t& value) override { return add(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*size*/) override { return push(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return push(Json::array()); }
    bool end_object() override { return pop(); }
    bool end_array() override { return pop(); }

    bool number_float(number_float_t /*value*/, const string_t& /*masked*/) override {
        const std::string_view digits = next_number();
        const bool is_plain = digits.size() < DBL_MAX_10_EXP && digits.find('e') == digits.find('E'); // No exponent.
        if (is_plain || std::abs(real_from(std::string(digits))) <= DBL_MAX)
            return add(Json::binary({digits.begin(), digits.end()}));
        return fail_at(static_cast<std::size_t>(digits.data() - json_.data()), "a number is too large");
    }

    bool key(string_t& name) override {
        stack_.back().key = name;
        if (stack_.back().value.contains(name)) error_ = Error{path() + " is given twice"};
        return !error_;
    }

    /// Rewords nlohmann/json's message. Its copy of the input is dropped, because that is not safe to print.
    bool parse_error(std::size_t bytes_read, const std::string& /*token*/, const Json::exception& error) override {
        std::string_view why = error.what();
        why = why.substr(0, why.find("; last read"));
        if (why.find("number overflow") != npos) why = "a number is too large";
        if (why.ends_with("ill-formed UTF-8 byte")) why = "the text is not UTF-8; save it as UTF-8";
        if (why.ends_with("invalid literal"))
            why = "not JSON: keys and text need straight double quotes, and numbers digits";
        if (const std::size_t dash = why.find(" - "); dash != npos) why.remove_prefix(dash + 3);
        return fail_at(smaller(larger(bytes_read, 1) - 1, json_.size()), why);
    }

private:
    /// An object or array that is still open.
    struct Frame {
        Json value;
        bool keeps_items;
        std::optional<std::string> key; ///< The key whose value is being parsed.
    };

    /// Empty when there are no more.
    std::string_view next_number() noexcept {
        while (!unread_.empty()) {
            const std::string_view token = take_token(unread_);
            if ((token[0] >= '0' && token[0] <= '9') || (token[0] == '-' && token.size() > 1)) return token;
        }
        return {};
    }

    bool push(Json container) {
        const bool is_listed = !stack_.empty() && std::count(lists_.begin(), lists_.end(), stack_.back().key) > 0;
        stack_.push_back({std::move(container), is_listed || !visit_, std::nullopt});
        return true;
    }

    bool pop() {
        root_ = std::move(stack_.back().value);
        stack_.pop_back();
        return stack_.empty() || add(std::move(root_));
    }

    bool add(Json value) {
        if (stack_.empty()) return true;
        auto& [parent, keeps_items, name] = stack_.back();
        if (name && visit_ && stack_.size() == 1) error_ = visit_(*name, std::exchange(value, nullptr));
        if (name) {
            parent.emplace(*std::exchange(name, std::nullopt), std::move(value));
        } else if (keeps_items) {
            parent.push_back(std::move(value));
        }
        return !error_;
    }

    /// The first few keys that lead to the current value, as in `"Belt" > "components"`.
    [[nodiscard]] std::string path() const {
        std::string keys;
        for (std::size_t depth = 0; depth < smaller(stack_.size(), 6); ++depth)
            if (stack_[depth].key) keys += (keys.empty() ? "" : " > ") + display_name(*stack_[depth].key);
        return keys;
    }

    bool fail_at(std::size_t at, std::string_view why) {
        const std::string_view line = json_.substr(at, json_.find_first_of("\r\n", at) - at);
        error_ = Error{line_and_column(json_, at) +
                       (line.empty() ? "" : ", at " + display_name(first_characters(line, 16))) +
                       (path().empty() ? "" : ", in " + path()) + ": " + std::string(why)};
        return false;
    }

    std::string_view json_, unread_;
    Visitor visit_;
    std::span<const std::string_view> lists_;
    std::vector<Frame> stack_;
    Json root_;
    std::optional<Error> error_;
};

} // namespace thwack::detail::inline THWACK_ISA
