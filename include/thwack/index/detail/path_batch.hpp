// A block of paths, and the candidates that the broad phase and the float filter leave for each in one or more indexes.
#pragma once

#include "thwack/broadphase/batch_search.hpp"
#include "thwack/index/detail/pair_filter.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A batch of fewer paths than this, such as one ricochet, costs more than it saves.
inline constexpr std::size_t least_batch_size = 8;

/// What a query needs to know of each path.
enum class Wanted : std::uint8_t {
    first_hit,
    any_hit,
    later_elements, ///< Each path bounds one of the index's own elements. Only the elements after that one matter.
};

/// Where each path's candidates in one index begin, and how far along the path they are complete.
struct Chains {
    std::array<std::uint16_t, batch_size> first;
    std::array<float, batch_size> max_fraction;
};

/// A quick test of two bounding spheres, through the tick. The sum of the half extents stands for their length.
template <Scalar T>
[[nodiscard]] THWACK_INLINE bool may_touch(const Record<T>& a, const Record<T>& b, Rewind<T> rewind) noexcept {
    const Solid<T> first = solid_in(a), second = solid_in(b);
    const Vec3d half = Vec3d(first.core.half_extents) + Vec3d(second.core.half_extents);
    const double reach =
        half.x + half.y + half.z + sum_of_radii(first, second) + drift_of(a, rewind) + drift_of(b, rewind);
    return length_squared(Vec3d(first.core.center) - Vec3d(second.core.center)) <=
           square(reach) * (1 + walk_error<double>);
}

template <int N, Scalar T, Wanted Want>
class PathBatch {
public:
    /// A batch stays on the stack while the game's callbacks run, and paths in double take twice the room.
    static constexpr std::size_t capacity = std::same_as<T, float> ? batch_size : batch_size / 2;

    /// Makes a path, whose radius is valid, the batch's `k`th. `number` is its index in the range that it came from.
    THWACK_INLINE void set(std::size_t k, std::size_t number, const BasicSweptSphere<T>& path) noexcept {
        exact_paths()[k] = batch_path(path.from, path.to, path.radius);
        numbers_[k] = 2 * number;
    }

    /// Readies the first `count` paths for `search_in`.
    void begin(std::size_t count) noexcept {
        batch_.count = count;
        numbers_[count] = ~std::size_t{0};
        link_count_ = 1;
        offered_ = 0;
        given_up_ = {};
    }

    /// Finds each path's candidates in one index.
    THWACK_NOINLINE void search_in(const IndexData<T>& index, Rewind<T> rewind, Chains& chains) {
        if constexpr (std::same_as<T, double>) {
            for (std::size_t k = 0; k < batch_.count; ++k) {
                const auto& n = exact_[k].numbers;
                const auto local = [&](double x, double y, double z) {
                    const Vec3d offset = Vec3d(x, y, z) - index.broad_phase.origin;
                    return is_number(offset) ? Vec3<float>(offset) : Vec3<float>(largest<float>);
                };
                batch_.paths[k] =
                    batch_path(local(n[0], n[1], n[2]), local(n[3], n[4], n[5]), static_cast<float>(n[6]));
            }
        }
        batch_.extra_radius = static_cast<float>(search_radius(index, T{0}, rewind));
        chains.first.fill(0);
        search_batch<N>(index.broad_phase, batch_, Want == Wanted::any_hit, [&](PairList& list, bool searching) {
            const std::size_t count = std::exchange(list.count, 0);
            if constexpr (Want == Wanted::later_elements) {
                chain(list.pairs.data(), keep_later(index, rewind, list.pairs.data(), count), chains);
            } else if (Want == Wanted::first_hit && are_discs_tight(index) && !searching) {
                for (std::size_t i = 0; i < count; ++i) prefetch(index.records.data() + id_in(list.pairs[i]));
                prefetch_motions(index, rewind.travel, list.pairs.data(), count);
                chain(list.pairs.data(), count, chains);
            } else if (index.has_vast || rewind.turn > static_cast<T>(most_filter_size)) {
                chain(list.pairs.data(), count, chains);
            } else if (count > 0) {
                filter(index, larger(rewind.travel, rewind.turn), list.pairs.data(), count, searching, chains);
            }
        });
        chains.max_fraction = batch_.max_fraction;
        if constexpr (Want == Wanted::any_hit) {
            for (std::size_t k = 0; k < batch_.count; ++k) numbers_[k] |= batch_.max_fraction[k] < 0 ? 1U : 0U;
        }
        for_each_in(batch_.given_up, [this](std::size_t k) {
            add_to(given_up_, k);
            if (k < batch_.count) numbers_[k] |= 1U;
        });
    }

