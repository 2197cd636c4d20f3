// What a callback may answer, and the one place where that answer is read.
#pragma once

#include "thwack/core/scalar.hpp"

namespace thwack {

/// A callback's answer to a hit. If it returns nothing, a bullet stops, and any other call goes on.
enum class Reaction : std::uint8_t {
    stop,   ///< The hit counts. The bullet is done, or a `for_each_` call ends.
    pierce, ///< The hit counts, and the bullet or the call goes on.
    ignore, ///< The hit does not count, wear a rock or start a cooldown. The bullet or the call goes on.
};

/// A lambda or a function. A call checks its parameters itself, so a wrong one gives one error that says what to write.
template <class F, class G = std::decay_t<F>>
concept Callback =
    std::is_class_v<G> || std::is_function_v<std::remove_pointer_t<G>> || std::is_member_function_pointer_v<G>;

namespace detail {

/// Calls back, and returns the answer, or `Silence` if the callback gives no `Reaction`. Each public call asserts that
/// its callback takes these arguments. One that does not is passed over here, so that the assertion is the only error.
template <Reaction Silence, Callback F, class... Args>
THWACK_INLINE Reaction call_back([[maybe_unused]] F& callback, [[maybe_unused]] const Args&... args) {
    static_assert(!Returns<F, bool, Args...>, "thwack: a callback may not return bool; return nothing, or "
                                              "thwack::Reaction::stop, pierce or ignore");
    Reaction reaction = Silence;
    if constexpr (Returns<F, Reaction, Args...>) {
        reaction = callback(args...);
    } else if constexpr (Takes<F, Args...>) {
        static_cast<void>(callback(args...));
    }
    return reaction;
}

/// The progress of a call that reports many results.
struct Tally {
    std::size_t count = 0; ///< The results that were not ignored.
    bool stopped = false;

    THWACK_INLINE void add(Reaction reaction) noexcept {
        count += reaction != Reaction::ignore ? 1 : 0;
        stopped = reaction == Reaction::stop;
    }

    /// Reports one result of a `for_each_` call.
    THWACK_INLINE void report(Callback auto& callback, const auto&... args) {
        add(detail::call_back<Reaction::pierce>(callback, args...));
    }
};

} // namespace detail
} // namespace thwack
