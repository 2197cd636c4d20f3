// An index's shapes as the `Targets` of the bullet pass, with or without the game's own list of them.
#pragma once

#include "thwack/combat/detail/bullet_pass.hpp"
#include "thwack/index/detail/refit.hpp"

namespace thwack::detail::inline THWACK_ISA {

/// `Data` is an `IndexData<T>`, which may be const. `OnHit` is a reference, unless the callback was a temporary.
template <Scalar T, int N, std::destructible Data, Callback OnHit>
struct ShapeTargets {
    using Precision = T;
    static constexpr int dimensions = N;
    static constexpr bool may_pierce = Returns<Reaction, OnHit, BasicTargetHit<T, N>>;

    Data& data;
    OnHit on_hit;

    bool begin(T dt) {
        if constexpr (!std::is_const_v<Data>) cover_motion<N>(data, dt); // The queries of a const index widen instead.
        return true;
    }

    [[nodiscard]] Data* index() const noexcept { return &data; }

    [[nodiscard]] THWACK_INLINE Cast<T> cast(const Bullet<T>& bullet) const noexcept {
        return cast_of<N>(data, bullet.path, data.rewind(bullet.dt), bullet.filter());
    }

    THWACK_INLINE Reaction report(const Bullet<T>& bullet, std::uint32_t i, const BasicHit<T>& contact) {
        static_assert(Takes<OnHit, BasicTargetHit<T, N>>,
                      "thwack: for shapes, write the callback as [](const thwack::TargetHit& hit) {}, or with "
                      "TargetHit2D; a BulletHit needs a RockIndex that is not const");
        return detail::call_back<Reaction::stop>(on_hit, target_hit<N>(bullet, i, data.records[i].id, contact));
    }

    void end() const noexcept {}
};

template <class R>
concept RandomAccess =
    requires(R& range) { detail::first_of(range) + (detail::end_of(range) - detail::first_of(range)); };

/// Any indexed `Targets`, less those that the game's own list says are dead. `R` is a reference, unless the list was a
/// temporary.
template <Targets Base, Range R, ElementFunction<R> P>
struct LivingTargets : Base {
    using T = typename Base::Precision;

    R list;
    P projection;
    std::size_t count = 0;

    bool begin(T dt) {
        count = static_cast<std::size_t>(detail::end_of(list) - detail::first_of(list));
        return Base::begin(dt);
    }

    /// An element that the list does not reach is taken to be alive.
    bool is_living(std::size_t i) {
        bool living = i >= count;
        if (living) return true;
        auto&& element = *(detail::first_of(list) + static_cast<std::ptrdiff_t>(i));
        detail::visit_entity(element, projection,
                             [&](const auto& entity) { living = detail::is_alive(detail::members_of(entity)); });
        return living;
    }

    THWACK_INLINE Cast<T> cast(const Bullet<T>& bullet) noexcept {
        Cast<T> cast = Base::cast(bullet);
        cast.filter.accept = [](void* self, std::size_t i) { return static_cast<LivingTargets*>(self)->is_living(i); };
        cast.filter.context = this;
        return cast;
    }

    THWACK_INLINE Reaction report(const Bullet<T>& bullet, std::uint32_t i, const BasicHit<T>& contact) {
        const Reaction reaction = Base::report(bullet, i, contact);
        if (!is_living(i)) Base::index()->remove(i);
        return reaction;
    }

    /// A callback may have killed others too, as with a splash.
    void end() {
        for (std::size_t i = 0; i < count; ++i)
            if (!is_living(i)) Base::index()->remove(i);
    }
};

} // namespace thwack::detail::inline THWACK_ISA
