// `shoot` with enough bullets to fill batches, beside `bullet_hit` on every rock in turn.
#include "asteroid/range.hpp"
#include "support/landscape.hpp"
#include "support/test.hpp"

#include <functional>
#include <list>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <vector>

#if !defined(__clang__) || __clang_major__ >= 16 // An older Clang cannot compile libstdc++'s views.
#include <ranges>
#define TEST_HAS_VIEWS
#endif

namespace volley_test {

using namespace thwack;

template <class T>
using Bullets = std::vector<test::Path<T>>;

/// An index, and the rocks that it should hold.
template <class T>
struct Battle : test::Landscape<T> {
    using Hit = BasicBulletHit<T>;
    BasicRockIndex<T> index;
    std::size_t hits = 0;
    std::map<std::size_t, Vec3<T>> held; ///< A rock keeps its hitbox until the callback for its hit returns.

    Battle(std::uint64_t seed, std::size_t count, const BasicRockRules<T>& rules)
        : test::Landscape<T>(seed, count), index(rules) {
        // These rocks' originals are out of proportion, so that a hit makes them grow.
        for (std::size_t i = 1; i < count; i += 40) this->rocks[i].asteroid.original_half_extents *= T{4};
        index.update(this->rocks);
    }

    [[nodiscard]] std::optional<Hit> by_brute_force(const Bullets<T>& bullets, std::size_t bullet, T dt,
                                                    const std::set<std::size_t>& passed) const {
        std::optional<Hit> first;
        for (std::size_t i = 0; i < this->rocks.size(); ++i) {
            BasicRock<T> rock = this->rocks[i];
            if (held.contains(i)) rock.asteroid.half_extents = held.at(i);
            const auto hit = bullet_hit(bullets.at(bullet), rock, index.rules(), dt);
            if (!hit || passed.contains(i) || (first && first->t <= hit->t)) continue;
            first = hit;
            first->rock = i;
            first->bullet = bullet;
        }
        return first;
    }

    void wear(const Hit& hit) {
        this->rocks[hit.rock].asteroid = hit.asteroid;
        this->rocks[hit.rock].alive = !hit.destroyed;
    }

    /// Checks every bullet against the rocks as they stand at its turn. `on_hit` must `wear` what it does not ignore.
    void check_shoot(const Bullets<T>& bullets, T dt, const std::function<Reaction(const Hit&)>& on_hit) {
        std::size_t next = 0, counted = 0;
        std::set<std::size_t> passed;
        const auto expect = [&](const std::optional<Hit>& hit) {
            if (hit != by_brute_force(bullets, next, dt, passed)) FAIL("shoot is wrong about bullet " << next);
        };
        const auto expect_misses_until = [&](std::size_t bullet) {
            for (; next < bullet; ++next, passed.clear()) expect({});
        };
        const std::size_t count = shoot(index, bullets, dt, [&](const Hit& hit) {
            expect_misses_until(hit.bullet);
            expect(hit);
            const Reaction reaction = on_hit(hit);
            counted += reaction != Reaction::ignore ? 1 : 0;
            passed.insert(hit.rock);
            if (reaction == Reaction::stop) {
                ++next;
                passed.clear();
            }
            return reaction;
        });
        expect_misses_until(bullets.size());
        REQUIRE(count == counted);
        hits += count;
    }

    void check_shoot(const Bullets<T>& bullets, T dt) {
        check_shoot(bullets, dt, [this](const Hit& hit) {
            wear(hit);
            return Reaction::stop;
        });
    }

