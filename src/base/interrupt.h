/* Ctrl-C, as a request to stop early and still report. Any thread may ask. */
#ifndef BASE_INTERRUPT_H
#define BASE_INTERRUPT_H

#include <stdbool.h>

/* Catches the first SIGINT and SIGTERM; a second one ends the program at once. It also turns a
 * closed pipe and a file size limit into errors of the write that meets them. */
void interrupt_install(void);
bool interrupt_requested(void);

#endif
