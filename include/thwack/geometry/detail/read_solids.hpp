// Reads any solid from one of thwack's shapes or from a game's struct, in space or in the plane.
#pragma once

#include "thwack/geometry/detail/read_shapes.hpp"
#include "thwack/geometry/plane_shapes.hpp"

namespace thwack::detail {

// clang-format off
template <class S> concept SpaceSolid = OneOf<S, BasicSphere, BasicCapsule, BasicBox, BasicRoundedBox, BasicShape>;
template <class S> concept PlaneSolid = OneOf<S, BasicCircle, BasicRect, BasicShape2D>;
template <class E> concept HasShape = SpaceSolid<std::remove_cvref_t<decltype(E::shape)>> || PlaneSolid<std::remove_cvref_t<decltype(E::shape)>>;
template <class E> concept HasPosition = requires(const E& e) { e.position; } || requires(const E& e) { e.center; } || VectorLike<E>;
template <class E> concept HasHalfExtents2D = requires(const E& e) { { e.half_extents } -> VectorOf<2>; };
template <class E> concept HasHxy = requires(const E& e) { { e.hx } -> Number; { e.hy } -> Number; } && !HasHxyz<E>;
template <class E> concept HasAngle = requires(const E& e) { { e.angle } -> Number; };

// These keep the calls on boxes, spheres and sectors apart from the general ones. A struct that those can read goes to
// them, even if it has other members that would make it another solid.
template <class E> concept RoundOrMixed = OneOf<E, BasicCapsule, BasicRoundedBox, BasicShape, BasicRect, BasicShape2D>;
template <class E> concept NamesItsSolid = RoundOrMixed<E> || RoundOrMixed<std::remove_cvref_t<decltype(E::shape)>>;
template <class E> concept PlainBox = HasBoxSize<E> && !NamesItsSolid<E>;
template <class E> concept PlainBall = HasPosition<E> && HasRadius<E> && !NamesItsSolid<E>;

template <class P> concept SweptSolid = OneOf<P, BasicSweptBox> || std::derived_from<P, Swept<decltype(P::from)>>;
template <class P> concept SpacePath = PathLike<P> && !SweptSolid<P> && !VectorOf<decltype(P::from), 2>;
// clang-format on

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// A point of space, or of the plane z = 0 if `N` is 2.
template <int N, Scalar T, std::destructible V>
[[nodiscard]] THWACK_INLINE constexpr Vec3<T> lifted_point(const V& v) noexcept {
    if constexpr (N == 2) {
        return lifted(detail::point_from<2, T>(v));
    } else {
        return detail::point_from<3, T>(v);
    }
}

/// A path or a bullet that has no radius is a ray.
template <Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE constexpr T radius_or_zero([[maybe_unused]] const E& path) noexcept {
    if constexpr (requires { path.radius; }) {
        return detail::radius_of<T>(path);
    } else {
        static_assert(!HintsAtRadius<E>,
                      "thwack: only a number `radius` is read, and this struct has something like it; "
                      "rename it, or pass a projection");
        return 0;
    }
}

/// `path_of`, in `N` dimensions.
template <int N, Scalar T, PathLike P>
[[nodiscard]] THWACK_INLINE constexpr BasicSweptSphere<T> lifted_path(const P& path) noexcept {
    return {detail::lifted_point<N, T>(path.from), detail::lifted_point<N, T>(path.to),
            detail::radius_or_zero<T>(path)};
}

template <Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE constexpr BasicRect<T> rect_of(const E& entity) noexcept {
    BasicRect<T> rect{detail::position_of<2, T>(entity)};
    if constexpr (HasHalfExtents2D<E>) {
        rect.half_extents = detail::vector_from<2, T>(entity.half_extents);
    } else {
        rect.half_extents = make_vec<T>(entity.hx, entity.hy);
    }
    if constexpr (HasAngle<E>) {
        rect.angle = static_cast<T>(entity.angle);
    } else {
        static_assert(!HintsAtAngle<E>, "thwack: only a number `angle`, in radians, turns a rectangle, and this struct "
                                        "has something like it; rename it, or pass a projection");
    }
    return rect;
}

template <Scalar T, Scalar U>
[[nodiscard]] constexpr BasicSector<T> sector_of(const BasicSector<U>& sector) noexcept {
    return {detail::point_from<2, T>(sector.center), static_cast<T>(sector.inner_radius),
            static_cast<T>(sector.outer_radius), static_cast<T>(sector.start), static_cast<T>(sector.sweep)};
}

/// Widens a `Shape`'s solid to double. As with any position, narrowing does not compile.
template <Scalar T, Scalar U>
[[nodiscard]] THWACK_INLINE Solid<T> widened(const Solid<U>& solid) noexcept {
    return {detail::box_of<T>(solid.core), static_cast<T>(solid.radius), solid.kind};
}

/// A struct is its `shape` if it has one. Otherwise it is a box or a rectangle if it has half extents; a sphere or a
/// circle if it has a position and a `radius`; and a capsule if it has `from`, `to` and a `radius`.
template <int N, Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE auto read_shape(const E& entity) noexcept {
    if constexpr (N == 2 ? SpaceSolid<E> : PlaneSolid<E>) {
        static_assert(never<E>, "thwack: this call mixes a 2D shape with a 3D one");
        return Solid<T>{};
    } else if constexpr (SweptSolid<E>) {
        static_assert(never<E>, "thwack: a Swept solid can only be the first argument of a cast");
        return Solid<T>{};
    } else if constexpr (OneOf<E, BasicSector>) {
        static_assert(never<E>, "thwack: a Sector is not convex, so it can only be overlapped, or hit by a path");
        return Solid<T>{};
    } else if constexpr (OneOf<E, BasicShape, BasicShape2D>) {
        return detail::widened<T>(solid_in(entity));
    } else if constexpr (HasShape<E>) {
        return detail::read_shape<N, T>(entity.shape);
    } else if constexpr (OneOf<E, BasicRoundedBox>) {
        return BasicRoundedBox<T>{detail::position_of<3, T>(entity), detail::half_extents_of<T>(entity),
                                  detail::orientation_of<T>(entity), static_cast<T>(entity.rounding)};
    } else if constexpr (N == 3 && HasBoxSize<E>) {
        return detail::box_of<T>(entity);
    } else if constexpr (N == 2 && (HasHalfExtents2D<E> || HasHxy<E>)) {
        return detail::rect_of<T>(entity);
    } else if constexpr (HintsAtHalfExtents<E> || HasAsteroid<E>) {
        static_assert(never<E>,
                      "thwack: a box's size must be `half_extents` or `hx, hy` (and `hz` in 3D), with as many "
                      "components as the position; or pass a projection");
        return Solid<T>{};
    } else if constexpr (PathLike<E> && !HasPosition<E>) {
        const BasicSweptSphere<T> line = detail::lifted_path<N, T>(entity);
        return BasicCapsule<T>{line.from, line.to, detail::radius_of<T>(entity)};
    } else {
        return BasicSphere<T>{detail::lifted_point<N, T>(detail::position_member(entity)),
                              detail::radius_of<T>(entity)};
    }
}

template <int N, Scalar T, GameStruct E>
using ReadShape = decltype(detail::read_shape<N, T>(std::declval<const E&>()));

template <int N, Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE Solid<T> solid_of(const E& entity) noexcept {
    return solid_from(detail::read_shape<N, T>(entity));
}

/// A vector that has the precision and the dimension of a shape, a path or a `Swept` shape.
template <GameStruct E>
[[nodiscard]] constexpr auto sample_point(const E& entity) noexcept {
    if constexpr (OneOf<E, BasicShape, BasicShape2D>) {
        return entity.core().center;
    } else if constexpr (HasShape<E>) {
        return detail::sample_point(entity.shape);
    } else if constexpr (PathLike<E> && !HasPosition<E>) {
        return detail::sample_point(entity.from);
    } else {
        using Point = std::remove_cvref_t<decltype(detail::position_member(entity))>;
        return glm::vec<Vector2Like<Point> ? 2 : 3, PrecisionOf<Point>, glm::defaultp>{};
    }
}

/// 2 or 3.
template <GameStruct E>
inline constexpr int dimension_of = dimension<decltype(detail::sample_point(std::declval<const E&>()))>;

template <GameStruct E>
using ShapePrecision = PrecisionOf<decltype(detail::sample_point(std::declval<const E&>()))>;

template <GameStruct A, GameStruct B>
using CommonPrecision = Real<ShapePrecision<A>, ShapePrecision<B>>;

/// True, or a compile error. A call that tests it first gives no other error.
template <GameStruct A, GameStruct B>
[[nodiscard]] constexpr bool same_dimension() noexcept {
    static_assert(dimension_of<A> == dimension_of<B>, "thwack: this call mixes a 2D shape with a 3D one");
    return dimension_of<A> == dimension_of<B>;
}

template <int N, Scalar T, SweptSolid S>
[[nodiscard]] THWACK_INLINE Swept<Solid<T>> swept_of(const S& swept) noexcept {
    return {detail::solid_of<N, T>(swept.from), detail::solid_of<N, T>(swept.to)};
}

template <int N, Scalar T>
[[nodiscard]] THWACK_INLINE Validity validate_in(const Swept<Solid<T>>& swept) noexcept {
    return validate_in<N>(swept.from) & validate_in<N>(swept.to);
}

} // namespace thwack::detail::inline THWACK_ISA

