// The float filter's separating axis test, for as many (box, path) pairs at once as a register has lanes.
#pragma once

#include "thwack/broadphase/batch.hpp"
#include "thwack/index/detail/narrow_phase.hpp"
#include "thwack/simd/vectors.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// One path in one box's frame, in each lane. As in `BoxFrame`, lengths are `scale` times the world's.
template <Scalar T>
class PairFilter {
public:
    /// A box that moves lies between two still ones: itself grown and shrunk by its speed times `time`.
    THWACK_INLINE PairFilter(const Record<T>* records, const BatchPath<T>* paths, const BatchPair* pairs,
                             T time) noexcept {
        const auto box = [=](auto row) THWACK_INLINE_LAMBDA {
            return load_columns<T>([=](std::size_t i) { return (records[id_in(pairs[i])].*row).data(); });
        };
        auto path = load_paths<T>([=](std::size_t i) -> auto& { return paths[path_in(pairs[i])]; });
        auto center = box(&Record<T>::center_and_radius);
        SimdVec3<T> offset = path.from - center.xyz, travel = path.to - path.from;
        const Simd<T> distances = sum_xyz(detail::abs(offset) + detail::abs(travel));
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
        start_ = detail::abs(start);
        speed_ = detail::abs(step);
        by_faces_ = detail::abs(start + start + step) - speed_;
        by_edges_ = detail::abs(start * yzx(step) - yzx(start) * step);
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
        return larger(larger(gap.x / speed.x, gap.y / speed.y), larger(gap.z / speed.z, 0)) +
               static_cast<T>(4 * fraction_error);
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

} // namespace thwack::detail::inline THWACK_ISA
