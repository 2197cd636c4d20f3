// Writes to the members of a game's rock. They are read and written by value, because a member of a packed struct
// cannot be bound to a reference.
#pragma once

#include "thwack/asteroid/asteroid.hpp"
#include "thwack/geometry/detail/read_shapes.hpp"

#include <concepts>
#include <type_traits>

namespace thwack::detail::inline THWACK_ISA {

template <Number Member>
struct Fractional : std::type_identity<Member> {
    static_assert(std::floating_point<Member>, "thwack: apply_hit would lose wear, push or spin in an integer member; "
                                               "make it a float, or copy from the hit yourself");
};

/// `value`, in the type of a member.
template <Number Member, Scalar T>
[[nodiscard]] Member replaced(Member /*member*/, T value) noexcept {
    return static_cast<typename Fractional<Member>::type>(value);
}

template <Vector3Like Member, Scalar T>
[[nodiscard]] Member replaced(Member member, const Vec3<T>& value) noexcept {
    detail::assign(member, Vec3<typename Fractional<ComponentOf<Member>>::type>(value));
    return member;
}

template <Number Member, Scalar T>
[[nodiscard]] Member increased(Member member, T change) noexcept {
    return static_cast<Member>(member + replaced(member, change));
}

template <Vector3Like Member, Scalar T>
[[nodiscard]] Member increased(Member member, const Vec3<T>& change) noexcept {
    return detail::replaced(member, Vec3d(increased(detail::component<0>(member), change.x),
                                          increased(detail::component<1>(member), change.y),
                                          increased(detail::component<2>(member), change.z)));
}

/// Sets each member of the size that the struct has, so that one with both `asteroid` and `half_extents` stays in step.
template <Scalar T, GameStruct E>
void write_size(E& rock, const BasicAsteroid<T>& size) noexcept {
    if constexpr (HasAsteroid<E>) detail::write_size(rock.asteroid, size);
    if constexpr (HasRadius<E>) rock.radius = replaced(rock.radius, size.radius);
    if constexpr (HasHalfExtents<E>) rock.half_extents = detail::replaced(rock.half_extents, size.half_extents);
    if constexpr (HasHxyz<E>) {
        rock.hx = replaced(rock.hx, size.half_extents.x);
        rock.hy = replaced(rock.hy, size.half_extents.y);
        rock.hz = replaced(rock.hz, size.half_extents.z);
    }
}

template <Scalar T, GameStruct E>
void add_motion(E& rock, const Vec3<T>& push, const Vec3<T>& spin) noexcept {
    if constexpr (HasVelocityVector<E, 3>) {
        rock.velocity = detail::increased(rock.velocity, push);
    } else if constexpr (HasVxyz<E>) {
        rock.vx = increased(rock.vx, push.x);
        rock.vy = increased(rock.vy, push.y);
        rock.vz = increased(rock.vz, push.z);
    }
    if constexpr (HasSpinVector<E>) {
        rock.spin = detail::increased(rock.spin, spin);
    } else if constexpr (HasWxyz<E>) {
        rock.wx = increased(rock.wx, spin.x);
        rock.wy = increased(rock.wy, spin.y);
        rock.wz = increased(rock.wz, spin.z);
    }
}

} // namespace thwack::detail::inline THWACK_ISA
