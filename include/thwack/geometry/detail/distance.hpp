// The distance between two oriented boxes (OBBs), either of which may be flat, a line or a point.
//
// A point of one box less a point of the other is r = center + sum(s[k] * axis[k]) over their six axes, with |s[k]| <=
// half[k]. So the distance is a least-squares problem with bounds, which an active-set method solves in a few steps
// (Lawson and Hanson, Solving Least Squares Problems, chapter 23). It is GJK with the boxes' own edges in place of a
// simplex: the normal comes from the edges that meet, and so stays exact however small the gap is.
#pragma once

#include "thwack/geometry/detail/box_frame.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A box in the frame of another.
struct LocalBox {
    Vec3d center;
    std::array<Vec3d, 3> axes; ///< Unit.
    Vec3d half;
};

/// Where a `LocalBox` comes nearest to the frame's own box.
struct ClosestPoints {
    double distance;
    Vec3d normal;   ///< Unit, from the frame's box toward the other.
    Vec3d on_frame; ///< In the frame.
    Vec3d on_other; ///< Along the other box's axes, from its centre.
};

/// The least-squares problem. The first three axes are the other box's, and the last three are the frame's.
struct ActiveSet {
    const Vec3d (&axis)[6];
    const double (&half)[6];
    Vec3d r;
    std::array<double, 6> s{};
    std::size_t free[3]{}; ///< The coordinates that may move. Their axes are independent.
    std::size_t free_count = 0;
};

inline constexpr int max_distance_steps = 32;          ///< The method ends within a few; this bounds it under rounding.
inline constexpr double parallel_cosine = 1 - 0x1p-20; ///< Two edges that are closer than this are not both freed.
inline constexpr double least_pivot = 0x1p-200;        ///< Back substitution does not divide by less.

template <Scalar T>
THWACK_INLINE LocalBox local_box(const BoxFrame& frame, const BasicBox<T>& box, const BoxFrame& own) noexcept {
    const double scale = frame.scale * own.scale;
    const auto unit = [&](const Vec3d& axis) THWACK_INLINE_LAMBDA { return vector_to_local(frame, axis) / scale; };
    const Vec3d half = Vec3d(box.half_extents) * frame.scale;
    return {point_to_local(frame, box.center), {unit(own.x), unit(own.y), unit(own.z)}, half};
}

/// A vector of the frame, along the box's axes.
THWACK_INLINE Vec3d along_axes(const LocalBox& box, const Vec3d& v) noexcept {
    return {dot(box.axes[0], v), dot(box.axes[1], v), dot(box.axes[2], v)};
}

/// A length that all rounding errors are in proportion to.
THWACK_INLINE double span_of(const Vec3d& half, const LocalBox& other) noexcept {
    return max_component(abs(other.center)) + max_component(half) + max_component(other.half);
}

/// A first guess: project on one box, then on the other, then on the first again.
THWACK_INLINE void start_by_projection(ActiveSet& set, const Vec3d& half, const LocalBox& other) noexcept {
    const auto& [x, y, z] = other.axes;
    const Vec3d s = clamped_to(other.half, along_axes(other, clamped_to(half, other.center) - other.center));
    const Vec3d point = other.center + x * s.x + y * s.y + z * s.z, nearest = clamped_to(half, point);
    set.s = {s.x, s.y, s.z, -nearest.x, -nearest.y, -nearest.z};
    set.r = point - nearest;
    for (std::size_t k = 3; k < 6; ++k) {
        set.free[set.free_count] = k;
        set.free_count += static_cast<std::size_t>(std::abs(set.s[k]) < set.half[k]);
    }
}

