// A float filter for the pair queries (after Shewchuk's adaptive predicates, 1997), three axes at a time.
//
// It answers only when the answer holds by a margin of many times its rounding error, and leaves the rest to the
// double-precision kernels. An invalid shape is never `usable`, so callers validate only when that flag is false.
#pragma once

#include "thwack/geometry/solids.hpp"
#include "thwack/simd/vectors.hpp"

namespace thwack::detail::inline THWACK_ISA {

// A query's size is the sum of its lengths along each axis.
inline constexpr float filter_margin = 0x1p-16F;     ///< A share of the size: 256 roundings.
inline constexpr float least_filter_size = 0x1p-30F; ///< Below this size a product could underflow.
inline constexpr float most_filter_size = 0x1p50F;   ///< Above this size a product could overflow.
inline constexpr float most_summand = 0x1p120F;      ///< Above this even the sum that gives the size could overflow.
inline constexpr float least_speed = 0x1p-70F;       ///< A length that any gap can be divided by.
inline constexpr float most_filter_turn = 0.125F;    ///< Radians. `turned` is good to float's precision up to this.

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
    [[nodiscard]] THWACK_INLINE Float4 inverse_scale() const noexcept { return 1 / larger(scale, 0.125F); }
};

/// A sphere's path in a box's frame. Unless it is `usable`, the rest is zero.
struct FloatFilter : FloatFrame {
    Float4 from, travel, half, radius, margin;
    bool usable; ///< The shapes are valid, and small enough that no product overflows.

    [[nodiscard]] THWACK_INLINE bool starts_outside() const noexcept { return any_negative(half - abs(from)); }
};

/// Compares bits, so that NaN is outside the range even under fast-math.
THWACK_INLINE bool is_between(float value, float low, float high) noexcept {
    const auto first = std::bit_cast<std::uint32_t>(low);
    return bits_of(value) - first <= std::bit_cast<std::uint32_t>(high) - first;
}

/// |q|^2, in x, y and z.
THWACK_INLINE Float4 scale_of(const Quat<float>& q) noexcept {
    const Float4 u = load_xyz(q), w = q.w, squares = u * u;
    return (w * w + squares) + (yzx(squares) + zxy(squares));
}

/// For a quaternion whose `scale_of` is finite.
THWACK_INLINE FloatFrame float_frame(const Quat<float>& q) noexcept {
    // The matrix of q = (u, w), with rows (w^2 + x^2 - y^2 - z^2, 2xy + 2wz, 2xz - 2wy) and so on round the axes.
    const Float4 u = load_xyz(q), w = q.w, twice = u + u;
    const Float4 squares = u * u, others = yzx(squares) + zxy(squares), own = w * w + squares;
    return {own - others, twice * yzx(u) + (w + w) * zxy(u), twice * zxy(u) - (w + w) * yzx(u), scale_of(q)};
}

/// The path is seen from a box that has moved by `moved`, which is below `most_filter_size`.
template <std::same_as<Float4>... Moved>
THWACK_INLINE FloatFilter float_filter(const Box& box, Float4 from, Float4 to, float radius, Moved... moved) noexcept {
    const Float4 center = load_xyz(box.center), half = load_xyz(box.half_extents), ball = radius;
    const Float4 most = larger(larger(abs(from), abs(to)), larger(abs(center), larger(half, ball)));
    if (((most_summand < most) | (2 < abs(load_xyz(box.orientation)))).bits() != 0) [[unlikely]]
        return FloatFilter{};
    const Float4 offset = ((from - center) + ... + moved), travel = ((to - from) - ... - moved);
    const Float4 size = sum_xyz(abs(offset) + (abs(travel) + half + ball));

    // This comes first because a product that overflowed would go on to raise FE_INVALID.
    if (!is_between(x_of(size), least_filter_size, most_filter_size) ||
        !is_between(x_of(scale_of(box.orientation)), 0.25F, 4) || any_negative(half) ||
        bits_of(radius) >= sign_bit<float>) [[unlikely]]
        return FloatFilter{};

    FloatFrame frame = float_frame(box.orientation);
    const Float4 scale = frame.scale, margin = size * filter_margin * scale;
    return {frame, frame.to_local(offset), frame.to_local(travel), half * scale, ball * scale, margin, true};
}

