// `shoot` at shapes, and at rocks and shapes together: worked values, and brute force on each bullet.
#include "thwack/asteroid.hpp"
#include "thwack/combat.hpp"

#include "support/colliders.hpp"
#include "support/test.hpp"

#include <algorithm>
#include <tuple>
#include <vector>

namespace shoot_test {

using namespace thwack;
using Ids = std::vector<std::uint64_t>;

struct Vessel {
    glm::vec3 position;
    float radius;
    int id;
    glm::vec3 velocity{0};
};

ShapeIndex index_of(const std::vector<Vessel>& vessels, IndexOptions options = {}) {
    ShapeIndex index(options);
    index.update(vessels);
    return index;
}

const std::vector<Vessel> convoy{{{30, 0, 0}, 1, 3}, {{10, 0, 0}, 1, 1}, {{20, 0, 0}, 1, 2}};
const std::vector<Projectile> one_shot{{.from = {0, 0, 0}, .to = {100, 0, 0}, .id = 7, .shooter_id = 9}};

TEST_CASE("the nearest shape stops a bullet, and the hit says who hit what and where", "[shoot]") {
    std::vector<TargetHit> hits;
    CHECK(shoot(index_of(convoy), one_shot, 1, [&](const TargetHit& hit) { hits.push_back(hit); }) == 1);
    CHECK(hits == std::vector<TargetHit>{{0, 1, 7, 9, 1, 0.09F, {9, 0, 0}, {-1, 0, 0}, {1, 0, 0}, false}});
}

TEST_CASE("a pierced shape counts and an ignored one does not, and the bullet flies on from both", "[shoot]") {
    const ShapeIndex index = index_of(convoy);
    const auto play = [&](const std::vector<Reaction>& reactions) {
        Ids offered;
        const std::size_t count = shoot(index, one_shot, 1, [&](const TargetHit& hit) {
            offered.push_back(hit.target_id);
            return reactions.at(offered.size() - 1);
        });
        return std::pair(count, offered);
    };
    using enum Reaction;
    CHECK(play({stop}) == std::pair(std::size_t{1}, Ids{1}));
    CHECK(play({ignore, stop}) == std::pair(std::size_t{1}, Ids{1, 2}));
    CHECK(play({pierce, ignore, pierce}) == std::pair(std::size_t{2}, Ids{1, 2, 3}));
}

TEST_CASE("a piercing bullet is offered a shape once, though the callback knocks it back and updates", "[shoot]") {
    std::vector<Vessel> vessels{{{5, 0, 0}, 1, 1}, {{5.5F, 0, 0}, 1, 2}};
    ShapeIndex index = index_of(vessels);
    const std::size_t hits = shoot(index, one_shot, 1, [&](const TargetHit& hit) {
        vessels[hit.target].position.x += 1;
        index.update(vessels);
        return Reaction::pierce;
    });
    CHECK(hits == 2);
}

TEST_CASE("a bullet never hits its shooter, and one that has no shooter hits anything", "[shoot]") {
    const ShapeIndex index = index_of({{{0, 0, 0}, 1, 5}, {{10, 0, 0}, 1, 0}});
    const std::vector<Projectile> shots{{.to = {20, 0, 0}, .shooter_id = 5}, {.from = {10, 0, 0}}};
    std::vector<TargetHit> hits;
    shoot(index, shots, 1, [&](const TargetHit& hit) { hits.push_back(hit); });
    REQUIRE(hits.size() == 2);
    CHECK((hits[0].target == 1 && !hits[0].started_inside));
    CHECK((hits[1].target == 1 && hits[1].started_inside));
}

TEST_CASE("a shape that crossed a bullet during the tick is hit", "[shoot]") {
    const std::vector<Vessel> crossing{{{10, 0, 0}, 1, 1, {40, 0, 0}}};
    const std::vector<Projectile> mine(1);
    float t = -1;
    const auto note = [&](const TargetHit& hit) { t = hit.t; };
    CHECK(shoot(index_of(crossing, {.follow_motion = false}), mine, 0.5, note) == 0);
    CHECK(shoot(index_of(crossing), mine, 0.5, note) == 1);
    CHECK(t == about(0.45));
    CHECK(shoot(index_of(crossing), mine, -1, note) == 0);
}

TEST_CASE("with HitCooldowns a piercing shot hits an enemy once, however many ticks it spends inside", "[shoot]") {
    struct Enemy {
        glm::vec2 position;
        float radius;
        int id;
    };
    struct Bolt {
        glm::vec2 position, velocity;
        float radius;
        int id;
    };
    ShapeIndex2D index;
    index.update(std::vector<Enemy>{{{20, 0}, 10, 1}, {{50, 11}, 10, 2}});
    std::vector<Bolt> bolts{{{0, 0}, {200, 0}, 2, 1}};
    HitCooldowns pierced{0.5};
    std::size_t offers = 0, hits = 0;
    for (int tick = 1; tick <= 40; ++tick) {
        bolts[0].position.x += 2;
        hits += shoot(index, bolts, 0.01, [&](const TargetHit2D& hit) {
            ++offers;
            return pierced.try_hit(hit.bullet_id, hit.target_id, tick * 0.01) ? Reaction::pierce : Reaction::ignore;
        });
    }
    CHECK(offers > 15);
    CHECK(hits == 2);
}

TEST_CASE("a ship in front of a rock takes the bullet, one behind does not, and a tie goes to the rock", "[shoot]") {
    const auto victim = [](float ship_x) {
        RockIndex rocks;
        rocks.update(std::vector<Rock>{{.position = {60, 0, 0}, .asteroid = make_asteroid(10.0F), .id = 8}});
        const ShapeIndex ships = index_of({{{ship_x, 0, 0}, 1, 1}});
        Ids ids;
        const auto note = [&](const auto& hit) { ids.push_back(hit.target_id); };
        CHECK(shoot(one_shot, 1, against(rocks, note), against(ships, note)) == 1);
        return ids;
    };
    CHECK(victim(20) == Ids{1});
    CHECK(victim(90) == Ids{8});
    CHECK(victim(51) == Ids{8});
}

/// One contact that a bullet was offered: the bullet, the fraction, whether it is a shape, and which.
template <class T>
using Offer = std::tuple<std::size_t, T, bool, std::size_t>;

/// Depends on the pair alone, so both sides of a comparison react alike. Some bullets pass through everything.
Reaction reaction_to(std::size_t bullet, std::size_t target) {
    test::Dice dice(bullet * 1000 + target);
    return static_cast<Reaction>(bullet % 4 == 0 ? 1 + dice.below(2) : dice.below(3));
}

/// The kernel for a moving shape, with no index. `cast` at a `Swept` would round the shape's start, and so its `t`.
template <int N, class T>
std::optional<T> time_of_contact(const BasicProjectile<T, N>& bullet, const BasicCollider<T, N>& target, T dt) {
    detail::Record<T> record;
    record.set(solid_in(target.shape));
    const detail::Motion<T> motion{detail::lifted(target.velocity)};
    record.set_speed(motion.speed(record.core().half_extents));
    BasicHit<T> hit;
    const T row[6]{motion.velocity.x, motion.velocity.y, motion.velocity.z};
    if (!detail::find_hit_on_record(detail::path_of<N, T>(bullet), record, row, {dt, dt}, hit)) return std::nullopt;
    return hit.t;
}

/// Every contact of a bullet with a shape that it may hit, in no order.
template <int N, class T>
std::vector<Offer<T>> shape_contacts(const std::vector<BasicCollider<T, N>>& shapes, std::size_t place,
                                     const BasicProjectile<T, N>& bullet, T followed) {
    std::vector<Offer<T>> contacts;
    if (!bullet.alive || why_invalid(bullet)) return contacts;
    for (std::size_t i = 0; i < shapes.size(); ++i) {
        const auto& [shape, velocity, id, layers, alive] = shapes[i];
        if (!alive || (layers & bullet.mask) == 0 || id == bullet.shooter_id) continue;
        if (followed == 0 || velocity == VecN<N, T>(0)) {
            if (const auto hit = cast(bullet, shape)) contacts.emplace_back(place, hit->t, true, i);
        } else if (const auto t = time_of_contact(bullet, shapes[i], followed)) {
            contacts.emplace_back(place, *t, true, i);
        }
    }
    return contacts;
}

/// A box's face may be buried in a neighbour, so a box may lose a tie that is within rounding. Ricochets test which
/// wins.
template <int N, class T>
void allow_for_seam(std::vector<Offer<T>>& contacts, const std::vector<BasicCollider<T, N>>& shapes,
                    const Offer<T>& offered) {
    const auto winner = std::find(contacts.begin(), contacts.end(), offered);
    const auto may_lose = [&](const Offer<T>& contact) {
        return shapes[std::get<3>(contact)].shape.radius() == 0 &&
               std::get<1>(offered) < std::get<1>(contact) * (1 + 8 * std::numeric_limits<T>::epsilon());
    };
    if (winner != contacts.end() && std::all_of(contacts.begin(), winner, may_lose))
        std::rotate(contacts.begin(), winner, winner + 1);
}

/// Appends one bullet's contacts up to the one that stops it, and returns how many count.
template <class T>
std::size_t offer_until_stopped(const std::vector<Offer<T>>& contacts, std::vector<Offer<T>>& offers) {
    std::size_t counted = 0;
    for (const Offer<T>& contact : contacts) {
        offers.push_back(contact);
        const Reaction reaction = reaction_to(std::get<0>(contact), std::get<3>(contact));
        if (reaction != Reaction::ignore) ++counted;
        if (reaction == Reaction::stop) break;
    }
    return counted;
}

template <int N, class T>
void compare_shape_passes() {
    std::size_t offers = 0;
    for (std::uint64_t seed = 0; seed < test::trials(10, 2000); ++seed) {
        test::Landscape<T> land(seed, 80);
        const bool follows = seed % 3 == 1;
        BasicShapeIndex<T, N> index({.follow_motion = follows});
        for (int frame = 0; frame < 2; ++frame, land.stir()) {
            CAPTURE(N, seed, frame);
            const auto shapes = test::colliders_like<N>(land.rocks);
            const auto bullets = test::projectiles_through<N>(land, land.dice.below(400));
            const T dt = land.dice.template scale<T>(0.001, 0.5);
            std::vector<Offer<T>> expected, actual;
            index.update(shapes);
            const auto react = [&](const BasicTargetHit<T, N>& hit) {
                actual.emplace_back(hit.bullet, hit.t, true, hit.target);
                return reaction_to(hit.bullet, hit.target);
            };
            const std::size_t hits =
                frame == 0 ? shoot(std::as_const(index), bullets, dt, react) : shoot(index, bullets, dt, react);

            std::size_t counted = 0;
            for (std::size_t i = 0; i < bullets.size(); ++i) {
                auto contacts = shape_contacts(shapes, i, bullets[i], follows ? dt : 0);
                std::sort(contacts.begin(), contacts.end());
                if (expected.size() < actual.size()) allow_for_seam(contacts, shapes, actual[expected.size()]);
                counted += offer_until_stopped(contacts, expected);
            }
            CHECK(hits == counted);
            if (actual != expected) FAIL("the offers differ");
            offers += actual.size();
        }
    }
    CHECK(offers > 1000);
}

TEST_CASE("each bullet is offered the shapes that the pair query hits, nearest first", "[shoot][property]") {
    compare_shape_passes<3, float>();
    compare_shape_passes<2, double>();
}

/// Wears its own copy of the rocks as it goes, and counts those that are destroyed.
std::vector<Offer<float>> offers_by_brute_force(std::vector<Rock> rocks, const std::vector<Collider>& shapes,
                                                const std::vector<Projectile>& bullets, const RockRules& rules,
                                                float dt, std::size_t& destroyed) {
    std::vector<Offer<float>> expected;
    for (std::size_t i = 0; i < bullets.size(); ++i) {
        auto contacts = shape_contacts(shapes, i, bullets[i], rules.follow_motion ? dt : 0);
        for (std::size_t k = 0; k < rocks.size(); ++k) {
            if (const auto hit = bullet_hit(bullets[i], rocks[k], rules, dt))
                contacts.emplace_back(i, hit->t, false, k);
        }
        std::sort(contacts.begin(), contacts.end());
        for (const Offer<float>& contact : contacts) {
            expected.push_back(contact);
            const auto [bullet, t, is_shape, target] = contact;
            const Reaction reaction = reaction_to(i, target);
            if (!is_shape && reaction != Reaction::ignore) {
                const BulletHit hit = *bullet_hit(bullets[i], rocks[target], rules, dt);
                rocks[target].asteroid = hit.asteroid;
                rocks[target].alive = !hit.destroyed;
                if (hit.destroyed) ++destroyed;
            }
            if (reaction == Reaction::stop) break;
        }
    }
    return expected;
}

TEST_CASE("the one pass matches brute force over rocks and shapes, as the rocks wear away", "[shoot][property]") {
    std::size_t offers = 0, destroyed = 0;
    for (std::uint64_t seed = 0; seed < test::trials(15, 3000); ++seed) {
        CAPTURE(seed);
        test::Landscape<float> land(seed, 100);
        const RockRules rules{
            .wear = {0.125F, 0.5F}, .follow_motion = seed % 3 == 1, .rounding = seed % 2 == 0 ? 0 : 0.5F};
        const std::vector<Rock> rocks(land.rocks.begin(), land.rocks.begin() + 50);
        const auto shapes = test::colliders_like<3>(std::vector(land.rocks.begin() + 50, land.rocks.end()));
        const auto bullets = test::projectiles_through<3>(land, land.dice.below(600));
        constexpr float dt = 1.0F / 30;

        RockIndex rock_index(rules);
        ShapeIndex shape_index({.follow_motion = rules.follow_motion});
        rock_index.update(rocks);
        shape_index.update(shapes);
        std::vector<Offer<float>> actual;
        const auto react = [&](std::size_t bullet, float t, bool is_shape, std::size_t target) {
            actual.emplace_back(bullet, t, is_shape, target);
            return reaction_to(bullet, target);
        };
        shoot(bullets, dt,
              against(rock_index, [&](const BulletHit& hit) { return react(hit.bullet, hit.t, false, hit.rock); }),
              against(shape_index, [&](const TargetHit& hit) { return react(hit.bullet, hit.t, true, hit.target); }));

        const auto expected = offers_by_brute_force(rocks, shapes, bullets, rules, dt, destroyed);
        if (actual != expected) FAIL("the offers differ");
        offers += actual.size();
    }
    CHECK(offers > 1000);
    CHECK(destroyed > 50);
}

} // namespace shoot_test
