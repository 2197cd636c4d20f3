// Draws a scene from above and from the side.
#pragma once

#include "report.hpp"

#include "thwack/field/sample.hpp"
#include "thwack/scene/json.hpp"
#include "thwack/scene/scene.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <string>

namespace field_tool {

/// A name as XML text: without the characters that XML forbids, and with no markup.
inline std::string xml_name(const std::string& name) {
    const std::string shown = thwack::display_name(name);
    std::string text;
    for (const char letter : shown.substr(1, shown.size() - 2)) {
        const bool is_markup = letter == '<' || letter == '>' || letter == '&' || letter == '"' || letter == '\'';
        text += is_markup ? "&#" + std::to_string(int{letter}) + ";" : std::string(1, letter);
    }
    return text;
}

inline std::string pixels(double value) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.1f", std::clamp(value, -1e15, 1e15));
    return digits.data();
}

/// The cube that the views show.
struct Framing {
    glm::dvec3 middle{0};
    double reach = 0; ///< From the middle to a face.

    /// How far a point is from the middle, along the axis on which it is farthest.
    [[nodiscard]] double distance_to(const glm::dvec3& at) const {
        const glm::dvec3 offset = glm::abs(at - middle);
        return std::max({offset.x, offset.y, offset.z});
    }
};

/// One of the two square pictures.
class View {
public:
    static constexpr double side = 520;
    /// Beyond this many, a viewer stalls and the picture is solid anyway.
    static constexpr std::size_t most_drawn = 20'000;

    /// `down` is the world's direction that points down the page.
    View(const glm::dvec3& down, const Framing& framing)
        : down_(down), middle_(framing.middle), scale_(side / 2 / framing.reach) {}

    [[nodiscard]] std::string draw(const thwack::Scene& scene) const {
        std::string svg;
        for (const auto& field : scene.fields) {
            const auto inner = static_cast<double>(field.spec.shell_inner);
            svg +=
                shell(field.spec, inner) + shell(field.spec, inner + static_cast<double>(shell_thickness(field.spec)));
            svg += each(field.exclusions, [&](const auto& sphere) {
                return circle("exclusion", sphere.center, sphere.radius, field.name);
            });
        }
        svg += each(scene.rocks, [&](const auto& rock) { return box(rock); });
        svg += each(scene.oil_blobs,
                    [&](const auto& blob) { return circle("oil", blob.position, blob.radius, blob.name); });
        return svg + each(scene.entities, [&](const auto& entity) { return label(entity); });
    }

private:
    template <class Item, class Draw>
    static std::string each(const std::vector<Item>& items, Draw draw_item) {
        std::string svg;
        for (std::size_t i = 0; i < std::min(items.size(), most_drawn); ++i) svg += draw_item(items[i]);
        return svg;
    }

    [[nodiscard]] glm::dvec2 flat(const glm::dvec3& v) const { return glm::dvec2(v.x, glm::dot(v, down_)) * scale_; }
    [[nodiscard]] glm::dvec2 place(const glm::dvec3& point) const { return flat(point - middle_); }
    static std::string pair(const glm::dvec2& v) { return pixels(v.x) + " " + pixels(v.y); }

    [[nodiscard]] std::string shell(const thwack::FieldSpec& spec, double radius) const {
        const bool is_squashed = down_[spec.up == thwack::Up::y ? 1 : 2] != 0;
        const double height = radius * (is_squashed ? static_cast<double>(spec.vertical_squash) : 1);
        const glm::dvec2 at = place(spec.shell_center);
        return R"(<ellipse class="shell" cx=")" + pixels(at.x) + R"(" cy=")" + pixels(at.y) + R"(" rx=")" +
               pixels(radius * scale_) + R"(" ry=")" + pixels(height * scale_) + "\"/>\n";
    }

    [[nodiscard]] std::string circle(const std::string& style, const glm::vec3& center, float radius,
                                     const std::string& name) const {
        const glm::dvec2 at = place(center);
        return R"(<circle class=")" + style + R"(" cx=")" + pixels(at.x) + R"(" cy=")" + pixels(at.y) + R"(" r=")" +
               pixels(static_cast<double>(radius) * scale_) + R"("><title>)" + xml_name(name) + "</title></circle>\n";
    }

    /// A box's shadow is a hexagon: its three edges in order of angle, then the same three backward.
    [[nodiscard]] std::string box(const thwack::SceneRock& rock) const {
        const glm::dmat3 axes = glm::mat3_cast(glm::normalize(glm::dquat(rock.orientation)));
        std::array<glm::dvec2, 3> edges{};
        glm::dvec2 corner = place(rock.position);
        glm::length_t axis = 0;
        for (glm::dvec2& edge : edges) {
            edge = flat(axes[axis] * (2 * static_cast<double>(rock.asteroid.half_extents[axis])));
            if (std::atan2(edge.y, edge.x) < 0) edge = -edge;
            corner -= edge / 2.0;
            ++axis;
        }
        std::sort(edges.begin(), edges.end(),
                  [](const auto& a, const auto& b) { return std::atan2(a.y, a.x) < std::atan2(b.y, b.x); });
        std::string path = "M" + pair(corner);
        for (const glm::dvec2& edge : {edges[0], edges[1], edges[2], -edges[0], -edges[1]}) path += "l" + pair(edge);
        return R"(<path class="rock" d=")" + path + R"(z"><title>)" + xml_name(rock.name) + "</title></path>\n";
    }

    [[nodiscard]] std::string label(const thwack::SceneEntity& entity) const {
        return R"svg(<g transform="translate()svg" + pair(place(entity.position)) +
               R"svg()"><circle r="3"/><text x="7" y="4">)svg" + xml_name(entity.name) + "</text></g>\n";
    }

    glm::dvec3 down_, middle_;
    double scale_; ///< Pixels in a unit.
};

