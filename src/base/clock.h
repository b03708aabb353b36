/* Time, in seconds. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

/* From some fixed moment. It never goes back. */
double clock_now(void);
void clock_sleep(double seconds);

#endif
