// `shoot` through several sets of targets: worked values, a plain oracle, and piles.
#include "thwack/asteroid.hpp"
#include "thwack/combat.hpp"

#include "support/test.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

namespace against_test {

using namespace thwack;
using Indices = std::vector<std::size_t>;

template <class T>
struct Fighter {
    Vec3<T> position;
    T radius;
    Vec3<T> velocity{0, 0, 0};
    int id = -1;
    bool alive = true;
};

template <class T>
struct Fleet {
    std::vector<Fighter<T>> ships;
    BasicShapeIndex<T> index;

    explicit Fleet(std::vector<Fighter<T>> placed) : ships(std::move(placed)) { index.update(ships); }
};

TEMPLATE_TEST_CASE("every well-led shot hits a fast ship", "[shoot]", float, double) {
    using T = TestType;
    const T dt = T{1} / 60;
    test::Dice dice(1);
    for (int i = 0; i < 200; ++i) {
        // Both pass through the origin, this long before the tick's end.
        const T since = dice.between<T>(0, 1) * dt;
        const Vec3<T> ship = dice.direction<T>() * T{900}, shot = dice.direction<T>() * T{1800};
        Fleet<T> fleet({{ship * since, 3, ship}});
        REQUIRE(shoot(fleet.index, std::array{Fighter<T>{shot * since, 0, shot}}, dt, [](const auto&) {}) == 1);
    }
}

TEMPLATE_TEST_CASE("entity 0 does not shoot itself, and what has no id is nobody's shooter", "[shoot]", float, double) {
    using T = TestType;
    Fleet<T> fleet({{.position = {0, 0, 0}, .radius = 1, .id = 0},
                    {.position = {10, 0, 0}, .radius = 1, .id = 1},
                    {.position = {20, 0, 0}, .radius = 1}});
    const std::vector<BasicProjectile<T>> shots{{.to = {30, 0, 0}, .shooter_id = 0},
                                                {.to = {30, 0, 0}, .shooter_id = -1},
                                                {.from = {15, 0, 0}, .to = {30, 0, 0}, .shooter_id = nullptr}};
    std::vector<std::uint64_t> ids;
    shoot(fleet.index, shots, 1, [&](const BasicTargetHit<T>& hit) { ids.push_back(hit.target_id); });
    CHECK(ids == std::vector<std::uint64_t>{1, 0, no_id});
}

TEMPLATE_TEST_CASE("a splash at a hit's point reaches the fast ship that was hit", "[shoot]", float, double) {
    using T = TestType;
    Fleet<T> fleet({{{0, 27, 0}, 3, {0, 1800, 0}}});
    CHECK(shoot(fleet.index, std::array{BasicSegment<T>{{-6, 0, 0}, {24, 0, 0}}}, 1.0 / 60, [&](const auto& hit) {
              CHECK(hit.t == about(0.1));
              CHECK(close_to(hit.point, {-3, 27, 0}));
              CHECK(close_to(hit.normal, {-1, 0, 0}));
              CHECK(fleet.index.for_each_overlap({hit.point, 15}, [](std::size_t) {}) == 1);
          }) == 1);
}

TEMPLATE_TEST_CASE("a corpse stops no later pellet, and leaves the index", "[shoot]", float, double) {
    using T = TestType;
    for (const std::size_t pellets : {3U, 300U}) {
        Fleet<T> fleet({{{10, 0, 0}, 1}, {{0, 50, 0}, 1}}), walls({{{20, 0, 0}, 1}});
        std::size_t kills = 0, flown_on = 0;
        const auto kill = [&](const BasicTargetHit<T>& hit) {
            fleet.ships[hit.target].alive = fleet.ships[1].alive = false; // Its wreck kills the other too.
            ++kills;
        };
        shoot(std::vector(pellets, BasicProjectile<T>{.to = {30, 0, 0}}), 1, against(fleet.index, fleet.ships, kill),
              against(std::as_const(walls.index), [&](const BasicTargetHit<T>&) { ++flown_on; }));
        CHECK(kills == 1);
        CHECK(flown_on == pellets - 1);
        CHECK_FALSE(fleet.index.nearest({0, 0, 0}));
    }
}

TEST_CASE("targets and bullets may each have a projection, and a target that is gone is dead", "[shoot]") {
    struct Pawn {
        float x;
        int hp;
    };
    std::vector<std::unique_ptr<Pawn>> pawns;
    for (const float x : {10.0F, 20.0F, 30.0F}) pawns.push_back(std::make_unique<Pawn>(Pawn{x, 2}));
    const auto as_collider = [](const Pawn& pawn) {
        return Collider2D{.shape = Circle{{pawn.x, 0}, 1}, .alive = pawn.hp > 0};
    };
    ShapeIndex2D index;
    index.update(pawns, as_collider);

    Indices struck;
    const auto hurt = [&](const TargetHit2D& hit) {
        struck.push_back(hit.target);
        if (--pawns[hit.target]->hp == 0) pawns[1] = nullptr;
    };
    const auto as_shot = [](int range) { return Projectile2D{.to = {range, 0}}; };
    CHECK(shoot(std::array{50, 5, 50, 50}, 1, against(index, pawns, hurt, as_collider), as_shot) == 3);
    CHECK(struck == Indices{0, 0, 2});
}

TEMPLATE_TEST_CASE("a tie goes to the earlier set, and then to the lower index", "[shoot]", float, double) {
    using T = TestType;
    Fleet<T> a({{{12, 0, 0}, 4}, {{9, 0, 0}, 1}}), b({{{10, 0, 0}, 2}, {{5, 0, 0}, 1}});
    Indices order;
    const auto noting = [&](std::size_t base) {
        return [&order, base](const BasicTargetHit<T>& hit) {
            order.push_back(base + hit.target);
            return Reaction::pierce;
        };
    };
    const std::array shots{BasicSegment<T>{{0, 0, 0}, {32, 0, 0}}};
    shoot(shots, 1, against(a.index, noting(10)), against(b.index, noting(20)));
    shoot(shots, 1, against(b.index, noting(20)), against(a.index, noting(10)));
    CHECK(order == Indices{21, 10, 11, 20, 21, 20, 10, 11});
}

TEMPLATE_TEST_CASE("a hitscan of any length stops at the nearest box, not the one that faces it best", "[shoot]", float,
                   double) {
    using T = TestType;
    const Quat<T> turned = detail::make_quat<T>(0, 0, T{0.25}, 1);
    BasicBoxIndex<T> index;
    index.update(std::vector<BasicBox<T>>{{{13, 0, 0}, {1, 9, 9}}, {{10, 0, 0}, {1, 1, 1}, turned}});
    for (const double range : {1e2, 1e6, 1e9, 1e30}) {
        CAPTURE(range);
        const BasicSegment<T> ray{{0, 0, 0}, {range, 0, 0}};
        CHECK(index.first_hit(ray).value().index == 1);
        CHECK(shoot(index, std::array{ray}, 0, [](const BasicTargetHit<T>& hit) { CHECK(hit.target == 1); }) == 1);
    }
}

/// Bullets and targets move along lanes that are parallel to x, and every number is whole. So the time of a hit is one
/// exact division, and ties are common. The sets are ships that have a velocity, rocks (or in the plane, more ships),
/// and crates that have a previous position and whose list `shoot` is not given.
template <class T, int N>
class Lanes {
public:
    std::size_t offers = 0, ties = 0;

