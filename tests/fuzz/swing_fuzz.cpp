// Plays any weapon, under any speed scales, against any enemies. No call may crash or hang, hit an invalid value,
// divide by zero, overflow or raise FE_INVALID on valid input, or give a hit that is not made of numbers. Neither the
// kind of range, the cache nor a save may change a hit.

#include "thwack/draw.hpp"
#include "thwack/orbit.hpp"
#include "thwack/scene.hpp"

#include <algorithm>
#include <array>
#include <cfenv>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>
#include <set>
#include <span>
#include <utility>
#include <vector>

#define EXPECT(condition) expect(condition, #condition, __LINE__)

namespace {

void expect(bool holds, const char* condition, int line) {
    if (holds) return;
    std::fprintf(stderr, "swing_fuzz.cpp:%d: %s\n", line, condition);
    std::abort();
}

/// The input as values. Past its end all is zero.
template <class T>
class Reader {
public:
    explicit Reader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    int byte() {
        if (bytes_.empty()) return 0;
        const int first = bytes_.front();
        bytes_ = bytes_.subspan(1);
        return first;
    }

    /// Raw bits alone would seldom touch, so most sizes are small quarters, powers of two, or the last one again.
    T size() {
        const int kind = byte();
        if (kind < 200) return last_ = static_cast<T>(kind % 100) / 4;
        if (kind < 220) return last_ = std::ldexp(T{1}, byte() - 128);
        if (kind < 240) return last_;
        std::array<std::uint8_t, sizeof(T)> raw{};
        for (std::uint8_t& part : raw) part = static_cast<std::uint8_t>(byte());
        std::memcpy(&last_, raw.data(), sizeof(T));
        return last_;
    }

    T number() { return byte() % 2 == 0 ? size() : -size(); }
    thwack::Vec2<T> point() { return {number(), number()}; }

    /// One of `count` enumerators, or seldom none of them.
    template <class E>
    E choice(int count) {
        const int kind = byte();
        return static_cast<E>(kind == 255 ? count : kind % count);
    }

