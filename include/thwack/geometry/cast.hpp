// The first contact of a moving point or sphere with a still or a moving box.
#pragma once

#include "thwack/geometry/cast_moving.hpp"
#include "thwack/geometry/cast_segment.hpp"
#include "thwack/geometry/cast_sphere.hpp"

#include <concepts>
#include <optional>

namespace thwack::detail {

template <class S, class T>
concept SegmentOrSweptSphere = std::same_as<S, BasicSegment<T>> || std::same_as<S, BasicSweptSphere<T>>;

template <class S, class T>
concept BoxOrSweptBox = std::same_as<S, BasicBox<T>> || std::same_as<S, BasicSweptBox<T>>;

} // namespace thwack::detail

namespace thwack::inline THWACK_ISA {

/// Where a `Segment` or a `SweptSphere` first touches a `Box` or a `SweptBox`. Empty for a miss or an invalid shape.
///
/// Braces stand for the path, `{from, to}` or `{from, to, radius}`, and for a still box. A sphere's centre is at
/// `point + normal * radius` when it hits. A swept box moves from t = 0 to 1 as the path does, and the hit is on the
/// box as it is at `t`. If it turns, a pass within 2.4e-10 of its half diagonal plus the radius may count as a hit.
template <Scalar T = float, template <class> class Path = BasicSweptSphere, template <class> class Target = BasicBox>
    requires detail::SegmentOrSweptSphere<Path<T>, T> && detail::BoxOrSweptBox<Target<T>, T>
[[nodiscard]] THWACK_INLINE std::optional<BasicHit<T>> cast(const Path<T>& path, const Target<T>& box) noexcept {
    if (!detail::admit(detail::judge(path) & detail::judge(box), "cast")) return std::nullopt;
    if constexpr (requires { path.radius; }) {
        if (path.radius > 0) return detail::first_contact(path, box);
    }
    return detail::first_contact(BasicSegment<T>{path.from, path.to}, box);
}

} // namespace thwack::inline THWACK_ISA
