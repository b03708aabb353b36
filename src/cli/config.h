/* The configuration file: long options, one a line. anchorwatch.conf(5) gives the format. */
#ifndef CLI_CONFIG_H
#define CLI_CONFIG_H

#include "cli/options.h"

#define CONFIG_NAME "anchorwatch.conf"

/* Gives NULL, or what is wrong and in *line where. */
const char *config_parse(struct settings *settings, const struct provenance *provenance,
                         struct str bytes, size_t *line);

/* Reads the file that settings->config names, or else one in the working folder or beside
 * conf.py. It logs why it failed. */
bool config_load(struct settings *settings);

#endif
