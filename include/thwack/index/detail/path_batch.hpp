// A block of paths, and the candidates that the broad phase and the float filter leave for each in one or more indexes.
#pragma once

#include "thwack/broadphase/batch_search.hpp"
#include "thwack/index/detail/narrow_phase.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// The float filter's separating axis test, with a path and a box in each lane. Lengths are scaled as in `BoxFrame`.
template <Scalar T>
class PairFilter {
public:
    /// A box that moves lies between two still ones: itself grown and shrunk by its speed times `time`.
    THWACK_INLINE PairFilter(const Record<T>* records, const BatchPath<T>* paths, const BatchPair* pairs, T time) {
        const auto box = [=](auto row) THWACK_INLINE_LAMBDA {
            return load_columns<T>([=](std::size_t i) { return (records[id_in(pairs[i])].*row); });
        };
        auto path = load_paths<T>([=](std::size_t i) -> auto& { return paths[path_in(pairs[i])]; });
        auto center = box(&Record<T>::center_and_radius);
        SimdVec3<T> offset = path.from - center.xyz, travel = path.to - path.from;
        const Simd<T> distances = sum_xyz(abs(offset) + abs(travel));
        auto half = box(&Record<T>::half_extents_and_speed);
        const Simd<T> radius = path.radius + center.w, drift = half.w * time;
        const Simd<T> size = distances + sum_xyz(half.xyz) + (radius + drift);

        auto q = box(&Record<T>::orientation);
        SimdVec3<T> squares = q.xyz * q.xyz;
        const Simd<T> ww = q.w * q.w, scale = (ww + squares.z) + (squares.x + squares.y);

        // If a product could overflow, and so go on to raise FE_INVALID, no lane is usable.
        if (((static_cast<T>(most_filter_size) < size) | (4 < scale)).bits() != 0) [[unlikely]]
            return;
        usable_ = (static_cast<T>(least_filter_size) <= size) & (T{0.25} <= scale);
        half_ = half.xyz * scale;
        radius_ = radius * scale;
        margin_ = (size * static_cast<T>(filter_margin) + drift) * scale;

        // The rows of the rotation matrix, as in `frame_of`.
        SimdVec3<T> twice = q.xyz + q.xyz, with_w = twice * q.w;
        const Simd<T> xy = twice.x * q.xyz.y, xz = twice.x * q.xyz.z, yz = twice.y * q.xyz.z;
        SimdVec3<T> x{(ww - squares.z) + (squares.x - squares.y), xy + with_w.z, xz - with_w.y};
        SimdVec3<T> y{xy - with_w.z, (ww - squares.z) - (squares.x - squares.y), yz + with_w.x};
        SimdVec3<T> z{xz + with_w.y, yz - with_w.x, (ww + squares.z) - (squares.x + squares.y)};
        SimdVec3<T> start{sum_xyz(x * offset), sum_xyz(y * offset), sum_xyz(z * offset)};
        SimdVec3<T> step{sum_xyz(x * travel), sum_xyz(y * travel), sum_xyz(z * travel)};
        start_ = abs(start);
        speed_ = abs(step);
        by_faces_ = abs(start + start + step) - speed_;
        by_edges_ = abs(start * yzx(step) - yzx(start) * step);
    }

    /// The lanes whose path is clear of the box grown by the radius and the margin.
    [[nodiscard]] THWACK_INLINE typename Simd<T>::Mask surely_misses() const noexcept {
        return usable_ & (least_overlap(half_ + (radius_ + margin_)) < 0);
    }

    /// The lanes whose path meets the box shrunk by the margin.
    [[nodiscard]] THWACK_INLINE typename Simd<T>::Mask surely_touches() const noexcept {
        SimdVec3<T> core = half_ + (0 - margin_);
        return usable_ & (0 <= smaller(least_overlap(core), min_component(core)));
    }

