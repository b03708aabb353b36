#include "base/memory.h"

#include "platform/platform.h"

#include <stdint.h>
#include <stdlib.h>

void memory_exhausted(void)
{
    static const char message[] = "anchorwatch: error: out of memory\n";
    platform_write(STANDARD_ERROR, message, sizeof(message) - 1);
    _Exit(2);
}

void *memory_checked(void *pointer)
{
    if (!pointer)
        memory_exhausted();
    return pointer;
}

void *memory_zeroed(size_t count, size_t size)
{
    return memory_checked(calloc(count ? count : 1, size));
}

void *memory_resize(void *pointer, size_t count, size_t size)
{
    if (count > SIZE_MAX / size)
        memory_exhausted();
    return memory_checked(realloc(pointer, (count ? count : 1) * size));
}
