// A block of an index's queries, and the candidates that the broad phase and the float filter leave for each.
#pragma once

#include "thwack/broadphase/batch_search.hpp"
#include "thwack/geometry/detail/pair_filter.hpp"
#include "thwack/simd/simd.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace thwack::detail::inline THWACK_ISA {

/// What a query needs to know of each path.
enum class Wanted : std::uint8_t {
    first_hit,
    any_hit,
    later_slots, ///< Each path bounds the solid of a slot, which is its place. Only the slots after that matter.
};

/// What a batch found for one path. The default is nothing known: the path must be searched for alone.
struct Candidates {
    struct Link {
        std::uint32_t slot, next;
    };
    const Link* links = nullptr;
    std::uint32_t first = 0; ///< A chain through `links`, which ends at 0.
    float max_fraction = 1;  ///< The chain has every solid that the path touches up to here. Negative: it is blocked.
};

/// A batch of paths, where they came from, and their candidates.
template <Scalar T, Wanted Want>
class PathBatch {
public:
    using Source = const IndexData<T>*;

    explicit PathBatch(Source index) noexcept : index_(*index) {} // NOLINT(*-member-init)

    /// Makes a path, whose radius is valid, the batch's `i`th.
    THWACK_INLINE void set(std::size_t i, std::size_t place, const BasicSweptSphere<T>& path) noexcept {
        if constexpr (std::same_as<T, float>) {
            batch_.paths[i] = batch_path(path.from, path.to, path.radius);
        } else {
            const Vec3d& origin = index_.broad_phase.origin;
            batch_.paths[i] = batch_path(Vec3<float>(path.from - origin), Vec3<float>(path.to - origin),
                                         static_cast<float>(path.radius));
            exact_[i] = batch_path(path.from, path.to, path.radius);
        }
        places_[i] = 2 * place;
    }

    /// Searches for the first `count` paths, following the solids back through `dt` seconds.
    THWACK_NOINLINE void find_candidates(std::size_t count, T dt) {
        batch_.count = count;
        batch_.extra_radius = static_cast<float>(search_radius(index_, 0, dt));
        version_ = version();
        link_count_ = 1;
        first_link_.fill(0);
        search(index_.broad_phase, batch_, Want == Wanted::any_hit, [this, dt](PairList& list, bool searching) {
            Want == Wanted::later_slots ? keep_later_slots(list) : filter(list, searching, dt);
        });
        if constexpr (Want == Wanted::any_hit) {
            for (std::size_t i = 0; i < count; ++i) places_[i] |= batch_.max_fraction[i] < 0 ? 1U : 0U;
        }
        for_each_in(batch_.given_up, [this](std::size_t i) { places_[i] |= 1U; });
        places_[count] = ~std::size_t{0};
    }

    /// Whether the batch's `i`th path is this one, and touched nothing.
    [[nodiscard]] THWACK_INLINE bool is_miss(std::size_t i, std::size_t place,
                                             const BasicSweptSphere<T>& path) const noexcept {
        return places_[i] == 2 * place && holds(i, path);
    }

    /// What is known of the path that was at `place`. `next` is the first of the batch's paths that is yet to be asked
    /// about, and is moved past this one.
    [[nodiscard]] THWACK_INLINE Candidates candidates(std::size_t& next, std::size_t place) const noexcept {
        while (places_[next] / 2 < place) ++next;
        if (places_[next] / 2 != place) return {};
        const std::size_t i = next++;
        if (is_in(batch_.given_up, i)) return {};
        return {links_.data(), first_link_[i], batch_.max_fraction[i]};
    }

    /// The same, if the path there is still this one.
    [[nodiscard]] THWACK_INLINE Candidates candidates(std::size_t& next, std::size_t place,
                                                      const BasicSweptSphere<T>& path) const noexcept {
        const Candidates found = candidates(next, place);
        return found.links != nullptr && holds(next - 1, path) ? found : Candidates{};
    }

    /// Forgets all that was found, if a callback has changed the index in a way that matters.
    THWACK_INLINE void check_index() noexcept {
        if (version_ == version()) return;
        version_ = version();
        places_.fill(~std::size_t{0});
    }

private:
    [[nodiscard]] THWACK_INLINE bool holds(std::size_t i, const BasicSweptSphere<T>& path) const noexcept {
        if constexpr (std::same_as<T, float>) {
            const auto& [from, to, radius] = path;
            const auto& before = batch_.paths[i].numbers;
            return (identical(load_row({from.x, from.y, from.z, to.x}), Float4::load(before.data())) &
                    identical(load_row({to.y, to.z, radius, 0}), Float4::load(&before[4])))
                       .bits() == 0xf;
        } else {
            return batch_path(path.from, path.to, path.radius) == exact_[i] && validate(path).valid;
        }
    }

