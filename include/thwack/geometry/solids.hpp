// `Shape`, which holds any solid; the one record behind it; and a solid's frame and its motion through a tick.
//
// Every solid is a box grown by a radius: a sphere grows a point, a capsule grows a line, and a box has radius 0. A
// shape of the plane is a solid in the plane z = 0. So each query has one kernel, and there is no table of shape pairs.
#pragma once

#include "thwack/core/trig.hpp"
#include "thwack/geometry/shapes.hpp"

namespace thwack {
namespace detail {

/// A length below this is too small to divide by, and is treated as zero. Its square is still a normal double.
inline constexpr double negligible = 0x1p-500;

template <Scalar T>
using Path = BasicSweptSphere<T>;

enum class SolidKind : std::uint8_t { box, sphere, capsule, rounded_box };

/// A box grown by a radius. A capsule's core is a line along its own +x, which runs toward the `to` end.
template <Scalar T>
struct Solid {
    BasicBox<T> core{};
    T radius = 0;
    SolidKind kind = SolidKind::box; ///< What it was made from.

    /// Names the field of the shape that it was made from, which had this many dimensions.
    [[nodiscard]] THWACK_INLINE Validity validity(int dimensions = 3) const noexcept {
        const auto& [center, half, orientation] = core;
        if (kind == SolidKind::rounded_box) {
            return number<"center">(center) & non_negative<"rounding">(radius) & number<"half_extents">(half) &
                   rule<"rounding", " is above the least half extent">(!is_negative(half)) &
                   number<"orientation">(orientation);
        }
        return number<"angle">(dimensions == 2 ? orientation.z : 0) &
               number<"from or to">(kind == SolidKind::capsule ? center : Vec3<T>(0)) & core.validity() &
               non_negative<"radius">(radius);
    }

    /// Whether it is a sphere or a capsule of no length, whose orientation means nothing.
    [[nodiscard]] THWACK_INLINE bool is_ball() const noexcept {
        return kind == SolidKind::sphere || (kind == SolidKind::capsule && core.half_extents.x == 0);
    }

    THWACK_INLINE friend bool operator==(const Solid&, const Solid&) = default;
};

/// The frame in which a box is axis-aligned at the origin. Turning a quaternion into a matrix ends with a division by
/// its squared length, `scale`. The frame skips that, so its lengths are `scale` times the world's. In return, a
/// quarter turn such as (0, 0, 0.7071, 0.7071) is exact.
struct BoxFrame {
    Vec3d center;  ///< In the world.
    Vec3d x, y, z; ///< The box's axes in the world, each `scale` long.
    Vec3d half;    ///< The half extents, times `scale`.
    double scale;
};

/// A rotation in a box's own frame.
struct AxisAngle {
    Vec3d axis{0, 0, 0}; ///< Unit; zero for no turn.
    double angle = 0;    ///< Radians.
};

/// A solid that slides, turns and changes size from t = 0 to 1, each at an even rate (after Box2D's `b2Sweep`).
struct Sweep {
    Solid<double> start;
    BoxFrame frame;           ///< Of the core at t = 0.
    Vec3d end, travel;        ///< Where the point that it turns about ends, and how far that moves, in the world.
    Vec3d growth{0, 0, 0};    ///< What the half extents gain, in the frame.
    double radius_growth = 0; ///< In the world.
    AxisAngle turn{};
    double pivot = 0; ///< How many half extents that point lies behind the centre, along x: 0, or 1 for a capsule.

