// Reads a fuzzer's bytes as solids.
#pragma once

#include "thwack/geometry/solids.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>

#define EXPECT(condition) fuzzing::expect(condition, #condition, __FILE__, __LINE__)

namespace fuzzing {

inline void expect(bool holds, const char* condition, const char* file, int line) {
    if (holds) return;
    std::fprintf(stderr, "%s:%d: %s\n", file, line, condition);
    std::abort();
}

template <class... Values>
bool valid(const Values&... values) {
    return (!thwack::why_invalid(values) && ...);
}

/// The input as shapes. Past its end all is zero.
template <class T>
class ShapeReader {
public:
    explicit ShapeReader(std::span<const std::uint8_t> bytes) : bytes_(bytes), signed_sizes_(byte() % 8 == 7) {}

    std::uint8_t byte() {
        if (bytes_.empty()) return 0;
        const std::uint8_t first = bytes_.front();
        bytes_ = bytes_.subspan(1);
        return first;
    }

    /// Raw bits alone would seldom touch, so most numbers are small quarters, powers of two, or near the last one.
    T number() {
        const int kind = byte();
        if (kind < 160) return last_ = static_cast<T>(kind < 100 ? kind : 100 - kind) / 4;
        if (kind < 176) return last_ = std::ldexp(T{1}, byte() - 128);
        if (kind < 192) return last_ = std::nextafter(last_, kind % 2 == 0 ? T{0} : last_ * 2 + 1);
        if (kind < 208) return kind % 2 == 0 ? last_ : -last_;
        std::array<std::uint8_t, sizeof(T)> raw{};
        for (std::uint8_t& part : raw) part = byte();
        std::memcpy(&last_, raw.data(), sizeof(T));
        return last_;
    }

    bool flag() { return byte() % 2 == 1; }
    T size() { return signed_sizes_ ? number() : std::abs(number()); }
    thwack::Vec3<T> sizes() { return {size(), size(), size()}; }
    thwack::Vec2<T> flat() { return {number(), number()}; }
    thwack::Vec3<T> point() { return {number(), number(), number()}; }
    thwack::BasicBox<T> box() { return {point(), sizes(), orientation()}; }

    thwack::Quat<T> orientation() {
        const thwack::Vec3<T> v = point();
        return thwack::detail::make_quat(v.x, v.y, v.z, number());
    }

    thwack::BasicShape<T> solid() {
        const int kind = byte() % 4;
        if (kind == 0) return held(thwack::BasicSphere<T>{point(), size()});
        if (kind == 1) return held(thwack::BasicCapsule<T>{point(), point(), size()});
        if (kind == 2) return held(box());
        return held(thwack::BasicRoundedBox<T>{point(), sizes(), orientation(), size()});
    }

    thwack::BasicShape2D<T> plane_shape() {
        const int kind = byte() % 3;
        if (kind == 0) return thwack::BasicCircle<T>{flat(), size()};
        if (kind == 1) return thwack::BasicCapsule2D<T>{flat(), flat(), size()};
        const thwack::BasicRect<T> rect{flat(), {size(), size()}, number()};
        EXPECT(!thwack::why_invalid(rect) == !thwack::why_invalid(thwack::BasicShape2D<T>(rect)));
        return rect;
    }

private:
    template <class S>
    static thwack::BasicShape<T> held(const S& solid) {
        EXPECT(!thwack::why_invalid(solid) == !thwack::why_invalid(thwack::BasicShape<T>(solid)));
        return solid;
    }

    std::span<const std::uint8_t> bytes_;
    bool signed_sizes_; ///< Seldom, or few shapes would be valid.
    T last_ = 0;
};

} // namespace fuzzing
