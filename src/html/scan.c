#include "html/scan.h"

#define WORD(c) ((c)*UINT64_C(0x0101010101010101))
#define ROW(c)                                                                                     \
    {                                                                                              \
        WORD(c), WORD(c), WORD(c), WORD(c)                                                         \
    }
#define ROWS_4(c) ROW(c), ROW((c) + 1), ROW((c) + 2), ROW((c) + 3)
#define ROWS_16(c) ROWS_4(c), ROWS_4((c) + 4), ROWS_4((c) + 8), ROWS_4((c) + 12)
#define ROWS_64(c) ROWS_16(c), ROWS_16((c) + 16), ROWS_16((c) + 32), ROWS_16((c) + 48)

_Alignas(32) const uint64_t repeated_characters[128][4] = {ROWS_64(0), ROWS_64(64)};
