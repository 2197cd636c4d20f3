// Spreads a crowd whose members overlap.
#pragma once

#include "thwack/movement/detail/body.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A point for each index, spread evenly through a square or a cube (Roberts's R sequence). The way between two of them
/// parts shapes that share a centre.
template <int N>
[[nodiscard]] Vec3d scatter(std::uint32_t i) noexcept {
    const auto turns = [i](std::uint32_t step) { return static_cast<double>(i * step); };
    return N == 2 ? Vec3d{turns(0xc13fa9a9), turns(0x91e10da5), 0}
                  : Vec3d{turns(0xd1b54a33), turns(0xabc98389), turns(0x8cb92ba7)};
}

/// Sums half of each depth into `crowd.pushes`. The sums are integers, so the order of the pairs cannot change them.
template <int N, Scalar T>
void sum_pushes(IndexData<T>& crowd, const Filter& filter) {
    constexpr double steps_in_size = 0x1p36, most_steps = 0x1p44; // There is room for half a million of the most.
    crowd.pushes.resize(crowd.size());
    for (std::uint32_t i = 0; i < crowd.size(); ++i) {
        const bool is_member = sees(crowd, i, filter);
        const double size = is_member ? size_of<N>(widened<double>(solid_at(crowd, i))) : 0;
        crowd.pushes[i] = {.scale = is_member ? steps_in_size / power_of_two_below(size) : 0};
    }
    const auto add = [](Push& push, const Vec3d& way, double distance) THWACK_INLINE_LAMBDA {
        const Vec3d steps = way * smaller(distance * push.scale, most_steps);
        for (int k = 0; k < N; ++k)
            push.sum[static_cast<std::size_t>(k)] += static_cast<std::uint64_t>(static_cast<std::int64_t>(steps[k]));
        push.overlaps |= distance > 0;
    };
    const auto part = [&](std::uint32_t a, std::uint32_t b) THWACK_INLINE_LAMBDA {
        if (crowd.pushes[a].scale == 0 || crowd.pushes[b].scale == 0) return;
        const Solid<T> first = solid_at(crowd, a), second = solid_at(crowd, b);
        Vec3d way = Vec3d(first.core.center) - Vec3d(second.core.center);
        const double apart = detail::length(lowered<N>(way));
        double depth = sum_of_radii(first, second) - apart;
        if (first.kind != SolidKind::sphere || second.kind != SolidKind::sphere) {
            const auto gap = separation_of<N>(solid_at(crowd, a), solid_at(crowd, b));
            depth = -static_cast<double>(gap.distance);
            way = Vec3d(gap.normal);
        } else {
            way *= 1 / (apart + negligible);
        }
        depth = (depth + std::abs(depth)) / 2; // A near miss adds nothing, which costs less than a branch.
        if (apart < negligible) [[unlikely]] {
            way = scatter<N>(a) - scatter<N>(b);
            way /= detail::length(way);
        }
        add(crowd.pushes[a], way, depth / 2);
        add(crowd.pushes[b], -way, depth / 2);
    };
    for_each_near_pair_in_any_order<N>(crowd, part, [&](std::uint32_t i) { prefetch(&crowd.pushes[i]); });
}

template <int N, Scalar T, Callback OnOffset, IndexFilter Accept>
std::size_t push_apart(IndexData<T>& crowd, const IndexData<T>* walls, OnOffset& on_offset, Accept& accept) {
    static_assert(Takes<OnOffset, std::size_t, VecN<N, T>>,
                  "thwack: push_apart's callback takes (std::size_t index, offset), a glm vector like the index's own");
    sum_pushes<N>(crowd, narrowed({}, accept));
    auto is_wall = [&](std::size_t i) {
        return walls != &crowd || i >= crowd.pushes.size() || crowd.pushes[i].scale == 0;
    };
    Tally tally;
    for (std::uint32_t i = 0; i < crowd.pushes.size() && !tally.stopped; ++i) {
        const Push& push = crowd.pushes[i];
        if (!push.overlaps || !is_live(crowd, i)) continue;
        const auto [x, y, z] = std::bit_cast<Int3>(push.sum);
        Vec3d offset = Vec3d(x, y, N == 3 ? z : 0) * (1 / push.scale); // The scale is a power of two.
        const double size = size_of<N>(widened<double>(solid_at(crowd, i)));
        if (length_squared(offset) > square(size)) offset *= size / detail::length(offset);
        if (walls != nullptr) {
            Body<N, T> mover(*walls, narrowed({}, is_wall), {}, widened<double>(solid_at(crowd, i)), no_id, size,
                             std::same_as<T, float>);
            mover.slide(offset, 0);
            mover.make_room(/*may_escape=*/false);
            offset = mover.now.offset;
        }
        tally.report(on_offset, std::size_t{i}, lowered<N>(saturated<T>(offset)));
    }
    return tally.count;
}

} // namespace thwack::detail::inline THWACK_ISA

namespace thwack {

/// Calls `on_offset(index, offset)` once for each shape that overlaps others, lowest index first, and returns how many
/// there were. The offset is the sum of half of each depth, and no longer than the radius of the shape's bounding
/// sphere. Only the shapes that `accept` allows take part. The index's shapes are unchanged.
template <Scalar T, int N, Callback OnOffset, IndexFilter Accept = AcceptAll>
THWACK_API std::size_t push_apart(SpatialIndex<T, N>& crowd, OnOffset&& on_offset, Accept accept = {}) {
    return detail::push_apart<N, T>(detail::IndexAccess::data(crowd), nullptr, on_offset, accept);
}

/// `push_apart`, with each offset slid along `walls` so that it crosses none. If those are the crowd's own index, the
/// walls are the shapes that `accept` leaves out.
template <Scalar T, int N, Callback OnOffset, IndexFilter Accept = AcceptAll>
THWACK_API std::size_t push_apart(SpatialIndex<T, N>& crowd, const SpatialIndex<T, N>& walls, OnOffset&& on_offset,
                                  Accept accept = {}) {
    return detail::push_apart<N, T>(detail::IndexAccess::data(crowd), &detail::IndexAccess::data(walls), on_offset,
                                    accept);
}

} // namespace thwack
