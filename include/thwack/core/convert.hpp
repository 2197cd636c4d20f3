// Recognises any engine's vectors and quaternions by their data members or their getters, and reads and makes them.
#pragma once

#include "thwack/core/vector.hpp"

namespace thwack {
namespace detail {

// clang-format off
template <class V> concept LowerXy = requires(const V& v) { { v.x } -> Number; { v.y } -> Number; };
template <class V> concept UpperXy = requires(const V& v) { { v.X } -> Number; { v.Y } -> Number; };
template <class V> concept HasZ = requires(const V& v) { v.z; } || requires(const V& v) { v.Z; };
template <class V> concept LowerXyz = LowerXy<V> && requires(const V& v) { { v.z } -> Number; };
template <class V> concept UpperXyz = UpperXy<V> && requires(const V& v) { { v.Z } -> Number; };
template <class V> concept LowerXyzw = LowerXyz<V> && requires(const V& v) { { v.w } -> Number; };
template <class V> concept UpperXyzw = UpperXyz<V> && requires(const V& v) { { v.W } -> Number; };
template <class V> concept DataXy = LowerXy<V> || UpperXy<V>;

template <class V> concept GetsXy = requires(const V& v) { { v.x() } -> Number; { v.y() } -> Number; };
template <class V> concept GetsZ = requires(const V& v) { { v.z() } -> Number; };
template <class V> concept GetsW = requires(const V& v) { { v.w() } -> Number; };
template <class V> concept GetsScalar = requires(const V& v) { { v.scalar() } -> Number; }; // Qt's name for w.
template <class V> concept GetsUpperXy = requires(const V& v) { { v.GetX() } -> Number; { v.GetY() } -> Number; };
template <class V> concept GetsUpperZ = requires(const V& v) { { v.GetZ() } -> Number; };
template <class V> concept GetsUpperW = requires(const V& v) { { v.GetW() } -> Number; };
// clang-format on

/// How many components a type's getters give; 0 if it has none, or has data members to read instead.
template <class V>
consteval int count_getters() noexcept {
    if constexpr (DataXy<V> || !(GetsXy<V> || GetsUpperXy<V>)) {
        return 0;
    } else if constexpr (requires { V::SizeAtCompileTime; }) {
        // Eigen declares all four getters and every constructor, whatever the size.
        constexpr int size = V::SizeAtCompileTime;
        return size >= 2 && size <= 4 ? size : 0;
    } else if constexpr (!(GetsXy<V> ? GetsZ<V> : GetsUpperZ<V>)) {
        return 2;
    } else {
        // Bullet's 3D vector has a w(), which is padding. Its constructor tells it from a quaternion.
        const bool is_padded = requires { V(0.F, 0.F, 0.F); } && !requires { V(0.F, 0.F, 0.F, 0.F); };
        return (GetsXy<V> ? GetsW<V> || GetsScalar<V> : GetsUpperW<V>) && !is_padded ? 4 : 3;
    }
}

template <class V, int AtLeast>
concept HasGetters = detail::count_getters<std::remove_cvref_t<V>>() >= AtLeast;

} // namespace detail

/// Has `.x .y`, `.X .Y`, `x() y()` or `GetX() GetY()`, and perhaps more.
template <class V>
concept VectorLike = detail::DataXy<V> || detail::HasGetters<V, 2>;

/// A `VectorLike` with no z.
template <class V>
concept Vector2Like = VectorLike<V> && !detail::HasZ<V> && !detail::HasGetters<V, 3>;

/// A `VectorLike` with a z.
template <class V>
concept Vector3Like = detail::LowerXyz<V> || detail::UpperXyz<V> || detail::HasGetters<V, 3>;

/// A `VectorLike` with a z and a w, in any order.
template <class V>
concept QuaternionLike = detail::LowerXyzw<V> || detail::UpperXyzw<V> || detail::HasGetters<V, 4>;

namespace detail::inline THWACK_ISA {

template <VectorLike V>
inline constexpr int dimension = QuaternionLike<V> ? 4 : (Vector3Like<V> ? 3 : 2);

/// x, y, z or w.
template <int Axis, VectorLike V>
// NOLINTNEXTLINE(readability-function-cognitive-complexity): it is a table.
constexpr auto component(const V& v) noexcept {
    if constexpr (LowerXy<V>) {
        if constexpr (Axis == 0) return v.x;
        if constexpr (Axis == 1) return v.y;
        if constexpr (Axis == 2) return v.z;
        if constexpr (Axis == 3) return v.w;
    } else if constexpr (UpperXy<V>) {
        if constexpr (Axis == 0) return v.X;
        if constexpr (Axis == 1) return v.Y;
        if constexpr (Axis == 2) return v.Z;
        if constexpr (Axis == 3) return v.W;
    } else if constexpr (GetsXy<V>) {
        if constexpr (Axis == 0) return v.x();
        if constexpr (Axis == 1) return v.y();
        if constexpr (Axis == 2) return v.z();
        if constexpr (Axis == 3 && GetsW<V>) return v.w();
        if constexpr (Axis == 3 && !GetsW<V>) return v.scalar();
    } else {
        if constexpr (Axis == 0) return v.GetX();
        if constexpr (Axis == 1) return v.GetY();
        if constexpr (Axis == 2) return v.GetZ();
        if constexpr (Axis == 3) return v.GetW();
    }
}

template <VectorLike V>
using ComponentOf = decltype(detail::component<0>(std::declval<const V&>()));

/// A type with getters, made by its constructor from a vector of as many components.
template <VectorLike To>
constexpr To construct(const VectorLike auto& from) noexcept {
    using N = ComponentOf<To>;
    const auto x = static_cast<N>(detail::component<0>(from)), y = static_cast<N>(detail::component<1>(from));
    if constexpr (dimension<To> == 2) {
        return To(x, y);
    } else if constexpr (dimension<To> == 3) {
        return To(x, y, static_cast<N>(detail::component<2>(from)));
    } else {
        const auto z = static_cast<N>(detail::component<2>(from)), w = static_cast<N>(detail::component<3>(from));
        // Eigen and Qt take w first, and Bullet and Jolt take it last. The optimiser folds this trial away.
        const bool w_is_first = detail::component<3>(To(N{1}, N{0}, N{0}, N{0})) > 0;
        return w_is_first ? To(w, x, y, z) : To(x, y, z, w);
    }
}

/// Copies as many components as `from` has.
template <VectorLike To, VectorLike From>
constexpr void assign(To& to, const From& from) noexcept {
    using N = ComponentOf<To>;
    if constexpr (LowerXy<To>) {
        to.x = static_cast<N>(detail::component<0>(from));
        to.y = static_cast<N>(detail::component<1>(from));
        if constexpr (dimension<From> > 2) to.z = static_cast<N>(detail::component<2>(from));
        if constexpr (dimension<From> > 3) to.w = static_cast<N>(detail::component<3>(from));
    } else if constexpr (UpperXy<To>) {
        to.X = static_cast<N>(detail::component<0>(from));
        to.Y = static_cast<N>(detail::component<1>(from));
        if constexpr (dimension<From> > 2) to.Z = static_cast<N>(detail::component<2>(from));
        if constexpr (dimension<From> > 3) to.W = static_cast<N>(detail::component<3>(from));
    } else if constexpr (dimension<To> == dimension<From>) {
        to = detail::construct<To>(from);
    } else {
        struct {
            N x, y, z, w;
        } all{0, 0, detail::component<2>(to), detail::component<dimension<To> - 1>(to)};
        detail::assign(all, from);
        to = detail::construct<To>(all);
    }
}

/// Two or three numbers of any types, as a glm vector.
template <Scalar T, Number... Ns>
constexpr auto make_vec(Ns... components) noexcept {
    return glm::vec<sizeof...(Ns), T, glm::defaultp>(static_cast<T>(components)...);
}

} // namespace detail::inline THWACK_ISA

/// Converts a vector or a quaternion to another type of as many components, by name: `as<Vector3>(hit.point)`.
/// A type with getters is made by its constructor.
template <VectorLike To, VectorLike From>
[[nodiscard]] THWACK_API constexpr To as(const From& from) noexcept {
    if constexpr (detail::dimension<To> != detail::dimension<From>) {
        static_assert(detail::never<To>, "thwack: as<V>(v) keeps the number of components; xy(v) and xz(v) drop one");
        return {};
    } else if constexpr (detail::DataXy<To>) {
        To to{};
        detail::assign(to, from);
        return to;
    } else {
        return detail::construct<To>(from);
    }
}

/// The x and y of a 3D vector.
template <Vector3Like V>
[[nodiscard]] THWACK_API constexpr Vec2<Real<detail::ComponentOf<V>>> xy(const V& v) noexcept {
    return detail::make_vec<Real<detail::ComponentOf<V>>>(detail::component<0>(v), detail::component<1>(v));
}

/// The x and z of a 3D vector, for a game on a ground plane. Angles then turn from +x toward +z.
template <Vector3Like V>
[[nodiscard]] THWACK_API constexpr Vec2<Real<detail::ComponentOf<V>>> xz(const V& v) noexcept {
    return detail::make_vec<Real<detail::ComponentOf<V>>>(detail::component<0>(v), detail::component<2>(v));
}

} // namespace thwack
