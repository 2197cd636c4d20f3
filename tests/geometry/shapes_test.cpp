#include "thwack/geometry/shapes.hpp"

#include "support/test.hpp"

#include <string>

using namespace thwack;

namespace {

template <class S>
std::string fault_of(const S& shape) {
    return std::string(why_invalid(shape).value_or("valid"));
}

} // namespace

TEMPLATE_TEST_CASE("why_invalid names the first bad field and the cause", "[geometry]", float, double) {
    using T = TestType;
    const std::string not_a_number = " is NaN, infinite or beyond 3.4e38";
    for (const T bad : {test::nan<T>, -test::nan<T>, test::infinity<T>, -test::infinity<T>}) {
        CHECK(fault_of(BasicCircle<T>{{0, bad}, -1}) == "center" + not_a_number);
        CHECK(fault_of(BasicWedge<T>{.sweep = bad}) == "sweep" + not_a_number);
        CHECK(fault_of(BasicSphere<T>{.radius = bad}) == "radius" + not_a_number);
        CHECK(fault_of(BasicSegment<T>{.to = {0, 0, bad}}) == "to" + not_a_number);
        CHECK(fault_of(BasicBox<T>{.orientation = detail::make_quat<T>(0, 0, 0, bad)}) == "orientation" + not_a_number);
    }
    CHECK(fault_of(BasicSweptSphere<T>{.radius = -1}) == "radius is negative");
    CHECK(fault_of(Swept<BasicBox<T>>{.to = {.half_extents = {1, -1, 1}}}) == "half_extents is negative");
    CHECK(fault_of(BasicSector<T>{.inner_radius = 2, .outer_radius = 1}) == "inner_radius is above outer_radius");
}

TEMPLATE_TEST_CASE("zero, minus zero and the largest float are valid sizes", "[geometry]", float, double) {
    using T = TestType;
    CHECK(fault_of(BasicBox<T>{}) == "valid");
    CHECK(fault_of(BasicSphere<T>{.radius = -T{0}}) == "valid");
    CHECK(fault_of(BasicSphere<T>{.radius = static_cast<T>(std::numeric_limits<float>::max())}) == "valid");
    CHECK(fault_of(BasicSphere<T>{.radius = -std::numeric_limits<T>::denorm_min()}) == "radius is negative");
}

TEST_CASE("a double beyond the range of float is invalid", "[geometry]") {
    CHECK(why_invalid(BasicSphere<double>{{1e39, 0, 0}, 1}).has_value());
}
