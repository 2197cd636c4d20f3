// Replaces the global operator new, to count allocations. For one file of a program of its own.
#pragma once

#include "thwack/core/config.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

namespace test {

inline std::size_t allocations = 0;

/// Keeps malloc's own pointer just before the aligned one.
THWACK_NOINLINE inline void* allocate(std::size_t size, std::size_t alignment = alignof(std::max_align_t)) {
    ++allocations;
    char* const block = static_cast<char*>(std::malloc(size + alignment + sizeof(char*)));
    if (block == nullptr) std::abort();
    char* const first = block + sizeof(char*);
    char* const aligned = first + (0 - reinterpret_cast<std::uintptr_t>(first)) % alignment;
    std::memcpy(aligned - sizeof(char*), static_cast<const void*>(&block), sizeof(char*));
    return aligned;
}

THWACK_NOINLINE inline void release(void* memory) {
    void* block = nullptr;
    if (memory != nullptr)
        std::memcpy(static_cast<void*>(&block), static_cast<char*>(memory) - sizeof(char*), sizeof(char*));
    std::free(block);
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
