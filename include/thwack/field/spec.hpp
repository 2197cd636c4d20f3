// What a game asks of a field.
#pragma once

#include "thwack/core/vector.hpp"
#include "thwack/geometry/shapes.hpp"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace thwack {

/// What a field's rocks are. It changes nothing in the layout.
enum class Kind : std::uint8_t {
    asteroid, ///< Solid rock.
    oil_blob, ///< A hazard that a scene lists apart from the rocks.
};

/// What keeps its distance from other rocks and from exclusions.
enum class Spacing : std::uint8_t {
    hitbox, ///< The mean radius and the box, so that no two boxes touch.
    radius, ///< The mean radius alone. More rocks fit, and the corners of their boxes may cut each other.
};

/// How the shell grows with the count.
enum class Growth : std::uint8_t {
    thickness, ///< Its thickness goes with the cube root of the count, which holds density only roughly.
    volume,    ///< Its volume goes with the count.
};

/// The axis along which the shell is squashed.
enum class Up : std::uint8_t {
    y, ///< The belt lies in x and z.
    z, ///< The belt lies in x and y.
};

/// Gives a rock's three stretch factors, each from 0 to 16, from its mesh seed alone.
template <Scalar T>
using StretchFunction = std::function<Vec3<T>(std::uint32_t mesh_seed)>;

/// A field of rocks on a flattened shell about the origin. Its numbers are rounded to float before use.
template <Scalar T>
struct BasicFieldSpec {
    std::int64_t count = 36;                  ///< Slots to try. One that finds no room is dropped.
    std::uint64_t seed = 1337;                ///< Fixes the layout.
    Kind kind = Kind::asteroid;               ///< What the rocks are.
    T shell_inner = 280;                      ///< The shell's inner radius.
    T shell_range = 520;                      ///< The shell's thickness at `density_count` slots.
    std::int64_t density_count = 36;          ///< The count that `shell_range` is for.
    T min_radius = 40;                        ///< The smallest mean radius. Most rocks are near it.
    T max_radius = 360;                       ///< The largest mean radius.
    T gap = 35;                               ///< The free length between two rocks' surfaces.
    T vertical_squash = static_cast<T>(0.55); ///< Scales heights: 1 is a ball, 0 a flat ring.
    T drift_speed = static_cast<T>(1.6);      ///< The top horizontal speed, in units a second.
    T spin_speed = static_cast<T>(0.08);      ///< The top spin, in radians a second.
    std::vector<BasicSphere<T>> exclusions{}; ///< Spheres that no rock enters.

    /// An entity with one of these tags gets an exclusion about it.
    std::vector<std::string> avoid_tags = std::vector<std::string>(1, "player");
    T avoid_radius = 300;              ///< The radius of those exclusions.
    std::int64_t max_attempts = 50;    ///< Tries before a slot is dropped.
    Spacing spacing = Spacing::hitbox; ///< What `gap` and the exclusions are measured to.
    Growth growth = Growth::thickness; ///< How the shell grows with `count`.
    Up up = Up::y;                     ///< The vertical axis.
    StretchFunction<T> stretch{};      ///< An engine's own mesh stretch. Empty for `asteroid_stretch`.

    /// Told how many slots are done, every few thousand and at the end. May be empty.
    std::function<void(std::int64_t slots_done)> on_progress{};
};

using FieldSpec = BasicFieldSpec<float>;

} // namespace thwack
