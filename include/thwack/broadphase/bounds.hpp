// What every structure of the broad phase shares: the bounds that it is given, its range, and its tolerances.
#pragma once

#include "thwack/core/validity.hpp"

#include <vector>

namespace thwack::detail::inline THWACK_ISA {

/// Buckets, nodes and batches have 24 bits for a proxy.
inline constexpr std::size_t max_proxies = std::size_t{1} << 24U;

/// The largest coordinate of a query that is tested in float. Bounds are clamped to twice this, and a query's radius to
/// eight times, so that no product in a test overflows.
inline constexpr double max_coordinate = 1e18;

/// A length whose square is still a normal float. Adding it to a reach covers any underflow.
inline constexpr float least_length = 1e-18F;

// Each test grows its query by more than its rounding error, so it never loses a proxy. These are shares of the size of
// the numbers in the test, of which one rounding to float loses at most 2^-24.
// clang-format off
template <Scalar T> inline constexpr T narrowing_error = T{1} / (1 << 22); ///< Of rounding to float, and one sum.
template <Scalar T> inline constexpr T test_error = T{1} / (1 << 20);      ///< Of a test that takes a few steps.
template <Scalar T> inline constexpr T walk_error = T{1} / (1 << 18);      ///< Of many, as in a walk through 32 cells.
inline constexpr double cast_error = 0x1p-40; ///< Of an exact test, in double, which may hit that far off a shape.
// clang-format on

/// A sphere and an axis-aligned box with one centre, each of which holds a shape.
struct Bounds {
    Vec3d center, extents;
    double radius;
    double thickness; ///< The radius of the largest sphere inside the shape.
};

template <class Signature>
class FunctionRef;

/// C++26's `std::function_ref`. Code that takes one is compiled once, and not again for each callback.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
    template <std::invocable<Arguments...> F>
    FunctionRef(const F& function) noexcept // NOLINT(google-explicit-constructor)
        : function_(&function), call_(call<F>) {}

    Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

private:
    template <std::invocable<Arguments...> F>
    static Result call(const void* function, Arguments... arguments) {
        return (*static_cast<const F*>(function))(arguments...);
    }

    const void* function_;
    Result (*call_)(const void*, Arguments...);
};

/// Gives the bounds of a live proxy.
using BoundsSource = FunctionRef<Bounds(std::uint32_t)>;

/// Whether a shape is so long or flat that a sphere is a poor bound for it.
[[nodiscard]] inline bool is_slender(const Bounds& bounds) noexcept {
    return bounds.thickness < bounds.radius / 8;
}

/// Lengthens a list to `count`, if it is shorter. `resize` would double its storage, and takes longer to compile.
template <std::destructible E>
THWACK_NOINLINE void grow(std::vector<E>& list, std::size_t count) {
    if (count <= list.size()) return;
    std::vector<E> longer(count);
    for (std::size_t i = 0; i < list.size(); ++i) longer[i] = list[i];
    list.swap(longer);
}

/// The `i`th of some samples from a list. Steps of the golden ratio line up with no pattern in a game's order.
[[nodiscard]] constexpr std::size_t sample_of(std::size_t i, std::size_t count) noexcept {
    const auto fraction = static_cast<std::uint32_t>((i + 1) * 0x9e3779b9U);
    return static_cast<std::size_t>(std::uint64_t{fraction} * count >> 32U);
}

/// The value that sorting would put at `rank`. For a few values, counting those below each is quicker than a sort.
template <Scalar T, std::size_t N>
[[nodiscard]] THWACK_NOINLINE T ranked(const std::array<T, N>& values, std::uint32_t rank) noexcept {
    T found = -largest<T>;
    for (const T value : values) {
        std::uint32_t below = 0;
        for (const T other : values) below += other < value ? 1U : 0U;
        found = larger(found, below <= rank ? value : found);
    }
    return found;
}

} // namespace thwack::detail::inline THWACK_ISA
