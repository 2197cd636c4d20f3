// A first look at a float query, in float and three axes at a time.
//
// It answers only what it can prove with a margin of many times its rounding error, and leaves the rest to the
// kernels in double. So it changes no verdict. It is never sure of an invalid shape, which saves checking first.
#pragma once

#include "thwack/core/trio.hpp"
#include "thwack/geometry/shapes.hpp"

#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>

namespace thwack::detail::inline THWACK_ISA {

/// A sphere's path in a box's frame. As in `BoxFrame`, lengths are `scale` times the world's.
struct Glance {
    Trio diagonal, above, below; ///< The rotation matrix by its diagonals, which wrap around.
    Trio scale;
    Trio from, run, half, radius;
    Trio margin;
    bool usable; ///< All is valid, and of a size whose products float can hold.

    [[nodiscard]] THWACK_INLINE Trio turned_in(Trio v) const noexcept {
        return diagonal * v + above * v.yzx() + below * v.zxy();
    }

    [[nodiscard]] THWACK_INLINE Trio turned_out(Trio v) const noexcept {
        return diagonal * v + (above * v).zxy() + (below * v).yzx();
    }
};

/// By bits, so that NaN is outside under any flags.
[[nodiscard]] THWACK_INLINE bool lies_between(float value, float low, float high) noexcept {
    const auto first = std::bit_cast<std::uint32_t>(low);
    return bits_of(value) - first <= std::bit_cast<std::uint32_t>(high) - first;
}

[[nodiscard]] THWACK_INLINE Glance glance_at(const Box& box, Trio from, Trio run, float radius) noexcept {
    const auto& q = box.orientation;
    const Trio u = Trio::of(q), w = Trio::all(q.w), twice = u + u;
    const Trio squares = u * u, others = squares.yzx() + squares.zxy(), own = w * w + squares;
    const Trio half = Trio::of(box.half_extents), ball = Trio::all(radius), offset = from - Trio::of(box.center);
    const Trio size = total(magnitude(offset) + (magnitude(run) + half + ball));

    Glance glance{};
    glance.diagonal = own - others;
    glance.above = twice * u.yzx() + (w + w) * u.zxy();
    glance.below = twice * u.zxy() - (w + w) * u.yzx();
    glance.scale = own + others;
    glance.from = glance.turned_in(offset);
    glance.run = glance.turned_in(run);
    glance.half = half * glance.scale;
    glance.radius = ball * glance.scale;
    glance.margin = size * Trio::all(0x1p-16F) * glance.scale;
    glance.usable = lies_between(size.x(), 0x1p-30F, 0x1p50F) && lies_between(glance.scale.x(), 0.25F, 4) &&
                    !half.any_sign_bit() && bits_of(radius) < sign_bit<float>;
    return glance;
}

[[nodiscard]] THWACK_INLINE Glance glance_at(const Box& box, const SweptSphere& path) noexcept {
    const Trio from = Trio::of(path.from);
    return glance_at(box, from, Trio::of(path.to) - from, path.radius);
}

/// Negative somewhere if the path is clear of a box of these half extents. The axes that could separate them are the
/// box's three, and each of those crossed with the path. With no division, the answer comes early.
[[nodiscard]] THWACK_INLINE Trio overlap_with(const Glance& glance, Trio half) noexcept {
    const Trio speed = magnitude(glance.run);
    const Trio by_faces = (half + half) + speed - magnitude((glance.from + glance.from) + glance.run);
    const Trio by_edges = half * speed.yzx() + half.yzx() * speed -
                          magnitude(glance.from * glance.run.yzx() - glance.from.yzx() * glance.run);
    return smaller(by_faces, by_edges);
}

/// Whether the path is clear of the box grown by the radius and the margin.
[[nodiscard]] THWACK_INLINE bool surely_misses(const Glance& glance) noexcept {
    return overlap_with(glance, glance.half + glance.radius + glance.margin).any_sign_bit();
}

/// Whether the path meets the box shrunk by the margin.
[[nodiscard]] THWACK_INLINE bool surely_touches(const Glance& glance) noexcept {
    const Trio core = glance.half - glance.margin;
    return !smaller(overlap_with(glance, core), core).any_sign_bit();
}

/// The hit, if the sphere passes from a margin above a face to a margin below it, a margin inside its edges throughout.
[[nodiscard]] THWACK_INLINE std::optional<Hit> sure_face_hit(const Glance& glance, const Box& box) noexcept {
    const Trio one = Trio::all(1), zero = Trio::all(0);
    const Trio speed = larger(magnitude(glance.run), Trio::all(0x1p-70F));
    const Trio gap = magnitude(glance.from) - (glance.half + glance.radius);
    const Trio times = gap / speed;
    const Trio rivals = larger(times.yzx(), times.zxy());
    const Trio axis = one_if_less(rivals, times), aside = one - axis;
    const Trio t = smaller(larger(larger(times, rivals), zero), one);
    const Trio center = glance.from + glance.run * t;

    const Trio room_along = smaller(gap, zero - flipped_by(glance.run, glance.from) - gap) - glance.margin;
    const Trio room_aside =
        (glance.half - glance.margin - magnitude(center)) * total(speed * axis) - speed * glance.margin;
    if ((room_along * axis + room_aside * aside).any_sign_bit()) return std::nullopt;

    const Trio face = flipped_by(axis, glance.from), shrink = one / glance.scale;
    const Trio point = glance.turned_out(center * aside + face * glance.half) * (shrink * shrink);
    return Hit{t.x(), vector_of(Trio::of(box.center) + point), vector_of(glance.turned_out(face) * shrink + zero),
               false};
}

/// The first contact, by a glance if that settles it and otherwise by `careful()`.
template <Scalar T, std::invocable Careful>
[[nodiscard]] THWACK_INLINE std::optional<BasicHit<T>> contact_or(const BasicSweptSphere<T>& path,
                                                                  const BasicBox<T>& box, Careful careful) noexcept {
    if constexpr (std::same_as<T, float>) {
        if (const Glance glance = glance_at(box, path); glance.usable) [[likely]] {
            if (surely_misses(glance)) return std::nullopt;
            if (const auto hit = sure_face_hit(glance, box)) [[likely]]
                return *hit; // NOLINT(*-optional-value-conversion): copying the whole optional stalls on its flag
        }
    }
    return careful();
}

/// Whether a sphere touches a box, by a glance if that settles it and otherwise by `careful()`.
template <Scalar T, std::predicate Careful>
[[nodiscard]] THWACK_INLINE bool touches_or(const BasicSphere<T>& sphere, const BasicBox<T>& box,
                                            Careful careful) noexcept {
    if constexpr (std::same_as<T, float>) {
        const Trio zero = Trio::all(0);
        const Glance glance = glance_at(box, Trio::of(sphere.center), zero, sphere.radius);
        const Trio gap = larger(magnitude(glance.from) - glance.half, zero);
        const float radius = glance.radius.x(), margin = glance.margin.x();
        const float surplus = total(gap * gap).x() - radius * radius;
        if (glance.usable && std::abs(surplus) > margin * (2 * radius + margin)) [[likely]]
            return surplus < 0;
    }
    return careful();
}

} // namespace thwack::detail::inline THWACK_ISA
