// The second stage of an update. It checks a block of copied records, a SIMD register of them at a time, and finds that
// most need nothing more.
#pragma once

#include "thwack/index/detail/refit.hpp"

#include <cstring>

namespace thwack::detail::inline THWACK_ISA {

/// Capacity grows by a twentieth, since doubling would waste too much memory.
[[nodiscard]] constexpr std::size_t capacity_for(std::size_t count) noexcept {
    return count + count / 20 + 4;
}

/// Sets the sign bit of each lane that is NaN, or so large that a product could overflow. Fast-math cannot fold it
/// away.
template <std::size_t Width>
[[nodiscard]] THWACK_INLINE Simd<std::int32_t, Width> excess(Simd<float, Width> lanes) noexcept {
    constexpr std::int32_t headroom = INT32_MAX - std::bit_cast<std::int32_t>(most_filter_size);
    return bits_of(detail::abs(lanes)) + Simd<std::int32_t, Width>::splat(headroom);
}

[[nodiscard]] THWACK_INLINE Simd<std::int32_t> excess(const SimdVec3<float>& lanes) noexcept {
    return excess(lanes.x) | excess(lanes.y) | excess(lanes.z);
}

/// Is told how many records there is room for, so that an index can keep more beside each.
using OnGrowth = FunctionRef<void(std::size_t)>;

/// The second stage of one update. Unless that finishes, it leaves the index empty, so an exception leaves one that
/// works.
template <int N, Scalar T, MotionKind Kind, bool AllSpheres>
class UpdatePass {
public:
    std::size_t stop = 0;    ///< Where the block ends.
    std::size_t invalid = 0; ///< How many elements have been skipped as invalid.

    /// `expected` is the range's size, or 0 if it does not know that.
    UpdatePass(IndexData<T>& index, std::size_t expected, OnGrowth on_growth) noexcept
        : index_(index), on_growth_(on_growth), expected_(smaller(expected, max_proxies)) { // NOLINT(*-member-init)
        index.count = index.size();
        index.is_planar = N == 2;
        index.has_corners = index.has_vast = false;
        index.motion = index.follows_motion ? Kind : MotionKind::none;
        index.cover = next_cover(index.cover);
        ++phase_.generation;
        phase_.plane.disc_count = 0;
    }

    ~UpdatePass() {
        if (is_finished_) return;
        clear(phase_);
        index_.records.clear();
        index_.motions.clear();
    }

    [[nodiscard]] THWACK_INLINE bool has_motions() const noexcept {
        return has_motion_row(Kind) && index_.follows_motion;
    }

    /// Makes a record that no query sees.
    void blank(std::size_t i) noexcept {
        index_.records[i] = {};
        if (i < index_.motions.size()) index_.motions[i] = {};
    }

    /// Checks the block that ends at `i`, and makes room for the next. Returns where that starts: at `i`, but for the
    /// elements past the limit, which take turns in one spare record.
    [[nodiscard]] THWACK_NOINLINE std::size_t next_block(std::size_t i) {
        check_up_to(i);
        first_ = i = smaller(i, max_proxies);
        if (i == 0 || i + padding >= index_.records.size()) make_room(larger(i + 1, expected_));
        stop = smaller(smaller(i + block_size, index_.records.size() - padding), larger(max_proxies, i + 1));
        for (std::size_t k = 0; phase_.tree.leaf_count > 0 && N == 3 && k < stop - i; ++k)
            std::memcpy(&before_[k], &index_.records[i + k], sizeof(Rows));
        return i;
    }

    /// Ends an update of `count` elements, and returns how many were invalid.
    THWACK_NOINLINE std::size_t finish(std::size_t count) {
        if (count == 0) make_room(0);
        for (std::size_t i = count; i < index_.count; ++i) blank(i);
        check_up_to(count);
        first_ = count = smaller(count, max_proxies);
        for (std::size_t i = count; i < index_.count; ++i) check_record(i);
        index_.cover.top_speed =
            larger(index_.cover.top_speed, static_cast<T>(-min_lane(Simd<float>::splat(0) - top_speeds_)));
        index_.count = larger(index_.count, count); // The commit takes out the proxies of those that have gone.
        commit<N>(index_);
        index_.count = count;
        is_finished_ = true;
        return invalid;
    }

private:
    static constexpr std::size_t block_size = 32;
    static constexpr std::size_t padding = 8; ///< Blank records at the end, for the last register to run into.
    using Rows = std::array<T, 12>;           ///< The solid and the speed of a record.

    void make_room(std::size_t count) {
        const std::size_t length =
            count + padding > index_.records.size() ? capacity_for(count) + padding : index_.records.size();
        grow(index_.records, length);
        on_growth_(length);
        if constexpr (Kind == MotionKind::poses) {
            if (index_.follows_motion) grow(index_.starts, length);
        } else if constexpr (has_motion_row(Kind)) {
            if (index_.follows_motion) grow(index_.motions, length);
        }
        reserve_proxies<N>(phase_, length - padding);
    }

