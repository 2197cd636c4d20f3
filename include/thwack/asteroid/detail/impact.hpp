// One bullet or ship against one rock, by the rock rules: the contact, and then the wear, push, spin and ripple.
#pragma once

#include "thwack/asteroid/rock.hpp"
#include "thwack/combat/detail/bullet_pass.hpp"
#include "thwack/geometry/sweep_sample.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A rock's hitbox, whose edges have a radius of `rounding` times the least half extent.
template <Scalar T>
THWACK_NOINLINE Solid<T> hitbox_of(const BasicBox<T>& box, T rounding) noexcept {
    if (!(rounding > 0)) return solid_from(box);
    const auto& [center, half, orientation] = box;
    return solid_from(BasicRoundedBox<T>{center, half, orientation, smaller(rounding, 1) * min_component(half)});
}

/// Moves a ray's exact hit on to the first of `steps` samples that is in the rock at its moment. False if none is.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool move_to_sample(const Path<T>& ray, const Sweep& rock, int steps, BasicHit<T>& hit) {
    if (only_slides(rock) && rock.travel == Vec3d(0)) return find_sample(ray, widened<T>(rock.start).core, steps, hit);
    const LocalPath local = relative_path(ray, rock);
    const RelativeMotion motion{rock, local.from, local.to - local.from, 0};
    for (int step = static_cast<int>(hit.t * static_cast<T>(steps)); step <= steps; ++step) {
        const double t = to_double(step) / steps;
        if (const Vec3d sample = motion.snapshot_at(t).center; sphere_touches(rock.frame.half, sample, 0)) {
            hit = {static_cast<T>(t), saturated<T>(point_at(rock, sample, 1)), hit.normal, step == 0};
            return true;
        }
    }
    return false;
}

/// The parts of a hit that follow from the shot's direction and where it struck:
///
///     push        = direction * rules.push / radius
///     spin        = cross(point - center, direction) * rules.spin / radius^2
///     local_point = the point, in the rock's frame
template <Scalar T>
struct Impulse {
    Vec3<T> direction, push, spin, local_point;
};

template <Scalar T>
THWACK_NOINLINE Impulse<T> impulse_in_double(const Path<T>& shot, const BasicHit<T>& contact, const BasicBox<T>& rock,
                                             T rock_radius, const BasicRockRules<T>& rules) noexcept {
    constexpr double least_radius = 1e-100; // Its square can still be divided by.
    const Vec3d direction = direction_of(shot, contact.normal);
    const Vec3d lever = saturated<double>(Vec3d(contact.point)) - Vec3d(rock.center);
    const double radius = larger(to_double(rock_radius), least_radius);
    const Vec3<T> push = saturated<T>(direction * (to_double(rules.push) / radius));
    const Vec3<T> spin = saturated<T>(cross(lever, direction) * (to_double(rules.spin) / square(radius)));
    return {Vec3<T>(direction), push, spin, to_local(rock, contact.point)};
}

/// In float where no product can overflow or underflow, and otherwise in double.
template <Scalar T>
THWACK_INLINE Impulse<T> impulse_of(const Path<T>& shot, const BasicHit<T>& contact, const BasicBox<T>& rock, T radius,
                                    const BasicRockRules<T>& rules) noexcept {
    if constexpr (std::same_as<T, float>) {
        constexpr float most = 0x1p24F; // A product or a quotient of five such numbers is a normal float.
        const Float4 from = load_xyz(shot.from), to = load_xyz(shot.to);
        const Float4 point = load_xyz(contact.point), center = load_xyz(rock.center);
        const bool is_tame = are_within(most_filter_size, from, to) && are_within(most_filter_size, point, center);
        const Float4 travel = is_tame ? to - from : 0, lever = is_tame ? point - center : 0;
        const float factors = x_of(sum_xyz(abs(lever))) + std::abs(rules.push) + std::abs(rules.spin);
        if (is_between(x_of(max_xyz(abs(travel))), 1 / most, most) && is_between(radius, 1 / most, most) &&
            is_between(factors, 0, most) && is_between(x_of(scale_of(rock.orientation)), 0.25F, 4)) [[likely]] {
            FloatFrame frame = float_frame(rock.orientation);
            const Float4 direction = travel / sqrt(Float4(x_of(sum_xyz(travel * travel))));
            return {to_vec3(direction), to_vec3(direction * (rules.push / radius)),
                    to_vec3(cross(lever, direction) * (rules.spin / square(radius))),
                    to_vec3(frame.to_local(lever) * (1 / x_of(frame.scale)))};
        }
    }
    // The rare call takes and gives copies, so that the usual case can keep its values in registers.
    const Impulse<T> exact = impulse_in_double<T>({shot.from, shot.to}, {0, contact.point, contact.normal},
                                                  {rock.center, {}, rock.orientation}, radius, rules);
    return {exact.direction, exact.push, exact.spin, exact.local_point};
}

/// A hit that takes `damage` of the original radius off a rock, but for the rock's index.
template <Scalar T>
THWACK_INLINE BasicBulletHit<T> impact(const Bullet<T>& bullet, const BasicHit<T>& found, const Record<T>& rock,
                                       const BasicAsteroid<T>& size, T damage, const BasicRockRules<T>& rules) {
    BasicHit<T> contact = lowered<3>(found);
    if (found.started_inside && bullet.path.radius > 0) [[unlikely]]
        contact.point = lowered<3>(nearest_surface(rock.solid(), found.point).point);
    Impulse<T> impulse = impulse_of(bullet.path, contact, rock.core(), size.radius, rules);

    // Rounding the wear to the radius's precision lets `apply_hit` get the same bits, however a compiler fuses this.
    const T wear = size.radius - (size.radius - smaller(size.original_radius * damage, largest<T>));
    BasicAsteroid<T> left = shrunk(size, wear);
    return {.bullet = bullet.index,
            .bullet_id = bullet.id,
            .shooter_id = bullet.shooter_id,
            .target_id = rock.id,
            .t = contact.t,
            .point = lowered<3>(contact.point),
            .normal = lowered<3>(contact.normal),
            .direction = impulse.direction,
            .asteroid = {left.radius, left.half_extents, left.original_radius, left.original_half_extents},
            .destroyed = is_below_floor(left, rules.wear.floor),
            .push = impulse.push,
            .spin = impulse.spin,
            .ripple = {impulse.local_point, 1},
            .wear = wear,
            .floor = rules.wear.floor};
}

} // namespace thwack::detail::inline THWACK_ISA