/// Centres the views on the shells. They go out to the shells and the hazards, and to entities up to twice as far.
inline Framing framing_of(const thwack::Scene& scene) {
    const auto outer = [](const thwack::FieldSpec& spec) { return spec.shell_inner + shell_thickness(spec); };
    glm::dvec3 low(1e300);
    glm::dvec3 high(-1e300);
    for (const auto& field : scene.fields) {
        low = glm::min(low, glm::dvec3(field.spec.shell_center) - static_cast<double>(outer(field.spec)));
        high = glm::max(high, glm::dvec3(field.spec.shell_center) + static_cast<double>(outer(field.spec)));
    }

    Framing framing{.middle = (low + high) / 2.0};
    const auto include = [&](const glm::vec3& at, float radius) {
        framing.reach = std::max(framing.reach, framing.distance_to(at) + static_cast<double>(radius));
    };
    for (const auto& field : scene.fields) include(field.spec.shell_center, outer(field.spec));
    for (const auto& rock : scene.rocks) include(rock.position, glm::length(rock.asteroid.half_extents));
    for (const auto& blob : scene.oil_blobs) include(blob.position, blob.radius);
    const double limit = 2 * framing.reach;
    for (const auto& entity : scene.entities) {
        if (limit == 0 || framing.distance_to(entity.position) <= limit) include(entity.position, 0);
    }
    framing.reach = framing.reach > 0 ? 1.02 * framing.reach : 1;
    return framing;
}

/// A line that names the entities beyond the views, or nothing.
inline std::string outside_note(const thwack::Scene& scene, const Framing& framing) {
    constexpr std::size_t few = 2;
    std::string names;
    std::size_t count = 0;
    for (const auto& entity : scene.entities) {
        if (framing.distance_to(entity.position) <= framing.reach) continue;
        if (++count <= few) names += (count == 1 ? "" : ", ") + xml_name(entity.name);
    }
    if (count > few) names += " and " + std::to_string(count - few) + " more";
    return count == 0 ? "" : R"(<text x="10" y="588">Outside the view: )" + names + ".</text>\n";
}

inline std::string svg_of(const thwack::Scene& scene) {
    const Framing framing = framing_of(scene);
    const auto panel = [&](const std::string& left, const std::string& caption, const glm::dvec3& down) {
        return R"(<text x=")" + left + R"(" y="20">)" + caption + "</text>\n" + R"(<svg x=")" + left +
               R"(" y="30" width="520" height="520" viewBox="-260 -260 520 520">)" + "\n" +
               R"(<rect x="-260" y="-260" width="520" height="520" fill="#f4f5f7"/>)" + "\n" +
               View(down, framing).draw(scene) + "</svg>\n";
    };
    const bool z_up = !scene.fields.empty() && scene.fields[0].spec.up == thwack::Up::z;
    const bool is_cut = std::max(scene.rocks.size(), scene.oil_blobs.size()) > View::most_drawn;

    std::string svg = R"(<svg xmlns="http://www.w3.org/2000/svg" width="1070" height="598" viewBox="0 0 1070 598">
<style>
text { font: 13px sans-serif; fill: #1c2128 }
.shell { fill: none; stroke: #9aa3ad; stroke-dasharray: 2 3 }
.exclusion { fill: #d1242f; fill-opacity: 0.06; stroke: #d1242f; stroke-dasharray: 6 3 }
.rock { fill: #7d6a58; fill-opacity: 0.22; stroke: #57483a; stroke-width: 0.7; stroke-linejoin: round }
.oil { fill: #6639ba; fill-opacity: 0.55 }
</style>
<rect width="1070" height="598" fill="white"/>
)";
    svg += z_up ? panel("10", "From above: x right, y up", {0, -1, 0}) +
                      panel("540", "From the side: x right, z up", {0, 0, -1})
                : panel("10", "From above: x right, z down", {0, 0, 1}) +
                      panel("540", "From the side: x right, y up", {0, -1, 0});
    svg += R"(<text x="10" y="570">)" + counted(scene.rocks.size(), "rock") + " (brown boxes), " +
           counted(scene.oil_blobs.size(), "oil blob") +
           " (violet), exclusions (red) and shells (dotted). Each view is " +
           figure(static_cast<float>(2 * framing.reach)) + " units wide.";
    return svg + (is_cut ? " Only the first 20,000 of a kind are drawn." : "") + "</text>\n" +
           outside_note(scene, framing) + "</svg>\n";
}

} // namespace field_tool
