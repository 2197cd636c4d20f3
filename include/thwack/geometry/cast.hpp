// Ray, sphere and shape casts, and the bounce after one. A cast follows all of both sides' motion, so nothing tunnels.
#pragma once

#include "thwack/geometry/detail/read_solids.hpp"
#include "thwack/geometry/detail/solid_cast.hpp"

namespace thwack {

/// Where a path or a `Swept` solid first touches a solid, which may be `Swept` too. The point and the normal are the
/// target's. Empty for a miss or an invalid shape.
///
/// Braces stand for a path, `{from, to}` or `{from, to, radius}`, and for a box, `{center, half_extents, orientation}`.
template <Scalar Precision = float, SolidLike Target = detail::BracedBox<Precision>,
          GameStruct M = detail::BracedBeside<detail::BracedPath, Precision, Target>>
[[nodiscard]] THWACK_INLINE std::optional<HitOf<M, Target>> cast(const M& mover, const Target& target) noexcept {
    using namespace detail;
    using T = ShapePrecision<M, Target>;
    constexpr int n = dimension_of<Target>;
    BasicHit<T> hit;
    bool found = false;
    const auto cast_at_target = [&](const auto& moving, Validity validity) {
        if constexpr (HasTwoPoses<Target>) {
            const Swept<Solid<T>> swept = detail::swept_of<n, T>(target);
            validity = validity & swept.from.validity(n) & swept.to.validity(n);
            found = check_input(validity, "cast") && find_hit<n>(moving(), swept, hit);
        } else {
            const Solid<T> solid = detail::solid_of<n, T>(target);
            found = check_input(validity & solid.validity(n), "cast") && find_hit<n>(moving(), solid, hit);
        }
    };

    if constexpr (!same_dimension<M, Target>()) {
        // `same_dimension` has given the error.
    } else if constexpr (HasTwoPoses<M>) {
        const Swept<Solid<T>> swept = detail::swept_of<n, T>(mover);
        cast_at_target([&] { return sweep_of(swept); }, swept.from.validity(n) & swept.to.validity(n));
    } else if constexpr (!PathLike<M> || HasShape<M>) {
        static_assert(never<M>, "thwack: cast a path that has `from` and `to`, or a thwack::Swept{before, after}");
    } else if constexpr (std::same_as<T, float> && PlainBox<Target, n, T>) {
        found = find_hit(detail::path_of<n, T>(mover), detail::read_shape<n, T>(target), hit); // It validates.
    } else {
        const BasicSweptSphere<T> path = detail::path_of<n, T>(mover);
        cast_at_target([&] { return path; }, path.validity());
    }
    if (found) return lowered<n>(hit);
    return std::nullopt;
}

/// Any kind of hit that has a `t` and a `normal`. If it has no `started_inside`, a `t` of 0 stands for that.
template <class H>
concept HitLike = Number<decltype(H::t)> && VectorLike<decltype(H::normal)>;

/// A copy of `path` that holds the rest of it after `hit`, reflected about the normal. It starts just off the surface,
/// so it cannot hit that still solid again. Empty for a path that `started_inside` and heads out, or invalid input.
template <PathLike P, HitLike H>
[[nodiscard]] THWACK_API std::optional<P> ricochet(const P& path, const H& hit) noexcept {
    using namespace detail;
    constexpr int n = dimension_of<P>;
    bool started_inside = hit.t == 0;
    if constexpr (requires { hit.started_inside; }) started_inside = hit.started_inside;
    const BasicSweptSphere<double> flown = detail::path_of<n, double>(path);
    const Vec3d outward = detail::lifted_point<n, double>(hit.normal);
    const auto t = static_cast<double>(hit.t);
    const Validity of_hit = non_negative<"t">(t) & rule<"t", " is above 1">(t <= 1) & number<"normal">(outward) &
                            rule<"normal", " is zero">(max_component(detail::abs(outward)) > 0x1p-500);
    if (!check_input(flown.validity() & of_hit, "ricochet")) return std::nullopt;

    // This offset is several times the error of `t` and of rounding the new ends, which grow with these lengths.
    // In double the error also grows with the solid's size, unknown here. This allows for 10^7 times the travel.
    constexpr bool in_float = std::same_as<ShapePrecision<P>, float> || std::same_as<decltype(hit.t), float>;
    const Vec3d from = flown.from, travel = flown.to - from, normal = outward / detail::length(outward);
    const Vec3d lengths = detail::abs(from) / 8.0 + detail::abs(travel) * (in_float ? 1.0 : 256.0);
    const double skin = (lengths.x + lengths.y + lengths.z + flown.radius) * (in_float ? 0x1p-18 : 0x1p-32);

    const double approach = -detail::dot(travel, normal);
    if (started_inside && approach <= 0) return std::nullopt;

    // The start backs off along the path, which is known to be clear. Along the normal it could cross the other wall
    // of a corner. Only a path that grazes the surface, or starts on it, is lifted.
    constexpr double most_skins_back = 8;
    const double back = smaller(skin / larger(approach, detail::length(travel) / most_skins_back + negligible), t);
    const bool is_clear = back == t && !started_inside && approach >= skin;

    // With its last bits dropped, a point is exact in the frame of each tile, so no crack opens where two walls meet.
    const auto coarse = [big = max_component(lengths) / 4](const Vec3d& point) { return (point + big) - big; };
    const Vec3d start = is_clear ? from : coarse(from + travel * (t - back) + normal * (skin - approach * back));
    const Vec3d end = coarse(start + (travel + normal * (2 * larger(approach, 0))) * (1 - t));
    P bounced = path;
    bounced.from = thwack::as<decltype(P::from)>(detail::lowered<n>(saturated<double>(start)));
    bounced.to = thwack::as<decltype(P::to)>(detail::lowered<n>(saturated<double>(end)));
    return bounced;
}

} // namespace thwack
