// An annular sector against a circle, a path or any other shape of the plane. A sector is not convex, so it is no
// `Solid`. Its boundary is two arcs and two straight edges.
#pragma once

#include "thwack/geometry/detail/solid_pairs.hpp"
#include "thwack/geometry/detail/sphere_cast.hpp"
#include "thwack/geometry/detail/wedge_kernel.hpp"

#include <cmath>
#include <initializer_list>
#include <optional>

namespace thwack::detail {

/// A sector about the origin, whose bisector is +x.
struct LocalSector {
    double inner, outer;
    Vec2d edge; ///< The direction of the straight edge on the side of +y. Zero for a whole ring.
};

/// `double`, but dependent on `T`, so that a template is not instantiated merely because its header is included.
template <Scalar T>
using DependentDouble = Real<T, double>;

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// From the nearest point of the nearer straight edge to a point: along that edge, and out from it.
[[nodiscard]] inline Vec2d gap_from_edge(const LocalSector& sector, const Vec2d& point) noexcept {
    const Vec2d local = to_local(sector.edge, {point.x, std::abs(point.y)});
    return {local.x - clamped(local.x, sector.inner, sector.outer), local.y};
}

/// Takes the plane's points into a sector's frame, and its directions back out.
struct SectorFrame {
    Vec2d center, bisector;
    LocalSector sector;

    template <Scalar T>
    [[nodiscard]] Vec2d local(const Vec2<T>& point) const noexcept {
        return to_local(bisector, Vec2d(point) - center);
    }

