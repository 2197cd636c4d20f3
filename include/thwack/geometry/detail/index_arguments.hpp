// Reads the arguments of an index's queries: braces, layers and filters.
#pragma once

#include "thwack/geometry/detail/narrow_phase.hpp"
#include "thwack/geometry/indexed_hit.hpp"

#include <cstddef>
#include <cstdint>

namespace thwack::detail {

/// A point that may be given as numbers in braces, or as any engine's vector.
template <int N, Scalar T>
struct AnyPoint : glm::vec<N, T, glm::defaultp> {
    using Base = glm::vec<N, T, glm::defaultp>;

    THWACK_INLINE AnyPoint() noexcept : Base(T{0}) {}

    template <std::destructible... Parts>
        requires(sizeof...(Parts) > 1 && std::constructible_from<Base, Parts...>)
    THWACK_INLINE AnyPoint(Parts... parts) noexcept : Base(parts...) {}

    template <GameStruct V>
        requires VectorLike<V> || std::convertible_to<const V&, Base>
    THWACK_INLINE AnyPoint(const V& v) noexcept : Base(read(v)) {} // NOLINT(google-explicit-constructor)

private:
    template <GameStruct V>
    THWACK_INLINE static Base read(const V& v) noexcept {
        if constexpr (N == 3 && std::convertible_to<const V&, Base>) {
            return v;
        } else {
            return detail::point_from<N, T>(v);
        }
    }
};

/// What braces stand for.
template <int N, Scalar T>
struct BracedPath {
    AnyPoint<N, T> from{}, to{};
    T radius = 0;
};

template <int N, Scalar T>
struct BracedBall {
    AnyPoint<N, T> center{};
    T radius = 0;
};

/// Stands for the mask of a query that has none, and so sees even a shape that is on no layer.
struct NoMask {};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// `Layers` or `NoMask`. An index without layers reads no mask.
template <bool HasLayers, GameStruct E>
[[nodiscard]] THWACK_INLINE constexpr auto mask_of([[maybe_unused]] const E& entity) noexcept {
    if constexpr (SweptSolid<E>) {
        return detail::mask_of<HasLayers>(entity.to);
    } else if constexpr (HasLayers && requires { requires LayerBits<std::remove_cvref_t<decltype(entity.mask)>>; }) {
        return Layers{entity.mask};
    } else {
        static_assert(!HasLayers || !HintsAtMask<E>,
                      "thwack: only a member `mask`, of up to 32 bits, is read, and this "
                      "struct has something like it; rename it, or pass a projection");
        return NoMask{};
    }
}

// clang-format off
template <Scalar T> THWACK_INLINE bool passes(const IndexData<T>& /*index*/, std::uint32_t /*slot*/, NoMask /*mask*/) noexcept { return true; }
template <Scalar T> THWACK_INLINE bool passes(const IndexData<T>& index, std::uint32_t slot, Layers layers) noexcept { return (index.records[slot].layers & layers.mask) != 0; }
// clang-format on

/// The `SlotFilter` of a query, from its `mask` if it has one, and from the game's filter, which must outlive it.
template <bool HasLayers, Scalar T, GameStruct Query, IndexFilter Accept>
[[nodiscard]] THWACK_INLINE auto slot_filter(const IndexData<T>& index, const Query& query, Accept& accept) noexcept {
    static_assert(HasLayers || !std::same_as<Accept, Layers>, "thwack: only a ShapeIndex has layers");
    const auto mask = detail::mask_of<HasLayers>(query);
    if constexpr (std::same_as<Accept, AcceptAll> && std::same_as<decltype(mask), const NoMask>) {
        return AcceptAll{};
    } else {
        return [&index, &accept, mask](std::uint32_t slot) THWACK_INLINE_LAMBDA -> bool {
            if constexpr (std::same_as<Accept, Layers>) {
                return passes(index, slot, mask) && passes(index, slot, accept);
            } else {
                return passes(index, slot, mask) && accept(std::size_t{slot});
            }
        };
    }
}

/// A path or a `Swept` solid, as a `Mover`.
template <int N, Scalar T, PathLike P>
[[nodiscard]] THWACK_INLINE auto mover_of(const P& mover) noexcept {
    if constexpr (SweptSolid<P>) {
        return detail::swept_of<N, T>(mover);
    } else {
        return detail::lifted_path<N, T>(mover);
    }
}

} // namespace thwack::detail::inline THWACK_ISA
