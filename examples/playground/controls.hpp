// The keyboard, and the panels that explain it.
#pragma once

#include "canvas.hpp"

#include <SDL_keycode.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

/// The keys that are down.
struct Keys : std::set<SDL_Keycode> {
    /// -1, 0 or 1.
    [[nodiscard]] float axis(SDL_Keycode less, SDL_Keycode more) const {
        return static_cast<float>(count(more)) - static_cast<float>(count(less));
    }
};

/// A line of a panel: a key and what it does, or a figure and what it counts.
struct Row {
    std::string head;
    std::string words;
    Color color = palette::white;
};

using Panel = std::vector<Row>;

/// `anchor` is (0, 0) for the screen's top left corner and (1, 1) for its bottom right.
inline void draw_panel(Canvas& canvas, const Panel& panel, glm::ivec2 anchor) {
    constexpr int margin = 12;
    constexpr int row_height = 20;
    int heads = 0;
    int words = 0;
    for (const Row& row : panel) {
        heads = std::max(heads, static_cast<int>(row.head.size() + 1) * Canvas::letter_width);
        words = std::max(words, static_cast<int>(row.words.size()) * Canvas::letter_width);
    }
    const glm::ivec2 size(heads + words + 2 * margin, static_cast<int>(panel.size()) * row_height + 2 * margin - 6);
    glm::ivec2 corner = margin + anchor * (glm::ivec2(Canvas::width, Canvas::height) - size - 2 * margin);
    canvas.rectangle(corner, size, {0.015F, 0.02F, 0.045F, 0.85F});

    corner += margin;
    for (const Row& row : panel) {
        canvas.text(corner, row.head, row.color);
        canvas.text(corner + glm::ivec2(heads, 0), row.words, palette::grey);
        corner.y += row_height;
    }
}