    [[nodiscard]] Vec2d to_world(const Vec2d& v) const noexcept {
        return to_local(Vec2d{bisector.x, -bisector.y}, v) + 0.0;
    }
};

/// The straight edges are placed to double's precision, whatever the sector's.
template <Scalar T>
[[nodiscard]] SectorFrame frame_of(const BasicSector<T>& sector) noexcept {
    const WedgeFrame<double> frame(static_cast<double>(sector.sweep));
    return {Vec2d(sector.center),
            frame.bisector(static_cast<double>(sector.start)),
            {static_cast<double>(sector.inner_radius), static_cast<double>(sector.outer_radius), frame.edge()}};
}

template <Scalar T>
[[nodiscard]] bool touches(const BasicSector<T>& sector, const BasicCircle<T>& circle) noexcept {
    const Vec2d offset = Vec2d(circle.center) - Vec2d(sector.center);
    const auto radius = static_cast<double>(circle.radius);
    const auto inner = static_cast<double>(sector.inner_radius);
    const auto outer = static_cast<double>(sector.outer_radius);
    const double distance = detail::length(offset);
    if (distance > outer + radius || distance < inner - radius) return false;

    // The circle touches the whole ring, so it touches the sector if its centre lies between the two straight edges.
    const WedgeFrame<T> frame(sector.sweep);
    const Vec2d local = to_local(frame.bisector(sector.start), offset);
    const Vec2d from_edge = to_local(frame.edge(), {local.x, std::abs(local.y)});
    if (from_edge.y <= 0) return true;

    // Otherwise the closest point is on the nearer edge. The slack here covers the rounding error of `along`.
    const double along = from_edge.x - clamped(from_edge.x, inner, outer);
    return detail::length(Vec2d{along, from_edge.y}) <= radius + distance * angular_slack<double>;
}

/// Whether a direction is between the straight edges, or off by no more than rounding.
[[nodiscard]] inline bool spans(const LocalSector& sector, const Vec2d& v) noexcept {
    return detail::cross(sector.edge, Vec2d{v.x, std::abs(v.y)}) <= 0;
}

/// The unit vector out of a sector toward a point; from inside, that of the nearest part of the boundary.
[[nodiscard]] inline Vec2d outward_normal(const LocalSector& sector, const Vec2d& point) noexcept {
    const auto& [inner, outer, edge] = sector;
    const double distance = detail::length(point);
    const Vec2d radial = distance > negligible ? point / distance : Vec2d{1, 0};
    const Vec2d off_arc = distance - inner < outer - distance && inner > 0 ? -radial : radial;
    if (edge == Vec2d(0)) return off_arc;

    // Mirrored to the side of +y, and measured from the nearest point of that straight edge.
    const Vec2d along = to_local(edge, {point.x, std::abs(point.y)});
    const Vec2d gap{along.x - clamped(along.x, inner, outer), along.y};
    const double size = detail::length(gap);
    const double depth = smaller(inner > 0 ? distance - inner : outer, outer - distance);
    if (along.y <= 0 && depth < size) return off_arc;
    const Vec2d away = size > negligible ? gap / (along.y <= 0 ? -size : size) : Vec2d{0, 1};
    const Vec2d normal = to_local(Vec2d{edge.x, -edge.y}, away);
    return {normal.x, point.y < 0 ? -normal.y : normal.y};
}

/// Where a circle's path first crosses the boundary from outside, in the sector's frame.
template <std::same_as<double> T>
[[nodiscard]] std::optional<BasicHit2D<T>> boundary_contact(const LocalSector& sector,
                                                            const BasicSweptCircle<T>& path) noexcept {
    std::optional<BasicHit2D<T>> first;
    const auto offer = [&](T t, const Vec2<T>& point, const Vec2<T>& normal) {
        if (!first || t < first->t) first = BasicHit2D<T>{t, point, normal, false};
    };

    // The centre enters the circle of radius outer + r, or leaves that of inner - r, at a bearing within the sweep.
    const Vec2<T> travel = path.to - path.from;
    const T speed = detail::length(travel);
    for (const T side : {1.0, -1.0}) {
        const T arc = side > 0 ? sector.outer : sector.inner, reach = arc + side * path.radius;
        if (speed < negligible || reach < negligible) continue;
        const Vec2<T> heading = travel / speed;
        const T aside = detail::cross(heading, path.from), room = square(reach) - square(aside);
        if (room < 0) continue;
        const T along = -side * std::sqrt(room), run = along - detail::dot(heading, path.from);
        const Vec2<T> bearing = (heading * along + Vec2<T>{-heading.y, heading.x} * aside) / reach;

        // Which side of the arc an end is on is decided as `touches` decides it, however `run` rounds.
        const bool starts_clear = side * (detail::length(path.from) - reach) > 0;
        const bool ends_past = side * (detail::length(path.to) - reach) <= 0;
        const bool crosses_arc =
            (starts_clear && ends_past) || (run <= speed && (run >= 0 || (side < 0 && starts_clear)));
        if (crosses_arc && spans(sector, bearing)) offer(clamped(run / speed, 0, 1), bearing * arc, bearing * side);
    }

    // Each straight edge, with its corners, is a box with no width.
    for (const T side : {1.0, -1.0}) {
        if (sector.edge == Vec2<T>(0)) break;
        const Vec2<T> edge{sector.edge.x, sector.edge.y * side};
        const T half = (sector.outer - sector.inner) / 2;
        const Vec3d middle{sector.inner + half, 0, 0};
        const LocalPath local{lifted(to_local(edge, path.from)) - middle, lifted(to_local(edge, path.to)) - middle};
        const auto contact = sphere_touches({half, 0, 0}, local.from, path.radius)
                                 ? LocalContact{0, clamped_to({half, 0, 0}, local.from), {0, side, 0}}
                                 : sphere_contact(local, {half, 0, 0}, path.radius);
        if (!contact) continue;
        const Vec2<T> normal{contact->normal.x, contact->normal.y};
        offer(contact->t, edge * (middle.x + contact->point.x), to_local(Vec2<T>{edge.x, -edge.y}, normal));
    }
    return first;
}

template <Scalar T>
[[nodiscard]] std::optional<BasicHit2D<T>> cast_at_sector(const BasicSweptCircle<T>& path,
                                                          const BasicSector<T>& sector) noexcept {
    const SectorFrame frame = frame_of(sector);
    const Vec2d from = frame.local(path.from);
    if (touches(sector, BasicCircle<T>{path.from, path.radius})) {
        return BasicHit2D<T>{0, path.from, Vec2<T>(frame.to_world(outward_normal(frame.sector, from))), true};
    }
    const auto hit = boundary_contact<DependentDouble<T>>(
        frame.sector, {from, frame.local(path.to), static_cast<double>(path.radius)});
    if (!hit) return std::nullopt;
    return BasicHit2D<T>{static_cast<T>(hit->t), Vec2<T>(frame.center + frame.to_world(hit->point)),
                         Vec2<T>(frame.to_world(hit->normal)), false};
}

/// A shape touches a sector if one of its sides does, or else if the whole sector is inside it.
template <Scalar T>
[[nodiscard]] bool touches(const BasicSector<T>& sector, const Solid<T>& solid) noexcept {
    const Vec3<T>& middle = solid.core.center;
    if (solid.kind == SolidKind::sphere) return touches(sector, BasicCircle<T>{{middle.x, middle.y}, solid.radius});

    const BoxFrame box = frame_of(solid);
    const auto corner = [&](double x, double y) {
        const Vec3d point = point_to_world(box, box.half * Vec3d{x, y, 0});
        return Vec2d{point.x, point.y};
    };
    const BasicSector<double> wide{Vec2d(sector.center), static_cast<double>(sector.inner_radius),
                                   static_cast<double>(sector.outer_radius), static_cast<double>(sector.start),
                                   static_cast<double>(sector.sweep)};
    const auto radius = static_cast<double>(solid.radius);
    Vec2d from = corner(1, -1);
    for (const Vec2d& to : {corner(1, 1), corner(-1, 1), corner(-1, -1), corner(1, -1)}) {
        if (cast_at_sector(BasicSweptCircle<DependentDouble<T>>{from, to, radius}, wide)) return true;
        from = to;
    }
    const Vec2d tip = wide.center + cos_sin(wide.start) * wide.outer_radius;
    return sphere_touches(box.half, point_to_local(box, lifted(tip)), radius * box.scale);
}

} // namespace thwack::detail::inline THWACK_ISA
