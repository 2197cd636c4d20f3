// One enemy against the wedges of all a swing's blades at once.
#pragma once

#include "thwack/geometry/wedge_fold.hpp"
#include "thwack/orbit/swing.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

namespace thwack::detail {

/// Bit k is blade k.
using BladeSet = std::uint64_t;

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

/// Every `blade_wedge` of a valid swing, a blade to a lane. It agrees with `in_wedge` to the bit.
template <Scalar T>
class Fan {
public:
    explicit Fan(const BasicSwing<T>& swing) noexcept
        : count_(static_cast<std::size_t>(swing.blades)), all_(~BladeSet{0} >> (max_blades - swing.blades)),
          reach_(detail::reach_of(swing)), blade_size_(swing.blade_size) {
        const double before = turn_at(swing, swing.previous_age);
        const Fold<T> fold(static_cast<T>(turn_at(swing, swing.age) - before));
        edge_ = PlaneLanes<T>::all(fold.edge());
        for (std::size_t k = 0; k < count_; ++k) {
            const Vec2<T> bisector(fold.bisector(static_cast<T>(wrapped(start_of(swing, k) + before))));
            bisector_x_[k] = bisector.x;
            bisector_y_[k] = bisector.y;
        }
    }

    /// The blades whose wedges cover an enemy at `offset` from the pivot.
    [[nodiscard]] THWACK_INLINE BladeSet covering(const Vec2<T>& offset, T radius) const noexcept {
        const auto enemy = PlaneLanes<T>::all(offset);
        const Mask<T> in_reach = within_distance(enemy, Lanes<T>::all(reach_ + radius));
        const auto size = Lanes<T>::all(radius + blade_size_);
        BladeSet blades = 0;
        for (std::size_t k = 0; k < count_; k += Lanes<T>::width) {
            const PlaneLanes<T> bisector{Lanes<T>::load(&bisector_x_[k]), Lanes<T>::load(&bisector_y_[k])};
            blades |= BladeSet{(in_reach & within_angle(enemy, size, bisector, edge_)).bits()} << k;
        }
        return blades & all_;
    }

    /// At least the blades that touched an enemy on its way to `offset`, from up to `travel` away.
    [[nodiscard]] THWACK_INLINE BladeSet nearing(const Vec2<T>& offset, T radius, T travel) const noexcept {
        // Growing the enemy by its travel covers its path, except over the pivot, where bearings jump. The margin is
        // far above both rounding and the tolerance of a contact.
        constexpr auto margin = static_cast<T>(1e-4);
        const T grown = radius + travel + margin * (radius + travel + std::abs(offset.x) + std::abs(offset.y));
        if (detail::length_squared(offset) <= square(grown + blade_size_)) return all_;
        return covering(offset, grown);
    }

private:
    PlaneLanes<T> edge_{};
    std::array<T, max_blades> bisector_x_{}, bisector_y_{};
    std::size_t count_;
    BladeSet all_;
    T reach_, blade_size_;
};

} // namespace thwack::detail::inline THWACK_ISA
