// Valid shapes made of extreme numbers. Some games trap floating-point exceptions, so no query may raise one.
#include "support/test.hpp"

#include "thwack/geometry/cast.hpp"
#include "thwack/geometry/overlaps.hpp"
#include "thwack/geometry/sector.hpp"

#include <glm/common.hpp>
#include <glm/vector_relational.hpp>

#include <algorithm>
#include <array>
#include <cfenv>
#include <string_view>

namespace solid_extremes_test {
namespace {

using namespace thwack;

/// Unless Clang is given `-ftrapping-math`, which no macro reveals, it may compute a division that the code skips.
bool raised_exception() {
#if defined(FE_INVALID) && defined(FE_DIVBYZERO) && !defined(__clang__)
    return std::fetestexcept(FE_INVALID | FE_DIVBYZERO) != 0;
#else
    return false;
#endif
}

/// Draws from 0, 1, 2 and two other sizes, so that zeros, ties and parallels are common.
template <class T>
class Extremes {
public:
    explicit Extremes(std::size_t seed) : dice_(seed), sizes_{0, 1, 2, any_size(), any_size()} {}

    T size() { return sizes_[dice_.below(sizes_.size())]; }
    T number() { return dice_.one_in(2) ? size() : -size(); }
    Vec2<T> point_2d() { return {number(), number()}; }
    Vec3<T> point() { return {number(), number(), number()}; }

    BasicBox<T> box() {
        const Vec3<T> v = point();
        const Quat<T> orientation = detail::make_quat(v.x, v.y, v.z, number());
        return {point(), {size(), size(), size()}, orientation};
    }

    BasicShape<T> solid() {
        const std::size_t kind = dice_.below(4);
        if (kind == 0) return BasicSphere<T>{point(), size()};
        if (kind == 1) return BasicCapsule<T>{point(), point(), size()};
        const auto [center, half, orientation] = box();
        if (kind == 2) return BasicBox<T>{center, half, orientation};
        return BasicRoundedBox<T>{center, half, orientation, std::min({size(), half.x, half.y, half.z})};
    }

    BasicShape2D<T> plane_shape() {
        if (dice_.one_in(2)) return BasicCircle<T>{point_2d(), size()};
        return BasicRect<T>{point_2d(), {size(), size()}, number()};
    }

    BasicSector<T> sector() {
        const T a = size(), b = size();
        return {point_2d(), std::min(a, b), std::max(a, b), number(), number()};
    }

private:
    T any_size() {
        const auto least = static_cast<double>(std::numeric_limits<T>::denorm_min());
        const auto most = static_cast<double>(std::numeric_limits<float>::max());
        const std::array<double, 6> choices{0, 0.5, least, most, dice_.scale(least, 1), dice_.scale(1, most / 2)};
        return static_cast<T>(choices[dice_.below(choices.size())]);
    }

    test::Dice dice_;
    std::array<T, 5> sizes_;
};

/// Whether an answer, if there is one, has a unit normal and a point that is not NaN.
template <class Answer>
bool is_sound(const std::optional<Answer>& answer) {
    return !answer || (std::abs(static_cast<double>(detail::length(answer->normal)) - 1) < 1e-5 &&
                       !glm::any(glm::isnan(answer->point)));
}

template <class T>
std::string_view failing_query(std::size_t seed) {
    Extremes<T> any(seed);
    std::string_view failing;
    const auto note = [&](std::string_view query, bool sound) {
        if (failing.empty() && (!sound || raised_exception())) failing = query;
    };
    const auto ask_all = [&](const auto& swept, const auto& path, const auto& target) {
        const auto gap = separation(swept.from, target);
        note("separation", gap && is_sound(gap));
        note("overlaps", gap && overlaps(swept.from, target) == (gap->distance <= 0));
        note("closest_point", !glm::any(glm::isnan(closest_point(target, path.from))));
        note("a shape cast", is_sound(cast(swept, target)));
        const auto hit = cast(path, target);
        note("a path's cast", is_sound(hit));
        const auto rest = hit ? ricochet(path, *hit) : std::nullopt;
        note("ricochet", !rest || !why_invalid(*rest));
    };
    std::feclearexcept(FE_ALL_EXCEPT);

    const BasicSweptSphere<T> path{any.point(), any.point(), any.size()};
    const BasicBox<T> box = any.box(), later{any.point(), box.half_extents, box.orientation};
    const Swept swept{any.solid(), any.solid()};
    ask_all(swept, path, any.solid());
    ask_all(Swept<BasicShape<T>>{box, later}, path, swept.to);
    note("a cast at a swept box", is_sound(cast(path, Swept<BasicBox<T>>{box, any.box()})));

    const BasicSweptCircle<T> flat_path{any.point_2d(), any.point_2d(), any.size()};
    const Swept flat{any.plane_shape(), any.plane_shape()};
    const BasicSector<T> sector = any.sector();
    ask_all(flat, flat_path, any.plane_shape());
    note("a cast at a sector", is_sound(cast(flat_path, sector)));
    note("overlaps with a sector", overlaps(sector, flat.from) == overlaps(flat.from, sector));
    return failing;
}

TEMPLATE_TEST_CASE("extreme solids get sound answers, and raise no floating-point exception", "[solids][property]",
                   float, double) {
    std::size_t faults = 0;
    for (std::size_t seed = 0; seed < test::trials(1'500, 300'000) && faults < 10; ++seed) {
        const std::string_view query = failing_query<TestType>(seed);
        if (query.empty()) continue;
        ++faults;
        UNSCOPED_INFO("seed " << seed << ": " << query);
    }
    CHECK(faults == 0);
}

TEST_CASE("a box that is turned half way round raises no floating-point exception", "[solids]") {
    for (const glm::vec3 axis : {glm::vec3{1, 0, 0}, glm::vec3{0, 1, 0}, glm::vec3{0, 0, 1}}) {
        const Box box{{0, 0, 0}, {2, 3, 4}, detail::make_quat(axis.x, axis.y, axis.z, 0.0F)};
        std::feclearexcept(FE_ALL_EXCEPT);
        const auto outside = cast({{-10, 1, 1}, {10, 1, 1}}, box), inside = cast({{1, 1, 1}, {10, 1, 1}}, box);
        CHECK_FALSE(raised_exception());
        CHECK(outside.value().t == about(0.4));
        CHECK(inside.value().started_inside);
    }
}

} // namespace
} // namespace solid_extremes_test
