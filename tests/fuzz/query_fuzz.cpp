// Feeds every per-frame call whatever bits a running game could hold. None may crash or hang, hit an invalid value,
// give a hit that is not made of numbers, or differ from trying each pair in turn.

#include "fuzz/shape_reader.hpp"
#include "support/boxes.hpp"
#include "thwack/asteroid.hpp"
#include "thwack/geometry.hpp"
#include "thwack/orbit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <list>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace {

using fuzzing::ShapeReader, fuzzing::valid;

template <glm::length_t N, class T>
bool is_unit(const glm::vec<N, T>& v) {
    return std::abs(thwack::detail::length(v) - 1) < static_cast<T>(1e-5);
}

/// A point of a box at the very edge of float's range may round to infinity, but is never NaN.
template <class H>
bool is_sound(const H& hit) {
    return hit.t >= 0 && hit.t <= 1 && is_unit(hit.normal) && !std::isnan(hit.point.x) && !std::isnan(hit.point.y) &&
           !std::isnan(hit.point.z);
}

template <class T>
void fuzz_pairs(ShapeReader<T>& in) {
    const thwack::BasicSweptSphere<T> path{in.point(), in.point(), in.size()};
    const thwack::Swept<thwack::BasicBox<T>> swept{in.box(), in.box()};
    const thwack::BasicSegment<T> segment{path.from, path.to};
    const thwack::BasicSphere<T> sphere{path.from, path.radius};
    const thwack::BasicBox<T>& box = swept.from;

    const auto sound_cast = [](const auto& mover, const auto& target) {
        const auto hit = thwack::cast(mover, target);
        EXPECT(!hit || (valid(mover, target) && is_sound(*hit)));
        return hit;
    };
    const auto thin = sound_cast(segment, box), thick = sound_cast(path, box);
    sound_cast(segment, swept);
    const auto moving = sound_cast(path, swept);
    const auto sample = thwack::sweep_sample(segment, box, in.byte() * 5 - 5);
    EXPECT(!sample || (thin && is_sound(*sample)));

    const bool overlapping = thwack::overlaps(sphere, box);
    EXPECT(!(overlapping || thwack::in_grown_box(sphere, box)) || valid(sphere, box));
    EXPECT(!thwack::overlaps(box, swept.to) || valid(swept));
    EXPECT(std::isnan(thwack::closest_point(box, path.to).x) != valid(box, thwack::BasicSphere<T>{path.to, 0}));
    if (!valid(path, box)) return;

    EXPECT(thin.has_value() == (thwack::detail::cast_in_double(path.from, path.to, T{0}, box).t <= 1));
    EXPECT(thick.has_value() == (thwack::detail::cast_in_double(path.from, path.to, path.radius, box).t <= 1));
    thwack::detail::Record<T> record;
    record.set(thwack::detail::solid_from(box));
    EXPECT(thin.has_value() == thwack::detail::blocks(record, {path.from, path.to, 0}));
    EXPECT(!thin || thick);
    EXPECT(overlapping == (thick && thick->started_inside));
    EXPECT(!valid(swept) || overlapping == (moving && moving->started_inside));
}

/// More enemies than a block of the vector code holds, repeated from a few.
template <class T>
std::vector<thwack::BasicTarget<T>> read_crowd(ShapeReader<T>& in) {
    std::vector<thwack::BasicTarget<T>> crowd;
    const std::size_t kinds = 1 + in.byte() % 4U, count = in.byte() % 80U;
    for (std::size_t i = 0; i < count; ++i) {
        crowd.push_back(i >= kinds ? crowd[i - kinds]
                                   : thwack::BasicTarget<T>{0, in.flat(), in.size(), in.flat(), !in.flag(), false,
                                                            false, 1 - in.number()});
        crowd.back().id = i;
    }
    return crowd;
}

