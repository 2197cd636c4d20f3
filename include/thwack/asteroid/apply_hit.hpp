// Writes a hit to a game's own rock.
#pragma once

#include "thwack/asteroid/bullet_hit.hpp"
#include "thwack/core/elements.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Sets each member of the size that the struct has, so that one with both `asteroid` and `half_extents` stays in step.
template <Scalar T, Entity E>
void write_size(E& rock, const BasicAsteroid<T>& size) noexcept {
    if constexpr (HasAsteroid<E>) write_size(rock.asteroid, size);
    if constexpr (HasRadius<E>) detail::assign(rock.radius, size.radius);
    if constexpr (HasHalfExtents<E>) detail::assign(rock.half_extents, size.half_extents);
    if constexpr (HasHxyz<E>) {
        detail::assign(rock.hx, size.half_extents.x);
        detail::assign(rock.hy, size.half_extents.y);
        detail::assign(rock.hz, size.half_extents.z);
    }
}

template <Scalar T, Number X, Number Y, Number Z>
void add_to(X& x, Y& y, Z& z, const Vec3<T>& change) noexcept {
    x += static_cast<X>(change.x);
    y += static_cast<Y>(change.y);
    z += static_cast<Z>(change.z);
}

template <Scalar T, Vector3Like V>
void add_to(V& v, const Vec3<T>& change) noexcept {
    add_to(component<0>(v), component<1>(v), component<2>(v), change);
}

template <class E>
concept RockHandle = Entity<E> || Indirect<E>;

} // namespace thwack::detail::inline THWACK_ISA

namespace thwack::inline THWACK_ISA {

/// Gives a rock, or a pointer to one, its new size. Where it has the members, this also adds the push to `velocity`
/// and the spin to `spin`, and clears `alive` if the hit destroyed it.
template <Scalar T, detail::RockHandle E>
void apply_hit(const BasicBulletHit<T>& hit, E& rock) noexcept {
    if constexpr (detail::Indirect<E> || detail::ReferenceWrapper<E>) {
        if (!detail::is_null(rock)) apply_hit(hit, detail::referent(rock));
    } else {
        static_assert(detail::HasAsteroid<E> || detail::HasExtents<E>,
                      "thwack: apply_hit needs a rock with `asteroid` or half extents; or copy hit.asteroid yourself");
        // The readers refuse a near miss of a name, which would otherwise go unwritten in silence.
        static_cast<void>(detail::is_alive(rock));
        static_cast<void>(detail::motion_of<T>(rock));

        detail::write_size(rock, hit.asteroid);
        if constexpr (detail::HasVelocityVector<E, 3>) {
            detail::add_to(rock.velocity, hit.push);
        } else if constexpr (detail::HasVxyz<E>) {
            detail::add_to(rock.vx, rock.vy, rock.vz, hit.push);
        }
        if constexpr (detail::HasSpinVector<E>) {
            detail::add_to(rock.spin, hit.spin);
        } else if constexpr (detail::HasWxyz<E>) {
            detail::add_to(rock.wx, rock.wy, rock.wz, hit.spin);
        }
        if constexpr (detail::HasAlive<E>) {
            if (hit.destroyed) rock.alive = false;
        }
    }
}

} // namespace thwack::inline THWACK_ISA