    /// For a path that touches, a fraction a little past the one at which it enters the box.
    [[nodiscard]] THWACK_INLINE Simd<T> past_entry() const noexcept {
        SimdVec3<T> gap = start_ - half_ + margin_, speed = speed_ + static_cast<T>(least_speed);
        return larger(larger(gap.x / speed.x, gap.y / speed.y), larger(gap.z / speed.z, 0)) + T(4 * fraction_error);
    }

private:
    /// Negative if some axis separates the path from a box of these half extents. It is the float filter's test.
    [[nodiscard]] THWACK_INLINE Simd<T> least_overlap(const SimdVec3<T>& half) const noexcept {
        return smaller(min_component(half + half - by_faces_),
                       min_component(half * yzx(speed_) + yzx(half) * speed_ - by_edges_));
    }

    SimdVec3<T> start_{}, speed_{}, by_faces_{}, by_edges_{}, half_{};
    Simd<T> radius_{}, margin_{};
    typename Simd<T>::Mask usable_{};
};

/// A batch of fewer paths than this, such as one ricochet, costs more than it saves.
inline constexpr std::size_t least_batch_size = 8;

/// What a query needs to know of each path.
enum class Wanted : std::uint8_t {
    first_hit,
    any_hit,
    later_elements, ///< Each path bounds one of the index's own elements. Only the elements after that one matter.
};

/// A quick test of two bounding spheres, through the tick. The sum of the half extents stands for their length.
template <Scalar T>
THWACK_INLINE bool may_touch(const Record<T>& a, const Record<T>& b, Rewind<T> rewind) noexcept {
    const Vec3d half = Vec3d(a.core().half_extents) + Vec3d(b.core().half_extents);
    const double reach = dot(half, Vec3d(1)) + sum_of_radii(a.solid(), b.solid()) + a.drift(rewind) + b.drift(rewind);
    return length_squared(Vec3d(a.core().center) - Vec3d(b.core().center)) <= square(reach) * (1 + walk_error<double>);
}

/// One batch of paths in `Count` indexes. A null index may be touched by any path.
template <int N, Wanted Want, Scalar T, std::size_t Count = 1>
class PathBatch {
public:
    /// A batch stays on the stack while the game's callbacks run, and paths in double take twice the room.
    static constexpr std::size_t capacity = std::same_as<T, float> ? batch_size : batch_size / 2;

    explicit PathBatch(const IndexData<T>* const* indexes) noexcept : indexes_(indexes) {}

    /// Makes a path, whose radius is valid, the batch's `k`th. `number` is its index in the range that it came from.
    THWACK_INLINE void set(std::size_t k, std::size_t number, const Path<T>& path) noexcept {
        exact_paths()[k] = BatchPath<T>::of(path.from, path.to, path.radius);
        numbers_[k] = 2 * number;
    }

    /// Finds the candidates of the first `count` paths over the last `dt` seconds, if that pays.
    THWACK_INLINE void search(std::size_t count, T dt) {
        std::size_t indexed = 0;
        for (std::size_t k = 0; k < Count; ++k) indexed += indexes_[k] != nullptr ? 1 : 0;
        batch_.count = count = count < least_batch_size || indexed == 0 ? 0 : count;
        numbers_[count] = ~std::size_t{0};
        link_count_ = 1;
        offered_ = 0;
        given_up_ = {};
        for (std::size_t k = 0; k < Count && count > 0; ++k)
            if (indexes_[k] != nullptr) search_in(*indexes_[k], indexes_[k]->rewind(dt), chains_[k]);
        for (std::size_t k = 0; k < count && indexed < Count; ++k) numbers_[k] |= 1U;
        version_ = version();
    }

    /// Whether the batch's `k`th path had the number `i`, and touched nothing.
    [[nodiscard]] THWACK_INLINE bool was_miss(std::size_t k, std::size_t i) const { return numbers_[k] == 2 * i; }

    /// Whether the batch's `k`th path is this one, which a callback may have changed.
    [[nodiscard]] THWACK_INLINE bool holds(std::size_t k, const Path<T>& path) const noexcept {
        const auto& [from, to, radius] = path;
        if constexpr (std::same_as<T, float>) {
            const auto first = identical(load_row(from.x, from.y, from.z, to.x), batch_.paths[k].from());
            const Float4 second = Float4::load(&batch_.paths[k].numbers[4]);
            return (first & identical(load_row(to.y, to.z, radius, 0), second)).bits() == 0xf;
        } else {
            return BatchPath<T>::of(from, to, radius) == exact_[k] && path.validity().valid;
        }
    }

