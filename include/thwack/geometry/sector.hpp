// An annular sector, such as a shield or a cone, as the exact target of an overlap test or a cast. A sector is not
// convex, so it is no `Solid`. Its boundary is two arcs and two straight edges.
#pragma once

#include "thwack/geometry/detail/solid_pairs.hpp"
#include "thwack/geometry/detail/sphere_cast.hpp"
#include "thwack/geometry/detail/wedge_kernel.hpp"

namespace thwack {
namespace detail::inline THWACK_ISA {

/// A sector about the origin, whose bisector is +x.
struct LocalSector {
    double inner, outer;
    Vec2d edge; ///< The direction of the straight edge on the side of +y. Zero for a whole ring.
};

/// `double`, but dependent on `T`, so that a template is not instantiated merely because its header is included.
template <Scalar T>
using DependentDouble = Real<T, double>;

/// From the nearest point of the nearer straight edge to a point: along that edge, and out from it.
inline Vec2d gap_from_edge(const LocalSector& sector, const Vec2d& point) noexcept {
    const Vec2d local = to_local(sector.edge, {point.x, std::abs(point.y)});
    return {local.x - clamped(local.x, sector.inner, sector.outer), local.y};
}

template <Scalar T>
bool touches(const BasicSector<T>& sector, const BasicCircle<T>& circle) noexcept {
    const Vec2d offset = Vec2d(circle.center) - Vec2d(sector.center);
    const double radius = to_double(circle.radius), distance = length(offset);
    const auto inner = to_double(sector.inner_radius), outer = to_double(sector.outer_radius);
    if (distance > outer + radius || distance < inner - radius) return false;

    // The circle touches the whole ring, so it touches the sector if its centre lies between the two straight edges.
    // Otherwise the closest point is on the nearer edge. The slack covers the rounding error of the gap along it.
    const WedgeFrame<T> frame(sector.sweep);
    const Vec2d gap = gap_from_edge({inner, outer, frame.edge}, to_local(frame.bisector(sector.start), offset));
    return gap.y <= 0 || length(gap) <= radius + distance * angular_slack<double>;
}

/// The unit vector out of a sector toward a point; from inside, that of the nearest part of the boundary.
inline Vec2d outward_normal(const LocalSector& sector, const Vec2d& point) noexcept {
    const auto& [inner, outer, edge] = sector;
    const double distance = length(point);
    const Vec2d radial = distance > negligible ? point / distance : Vec2d{1, 0};
    const Vec2d off_arc = distance - inner < outer - distance && inner > 0 ? -radial : radial;
    if (edge == Vec2d(0)) return off_arc;

    const Vec2d gap = gap_from_edge(sector, point);
    const double size = length(gap);
    const double depth = smaller(inner > 0 ? distance - inner : outer, outer - distance);
    if (gap.y <= 0 && depth < size) return off_arc;
    const Vec2d normal = to_world(edge, size > negligible ? gap / (gap.y <= 0 ? -size : size) : Vec2d{0, 1});
    return {normal.x, point.y < 0 ? -normal.y : normal.y};
}

/// Where a circle's path first crosses the boundary from outside, in the sector's frame.
template <std::same_as<double> T>
std::optional<BasicHit2D<T>> boundary_contact(const LocalSector& sector, const BasicSweptCircle<T>& path) noexcept {
    std::optional<BasicHit2D<T>> first;
    const auto offer = [&](T t, const Vec2<T>& point, const Vec2<T>& normal) {
        if (!first || t < first->t) first = BasicHit2D<T>{t, point, normal, false};
    };

    // The centre enters the circle of radius outer + r, or leaves that of inner - r, at a bearing within the sweep.
    const Vec2<T> travel = path.to - path.from;
    const T speed = length(travel);
    for (const T side : {1.0, -1.0}) {
        const T arc = side > 0 ? sector.outer : sector.inner, reach = arc + side * path.radius;
        if (speed < negligible || reach < negligible) continue;
        const Vec2<T> heading = travel / speed;
        const T aside = cross(heading, path.from), room = square(reach) - square(aside);
        if (room < 0) continue;
        const T along = -side * std::sqrt(room), run = along - dot(heading, path.from);
        const Vec2<T> bearing = (heading * along + Vec2<T>{-heading.y, heading.x} * aside) / reach;

        // Which side of the arc an end is on is decided as `touches` decides it, however `run` rounds.
        const bool starts_clear = side * (length(path.from) - reach) > 0;
        const bool ends_past = side * (length(path.to) - reach) <= 0;
        const bool crosses = (starts_clear && ends_past) || (run <= speed && (run >= 0 || (side < 0 && starts_clear)));
        const bool is_in_sweep = cross(sector.edge, Vec2d{bearing.x, std::abs(bearing.y)}) <= 0;
        if (crosses && is_in_sweep) offer(clamped(run / speed, 0, 1), bearing * arc, bearing * side);
    }

    // Each straight edge, with its corners, is a box with no width.
    for (const T side : {1.0, -1.0}) {
        if (sector.edge == Vec2<T>(0)) break;
        const Vec2<T> edge{sector.edge.x, sector.edge.y * side};
        const Vec3d half{(sector.outer - sector.inner) / 2, 0, 0}, middle{sector.inner + half.x, 0, 0};
        const LocalPath local{lifted(to_local(edge, path.from)) - middle, lifted(to_local(edge, path.to)) - middle};
        LocalContact on{0, clamped_to(half, local.from), {0, side, 0}};
        if (!sphere_touches(half, local.from, path.radius)) on = sphere_contact(local, half, path.radius);
        if (on.t <= 1) offer(on.t, edge * (middle.x + on.point.x), to_world(edge, Vec2d(on.normal)));
    }
    return first;
}

template <Scalar T>
std::optional<BasicHit2D<T>> cast_at_sector(const BasicSweptCircle<T>& path, const BasicSector<T>& sector) noexcept {
    // The straight edges are placed to double's precision, whatever the sector's. Adding 0 turns -0 into 0.
    const BasicSector<double> wide = sector_of<double>(sector);
    const WedgeFrame<double> frame(wide.sweep);
    const LocalSector local{wide.inner_radius, wide.outer_radius, frame.edge};
    const Vec2d axis = frame.bisector(wide.start), center = wide.center;
    const Vec2d from = to_local(axis, Vec2d(path.from) - center), to = to_local(axis, Vec2d(path.to) - center);
    if (touches(sector, BasicCircle<T>{path.from, path.radius}))
        return BasicHit2D<T>{0, path.from, Vec2<T>(to_world(axis, outward_normal(local, from)) + 0.0), true};
    const auto hit = boundary_contact<DependentDouble<T>>(local, {from, to, to_double(path.radius)});
    if (!hit) return std::nullopt;
    const Vec2d point = to_world(axis, hit->point) + 0.0, normal = to_world(axis, hit->normal) + 0.0;
    return BasicHit2D<T>{static_cast<T>(hit->t), Vec2<T>(center + point), Vec2<T>(normal), false};
}

/// A shape touches a sector if one of its sides does, or else if the whole sector is inside it.
template <Scalar T>
bool touches(const BasicSector<T>& sector, const Solid<T>& solid) noexcept {
    if (solid.kind == SolidKind::sphere)
        return touches(sector, BasicCircle<T>{Vec2<T>(solid.core.center), solid.radius});

    const BoxFrame box = frame_of(solid);
    const auto corner = [&](double x, double y) { return Vec2d(point_to_world(box, box.half * Vec3d{x, y, 0})); };
    const BasicSector<double> wide = sector_of<double>(sector);
    const auto radius = to_double(solid.radius);
    Vec2d from = corner(1, -1);
    for (const Vec2d& to : {corner(1, 1), corner(-1, 1), corner(-1, -1), corner(1, -1)})
        if (cast_at_sector<DependentDouble<T>>({std::exchange(from, to), to, radius}, wide)) return true;
    const Vec2d tip = wide.center + cos_sin(wide.start) * wide.outer_radius;
    return sphere_touches(box.half, point_to_local(box, lifted(tip)), radius * box.scale);
}

} // namespace detail::inline THWACK_ISA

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
    constexpr bool is_path = !detail::SweptSolid<P>;
    static_assert(is_path, "thwack: a Sector is not convex, so it can only be overlapped, or hit by a path");
    if constexpr (is_path && detail::same_dimension<P, S>()) {
        const auto [from, to, radius] = detail::path_of<2, T>(path);
        const BasicSweptCircle<T> circle{Vec2<T>(from), Vec2<T>(to), radius};
        const BasicSector<T> target = detail::sector_of<T>(sector);
        if (detail::check_input(circle.validity() & target.validity(), "cast"))
            return detail::cast_at_sector(circle, target);
    }
    return std::nullopt;
}

} // namespace thwack
