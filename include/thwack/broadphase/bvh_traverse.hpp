// Finds the leaves of a BVH that a swept sphere or a ball may touch.
#pragma once

#include "thwack/broadphase/bvh.hpp"
#include "thwack/simd/vectors.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// How far along the query each child of a node is, by some measure that grows with distance.
using ChildKeys = std::array<float, bvh_width>;

/// The slab test (Ericson, Real-Time Collision Detection, 5.3.3), against boxes grown by the radius. A key is the
/// fraction of the path at which it enters the box.
class alignas(64) SlabTest {
public:
    SlabTest() = default;

    THWACK_INLINE SlabTest(Float4 from, Float4 to, float radius) noexcept {
        // The path is grown by a slack, within which it is also tilted so that it is parallel to no axis.
        const Float4 size = max_xyz(detail::abs(from) + detail::abs(to)) + Float4::splat(radius);
        const Float4 slack = size * Float4::splat(test_error<float>) + Float4::splat(least_length);
        const Float4 travel = to - from;
        const Float4 inverse =
            flip_sign(Float4::splat(1) / larger(detail::abs(travel), slack * Float4::splat(0.125F)), travel);
        const Float4 reach = flip_sign(slack + Float4::splat(radius), travel);
        inverse.store(inverse_.data());
        ((from + reach) * inverse).store(near_bias_.data());
        ((from - reach) * inverse).store(far_bias_.data());
        offsets_ = offsets_by_direction[travel.sign_bits() & 7U];
    }

    /// Returns a bit for each child that is touched with a key of at most `limit`.
    [[nodiscard]] THWACK_INLINE unsigned operator()(const BvhNode& node, float limit, ChildKeys& keys) const noexcept {
        unsigned touched = 0;
        THWACK_UNROLL
        for (std::size_t lane = 0; lane < bvh_width; lane += Floats::width) {
            Floats enter = Floats::splat(0), leave = Floats::splat(limit);
            THWACK_UNROLL
            for (std::size_t axis = 0; axis < 3; ++axis) {
                // t = (plane - start) / travel, for the plane that the path meets first and for the opposite one.
                const Floats near_plane = Floats::load(&node.planes[offsets_[axis] + lane]);
                const Floats far_plane = Floats::load(&node.planes[offsets_[axis + 3] + lane]);
                enter = larger(enter, near_plane * Floats::splat(inverse_[axis]) - Floats::splat(near_bias_[axis]));
                leave = smaller(leave, far_plane * Floats::splat(inverse_[axis]) - Floats::splat(far_bias_[axis]));
            }
            enter.store(&keys[lane]);
            touched |= (enter <= leave).bits() << lane;
        }
        return touched;
    }

private:
    using Floats = Simd<float>;

    /// Where a node keeps the three planes that a path meets first, and then the three opposite ones.
    using PlaneOffsets = std::array<std::uint8_t, 8>;

    /// Indexed by a bit for each axis along which the path runs backward.
    static constexpr std::array<PlaneOffsets, 8> offsets_by_direction = [] {
        std::array<PlaneOffsets, 8> table{};
        for (std::size_t backward = 0; backward < 8; ++backward) {
            for (std::size_t row = 0; row < 6; ++row) {
                table[backward][row] =
                    static_cast<std::uint8_t>((row + 3 * (backward >> row % 3 & 1U)) % 6 * bvh_width);
            }
        }
        return table;
    }();

    std::array<float, 4> inverse_, near_bias_, far_bias_;
    PlaneOffsets offsets_;
};

/// The distance from a point to each box (Ericson, 5.1.3). A key is that distance, rounded down.
class DistanceTest {
public:
    explicit DistanceTest(const Vec3d& point) noexcept
        : point_(point),
          slack_(static_cast<float>(max_component(detail::abs(point))) * narrowing_error<float> + least_length) {}

    [[nodiscard]] unsigned operator()(const BvhNode& node, float limit, ChildKeys& keys) const noexcept {
        using Floats = Simd<float>;
        unsigned touched = 0;
        for (std::size_t lane = 0; lane < bvh_width; lane += Floats::width) {
            Floats squared = Floats::splat(0);
            for (std::size_t axis = 0; axis < 3; ++axis) {
                // gap = max(low - point, point - high, 0)
                const Floats at = Floats::splat(point_[static_cast<int>(axis)]);
                const Floats below = Floats::load(&node.planes[axis * bvh_width + lane]) - at;
                const Floats gap = larger(larger(below, at - Floats::load(&node.planes[(axis + 3) * bvh_width + lane])),
                                          Floats::splat(0));
                squared = squared + gap * gap;
            }
            const Floats distance =
                detail::sqrt(squared) * Floats::splat(1 - walk_error<float>) - Floats::splat(slack_);
            distance.store(&keys[lane]);
            touched |= (distance <= Floats::splat(limit)).bits() << lane;
        }
        return touched;
    }

private:
    Vec3<float> point_;
    float slack_;
};

/// Whether each box overlaps the one around a path. For a short path this is nearly as tight as the slab test, and
/// half the work. It sets no keys.
class OverlapTest {
public:
    OverlapTest() = default;

    THWACK_INLINE OverlapTest(Float4 from, Float4 to, float radius) noexcept {
        const Float4 reach = Float4::splat(radius) * Float4::splat(1 + test_error<float>) +
                             (detail::abs(from) + detail::abs(to)) * Float4::splat(test_error<float>) +
                             Float4::splat(least_length);
        (smaller(from, to) - reach).store(low_.data());
        (larger(from, to) + reach).store(high_.data());
    }

