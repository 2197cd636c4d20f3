// Which enemies a wedge hits.
#pragma once

#include "thwack/core/elements.hpp"
#include "thwack/core/members.hpp"
#include "thwack/geometry/shapes.hpp"
#include "thwack/geometry/wedge_fold.hpp"
#include "thwack/geometry/wedge_formulas.hpp"

#include <bit>
#include <cstddef>
#include <functional>
#include <iterator>

namespace thwack::detail {

/// Whether the game wants to hear of every invalid enemy, so that not even a distant one may be passed over unread.
#ifdef THWACK_ON_INVALID
inline constexpr bool reports_invalid = true;
#else
inline constexpr bool reports_invalid = false;
#endif

/// A range whose structs lie side by side and need no projection, so that reading ahead has no effect.
template <class R, class P>
concept PlainArray =
    std::same_as<P, std::identity> && !Indirect<ElementOf<R>> && !ReferenceWrapper<ElementOf<R>> && requires(R& range) {
        { detail::first_of(range) } -> std::contiguous_iterator;
        std::size(range);
    };

} // namespace thwack::detail

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T, Entity E>
[[nodiscard]] constexpr BasicCircle<T> circle_of(const E& enemy) noexcept {
    return {detail::position_of<2, T>(enemy), detail::radius_of<T>(enemy)};
}

/// A valid wedge, with its trigonometry done.
template <Scalar T>
class WedgeTest {
public:
    explicit WedgeTest(const BasicWedge<T>& wedge) noexcept : WedgeTest(wedge, Fold<T>(wedge.sweep)) {}

    [[nodiscard]] THWACK_INLINE bool covers(const BasicCircle<T>& enemy) const noexcept {
        return covered(PlaneLanes<T>::all(enemy.center), Lanes<T>::all(enemy.radius)) != 0;
    }

    /// The index of the first enemy from `i` on that the wedge covers, or of the first of the few at the end that do
    /// not fill the lanes.
    template <Entity E>
    [[nodiscard]] THWACK_INLINE std::size_t skip_misses(const E* enemies, std::size_t i,
                                                        std::size_t count) const noexcept {
        for (; i + Lanes<T>::width <= count; i += Lanes<T>::width) {
            const E* group = enemies + i;
            const unsigned hits =
                covered({Lanes<T>::each([group](std::size_t k) { return detail::position_of<2, T>(group[k]).x; }),
                         Lanes<T>::each([group](std::size_t k) { return detail::position_of<2, T>(group[k]).y; })},
                        Lanes<T>::each([group](std::size_t k) { return detail::radius_of<T>(group[k]); }));
            if (hits != 0) return i + static_cast<std::size_t>(std::countr_zero(hits));
        }
        return i;
    }

private:
    WedgeTest(const BasicWedge<T>& wedge, const Fold<T>& fold) noexcept
        : pivot_(PlaneLanes<T>::all(wedge.pivot)), bisector_(PlaneLanes<T>::all(fold.bisector(wedge.start))),
          edge_(PlaneLanes<T>::all(fold.edge())), reach_(Lanes<T>::all(wedge.reach)),
          blade_size_(Lanes<T>::all(wedge.blade_size)) {}

    [[nodiscard]] THWACK_INLINE unsigned covered(const PlaneLanes<T>& center, Lanes<T> radius) const noexcept {
        const PlaneLanes<T> offset{center.x - pivot_.x, center.y - pivot_.y};
        return (within_distance(offset, reach_ + radius) & within_angle(offset, radius + blade_size_, bisector_, edge_))
            .bits();
    }

    PlaneLanes<T> pivot_, bisector_, edge_;
    Lanes<T> reach_, blade_size_;
};

} // namespace thwack::detail::inline THWACK_ISA

namespace thwack::inline THWACK_ISA {

/// The spec's test: the enemy's nearest point is within reach, and its bearing is within `angular_tolerance` of the
/// swept angles. The enemy is a `Circle`, or any struct with a 2D position and a `radius`; nothing else is read.
template <Scalar T = float, detail::Entity E = BasicCircle<T>>
[[nodiscard]] bool in_wedge(const BasicWedge<T>& wedge, const E& enemy) noexcept {
    const BasicCircle<T> circle = detail::circle_of<T>(enemy);
    return detail::admit(detail::judge(wedge) & detail::judge(circle), "in_wedge") &&
           detail::WedgeTest<T>(wedge).covers(circle);
}

/// Calls `on_enemy(element)`, in order, for each enemy that is `alive` and `in_wedge`. Returns how many there were.
/// Each is judged as the calls before it left it.
template <Scalar T = float, Range R, ElementFunction<R> F, ElementFunction<R> P = std::identity>
std::size_t for_each_in_wedge(const BasicWedge<T>& wedge, R&& enemies, F&& on_enemy, P projection = {}) {
    constexpr const char* call = "for_each_in_wedge";
    if (!detail::admit(detail::judge(wedge), call)) return 0;

    const detail::WedgeTest<T> test(wedge);
    std::size_t hits = 0;
    const auto offer = [&](std::size_t index, auto& element) {
        bool hit = false;
        detail::visit_entity(element, projection, [&](const auto& enemy) {
            const BasicCircle<T> circle = detail::circle_of<T>(enemy);
            const bool covered = test.covers(circle);
            if (!covered && !detail::reports_invalid) return;
            hit = detail::is_alive(enemy) && detail::admit(detail::judge(circle), call, index) && covered;
        });
        if (!hit) return;
        ++hits;
        detail::call_with(on_enemy, element);
    };

    if constexpr (detail::PlainArray<R, P> && !detail::reports_invalid) {
        const auto count = static_cast<std::size_t>(std::size(enemies));
        if (count == 0) return 0;
        auto* const first = &*detail::first_of(enemies);
        for (std::size_t i = 0; (i = test.skip_misses(first, i, count)) < count; ++i) offer(i, first[i]);
    } else {
        std::size_t index = 0;
        for (auto&& element : enemies) offer(index++, element);
    }
    return hits;
}

} // namespace thwack::inline THWACK_ISA