template <class T>
void fuzz_wedge(ShapeReader<T>& in) {
    const thwack::BasicWedge<T> wedge{in.flat(), in.size(), in.number(), in.number(), in.size()};
    const thwack::BasicSector<T> sector{wedge.pivot, wedge.blade_size, wedge.reach, wedge.start, wedge.sweep};
    const auto crowd = read_crowd(in);

    std::vector<std::uint64_t> found, expected;
    thwack::for_each_in_wedge(wedge, crowd, [&](const auto& enemy) { found.push_back(enemy.id); });
    for (const auto& enemy : crowd) {
        const thwack::BasicCircle<T> circle{enemy.position, enemy.radius};
        EXPECT(!thwack::overlaps(sector, circle) || valid(sector, circle));
        if (!enemy.alive || !thwack::in_wedge(wedge, circle)) continue;
        EXPECT(valid(wedge, circle));
        expected.push_back(enemy.id);
    }
    EXPECT(found == expected);
}

template <class T>
void fuzz_strike(ShapeReader<T>& in) {
    const thwack::BasicOrbitWeapon<T> weapon{in.size(),
                                             in.number(),
                                             in.size(),
                                             in.size(),
                                             in.size(),
                                             {{1, in.byte() % 67}},
                                             static_cast<thwack::Timing>(in.byte() % 3)};
    auto swing = thwack::fire(weapon, 1, in.number());
    const thwack::BasicTarget<T> ship{0, in.flat(), 0, in.flat()};
    const auto crowd = read_crowd(in);

    // A slow swing and a long tick rightly give hits without end, so each enemy dies of its third.
    const auto hits_on = [&](auto& striker, auto enemies) {
        std::vector<thwack::BasicBladeHit<T>> hits;
        std::vector<int> taken(enemies.size());
        const std::size_t count = thwack::strike(striker, ship, enemies, [&](const thwack::BasicBladeHit<T>& hit) {
            auto& enemy = *std::next(enemies.begin(), static_cast<std::ptrdiff_t>(hit.index));
            EXPECT(enemy.alive && valid(weapon, thwack::BasicCircle<T>{enemy.position, enemy.radius}));
            EXPECT(hit.time >= striker.previous_age && hit.time <= striker.age && is_unit(hit.direction));
            enemy.alive = ++taken[hit.index] < 3;
            hits.push_back(hit);
        });
        EXPECT(count == hits.size());
        return hits;
    };
    for (int tick = 0; tick < 3; ++tick) {
        thwack::advance(swing, in.size() / 8);
        auto twin = swing; // A list takes the plain way, and a vector the screened one.
        EXPECT(hits_on(swing, crowd) == hits_on(twin, std::list(crowd.begin(), crowd.end())));
    }
}

template <class T, class Path>
void compare_casts(const thwack::BasicBoxIndex<T>& index, const std::vector<thwack::BasicBox<T>>& boxes,
                   const Path& path) {
    std::vector<thwack::BasicIndexedHit<T>> found, expected;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        if (const auto hit = thwack::cast(path, boxes[i])) expected.push_back({*hit, i});
    }
    std::sort(expected.begin(), expected.end(),
              [](const auto& a, const auto& b) { return std::pair(a.t, a.index) < std::pair(b.t, b.index); });
    index.for_each_hit(path, [&](const auto& hit) { found.push_back(hit); });
    EXPECT(found == expected);
    EXPECT(test::is_first_hit(index.first_hit(path), expected));
    EXPECT(index.segment_clear(path) == (valid(path) && expected.empty()));
}

template <class T>
void compare_surroundings(const thwack::BasicBoxIndex<T>& index, const std::vector<thwack::BasicBox<T>>& boxes,
                          const thwack::BasicSphere<T>& sphere) {
    std::vector<std::size_t> found, expected;
    std::optional<std::pair<T, std::size_t>> nearest;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        if (!valid(sphere, boxes[i])) continue;
        if (thwack::overlaps(sphere, boxes[i])) expected.push_back(i);
        const T distance =
            thwack::detail::nearest_surface(thwack::detail::solid_from(boxes[i]), sphere.center).distance;
        if (distance <= sphere.radius && (!nearest || distance < nearest->first)) nearest = {distance, i};
    }
    index.for_each_overlap(sphere, [&](std::size_t i) { found.push_back(i); });
    EXPECT(found == expected);
    const auto answer = index.nearest(sphere.center, sphere.radius);
    EXPECT(answer ? nearest == std::pair(answer->distance, answer->index) : !nearest);
}