    /// Whether the batch's `k`th path had this number, and touched nothing.
    [[nodiscard]] THWACK_INLINE bool was_miss(std::size_t k, std::size_t number) const noexcept {
        return numbers_[k] == 2 * number;
    }

    /// Whether the batch's `k`th path is this one, and touched nothing.
    [[nodiscard]] THWACK_INLINE bool is_miss(std::size_t k, std::size_t number,
                                             const BasicSweptSphere<T>& path) const noexcept {
        return was_miss(k, number) && holds(k, path);
    }

    /// Whether the batch has searched for the path of this number. `next` is the first of the batch's paths that is yet
    /// to be asked about, and is moved past this one.
    [[nodiscard]] THWACK_INLINE bool take(std::size_t& next, std::size_t number) const noexcept {
        while (numbers_[next] / 2 < number) ++next;
        if (numbers_[next] / 2 != number) return false;
        return !is_in(given_up_, next++);
    }

    /// Whether the batch's `k`th path is this one, which a callback may have changed.
    [[nodiscard]] THWACK_INLINE bool holds(std::size_t k, const BasicSweptSphere<T>& path) const noexcept {
        if constexpr (std::same_as<T, float>) {
            const auto& [from, to, radius] = path;
            const auto& before = batch_.paths[k].numbers;
            return (identical(load_row({from.x, from.y, from.z, to.x}), Float4::load(before.data())) &
                    identical(load_row({to.y, to.z, radius, 0}), Float4::load(&before[4])))
                       .bits() == 0xf;
        } else {
            return batch_path(path.from, path.to, path.radius) == exact_[k] && path.validity().valid;
        }
    }

    [[nodiscard]] THWACK_INLINE Candidates candidates(std::size_t k, const Chains& chains) const noexcept {
        return {links_.data(), chains.first[k], chains.max_fraction[k]};
    }

    /// Makes no path a miss.
    void keep_all() noexcept {
        for (std::size_t k = 0; k < batch_.count; ++k) numbers_[k] |= 1U;
    }

    /// Forgets all that was found.
    void forget() noexcept { numbers_.fill(~std::size_t{0}); }

    /// A number that changes when candidates go out of date. A solid that shrinks keeps its candidates, but may no
    /// longer block a path.
    [[nodiscard]] static std::size_t version_of(const IndexData<T>& index) noexcept {
        return Want == Wanted::any_hit ? detail::version_of(index) : index.broad_phase.generation;
    }

    /// How many paths the next batch should have. In a crowd that is fewer, so that their candidates fit.
    [[nodiscard]] std::size_t next_size() const noexcept {
        return offered_ == 0 ? capacity : smaller(batch_.count * (links_.size() / 4 * 3) / offered_, capacity);
    }

private:
    /// Whether the broad phase has tested the shapes themselves, so that no further filter would pay.
    [[nodiscard]] static bool are_discs_tight(const IndexData<T>& index) noexcept {
        return N == 2 && !index.has_corners && index.broad_phase.tree.leaf_count == 0;
    }

    [[nodiscard]] BatchPath<T>* exact_paths() noexcept {
        if constexpr (std::same_as<T, float>) {
            return batch_.paths.data();
        } else {
            return exact_.data();
        }
    }

    THWACK_INLINE static void prefetch_motions(const IndexData<T>& index, T time, const BatchPair* pairs,
                                               std::size_t count) noexcept {
        if (time == 0 || index.motions.empty()) return;
        for (std::size_t i = 0; i < count; ++i) prefetch(index.motions.data() + id_in(pairs[i]));
    }

