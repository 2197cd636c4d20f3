// Any engine's vectors and quaternions, recognised by their members.
#pragma once

#include "thwack/core/vector.hpp"

#include <utility>

namespace thwack::detail {

// clang-format off
template <class V> concept LowerXy = requires(const V& v) { { v.x } -> Number; { v.y } -> Number; };
template <class V> concept UpperXy = requires(const V& v) { { v.X } -> Number; { v.Y } -> Number; };
template <class V> concept HasZ = requires(const V& v) { v.z; } || requires(const V& v) { v.Z; };
template <class V> concept LowerXyz = LowerXy<V> && requires(const V& v) { { v.z } -> Number; };
template <class V> concept UpperXyz = UpperXy<V> && requires(const V& v) { { v.Z } -> Number; };
template <class V> concept LowerXyzw = LowerXyz<V> && requires(const V& v) { { v.w } -> Number; };
template <class V> concept UpperXyzw = UpperXyz<V> && requires(const V& v) { { v.W } -> Number; };
// clang-format on

} // namespace thwack::detail

namespace thwack {

/// Has `.x .y` or `.X .Y`, and perhaps more.
template <class V>
concept VectorLike = detail::LowerXy<V> || detail::UpperXy<V>;

/// Has `.x .y` or `.X .Y`, and no z.
template <class V>
concept Vector2Like = VectorLike<V> && !detail::HasZ<V>;

/// Has `.x .y .z` or `.X .Y .Z`.
template <class V>
concept Vector3Like = detail::LowerXyz<V> || detail::UpperXyz<V>;

/// Has `.x .y .z .w` or `.X .Y .Z .W`, in any order.
template <class V>
concept QuaternionLike = detail::LowerXyzw<V> || detail::UpperXyzw<V>;

} // namespace thwack

namespace thwack::detail::inline THWACK_ISA {

template <VectorLike V>
inline constexpr int dimension = QuaternionLike<V> ? 4 : (Vector3Like<V> ? 3 : 2);

/// x, y, z or w. By value, since a packed struct's members cannot be referred to.
template <int Axis, VectorLike V>
[[nodiscard]] constexpr auto component(const V& v) noexcept {
    if constexpr (LowerXy<V>) {
        if constexpr (Axis == 0) return v.x;
        if constexpr (Axis == 1) return v.y;
        if constexpr (Axis == 2) return v.z;
        if constexpr (Axis == 3) return v.w;
    } else {
        if constexpr (Axis == 0) return v.X;
        if constexpr (Axis == 1) return v.Y;
        if constexpr (Axis == 2) return v.Z;
        if constexpr (Axis == 3) return v.W;
    }
}

template <VectorLike V>
using ComponentOf = decltype(detail::component<0>(std::declval<const V&>()));

/// Copies as many components as `from` has.
template <VectorLike To, VectorLike From>
constexpr void assign(To& to, const From& from) noexcept {
    using N = ComponentOf<To>;
    if constexpr (LowerXy<To>) {
        to.x = static_cast<N>(detail::component<0>(from));
        to.y = static_cast<N>(detail::component<1>(from));
        if constexpr (dimension<From> > 2) to.z = static_cast<N>(detail::component<2>(from));
        if constexpr (dimension<From> > 3) to.w = static_cast<N>(detail::component<3>(from));
    } else {
        to.X = static_cast<N>(detail::component<0>(from));
        to.Y = static_cast<N>(detail::component<1>(from));
        if constexpr (dimension<From> > 2) to.Z = static_cast<N>(detail::component<2>(from));
        if constexpr (dimension<From> > 3) to.W = static_cast<N>(detail::component<3>(from));
    }
}

/// Two or three numbers of any types, as a glm vector.
template <Scalar T, Number... Ns>
[[nodiscard]] constexpr auto make_vec(Ns... components) noexcept {
    return glm::vec<sizeof...(Ns), T, glm::defaultp>(static_cast<T>(components)...);
}

} // namespace thwack::detail::inline THWACK_ISA

namespace thwack::inline THWACK_ISA {

/// Converts a vector or a quaternion to another type of as many components, by name: `as<Vector3>(hit.point)`.
template <VectorLike To, VectorLike From>
[[nodiscard]] constexpr To as(const From& from) noexcept {
    To to{};
    if constexpr (detail::dimension<To> == detail::dimension<From>) {
        detail::assign(to, from);
    } else {
        static_assert(detail::never<To>, "thwack: as<V>(v) keeps the number of components; xy(v) and xz(v) drop one");
    }
    return to;
}

/// The x and y of a 3D vector.
template <Vector3Like V>
[[nodiscard]] constexpr Vec2<Real<detail::ComponentOf<V>>> xy(const V& v) noexcept {
    return detail::make_vec<Real<detail::ComponentOf<V>>>(detail::component<0>(v), detail::component<1>(v));
}

/// The x and z of a 3D vector, for a game on a ground plane. Angles then turn from +x toward +z.
template <Vector3Like V>
[[nodiscard]] constexpr Vec2<Real<detail::ComponentOf<V>>> xz(const V& v) noexcept {
    return detail::make_vec<Real<detail::ComponentOf<V>>>(detail::component<0>(v), detail::component<2>(v));
}

} // namespace thwack::inline THWACK_ISA
