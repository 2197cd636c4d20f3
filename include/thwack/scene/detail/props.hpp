// Reads the props of one JSON object however people spell them, and words the errors and warnings about them.
#pragma once

#include "thwack/scene/detail/parser.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Trims text and lowers A to Z. No-break spaces, and the full-width forms that CJK keyboards type, become ASCII.
inline std::string lowercase(std::string_view text) {
    std::string out;
    while (!text.empty()) {
        const std::string_view character = first_characters(text, 1);
        char letter = text[0];
        if (character == "\xC2\xA0" || character == "\xE3\x80\x80") letter = ' '; // U+00A0 and U+3000
        // U+FF01 to U+FF5E mirror '!' to '~', and their low seven bits count up from the space.
        if (character.size() == 3 && character >= "\xEF\xBC\x81" && character <= "\xEF\xBD\x9E")
            letter = static_cast<char>(' ' + (character[1] & 1) * 64 + (character[2] & 63));
        text.remove_prefix(letter == text[0] ? 1 : character.size());
        if (letter >= '\t' && letter <= '\r') letter = ' ';
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
        if (letter != ' ' || !out.empty()) out += letter;
    }
    return out.erase(out.find_last_not_of(' ') + 1);
}

/// Lowercases text and drops word separators, so that " Oil-Blob " and "oil_blob" compare equal.
inline std::string canonical_word(std::string_view text) {
    std::string out = lowercase(text);
    std::erase_if(out, [](char letter) { return letter == ' ' || letter == '-' || letter == '_'; });
    return out;
}

/// Respells the members in a message as JSON spells them: min_radius becomes minRadius.
inline std::string camel_cased(std::string_view message) {
    std::string out;
    for (std::size_t i = 0; i < message.size(); ++i)
        out += message[i] == '_' ? static_cast<char>(message[++i] - 'a' + 'A') : message[i];
    return out;
}

/// The Damerau-Levenshtein distance (optimal string alignment) between two canonical words. It ignores a "Component"
/// suffix on what was typed, and compares only the first 32 bytes, so that a long name costs no more.
inline std::size_t edit_distance(std::string_view typed, std::string_view known, unsigned change = 1) {
    constexpr std::size_t longest = 32;
    constexpr std::string_view suffix = "Component";
    if (typed.ends_with(suffix) && typed != suffix) typed.remove_suffix(suffix.size());
    const std::string a = canonical_word(typed.substr(0, longest)), b = canonical_word(known.substr(0, longest));
    std::array<std::array<std::size_t, longest + 1>, longest + 1> edits; // [i][j] is from i bytes of a to j of b.
    for (std::size_t i = 0; i <= longest; ++i) edits[i][0] = edits[0][i] = i;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t changed = edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : change);
            edits[i][j] = smaller(changed, smaller(edits[i - 1][j], edits[i][j - 1]) + 1);
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) edits[i][j] = smaller(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a.size()][b.size()];
}

/// Whether `typed` is near enough to `known` to deserve a warning.
inline bool is_near_miss(std::string_view typed, std::string_view known) {
    return edit_distance(typed, known) <= (known.size() > 7 ? 2U : 1U);
}

/// Whether `typed` is near enough to `known` to be refused. A game's own "x", "loot" and "bladeSound" are not "hx",
/// "loop" and "bladeCount", so two letters allow no edit, and in the shortest and longest names a change counts double.
inline bool is_surely_misspelt(std::string_view typed, std::string_view known) {
    const std::size_t size = known.size();
    return edit_distance(typed, known, size > 4 && size <= 7 ? 1 : 2) <= (size > 7 ? 2U : size > 2 ? 1U : 0U);
}

/// The known name with the least edit distance. A tie goes to a name with the same first letter.
inline std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names) {
    const auto cost = [&](std::string_view name) {
        return 2 * edit_distance(typed, name) + edit_distance(typed.substr(0, 1), name.substr(0, 1));
    };
    return *std::min_element(names.begin(), names.end(), [&](auto a, auto b) { return cost(a) < cost(b); });
}

inline std::string unknown_name(std::string_view key, std::string_view nearest) {
    return display_name(key) + " is unknown and is ignored; the nearest name is " + display_name(nearest);
}

/// A string's text. It is empty for any other value.
inline std::string_view string_in(const Json& value) {
    return value.is_string() ? value.get_ref<const std::string&>() : std::string_view();
}

/// Shows a value in a message. A number from a file is shown as the file spells it.
inline std::string describe(const Json& value) {
    if (value.is_string()) return display_name(string_in(value));
    if (value.is_structured()) return value.is_array() ? "an array" : "an object";
    if (!value.is_binary()) return value.is_number_float() ? text_of(value.get<double>()) : value.dump();
    const std::string quoted = display_name(std::string(value.get_binary().begin(), value.get_binary().end()));
    return quoted.substr(1, quoted.size() - 2);
}

