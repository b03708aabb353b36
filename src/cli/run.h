/* One check, from the settings to the reports: the stages in their order. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/settings.h"

enum exit_code {
    EXIT_CLEAN = 0,
    EXIT_FINDINGS = 1,
    EXIT_TROUBLE = 2
};

enum exit_code run_check(const struct settings *settings);

#endif
