// What an index's queries take and give.
#pragma once

#include "thwack/core/members.hpp"
#include "thwack/geometry/plane_shapes.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace thwack {

/// A hit on one of an index's shapes.
template <Scalar T>
struct BasicIndexedHit : BasicHit<T> {
    std::size_t index = 0; ///< The shape's place in the range of the latest `update`.
    std::uint64_t id = 0;  ///< Its `id`, or 0.

    THWACK_INLINE friend bool operator==(const BasicIndexedHit&, const BasicIndexedHit&) = default;
};

/// The shape that is nearest to a point.
template <Scalar T>
struct BasicNearest {
    std::size_t index = 0;   ///< The shape's place in the range of the latest `update`.
    std::uint64_t id = 0;    ///< Its `id`, or 0.
    T distance = 0;          ///< To its surface; 0 from inside.
    Vec3<T> point{0, 0, 0};  ///< Its closest point; from inside, the point asked about.
    Vec3<T> normal{0, 0, 0}; ///< A unit vector that leads away from it.

    THWACK_INLINE friend bool operator==(const BasicNearest&, const BasicNearest&) = default;
};

/// An `IndexedHit` in the plane.
template <Scalar T>
struct BasicIndexedHit2D : BasicHit2D<T> {
    std::size_t index = 0; ///< The shape's place in the range of the latest `update`.
    std::uint64_t id = 0;  ///< Its `id`, or 0.

    THWACK_INLINE friend bool operator==(const BasicIndexedHit2D&, const BasicIndexedHit2D&) = default;
};

/// A `Nearest` in the plane.
template <Scalar T>
struct BasicNearest2D {
    std::size_t index = 0; ///< The shape's place in the range of the latest `update`.
    std::uint64_t id = 0;  ///< Its `id`, or 0.
    T distance = 0;        ///< To its edge; 0 from inside.
    Vec2<T> point{0, 0};   ///< Its closest point; from inside, the point asked about.
    Vec2<T> normal{0, 0};  ///< A unit vector that leads away from it.

    THWACK_INLINE friend bool operator==(const BasicNearest2D&, const BasicNearest2D&) = default;
};

using IndexedHit = BasicIndexedHit<float>;
using IndexedHit2D = BasicIndexedHit2D<float>;
using Nearest = BasicNearest<float>;
using Nearest2D = BasicNearest2D<float>;

/// The answers of an index of `N` dimensions.
template <int N, Scalar T>
using IndexedHitIn = std::conditional_t<N == 2, BasicIndexedHit2D<T>, BasicIndexedHit<T>>;

/// The same, for `nearest`.
template <int N, Scalar T>
using NearestIn = std::conditional_t<N == 2, BasicNearest2D<T>, BasicNearest<T>>;

/// Any solid of `N` dimensions.
template <int N, Scalar T>
using ShapeIn = std::conditional_t<N == 2, BasicShape2D<T>, BasicShape<T>>;

/// Makes a shape index's query see only the shapes whose `layers` share a bit with `mask`: `Layers{walls | enemies}`.
struct Layers {
    std::uint32_t mask; ///< A bit for each layer to see.

    /// From one bit, or several joined by `|`.
    template <LayerBits Bits>
    constexpr explicit Layers(Bits bits) noexcept : mask(static_cast<std::uint32_t>(bits)) {}
};

/// `Layers`, or a function that takes a shape's index and says whether a query should consider it. It may be asked more
/// than once about one shape.
template <class F>
concept IndexFilter = std::same_as<F, Layers> || std::predicate<F&, std::size_t>;

/// An `IndexFilter` that cannot be mistaken for a projection: its parameter is not `auto`, and it returns a `bool` or
/// the like.
template <class F>
concept PlainIndexFilter =
    std::same_as<F, Layers> || ((std::is_pointer_v<F> || requires { &F::operator(); }) &&
                                std::convertible_to<std::invoke_result_t<F&, std::size_t>, bool> &&
                                !std::is_pointer_v<std::remove_cvref_t<std::invoke_result_t<F&, std::size_t>>>);

/// The filter of a batch call. It need not be a plain one if a projection `P` follows it.
template <class F, class P>
concept BatchFilter = PlainIndexFilter<F> || (!std::same_as<P, std::identity> && IndexFilter<F>);

/// The `IndexFilter` that a query has by default.
struct AcceptAll {
    /// True for every shape.
    constexpr bool operator()(std::size_t /*index*/) const noexcept { return true; }
};

} // namespace thwack