    [[nodiscard]] const BatchPath<T>* exact_paths() const noexcept {
        if constexpr (std::same_as<T, float>) {
            return batch_.paths.data();
        } else {
            return exact_.data();
        }
    }

    /// A solid that shrinks keeps its candidates, but may no longer block a path.
    [[nodiscard]] std::size_t version() const noexcept {
        return index_.broad_phase.generation + (Want == Wanted::any_hit ? index_.broad_phase.shrink_count : 0);
    }

    /// Drops the pairs that surely miss, and chains the rest to their paths.
    THWACK_NOINLINE void filter(PairList& list, bool searching, T dt) {
        constexpr std::size_t width = Simd<T>::width;
        const Record<T>* const records = index_.records.data();
        BatchPair* const pairs = list.pairs.data();
        const std::size_t count = std::exchange(list.count, 0);
        if (count == 0) return;
        for (std::size_t i = 0; i < batch_padding; ++i) pairs[count + i] = pairs[count - 1]; // A repeat does no harm.
        for (std::size_t i = 0; i < count; ++i) prefetch(records + id_in(pairs[i]));

        decltype(list.pairs) survivors; // NOLINT(*-member-init)
        std::size_t kept = 0;
        for (std::size_t i = 0; i < count; i += width) {
            PairFilter<T> test(records, exact_paths(), pairs + i, dt);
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
            kept += compress(&survivors[kept], pairs + i, ~dropped & in_list, 0);
        }
        chain(survivors.data(), kept);
    }

    /// Chains the pairs whose slot is the later one, and whose bounding spheres touch.
    void keep_later_slots(PairList& list) noexcept {
        const auto own_slot = [this](BatchPair pair) { return places_[path_in(pair)] / 2; };
        const auto keep_if = [&list](auto wanted) THWACK_INLINE_LAMBDA {
            std::size_t kept = 0;
            for (std::size_t i = 0, count = list.count; i < count; ++i) {
                const BatchPair pair = list.pairs[i];
                list.pairs[kept] = pair;
                kept += wanted(pair) ? 1U : 0U;
            }
            list.count = kept;
        };
        keep_if([&](BatchPair pair) { return id_in(pair) > own_slot(pair); });
        keep_if([&](BatchPair pair) { return may_touch(index_.records[own_slot(pair)], index_.records[id_in(pair)]); });
        chain(list.pairs.data(), std::exchange(list.count, 0));
    }

    THWACK_INLINE void chain(const BatchPair* survivors, std::size_t count) noexcept {
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t path = path_in(survivors[i]);
            if (link_count_ == links_.size()) {
                add_to(batch_.given_up, path);
            } else {
                links_[link_count_] = {id_in(survivors[i]), first_link_[path]};
                first_link_[path] = static_cast<std::uint16_t>(link_count_++);
                places_[path] |= 1U;
            }
        }
    }

    const IndexData<T>& index_;
    Batch batch_;
    std::array<BatchPath<T>, std::same_as<T, float> ? 0 : batch_size> exact_; ///< In float, `batch_` has them.
    /// Twice each path's place in the range, plus one unless it is a miss, so that one comparison checks both. After
    /// the last comes a number above them all.
    std::array<std::size_t, batch_size + 1> places_;
    std::array<Candidates::Link, 6 * batch_size> links_;
    std::array<std::uint16_t, batch_size> first_link_;
    std::size_t link_count_ = 0, version_ = 0;
};

/// The same paths through two indexes.
template <Scalar T>
class TwoPathBatches {
public:
    using Source = std::array<const IndexData<T>*, 2>;

    explicit TwoPathBatches(const Source& indexes) noexcept : first_(indexes[0]), second_(indexes[1]) {}

    THWACK_INLINE void set(std::size_t i, std::size_t place, const BasicSweptSphere<T>& path) noexcept {
        first_.set(i, place, path);
        second_.set(i, place, path);
    }

    void find_candidates(std::size_t count, T dt) {
        first_.find_candidates(count, dt);
        second_.find_candidates(count, dt);
    }

    [[nodiscard]] THWACK_INLINE bool is_miss(std::size_t i, std::size_t place,
                                             const BasicSweptSphere<T>& path) const noexcept {
        return first_.is_miss(i, place, path) && second_.is_miss(i, place, path);
    }

    [[nodiscard]] std::array<Candidates, 2> candidates(std::size_t& next, std::size_t place,
                                                       const BasicSweptSphere<T>& path) const noexcept {
        std::size_t other_next = next;
        const std::array both{first_.candidates(next, place, path), second_.candidates(other_next, place, path)};
        next = larger(next, other_next);
        return both;
    }

    void check_index() noexcept {
        first_.check_index();
        second_.check_index();
    }

private:
    PathBatch<T, Wanted::first_hit> first_, second_;
};

} // namespace thwack::detail::inline THWACK_ISA
