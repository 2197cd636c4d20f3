// Lays out a field of rocks by rejection sampling, also known as dart throwing.
//
// The spec's formulas come first. They are evaluated in integers, so every platform gets the same bits.
#pragma once

#include "thwack/field/detail/lay_out.hpp"

namespace thwack {

/// A rock's mean radius. Squaring the draw, from 0 to 1, makes most rocks small and a few enormous.
///
///     radius = min_radius + u^2 * (max_radius - min_radius)
template <Scalar T = float>
[[nodiscard]] THWACK_API T rock_radius(const BasicFieldSpec<T>& spec, Number auto u) noexcept {
    return static_cast<T>(detail::radius_at(spec, detail::fraction_of<T>(u)));
}

/// The distance from the shell's inner radius to its outer one. It grows with the count, so a large field spreads out.
///
///     thickness = shell_range * cbrt(count / density_count)
///
/// Under `Growth::volume` it is instead the thickness that keeps the shell's volume per slot constant.
template <Scalar T = float>
[[nodiscard]] THWACK_API T shell_thickness(const BasicFieldSpec<T>& spec) noexcept {
    return static_cast<T>(detail::thickness_of(spec));
}

/// The position that one attempt proposes, from three draws from 0 to 1. Under `Up::z`, y and z are swapped.
///
///     polar    = acos(2u - 1)       (a uniform angle would bunch the rocks at the poles)
///     azimuth  = 2 pi v
///     distance = shell_inner + w * thickness
///     point    = distance * (sin(polar) cos(azimuth), cos(polar) * vertical_squash, sin(polar) sin(azimuth))
///     position = shell_center + point
template <Scalar T = float>
[[nodiscard]] THWACK_API Vec3<T> shell_point(const BasicFieldSpec<T>& spec, Number auto u, Number auto v,
                                             Number auto w) noexcept {
    using namespace detail;
    const Shell shell = shell_of(spec);
    return Vec3<T>(to_world(shell, point_at(shell, fraction_of<T>(u), fraction_of<T>(v), fraction_of<T>(w))));
}

/// Lays out a field by the spec's method. The loop itself is in detail/lay_out.hpp.
///
///     for each of `count` slots:
///         radius = rock_radius(spec, u)
///         up to `max_attempts` times:
///             position = shell_point(spec, u, v, w)
///             reject it if the rock would be less than `gap` from a rock or an obstacle, or would enter an exclusion
///             otherwise keep the rock, and go on to the next slot
///         if every attempt was rejected, drop the slot
///
/// Each u, v and w is a new uniform draw from `seed`. A spec gives the same bits on every platform, under any compiler
/// flags and in every release. An invalid spec gives an error that names the prop.
template <Scalar T = float>
[[nodiscard]] THWACK_API Result<BasicField<T>> sample_field(const BasicFieldSpec<T>& spec) {
    if (auto error = detail::apply_rules(spec).error) return std::move(*error);
    return detail::FieldLayout<T>(spec, {}).run();
}

/// Lays out a field with an exclusion of `avoid_radius` around each entity whose `tags` hold one of `avoid_tags`.
template <Scalar T = float, Range Entities, ElementFunction<Entities> Projection = std::identity>
[[nodiscard]] THWACK_API Result<BasicField<T>> sample_field(const BasicFieldSpec<T>& spec, Entities&& entities,
                                                            Projection projection = {}) {
    detail::Rules rules = detail::apply_rules(spec);
    std::vector<Sphere> avoided;
    detail::for_each_entity(entities, projection, [&](std::size_t index, const auto& entity) {
        if (rules.error || !detail::has_any_tag(entity, spec.avoid_tags)) return;
        const Vec3<double> center = detail::position_of<3, double>(entity);
        rules.point<"an exclusion">(center);
        rules.locate("the position of tagged entity ", index, ": ");
        avoided.push_back({detail::rounded(center), detail::nearest_float(spec.avoid_radius)});
    });
    if (rules.error) return std::move(*rules.error);
    return detail::FieldLayout<T>(spec, avoided).run();
}

} // namespace thwack