    /// Drops the pairs that surely miss, and chains the rest to their paths.
    THWACK_NOINLINE void filter(const IndexData<T>& index, T time, BatchPair* pairs, std::size_t count, bool searching,
                                Chains& chains) {
        constexpr std::size_t width = Simd<T>::width;
        const Record<T>* const records = index.records.data();
        for (std::size_t i = 0; i < batch_padding; ++i) pairs[count + i] = pairs[count - 1]; // A repeat does no harm.
        for (std::size_t i = 0; i < count; ++i) prefetch(records + id_in(pairs[i]));

        std::array<BatchPair, batch_size + batch_padding> survivors; // NOLINT(*-member-init)
        std::size_t kept = 0;
        for (std::size_t i = 0; i < count; i += width) {
            PairFilter<T> test(records, exact_paths(), pairs + i, time);
            unsigned dropped = test.surely_misses().bits();
            if (Want == Wanted::any_hit || searching) {
                const auto touches = test.surely_touches();
                std::array<T, width> limits; // NOLINT(*-member-init)
                select(touches, Want == Wanted::any_hit ? Simd<T>::splat(-1) : test.past_entry(), Simd<T>::splat(1))
                    .store(limits.data());
                THWACK_UNROLL
                for (std::size_t k = 0; k < width; ++k) {
                    float& limit = batch_.max_fraction[path_in(pairs[i + k])];
                    limit = smaller(limit, static_cast<float>(limits[k]));
                }
                if (Want == Wanted::any_hit) dropped |= touches.bits();
            }
            const unsigned in_list = (1U << smaller(count - i, width)) - 1;
            kept += compress<width>(&survivors[kept], pairs + i, ~dropped & in_list, 0);
            if (kept < batch_size && i + width < count) continue;
            prefetch_motions(index, time, survivors.data(), kept);
            chain(survivors.data(), std::exchange(kept, 0), chains);
        }
    }

    /// Keeps the pairs whose element is the later one, and whose bounding spheres touch. Returns their number.
    std::size_t keep_later(const IndexData<T>& index, Rewind<T> rewind, BatchPair* pairs, std::size_t count) noexcept {
        const auto own = [this](BatchPair pair) { return numbers_[path_in(pair)] / 2; };
        const auto keep_if = [&](auto wanted) THWACK_INLINE_LAMBDA {
            for (std::size_t i = 0, all = std::exchange(count, 0); i < all; ++i) {
                const BatchPair pair = pairs[i];
                pairs[count] = pair;
                count += wanted(pair) ? 1U : 0U;
            }
        };
        keep_if([&](BatchPair pair) { return id_in(pair) > own(pair); });
        for (std::size_t i = 0; i < count; ++i) prefetch(index.records.data() + id_in(pairs[i]));
        if (are_discs_tight(index)) return count;
        keep_if(
            [&](BatchPair pair) { return may_touch(index.records[own(pair)], index.records[id_in(pair)], rewind); });
        return count;
    }

    THWACK_INLINE void chain(const BatchPair* pairs, std::size_t count, Chains& chains) noexcept {
        offered_ += count;
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t path = path_in(pairs[i]);
            if (link_count_ == links_.size()) {
                add_to(batch_.given_up, path);
            } else {
                links_[link_count_] = {id_in(pairs[i]), chains.first[path]};
                chains.first[path] = static_cast<std::uint16_t>(link_count_++);
                numbers_[path] |= 1U;
            }
        }
    }

    Batch batch_;
    std::array<BatchPath<T>, std::same_as<T, float> ? 0 : capacity> exact_; ///< In float, `batch_` has them.
    /// Twice each path's number, plus one unless it is a miss, so that one comparison checks both. After the last
    /// comes a number above them all.
    std::array<std::size_t, capacity + 1> numbers_;
    std::array<Candidates::Link, 4 * capacity> links_;
    std::size_t link_count_ = 0, offered_ = 0;
    PathSet given_up_{}; ///< In any index.
};

} // namespace thwack::detail::inline THWACK_ISA
