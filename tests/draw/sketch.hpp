// Collects the lines of an outline.
#pragma once

#include "support/test.hpp"
#include "thwack/draw.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

namespace test {

inline constexpr double half_turn = std::numbers::pi;
inline constexpr auto largest_float = static_cast<double>(std::numeric_limits<float>::max());

/// Every triple of the least, an ordinary and the greatest valid sizes.
template <class T>
std::vector<std::array<T, 3>> extreme_sizes() {
    const std::array<T, 4> sizes{0, std::numeric_limits<T>::denorm_min(), 4, static_cast<T>(largest_float)};
    std::vector<std::array<T, 3>> triples(64);
    for (std::size_t i = 0; i < triples.size(); ++i) triples[i] = {sizes[i / 16], sizes[i / 4 % 4], sizes[i % 4]};
    return triples;
}

template <glm::length_t N>
struct Sketch {
    using Point = glm::vec<N, double>;

    struct Line {
        Point from, to;
    };

    std::vector<Line> lines;

    template <class T>
    void operator()(const glm::vec<N, T>& from, const glm::vec<N, T>& to) {
        lines.push_back({Point(from), Point(to)});
    }

    [[nodiscard]] double length() const {
        double sum = 0;
        for (const Line& line : lines) sum += glm::distance(line.from, line.to);
        return sum;
    }

    /// From a point to the nearest line.
    [[nodiscard]] double distance_to(const Point& point) const {
        double nearest = infinity<double>;
        for (const Line& line : lines) nearest = std::min(nearest, distance_to(point, line));
        return nearest;
    }

    static double distance_to(const Point& point, const Line& line) {
        const Point path = line.to - line.from;
        const double along = path == Point(0) ? 0 : glm::dot(point - line.from, path) / glm::dot(path, path);
        return glm::distance(point, line.from + path * std::clamp(along, 0.0, 1.0));
    }

    template <class F>
    [[nodiscard]] bool every_end(F holds) const {
        return std::all_of(lines.begin(), lines.end(),
                           [&](const Line& line) { return holds(line.from) && holds(line.to); });
    }

    /// Whether there is a drawing, of bounded size, whose every coordinate a float can hold.
    [[nodiscard]] bool is_drawable() const {
        return !lines.empty() && lines.size() <= 280 && every_end([](const Point& end) {
            return glm::all(glm::lessThanEqual(glm::abs(end), Point(largest_float)));
        });
    }
};

template <glm::length_t N, class... Arguments>
Sketch<N> sketch_of(const Arguments&... arguments) {
    Sketch<N> sketch;
    thwack::outline(arguments..., sketch);
    return sketch;
}

} // namespace test