    T any_dt() { return static_cast<T>(std::array{1.0 / 60, 1.0 / 60, 0.0, 0.25, 0.001}[this->dice.below(5)]); }
};

template <class T>
BasicRockRules<T> rules_for(std::uint64_t seed) {
    return {.wear = {T{0.125}, T{0.5}},
            .sample_steps = seed % 3 == 2 ? 8 : 0,
            .exact_ships = seed % 4 == 1,
            .follow_motion = seed % 2 == 1};
}

TEMPLATE_TEST_CASE("a volley matches brute force on every terrain", "[asteroid][property]", float, double) {
    std::size_t hits = 0;
    for (std::uint64_t seed = 0; seed < test::trials(10, 600); ++seed) {
        Battle<TestType> battle(seed, 70, rules_for<TestType>(seed));
        for (std::size_t frame = 0; frame < test::trials(2, 4); ++frame) {
            CAPTURE(seed, frame);
            const auto bullets = battle.volley(battle.dice.below(test::trials(400, 600)));
            battle.check_shoot(bullets, battle.any_dt());
            battle.stir();
            battle.index.update(battle.rocks);
        }
        hits += battle.hits;
    }
    CHECK(hits > 500);
}

TEMPLATE_TEST_CASE("a volley sees all that its callbacks do", "[asteroid][property]", float, double) {
    using T = TestType;
    for (std::uint64_t seed = 0; seed < test::trials(4, 600); ++seed) {
        CAPTURE(seed);
        Battle<T> battle(seed, 70, rules_for<T>(seed));
        const Battle<T> saved = battle;
        Bullets<T> bullets = battle.volley(400);
        battle.check_shoot(bullets, battle.any_dt(), [&](const BasicBulletHit<T>& hit) {
            const std::size_t deed = battle.dice.below(80);
            test::Path<T>& later = bullets[(hit.bullet + 1 + battle.dice.below(8)) % bullets.size()];
            if (deed % 4 == 0) later = bullets[hit.bullet];
            if (deed % 4 == 1) later.alive = !later.alive;
            if (deed < 10) return Reaction::ignore;
            const Vec3<T> hitbox = battle.rocks[hit.rock].asteroid.half_extents;
            battle.wear(hit);
            if (deed == 10) {
                battle.stir();
                battle.index.update(battle.rocks);
            }
            if (deed == 11) {
                battle.rocks = saved.rocks;
                battle.index = saved.index;
            }
            if (deed == 12) battle.index = BasicRockIndex<T>(battle.index);
            if (deed == 13 || deed == 14) {
                const Bullets<T> splinters = battle.volley(deed == 13 ? 1 : 20);
                battle.held = {{hit.rock, hitbox}};
                battle.check_shoot(splinters, battle.any_dt());
                battle.held.clear();
            }
            return deed < 70 ? Reaction::stop : Reaction::pierce;
        });
        CHECK(battle.hits > 20);
    }
}

TEMPLATE_TEST_CASE("ram finds a fast rock whatever dt came before", "[asteroid][property]", float, double) {
    using T = TestType;
    std::size_t total = 0;
    for (std::uint64_t seed = 1; seed < test::trials(10, 2000); seed += 2) {
        CAPTURE(seed);
        Battle<T> battle(seed, 70, rules_for<T>(seed));
        battle.check_shoot({}, battle.any_dt());
        std::vector<BasicShip<T>> ships(20);
        for (auto& ship : ships) {
            const test::Path<T> path = battle.path(100);
            ship = {path.to, path.radius, path.to - path.from};
        }
        const T dt = battle.any_dt();
        using Rams = std::vector<std::optional<BasicRamHit<T>>>;
        Rams found(ships.size()), expected(ships.size());
        total += ram(battle.index, ships, dt, [&](const auto& hit) { found[hit.ship] = hit; });
        for (std::size_t i = 0; i < battle.rocks.size(); ++i) {
            for (auto hit :
                 test::FiringRange<T>({battle.rocks[i]}, battle.index.rules()).ram(ships, static_cast<double>(dt))) {
                hit.rock = i;
                if (!expected[hit.ship] || hit.t < expected[hit.ship]->t) expected[hit.ship] = hit;
            }
        }
        REQUIRE((found == expected));
    }
    CHECK(total > 20);
}

TEST_CASE("a rock so fast that its cast is mostly rounding gives what bullet_hit gives", "[asteroid]") {
    Battle<float> battle(0, 1, {});
    battle.rocks = {{{17.25, 12.5, 0}, battle.dice.orientation<float>(), make_asteroid(2.0F), {0, 0, 1e36}}};
    battle.index.update(battle.rocks);
    Bullets<float> bullets(20);
    for (auto& bullet : bullets) bullet = {battle.dice.in_cube<float>(5), battle.dice.in_cube<float>(5)};
    battle.check_shoot(bullets, 0.125F);
}

/// Twenty shots at a rock, of which every third passes it by.
struct Gallery : test::FiringRange<float> {
    std::vector<Projectile> shots;
    std::vector<std::size_t> on_target;

