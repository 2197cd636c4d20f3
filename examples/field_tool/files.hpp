// Reading the scene, and writing files so that a failure leaves the old ones as they were.
#pragma once

#include "thwack/core/result.hpp"

#include <array>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace field_tool {

namespace fs = std::filesystem;

struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

inline thwack::Error system_fault(const std::string& doing) {
    return {doing + ": " + std::generic_category().message(errno)};
}

inline bool write_all(std::FILE* file, const std::string& text) {
    return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

/// The bytes of a file, or of standard input for "-".
inline thwack::Result<std::string> read_input(const std::string& path) {
    constexpr std::size_t most = std::size_t{256} << 20U;
    const thwack::Error too_large{"a scene may be at most 256 MiB"};
    std::error_code unknown;
    if (path != "-" && fs::file_size(path, unknown) > most && !unknown) return too_large;

    const File opened(path == "-" ? nullptr : std::fopen(path.c_str(), "rb"));
    std::FILE* const file = path == "-" ? stdin : opened.get();
    if (file == nullptr) return system_fault("cannot open it");
    std::string text;
    std::array<char, 65536> chunk{};
    while (const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file)) {
        if (text.size() + size > most) return too_large;
        text.append(chunk.data(), size);
    }
    if (std::ferror(file) != 0) return system_fault("cannot read it");
    return text;
}

/// Whether two paths lead to one file, which need not exist yet.
inline bool same_file(const std::string& a, const std::string& b) {
    if (a.empty() || b.empty() || a == "-" || b == "-") return false;
    std::error_code error;
    const auto resolved = [&](const std::string& path) {
        return fs::weakly_canonical(fs::absolute(path, error), error);
    };
    return resolved(a) == resolved(b) && !error;
}

/// Whether a path is that of a file with just these bytes.
inline bool holds(const std::string& path, const std::string& bytes) {
    std::error_code error;
    if (path == "-" || fs::file_size(path, error) != bytes.size() || error) return false;
    const thwack::Result<std::string> contents = read_input(path);
    return contents && *contents == bytes;
}

/// Each file is written beside its target first, and takes its place only once all of them have been written.
class Outputs {
public:
    Outputs() = default;
    Outputs(const Outputs&) = delete;
    Outputs& operator=(const Outputs&) = delete;

    ~Outputs() {
        std::error_code ignored;
        for (const auto& [draft, target] : drafts_) fs::remove(draft, ignored);
    }

    /// Writes a file's draft. Standard output, a pipe or a device is only opened, and waits for `print`.
    std::optional<thwack::Error> stage(const std::string& path, std::string text) {
        std::error_code error;
        // A pipe or a device must not be replaced, and has no old contents to keep.
        const bool is_stream = path == "-" || (fs::exists(path, error) && !fs::is_regular_file(path, error));
        File file;
        if (path != "-") {
            file = is_stream ? File(std::fopen(path.c_str(), "wb")) : open_draft(path);
            if (!file || (!is_stream && !write_all(file.get(), text))) return system_fault("cannot write " + path);
        }
        if (is_stream) streams_.push_back({path, std::move(file), std::move(text)});
        return std::nullopt;
    }

    [[nodiscard]] std::optional<thwack::Error> print() const {
        for (const auto& [path, file, text] : streams_) {
            if (!write_all(file ? file.get() : stdout, text)) return system_fault("cannot write " + path);
        }
        return std::nullopt;
    }

    std::optional<thwack::Error> commit() {
        for (; !drafts_.empty(); drafts_.pop_back()) {
            const auto& [draft, target] = drafts_.back();
            std::error_code error;
            if (const fs::file_status old = fs::status(target, error); fs::exists(old)) {
                fs::permissions(draft, old.permissions(), error);
            }
            fs::rename(draft, target, error);
            if (error) return thwack::Error{"cannot replace " + target.string() + ": " + error.message()};
        }
        return std::nullopt;
    }

private:
    struct Stream {
        std::string path;
        File file; ///< Null for standard output.
        std::string text;
    };

    File open_draft(const std::string& path) {
        std::error_code error;
        const fs::path resolved = fs::canonical(path, error); // Through a link, to what it names.
        const fs::path target = error ? fs::path(path) : resolved;
        for (int attempt = 0;; ++attempt) {
            const std::string draft = target.string() + ".part" + std::to_string(attempt);
            File file(std::fopen(draft.c_str(), "wbx"));
            if (file) drafts_.emplace_back(draft, target);
            if (file || errno != EEXIST) return file;
        }
    }

    std::vector<std::pair<fs::path, fs::path>> drafts_;
    std::vector<Stream> streams_;
};

} // namespace field_tool
