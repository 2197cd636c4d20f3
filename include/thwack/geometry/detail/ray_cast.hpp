// A ray cast of a segment at a still box, by the slab test (Ericson, Real-Time Collision Detection, 5.3.3): a point is
// in the box while it is between all three pairs of faces.
#pragma once

#include "thwack/geometry/detail/box_frame.hpp"
#include "thwack/geometry/detail/float_filter.hpp"

#include <cmath>
#include <concepts>
#include <optional>

namespace thwack::detail {

/// When a path is between each pair of faces. A time below 0 or above 1 is not exact, but is on the right side.
struct Slabs {
    Vec3d enter, leave;
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// A reciprocal would be quicker than dividing, but could round equal times apart and miss a shot through an edge.
[[nodiscard]] THWACK_INLINE Slabs slabs_of(const LocalPath& path, const Vec3d& half) noexcept {
    Slabs slabs{};
    const auto fill = [](double& enter, double& leave, double from, double to, double h) {
        const double start = from * std::copysign(1.0, to - from); // Mirrored, so that the path runs upward.
        const double speed = larger(std::abs(to - from), negligible);
        enter = (-h - start) / speed;
        leave = std::abs(to) <= h ? 2 : (h - start) / speed; // A path in a face's plane never leaves.
    };
    fill(slabs.enter.x, slabs.leave.x, path.from.x, path.to.x, half.x);
    fill(slabs.enter.y, slabs.leave.y, path.from.y, path.to.y, half.y);
    fill(slabs.enter.z, slabs.leave.z, path.from.z, path.to.z, half.z);
    return slabs;
}

[[nodiscard]] THWACK_INLINE double entry_time(const Slabs& slabs) noexcept {
    return larger(max_component(slabs.enter), 0);
}

[[nodiscard]] THWACK_INLINE bool crosses(const Slabs& slabs) noexcept {
    return entry_time(slabs) <= smaller(min_component(slabs.leave), 1);
}

/// A path that starts outside the box and crosses it enters by the face whose plane it reaches last.
[[nodiscard]] THWACK_INLINE LocalContact face_contact(const LocalPath& path, const Vec3d& half,
                                                      const Slabs& slabs) noexcept {
    const Vec3d axis = best_axis(slabs.enter);
    const double t = entry_time(slabs);

    // Along the face's axis the point stays at the start, which the clamp then puts exactly on the face.
    const Vec3d point = path.from + (path.to - path.from) * (1.0 - axis) * t;
    return {t, clamped_to(half, point), face_toward(axis, path.from)};
}

template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool touches_in_double(const BasicSegment<T>& segment, const BasicBox<T>& box) noexcept {
    const BoxFrame frame = frame_of(box);
    return crosses(slabs_of(local_path(frame, segment.from, segment.to), frame.half));
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE bool touches(const BasicSegment<T>& segment, const BasicBox<T>& box) noexcept {
    if constexpr (std::same_as<T, float>) {
        if (const FloatFilter filter = float_filter(box, {segment.from, segment.to, 0}); filter.usable) [[likely]] {
            if (surely_misses(filter)) return false;
            if (surely_touches(filter)) return true;
        }
    }
    return touches_in_double(segment, box);
}

} // namespace thwack::detail::inline THWACK_ISA
