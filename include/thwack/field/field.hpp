// A field of rocks: its settings, which are the spec's props and a few of thwack's own, and its layout.
#pragma once

#include "thwack/asteroid/asteroid.hpp"
#include "thwack/geometry/shapes.hpp"

#include <functional>
#include <string>
#include <vector>

namespace thwack {

/// What a field's rocks are. It changes nothing in the layout.
enum class Kind : std::uint8_t {
    asteroid, ///< Solid rock.
    oil_blob, ///< A hazard that a scene lists apart from the rocks.
};

/// Which shapes of a rock must stay clear of other rocks and of exclusions.
enum class Spacing : std::uint8_t {
    hitbox, ///< Both the sphere of its mean radius and its box, so no two boxes touch.
    radius, ///< Only the sphere. More rocks fit, but the corners of their boxes may overlap.
};

/// How the shell grows with the count.
enum class Growth : std::uint8_t {
    thickness, ///< Its thickness is proportional to cbrt(count), which keeps the density only roughly constant.
    volume,    ///< Its volume is proportional to the count.
};

/// The axis along which the shell is squashed.
enum class Up : std::uint8_t {
    y, ///< The belt lies in x and z.
    z, ///< The belt lies in x and y.
};

/// Returns a rock's three stretch factors, each from 0 to 16. It is a pure function of the mesh seed.
template <Scalar T>
using StretchFunction = std::function<Vec3<T>(std::uint32_t mesh_seed)>;

/// A field of rocks on a flattened shell around `shell_center`. Its numbers are rounded to float before use.
template <Scalar T>
struct BasicFieldSpec {
    std::int64_t count = 36;                  ///< Rocks to attempt. A slot that finds no room is dropped.
    std::uint64_t seed = 1337;                ///< The same seed always gives the same layout.
    Kind kind = Kind::asteroid;               ///< What the rocks are.
    T shell_inner = 280;                      ///< The shell's inner radius.
    T shell_range = 520;                      ///< The shell's thickness at `density_count` slots.
    std::int64_t density_count = 36;          ///< The count that `shell_range` is calibrated for.
    T min_radius = 40;                        ///< The smallest mean radius. Most rocks are near it.
    T max_radius = 360;                       ///< The largest mean radius.
    T gap = 35;                               ///< The least distance between two rocks' surfaces.
    T vertical_squash = static_cast<T>(0.55); ///< Scales heights: 1 is a ball, 0 a flat ring.
    T drift_speed = static_cast<T>(1.6);      ///< The top horizontal speed, in units per second.
    T spin_speed = static_cast<T>(0.08);      ///< The top spin, in radians per second.
    std::vector<BasicSphere<T>> exclusions{}; ///< Spheres that no rock enters.

    /// An entity with one of these tags gets an exclusion around it.
    std::vector<std::string> avoid_tags = std::vector<std::string>(1, "player");
    T avoid_radius = 300;              ///< The radius of those exclusions.
    std::int64_t max_attempts = 50;    ///< Attempts before a slot is dropped.
    Spacing spacing = Spacing::hitbox; ///< What `gap` and the exclusions are measured to.
    Growth growth = Growth::thickness; ///< How the shell grows with `count`.
    Up up = Up::y;                     ///< The vertical axis.
    StretchFunction<T> stretch{};      ///< An engine's own mesh stretch. Empty for `asteroid_stretch`.

    /// If set, it is called with the number of slots done, every 400,000 attempts or so and at the end.
    std::function<void(std::int64_t slots_done)> on_progress{};

    Vec3<T> shell_center{0, 0, 0};        ///< Moves the whole shell. Exclusions and obstacles stay in world space.
    std::vector<BasicBox<T>> obstacles{}; ///< Boxes that each rock's box and sphere keep `gap` from, under any spacing.

    /// The first rule that the spec breaks, for `why_invalid`. It is defined with `sample_field`.
    [[nodiscard]] THWACK_API detail::Validity validity() const noexcept;
};

/// A rock of a field. A range of these can be passed directly to an index.
template <Scalar T>
struct BasicFieldRock {
    Vec3<T> position{0, 0, 0};          ///< Its centre.
    Quat<T> orientation{1, Vec3<T>(0)}; ///< A uniformly random unit quaternion.
    Vec3<T> velocity{0, 0, 0};          ///< Its drift, in units per second.
    Vec3<T> spin{0, 0, 0};              ///< In radians per second about the world's axes.
    BasicAsteroid<T> asteroid{};        ///< Its size.
    std::uint32_t mesh_seed = 0;        ///< The seed of its stretch. Build its mesh from the same seed.
    std::uint32_t slot = 0;             ///< Its number among the field's slots, dropped ones included.
    bool alive = true;                  ///< The game clears this when the rock is destroyed.

    THWACK_API friend bool operator==(const BasicFieldRock&, const BasicFieldRock&) = default;
};

/// A slot that found no room. `refused_by_rocks` and `refused_by_exclusions` add up to `max_attempts`.
template <Scalar T>
struct BasicDroppedSlot {
    std::uint32_t slot = 0;        ///< Its number among the field's slots.
    T radius = 0;                  ///< The mean radius that its rock would have had.
    int refused_by_rocks = 0;      ///< Attempts that came too near a rock or an obstacle.
    int refused_by_exclusions = 0; ///< Attempts that were clear of those, but entered an exclusion.
    int refused_by_obstacles = 0;  ///< How many of `refused_by_rocks` came too near an obstacle.

    THWACK_API friend bool operator==(const BasicDroppedSlot&, const BasicDroppedSlot&) = default;
};

/// The result of `sample_field`. Each slot is in either `rocks` or `dropped`, and both are in slot order.
template <Scalar T>
struct BasicField {
    std::vector<BasicFieldRock<T>> rocks{};     ///< The slots that found room.
    std::vector<BasicDroppedSlot<T>> dropped{}; ///< The slots that did not.
    std::vector<BasicSphere<T>> exclusions{};   ///< The spec's, then one for each entity that was avoided.

    THWACK_API friend bool operator==(const BasicField&, const BasicField&) = default;
};

using FieldSpec = BasicFieldSpec<float>;
using FieldRock = BasicFieldRock<float>;
using DroppedSlot = BasicDroppedSlot<float>;
using Field = BasicField<float>;

} // namespace thwack
