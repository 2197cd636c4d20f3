// Feeds the pair queries on solids whatever bits a running game could hold. None may crash or hang, answer for an
// invalid shape, give an answer that is not made of numbers, or contradict another.

#include "fuzz/shape_reader.hpp"
#include "thwack/draw.hpp"
#include "thwack/geometry.hpp"

#include <array>
#include <cfenv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>

namespace {

using fuzzing::valid;

/// A point of a shape at the very edge of float's range may round to infinity, but is never NaN.
template <class Answer>
bool is_sound(const Answer& answer) {
    return std::abs(static_cast<double>(thwack::detail::length(answer.normal)) - 1) < 1e-5 &&
           answer.point == answer.point; // NOLINT(misc-redundant-expression)
}

template <class Mover, class Target>
auto sound_cast(const Mover& mover, const Target& target) {
    const auto hit = thwack::cast(mover, target);
    EXPECT(!hit || (valid(mover, target) && is_sound(*hit) && hit->t >= 0 && hit->t <= 1));
    return hit;
}

template <class Shape, class Path>
void fuzz_shapes(const std::array<Shape, 4>& shapes, const Path& path) {
    const auto& [a, later, b, b_later] = shapes;
    std::feclearexcept(FE_ALL_EXCEPT);
    const auto gap = thwack::separation(a, b);
    EXPECT(gap.has_value() == valid(a, b));
    EXPECT(!gap || (is_sound(*gap) && std::isfinite(gap->distance)));
    EXPECT(thwack::overlaps(a, b) == (gap && gap->distance <= 0));

    const auto swept = sound_cast(thwack::Swept{a, later}, b);
    EXPECT(!valid(a, later, b) || (swept && swept->started_inside) == thwack::overlaps(a, b));
    sound_cast(thwack::Swept{a, later}, thwack::Swept{b, b_later});
    sound_cast(path, thwack::Swept{b, b_later});

    if (const auto hit = sound_cast(path, b)) {
        const auto rest = thwack::ricochet(path, *hit);
        EXPECT(rest ? valid(*rest) : hit->started_inside);
    }
    const auto closest = thwack::closest_point(b, path.from);
    EXPECT((closest == closest) == valid(b, Path{path.from})); // NOLINT(misc-redundant-expression)

    thwack::outline(thwack::Swept{a, later}, [&](const auto& from, const auto& to) { EXPECT(valid(Path{from, to})); });
    EXPECT(!valid(a, later, b, b_later, path) || std::fetestexcept(FE_INVALID | FE_DIVBYZERO) == 0);
}

template <class T>
void fuzz(std::size_t job, std::span<const std::uint8_t> bytes) {
    fuzzing::ShapeReader<T> in(bytes);
    if (job % 2 == 0) {
        const std::array shapes{in.solid(), in.solid(), in.solid(), in.solid()};
        fuzz_shapes(shapes, thwack::BasicSweptSphere<T>{in.point(), in.point(), in.size()});
        return;
    }
    const std::array shapes{in.plane_shape(), in.plane_shape(), in.plane_shape(), in.plane_shape()};
    const thwack::BasicSweptCircle<T> path{in.flat(), in.flat(), in.size()};
    const thwack::BasicSector<T> sector{in.flat(), in.size(), in.size(), in.number(), in.number()};
    fuzz_shapes(shapes, path);
    sound_cast(path, sector);
    EXPECT(!thwack::overlaps(shapes[0], sector) || valid(shapes[0], sector));
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) return 0;
    (data[0] % 2 == 0 ? fuzz<float> : fuzz<double>)(data[0] / 2U, {data + 1, size - 1});
    return 0;
}
