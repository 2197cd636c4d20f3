// The asteroid spec's bullet test. It takes evenly spaced points along the shot into the local frame of the rock's
// oriented box (OBB), and tests each against the half extents:
//
//     local(i) = inverse(orientation) * (from + (to - from) * i / steps - center)      for i = 0 ... steps
//     hit      = |local.x| <= hx  and  |local.y| <= hy  and  |local.z| <= hz
#pragma once

#include "thwack/geometry/detail/read_solids.hpp"
#include "thwack/geometry/detail/sphere_cast.hpp"

namespace thwack {
namespace detail::inline THWACK_ISA {

/// Finds the least t = i / steps at which from + (to - from) * t is in the box. The samples inside are those between
/// the times of entry and exit, so no loop is needed, and nothing is found that the exact cast would miss.
template <Scalar T>
[[nodiscard]] bool find_sample(const Path<T>& ray, const BasicBox<T>& box, int steps, BasicHit<T>& hit) noexcept {
    const BoxFrame frame = frame_of(solid_from(box));
    const LocalPath path{point_to_local(frame, ray.from), point_to_local(frame, ray.to)};
    if (sphere_touches(frame.half, path.from, 0)) return hit = hit_at_start(frame, ray.from), true;

    const LocalContact contact = ray_contact(path, frame.half);
    const double before = std::floor(contact.t * steps);
    const double t = (before / steps < contact.t ? before + 1 : before) / steps;
    if (contact.t > 1 || t > min_component(slabs_of(path, frame.half).leave)) return false;
    const Vec3<T> point = t < 1 ? Vec3<T>(Vec3d(ray.from) + (Vec3d(ray.to) - Vec3d(ray.from)) * t) : ray.to;
    hit = {static_cast<T>(t), point, Vec3<T>(vector_to_world(frame, contact.normal))};
    return true;
}

} // namespace detail::inline THWACK_ISA

/// The first of the points at t = 0, 1/steps, ... 1 that is in the box or on it, with the normal of the face that the
/// shot entered by. A shot can tunnel through a box that lies between two points, where `cast` misses nothing. A shot
/// that has a radius is cast exactly. Empty for an invalid shape too, and for `steps` outside 1 to 1024.
template <Scalar Precision = float, GameStruct B = detail::BracedBox<Precision>,
          PathLike P = detail::BracedBeside<detail::BracedPath, Precision, B>>
[[nodiscard]] THWACK_API std::optional<HitOf<P, B>> sweep_sample(const P& shot, const B& rock, int steps = 8) noexcept {
    using T = detail::ShapePrecision<P, B>;
    const BasicSweptSphere<T> path = detail::path_of<3, T>(shot);
    const BasicBox<T> box = detail::box_of<T>(rock);
    const auto step_count = detail::rule<"steps", " is not from 1 to 1024">(steps >= 1 && steps <= 1024);
    if (!detail::check_input(path.validity() & box.validity() & step_count, "sweep_sample")) return std::nullopt;
    BasicHit<T> hit;
    const bool found = path.radius == 0 ? detail::find_sample(path, box, steps, hit)
                                        : detail::find_hit(path, detail::solid_from(box), hit);
    return found ? std::optional(hit) : std::nullopt;
}

} // namespace thwack
