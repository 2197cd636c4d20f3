// A window in which to see thwack's hitboxes and play with them.
#include "../common/scene_file.hpp"
#include "playground.hpp"

#include <SDL.h>

#include <algorithm>
#include <cstdio>
#include <string_view>
#include <utility>

namespace {

constexpr const char* usage = "usage: playground [scene.json]   play; a scene of your own opens in the belt\n"
                              "       playground --script       play a fixed run with no display, and check it\n";

bool fail(const char* task) {
    std::fprintf(stderr, "playground: cannot %s: %s\n", task, SDL_GetError());
    return false;
}

bool play_in_window(Playground& playground) {
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return fail("find a display");
    const std::string_view driver = SDL_GetCurrentVideoDriver();
    if (driver == "offscreen" || driver == "dummy") {
        SDL_SetError("there is none, and only --script runs without one");
        return fail("find a display");
    }

    SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
    SDL_Window* window = SDL_CreateWindow("thwack", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, Canvas::width,
                                          Canvas::height, SDL_WINDOW_RESIZABLE);
    if (window == nullptr) return fail("open a window");
    SDL_Renderer* renderer = SDL_CreateRenderer(window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (renderer == nullptr) return fail("draw in the window");
    SDL_Texture* texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING, Canvas::width, Canvas::height);
    if (texture == nullptr) return fail("draw in the window");
    SDL_RenderSetLogicalSize(renderer, Canvas::width, Canvas::height);
    SDL_StopTextInput();

    for (Uint32 before = SDL_GetTicks(); playground.running;) {
        const Uint32 now = SDL_GetTicks();
        playground.advance(std::min((now - std::exchange(before, now)) / 1000.0, 0.1));
        playground.paint();
        SDL_UpdateTexture(texture, nullptr, playground.canvas.pixels(), Canvas::width * 4);
        SDL_RenderClear(renderer);
        SDL_RenderCopy(renderer, texture, nullptr, nullptr);
        SDL_RenderPresent(renderer);
        if (SDL_GetTicks() - now < 8) SDL_Delay(4); // Where there is no vsync to wait for.
    }
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    return true;
}

} // namespace

int main(int argc, char** argv) {
    const std::string_view argument = argc > 1 ? argv[1] : "";
    const bool scripted = argument == "--script";
    const bool help = argument == "--help" || argument == "-h";
    if (argc > 2 || (argument.starts_with('-') && !scripted)) {
        std::fputs(usage, help ? stdout : stderr);
        return help ? 0 : 2;
    }

    const bool own_scene = argc > 1 && !scripted;
    auto scene = load_scene(own_scene ? argv[1] : THWACK_SCENES "/belt.json");
    if (!scene) return 1;
    Playground playground{.scene = std::move(*scene), .game = own_scene ? Game::belt : Game::arena};

    const bool ready = SDL_Init(SDL_INIT_EVENTS) == 0 || fail("start SDL");
    const bool went_well = ready && (scripted ? play_script(playground) : play_in_window(playground));
    SDL_Quit();
    return went_well ? 0 : 1;
}
