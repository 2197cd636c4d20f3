// The broad phase for placed rocks and obstacles: a uniform grid over the shell (Ericson, Real-Time Collision
// Detection, 7.1), whose crowded cells split into octrees. It only finds candidates, so no layout depends on its shape.
//
// A rock is listed in every cell that it touches, so an attempt's own cell is usually enough to reject it.
#pragma once

#include "thwack/field/detail/clearance.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// A rock's two spheres, in steps. The centre and the mean radius are exact, and the bounding radius is rounded up.
struct RockBounds {
    Vec3<float> center;
    float radius, bounding_radius;
    std::uint32_t index; ///< Which placed rock this is.
};

/// The exact test of a candidate that the broad phase has found.
template <class F>
concept RockTest = Returns<F, bool, const RockBounds&>;

THWACK_INLINE RockBounds bounds_of(const LatticeRock& rock, std::uint32_t index = 0) noexcept {
    const auto real = [](std::int64_t steps) { return static_cast<float>(static_cast<std::int32_t>(steps)); };
    const float padded = real(rock.bounding_radius + (rock.bounding_radius >> 22));
    return {{real(rock.center.x), real(rock.center.y), real(rock.center.z)}, real(rock.radius), padded, index};
}

/// Spheres in blocks of eight, for SIMD tests in float that leave every close case to the exact test. The first block
/// is inline: it holds the earliest and largest rocks, which reject most attempts.
///
/// `T` is unused. As a template, the class costs less to compile in a file that includes it but lays out no field.
template <Scalar T>
class RockBoundsList {
public:
    void add(const RockBounds& rock) {
        const std::size_t i = size_++ % block_size;
        if (i == 0 && size_ > 1) rest_.emplace_back();
        Block& block = rest_.empty() ? first_ : rest_.back();
        block.x[i] = rock.center.x, block.y[i] = rock.center.y, block.z[i] = rock.center.z;
        block.radius[i] = rock.radius, block.bounding_radius[i] = rock.bounding_radius;
        block.index[i] = rock.index;
    }

    [[nodiscard]] std::size_t size() const noexcept { return size_; }

    [[nodiscard]] RockBounds operator[](std::size_t i) const noexcept {
        return (i < block_size ? first_ : rest_[i / block_size - 1])[i % block_size];
    }

    /// True only if `point` is less than `distance` outside the mean radius of a rock in the first block.
    [[nodiscard]] THWACK_INLINE bool surely_within(const Vec3<float>& point, std::int64_t distance) const {
        return distance >= 0 && within(first_, first_.radius, point, static_cast<float>(distance), 1 - margin) != 0;
    }

    /// Whether `test` holds for any rock whose bounding sphere may be less than `gap` from that of `rock`.
    [[nodiscard]] THWACK_INLINE bool any_candidate(const RockBounds& rock, float gap, RockTest auto& test) const {
        const auto any_in = [&](const Block& block) THWACK_INLINE_LAMBDA {
            const float reach = rock.bounding_radius + gap;
            for (const std::size_t i : EachBit{within(block, block.bounding_radius, rock.center, reach, 1 + margin)})
                if (test(block[i])) return true;
            return false;
        };
        if (any_in(first_)) return true;
        for (const Block& block : rest_)
            if (any_in(block)) return true;
        return false;
    }

    /// Prefetches the two cache lines that `surely_within` reads.
    THWACK_INLINE void prefetch_radii() const noexcept { prefetch(&first_.x), prefetch(&first_.z); }

private:
    static constexpr std::size_t block_size = 8;
    /// The relative margin on a squared distance. Its rounding error is below 2^-20, with or without FMA.
    static constexpr float margin = 0x1p-16F;
    static constexpr float far_away = 1e18F; ///< In steps. An unused lane is here, where it passes no test.
    using Column = std::array<float, block_size>;

    struct Block {
        Column x{}, y{}, z{}, radius{}, bounding_radius{};
        std::array<std::uint32_t, block_size> index{};

        Block() noexcept { x.fill(far_away); }

        [[nodiscard]] RockBounds operator[](std::size_t i) const noexcept {
            return {{x[i], y[i], z[i]}, radius[i], bounding_radius[i], index[i]};
        }
    };

