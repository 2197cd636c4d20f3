// A field that has been laid out.
#pragma once

#include "thwack/asteroid/asteroid.hpp"
#include "thwack/core/vector.hpp"
#include "thwack/geometry/shapes.hpp"

#include <cstdint>
#include <vector>

namespace thwack {

/// A rock of a field. An index takes a range of these as it is.
template <Scalar T>
struct BasicFieldRock {
    Vec3<T> position{0, 0, 0};          ///< Its centre.
    Quat<T> orientation{1, Vec3<T>(0)}; ///< A field gives a uniformly random unit quaternion.
    Vec3<T> velocity{0, 0, 0};          ///< Its drift, in units a second.
    Vec3<T> spin{0, 0, 0};              ///< In radians a second about the world's axes.
    BasicAsteroid<T> asteroid{};        ///< Its size.
    std::uint32_t mesh_seed = 0;        ///< What its stretch came from. Build its mesh from this too.
    std::uint32_t slot = 0;             ///< Its number among the field's slots, dropped ones included.
    bool alive = true;                  ///< For the game to clear.

    friend bool operator==(const BasicFieldRock&, const BasicFieldRock&) = default;
};

/// A slot that found no room. Its two counts add up to `max_attempts`.
template <Scalar T>
struct BasicDroppedSlot {
    std::uint32_t slot = 0;        ///< Its number among the field's slots.
    T radius = 0;                  ///< The mean radius that its rock would have had.
    int refused_by_rocks = 0;      ///< Tries that came too close to a rock.
    int refused_by_exclusions = 0; ///< Tries that were clear of the rocks, but entered an exclusion.

    friend bool operator==(const BasicDroppedSlot&, const BasicDroppedSlot&) = default;
};

/// What `sample_field` gives. Each slot is in `rocks` or in `dropped`, in order.
template <Scalar T>
struct BasicField {
    std::vector<BasicFieldRock<T>> rocks{};     ///< The slots that found room.
    std::vector<BasicDroppedSlot<T>> dropped{}; ///< The slots that did not.
    std::vector<BasicSphere<T>> exclusions{};   ///< The spec's, then one for each entity that was avoided.

    friend bool operator==(const BasicField&, const BasicField&) = default;
};

using FieldRock = BasicFieldRock<float>;
using DroppedSlot = BasicDroppedSlot<float>;
using Field = BasicField<float>;

} // namespace thwack
