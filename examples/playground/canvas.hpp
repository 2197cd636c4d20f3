// A small software renderer: smooth lines and discs, flat triangles with a depth buffer, and text.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

/// Red, green, blue and opacity, each from 0 to 1.
using Color = glm::vec4;

inline Color faded(Color color, float opacity) {
    color.a *= opacity;
    return color;
}

namespace palette {

inline const Color night{0.035F, 0.045F, 0.085F, 1};
inline const Color white{0.93F, 0.95F, 1, 1};
inline const Color grey{0.55F, 0.61F, 0.72F, 1};
inline const Color cyan{0.3F, 0.85F, 1, 1};
inline const Color orange{1, 0.58F, 0.2F, 1};
inline const Color yellow{1, 0.9F, 0.45F, 1};
inline const Color green{0.4F, 1, 0.6F, 1};
inline const Color red{1, 0.3F, 0.42F, 1};

} // namespace palette

/// Points are in pixels from the top left. Where one has a z, that is 1 / depth, so greater is nearer.
class Canvas {
public:
    static constexpr int width = 1280;
    static constexpr int height = 720;
    static constexpr int letter_width = 12;

    void clear(const Color& color);
    void rectangle(glm::ivec2 corner, glm::ivec2 size, const Color& color);
    void text(glm::ivec2 corner, std::string_view words, const Color& color);

    /// An opaque one hides what is drawn behind it later.
    void triangle(glm::vec3 a, glm::vec3 b, glm::vec3 c, const Color& color);
    void line(glm::vec3 from, glm::vec3 to, const Color& color, float thickness);
    void disc(glm::vec3 center, float radius, const Color& color);

    /// A `thwack::outline` sink for 2D shapes.
    [[nodiscard]] auto pen(const Color& color, float thickness = 1.2F) {
        return [this, color, thickness](glm::vec2 from, glm::vec2 to) { line({from, 1}, {to, 1}, color, thickness); };
    }

    /// Rows of 0xRRGGBB, from the top.
    [[nodiscard]] const std::uint32_t* pixels() const { return pixels_.data(); }

private:
    void plot(int x, int y, float nearness, std::uint32_t rgb, float opacity);

    std::vector<std::uint32_t> pixels_ = std::vector<std::uint32_t>(std::size_t{width} * height);
    std::vector<float> nearness_ = std::vector<float>(pixels_.size());
};
