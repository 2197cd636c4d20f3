// The broad phase alone, on spheres and discs, beside a loop over them all.
#include "thwack/broadphase/batch_search.hpp"
#include "thwack/broadphase/commit.hpp"
#include "thwack/broadphase/search.hpp"

#include "support/test.hpp"

#include <algorithm>
#include <cfenv>
#include <initializer_list>
#include <vector>

namespace broadphase {

using namespace thwack::detail;
using thwack::Vec3;

template <class T>
struct Path {
    Vec3<T> from, to;
    T radius;
};

/// Balls at any scale and offset, in a world of any outline, with a few that are huge, slender or far away.
template <int N, class T>
class World {
public:
    std::vector<Bounds> balls;

    explicit World(std::uint64_t seed) : dice_(seed) {
        unit_ = pick({1, 1, 1, 0x1p-20, 0x1p-70, 0x1p17, 0x1p40, 0x1p100});
        offset_ = pick({0, 0, -1e3, 1e6, -3e7});
        extent_ = {pick({0, 30, 300, 300, 3000, 1e5}), pick({1, 30, 300, 3000}), N == 3 ? pick({0, 30, 300}) : 0};
        odd_ = pick({0, 0.02, 0.2});
        whole_ = dice_.one_in(4);
        const double size = pick({0, 1, 4, 4});
        balls.resize(static_cast<std::size_t>(pick({0, 1, 2, 7, 65, 300, 600})));
        for (Bounds& ball : balls) {
            const double radius = narrowed((is_odd() ? pick({0, 20, 300, 1e9, 1e60}) : size) * unit_);
            ball = {Vec3d(point()), Vec3d(radius), radius, is_odd() ? 0 : radius};
        }
    }

    void stir() {
        for (Bounds& ball : balls) {
            if (dice_.one_in(10)) ball.center = Vec3d(point());
        }
        if (!balls.empty())
            std::rotate(balls.begin(), balls.begin() + static_cast<std::ptrdiff_t>(dice_.below(balls.size())),
                        balls.end());
    }

    Path<T> path() {
        const Vec3<T> from = point();
        const Vec3d step = dice_.in_cube(pick({0, 0.1, 3, 30}) * unit_) * Vec3d(1, 1, N - 2);
        const Vec3<T> to = dice_.one_in(4) ? point() : Vec3<T>(clamped_to(Vec3d(largest<double>), Vec3d(from) + step));
        return {from, to, static_cast<T>(narrowed(pick({0, 0, 0, 1, 4, 50, is_odd() ? 1e60 : 0}) * unit_))};
    }

    /// Whether a path surely touches a ball within a fraction of its length.
    static bool touches(const Path<T>& path, const Bounds& ball, double fraction = 1) {
        const Vec3d offset = ball.center - Vec3d(path.from), travel = Vec3d(path.to) - Vec3d(path.from);
        const double squared = length_squared(travel);
        const double t = squared > 0 ? std::clamp(thwack::detail::dot(offset, travel) / squared, 0.0, fraction) : 0;
        const double rounding = thwack::detail::length(offset) * (t > 0 ? 1e-14 : 0);
        return thwack::detail::length(offset - travel * t) + rounding <= ball.radius + static_cast<double>(path.radius);
    }

    void update(BroadPhase<T>& phase) const {
        const auto bounds_of = [this](std::uint32_t proxy) { return balls[proxy]; };
        if constexpr (N == 2) {
            phase.plane.reserve(balls.size());
            phase.plane.disc_count = 0;
            for (std::uint32_t i = 0; i < balls.size(); ++i) phase.plane.add(i, balls[i], phase.origin);
            Commit<T>(phase, bounds_of).plane();
        } else {
            phase.reserve(balls.size());
            for (std::uint32_t i = 0; i < balls.size(); ++i) {
                if (!phase.still_covers(phase.expected_proxy(i), balls[i]) && !find_shifted(phase, i, balls[i]))
                    phase.mark_moved(i, true);
            }
            Commit<T>(phase, bounds_of).space(balls.size());
        }
    }

private:
    double pick(std::initializer_list<double> values) { return values.begin()[dice_.below(values.size())]; }
    bool is_odd() { return dice_.between(0, 1) < odd_; }
    static double narrowed(double value) {
        return static_cast<double>(static_cast<T>(smaller(value, largest<double>)));
    }

    Vec3<T> point() {
        Vec3d at = dice_.in_cube(1) * extent_;
        if (whole_) at = {std::floor(at.x), std::floor(at.y), std::floor(at.z)}; // So that many touch exactly.
        at =
            is_odd() && dice_.one_in(4) ? dice_.in_cube(pick({1e7 * unit_, 1e18, 1e20, 1e40})) : (at + offset_) * unit_;
        return Vec3<T>(clamped_to(Vec3d(largest<double>), at) * Vec3d(1, 1, N - 2));
    }