    thwack::BasicOrbitWeapon<T> weapon() {
        return {size(),
                number(),
                size(),
                size() / 8,
                size(),
                {{1, 1 + byte() % 9}},
                choice<thwack::Timing>(2),
                byte() % 2 == 0 ? std::nullopt : std::optional(size()),
                choice<thwack::Ramp>(2),
                byte() % 2 == 1,
                choice<thwack::Blade>(3),
                size(),
                size() / 4};
    }

private:
    std::span<const std::uint8_t> bytes_;
    T last_ = 0;
};

template <class T>
bool is_finite(const thwack::Vec2<T>& v) {
    return std::isfinite(v.x) && std::isfinite(v.y);
}

/// A long tick rightly gives hits without end, so each enemy dies of its third.
template <class T, class Enemies>
auto hits_on(thwack::BasicSwing<T>& swing, const thwack::BasicTarget<T>& ship, Enemies enemies) {
    std::vector<thwack::BasicBladeHit<T>> hits;
    std::vector<int> wounds(enemies.size());
    thwack::strike(swing, ship, enemies, [&](const thwack::BasicBladeHit<T>& hit) {
        auto& enemy = *std::next(enemies.begin(), static_cast<std::ptrdiff_t>(hit.index));
        EXPECT(!why_invalid(swing) && !why_invalid(enemy) && is_hittable(enemy));
        EXPECT(hit.time >= swing.previous_age && hit.time <= swing.age && hit.blade < swing.blades);
        EXPECT(std::abs(std::hypot(hit.direction.x, hit.direction.y) - 1) < static_cast<T>(1e-5));
        EXPECT(is_finite(hit.spark));
        enemy.alive = ++wounds[hit.index] < 3;
        hits.push_back(hit);
        return hit.index == 21 && hit.blade % 2 == 1 ? thwack::Reaction::ignore : thwack::Reaction::pierce;
    });
    return hits;
}

template <class T>
void fuzz_swing(Reader<T> in) {
    const thwack::BasicOrbitWeapon<T> weapon = in.weapon();
    auto swing = thwack::fire(weapon, 1, in.number());
    EXPECT(!why_invalid(weapon) || is_finished(swing));
    const bool is_valid = !why_invalid(swing);
    const thwack::BasicTarget<T> ship{0, in.point(), 0, in.point()};

    // A whole block, so that it is prefiltered. All but a few are dead, to save time.
    std::vector<thwack::BasicTarget<T>> crowd(64, {.id = 0, .alive = false});
    for (std::size_t i = 0; i < 4; ++i) crowd[i * 21] = {i, in.point(), in.size() / 4, in.point()};

    for (int tick = 0; tick < 3; ++tick) {
        const T scale = in.byte() % 2 == 0 ? 1 : in.size();
        const T dt = in.size() / 8;
        const bool all_valid =
            is_valid && !why_invalid(ship) && std::isfinite(scale) && std::isfinite(dt) &&
            std::none_of(crowd.begin(), crowd.end(), [](auto& e) { return why_invalid(e).has_value(); });
        std::feclearexcept(FE_DIVBYZERO | FE_INVALID);
        thwack::set_speed_scale(swing, scale);
        thwack::advance(swing, dt);
        EXPECT(blade_count(swing) > 0 || !is_valid);
        EXPECT(swing_life(swing) >= 0 && swing_life(swing) <= 1 && std::isfinite(blade_angle(swing, 0)));
        EXPECT(!is_valid || !swing.loop ||
               (!is_finished(swing) && blade_angle(swing, 0) >= 0 && blade_angle(swing, 0) < 7));

        auto twin = swing;
        twin.cache = {};
        std::feclearexcept(FE_OVERFLOW);
        EXPECT(hits_on(swing, ship, crowd) == hits_on(twin, ship, std::list(crowd.begin(), crowd.end())));
        EXPECT(std::fetestexcept(all_valid ? FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW : FE_DIVBYZERO) == 0);
        EXPECT(twin == swing || !is_valid);

        const std::array shots{thwack::BasicProjectile2D<T>{in.point(), in.point(), in.size() / 4}};
        thwack::shoot(shots, in.byte() % 2 == 0 ? dt : in.size(), thwack::against(swing, ship, [&](const auto& hit) {
                          EXPECT(!why_invalid(swing) && !why_invalid(shots[0]) &&
                                 std::cmp_less(hit.target, swing.blades));
                          EXPECT(hit.t >= 0 && hit.t <= 1 && is_finite(hit.point));
                          EXPECT(std::abs(std::hypot(hit.normal.x, hit.normal.y) - 1) < static_cast<T>(1e-5));
                          return thwack::Reaction::pierce;
                      }));
    }
    if (!is_valid || in.byte() % 8 != 1) return;
    thwack::outline(swing, ship, [](const auto& from, const auto& to) { EXPECT(is_finite(from) && is_finite(to)); });
    EXPECT(*thwack::read_weapon<T>(nlohmann::json(weapon).dump()) == weapon);
    EXPECT(why_invalid(swing) || *thwack::read_swing<T>(swing) == swing);
}

/// Contacts and cooldowns, beside a set of the pairs that they should hold.
void fuzz_pairs(Reader<float> in) {
    thwack::Contacts contacts;
    thwack::HitCooldowns struck{thwack::forever};
    std::set<std::pair<std::uint64_t, std::uint64_t>> met, touched, hit;
    for (int call = in.byte(); call != 0; call = in.byte()) {
        const auto a = static_cast<std::uint64_t>(call % 4), b = static_cast<std::uint64_t>(in.byte()) << (call % 56);
        EXPECT(contacts.touch(a, b) == met.emplace(a, b).second);
        EXPECT(struck.try_hit(a, b, call) == hit.emplace(a, b).second);
        touched.emplace(a, b);
        if (call < 240) continue;
        contacts.end_tick([&](std::uint64_t x, std::uint64_t y) { EXPECT(met.erase({x, y}) == 1); });
        EXPECT(met == std::exchange(touched, {}));
        struck.forget(a);
        std::erase_if(hit, [&](const auto& pair) { return pair.first == a; });
    }
    EXPECT(*thwack::read_contacts(contacts) == contacts && *thwack::read_hit_cooldowns(struck) == struck);
}

void fuzz_text(std::string_view text) {
    const auto weapon = thwack::read_weapon(text);
    const std::string& message = weapon.error().message;
    EXPECT(weapon ? !why_invalid(*weapon) : !message.empty());
    EXPECT(std::none_of(message.begin(), message.end(), [](unsigned char letter) { return letter < ' '; }));
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    if (size == 0) return 0;
    if (data[0] == '{') {
        fuzz_text({reinterpret_cast<const char*>(data), size});
    } else if (data[0] % 16 == 15) {
        fuzz_pairs(Reader<float>({data + 1, size - 1}));
    } else if (data[0] % 2 == 0) {
        fuzz_swing(Reader<float>({data + 1, size - 1}));
    } else {
        fuzz_swing(Reader<double>({data + 1, size - 1}));
    }
    return 0;
}
