// Parses a scene one entity at a time, and stores only the parts of it that are read.
#pragma once

#include "thwack/core/result.hpp"
#include "thwack/scene/names.hpp"
#include "thwack/scene/parts.hpp"
#include "thwack/scene/text.hpp"

#include <nlohmann/json.hpp>

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thwack::detail {

using Json = nlohmann::json;
using NameSet = std::set<std::string, std::less<>>;

/// Is given an entity's name and value, and returns whether to go on. An unread object or array in it is empty.
using EntityVisitor = std::function<bool(const std::string& name, const Json& entity)>;

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// The parser's own account of a fault, without its position or its unescaped copy of the input.
[[nodiscard]] inline std::string syntax_fault(std::string_view what) {
    if (what.find("number overflow") < 64) return "a number is too large";
    what = what.substr(0, what.find("; last read"));
    if (what.ends_with("ill-formed UTF-8 byte")) return "the text is not UTF-8; save it as UTF-8";
    if (what.ends_with("invalid literal"))
        return "not JSON: keys and text need straight double quotes, and numbers digits";
    const std::size_t dash = what.find(" - ");
    return std::string(dash == std::string_view::npos ? what : what.substr(dash + 3));
}

/// Listens to nlohmann's parser. Unlike its own tree builder, this refuses a key that is given twice.
class EntityParser final : public Json::json_sax_t {
public:
    EntityParser(std::string_view text, NameSet& names, EntityVisitor visit)
        : text_(text), names_(&names), visit_(std::move(visit)) {}

    /// The fault in the text, unless there is none or the visitor stopped first.
    [[nodiscard]] std::optional<Error> run() && {
        Json::sax_parse(text_.data(), text_.data() + text_.size(), static_cast<Json::json_sax_t*>(this));
        return std::move(error_);
    }

    bool null() override { return skips_items() || add(nullptr); }
    bool boolean(bool value) override { return skips_items() || add(value); }
    bool number_integer(number_integer_t value) override { return skips_items() || add(value); }
    bool number_unsigned(number_unsigned_t value) override { return skips_items() || add(value); }
    bool number_float(number_float_t value, const string_t& /*digits*/) override { return skips_items() || add(value); }
    bool string(string_t& value) override { return skips_items() || add(std::move(value)); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return enter(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return open_.empty() ? not_a_scene() : enter(Json::array()); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        const bool is_new = open_.size() == 1 ? names_->insert(name).second : !open_.back().value.contains(name);
        open_.back().key = std::move(name);
        return is_new || fail(path() + " is given twice");
    }

    bool parse_error(std::size_t read, const std::string& /*token*/, const Json::exception& fault) override {
        const std::size_t at = smaller(larger(read, 1) - 1, text_.size());
        std::string_view rest = text_.substr(at, 80);
        rest = rest.substr(0, rest.find_first_of("\r\n"));
        const std::string inside = path();
        return fail(line_and_column(text_, at) + (rest.empty() ? "" : ", at " + json_string(rest, 16)) +
                    (inside.empty() ? "" : ", in " + inside) + ": " + syntax_fault(fault.what()));
    }

private:
    struct Open {
        Json value;
        Part part;
        std::optional<std::string> key; ///< Of the member that is being read.
    };

    bool fail(std::string message) {
        error_ = Error{std::move(message)};
        return false;
    }

    bool not_a_scene() { return fail("a scene must be an object, with a key for each entity"); }

    [[nodiscard]] std::string path() const {
        std::string keys;
        for (std::size_t level = 0; level < smaller(open_.size(), 6); ++level) {
            if (open_[level].key) keys += (keys.empty() ? "" : " > ") + display_name(*open_[level].key);
        }
        return keys;
    }

    /// Whether this is an array whose items are not stored.
    [[nodiscard]] bool skips_items() const noexcept {
        return !open_.empty() && open_.back().part == Part::unread && !open_.back().key;
    }

    bool enter(Json container) {
        Part part = Part::scene;
        if (!open_.empty()) {
            const Open& parent = open_.back();
            const std::string_view key = parent.key ? *parent.key : std::string_view();
            part = container.is_array() ? part_of_array(parent.part, key) : part_of_object(parent.part, key);
        }
        open_.push_back({std::move(container), part, std::nullopt});
        return true;
    }

    bool leave() {
        Json value = std::move(open_.back().value);
        // An unread object holds its keys only to find one that is given twice.
        if (open_.back().part == Part::unread && value.is_object()) value.clear();
        open_.pop_back();
        return open_.empty() || skips_items() || add(std::move(value));
    }

    bool add(Json value) {
        if (open_.empty()) return not_a_scene();
        Open& parent = open_.back();
        std::optional<std::string> name = std::exchange(parent.key, std::nullopt);
        if (open_.size() == 1) return visit_(*name, value);
        if (name) {
            parent.value.emplace(std::move(*name), parent.part == Part::unread ? Json() : std::move(value));
        } else {
            // A list is read no further than its first item of the wrong type.
            if (parent.part == Part::tags ? !value.is_string() : !value.is_object()) parent.part = Part::unread;
            parent.value.push_back(std::move(value));
        }
        return true;
    }

    std::string_view text_;
    NameSet* names_; ///< The entities' so far.
    EntityVisitor visit_;
    std::vector<Open> open_; ///< The scene, an entity, and so on inward.
    std::optional<Error> error_;
};

} // namespace thwack::detail::inline THWACK_ISA