    /// Bit i is set if |center[i] - point|^2 < (radii[i] + distance)^2 * scale.
    THWACK_INLINE static unsigned within(const Block& block, const Column& radii, const Vec3<float>& point,
                                         float distance, float scale) {
        unsigned mask = 0;
        for (std::size_t i = 0; i < block_size; i += Floats::width) {
            const Floats x = Floats::load(&block.x[i]) - point.x, y = Floats::load(&block.y[i]) - point.y;
            const Floats z = Floats::load(&block.z[i]) - point.z, limit = Floats::load(&radii[i]) + distance;
            mask |= (x * x + y * y + z * z < limit * limit * scale).bits() << i;
        }
        return mask;
    }

    Block first_;
    std::vector<Block> rest_;
    std::size_t size_ = 0;
};

template <Scalar T>
class RockGrid {
public:
    /// A grid for centres within `half_size` of the origin. `cell_size` is raised until `max_cells` are enough.
    RockGrid(const Int3& half_size, std::int64_t cell_size, std::int64_t max_cells, std::int64_t half_gap)
        : half_size_(half_size), half_gap_(half_gap), gap_(static_cast<float>(2 * half_gap)) {
        for (cell_size = larger(cell_size, 4);; cell_size += cell_size / 4) {
            scale_ = larger((std::int64_t{1} << root_bits) / cell_size, 1);
            counts_ = (half_size * (2 * scale_) >> root_bits) + Int3(1);
            if (counts_.x * counts_.y <= max_cells / counts_.z) break;
        }
        const auto count = static_cast<std::size_t>(counts_.x * counts_.y * counts_.z);
        cells_.reserve(count + count / 4); // The first few splits then need no reallocation.
        cells_.resize(count);
    }

    /// Whether a sphere touches the grid, and is small enough to be listed in only a few of its cells.
    [[nodiscard]] bool suits(const Int3& center, std::int64_t radius) const noexcept {
        return max_component(abs(center) - half_size_) <= radius && radius * scale_ <= std::int64_t{2} << root_bits;
    }

    void insert(const RockBounds& rock) {
        const Aabb aabb = aabb_of(rock);
        any_root(aabb, [&](const CellRef& root) { return insert(rock, aabb, root); });
    }

    /// The list of the root cell that contains `point`. Its radii are prefetched.
    [[nodiscard]] THWACK_INLINE const RockBoundsList<T>& list_at(const Vec3<float>& point) const noexcept {
        const RockBoundsList<T>& list = cells_[root_at((Int3(point) + half_size_) * scale_ >> root_bits).index].rocks;
        list.prefetch_radii();
        return list;
    }

    /// Whether `test` holds for any rock that may be less than the gap from `rock`. A rock may be tested repeatedly.
    [[nodiscard]] bool any_candidate(const RockBounds& rock, RockTest auto test) const {
        const RockBoundsList<T>& own = list_at(rock.center);
        if (own.any_candidate(rock, gap_, test)) return true;
        const Aabb aabb = aabb_of(rock);
        return any_root(aabb, [&](const CellRef& root) {
            const Cell& cell = cells_[root.index];
            return (&cell.rocks != &own && cell.rocks.any_candidate(rock, gap_, test)) ||
                   (cell.children != 0 && any_below(root, rock, aabb, test));
        });
    }

private:
    /// In grid coordinates a root cell is 2^32 wide, and a child is half as wide as its parent.
    static constexpr int root_bits = 32;
    /// A cell splits when it lists this many rocks that are small enough for a child.
    static constexpr std::uint32_t split_threshold = 32;

    struct alignas(64) Cell {
        RockBoundsList<T> rocks;       ///< After a split, only the rocks that are too large for a child.
        std::uint32_t children = 0;    ///< The index of the first of eight, or 0 for a leaf.
        std::uint32_t small_rocks = 0; ///< How many rocks count toward `split_threshold`.
    };

    struct CellRef {
        std::size_t index;
        Int3 low; ///< The lowest corner, in grid coordinates.
        int bits; ///< The cell is 2^bits wide.
    };

    struct Aabb {
        Int3 low, high;
    };

    /// The centre plus `offset` steps on every axis, clamped to the grid, in grid coordinates.
    [[nodiscard]] THWACK_INLINE Int3 to_grid(const RockBounds& rock, std::int64_t offset) const noexcept {
        return (smaller(larger(Int3(rock.center) + offset, -half_size_), half_size_) + half_size_) * scale_;
    }

