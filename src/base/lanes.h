/* Loops over the lanes of a tile, written in plain C for the compiler to vectorise. */
#pragma once

#include <stdint.h>

/* Declares `lane`. It promises that no iteration touches what another writes. */
#ifdef __clang__
#define LANES_ARE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave_count(1)")
#else
#define LANES_ARE_INDEPENDENT _Pragma("GCC ivdep")
#endif
#define FOR_LANES(lane, count)                                                                     \
    LANES_ARE_INDEPENDENT for (int64_t lane = 0, lane##_end = (count); (lane) < lane##_end;        \
                               (lane)++)

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define ONE_INSTRUCTION_SET
#endif
#elif defined(__SANITIZE_THREAD__)
#define ONE_INSTRUCTION_SET
#endif

/* Compiles a function once for each instruction set, and picks the widest when the program
 * starts. That happens before ThreadSanitizer is ready, hence the exception above. Use it on
 * static functions only, and keep their names unique: clang 14 makes them global. The picking
 * is done by glibc's loader; musl's cannot. */
#if !defined(__x86_64__) || !defined(__GLIBC__) || defined(ONE_INSTRUCTION_SET)
#define VECTORISED
#elif defined(WITHOUT_AVX512) /* To measure the speed that most processors get. */
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#endif

/* For what a vectorised loop calls: a real call would stop the vectoriser. */
#define LANE_INLINE static inline __attribute__((always_inline))

/* A truth as wide as a double, so that a loop which gathers it keeps one vector width. */
typedef int64_t LaneFlag;
