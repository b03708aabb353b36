/* Everything that the command line and the configuration file can say. */
#ifndef CLI_SETTINGS_H
#define CLI_SETTINGS_H

#include "check/checker.h"
#include "report/report.h"

enum color {
    COLOR_AUTO,
    COLOR_ALWAYS,
    COLOR_NEVER
};

/* Ends with a row of NULLs. */
extern const struct format formats[];

struct output {
    const struct format *format;
    const char *file; /* NULL for standard output */
};

struct map_setting {
    struct url prefix;
    const char *folder; /* or NULL, and then: */
    struct url destination;
};

struct settings {
    struct arena arena;
    const char *folder, *source_folder, *project_folder, *against, *since, *config;
    const char *conf_folder; /* with conf.py; NULL if it is not known */
    const char *baseline, *new_baseline, *new_snapshot, *redirects, *replacements;
    ARRAY(const char *) link_sources, pattern_files;
    bool repair, fix, offline, strict, whole_pages, quiet, verbose, no_config, help, version;
    size_t default_count; /* so many first options, from Sphinx, give way to the configuration */
    enum color color;
    unsigned jobs; /* 0 for one a CPU */
    struct output output;
    ARRAY(struct output) reports; /* in the end, `output` is among them */
    struct table own_files; /* the real paths of the outputs, the baseline and other settings */
    const struct url *site_url;
    ARRAY(struct map_setting) maps;
    struct rules rules;

    struct net_settings net;
};

void settings_init(struct settings *settings);
/* Once all options are in: finds the folder, fills in --header values from the environment, and
 * looks for options that do not go together. It logs why it failed. */
bool settings_finish(struct settings *settings);
/* Unless Sphinx has named it, conf_folder is --source-dir, or is sought above the built folder. */
void settings_find_conf_folder(struct settings *settings);
/* Whether --fix or the patch report is asked for. */
bool settings_want_edits(const struct settings *settings);
void settings_free(struct settings *settings);

#endif
