// The broad phase's data. It knows no shapes: each element of an index has a proxy, which is a number and
// the bounds that the index gives for it.
//
// In space, compact proxies go in a hash grid of fat bounding spheres. Long, flat or huge ones go in a BVH, and where
// those are common, as in a level with floors and walls, so does everything else. Fat bounds are larger than their
// shape, which can therefore spin and drift for many frames before the proxy has to be moved (as in Box2D's dynamic
// tree). In the plane, compact proxies go in a grid that each commit builds afresh, and the rest in the BVH.
#pragma once

#include "thwack/broadphase/hash_grid.hpp"
#include "thwack/broadphase/plane_grid.hpp"

#include <new>

namespace thwack::detail {

struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
};

struct SearchStructures {
    HashGrid grid;
    RegionMap regions;
    Bvh tree;
};

inline constexpr std::uint32_t no_index = ~0U;

/// Covers any shape whose centre is within the drift of the anchor, and whose bounding radius is at most the size.
/// All zeros covers nothing.
template <Scalar T>
struct FatSphere {
    std::array<T, 4> anchor_and_drift_squared{};
    T size_squared = 0;

    [[nodiscard]] THWACK_INLINE Vec3d anchor() const noexcept {
        const auto& [x, y, z, drift] = anchor_and_drift_squared;
        return Vec3d(Vec3<T>(x, y, z));
    }
    [[nodiscard]] THWACK_INLINE double drift_squared() const noexcept {
        return static_cast<double>(anchor_and_drift_squared[3]);
    }
};

struct Proxy {
    enum class Structure : std::uint8_t { none, grid, tree };

    CellSpan cells{};  ///< If it is in the grid.
    BvhPlace leaf = 0; ///< If it is in the tree.
    Structure structure = Structure::none;
    bool live = false;
    bool has_moved = false; ///< In the tree, a proxy that has never moved keeps tight bounds.
};

template <Scalar T>
struct BroadPhaseData : SearchStructures {
    /// One allocation that the structures share, since any commit may move every proxy from one to another, and must do
    /// so without allocating.
    std::vector<CacheLine> lines;

    std::vector<Proxy> proxies;
    std::vector<FatSphere<T>> fat_spheres;
    std::vector<std::uint32_t> moved; ///< For the next `commit`: twice each index, plus one if it is live.

    // When a list shifts, each element keeps its proxy. Until one does, an element's proxy is its index.
    std::vector<std::uint32_t> proxy_at, index_of; ///< Each is the other's inverse.
    std::vector<std::uint32_t> came_from; ///< The old index of each element at which the shift changed, or `no_index`.
    std::size_t shift = 0;                ///< The latest element's old index, less its new one, modulo 2^64.
    bool has_shifted = false;             ///< Since the latest commit.
    bool is_renumbered = false;           ///< Ever.
    std::size_t live_count = 0;
    PlaneGrid plane; ///< In the plane, this takes the place of the members above, and of the hash grid.

    Vec3d origin{0, 0, 0};     ///< The structures' coordinates start here. In float it is always zero.
    double cell = 0;           ///< The width of a cell of the grid.
    double cells_per_unit = 0; ///< 1 / cell.
    T point_query_length = 0;  ///< A path no longer than this, with its width, reads only the cell of its middle.

    // For telling when a rebuild is due.
    std::size_t live_when_built = 0, overflows_when_built = 0, tree_insertions = 0;
};

/// The data as a value. A copy points into its own lines, and one that was moved from is as new.
template <Scalar T>
struct BroadPhase : BroadPhaseData<T> {
    // These tell a batch that its candidates are out of date. They only ever grow, so they are not copied.
    std::size_t generation = 0;   ///< Counts the changes after which a query may have more candidates.
    std::size_t shrink_count = 0; ///< Counts the other changes.

    BroadPhase() = default;
    THWACK_INLINE BroadPhase(const BroadPhase& other) : BroadPhaseData<T>(other) { rebase(other); }
    THWACK_INLINE BroadPhase(BroadPhase&& other) noexcept { *this = std::move(other); }
    ~BroadPhase() = default;

    THWACK_INLINE BroadPhase& operator=(const BroadPhase& other) {
        if (this == &other) return *this;
        ++generation;
        BroadPhaseData<T>::operator=(other);
        rebase(other);
        return *this;
    }

