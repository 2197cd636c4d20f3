// A segment against a still box.
#pragma once

#include "thwack/geometry/box_frame.hpp"

#include <cmath>
#include <optional>

namespace thwack::detail::inline THWACK_ISA {

/// Separating axes: the box's three, and each of them crossed with the path. With no division, a path that is
/// parallel to a face or has no length is no special case.
[[nodiscard]] THWACK_INLINE bool crosses(const LocalPath& path, const Vec3d& half) noexcept {
    const auto& [a, b] = path;
    const Vec3d nearest{larger(smaller(a.x, b.x), -larger(a.x, b.x)), larger(smaller(a.y, b.y), -larger(a.y, b.y)),
                        larger(smaller(a.z, b.z), -larger(a.z, b.z))};
    const Vec3d run = magnitudes(b - a);
    const Vec3d shadow{half.y * run.z + half.z * run.y, half.z * run.x + half.x * run.z,
                       half.x * run.y + half.y * run.x};
    return larger(greatest(nearest - half), greatest(magnitudes(detail::cross(a, b - a)) - shadow)) <= 0;
}

/// For each pair of faces, the time to cover `distance` across them.
[[nodiscard]] THWACK_INLINE Vec3d times_to_cover(const Vec3d& distance, const LocalPath& path) noexcept {
    const Vec3d run = magnitudes(path.to - path.from);
    return distance / Vec3d(larger(run.x, negligible), larger(run.y, negligible), larger(run.z, negligible));
}

/// Where a path that starts outside the box and crosses it goes in: by the face whose plane it reaches last.
[[nodiscard]] THWACK_INLINE LocalContact entry(const LocalPath& path, const Vec3d& half) noexcept {
    const Vec3d times = times_to_cover(magnitudes(path.from) - half, path);
    const Vec3d axis = best_axis(times);
    const double t = smaller(greatest(times), 1);

    // Along the face's axis the point stays at the start, which the clamp then puts exactly on the face.
    const Vec3d point = path.from + (path.to - path.from) * (1.0 - axis) * t;
    return {t, clamped_to(half, point), face_toward(axis, path.from)};
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE bool touches(const BasicSegment<T>& segment, const BasicBox<T>& box) noexcept {
    const BoxFrame frame = frame_of(box);
    return crosses(local_path(frame, segment.from, segment.to), frame.half);
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE std::optional<BasicHit<T>> first_contact(const BasicSegment<T>& segment,
                                                                     const BasicBox<T>& box) noexcept {
    const BoxFrame frame = frame_of(box);
    const LocalPath path = local_path(frame, segment.from, segment.to);
    if (!crosses(path, frame.half)) return std::nullopt;
    if (contains(frame.half, path.from)) return hit_at_start(box, segment.from);
    return world_hit<T>(frame, entry(path, frame.half));
}

} // namespace thwack::detail::inline THWACK_ISA
