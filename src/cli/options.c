#include "cli/options.h"

#define AT(member) offsetof(struct settings, member)

const struct option_spec option_specs[] = {
    {"offline", 0, NULL, TRUST_HARMLESS, set_switch, AT(offline),
     "open no socket; count external links as skipped", "What to check"},
    {"no-offline", 0, NULL, TRUST_COMMAND_LINE, clear_switch, AT(offline),
     "undo 'offline' in the configuration", NULL},
    {"dir", 0, "DIR", TRUST_HARMLESS, set_path, AT(folder), "the built folder, as an option", NULL},
    {"site-url", 0, "URL", TRUST_HARMLESS, set_site_url, 0, "where DIR will be published", NULL},
    {"host", 0, "NAME", TRUST_HARMLESS, set_host, 0,
     "static, github, gitlab, netlify, cloudflare or readthedocs", NULL},
    {"map", 0, "PREFIX=DEST", TRUST_HARMLESS, add_map, 0,
     "look URLs under PREFIX up in a folder or at a URL", NULL},
    {"exclude", 0, "RE", TRUST_HARMLESS, add_pattern, PATTERNS_EXCLUDE,
     "skip links whose target#fragment matches", NULL},
    {"exclude-from", 0, "FILE", TRUST_HARMLESS, add_pattern_file, PATTERNS_EXCLUDE,
     "read such patterns from a file, one a line", NULL},
    {"exclude-href", 0, "RE", TRUST_HARMLESS, add_pattern, PATTERNS_EXCLUDE_HREF,
     "skip links that match as the page has them", NULL},
    {"exclude-page", 0, "RE", TRUST_HARMLESS, add_pattern, PATTERNS_EXCLUDE_PAGE,
     "skip the links of pages whose path matches", NULL},
    {"ignore-anchor", 0, "RE", TRUST_HARMLESS, add_pattern, PATTERNS_IGNORE_ANCHOR,
     "check only the page of links that match", NULL},
    {"include", 0, "RE", TRUST_HARMLESS, add_pattern, PATTERNS_INCLUDE,
     "fetch matching example, canonical and edit links", NULL},
    {"source-dir", 0, "DIR", TRUST_HARMLESS, set_path, AT(source_folder),
     "the Sphinx sources, for file and line", NULL},
    {"project-dir", 0, "DIR", TRUST_HARMLESS, set_path, AT(project_folder),
     "where docstrings, includes and templates are", NULL},
    {"links-from", 0, "PATH", TRUST_HARMLESS, add_link_source, 0,
     "also check the URLs in sources or in a list", NULL},
    {"against", 0, "OLD", TRUST_HARMLESS, set_path_or_url, AT(against),
     "report what a snapshot, build or objects.inv had", NULL},
    {"frozen", 0, "RE", TRUST_HARMLESS, add_pattern, PATTERNS_FROZEN,
     "builds whose folder matches will not be built again", NULL},
    {"repair", 0, NULL, TRUST_HARMLESS, set_switch, AT(repair),
     "mend generated links in the built pages", "Mending"},
    {"fix", 0, NULL, TRUST_NAMED_FILE, set_switch, AT(fix), "make the certain fixes in the sources",
     NULL},
    {"replace", 0, "FILE", TRUST_HARMLESS, set_path, AT(replacements),
     "your own fixes, 'OLD NEW' a line", NULL},
    {"write-redirects", 0, "DIR", TRUST_NAMED_FILE, set_path, AT(redirects),
     "write redirects for what has moved since OLD", NULL},

    {"severity", 0, "KIND=LEVEL", TRUST_HARMLESS, set_severity, 0,
     "make a kind or maker an error, a warning or off", "What fails the run"},
    {"strict", 0, NULL, TRUST_HARMLESS, set_switch, AT(strict), "fail on warnings too", NULL},
    {"no-strict", 0, NULL, TRUST_COMMAND_LINE, clear_switch, AT(strict),
     "undo 'strict' in the configuration", NULL},
    {"since", 0, "OLD", TRUST_HARMLESS, set_path_or_url, AT(since),
     "fail only for what broke since a snapshot or build", NULL},
    {"write-snapshot", 0, "FILE", TRUST_NAMED_FILE, set_path, AT(new_snapshot),
     "save what --since and --against need of this build", NULL},
    {"baseline", 0, "FILE", TRUST_HARMLESS, set_path, AT(baseline), "let the findings in FILE pass",
     NULL},
    {"write-baseline", 0, "FILE", TRUST_NAMED_FILE, set_path, AT(new_baseline),
     "save today's findings as the baseline", NULL},

    {"format", 'f', "FORMAT", TRUST_HARMLESS, set_format, 0, "the report's format (text)",
     "Reports"},
    {"output", 'o', "FILE", TRUST_NAMED_FILE, set_output, 0, "write the report to FILE", NULL},
    {"report", 0, "FORMAT:FILE", TRUST_NAMED_FILE, add_report, 0, "write one more report", NULL},
    {"color", 0, "WHEN", TRUST_HARMLESS, set_color, 0, "auto, always or never", NULL},
    {"quiet", 'q', NULL, TRUST_HARMLESS, set_quiet, 0, "print only findings and problems", NULL},
    {"verbose", 'v', NULL, TRUST_HARMLESS, set_verbose, 0, "list every place of every finding",
     NULL},

    {"timeout", 0, "SECONDS", TRUST_HARMLESS, set_time_limit, AT(net.timeout),
     "for one request (20)", "Requests"},
    {"retries", 0, "N", TRUST_HARMLESS, set_retries, AT(net.retries),
     "further tries of what may pass (2)", NULL},
    {"max-time", 0, "SECONDS", TRUST_HARMLESS, set_time_limit, AT(net.max_time),
     "for all requests together (900)", NULL},
    {"max-wait", 0, "SECONDS", TRUST_HARMLESS, set_duration, AT(net.max_wait),
     "for a host that limits its rate, at a time (120)", NULL},
    {"host-rate", 0, "N", TRUST_HARMLESS, set_rate, AT(net.host_rate),
     "requests a second to one host", NULL},
    {"connections", 0, "N", TRUST_HARMLESS, set_count, AT(net.connections),
     "requests in flight (64)", NULL},
    {"host-connections", 0, "N", TRUST_HARMLESS, set_count, AT(net.host_connections),
     "requests in flight to one host (4)", NULL},
    {"header", 0, "PREFIX=NAME:VALUE", TRUST_NAMED_FILE, add_header, 0,
     "send a header under PREFIX; VALUE may hold $VARIABLE", NULL},
    {"accept", 0, "RE=CODES", TRUST_HARMLESS, add_accepted, 0,
     "take statuses such as 403,500-599 as good", NULL},
    {"allow-redirect", 0, "FROM_TO", TRUST_HARMLESS, add_allowed_redirect, 0,
     "'RE RE': such a link may end at such a URL", NULL},
    {"user-agent", 0, "TEXT", TRUST_HARMLESS, set_user_agent, 0, "the User-Agent header", NULL},
    {"cacert", 0, "FILE", TRUST_NAMED_FILE, set_path, AT(net.cacert),
     "trust only the authorities in a PEM file", NULL},
    {"insecure", 0, "RE", TRUST_NAMED_FILE, add_pattern, PATTERNS_INSECURE,
     "do not verify the certificates of matching URLs", NULL},
    {"allow-private", 0, NULL, TRUST_NAMED_FILE, set_switch, AT(net.allow_private),
     "also contact loopback and private addresses", NULL},
    {"cache", 0, "FILE", TRUST_NAMED_FILE, set_path, AT(net.cache),
     "remember good results between runs", NULL},
    {"cache-age", 0, "DURATION", TRUST_HARMLESS, set_duration, AT(net.cache_age),
     "for at most this long, such as 12h (1d)", NULL},
    {"grace", 0, "DURATION", TRUST_HARMLESS, set_duration, AT(net.grace),
     "how long a link may fail before it is an error", NULL},

    {"config", 0, "FILE", TRUST_COMMAND_LINE, set_path, AT(config),
     "read options from FILE (anchorwatch.conf)", "The run"},
    {"no-config", 0, NULL, TRUST_COMMAND_LINE, set_switch, AT(no_config),
     "read no configuration file", NULL},
    {"jobs", 'j', "N", TRUST_HARMLESS, set_count, AT(jobs), "threads (one for each CPU)", NULL},
    {"whole-pages", 0, NULL, TRUST_HARMLESS, set_switch, AT(whole_pages),
     "hand libxml2 each page whole (slower)", NULL},
    {"help", 'h', NULL, TRUST_COMMAND_LINE, set_switch, AT(help), "show this help", NULL},
    {"version", 'V', NULL, TRUST_COMMAND_LINE, set_switch, AT(version), "show the version", NULL},
    {NULL, 0, NULL, TRUST_COMMAND_LINE, NULL, 0, NULL, NULL},
};