    THWACK_INLINE BroadPhase& operator=(BroadPhase&& other) noexcept {
        if (this == &other) return *this;
        BroadPhaseData<T>::operator=(std::exchange<BroadPhaseData<T>>(other, {}));
        ++generation;
        ++other.generation;
        return *this;
    }

private:
    THWACK_INLINE void rebase(const BroadPhase& original) noexcept {
        const auto move = [&]<class E>(E*& pointer) {
            if (pointer == nullptr) return;
            const auto offset = reinterpret_cast<CacheLine*>(pointer) - original.lines.data();
            pointer = reinterpret_cast<E*>(this->lines.data() + offset);
        };
        move(this->grid.table.buckets);
        move(this->regions.set);
        move(this->regions.tree.nodes);
        move(this->tree.nodes);
    }
};

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

template <std::destructible E>
[[nodiscard]] constexpr std::size_t lines_holding(std::size_t count) noexcept {
    return (count * sizeof(E) + sizeof(CacheLine) - 1) / sizeof(CacheLine);
}

/// Makes `count` cleared objects at `next`, and moves `next` past them.
template <std::default_initializable E>
[[nodiscard]] E* carve(CacheLine*& next, std::size_t count) noexcept {
    auto* const objects = reinterpret_cast<E*>(std::exchange(next, next + lines_holding<E>(count)));
    for (std::size_t i = 0; i < count; ++i) ::new (static_cast<void*>(objects + i)) E{};
    return objects;
}

template <Scalar T>
void reserve_lines(BroadPhase<T>& phase, std::size_t count) {
    if (phase.lines.size() >= count) return;
    static_cast<SearchStructures&>(phase) = {};
    using Lines = decltype(phase.lines);
    Lines().swap(phase.lines); // Frees it before it grows.
    Lines(count).swap(phase.lines);
}

[[nodiscard]] inline Bvh carve_tree(CacheLine*& next, std::size_t nodes) noexcept {
    return {.nodes = carve<BvhNode>(next, nodes), .capacity = static_cast<std::uint32_t>(nodes)};
}

/// In double, moves the origin to the median of some proxies' centres, so that float serves to measure them from there.
template <Scalar T, std::invocable<std::size_t> CenterAt>
void choose_origin(BroadPhase<T>& phase, std::size_t count, CenterAt center_at) noexcept {
    for (int axis = 0; axis < 3 && std::same_as<T, double>; ++axis) {
        std::array<double, 16> samples{};
        for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = center_at(sample_of(i, count))[axis];
        phase.origin[axis] = ranked(samples, 8);
    }
}

/// Makes room for the elements up to `count`.
template <int N, Scalar T>
void reserve_proxies(BroadPhase<T>& phase, std::size_t count) {
    if constexpr (N == 2) {
        reserve_discs(phase.plane, count);
    } else {
        count = smaller(count + 1, max_proxies); // The last is never live, so an element that expects it must move.
        const std::size_t before = phase.proxies.size();
        phase.moved.reserve(count);
        if (count <= before) return;
        grow(phase.fat_spheres, count);
        for (auto* list : {&phase.proxy_at, &phase.index_of, &phase.came_from}) grow(*list, count);
        grow(phase.proxies, count);
        for (std::size_t i = before; i < count; ++i) {
            phase.proxy_at[i] = phase.index_of[i] = static_cast<std::uint32_t>(i);
            phase.came_from[i] = no_index;
        }
    }
}

/// Drops every proxy and keeps the storage, whatever was under way.
template <Scalar T>
void clear(BroadPhase<T>& phase) noexcept {
    static_cast<SearchStructures&>(phase) = {};
    phase.proxies.clear();
    phase.fat_spheres.clear();
    phase.moved.clear();
    phase.shift = phase.live_count = phase.plane.count = phase.plane.disc_count = 0;
    phase.has_shifted = false;
    ++phase.generation;
}

/// The proxy that an element will have after the next commit, if it has shifted as far as the one before it.
template <Scalar T>
[[nodiscard]] THWACK_INLINE std::uint32_t expected_proxy(const BroadPhase<T>& phase, std::size_t index) noexcept {
    return phase.proxy_at[smaller(index + phase.shift, phase.proxies.size() - 1)];
}

