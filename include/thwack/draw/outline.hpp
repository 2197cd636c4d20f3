// Outlines of shapes, hits and blades, in space and in the plane. An invalid one draws nothing.
#pragma once

#include "thwack/core/reaction.hpp"
#include "thwack/geometry/detail/read_solids.hpp"
#include "thwack/geometry/detail/sweep.hpp"
#include "thwack/orbit/swing.hpp"

namespace thwack {

/// How many lines make a whole circle. They stay within 0.13 % of the radius from the true circle.
inline constexpr int lines_per_turn = 64;

namespace detail::inline THWACK_ISA {

/// The number of lines in an arc of `sweep` radians, from 1 to `lines_per_turn`.
inline int lines_in_arc(double sweep) noexcept {
    return static_cast<int>(clamped(std::ceil(std::abs(sweep) / two_pi * lines_per_turn), 1, lines_per_turn));
}

/// An arc in the plane, in axes that make its sweep positive. For a clockwise arc they are left-handed.
struct ArcFrame {
    Vec2d x, y;   ///< `x` points at the start of the arc.
    double sweep; ///< From 0 to 2*pi.

    ArcFrame(Scalar auto start, Scalar auto turn) noexcept
        : x(cos_sin(to_double(start))), y(Vec2d(-x.y, x.x) * (turn < 0 ? -1.0 : 1.0)),
          sweep(smaller(std::abs(to_double(turn)), two_pi)) {}

    [[nodiscard]] Vec2d direction(double angle) const noexcept {
        const Vec2d unit = cos_sin(angle);
        return x * unit.x + y * unit.y;
    }
};

/// Which side of a box a corner is on, as 1 or -1 along each axis. Bit k of its number is for axis k.
inline Vec3d sides_of(unsigned corner) noexcept {
    return {(corner & 1U) != 0 ? -1 : 1, (corner & 2U) != 0 ? -1 : 1, (corner & 4U) != 0 ? -1 : 1};
}

/// Takes points in double, in which no valid shape overflows. The sink gets `N` components, saturated to `T`.
template <glm::length_t N, Scalar T, Callback F>
struct LineWriter {
    F& sink;

    template <VectorLike Point>
    void line(const Point& from, const Point& to) const {
        const VecN<N, T> start(saturated<T>(lifted(from))), end(saturated<T>(lifted(to)));
        constexpr bool takes_points = std::invocable<F&, const VecN<N, T>&, const VecN<N, T>&>;
        static_assert(takes_points, "thwack: outline's sink must take two points of the shape's dimension and "
                                    "precision; write [](auto from, auto to) {...}");
        if constexpr (takes_points) static_cast<void>(sink(start, end));
    }

    /// Draws center + x * cos(angle) + y * sin(angle), for angles from `start` to `start + sweep`.
    template <VectorLike Point>
    void arc(const Point& center, const Point& x, const Point& y, double start, double sweep) const {
        const int lines = lines_in_arc(sweep);
        const auto at = [&](int i) {
            const Vec2d unit = cos_sin(start + sweep * i / lines);
            return center + x * unit.x + y * unit.y;
        };
        for (int i = 0; i < lines; ++i) line(at(i), at(i + 1));
    }

    /// An arrow from a surface, with a mark that lies in that surface: a cross in space, and a line in the plane.
    void arrow(const Vec3d& point, const Vec3d& normal, double length) const {
        const auto unit = [](const Vec3d& v) { return v / detail::length(v); };
        const Vec3d along = unit(normal / max_component(abs(normal)));
        // The axis on which the normal is shortest is never parallel to it (Hughes and Moller, 1999).
        const Vec3d across = unit(cross(along, N == 2 ? Vec3d(0, 0, 1) : best_axis(-abs(along))));
        const double barb = length / 10;
        const Vec3d tip = point + along * length, neck = tip - along * (2 * barb);
        line(point, tip);
        for (glm::length_t k = 1; k < N; ++k) {
            const Vec3d side = (k == 1 ? across : cross(along, across)) * barb;
            line(point - side * 2.0, point + side * 2.0);
            line(tip, neck + side);
            line(tip, neck - side);
        }
    }

    /// A rectangle grown by a radius, in the plane of the unit vectors `x` and `y`.
    void rounded_rect(const Vec3d& center, Vec3d x, Vec3d y, Vec2d half, double radius) const {
        for (int quarter = 0; quarter < 4; ++quarter) {
            const Vec3d side = center + x * (half.x + radius), corner = center + x * half.x + y * half.y;
            if (half.y > 0) line(side - y * half.y, side + y * half.y);
            arc(corner, x * radius, y * radius, 0, half_pi);
            x = std::exchange(y, -x);
            half = {half.y, half.x};
        }
    }

    /// The edges of a solid that has no radius. For any other, its section by the plane of each face of its core.
    template <Scalar U>
    void shape(const Solid<U>& solid) const {
        const BoxFrame frame = frame_of(solid.core);
        const auto radius = to_double(solid.radius);
        if (radius == 0) {
            const auto corner = [&](unsigned i) { return point_to_world(frame, frame.half * sides_of(i)); };
            for (unsigned i = 0; i < 1U << N; ++i) {
                for (unsigned bit = 1; bit < 1U << N; bit *= 2)
                    if ((i & bit) == 0) line(corner(i), corner(i | bit));
            }
            return;
        }
        const Vec3d axes[]{frame.x / frame.scale, frame.y / frame.scale, frame.z / frame.scale};
        const Vec3d half = lifted(lowered<N>(Vec3d(solid.core.half_extents)));
        for (int k = N == 3 ? 0 : 2; k < 3; ++k) {
            const int i = (k + 1) % 3, j = (k + 2) % 3;
            const Vec3d out = axes[k] * half[k];
            rounded_rect(frame.center + out, axes[i], axes[j], {half[i], half[j]}, radius);
            if (half[k] > 0) rounded_rect(frame.center - out, axes[i], axes[j], {half[i], half[j]}, radius);
        }
    }

