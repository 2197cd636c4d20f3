// One query inside another's callback, for a host with a small stack: Emscripten's default is 64 KiB.

#include "thwack/thwack.hpp"

#include <cstdio>
#include <vector>

namespace {

/// Casts along the first row of a square of spheres, and from each sphere that it hits, along that one's column.
template <class T>
bool visits_every_sphere() {
    constexpr int side = 20;
    std::vector<thwack::BasicSphere<T>> spheres;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) spheres.push_back({{4 * column, 4 * row, 0}, 1});
    }
    thwack::BasicShapeIndex<T> index;
    index.update(spheres);

    std::vector<int> visits(spheres.size());
    index.for_each_hit(thwack::BasicSegment<T>{{-4, 0, 0}, {4 * side, 0, 0}}, [&](const auto& in_row) {
        const std::size_t x = 4 * in_row.index;
        index.for_each_hit(thwack::BasicSegment<T>{{x, -4, 0}, {x, 4 * side, 0}},
                           [&](const auto& in_column) { ++visits[in_column.index]; });
    });
    return visits == std::vector<int>(spheres.size(), 1);
}

} // namespace

int main() {
    const bool right = visits_every_sphere<float>() && visits_every_sphere<double>();
    std::puts(right ? "each sphere was hit once" : "a sphere was missed, or hit twice");
    return right ? 0 : 1;
}
