// Any two solids in long double, by trying every pair of features, and random ones that lean toward the hard cases.
#pragma once

#include "geometry/awkward_boxes.hpp"
#include "thwack/geometry/solids.hpp"

#include <array>
#include <limits>
#include <type_traits>

namespace box_oracle {

enum class Kind { box, sphere, capsule, rounded_box };

inline Rotation about_axis(const Point& axis, Real angle) {
    return {axis * std::sin(angle / 2), std::cos(angle / 2)};
}

/// The rotation `b`, then `a`.
inline Rotation after(const Rotation& a, const Rotation& b) {
    return {b.vector * a.scalar + a.vector * b.scalar + cross(a.vector, b.vector),
            a.scalar * b.scalar - dot(a.vector, b.vector)};
}

/// The shortest rotation between two unit vectors.
inline Rotation swing(const Point& from, const Point& to) {
    const Point axis = cross(from, to - from * (dot(from, to) < 0 ? -1 : 1));
    if (length(axis) == 0) return dot(from, to) < 0 ? Rotation{{0, 0, 1}, 0} : Rotation{{0, 0, 0}, 1};
    return about_axis(unit(axis), std::atan2(length(axis), dot(from, to)));
}

/// All points within `radius` of `core`. A capsule's core lies along its own x.
struct Body {
    Kind kind;
    Solid core;
    Real radius;

