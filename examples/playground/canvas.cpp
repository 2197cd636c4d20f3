#include "canvas.hpp"
#include "font.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <utility>

namespace {

std::uint32_t packed(const Color& color) {
    const glm::uvec4 bytes(glm::clamp(color, 0.0F, 1.0F) * 255.0F);
    return bytes.r << 16U | bytes.g << 8U | bytes.b;
}

/// The first pixel whose middle is at or past `edge`, from 0 to `count`. A NaN gives 0.
int pixel_from(float edge, int count) {
    return edge > 0 ? static_cast<int>(std::ceil(std::min(edge, static_cast<float>(count)) - 0.5F)) : 0;
}

float middle_of(int pixel) {
    return static_cast<float>(pixel) + 0.5F;
}

/// The point of the line through `a` and `b` that has this coordinate on this axis.
glm::vec3 crossing(const glm::vec3& a, const glm::vec3& b, int axis, float coordinate) {
    return a + (b - a) * ((coordinate - a[axis]) / (b[axis] - a[axis]));
}

std::size_t place_of(int x, int y) {
    return static_cast<std::size_t>(y) * Canvas::width + static_cast<std::size_t>(x);
}

} // namespace

void Canvas::plot(int x, int y, float nearness, std::uint32_t rgb, float opacity) {
    const std::size_t place = place_of(x, y);
    if (!(opacity > 0) || nearness < nearness_[place]) return;
    const auto share = static_cast<std::uint32_t>(std::min(opacity, 1.0F) * 256);
    const auto mixed = [&](std::uint32_t mask) {
        return ((rgb & mask) * share + (pixels_[place] & mask) * (256 - share)) >> 8U & mask;
    };
    pixels_[place] = mixed(0xff00ff) | mixed(0x00ff00);
}

void Canvas::clear(const Color& color) {
    std::ranges::fill(pixels_, packed(color));
    std::ranges::fill(nearness_, 0.0F);
}

void Canvas::rectangle(glm::ivec2 corner, glm::ivec2 size, const Color& color) {
    const std::uint32_t rgb = packed(color);
    for (int y = std::max(corner.y, 0); y < std::min(corner.y + size.y, height); ++y) {
        for (int x = std::max(corner.x, 0); x < std::min(corner.x + size.x, width); ++x) plot(x, y, 1, rgb, color.a);
    }
}

void Canvas::text(glm::ivec2 corner, std::string_view words, const Color& color) {
    for (const char letter : words) {
        const Glyph* glyph = std::ranges::find(font, std::toupper(static_cast<unsigned char>(letter)), &Glyph::letter);
        for (int dot = 0; glyph != std::end(font) && dot < 5 * 7; ++dot) {
            const bool lit = (glyph->rows[static_cast<std::size_t>(dot / 5)] & 16 >> dot % 5) != 0;
            if (lit) rectangle(corner + glm::ivec2(dot % 5, dot / 5) * 2, {2, 2}, color);
        }
        corner.x += letter_width;
    }
}

void Canvas::triangle(glm::vec3 a, glm::vec3 b, glm::vec3 c, const Color& color) {
    if (a.y > b.y) std::swap(a, b);
    if (b.y > c.y) std::swap(b, c);
    if (a.y > b.y) std::swap(a, b);

    const std::uint32_t rgb = packed(color);
    for (int y = pixel_from(a.y, height), bottom = pixel_from(c.y, height); y < bottom; ++y) {
        const float row = middle_of(y);
        glm::vec3 left = crossing(a, c, 1, row);
        glm::vec3 right = row < b.y ? crossing(a, b, 1, row) : crossing(b, c, 1, row);
        if (left.x > right.x) std::swap(left, right);

        const float slope = (right.z - left.z) / (right.x - left.x);
        for (int x = pixel_from(left.x, width), end = pixel_from(right.x, width); x < end; ++x) {
            const float nearness = left.z + (middle_of(x) - left.x) * slope;
            if (color.a < 1) {
                plot(x, y, nearness, rgb, color.a);
            } else if (const std::size_t place = place_of(x, y); nearness >= nearness_[place]) {
                pixels_[place] = rgb;
                nearness_[place] = nearness;
            }
        }
    }
}

// Steps along the axis that the line is longer on, and shades a few pixels across by how much of each it covers.
void Canvas::line(glm::vec3 from, glm::vec3 to, const Color& color, float thickness) {
    const glm::ivec2 size(width, height);
    const int along = std::abs(to.x - from.x) >= std::abs(to.y - from.y) ? 0 : 1;
    const int across = 1 - along;
    if (from[along] > to[along]) std::swap(from, to);

    const std::uint32_t rgb = packed(color);
    const float half = thickness / 2 * glm::length(glm::vec2(to - from)) / (to[along] - from[along]) + 0.5F;
    glm::ivec2 pixel(0);
    for (pixel[along] = pixel_from(from[along], size[along]); pixel[along] < pixel_from(to[along], size[along]);
         ++pixel[along]) {
        const glm::vec3 point = crossing(from, to, along, middle_of(pixel[along]));
        const int end = pixel_from(point[across] + half, size[across]);
        for (pixel[across] = pixel_from(point[across] - half, size[across]); pixel[across] < end; ++pixel[across]) {
            const float cover = std::min(half - std::abs(middle_of(pixel[across]) - point[across]), 1.0F);
            plot(pixel.x, pixel.y, point.z, rgb, color.a * cover);
        }
    }
}

void Canvas::disc(glm::vec3 center, float radius, const Color& color) {
    const std::uint32_t rgb = packed(color);
    const float rim = radius + 0.5F;
    for (int y = pixel_from(center.y - rim, height); y < pixel_from(center.y + rim, height); ++y) {
        for (int x = pixel_from(center.x - rim, width); x < pixel_from(center.x + rim, width); ++x) {
            const float cover = rim - glm::distance(glm::vec2(center), {middle_of(x), middle_of(y)});
            plot(x, y, center.z, rgb, color.a * std::min(cover, 1.0F));
        }
    }
}
