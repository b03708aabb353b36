/* Ctrl-C, as a request to stop early and still report. Any thread may ask. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

#include <stdbool.h>

/* The signal handler, for platform_start(). */
void interrupt_request(int signal_number);
bool interrupt_requested(void);

#endif
