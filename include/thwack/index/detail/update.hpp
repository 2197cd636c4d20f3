// Copies a game's range into an index. This first stage only copies numbers, and hands each block to an `UpdatePass`.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/core/reaction.hpp"
#include "thwack/index/detail/update_pass.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// Keeps where a `Swept` solid starts, and sets the speed of its record. Returns whether both poses are valid.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool set_start(IndexData<T>& index, std::size_t i, const Solid<T>& start,
                                             Record<T>& record) noexcept {
    const Solid<T> end = solid_in(record);
    const int dimensions = index.is_planar ? 2 : 3;
    if (!check_input(start.validity(dimensions) & end.validity(dimensions), "update", i)) return false;
    index.starts[i] = start;
    if (start == end) return true;
    const Sweep sweep = sweep_of(Swept{start, end});
    const double turning = reach_of(sweep) * (smaller(sweep.turn.angle, 2) + test_error<double>);
    const double growth =
        detail::length(sweep.growth) * (1 + sweep.pivot) / sweep.frame.scale + std::abs(sweep.radius_growth);
    const double rounding = max_component(detail::abs(sweep.end)) * static_cast<double>(4 * epsilon<T>);
    const double speed = rounding + (detail::length(sweep.travel) + turning + growth) * (1 + test_error<double>);
    record.half_extents_and_speed[3] =
        static_cast<T>(clamped(speed, static_cast<double>(least_length), largest<double>));
    return true;
}

/// One update. `read(i, entity, record)` calls `set_solid` for each living entity, or returns false if that is invalid.
/// Returns the number of invalid entities.
template <int N, bool AllSpheres = false, Scalar T, Range R, ElementFunction<R> P, Callback Read>
THWACK_INLINE std::size_t
update(IndexData<T>& index, R& range, P& projection, Read read, OnGrowth on_growth = [](std::size_t /*length*/) {}) {
    // Naming this call first gives a misread member an error whose backtrace is short.
    using E = EntityOf<R, P>;
    static_cast<void>(&is_alive<std::remove_cvref_t<decltype(detail::members_of(std::declval<const E&>()))>>);

    constexpr MotionKind kind = motion_kind<N, T, E>();
    std::size_t i = 0;
    if constexpr (SizedRange<R>) i = static_cast<std::size_t>(range.size());
    UpdatePass<N, T, kind, AllSpheres> pass(index, std::exchange(i, 0), on_growth);
    for (auto&& element : range) {
        if (i == pass.stop) [[unlikely]]
            i = pass.next_block(i);
        Record<T>& record = index.records[i];
        prefetch_ahead(element);
        prefetch_ahead(record);
        bool is_set = false;
        detail::visit_entity(element, projection, [&](const auto& entity) THWACK_INLINE_LAMBDA {
            const auto& members = detail::members_of(entity);
            if (!detail::is_alive(members)) return;
            is_set = read(i, entity, record);
            record.id = detail::id_of(members);
            record.layers = detail::layers_of(members);
            if constexpr (kind == MotionKind::poses) {
                if (index.follows_motion)
                    is_set = is_set && set_start(index, i, detail::swept_of<N, T>(entity).from, record);
            } else if constexpr (has_motion_row(kind)) {
                if (index.follows_motion) {
                    auto [velocity, spin] = detail::motion_of<N, T>(entity, core_in(record).center);
                    prefetch_ahead(index.motions[i]);
                    index.motions[i] = {velocity.x, velocity.y, velocity.z, spin.x, spin.y, spin.z};
                }
            }
            if (!is_set) ++pass.invalid;
        });
        if (!is_set) pass.blank(i);
        ++i;
    }
    return pass.finish(i);
}

} // namespace thwack::detail::inline THWACK_ISA