/// Accepts a number, or a number in quotes. For anything else, the result is not `is_number()`.
inline Json as_number(const Json& value) {
    if (value.is_number()) return value;
    std::string digits = lowercase(string_in(value));
    if (value.is_binary()) digits.assign(value.get_binary().begin(), value.get_binary().end());
    if (digits.starts_with('+') && !digits.starts_with("+-")) digits.erase(0, 1);
    if (digits.empty() || number_length(digits) != digits.size()) return {};
    if (digits.find('.') != npos) return real_from(digits);
    return Json::parse(digits, nullptr, /*allow_exceptions=*/false);
}

/// Accepts a whole number, or one in quotes. 110.0 counts as one, but from 2^53 up a double may have lost digits.
inline Json as_integer(const Json& value) {
    Json number = as_number(value);
    if (!number.is_number_float()) return number;
    const auto real = number.get<double>();
    if (!is_number(real) || std::abs(real) >= 0x1p53 || real != std::floor(real)) return {};
    return static_cast<std::int64_t>(real);
}

/// The first error, and the warnings so far.
struct Diagnostics {
    static constexpr std::size_t most_warnings = 10'000;

    std::optional<Error> error;
    std::vector<std::string> warnings;

    [[nodiscard]] bool is_full() const noexcept { return warnings.size() > most_warnings; }

    void warn(std::string warning) {
        if (warnings.size() == most_warnings) warning = "there are more warnings, which are left out";
        if (!is_full()) warnings.push_back(std::move(warning));
    }
};

/// Which signs a number may have.
enum class Sign : std::uint8_t { any, non_negative, positive };

/// The props of one object. Each `read` changes its target only if the prop is valid, so a missing or null prop keeps
/// its default. An invalid prop records an error.
class Props {
public:
    /// `where` starts each message, as in `"World": AsteroidField`.
    Props(const Json& object, std::string where, Diagnostics& diagnostics)
        : object_(&object), where_(std::move(where)), diagnostics_(&diagnostics) {
        if (!object.is_object()) fail("must be an object, but is " + describe(object));
    }

    [[nodiscard]] Props inner(const Json& object, std::string_view name) const {
        return {object, where_ + ": " + std::string(name), *diagnostics_};
    }

    [[nodiscard]] bool has_failed() const noexcept { return diagnostics_->error.has_value(); }
    void warn(const std::string& why) const { diagnostics_->warn(where_ + ": " + why); }

    void fail(const std::string& why) const {
        if (!has_failed()) diagnostics_->error = Error{where_ + ": " + why};
    }

    void reject(std::string_view name, const std::string& allowed, const Json& value) const {
        const bool has_digits = string_in(value).find_first_of("0123456789") != npos; // As "1,000" and ".5" do.
        const bool needs_hint = has_digits && !as_number(value).is_number() && allowed.find("number") != npos;
        fail(std::string(name) + " must be " + allowed + ", but is " + describe(value) +
             (needs_hint ? ", which is not written as a JSON number, such as 0.5 or 1000" : ""));
    }

    /// Returns the prop, unless it is missing or null. The name is kept as a known one, so it must be a literal.
    const Json* find(std::string_view name) {
        known_.push_back(name);
        const auto found = object_->find(name);
        return found == object_->end() || found->is_null() ? nullptr : &*found;
    }

    /// Fails if one of these props is missing.
    void require(std::initializer_list<std::string_view> names) {
        for (const std::string_view name : names)
            if (!find(name)) fail(std::string(name) + " is missing");
    }

    /// Reads a prop with the `convert` for its target's type, which takes `allowed` last.
    void read(std::string_view name, auto& target, const auto&... allowed) {
        if (const Json* const value = find(name)) convert(name, *value, target, allowed...);
    }

    template <Scalar T>
    void read(std::initializer_list<std::string_view> names, Vec3<T>& target, Sign sign, float most = longest_length) {
        for (glm::length_t axis = 0; axis < 3; ++axis) read(names.begin()[axis], target[axis], sign, most);
    }

    template <Scalar T>
    void convert(std::string_view name, const Json& value, T& target, Sign sign, float most = longest_length) const {
        const Json number = as_number(value);
        const double real = number.is_number() ? number.get<double>() : 0;
        if (!number.is_number() || !is_within(real, most) || (sign != Sign::any && is_negative(real)) ||
            (sign == Sign::positive && static_cast<T>(real) == 0)) {
            const std::string high = most == longest_length ? "1e9" : most == largest<float> ? "3.4e38" : text_of(most);
            const std::string low = sign == Sign::any ? "from -" + high : "from 0";
            return reject(name, "a number " + (sign == Sign::positive ? "above 0 and up" : low) + " to " + high, value);
        }
        target = static_cast<T>(real);
    }

