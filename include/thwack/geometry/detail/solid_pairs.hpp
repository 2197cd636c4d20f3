// Two still solids. The distance between them is that between their cores, less both radii.
#pragma once

#include "thwack/geometry/detail/distance.hpp"
#include "thwack/geometry/detail/float_filter.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Whether a sphere touches a box. In float it validates both; in double the caller must.
template <Scalar T>
THWACK_INLINE bool touches(const BasicSphere<T>& sphere, const BasicBox<T>& box) noexcept {
    if constexpr (std::same_as<T, float>) {
        const Float4 from = load_xyz(sphere.center), to = load_xyz(box.center), q = load_xyz(box.orientation);
        const Float4 size = load_row(box.half_extents.x, box.half_extents.y, box.half_extents.z, sphere.radius);
        const auto faults = [](auto... lengths) { return (excess(lengths, most_filter_size) | ...); };
        if ((faults(from, to, size) | bits_of(size) | excess(q, 2)).sign_bits() == 0) [[likely]] {
            // gap = max(|center| - half, 0), and they touch if |gap| <= radius. No gap is longer than the offset.
            FloatFrame frame = float_frame(box.orientation);
            const Float4 gap = larger(abs(frame.to_local(from - to)) - size * frame.scale, 0);
            const float surplus = x_of(sqrt(sum_xyz(gap * gap))) - sphere.radius * x_of(frame.scale);
            const float span = x_of(sum_xyz(abs(from - to))) * x_of(frame.scale);
            if (std::abs(surplus) > span * filter_margin + least_filter_size) return surplus < 0;
        } else if (!check_pair(sphere, box, "overlaps")) {
            return false;
        }
    }
    return [&box](Vec3<T> center, T radius) THWACK_NOINLINE_LAMBDA {
        const BoxFrame frame = frame_of(box);
        return sphere_touches(frame.half, point_to_local(frame, center), to_double(radius) * frame.scale);
    }(sphere.center, sphere.radius);
}

/// The spec's ship test: |local.x| <= hx + radius, and likewise for y and z.
template <Scalar T>
THWACK_INLINE bool touches_grown(const BasicSphere<T>& sphere, const BasicBox<T>& box) noexcept {
    const BoxFrame frame = frame_of(box);
    const Vec3d gap = abs(point_to_local(frame, sphere.center)) - frame.half;
    return max_component(gap) <= to_double(sphere.radius) * frame.scale;
}

/// Whether to work in the frame of the solid at `a`. Choosing by position makes both orders of a pair round alike.
template <Scalar T>
THWACK_INLINE bool comes_first(const Vec3<T>& a, const Vec3<T>& b) noexcept {
    return a.x != b.x ? a.x < b.x : (a.y != b.y ? a.y < b.y : a.z < b.z);
}

/// The separating axis test (Ericson, Real-Time Collision Detection, 4.4.1), on six axes and their nine cross products.
template <Scalar T>
bool touches(const BasicBox<T>& a, const BasicBox<T>& b) noexcept {
    const bool in_order = comes_first(a.center, b.center);
    const BasicBox<T>&first = in_order ? a : b, &second = in_order ? b : a;
    const BoxFrame frame = frame_of(first), other = frame_of(second);
    const Vec3d center = point_to_local(frame, second.center), x = vector_to_local(frame, other.x);
    const Vec3d y = vector_to_local(frame, other.y), z = vector_to_local(frame, other.z);
    const Vec3d half = Vec3d(second.half_extents) / other.scale;

    // Both boxes are projected on the axis as it was computed. For nearly parallel edges the cross product is mostly
    // rounding error, but that is harmless, because no direction at all separates boxes that overlap.
    // The slack lets boxes that are stacked exactly touch, and covers an axis so short that its products underflow.
    constexpr double underflow = 0x1p-900;
    const auto separates = [&](const Vec3d& axis) {
        const Vec3d along{dot(axis, x), dot(axis, y), dot(axis, z)};
        const double extent = dot(abs(axis), frame.half) + dot(abs(along), half);
        return std::abs(dot(axis, center)) > extent * (1 + rounding_error) + underflow;
    };
    const auto by_edge = [&](const Vec3d& e) {
        return separates(e) || separates({0, -e.z, e.y}) || separates({e.z, 0, -e.x}) || separates({-e.y, e.x, 0});
    };
    if (separates({1, 0, 0}) || separates({0, 1, 0}) || separates({0, 0, 1})) return false;
    return !(by_edge(x) || by_edge(y) || by_edge(z));
}