    explicit Lanes(std::uint64_t seed) : dice_(seed) {
        for (int id = 0; id < 40; ++id) {
            ships_.push_back({somewhere(), whole(8), travel() / dt, id, layers()});
            if constexpr (N == 3) {
                rocks_.push_back({{somewhere(), {}, make_asteroid<T>(8), travel() / dt, {0, 0, 0}, id}, layers()});
            } else {
                rocks_.push_back({somewhere(), whole(8), travel() / dt, id, layers()});
            }
            const Point end = somewhere();
            crates_.push_back({end, end - travel(), Point(1 + whole(8)), id, layers()});
        }
        update();
    }

    /// Fires a volley, and checks each offer against the targets as they are at that moment.
    void fire(std::size_t count, std::optional<T> lane_in_use = {}) {
        std::vector<Shot> shots(count);
        for (Shot& shot : shots) {
            shot = {somewhere(), whole(3), dice_.one_in(3) ? layers() : ~0U, static_cast<int>(dice_.below(40))};
            if (shot.from.y == lane_in_use) shot.from.y += lane_width;
        }
        Flight flight;
        const auto offer = [&](int set, std::size_t target, const auto& hit) {
            expect_misses_until(hit.bullet, shots, flight);
            const Rank rank{hit.t, set, target};
            if (rank != next_hit(shots[hit.bullet], flight)) FAIL("wrong offer to bullet " << hit.bullet);
            ties += hit.t > 0 && hit.t == std::get<0>(flight.latest) ? 1U : 0U;
            ++offers;
            const auto reaction = static_cast<Reaction>(dice_.one_in(4) ? 0 : 1 + dice_.below(2));
            flight.add(rank, reaction);
            if (reaction != Reaction::ignore) {
                if constexpr (requires { hit.rock; }) apply_hit(hit, rocks_[target]);
                if (!lane_in_use) meddle(set, target, shots[hit.bullet].from.y);
            }
            return reaction;
        };
        const std::size_t counted =
            shoot(shots, dt, against(ship_index_, ships_, [&](const auto& hit) { return offer(0, hit.target, hit); }),
                  against(rock_index_, rocks_, [&](const auto& hit) { return offer(1, target_of(hit), hit); }),
                  against(crate_index_, [&](const auto& hit) { return offer(2, hit.target, hit); }), as_bullet);
        expect_misses_until(shots.size(), shots, flight);
        REQUIRE(counted == flight.counted);
    }

private:
    using Point = VecN<N, T>;
    using Rank = std::tuple<T, int, std::size_t>; ///< The time, the set and the target.
    static constexpr T dt = T{0.125}, range = 256, lane_width = 32;