    Gallery() : FiringRange({test::cube_at<float>({0, 0, 0})}) {
        for (std::size_t i = 0; i < 20; ++i) {
            const float y = i % 3 == 0 ? 50 : 0;
            shots.push_back({{-20, y, 0}, {20, y, 0}, 0, i});
            if (y == 0) on_target.push_back(i);
        }
    }

    template <class R, class P = std::identity>
    std::vector<std::size_t> ids_that_hit(R&& bullets, P projection = {}) {
        std::vector<std::size_t> ids;
        index.update(rocks);
        const auto note = [&](const BulletHit& hit) { ids.push_back(static_cast<std::size_t>(hit.bullet_id)); };
        thwack::shoot(index, bullets, 1, note, projection);
        return ids;
    }
};

/// A queue that is emptied by reading it.
struct Magazine {
    struct Cursor {
        std::list<Projectile>* left;
        Projectile& operator*() const { return left->front(); }
        void operator++() const { left->pop_front(); }
        bool operator!=(std::nullptr_t) const { return !left->empty(); }
    };
    std::list<Projectile> left;
    Cursor begin() { return {&left}; }
    static std::nullptr_t end() { return nullptr; }
};

TEST_CASE("a volley may come in any kind of range", "[asteroid]") {
    Gallery gallery;
    Projectile array[20];
    std::list<const Projectile*> pointers;
    for (std::size_t i = 0; i < 20; ++i) {
        array[i] = gallery.shots[i];
        pointers.insert(pointers.end(), {nullptr, &gallery.shots[i]});
    }
    CHECK(gallery.ids_that_hit(array) == gallery.on_target);
    CHECK(gallery.ids_that_hit(pointers) == gallery.on_target);
    CHECK(gallery.ids_that_hit(Magazine{{gallery.shots.begin(), gallery.shots.end()}}) == gallery.on_target);

    const auto late_ones = [](const Projectile& shot) { return shot.id > 15 ? std::optional(shot) : std::nullopt; };
    CHECK(gallery.ids_that_hit(gallery.shots, late_ones) == std::vector<std::size_t>{16, 17, 19});
}

#ifdef TEST_HAS_VIEWS
TEST_CASE("a view may lose and gain elements as a callback kills and revives them", "[asteroid]") {
    Gallery gallery;
    gallery.shots[7].alive = false;
    auto view = gallery.shots | std::views::filter(&Projectile::alive) |
                std::views::transform([](Projectile shot) { return shot; });
    std::vector<std::pair<std::size_t, std::uint64_t>> seen;
    shoot(gallery.index, view, 1, [&](const BulletHit& hit) {
        seen.emplace_back(hit.bullet, hit.bullet_id);
        for (std::size_t i = 2; i < 20; ++i) gallery.shots[i].alive = i == 6 || i == 7 || i == 19;
    });
    CHECK(seen == decltype(seen){{1, 1}, {3, 7}, {4, 19}});
}
#endif

TEST_CASE("a projection may capture", "[asteroid]") {
    Gallery gallery;
    std::vector<std::size_t> entities(gallery.shots.size());
    std::iota(entities.begin(), entities.end(), 0);
    CHECK(gallery.ids_that_hit(entities, [&](std::size_t i) { return &gallery.shots[i]; }) == gallery.on_target);
}

TEST_CASE("sight lines see the wear that a callback does or undoes", "[asteroid]") {
    Gallery gallery;
    RockIndex& index = gallery.index;
    const std::vector<Projectile> one_hit{gallery.shots[1]};
    std::vector<Segment> lines(20, {{-20, 9.9, 0}, {20, 9.9, 0}}); // One hit takes the rock out of their way.
    lines[0] = {{-20, 0, 0}, {20, 0, 0}};
    std::function<void(std::size_t)> meddle = [&](std::size_t) { gallery.shoot(one_hit); };
    CHECK(index.boxes().for_each_blocked(lines, meddle) == 1);

    // A rollback by assignment, to a copy that has had one hit fewer and whose rock is elsewhere.
    const test::FiringRange<float> elsewhere({test::cube_at<float>({0, 500, 0})});
    meddle = [&](std::size_t) { index = elsewhere.index; };
    lines.assign(20, lines[0]);
    CHECK(index.boxes().for_each_blocked(lines, meddle) == 1);
}

} // namespace volley_test
