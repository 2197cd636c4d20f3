// The orbit spec's swept-arc hitbox: the wedge that a blade swept, and which enemies lie in it.
//
// Each formula takes any number types. It returns float, or double for a double argument or as `hit_reach<double>`.
#pragma once

#include "thwack/core/reaction.hpp"
#include "thwack/geometry/detail/wedge_kernel.hpp"

namespace thwack {

/// How far from the pivot a blade hits: orbit_radius + tip_extension + blade_size. The default extension is 20 pixels.
template <Scalar T = float, Number R, Number S, Number X = int>
[[nodiscard]] THWACK_API constexpr Real<T, R, S, X>
hit_reach(R orbit_radius, S blade_size, X tip_extension = detail::default_tip_extension) noexcept {
    using Out = Real<T, R, S, X>;
    return static_cast<Out>(orbit_radius) + static_cast<Out>(tip_extension) + static_cast<Out>(blade_size);
}

/// The anticlockwise angle from `previous` to `now`, in radians: (now - previous) mod 2*pi.
template <Scalar T = float, Number A, Number B>
[[nodiscard]] THWACK_API Real<T, A, B> sweep_delta(A previous, B now) noexcept {
    return static_cast<Real<T, A, B>>(detail::wrap_angle(static_cast<double>(now) - static_cast<double>(previous)));
}

/// The radians by which an enemy's bearing may lie outside a wedge and still be hit:
/// asin(min(1, (enemy_radius + blade_size) / distance)).
template <Scalar T = float, Number R, Number S, Number D>
[[nodiscard]] THWACK_API Real<T, R, S, D> angular_tolerance(R enemy_radius, S blade_size, D distance) noexcept {
    const double size = static_cast<double>(enemy_radius) + static_cast<double>(blade_size);
    const auto away = static_cast<double>(distance);
    return static_cast<Real<T, R, S, D>>(size >= away ? detail::half_pi : detail::asin(size / away));
}

/// The spec's wedge for a blade that turned anticlockwise from `previous` to `now`, by less than a turn.
/// It has the pivot's precision. For a clockwise or longer turn, build a `Wedge` with a signed sweep instead.
template <Scalar T = float, GameStruct P = Vec2<T>, Number R, Number S, Number A, Number B, Number X = int>
[[nodiscard]] THWACK_API auto swept_wedge(const P& pivot, R orbit_radius, S blade_size, A previous, B now,
                                          X tip_extension = detail::default_tip_extension) noexcept {
    using Out = Real<T, detail::PositionPrecision<P>>;
    const auto reach = static_cast<Out>(thwack::hit_reach<Out>(orbit_radius, blade_size, tip_extension));
    const auto start = static_cast<Out>(detail::wrap_angle(static_cast<double>(previous)));
    const auto sweep = static_cast<Out>(thwack::sweep_delta<Out>(previous, now));
    return BasicWedge<Out>{detail::pivot_of<Out>(pivot), reach, start, sweep, static_cast<Out>(blade_size)};
}

/// The spec's test. With the enemy's distance and bearing measured from the pivot, it is hit when both checks pass:
///
///     radial:   distance - radius <= reach
///     angular:  start - tolerance <= bearing <= start + sweep + tolerance   (mod 2*pi)
///     where     tolerance = asin(min(1, (radius + blade_size) / distance))
///
/// A negative sweep runs clockwise from `start`. An enemy centred on the pivot is always hit.
/// The enemy is a `Circle`, a struct whose `shape` is one, or a struct with a 2D position and a `radius`.
template <Scalar T = float, GameStruct E = BasicCircle<T>>
[[nodiscard]] THWACK_API bool in_wedge(const BasicWedge<T>& wedge, const E& enemy) noexcept {
    const BasicCircle<T> circle = detail::circle_of<T>(enemy);
    if (!detail::check_input(wedge.validity() & circle.validity(), "in_wedge")) return false;
    const detail::WedgeFrame<T> frame(wedge.sweep);
    const detail::WedgeShape<T> shape{wedge.pivot, Vec2<T>(frame.edge), wedge.reach, wedge.blade_size};
    return shape.covers(Vec2<T>(frame.bisector(wedge.start)), circle);
}

/// Calls `on_enemy(element)`, in order, for each enemy that is `alive` and `in_wedge`. It obeys a `Reaction`, and
/// returns how many hits counted. An enemy that the callback kills or moves out of the wedge is skipped.
template <Scalar T = float, Range R, Callback F, ElementFunction<R> P = std::identity>
THWACK_API std::size_t for_each_in_wedge(const BasicWedge<T>& wedge, R&& enemies, F&& on_enemy, P projection = {}) {
    static_assert(ElementFunction<F, R>, "thwack: write for_each_in_wedge's callback as [](Enemy& enemy) {}");
    constexpr const char* call = "for_each_in_wedge";
    if (!detail::check_input(wedge.validity(), call)) return 0;
    const detail::WedgeFrame<T> frame(wedge.sweep);
    const detail::WedgeShape<T> shape{wedge.pivot, Vec2<T>(frame.edge), wedge.reach, wedge.blade_size};
    const Vec2<T> bisector(frame.bisector(wedge.start));

    detail::Tally hits;
    const auto read = [](const auto& enemy, BasicCircle<T>& copy) { copy = detail::circle_of<T>(enemy); };
    const auto call_back = [&](auto* element) { return detail::call_with(on_enemy, *element); };
    const auto visit = [&](std::size_t first, const auto* block, std::size_t count, auto element_at) {
        const detail::BlockMask candidates = detail::near_wedge(shape, bisector, block, count);
        for (const std::size_t i : detail::to_visit(candidates, count)) {
            auto&& element = element_at(i);
            bool hit = false;
            detail::visit_entity(element, projection, [&](const auto& enemy) {
                const BasicCircle<T> circle = detail::circle_of<T>(enemy);
                hit = detail::is_alive(enemy) && detail::check_input(circle.validity(), call, first + i) &&
                      (candidates >> i & 1U) != 0 && shape.covers(bisector, circle);
            });
            if constexpr (ElementFunction<F, R>) {
                if (hit) hits.report(call_back, std::addressof(element));
            }
            if (hits.stopped) break;
        }
        return !hits.stopped;
    };
    detail::for_each_block<BasicCircle<T>>(enemies, projection, read, visit);
    return hits.count;
}

} // namespace thwack