namespace thwack {

/// The answers about two shapes: in 2D if the shapes are, and in double if either position is.
template <GameStruct A, GameStruct B>
using HitOf = std::conditional_t<detail::dimension_of<B> == 2, BasicHit2D<detail::CommonPrecision<A, B>>,
                                 BasicHit<detail::CommonPrecision<A, B>>>;

/// The same, for `separation`.
template <GameStruct A, GameStruct B>
using SeparationOf = std::conditional_t<detail::dimension_of<B> == 2, BasicSeparation2D<detail::CommonPrecision<A, B>>,
                                        BasicSeparation<detail::CommonPrecision<A, B>>>;

/// The same, for `closest_point`.
template <GameStruct A, GameStruct B>
using PointOf = glm::vec<detail::dimension_of<A>, detail::CommonPrecision<A, B>, glm::defaultp>;

/// A `Sector` of either precision.
template <class S>
concept SectorType = detail::OneOf<S, BasicSector>;

/// A 3D path and a box or a `SweptBox`. Their `cast` also takes braces.
template <class P, class B>
concept PathAndBox = detail::SpacePath<P> && (detail::PlainBox<B> || detail::OneOf<B, BasicSweptBox>);

/// A sphere or a box, and then a box. Their `overlaps` also takes braces.
template <class S, class B>
concept SphereOrBoxAndBox = (detail::PlainBall<S> || detail::PlainBox<S>) && detail::PlainBox<B>;

} // namespace thwack