template <class T>
void fuzz_index(ShapeReader<T>& in) {
    const thwack::BasicSweptSphere<T> path{in.point(), in.point(), in.size()};
    thwack::BasicBoxIndex<T> index;
    std::vector<thwack::BasicBox<T>> boxes;
    for (int frame = 0; frame < 4; ++frame) {
        // A row of copies is added, and then a box is moved or removed.
        auto box = in.box();
        const auto stride = in.point();
        for (int i = in.byte() % 24; i > 0; --i, box.center += stride) boxes.push_back(box);
        if (!boxes.empty()) boxes[in.byte() % boxes.size()].center += in.point();
        if (!boxes.empty() && in.flag()) boxes.erase(boxes.begin());

        const auto invalid = std::count_if(boxes.begin(), boxes.end(), [](const auto& b) { return !valid(b); });
        EXPECT(index.update(boxes) == static_cast<std::size_t>(invalid));
        compare_casts(index, boxes, path);
        compare_casts(index, boxes, thwack::BasicSegment<T>{path.from, path.to});
        compare_surroundings(index, boxes, {path.from, path.radius});
    }
}

template <class T>
void compare_rams(const thwack::BasicRockIndex<T>& index, const std::vector<thwack::BasicRock<T>>& rocks,
                  const thwack::BasicRockRules<T>& rules, const thwack::BasicShip<T>& ship, T dt) {
    const auto first_ram = [&](const thwack::BasicRockIndex<T>& among) {
        std::optional<thwack::BasicRamHit<T>> first;
        thwack::ram(among, std::array{ship}, dt, [&](const thwack::BasicRamHit<T>& hit) { first = hit; });
        EXPECT(!first || (valid(rules, thwack::BasicSphere<T>{ship.position, ship.radius}) && is_sound(*first)));
        return first;
    };
    std::optional<thwack::BasicRamHit<T>> expected;
    for (std::size_t i = 0; i < rocks.size(); ++i) {
        thwack::BasicRockIndex<T> alone{rules};
        alone.update(std::array{rocks[i]});
        if (const auto hit = first_ram(alone); hit && (!expected || hit->t < expected->t)) {
            expected = hit;
            expected->rock = i;
        }
    }
    EXPECT(first_ram(index) == expected);
}

template <class T>
void fuzz_rocks(ShapeReader<T>& in) {
    const thwack::BasicRockRules<T> rules{
        {in.size() / 8, in.size() / 8}, in.number(), in.number(), in.byte(), in.flag(), in.flag()};
    const T dt = in.size();
    const thwack::BasicProjectile<T> shot{in.point(), in.point()};
    const thwack::BasicShip<T> ship{in.point(), in.size(), in.point()};
    std::vector<thwack::BasicRock<T>> rocks(1 + in.byte() % 4U);
    for (auto& rock : rocks) {
        rock = {in.point(), in.orientation(), {in.size(), in.sizes(), in.size(), in.sizes()}, in.point(), in.point()};
    }
    thwack::BasicRockIndex<T> index{rules};
    index.update(rocks);
    compare_rams(index, rocks, rules, ship, dt);

    for (int bullet = 0; bullet < 3; ++bullet) {
        std::optional<thwack::BasicBulletHit<T>> found, expected;
        for (std::size_t i = 0; i < rocks.size(); ++i) {
            if (const auto hit = thwack::bullet_hit(shot, rocks[i], rules, dt);
                hit && (!expected || hit->t < expected->t)) {
                expected = hit;
                expected->rock = i;
            }
        }
        thwack::shoot(index, std::array{shot}, dt, [&](const thwack::BasicBulletHit<T>& hit) { found = hit; });
        EXPECT(found == expected);
        if (!found) break;
        EXPECT(is_sound(*found) && is_unit(found->direction));
        if (found->asteroid.half_extents == thwack::Vec3<T>(0)) break; // A point's normal is anyone's choice.
        rocks[found->rock].asteroid = found->asteroid;
        rocks[found->rock].alive = !found->destroyed;
    }
}

