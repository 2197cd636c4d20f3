// Feeds a shape index, `shoot` and `slide` whatever bits a running game could hold. None may crash or hang, and the
// index must agree with the pair queries.

#include "fuzz/shape_reader.hpp"
#include "thwack/combat.hpp"
#include "thwack/geometry.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace {

using fuzzing::valid;

constexpr auto nothing = [](const auto&...) {};
constexpr auto pierce = [](const auto&) { return thwack::Reaction::pierce; };

/// The input as the points and the shapes of space or of the plane.
template <int N, class T>
struct Reader : fuzzing::ShapeReader<T> {
    using fuzzing::ShapeReader<T>::ShapeReader;

    thwack::VecN<N, T> vector() {
        if constexpr (N == 2) {
            return this->flat();
        } else {
            return this->point();
        }
    }

    thwack::BasicShape<T, N> shape() {
        if constexpr (N == 2) {
            return this->plane_shape();
        } else {
            return this->solid();
        }
    }
};

template <int N, class T>
void check_nearest(const thwack::BasicShapeIndex<T, N>& index, const thwack::VecN<N, T>& point, T limit) {
    std::vector<thwack::BasicNearest<T, N>> found;
    index.for_each_nearest(point, limit, [&](const auto& next) {
        EXPECT(found.empty() ||
               std::pair(found.back().distance, found.back().index) < std::pair(next.distance, next.index));
        found.push_back(next);
    });
    std::size_t within = 0;
    for (std::size_t i = 0; i < index.size(); ++i) {
        const auto one = index.nearest(point, limit, [i](std::size_t k) { return k == i; });
        EXPECT(!one || std::find(found.begin(), found.end(), *one) != found.end());
        within += one ? 1U : 0U;
    }
    EXPECT(within == found.size());
}

template <int N, class T>
void fuzz_still(Reader<N, T>& in, std::size_t count) {
    const thwack::Swept mover{in.shape(), in.shape()};
    const thwack::BasicProjectile<T, N> shot{in.vector(), in.vector(), in.size()};
    const thwack::BasicSector<T> sector{in.flat(), in.size(), in.size(), in.number(), in.number()};
    std::vector<thwack::BasicCollider<T, N>> colliders(count);
    for (auto& collider : colliders) collider.shape = in.shape();
    thwack::BasicShapeIndex<T, N> index;
    index.update(colliders);
    const std::size_t removed = in.byte() - 1U;
    index.remove(removed);

    std::size_t shot_hits = 0, swept_hits = 0, overlaps = 0, pairs = 0, in_sector = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const auto& solid = colliders[i].shape;
        EXPECT(index.contains(i) == (valid(solid) && i != removed));
        if (i == removed) continue;
        shot_hits += thwack::cast(shot, solid) ? 1U : 0U;
        swept_hits += thwack::cast(mover, solid) ? 1U : 0U;
        overlaps += thwack::overlaps(mover.from, solid) ? 1U : 0U;
        for (std::size_t k = 0; k < i; ++k) pairs += k != removed && thwack::overlaps(colliders[k], solid) ? 1U : 0U;
        if constexpr (N == 2) in_sector += thwack::overlaps(sector, solid) ? 1U : 0U;
    }
    const std::vector volley(8, shot);
    EXPECT(thwack::shoot(index, volley, 1, pierce) == volley.size() * shot_hits);
    EXPECT(index.for_each_hit(mover, nothing) == swept_hits);
    EXPECT(index.for_each_overlap(mover.from, nothing) == overlaps);
    EXPECT(index.for_each_pair(nothing) == pairs);
    if constexpr (N == 2) EXPECT(index.for_each_overlap(sector, nothing) == in_sector);
    check_nearest(index, shot.from, shot.radius);

    const auto moved = thwack::slide(index, mover.from, shot.to, 1, {in.size() / 4});
    EXPECT(valid(thwack::BasicProjectile<T, N>{moved.offset, moved.velocity}));
    EXPECT(moved.stuck || valid(mover.from));
}

