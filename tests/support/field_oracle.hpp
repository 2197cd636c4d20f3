// A field's rules in plain double, with trigonometry and all pairs, for the tests and the fuzzer to judge layouts by.
#pragma once

#include "support/dice.hpp"
#include "thwack/field.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

namespace test {

struct PlainRock {
    glm::dvec3 center;
    double radius;
    glm::dvec3 half;
    glm::dmat3 axes;
};

inline double width_along(const PlainRock& rock, const glm::dvec3& axis) {
    return glm::dot(rock.half, glm::abs(axis * rock.axes));
}

/// The free length between two rocks, as far as their radii, their bounding spheres and the 15 axes can show it.
inline double clearance(const PlainRock& a, const PlainRock& b, thwack::Spacing spacing) {
    const glm::dvec3 offset = b.center - a.center;
    const double by_radius = glm::length(offset) - a.radius - b.radius;
    if (spacing == thwack::Spacing::radius) return by_radius;

    const auto reach = [](const PlainRock& rock) { return std::max(rock.radius, glm::length(rock.half)); };
    double by_box = glm::length(offset) - reach(a) - reach(b);
    const auto try_axis = [&](const glm::dvec3& axis) {
        if (by_box >= by_radius || glm::length(axis) < 1e-9) return;
        const double room = std::abs(glm::dot(offset, axis)) - width_along(a, axis) - width_along(b, axis);
        by_box = std::max(by_box, room / glm::length(axis));
    };
    for (int i = 0; i < 3; ++i) {
        try_axis(a.axes[i]);
        try_axis(b.axes[i]);
        for (int j = 0; j < 3; ++j) try_axis(glm::cross(a.axes[i], b.axes[j]));
    }
    return std::min(by_radius, by_box);
}

/// The free length between a rock and an exclusion.
inline double clearance(const PlainRock& rock, const thwack::BasicSphere<double>& sphere, thwack::Spacing spacing) {
    const glm::dvec3 offset = sphere.center - rock.center;
    const double by_radius = glm::length(offset) - rock.radius - sphere.radius;
    if (spacing == thwack::Spacing::radius) return by_radius;
    return std::min(by_radius, glm::length(glm::max(glm::abs(offset * rock.axes) - rock.half, 0.0)) - sphere.radius);
}

inline double distance_to(const PlainRock& box, const glm::dvec3& point) {
    return glm::length(glm::max(glm::abs((point - box.center) * box.axes) - box.half, 0.0));
}

/// The least distance from an edge of `a` to the solid `b`. It is convex along each edge, so a ternary search finds it.
inline double edge_distance(const PlainRock& a, const PlainRock& b) {
    double least = 1e300;
    for (int edge = 0; edge < 12; ++edge) {
        const auto at = [&](double along) {
            glm::dvec3 corner(0);
            corner[edge / 4] = along;
            corner[(edge / 4 + 1) % 3] = edge % 2 == 0 ? -1 : 1;
            corner[(edge / 4 + 2) % 3] = edge % 4 < 2 ? -1 : 1;
            return distance_to(b, a.center + a.axes * (corner * a.half));
        };
        double low = -1;
        double high = 1;
        for (int step = 0; step < 90; ++step) {
            const double third = (high - low) / 3;
            if (at(low + third) < at(high - third)) {
                high -= third;
            } else {
                low += third;
            }
        }
        least = std::min(least, at(low));
    }
    return least;
}

/// The distance between two boxes, if neither is wholly inside the other.
inline double box_distance(const PlainRock& a, const PlainRock& b) {
    return std::min(edge_distance(a, b), edge_distance(b, a));
}

inline PlainRock plain_box(const thwack::BasicBox<double>& box) {
    return {box.center, 0, box.half_extents, glm::mat3_cast(glm::normalize(box.orientation))};
}

/// The free length between a rock and an obstacle, as far as the rock's radius and the 15 axes can show it.
inline double obstacle_clearance(PlainRock rock, const PlainRock& obstacle) {
    const double by_radius = distance_to(obstacle, rock.center) - rock.radius;
    PlainRock box = obstacle;
    rock.radius = box.radius = -1e300; // Only the boxes count below.
    return std::min(by_radius, clearance(rock, box, thwack::Spacing::hitbox));
}

/// Whether a rock's sphere and box are truly `gap` from an obstacle.
inline bool keeps_gap(const PlainRock& rock, const PlainRock& obstacle, double gap) {
    if (obstacle_clearance(rock, obstacle) >= gap) return true;
    const double between_boxes = box_distance(rock, obstacle);
    return between_boxes > 0 && std::min(between_boxes, distance_to(obstacle, rock.center) - rock.radius) >= gap;
}

/// Replays a field from the documented draws, and checks each try against every rock, obstacle and exclusion.
/// A try within `margin` of the limit may go either way, but what is kept must be clear with no margin at all. Only
/// two rocks of a moved shell are allowed the rounding of their positions to float.
class FieldOracle {
public:
    /// The spec's numbers must be floats.
    FieldOracle(const thwack::BasicFieldSpec<double>& spec, const thwack::BasicField<double>& field)
        : spec_(spec), field_(field), thickness_(thwack::shell_thickness(spec)) {
        const double outer = (spec.shell_inner + thickness_) * std::max(1.0, spec.vertical_squash);
        step_ = std::max({outer, spec.max_radius, 0x1p-100}) * 0x1p-23;
        if (spec.shell_center != glm::dvec3(0)) rounding_ = (glm::length(spec.shell_center) + outer) * 0x1p-23;
        for (const auto& box : spec.obstacles) obstacles_.push_back(plain_box(box));
    }

