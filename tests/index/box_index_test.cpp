#include "thwack/index/shape_index.hpp"

#include "support/boxes.hpp"
#include "support/landscape.hpp"
#include "support/test.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <list>
#include <numeric>
#include <vector>

using namespace thwack;

namespace {

using Indices = std::vector<std::size_t>;

template <class T>
BasicBox<T> unit_box_at(double x) {
    return {{x, 0, 0}, {1, 1, 1}};
}

/// The oracle: every living box in turn, through the pair queries.
template <class T, class Path>
std::vector<BasicIndexedHit<T>> hits_by_brute_force(const std::vector<test::Crate<T>>& crates, const Path& path) {
    std::vector<BasicIndexedHit<T>> hits;
    for (std::size_t i = 0; i < crates.size(); ++i) {
        if (const auto hit = cast(path, crates[i].box()); hit && crates[i].alive)
            hits.push_back({*hit, i, crates[i].id});
    }
    std::sort(hits.begin(), hits.end(),
              [](auto& a, auto& b) { return std::pair(a.t, a.index) < std::pair(b.t, b.index); });
    return hits;
}

/// However long the path, a seam may delay the first hit by only a sliver of the earliest box.
template <class T, class Path>
bool is_first(const std::optional<BasicIndexedHit<T>>& first, const std::vector<BasicIndexedHit<T>>& hits,
              const std::vector<test::Crate<T>>& crates, const Path& path) {
    if (!test::is_first_hit(first, hits)) return false;
    const double length = glm::length(glm::dvec3(path.to) - glm::dvec3(path.from));
    return !first || static_cast<double>(first->t - hits[0].t) * length <=
                         0x1p-8 * glm::length(glm::dvec3(crates[hits[0].index].half_extents));
}

template <class T, class Path>
std::size_t compare_casts(const BasicBoxIndex<T>& index, const std::vector<test::Crate<T>>& crates, const Path& path) {
    const auto expected = hits_by_brute_force(crates, path);
    std::vector<BasicIndexedHit<T>> found;
    index.for_each_hit(path, [&](const auto& hit) { found.push_back(hit); });
    REQUIRE((found == expected));
    REQUIRE(is_first(index.first_hit(path), expected, crates, path));

    const auto odd = [](std::size_t i) { return i % 2 == 1; };
    std::erase_if(found, [&](const auto& hit) { return !odd(hit.index); });
    REQUIRE(is_first(index.first_hit(path, odd), found, crates, path));
    if constexpr (std::same_as<Path, BasicSegment<T>>) {
        REQUIRE(index.segment_clear(path) == expected.empty());
        REQUIRE(index.segment_clear(path, odd) == found.empty());
    }
    return expected.size();
}

template <class T>
void compare_spheres(const BasicBoxIndex<T>& index, const std::vector<test::Crate<T>>& crates,
                     const BasicSphere<T>& sphere) {
    Indices expected;
    std::optional<std::pair<T, std::size_t>> closest;
    for (std::size_t i = 0; i < crates.size(); ++i) {
        if (!crates[i].alive || why_invalid(crates[i].box())) continue;
        if (overlaps(sphere, crates[i].box())) expected.push_back(i);
        const std::pair rank{detail::nearest_surface(detail::solid_from(crates[i].box()), sphere.center).distance, i};
        if (!closest || rank < *closest) closest = rank;
    }
    Indices found;
    index.for_each_overlap(sphere, [&](std::size_t i) { found.push_back(i); });
    REQUIRE(found == expected);

    const auto nearest = index.nearest(sphere.center);
    REQUIRE(((nearest ? std::optional(std::pair{nearest->distance, nearest->index}) : std::nullopt) == closest));
    REQUIRE(index.nearest(sphere.center, sphere.radius).has_value() == (closest && closest->first <= sphere.radius));
}

template <class T>
std::vector<test::Crate<T>> crates_of(const std::vector<BasicRock<T>>& rocks) {
    std::vector<test::Crate<T>> crates;
    crates.reserve(rocks.size());
    for (const auto& rock : rocks) {
        crates.push_back({rock.position, rock.asteroid.half_extents, rock.orientation, rock.id, rock.alive});
    }
    return crates;
}

template <class T>
std::size_t compare_all(const BasicBoxIndex<T>& index, const std::vector<test::Crate<T>>& crates,
                        const test::Path<T>& path) {
    compare_spheres(index, crates, {path.from, path.radius});
    return compare_casts(index, crates, BasicSegment<T>{path.from, path.to}) +
           compare_casts(index, crates, BasicSweptSphere<T>{path.from, path.to, path.radius});
}

} // namespace

