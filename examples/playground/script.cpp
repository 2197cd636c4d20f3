// A player with no display. It only presses keys, and looks at the games' state and at the canvas.
#include "../common/space.hpp"
#include "playground.hpp"

#include "thwack/geometry/overlaps.hpp"

#include <SDL_events.h>

#include <algorithm>
#include <concepts>
#include <cstdio>
#include <initializer_list>
#include <span>
#include <string_view>

namespace {

class Player {
public:
    explicit Player(Playground& playground) : playground_(playground) {}

    [[nodiscard]] bool content() const { return content_; }

    void expect(bool holds, const char* claim) {
        std::printf("%s  %s\n", holds ? "ok    " : "FAILED", claim);
        content_ = content_ && holds;
    }

    void hold(SDL_Keycode key, bool down = true) {
        SDL_Event event{};
        event.type = down ? SDL_KEYDOWN : SDL_KEYUP;
        event.key.keysym.sym = key;
        SDL_PushEvent(&event);
        playground_.advance(0);
    }

    void tap(std::initializer_list<SDL_Keycode> keys) {
        for (const SDL_Keycode key : keys) {
            hold(key);
            hold(key, false);
        }
    }

    /// Plays frame by frame until `done`, and says whether that came in time.
    bool within(double seconds, std::predicate auto done) {
        for (int frame = 0; frame < seconds * 60; ++frame) {
            playground_.advance(1.0 / 60);
            if (done()) return true;
        }
        return false;
    }

    void play(double seconds, std::initializer_list<SDL_Keycode> held = {}) {
        for (const SDL_Keycode key : held) hold(key);
        within(seconds, [] { return false; });
        for (const SDL_Keycode key : held) hold(key, false);
    }

    void steer_toward(const glm::vec3& point) {
        const Belt::Ship& ship = playground_.belt.ship;
        const glm::vec3 way = glm::conjugate(ship.orientation) * heading_of(point - ship.position);
        hold(SDLK_LEFT, way.x < -0.03F);
        hold(SDLK_RIGHT, way.x > 0.03F);
        hold(SDLK_DOWN, way.y < -0.03F);
        hold(SDLK_UP, way.y > 0.03F);
    }

    void let_go() {
        for (const SDL_Keycode key : Keys(playground_.keys)) hold(key, false);
    }

    std::vector<std::uint32_t> screenshot() {
        playground_.paint();
        const std::span pixels(playground_.canvas.pixels(), std::size_t{Canvas::width} * Canvas::height);
        return {pixels.begin(), pixels.end()};
    }

