#include "thwack/core/elements.hpp"
#include "thwack/core/members.hpp"
#include "thwack/core/result.hpp"

#include "support/test.hpp"

#include <functional>
#include <memory>
#include <vector>

using namespace thwack;

namespace {

struct UpperVector {
    double X, Y, Z;
};

struct UpperQuat {
    double W, X, Y, Z;
};

struct Numbered {
    int id;
};

template <class R, class P = std::identity>
std::vector<std::uint64_t> visited(R& range, P projection = {}) {
    std::vector<std::uint64_t> seen;
    const std::size_t count = detail::for_each_entity(range, projection, [&](std::size_t index, const auto& entity) {
        seen.push_back(100 * index + detail::id_of(entity));
    });
    seen.push_back(count);
    return seen;
}

} // namespace

TEST_CASE("foreign vectors and quaternions convert both ways by name", "[core]") {
    CHECK(as<glm::vec3>(UpperVector{1, 2, 3}) == glm::vec3(1, 2, 3));
    CHECK(as<UpperVector>(glm::vec3(1, 2, 3)).Z == 3);
    const auto q = as<glm::quat>(UpperQuat{4, 1, 2, 3});
    CHECK((q.x == 1 && q.y == 2 && q.z == 3 && q.w == 4));
    CHECK(as<UpperQuat>(q).W == 4);
    CHECK(xy(UpperVector{1, 2, 3}) == glm::dvec2(1, 2));
    CHECK(xz(glm::vec3(1, 2, 3)) == glm::vec2(1, 3));
}

TEST_CASE("a struct's members may be vectors or loose numbers", "[core]") {
    struct Loose {
        int x = 1, y = 2, z = 3;
        float qx = 4, qy = 5, qz = 6, qw = 7, vx = 8, vy = 9, vz = 10, wx = 11, wy = 12, wz = 13;
    };
    CHECK(detail::position_of<3, float>(Loose{}) == glm::vec3(1, 2, 3));
    CHECK(detail::orientation_of<float>(Loose{}) == detail::make_quat<float>(4, 5, 6, 7));
    CHECK(detail::velocity_of<3, float>(Loose{}) == glm::vec3(8, 9, 10));
    CHECK(detail::spin_of<3, double>(Loose{}) == glm::dvec3(11, 12, 13));

    struct Actor {
        UpperVector center{1, 2, 3}, velocity{4, 5, 6};
        unsigned alive : 1 = 0;
    };
    CHECK(detail::position_of<3, double>(Actor{}) == glm::dvec3(1, 2, 3));
    CHECK(detail::velocity_of<3, double>(Actor{}) == glm::dvec3(4, 5, 6));
    CHECK_FALSE(detail::is_alive(Actor{}));
}

TEST_CASE("a struct without optional members is live, still and has no id", "[core]") {
    const glm::vec2 bare(1, 2);
    CHECK(detail::position_of<2, float>(bare) == bare);
    CHECK(detail::velocity_of<2, float>(bare) == glm::vec2(0, 0));
    CHECK(detail::is_alive(bare));
    CHECK_FALSE(detail::is_dying(bare));
    CHECK_FALSE(detail::is_lag_frozen(bare));
    CHECK(detail::spawn_age_of(bare) > 1e30);
    CHECK(detail::id_of(bare) == no_id);
    CHECK(detail::shooter_id_of(bare) == no_id);
}

TEST_CASE("a near miss of a name is noticed in any house style", "[core]"){
#define NOTICES(Hint, name)                                                                                            \
    {                                                                                                                  \
        struct Styled {                                                                                                \
            int name; /* NOLINT(bugprone-macro-parentheses) */                                                         \
        };                                                                                                             \
        STATIC_REQUIRE(detail::Hint<Styled>);                                                                          \
        STATIC_REQUIRE(!detail::Hint<UpperVector>);                                                                    \
    }
    NOTICES(HintsAtAlive, m_isAlive) NOTICES(HintsAtAlive, mAlive) NOTICES(HintsAtAlive, _alive)
        NOTICES(HintsAtAlive, bIsDead) NOTICES(HintsAtAlive, is_destroyed) NOTICES(HintsAtDying, m_Dying)
            NOTICES(HintsAtVelocity, velocity_) NOTICES(HintsAtVelocity, m_vel) NOTICES(HintsAtSpin, ang_vel)
#undef NOTICES
}

TEST_CASE("an id is an integer, an enum or a pointer", "[core]") {
    enum class Handle : std::uint16_t { boss = 7 };
    const int object = 0;
    CHECK(Id{} == no_id);
    CHECK(Id{0} == 0U);
    CHECK(Id{static_cast<const int*>(nullptr)} == no_id);
    CHECK(Id{Handle::boss} == 7U);
    CHECK(Id{-1} == no_id);
    CHECK(Id{&object} == reinterpret_cast<std::uintptr_t>(&object));
    STATIC_REQUIRE(!std::default_initializable<RequiredId>);
}

TEST_CASE("null elements are skipped but counted", "[core]") {
    using Seen = std::vector<std::uint64_t>;
    Numbered first{1};
    Numbered third{3};
    Numbered* pointers[] = {&first, nullptr, &third}; // NOLINT(*-avoid-c-arrays): a game's own array
    CHECK(visited(pointers) == Seen{1, 203, 3});
    CHECK(visited(pointers, [](const Numbered* p) { return Numbered{p->id * 2}; }) == Seen{2, 206, 3});
    CHECK(visited(pointers, [](const Numbered& n) { return n.id == 1 ? nullptr : &n; }) == Seen{203, 3});

    std::vector<std::unique_ptr<Numbered>> owners(2);
    owners[1] = std::make_unique<Numbered>(third);
    CHECK(visited(owners) == Seen{103, 2});

    std::vector<std::reference_wrapper<Numbered>> references{third};
    CHECK(visited(references) == Seen{3, 1});

    std::vector<std::pair<int, Numbered>> pairs{{0, first}};
    CHECK(visited(pairs, &std::pair<int, Numbered>::second) == Seen{1, 1});
}

TEST_CASE("a projection may be a pointer to a member, through any kind of element", "[core]") {
    struct Actor {
        Numbered body;
        [[nodiscard]] Numbered twin() const { return {body.id + 1}; }
    };
    Actor actor{{7}};
    const auto both_read = [](auto element) {
        std::vector<decltype(element)> list;
        list.push_back(std::move(element));
        CHECK(visited(list, &Actor::body) == std::vector<std::uint64_t>{7, 1});
        CHECK(visited(list, &Actor::twin) == std::vector<std::uint64_t>{8, 1});
    };
    both_read(actor);
    both_read(&actor);
    both_read(std::cref(actor));
    both_read(std::make_unique<Actor>(actor));
}

TEST_CASE("a result holds a value or an error", "[core]") {
    const Result<std::string> good = std::string("rock");
    REQUIRE(good);
    CHECK(*good == "rock");
    CHECK(good.value_or("none") == "rock");

    const Result<std::string> bad = Error{"count is -1"};
    CHECK_FALSE(bad.has_value());
    CHECK(bad.error().message == "count is -1");
    CHECK(bad->empty());
    CHECK(bad.value_or("none") == "none");
}