TEMPLATE_TEST_CASE("the index matches brute force through every kind of change", "[index][property]", float, double) {
    using T = TestType;
    std::size_t hits = 0;
    for (std::uint64_t seed = 0; seed < test::trials(12, 3000); ++seed) {
        test::CrateWorld<T> world(seed);
        BasicBoxIndex<T> index;
        for (int frame = 0; frame < 20; ++frame, world.stir()) {
            CAPTURE(seed, frame);
            const auto spoiled = std::count_if(world.crates.begin(), world.crates.end(), [](const auto& crate) {
                return crate.alive && why_invalid(crate.box());
            });
            REQUIRE(index.update(world.crates) == static_cast<std::size_t>(spoiled));
            REQUIRE(index.size() == world.crates.size());
            for (std::size_t query = 0; query < test::trials(3, 10); ++query) {
                const auto path = world.path();
                hits += compare_casts(index, world.crates, BasicSegment<T>{path.from, path.to});
                compare_casts(index, world.crates, path);
                compare_spheres(index, world.crates, {path.to, path.radius});
            }
        }
    }
    CHECK(hits > 300);
}

TEMPLATE_TEST_CASE("the first hit is the nearest box, not the first in the list", "[index]", float, double) {
    using T = TestType;
    BasicBoxIndex<T> index;
    index.update(std::vector{unit_box_at<T>(8), unit_box_at<T>(4), unit_box_at<T>(4)});
    const Vec3<T> from(0, 0, 0);
    const Vec3<T> to(20, 0, 0);

    const auto hit = index.first_hit({from, to});
    REQUIRE(hit);
    CHECK(hit->index == 1);
    CHECK(hit->t == about(0.15));
    CHECK(index.first_hit({from, to, 1}).value().t == about(0.1));
    CHECK(index.first_hit({{0, 0, 0}, {20, 0, 0}}, [](std::size_t i) { return i == 0; }).value().t == about(0.35));
    CHECK(index.first_hit({.from = from, .to = to, .radius = 2}).value().t == about(0.05));

    Indices order;
    CHECK(index.for_each_hit({from, to}, [&](const auto& each) { order.push_back(each.index); }) == 3);
    CHECK(order == Indices{1, 2, 0});
}

TEMPLATE_TEST_CASE("a ray of any length stops at a crate that stands before a wall", "[index]", float, double) {
    using T = TestType;
    BasicBoxIndex<T> index;
    index.update(std::vector<BasicBox<T>>{{{105, 0, 0}, {1, 500, 500}},
                                          {{100, 0, 0}, {1, 1, 1}, detail::make_quat<T>(0, 0, 1, 3)}});
    for (const double reach : {2e2, 1e4, 1e6, 1e9, 1e30})
        CHECK(index.first_hit({{0, 0, 0}, {reach, 0, 0}})->index == 1);
}

TEMPLATE_TEST_CASE("nearest gives a distance, a point and a way out", "[index]", float, double) {
    using T = TestType;
    BasicBoxIndex<T> index;
    index.update(std::vector{unit_box_at<T>(100), unit_box_at<T>(0)});
    const auto nearest = index.nearest({4, 5, 0}, 5);
    REQUIRE(nearest);
    CHECK(nearest->index == 1);
    CHECK(nearest->distance == about(5));
    CHECK(close_to(nearest->point, {1, 1, 0}));
    CHECK(close_to(nearest->normal, {0.6, 0.8, 0}));
    CHECK_FALSE(index.nearest({4, 5, 0}, 4));
    CHECK(index.nearest({0, 0, 0}).value().distance == 0);
    CHECK(index.nearest({0, 0, 0}, 1000, [](std::size_t i) { return i == 0; }).value().distance == about(99));
    CHECK_FALSE(index.nearest({0, 0, 0}, 1000, [](std::size_t) { return false; }));
}