    struct Ship {
        Point position;
        T radius;
        Point velocity;
        int id;
        unsigned layers;
        bool alive = true;
    };
    struct Boulder : BasicRock<T> {
        unsigned layers;
    };
    struct Crate {
        Point position, previous_position, half_extents;
        int id;
        unsigned layers;
        bool alive = true;
    };
    struct Shot {
        Point from;
        T radius;
        unsigned mask;
        int shooter;
    };

    /// In space, a bullet has a `shape` and a velocity. In the plane, it has a radius and a previous position.
    static auto as_bullet(const Shot& shot) {
        const Point to = shot.from + along_x(range);
        if constexpr (N == 3) {
            struct {
                BasicSphere<T> shape;
                Point velocity;
                unsigned mask;
                int shooter_id;
            } bullet{{to, shot.radius}, along_x(range / dt), shot.mask, shot.shooter};
            return bullet;
        } else {
            struct {
                Point position, previous_position;
                T radius;
                unsigned mask;
                int shooter_id;
            } bullet{to, shot.from, shot.radius, shot.mask, shot.shooter};
            return bullet;
        }
    }

    static auto as_collider(const Crate& crate) {
        struct {
            BasicShape<T, N> shape;
            Point previous_position;
            int id;
            unsigned layers;
            bool alive;
        } collider{std::conditional_t<N == 3, BasicBox<T>, BasicRect<T>>{crate.position, crate.half_extents},
                   crate.previous_position, crate.id, crate.layers, crate.alive};
        return collider;
    }

    /// How far the checking of a volley has come.
    struct Flight {
        std::size_t bullet = 0, counted = 0;
        Rank latest{-1, 0, 0};
        std::set<std::pair<int, std::size_t>> passed;

        void add(Rank rank, Reaction reaction) {
            latest = rank;
            passed.emplace(std::get<1>(rank), std::get<2>(rank));
            counted += reaction != Reaction::ignore ? 1 : 0;
            if (reaction == Reaction::stop) next_bullet();
        }
        void next_bullet() { *this = {bullet + 1, counted, {-1, 0, 0}, {}}; }
    };

