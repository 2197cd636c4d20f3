// The broad phase's data. It knows no shapes: each element of an index has a proxy, which is a number and its bounds.
//
// In space, compact proxies go in a hash grid of fat bounding spheres. Long, flat or huge ones go in a BVH, and where
// those are common, as in a level with floors and walls, so does everything else. Fat bounds are larger than their
// shape, which can therefore spin and drift for many frames before the proxy has to be moved (as in Box2D's dynamic
// tree). In the plane, compact proxies go in a grid that each commit builds afresh, and the rest in the BVH.
#pragma once

#include "thwack/broadphase/hash_grid.hpp"
#include "thwack/broadphase/plane_grid.hpp"

namespace thwack::detail {

struct SearchStructures {
    HashGrid grid;
    RegionMap regions;
    Bvh tree;
};

inline constexpr std::uint32_t no_index = ~0U;

/// Covers any shape whose centre is within the drift of the anchor, and whose bounding radius is at most the size.
template <Scalar T>
struct FatSphere {
    T row[4]{}; ///< The anchor, and the square of the drift. All zeros covers nothing.
    T size_squared = 0;

    [[nodiscard]] THWACK_INLINE Vec3d anchor() const noexcept { return Vec3d(row[0], row[1], row[2]); }
    [[nodiscard]] THWACK_INLINE double drift_squared() const noexcept { return to_double(row[3]); }

    /// Whether it covers a sphere, and is at most twice its size.
    [[nodiscard]] THWACK_INLINE bool fits(const Vec3d& center, double radius) const noexcept {
        const double size = to_double(size_squared), squared = square(radius);
        return length_squared(center - anchor()) < drift_squared() && squared <= size && size <= 4 * squared;
    }

    /// The radius, about the anchor, within which its shapes stay. It allows for the rounding of `fits`.
    [[nodiscard]] THWACK_INLINE double outer_radius() const noexcept {
        return (std::sqrt(drift_squared()) + std::sqrt(to_double(size_squared))) * (1 + walk_error<double>);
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
    /// The structures share it, so that a commit can move every proxy from one to another without allocating.
    std::vector<CacheLine> arena;

    std::size_t proxy_count = 0, live_count = 0, moved_count = 0;
    List<Proxy> proxies;
    List<FatSphere<T>> fat_spheres;
    List<std::uint32_t> moved; ///< For the next commit: twice each index, plus one if it is live.

    // When a list shifts, each element keeps its proxy. Until one does, an element's proxy is its index.
    List<std::uint32_t> proxy_at, index_at; ///< Each is the other's inverse.
    List<std::uint32_t> came_from; ///< The old index of each element at which the shift changed, or `no_index`.
    std::size_t shift = 0;         ///< The latest element's old index, less its new one, modulo 2^64.
    bool has_shifted = false;      ///< Since the latest commit.
    bool is_renumbered = false;    ///< Ever.
    PlaneGrid plane;               ///< In the plane, this takes the place of the members above, and of the hash grid.

    Vec3d origin{0, 0, 0};     ///< The structures' coordinates start here. In float it is always zero.
    double cell = 0;           ///< The width of a cell of the grid.
    double cells_per_unit = 0; ///< 1 / cell.
    T point_query_length = 0;  ///< A path no longer than this, with its width, reads only the cell of its middle.

    // For telling when a rebuild is due.
    std::size_t live_when_built = 0, overflows_when_built = 0, tree_insertions = 0;

    /// Makes room in space for the elements up to `count`.
    THWACK_API void reserve(std::size_t count) {
        count = smaller(count + 1, max_proxies); // The last is never live, so an element that expects it must move.
        if (count <= proxy_count) return;
        proxies.grow(count);
        fat_spheres.grow(count);
        for (auto* list : {&moved, &proxy_at, &index_at, &came_from}) list->grow(count);
        for (; proxy_count < count; ++proxy_count) {
            proxy_at[proxy_count] = index_at[proxy_count] = static_cast<std::uint32_t>(proxy_count);
            came_from[proxy_count] = no_index;
        }
    }

    /// Drops every proxy, whatever was under way.
    THWACK_API void clear() noexcept {
        static_cast<SearchStructures&>(*this) = {};
        for (auto* lines : {&proxies.lines, &fat_spheres.lines}) lines->clear();
        proxy_count = live_count = moved_count = shift = plane.count = plane.disc_count = 0;
        has_shifted = false;
    }

    /// The proxy that an element will have after the next commit, if it has shifted as far as the one before it.
    [[nodiscard]] THWACK_INLINE std::uint32_t expected_proxy(std::size_t index) const noexcept {
        return proxy_at[smaller(index + shift, proxy_count - 1)];
    }

    [[nodiscard]] THWACK_INLINE auto index_of(std::uint32_t id) const { return is_renumbered ? index_at[id] : id; }
    [[nodiscard]] THWACK_INLINE Aabb aabb_of(const Bounds& b) const {
        return aabb_around(b.center - origin, b.extents);
    }

    /// Whether a proxy can stay as it is, now that its shape has these bounds.
    [[nodiscard]] THWACK_NOINLINE THWACK_API bool still_covers(std::size_t proxy, const Bounds& bounds) const noexcept {
        if (fat_spheres[proxy].drift_squared() > 0) return fat_spheres[proxy].fits(bounds.center, bounds.radius);
        if (proxies[proxy].structure != Proxy::Structure::tree) return false;
        const Aabb held = bounds_at(tree, proxies[proxy].leaf), now = aabb_of(bounds);
        const auto excess = to_double(max_component((held.high - held.low) - (now.high - now.low)));
        return min_component(smaller(now.low - held.low, held.high - now.high)) >= 0 && excess <= bounds.radius + cell;
    }

    /// Notes that an element has appeared, left its proxy's bounds, or gone. Between commits, the indices must ascend.
    THWACK_INLINE void mark_moved(std::size_t index, bool live) noexcept {
        moved[moved_count++] = static_cast<std::uint32_t>(2 * index) + (live ? 1 : 0);
    }

    /// Points the structures into this arena, now that they have been copied from another.
    THWACK_API void rebase(const CacheLine* other) noexcept {
        const auto move = [&]<class E>(E*& at) {
            if (at != nullptr) at = reinterpret_cast<E*>(arena.data() + (reinterpret_cast<CacheLine*>(at) - other));
        };
        move(grid.table.buckets), move(regions.set), move(regions.tree.nodes), move(tree.nodes);
    }
};

/// The data as a value. A copy points into its own arena, and one that was moved from is as new.
template <Scalar T>
struct BroadPhase : BroadPhaseData<T> {
    // These tell a batch that its candidates are out of date. They only ever grow, so they are not copied.
    std::size_t generation = 0;   ///< Counts the changes after which a query may have more candidates.
    std::size_t shrink_count = 0; ///< Counts the other changes.

    BroadPhase() = default;
    THWACK_INLINE BroadPhase(const BroadPhase& other) : BroadPhase() { *this = other; }
    THWACK_INLINE BroadPhase(BroadPhase&& other) noexcept { *this = std::move(other); }

    THWACK_INLINE BroadPhase& operator=(const BroadPhase& other) {
        ++generation;
        BroadPhaseData<T>::operator=(other);
        this->rebase(other.arena.data());
        return *this;
    }

    THWACK_INLINE BroadPhase& operator=(BroadPhase&& other) noexcept {
        BroadPhaseData<T>::operator=(std::exchange<BroadPhaseData<T>>(other, {}));
        ++generation;
        ++other.generation;
        return *this;
    }
};

} // namespace thwack::detail
