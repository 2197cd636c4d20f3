// An index of rocks, for `shoot`, `blast` and `ram`.
#pragma once

#include "thwack/asteroid/detail/rock_targets.hpp"
#include "thwack/asteroid/rock.hpp"
#include "thwack/index/shape_index.hpp"

namespace thwack {

/// A `BoxIndex` of rocks, with each one's size and the rules for hitting them. Every query sees the rocks as hits have
/// worn them since the latest `update`.
template <Scalar T>
class BasicRockIndex : public BasicBoxIndex<T> {
public:
    /// An empty index with the default rules.
    BasicRockIndex() = default;

    /// An empty index. Its rules never change.
    THWACK_INLINE explicit BasicRockIndex(const BasicRockRules<T>& rules) noexcept : rocks_{rules} {
        this->data_.follows_motion = rules.follow_motion;
    }

    /// Takes whatever rocks exist now, and returns how many were skipped as invalid. Null and dead ones are skipped
    /// too, and all keep their indices. It allocates only when the range is longer than ever before.
    template <Range R, ElementFunction<R> P = std::identity>
    THWACK_API std::size_t update(R&& rocks, P projection = {}) {
        this->data_.holds_rocks = true;
        rocks_.reporting = detail::no_index;
        const auto read = [this](std::size_t i, const auto& rock, detail::Record<T>& record)
                              THWACK_INLINE_LAMBDA { return detail::read_rock(rocks_, i, rock, record); };
        const auto make_room = [this](std::size_t length) { detail::grow(rocks_.sizes, length); };
        return detail::update<3>(this->data_, rocks, projection, read, make_room);
    }

    /// This index, as the `BoxIndex` that it is.
    [[nodiscard]] const BasicBoxIndex<T>& boxes() const noexcept { return *this; }

    /// The rules that the index was made with.
    [[nodiscard]] const BasicRockRules<T>& rules() const noexcept { return rocks_.rules; }

private:
    friend detail::RockAccess;
    detail::RockData<T> rocks_;
};

using RockIndex = BasicRockIndex<float>;

} // namespace thwack
