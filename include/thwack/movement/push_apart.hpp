// Spreads a crowd whose members overlap.
#pragma once

#include "thwack/movement/detail/body.hpp"

namespace thwack {
namespace detail::inline THWACK_ISA {

/// An even scatter (Roberts's R sequence). Two shapes that share a centre part along the line between their points.
template <int N>
Vec3d scatter(std::uint32_t i) noexcept {
    const auto turns = [i](std::uint32_t step) { return to_double(i * step); };
    return N == 2 ? Vec3d{turns(0xc13fa9a9), turns(0x91e10da5), 0}
                  : Vec3d{turns(0xd1b54a33), turns(0xabc98389), turns(0x8cb92ba7)};
}

/// A sum is an integer, so that the order of the pairs cannot change it. A shape's size is at least this many steps.
template <Scalar T>
inline constexpr double steps_in_size = std::same_as<T, float> ? 0x1p24 : 0x1p36;

/// The most that one pair adds. A float's fits in 32 bits, and there is room for two million of a double's.
template <Scalar T>
inline constexpr double most_steps = 64 * steps_in_size<T>;

template <int N, Scalar T>
THWACK_INLINE void start_push(IndexData<T>& crowd, std::uint32_t i, bool takes_part) noexcept {
    const auto& [x, y, z, radius] = crowd.records[i].center_and_radius;
    const bool is_circle = crowd.records[i].kind == SolidKind::sphere;
    const double size = is_circle ? to_double(radius) : size_of<N>(widened<double>(crowd.solid_at(i)));
    const bool is_plain = is_circle && is_between(static_cast<float>(radius), least_filter_size, most_filter_size);
    const auto scale = static_cast<T>(steps_in_size<T> / power_of_two_below(size));
    const T signed_scale = is_plain ? scale : -scale, reach = is_circle ? radius : capped<T>(size);
    Push<T>& push = crowd.pushes[i]; // Written in place, since a copy of one that has just been built stalls.
    T* const row = push.circle_and_scale;
    row[0] = x, row[1] = y, row[2] = reach, row[3] = takes_part ? signed_scale : 0;
    push.sum[0] = push.sum[1] = push.sum[2] = 0, push.overlaps = false;
}

/// Adds half of a pair's depth to the sum of each.
template <int N, Scalar T>
THWACK_NOINLINE void add_pushes(IndexData<T>& crowd, std::uint32_t a, std::uint32_t b) noexcept {
    if (crowd.pushes[a].scale() == 0 || crowd.pushes[b].scale() == 0) return;
    const Solid<T> first = crowd.solid_at(a), second = crowd.solid_at(b);
    Vec3d way = Vec3d(first.core.center) - Vec3d(second.core.center);
    const double apart = length(lowered<N>(way));
    double depth = sum_of_radii(first, second) - apart;
    if (first.kind != SolidKind::sphere || second.kind != SolidKind::sphere) {
        const auto gap = separation_of<N>(crowd.solid_at(a), crowd.solid_at(b));
        depth = -to_double(gap.distance);
        way = Vec3d(gap.normal);
    } else {
        way *= 1 / (apart + negligible);
    }
    depth = (depth + std::abs(depth)) / 2; // A near miss adds nothing, which costs less than a branch.
    if (apart < negligible) [[unlikely]] {
        way = scatter<N>(a) - scatter<N>(b);
        way /= length(way);
    }
    const auto add = [&](Push<T>& push, double side) THWACK_INLINE_LAMBDA {
        const Int3 steps(way * (side * smaller(depth / 2 * push.scale(), most_steps<T>)));
        push.add(steps.x, steps.y, depth > 0);
        if (N == 3) push.sum[2] += steps.z;
    };
    add(crowd.pushes[a], 1);
    add(crowd.pushes[b], -1);
}

/// `add_pushes` in float, for a register of pairs. It returns a bit for each that it leaves: all but two circles that
/// are neither just touching nor nearly on one spot.
THWACK_INLINE unsigned add_circle_pushes(Push<float>* pushes, Takes<std::size_t> auto first_of_pair,
                                         Takes<std::size_t> auto second_of_pair) noexcept {
    const auto bounded = [&](Floats length) { return clamped(length, -0x1p60F, 0x1p60F); };
    Push<float>*a[Floats::width], *b[Floats::width];
    THWACK_UNROLL
    for (std::size_t k = 0; k < Floats::width; ++k) a[k] = pushes + first_of_pair(k), b[k] = pushes + second_of_pair(k);
    auto [first, scale_a] = load_columns<float>([&](std::size_t k) { return a[k]->circle_and_scale; });
    auto [second, scale_b] = load_columns<float>([&](std::size_t k) { return b[k]->circle_and_scale; });
    const Floats x = bounded(first.x - second.x), y = bounded(first.y - second.y);
    const Floats reach = bounded(first.z + second.z), apart = sqrt(x * x + y * y), depth = reach - apart;
    const auto is_sure = (0 < smaller(scale_a, scale_b)) & (reach * filter_margin < smaller(apart, abs(depth)));
    const auto overlaps = is_sure & (0 < depth);

    const Floats half_depth = select(overlaps, depth * 0.5F, 0), per_length = 1 / larger(apart, 0x1p-60F);
    std::int32_t steps[4][Floats::width];
    const Floats push_a = smaller(half_depth * scale_a, float{most_steps<float>}) * per_length;
    const Floats push_b = smaller(half_depth * scale_b, float{most_steps<float>}) * per_length;
    truncate(x * push_a).store(steps[0]), truncate(y * push_a).store(steps[1]);
    truncate(x * push_b).store(steps[2]), truncate(y * push_b).store(steps[3]);
    const unsigned touching = overlaps.bits();
    THWACK_UNROLL
    for (std::size_t k = 0; k < Floats::width; ++k) {
        a[k]->add(steps[0][k], steps[1][k], (touching >> k & 1U) != 0);
        b[k]->add(-steps[2][k], -steps[3][k], (touching >> k & 1U) != 0);
    }
    return ~is_sure.bits() & ((1U << Floats::width) - 1);
}

/// Sums half of each depth into `crowd.pushes`.
template <int N, Scalar T>
THWACK_NOINLINE void sum_pushes(IndexData<T>& crowd) {
    if constexpr (N == 3) {
        for_each_near_pair<3>(crowd, instant, [&](auto a, auto b) { return add_pushes<3>(crowd, a, b), true; });
    } else {
        find_neighbours(crowd, [&](PairList& list, const std::uint32_t* own) {
            const std::size_t count = std::exchange(list.count, 0), width = Floats::width;
            std::fill_n(&list.pairs[count], width, batch_pair(own[0], 0)); // Itself, which adds nothing.
            for (std::size_t i = 0; i < count; i += width) {
                const auto a = [pairs = &list.pairs[i], own](std::size_t k) { return own[path_in(pairs[k])]; };
                const auto b = [pairs = &list.pairs[i]](std::size_t k) { return id_in(pairs[k]); };
                unsigned left = (1U << smaller(count - i, width)) - 1;
                if constexpr (std::same_as<T, float>) {
                    if (!crowd.has_vast) left &= add_circle_pushes(crowd.pushes.data(), a, b);
                }
                for (const std::size_t k : EachBit{left}) add_pushes<2>(crowd, smaller(a(k), b(k)), larger(a(k), b(k)));
            }
        });
    }
}

template <int N, Scalar T, Callback OnOffset, IndexFilter Accept>
std::size_t push_apart(IndexData<T>& crowd, const IndexData<T>* walls, OnOffset& on_offset, Accept& accept) {
    static_assert(Takes<OnOffset, std::size_t, VecN<N, T>>,
                  "thwack: push_apart's callback takes (std::size_t index, offset), a glm vector like the index's own");
    const auto count = static_cast<std::uint32_t>(crowd.size());
    crowd.pushes.grow(crowd.records.size());
    const Filter filter = narrowed({}, accept);
    for (std::uint32_t i = 0; i < count; ++i)
        start_push<N>(crowd, i, std::same_as<Accept, AcceptAll> ? crowd.is_live(i) : sees(crowd, i, filter));
    sum_pushes<N>(crowd);
    // The callback may update the index, or assign another to it.
    const auto is_summed = [&](std::size_t i) { return i < count && i < crowd.pushes.size(); };
    auto is_wall = [&](std::size_t i) { return walls != &crowd || !is_summed(i) || crowd.pushes[i].scale() == 0; };
    Tally tally;
    const std::size_t version = crowd.version();
    for (std::uint32_t i = 0; is_summed(i) && !tally.stopped; ++i) {
        const Push<T>& push = crowd.pushes[i];
        if (!push.overlaps || (crowd.version() != version && !crowd.is_live(i))) continue;
        const auto& [x, y, z] = push.sum;
        VecN<N, double> offset = lowered<N>(Vec3d(x, y, z)) * (1 / push.scale()); // The scale is a power of two.
        const auto size = to_double(push.circle_and_scale[2]);
        if (length_squared(offset) > square(size)) offset *= size / length(offset);
        if (walls != nullptr) {
            Body<N, T> mover(*walls, narrowed({}, is_wall), {}, widened<double>(crowd.solid_at(i)), no_id, size,
                             std::same_as<T, float>);
            mover.slide(lifted(offset), 0);
            mover.make_room(/*may_escape=*/false);
            offset = lowered<N>(mover.now.offset);
        }
        tally.report(on_offset, std::size_t{i}, lowered<N>(saturated<T>(lifted(offset))));
    }
    return tally.count;
}

} // namespace detail::inline THWACK_ISA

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