    void expect_misses_until(std::size_t bullet, const std::vector<Shot>& shots, Flight& flight) const {
        REQUIRE(flight.bullet <= bullet);
        for (; flight.bullet < bullet; flight.next_bullet()) {
            if (next_hit(shots[flight.bullet], flight)) FAIL("bullet " << flight.bullet << " missed a target");
        }
    }

    [[nodiscard]] std::optional<Rank> next_hit(const Shot& shot, const Flight& flight) const {
        std::optional<Rank> next;
        const auto consider = [&](int set, std::size_t i, const auto& target, T half, T moved) {
            const bool is_shooter = static_cast<int>(target.id) == shot.shooter && (set != 1 || N == 2);
            if (target.position.y != shot.from.y || !target.alive || (target.layers & shot.mask) == 0 || is_shooter ||
                removed_.contains({set, i}) || flight.passed.contains({set, i}))
                return;
            const T ahead = target.position.x - moved - shot.from.x, reach = half + shot.radius;
            const Rank rank{std::max(ahead - reach, T{0}) / (range - moved), set, i};
            if (ahead >= -reach && std::get<0>(rank) <= 1 && rank > flight.latest && (!next || rank < *next))
                next = rank;
        };
        for (std::size_t i = 0; i < ships_.size(); ++i) {
            const Crate& crate = crates_[i];
            consider(0, i, ships_[i], ships_[i].radius, ships_[i].velocity.x * dt);
            consider(1, i, rocks_[i], radius_of(rocks_[i]), rocks_[i].velocity.x * dt);
            consider(2, i, crate, crate.half_extents.x, crate.position.x - crate.previous_position.x);
        }
        return next;
    }

    /// What a game's callback might do after a hit on a target.
    void meddle(int set, std::size_t target, T lane) {
        const std::size_t deed = dice_.below(40), other = dice_.below(ships_.size());
        if (deed == 0) ships_[set == 0 ? target : other].alive = false;
        if (deed == 1) rocks_[set == 1 ? target : other].alive = false;
        if (deed == 2 || deed == 3) {
            crate_index_.remove(set == 2 ? target : other);
            removed_.emplace(2, set == 2 ? target : other);
        }
        if (deed == 4) update();
        if (deed == 5 || deed == 6) fire(deed == 5 ? 1 : 12, lane);
        if constexpr (N == 3) {
            const auto wear = [&](const BasicBulletHit<T>& hit) { apply_hit(hit, rocks_[hit.rock]); };
            if (deed == 7) blast(rock_index_, {{whole(400), lane, 0}, 20}, 0.125, wear);
        }
    }

    void update() {
        ship_index_.update(ships_);
        rock_index_.update(rocks_);
        crate_index_.update(crates_, as_collider);
        removed_.clear();
    }

    static T radius_of(const Ship& ship) { return ship.radius; }
    static T radius_of(const Boulder& rock) { return rock.asteroid.radius; }
    static std::size_t target_of(const BasicTargetHit<T, N>& hit) { return hit.target; }
    static std::size_t target_of(const BasicBulletHit<T>& hit) { return hit.rock; }
    static Point along_x(T x) { return Point(Vec3<T>(x, 0, 0)); }

    T whole(std::size_t below) { return static_cast<T>(dice_.below(below)); }
    unsigned layers() { return 1 + static_cast<unsigned>(dice_.below(3)); }
    Point somewhere() { return Point(Vec3<T>{4 * whole(100), lane_width * whole(6), 0}); }
    /// Each leaves a bullet closing at a power of two.
    Point travel() { return along_x(std::array<T, 4>{0, 0, range / 2, -range}[dice_.below(4)]); }

    static auto rock_index() {
        if constexpr (N == 3) {
            return BasicRockIndex<T>{{.wear = {T{0.125}, T{0.25}}, .push = 0, .spin = 0}};
        } else {
            return BasicShapeIndex<T, N>{};
        }
    }

