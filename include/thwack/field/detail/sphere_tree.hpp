// The broad phase for exclusions and large obstacles: a sphere tree, built top down (Ericson, Real-Time Collision
// Detection, 6.2.1). Its bounds are padded far beyond their rounding error, so they never change an answer.
//
// The index's BVH is five times as slow here: the box around a huge sphere that borders a field covers all of it.
#pragma once

#include "thwack/field/detail/clearance.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// `T` is unused. As a template, the class costs less to compile in a file that lays out no field.
template <Scalar T>
class SphereTree {
public:
    struct Leaf {
        Sphere sphere;
        std::size_t index = 0;
    };

    SphereTree() = default;

    SphereTree(std::vector<Leaf> leaves, int step_exponent) : step_exponent_(step_exponent) {
        nodes_.reserve(2 * leaves.size());
        if (!leaves.empty()) build(leaves);
    }

    /// Whether the rock `intrudes` on any sphere whose index passes `test`.
    [[nodiscard]] bool any_overlaps(const LatticeRock& rock, Returns<bool, std::size_t> auto test) const noexcept {
        if (nodes_.empty()) return false;
        const std::int64_t farthest = isqrt(length_squared(rock.center)) + rock.bounding_radius;
        for (std::size_t i = 0; i < nodes_.size();) {
            const Node& node = nodes_[i];
            const bool is_leaf = node.end == i + 1;
            const bool hit = intrudes(rock, node.sphere) && (is_leaf || may_cross(rock, farthest, node.planes));
            if (hit && is_leaf && test(node.index)) return true;
            i = hit ? i + 1 : node.end;
        }
        return false;
    }

private:
    static constexpr double padding = 2048; ///< In steps. It exceeds the largest margin that `intrudes` adds.
    static constexpr double relative_padding = 0x1p-22; ///< Of a length: four roundings to float, or 128 coarse steps.
    static constexpr double farthest_plane = 0x1p40;    ///< In steps. It is far past every rock, and fits an integer.

    /// A second bound, for huge exclusions, whose bounding sphere is loose. Each exclusion lies in a half-space
    /// dot(x, n) >= distance, where n is the unit vector toward its centre and |n - normal| <= spread.
    struct PlaneBound {
        Int3 normal;
        Fixed spread;
        std::int64_t distance; ///< In steps.
    };

    struct Node {
        Exclusion sphere; ///< A leaf's sphere, or a bound on all those below.
        PlaneBound planes;
        std::size_t end;   ///< The index just past this node's subtree.
        std::size_t index; ///< A leaf's.
    };

    /// For each point x of the rock, dot(x, n) <= dot(x, normal) + |x| * spread, and |x| <= farthest.
    static bool may_cross(const LatticeRock& rock, std::int64_t farthest, const PlaneBound& planes) {
        const std::int64_t extent = dot(rock.half_extents, abs(rock.axes.to_local(planes.normal)));
        const std::int64_t support = dot(rock.center, planes.normal) + larger(extent, rock.radius << fixed_bits);
        return (support >> fixed_bits) + fixed_mul(farthest, planes.spread) >= planes.distance;
    }

    /// A sphere's x, y, z or radius. Splitting on the radius too keeps huge spheres apart from small ones.
    static float coordinate(const Sphere& ball, int axis) { return axis == 3 ? ball.radius : ball.center[axis]; }

    /// Appends the subtree for `spheres`, which it splits at the median of their widest coordinate.
    void build(std::span<Leaf> spheres) {
        const std::size_t root = nodes_.size();
        if (spheres.size() == 1)
            return nodes_.push_back({exclusion_of(spheres[0].sphere, step_exponent_), {}, root + 1, spheres[0].index});

        Sphere low = spheres[0].sphere, high = low;
        for (const auto& [sphere, index] : spheres) {
            low = {smaller(low.center, sphere.center), smaller(low.radius, sphere.radius)};
            high = {larger(high.center, sphere.center), larger(high.radius, sphere.radius)};
        }
        nodes_.push_back(enclose(spheres, rounded((low.center + high.center) / 2.0F)));

        const auto width = [&](int axis) { return coordinate(high, axis) - coordinate(low, axis); };
        int widest = 0;
        for (int axis = 1; axis < 4; ++axis) widest = width(axis) > width(widest) ? axis : widest;
        const std::size_t half = spheres.size() / 2;
        const auto less = [=](auto& a, auto& b) { return coordinate(a.sphere, widest) < coordinate(b.sphere, widest); };
        std::nth_element(spheres.data(), &spheres[half], spheres.data() + spheres.size(), less);
        build(spheres.first(half));
        build(spheres.subspan(half));
        nodes_[root].end = nodes_.size();
    }

    [[nodiscard]] Node enclose(std::span<const Leaf> spheres, const Vec3<float>& center) const noexcept {
        const auto step = to_double(to_float(1, soft_scaled(1, step_exponent_)));
        const auto toward = [](const Vec3d& at) { return length(at) > 0 ? at / length(at) : Vec3d(1, 0, 0); };
        const Vec3d normal = toward(Vec3d(center));
        double radius = 0, spread = 0, nearest = farthest_plane * step;
        for (const auto& [sphere, index] : spheres) {
            const Vec3d position(sphere.center);
            const double distance = length(position), own = to_double(sphere.radius);
            const double padded = own + padding * step + relative_padding * (distance + own);
            radius = larger(radius, length(position - Vec3d(center)) + padded);
            nearest = smaller(nearest, distance - padded);
            spread = larger(spread, length(toward(position) - normal));
        }
        const auto steps = static_cast<std::int64_t>(larger(nearest / step, -farthest_plane));
        const PlaneBound planes{Int3(normal * double{fixed_one}), static_cast<Fixed>(spread * fixed_one), steps};
        return {exclusion_of({center, nearest_float(radius * (1 + relative_padding))}, step_exponent_), planes, 0, 0};
    }

    int step_exponent_ = 0;
    std::vector<Node> nodes_; ///< In depth-first order, so a query needs no stack.
};

} // namespace thwack::detail::inline THWACK_ISA
