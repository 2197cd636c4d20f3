// Outlines of shapes, hits and blades, in space and in the plane. An invalid one draws nothing.
#pragma once

#include "thwack/draw/detail/lines.hpp"
#include "thwack/orbit/swing.hpp"

namespace thwack {

/// A callable that takes the two ends of a line, as points of type `V`.
template <class F, class V>
concept LineSink = std::invocable<F&, const V&, const V&>;

/// Any kind of hit that has a `point` and a `normal`, in 2D or 3D.
template <class H>
concept DrawableHit = GameStruct<H> && requires(const H& hit) {
    hit.point;
    hit.normal;
};

/// How many lines make a whole circle. They stay within 0.13 % of the radius from the true circle.
inline constexpr int lines_per_turn = detail::circle_lines;

/// Calls `sink(from, to)` for each line of a solid, a path or a `Swept` solid: one of thwack's, or a game's own struct.
/// The points are glm vectors of the shape's dimension and precision. A braced `{from, to}` is a float `Segment`.
template <GameStruct S = Segment, Callback F>
THWACK_API void outline(const S& shape, F&& sink) {
    constexpr int n = detail::dimension_of<S>;
    using T = detail::ShapePrecision<S>;
    const detail::LineWriter<n, T, F> out{sink};
    if constexpr (detail::HasTwoPoses<S>) {
        const auto swept = detail::swept_of<n, T>(shape);
        if (detail::check_input(swept.from.validity(n) & swept.to.validity(n), "outline")) out.motion(swept);
    } else if constexpr (PathLike<S> && !detail::HasShape<S>) {
        const auto path = detail::path_of<n, double>(shape);
        if (!detail::check_input(path.validity(), "outline")) return;
        if (path.radius == 0) return out.line(path.from, path.to);
        out.shape(detail::solid_from(BasicCapsule<double>{path.from, path.to, path.radius}));
    } else {
        const auto solid = detail::solid_of<n, T>(shape);
        if (detail::check_input(solid.validity(n), "outline")) out.shape(solid);
    }
}

/// Draws a sector's two arcs and two straight edges. A whole ring has no edges, and a pie slice has no inner arc.
template <Scalar T, Callback F>
THWACK_API void outline(const BasicSector<T>& sector, F&& sink) {
    if (detail::check_input(sector.validity(), "outline")) detail::LineWriter<2, T, F>{sink}.grown_sector(sector, 0);
}

/// Draws a hit as a mark on the surface at its `point`, and an arrow of the given length along its `normal`.
template <DrawableHit H, Number L, Callback F>
THWACK_API void outline(const H& hit, L length, F&& sink) {
    using namespace detail;
    constexpr int n = dimension_of<decltype(H::point)>;
    const Vec3d point = detail::lifted_point<n, double>(hit.point);
    const Vec3d normal = detail::lifted_point<n, double>(hit.normal);
    const auto size = static_cast<double>(length);
    const Validity validity = number<"point">(point) & number<"normal">(normal) &
                              rule<"normal", " is zero">(normal != Vec3d(0)) & non_negative<"length">(size);
    const LineWriter<n, ShapePrecision<decltype(H::point)>, F> out{sink};
    if (check_input(validity, "outline")) out.arrow(point, normal, size);
}

/// Draws a hit with an arrow of length 1.
template <DrawableHit H, Callback F>
THWACK_API void outline(const H& hit, F&& sink) {
    thwack::outline(hit, 1, sink);
}

/// Draws the region in which a wedge hits a point: the pie slice, plus a strip `blade_size` wide along each edge.
template <Scalar T, LineSink<Vec2<T>> F>
THWACK_API void outline(const BasicWedge<T>& wedge, F&& sink) {
    if (detail::check_input(wedge.validity(), "outline")) detail::LineWriter<2, T, F>{sink}.swept_wedge(wedge, 0);
}

/// Draws the region that each blade swept in the latest tick. The pivot is a 2D vector, or a struct with a position.
template <Scalar T, GameStruct P = Vec2<T>, LineSink<Vec2<T>> F>
THWACK_API void outline(const BasicSwing<T>& swing, const P& pivot, F&& sink) {
    for (int k = 0, blades = thwack::blade_count(swing); k < blades; ++k) {
        const BasicWedge<T> wedge = thwack::blade_wedge(swing, pivot, k);
        if (!detail::check_input(wedge.validity(), "outline")) return;
        const detail::LineWriter<2, T, F> out{sink};
        swing.blade == Blade::spoke ? out.swept_wedge(wedge, swing.inner_radius)
                                    : out.grown_sector(thwack::blade_sector(swing, pivot, k), swing.blade_size);
    }
}

} // namespace thwack
