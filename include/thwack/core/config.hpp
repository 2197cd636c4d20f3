// The version, and what the compiler's flags decide: the vector instructions, and a namespace for each kind of build.
#pragma once

// NOLINTBEGIN(*-macro-to-enum, *-macro-usage): for a game's #if
#define THWACK_VERSION_MAJOR 0
#define THWACK_VERSION_MINOR 3
#define THWACK_VERSION_PATCH 0
// NOLINTEND(*-macro-to-enum, *-macro-usage)

// The one switch on the instruction set. Define THWACK_NO_SIMD for plain C++ throughout; the answers are the same.
#if !defined(THWACK_NO_SIMD) && defined(__AVX2__)
#define THWACK_SIMD avx2
#define THWACK_SIMD_BYTES 32
#elif !defined(THWACK_NO_SIMD) &&                                                                                      \
    (defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC)) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2))
#define THWACK_SIMD sse2
#define THWACK_SIMD_BYTES 16
#elif !defined(THWACK_NO_SIMD) && (defined(__aarch64__) || defined(_M_ARM64))
#define THWACK_SIMD neon
#define THWACK_SIMD_BYTES 16
#define THWACK_SIMD_NEON
#else
#define THWACK_SIMD scalar
#define THWACK_SIMD_BYTES 0
#endif

// The newest instructions that the compiler may use of its own accord.
#if defined(__AVX512F__)
#define THWACK_LEVEL _avx512
#elif defined(__FMA__)
#define THWACK_LEVEL _fma
#elif defined(__AVX__)
#define THWACK_LEVEL _vex
#elif defined(__SSE4_1__)
#define THWACK_LEVEL _sse4
#else
#define THWACK_LEVEL _base
#endif

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#define THWACK_FAST_MATH
#define THWACK_MATHS _fast
#else
#define THWACK_MATHS _ieee
#endif

#define THWACK_PASTE(a, b, c) a##b##c
#define THWACK_JOIN(a, b, c) THWACK_PASTE(a, b, c)
#define THWACK_QUOTE(text) #text
#define THWACK_STRING(text) THWACK_QUOTE(text)

/// The inline namespace of every function, such as `avx2_fma_ieee`. The linker keeps one copy of each inline function,
/// so without it a file built for SSE2 could end up calling AVX2 code. Data types stay outside and are shared.
#define THWACK_ISA THWACK_JOIN(THWACK_SIMD, THWACK_LEVEL, THWACK_MATHS)

/// Marks a public function, or a member of a shared type. It puts `THWACK_ISA` in the function's symbol, as the inline
/// namespace does for the machinery. MSVC has no such tag, and inlines the function instead.
#if defined(_MSC_VER)
#define THWACK_API __forceinline
#else
#define THWACK_API [[gnu::abi_tag(THWACK_STRING(THWACK_ISA))]] inline
#endif

// For the few hot functions that must be inlined at -O2, and the cold ones that must not be. Define
// THWACK_NO_FORCED_INLINE to leave that to the compiler. An unoptimised build always does, where it has THWACK_API's
// tag: there, inlining doubles the time to compile, and the inlined functions share no stack slots.
#if !defined(THWACK_NO_FORCED_INLINE) && defined(__OPTIMIZE__)
#define THWACK_INLINE [[gnu::always_inline]] inline
#define THWACK_INLINE_LAMBDA __attribute__((always_inline))
#define THWACK_NOINLINE [[gnu::noinline]]
#define THWACK_NOINLINE_LAMBDA __attribute__((noinline))
#else
#define THWACK_INLINE_LAMBDA
#define THWACK_NOINLINE_LAMBDA
#if !defined(_MSC_VER)
#define THWACK_INLINE THWACK_API
#define THWACK_NOINLINE
#elif defined(THWACK_NO_FORCED_INLINE)
#define THWACK_INLINE inline
#define THWACK_NOINLINE
#else
#define THWACK_INLINE __forceinline
#define THWACK_NOINLINE __declspec(noinline)
#endif
#endif
