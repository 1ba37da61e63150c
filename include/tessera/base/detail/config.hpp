// What differs between compilers and build types.
#pragma once

#if defined(__GNUC__)
/// For the few hot accessors that must cost nothing in unoptimised builds too.
#define TESSERA_DETAIL_INLINE [[gnu::always_inline]] inline
#define TESSERA_DETAIL_NOINLINE [[gnu::noinline]] inline
#define TESSERA_DETAIL_COLD [[gnu::noinline, gnu::cold]] inline
#define TESSERA_DETAIL_ASSUME(...) ((__VA_ARGS__) ? static_cast<void>(0) : __builtin_unreachable())
#define TESSERA_DETAIL_PURE [[gnu::pure]]
#define TESSERA_DETAIL_RARE [[gnu::cold]]
/// Without the empty statement, g++ deletes calls to a function that only prefetches.
#define TESSERA_DETAIL_PREFETCH(address)                                                           \
    do {                                                                                           \
        __builtin_prefetch(address);                                                               \
        __asm__ __volatile__("");                                                                  \
    } while (false)
#else
#define TESSERA_DETAIL_PURE
#define TESSERA_DETAIL_RARE
#define TESSERA_DETAIL_PREFETCH(address) static_cast<void>(address)
#define TESSERA_DETAIL_ASSUME(...) static_cast<void>(0)
#define TESSERA_DETAIL_INLINE inline
#define TESSERA_DETAIL_NOINLINE inline
#define TESSERA_DETAIL_COLD inline
#endif

/// The enclosing function's signature, with its template arguments, as a `std::string_view`.
#if defined(__GNUC__) || defined(__clang__)
#define TESSERA_DETAIL_SIGNATURE                                                                   \
    std::string_view{__PRETTY_FUNCTION__, sizeof __PRETTY_FUNCTION__ - 1}
#else
#define TESSERA_DETAIL_SIGNATURE std::string_view{__FUNCSIG__, sizeof __FUNCSIG__ - 1}
#endif

#if defined(__GNUC__) && !defined(_WIN32)
/// One copy in each executable or shared library, whatever its visibility flags.
#define TESSERA_DETAIL_PER_MODULE [[gnu::visibility("hidden")]]
/// One copy in the process, where the platform can merge them.
#define TESSERA_DETAIL_PER_PROCESS [[gnu::visibility("default")]]
#else
#define TESSERA_DETAIL_PER_MODULE
#define TESSERA_DETAIL_PER_PROCESS
#endif

// Debug checks only read state that every build keeps, so no layout depends on NDEBUG.
#if defined(NDEBUG)
#define TESSERA_DETAIL_DEBUG_CHECK(...) static_cast<void>(0)
#else
#define TESSERA_DETAIL_DEBUG_CHECK(...) __VA_ARGS__
#endif

// A function that is declared in a header and defined in an `.ipp` file has one of these on its
// definition. The second is for code that runs rarely, which is then compiled for size. The
// third is for one that is `= default`, which takes no attribute.
#if defined(TESSERA_COMPILED)
#define TESSERA_DETAIL_BODY
#define TESSERA_DETAIL_COLD_BODY TESSERA_DETAIL_RARE
#define TESSERA_DETAIL_DEFAULT_BODY
#else
#define TESSERA_DETAIL_BODY TESSERA_DETAIL_NOINLINE
#define TESSERA_DETAIL_COLD_BODY TESSERA_DETAIL_COLD
#define TESSERA_DETAIL_DEFAULT_BODY inline
#endif
