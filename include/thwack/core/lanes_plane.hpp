// Lanes of 2D vectors.
#pragma once

#include "thwack/core/lanes.hpp"
#include "thwack/core/vector.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <utility>

namespace thwack::detail::inline THWACK_ISA {

/// A 2D vector in each lane.
template <Scalar T>
struct PlaneLanes {
    Lanes<T> x, y;

    template <Scalar From>
    [[nodiscard]] static PlaneLanes all(const Vec2<From>& v) noexcept {
        return {Lanes<T>::all(static_cast<T>(v.x)), Lanes<T>::all(static_cast<T>(v.y))};
    }

    /// Lane i is `vector(i)`.
    template <std::invocable<std::size_t> F>
    [[nodiscard]] THWACK_INLINE static PlaneLanes each(F vector) noexcept {
        return each(vector, std::make_index_sequence<Lanes<T>::width>{});
    }

    template <std::invocable<std::size_t> F, std::size_t... I>
    [[nodiscard]] THWACK_INLINE static PlaneLanes each(F vector, std::index_sequence<I...> /*lanes*/) noexcept {
        if constexpr (requires { &Native<T>::unzip; }) {
            PlaneLanes lanes{};
            Native<T>::unzip(lanes.x.values, lanes.y.values,
                             std::bit_cast<double>(std::array{vector(I).x, vector(I).y})...);
            return lanes;
        } else {
            return {{Native<T>::of(vector(I).x...)}, {Native<T>::of(vector(I).y...)}};
        }
    }

    friend PlaneLanes operator-(const PlaneLanes& a, const PlaneLanes& b) noexcept { return {a.x - b.x, a.y - b.y}; }
};

template <Scalar T>
[[nodiscard]] THWACK_INLINE Lanes<T> dot(const PlaneLanes<T>& a, const PlaneLanes<T>& b) noexcept {
    return a.x * b.x + a.y * b.y;
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE Lanes<T> cross(const PlaneLanes<T>& a, const PlaneLanes<T>& b) noexcept {
    return a.x * b.y - a.y * b.x;
}

} // namespace thwack::detail::inline THWACK_ISA
