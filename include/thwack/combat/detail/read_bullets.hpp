// Reads a bullet from a game's struct.
#pragma once

#include "thwack/geometry/detail/read_solids.hpp"

#include <cstddef>
#include <cstdint>

namespace thwack::detail {

/// A copy of what a pass needs of a bullet, since a callback may change the game's own.
template <Scalar T>
struct Bullet {
    BasicSweptSphere<T> path;
    T dt;
    std::size_t place;
    std::uint64_t id, shooter_id;
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// The segment that a bullet flew in the tick. An invalid velocity gives an invalid segment.
template <int N, Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE BasicSegment<T> shot_of(const E& bullet, [[maybe_unused]] T dt) noexcept {
    if constexpr (PathLike<E>) {
        return {detail::lifted_point<N, T>(bullet.from), detail::lifted_point<N, T>(bullet.to)};
    } else if constexpr (HasVelocity<E, N>) {
        const Vec3<T> position = detail::lifted_point<N, T>(detail::position_member(bullet));
        return {position - detail::lifted_point<N, T>(detail::velocity_of<N, T>(bullet)) * dt, position};
    } else {
        static_assert(never<E>, "thwack: a bullet needs `from` and `to`, or a position and a `velocity`; "
                                "or pass a projection");
        return {};
    }
}

/// The same, with the bullet's `radius` if it has one.
template <int N, Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE BasicSweptSphere<T> wide_shot_of(const E& bullet, T dt) noexcept {
    BasicSweptSphere<T> shot = as_swept<T>(detail::shot_of<N, T>(bullet, dt));
    shot.radius = detail::radius_or_zero<T>(bullet);
    return shot;
}

template <Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE Bullet<T> bullet_of(const E& bullet, const BasicSweptSphere<T>& path, T dt,
                                                std::size_t place) noexcept {
    return {{path.from, path.to, path.radius}, dt, place, detail::id_of(bullet), detail::shooter_id_of(bullet)};
}

} // namespace thwack::detail::inline THWACK_ISA
