// The account of a scene that the tool prints.
#pragma once

#include "thwack/scene/names.hpp"
#include "thwack/scene/scene.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <string>

namespace field_tool {

inline std::string figure(float value) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.6g", static_cast<double>(value));
    return digits.data();
}

inline std::string counted(std::size_t count, const std::string& noun) {
    return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

inline std::string item_line(const std::string& name, float radius, const glm::vec3& at) {
    return "  " + thwack::display_name(name) + ": radius " + figure(radius) + " at (" + figure(at.x) + ", " +
           figure(at.y) + ", " + figure(at.z) + ")\n";
}

inline std::string dropped_lines(const thwack::SceneField& field, bool list_all) {
    constexpr std::size_t few = 5;
    const auto& dropped = field.dropped;
    std::int64_t tries = 0;
    std::int64_t excluded = 0;
    for (const auto& slot : dropped) {
        tries += slot.refused_by_rocks + slot.refused_by_exclusions;
        excluded += slot.refused_by_exclusions;
    }
    const std::int64_t percent = (100 * excluded + tries / 2) / std::max<std::int64_t>(tries, 1);
    std::string lines = "  dropped " + std::to_string(dropped.size()) + ": rocks refused " +
                        std::to_string(100 - percent) + " % of their tries, and exclusions " + std::to_string(percent) +
                        " %\n";
    for (std::size_t i = 0; i < dropped.size() && (list_all || i < few); ++i) {
        lines += "    slot " + std::to_string(dropped[i].slot) + ", radius " + figure(dropped[i].radius) + ": " +
                 std::to_string(dropped[i].refused_by_rocks) + " tries refused by rocks, " +
                 std::to_string(dropped[i].refused_by_exclusions) + " by exclusions\n";
    }
    if (!list_all && dropped.size() > few) {
        lines += "    and " + std::to_string(dropped.size() - few) + " more (--all lists them)\n";
    }
    return lines + (percent > 50 ? "  to keep more, shrink or move the exclusions\n"
                                 : "  to keep more, raise shellRange, or lower maxRadius or gap\n");
}

inline std::string field_lines(const thwack::Scene& scene, const thwack::SceneField& field, bool list_all) {
    const bool is_oil = field.spec.kind == thwack::Kind::oil_blob;
    std::string lines =
        thwack::display_name(field.name) + ": placed " + counted(field.placed, is_oil ? "oil blob" : "rock") + " of " +
        std::to_string(field.spec.count) + ", around " + counted(field.exclusions.size(), "exclusion") + "\n";
    float least = field.spec.max_radius;
    float most = 0;
    for (std::size_t i = field.first; i < field.first + field.placed; ++i) {
        const float radius = is_oil ? scene.oil_blobs[i].radius : scene.rocks[i].asteroid.radius;
        least = std::min(least, radius);
        most = std::max(most, radius);
    }
    if (field.placed > 0) lines += "  radii from " + figure(least) + " to " + figure(most) + "\n";
    return field.dropped.empty() ? lines : lines + dropped_lines(field, list_all);
}

inline std::string report_of(const thwack::Scene& scene, bool list_all) {
    std::string text;
    std::size_t by_hand = scene.rocks.size() + scene.oil_blobs.size();
    for (const thwack::SceneField& field : scene.fields) {
        text += field_lines(scene, field, list_all);
        by_hand -= field.placed;
    }
    text += "In all: " + counted(scene.rocks.size(), "rock") + " and " + counted(scene.oil_blobs.size(), "oil blob") +
            ", " + std::to_string(by_hand) + " of them placed by hand\n";
    if (list_all) {
        for (const auto& rock : scene.rocks) text += item_line(rock.name, rock.asteroid.radius, rock.position);
        for (const auto& blob : scene.oil_blobs) text += item_line(blob.name, blob.radius, blob.position);
    }
    return text;
}

} // namespace field_tool
