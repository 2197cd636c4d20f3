// A segment against a still box, by Kay and Kajiya's slabs: a point is in the box while it is between all three
// pairs of faces.
#pragma once

#include "thwack/geometry/box_frame.hpp"
#include "thwack/geometry/glance.hpp"

#include <cmath>
#include <concepts>
#include <optional>

namespace thwack::detail {

/// When a path is between each pair of faces. A time outside 0 to 1 says only "before" or "after".
struct Slabs {
    Vec3d enter, leave;
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// Dividing, where a reciprocal would be quicker, keeps times that are equal equal: a shot through an edge hits.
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
    return larger(greatest(slabs.enter), 0);
}

[[nodiscard]] THWACK_INLINE bool crosses(const Slabs& slabs) noexcept {
    return entry_time(slabs) <= smaller(least(slabs.leave), 1);
}

/// Where a path that starts outside the box and crosses it goes in: by the face whose plane it reaches last.
[[nodiscard]] THWACK_INLINE LocalContact entry(const LocalPath& path, const Vec3d& half, const Slabs& slabs) noexcept {
    const Vec3d axis = best_axis(slabs.enter);
    const double t = entry_time(slabs);

    // Along the face's axis the point stays at the start, which the clamp then puts exactly on the face.
    const Vec3d point = path.from + (path.to - path.from) * (1.0 - axis) * t;
    return {t, clamped_to(half, point), face_toward(axis, path.from)};
}

template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool carefully_touches(const BasicSegment<T>& segment, const BasicBox<T>& box) noexcept {
    const BoxFrame frame = frame_of(box);
    return crosses(slabs_of(local_path(frame, segment.from, segment.to), frame.half));
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE bool touches(const BasicSegment<T>& segment, const BasicBox<T>& box) noexcept {
    if constexpr (std::same_as<T, float>) {
        if (const Glance glance = glance_at(box, {segment.from, segment.to, 0}); glance.usable) [[likely]] {
            if (surely_misses(glance)) return false;
            if (surely_touches(glance)) return true;
        }
    }
    return carefully_touches(segment, box);
}

template <Scalar T>
[[nodiscard]] THWACK_NOINLINE std::optional<BasicHit<T>> careful_contact(const BasicSegment<T>& segment,
                                                                         const BasicBox<T>& box) noexcept {
    const BoxFrame frame = frame_of(box);
    const LocalPath path = local_path(frame, segment.from, segment.to);
    const Slabs slabs = slabs_of(path, frame.half);
    if (!crosses(slabs)) return std::nullopt;
    if (contains(frame.half, path.from)) return hit_at_start(box, segment.from);
    return world_hit<T>(frame, entry(path, frame.half, slabs));
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE std::optional<BasicHit<T>> first_contact(const BasicSegment<T>& segment,
                                                                     const BasicBox<T>& box) noexcept {
    return contact_or({segment.from, segment.to, 0}, box, [&] { return careful_contact(segment, box); });
}

} // namespace thwack::detail::inline THWACK_ISA