    /// Whether the batch has searched for the path of this number. If so, it sets its candidates in each index.
    /// `next` is the first of the batch's paths that is yet to be asked about, and is moved past this one.
    [[nodiscard]] THWACK_INLINE bool take(std::size_t& next, std::size_t number, Candidates* found) const noexcept {
        while (numbers_[next] / 2 < number) ++next;
        if (numbers_[next] / 2 != number) return false;
        const std::size_t own = next++;
        for (std::size_t k = 0; k < Count; ++k)
            if (indexes_[k]) found[k] = {links_, chains_[k].first[own], chains_[k].max_fraction[own]};
        return !given_up_.has(own);
    }

    /// Forgets all that was found, if a callback has changed an index in a way that matters.
    THWACK_INLINE void check_indexes() noexcept {
        if (version_ != version()) std::memset(numbers_, 0xff, sizeof(numbers_));
    }

    /// How many paths the next batch should have. In a crowd that is fewer, so that their candidates fit.
    [[nodiscard]] std::size_t next_size() const noexcept {
        return offered_ == 0 ? capacity : smaller(batch_.count * 3 * capacity / offered_, capacity);
    }

private:
    /// Where each path's candidates in one index begin, and how far along the path they are complete.
    struct Chains {
        std::uint16_t first[batch_size];
        float max_fraction[batch_size];
    };

    /// Changes when candidates go out of date. A solid that shrinks is still one, but may no longer block a path.
    [[nodiscard]] THWACK_INLINE std::size_t version() const noexcept {
        std::size_t sum = 0;
        for (std::size_t k = 0; k < Count; ++k)
            if (auto* one = indexes_[k]) sum += Want == Wanted::any_hit ? one->version() : one->broad_phase.generation;
        return sum;
    }

    /// Finds each path's candidates in one index.
    THWACK_NOINLINE void search_in(const IndexData<T>& index, Rewind<T> rewind, Chains& chains) {
        if constexpr (std::same_as<T, double>) {
            const auto local = [&](const double* point) {
                const Vec3d offset = Vec3d(point[0], point[1], point[2]) - index.broad_phase.origin;
                return is_number(offset) ? Vec3<float>(offset) : Vec3<float>(largest<float>);
            };
            for (std::size_t k = 0; k < batch_.count; ++k) {
                const double* const n = exact_[k].numbers;
                batch_.paths[k] = BatchPath<float>::of(local(n), local(n + 3), static_cast<float>(n[6]));
            }
        }
        batch_.extra_radius = static_cast<float>(index.search_radius(0, rewind));
        batch_.max_fraction = chains.max_fraction;
        std::memset(chains.first, 0, sizeof(chains.first));
        search_batch<N>(index.broad_phase, batch_, Want == Wanted::any_hit, [&](PairList& list, bool searching) {
            const std::size_t count = std::exchange(list.count, 0);
            if constexpr (Want == Wanted::later_elements) {
                chain(list.pairs, keep_later(index, rewind, list.pairs, count), chains);
            } else if (Want == Wanted::first_hit && are_discs_tight(index) && !searching) {
                prefetch_each(index.records, list.pairs, count);
                if (rewind.travel > 0) prefetch_each(index.motions, list.pairs, count);
                chain(list.pairs, count, chains);
            } else if (index.has_vast || rewind.turn > static_cast<T>(most_filter_size)) {
                chain(list.pairs, count, chains);
            } else if (count > 0) {
                filter(index, larger(rewind.travel, rewind.turn), list.pairs, count, searching, chains);
            }
        });
        for (std::size_t k = 0; Want == Wanted::any_hit && k < batch_.count; ++k)
            numbers_[k] |= batch_.max_fraction[k] < 0 ? 1U : 0U;
        batch_.given_up.for_each([this](std::size_t k) {
            given_up_.add(k);
            if (k < batch_.count) numbers_[k] |= 1U;
        });
    }