    /// How many pixels a key changes, with no time passing.
    int pixels_changed_by(SDL_Keycode key) {
        const auto before = screenshot();
        tap({key});
        const auto after = screenshot();
        int changed = 0;
        for (std::size_t i = 0; i < before.size(); ++i) changed += before[i] != after[i] ? 1 : 0;
        return changed;
    }

private:
    Playground& playground_;
    bool content_ = true;
};

/// Swings sweep once through a frozen crowd, and says whether it hit those within its reach and no others.
bool sweeps_its_reach(Player& player, const Arena& arena, std::initializer_list<SDL_Keycode> settings) {
    player.tap({SDLK_n, SDLK_f, SDLK_2});
    player.tap(settings);
    const std::vector<Arena::Enemy> crowd = arena.enemies;
    player.play(0.5);
    player.within(3, [&] { return thwack::is_finished(arena.arms[0].swing); });

    return arena.hits > 30 && std::ranges::all_of(crowd, [&](const Arena::Enemy& before) {
               const auto after = std::ranges::find(arena.enemies, before.id, &Arena::Enemy::id);
               const bool was_hit = after == arena.enemies.end() || after->wounds > 0;
               return was_hit == (glm::distance(before.position, arena.ship.position) - before.radius <= 213);
           });
}

/// Plays one weapon alone in a frozen crowd, under continuous timing, and gives its hits in the first 0.4 s.
int hits_alone(Player& player, const Arena& arena, SDL_Keycode weapon, std::initializer_list<SDL_Keycode> settings) {
    player.tap({SDLK_n, SDLK_f, SDLK_t, SDLK_1, SDLK_2, weapon});
    player.tap(settings);
    const thwack::Swing& swing = arena.arms.at(static_cast<std::size_t>(weapon - SDLK_1)).swing;
    player.within(1, [&] { return swing.age > 0.39; });
    return arena.hits;
}

/// How many of some 150 shots the shield blocks at 5 Hz. It covers about a third of the bearings.
int blocked_at_5_hz(Player& player, const Arena& arena, std::initializer_list<SDL_Keycode> settings) {
    player.tap({SDLK_n, SDLK_h, SDLK_1, SDLK_2, SDLK_5});
    player.tap(settings);
    player.play(10);
    return arena.shots_blocked;
}

void try_each_weapon(Player& player, const Arena& arena) {
    for (const SDL_Keycode weapon : {SDLK_2, SDLK_3, SDLK_4, SDLK_5}) {
        const int hits = hits_alone(player, arena, weapon, {});
        const std::string name = arena.arms.at(static_cast<std::size_t>(weapon - SDLK_1)).name;
        player.expect(hits > 0 && hits_alone(player, arena, weapon, {SDLK_h}) == hits &&
                          player.pixels_changed_by(weapon) > 500,
                      (name + " is drawn, and lands as many hits at 5 Hz as at 60").c_str());
    }
    player.expect(hits_alone(player, arena, SDLK_4, {SDLK_x}) > hits_alone(player, arena, SDLK_4, {}),
                  "haste lands more");
    player.expect(blocked_at_5_hz(player, arena, {SDLK_t}) > 35, "the shield blocks fire at 5 Hz");
    player.expect(blocked_at_5_hz(player, arena, {}) < 10, "which tunnels through it under per-tick timing");
}

void play_arena(Player& player, const Arena& arena) {
    const glm::vec2 start = arena.ship.position;
    player.play(1, {SDLK_d, SDLK_w});
    player.expect(arena.ship.position.x > start.x + 100 && arena.ship.position.y < start.y - 100, "the ship steers");
    player.expect(!arena.sparks.empty() && !arena.arms[1].swing.cooldowns.empty(), "hits leave sparks and cooldowns");
    player.expect(player.pixels_changed_by(SDLK_2) > 2000, "the blades are drawn");

    player.tap({SDLK_2, SDLK_l, SDLK_l, SDLK_l, SDLK_l});
    player.play(2);
    player.expect(thwack::blade_count(arena.arms[1].swing) == 8, "fire_ring has 8 blades at level 20");
    player.expect(arena.kills > 0, "enemies die");

    player.expect(sweeps_its_reach(player, arena, {}), "at 60 Hz a swing hits all in its reach, and nothing else");
    player.expect(sweeps_its_reach(player, arena, {SDLK_h}), "so it does at 5 Hz");
    player.expect(arena.hits_between_ticks > arena.hits / 2, "where most hits fall between ticks");
    player.expect(sweeps_its_reach(player, arena, {SDLK_t}), "so it does with continuous timing");
    const int hits = arena.hits;
    player.expect(sweeps_its_reach(player, arena, {SDLK_t, SDLK_h}) && arena.hits == hits,
                  "which lands as many hits at 5 Hz as at 60");
    try_each_weapon(player, arena);
}

void shoot_a_rock(Player& player, const Belt& belt) {
    player.tap({SDLK_n});
    const Belt::Rock& rock = belt.rocks.at(belt.drone_host.value());
    const Belt::Rock whole = rock;
    player.hold(SDLK_SPACE);
    const auto shoot_until = [&](std::predicate auto done) {
        return player.within(10, [&] {
            player.steer_toward(rock.position);
            return done();
        });
    };
    player.expect(shoot_until([&] { return rock.ripples.size() == 5; }), "shots make ripples");
    player.screenshot();
    player.expect(rock.asteroid.radius < whole.asteroid.radius && rock.spin != whole.spin,
                  "the rock shrinks and spins");
    player.expect(shoot_until([&] { return !rock.alive; }) && belt.hits == 41, "it goes on the 41st hit");
    player.let_go();
}

/// How many shots tunnel as the ship sprays all round itself.
int tunnelled_in_a_turn(Player& player, const Belt& belt, std::initializer_list<SDL_Keycode> settings) {
    player.tap({SDLK_n});
    player.tap(settings);
    player.play(5, {SDLK_SPACE, SDLK_LEFT});
    player.screenshot();
    return belt.tunnelled;
}

/// Flies at a corner of a rock, and gives the gap between the wreck and the rock's plain box.
float crash_distance(Player& player, const Belt& belt, std::initializer_list<SDL_Keycode> settings) {
    player.tap({SDLK_n});
    player.tap(settings);
    const std::size_t rock = belt.drone_host.value();
    player.hold(SDLK_w);
    player.within(10, [&] {
        const thwack::Box box = belt.index.boxes().box(rock);
        const glm::vec3 side = glm::sign(glm::conjugate(box.orientation) * (belt.home - box.center));
        player.steer_toward(box.center + box.orientation * (side * box.half_extents * 0.6F));
        return !belt.ship.alive;
    });
    player.let_go();
    return thwack::separation(belt.ship, belt.index.boxes().box(rock)).value().distance;
}

void bounce_off_a_rock(Player& player, const Belt& belt) {
    player.tap({SDLK_n, SDLK_c});
    player.hold(SDLK_w);
    const glm::vec3 ahead = belt.ship.orientation * glm::vec3(0, 0, -1);
    player.expect(player.within(10, [&] { return belt.bumps > 0; }) && glm::dot(belt.ship.velocity, ahead) < 100,
                  "a ship that bounces is thrown off a rock");
    const auto is_in_a_rock = [&] { return belt.index.boxes().nearest(belt.ship.position, belt.ship.radius); };
    player.expect(!player.within(5, [&] { return is_in_a_rock() || !belt.ship.alive; }), "and never enters one");
    player.let_go();
}

void shoot_and_enter_oil(Player& player, const Belt& belt) {
    player.tap({SDLK_n, SDLK_c});
    player.play(0.1);
    const auto in_sight = [&](std::size_t i) {
        return belt.index.boxes().segment_clear({belt.ship.position, belt.oil_blobs[i].position, 15});
    };
    const auto nearest = belt.oil_index.nearest(belt.ship.position, anywhere, in_sight);
    const thwack::OilBlob& blob = belt.oil_blobs.at(nearest.value().index);
    const auto steer_until = [&](std::predicate auto done) {
        return player.within(10, [&] {
            player.steer_toward(blob.position);
            return done();
        });
    };
    player.hold(SDLK_SPACE);
    player.expect(steer_until([&] { return belt.splashes >= 10; }), "oil stops bullets");
    player.hold(SDLK_w);
    steer_until([&] { return belt.ship.in_oil; });
    const float speed = glm::length(belt.ship.velocity);
    player.play(0.3);
    player.expect(belt.ship.in_oil && glm::length(belt.ship.velocity) < speed / 2, "and slows the ship");
    player.let_go();
}

void play_belt(Player& player, const Belt& belt) {
    player.expect(player.pixels_changed_by(SDLK_b) > 2000, "boxes are drawn on request");
    player.expect(player.pixels_changed_by(SDLK_o) > 2000, "and rounded");
    player.expect(player.within(10, [&] { return belt.locked; }), "the ship locks on to the drone");
    player.expect(player.within(10, [&] { return !belt.locked; }), "the lock breaks behind cover");
    shoot_a_rock(player, belt);

    player.expect(tunnelled_in_a_turn(player, belt, {}) == 0 && belt.hits > 0, "no exact bullet tunnels");
    player.expect(tunnelled_in_a_turn(player, belt, {SDLK_g}) == 0 && belt.hits > 0, "nor does a slow one");
    player.expect(tunnelled_in_a_turn(player, belt, {SDLK_m}) > 0, "sampled bullets do");

    player.tap({SDLK_n});
    player.hold(SDLK_w);
    player.expect(player.within(10, [&] { return !belt.ship.alive; }) && belt.rams == 1, "a ram wrecks the ship");
    player.expect(std::ranges::all_of(belt.rocks, &Belt::Rock::alive), "and the rock flies on");
    player.let_go();
    player.expect(player.within(3, [&] { return belt.ship.alive; }), "a new ship starts");

    player.expect(crash_distance(player, belt, {}) > -5 && crash_distance(player, belt, {SDLK_o, SDLK_o}) < -5,
                  "rounding lets the ship into the empty corner of a rock's box");
    bounce_off_a_rock(player, belt);
    shoot_and_enter_oil(player, belt);

    player.tap({SDLK_n});
    player.play(30);
    float deepest = 0;
    belt.index.for_each_pair([&](std::size_t a, std::size_t b) {
        deepest = std::max(deepest, -thwack::separation(belt.rocks[a], belt.rocks[b]).value().distance);
    });
    player.expect(deepest < 1, "rocks that drift together are kept apart");
}

/// Holds a key until `done`, and says whether that came in time, with the character on the ground all the way.
bool walks(Player& player, const Yard& yard, SDL_Keycode key, std::predicate auto done) {
    player.hold(key);
    const bool arrived = player.within(10, [&] { return !yard.moved.grounded || done(); }) && yard.moved.grounded;
    player.let_go();
    return arrived;
}

/// Up the ramp and down the stairs, then up by the lift and across on the ferry.
void tour_the_yard(Player& player, const Yard& yard, std::initializer_list<SDL_Keycode> settings) {
    player.tap({SDLK_n});
    player.tap(settings);
    const glm::vec3& feet = yard.feet;
    const auto on = [&](std::string_view name) { return yard.ground() == name; };
    const auto place_of = [&](std::string_view name) {
        return std::ranges::find(yard.blocks, name, &Yard::Block::name)->shape.center;
    };
    const auto waits = [&](std::predicate auto done) { return walks(player, yard, SDLK_UNKNOWN, done); };
    player.play(0.2);

    walks(player, yard, SDLK_a, [&] { return feet.x < -8.3F; });
    player.play(2, {SDLK_w});
    player.expect(on("floor") && feet.z < -2, "the character cannot climb the cliff");
    walks(player, yard, SDLK_s, [&] { return feet.z > 1.5F; });
    walks(player, yard, SDLK_d, [&] { return feet.x > -4.7F; });
    walks(player, yard, SDLK_w, [&] { return feet.y > 1; });
    const glm::vec3 halfway = feet;
    player.play(1);
    player.expect(on("ramp") && feet == halfway, "it stands still on the ramp");
    player.expect(walks(player, yard, SDLK_w, [&] { return feet.z < -6; }) && on("terrace"), "and walks up it");
    walks(player, yard, SDLK_d, [&] { return feet.x > -0.2F; });
    player.expect(walks(player, yard, SDLK_s, [&] { return feet.z > 0.5F; }) && on("floor"),
                  "it walks down the stairs");

    walks(player, yard, SDLK_d, [&] { return feet.x > 9.3F; });
    waits([&] { return place_of("lift").y > 1; });
    waits([&] { return place_of("lift").y < 0; });
    walks(player, yard, SDLK_w, [&] { return feet.z < -2.5F; });
    player.expect(waits([&] { return feet.y > 1.99F; }) && on("lift"), "it steps on to the lift, and rides it up");
    walks(player, yard, SDLK_w, [&] { return feet.z < -5.8F; });
    walks(player, yard, SDLK_a, [&] { return feet.x < 8.5F; });
    waits([&] { return place_of("ferry").x < 6; });
    waits([&] { return place_of("ferry").x > 6.99F; });
    walks(player, yard, SDLK_a, [&] { return feet.x < 7.2F; });
    player.expect(waits([&] { return feet.x < 4.5F; }) && on("ferry"), "the ferry carries it");
    player.screenshot();
}

void play_yard(Player& player, const Yard& yard) {
    player.play(0.2);
    player.expect(walks(player, yard, SDLK_w, [&] { return yard.feet.y > 1.99F; }), "the character climbs the stairs");
    player.tap({SDLK_SPACE});
    player.expect(player.within(1, [&] { return yard.feet.y > 3; }) &&
                      player.within(1, [&] { return yard.moved.grounded; }),
                  "it jumps and lands");
    player.expect(player.pixels_changed_by(SDLK_b) > 200, "it is drawn");
    tour_the_yard(player, yard, {SDLK_b, SDLK_h});
    tour_the_yard(player, yard, {});
}

} // namespace

bool play_script(Playground& playground) {
    Player player(playground);
    play_arena(player, playground.arena);
    player.tap({SDLK_TAB});
    play_belt(player, playground.belt);
    player.tap({SDLK_TAB});
    play_yard(player, playground.yard);
    player.tap({SDLK_ESCAPE});
    player.expect(!playground.running, "escape quits");
    return player.content();
}
