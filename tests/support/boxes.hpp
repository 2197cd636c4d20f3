// Worlds of boxes that are hard on an index, and a way to stir them.
#pragma once

#include "thwack/geometry/shapes.hpp"

#include "support/dice.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <vector>

namespace test {

/// Whether `first` is the first of some hits that are in order. Where that may be on a face that a seam buries, an
/// index can prefer one that is later by no more than rounding.
template <class Hit>
bool is_first_hit(const std::optional<Hit>& first, const std::vector<Hit>& hits) {
    if (!first || hits.empty()) return !first && hits.empty();
    const double window = sizeof(first->t) == sizeof(float) ? 0x1p-19 : 0x1p-32;
    return *first == hits[0] || (hits[0].t > 0 && static_cast<double>(first->t - hits[0].t) <= window &&
                                 std::find(hits.begin(), hits.end(), *first) != hits.end());
}

template <class T>
struct Crate {
    thwack::Vec3<T> position, half_extents;
    thwack::Quat<T> orientation;
    std::uint64_t id;
    bool alive;

    [[nodiscard]] thwack::BasicBox<T> box() const { return {position, half_extents, orientation}; }
};

/// Boxes in a few clusters, at a scale, spread of sizes and distance from the origin that the seed picks.
template <class T>
class CrateWorld {
public:
    std::vector<Crate<T>> crates;

    explicit CrateWorld(std::uint64_t seed)
        : dice_(seed), size_(dice_.scale(1e-3, 1e6)), spread_(dice_.one_in(2) ? 3 : 1000),
          room_(size_ * dice_.scale(0.5, 30)) {
        const double apart = dice_.one_in(2) ? 0 : size_ * dice_.scale(1, 1e7);
        for (auto& cluster : clusters_) cluster = dice_.in_cube(apart);
        for (std::size_t count = dice_.below(150); count > 0; --count) crates.push_back(fresh());
    }

    /// One frame: all drift and spin, and some are teleported, resized, killed, spoiled, removed or added.
    void stir() {
        const std::size_t rarity = dice_.one_in(8) ? 10 : 200;
        for (Crate<T>& crate : crates) {
            crate.position += dice_.in_cube<T>(size_ / 10);
            crate.orientation = dice_.orientation<T>();
            crate.half_extents *= crate.id % 5 == 0 ? T{1.0625} : crate.id % 5 == 1 ? T{0.875} : 1;
            change(crate, dice_.below(rarity));
        }
        for (std::size_t count = dice_.below(400 / rarity); count > 0 && !crates.empty(); --count) {
            crates[dice_.below(crates.size())] = crates.back();
            crates.pop_back();
        }
        for (std::size_t count = dice_.below(400 / rarity); count > 0; --count) crates.push_back(fresh());
    }

    /// A path of any length and radius. Half are aimed at a box's corner, where its bounding sphere has least to spare.
    thwack::BasicSweptSphere<T> path() {
        thwack::Vec3<double> through = somewhere();
        if (!crates.empty() && dice_.one_in(2)) {
            const Crate<T>& crate = crates[dice_.below(crates.size())];
            const thwack::Vec3<double> corner(crate.position + crate.orientation * crate.half_extents);
            if (thwack::detail::is_number(corner)) through = corner;
        }
        thwack::Vec3<double> travel = dice_.direction();
        if (dice_.one_in(4)) travel[static_cast<int>(dice_.below(3))] = 0;
        travel *= dice_.one_in(10) ? 0 : size_ * dice_.scale(1e-2, dice_.one_in(8) ? 1e12 : 1e2);
        const thwack::Vec3<double> from = through - travel * (dice_.one_in(4) ? 1 : dice_.between(0, 1));
        return {thwack::Vec3<T>(from), thwack::Vec3<T>(from + travel), dice_.scale<T>(size_ / 100, size_ * 30)};
    }

private:
    thwack::Vec3<double> somewhere() {
        const thwack::Vec3<double> cluster = clusters_[dice_.below(clusters_.size())];
        return cluster + dice_.in_cube(room_);
    }

    Crate<T> fresh() {
        const double size = dice_.scale(size_ / spread_, size_);
        return {thwack::Vec3<T>(somewhere()), thwack::Vec3<T>(dice_.in_cube(size) + size), dice_.orientation<T>(),
                ++ids_, true};
    }

    void change(Crate<T>& crate, std::size_t what) {
        if (what < 3) crate = fresh();
        if (what == 3) crate.alive = !crate.alive;
        if (what == 4) crate.half_extents *= dice_.scale<T>(1e-3, dice_.one_in(4) ? 1e22 : 1e2);
        if (what == 5) crate.position.x = -dice_.scale<T>(1e9, 1e30);
        if (what == 6) {
            const std::array<T*, 3> fields{&crate.position.y, &crate.half_extents.z, &crate.orientation.w};
            const std::array<T, 3> poisons{std::numeric_limits<T>::quiet_NaN(), std::numeric_limits<T>::infinity(),
                                           -crate.half_extents.z};
            T* const field = fields[dice_.below(3)];
            *field = poisons[dice_.below(3)];
        }
    }

    Dice dice_;
    double size_, spread_, room_;
    std::array<thwack::Vec3<double>, 3> clusters_{};
    std::uint64_t ids_ = 0;
};

} // namespace test