    /// From the centre to the middle of each face, as a direction and a length.
    [[nodiscard]] std::array<Point, 3> axes() const {
        return {core.rotation.apply({1, 0, 0}), core.rotation.apply({0, 1, 0}), core.rotation.apply({0, 0, 1})};
    }
    [[nodiscard]] std::array<Real, 3> halves() const { return {core.half.x, core.half.y, core.half.z}; }
    [[nodiscard]] Real size() const { return length(core.half) + radius; }
    [[nodiscard]] Real distance(const Point& p) const { return core.distance(p) - radius; }
    [[nodiscard]] Real reach(const Point& n) const { return core.overhang(core.center, n) + radius; }
};

/// The gap between two bodies along a unit direction from `b` toward `a`.
inline Real gap_along(const Body& a, const Body& b, const Point& n) {
    return dot(n, a.core.center - b.core.center) - a.reach(n) - b.reach(n);
}

/// The least distance between an edge of `a` along its axis `i` and one of `b` along `j`, where they cross.
inline Real between_edges(const Body& a, const Body& b, const std::array<Point, 3>& u, const std::array<Point, 3>& v,
                          std::size_t i, std::size_t j) {
    const auto g = a.halves(), h = b.halves();
    const Point n = cross(u[i], v[j] - u[i] * dot(u[i], v[j]));
    Real least = HUGE_VALL;
    if (g[i] == 0 || h[j] == 0 || length(n) < 1e-17L) return least;
    const Point along_u = cross(v[j], n) * (1 / dot(n, n)), along_v = cross(u[i], n) * (1 / dot(n, n));
    for (unsigned k = 0; k < 16; ++k) {
        const auto side = [k](unsigned bit) { return (k & bit) != 0 ? 1.0L : -1.0L; };
        const Point r = b.core.center - a.core.center + u[(i + 1) % 3] * (g[(i + 1) % 3] * side(1)) +
                        u[(i + 2) % 3] * (g[(i + 2) % 3] * side(2)) + v[(j + 1) % 3] * (h[(j + 1) % 3] * side(4)) +
                        v[(j + 2) % 3] * (h[(j + 2) % 3] * side(8));
        if (std::abs(dot(r, along_u)) > g[i] || std::abs(dot(r, along_v)) > h[j]) continue;

        // Rounding can make nearly parallel edges seem to cross, so this measures between points that are on them.
        const Point offset = u[i] * dot(r, along_u) - r;
        least = std::min(least, length(offset - v[j] * std::clamp(dot(offset, v[j]), -h[j], h[j])));
    }
    return least;
}

/// The gap, or minus the depth. Cores that overlap part along a face's normal or across two edges. Cores that are apart
/// come nearest at a corner of one, or where two edges cross.
inline Real gap_between(const Body& a, const Body& b, bool planar) {
    const auto u = a.axes(), v = b.axes();
    const std::size_t count = planar ? 2 : 3;
    Real most = -HUGE_VALL, least = HUGE_VALL;
    const auto try_axis = [&](const Point& n) {
        Real gap = std::abs(dot(n, a.core.center - b.core.center));
        for (std::size_t k = 0; k < 3; ++k)
            gap -= std::abs(dot(n, u[k])) * a.halves()[k] + std::abs(dot(n, v[k])) * b.halves()[k];
        most = std::max(most, gap);
    };
    for (std::size_t i = 0; i < count; ++i) {
        try_axis(u[i]);
        try_axis(v[i]);
        for (std::size_t j = 0; j < 3 && !planar; ++j) {
            if (const Point n = cross(u[i], v[j] - u[i] * dot(u[i], v[j])); length(n) > 0) try_axis(unit(n));
        }
    }
    if (most <= 1e-17L * (a.size() + b.size())) return most - a.radius - b.radius;

    for (unsigned k = 0; k < 8; ++k) {
        const auto corner = [k](const Solid& box) {
            const auto& [x, y, z] = box.half;
            return box.world({(k & 1U) != 0 ? x : -x, (k & 2U) != 0 ? y : -y, (k & 4U) != 0 ? z : -z});
        };
        least = std::min({least, b.core.distance(corner(a.core)), a.core.distance(corner(b.core))});
    }
    for (std::size_t k = 0; k < 9 && !planar; ++k) least = std::min(least, between_edges(a, b, u, v, k / 3, k % 3));
    return least - a.radius - b.radius;
}

/// A body at a time from 0 to 1.
inline Body mix(const Body& a, const Body& b, Real t) {
    Body now{a.kind, mix(a.core, b.core, t), a.radius + (b.radius - a.radius) * t};
    if (a.kind != Kind::capsule) return now;
    const Point first = (a.core.half.x > 0 ? a : b).axes()[0], last = (b.core.half.x > 0 ? b : a).axes()[0];
    now.core.rotation = after(slerp({{0, 0, 0}, 1}, swing(first, last), t), swing({1, 0, 0}, first));
    const Point hilt = mix(a.core.world(a.core.half * -1), b.core.world(b.core.half * -1), t);
    now.core.center = hilt + now.core.rotation.apply(now.core.half);
    return now;
}

template <class T>
Point wide(const thwack::Vec2<T>& v) {
    return {wide(v.x), wide(v.y), 0};
}

template <int N, class T>
glm::vec<N, T> rounded_to(const Point& p) {
    return glm::vec<N, T>(rounded<T>(p));
}

/// Rounds a body to a capsule, and changes it to be exactly that capsule.
template <class T, int N = 3>
thwack::BasicCapsule<T, N> capsule_from(Body& body) {
    const auto from = rounded_to<N, T>(body.core.world(body.core.half * -1)),
               to = rounded_to<N, T>(body.core.world(body.core.half));
    const auto radius = static_cast<T>(body.radius);
    const Point line = wide(to) - wide(from);
    body.core = {mix(wide(from), wide(to), 0.5L), {length(line) / 2, 0, 0}, body.core.rotation};
    if (from != to) body.core.rotation = swing({1, 0, 0}, unit(line));
    body.radius = wide(radius);
    return {from, to, radius};
}

/// Rounds a body to one of thwack's shapes, and changes it to be exactly that shape.
template <int N, class T>
thwack::BasicShape<T, N> shape_from(Body& body) {
    const auto center = rounded_to<N, T>(body.core.center);
    const auto radius = static_cast<T>(body.radius);
    const auto [v, w] = body.core.rotation;
    if (body.kind == Kind::capsule) return capsule_from<T, N>(body);
    body.core.center = wide(center);
    body.radius = wide(radius);
    if constexpr (N == 2) {
        if (body.kind == Kind::sphere) return thwack::BasicCircle<T>{center, radius};
        const thwack::BasicRect<T> rect{center, rounded_to<2, T>(body.core.half),
                                        static_cast<T>(2 * std::atan2(v.z, w))};
        body.core = {wide(center), wide(rect.half_extents), about_axis({0, 0, 1}, wide(rect.angle))};
        return rect;
    } else {
        if (body.kind == Kind::sphere) return thwack::BasicSphere<T>{center, radius};
        const Point rim{body.radius, body.radius, body.radius};
        const thwack::BasicBox<T> box{center, rounded<T>(body.core.half + rim),
                                      thwack::detail::make_quat(static_cast<T>(v.x), static_cast<T>(v.y),
                                                                static_cast<T>(v.z), static_cast<T>(w))};
        body.core = solid(box);
        body.core.half = body.core.half - rim;
        if (body.kind == Kind::box) return box;
        return thwack::BasicRoundedBox<T>{center, box.half_extents, box.orientation, radius};
    }
}

inline Point any_direction(test::Dice& dice, bool planar) {
    const Point p = wide(dice.direction());
    return planar ? unit({p.x, p.y, 0}) : p;
}

/// As often as not, parallel to `like`, a quarter turn from it, or a hair off either.
inline Rotation any_rotation(test::Dice& dice, const Rotation& like, bool planar) {
    const auto axis = [&] { return planar ? Point{0, 0, 1} : wide(dice.direction()); };
    if (dice.one_in(2)) return about_axis(unit(axis()), dice.between<Real>(-3.14, 3.14));
    Rotation turned = dice.one_in(2) ? like : after(like, normalised({0, 0, 1}, 1));
    if (dice.one_in(3))
        turned = after(turned, about_axis(planar ? Point{0, 0, 1} : Point{0, 1, 0}, dice.scale<Real>(0.1, 3)));
    if (!dice.one_in(3)) return turned;
    const Point off = unit(axis());
    return after(turned, about_axis(off, dice.scale<Real>(1e-16, 0.1)));
}

inline Body any_body(test::Dice& dice, double size, const Rotation& like, bool planar) {
    const auto kind = static_cast<Kind>(dice.below(planar ? 3 : 4));
    const auto side = [&] {
        return dice.one_in(10) ? 0 : dice.scale<Real>(size * (dice.one_in(6) ? 1e-6 : 0.2), size);
    };
    Body body{kind, {wide(dice.in_cube(1)), {side(), side(), side()}, any_rotation(dice, like, planar)}, side()};
    body.core.center = body.core.center * dice.scale<Real>(size * 0.01, size * 100);
    if (planar) body.core.center.z = body.core.half.z = 0;
    if (kind == Kind::box) body.radius = 0;
    if (kind == Kind::sphere) body.core.half.x = 0;
    if (kind == Kind::sphere || kind == Kind::capsule) body.core.half.y = body.core.half.z = 0;
    return body;
}

/// A point of a body that is furthest along a direction: anywhere on the face or the edge, if that is one.
inline Point any_furthest(test::Dice& dice, const Body& body, const Point& n) {
    Point point = body.core.half;
    const Point local = body.core.rotation.undo(n);
    for (const auto axis : {&Point::x, &Point::y, &Point::z}) {
        point.*axis *= std::abs(local.*axis) < 1e-12L ? dice.between<Real>(-1, 1) : std::copysign(1.0L, local.*axis);
    }
    return body.core.world(point) + n * body.radius;
}

/// Moves `a` to be a hair from `b`, or a little way, in or out, at any pair of features. Returns the normal there.
inline Point place_beside(test::Dice& dice, Body& a, const Body& b, double size, bool planar) {
    const std::size_t count = planar ? 2 : 3;
    const Point u = a.axes()[dice.below(count)], v = b.axes()[dice.below(count)], any = any_direction(dice, planar);
    const std::array<Point, 6> normals{any, u, v, cross(u, v), cross(u, any), cross(v, any)};
    Point n = normals[dice.below(planar ? 3 : 6)];
    n = length(n) > 1e-18L ? unit(n) : unit(any);
    const Point on_b = any_furthest(dice, b, n), on_a = any_furthest(dice, a, n * -1);
    a.core.center = a.core.center + on_b - on_a + n * (dice.one_in(10) ? 0 : any_offset(dice, size));
    if (dice.one_in(30)) a.core.center = b.core.center;
    return n;
}

/// The manual's tolerance for a query whose lengths and coordinates add up to `span`.
template <class T>
Real tolerance_for(Real span) {
    return span * (std::is_same_v<T, float> ? 1e-6L : 1e-14L);
}

} // namespace box_oracle