    /// The solid at both ends, and the path of each corner of its core, as `cast` follows them.
    void motion(const Swept<Solid<T>>& swept) const {
        shape(swept.from);
        shape(swept.to);

        const Sweep sweep = sweep_of(swept);
        const int steps = lines_in_arc(sweep.turn.angle);
        for (unsigned corner = 0; corner < 1U << N; ++corner) {
            // A core with no size along an axis has one corner there, not two.
            const Vec3d side = sides_of(corner), size = sweep.frame.half + abs(sweep.growth);
            if ((side.x < 0 && size.x == 0) || (side.y < 0 && size.y == 0) || (side.z < 0 && size.z == 0)) continue;
            const auto at = [&](double t) { return point_at(sweep, (sweep.frame.half + sweep.growth * t) * side, t); };
            for (int i = 0; i < steps; ++i) line(at(to_double(i) / steps), at((i + 1.0) / steps));
        }
    }

    /// A wedge, less the disc of radius `hole` about its pivot.
    void swept_wedge(const BasicWedge<T>& wedge, T hole) const {
        if (hole > wedge.reach) return;
        const ArcFrame frame(wedge.start, wedge.sweep);
        const Vec2d pivot(wedge.pivot);
        const auto inner = to_double(hole), reach = to_double(wedge.reach);
        const double width = smaller(to_double(wedge.blade_size), reach);

        const auto tolerance = [&](double radius) {
            return radius > 0 ? detail::asin(smaller(width, radius) / radius) : 0;
        };
        const auto rim = [&](double radius) {
            const double sweep = smaller(frame.sweep + 2 * tolerance(radius), two_pi);
            arc(pivot, frame.x * radius, frame.y * radius, -tolerance(radius), sweep);
            return sweep;
        };
        if (inner > 0) rim(inner);
        if (rim(reach) == two_pi) return;

        // Each strip has a square end at the pivot. If the sweep is over half a turn, the strips' outer sides meet
        // before they reach the pivot, on the line that bisects the unswept gap.
        const double gap = pi - frame.sweep / 2, turn = smaller(gap, half_pi), depth = width / cos_sin(turn).y;
        const auto side = [&](double edge, double outward) {
            const auto on_rim = [&](double radius) {
                return pivot + frame.direction(edge + outward * tolerance(radius)) * radius;
            };
            if (inner > depth) return line(on_rim(reach), on_rim(inner));
            const Vec2d corner = pivot + frame.direction(edge + outward * turn) * depth;
            line(on_rim(reach), corner);
            if (gap > turn && width > 0) line(corner, inner > 0 ? on_rim(inner) : pivot);
        };
        side(0, -1);
        side(frame.sweep, 1);
    }

    /// The points within `size` of a sector.
    void grown_sector(const BasicSector<T>& sector, T size) const {
        const ArcFrame frame(sector.start, sector.sweep);
        const Vec2d center(sector.center);
        const auto inner = to_double(sector.inner_radius), outer = to_double(sector.outer_radius);
        const auto rounding = to_double(size);
        const auto rim = [&](double radius) { arc(center, frame.x * radius, frame.y * radius, 0, frame.sweep); };
        if (frame.sweep > 0 || size == 0) rim(outer + rounding);
        if (frame.sweep > 0 && inner > rounding) rim(inner - rounding);
        if (frame.sweep == two_pi) return;

        // Each end is half of a capsule. It is made with the sector's bisector as the x axis, and the other is its
        // mirror image. They overlap where y < 0, so that part is cut off.
        const Vec2d x = frame.direction(frame.sweep / 2), y(-x.y, x.x);
        auto both_ends = [&](Vec2d from, Vec2d to) {
            if (from.y < 0 && to.y < 0) return;
            if (from.y < 0 || to.y < 0) (from.y < 0 ? from : to) = from + (to - from) * (from.y / (from.y - to.y));
            for (const Vec2d& up : {y, -y}) line(center + x * from.x + up * from.y, center + x * to.x + up * to.y);
        };
        const LineWriter<2, double, decltype(both_ends)> end{both_ends};
        const Vec2d along = cos_sin(frame.sweep / 2), across = Vec2d(-along.y, along.x) * rounding;
        if (inner < outer) end.line(along * inner + across, along * outer + across);
        if (rounding == 0) return;
        end.arc(along * outer, along * rounding, across, 0, half_pi);
        end.arc(along * inner, along * -rounding, across, 0, half_pi);
    }
};

} // namespace detail::inline THWACK_ISA

/// A callable that takes the two ends of a line, as points of type `V`.
template <class F, class V>
concept LineSink = std::invocable<F&, const V&, const V&>;

/// Any kind of hit that has a `point` and a `normal`, in 2D or 3D.
template <class H>
concept DrawableHit = GameStruct<H> && requires(const H& h) { h.point; } && requires(const H& h) { h.normal; };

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