template <Scalar T>
THWACK_INLINE double sum_of_radii(const Solid<T>& a, const Solid<T>& b) noexcept {
    return to_double(a.radius) + to_double(b.radius);
}

/// `touches`, for any pair but two spheres.
template <Scalar T>
bool cores_within_radii(const Solid<T>& a, const Solid<T>& b) noexcept {
    const double radius = sum_of_radii(a, b);
    if (const bool a_is_ball = a.is_ball(); (a_is_ball || b.is_ball()) && radius <= largest<double>) {
        const BasicSphere<T> sphere{(a_is_ball ? a : b).core.center, static_cast<T>(radius)};
        return touches(sphere, (a_is_ball ? b : a).core);
    }

    const Vec3d offset = Vec3d(a.core.center) - Vec3d(b.core.center);
    const double reach = length(Vec3d(a.core.half_extents)) + length(Vec3d(b.core.half_extents));
    if (length_squared(offset) > square(reach + radius) * (1 + kernel_error)) return false;
    if (a.kind == SolidKind::box && b.kind == SolidKind::box) return touches(a.core, b.core);

    const bool in_order = comes_first(a.core.center, b.core.center);
    const BasicBox<T>&first = (in_order ? a : b).core, &second = (in_order ? b : a).core;
    const BoxFrame frame = frame_of(first);
    return closest_points(frame.half, local_box(frame, second, frame_of(second))).distance <= radius * frame.scale;
}

/// Whether two valid solids share a point.
template <Scalar T>
THWACK_INLINE bool touches(const Solid<T>& a, const Solid<T>& b) noexcept {
    if (a.kind != SolidKind::sphere || b.kind != SolidKind::sphere) return cores_within_radii(a, b);
    return length_squared(Vec3d(a.core.center) - Vec3d(b.core.center)) <= square(sum_of_radii(a, b));
}

/// A capsule whose ends are at `center - arm` and `center + arm`.
struct CenteredCapsule {
    Vec3d center, arm;
    double radius;
};

/// A fast path for two valid capsules or spheres: the closest points of two segments (Ericson, Real-Time Collision
/// Detection, 5.1.9). Its normal is their difference, which is good enough only in float, and if they are well apart.
/// Returns whether it is sure, and if so sets `found`.
template <std::same_as<float> T>
[[nodiscard]] THWACK_INLINE bool find_separation(const CenteredCapsule& a, const CenteredCapsule& b,
                                                 BasicSeparation<T>& found) noexcept {
    const Vec3d offset = a.center - b.center;
    const double aa = length_squared(a.arm) + negligible, bb = length_squared(b.arm) + negligible;
    const double ab = dot(a.arm, b.arm), along_a = dot(a.arm, offset), along_b = dot(b.arm, offset);

    // |offset + a.arm * s - b.arm * t| is least. Start where the whole lines are closest, then project on each in turn.
    const double determinant = std::abs(aa * bb - ab * ab) + negligible, per_aa = 1 / aa, per_bb = 1 / bb;
    const double start = clamped(ab * along_b - bb * along_a, -determinant, determinant) * ab * (1 / determinant);
    const double t_bb = clamped(along_b + start, -bb, bb), t = t_bb * per_bb;
    const double s = clamped(ab * per_bb * t_bb - along_a, -aa, aa) * per_aa;
    const Vec3d gap = offset + a.arm * s - b.arm * t;
    const double size = length(gap), distance = size - (a.radius + b.radius);

    // The margin is far above the rounding of a `Solid`, so `overlaps` agrees with the sign.
    const double span_squared = length_squared(b.center) + aa + bb + square(size);
    constexpr double margin = 0x1p-18, least_margin = 0x1p-100; // A share of the span, and a length.
    if (smaller(square(size), square(distance)) <= span_squared * square(margin) + square(least_margin)) return false;
    if (std::abs(distance) > largest<double>) return false;

    const Vec3d normal = gap * (1 / size) + 0.0;
    found = {static_cast<T>(distance), Vec3<T>(b.center + b.arm * t + normal * b.radius), Vec3<T>(normal)};
    return true;
}

