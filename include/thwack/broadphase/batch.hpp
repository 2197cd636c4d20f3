// A block of queries that go through the broad phase together.
//
// One query at a time waits on a cache miss and then on a mispredicted branch. A batch avoids both by working in
// stages. Each stage is a loop over a list, which prefetches what the next stage will read. It appends to the next list
// without a branch: it always writes the entry, and advances the count only if the entry is wanted.
#pragma once

#include "thwack/broadphase/bounds.hpp"
#include "thwack/simd/vectors.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A search takes about 300 bytes of stack for each path. WebAssembly has 64 KiB in all, even in a debug build.
#ifdef __wasm__
inline constexpr std::size_t batch_size = 64;
#else
inline constexpr std::size_t batch_size = 128;
#endif

/// Lists have this much room past their end, so that the last SIMD group can be padded.
inline constexpr std::size_t batch_padding = 8;

/// The path of a sphere as eight numbers that load into SIMD registers: from, to, the radius, and 0.
template <Scalar T>
struct alignas(32) BatchPath {
    T numbers[8];

    THWACK_INLINE static BatchPath of(const Vec3<T>& from, const Vec3<T>& to, T radius) noexcept {
        return {{from.x, from.y, from.z, to.x, to.y, to.z, radius, 0}};
    }

    [[nodiscard]] Float4 from() const noexcept { return Float4::load(numbers); }
    [[nodiscard]] Float4 to() const noexcept { return Float4::load(&numbers[3]); }
    [[nodiscard]] T radius() const noexcept { return numbers[6]; }
    bool operator==(const BatchPath&) const = default;
};

/// A bit for each path of a batch.
struct PathSet {
    std::uint64_t words[batch_size / 64];

    void add(std::size_t path) noexcept { words[path / 64] |= std::uint64_t{1} << path % 64; }
    [[nodiscard]] bool has(std::size_t path) const noexcept { return (words[path / 64] >> path % 64 & 1U) != 0; }
    [[nodiscard]] bool any() const noexcept { return (words[0] | words[batch_size / 64 - 1]) != 0; }

    THWACK_INLINE void for_each(Takes<std::uint32_t> auto visit) const {
        for (std::uint32_t word = 0; word < batch_size / 64; ++word)
            for (const std::size_t bit : EachBit{words[word]}) visit(64 * word + static_cast<std::uint32_t>(bit));
    }
};

/// The queries, measured from the broad phase's origin. No radius is negative.
struct Batch {
    std::size_t count = 0;
    float extra_radius = 0; ///< Is added to each path's radius.
    BatchPath<float> paths[batch_size + batch_padding];
    float* max_fraction = nullptr; ///< Room for each path's. The narrow phase may lower it, to below 0 to stop.
    PathSet given_up;              ///< The paths that are better served by a search of their own.
};

/// A proxy or a node in the high 24 bits, and a path of the batch in the low 7. Only a tree search sets bit 7.
using BatchPair = std::uint32_t;

/// The candidates that the narrow phase has yet to see.
struct PairList {
    static constexpr std::size_t capacity = 8 * batch_size + 2 * batch_padding;
    std::size_t count = 0;
    BatchPair pairs[capacity];
};

/// Tests and empties the list. The flag says that searches are still under way, so lowering `max_fraction` would pay.
using PairSink = FunctionRef<void(PairList&, bool)>;

// clang-format off
constexpr BatchPair batch_pair(std::uint32_t id, std::uint32_t path) noexcept { return id << 8U | path; }
constexpr std::uint32_t id_in(BatchPair pair) noexcept { return pair >> 8U; }
constexpr std::uint32_t path_in(BatchPair pair) noexcept { return pair & 0xffU; }
// clang-format on

/// One path in each lane.
template <Scalar T>
struct SimdPath {
    SimdVec3<T> from, to;
    Simd<T> radius;
};

/// Lane i is the `BatchPath` that `path(i)` refers to.
template <Scalar T, Takes<std::size_t> PathAt>
THWACK_INLINE SimdPath<T> load_paths(PathAt path) noexcept {
    auto first = load_columns<T>([&](std::size_t i) { return path(i).numbers; });
    auto second = load_columns<T>([&](std::size_t i) { return &path(i).numbers[4]; });
    return {first.xyz, {first.w, second.xyz.x, second.xyz.y}, second.xyz.z};
}

} // namespace thwack::detail::inline THWACK_ISA
