// Reads a scene from disk.
#pragma once

#include "thwack/scene.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <optional>
#include <string>
#include <utility>

inline thwack::Result<thwack::Scene> read_scene_file(const char* path) {
    std::FILE* file = std::fopen(path, "rb");
    if (file == nullptr) return thwack::Error{std::strerror(errno)};

    constexpr std::size_t longest = std::size_t{256} << 20U; // read_scene's limit, and a pipe may never end.
    std::string text;
    std::array<char, 4096> block{};
    while (text.size() <= longest && std::feof(file) == 0 && std::ferror(file) == 0) {
        text.append(block.data(), std::fread(block.data(), 1, block.size(), file));
    }
    const int cause = std::ferror(file) != 0 ? errno : 0;
    std::fclose(file);
    if (cause != 0) return thwack::Error{std::strerror(cause)};
    if (text.size() > longest) return thwack::Error{"a scene may be at most 256 MiB"};
    return thwack::read_scene(text);
}

/// The scene in a file. Its warnings, or the reason that there is none, go to standard error.
inline std::optional<thwack::Scene> load_scene(const char* path) {
    thwack::Result<thwack::Scene> scene = read_scene_file(path);
    if (!scene) {
        std::fprintf(stderr, "%s: error: %s\n", path, scene.error().message.c_str());
        return std::nullopt;
    }
    for (const std::string& warning : scene->warnings) std::fprintf(stderr, "%s: warning: %s\n", path, warning.c_str());
    return std::move(*scene);
}