    /// The first fault, or an empty string.
    std::string fault() {
        if (field_.rocks.size() + field_.dropped.size() != static_cast<std::size_t>(spec_.count)) return "slots lost";
        Dice seeds(spec_.seed);
        for (std::uint32_t slot = 0; slot < spec_.count; ++slot) {
            const std::string why = replay(slot, Dice(seeds.bits()));
            if (!why.empty()) return "slot " + std::to_string(slot) + ": " + why;
        }
        return {};
    }

private:
    static constexpr double turn = 6.283185307179586;

    static double fraction(Dice& dice) { return static_cast<double>(dice.bits() >> 34U) * 0x1p-30; }

    PlainRock draw_rock(Dice& dice) const {
        const double u = fraction(dice);
        const double radius = spec_.min_radius + u * u * (spec_.max_radius - spec_.min_radius);
        const auto mesh_seed = static_cast<std::uint32_t>(dice.bits() >> 32U);
        const glm::dvec3 stretch =
            spec_.stretch ? spec_.stretch(mesh_seed) : thwack::asteroid_stretch<double>(mesh_seed);
        const double share = fraction(dice);
        const double first = turn * fraction(dice);
        const double second = turn * fraction(dice);
        const double a = std::sqrt(1 - share);
        const double b = std::sqrt(share);
        const auto orientation = thwack::detail::make_quat(a * std::sin(first), a * std::cos(first),
                                                           b * std::sin(second), b * std::cos(second));
        for (int motion = 0; motion < 5; ++motion) dice.bits();
        return {glm::dvec3(0), radius, radius * stretch, glm::mat3_cast(orientation)};
    }

    glm::dvec3 draw_point(Dice& dice) const {
        const double polar = std::acos(2 * fraction(dice) - 1);
        const double azimuth = turn * fraction(dice);
        const double distance = spec_.shell_inner + fraction(dice) * thickness_;
        const double height = distance * std::cos(polar) * spec_.vertical_squash;
        const glm::dvec2 flat = distance * std::sin(polar) * glm::dvec2(std::cos(azimuth), std::sin(azimuth));
        return spec_.shell_center +
               (spec_.up == thwack::Up::y ? glm::dvec3(flat.x, height, flat.y) : glm::dvec3(flat.x, flat.y, height));
    }

    [[nodiscard]] double margin(const PlainRock& rock) const {
        return 24 * step_ + 3e-6 * glm::length(rock.half) + 4 * rounding_;
    }

    /// Whether a rock, grown by `margins` of its margin, enters an exclusion.
    [[nodiscard]] bool is_excluded(const PlainRock& rock, double margins) const {
        return std::any_of(field_.exclusions.begin(), field_.exclusions.end(), [&](const auto& sphere) {
            const double coarse = (rounding_ > 0 ? 6e-7 : 1e-7) * (glm::length(sphere.center) + sphere.radius);
            return clearance(rock, sphere, spec_.spacing) < margins * (margin(rock) + coarse);
        });
    }