    THWACK_NOINLINE void check_up_to(std::size_t last) {
        if (last > max_proxies) {
            const Validity within = rule<"index", " is past the limit of 16,777,216">(is_blank(max_proxies));
            if (!check_input(within, "update", max_proxies + past_limit_++)) ++invalid;
            return blank(max_proxies);
        }
        has_motions() ? check_block<has_motion_row(Kind)>(last) : check_block<false>(last);
    }

    template <bool Moves>
    void check_block(std::size_t last) {
        for (std::size_t next = first_; next < last;) {
            const std::size_t i = std::exchange(next, next + Simd<float>::width);
            unsigned unsettled = (1U << smaller(last - i, Simd<float>::width)) - 1;
            if constexpr (std::same_as<T, float> && Kind != MotionKind::poses)
                unsettled &= ~settle<Moves>(i, unsettled);
            for (const std::size_t k : EachBit{unsettled}) {
                const std::size_t shift = phase_.shift;
                check_record(i + k);
                if (phase_.shift == shift) continue;
                next = i + k + 1; // The list has shifted here, so the rest were set beside the wrong proxies.
                break;
            }
        }
    }

    /// Sets the speeds of a register of records, and returns a bit for each that needs nothing more. That is one which
    /// is valid, and in space is within its fat sphere or unchanged. In the plane, it lists their discs.
    template <bool Moves>
    [[nodiscard]] THWACK_INLINE unsigned settle(std::size_t first, unsigned lanes) noexcept {
        using Floats = Simd<float>;
        Record<T>* const records = &index_.records[first];
        const auto record_row = [=](auto row) THWACK_INLINE_LAMBDA {
            return load_columns<T>([=](std::size_t k) { return (records[k].*row).data(); });
        };
        const auto motion_row =
            [rows = Moves ? &index_.motions[first] : nullptr](std::size_t from)
                THWACK_INLINE_LAMBDA { return load_columns<T>([=](std::size_t k) { return &rows[k][from]; }); };

        // size = |half extents| + radius, and speed = |velocity| + |spin| |half extents|, as in `speed_of`.
        auto faults = Simd<std::int32_t>::splat(0);
        SimdVec3<T> half{}, velocity{}, spin{};
        if constexpr (!AllSpheres) {
            auto odd = Simd<std::int32_t, 4>::splat(0);
            THWACK_UNROLL
            for (std::size_t k = 0; k < Floats::width; ++k)
                odd = odd | excess(Float4::load(records[k].orientation.data()));
            if (odd.sign_bits() != 0) return 0;
            half = record_row(&Record<T>::half_extents_and_speed).xyz;
            faults = excess(half) | bits_of(half.x) | bits_of(half.y) | bits_of(half.z);
        }
        if constexpr (Moves && !AllSpheres) {
            auto last = motion_row(2);
            spin = {last.xyz.y, last.xyz.z, last.w};
            faults = faults | excess(spin);
        }
        if constexpr (Moves) {
            velocity = motion_row(0).xyz;
            faults = faults | excess(velocity);
        }
        auto [center, radius] = record_row(&Record<T>::center_and_radius);
        if ((faults | excess(center) | excess(radius)).sign_bits() != 0) return 0;

        const unsigned live = (Floats::splat(0) <= radius).bits();
        Floats size = radius;
        if constexpr (!AllSpheres) size = size + detail::sqrt(sum_xyz(half * half));
        const Floats seconds = Floats::splat(Kind == MotionKind::velocity ? index_.cover.seconds : 1);
        const Floats linear = sum_xyz(detail::abs(velocity));
        if constexpr (Moves) {
            std::array<T, Floats::width> speeds; // NOLINT(*-member-init)
            (AllSpheres ? linear : linear + sum_xyz(detail::abs(spin)) * sum_xyz(half)).store(speeds.data());
            THWACK_UNROLL
            for (std::size_t k = 0; k < Floats::width; ++k) records[k].half_extents_and_speed[3] = speeds[k];
            top_speeds_ = larger(top_speeds_, linear);
        }
        if constexpr (N == 2) {
            return list_discs(first, live & lanes, center, velocity * (seconds * Floats::splat(0.5F)), size);
        } else {
            unsigned settled = within_fat_spheres(first, center, Moves ? size + linear * seconds : size);
            for (const std::size_t k : EachBit{~settled & lanes}) settled |= is_unchanged(first + k) ? 1U << k : 0;
            return settled & live;
        }
    }

