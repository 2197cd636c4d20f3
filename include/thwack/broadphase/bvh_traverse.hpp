// Finds the leaves of a BVH that a swept sphere or a ball may touch.
#pragma once

#include "thwack/broadphase/bvh.hpp"
#include "thwack/simd/vectors.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// How far along the query each child of a node is, by some measure that grows with distance.
using ChildKeys = float[bvh_width];

/// Tests a register of a node's children. It takes their planes, the largest key of interest, and where to put keys.
template <class Test>
concept NodeTest = Returns<Test, Floats::Mask, const float*, float, float*>;

/// Returns a bit for each child that is touched with a key of at most `limit`.
THWACK_INLINE unsigned test_node(const NodeTest auto& test, const BvhNode& node, float limit, ChildKeys& keys) {
    unsigned touched = 0;
    THWACK_UNROLL
    for (std::size_t lane = 0; lane < bvh_width; lane += Floats::width)
        touched |= test(&node.planes[lane], limit, &keys[lane]).bits() << lane;
    return touched;
}

/// The slab test (Ericson, Real-Time Collision Detection, 5.3.3) on boxes grown by the radius. A key is when it enters.
struct alignas(64) SlabTest {
    float inverse[4], near_bias[4], far_bias[4];
    std::uint8_t rows[8]; ///< Where the three planes that the path meets first are, then the opposite ones.

    /// `rows`, indexed by a bit for each axis along which the path runs backward. A row of planes is 8 wide.
    static constexpr std::uint8_t rows_by_direction[8][8]{
        {0, 8, 16, 24, 32, 40}, {24, 8, 16, 0, 32, 40}, {0, 32, 16, 24, 8, 40}, {24, 32, 16, 0, 8, 40},
        {0, 8, 40, 24, 32, 16}, {24, 8, 40, 0, 32, 16}, {0, 32, 40, 24, 8, 16}, {24, 32, 40, 0, 8, 16}};

    THWACK_INLINE void begin(Float4 from, Float4 to, float radius) noexcept {
        // The path is grown by a slack, within which it is also tilted so that it is parallel to no axis.
        const Float4 slack = (max_xyz(abs(from) + abs(to)) + radius) * test_error<float> + least_length;
        const Float4 travel = to - from, reach = flip_sign(slack + radius, travel);
        const Float4 per_travel = flip_sign(1 / larger(abs(travel), slack * 0.125F), travel);
        per_travel.store(inverse);
        ((from + reach) * per_travel).store(near_bias);
        ((from - reach) * per_travel).store(far_bias);
        std::memcpy(rows, rows_by_direction[travel.sign_bits() & 7U], sizeof(rows));
    }

    THWACK_INLINE Floats::Mask operator()(const float* planes, float limit, float* keys) const noexcept {
        Floats enter = 0, leave = limit;
        THWACK_UNROLL
        for (std::size_t axis = 0; axis < 3; ++axis) {
            // t = (plane - start) / travel, for the plane that the path meets first and for the opposite one.
            enter = larger(enter, Floats::load(planes + rows[axis]) * inverse[axis] - near_bias[axis]);
            leave = smaller(leave, Floats::load(planes + rows[axis + 3]) * inverse[axis] - far_bias[axis]);
        }
        enter.store(keys);
        return enter <= leave;
    }
};

/// The distance from a point to each box (Ericson, 5.1.3). A key is that distance, rounded down.
struct DistanceTest {
    Vec3<float> point;
    float slack = max_component(abs(point)) * narrowing_error<float> + least_length;

    Floats::Mask operator()(const float* planes, float limit, float* keys) const noexcept {
        const auto squared_gap = [=](std::size_t axis, float at) THWACK_INLINE_LAMBDA {
            const float* const low = planes + axis * bvh_width;
            const Floats gap = larger(larger(Floats::load(low) - at, at - Floats::load(low + 3 * bvh_width)), 0);
            return gap * gap;
        };
        const Floats squared = squared_gap(0, point.x) + squared_gap(1, point.y) + squared_gap(2, point.z);
        const Floats distance = sqrt(squared) * (1 - walk_error<float>)-slack;
        distance.store(keys);
        return distance <= limit;
    }
};

/// Whether each box overlaps the one around a path. For a short path that is as good as slabs, in half the time.
struct OverlapTest {
    float low[4], high[4];

    THWACK_INLINE void begin(Float4 from, Float4 to, float radius) noexcept {
        const Float4 size = abs(from) + abs(to) + radius;
        const Float4 reach = size * test_error<float> + radius + least_length;
        (smaller(from, to) - reach).store(low);
        (larger(from, to) + reach).store(high);
    }

