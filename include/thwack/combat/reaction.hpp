// What `shoot` reports of a hit on a shape, and what its callback may answer.
#pragma once

#include "thwack/core/reaction.hpp"
#include "thwack/core/vector.hpp"

#include <cstddef>
#include <cstdint>

namespace thwack {

/// A bullet's hit on one of a shape index's shapes.
template <Scalar T, int N = 3>
struct BasicTargetHit {
    /// A vector of the index's dimension.
    using Vector = glm::vec<N, T, glm::defaultp>;

    std::size_t bullet = 0;       ///< The bullet's place in its range.
    std::size_t target = 0;       ///< The shape's place in the range of the latest `update`.
    std::uint64_t bullet_id = 0;  ///< The bullet's `id`, or 0.
    std::uint64_t shooter_id = 0; ///< The bullet's `shooter_id`, or 0.
    std::uint64_t target_id = 0;  ///< The shape's `id`, or 0.
    T t = 0;                      ///< The fraction of the shot flown.
    Vector point{T{0}};           ///< On the shape; the shot's start when `started_inside`.
    Vector normal{T{0}};          ///< A unit vector out of the shape.
    Vector direction{T{0}};       ///< The bullet's, as a unit vector; -normal if it is still.
    bool started_inside = false;  ///< The shot began inside or touching, and t is 0.

    THWACK_INLINE friend bool operator==(const BasicTargetHit&, const BasicTargetHit&) = default;
};

/// A `TargetHit` in the plane.
template <Scalar T>
using BasicTargetHit2D = BasicTargetHit<T, 2>;

using TargetHit = BasicTargetHit<float>;
using TargetHit2D = BasicTargetHit2D<float>;

} // namespace thwack
