// read_scene and bake_scene on any bytes: messages are plain text, and a baked scene reads back to the same rocks.

#include "thwack/scene.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>

namespace {

void require(bool holds, const std::string& message) {
    if (holds) return;
    std::fprintf(stderr, "%s\n", message.c_str());
    std::abort();
}

void require_plain(const std::string& message) {
    const bool has_control = std::any_of(message.begin(), message.end(), [](unsigned char c) { return c < 0x20; });
    const auto written = [&](auto on_bad_utf8) { return nlohmann::json(message).dump(-1, ' ', false, on_bad_utf8); };
    using Handler = nlohmann::json::error_handler_t;
    require(!message.empty() && message.size() < 4000 && !has_control, "not one short line: " + message);
    require(written(Handler::ignore) == written(Handler::replace), "not UTF-8: " + message);
}

/// Whether a valid scene asks for more work than a fuzzer should wait for.
bool is_slow(std::string_view text) {
    const auto parsed = thwack::detail::parse_scene<float>(thwack::detail::strict_json(text, "scene"));
    return parsed->slot_count > 100 || parsed->attempt_count > 4000;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    if (is_slow(text)) return 0;

    auto scene = thwack::read_scene(text);
    if (!scene) {
        require_plain(scene.error().message);
        return 0;
    }
    for (const std::string& warning : scene->warnings) require_plain(warning);
    for (auto& rock : scene->rocks) {
        require(!thwack::why_invalid(rock.asteroid), "an invalid rock");
        rock.slot = 0;
    }

    const auto baked = thwack::bake_scene(text);
    require(baked && nlohmann::json::accept(*baked), "not baked as strict JSON: " + baked.error().message);
    const auto again = thwack::read_scene(*baked);
    require(again.has_value(), "the baked scene is refused: " + again.error().message);
    require(again->fields.empty() && again->rocks == scene->rocks && again->oil_blobs == scene->oil_blobs &&
                again->entities == scene->entities,
            "the baked scene differs");
    return 0;
}