template <Scalar T>
[[nodiscard]] THWACK_INLINE std::uint32_t index_of(const BroadPhase<T>& phase, std::uint32_t proxy) noexcept {
    return phase.is_renumbered ? phase.index_of[proxy] : proxy;
}

/// Whether a fat sphere covers a sphere, and is at most twice its size.
template <Scalar T>
[[nodiscard]] THWACK_INLINE bool fits(const FatSphere<T>& fat, const Vec3d& center, double radius) noexcept {
    const auto size_squared = static_cast<double>(fat.size_squared);
    return length_squared(center - fat.anchor()) < fat.drift_squared() && square(radius) <= size_squared &&
           size_squared <= square(2 * radius);
}

/// Whether a proxy can stay as it is, now that its shape has these bounds.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool still_covers(const BroadPhase<T>& phase, std::size_t proxy,
                                                const Bounds& bounds) noexcept {
    if (const FatSphere<T>& fat = phase.fat_spheres[proxy]; fat.drift_squared() > 0)
        return fits(fat, bounds.center, bounds.radius);
    if (phase.proxies[proxy].structure != Proxy::Structure::tree) return false;
    const Aabb held = bounds_at(phase.tree, phase.proxies[proxy].leaf);
    const Aabb now = aabb_around(bounds.center - phase.origin, bounds.extents);
    const auto excess = static_cast<double>(max_component((held.high - held.low) - (now.high - now.low)));
    return min_component(smaller(now.low - held.low, held.high - now.high)) >= 0 &&
           excess <= bounds.radius + phase.cell;
}

/// Notes that an element has appeared, left its proxy's bounds, or gone. Between commits, the indices must ascend.
template <Scalar T>
THWACK_NOINLINE void mark_moved(BroadPhase<T>& phase, std::size_t index, bool live) {
    const std::uint32_t mark = static_cast<std::uint32_t>(2 * index) + (live ? 1 : 0);
    phase.moved.push_back(mark);
}

/// How much room to leave around a shape. More room means fewer moves but more candidates, so only fast shapes get
/// much. The distance by which a shape overshot its last bounds shows its speed, unless it was teleported.
[[nodiscard]] inline double drift_allowance(double last_allowance, double overshoot, double scale) noexcept {
    const double wanted = overshoot < scale / 4 ? larger(16 * overshoot, 0.75 * last_allowance) : 0;
    return clamped(wanted, scale / 32, scale / 4);
}

/// Puts a fat sphere around a shape whose bounds can be squared in `T`.
template <Scalar T>
void fatten(FatSphere<T>& fat, const Bounds& bounds, double cell) noexcept {
    const double scale = larger(cell, bounds.radius), last_drift = std::sqrt(fat.drift_squared());
    const Vec3d offset = bounds.center - fat.anchor();
    const double distance = detail::length(offset), overshoot = last_drift > 0 ? distance - last_drift : 0;
    const double allowance = drift_allowance(last_drift, overshoot, scale);

    // A shape that has drifted out will probably keep going, so the anchor goes ahead of it. That halves the moves.
    const Vec3d ahead =
        overshoot > 0 && overshoot < scale / 4 ? bounds.center + offset * (0.9 * allowance / distance) : bounds.center;
    const Vec3<T> anchor(ahead);
    const double drift = allowance + detail::length(ahead - Vec3d(anchor));

    // A shape that has just outgrown its sphere will probably keep growing.
    const auto size_squared = static_cast<T>(square(bounds.radius));
    const bool growing = size_squared > fat.size_squared && size_squared < fat.size_squared * T{1.25};
    fat = {{anchor.x, anchor.y, anchor.z, static_cast<T>(drift * drift)},
           size_squared * (growing ? T{1.25} : 1 + 16 * epsilon<T>)};
}

/// The radius, about its anchor, within which a fat sphere's shapes stay. It allows for the rounding of `fits`.
template <Scalar T>
[[nodiscard]] double outer_radius(const FatSphere<T>& fat) noexcept {
    return (std::sqrt(fat.drift_squared()) + std::sqrt(static_cast<double>(fat.size_squared))) *
           (1 + walk_error<double>);
}

} // namespace thwack::detail::inline THWACK_ISA
