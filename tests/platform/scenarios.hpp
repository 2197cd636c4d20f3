// Scripted uses of every query, each giving a hash of its answers.
#pragma once

#include "platform/digest.hpp"
#include "support/dice.hpp"

namespace platform {

/// Inputs in 64ths, which every platform holds exactly. Draws go in braces, where their order is fixed.
template <class T>
class Inputs {
public:
    T within(int low, int high) {
        const auto steps = static_cast<std::size_t>(high - low) * 64;
        return static_cast<T>(low * 64 + static_cast<int>(dice_.below(steps + 1))) / 64;
    }
    thwack::Vec2<T> in_square(int half) { return {within(-half, half), within(-half, half)}; }
    thwack::Vec3<T> in_cube(int half) { return {within(-half, half), within(-half, half), within(-half, half)}; }

    thwack::BasicBox<T> box(int spread) {
        thwack::BasicBox<T> result{in_cube(spread), {within(1, 30), within(1, 30), within(1, 30)}};
        result.orientation.x = within(-1, 1);
        result.orientation.y = within(-1, 1);
        result.orientation.z = within(-1, 1);
        result.orientation.w = within(-1, 1);
        return result;
    }

private:
    test::Dice dice_{1};
};

template <class T>
struct Enemy {
    int id;
    thwack::Vec2<T> position, velocity;
    T radius;
};

template <class T>
Digest swings() {
    Inputs<T> inputs;
    std::vector<Enemy<T>> enemies;
    enemies.reserve(101);
    for (int id = 0; id < 101; ++id)
        enemies.push_back({id, inputs.in_square(260), inputs.in_square(40), inputs.within(0, 30)});

    Digest digest;
    for (int i = 0; i < 50; ++i) {
        const thwack::BasicWedge<T> wedge{inputs.in_square(50), 213, inputs.within(-9, 9), inputs.within(-7, 7), 3};
        thwack::for_each_in_wedge(wedge, enemies, [&](const Enemy<T>& enemy) { digest.add(enemy.id); });
        const thwack::BasicSector<T> shield{wedge.pivot, 90, 150, wedge.start, wedge.sweep};
        for (const auto& enemy : enemies) {
            digest.add(thwack::overlaps(shield, thwack::BasicCircle<T>{enemy.position, enemy.radius}));
        }
    }

    const T dt = T{1} / 30;
    for (const auto timing : {thwack::Timing::per_tick, thwack::Timing::continuous}) {
        for (auto weapon : {thwack::weapons::sweep, thwack::weapons::fire_ring}) {
            weapon.timing = timing;
            struct {
                thwack::Vec2<T> position, velocity;
            } ship{inputs.in_square(20), inputs.in_square(60)};

            for (auto swing = thwack::fire<T>(weapon, 20, inputs.within(-3, 3)); !thwack::is_finished(swing);) {
                ship.position += ship.velocity * dt;
                for (auto& enemy : enemies) enemy.position += enemy.velocity * dt;
                thwack::advance(swing, dt);
                thwack::strike(swing, ship, enemies, [&](const auto& hit) {
                    digest.add(hit.id, hit.blade, hit.time, hit.spark, hit.direction, hit.tangent);
                });
                digest.add(thwack::blade_angle(swing, 0), thwack::blade_tip(swing, ship.position, 0));
            }
        }
    }
    return digest;
}

template <class T>
Digest casts() {
    Inputs<T> inputs;
    Digest digest;
    for (int i = 0; i < 500; ++i) {
        const auto box = inputs.box(20);
        const auto other = inputs.box(40);
        const thwack::BasicSegment<T> segment{inputs.in_cube(60), inputs.in_cube(60)};
        const thwack::BasicSweptSphere<T> ball{segment.from, segment.to, inputs.within(0, 12)};
        const thwack::BasicSphere<T> sphere{inputs.in_cube(40), ball.radius};

        digest.add(thwack::cast(segment, box), thwack::cast(ball, box), thwack::sweep_sample(segment, box));
        digest.add(thwack::overlaps(sphere, box), thwack::in_grown_box(sphere, box), thwack::overlaps(box, other));
        digest.add(thwack::closest_point(box, segment.from));
    }
    return digest;
}

template <class T>
Digest solids() {
    Inputs<T> inputs;
    Digest digest;
    const auto solid = [&](int kind) -> thwack::BasicShape<T> {
        const auto box = inputs.box(30);
        if (kind == 0) return box;
        if (kind == 1) return thwack::BasicSphere<T>{box.center, box.half_extents.x};
        if (kind == 2) return thwack::BasicCapsule<T>{box.center, inputs.in_cube(30), inputs.within(0, 9)};
        return thwack::BasicRoundedBox<T>{box.center, box.half_extents, box.orientation, inputs.within(0, 1)};
    };
    const auto plane_shape = [&](int kind) -> thwack::BasicShape2D<T> {
        if (kind == 0) return thwack::BasicCircle<T>{inputs.in_square(30), inputs.within(0, 20)};
        return thwack::BasicRect<T>{
            inputs.in_square(30), {inputs.within(0, 20), inputs.within(0, 20)}, inputs.within(-4, 4)};
    };
    const auto add_queries = [&](const auto& swept, const auto& target, const auto& path) {
        const auto gap = thwack::separation(swept.from, target).value();
        const auto hit = thwack::cast(path, target);
        digest.add(gap.distance, gap.point, gap.normal, thwack::overlaps(swept.to, target));
        digest.add(thwack::cast(swept, target), hit, thwack::closest_point(target, path.to));
        if (const auto rest = hit ? thwack::ricochet(path, *hit) : std::nullopt) digest.add(rest->from, rest->to);
    };
    for (int i = 0; i < 400; ++i) {
        const thwack::Swept swept{solid(i % 4), solid(i % 4)};
        const auto target = solid(i / 4 % 4);
        add_queries(swept, target,
                    thwack::BasicSweptSphere<T>{inputs.in_cube(60), inputs.in_cube(60), inputs.within(0, 5)});

        const thwack::Swept flat{plane_shape(i % 2), plane_shape(i % 2)};
        const thwack::BasicSweptCircle<T> path{inputs.in_square(60), inputs.in_square(60), inputs.within(0, 5)};
        const thwack::BasicSector<T> sector{inputs.in_square(9), inputs.within(0, 20), 30, inputs.within(-4, 4),
                                            inputs.within(-7, 7)};
        add_queries(flat, plane_shape(i / 2 % 2), path);
        digest.add(thwack::cast(path, sector), thwack::overlaps(sector, flat.from));
    }
    return digest;
}

template <class T>
std::vector<thwack::BasicBox<T>> boxes() {
    Inputs<T> inputs;
    std::vector<thwack::BasicBox<T>> result(301);
    for (auto& box : result) box = inputs.box(300);
    return result;
}

template <class T>
Digest searches(const thwack::BasicBoxIndex<T>& index) {
    Inputs<T> inputs;
    Digest digest;
    for (int i = 0; i < 200; ++i) {
        const thwack::BasicSegment<T> segment{inputs.in_cube(350), inputs.in_cube(200)};
        const thwack::BasicSweptSphere<T> ball{segment.from, segment.to, inputs.within(0, 20)};
        digest.add(index.first_hit(segment), index.first_hit(ball), index.segment_clear(segment));
        index.for_each_hit(segment, [&](const auto& hit) { digest.add(hit.index, hit.t); });
        index.for_each_overlap(thwack::BasicSphere<T>{segment.to, 50}, [&](std::size_t found) { digest.add(found); });
        if (const auto closest = index.nearest(segment.from, 100)) {
            digest.add(closest->index, closest->distance, closest->point, closest->normal);
        }
    }
    return digest;
}

template <class T>
Digest searches() {
    thwack::BasicBoxIndex<T> index;
    index.update(boxes<T>());
    return searches(index);
}

/// Batches of short and of long paths: in a belt, which fills the grid, and then in a level, which fills the tree.
template <class T>
Digest batches() {
    Inputs<T> inputs;
    Digest digest;
    auto world = boxes<T>();
    thwack::BasicBoxIndex<T> index;
    for (const bool is_level : {false, true}) {
        for (std::size_t i = 0; is_level && i < world.size(); i += 8) world[i].half_extents = {200, 1, 40};
        index.update(world);
        for (const int reach : {1, 20, 400}) {
            std::vector<thwack::BasicSweptSphere<T>> paths(300);
            for (auto& path : paths) {
                path = {inputs.in_cube(300), inputs.in_cube(reach), inputs.within(0, 1)};
                path.to += path.from;
            }
            index.for_each_first_hit(paths, [&](std::size_t place, const auto& hit) {
                digest.add(place, hit.index, hit.t, hit.point, hit.normal);
            });
            const auto thin = [](const auto& path) { return thwack::BasicSegment<T>{path.from, path.to}; };
            index.for_each_blocked(paths, [&](std::size_t place) { digest.add(place); }, thin);
        }
    }
    return digest;
}

template <class T>
struct Round {
    thwack::Vec3<T> position, velocity;
    bool alive = true;
};

/// Bullets and ships in a belt. Each hit moves and shrinks a rock, so one wrong bit spreads to all that follows.
template <class T>
void fight(const thwack::BasicRockRules<T>& rules, Digest& digest) {
    thwack::BasicFieldSpec<T> spec;
    spec.count = 60;
    const auto field = thwack::sample_field(spec);
    if (!field) return;
    auto rocks = field->rocks;

    Inputs<T> inputs;
    std::vector<Round<T>> bullets;
    std::vector<thwack::BasicShip<T>> ships(20);
    for (auto& ship : ships) ship = {inputs.in_cube(100), 8, inputs.in_cube(400)};

    thwack::BasicRockIndex<T> index{rules};
    const T dt = T{1} / 20;
    for (std::size_t tick = 0; tick < 100; ++tick) {
        for (std::size_t k = 0; k < 6; ++k) bullets.push_back({inputs.in_cube(30), rocks[k].position * T{2}});
        for (auto& rock : rocks) rock.position += rock.velocity * dt;
        for (auto& bullet : bullets) bullet.position += bullet.velocity * dt;
        for (auto& ship : ships) ship.position += ship.velocity * dt;

        index.update(rocks);
        thwack::shoot(index, bullets, dt, [&](const auto& hit) {
            digest.add(hit.bullet, hit.rock, hit.t, hit.point, hit.normal, hit.direction, hit.asteroid, hit.destroyed,
                       hit.push, hit.spin, hit.ripple.point);
            thwack::apply_hit(hit, rocks[hit.rock]);
            bullets[hit.bullet].alive = false;
        });
        thwack::ram(index, ships, dt, [&](const auto& hit) {
            digest.add(hit.ship, hit.rock, hit.point, hit.normal);
            ships[hit.ship].alive = false;
        });
    }
}

/// With the spec's ships and still rocks, and shots that are exact and then sampled.
template <class T>
Digest spec_battle() {
    Digest digest;
    for (const int steps : {0, 8})
        fight<T>({.sample_steps = steps, .exact_ships = false, .follow_motion = false}, digest);
    return digest;
}

template <class T>
Digest battle() {
    Digest digest;
    fight<T>({}, digest);
    return digest;
}

} // namespace platform