TEMPLATE_TEST_CASE("skipped elements keep their places in the numbering", "[index]", float, double) {
    using T = TestType;
    const test::Crate<T> dead{{2, 0, 0}, {1, 1, 1}, {}, 7, false};
    const test::Crate<T> spoiled{{3, 0, 0}, {1, -1, 1}, {}, 8, true};
    const test::Crate<T> sound{{9, 0, 0}, {1, 1, 1}, {}, 9, true};
    BasicBoxIndex<T> index;
    CHECK(index.update(std::list<const test::Crate<T>*>{nullptr, &dead, &spoiled, &sound, nullptr}) == 1);
    CHECK(index.size() == 5);
    const auto hit = index.first_hit({{0, 0, 0}, {20, 0, 0}});
    REQUIRE(hit);
    CHECK((hit->index == 3 && hit->id == 9 && index.id(3) == 9 && index.box(3) == sound.box()));
    for (const std::size_t i : Indices{0, 1, 2, 4, 99}) {
        CHECK((!index.contains(i) && index.id(i) == no_id && index.box(i) == BasicBox<T>{}));
    }
}

TEMPLATE_TEST_CASE("an empty index and an invalid query hit nothing", "[index]", float, double) {
    using T = TestType;
    BasicBoxIndex<T> index;
    CHECK_FALSE(index.first_hit({{0, 0, 0}, {0, 0, 0}}));
    CHECK_FALSE(index.nearest({0, 0, 0}));

    index.update(std::vector{unit_box_at<T>(0)});
    for (const T bad : {test::nan<T>, test::infinity<T>}) {
        CHECK_FALSE(index.first_hit({{0, 0, 0}, {bad, 0, 0}}));
        CHECK_FALSE(index.first_hit({{0, 0, 0}, {1, 0, 0}, bad}));
        CHECK_FALSE(index.nearest({0, 0, 0}, bad));
        CHECK_FALSE(index.segment_clear({{5, 5, 5}, {bad, 5, 5}}));
        CHECK(index.for_each_hit({{0, 0, 0}, {bad, 0, 0}}, [](const auto&) {}) == 0);
        CHECK(index.for_each_overlap({{0, 0, 0}, -bad}, [](std::size_t) {}) == 0);
    }
    index.update(std::vector<BasicBox<T>>{});
    CHECK(index.segment_clear({{-5, 0, 0}, {5, 0, 0}}));
}

TEMPLATE_TEST_CASE("a box of any size that turns invalid in any field is skipped", "[index]", float, double) {
    using T = TestType;
    for (const T size : {T{0}, static_cast<T>(1e-20), T{1}}) {
        for (const T poison : {test::nan<T>, -test::nan<T>, test::infinity<T>, -test::infinity<T>}) {
            for (int field = 0; field < 10; ++field) {
                CAPTURE(size, poison, field);
                std::vector<BasicBox<T>> boxes{{{0, 0, 0}, Vec3<T>(size)}};
                BasicBoxIndex<T> index;
                REQUIRE(index.update(boxes) == 0);
                auto& [center, half, turn] = boxes[0];
                (field < 3 ? center[field] : field < 6 ? half[field - 3] : turn[field - 6]) = poison;
                CHECK(index.update(boxes) == 1);
                CHECK_FALSE(index.first_hit({{-5, 0, 0}, {5, 0, 0}}));
            }
        }
    }
}

TEMPLATE_TEST_CASE("one far-off or huge box leaves the others' answers right", "[index]", float, double) {
    using T = TestType;
    std::vector<BasicBox<T>> boxes{unit_box_at<T>(-1e24), {{0, -1e9, 0}, {5e8, 5e8, 5e8}}};
    for (int i = 0; i < 1000; ++i) boxes.push_back(unit_box_at<T>(4 * i));
    BasicBoxIndex<T> index;
    CHECK(index.update(boxes) == 0);
    CHECK(index.first_hit({{400, 5, 0}, {400, -5, 0}}).value().index == 102);
    CHECK(index.first_hit({{2, 0, 0}, {2, -1e9, 0}}).value().t == about(0.5));
    CHECK(index.first_hit({{-1e24, 5, 0}, {-1e24, -5, 0}}).value().t == about(0.4));
}

