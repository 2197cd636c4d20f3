// The one reader of shapes: a solid, a path or a `Swept` solid, from braces, thwack's own types or a game's struct.
#pragma once

#include "thwack/core/members.hpp"
#include "thwack/geometry/solids.hpp"

namespace thwack {
namespace detail::inline THWACK_ISA {

/// A point that may be given as numbers in braces, or as any engine's vector.
template <int N, Scalar T>
struct AnyPoint : VecN<N, T> {
    THWACK_INLINE AnyPoint() noexcept : VecN<N, T>(T{0}) {}

    template <std::destructible... Parts>
        requires(sizeof...(Parts) > 1 && std::constructible_from<VecN<N, T>, Parts...>)
    THWACK_INLINE AnyPoint(Parts... parts) noexcept : VecN<N, T>(parts...) {}

    template <VectorLike V>
    THWACK_INLINE AnyPoint(const V& v) noexcept : VecN<N, T>(detail::point_from<N, T>(v)) {} // NOLINT(*-constructor)
};

struct AnyQuat : Quat<double> {
    using Quat<double>::Quat;
    THWACK_INLINE AnyQuat() noexcept : Quat<double>(make_quat<double>(0, 0, 0, 1)) {}
    THWACK_INLINE AnyQuat(const QuaternionLike auto& q) : Quat<double>(as<Quat<double>>(q)) {} // NOLINT(*-constructor)
};

/// What braces stand for: a path here, and below a ball or a box.
template <int N, Scalar T>
struct BracedPath {
    AnyPoint<N, T> from{}, to{};
    T radius = 0;
};

template <int N, Scalar T>
struct BracedBall {
    AnyPoint<N, T> center{};
    T radius = 0;
};

/// It counts as being of precision `T`, but holds doubles, in case the shape that it meets is in double.
template <Scalar T>
struct BracedBox {
    AnyPoint<3, double> center{}, half_extents{};
    AnyQuat orientation{};
};

// clang-format off
template <class S, template <class> class... Shapes> concept OneOf = requires { sizeof(S); } &&
    ((std::derived_from<S, Shapes<float>> || std::derived_from<S, Shapes<double>>) || ...);
template <class S, int N, template <class, int> class... Shapes> concept OneIn =
    ((std::derived_from<S, Shapes<float, N>> || std::derived_from<S, Shapes<double, N>>) || ...);
template <class S> concept SpaceSolid = OneOf<S, BasicBox, BasicRoundedBox> || OneIn<S, 3, BasicSphere, BasicCapsule, BasicShape>;
template <class S> concept PlaneSolid = OneOf<S, BasicRect> || OneIn<S, 2, BasicSphere, BasicCapsule, BasicShape>;
template <class S> concept SweptSolid = std::derived_from<S, Swept<decltype(S::from)>>;

template <class E> using ShapeMember = std::remove_cvref_t<decltype(E::shape)>;
template <class E> concept HasSweptShape = SweptSolid<ShapeMember<E>>;
template <class E> concept HasShape = SpaceSolid<ShapeMember<E>> || PlaneSolid<ShapeMember<E>> || OneOf<ShapeMember<E>, BasicSector> || HasSweptShape<E>;
template <class E> concept HasTwoPoses = SweptSolid<E> || HasSweptShape<E>;

template <class E> concept HasPosition = requires(const E& e) { e.position; } || requires(const E& e) { e.center; } || VectorLike<E>;
template <class E, int N = 3> concept HasHalfExtents = requires(const E& e) { { e.half_extents } -> VectorOf<N>; };
template <class E> concept HasHxy = requires(const E& e) { { e.hx } -> Number; { e.hy } -> Number; };
template <class E> concept HasHxyz = HasHxy<E> && requires(const E& e) { { e.hz } -> Number; };
template <class E> concept HasExtents = HasHalfExtents<E> || HasHxyz<E>;
template <class E> concept HasAsteroid = requires(const E& e) { requires HasExtents<decltype(e.asteroid)>; };
// clang-format on

/// A point of space, or of the plane z = 0 if `N` is 2.
template <int N, Scalar T>
THWACK_INLINE constexpr Vec3<T> lifted_point(const std::destructible auto& v) noexcept {
    return lifted(detail::point_from<N, T>(v));
}

template <int N, Scalar T, PathLike P>
THWACK_INLINE constexpr Path<T> path_of(const P& path) noexcept {
    return {detail::lifted_point<N, T>(THWACK_MEMBER(path, from)), detail::lifted_point<N, T>(THWACK_MEMBER(path, to)),
            static_cast<T>(detail::radius_or_zero(path))};
}

template <Scalar T, int N = 3, GameStruct E>
constexpr VecN<N, T> half_extents_of(const E& entity) noexcept {
    if constexpr (HasHalfExtents<E, N>) {
        return detail::vector_from<N, T>(THWACK_MEMBER(entity, half_extents));
    } else if constexpr (N == 2) {
        return make_vec<T>(entity.hx, entity.hy);
    } else if constexpr (HasHxyz<E>) {
        return make_vec<T>(entity.hx, entity.hy, entity.hz);
    } else {
        return detail::half_extents_of<T>(THWACK_MEMBER(entity, asteroid));
    }
}

/// What a struct ends the tick as: itself, or a `Swept` solid's `to`.
template <GameStruct E>
THWACK_INLINE constexpr const auto& last_pose(const E& entity) noexcept {
    if constexpr (SweptSolid<E>) return entity.to;
    if constexpr (!SweptSolid<E>) return entity;
}

/// Stands for a shape that has already given its compile error, so that no second one follows.
template <Scalar T>
struct Unreadable : Solid<T> {};

/// A struct is its `shape` if it has one, at the end of the tick. Otherwise it is a box or a rectangle if it has half
/// extents; a capsule if it has `from` and `to`; and else a sphere or a circle. All but a rectangle come back in 3D.
template <int N, Scalar T, GameStruct E>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table.
THWACK_INLINE decltype(auto) read_shape(const E& entity) noexcept {
    constexpr bool is_mixed = N == 2 ? SpaceSolid<E> : PlaneSolid<E>, is_sector = OneOf<E, BasicSector>;
    static_assert(!is_mixed, "thwack: this call mixes a 2D shape with a 3D one");
    static_assert(!SweptSolid<E>, "thwack: this call sees one instant; pass a Swept solid's `to`, or cast it");
    static_assert(!is_sector, "thwack: a Sector is not convex, so it can only be overlapped, or hit by a path");
    if constexpr (is_mixed || SweptSolid<E> || is_sector) {
        return Unreadable<T>{};
    } else if constexpr (std::same_as<E, BasicBox<T>> || std::same_as<E, BasicCapsule<T>>) {
        return entity; // Not a copy, which would have to be stored for a function that is not inlined.
    } else if constexpr (OneOf<E, BracedBox>) {
        return BasicBox<T>{Vec3<T>(entity.center), Vec3<T>(entity.half_extents), detail::orientation_of<T>(entity)};
    } else if constexpr (OneIn<E, N, BasicShape>) {
        static_cast<void>(detail::point_from<3, T>(solid_in(entity).core.center)); // Refuses to narrow a double.
        return detail::widened<T>(solid_in(entity));
    } else if constexpr (HasShape<E>) {
        return detail::read_shape<N, T>(detail::last_pose(entity.shape));
    } else if constexpr (PathLike<E> && HasPosition<E>) {
        static_assert(never<E>, "thwack: a solid has a position, or `from` and `to`, but not both; give it a `shape`, "
                                "or pass a projection");
        return Unreadable<T>{};
    } else if constexpr (OneOf<E, BasicRoundedBox>) {
        return BasicRoundedBox<T>{detail::position_of<3, T>(entity), detail::half_extents_of<T>(entity),
                                  detail::orientation_of<T>(entity), static_cast<T>(entity.rounding)};
    } else if constexpr (N == 3 && (HasExtents<E> || HasAsteroid<E>)) {
        return BasicBox<T>{detail::position_of<3, T>(entity), detail::half_extents_of<T>(entity),
                           detail::orientation_of<T>(entity)};
    } else if constexpr (N == 2 && (HasHalfExtents<E, 2> || (HasHxy<E> && !HasHxyz<E>))) {
        return BasicRect<T>{detail::position_of<2, T>(entity), detail::half_extents_of<T, 2>(entity),
                            static_cast<T>(detail::angle_of(entity))};
    } else if constexpr (HintsAtHalfExtents<E> || HasAsteroid<E>) {
        static_assert(never<E>, "thwack: a box's size must be `half_extents` or `hx, hy` (and `hz` in 3D), with as "
                                "many components as the position; or pass a projection");
        return Unreadable<T>{};
    } else if constexpr (PathLike<E>) {
        return BasicCapsule<T>{detail::lifted_point<N, T>(THWACK_MEMBER(entity, from)),
                               detail::lifted_point<N, T>(THWACK_MEMBER(entity, to)), detail::radius_of<T>(entity)};
    } else if constexpr (HintsAtHeight<E> && HasRadius<E>) {
        static_assert(never<E>, "thwack: a `height` beside a `radius` would be ignored; give the struct a "
                                "thwack::Capsule `shape`, or pass a projection");
        return Unreadable<T>{};
    } else {
        return BasicSphere<T>{lifted(detail::position_of<N, T>(entity)), detail::radius_of<T>(entity)};
    }
}

template <int N, Scalar T, GameStruct E>
using ReadShape = std::remove_cvref_t<decltype(detail::read_shape<N, T>(std::declval<const E&>()))>;

template <class E, int N, class Shape>
concept ReadsAs = std::same_as<ReadShape<N, decltype(Shape::center.x), E>, Shape>;

/// A box that stands still, for which the pair queries have fast paths.
template <class E, int N, class T>
concept PlainBox = !HasTwoPoses<E> && ReadsAs<E, N, BasicBox<T>>;

template <int N, Scalar T, GameStruct E>
THWACK_INLINE Solid<T> solid_of(const E& entity) noexcept {
    return solid_from(detail::read_shape<N, T>(entity));
}

template <int N, Scalar T, GameStruct E>
THWACK_INLINE BasicSphere<T> sphere_of(const E& entity) noexcept {
    if constexpr (ReadsAs<E, N, BasicSphere<T>>) {
        return detail::read_shape<N, T>(entity);
    } else {
        static_assert(std::same_as<ReadShape<N, T, E>, Unreadable<T>>,
                      "thwack: this call takes a sphere, and this struct is another solid; pass a projection");
        return {};
    }
}

template <Scalar T, GameStruct E>
THWACK_INLINE BasicBox<T> box_of(const E& entity) noexcept {
    if constexpr (!(HasShape<E> || HasExtents<E> || HasAsteroid<E>)) {
        static_assert(never<E>, "thwack: a box needs `half_extents`, `hx, hy, hz` or `asteroid`; or pass a projection");
        return {};
    } else if constexpr (ReadsAs<E, 3, BasicBox<T>>) {
        return detail::read_shape<3, T>(entity);
    } else {
        static_assert(std::same_as<ReadShape<3, T, E>, Unreadable<T>>,
                      "thwack: this call takes a plain box, and would lose the rounding of this solid");
        return {};
    }
}

template <int N, Scalar T, HasTwoPoses E>
THWACK_INLINE Swept<Solid<T>> swept_of(const E& entity) noexcept {
    if constexpr (HasSweptShape<E>) return detail::swept_of<N, T>(entity.shape);
    if constexpr (!HasSweptShape<E>) return {detail::solid_of<N, T>(entity.from), detail::solid_of<N, T>(entity.to)};
}

/// The struct whose `id`, `layers`, `mask` and `alive` are read. A plain `Swept` has none of its own.
template <GameStruct E>
THWACK_INLINE constexpr const auto& members_of(const E& entity) noexcept {
    constexpr bool is_plain = requires { requires std::same_as<E, Swept<decltype(E::to)>>; };
    if constexpr (is_plain) return entity.to;
    if constexpr (!is_plain) return entity;
}

template <Scalar T, GameStruct E>
constexpr BasicSector<T> sector_of(const E& sector) noexcept {
    if constexpr (HasShape<E>) {
        return detail::sector_of<T>(sector.shape);
    } else {
        return {detail::point_from<2, T>(sector.center), static_cast<T>(sector.inner_radius),
                static_cast<T>(sector.outer_radius), static_cast<T>(sector.start), static_cast<T>(sector.sweep)};
    }
}

/// A vector that has the precision and the dimension of a point, a solid, a path or a `Swept` solid.
template <GameStruct E>
constexpr auto sample_point(const E& entity) noexcept {
    if constexpr (OneOf<E, BracedBox>) {
        return Vec3<std::conditional_t<std::same_as<E, BracedBox<float>>, float, double>>{};
    } else if constexpr (OneIn<E, 2, BasicShape> || OneIn<E, 3, BasicShape>) {
        return entity.core().center;
    } else if constexpr (HasShape<E>) {
        return detail::sample_point(entity.shape);
    } else if constexpr (PathLike<E>) {
        return detail::sample_point(entity.from);
    } else {
        using Point = std::remove_cvref_t<decltype(detail::position_member(entity))>;
        return VecN<Vector2Like<Point> ? 2 : 3, PrecisionOf<Point>>{};
    }
}

/// 2 or 3.
template <GameStruct E>
inline constexpr int dimension_of = dimension<decltype(detail::sample_point(std::declval<const E&>()))>;

/// Double if any of these is, and otherwise float.
template <GameStruct... Es>
using ShapePrecision = Real<PrecisionOf<decltype(detail::sample_point(std::declval<const Es&>()))>...>;

/// What braces stand for beside a shape `E`, in a call that names the precision `T`.
template <template <int, Scalar> class Braced, Scalar T, GameStruct E>
using BracedBeside = Braced<dimension_of<E>, Real<T, ShapePrecision<E>>>;

/// True, or a compile error. A call that tests it first gives no other error.
template <GameStruct A, GameStruct B>
constexpr bool same_dimension() noexcept {
    static_assert(dimension_of<A> == dimension_of<B>, "thwack: this call mixes a 2D shape with a 3D one");
    return dimension_of<A> == dimension_of<B>;
}

} // namespace detail::inline THWACK_ISA

/// A `Sector`, or a struct that derives from one or has one as its `shape`.
template <class S>
concept SectorLike = detail::OneOf<S, BasicSector> || detail::OneOf<detail::ShapeMember<S>, BasicSector>;

/// One of thwack's convex solids, or a game's struct that has a `shape` or the members of one.
template <class S>
concept SolidLike = GameStruct<S> && !SectorLike<S>;

// The answers about two shapes are in 2D if the shapes are, and in double if either position is.
// clang-format off
template <GameStruct A, GameStruct B> using HitOf = BasicHit<detail::ShapePrecision<A, B>, detail::dimension_of<B>>; ///< What `cast` gives.
template <GameStruct A, GameStruct B> using SeparationOf = BasicSeparation<detail::ShapePrecision<A, B>, detail::dimension_of<B>>; ///< What `separation` gives.
template <GameStruct A, GameStruct B> using PointOf = VecN<detail::dimension_of<A>, detail::ShapePrecision<A, B>>; ///< What `closest_point` gives.
// clang-format on

} // namespace thwack
