// Feeds `slide`, `walk` and `push_apart` whatever bits a running game could hold. None may crash, hang or give a NaN,
// and none may leave a body's centre in a still shape that the body was well clear of.

#include "fuzz/shape_reader.hpp"
#include "thwack/geometry.hpp"
#include "thwack/movement.hpp"

#include <vector>

namespace {

template <int N, class T>
void fuzz(std::size_t count, std::span<const std::uint8_t> bytes) {
    using Vector = thwack::VecN<N, T>;
    fuzzing::ShapeReader<T> in(bytes);
    const auto point = [&] { return Vector(in.point()); };
    const auto shape = [&] {
        if constexpr (N == 2) {
            return in.plane_shape();
        } else {
            return in.solid();
        }
    };
    const auto body = shape();
    const Vector velocity = point();
    const T dt = in.size(), bounce = in.size() / 4;
    const thwack::BasicWalkOptions<T, N> options{point() + Vector(thwack::Vec3<T>(0, 1, 0)), in.size() / 16, in.size()};
    std::vector<thwack::BasicCollider<T, N>> colliders(count);
    for (auto& collider : colliders) collider.shape = shape();
    for (auto& collider : colliders) collider.velocity = point();
    thwack::BasicShapeIndex<T, N> index;
    index.update(colliders);

    const auto is_finite = [](const Vector& a, const Vector& b) {
        return !thwack::why_invalid(thwack::BasicCapsule<T, N>{a, b});
    };
    const auto expect_sound = [&](const auto& moved) {
        EXPECT(is_finite(moved.offset, moved.velocity));
        EXPECT(moved.stuck || !thwack::why_invalid(body));
        if (thwack::why_invalid(body)) return;
        using Wide = thwack::VecN<N, double>;
        const Wide start(body.core().center), end = start + Wide(moved.offset);
        const double scale = thwack::detail::length(start) + thwack::detail::length(Wide(moved.offset));
        for (std::size_t i = 0; i < count; ++i) {
            if (!index.contains(i) || colliders[i].velocity != Vector(0)) continue;
            const auto& wall = colliders[i].shape;
            const double margin = (scale + thwack::detail::length(Wide(wall.core().center))) / 1000 + 1e-20;
            const auto after = thwack::separation(thwack::BasicCapsule<double, N>{end, end}, wall);
            EXPECT(static_cast<double>(thwack::separation(body, wall)->distance) < margin || !after ||
                   after->distance > -margin);
        }
    };
    expect_sound(thwack::slide(index, body, velocity, dt, {bounce}));
    expect_sound(thwack::walk(index, body, velocity, dt, options));

    const auto expect_finite = [&](std::size_t i, const Vector& offset) {
        EXPECT(index.contains(i) && is_finite(offset, offset));
    };
    const auto is_even = [](std::size_t i) { return i % 2 == 0; };
    EXPECT(thwack::push_apart(index, index, expect_finite, is_even) <= thwack::push_apart(index, expect_finite));
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) return 0;
    const std::array jobs{fuzz<3, float>, fuzz<2, float>, fuzz<3, double>};
    jobs.at(data[0] % 3U)(data[0] / 3U % 8, {data + 1, size - 1});
    return 0;
}