THWACK_NOINLINE bool check_pair(Checkable auto shape, const Box& box, const char* call) noexcept {
    return check_input(shape.validity() & box.validity(), call);
}

/// The separating axis test of a segment and a box (Ericson, Real-Time Collision Detection, 5.3.3). Some component is
/// negative if they are apart. The axes are the box's three, and each of those crossed with the path.
THWACK_INLINE Float4 least_overlap(const FloatFilter& filter, Float4 half) noexcept {
    const Float4 from = filter.from, travel = filter.travel, speed = abs(travel);
    // half.x + |travel.x| / 2 - |middle.x|, doubled
    const Float4 by_faces = (half + half) + speed - abs((from + from) + travel);
    // half.x * |travel.y| + half.y * |travel.x| - |cross(from, travel).z|
    const Float4 by_edges = half * yzx(speed) + yzx(half) * speed - abs(from * yzx(travel) - yzx(from) * travel);
    return smaller(by_faces, by_edges);
}

/// Whether the path is clear of the box grown by the radius and the margin.
THWACK_INLINE bool surely_misses(const FloatFilter& filter) noexcept {
    return any_negative(least_overlap(filter, filter.half + filter.radius + filter.margin));
}

/// Where a path meets the plane of one face.
struct FaceEntry {
    Float4 axis; ///< 1 on the face's axis, and 0 on the others.
    Float4 t, center;
};

/// Whether the sphere surely enters by one face: it starts clear of that face's plane, ends past it, and crosses it
/// away from the face's edges, each by at least the margin.
[[nodiscard]] THWACK_INLINE bool find_face_entry(const FloatFilter& filter, FaceEntry& entry) noexcept {
    // t = max over the axes of (|from| - half - radius) / |travel|; `axis` is 1 where that is reached.
    const Float4 speed = larger(abs(filter.travel), least_speed), margin = filter.margin;
    const Float4 gap = abs(filter.from) - (filter.half + filter.radius);
    const Float4 times = gap / speed;
    const Float4 later = larger(yzx(times), zxy(times));
    const Float4 axis = masked(later < times, 1), aside = 1 - axis;
    const Float4 t = clamped(larger(times, later), 0, 1);
    entry = {axis, t, filter.from + filter.travel * t};

    // Along the axis: gap >= margin, and the path goes on past the plane by as much.
    // On the others: |center| <= half - margin, less how far the path slides while it crosses the margin.
    const Float4 room_along = smaller(gap, 0 - flip_sign(filter.travel, filter.from) - gap) - margin;
    const Float4 room_aside = (filter.half - margin - abs(entry.center)) * sum_xyz(speed * axis) - speed * margin;
    return !any_negative(room_along * axis + room_aside * aside);
}

/// Whether the path surely starts inside the box, and nearer to one face than to any other. Sets that face's normal.
[[nodiscard]] THWACK_INLINE bool find_nearest_face(const FloatFilter& filter, Float4& face) noexcept {
    // depth = half - |from|; `axis` is 1 where that is least, by the margin.
    const Float4 distance = abs(filter.from), depth = filter.half - distance;
    const Float4 axis = masked(depth + filter.margin < smaller(yzx(depth), zxy(depth)), 1);
    face = flip_sign(axis, filter.from);
    return !any_negative(smaller(depth, sum_xyz(axis * distance)) - filter.margin);
}

/// Whether the filter is sure of a path's hit on a still box. If so it sets `hit`.
[[nodiscard]] THWACK_INLINE bool find_sure_hit(const FloatFilter& filter, const SweptSphere& path, const Box& box,
                                               Hit& hit) noexcept {
    const Float4 shrink = filter.inverse_scale();
    if (!filter.starts_outside()) {
        Float4 face;
        if (!find_nearest_face(filter, face)) return false;
        set_hit(hit, 0, path.from, to_vec3(filter.to_world(face) * shrink + 0), true);
        return true;
    }

    // The error of t grows with the box, and `ricochet` must bound it from the path alone. So a box that is 16 times
    // the path's size, such as a floor under the world's origin, is left to double.
    const Float4 from = load_xyz(path.from), path_size = abs(from) + abs(load_xyz(path.to) - from);
    FaceEntry entry;
    if (!find_face_entry(filter, entry) || any_negative(sum_xyz(path_size) * (16 * filter_margin) - filter.margin))
        return false;

    // point = center, with the face's coordinate on its axis
    const Float4 face = flip_sign(entry.axis, filter.from), aside = 1 - entry.axis;
    const Float4 point = filter.to_world(entry.center * aside + face * filter.half) * (shrink * shrink);
    set_hit(hit, x_of(entry.t), to_vec3(load_xyz(box.center) + point), to_vec3(filter.to_world(face) * shrink + 0));
    return true;
}