TEMPLATE_TEST_CASE("more hits than one window holds still come once each, in order", "[index]", float, double) {
    using T = TestType;
    // A window holds 2,048 hits at most. The ties alone overflow it, and so do the rest.
    constexpr int ties = 2148;
    std::vector<BasicBox<T>> boxes(ties, unit_box_at<T>(5));
    for (int i = ties; i < 2 * ties; ++i) boxes.push_back(unit_box_at<T>(4 * i));
    BasicBoxIndex<T> index;
    index.update(boxes);
    Indices all(boxes.size());
    std::iota(all.begin(), all.end(), std::size_t{0});

    Indices hit;
    index.for_each_hit({{0, 0, 0}, {50'000, 0, 0}}, [&](const auto& each) { hit.push_back(each.index); });
    CHECK(hit == all);
    Indices touched;
    CHECK(index.for_each_overlap({{0, 0, 0}, 50'000}, [&](std::size_t i) { touched.push_back(i); }) == all.size());
    CHECK(touched == all);
}

TEMPLATE_TEST_CASE("a box that a callback's update removes or moves away is not reported", "[index]", float, double) {
    using T = TestType;
    const std::vector before{unit_box_at<T>(2), unit_box_at<T>(4), unit_box_at<T>(6), unit_box_at<T>(8)};
    const std::vector after{unit_box_at<T>(2), unit_box_at<T>(400), unit_box_at<T>(6)};
    BasicBoxIndex<T> index;
    Indices seen;
    auto thin_out = [&](std::size_t i) {
        seen.push_back(i);
        index.update(after);
    };
    index.update(before);
    CHECK(index.for_each_hit({{0, 0, 0}, {20, 0, 0}}, [&](const auto& hit) { thin_out(hit.index); }) == 2);
    index.update(before);
    CHECK(index.for_each_overlap({{0, 0, 0}, 20}, thin_out) == 2);
    CHECK(seen == Indices{0, 2, 0, 2});
}

TEST_CASE("a limit of exactly the nearest distance finds that box, however far off", "[index][property]") {
    for (std::uint64_t seed = 0; seed < test::trials(200, 20'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        BoxIndex index;
        index.update(std::vector<Box>{{{0, 0, 0}, dice.in_cube<float>(0.5) + 1.0F}});
        const glm::vec3 point = dice.direction<float>() * dice.scale<float>(1e7, 1e9);
        REQUIRE(index.nearest(point, index.nearest(point).value().distance));
    }
}

TEMPLATE_TEST_CASE("paths through the corners of cells miss nothing", "[index][property]", float, double) {
    using T = TestType;
    for (std::uint64_t seed = 0; seed < test::trials(30, 20'000); ++seed) {
        CAPTURE(seed);
        test::Dice dice(seed);
        const auto whole = [&](std::size_t limit) { return static_cast<T>(dice.below(limit)); };
        // Boxes on a diagonal, and paths along diagonals, make the walk cross two or three faces at once.
        const T first = whole(30);
        const T gap = 1 + whole(30);
        std::vector<test::Crate<T>> crates(8);
        for (std::size_t i = 0; i < crates.size(); ++i) {
            crates[i] = {Vec3<T>(first + gap * static_cast<T>(i)), {whole(24), whole(24), whole(24)}, {}, i, true};
        }
        BasicBoxIndex<T> index;
        index.update(crates);
        for (int query = 0; query < 10; ++query) {
            const Vec3<T> to(whole(100));
            const Vec3<T> from = to + Vec3<T>{whole(3) - 1, whole(3) - 1, whole(3) - 1} * whole(1000);
            compare_casts(index, crates, BasicSweptSphere<T>{from, to, whole(30)});
            compare_casts(index, crates, BasicSegment<T>{to, from});
        }
    }
}

TEMPLATE_TEST_CASE("a path that runs along a face of a cell misses nothing", "[index]", float, double) {
    using T = TestType;
    // A lone box's cell is as wide as its half diagonal, here 13, with the origin in the middle of one.
    const std::vector<test::Crate<T>> crates{{{-6, 0, 0}, {3, 4, 12}, {}, 1, true}};
    BasicBoxIndex<T> index;
    index.update(crates);
    for (const double past : {-1e-4, -1e-5, 0.0, 1e-5, 1e-4}) {
        for (const double lean : {-1e-5, -1e-6, 1e-6, 1e-5}) {
            for (const double start : {1.0, 6.0, 6.4, 30.0}) {
                CAPTURE(past, lean, start);
                const Vec3<T> from(-6.5 - past, start, 13.5), to(-6.5 - past + lean, 3, 11), radius(2, 0, 0);
                CHECK(compare_casts(index, crates, BasicSegment<T>{from, to}) == 1);
                CHECK(compare_casts(index, crates, BasicSweptSphere<T>{from + radius, to + radius, radius.x}) == 1);
            }
        }
    }
}

TEMPLATE_TEST_CASE("an index stays right through a long life of changes, copies and moves", "[index][property]", float,
                   double) {
    using T = TestType;
    std::size_t hits = 0;
    for (std::uint64_t seed = 0; seed < test::trials(5, 300); ++seed) {
        test::Landscape<T> land(seed, test::trials(150, 400));
        BasicBoxIndex<T> index, spare;
        for (std::size_t frame = 0; frame < test::trials(40, 150); ++frame, land.stir()) {
            CAPTURE(seed, frame);
            const auto crates = crates_of(land.rocks);
            index.update(crates);
            if (frame % 16 == 5) index = BasicBoxIndex<T>(index);
            if (frame % 16 == 10) spare = index;
            if (frame % 16 == 10) std::swap(index, spare);
            if (frame % 16 == 15) spare = std::move(index);
            if (frame % 16 == 15) index.update(crates); // NOLINT(bugprone-use-after-move): an update revives it
            // The long paths start far outside, are thick, and cross the void between clusters.
            hits += compare_all(index, crates, land.path(frame % 2 == 0 ? 30 : land.dice.scale(100, 1e8)));
        }
    }
    CHECK(hits > 200);
}

TEMPLATE_TEST_CASE("beams that nest, coincide or spread without bound are all found", "[index]", float, double) {
    using T = TestType;
    // Each beam outweighs all before it, which makes a tree as deep as it may be, whether built or grown.
    for (const double growth : {1.0, 1.25}) {
        for (const double spread : {0.0, 1.0}) {
            std::vector<test::Crate<T>> crates(300);
            BasicBoxIndex<T> grown, built;
            for (std::size_t i = 0; i < crates.size(); ++i) {
                const double size = 1e-11 * std::pow(growth, static_cast<double>(i));
                crates[i] = {{spread * size, 0, 0}, {size / 20, size, size / 20}, {}, i, true};
                grown.update(crates);
            }
            built.update(crates);
            for (std::size_t i = 0; i < crates.size(); i += 23) {
                CAPTURE(growth, spread, i);
                const test::Path<T> path{crates[i].position + crates[i].half_extents * T{2}, crates[i].position};
                CHECK((compare_all(grown, crates, path) > 0 && compare_all(built, crates, path) > 0));
            }
        }
    }
}

TEMPLATE_TEST_CASE("thousands of results come in order, from any number of elements", "[index][property]", float,
                   double) {
    using T = TestType;
    for (std::uint64_t seed = 0; seed < test::trials(1, 10); ++seed) {
        CAPTURE(seed);
        test::Landscape<T> land(seed, test::trials(6000, 2 * detail::IndexSet::capacity + 1000));
        auto crates = crates_of(land.rocks);
        for (std::size_t i = 1; i < crates.size(); i += 3) crates[i] = crates[land.dice.below(i)]; // Ties.
        BasicBoxIndex<T> index;
        index.update(crates);
        std::size_t most = 0;
        for (const double share : {0.02, 0.2, 0.9}) {
            // From one rock through another, with a radius that is a share of the way between them.
            const Vec3<T> from = crates[0].position, to = crates[land.dice.below(crates.size())].position;
            const T radius = static_cast<T>(share * detail::length(Vec3<double>(to - from)));
            most = std::max(most, compare_all(index, crates, {from + (from - to), to + (to - from), radius}));
        }
        CHECK(most > 3000);
    }
}