    /// `fits`, for a register of spheres.
    [[nodiscard]] THWACK_INLINE unsigned within_fat_spheres(std::size_t first, const SimdVec3<T>& center,
                                                            Simd<T> radius) const noexcept {
        if (first + phase_.shift + Simd<T>::width > phase_.proxies.size()) return 0;
        const std::uint32_t* const expected = &phase_.proxy_at[first + phase_.shift];
        const auto fat = [&](std::size_t k) -> auto& { return phase_.fat_spheres[expected[k]]; };
        prefetch_ahead(fat(0));
        auto [anchor, drift_squared] =
            load_columns<T>([&](std::size_t k) { return fat(k).anchor_and_drift_squared.data(); });
        const Simd<T> size_squared = Simd<T>::gather([&](std::size_t k) { return fat(k).size_squared; }),
                      squared = radius * radius;
        SimdVec3<T> offset = center - anchor;
        return ((sum_xyz(offset * offset) < drift_squared) & (squared <= size_squared) &
                (size_squared <= squared * Simd<T>::splat(4)))
            .bits();
    }

    /// Lists a disc around the flight of each record in `lanes`, and returns those.
    THWACK_INLINE unsigned list_discs(std::size_t first, unsigned lanes, const SimdVec3<T>& center,
                                      const SimdVec3<T>& half_flight, Simd<T> size) noexcept {
        SimdVec3<T> drift = detail::abs(half_flight) + detail::abs(center) * Simd<T>::splat(narrowing_error<T>);
        PlaneGrid& grid = phase_.plane;
        auto& [x, y, radius, proxies] = grid.listed;
        const std::size_t start = grid.disc_count;
        (center.x - half_flight.x).store(&x[start]);
        (center.y - half_flight.y).store(&y[start]);
        (size + (drift.x + drift.y)).store(&radius[start]);
        constexpr std::array<std::int32_t, 8> lane_numbers{0, 1, 2, 3, 4, 5, 6, 7};
        store(Simd<std::int32_t>::load(lane_numbers.data()) +
                  Simd<std::int32_t>::splat(static_cast<std::int32_t>(first)),
              &proxies[start]);
        if (lanes == (1U << Simd<T>::width) - 1) [[likely]] {
            grid.disc_count += Simd<T>::width;
        } else {
            for (const std::size_t k : EachBit{lanes})
                copy_disc(grid.listed, start + k, grid.listed, grid.disc_count++);
        }
        if (!AllSpheres && !index_.has_corners) {
            for (const std::size_t k : EachBit{lanes})
                index_.has_corners |= index_.records[first + k].kind != SolidKind::sphere;
        }
        return lanes;
    }

    /// No valid box has a radius.
    [[nodiscard]] bool is_blank(std::size_t i) const noexcept {
        return index_.records[i].kind == SolidKind::box && !is_live(index_, i);
    }

    /// Whether a record is still, and the same as before, in a list that has not shifted. The tree's tight bounds then
    /// hold.
    [[nodiscard]] THWACK_INLINE bool is_unchanged(std::size_t i) const noexcept {
        const Record<T>& record = index_.records[i];
        if (phase_.tree.leaf_count == 0 || phase_.shift != 0 || record.half_extents_and_speed[3] != 0) return false;
        // NOLINTNEXTLINE(*-memory-comparison): a zero that changes its sign only costs a closer look
        return std::memcmp(&before_[i - first_], &record, sizeof(Rows)) == 0;
    }

    /// Validates any record, sets its speed, and tells the broad phase if it must.
    THWACK_NOINLINE void check_record(std::size_t i) {
        Record<T>& record = index_.records[i];
        const Motion<T> motion = has_motions() ? motion_at(index_, i) : Motion<T>{};
        if (!is_blank(i) && !check_input(solid_in(record).validity(N) & motion.validity(), "update", i)) {
            ++invalid;
            blank(i);
        }
        if (is_blank(i)) {
            if (N == 3 && phase_.proxies[expected_proxy(phase_, i)].live) mark_moved(phase_, i, false);
            return;
        }
        const auto [core, radius, kind] = solid_in(record);
        const T linear = speed_of<T>({motion.velocity}, Vec3<T>(0));
        if (has_motions()) record.half_extents_and_speed[3] = speed_of(motion, core.half_extents);
        index_.cover.top_speed = larger(index_.cover.top_speed, linear);
        if constexpr (N == 3 && std::same_as<T, double> && Kind != MotionKind::poses) {
            const T size = detail::length(core.half_extents) + radius + linear * covered_time(index_);
            if (fits(phase_.fat_spheres[expected_proxy(phase_, i)], core.center, size) || is_unchanged(i)) return;
        }
        check_bounds<N>(index_, i, true);
    }

    IndexData<T>& index_;
    BroadPhase<T>& phase_ = index_.broad_phase;
    OnGrowth on_growth_;
    std::size_t expected_, first_ = 0, past_limit_ = 0;
    bool is_finished_ = false;
    Simd<float> top_speeds_ = Simd<float>::splat(0);
    std::array<Rows, block_size> before_; ///< The block as the last update left it, if there is a tree.
};

} // namespace thwack::detail::inline THWACK_ISA
