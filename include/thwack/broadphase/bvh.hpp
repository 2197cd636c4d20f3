// A bounding volume hierarchy of axis-aligned boxes, eight to a node so that one SIMD test covers them all
// (Wald, Benthin and Boulos, "Getting Rid of Packets", 2008). Leaves are inserted and removed one by one, or the whole
// tree is built from the top down, by the surface area heuristic over bins (Wald, "On fast Construction of SAH-based
// Bounding Volume Hierarchies", 2007).
#pragma once

#include "thwack/broadphase/bounds.hpp"

namespace thwack::detail {

inline constexpr std::size_t bvh_width = 8;

/// The most levels below the root. It bounds the stack that a traversal needs.
inline constexpr std::size_t max_bvh_depth = 24;

/// The default is empty: merging it with another box gives that box.
struct Aabb {
    Vec3<float> low{static_cast<float>(4 * max_coordinate)}, high{static_cast<float>(-4 * max_coordinate)};
};

/// A child's place in the tree: `bvh_width` times its node, plus its lane.
using BvhPlace = std::uint32_t;

inline constexpr std::uint32_t leaf_flag = 0x80; ///< Marks a child that is a leaf.

struct alignas(64) BvhNode {
    float planes[6 * bvh_width];       ///< Rows of the children's low x, y, z, and then high x, y, z.
    std::uint32_t children[bvh_width]; ///< An id times 256, and any `leaf_flag`. A batch puts its path below that.
    std::uint32_t inner, leaves;       ///< A bit for each lane that holds a node, or a leaf.
    BvhPlace parent;                   ///< For a node on the free list, the next one.