    test::Dice dice_;
    std::vector<Ship> ships_;
    std::vector<std::conditional_t<N == 3, Boulder, Ship>> rocks_;
    std::vector<Crate> crates_;
    BasicShapeIndex<T, N> ship_index_, crate_index_;
    std::conditional_t<N == 3, BasicRockIndex<T>, BasicShapeIndex<T, N>> rock_index_ = rock_index();
    std::set<std::pair<int, std::size_t>> removed_;
};

template <class T, int N>
void shoot_down_lanes() {
    std::size_t offers = 0, ties = 0;
    for (std::uint64_t seed = 0; seed < test::trials(8, 300); ++seed) {
        CAPTURE(N, seed);
        Lanes<T, N> lanes(seed);
        for (const std::size_t count : {3U, 200U, 3U}) lanes.fire(count); // Only the 200 are batched.
        offers += lanes.offers;
        ties += lanes.ties;
    }
    CHECK(offers > 2000);
    CHECK(ties > 30);
}

TEMPLATE_TEST_CASE("several sets are offered in order, whatever the callbacks do", "[shoot][property]", float, double) {
    shoot_down_lanes<TestType, 3>();
    shoot_down_lanes<TestType, 2>();
}

/// Whether each of `count` targets is among the hits once, earliest first and then lowest index first.
template <class T>
bool is_each_once_in_order(const std::vector<std::pair<T, std::size_t>>& hits, std::size_t count) {
    std::set<std::size_t> targets;
    for (const auto& hit : hits) targets.insert(hit.second);
    return hits.size() == count && targets.size() == count && std::is_sorted(hits.begin(), hits.end());
}

TEMPLATE_TEST_CASE("a bullet pierces each of a pile of circles once, in order", "[shoot]", float, double) {
    using T = TestType;
    test::Dice dice(1);
    for (const double spread : {0.0, 1e-3, 5.0}) {
        std::vector<BasicCircle<T>> pile(4000);
        for (auto& circle : pile) circle = {dice.in_square<T>(spread), 10};
        BasicShapeIndex2D<T> index;
        index.update(pile);
        for (const std::size_t volley : {1U, 20U}) {
            CAPTURE(spread, volley);
            std::vector<BasicProjectile2D<T>> shots(volley, {{500, 500}, {510, 500}});
            shots.back() = {{spread > 1 ? -12 : -50, 0}, {50, 1}, 1}; // From -12 it starts inside some.
            std::vector<std::pair<T, std::size_t>> hits;
            shoot(index, shots, 1, [&](const BasicTargetHit2D<T>& hit) {
                hits.emplace_back(hit.t, hit.target);
                return Reaction::pierce;
            });
            CHECK(is_each_once_in_order(hits, pile.size()));
        }
    }
}

TEMPLATE_TEST_CASE("a bullet pierces each of a pile of rocks once, in order, though each then lies ahead of it",
                   "[shoot]", float, double) {
    using T = TestType;
    enum class Deed : std::uint8_t { nothing, update, shoot_again };
    test::Dice dice(1);
    for (const Deed deed : {Deed::nothing, Deed::update, Deed::shoot_again}) {
        for (const std::size_t volley : {1U, 20U}) {
            CAPTURE(deed, volley);
            std::vector<BasicRock<T>> pile(1200);
            for (auto& rock : pile) rock.position = dice.in_cube<T>(volley == 1 ? 0 : 0.5);
            BasicRockIndex<T> index;
            index.update(pile);
            std::vector<BasicProjectile<T>> shots(volley, {{500, 500, 0}, {510, 500, 0}});
            shots.back() = {{-50, 0, 0}, {50, 0, 0}};

            std::vector<std::pair<T, std::size_t>> hits;
            const auto pierce = [&](const BasicBulletHit<T>& hit) {
                apply_hit(hit, pile[hit.rock]);
                return Reaction::pierce;
            };
            shoot(index, shots, 0, [&](const BasicBulletHit<T>& hit) {
                hits.emplace_back(hit.t, hit.rock);
                pierce(hit);
                if (hits.size() % 700 == 0 && deed == Deed::update) index.update(pile);
                if (hits.size() % 700 == 0 && deed == Deed::shoot_again) CHECK(shoot(index, shots, 0, pierce) == 1200);
                return Reaction::pierce;
            });
            CHECK(is_each_once_in_order(hits, pile.size()));
        }
    }
}

} // namespace against_test
