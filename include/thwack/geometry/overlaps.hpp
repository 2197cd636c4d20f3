// Two solids at one instant: whether they touch, and how far apart they are. The asteroid spec's ship test comes first.
//
// Braces stand for a sphere, `{center, radius}`, and for a box, `{center, half_extents, orientation}`. A call works in
// double if either position is a double.
#pragma once

#include "thwack/geometry/detail/read_solids.hpp"
#include "thwack/geometry/detail/solid_pairs.hpp"

namespace thwack {

/// The asteroid spec's ship test. It grows each half extent by the sphere's radius, and tests the centre:
///
///     local = inverse(orientation) * (sphere.center - box.center)
///     hit   = |local.x| <= hx + radius  and  |local.y| <= hy + radius  and  |local.z| <= hz + radius
///
/// At a corner it reaches 0.73 radii further than `overlaps`. False for an invalid shape.
template <Scalar Precision = float, GameStruct B = detail::BracedBox<Precision>,
          GameStruct S = detail::BracedBeside<detail::BracedBall, Precision, B>>
[[nodiscard]] THWACK_INLINE bool in_grown_box(const S& ship, const B& rock) noexcept {
    using T = detail::ShapePrecision<S, B>;
    const BasicSphere<T> ball = detail::sphere_of<3, T>(ship);
    const BasicBox<T> box = detail::box_of<T>(rock);
    return detail::check_input(ball.validity() & box.validity(), "in_grown_box") && detail::touches_grown(ball, box);
}

/// Whether two solids share a point, in space or in the plane. False for an invalid shape.
template <Scalar Precision = float, SolidLike B = detail::BracedBox<Precision>,
          SolidLike A = detail::BracedBeside<detail::BracedBall, Precision, B>>
[[nodiscard]] THWACK_INLINE bool overlaps(const A& a, const B& b) noexcept {
    using namespace detail;
    using T = ShapePrecision<A, B>;
    constexpr int n = dimension_of<B>;
    if constexpr (!same_dimension<A, B>()) {
        return false;
    } else if constexpr (std::same_as<T, float> && ReadsAs<A, n, BasicSphere<T>> && ReadsAs<B, n, BasicBox<T>>) {
        return touches(detail::read_shape<n, T>(a), detail::read_shape<n, T>(b)); // It validates what it must.
    } else {
        const Solid<T> first = detail::solid_of<n, T>(a), second = detail::solid_of<n, T>(b);
        return check_input(first.validity(n) & second.validity(n), "overlaps") && touches(first, second);
    }
}

/// Whether a box in braces and a solid share a point.
template <Scalar T = float, SolidLike B = detail::BracedBox<T>>
[[nodiscard]] THWACK_API bool overlaps(const std::type_identity_t<detail::BracedBox<T>>& box, const B& b) noexcept {
    return thwack::overlaps(detail::box_of<Real<T, detail::ShapePrecision<B>>>(box), b);
}

/// The gap between two solids, or minus their depth. Moving `a` by `-distance * normal` leaves them just touching.
/// Empty only if a shape is invalid.
template <GameStruct A, GameStruct B>
[[nodiscard]] THWACK_API std::optional<SeparationOf<A, B>> separation(const A& a, const B& b) noexcept {
    using namespace detail;
    using T = ShapePrecision<A, B>;
    constexpr int n = dimension_of<B>;
    if constexpr (same_dimension<A, B>()) {
        BasicSeparation<T> found;
        bool is_found = false;
        // Making a `Solid` of a capsule takes longer than this whole fast path does.
        if constexpr (FloatCapsuleOrSphere<ReadShape<n, T, A>> && FloatCapsuleOrSphere<ReadShape<n, T, B>>)
            is_found = filter_separation(read_shape<n, T>(a), read_shape<n, T>(b), found);
        if (!is_found) {
            const auto exact = [&]() THWACK_NOINLINE_LAMBDA -> std::optional<BasicSeparation<T>> {
                const Solid<T> first = detail::solid_of<n, T>(a), second = detail::solid_of<n, T>(b);
                if (!check_input(first.validity(n) & second.validity(n), "separation")) return std::nullopt;
                return separation_of<n>(first, second);
            }();
            if (!exact) return std::nullopt;
            found = {exact->distance, exact->point, exact->normal};
        }
        return SeparationOf<A, B>{found.distance, lowered<n>(found.point), lowered<n>(found.normal)};
    } else {
        return std::nullopt;
    }
}

/// The point of a solid that is nearest to `point`; from inside, `point` itself. It is all NaN if either is invalid.
template <Scalar Precision = float, GameStruct S = detail::BracedBox<Precision>,
          VectorLike V = VecN<detail::dimension_of<S>, Real<Precision, detail::ShapePrecision<S>>>>
[[nodiscard]] THWACK_API PointOf<S, V> closest_point(const S& shape, const V& point) noexcept {
    using T = detail::ShapePrecision<S, V>;
    constexpr int n = detail::dimension_of<S>;
    if constexpr (detail::same_dimension<S, V>()) {
        const detail::Solid<T> solid = detail::solid_of<n, T>(shape);
        const Vec3<T> query = detail::lifted_point<n, T>(point);
        if (detail::check_input(solid.validity(n) & detail::number<"point">(query), "closest_point"))
            return detail::lowered<n>(detail::nearest_surface(solid, query).point);
    }
    return PointOf<S, V>(std::bit_cast<T>(~detail::sign_bit<T>));
}

} // namespace thwack