    template <Scalar T>
    void convert(std::string_view name, const Json& value, std::optional<T>& target, Sign sign, float most) const {
        convert(name, value, target.emplace(), sign, most);
    }

    /// A whole number. `range` words its limits in a message, unless it is empty.
    template <std::integral N>
    void convert(std::string_view name, const Json& value, N& target, std::int64_t least, std::int64_t most,
                 std::string range = {}) const {
        if (range.empty()) range = "from " + text_of(least) + " to " + text_of(most);
        const Json whole = as_integer(value);
        const auto fits = [&](double n) { return to_double(least) <= n && n <= to_double(most); };
        if (!whole.is_number() || !fits(whole.get<double>())) return reject(name, "a whole number " + range, value);
        target = whole.get<N>();
    }

    /// A seed or an id: any 64-bit integer. A negative one is taken as its two's complement.
    void convert(std::string_view name, const Json& value, std::uint64_t& target) const {
        const Json whole = as_integer(value);
        if (!whole.is_number()) return reject(name, "a whole number that fits 64 bits, in plain digits", value);
        target = whole.get<std::uint64_t>();
    }

    /// An enumeration whose values `words` name in order.
    template <class E, std::convertible_to<std::string_view> Word, std::size_t N>
    void convert(std::string_view name, const Json& value, E& target, const std::array<Word, N>& words) const {
        std::string allowed;
        std::size_t i = 0;
        for (; i < N && canonical_word(string_in(value)) != canonical_word(words[i]); ++i)
            allowed += (i == 0 ? "" : i + 1 < N ? ", " : " or ") + display_name(words[i]);
        if (i == N) return reject(name, allowed, value);
        target = static_cast<E>(i);
    }

    void convert(std::string_view name, const Json& value, bool& target) const {
        if (!value.is_boolean()) return reject(name, "true or false", value);
        target = value.get<bool>();
    }

    /// A list of strings. A single string counts as a list of one.
    void convert(std::string_view name, const Json& value, std::vector<std::string>& target) const {
        if (value.is_object()) return reject(name, "an array of strings", value);
        target.clear();
        for (const Json& each : value) { // nlohmann/json iterates over a scalar as one item.
            if (!each.is_string()) return reject(name, "an array of strings", each);
            target.emplace_back(string_in(each));
        }
    }

    /// Calls `visit(props)` for each object of an array, up to the first error. `keys` lists what each should have.
    void for_each_in(std::string_view name, const std::string& keys, std::invocable<Props> auto visit) {
        const Json* const list = find(name);
        if (list && !list->is_array()) return reject(name, "an array of objects with " + keys, *list);
        for (std::size_t i = 0; list && i < list->size() && !has_failed(); ++i)
            visit(inner((*list)[i], std::string(name) + "[" + text_of(i) + "]"));
    }

    /// A prop as the file spells it, or else its default.
    std::string quote(std::string_view name, Scalar auto by_default) {
        return find(name) ? describe(*find(name)) : text_of(by_default);
    }

    /// Calls `visit(key, nearest known name)` for each prop that has not been looked up.
    void for_each_unknown(std::invocable<const std::string&, std::string_view> auto visit) const {
        if (!object_->is_object() || known_.empty()) return;
        for (auto each = object_->begin(); each != object_->end() && !diagnostics_->is_full(); ++each) {
            if (std::find(known_.begin(), known_.end(), each.key()) != known_.end()) continue;
            visit(each.key(), nearest_name(each.key(), known_));
        }
    }

    void warn_of_unknown() const {
        for_each_unknown([&](const std::string& key, std::string_view nearest) { warn(unknown_name(key, nearest)); });
    }

    /// For an object that may have keys of the game's own: fails only for one that looks like a misspelt prop.
    void refuse_near_misses() const {
        for_each_unknown([&](const std::string& key, std::string_view nearest) {
            if (is_surely_misspelt(key, nearest)) refuse_misspelt(key, nearest);
        });
    }

    void refuse_misspelt(std::string_view key, std::string_view name) const {
        fail(display_name(key) + " is unknown; the nearest name is " + display_name(name));
    }

private:
    const Json* object_;
    std::string where_;
    Diagnostics* diagnostics_;
    std::vector<std::string_view> known_;
};

} // namespace thwack::detail::inline THWACK_ISA