    [[nodiscard]] THWACK_INLINE unsigned operator()(const BvhNode& node, float /*limit*/,
                                                    ChildKeys& /*keys*/) const noexcept {
        using Floats = Simd<float>;
        unsigned touched = 0;
        THWACK_UNROLL
        for (std::size_t lane = 0; lane < bvh_width; lane += Floats::width) {
            const auto overlaps = [&](std::size_t axis) THWACK_INLINE_LAMBDA {
                return (Floats::load(&node.planes[axis * bvh_width + lane]) <= Floats::splat(high_[axis])) &
                       (Floats::splat(low_[axis]) <= Floats::load(&node.planes[(axis + 3) * bvh_width + lane]));
            };
            touched |= (overlaps(0) & overlaps(1) & overlaps(2)).bits() << lane;
        }
        return touched;
    }

private:
    std::array<float, 4> low_, high_;
};

template <class Test>
concept NodeTest = std::is_invocable_r_v<unsigned, const Test&, const BvhNode&, float, ChildKeys&>;

/// Takes the id of a leaf, and returns the largest key that is still of interest. A negative one ends the traversal.
template <class Visit>
concept LeafVisitor = std::is_invocable_r_v<float, Visit&, std::uint32_t>;

/// Visits the touched leaves, roughly nearest first, so that a visitor which lowers the limit skips the most.
template <NodeTest Test, LeafVisitor Visit>
THWACK_INLINE void traverse_nearest_first(const Bvh& tree, const Test& test, float limit, Visit visit) {
    struct Entry {
        float key;
        std::uint32_t child; ///< Times two, plus one for a leaf.
    };
    std::array<Entry, bvh_width*(max_bvh_depth + 1)> stack; // NOLINT(*-member-init): written before it is read
    stack[0] = {0, 0};
    for (std::size_t size = 1; size > 0 && limit >= 0;) {
        const Entry top = stack[--size];
        if (top.key > limit) continue;
        if (top.child % 2 == 1) {
            limit = visit(top.child / 2);
            continue;
        }
        const BvhNode& node = tree.nodes[top.child / 2];
        ChildKeys keys; // NOLINT(*-member-init)
        const std::size_t base = size;
        for (const std::size_t lane : EachBit{test(node, limit, keys) & (node.inner | node.leaves)}) {
            std::size_t place = size++; // An insertion sort, which leaves the nearest child on top.
            for (; place > base && stack[place - 1].key < keys[lane]; --place) stack[place] = stack[place - 1];
            stack[place] = {keys[lane], 2 * child_of(node, lane) + (node.leaves >> lane & 1U)};
        }
    }
}

/// Visits the touched leaves in no order. That is quicker when any one hit ends the query, or none does.
template <NodeTest Test, LeafVisitor Visit>
THWACK_INLINE void traverse_in_any_order(const Bvh& tree, const Test& test, float limit, Visit visit) {
    std::array<std::uint32_t, bvh_width*(max_bvh_depth + 1)> stack; // NOLINT(*-member-init)
    stack[0] = 0;
    for (std::size_t size = 1; size > 0;) {
        const BvhNode& node = tree.nodes[stack[--size] >> 8U];
        ChildKeys keys; // NOLINT(*-member-init)
        const unsigned touched = test(node, limit, keys);
        size += compress(&stack[size], node.children.data(), touched & node.inner, 0);
        for (const std::size_t lane : EachBit{touched & node.leaves}) {
            if (visit(child_of(node, lane)) < 0) return;
        }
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
concept ProxyVisitor = std::invocable<Visit&, std::uint32_t, SearchLimits&>;

using VisitorRef = FunctionRef<void(std::uint32_t, SearchLimits&)>;

enum class Order : std::uint8_t { any, nearest_first };

/// Calls `on_leaf(id)` for what a query touches in a tree, whose lengths are `scale` times those of the limits.
template <std::invocable<std::uint32_t> OnLeaf>
THWACK_INLINE void traverse_inline(const Bvh& tree, const Vec3d& from, const Vec3d& travel, double scale, Order order,
                                   const SearchLimits& limits, const OnLeaf& on_leaf) {
    const auto radius = [&] { return static_cast<float>(smaller(limits.radius * scale, 8 * max_coordinate)); };
    if (max_component(detail::abs(travel)) == 0) {
        return traverse_nearest_first(tree, DistanceTest(from), radius(), [&](std::uint32_t id) {
            on_leaf(id);
            return limits.max_fraction < 0 ? -1 : radius();
        });
    }
    const SlabTest test(load_xyz(Vec3<float>(from)), load_xyz(Vec3<float>(from + travel)), radius());
    const auto visit = [&](std::uint32_t id) THWACK_INLINE_LAMBDA {
        on_leaf(id);
        return static_cast<float>(limits.padded_fraction());
    };
    const auto limit = static_cast<float>(limits.padded_fraction());
    order == Order::any ? traverse_in_any_order(tree, test, limit, visit)
                        : traverse_nearest_first(tree, test, limit, visit);
}

/// `traverse_inline`, through one copy of its code. It is a template so that only a file that calls it compiles it.
template <std::invocable<std::uint32_t> OnLeaf = FunctionRef<void(std::uint32_t)>>
THWACK_NOINLINE void traverse(const Bvh& tree, const Vec3d& from, const Vec3d& travel, double scale, Order order,
                              const SearchLimits& limits, std::type_identity_t<OnLeaf> on_leaf) {
    traverse_inline(tree, from, travel, scale, order, limits, on_leaf);
}

} // namespace thwack::detail::inline THWACK_ISA
