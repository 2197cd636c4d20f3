#include "playground.hpp"

#include <SDL_events.h>

namespace {

/// Calls `visit` with the game that is on the screen.
void with_game(Playground& playground, auto visit) {
    if (playground.game == Game::arena) visit(playground.arena);
    if (playground.game == Game::belt) visit(playground.belt);
    if (playground.game == Game::yard) visit(playground.yard);
}

void start_again(Playground& playground) {
    if (playground.game == Game::arena) playground.arena = Arena();
    if (playground.game == Game::belt) playground.belt = Belt(playground.scene);
    if (playground.game == Game::yard) playground.yard = Yard();
}

void press(Playground& playground, SDL_Keycode key) {
    playground.keys.insert(key);
    if (key == SDLK_ESCAPE) playground.running = false;
    if (key == SDLK_TAB) playground.game = static_cast<Game>((static_cast<int>(playground.game) + 1) % 3);
    if (key == SDLK_p) playground.paused = !playground.paused;
    if (key == SDLK_n) start_again(playground);
    with_game(playground, [&](auto& game) { game.press(key); });
}

} // namespace

void Playground::advance(double seconds) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) running = false;
        if (event.type == SDL_KEYDOWN && event.key.repeat == 0) press(*this, event.key.keysym.sym);
        if (event.type == SDL_KEYUP) keys.erase(event.key.keysym.sym);
    }
    if (paused) return;

    with_game(*this, [&](auto& current) {
        const double tick = 1.0 / current.ticks_per_second;
        for (unspent += seconds; unspent >= tick; unspent -= tick) current.tick(keys);
    });
}

void Playground::paint() {
    with_game(*this, [&](const auto& current) { draw(current, canvas); });
    draw_panel(canvas,
               {{"tab", "next game"}, {"P", paused ? "resume" : "pause"}, {"N", "start again"}, {"esc", "quit"}},
               {1, 1});
}