    THWACK_INLINE Floats::Mask operator()(const float* planes, float /*limit*/, float* /*keys*/) const noexcept {
        const auto overlaps = [&](std::size_t axis) THWACK_INLINE_LAMBDA {
            const float* const row = planes + axis * bvh_width;
            return (Floats::load(row) <= high[axis]) & (low[axis] <= Floats::load(row + 3 * bvh_width));
        };
        return overlaps(0) & overlaps(1) & overlaps(2);
    }
};

/// Visits the touched leaves, roughly nearest first. `visit(id)` returns the new limit, and a negative one ends it.
THWACK_INLINE void traverse_sorted(const Bvh& tree, const NodeTest auto& test, float limit,
                                   Returns<float, unsigned> auto visit) {
    struct Entry {
        float key;
        std::uint32_t child; ///< As in `BvhNode::children`.
    };
    Entry stack[bvh_width * (max_bvh_depth + 1)];
    stack[0] = {0, 0};
    for (std::size_t size = 1; size > 0 && limit >= 0;) {
        const Entry top = stack[--size];
        if (top.key > limit) continue;
        if ((top.child & leaf_flag) != 0) {
            limit = visit(top.child >> 8U);
            continue;
        }
        const BvhNode& node = tree.nodes[top.child >> 8U];
        ChildKeys keys;
        const std::size_t base = size;
        for (const std::size_t lane : EachBit{test_node(test, node, limit, keys) & (node.inner | node.leaves)}) {
            std::size_t place = size++; // An insertion sort, which leaves the nearest child on top.
            for (; place > base && stack[place - 1].key < keys[lane]; --place) stack[place] = stack[place - 1];
            stack[place] = {keys[lane], node.children[lane]};
        }
    }
}

/// Visits the touched leaves in no order. That is quicker when any one hit ends the query, or none does.
THWACK_INLINE void traverse_unsorted(const Bvh& tree, const SlabTest& test, float limit,
                                     Returns<float, unsigned> auto visit) {
    std::uint32_t stack[bvh_width * (max_bvh_depth + 1)];
    stack[0] = 0;
    for (std::size_t size = 1; size > 0;) {
        const BvhNode& node = tree.nodes[stack[--size] >> 8U];
        ChildKeys keys;
        const unsigned touched = test_node(test, node, limit, keys);
        size += compress(&stack[size], node.children, touched & node.inner, 0);
        for (const std::size_t lane : EachBit{touched & node.leaves})
            if (visit(node.child(lane)) < 0) return;
    }
}

/// What is still of interest to a search. A visitor may lower either member as it finds hits.
struct SearchLimits {
    double max_fraction; ///< Of the path. A negative one ends the search.
    double radius;

    /// Allows for the rounding of a hit's fraction to float.
    [[nodiscard]] double padded_fraction() const noexcept { return max_fraction + walk_error<double>; }
};

/// Takes each proxy that a search offers.
template <class Visit>
concept ProxyVisitor = Takes<Visit, std::uint32_t, SearchLimits&>;

using VisitorRef = FunctionRef<void(std::uint32_t, SearchLimits&)>;
using IndexVisitor = FunctionRef<void(std::uint32_t)>;

enum class Order : std::uint8_t { any, nearest_first };

/// Calls `on_leaf(id)` for what a query touches in a tree, whose lengths are `scale` times those of the limits. It is
/// compiled once for all the callers that leave `OnLeaf` as it is.
template <Takes<std::uint32_t> OnLeaf = IndexVisitor>
void traverse(const Bvh& tree, const Vec3d& from, const Vec3d& travel, double scale, Order order,
              const SearchLimits& limits, Exactly<OnLeaf> on_leaf) {
    const auto radius = [&] { return static_cast<float>(smaller(limits.radius * scale, 8 * max_coordinate)); };
    if (max_component(abs(travel)) == 0) {
        return traverse_sorted(tree, DistanceTest{Vec3<float>(from)}, radius(), [&](std::uint32_t id) {
            on_leaf(id);
            return limits.max_fraction < 0 ? -1 : radius();
        });
    }
    SlabTest test;
    test.begin(load_xyz(Vec3<float>(from)), load_xyz(Vec3<float>(from + travel)), radius());
    const auto visit = [&](std::uint32_t id) THWACK_INLINE_LAMBDA {
        on_leaf(id);
        return static_cast<float>(limits.padded_fraction());
    };
    const auto limit = static_cast<float>(limits.padded_fraction());
    order == Order::any ? traverse_unsorted(tree, test, limit, visit) : traverse_sorted(tree, test, limit, visit);
}

} // namespace thwack::detail::inline THWACK_ISA
