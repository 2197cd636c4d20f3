// Outlines of a swing's blades, and of a wedge. An invalid one draws nothing.
#pragma once

#include "thwack/draw/outline.hpp"
#include "thwack/orbit/swing.hpp"

#include <cmath>
#include <initializer_list>

namespace thwack::detail {

/// A wedge, less the disc of radius `hole` about its pivot.
template <Scalar T, LineSink<Vec2<T>> F>
THWACK_API void draw_wedge(const BasicWedge<T>& wedge, T hole, F& sink) {
    if (hole > wedge.reach) return;
    const LineWriter<2, T, F> out(sink);
    const ArcFrame frame = arc_frame(wedge.start, wedge.sweep);
    const Vec2<double> pivot(wedge.pivot);
    const auto inner = static_cast<double>(hole);
    const auto reach = static_cast<double>(wedge.reach);
    const double width = smaller(static_cast<double>(wedge.blade_size), reach);

    const auto tolerance = [&](double radius) {
        return radius > 0 ? detail::asin(smaller(width, radius) / radius) : 0;
    };
    const auto rim = [&](double radius) {
        const double sweep = smaller(frame.sweep + 2 * tolerance(radius), two_pi);
        out.arc(pivot, frame.x * radius, frame.y * radius, -tolerance(radius), sweep);
        return sweep;
    };
    if (inner > 0) rim(inner);
    if (rim(reach) == two_pi) return;

    // Each strip has a square end at the pivot. If the sweep is over half a turn, the strips' outer sides meet before
    // they reach the pivot, on the line that bisects the unswept gap.
    const double half_gap = pi - frame.sweep / 2;
    const double turn = smaller(half_gap, half_pi);
    const double depth = width / cos_sin(turn).y;
    const auto side = [&](double edge, double outward) {
        const auto on_rim = [&](double radius) {
            return pivot + frame.direction(edge + outward * tolerance(radius)) * radius;
        };
        if (inner > depth) return out.line(on_rim(reach), on_rim(inner));
        const Vec2<double> corner = pivot + frame.direction(edge + outward * turn) * depth;
        out.line(on_rim(reach), corner);
        if (half_gap > turn && width > 0) out.line(corner, inner > 0 ? on_rim(inner) : pivot);
    };
    side(0, -1);
    side(frame.sweep, 1);
}

/// The points within `size` of a sector.
template <Scalar T, LineSink<Vec2<T>> F>
THWACK_API void draw_grown_sector(const BasicSector<T>& sector, T size, F& sink) {
    const LineWriter<2, T, F> out(sink);
    const ArcFrame frame = arc_frame(sector.start, sector.sweep);
    const Vec2<double> center(sector.center);
    const auto inner = static_cast<double>(sector.inner_radius);
    const auto outer = static_cast<double>(sector.outer_radius);
    const auto rounding = static_cast<double>(size);
    for (const double radius : {outer + rounding, inner - rounding}) {
        if (radius > 0 && frame.sweep > 0) out.arc(center, frame.x * radius, frame.y * radius, 0, frame.sweep);
    }
    if (frame.sweep == two_pi) return;

    // Each end is half of a capsule. It is made with the sector's bisector as the x axis, and the other is its mirror
    // image. They overlap where y < 0, so that part is cut off.
    const Vec2<double> x = frame.direction(frame.sweep / 2);
    const Vec2<double> y(-x.y, x.x);
    auto both_ends = [&](Vec2<double> from, Vec2<double> to) {
        if (from.y < 0 && to.y < 0) return;
        if (from.y < 0 || to.y < 0) (from.y < 0 ? from : to) = from + (to - from) * (from.y / (from.y - to.y));
        for (const Vec2<double>& up : {y, -y})
            out.line(center + x * from.x + up * from.y, center + x * to.x + up * to.y);
    };
    const LineWriter<2, double, decltype(both_ends)> end(both_ends);
    const Vec2<double> along = cos_sin(frame.sweep / 2);
    const Vec2<double> across = Vec2<double>(-along.y, along.x) * rounding;
    if (inner < outer) end.line(along * inner + across, along * outer + across);
    if (rounding == 0) return;
    end.arc(along * outer, along * rounding, across, 0, half_pi);
    end.arc(along * inner, along * -rounding, across, 0, half_pi);
}

} // namespace thwack::detail

namespace thwack {

/// Draws the region in which a wedge hits a point: the pie slice, plus a strip `blade_size` wide along each edge.
template <Scalar T, LineSink<Vec2<T>> F>
THWACK_API void outline(const BasicWedge<T>& wedge, F&& sink) {
    if (detail::check_input(detail::validate(wedge), "outline")) detail::draw_wedge(wedge, T{0}, sink);
}

/// Draws the region that each blade swept in the latest tick. The pivot is a 2D vector, or a struct with a position.
template <Scalar T, GameStruct P = Vec2<T>, LineSink<Vec2<T>> F>
THWACK_API void outline(const BasicSwing<T>& swing, const P& pivot, F&& sink) {
    for (int k = 0, blades = thwack::blade_count(swing); k < blades; ++k) {
        const BasicWedge<T> wedge = thwack::blade_wedge(swing, pivot, k);
        if (!detail::check_input(detail::validate(wedge), "outline")) return;
        if (swing.blade == Blade::spoke) {
            detail::draw_wedge(wedge, swing.inner_radius, sink);
        } else {
            detail::draw_grown_sector(thwack::blade_sector(swing, pivot, k), swing.blade_size, sink);
        }
    }
}

} // namespace thwack
