// Copies a game's range into an index.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/core/members.hpp"
#include "thwack/geometry/detail/index_data.hpp"
#include "thwack/simd/vectors.hpp"

#include <concepts>
#include <cstddef>
#include <cstdint>

namespace thwack::detail::inline THWACK_ISA {

/// Brings the broad phase up to date after `set_record` and `clear_slot`.
template <Scalar T>
void commit(IndexData<T>& index) {
    commit(index.broad_phase, [&index](std::uint32_t slot) THWACK_INLINE_LAMBDA { return bounds_of(index, slot); });
}

template <Scalar T>
THWACK_INLINE void clear_slot(IndexData<T>& index, std::size_t slot) {
    if (index.broad_phase.proxies[slot].live) mark_moved(index.broad_phase, slot, false);
    index.records[slot] = {};
    if (index.follows_motion) index.motions[slot] = {};
}

/// For a record that has just been written, and may be invalid or outside its fat bounds. Returns whether it is valid.
template <Scalar T>
[[nodiscard]] THWACK_NOINLINE bool check_record(IndexData<T>& index, std::size_t slot) {
    const Solid<T> solid = solid_at(index, slot);
    if (!check_input(index.is_planar ? validate_in<2>(solid) : validate(solid), "update", slot)) {
        clear_slot(index, slot);
        return false;
    }
    if (!still_covers(index.broad_phase, slot, bounds_of(index, slot))) mark_moved(index.broad_phase, slot, true);
    return true;
}

/// Writes a record. Returns true if the broad phase needs no change: the solid is valid, and is either within its fat
/// sphere or (if `may_be_still`) the same as before.
template <Scalar T>
[[nodiscard]] THWACK_INLINE bool write_record(IndexData<T>& index, std::size_t slot, const Record<T>& now,
                                              bool may_be_still) noexcept {
    Record<T>& record = index.records[slot];
    const FatSphere<T>& fat = index.broad_phase.fat_spheres[slot];
    prefetch_ahead(record);
    prefetch_ahead(fat);
    bool is_done = false;
    if constexpr (std::same_as<T, float>) {
        const Float4 center = load_row(now.center_and_radius), half = load_row(now.half_extents_and_speed),
                     q = load_row(now.orientation);
        const Float4 drift = center - load_row({fat.anchor.x, fat.anchor.y, fat.anchor.z, fat.drift_squared});
        // `fits` refuses a centre or a size that is not a number. This finds a negative size or an invalid orientation.
        auto faults = bits_of(half) | (bits_of(Float4::splat(largest<T>)) - bits_of(detail::abs(q)));
        Float4 size_squared = sum_xyz(half * half);
        if (now.kind != SolidKind::box) {
            const Float4 radius = Float4::splat(now.center_and_radius[3]);
            const Float4 size = now.kind == SolidKind::sphere ? radius : detail::sqrt(size_squared) + radius;
            size_squared = size * size;
            faults = faults | bits_of(radius);
        }
        const auto is_unchanged = [&]() THWACK_INLINE_LAMBDA {
            const auto same = [](Float4 a, const std::array<T, 4>& b) { return identical(a, load_row(b)); };
            return (same(center, record.center_and_radius) & same(half, record.half_extents_and_speed) &
                    same(q, record.orientation))
                       .bits() == 0xf;
        };
        is_done = (fits(fat, x_of(sum_xyz(drift * drift)), x_of(size_squared)) || (may_be_still && is_unchanged())) &&
                  faults.sign_bits() == 0;
        center.store(record.center_and_radius.data());
        half.store(record.half_extents_and_speed.data());
        q.store(record.orientation.data());
        record.id = now.id;
        record.layers = now.layers;
        record.kind = now.kind;
    } else {
        const Solid<T> solid = solid_in(now);
        const auto size = [&] { return detail::length(solid.core.half_extents) + solid.radius; };
        is_done = validate(solid).valid && (fits(fat, length_squared(solid.core.center - fat.anchor), square(size())) ||
                                            (may_be_still && solid == solid_in(record)));
        record = now;
    }
    return is_done;
}

/// Puts a solid in a slot. If it is invalid, the slot is left empty and this returns false.
template <Scalar T>
[[nodiscard]] THWACK_INLINE bool set_record(IndexData<T>& index, std::size_t slot, const Record<T>& record) {
    return write_record(index, slot, record, true) || check_record(index, slot);
}

/// Counts a velocity toward the top speeds, and returns whether it is a slow one.
template <Scalar T>
THWACK_INLINE bool count_speed(MotionCover& cover, const Vec3<T>& velocity) noexcept {
    const double squared = length_squared(Vec3d(velocity));
    const bool slow = squared <= cover.fast_speed_squared;
    cover.top_speed_squared = larger(cover.top_speed_squared, squared);
    cover.top_slow_speed_squared = larger(cover.top_slow_speed_squared, slow ? squared : 0);
    return slow;
}

/// The same, for an index that follows motion.
template <Scalar T>
[[nodiscard]] THWACK_INLINE bool set_record(IndexData<T>& index, std::size_t slot, const Record<T>& still,
                                            const Motion<T>& motion) {
    if (!check_input(validate(motion), "update", slot)) return false;

    Record<T> record = still;
    // The velocity counts twice, since rounding a start position to `T` can add as much travel again.
    const double speed =
        2 * detail::length(Vec3d(motion.velocity)) +
        std::sqrt(length_squared(Vec3d(motion.spin)) * length_squared(Vec3d(core_in(record).half_extents)));
    record.half_extents_and_speed[3] = static_cast<T>(smaller(speed, largest<double>));
    const bool is_slow = count_speed(index.cover, motion.velocity);
    index.motions[slot] = motion;
    return (write_record(index, slot, record, speed == 0) && is_slow) || check_record(index, slot);
}

/// Forgets the speeds, and chooses which count as fast: those that cross 1/64 of a cell in a little over a tick.
template <Scalar T>
void reset_cover(IndexData<T>& index) noexcept {
    const double dt = index.cover.latest_dt, covered_time = larger(1.25 * dt, 1e-3);
    index.cover = {dt, covered_time, square(index.broad_phase.cell / 64 / covered_time)};
}

/// Prepares for many queries that follow motion through `dt` seconds. If that is longer than the update expected, the
/// fast solids get longer bounds now, so that the queries need not all be widened for them.
template <Scalar T>
void cover_motion(IndexData<T>& index, T dt) {
    if (!index.follows_motion) return;
    index.cover.latest_dt = static_cast<double>(dt);
    if (static_cast<double>(search_radius(index, 0, dt)) <= index.broad_phase.cell / 16) return;
    reset_cover(index);
    for (std::size_t slot = 0; slot < index.records.size(); ++slot) {
        if (!count_speed(index.cover, index.motions[slot].velocity) && is_live(index, slot)) {
            static_cast<void>(check_record(index, slot));
        }
    }
    ++index.broad_phase.generation;
    commit(index);
}

/// A const index stays as it is, and its queries widen.
template <Scalar T>
void cover_motion(const IndexData<T>& /*index*/, T /*dt*/) noexcept {}

/// Sets the number of slots. Capacity grows by a sixteenth, since doubling would waste too much memory.
template <Scalar T>
THWACK_NOINLINE void resize(IndexData<T>& index, std::size_t count) {
    BroadPhase<T>& phase = index.broad_phase;
    const std::size_t capacity = count > phase.proxies.capacity() ? count + count / 16 + 4 : phase.proxies.capacity();
    const auto fit = [&](auto& list) {
        list.reserve(capacity);
        list.resize(count);
    };
    fit(phase.proxies);
    fit(phase.fat_spheres);
    fit(index.records);
    if (index.follows_motion) fit(index.motions);
    phase.moved.reserve(capacity);
}

/// One update. `set_entity(slot, entity)` is called for each living entity. It fills that slot if the
/// entity is valid, and returns whether it was. Every other slot is cleared. Returns the number of invalid entities.
template <Scalar T, Range R, ElementFunction<R> P, std::destructible SetEntity>
THWACK_INLINE std::size_t update_index(IndexData<T>& index, R& range, P& projection, SetEntity set_entity) {
    std::size_t slot_count = index.records.size();
    if constexpr (SizedRange<R>)
        slot_count = larger(slot_count, smaller(static_cast<std::size_t>(range.size()), max_proxies));
    resize(index, slot_count);
    reset_cover(index);
    ++index.broad_phase.generation;

    std::size_t invalid = 0, count = 0;
    for (auto&& element : range) {
        prefetch_ahead(element);
        const std::size_t slot = count++;
        if (slot >= slot_count && slot < max_proxies) [[unlikely]]
            resize(index, slot_count = slot + 1);
        bool is_set = false;
        detail::visit_entity(element, projection, [&](const auto& entity) THWACK_INLINE_LAMBDA {
            if (!detail::is_alive(entity)) return;
            is_set =
                check_input(rule<"index", " is past the limit of 16,777,216">(slot < slot_count), "update", slot) &&
                set_entity(slot, entity);
            if (!is_set) ++invalid;
        });
        if (!is_set && slot < slot_count) clear_slot(index, slot);
    }
    for (std::size_t slot = count; slot < slot_count; ++slot) clear_slot(index, slot);

    // Removed proxies keep their slots until the commit has taken them out.
    commit(index);
    if (count < slot_count) resize(index, count);
    return invalid;
}

} // namespace thwack::detail::inline THWACK_ISA
