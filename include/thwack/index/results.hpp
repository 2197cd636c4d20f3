// What an index's queries take and give.
#pragma once

#include "thwack/core/members.hpp"
#include "thwack/geometry/shapes.hpp"

namespace thwack {

/// A hit on one of an index's shapes.
template <Scalar T, int N = 3>
struct BasicIndexedHit : BasicHit<T, N> {
    std::size_t index = 0;    ///< The shape's index in the range of the latest `update`.
    std::uint64_t id = no_id; ///< Its `id`.

    THWACK_INLINE friend bool operator==(const BasicIndexedHit&, const BasicIndexedHit&) = default;
};

/// A shape that is near a point.
template <Scalar T, int N = 3>
struct BasicNearest {
    std::size_t index = 0;    ///< The shape's index in the range of the latest `update`.
    std::uint64_t id = no_id; ///< Its `id`.
    T distance = 0;           ///< To its surface; 0 from inside.
    VecN<N, T> point{T{0}};   ///< Its closest point; from inside, the point asked about.
    VecN<N, T> normal{T{0}};  ///< A unit vector that leads away from it.

    THWACK_INLINE friend bool operator==(const BasicNearest&, const BasicNearest&) = default;
};

// clang-format off
template <Scalar T> using BasicIndexedHit2D = BasicIndexedHit<T, 2>; ///< An `IndexedHit` in the plane.
template <Scalar T> using BasicNearest2D = BasicNearest<T, 2>;       ///< A `Nearest` in the plane.
// clang-format on

using IndexedHit = BasicIndexedHit<float>;
using IndexedHit2D = BasicIndexedHit2D<float>;
using Nearest = BasicNearest<float>;
using Nearest2D = BasicNearest2D<float>;

/// Makes a query see only the shapes whose `layers` share a bit with `mask`: `Layers{walls | enemies}`.
struct Layers {
    std::uint32_t mask; ///< A bit for each layer to see.

    /// From one bit, or several joined by `|`.
    template <LayerBits Bits>
    constexpr explicit Layers(Bits bits) noexcept : mask(static_cast<std::uint32_t>(bits)) {}
};

/// `Layers`, or a function that says whether a query sees the shape at an index. It may be asked about one repeatedly.
template <class F>
concept IndexFilter = std::same_as<F, Layers> || std::predicate<F&, std::size_t>;

/// The `IndexFilter` that a query has by default.
struct AcceptAll {
    /// True for every shape.
    constexpr bool operator()(std::size_t /*index*/) const noexcept { return true; }
};

} // namespace thwack
