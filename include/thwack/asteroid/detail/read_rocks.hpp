// Reads a rock or a bullet from a game's struct.
#pragma once

#include "thwack/asteroid/asteroid.hpp"
#include "thwack/combat/detail/read_bullets.hpp"
#include "thwack/geometry/detail/motion.hpp"

namespace thwack::detail {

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

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T, HasOwnSize E>
[[nodiscard]] THWACK_INLINE T original_radius_of(const E& rock) noexcept {
    if constexpr (HasOriginalRadius<E>) {
        return static_cast<T>(rock.original_radius);
    } else {
        return static_cast<T>(rock.originalRadius);
    }
}

template <Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE BasicAsteroid<T> asteroid_of(const E& rock) noexcept {
    if constexpr (HasRockSize<E>) {
        return detail::asteroid_of<T>(rock.asteroid);
    } else if constexpr (HasOwnSize<E>) {
        const T radius = detail::radius_of<T>(rock);
        const T original = detail::original_radius_of<T>(rock);
        const Vec3<T> half = detail::half_extents_of<T>(rock);
        if constexpr (HasOriginalExtents<E>) {
            return {radius, half, original, detail::vector_from<3, T>(rock.original_half_extents)};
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

/// A bullet's flight, for the calls that meet only rocks. A game's bullet may have a `radius` that is only for
/// drawing, so it is read only under `RockRules::bullet_radius`.
template <Scalar T, GameStruct E>
[[nodiscard]] THWACK_INLINE BasicSweptSphere<T> rock_shot_of(const E& bullet, T dt,
                                                             [[maybe_unused]] bool read_radius) noexcept {
    BasicSweptSphere<T> shot = as_swept<T>(detail::shot_of<3, T>(bullet, dt));
    if constexpr (HasRadius<E>) shot.radius = read_radius ? detail::radius_of<T>(bullet) : 0;
    return shot;
}

} // namespace thwack::detail::inline THWACK_ISA
