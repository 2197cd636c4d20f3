// An annular sector, such as a shield or a cone, as the target of an overlap test or a cast. Both are exact.
#pragma once

#include "thwack/geometry/detail/sector_queries.hpp"

namespace thwack {

/// Whether a sector and a shape of the plane share a point. Unlike `in_wedge`, this test has an inner radius and is
/// exact at the corners. Braces stand for a circle, `{center, radius}`.
template <SectorLike S, SolidLike E = detail::BracedBeside<detail::BracedBall, float, S>>
[[nodiscard]] THWACK_API bool overlaps(const S& sector, const E& shape) noexcept {
    using T = detail::ShapePrecision<S, E>;
    const BasicSector<T> target = detail::sector_of<T>(sector);
    const detail::Solid<T> solid = detail::solid_of<2, T>(shape);
    return detail::check_input(target.validity() & solid.validity(2), "overlaps") && detail::touches(target, solid);
}

/// Whether a shape of the plane and a sector share a point.
template <SolidLike E, SectorLike S>
[[nodiscard]] THWACK_API bool overlaps(const E& shape, const S& sector) noexcept {
    return thwack::overlaps(sector, shape);
}

/// Where a path in the plane first touches a sector. Empty for a miss or an invalid shape.
template <SectorLike S, PathLike P = detail::BracedBeside<detail::BracedPath, float, S>>
[[nodiscard]] THWACK_API std::optional<HitOf<P, S>> cast(const P& path, const S& sector) noexcept {
    using T = detail::ShapePrecision<P, S>;
    if constexpr (detail::SweptSolid<P>) {
        static_assert(detail::never<P>,
                      "thwack: a Sector is not convex, so it can only be overlapped, or hit by a path");
    } else if constexpr (detail::same_dimension<P, S>()) {
        const auto [from, to, radius] = detail::path_of<2, T>(path);
        const BasicSweptCircle<T> circle{Vec2<T>(from), Vec2<T>(to), radius};
        const BasicSector<T> target = detail::sector_of<T>(sector);
        if (detail::check_input(circle.validity() & target.validity(), "cast"))
            return detail::cast_at_sector(circle, target);
    }
    return std::nullopt;
}

} // namespace thwack
