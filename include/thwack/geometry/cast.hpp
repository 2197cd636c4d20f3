// Ray casts, sphere casts and shape casts. They follow the whole motion of both sides, so nothing tunnels.
#pragma once

#include "thwack/geometry/detail/read_solids.hpp"
#include "thwack/geometry/detail/solid_cast.hpp"

#include <optional>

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
            found = check_input(validity & swept.from.validity(n) & swept.to.validity(n), "cast") &&
                    find_hit<n>(moving(), swept, hit);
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
    } else if constexpr (PlainBox<Target, n, T>) {
        // The float filter never answers for an invalid shape, so only what it leaves is validated.
        const BasicSweptSphere<T> path = detail::path_of<n, T>(mover);
        const BasicBox<T> box = detail::box_of<T>(target);
        found = find_hit(path, box, hit, [&] { return checked_cast(path.from, path.to, path.radius, box); });
    } else {
        const BasicSweptSphere<T> path = detail::path_of<n, T>(mover);
        cast_at_target([&] { return path; }, path.validity());
    }
    if (found) return lowered<n>(hit);
    return std::nullopt;
}

} // namespace thwack