template <int N, class T>
void fuzz_poses(Reader<N, T>& in, std::size_t count) {
    const thwack::Swept mover{in.shape(), in.shape()};
    const thwack::BasicSweptSphere<T, N> path{in.vector(), in.vector(), in.size()};
    std::vector<thwack::Swept<thwack::BasicShape<T, N>>> limbs(count);
    for (auto& limb : limbs) limb = {in.shape(), in.shape()};
    thwack::BasicShapeIndex<T, N> index;
    index.update(limbs);

    std::size_t path_hits = 0, swept_hits = 0, pairs = 0;
    for (std::size_t i = 0; i < count; ++i) {
        EXPECT(index.contains(i) == valid(limbs[i]));
        path_hits += thwack::cast(path, limbs[i]) ? 1U : 0U;
        swept_hits += thwack::cast(mover, limbs[i]) ? 1U : 0U;
        for (std::size_t k = 0; k < i; ++k) pairs += thwack::cast(limbs[k], limbs[i]) ? 1U : 0U;
    }
    EXPECT(index.for_each_hit(path, 1, nothing) == path_hits);
    EXPECT(index.for_each_hit(mover, 1, nothing) == swept_hits);
    EXPECT(index.for_each_pair(1, nothing) == pairs);
}

/// No pair query takes a velocity, so the answers are set beside those of indexes that hold one body or two.
template <int N, class T>
void fuzz_velocities(Reader<N, T>& in, std::size_t count) {
    struct Body {
        thwack::BasicShape<T, N> shape;
        thwack::VecN<N, T> velocity;
        std::conditional_t<N == 2, T, thwack::Vec3<T>> spin;
    };
    const auto read_body = [&] {
        Body body{in.shape(), in.vector(), {}};
        if constexpr (N == 2) {
            body.spin = in.flag() ? in.number() : 0;
        } else {
            body.spin = in.flag() ? in.point() : thwack::Vec3<T>(0);
        }
        return body;
    };
    const T dt = in.size();
    const Body mover = read_body();
    const thwack::BasicProjectile<T, N> shot{in.vector(), in.vector(), in.size()};
    std::vector<Body> bodies(count);
    for (Body& body : bodies) body = read_body();

    std::size_t shot_hits = 0, mover_hits = 0, pairs = 0;
    thwack::BasicShapeIndex<T, N> index, few;
    for (std::size_t i = 0; i < count; ++i) {
        few.update(std::span<const Body>(&bodies[i], 1));
        shot_hits += few.first_hit(shot, dt) ? 1U : 0U;
        mover_hits += few.first_hit(mover, dt) ? 1U : 0U;
        for (std::size_t k = 0; k < i; ++k) {
            const std::array two{bodies[k], bodies[i]};
            few.update(std::span<const Body>(two));
            pairs += few.for_each_pair(dt, nothing);
        }
    }
    index.update(std::span<const Body>(bodies));
    const std::vector volley(8, shot);
    EXPECT(index.for_each_hit(shot, dt, nothing) == shot_hits);
    EXPECT(index.for_each_hit(mover, dt, nothing) == mover_hits);
    EXPECT(thwack::shoot(index, volley, dt, pierce) == volley.size() * shot_hits);
    EXPECT(index.for_each_pair(dt, nothing) == pairs);
}

template <int N, class T>
void fuzz(std::size_t job, std::span<const std::uint8_t> bytes) {
    constexpr std::array jobs{fuzz_still<N, T>, fuzz_poses<N, T>, fuzz_velocities<N, T>};
    Reader<N, T> in(bytes);
    jobs.at(job % jobs.size())(in, job / jobs.size() % 12);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) return 0;
    constexpr std::array worlds{fuzz<3, float>, fuzz<2, float>, fuzz<3, double>, fuzz<2, double>};
    worlds.at(data[0] % worlds.size())(data[0] / worlds.size(), {data + 1, size - 1});
    return 0;
}