    Sweep() = default;
    THWACK_INLINE Sweep(const Solid<double>& from, const BoxFrame& own, const Vec3d& to, const Vec3d& move) noexcept
        : start(from), frame(own), end(to), travel(move) {} // Braces would clear it all first, which is slow.
};

} // namespace detail

namespace detail::inline THWACK_ISA {

/// A vector of space, or of the plane z = 0, in space.
template <glm::length_t N, Scalar T>
THWACK_INLINE constexpr Vec3<T> lifted(const glm::vec<N, T, glm::defaultp>& v) noexcept {
    return {v.x, v.y, N == 3 ? v[N - 1] : 0};
}

/// Back from space to `N` dimensions.
template <int N, Scalar T>
THWACK_INLINE constexpr VecN<N, T> lowered(const Vec3<T>& v) noexcept {
    if constexpr (N == 2) return {v.x, v.y};
    if constexpr (N == 3) return {v.x, v.y, v.z};
}

/// Copies one number at a time. GCC would copy the whole struct through memory, and stall on reading it back.
template <int N, Scalar T>
THWACK_INLINE BasicHit<T, N> lowered(const BasicHit<T>& hit) noexcept {
    return {hit.t, lowered<N>(hit.point), lowered<N>(hit.normal), hit.started_inside};
}

/// Sets a hit one number at a time, for the same reason.
template <Scalar T>
THWACK_INLINE void set_hit(BasicHit<T>& hit, Exactly<T> t, const Vec3<T>& point, const Vec3<T>& normal,
                           bool started_inside = false) noexcept {
    hit.t = t;
    hit.point.x = point.x, hit.point.y = point.y, hit.point.z = point.z;
    hit.normal.x = normal.x, hit.normal.y = normal.y, hit.normal.z = normal.z;
    hit.started_inside = started_inside;
}

/// Rounds to `T`, and stops at the largest valid number.
template <Scalar T>
THWACK_INLINE Vec3<T> saturated(const Vec3d& v) noexcept {
    return Vec3<T>(clamped_to(Vec3d(largest<double>), v));
}

/// The sum of two sizes, which stops at the largest valid number.
template <Scalar T>
THWACK_INLINE T saturated_sum(T a, T b) noexcept {
    return capped<T>(to_double(a) + to_double(b));
}

/// A solid in another precision.
template <Scalar T, Scalar U>
THWACK_INLINE Solid<T> widened(const Solid<U>& solid) noexcept {
    const auto& [center, half, q] = solid.core;
    return {{Vec3<T>(center), Vec3<T>(half), Quat<T>(q)}, static_cast<T>(solid.radius), solid.kind};
}

// Each `solid_from` turns an invalid shape into an invalid solid.

template <Scalar T>
THWACK_INLINE Solid<T> solid_from(const Solid<T>& solid) noexcept {
    return solid;
}

template <Scalar T>
THWACK_INLINE Solid<T> solid_from(const BasicBox<T>& box) noexcept {
    return {box, 0, SolidKind::box};
}

template <Scalar T, int N>
THWACK_INLINE Solid<T> solid_from(const BasicSphere<T, N>& sphere) noexcept {
    return {{lifted(sphere.center)}, sphere.radius, SolidKind::sphere};
}

template <Scalar T>
THWACK_INLINE Solid<T> solid_from(const BasicRoundedBox<T>& box) noexcept {
    const Vec3<T> half = is_number(box.half_extents) ? box.half_extents - box.rounding : box.half_extents;
    return {{box.center, half, box.orientation}, box.rounding, SolidKind::rounded_box};
}

/// The box is as deep as it is narrow, so that from inside, the nearest face is always one of the sides.
template <Scalar T>
THWACK_INLINE Solid<T> solid_from(const BasicRect<T>& rect) noexcept {
    const auto& [center, half, angle] = rect;
    Vec2<T> half_turn{1, angle}; // Right for an angle of 0, and invalid for an invalid one.
    if (is_number(angle) && angle != 0) half_turn = Vec2<T>(cos_sin(to_double(angle) / 2));
    return {{lifted(center), {half.x, half.y, smaller(half.x, half.y)}, make_quat<T>(0, 0, half_turn.y, half_turn.x)}};
}

template <Scalar T, int N>
Solid<T> solid_from(const BasicCapsule<T, N>& capsule) noexcept {
    const Vec3<T> from = lifted(capsule.from), to = lifted(capsule.to);
    if (!is_number(from) || !is_number(to)) return {{is_number(from) ? to : from}, capsule.radius, SolidKind::capsule};

    // The shortest rotation from +x to d is (cross(+x, d), |d| + d.x), which is exact along the axes. Where d.x is
    // negative that sum would cancel, so it is a half turn about z and then the shortest rotation from -x.
    const Vec3d d = (Vec3d(to) - Vec3d(from)) / 2.0;
    const double length = detail::length(d), sum = larger(length + std::abs(d.x), negligible);
    const auto y = static_cast<T>(d.y / sum), z = static_cast<T>(d.z / sum);
    const auto ahead = static_cast<T>(static_cast<int>(d.x >= 0)); // A branch would be mispredicted.
    const T behind = 1 - ahead;
    const Quat<T> orientation = make_quat(z * behind, -z * ahead, y * ahead + behind, ahead + y * behind);
    const Vec3<T> half{capped<T>(length), 0, 0};
    return {{Vec3<T>(Vec3d(from) + d), half, orientation}, capsule.radius, SolidKind::capsule};
}

} // namespace detail::inline THWACK_ISA

/// One of thwack's solids, of precision `T`, in `N` dimensions.
template <class S, class T, int N = 3>
concept SolidOf =
    std::same_as<S, BasicSphere<T, N>> || std::same_as<S, BasicCapsule<T, N>> ||
    (N == 2 ? std::same_as<S, BasicRect<T>> : std::same_as<S, BasicBox<T>> || std::same_as<S, BasicRoundedBox<T>>);

/// Any one solid of `N` dimensions, for a list of mixed ones. It converts from each, and goes wherever one does.
template <Scalar T, int N = 3>
class BasicShape {
public:
    /// A point at the origin.
    BasicShape() = default;

    /// Holds any solid.
    template <SolidOf<T, N> S>
    THWACK_INLINE BasicShape(const S& solid) noexcept // NOLINT(google-explicit-constructor)
        : solid_(detail::solid_from(solid)) {}

    /// For thwack's own use.
    THWACK_INLINE explicit BasicShape(const detail::Solid<T>& solid) noexcept : solid_(solid) {}

    /// The shape is all points within `radius()` of this `Box`, or in the plane of this `Rect`.
    [[nodiscard]] THWACK_API decltype(auto) core() const noexcept {
        if constexpr (N == 3) {
            return (solid_.core);
        } else {
            const auto& [center, half, q] = solid_.core;
            const auto z = static_cast<double>(q.z), w = static_cast<double>(q.w);
            return BasicRect<T>{Vec2<T>(center), Vec2<T>(half), T(detail::atan2(2 * w * z, w * w - z * z))};
        }
    }

    /// How far the shape reaches beyond its `core()`.
    [[nodiscard]] THWACK_INLINE T radius() const noexcept { return solid_.radius; }

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept { return solid_.validity(N); }
    THWACK_INLINE friend bool operator==(const BasicShape&, const BasicShape&) = default;
    /// For thwack's own use.
    friend const detail::Solid<T>& solid_in(const BasicShape& shape) noexcept { return shape.solid_; }

private:
    detail::Solid<T> solid_;
};

/// A `Circle`, a `Rect` or a `Capsule2D`.
template <Scalar T>
using BasicShape2D = BasicShape<T, 2>;

using Shape = BasicShape<float>;
using Shape2D = BasicShape2D<float>;

} // namespace thwack