template <class S>
concept FloatCapsuleOrSphere = std::same_as<S, Capsule> || std::same_as<S, Sphere>;

/// `find_separation` for any two capsules or spheres. It is never sure of an invalid one.
template <FloatCapsuleOrSphere A, FloatCapsuleOrSphere B, class T = decltype(A::radius)>
[[nodiscard]] THWACK_INLINE bool filter_separation(const A& one, const B& two, BasicSeparation<T>& found) noexcept {
    const auto as_capsule = []<class S>(const S& shape) THWACK_INLINE_LAMBDA {
        if constexpr (std::same_as<S, Sphere>) return Capsule{shape.center, shape.center, shape.radius};
        if constexpr (!std::same_as<S, Sphere>) return shape;
    };
    const BasicCapsule<T> a = as_capsule(one), b = as_capsule(two);
    const auto size_of = [](const Capsule& c) { return abs(load_xyz(c.from)) + abs(load_xyz(c.to)); };
    const auto from_middle = [](const BasicCapsule<T>& c) THWACK_INLINE_LAMBDA {
        const Vec3d from(c.from), arm = (Vec3d(c.to) - from) * 0.5;
        return CenteredCapsule{from + arm, arm, to_double(c.radius)};
    };
    const T size = x_of(sum_xyz(size_of(a) + size_of(b))) + (a.radius + b.radius);
    return is_between(size, 0, largest<T>) && (bits_of(a.radius) | bits_of(b.radius)) < sign_bit<T> &&
           find_separation(from_middle(a), from_middle(b), found);
}

/// How far a valid solid `a` is from `b`. If `N` is 2, both lie in the plane z = 0, and so does the way out.
template <int N, Scalar T>
BasicSeparation<T> separation_of(const Solid<T>& a, const Solid<T>& b) noexcept {
    if constexpr (std::same_as<T, float>) {
        const auto is_round = [](SolidKind kind) { return kind == SolidKind::sphere || kind == SolidKind::capsule; };
        const auto centered = [](const Solid<T>& solid) THWACK_INLINE_LAMBDA {
            const BoxFrame frame = frame_of(solid);
            const double half = to_double(solid.core.half_extents.x) / frame.scale;
            return CenteredCapsule{frame.center, frame.x * half, to_double(solid.radius)};
        };
        BasicSeparation<T> found;
        if (is_round(a.kind) && is_round(b.kind) && find_separation(centered(a), centered(b), found)) return found;
    }

    const BoxFrame frame = frame_of(b.core);
    const LocalBox other = local_box(frame, a.core, frame_of(a.core));
    ClosestPoints cores = closest_points(frame.half, other);
    if (cores.distance == 0) { // Cores that overlap give the points that would touch last as they were parted.
        cores = least_penetration<N>(frame.half, other);
        const LocalBox parted{other.center - cores.normal * cores.distance, other.axes, other.half};
        cores.on_frame = closest_points(frame.half, parted, cores.normal).on_frame;
        cores.distance = smaller(cores.distance, 0);
    }
    const Vec3d normal = vector_to_world(frame, cores.normal);
    const double radius = sum_of_radii(a, b);
    double distance = cores.distance / frame.scale - radius;

    // Within rounding of zero, `touches` decides the sign, so that the two never disagree.
    constexpr double filter_error = 0x1p-20, least_gap = 0x1p-126; // A share of the span, and the least normal float.
    if (std::abs(distance) <= (span_of(frame.half, other) + radius) * filter_error + least_gap)
        distance = touches(a, b) ? smaller(distance, 0) : larger(distance, least_gap);
    return {static_cast<T>(clamped(distance, -largest<double>, largest<double>)),
            Vec3<T>(point_to_world(frame, cores.on_frame) + normal * to_double(b.radius)), Vec3<T>(normal)};
}

} // namespace thwack::detail::inline THWACK_ISA
