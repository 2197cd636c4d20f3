// Reads a box, a sphere or a path from a game's struct.
#pragma once

#include "thwack/core/members.hpp"
#include "thwack/geometry/solids.hpp"

namespace thwack::detail {

// clang-format off
template <class E> concept HasHalfExtents = requires(const E& e) { { e.half_extents } -> VectorOf<3>; };
template <class E> concept HasHxyz = requires(const E& e) { { e.hx } -> Number; { e.hy } -> Number; { e.hz } -> Number; };
template <class E> concept HasExtents = HasHalfExtents<E> || HasHxyz<E>;
template <class E> concept HasAsteroid = requires(const E& e) { requires HasExtents<decltype(e.asteroid)>; };
template <class S, template <class> class... Shapes> concept OneOf = requires { sizeof(S); } &&
    ((std::derived_from<S, Shapes<float>> || std::derived_from<S, Shapes<double>>) || ...);
// clang-format on

} // namespace thwack::detail

namespace thwack {

/// A struct that is none of thwack's own 3D shapes.
template <class S>
concept OwnShape =
    GameStruct<S> && !detail::OneOf<S, BasicSphere, BasicSegment, BasicSweptSphere, BasicBox, BasicSweptBox>;

/// A `SweptSphere` of either precision.
template <class S>
concept SweptSphereType = detail::OneOf<S, BasicSweptSphere>;

/// A struct with half extents or an `asteroid`. It counts as a box, whatever else it has.
template <class E>
concept HasBoxSize = detail::HasExtents<E> || detail::HasAsteroid<E>;

/// Double if the path's ends or the box's position are, and otherwise float.
template <PathLike P, BoxLike B>
using PairPrecision = Real<detail::PrecisionOf<decltype(P::from)>, PositionPrecision<B>>;

} // namespace thwack

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T, GameStruct E>
[[nodiscard]] constexpr Vec3<T> half_extents_of(const E& entity) noexcept {
    if constexpr (HasHalfExtents<E>) {
        return detail::vector_from<3, T>(entity.half_extents);
    } else if constexpr (HasHxyz<E>) {
        return make_vec<T>(entity.hx, entity.hy, entity.hz);
    } else if constexpr (HasAsteroid<E>) {
        return detail::half_extents_of<T>(entity.asteroid);
    } else {
        static_assert(never<E>, "thwack: a box needs `half_extents`, `hx, hy, hz` or `asteroid`; or pass a projection");
        return {};
    }
}

template <Scalar T, PathLike P>
[[nodiscard]] THWACK_INLINE constexpr BasicSegment<T> segment_of(const P& path) noexcept {
    return {detail::point_from<3, T>(path.from), detail::point_from<3, T>(path.to)};
}

/// A path with no `radius` has a radius of 0.
template <Scalar T, PathLike P>
[[nodiscard]] THWACK_INLINE constexpr BasicSweptSphere<T> path_of(const P& path) noexcept {
    const auto [from, to] = detail::segment_of<T>(path);
    if constexpr (requires { path.radius; }) {
        return {from, to, detail::radius_of<T>(path)};
    } else {
        return {from, to, 0};
    }
}

template <Scalar T, SphereLike E>
[[nodiscard]] constexpr BasicSphere<T> sphere_of(const E& entity) noexcept {
    return {detail::position_of<3, T>(entity), detail::radius_of<T>(entity)};
}

template <Scalar T, GameStruct E>
[[nodiscard]] constexpr BasicBox<T> box_of(const E& entity) noexcept {
    static_assert(!OneOf<E, BasicRoundedBox>, "thwack: this call takes a plain box, and would lose the rounding");
    return {detail::position_of<3, T>(entity), detail::half_extents_of<T>(entity), detail::orientation_of<T>(entity)};
}

} // namespace thwack::detail::inline THWACK_ISA