    [[nodiscard]] THWACK_INLINE std::uint32_t child(std::size_t lane) const noexcept { return children[lane] >> 8U; }
};

struct Bvh {
    BvhNode* nodes = nullptr;     ///< Node 0 is the root.
    std::uint32_t capacity = 0;   ///< How many nodes there are.
    std::uint32_t never_used = 0; ///< The first node that has never been handed out.
    std::uint32_t free_list = 0;  ///< The first node that was handed back, or 0.
    std::size_t leaf_count = 0;
};

inline namespace THWACK_ISA {

/// Is told a leaf's id and its new place, whenever the tree puts a leaf somewhere.
using LeafTracker = FunctionRef<void(std::uint32_t, BvhPlace)>;

/// Rounds outward to float.
THWACK_NOINLINE inline Aabb aabb_around(const Vec3d& center, const Vec3d& extents) noexcept {
    const Vec3d limit(2 * max_coordinate), padded = extents + (abs(center) + extents) * narrowing_error<double>;
    return {Vec3<float>(clamped_to(limit, center - padded)), Vec3<float>(clamped_to(limit, center + padded))};
}

THWACK_INLINE Aabb merged(const Aabb& a, const Aabb& b) noexcept {
    return {smaller(a.low, b.low), larger(a.high, b.high)};
}

/// Half the surface area, to which the chance that a random ray hits the box is proportional.
THWACK_INLINE float half_area(const Aabb& box) noexcept {
    const Vec3<float> size = box.high - box.low;
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

THWACK_INLINE Aabb bounds_at(const Bvh& tree, BvhPlace place) noexcept {
    const float* const column = &tree.nodes[place / bvh_width].planes[place % bvh_width];
    const auto plane = [=](std::size_t row) { return column[row * bvh_width]; };
    return {{plane(0), plane(1), plane(2)}, {plane(3), plane(4), plane(5)}};
}

THWACK_NOINLINE inline void set_bounds(Bvh& tree, BvhPlace place, const Aabb& box) noexcept {
    const float values[]{box.low.x, box.low.y, box.low.z, box.high.x, box.high.y, box.high.z};
    for (std::size_t row = 0; row < 6; ++row)
        tree.nodes[place / bvh_width].planes[row * bvh_width + place % bvh_width] = values[row];
}

constexpr BvhPlace place_of(std::size_t node, std::size_t lane) noexcept {
    return static_cast<BvhPlace>(node * bvh_width + lane);
}

/// Hangs an empty node at `parent`, and returns its number. The caller has checked that one is left.
THWACK_NOINLINE inline std::uint32_t add_node(Bvh& tree, BvhPlace parent) noexcept {
    const std::uint32_t node = tree.free_list != 0 ? tree.free_list : tree.never_used++;
    if (tree.free_list != 0) tree.free_list = tree.nodes[node].parent;
    tree.nodes[node] = {{}, {}, 0, 0, parent};
    if (node != 0) {
        BvhNode& above = tree.nodes[parent / bvh_width];
        above.children[parent % bvh_width] = node << 8U;
        above.inner |= 1U << parent % bvh_width;
        above.leaves &= ~above.inner;
    }
    return node;
}

THWACK_NOINLINE inline void set_leaf(Bvh& tree, BvhPlace place, std::uint32_t id, const Aabb& box,
                                     LeafTracker track) noexcept {
    tree.nodes[place / bvh_width].children[place % bvh_width] = id << 8U | leaf_flag;
    tree.nodes[place / bvh_width].leaves |= 1U << place % bvh_width;
    set_bounds(tree, place, box);
    track(id, place);
}

/// The child that gains the least surface area by taking in `box` (Goldsmith and Salmon, 1987). A leaf would become a
/// new node, so all its new area counts. A free lane wins unless a node gains less than the box's own area.
inline BvhPlace cheapest_lane(const Bvh& tree, std::uint32_t node, const Aabb& box) noexcept {
    const std::uint32_t leaves = tree.nodes[node].leaves, used = leaves | tree.nodes[node].inner;
    const bool full = used == (1U << bvh_width) - 1;
    BvhPlace best = place_of(node, full ? 0 : *EachBit{~used});
    float least = full ? largest<float> : half_area(box);
    for (const std::size_t lane : EachBit{used}) {
        const Aabb child = bounds_at(tree, place_of(node, lane));
        const float area = half_area(child);
        // Between two nodes that both hold the box already, the small share of the area prefers the smaller.
        const float cost = half_area(merged(child, box)) - ((leaves >> lane & 1U) != 0 ? 0 : area * 0.999F);
        if (cost < least) best = place_of(node, lane);
        least = smaller(cost, least);
    }
    return best;
}

/// Returns false if the tree would grow too deep or has run out of nodes. It must then be rebuilt.
[[nodiscard]] inline bool insert(Bvh& tree, std::uint32_t id, const Aabb& box, LeafTracker track) noexcept {
    std::uint32_t node = 0;
    for (std::size_t depth = 0; depth <= max_bvh_depth; ++depth) {
        const BvhPlace place = cheapest_lane(tree, node, box);
        const std::uint32_t lane_bit = 1U << place % bvh_width, child = tree.nodes[node].child(place % bvh_width);
        const Aabb before = bounds_at(tree, place);
        if ((tree.nodes[node].inner & lane_bit) != 0) {
            node = child;
        } else if ((tree.nodes[node].leaves & lane_bit) != 0) {
            if (tree.free_list == 0 && tree.never_used == tree.capacity) return false;
            node = add_node(tree, place);
            set_leaf(tree, place_of(node, 0), child, before, track);
        } else {
            set_leaf(tree, place, id, box, track);
            ++tree.leaf_count;
            return true;
        }
        set_bounds(tree, place, merged(before, box));
    }
    return false;
}

/// The box around all the children of a node.
THWACK_NOINLINE inline Aabb node_bounds(const Bvh& tree, std::uint32_t node) noexcept {
    Aabb box;
    for (const std::size_t lane : EachBit{tree.nodes[node].leaves | tree.nodes[node].inner})
        box = merged(box, bounds_at(tree, place_of(node, lane)));
    return box;
}

/// Takes out a leaf, frees the nodes that this leaves empty, and refits the rest of its ancestors.
inline void remove(Bvh& tree, BvhPlace leaf) noexcept {
    --tree.leaf_count;
    auto node = static_cast<std::uint32_t>(leaf / bvh_width);
    tree.nodes[node].leaves &= ~(1U << leaf % bvh_width);
    while (node != 0) {
        const BvhPlace parent = tree.nodes[node].parent;
        if ((tree.nodes[node].leaves | tree.nodes[node].inner) == 0) {
            tree.nodes[parent / bvh_width].inner &= ~(1U << parent % bvh_width);
            tree.nodes[node].parent = std::exchange(tree.free_list, node);
        } else {
            set_bounds(tree, parent, node_bounds(tree, node));
        }
        node = parent / bvh_width;
    }
}

/// The most nodes that `build` uses. A node either is full or holds only leaves, of which it has at least two.
constexpr std::size_t max_nodes_for(std::size_t leaves) noexcept {
    return leaves * 4 / 7 + 1;
}

struct BvhLeaf {
    Aabb box;
    std::uint32_t id = 0;
};

/// A run of leaves that will become one child of a node.
struct LeafRun {
    BvhLeaf* first = nullptr;
    std::size_t count = 0;
    Aabb box{};

    [[nodiscard]] auto cost() const { return to_double(half_area(box)) * to_double(count); }
    LeafRun operator+(const LeafRun& run) const noexcept { return {first, count + run.count, merged(box, run.box)}; }
};

THWACK_NOINLINE inline LeafRun run_of(BvhLeaf* first, std::size_t count) noexcept {
    LeafRun run{first, count};
    for (std::size_t i = 0; i < count; ++i) run.box = merged(run.box, first[i].box);
    return run;
}

/// Reorders a run into two, and returns the length of the first. The split minimises the sum of each side's area times
/// its count. Returns 0 if the leaves' centres coincide.
THWACK_NOINLINE inline std::size_t split_by_area(const LeafRun& run) noexcept {
    constexpr std::size_t bin_count = 16;
    BvhLeaf* const end = run.first + run.count;
    Aabb centers; // All centres are doubled, which saves halving them.
    for (const BvhLeaf* leaf = run.first; leaf != end; ++leaf)
        centers = merged(centers, {leaf->box.low + leaf->box.high, leaf->box.low + leaf->box.high});
    const Vec3<float> scale = (bin_count - 0.01F) / larger(centers.high - centers.low, Vec3<float>(least_length));
    const auto bin_of = [&](const BvhLeaf& leaf, int axis) {
        const Vec3<float> bins = (leaf.box.low + leaf.box.high - centers.low) * scale;
        return static_cast<std::size_t>(static_cast<int>(clamped(bins[axis], 0, bin_count - 1)));
    };

    auto least = square(largest<double>);
    int best_axis = 0;
    std::size_t best_bin = 0;
    for (int axis = 0; axis < 3; ++axis) {
        LeafRun bins[bin_count]{}, above[bin_count]{};
        for (const BvhLeaf* leaf = run.first; leaf != end; ++leaf) {
            LeafRun& bin = bins[bin_of(*leaf, axis)];
            bin = bin + LeafRun{nullptr, 1, leaf->box};
        }
        above[bin_count - 1] = bins[bin_count - 1];
        for (std::size_t i = bin_count - 1; i > 1; --i) above[i - 1] = bins[i - 1] + above[i];
        LeafRun below;
        for (std::size_t i = 1; i < bin_count; ++i) {
            below = below + bins[i - 1];
            if (below.count == 0 || above[i].count == 0 || below.cost() + above[i].cost() >= least) continue;
            least = below.cost() + above[i].cost();
            best_axis = axis, best_bin = i;
        }
    }
    BvhLeaf* split = run.first;
    for (BvhLeaf* leaf = run.first; leaf != end; ++leaf)
        if (bin_of(*leaf, best_axis) < best_bin) std::swap(*leaf, *split++);
    return static_cast<std::size_t>(split - run.first);
}

/// Fills a node by splitting a run until there are eight, largest first, and then does the same for each of those.
THWACK_NOINLINE inline void build_node(Bvh& tree, std::uint32_t node, const LeafRun& whole, std::size_t depth,
                                       LeafTracker track) noexcept {
    // Halving the longest run divides its length by eight on each level, so eight more levels end any tree.
    const bool balance = depth + 10 > max_bvh_depth;
    LeafRun runs[bvh_width]{whole};
    std::size_t count = whole.count == 0 ? 0 : 1;
    while (count < bvh_width) {
        // A run that fits in one node is best left whole, unless its leaves fit in this one.
        const auto priority = [&](const LeafRun& run) {
            if (run.count < 2) return -2.0F;
            if (balance) return static_cast<float>(run.count);
            return run.count > bvh_width || count + run.count - 1 <= bvh_width ? half_area(run.box) : -1.0F;
        };
        std::size_t best = 0;
        for (std::size_t i = 1; i < count; ++i) best = priority(runs[best]) < priority(runs[i]) ? i : best;
        LeafRun& run = runs[best];
        if (run.count < 2) break;
        const bool fits = count + run.count - 1 <= bvh_width;
        std::size_t split = fits || balance ? static_cast<std::size_t>(fits) : split_by_area(run);
        if (split == 0 || split == run.count) split = run.count / 2;
        runs[count++] = run_of(run.first + split, run.count - split);
        run = run_of(run.first, split);
    }
    for (std::size_t lane = 0; lane < count; ++lane) {
        const BvhPlace place = place_of(node, lane);
        if (runs[lane].count == 1) {
            set_leaf(tree, place, runs[lane].first->id, runs[lane].box, track);
        } else {
            set_bounds(tree, place, runs[lane].box);
            build_node(tree, add_node(tree, place), runs[lane], depth + 1, track);
        }
    }
}

/// Replaces a tree's contents, and reorders `leaves`. The tree has room for `max_nodes_for(count)` nodes.
inline void build(Bvh& tree, BvhLeaf* leaves, std::size_t count, LeafTracker track) noexcept {
    tree = {.nodes = tree.nodes, .capacity = tree.capacity, .leaf_count = count};
    build_node(tree, add_node(tree, 0), run_of(leaves, count), 0, track);
}

/// Fits the nodes to their leaves, in a tree that has the shape that `build` gave it. Returns the mean of log2 of their
/// areas, which grows as the tree gets worse, and which no one stray leaf can swamp.
inline double refit(Bvh& tree) noexcept {
    double sum = 0;
    for (std::uint32_t node = tree.never_used - 1; node > 0; --node) { // A child comes after its parent.
        const Aabb box = node_bounds(tree, node);
        set_bounds(tree, tree.nodes[node].parent, box);
        sum += bits_of(half_area(box)); // A float's bits are nearly its logarithm, times 2^23.
    }
    return sum / tree.never_used / (1 << 23);
}

} // namespace THWACK_ISA
} // namespace thwack::detail