/// A first guess from a rough normal: the corner, edge or face of each box that is furthest toward the other.
THWACK_INLINE void start_along(ActiveSet& set, const Vec3d& normal) noexcept {
    for (std::size_t k = 6; k-- > 0;) {
        const double slope = dot(normal, set.axis[k]);
        const bool level = std::abs(slope) < level_slope;
        set.s[k] = std::copysign(set.half[k], -slope) * static_cast<double>(!level);
        set.r += set.axis[k] * set.s[k];
        set.free[set.free_count] = k;
        set.free_count += static_cast<std::size_t>(level) & static_cast<std::size_t>(set.half[k] > 0) &
                          static_cast<std::size_t>(set.free_count < 2);
    }
    if (set.free_count == 2 && std::abs(dot(set.axis[set.free[0]], set.axis[set.free[1]])) > parallel_cosine)
        set.free_count = 1;
}

/// Moves the free coordinates toward the least |r|. If one reaches its bound first, fixes it there and returns false.
[[nodiscard]] THWACK_INLINE bool descend(ActiveSet& set) noexcept {
    // Back substitution: dual[i] is at right angles to the free axes before the i-th.
    const Vec3d first = set.axis[set.free[0]], across = cross(first, set.axis[set.free[1]]);
    const Vec3d dual[3]{first, cross(across, first), across};
    double move[3]{};
    Vec3d rest = set.r;
    double fraction = 1;
    std::size_t blocked = 3;
    for (std::size_t i = set.free_count; i-- > 0;) {
        const std::size_t k = set.free[i];
        const double slope = dot(dual[i], set.axis[k]);
        if (std::abs(slope) > least_pivot) move[i] = -dot(dual[i], rest) / slope;
        rest += set.axis[k] * move[i];
        const double room = larger(set.half[k] - set.s[k] * std::copysign(1.0, move[i]), 0);
        if (room < fraction * std::abs(move[i])) {
            fraction = room / std::abs(move[i]);
            blocked = i;
        }
    }
    for (std::size_t i = 0; i < set.free_count; ++i) {
        set.s[set.free[i]] += move[i] * fraction;
        set.r += set.axis[set.free[i]] * (move[i] * fraction);
    }
    if (blocked == 3) return true;
    set.s[set.free[blocked]] = std::copysign(set.half[set.free[blocked]], move[blocked]);
    set.free[blocked] = set.free[--set.free_count];
    return false;
}

/// The direction of the part of r that is at right angles to the free axes. Zero if there is none.
THWACK_INLINE Vec3d residual_direction(const ActiveSet& set) noexcept {
    const Vec3d first = set.axis[set.free[0]];
    if (set.free_count == 0) return set.r;
    if (set.free_count == 1) return cross(cross(first, set.r), first);
    if (set.free_count == 3) return {0, 0, 0};
    const Vec3d across = cross(first, set.axis[set.free[1]]);
    return across * std::copysign(1.0, dot(across, set.r));
}