/// A row of paths, of which a few are quite different. Some rows are longer than a batch.
template <class T>
std::vector<thwack::BasicSweptSphere<T>> read_volley(ShapeReader<T>& in) {
    thwack::BasicSweptSphere<T> path{in.point(), in.point(), in.flag() ? in.size() : 0};
    const thwack::Vec3<T> from_stride = in.point() / T{16}, to_stride = in.flag() ? in.point() : from_stride;
    std::vector<thwack::BasicSweptSphere<T>> paths(in.byte() == 255 ? 260 : 11);
    for (auto& each : paths) {
        each = path;
        path = {path.from + from_stride, path.to + to_stride, path.radius};
    }
    for (int i = in.byte() % 3; i > 0; --i) {
        path = {in.point(), in.point(), in.size()};
        paths[in.byte() % paths.size()] = path;
    }
    return paths;
}

template <class T>
void compare_batches(const thwack::BasicBoxIndex<T>& index, const std::vector<thwack::BasicSweptSphere<T>>& paths) {
    std::vector<std::optional<thwack::BasicIndexedHit<T>>> hits(paths.size());
    std::vector<bool> blocked(paths.size());
    index.for_each_first_hit(paths, [&](std::size_t number, const auto& hit) { hits[number] = hit; });
    index.for_each_blocked(paths, [&](std::size_t number) { blocked[number] = true; });
    for (std::size_t i = 0; i < paths.size(); ++i) {
        EXPECT(hits[i] == index.first_hit(paths[i]));
        EXPECT(blocked[i] != index.segment_clear(paths[i]));
    }
}

template <class T>
void fuzz_batches(ShapeReader<T>& in) {
    const thwack::BasicRockRules<T> rules{{T{0.25}, T{0.5}}, 4, 1, in.flag() ? 4 : 0, false, in.flag()};
    const auto paths = read_volley(in);
    thwack::BasicRockIndex<T> index{rules};
    std::vector<thwack::BasicRock<T>> rocks;
    for (int frame = 0; frame < 2; ++frame) {
        // A long row and then a short one can fill the grid and the tree together.
        thwack::BasicRock<T> rock{in.point(), in.orientation(), thwack::make_asteroid<T>(1, in.sizes())};
        const auto stride = in.point();
        if (in.flag()) rock.velocity = in.point();
        if (in.byte() % 8 == 7) rock.spin = in.point();
        for (int i = in.byte() % 40; i > 0; --i, rock.position += stride) rocks.push_back(rock);
        index.update(rocks);
        compare_batches(index.boxes(), paths);

        const T dt = in.size() / 16;
        std::vector<thwack::BasicBulletHit<T>> together, one_by_one;
        auto twin = index;
        thwack::shoot(index, paths, dt, [&](const auto& hit) { together.push_back(hit); });
        for (std::size_t i = 0; i < paths.size(); ++i) {
            thwack::shoot(twin, std::array{paths[i]}, dt, [&](const auto& hit) {
                one_by_one.push_back(hit);
                one_by_one.back().bullet = i;
            });
        }
        EXPECT(together == one_by_one);
    }
}

template <class T>
void fuzz(std::size_t job, std::span<const std::uint8_t> bytes) {
    constexpr std::array jobs{fuzz_pairs<T>, fuzz_wedge<T>, fuzz_strike<T>,
                              fuzz_index<T>, fuzz_rocks<T>, fuzz_batches<T>};
    ShapeReader<T> in(bytes);
    jobs[job % jobs.size()](in);
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) return 0;
    (data[0] % 2 == 0 ? fuzz<float> : fuzz<double>)(data[0] / 2U, {data + 1, size - 1});
    return 0;
}
