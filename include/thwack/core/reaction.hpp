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
template <class F>
concept Callback =
    std::is_class_v<std::remove_reference_t<F>> || std::is_function_v<std::remove_pointer_t<std::decay_t<F>>> ||
    std::is_member_function_pointer_v<std::decay_t<F>>;

namespace detail {

/// Calls back, and returns the answer, or `Silence` if the callback gives no `Reaction`.
template <Reaction Silence, class... Args, std::invocable<Args...> F>
[[nodiscard]] THWACK_INLINE Reaction call_back(F& callback, Args&&... args) {
    using Answer = std::remove_cvref_t<std::invoke_result_t<F&, Args...>>;
    static_assert(!std::same_as<Answer, bool>, "thwack: a callback may not return bool; return nothing, or "
                                               "thwack::Reaction::stop, pierce or ignore");
    if constexpr (std::same_as<Answer, Reaction>) {
        return callback(std::forward<Args>(args)...);
    } else {
        static_cast<void>(callback(std::forward<Args>(args)...));
        return Silence;
    }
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
    template <class... Args, std::invocable<Args...> F>
    THWACK_INLINE void report(F& callback, Args&&... args) {
        add(detail::call_back<Reaction::pierce>(callback, std::forward<Args>(args)...));
    }
};

} // namespace detail
} // namespace thwack
