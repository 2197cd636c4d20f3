// Which parts of a scene are read, so that the parser need not store the rest.
#pragma once

#include "thwack/core/scalar.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace thwack::detail {

inline constexpr std::array<std::string_view, 6> component_names{"Transform6DOF", "Velocity6DOF", "Renderable",
                                                                 "Asteroid",      "OilBlob",      "AsteroidField"};

/// What an object or an array is to the reader. Of `props`, it reads the keys and the plain values.
enum class Part : std::uint8_t { scene, entity, components, field, props, tags, exclusions, unread };

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

[[nodiscard]] inline Part part_of_object(Part parent, std::string_view key) noexcept {
    if (parent == Part::scene) return Part::entity;
    if (parent == Part::entity) return key == "components" ? Part::components : Part::props;
    if (parent == Part::exclusions) return Part::props;
    if (parent != Part::components) return Part::unread;
    if (key == "AsteroidField") return Part::field;
    const bool is_known = std::find(component_names.begin(), component_names.end(), key) != component_names.end();
    return is_known ? Part::props : Part::unread;
}

[[nodiscard]] inline Part part_of_array(Part parent, std::string_view key) noexcept {
    if ((parent == Part::entity && key == "tags") || (parent == Part::field && key == "avoidTags")) return Part::tags;
    return parent == Part::field && key == "exclusions" ? Part::exclusions : Part::unread;
}

} // namespace thwack::detail::inline THWACK_ISA