const struct option_spec *options_find(struct str name)
{
    for (const struct option_spec *spec = option_specs; spec->name; spec++)
        if (str_is(name, spec->name))
            return spec;
    return NULL;
}

const char *options_hint(struct arena *arena, struct str name, const char *dashes)
{
    enum {
        MOST_EDITS = 3
    };
    const char *best = NULL;
    size_t least = name.size > 6 ? MOST_EDITS + 1 : MOST_EDITS;
    name = arena_lower(arena, name);
    for (const struct option_spec *spec = option_specs; spec->name; spec++) {
        struct str known = str_from(spec->name);
        size_t edits = name.size >= 3 && str_has_prefix(known, name)
                           ? 2
                           : str_distance(name, known, MOST_EDITS);
        if (edits < least) {
            least = edits;
            best = spec->name;
        }
    }
    return best ? arena_format(arena, "; did you mean '%s%s'?", dashes, best).data : "";
}

/* Adds a word to a list, on a new line if this one is full. */
static void add_word(struct buffer *out, const char *word)
{
    bool is_full = out->size - str_find_last(buffer_str(out), '\n') + strlen(word) > 78;
    buffer_format(out, "%s %s", is_full ? "\n " : "", word);
}

void options_add_help(struct buffer *out)
{
    enum {
        HELP_COLUMN = 28
    };
    buffer_add_text(out,
                    "Usage: anchorwatch [OPTION]... [DIR]\n"
                    "Check the links and anchors of the built HTML in DIR, by default _build/html\n"
                    "or the like.\n");
    for (const struct option_spec *spec = option_specs; spec->name; spec++) {
        if (spec->heading)
            buffer_format(out, "\n%s:\n", spec->heading);
        size_t start = out->size;
        buffer_format(out, "  %.4s--%s%s%s",
                      spec->letter ? (const char[]){'-', spec->letter, ',', ' '} : "", spec->name,
                      spec->argument ? " " : "", spec->argument ? spec->argument : "");
        int width = (int)(out->size - start);
        buffer_format(out, "%s%*s%s\n", width < HELP_COLUMN ? "" : "\n",
                      width < HELP_COLUMN ? HELP_COLUMN - width : HELP_COLUMN, "", spec->help);
    }
    buffer_add_text(out, "\nFormats:");
    for (const struct format *format = formats; format->name; format++)
        add_word(out, format->name);
    buffer_add_text(out, "\nMakers:");
    for (size_t i = MAKER_NONE + 1; i < MAKER_COUNT; i++)
        add_word(out, maker_names[i]);
    buffer_add_text(out, "\nKinds:");
    for (size_t i = 0; i < KIND_COUNT; i++)
        add_word(out, kinds[i].name);
    buffer_add_text(
        out, "\n\nExit status: 0 if all is well, 1 for findings that fail the run, 2 if the check\n"
             "could not be done or did not finish. The manual is anchorwatch(1).\n");
}
