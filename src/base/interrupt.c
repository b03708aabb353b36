#include "base/interrupt.h"

#include <stdatomic.h>

/* The program's one mutable global: a signal handler can reach nothing else. */
static atomic_bool requested;

void interrupt_request(int signal_number)
{
    (void)signal_number;
    atomic_store(&requested, true);
}

bool interrupt_requested(void)
{
    return atomic_load(&requested);
}