/// `guess` is a likely normal, or zero. Boxes that touch give a distance of 0, a shared point, and no useful normal.
inline ClosestPoints closest_points(const Vec3d& half, const LocalBox& other, const Vec3d& guess = {0, 0, 0}) noexcept {
    const double tolerance = span_of(half, other) * rounding_error;
    const bool warm = guess != Vec3d(0);
    const Vec3d axes[]{other.axes[0], other.axes[1], other.axes[2], {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const double halves[]{other.half.x, other.half.y, other.half.z, half.x, half.y, half.z};
    ActiveSet set{axes, halves, other.center};
    warm ? start_along(set, guess) : start_by_projection(set, half, other);

    Vec3d normal{1, 0, 0};
    double distance = 0;
    for (int steps = 0; steps < max_distance_steps; ++steps) {
        if ((warm || steps > 0) && !descend(set)) continue;

        const Vec3d direction = residual_direction(set);
        const double size = length(direction);
        distance = 0;
        if (size < negligible) break;
        normal = direction / size;
        distance = dot(normal, set.r);
        if (distance <= tolerance) break;
        set.r = normal * distance;

        // Free the coordinate that could bring its box furthest toward the other, along the normal.
        double most = tolerance;
        std::size_t best = 6;
        for (std::size_t k = 0; k < 6; ++k) {
            const double slope = dot(normal, set.axis[k]);
            const double gain = set.half[k] * std::abs(slope) + set.s[k] * slope;
            best = gain > most ? k : best;
            most = larger(gain, most);
        }
        if (best == 6) break;
        set.free[set.free_count++] = best;
    }
    const auto& s = set.s;
    return {distance > tolerance ? distance : 0, normal, {-s[3], -s[4], -s[5]}, {s[0], s[1], s[2]}};
}

/// Calls `visit(axis, size, extent)` for each axis of the separating axis test (Ericson, Real-Time Collision Detection,
/// 4.4.1), the frame's own first. `size` is the axis's length. The boxes are apart if |axis . center| > extent. If `N`
/// is 2, it gives only the axes in the plane.
template <int N, Takes<Vec3d, double, double> Visit>
THWACK_INLINE void for_each_axis(const Vec3d& half, const LocalBox& other, Visit visit) noexcept {
    const auto& [x, y, z] = other.axes;
    const Vec3d spread = abs(x) * other.half.x + abs(y) * other.half.y + abs(z) * other.half.z;
    visit(Vec3d{1, 0, 0}, 1, half.x + spread.x);
    visit(Vec3d{0, 1, 0}, 1, half.y + spread.y);
    if (N == 3) visit(Vec3d{0, 0, 1}, 1, half.z + spread.z);
    for (int j = 0; j < N; ++j) {
        const Vec3d& axis = other.axes[static_cast<std::size_t>(j)];
        visit(axis, 1, dot(abs(axis), half) + other.half[j]);
    }

    // Each of the other's edges, crossed with each of the frame's. Such an axis has only the components p and q.
    for (std::size_t j = 0; N == 3 && j < 3; ++j) {
        const double halves[3]{other.half.x, other.half.y, other.half.z};
        if (halves[j] == 0) continue;
        const std::size_t k = j == 2 ? 0 : j + 1, l = 3 - j - k;
        const auto offer = [&](int i, int p, int q) THWACK_INLINE_LAMBDA {
            Vec3d axis{0, 0, 0};
            axis[p] = -other.axes[j][q];
            axis[q] = other.axes[j][p];
            const auto along = [&](const Vec3d& v) THWACK_INLINE_LAMBDA { return axis[p] * v[p] + axis[q] * v[q]; };
            const double size = std::sqrt(along(axis));
            if (half[i] == 0 || size <= least_sine) return;
            const auto extent = [&](std::size_t m) { return std::abs(along(other.axes[m])) * halves[m]; };
            visit(axis, size, std::abs(axis[p]) * half[p] + std::abs(axis[q]) * half[q] + extent(k) + extent(l));
        };
        offer(0, 1, 2);
        offer(1, 2, 0);
        offer(2, 0, 1);
    }
}

/// The shortest way out for boxes that touch, as a negative distance and a normal. A tie goes to the frame's box.
template <int N>
ClosestPoints least_penetration(const Vec3d& half, const LocalBox& other) noexcept {
    // The best is kept by its index, because a branch on it is seldom predicted.
    const double tolerance = span_of(half, other) * rounding_error;
    Vec3d axes[15];
    double gaps[15];
    std::size_t count = 0, best = 0;
    double most = -square(largest<double>);
    for_each_axis<N>(half, other, [&](const Vec3d& axis, double size, double extent) THWACK_INLINE_LAMBDA {
        const double gap = gaps[count] = (std::abs(dot(axis, other.center)) - extent) / size;
        axes[count] = axis;
        best += (count++ - best) * static_cast<std::size_t>(gap > most + tolerance);
        most = larger(gap, most);
    });
    const Vec3d axis = axes[best];
    return {gaps[best], axis / (dot(axis, other.center) < 0 ? -length(axis) : length(axis)), {}, {}};
}

} // namespace thwack::detail::inline THWACK_ISA
