// The three games, and the keys that they share.
#pragma once

#include "arena.hpp"
#include "belt.hpp"
#include "yard.hpp"

#include <cstdint>

enum class Game : std::uint8_t { arena, belt, yard };

struct Playground {
    thwack::Scene scene;
    Arena arena{};
    Belt belt{scene};
    Yard yard{};
    Canvas canvas{};
    Keys keys{};

    Game game = Game::arena;
    bool paused = false;
    bool running = true;
    double unspent = 0; ///< Seconds that have passed and are not yet a whole tick.

    /// Takes SDL's events, then runs the ticks that fall due in this many seconds.
    void advance(double seconds);
    void paint();
};

/// Plays each game through SDL's event queue, and says whether all went as it should.
bool play_script(Playground& playground);
