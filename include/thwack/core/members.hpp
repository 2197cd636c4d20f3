// Reads a game's struct by its members' names. A member that cannot be read gives one short compile error.
//
// Each reader returns a value even when it fails, so that the static_assert is the only error.
#pragma once

#include "thwack/core/convert.hpp"
#include "thwack/core/id.hpp"

/// The error for a member that has the wrong type, or a name like the one that is read.
#define THWACK_ONLY(member)                                                                                            \
    "thwack: only " member " is read, and this struct has something like it; rename it, or pass a projection"

/// Whether `E` has a data member or a getter of this name.
#define THWACK_HAS(name) (requires(E& e) { e.name; } || requires(E& e) { e.name(); })

/// `THWACK_HAS`, with any of the prefixes and suffixes that coding styles put on a member's name.
#define THWACK_HAS_MARKED(name) (THWACK_HAS(name) || THWACK_HAS(m_##name) || THWACK_HAS(_##name) || THWACK_HAS(name##_))
#define THWACK_HAS_WORD(lower, Upper)                                                                                  \
    (THWACK_HAS_MARKED(lower) || THWACK_HAS(Upper) || THWACK_HAS(m_##Upper) || THWACK_HAS(m##Upper) ||                 \
     THWACK_HAS(b##Upper))
#define THWACK_HAS_WORDS(snake, camel, Pascal) (THWACK_HAS_MARKED(snake) || THWACK_HAS_WORD(camel, Pascal))

namespace thwack {

/// Any struct, class or union. A call checks each member where it reads it, so one error names any that is missing.
template <class E>
concept GameStruct = std::is_class_v<E> || std::is_union_v<E>;

/// A struct with `from` and `to`.
template <class E>
concept PathLike = GameStruct<E> && requires(const E& e) { e.from; } && requires(const E& e) { e.to; };

/// An integer or an enum of up to 32 bits, with a bit for each collision layer.
template <class V>
concept LayerBits = ((std::integral<V> && !std::same_as<V, bool>) || std::is_enum_v<V>) && sizeof(V) <= 4;

namespace detail::inline THWACK_ISA {

inline constexpr std::uint32_t all_layers = ~0U;

// clang-format off
template <class V> concept BitsMember = LayerBits<std::remove_cvref_t<V>>;
template <class V> concept Flag = std::integral<std::remove_cvref_t<V>>;
template <class V> concept IdMember = IdLike<std::remove_cvref_t<V>> || std::derived_from<std::remove_cvref_t<V>, RequiredId>;
template <class V> concept QuaternionMember = QuaternionLike<std::remove_cvref_t<V>>;
template <class V, int N> concept VectorOf =
    (N == 2 ? Vector2Like<std::remove_cvref_t<V>> : Vector3Like<std::remove_cvref_t<V>>);

// An optional member with the wrong type, or with a similar name, is a compile error. Otherwise it would be ignored.
template <class E> concept HintsAtAlive = THWACK_HAS_WORD(alive, Alive) || THWACK_HAS_WORDS(is_alive, isAlive, IsAlive) ||
    THWACK_HAS_WORD(dead, Dead) || THWACK_HAS_WORDS(is_dead, isDead, IsDead) ||
    THWACK_HAS_WORD(destroyed, Destroyed) || THWACK_HAS_WORDS(is_destroyed, isDestroyed, IsDestroyed);
template <class E> concept HintsAtDying = THWACK_HAS_WORD(dying, Dying) || THWACK_HAS_WORDS(is_dying, isDying, IsDying);
template <class E> concept HintsAtLagFrozen = THWACK_HAS_WORDS(lag_frozen, lagFrozen, LagFrozen) ||
    THWACK_HAS_WORDS(is_lag_frozen, isLagFrozen, IsLagFrozen);
template <class E> concept HintsAtSpawnAge = THWACK_HAS_WORDS(spawn_age, spawnAge, SpawnAge) ||
    THWACK_HAS_WORDS(spawn_t, spawnT, SpawnT);
template <class E> concept HintsAtId = THWACK_HAS_WORD(id, Id) || THWACK_HAS(ID) ||
    THWACK_HAS_WORDS(entity_id, entityId, EntityId);
template <class E> concept HintsAtShooterId = THWACK_HAS_WORDS(shooter_id, shooterId, ShooterId) ||
    THWACK_HAS(shooterID) || THWACK_HAS_WORD(shooter, Shooter);
template <class E> concept HintsAtOwner = THWACK_HAS_WORD(owner, Owner) || THWACK_HAS_WORDS(owner_id, ownerId, OwnerId) ||
    THWACK_HAS_WORD(instigator, Instigator);
template <class E> concept HintsAtPreviousPosition = THWACK_HAS_WORDS(previous_position, previousPosition, PreviousPosition) ||
    THWACK_HAS_WORDS(prev_position, prevPosition, PrevPosition) || THWACK_HAS_WORDS(prev_pos, prevPos, PrevPos) ||
    THWACK_HAS_WORDS(last_position, lastPosition, LastPosition) || THWACK_HAS_WORDS(old_position, oldPosition, OldPosition);
template <class E> concept HintsAtHeight = THWACK_HAS_WORD(height, Height) || THWACK_HAS_WORDS(half_height, halfHeight, HalfHeight);
template <class E> concept HintsAtVelocity = THWACK_HAS_WORD(velocity, Velocity) || THWACK_HAS_WORD(vel, Vel) ||
    THWACK_HAS_WORDS(linear_velocity, linearVelocity, LinearVelocity) || THWACK_HAS(vx);
template <class E> concept HintsAtSpin = THWACK_HAS_WORD(spin, Spin) || THWACK_HAS_WORDS(ang_vel, angVel, AngVel) ||
    THWACK_HAS_WORDS(angular_velocity, angularVelocity, AngularVelocity) || THWACK_HAS(wx);
template <class E> concept HintsAtHalfExtents = THWACK_HAS_WORDS(half_extents, halfExtents, HalfExtents) ||
    THWACK_HAS_WORDS(half_extent, halfExtent, HalfExtent) || THWACK_HAS_WORDS(half_size, halfSize, HalfSize) ||
    THWACK_HAS_WORDS(half_width, halfWidth, HalfWidth) || THWACK_HAS_WORD(extents, Extents) ||
    THWACK_HAS_WORD(extent, Extent) || THWACK_HAS(half) || THWACK_HAS(halfextents) || THWACK_HAS(hx);
template <class E> concept HintsAtRadius = THWACK_HAS_WORD(radius, Radius);
template <class E> concept HintsAtAngle = THWACK_HAS_WORD(angle, Angle) || THWACK_HAS_WORD(rotation, Rotation) ||
    THWACK_HAS_WORD(orientation, Orientation);
template <class E> concept HintsAtLayers = THWACK_HAS_WORD(layers, Layers) || THWACK_HAS_WORD(layer, Layer) ||
    THWACK_HAS_WORDS(collision_layer, collisionLayer, CollisionLayer);
template <class E> concept HintsAtMask = THWACK_HAS_WORD(mask, Mask) || THWACK_HAS_WORDS(layer_mask, layerMask, LayerMask) ||
    THWACK_HAS_WORDS(collision_mask, collisionMask, CollisionMask);

template <class E> concept NamesPosition = THWACK_HAS(position);
template <class E> concept NamesOrientation = THWACK_HAS(orientation);
template <class E> concept NamesShooterId = THWACK_HAS(shooter_id);

template <class E> concept HasAlive = requires(const E& e) { { e.alive } -> Flag; };
template <class E> concept HasDying = requires(const E& e) { { e.dying } -> Flag; };
template <class E> concept HasLagFrozen = requires(const E& e) { { e.lag_frozen } -> Flag; };
template <class E> concept HasRadius = requires(const E& e) { { e.radius } -> Number; };
template <class E> concept HasAngle = requires(const E& e) { { e.angle } -> Number; };
template <class E> concept HasId = requires(const E& e) { { e.id } -> IdMember; };
template <class E> concept HasSpawnAge = requires(const E& e) { { e.spawn_age } -> Number; };
template <class E, int N> concept HasVelocityVector = requires(const E& e) { { e.velocity } -> VectorOf<N>; };
template <class E> concept HasVxy = requires(const E& e) { { e.vx } -> Number; { e.vy } -> Number; };
template <class E> concept HasVxyz = HasVxy<E> && requires(const E& e) { { e.vz } -> Number; };
template <class E> concept HasSpinVector = requires(const E& e) { { e.spin } -> VectorOf<3>; };
template <class E> concept HasSpinNumber = requires(const E& e) { { e.spin } -> Number; };
template <class E> concept HasWxyz = requires(const E& e) { { e.wx } -> Number; { e.wy } -> Number; { e.wz } -> Number; };
template <class E> concept HasQuaternion = requires(const E& e) { { e.orientation } -> QuaternionMember; };
template <class E> concept HasRotation = !NamesOrientation<E> && requires(const E& e) { { e.rotation } -> QuaternionMember; };
template <class E> concept HasQxyzw =
    requires(const E& e) { { e.qx } -> Number; { e.qy } -> Number; { e.qz } -> Number; { e.qw } -> Number; };

template <class E> concept HasPreviousPosition = requires(const E& e) { e.previous_position; };
template <class E> concept HasShooterId = requires(const E& e) { { e.shooter_id } -> IdMember; };
template <class E> concept HasLayers = requires(const E& e) { { e.layers } -> BitsMember; };
template <class E> concept HasMask = requires(const E& e) { { e.mask } -> BitsMember; };
template <class E, int N> concept HasVelocity = HasVelocityVector<E, N> || (N == 3 ? HasVxyz<E> : HasVxy<E> && !HasVxyz<E>);
// clang-format on

/// A reference to a member, or a copy if its struct is packed, since that reference would be misaligned.
template <class E, class Member, class V = std::remove_cvref_t<Member>>
using View = std::conditional_t<(alignof(E) < alignof(V)) && std::is_trivially_copy_constructible_v<V>, V, const V&>;

#define THWACK_MEMBER(entity, name) static_cast<View<decltype(entity), decltype((entity).name)>>((entity).name)

/// The member that holds the position, or the struct itself where it has x and y of its own.
template <GameStruct E>
constexpr decltype(auto) position_member(const E& entity) noexcept {
    if constexpr (requires { entity.position; }) {
        return THWACK_MEMBER(entity, position);
    } else if constexpr (!NamesPosition<E> && requires { entity.center; }) {
        return THWACK_MEMBER(entity, center);
    } else {
        return entity;
    }
}

/// The precision of a vector's components; float for anything else.
template <class V, class Plain = std::remove_cvref_t<V>>
using PrecisionOf = Real<ComponentOf<std::conditional_t<VectorLike<Plain>, Plain, Vec2<float>>>>;

/// The precision of a struct's position: double if that is, and otherwise float.
template <GameStruct E>
using PositionPrecision = PrecisionOf<decltype(detail::position_member(std::declval<const E&>()))>;

/// The first `N` components of a vector.
template <int N, Scalar T, VectorOf<N> V>
constexpr VecN<N, T> vector_from(const V& v) noexcept {
    if constexpr (N == 2) return make_vec<T>(detail::component<0>(v), detail::component<1>(v));
    if constexpr (N == 3) return make_vec<T>(detail::component<0>(v), detail::component<1>(v), detail::component<2>(v));
}

/// Reads a position. Narrowing one from double to float would move it, so that does not compile.
template <int N, Scalar T, std::destructible V>
constexpr VecN<N, T> point_from(const V& v) noexcept {
    if constexpr (N == 2 && Vector3Like<V>) {
        static_assert(never<V>, "thwack: this call is 2D; flatten the position with thwack::xy or thwack::xz");
        return {};
    } else if constexpr (!VectorOf<V, N>) {
        static_assert(never<V>, "thwack: the struct needs `position`, `center` or `x, y` (and `z` in 3D); "
                                "or pass a projection");
        return {};
    } else {
        static_assert(sizeof(PrecisionOf<V>) <= sizeof(T),
                      "thwack: double positions need a double call: BasicBoxIndex<double>, "
                      "BasicRockIndex<double>, BasicWedge<double> or fire<double>");
        return detail::vector_from<N, T>(v);
    }
}

template <int N, Scalar T>
constexpr VecN<N, T> position_of(const GameStruct auto& entity) noexcept {
    return detail::point_from<N, T>(detail::position_member(entity));
}

template <Scalar T, GameStruct E>
constexpr Quat<T> orientation_of(const E& entity) noexcept {
    if constexpr (HasQuaternion<E>) {
        return thwack::as<Quat<T>>(THWACK_MEMBER(entity, orientation));
    } else if constexpr (HasQxyzw<E>) {
        const Vec3<T> axis = make_vec<T>(entity.qx, entity.qy, entity.qz);
        return make_quat(axis.x, axis.y, axis.z, static_cast<T>(entity.qw));
    } else if constexpr (HasRotation<E>) {
        return thwack::as<Quat<T>>(THWACK_MEMBER(entity, rotation));
    } else {
        static_assert(never<E>, "thwack: the struct needs a quaternion `orientation` or `rotation`, or "
                                "`qx, qy, qz, qw`; or pass a projection");
        return {};
    }
}

template <Scalar T, GameStruct E>
constexpr T radius_of([[maybe_unused]] const E& entity) noexcept {
    static_assert(HasRadius<E>,
                  "thwack: the struct needs a number `radius`, or if it is a box `half_extents`; or pass a projection");
    T radius = 0;
    if constexpr (HasRadius<E>) radius = static_cast<T>(entity.radius);
    return radius;
}

/// Zero where there is none.
template <int N, Scalar T, GameStruct E>
constexpr VecN<N, T> velocity_of(const E& entity) noexcept {
    if constexpr (HasVelocityVector<E, N>) {
        return detail::vector_from<N, T>(THWACK_MEMBER(entity, velocity));
    } else if constexpr (HasVelocity<E, N> && N == 3) {
        return make_vec<T>(entity.vx, entity.vy, entity.vz);
    } else if constexpr (HasVelocity<E, N>) {
        return make_vec<T>(entity.vx, entity.vy);
    } else {
        static_assert(!HintsAtVelocity<E>, "thwack: a velocity must be `velocity` or `vx, vy` (and `vz` in 3D), with "
                                           "as many components as the position; or pass a projection");
        return VecN<N, T>(T{0});
    }
}

/// How far it moved in the last `dt` seconds: from its `previous_position` if it has one, and else along its velocity.
template <int N, Scalar T, GameStruct E>
constexpr VecN<N, T> travel_of(const E& entity, [[maybe_unused]] T dt) noexcept {
    if constexpr (HasPreviousPosition<E>) {
        return detail::position_of<N, T>(entity) - detail::point_from<N, T>(THWACK_MEMBER(entity, previous_position));
    } else {
        static_assert(HintsAtVelocity<E> || !HintsAtPreviousPosition<E>, THWACK_ONLY("`previous_position`"));
        return detail::velocity_of<N, T>(entity) * dt;
    }
}

/// Radians a second about the world's axes, of which the plane has only z. Zero where there is none.
template <int N, Scalar T, GameStruct E>
constexpr Vec3<T> spin_of(const E& entity) noexcept {
    if constexpr (N == 3 && HasSpinVector<E>) {
        return detail::vector_from<3, T>(THWACK_MEMBER(entity, spin));
    } else if constexpr (N == 3 && HasWxyz<E>) {
        return make_vec<T>(entity.wx, entity.wy, entity.wz);
    } else if constexpr (N == 2 && HasSpinNumber<E>) {
        return make_vec<T>(0, 0, entity.spin);
    } else {
        static_assert(!HintsAtSpin<E>, "thwack: a spin must be a 3D vector `spin`, or `wx, wy, wz`, or in 2D a number "
                                       "`spin`; or pass a projection");
        return Vec3<T>(T{0});
    }
}

/// Defines a function that gives an optional member as a `Type`, or `absent` where the struct has none.
#define THWACK_OPTIONAL(reader, Type, Name, member, absent, what)                                                      \
    template <GameStruct E>                                                                                            \
    constexpr Type reader([[maybe_unused]] const E& entity) noexcept {                                                 \
        static_assert(Has##Name<E> || !HintsAt##Name<E>, THWACK_ONLY(what));                                           \
        Type value = absent;                                                                                           \
        if constexpr (Has##Name<E>) value = static_cast<Type>(entity.member);                                          \
        return value;                                                                                                  \
    }

THWACK_OPTIONAL(id_of, RequiredId, Id, id, no_id, "a member `id` that is an integer, an enum or a pointer")
THWACK_OPTIONAL(layers_of, std::uint32_t, Layers, layers, all_layers, "a member `layers`, of up to 32 bits,")
THWACK_OPTIONAL(layer_mask_of, std::uint32_t, Mask, mask, all_layers, "a member `mask`, of up to 32 bits,")
THWACK_OPTIONAL(is_alive, bool, Alive, alive, true, "a bool member `alive`")
THWACK_OPTIONAL(is_dying, bool, Dying, dying, false, "a bool member `dying`")
THWACK_OPTIONAL(is_lag_frozen, bool, LagFrozen, lag_frozen, false, "a bool member `lag_frozen`")
THWACK_OPTIONAL(radius_or_zero, double, Radius, radius, 0, "a number `radius`")
THWACK_OPTIONAL(angle_of, double, Angle, angle, 0, "a number `angle`, in radians,")
THWACK_OPTIONAL(spawn_age_of, double, SpawnAge, spawn_age, largest<double>, "a number `spawn_age`, in seconds,")

/// `no_id` where there is none. The `owner` of a shot or a sword is surely its shooter; another solid's need not be.
template <bool IsShot = true, GameStruct E>
constexpr std::uint64_t shooter_id_of(const E& entity) noexcept {
    if constexpr (HasShooterId<E>) {
        return RequiredId(entity.shooter_id);
    } else if constexpr (!NamesShooterId<E> && requires { requires IdMember<decltype(entity.shooterId)>; }) {
        return RequiredId(entity.shooterId);
    } else {
        static_assert(IsShot ? !HintsAtShooterId<E> && !HintsAtOwner<E> : !NamesShooterId<E>,
                      "thwack: a shooter must be a member `shooter_id` or `shooterId`: an integer, "
                      "an enum or a pointer; or pass a projection");
        return no_id;
    }
}

} // namespace detail::inline THWACK_ISA
} // namespace thwack

#undef THWACK_OPTIONAL
#undef THWACK_HAS
#undef THWACK_HAS_MARKED
#undef THWACK_HAS_WORD
#undef THWACK_HAS_WORDS
