// Replaces the global operator new, to count allocations. For one file of a program of its own.
#pragma once

#include "thwack/core/config.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace test {

inline std::size_t allocations = 0;

/// The count at which an allocation throws `std::bad_alloc`.
inline std::size_t failing_allocation = 0;

/// Keeps malloc's own pointer just before the aligned one.
THWACK_NOINLINE inline void* allocate(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) {
    ++allocations;
#ifdef __cpp_exceptions
    if (allocations == failing_allocation) throw std::bad_alloc();
#endif
    void* const block = std::malloc(size + alignment + sizeof(void*));
    if (block == nullptr) std::abort();
    char* const first = static_cast<char*>(block) + sizeof(void*);
    void* const aligned = first + (0 - reinterpret_cast<std::uintptr_t>(first)) % alignment;
    static_cast<void**>(aligned)[-1] = block;
    return aligned;
}

THWACK_NOINLINE inline void release(void* memory) {
    if (memory != nullptr) std::free(static_cast<void**>(memory)[-1]);
}

} // namespace test

// NOLINTBEGIN(misc-definitions-in-headers): replacements may not be inline
// clang-format off
void* operator new(std::size_t size) { return test::allocate(size); }
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept { return test::allocate(size); }
void* operator new(std::size_t size, std::align_val_t to) { return test::allocate(size, static_cast<std::size_t>(to)); }
void operator delete(void* memory) noexcept { test::release(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { test::release(memory); }
void operator delete(void* memory, std::align_val_t /*to*/) noexcept { test::release(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*to*/) noexcept { test::release(memory); }
// clang-format on
// NOLINTEND(misc-definitions-in-headers)
