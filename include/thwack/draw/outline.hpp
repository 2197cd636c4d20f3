// Outlines of shapes and hits, in space and in the plane. An invalid one draws nothing.
#pragma once

#include "thwack/draw/detail/lines.hpp"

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
    const detail::LineWriter<n, T, F> out(sink);
    if constexpr (detail::HasTwoPoses<S>) {
        const auto swept = detail::swept_of<n, T>(shape);
        if (detail::check_input(swept.from.validity(n) & swept.to.validity(n), "outline"))
            detail::draw_swept(out, swept);
    } else if constexpr (PathLike<S> && !detail::HasShape<S>) {
        const auto path = detail::path_of<n, double>(shape);
        if (detail::check_input(detail::validate(path), "outline")) detail::draw_path(out, path);
    } else {
        const auto solid = detail::solid_of<n, T>(shape);
        if (detail::check_input(solid.validity(n), "outline")) detail::draw_solid(out, solid);
    }
}

/// Draws a sector's two arcs and two straight edges. A whole ring has no edges, and a pie slice has no inner arc.
template <Scalar T, Callback F>
THWACK_API void outline(const BasicSector<T>& sector, F&& sink) {
    if (!detail::check_input(detail::validate(sector), "outline")) return;
    const detail::LineWriter<2, T, F> out(sink);
    const detail::ArcFrame frame = detail::arc_frame(sector.start, sector.sweep);
    const Vec2<double> center(sector.center);
    const auto inner = static_cast<double>(sector.inner_radius);
    const auto outer = static_cast<double>(sector.outer_radius);

    out.arc(center, frame.x * outer, frame.y * outer, 0, frame.sweep);
    if (inner > 0) out.arc(center, frame.x * inner, frame.y * inner, 0, frame.sweep);
    if (frame.sweep == detail::two_pi) return;
    for (const Vec2<double>& end : {frame.x, frame.direction(frame.sweep)}) {
        out.line(center + end * inner, center + end * outer);
    }
}

/// Draws a hit as a mark on the surface at its `point`, and an arrow of the given length along its `normal`.
template <DrawableHit H, Number L, Callback F>
THWACK_API void outline(const H& hit, L length, F&& sink) {
    constexpr int n = detail::dimension_of<decltype(H::point)>;
    const Vec3<double> point = detail::lifted_point<n, double>(hit.point);
    const Vec3<double> normal = detail::lifted_point<n, double>(hit.normal);
    const auto size = static_cast<double>(length);
    const detail::Validity validity = detail::number<"point">(point) & detail::number<"normal">(normal) &
                                      detail::rule<"normal", " is zero">(normal != Vec3<double>(0)) &
                                      detail::non_negative<"length">(size);
    const detail::LineWriter<n, detail::ShapePrecision<decltype(H::point)>, F> out(sink);
    if (detail::check_input(validity, "outline")) detail::draw_arrow(out, point, normal, size);
}

/// Draws a hit with an arrow of length 1.
template <DrawableHit H, Callback F>
THWACK_API void outline(const H& hit, F&& sink) {
    thwack::outline(hit, 1, sink);
}

} // namespace thwack
