// Moves a ship or a character through an index's shapes, without sticking or tunnelling.
#pragma once

#include "thwack/geometry/detail/slider.hpp"
#include "thwack/index/spatial_index.hpp"

#include <cstddef>

namespace thwack {

/// The settings of `slide`.
template <Scalar T>
struct BasicSlideOptions {
    T bounce = 0; ///< From 0 to 1: the share of the speed into a surface that comes back.

    THWACK_INLINE friend bool operator==(const BasicSlideOptions&, const BasicSlideOptions&) = default;
};

/// Where `slide` takes a solid.
template <Scalar T, int N = 3>
struct BasicSlide {
    /// A vector of the index's dimension.
    using Vector = glm::vec<N, T, glm::defaultp>;

    Vector offset{T{0}};      ///< To add to its position.
    Vector velocity{T{0}};    ///< What is left of its velocity.
    std::size_t contacts = 0; ///< How many shapes it met.
    Vector normal{T{0}};      ///< A unit vector out of the last of those, or zero.
    std::size_t index = 0;    ///< That shape's place in the range of the latest `update`.
    bool stuck = false;       ///< It has no way out of what it starts in, or the input is invalid. It does not move.

    THWACK_INLINE friend bool operator==(const BasicSlide&, const BasicSlide&) = default;
};

/// A `Slide` in the plane.
template <Scalar T>
using BasicSlide2D = BasicSlide<T, 2>;

using SlideOptions = BasicSlideOptions<float>;
using Slide = BasicSlide<float>;
using Slide2D = BasicSlide2D<float>;

} // namespace thwack

namespace thwack::detail::inline THWACK_ISA {

template <Scalar T>
[[nodiscard]] Validity validate(const BasicSlideOptions<T>& options) noexcept {
    return non_negative<"bounce">(options.bounce) & rule<"bounce", " is above 1">(options.bounce <= 1);
}

} // namespace thwack::detail::inline THWACK_ISA

namespace thwack::inline THWACK_ISA {

/// Moves a solid by velocity * dt, and slides it along the shapes that it meets. It replaces the game's own move, so
/// the solid is given where it starts the tick. It is first pushed out of whatever it starts in, and it ends a small
/// gap (the skin) clear of everything. Braces stand for `{center, radius}`.
template <Scalar T, int N, SolidLike S = detail::BracedBall<N, T>, Number Seconds, IndexFilter Accept = AcceptAll>
[[nodiscard]] BasicSlide<T, N> slide(const SpatialIndex<T, N>& index, const S& solid,
                                     const detail::Exactly<detail::AnyPoint<N, T>>& velocity, Seconds dt,
                                     const detail::Exactly<BasicSlideOptions<T>>& options = {}, Accept accept = {}) {
    using namespace detail;
    const Solid<T> start = detail::solid_of<N, T>(solid);
    const Vec3d wanted = detail::lifted_point<N, double>(velocity);
    const auto time = static_cast<double>(dt), bounce = static_cast<double>(options.bounce);
    const BasicSlide<T, N> stuck{.stuck = true};
    if (!check_input(start.validity(N) & number<"velocity">(wanted) & non_negative<"dt">(time) & validate(options),
                     "slide")) {
        return stuck;
    }
    const double extent = max_component(detail::abs(Vec3d(start.core.center))) + detail::length(wanted) * time +
                          detail::length(Vec3d(start.core.half_extents)) + static_cast<double>(start.radius);
    if (!check_input(number<"the end of the move">(2 * extent), "slide")) return stuck;

    const IndexData<T>& shapes = IndexAccess::data(index);
    const auto filter = detail::narrowed(detail::filter_of(solid), accept);
    Slider<N, T> slider(shapes, start, skin_for<T>(extent), filter);
    if (!slider.push_out()) return stuck;
    const Vec3d left = slider.slide(wanted, time, bounce);
    const auto rounded = [](const Vec3d& v) { return lowered<N>(Vec3<T>(clamped_to(Vec3d(largest<double>), v))); };
    return {rounded(slider.offset), rounded(left), slider.count, rounded(slider.last.normal),
            slider.count > 0 ? slider.last.slot : 0};
}

/// Why `slide` would report `stuck` with these options. Empty when they are valid.
template <Scalar T>
[[nodiscard]] std::optional<std::string_view> why_invalid(const BasicSlideOptions<T>& options) noexcept {
    return detail::explain(detail::validate(options));
}

} // namespace thwack::inline THWACK_ISA
