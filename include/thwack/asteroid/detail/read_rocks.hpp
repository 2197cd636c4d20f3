// Reads and writes the members of a game's rock.
#pragma once

#include "thwack/asteroid/asteroid.hpp"
#include "thwack/geometry/detail/read_solids.hpp"

namespace thwack::detail::inline THWACK_ISA {

// clang-format off
template <class E> concept HasOriginalRadius = requires(const E& e) { { e.original_radius } -> Number; };
template <class E> concept HasSpecOriginalRadius =
    !requires(const E& e) { e.original_radius; } && requires(const E& e) { { e.originalRadius } -> Number; };
template <class E> concept HasOwnSize = HasExtents<E> && HasRadius<E> && (HasOriginalRadius<E> || HasSpecOriginalRadius<E>);
template <class E> concept HasRockSize = HasAsteroid<E> && HasOwnSize<decltype(E::asteroid)>;
template <class E> concept HasOriginalExtents = requires(const E& e) { { e.original_half_extents } -> VectorOf<3>; };
template <class E> concept HasOriginalHxyz =
    requires(const E& e) { { e.original_hx } -> Number; { e.original_hy } -> Number; { e.original_hz } -> Number; };
template <class E> concept NamesOriginalExtents =
    requires(const E& e) { e.original_half_extents; } || requires(const E& e) { e.original_hx; };
template <class E> concept HasSpecOriginalHxyz = !NamesOriginalExtents<E> &&
    requires(const E& e) { { e.originalHx } -> Number; { e.originalHy } -> Number; { e.originalHz } -> Number; };
template <class E> concept HintsAtOriginalExtents =
    NamesOriginalExtents<E> || requires(const E& e) { e.originalHalfExtents; } || requires(const E& e) { e.originalHx; };
// clang-format on

template <Scalar T, GameStruct E>
THWACK_INLINE BasicAsteroid<T> asteroid_of(const E& rock) noexcept {
    if constexpr (HasShape<E>) {
        static_assert(never<E>, "thwack: a rock's hitbox comes from its `asteroid`, so its `shape` would be ignored; "
                                "rename that, or pass a projection");
        return {};
    } else if constexpr (HasRockSize<E>) {
        return detail::asteroid_of<T>(THWACK_MEMBER(rock, asteroid));
    } else if constexpr (HasOwnSize<E>) {
        T radius = detail::radius_of<T>(rock), original = 0;
        if constexpr (HasOriginalRadius<E>) original = static_cast<T>(rock.original_radius);
        if constexpr (HasSpecOriginalRadius<E>) original = static_cast<T>(rock.originalRadius);
        const Vec3<T> half = detail::half_extents_of<T>(rock);
        if constexpr (HasOriginalExtents<E>) {
            return {radius, half, original, detail::vector_from<3, T>(THWACK_MEMBER(rock, original_half_extents))};
        } else if constexpr (HasOriginalHxyz<E>) {
            return {radius, half, original, make_vec<T>(rock.original_hx, rock.original_hy, rock.original_hz)};
        } else if constexpr (HasSpecOriginalHxyz<E>) {
            return {radius, half, original, make_vec<T>(rock.originalHx, rock.originalHy, rock.originalHz)};
        } else {
            static_assert(!HintsAtOriginalExtents<E>, "thwack: a rock's first size must be `original_half_extents` or "
                                                      "`original_hx, original_hy, original_hz`; or pass a projection");
            return thwack::make_asteroid<T>(radius, half, original);
        }
    } else {
        static_assert(never<E>, "thwack: a rock needs a thwack::Asteroid `asteroid`, or `radius`, `original_radius` "
                                "and half extents; or pass a projection");
        return {};
    }
}

/// The size that a game's rock has now. What it does not hold of its original size is taken from `known`.
template <Scalar T, GameStruct E>
BasicAsteroid<T> current_size(const E& rock, const BasicAsteroid<T>& known) noexcept {
    if constexpr (HasAsteroid<E>) {
        return detail::current_size(rock.asteroid, known);
    } else if constexpr (HasOwnSize<E> && HintsAtOriginalExtents<E>) {
        return detail::asteroid_of<T>(rock);
    } else if constexpr (HasRadius<E> && HasExtents<E>) {
        return {detail::radius_of<T>(rock), known.half_extents, known.original_radius, known.original_half_extents};
    } else {
        static_assert(never<E>, "thwack: apply_hit needs a thwack::Asteroid, a rock that has one as `asteroid`, or one "
                                "with a `radius` and half extents");
        return {};
    }
}

/// Sets a number of the game's to a value, or adds that to it.
template <bool Adds, Number Member>
void write(Member& member, Scalar auto value) noexcept {
    static_assert(std::floating_point<Member>, "thwack: apply_hit would lose wear, push or spin in an integer "
                                               "member; make it a float, or copy from the hit yourself");
    member = Adds ? static_cast<Member>(member + static_cast<Member>(value)) : static_cast<Member>(value);
}

template <bool Adds, Scalar T>
void write(Number auto& x, Number auto& y, Number auto& z, const Vec3<T>& value) noexcept {
    detail::write<Adds>(x, value.x), detail::write<Adds>(y, value.y), detail::write<Adds>(z, value.z);
}

template <bool Adds, VectorLike Member, Scalar T>
void write(Member& v, const Vec3<T>& value) noexcept {
    Vec3<ComponentOf<Member>> parts{detail::component<0>(v), detail::component<1>(v), detail::component<2>(v)};
    detail::write<Adds>(parts.x, parts.y, parts.z, value);
    detail::assign(v, parts);
}

/// Sets each member of the size that the struct has, so that one with both `asteroid` and `half_extents` stays in step.
template <Scalar T, GameStruct E>
void write_size(E& rock, const BasicAsteroid<T>& size) noexcept {
    if constexpr (HasAsteroid<E>) detail::write_size(rock.asteroid, size);
    if constexpr (HasRadius<E>) detail::write<false>(rock.radius, size.radius);
    if constexpr (HasHalfExtents<E>) detail::write<false>(rock.half_extents, size.half_extents);
    if constexpr (HasHxyz<E>) detail::write<false>(rock.hx, rock.hy, rock.hz, size.half_extents);
}

template <Scalar T, GameStruct E>
void add_motion(E& rock, const Vec3<T>& push, const Vec3<T>& spin) noexcept {
    // Reading makes a misspelt member a compile error. Otherwise it would silently not be written.
    static_cast<void>(detail::velocity_of<3, T>(rock) + detail::spin_of<3, T>(rock));
    if constexpr (HasVelocityVector<E, 3>) detail::write<true>(rock.velocity, push);
    if constexpr (HasVxyz<E> && !HasVelocityVector<E, 3>) detail::write<true>(rock.vx, rock.vy, rock.vz, push);
    if constexpr (HasSpinVector<E>) detail::write<true>(rock.spin, spin);
    if constexpr (HasWxyz<E> && !HasSpinVector<E>) detail::write<true>(rock.wx, rock.wy, rock.wz, spin);
}

} // namespace thwack::detail::inline THWACK_ISA
