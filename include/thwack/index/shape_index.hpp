// The indexes of any solids and of boxes. They differ only in how they read an element, and share their queries.
#pragma once

#include "thwack/index/detail/update.hpp"
#include "thwack/index/spatial_index.hpp"

namespace thwack {

/// Any solid and what an index reads beside it, for a list of mixed shapes or for a projection to return.
template <Scalar T, int N = 3>
struct BasicCollider {
    BasicShape<T, N> shape{};                  ///< Where it ends the tick.
    VecN<N, T> velocity{T{0}};                 ///< Units a second.
    Id id{};                                   ///< Comes back in hits.
    std::uint32_t layers = detail::all_layers; ///< A bit for each layer that it is on.
    bool alive = true;                         ///< A dead one is not seen.

    [[nodiscard]] THWACK_INLINE auto validity() const noexcept {
        return shape.validity() & detail::number<"velocity">(velocity);
    }
    THWACK_INLINE friend bool operator==(const BasicCollider&, const BasicCollider&) = default;
};

/// The settings of an index.
struct IndexOptions {
    bool follow_motion = true; ///< If false, even a call that is given `dt` sees each shape where it ends the tick.

    THWACK_INLINE friend bool operator==(const IndexOptions&, const IndexOptions&) = default;
};

/// A `SpatialIndex` of any solids, in space or in the plane.
template <Scalar T, int N = 3>
class BasicShapeIndex : public SpatialIndex<T, N> {
public:
    /// An empty index.
    BasicShapeIndex() = default;

    /// An empty index. Its options never change.
    THWACK_INLINE explicit BasicShapeIndex(const IndexOptions& options) noexcept {
        this->data_.follows_motion = options.follow_motion;
    }

    /// Takes whatever solids exist now, and returns how many were skipped as invalid. Null and dead elements are
    /// skipped too, and all keep their indices. It allocates only when the range is longer than ever before.
    template <Range R, ElementFunction<R> P = std::identity>
    THWACK_API std::size_t update(R&& shapes, P projection = {}) {
        const auto read = [](std::size_t /*i*/, const auto& shape, detail::Record<T>& record) THWACK_INLINE_LAMBDA {
            record.set(detail::solid_of<N, T>(detail::last_pose(shape)));
            return true;
        };
        using Pose = std::remove_cvref_t<decltype(detail::last_pose(std::declval<const detail::EntityOf<R, P>&>()))>;
        return detail::update<N, detail::ReadsAs<Pose, N, BasicSphere<T>>>(this->data_, shapes, projection, read);
    }
};

/// A `SpatialIndex` of oriented boxes (OBBs).
template <Scalar T>
class BasicBoxIndex : public SpatialIndex<T, 3> {
public:
    /// An empty index.
    BasicBoxIndex() = default;

    /// Takes whatever boxes exist now, and returns how many were skipped as invalid. Null and dead elements are skipped
    /// too, and all keep their indices. It allocates only when the range is longer than ever before.
    template <Range R, ElementFunction<R> P = std::identity>
    THWACK_API std::size_t update(R&& boxes, P projection = {}) {
        this->data_.holds_rocks = false;
        const auto read = [](std::size_t /*i*/, const auto& box, detail::Record<T>& record) THWACK_INLINE_LAMBDA {
            record.set(detail::solid_from(detail::box_of<T>(detail::last_pose(box))));
            return true;
        };
        return detail::update<3>(this->data_, boxes, projection, read);
    }

    /// The box at `index`, or for a rounded rock the box around it; a point at the origin where `contains` is false.
    [[nodiscard]] THWACK_API BasicBox<T> box(std::size_t index) const noexcept {
        if (!this->contains(index)) return {};
        const auto [core, radius, kind] = this->data_.solid_at(index);
        return {core.center, radius > 0 ? core.half_extents + radius : core.half_extents, core.orientation};
    }
};

// clang-format off
template <Scalar T> using BasicCollider2D = BasicCollider<T, 2>;     ///< A `Collider` in the plane.
template <Scalar T> using BasicShapeIndex2D = BasicShapeIndex<T, 2>; ///< A `ShapeIndex` in the plane.
// clang-format on

using Collider = BasicCollider<float>;
using Collider2D = BasicCollider2D<float>;
using ShapeIndex = BasicShapeIndex<float>;
using ShapeIndex2D = BasicShapeIndex2D<float>;
using BoxIndex = BasicBoxIndex<float>;

} // namespace thwack