/// Turns `v` about `turn`, by its length in radians: Rodrigues' formula, with two terms of each series.
THWACK_INLINE Float4 turned(Float4 v, Float4 turn) noexcept {
    const Float4 angle_squared = sum_xyz(turn * turn), across = cross(turn, v);
    return v + across * (1 - angle_squared * (1.0F / 6)) + cross(turn, across) * (0.5F - angle_squared * (1.0F / 24));
}

enum class Verdict : std::uint8_t { miss, hit, unsure };

/// A path against a solid that has moved by `moved` and turned a little about `turn`. time_of_impact.hpp has the rest.
///
/// In the solid's frame the path is c(t) = turned(start + step * t, spin * (1 - t)), within bend = max |c''| / 8 of its
/// chord. The filter tests the chord with `bend` more margin, and one Newton step moves the hit onto the curve.
template <std::same_as<float> T>
THWACK_INLINE Verdict filter_moving(const Path<T>& path, const Solid<T>& solid, Float4 moved, Float4 turn,
                                    BasicHit<T>& hit) noexcept {
    const Float4 from = load_xyz(path.from), to = load_xyz(path.to), center = load_xyz(solid.core.center), one = 1;
    FloatFilter filter = float_filter(solid.core, from, to, saturated_sum(path.radius, solid.radius), moved);
    const Float4 angle = sum_xyz(abs(turn));
    if (!filter.usable || x_of(angle) > most_filter_turn) [[unlikely]]
        return Verdict::unsure;

    // |c''| <= 2 |spin x step| + |spin|^2 |c|
    const Float4 shrink = filter.inverse_scale(), spin = filter.to_local(turn) * shrink;
    const Float4 start = filter.from, step = filter.travel;
    const Float4 bend = sum_xyz(abs(cross(spin, step)) * 0.25F + (abs(start) + abs(step)) * (angle * angle * 0.125F));
    const Float4 margin = filter.margin + sum_xyz(abs(moved)) * (filter.scale * filter_margin);
    filter.from = turned(start, spin);
    filter.travel = (start + step) - filter.from;
    filter.margin = margin + bend;
    if (surely_misses(filter)) return Verdict::miss;

    Float4 face = one, point = filter.from, t = 0;
    const bool is_inside = !filter.starts_outside();
    if (is_inside) {
        if (!find_nearest_face(filter, face)) return Verdict::unsure;
    } else {
        FaceEntry entry;
        if (!find_face_entry(filter, entry)) return Verdict::unsure;

        // Newton's step leaves an error of 4 bend (bend / speed)^2, which must be as small as a few roundings.
        const float share = x_of(bend) / x_of(sum_xyz(abs(filter.travel) * entry.axis));
        if (share > 1.0F / 16 || 256 * x_of(bend) * square(share) > x_of(margin)) return Verdict::unsure;
        face = flip_sign(entry.axis, filter.from);
        const Float4 back = spin * (one - entry.t), at = turned(start + step * entry.t, back);
        const Float4 velocity = turned(step, back) - cross(spin, at);
        const Float4 height = sum_xyz(face * at - entry.axis * (filter.half + filter.radius));
        const Float4 correction = -x_of(height) / x_of(sum_xyz(face * velocity));
        t = entry.t + correction;
        point = (at + velocity * correction) * (one - entry.axis) + face * (filter.half + solid.radius * filter.scale);
    }
    const Float4 normal = filter.to_world(turned(face, spin * (t - one))) * shrink + 0;
    set_hit(hit, x_of(t), to_vec3(center + filter.to_world(point) * (shrink * shrink)), to_vec3(normal), is_inside);
    return Verdict::hit;
}

} // namespace thwack::detail::inline THWACK_ISA
