// Reads the props of one JSON object, as people type them.
#pragma once

#include "thwack/core/result.hpp"
#include "thwack/field/limits.hpp"
#include "thwack/scene/names.hpp"
#include "thwack/scene/parse.hpp"

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace thwack::detail {

/// What a reader has found wrong so far.
struct Findings {
    static constexpr std::size_t most_warnings = 10'000;

    std::optional<Error> error; ///< The first.
    std::vector<std::string> warnings;
};

/// Where a number's range starts.
enum class From : std::uint8_t { negative, zero, above_zero };

template <class E>
concept Enumeration = std::is_enum_v<E>;

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

inline void add_warning(Findings& findings, std::string warning) {
    if (findings.warnings.size() < Findings::most_warnings) {
        findings.warnings.push_back(std::move(warning));
    } else if (findings.warnings.size() == Findings::most_warnings) {
        findings.warnings.emplace_back("there are more warnings, which are left out");
    }
}

[[nodiscard]] inline std::string unknown_name(std::string_view key, std::string_view nearest) {
    return display_name(key) + " is unknown and is ignored; the nearest name is " + display_name(nearest);
}

/// A value as a message shows it.
[[nodiscard]] inline std::string described(const Json& value) {
    if (value.is_string()) return display_name(value.get_ref<const std::string&>());
    if (value.is_structured()) return value.is_array() ? "an array" : "an object";
    return value.is_number_float() ? text_of(value.get<double>()) : value.dump();
}

/// The number that a value is, or spells in quotes. Anything else gives a value that is no number.
[[nodiscard]] inline Json as_number(const Json& value) {
    if (value.is_number()) return value;
    if (!value.is_string()) return {};
    const std::string text = lowered(value.get_ref<const std::string&>());
    std::string_view digits = text;
    if (digits.starts_with('+') && !digits.starts_with("+-")) digits.remove_prefix(1);
    if (digits.find_first_not_of("0123456789+-.e") != std::string_view::npos) return {};
    return Json::parse(digits.data(), digits.data() + digits.size(), nullptr, false);
}

/// The whole number that a value is or spells. A double holds one faithfully only up to 2⁵³.
[[nodiscard]] inline Json as_whole(const Json& value) {
    Json number = as_number(value);
    if (!number.is_number_float()) return number;
    const auto real = number.get<double>();
    if (!is_within(real, 0x1p53F) || std::abs(real) >= 0x1p53 || real != std::floor(real)) return {};
    return real < 0 ? Json(static_cast<std::int64_t>(real)) : Json(static_cast<std::uint64_t>(real));
}

/// What is wrong with how a number is written, where that is why it cannot be read.
[[nodiscard]] inline std::string spelling_hint(const Json& value) {
    if (!value.is_string() || as_number(value).is_number()) return {};
    if (value.get_ref<const std::string&>().find_first_of("0123456789") == std::string::npos) return {};
    return ", which is not written as a JSON number, such as 0.5 or 1000";
}

/// Each `read` leaves its target alone where the prop is missing, null or wrong, and notes an error if it is wrong.
class Props {
public:
    /// `where` starts each message, as in `"World": AsteroidField`.
    Props(const Json& object, std::string where, Findings& findings)
        : object_(&object), where_(std::move(where)), findings_(&findings) {
        if (!object.is_object()) fail("must be an object, but is " + described(object));
    }

    void fail(const std::string& why) const {
        if (!findings_->error) findings_->error = Error{where_ + ": " + why};
    }

    void warn(const std::string& why) const { add_warning(*findings_, where_ + ": " + why); }

    [[nodiscard]] bool has_failed() const noexcept { return findings_->error.has_value(); }

    /// The prop, unless it is missing or null. Its name, which must be a literal, is known from now on.
    [[nodiscard]] const Json* find(std::string_view name) {
        known_.push_back(name);
        const auto found = object_->find(std::string(name));
        return found == object_->end() || found->is_null() ? nullptr : &*found;
    }

    [[nodiscard]] Props inner(const Json& object, std::string_view name) const {
        return {object, where_ + ": " + std::string(name), *findings_};
    }

    void refuse(std::string_view name, const std::string& allowed, const Json& value,
                const std::string& hint = {}) const {
        fail(std::string(name) + " must be " + allowed + ", but is " + described(value) + hint);
    }

    template <Scalar T>
    void read(std::string_view name, T& target, From from, float most = longest_length) {
        const Json* const value = find(name);
        if (value == nullptr) return;
        const Json number = as_number(*value);
        if (number.is_number() && is_in_range(number.get<double>(), from, most)) {
            target = static_cast<T>(number.get<double>());
            return;
        }
        const std::string high = most == longest_length ? "1e9" : text_of(most);
        const std::string low = from == From::negative ? "-" + high : "0";
        refuse(name,
               from == From::above_zero ? "a number above 0 and up to " + high : "a number from " + low + " to " + high,
               *value, spelling_hint(*value));
    }

    template <Scalar T>
    void read(std::initializer_list<std::string_view> names, Vec3<T>& target, From from, float most = longest_length) {
        glm::length_t axis = 0;
        for (const std::string_view name : names) read(name, target[axis++], from, most);
    }

    void read(std::string_view name, std::int64_t& target, std::int64_t least, std::int64_t most) {
        const Json* const value = find(name);
        if (value == nullptr) return;
        const Json whole = as_whole(*value);
        if (whole.is_number() && least <= whole.get<std::int64_t>() && whole.get<std::int64_t>() <= most) {
            target = whole.get<std::int64_t>();
        } else {
            refuse(name, "a whole number from " + with_commas(least) + " to " + with_commas(most), *value,
                   spelling_hint(*value));
        }
    }

    /// A negative seed counts as its two's complement.
    void read_seed(std::string_view name, std::uint64_t& target) {
        const Json* const value = find(name);
        if (value == nullptr) return;
        if (const Json whole = as_whole(*value); whole.is_number()) {
            target = whole.get<std::uint64_t>();
        } else if (is_inexact_seed(as_number(*value))) {
            refuse(name, "written with no point or exponent when it is 2^53 or more in size", *value);
        } else {
            refuse(name, "a whole number that fits 64 bits", *value, spelling_hint(*value));
        }
    }

    /// An enumeration with two values, given their names in order.
    template <Enumeration E>
    void read(std::string_view name, E& target, std::string_view first, std::string_view second) {
        const Json* const value = find(name);
        if (value == nullptr) return;
        const std::string word = value->is_string() ? run_together(value->get_ref<const std::string&>()) : "";
        if (word == run_together(first) || word == run_together(second)) {
            target = static_cast<E>(word == run_together(first) ? 0 : 1);
        } else {
            refuse(name, display_name(first) + " or " + display_name(second), *value);
        }
    }

    /// Tags come back trimmed and in lower case. One string stands for a list of one.
    void read_tags(std::string_view name, std::vector<std::string>& target) {
        const Json* const value = find(name);
        if (value == nullptr) return;
        target.clear();
        for (const Json& tag : *value) { // A value that is not a container iterates over itself.
            if (!tag.is_string()) return refuse(name, "an array of strings", tag);
            target.push_back(lowered(tag.get_ref<const std::string&>()));
        }
        if (value->is_object()) refuse(name, "an array of strings", *value);
    }

    /// Calls `visit(key, value, nearest known name)` for each prop that nothing has asked for.
    template <std::invocable<const std::string&, const Json&, std::string_view> Visit>
    void for_each_unknown(Visit visit) const {
        if (!object_->is_object()) return;
        for (auto each = object_->begin(); each != object_->end(); ++each) {
            if (findings_->warnings.size() > Findings::most_warnings) return;
            if (std::find(known_.begin(), known_.end(), each.key()) != known_.end()) continue;
            visit(each.key(), *each, nearest_name(each.key(), known_));
        }
    }

    void warn_of_unknown(const std::string& key, std::string_view nearest) const { warn(unknown_name(key, nearest)); }

    void warn_of_unknown() const {
        for_each_unknown(
            [&](const std::string& key, const Json&, std::string_view name) { warn_of_unknown(key, name); });
    }

private:
    [[nodiscard]] static bool is_in_range(double value, From from, float most) noexcept {
        if (!is_within(value, most)) return false;
        return from == From::negative ||
               (!is_negative(value) && (from == From::zero || SoftFloat{} < soft_prop(value)));
    }

    /// Whether a number would fit a seed, had it not lost digits as a double.
    [[nodiscard]] static bool is_inexact_seed(const Json& number) {
        const double real = number.is_number() ? number.get<double>() : 0;
        return std::abs(real) >= 0x1p53 && -0x1p63 < real && real < 0x1p64;
    }

    [[nodiscard]] static std::string with_commas(std::int64_t whole) {
        std::string digits = text_of(whole);
        for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, 1, ',');
        return digits;
    }

    const Json* object_;
    std::string where_;
    Findings* findings_;
    std::vector<std::string_view> known_;
};

} // namespace thwack::detail::inline THWACK_ISA
