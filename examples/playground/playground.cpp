#include "playground.hpp"

#include <SDL_events.h>

namespace {

void press(Playground& playground, SDL_Keycode key) {
    playground.keys.insert(key);
    if (key == SDLK_ESCAPE) playground.running = false;
    if (key == SDLK_TAB) playground.in_belt = !playground.in_belt;
    if (key == SDLK_p) playground.paused = !playground.paused;
    if (playground.in_belt) {
        if (key == SDLK_n) playground.belt = Belt(playground.scene);
        playground.belt.press(key);
    } else {
        if (key == SDLK_n) playground.arena = Arena();
        playground.arena.press(key);
    }
}

} // namespace

void Playground::advance(double seconds) {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT) running = false;
        if (event.type == SDL_KEYDOWN && event.key.repeat == 0) press(*this, event.key.keysym.sym);
        if (event.type == SDL_KEYUP) keys.erase(event.key.keysym.sym);
    }
    if (paused) return;

    const double tick = 1.0 / (in_belt ? Belt::ticks_per_second : arena.ticks_per_second);
    for (unspent += seconds; unspent >= tick; unspent -= tick) {
        in_belt ? belt.tick(keys) : arena.tick(keys);
    }
}

void Playground::paint() {
    in_belt ? draw(belt, canvas) : draw(arena, canvas);
    draw_panel(canvas,
               {{"tab", in_belt ? "to the arena" : "to the belt"},
                {"P", paused ? "resume" : "pause"},
                {"N", "start again"},
                {"esc", "quit"}},
               {1, 1});
}