    test::Dice dice_;
    double unit_ = 1, offset_ = 0, odd_ = 0;
    Vec3d extent_{};
    bool whole_ = false;
};

/// How many times each proxy is offered, when the first offer lowers the path's limit to `fraction`.
template <int N, Order LeafOrder, class T>
std::vector<int> offers(const BroadPhase<T>& phase, std::size_t count, const Path<T>& path, double fraction) {
    std::vector<int> times(count);
    const auto visit = [&](std::uint32_t proxy, SearchLimits& limits) {
        ++times.at(proxy);
        limits.max_fraction = fraction;
    };
    search<N>(phase, path.from, path.to, path.radius, LeafOrder, visit);
    return times;
}

template <int N, class T>
void check_searches(std::uint64_t seed, std::size_t& touched) {
    World<N, T> world(seed);
    const std::size_t count = world.balls.size();
    BroadPhase<T> phase;
    for (int frame = 0; frame < 3; ++frame, world.stir()) {
        CAPTURE(seed, frame);
        std::feclearexcept(FE_ALL_EXCEPT);
        world.update(phase);
        std::vector<Path<T>> paths(20);
        std::array<float, batch_size> max_fraction{};
        Batch batch{.count = paths.size(), .paths = {}, .max_fraction = max_fraction.data(), .given_up = {}};
        for (std::size_t i = 0; i < paths.size(); ++i) {
            paths[i] = world.path();
            const auto measured = [&](const Vec3<T>& point) {
                return Vec3<float>(clamped_to(Vec3d(largest<double>), Vec3d(point) - phase.origin));
            };
            batch.paths[i] = BatchPath<float>::of(measured(paths[i].from), measured(paths[i].to),
                                                  static_cast<float>(paths[i].radius));
        }
        std::vector<std::vector<bool>> paired(paths.size(), std::vector<bool>(count));
        search_batch<N>(phase, batch, false, [&](PairList& list, bool /*searching*/) {
            for (std::size_t i = 0; i < list.count; ++i)
                paired.at(path_in(list.pairs[i])).at(id_in(list.pairs[i])) = true;
            list.count = 0;
        });

        std::size_t lost = 0, repeated = 0;
        for (std::size_t i = 0; i < paths.size(); ++i) {
            const auto all = offers<N, Order::any>(phase, count, paths[i], 1);
            const auto early = offers<N, Order::nearest_first>(phase, count, paths[i], 0.3);
            for (std::size_t proxy = 0; proxy < count; ++proxy) {
                repeated += N == 2 && all[proxy] > 1 ? 1U : 0U;
                if (!world.touches(paths[i], world.balls[proxy])) continue;
                ++touched;
                const bool in_batch = paired[i][proxy] || batch.given_up.has(i);
                const bool in_time = early[proxy] > 0 || !world.touches(paths[i], world.balls[proxy], 0.3);
                lost += all[proxy] > 0 && in_batch && in_time ? 0U : 1U;
            }
        }
        const int raised = std::fetestexcept(FE_OVERFLOW | FE_INVALID | FE_DIVBYZERO);
        CHECK(raised == 0);
        CHECK(lost == 0);
        CHECK(repeated == 0);
    }
}

TEMPLATE_TEST_CASE("a search loses no proxy, and raises no trap, at any scale", "[broadphase][property]", float,
                   double) {
    std::size_t in_plane = 0, in_space = 0;
    for (std::uint64_t seed = 0; seed < test::trials(150, 5000); ++seed) {
        check_searches<2, TestType>(seed, in_plane);
        check_searches<3, TestType>(seed, in_space);
    }
    CHECK(in_plane > 10'000);
    CHECK(in_space > 10'000);
}

TEMPLATE_TEST_CASE("the plane's grid finds each two of its discs that touch, once", "[broadphase][property]", float,
                   double) {
    std::size_t touched = 0;
    for (std::uint64_t seed = 0; seed < test::trials(100, 5000); ++seed) {
        const World<2, TestType> world(seed);
        const std::size_t count = world.balls.size();
        BroadPhase<TestType> phase;
        world.update(phase);
        std::vector<int> times(count * count);
        search_neighbours(phase.plane, [&](PairList& list, const std::uint32_t* own) {
            for (std::size_t i = 0, found = std::exchange(list.count, 0); i < found; ++i) {
                const std::uint32_t a = own[path_in(list.pairs[i])], b = id_in(list.pairs[i]);
                ++times.at(smaller(a, b) * count + larger(a, b));
            }
        });
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < phase.plane.count; ++i) {
            for (std::size_t k = 0; k <= i; ++k) {
                const auto [a, b] = std::minmax(phase.plane.proxies[i], phase.plane.proxies[k]);
                const Bounds &first = world.balls[a], &second = world.balls[b];
                const bool touch =
                    a != b && thwack::detail::length(first.center - second.center) <= first.radius + second.radius;
                touched += touch ? 1U : 0U;
                wrong += times[a * count + b] < (touch ? 1 : 0) || times[a * count + b] > (a != b ? 1 : 0) ? 1U : 0U;
            }
        }
        CAPTURE(seed);
        CHECK(wrong == 0);
    }
    CHECK(touched > 10'000);
}

} // namespace broadphase
