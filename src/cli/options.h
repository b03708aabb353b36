/* The one table of options. It drives the command line, --help and the configuration file. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/settings.h"

/* Where an option's value comes from. */
struct provenance {
    struct str folder; /* that paths are relative to; empty for the command line */
    bool is_untrusted; /* a file that was found, not named, and so may come from a stranger */
};

struct assignment {
    struct settings *settings;
    const struct option_spec *spec;
    const struct provenance *provenance;
    struct str value; /* ends in a NUL; for a switch, "" or a word such as "false" */
};

/* Gives NULL, or what is wrong with the value. */
typedef const char *option_setter(const struct assignment *assignment);

enum option_trust {
    TRUST_HARMLESS,     /* any configuration file may set it */
    TRUST_NAMED_FILE,   /* only one that --config names */
    TRUST_COMMAND_LINE, /* none */
};

struct option_spec {
    const char *name;
    char letter;
    const char *argument; /* as --help shows it; NULL for a switch */
    enum option_trust trust;
    option_setter *set;
    size_t detail; /* for the setter: most often an offset in struct settings */
    const char *help;
    const char *heading; /* of the part of --help that starts here */
};

/* Ends with a row whose name is NULL. */
extern const struct option_spec option_specs[];

const struct option_spec *options_find(struct str name);
/* "; did you mean 'x'?", or "". `dashes` go before the name. */
const char *options_hint(struct arena *arena, struct str name, const char *dashes);
void options_add_help(struct buffer *out);

/* In setters.c: */
option_setter set_switch, clear_switch, set_quiet, set_verbose, set_color;
option_setter set_path, set_path_or_url, set_site_url, add_map;
option_setter add_pattern, add_pattern_file, add_accepted, add_allowed_redirect, set_severity;
option_setter set_host, add_link_source, set_rate;
option_setter set_format, set_output, add_report;
option_setter set_count, set_retries, set_time_limit, set_duration, set_user_agent, add_header;

#endif
