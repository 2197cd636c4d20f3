// A float filter for the pair queries (after Shewchuk's adaptive predicates, 1997), three axes at a time.
//
// It answers only when the answer holds by a margin of many times its rounding error, and leaves the rest to the
// double-precision kernels. It never answers for an invalid shape, so callers need not validate first.
#pragma once

#include "thwack/geometry/shapes.hpp"
#include "thwack/simd/vectors.hpp"

#include <bit>
#include <concepts>
#include <cstdint>
#include <optional>

namespace thwack::detail::inline THWACK_ISA {

/// A box's orientation. As in `BoxFrame`, lengths in the frame are `scale` times the world's.
struct FloatFrame {
    Float4 diagonal, above, below; ///< The rotation matrix: element (i, i), (i, i + 1) and (i, i + 2) of each row i.
    Float4 scale;

    [[nodiscard]] THWACK_INLINE Float4 to_local(Float4 v) const noexcept {
        return diagonal * v + above * yzx(v) + below * zxy(v);
    }

    [[nodiscard]] THWACK_INLINE Float4 to_world(Float4 v) const noexcept {
        return diagonal * v + zxy(above * v) + yzx(below * v);
    }

    /// 1 / scale. The unused lane may hold 0, which would raise FE_DIVBYZERO.
    [[nodiscard]] THWACK_INLINE Float4 inverse_scale() const noexcept {
        return Float4::splat(1) / larger(scale, Float4::splat(0.125F));
    }
};

/// A sphere's path in a box's frame. Unless it is `usable`, the rest is zero.
struct FloatFilter : FloatFrame {
    Float4 from, travel, half, radius;
    Float4 margin;
    Float4 path_size; ///< |from| + |travel|, on the world's axes.
    bool usable;      ///< The shapes are valid, and small enough that no product overflows.
};

/// Compares bits, so that NaN is outside the range even under fast-math.
[[nodiscard]] THWACK_INLINE bool is_between(float value, float low, float high) noexcept {
    const auto first = std::bit_cast<std::uint32_t>(low);
    return bits_of(value) - first <= std::bit_cast<std::uint32_t>(high) - first;
}

/// |q|^2, in x, y and z.
[[nodiscard]] THWACK_INLINE Float4 scale_of(const Quat<float>& q) noexcept {
    const Float4 u = load_xyz(q), w = Float4::splat(q.w), squares = u * u;
    return (w * w + squares) + (yzx(squares) + zxy(squares));
}

/// For a quaternion whose `scale_of` is finite.
[[nodiscard]] THWACK_INLINE FloatFrame float_frame(const Quat<float>& q) noexcept {
    // The matrix of q = (u, w), with rows (w^2 + x^2 - y^2 - z^2, 2xy + 2wz, 2xz - 2wy) and so on round the axes.
    const Float4 u = load_xyz(q), w = Float4::splat(q.w), twice = u + u;
    const Float4 squares = u * u, others = yzx(squares) + zxy(squares), own = w * w + squares;
    return {own - others, twice * yzx(u) + (w + w) * zxy(u), twice * zxy(u) - (w + w) * yzx(u), scale_of(q)};
}

[[nodiscard]] THWACK_INLINE FloatFilter float_filter(const Box& box, Float4 from, Float4 travel,
                                                     float radius) noexcept {
    const Float4 half = load_xyz(box.half_extents), ball = Float4::splat(radius), offset = from - load_xyz(box.center);
    const Float4 size = sum_xyz(detail::abs(offset) + (detail::abs(travel) + half + ball));

    // This comes first because a product that overflowed would go on to raise FE_INVALID.
    if (!(is_between(x_of(size), 0x1p-30F, 0x1p50F) && is_between(x_of(scale_of(box.orientation)), 0.25F, 4) &&
          !any_negative(half) && bits_of(radius) < sign_bit<float>)) [[unlikely]] {
        return FloatFilter{};
    }

    FloatFilter filter{float_frame(box.orientation), {}, {}, {}, {}, {}, {}, true};
    filter.from = filter.to_local(offset);
    filter.travel = filter.to_local(travel);
    filter.half = half * filter.scale;
    filter.radius = ball * filter.scale;
    filter.margin = size * Float4::splat(0x1p-16F) * filter.scale;
    filter.path_size = detail::abs(from) + detail::abs(travel);
    return filter;
}

[[nodiscard]] THWACK_INLINE FloatFilter float_filter(const Box& box, const SweptSphere& path) noexcept {
    const Float4 from = load_xyz(path.from);
    return float_filter(box, from, load_xyz(path.to) - from, path.radius);
}

/// The separating axis test of a segment and a box (Ericson, Real-Time Collision Detection, 5.3.3). Some component is
/// negative if they are apart. The axes are the box's three, and each of those crossed with the path.
[[nodiscard]] THWACK_INLINE Float4 least_overlap(const FloatFilter& filter, Float4 half) noexcept {
    const Float4 speed = detail::abs(filter.travel);
    // half.x + |travel.x| / 2 - |middle.x|, doubled
    const Float4 by_faces = (half + half) + speed - detail::abs((filter.from + filter.from) + filter.travel);
    // half.x * |travel.y| + half.y * |travel.x| - |cross(from, travel).z|
    const Float4 by_edges = half * yzx(speed) + yzx(half) * speed -
                            detail::abs(filter.from * yzx(filter.travel) - yzx(filter.from) * filter.travel);
    return smaller(by_faces, by_edges);
}

/// Whether the path is clear of the box grown by the radius and the margin.
[[nodiscard]] THWACK_INLINE bool surely_misses(const FloatFilter& filter) noexcept {
    return any_negative(least_overlap(filter, filter.half + filter.radius + filter.margin));
}

/// Whether the path meets the box shrunk by the margin.
[[nodiscard]] THWACK_INLINE bool surely_touches(const FloatFilter& filter) noexcept {
    const Float4 core = filter.half - filter.margin;
    return !any_negative(smaller(least_overlap(filter, core), core));
}

/// Finds the hit if the sphere surely enters by one face: it starts clear of that face's plane, ends past it, and
/// crosses it away from the face's edges, each by at least the margin.
[[nodiscard]] THWACK_INLINE bool find_face_hit(const FloatFilter& filter, const Box& box, Hit& hit) noexcept {
    const Float4 one = Float4::splat(1), zero = Float4::splat(0);
    // t = max over the axes of (|from| - half - radius) / |travel|; `axis` is 1 where that is reached.
    const Float4 speed = larger(detail::abs(filter.travel), Float4::splat(0x1p-70F));
    const Float4 gap = detail::abs(filter.from) - (filter.half + filter.radius);
    const Float4 times = gap / speed;
    const Float4 later = larger(yzx(times), zxy(times));
    const Float4 axis = masked(later < times, one), aside = one - axis;
    const Float4 t = smaller(larger(larger(times, later), zero), one);
    const Float4 center = filter.from + filter.travel * t;

    // Along the axis: gap >= margin, and the path goes on past the plane by as much.
    // On the others: |center| <= half - margin, less how far the path slides while it crosses the margin.
    const Float4 room_along = smaller(gap, zero - flip_sign(filter.travel, filter.from) - gap) - filter.margin;
    const Float4 room_aside =
        (filter.half - filter.margin - detail::abs(center)) * sum_xyz(speed * axis) - speed * filter.margin;
    // The error of t grows with the box, and `ricochet` must bound it from the path alone. So a box that is 16 times
    // the path's size, such as a floor under the world's origin, is left to double.
    const Float4 room_in_size = sum_xyz(filter.path_size) * Float4::splat(0x1p-12F) - filter.margin;
    if (any_negative(smaller(room_along * axis + room_aside * aside, room_in_size))) return false;

    // point = center, with the face's coordinate on its axis
    const Float4 face = flip_sign(axis, filter.from), shrink = filter.inverse_scale();
    const Float4 point = filter.to_world(center * aside + face * filter.half) * (shrink * shrink);
    hit = Hit{x_of(t), to_vec3(load_xyz(box.center) + point), to_vec3(filter.to_world(face) * shrink + zero), false};
    return true;
}

/// Finds the hit if the path surely starts inside the box, and is surely nearer to one face than to any other.
[[nodiscard]] THWACK_INLINE bool find_inside_hit(const FloatFilter& filter, const Vec3<float>& start,
                                                 Hit& hit) noexcept {
    // depth = half - |from|; `axis` is 1 where that is least, by the margin.
    const Float4 one = Float4::splat(1), distance = detail::abs(filter.from), depth = filter.half - distance;
    const Float4 axis = masked(depth + filter.margin < smaller(yzx(depth), zxy(depth)), one);
    if (any_negative(smaller(depth, sum_xyz(axis * distance)) - filter.margin)) return false;
    hit = Hit{0, start,
              to_vec3(filter.to_world(flip_sign(axis, filter.from)) * filter.inverse_scale() + Float4::splat(0)), true};
    return true;
}

/// Returns whether a path hits a box, and if so sets `hit`: from the filter if that is sure, and otherwise from
/// `in_double()`. Compilers keep an out parameter in registers, but copy an optional through memory, which stalls.
template <Scalar T, std::invocable InDouble>
[[nodiscard]] THWACK_INLINE bool find_hit(const BasicSweptSphere<T>& path, const BasicBox<T>& box, BasicHit<T>& hit,
                                          InDouble in_double) noexcept {
    if constexpr (std::same_as<T, float>) {
        if (FloatFilter filter = float_filter(box, path); filter.usable) [[likely]] {
            if (surely_misses(filter)) return false;
            const bool outside = any_negative(filter.half - detail::abs(filter.from));
            if (outside ? find_face_hit(filter, box, hit) : find_inside_hit(filter, path.from, hit)) [[likely]]
                return true;
        }
    }
    const std::optional<BasicHit<T>> exact = in_double();
    if (exact) hit = {exact->t, exact->point, exact->normal, exact->started_inside};
    return exact.has_value();
}

template <Scalar T, std::invocable InDouble>
[[nodiscard]] THWACK_INLINE std::optional<BasicHit<T>>
filtered_cast(const BasicSweptSphere<T>& path, const BasicBox<T>& box, InDouble in_double) noexcept {
    if (BasicHit<T> hit; find_hit(path, box, hit, in_double)) return hit;
    return std::nullopt;
}

/// Whether a sphere touches a box, from the filter if that is sure, and otherwise by `in_double()`.
template <Scalar T, std::predicate InDouble>
[[nodiscard]] THWACK_INLINE bool filtered_overlap(const BasicSphere<T>& sphere, const BasicBox<T>& box,
                                                  InDouble in_double) noexcept {
    if constexpr (std::same_as<T, float>) {
        const Float4 zero = Float4::splat(0);
        const FloatFilter filter = float_filter(box, load_xyz(sphere.center), zero, sphere.radius);
        // gap = max(|center| - half, 0), and they touch if |gap| <= radius.
        const Float4 gap = larger(detail::abs(filter.from) - filter.half, zero);
        const float radius = x_of(filter.radius), margin = x_of(filter.margin);
        const float surplus = x_of(sum_xyz(gap * gap)) - radius * radius;
        if (filter.usable && std::abs(surplus) > margin * (2 * radius + margin)) [[likely]]
            return surplus < 0;
    }
    return in_double();
}

} // namespace thwack::detail::inline THWACK_ISA
