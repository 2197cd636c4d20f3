// Boxes in long double by the plainest means, to judge the pair queries. It shares no code with them.
#pragma once

#include "thwack/geometry/shapes.hpp"

#include <algorithm>
#include <cmath>

namespace box_oracle {

using Real = long double;

struct Point {
    Real x, y, z;

    friend Point operator+(const Point& a, const Point& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Point operator-(const Point& a, const Point& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Point operator*(const Point& a, Real k) { return {a.x * k, a.y * k, a.z * k}; }
};

template <class T>
Real wide(T value) {
    return static_cast<Real>(value);
}

template <class T>
Point wide(const thwack::Vec3<T>& v) {
    return {wide(v.x), wide(v.y), wide(v.z)};
}

template <class T>
thwack::Vec3<T> rounded(const Point& p) {
    return {static_cast<T>(p.x), static_cast<T>(p.y), static_cast<T>(p.z)};
}

inline Real dot(const Point& a, const Point& b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Real length(const Point& p) {
    return std::sqrt(dot(p, p));
}
inline Point unit(const Point& p) {
    return p * (1 / length(p));
}
inline Point magnitudes(const Point& p) {
    return {std::abs(p.x), std::abs(p.y), std::abs(p.z)};
}
inline Point mix(const Point& a, const Point& b, Real t) {
    return a + (b - a) * t;
}
inline Point cross(const Point& a, const Point& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A unit quaternion.
struct Rotation {
    Point vector;
    Real scalar;

    [[nodiscard]] Point apply(const Point& p) const { return p + cross(vector, cross(vector, p) + p * scalar) * 2; }
    [[nodiscard]] Point undo(const Point& p) const { return Rotation{vector, -scalar}.apply(p); }
};

inline Rotation normalised(const Point& vector, Real scalar) {
    const Real size = std::sqrt(dot(vector, vector) + scalar * scalar);
    return size == 0 ? Rotation{{0, 0, 0}, 1} : Rotation{vector * (1 / size), scalar / size};
}

/// Shoemake's formula, the short way round.
inline Rotation slerp(const Rotation& a, Rotation b, Real t) {
    if (dot(a.vector, b.vector) + a.scalar * b.scalar < 0) b = {b.vector * -1, -b.scalar};
    const Point apart = b.vector - a.vector;
    const Real angle = 2 * std::asin(std::sqrt(dot(apart, apart) + (b.scalar - a.scalar) * (b.scalar - a.scalar)) / 2);
    if (angle == 0) return a;
    const Real of_a = std::sin((1 - t) * angle), of_b = std::sin(t * angle);
    return normalised(a.vector * of_a + b.vector * of_b, a.scalar * of_a + b.scalar * of_b);
}

/// From a point to the surface of an unturned box at the origin; negative inside.
inline Real signed_distance(const Point& half, const Point& p) {
    const Point out = magnitudes(p) - half;
    const Real worst = std::max(out.x, std::max(out.y, out.z));
    return worst <= 0 ? worst : length({std::max(out.x, 0.0L), std::max(out.y, 0.0L), std::max(out.z, 0.0L)});
}

struct Solid {
    Point center, half;
    Rotation rotation;

    [[nodiscard]] Point local(const Point& p) const { return rotation.undo(p - center); }
    [[nodiscard]] Point world(const Point& p) const { return center + rotation.apply(p); }
    [[nodiscard]] Real distance(const Point& p) const { return signed_distance(half, local(p)); }

    /// How far the box reaches past `p` along a unit direction: 0 if that is a normal at `p`.
    [[nodiscard]] Real overhang(const Point& p, const Point& direction) const {
        return dot(magnitudes(rotation.undo(direction)), half) - dot(direction, p - center);
    }
};

template <class T>
Solid solid(const thwack::BasicBox<T>& box) {
    const auto& q = box.orientation;
    return {wide(box.center), wide(box.half_extents), normalised({wide(q.x), wide(q.y), wide(q.z)}, wide(q.w))};
}

inline Solid mix(const Solid& a, const Solid& b, Real t) {
    return {mix(a.center, b.center, t), mix(a.half, b.half, t), slerp(a.rotation, b.rotation, t)};
}

/// The least value on [low, high] of a function with one dip there, by golden-section search.
template <class F>
Real lowest(F&& f, Real low, Real high, int rounds = 80) {
    constexpr Real golden = 0.381966011250105151795L;
    const Real at_ends = std::min(f(low), f(high));
    Real best = low + golden * (high - low), at_best = f(best);
    for (int round = 0; round < rounds; ++round) {
        const Real probe = best + golden * ((high - best > best - low ? high : low) - best);
        if (const Real value = f(probe); value < at_best) {
            (probe > best ? low : high) = best;
            best = probe;
            at_best = value;
        } else {
            (probe > best ? high : low) = probe;
        }
    }
    return std::min(at_ends, at_best);
}

/// The least signed distance along a segment. It is convex, so it has one dip.
inline Real clearance(const Point& half, const Point& from, const Point& to) {
    return lowest([&](Real t) { return signed_distance(half, mix(from, to, t)); }, 0, 1);
}

/// The distance between two boxes, or 0 or less if they meet: an edge of one always comes nearest.
inline Real clearance(const Solid& a, const Solid& b) {
    Real least = HUGE_VALL;
    const auto edges_against = [&](const Solid& edged, const Solid& other) {
        const auto corner = [&](unsigned i) {
            const auto& [x, y, z] = edged.half;
            return other.local(edged.world({(i & 1U) != 0 ? x : -x, (i & 2U) != 0 ? y : -y, (i & 4U) != 0 ? z : -z}));
        };
        for (unsigned i = 0; i < 8; ++i) {
            for (const unsigned bit : {1U, 2U, 4U}) {
                if ((i & bit) == 0) least = std::min(least, clearance(other.half, corner(i), corner(i | bit)));
            }
        }
    };
    edges_against(a, b);
    edges_against(b, a);
    return least;
}

} // namespace box_oracle
