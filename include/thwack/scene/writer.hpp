// Writes scene JSON, laid out for reading and for diffs: a line for each component.
#pragma once

#include "thwack/scene/names.hpp"

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace thwack::detail::inline THWACK_ISA {

class JsonWriter {
public:
    /// `bracket` is { or [.
    void enter(char bracket) {
        const bool spread = bracket == '{' && open_.size() < 3 && (open_.empty() || open_.back().spread);
        value({&bracket, 1});
        open_.push_back({.closer = bracket == '{' ? '}' : ']', .spread = spread});
    }

    void leave() {
        const Open closed = open_.back();
        open_.pop_back();
        if (!closed.empty) pad(closed);
        text_ += closed.closer;
    }

    void key(std::string_view name) {
        start_item();
        text_ += json_string(name);
        text_ += ": ";
    }

    /// A number, a quoted string or a literal.
    void value(std::string_view token) {
        if (!open_.empty() && open_.back().closer == ']') start_item();
        text_ += token;
    }

    /// How many objects and arrays are open.
    [[nodiscard]] std::size_t level() const noexcept { return open_.size(); }
    [[nodiscard]] std::size_t size() const noexcept { return text_.size(); }
    [[nodiscard]] std::string finish() && { return std::move(text_ += '\n'); }

private:
    struct Open {
        char closer;
        bool spread; ///< Whether each member has a line.
        bool empty = true;
    };

    void start_item() {
        Open& parent = open_.back();
        if (!parent.empty) text_ += parent.closer == ']' ? ", " : ",";
        parent.empty = false;
        pad(parent);
    }

    /// The white space before an object's key or its closing brace.
    void pad(const Open& container) {
        if (container.spread) {
            text_ += '\n';
            text_.append(2 * open_.size(), ' ');
        } else if (container.closer == '}') {
            text_ += ' ';
        }
    }

    std::string text_;
    std::vector<Open> open_;
};

} // namespace thwack::detail::inline THWACK_ISA
