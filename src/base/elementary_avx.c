#include "base/elementary_wide.h"

#ifdef __AVX__
#include <sleef.h>

#define WIDE_NAME(name) Sleef_cinz_##name##d4_u10avx
WIDE_FUNCTION(elementary_by_fours, __m256d)
#endif
