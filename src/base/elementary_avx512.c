#include "base/elementary_wide.h"

#ifdef __AVX512F__
#include <sleef.h>

#define WIDE_NAME(name) Sleef_cinz_##name##d8_u10avx512fnofma
WIDE_FUNCTION(elementary_by_eights, __m512d)
#endif