    /// Each rock is fattened by half the gap, so two rocks can be too near only if their AABBs overlap.
    [[nodiscard]] THWACK_INLINE std::int64_t fat_radius(const RockBounds& rock) const noexcept {
        return static_cast<std::int64_t>(rock.bounding_radius) + half_gap_;
    }

    [[nodiscard]] THWACK_INLINE Aabb aabb_of(const RockBounds& rock) const noexcept {
        return {to_grid(rock, -fat_radius(rock)), to_grid(rock, fat_radius(rock))};
    }

    [[nodiscard]] THWACK_INLINE CellRef root_at(const Int3& cell) const noexcept {
        const auto index = static_cast<std::size_t>((cell.z * counts_.y + cell.y) * counts_.x + cell.x);
        return {index, cell << std::int64_t{root_bits}, root_bits};
    }

    // NOLINTBEGIN(modernize-use-nodiscard): a visitor that never stops early has no use for the result
    /// Visits the root cells that `aabb` touches, until `visit` returns true.
    THWACK_INLINE bool any_root(const Aabb& aabb, Returns<bool, const CellRef&> auto visit) const {
        return !all_cells(aabb.low >> root_bits, aabb.high >> root_bits,
                          [&](const Int3& cell) THWACK_INLINE_LAMBDA { return !visit(root_at(cell)); });
    }

    /// Visits the children that `aabb` touches, from the one nearest the rock's centre, until `visit` returns true.
    bool any_child(const CellRef& parent, const RockBounds& rock, const Aabb& aabb,
                   Returns<bool, const CellRef&> auto visit) const {
        const std::size_t first = cells_[parent.index].children;
        const std::int64_t width = std::int64_t{1} << (parent.bits - 1);
        const Int3 center = to_grid(rock, 0);
        std::size_t nearest = 0;   // Bit k of an octant's number is set for the upper half of axis k.
        std::size_t straddled = 0; // Bit k is set if the AABB touches both halves of axis k.
        for (int k = 0; k < 3; ++k) {
            const std::int64_t middle = parent.low[k] + width;
            nearest |= std::size_t{center[k] >= middle} << k;
            straddled |= std::size_t{aabb.low[k] < middle && aabb.high[k] >= middle} << k;
        }
        for (std::size_t crossed = 0; crossed < 8; ++crossed) {
            if ((crossed & ~straddled) != 0) continue;
            const std::size_t octant = nearest ^ crossed;
            CellRef child{first + octant, parent.low, parent.bits - 1};
            for (int k = 0; k < 3; ++k) child.low[k] += (octant >> k & 1U) != 0 ? width : 0;
            if (visit(child)) return true;
        }
        return false;
    }

    bool any_below(const CellRef& parent, const RockBounds& rock, const Aabb& aabb, RockTest auto& test) const {
        return any_child(parent, rock, aabb, [&](const CellRef& child) {
            return cells_[child.index].rocks.any_candidate(rock, gap_, test) ||
                   (cells_[child.index].children != 0 && any_below(child, rock, aabb, test));
        });
    }
    // NOLINTEND(modernize-use-nodiscard)

    /// Lists a rock in a cell or below it. It returns false, so that a visitor goes on to the next cell.
    bool insert(const RockBounds& rock, const Aabb& aabb, const CellRef& ref) {
        Cell& cell = cells_[ref.index];
        // A rock wider than a child stays in this cell. Rocks do not overlap, so few that large can touch one cell.
        const bool fits = scale_ * fat_radius(rock) <= std::int64_t{1} << ref.bits >> 2;
        if (fits && cell.children != 0)
            return any_child(ref, rock, aabb, [&](const CellRef& child) { return insert(rock, aabb, child); });
        cell.rocks.add(rock);
        if (!fits || ++cell.small_rocks != split_threshold) return false;

        const RockBoundsList<T> rocks = std::exchange(cell.rocks, {});
        cell.children = static_cast<std::uint32_t>(cells_.size());
        cells_.resize(cells_.size() + 8);
        for (std::size_t i = 0; i < rocks.size(); ++i) insert(rocks[i], aabb_of(rocks[i]), ref);
        return false;
    }

    Int3 half_size_;
    std::int64_t half_gap_;
    float gap_;
    Int3 counts_{};           ///< The number of root cells along each axis.
    std::int64_t scale_ = 0;  ///< Grid coordinates per step.
    std::vector<Cell> cells_; ///< The root cells, followed by children in groups of eight.
};

} // namespace thwack::detail::inline THWACK_ISA
