// What every structure of the broad phase shares: its storage, the bounds that it is given, and its tolerances.
#pragma once

#include "thwack/core/validity.hpp"

#include <new>
#include <vector>

namespace thwack::detail {

struct alignas(64) CacheLine {
    std::byte bytes[64];
};

/// Grows to exactly `count` lines, and keeps the contents. `resize` would double the storage.
THWACK_NOINLINE THWACK_API void lengthen(std::vector<CacheLine>& lines, std::size_t count) {
    std::vector<CacheLine> longer(count);
    if (lines.data() != nullptr) std::memcpy(longer.data(), lines.data(), lines.size() * sizeof(CacheLine));
    lines.swap(longer);
}

/// A list of plain values that only grows. Every list is kept as cache lines, so that `std::vector` is compiled once.
template <DefaultConstructible E>
struct List {
    std::vector<CacheLine> lines;

    static constexpr std::size_t lines_for(std::size_t count) noexcept { return (count * sizeof(E) + 63) / 64; }
    [[nodiscard]] THWACK_INLINE std::size_t size() const noexcept {
        return sizeof(E) == 64 ? lines.size() : lines.size() * 64 / sizeof(E);
    }
    [[nodiscard]] THWACK_INLINE E* data() noexcept { return reinterpret_cast<E*>(lines.data()); }
    [[nodiscard]] THWACK_INLINE const E* data() const noexcept { return reinterpret_cast<const E*>(lines.data()); }
    THWACK_INLINE E& operator[](std::size_t i) noexcept { return data()[i]; }
    THWACK_INLINE const E& operator[](std::size_t i) const noexcept { return data()[i]; }

    /// Lengthens it to at least `count`.
    THWACK_API void grow(std::size_t count) {
        std::size_t i = size();
        if (count > i) lengthen(lines, lines_for(count));
        for (; i < size(); ++i) ::new (static_cast<void*>(data() + i)) E{};
    }
};

inline namespace THWACK_ISA {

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

    /// Whether the shape is so long or flat that a sphere is a poor bound for it.
    [[nodiscard]] bool is_slender() const noexcept { return thickness < radius / 8; }
};

template <class Signature>
class FunctionRef;

/// C++26's `std::function_ref`. Code that takes one is compiled once, and not again for each callback.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
public:
    template <Takes<Arguments...> F>
    FunctionRef(const F& function) noexcept // NOLINT(google-explicit-constructor)
        : function_(&function), call_(call<F>) {}

    Result operator()(Arguments... arguments) const { return call_(function_, arguments...); }

private:
    template <Takes<Arguments...> F>
    static Result call(const void* function, Arguments... arguments) {
        return (*static_cast<const F*>(function))(arguments...);
    }

    const void* function_;
    Result (*call_)(const void*, Arguments...);
};

/// Gives the bounds of a live proxy.
using BoundsSource = FunctionRef<Bounds(std::uint32_t)>;

/// The `i`th of some samples from a list. Steps of the golden ratio line up with no pattern in a game's order.
constexpr std::size_t sample_of(std::size_t i, std::size_t count) noexcept {
    const auto fraction = static_cast<std::uint32_t>((i + 1) * 0x9e3779b9U);
    return static_cast<std::size_t>(std::uint64_t{fraction} * count >> 32U);
}

/// The value that sorting would put at `rank`. For a few values, counting those below each is quicker than a sort.
template <Scalar T, std::size_t N>
THWACK_NOINLINE T ranked(const T (&values)[N], std::uint32_t rank) noexcept {
    T found = -largest<T>;
    for (const T value : values) {
        std::uint32_t below = 0;
        for (const T other : values) below += other < value ? 1U : 0U;
        found = larger(found, below <= rank ? value : found);
    }
    return found;
}

} // namespace THWACK_ISA
} // namespace thwack::detail
