/* The command line. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/settings.h"

/* Applies the configuration file and then the command line, so that the latter wins.
 * It logs why it failed. */
bool arguments_read(struct settings *settings, int count, char **arguments);

#endif