    /// Whether the broad phase has tested the shapes themselves, so that no further filter would pay.
    static bool are_discs_tight(const IndexData<T>& index) noexcept {
        return N == 2 && !index.has_corners && index.broad_phase.tree.leaf_count == 0;
    }

    BatchPath<T>* exact_paths() noexcept {
        if constexpr (std::same_as<T, float>) return batch_.paths;
        if constexpr (!std::same_as<T, float>) return exact_;
    }

    THWACK_INLINE static void prefetch_each(const auto& list, const BatchPair* pairs, std::size_t count) noexcept {
        if (list.size() == 0) return;
        for (std::size_t i = 0; i < count; ++i) prefetch(list.data() + id_in(pairs[i]));
    }

    /// Drops the pairs that surely miss, and chains the rest to their paths.
    THWACK_NOINLINE void filter(const IndexData<T>& index, T time, BatchPair* pairs, std::size_t count, bool searching,
                                Chains& chains) {
        constexpr std::size_t width = Simd<T>::width;
        const Record<T>* const records = index.records.data();
        for (std::size_t i = 0; i < batch_padding; ++i) pairs[count + i] = pairs[count - 1]; // A repeat does no harm.
        prefetch_each(index.records, pairs, count);

        BatchPair survivors[batch_size + batch_padding];
        std::size_t kept = 0;
        for (std::size_t i = 0; i < count; i += width) {
            PairFilter<T> test(records, exact_paths(), pairs + i, time);
            unsigned dropped = test.surely_misses().bits();
            if (Want == Wanted::any_hit || searching) {
                const auto touches = test.surely_touches();
                T limits[width];
                select(touches, Want == Wanted::any_hit ? -1 : test.past_entry(), 1).store(limits);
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
            if (time > 0) prefetch_each(index.motions, survivors, kept);
            chain(survivors, std::exchange(kept, 0), chains);
        }
    }

    /// Keeps the pairs whose element is the later one, and whose bounding spheres touch. Returns their number.
    std::size_t keep_later(const IndexData<T>& index, Rewind<T> rewind, BatchPair* pairs, std::size_t count) noexcept {
        const auto own = [this](BatchPair pair) { return numbers_[path_in(pair)] / 2; };
        const auto keep_if = [&](auto wanted) THWACK_INLINE_LAMBDA {
            for (std::size_t i = 0, all = std::exchange(count, 0); i < all; ++i) {
                const BatchPair pair = pairs[count] = pairs[i];
                count += wanted(pair) ? 1U : 0U;
            }
        };
        keep_if([&](BatchPair pair) { return id_in(pair) > own(pair); });
        prefetch_each(index.records, pairs, count);
        if (are_discs_tight(index)) return count;
        keep_if([&](auto pair) { return may_touch(index.records[own(pair)], index.records[id_in(pair)], rewind); });
        return count;
    }

    THWACK_INLINE void chain(const BatchPair* pairs, std::size_t count, Chains& chains) noexcept {
        offered_ += count;
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t path = path_in(pairs[i]);
            if (link_count_ == 4 * capacity) {
                batch_.given_up.add(path);
            } else {
                links_[link_count_] = {id_in(pairs[i]), chains.first[path]};
                chains.first[path] = static_cast<std::uint16_t>(link_count_++);
                numbers_[path] |= 1U;
            }
        }
    }

    const IndexData<T>* const* indexes_;
    Batch batch_;
    Chains chains_[Count];
    BatchPath<T> exact_[std::same_as<T, float> ? 1 : capacity]; ///< In float, `batch_` has them.
    /// Twice each path's number, plus one unless it is a miss, so one comparison checks both. A sentinel follows.
    std::size_t numbers_[capacity + 1];
    Candidates::Link links_[4 * capacity];
    std::size_t link_count_ = 0, offered_ = 0, version_ = 0;
    PathSet given_up_{}; ///< In any index.
};

} // namespace thwack::detail::inline THWACK_ISA
