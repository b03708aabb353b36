/* The entry point for libFuzzer. FUZZ_TARGET names the target. */
#include "targets.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run(fuzz_find_target(getenv("FUZZ_TARGET")), (struct str){(const char *)data, size});
    return 0;
}
