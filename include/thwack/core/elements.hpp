// Iterates over a game's range. It follows pointers, skips null ones, and applies the projection.
#pragma once

#include "thwack/core/scalar.hpp"

namespace thwack {
namespace detail::inline THWACK_ISA {

/// A pointer, a smart pointer or an optional.
template <class E>
concept Indirect = !std::is_array_v<std::remove_cvref_t<E>> && requires(E& element) {
    *element;
    static_cast<bool>(element);
};

template <class E>
concept ReferenceWrapper = !std::same_as<std::unwrap_reference_t<std::remove_cvref_t<E>>, std::remove_cvref_t<E>>;

template <class R>
concept StandardRange = requires(R& range) { std::begin(range) != std::end(range); };

template <class R>
concept Iterable = StandardRange<R> || requires(R& range) { begin(range) != end(range); };

template <class R>
concept SizedRange = std::integral<decltype(std::declval<R&>().size())>;

/// The iterator that a range-for would start with.
template <Iterable R>
constexpr auto first_of(R& range) {
    if constexpr (StandardRange<R>) return std::begin(range);
    if constexpr (!StandardRange<R>) return begin(range);
}

/// What a range-for would compare its iterator with.
template <Iterable R>
constexpr auto end_of(R& range) {
    if constexpr (StandardRange<R>) return std::end(range);
    if constexpr (!StandardRange<R>) return end(range);
}

template <class E>
constexpr bool is_null([[maybe_unused]] E& element) {
    if constexpr (Indirect<E>) return !static_cast<bool>(element);
    if constexpr (!Indirect<E>) return false;
}

/// The struct that a non-null element points to, or the element itself.
template <class E>
constexpr decltype(auto) referent(E& element) {
    if constexpr (Indirect<E>) {
        return *element;
    } else if constexpr (ReferenceWrapper<E>) {
        return element.get();
    } else {
        return (element);
    }
}

template <class R>
using ElementOf = std::remove_reference_t<decltype(*detail::first_of(std::declval<R&>()))>;

/// A range that can be read more than once. An engine's own container, such as Unreal's `TArray`, may have iterators
/// that do not say so, but one that knows its length or has subscripts holds its elements.
template <class R, class I = decltype(detail::first_of(std::declval<R&>()))>
concept MultiPass = std::forward_iterator<I> ||
                    (std::copy_constructible<I> &&
                     (requires(R& r) { r[0]; } || requires(R& r) { r.Num(); } || (SizedRange<R> && Iterable<const R>)));

template <class F, class E>
concept TakesElement = std::invocable<F&, E&> || std::invocable<F&, decltype(detail::referent(std::declval<E&>()))>;

/// Calls a function, or reads a member, with the element as the range holds it, or else with what it points to.
template <class E, TakesElement<std::remove_reference_t<E>> F>
constexpr decltype(auto) call_with(F& function, E&& element) {
    if constexpr (requires { function(std::forward<E>(element)); }) {
        return function(std::forward<E>(element));
    } else if constexpr (std::is_member_function_pointer_v<F> && requires { (element.*function)(); }) {
        return (element.*function)();
    } else if constexpr (std::is_member_object_pointer_v<F> && requires { element.*function; }) {
        return (element.*function);
    } else if constexpr (ReferenceWrapper<E>) {
        return detail::call_with(function, element.get());
    } else {
        return detail::call_with(function, *element);
    }
}

/// The struct that the elements of `R` project to.
template <class R, TakesElement<ElementOf<R>> P>
using EntityOf = std::remove_cvref_t<decltype(detail::referent(
    std::declval<decltype(detail::call_with(std::declval<P&>(), std::declval<ElementOf<R>&>()))&>()))>;

/// Hands `visit` the struct that an element projects to, unless either is null.
template <class E, TakesElement<std::remove_reference_t<E>> P, class Visit>
THWACK_INLINE constexpr void visit_entity(E&& element, P& projection, Visit&& visit) {
    if (detail::is_null(element)) return;
    auto&& projected = detail::call_with(projection, element);
    if (!detail::is_null(projected)) std::forward<Visit>(visit)(detail::referent(projected));
}

/// Calls `visit(index, entity)` for each element that is not null. Returns the number of elements, null ones too.
template <Iterable R, TakesElement<ElementOf<R>> P, class Visit>
THWACK_INLINE constexpr std::size_t for_each_entity(R& range, P& projection, Visit visit) {
    std::size_t index = 0;
    for (auto&& element : range) {
        detail::visit_entity(element, projection, [&](const auto& entity) { visit(index, entity); });
        ++index;
    }
    return index;
}

} // namespace detail::inline THWACK_ISA

/// Anything that a range-for accepts, even if it can be read only once.
template <class R>
concept Range = detail::Iterable<std::remove_reference_t<R>>;

/// A callable that takes an element of `R`, or what that points to: a projection, or a callback.
template <class F, class R>
concept ElementFunction = Range<R> && detail::TakesElement<F, detail::ElementOf<R>>;

} // namespace thwack
