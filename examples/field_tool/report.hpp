// The account of a scene that the tool prints.
#pragma once

#include "thwack/scene/json.hpp"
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

/// How many tries each cause refused. One that came too near both an obstacle and a rock counts for the obstacle.
struct Refusals {
    std::int64_t rocks = 0, obstacles = 0, exclusions = 0;
};

inline std::string advice_for(const Refusals& all) {
    const std::int64_t tries = all.rocks + all.obstacles + all.exclusions;
    if (2 * all.exclusions > tries) return "shrink or move the exclusions";
    if (2 * all.obstacles > tries) return "move the shell clear of the other rocks, or lower maxRadius or gap";
    return "raise shellRange, or lower maxRadius or gap";
}

inline std::string dropped_lines(const thwack::SceneField& field, bool list_all) {
    constexpr std::size_t few = 5;
    const auto& dropped = field.dropped;
    const bool has_obstacles = !field.spec.obstacles.empty();

    Refusals all;
    std::string list;
    for (std::size_t i = 0; i < dropped.size(); ++i) {
        const Refusals own{dropped[i].refused_by_rocks - dropped[i].refused_by_obstacles,
                           dropped[i].refused_by_obstacles, dropped[i].refused_by_exclusions};
        all = {all.rocks + own.rocks, all.obstacles + own.obstacles, all.exclusions + own.exclusions};
        if (!list_all && i >= few) continue;
        list += "    slot " + std::to_string(dropped[i].slot) + ", radius " + figure(dropped[i].radius) + ": " +
                std::to_string(own.rocks) + " tries refused by rocks, " +
                (has_obstacles ? std::to_string(own.obstacles) + " by obstacles, " : "") +
                std::to_string(own.exclusions) + " by exclusions\n";
    }
    if (!list_all && dropped.size() > few) {
        list += "    and " + std::to_string(dropped.size() - few) + " more (--all lists them)\n";
    }

    // Running totals are rounded, so that the shares add up to 100.
    const std::int64_t tries = all.rocks + all.obstacles + all.exclusions;
    const auto percent = [tries](std::int64_t part) { return (100 * part + tries / 2) / tries; };
    const std::int64_t excluded = percent(all.exclusions);
    const std::int64_t not_by_rocks = percent(all.exclusions + all.obstacles);
    return "  dropped " + std::to_string(dropped.size()) + ": rocks refused " + std::to_string(100 - not_by_rocks) +
           " % of their tries, " +
           (has_obstacles ? "obstacles " + std::to_string(not_by_rocks - excluded) + " %, " : "") + "and exclusions " +
           std::to_string(excluded) + " %\n" + list + "  to keep more, " + advice_for(all) + "\n";
}

inline std::string field_lines(const thwack::Scene& scene, const thwack::SceneField& field, bool list_all) {
    const bool is_oil = field.spec.kind == thwack::Kind::oil_blob;
    std::string lines =
        thwack::display_name(field.name) + ": placed " + counted(field.placed, is_oil ? "oil blob" : "rock") + " of " +
        std::to_string(field.spec.count) + ", around " + counted(field.exclusions.size(), "exclusion") +
        (field.spec.obstacles.empty() ? "" : " and " + counted(field.spec.obstacles.size(), "obstacle")) + "\n";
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