    [[nodiscard]] bool is_crowded(const PlainRock& rock, double margins) const {
        return std::any_of(placed_.begin(), placed_.end(), [&](const PlainRock& other) {
            return clearance(rock, other, spec_.spacing) <
                   spec_.gap - 2 * rounding_ + margins * (margin(rock) + margin(other));
        });
    }

    [[nodiscard]] bool is_obstructed(const PlainRock& rock, double margins) const {
        return std::any_of(obstacles_.begin(), obstacles_.end(), [&](const PlainRock& box) {
            const double coarse = 6e-7 * (glm::length(box.center) + glm::length(box.half)) + 4e-6 * spec_.gap;
            const double gap = spec_.gap + margins * (2 * margin(rock) + coarse);
            if (margins > 0) return obstacle_clearance(rock, box) < gap;
            return (gap > 0 || margins == 0) && !keeps_gap(rock, box, gap);
        });
    }

    std::string keep(const thwack::BasicFieldRock<double>& kept, const PlainRock& drawn) {
        const PlainRock rock{kept.position, kept.asteroid.radius, kept.asteroid.half_extents,
                             glm::mat3_cast(glm::normalize(kept.orientation))};
        if (std::abs(rock.radius - drawn.radius) > 1e-7 * drawn.radius) return "the wrong radius";
        if (glm::distance(rock.half, drawn.half) > 1e-6 * glm::length(drawn.half) + 1e-37) return "the wrong box";
        for (int k = 0; k < 3; ++k) {
            if (glm::distance(rock.axes[k], drawn.axes[k]) > 1e-6) return "the wrong orientation";
        }
        if (is_excluded(rock, 0)) return "kept inside an exclusion";
        if (is_crowded(rock, 0)) return "kept too close to a rock";
        if (is_obstructed(rock, 0)) return "kept too close to an obstacle";
        placed_.push_back(rock);
        return {};
    }

    std::string replay(std::uint32_t slot, Dice dice) {
        PlainRock rock = draw_rock(dice);
        const bool kept = placed_.size() < field_.rocks.size() && field_.rocks[placed_.size()].slot == slot;
        int surely_crowded = 0;
        int perhaps_crowded = 0;
        int surely_obstructed = 0;
        int perhaps_obstructed = 0;
        for (int attempt = 0; attempt < spec_.max_attempts; ++attempt) {
            rock.center = draw_point(dice);
            if (kept && glm::distance(field_.rocks[placed_.size()].position, rock.center) <= 2 * step_ + rounding_) {
                return keep(field_.rocks[placed_.size()], rock);
            }
            const bool perhaps = is_obstructed(rock, 1);
            const bool surely = perhaps && is_obstructed(rock, -1);
            perhaps_obstructed += perhaps ? 1 : 0;
            surely_obstructed += surely ? 1 : 0;
            if (perhaps || is_crowded(rock, 1)) {
                ++perhaps_crowded;
                surely_crowded += surely || is_crowded(rock, -1) ? 1 : 0;
            } else if (!is_excluded(rock, 1)) {
                return "a clear try was refused";
            }
        }
        if (kept) return "kept where no try landed";

        const auto& dropped = field_.dropped.at(slot - placed_.size());
        if (dropped.slot != slot) return "neither kept nor dropped";
        if (std::abs(dropped.radius - rock.radius) > 1e-7 * rock.radius) return "dropped with the wrong radius";
        if (dropped.refused_by_rocks + dropped.refused_by_exclusions != spec_.max_attempts) return "tries lost";
        const int blamed = dropped.refused_by_rocks;
        const int obstructed = dropped.refused_by_obstacles;
        if (obstructed < surely_obstructed || obstructed > std::min(perhaps_obstructed, blamed)) {
            return "the wrong count for obstacles";
        }
        return blamed < surely_crowded || blamed > perhaps_crowded ? "the wrong cause" : "";
    }

    const thwack::BasicFieldSpec<double>& spec_;
    const thwack::BasicField<double>& field_;
    double thickness_;
    double step_ = 0;     ///< At least a step of the lattice.
    double rounding_ = 0; ///< How far rounding to float may move a position of a moved shell.
    std::vector<PlainRock> placed_, obstacles_;
};

} // namespace test
