#include "cli/run.h"

#include "audit/audit.h"
#include "base/clock.h"
#include "base/interrupt.h"
#include "base/log.h"
#include "base/parallel.h"
#include "base/path.h"
#include "check/makers.h"
#include "cli/reading.h"
#include "cli/settings.h"
#include "compare/baseline.h"
#include "compare/compare.h"
#include "compare/severity.h"
#include "fix/edits.h"
#include "fix/redirects.h"
#include "html/sax.h"
#include "input/links_from.h"
#include "platform/platform.h"
#include "report/report.h"
#include "suggest/suggest.h"
#include "trace/lines.h"

struct run {
    const struct settings *settings;
    struct source_settings sources;
    struct progress progress;
    struct checker *checker;
    struct tracer tracer;
    struct replacements replacements;
    struct snapshot against, since; /* empty without their options */
    old_addresses lost;
    struct baseline baseline;
    struct links_from links_from;
    struct outcomes outcomes;
    struct result result;
    bool troubled; /* something that was asked for could not be done */
};

static void set_up(struct run *run, const struct settings *settings)
{
    sax_init();
    *run = (struct run){
        .settings = settings,
        .sources = {.source_folder = settings->source_folder,
                    .project_folder = settings->project_folder,
                    .built_folder = settings->folder,
                    .own_files = &settings->own_files,
                    .jobs = settings->jobs ? settings->jobs : platform_cpu_count(),
                    .wants_edits = settings_want_edits(settings),
                    .quiet = settings->quiet,
                    .verbose = settings->verbose},
        .checker = reading_new_checker(settings),

    };
    if (!settings->quiet)
        progress_start(&run->progress);
    run->tracer.settings = &run->sources;
    run->sources.builds = &run->checker->builds;
    run->sources.tree = settings->folder ? checker_tree(run->checker) : NULL;
    run->result.stats = &run->outcomes.stats;
}

static void tear_down(struct run *run)
{
    edits_free(&run->result.edits);

    arena_free(&run->result.causes.arena);
    findings_free(&run->result.findings);

    outcomes_free(&run->outcomes);
    links_from_free(&run->links_from);
    arena_free(&run->baseline.arena);

    snapshot_free(&run->against);
    snapshot_free(&run->since);
    replacements_free(&run->replacements);

    tracer_free(&run->tracer);
    checker_free(run->checker);
}

/* Reads all input, so that what is wrong with it is said before the first link is checked. */
static bool read_input(struct run *run)
{
    const struct settings *settings = run->settings;
    return baseline_open(&run->baseline, settings->baseline, settings->new_baseline) &&
           replacements_load(&run->replacements, settings->replacements) &&
           links_from_read(&run->links_from, settings->link_sources.items,
                           settings->link_sources.count, run->checker, &run->sources) &&
           (!settings->folder || reading_read(run->checker, &run->progress)) &&
           (settings->link_sources.count || reading_leaves_work(run->checker)) &&
           (!settings->since || reading_load_earlier(&run->since, SNAPSHOT_LINKS, settings,
                                                     run->checker, &run->progress)) &&
           (!settings->against || reading_load_earlier(&run->against, SNAPSHOT_ANCHORS, settings,
                                                       run->checker, &run->progress));
}

/* Links in, findings out. */
static void check(struct run *run)
{
    struct outcomes *outcomes = &run->outcomes;
    *outcomes =
        (struct outcomes){.keeps_unchecked = run->settings->baseline || run->settings->new_baseline,
                          .question = run->settings->since ? ASK_OF_EVERY_LINK : 0};
    if (run->settings->folder) {
        check_pages(run->checker, outcomes);
        audit_site(run->checker, &run->since.web_links, outcomes);
        if (run->settings->since)
            toctrees_check(run->checker, outcomes);
    }
    links_from_add(&run->links_from, run->checker, &run->sources, outcomes);
    if (run->settings->since)
        known_skip_web_links(&run->since, outcomes, run->checker);
    if (run->settings->against)
        run->lost = against_try(&run->against, run->checker, outcomes);
    outcomes_settle(outcomes, run->checker, &run->progress);
    against_conclude(&run->against, &run->lost, outcomes);
    run->result.findings = findings_gather(outcomes, &run->checker->facts);
    makers_find(&run->result.findings, run->checker);
}

struct suggesting {
    struct run *run;
    struct suggester *suggester;
    struct advice_list *advice;
    struct traced_lines lines;
};

static void suggest_or_trace(void *context, size_t share)
{
    struct suggesting *work = context;
    struct run *run = work->run;
    if (share == 0)
        work->advice = suggester_run(work->suggester);
    else
        work->lines = lines_find(&run->result.findings, &run->tracer);
}

/* Gives the links their suggestions. For the report, another thread finds their source lines. */
static void suggest(struct run *run, bool is_for_repair)
{
    struct findings *findings = &run->result.findings;
    struct suggest_input input = {findings,      run->checker,        &run->replacements,
                                  &run->against, &run->lost,          &run->progress,
                                  is_for_repair, run->settings->quiet};
    struct suggesting work = {run, .suggester = suggester_start(input)};
    parallel_run(is_for_repair || !findings->list.count ? 1 : 2, run->checker->jobs,
                 suggest_or_trace, &work);
    lines_attach(&work.lines, findings);
    advice_attach(work.advice, findings);
    suggester_finish(work.suggester);
}

/* Rewrites the makers' links, and checks again if that changed anything. */
static void repair(struct run *run)
{
    struct result *result = &run->result;
    suggest(run, true);
    struct repairs repairs =
        repair_tree(&result->findings, checker_tree(run->checker), run->checker->jobs);
    run->troubled |= repairs.failed;
    result->was_repaired = true;
    if (!run->settings->quiet)
        repairs_log(&repairs, run->settings->verbose);
    array_free(&repairs.made);
    if (!repairs.files)
        return;
    SCOPED(findings) before = result->findings;
    struct outcomes old = run->outcomes;
    facts_find(run->checker);

    check(run);
    result->repaired = findings_count_gone(&before, &result->findings);
    outcomes_free(&old);
}

static bool is_troubled(const struct run *run)
{
    bool troubled = run->troubled || run->links_from.is_incomplete;
    for (size_t i = 0; i < PATTERNS_COUNT && !troubled; i++)
        troubled = patterns_failed(&run->settings->rules.patterns[i]);
    return troubled;
}

/* Decides whether the check has finished, and says why if not. Each external link must have been
 * answered by its host, be known to the cache, or have met trouble that is its host's alone. The
 * exit status, the reports and the files that a run writes all go by this. */
static void conclude_check(struct run *run)
{
    const struct outcomes *outcomes = &run->outcomes;
    reading_warn_of_symlinks(run->checker);
    ARRAY_EACH (finding, &run->result.findings.list) {
        const struct verdict *verdict = (*finding)->outcome->verdict;
        run->result.not_requested += verdict && verdict->was_not_requested;
    }
    if (interrupt_requested())
        log_error("interrupted; the report shows what was found so far");
    else if (outcomes->stats.unfinished)
        log_error("%s", web_describe_trouble(run->checker->web));
    run->troubled = is_troubled(run);
    run->result.complete = !outcomes->stats.unfinished && !interrupt_requested() && !run->troubled;
}

static bool renew_baseline(struct run *run)
{
    const char *path = run->settings->new_baseline;
    if (!run->result.complete)
        return log_failure("not writing the baseline %s, since the check did not finish", path);
    baseline_renew(&run->baseline, &run->result.findings, run->sources.tree);
    if (!baseline_save(&run->baseline, path))
        return false;
    if (!run->settings->quiet)
        log_note("wrote the baseline; with --baseline %s, only new findings fail the run", path);
    return true;
}

/* For a check that is over, and so has tried to store its failures. */
static bool gives_grace(struct run *run)
{
    const struct history *history = run->checker->web ? web_history(run->checker->web) : NULL;
    bool is_needed = false;
    ARRAY_EACH (finding, &run->result.findings.list)
        is_needed |= (*finding)->outcome->verdict && (*finding)->outcome->verdict->is_in_grace;
    /* With --since, a link that was fetched is one that the change adds. */
    if (!history || !is_needed || run->settings->since)
        return false;
    /* With no memory, every failure would be new for ever. */
    const char *objection = !cache_is_writable(history->cache) ? "cannot be written"
                            : cache_is_new(history->cache)
                                ? "is new and cannot tell how old a failure is"
                                : NULL;
    if (objection)
        log_warning("--grace does not apply, since the cache %s", objection);
    return !objection;
}

/* Marks what is known, and leaves the findings that count and are new. */
static void compare(struct run *run)
{
    const struct settings *settings = run->settings;
    struct result *result = &run->result;

    severity_mark_off(&result->findings, &settings->rules);
    unproven_mark(&run->baseline, &run->outcomes, &run->links_from, run->checker,
                  settings->folder ? checker_tree(run->checker) : NULL, result->complete);
    run->troubled |= settings->new_baseline && !renew_baseline(run);
    known_mark_baseline(&run->baseline, &result->findings, run->checker);
    known_mark(&run->since, &result->findings, run->checker);
    struct rules rules = severity_rules_since(&settings->rules, &run->since);
    result->known = severity_select(&result->findings, &rules, gives_grace(run), result->counts);
    ARRAY_EACH (entry, &run->baseline.entries)
        if (baseline_entry_is_fixed(entry))
            array_push_in(&run->baseline.arena, &result->fixed, entry);
}

/* Adds what a maintainer needs to mend the findings. */
static void explain(struct run *run)
{
    struct findings *findings = &run->result.findings;
    suggest(run, false);
    /* The plan writes nothing. The causes and remedies say what it would edit. */
    run->result.edits = edits_plan(findings, run->checker, &run->tracer);
    run->result.causes = causes_find(findings, &run->result.edits, checker_tree(run->checker));

    if (!run->result.complete)
        return;
    if (interrupt_requested()) {
        run->result.complete = false;
        log_error("interrupted while suggestions were sought, so some may be missing");
    } else if (run->checker->web && web_ran_out_of_time(run->checker->web)) {
        log_warning("--max-time ran out while suggestions were sought, so some may be missing");
    }
}

static void fix(struct run *run)
{
    const struct settings *settings = run->settings;
    if (settings->redirects && run->result.complete)
        run->troubled |= !redirects_write(&run->lost, checker_tree(run->checker),
                                          settings->redirects, settings->quiet);
    if (!settings_want_edits(settings))
        return;
    edits_note_left(&run->result.edits, &run->sources);
    if (settings->fix && apply_edits(&run->result.edits, settings->quiet))
        causes_note_edited(&run->result.causes);
    else
        run->troubled |= settings->fix;
}

/* It holds no answer from the web, so it needs neither a finished check nor any request. */
static bool write_snapshot(struct run *run)
{
    const char *path = run->settings->new_snapshot;
    SCOPED(buffer) records = {0}, bytes = {0};
    records_write(run->checker, &run->links_from, SNAPSHOT_ANCHORS | SNAPSHOT_LINKS, &records);
    const char *problem = !is_troubled(run) && !interrupt_requested()
                              ? snapshot_pack(buffer_str(&records), &bytes)
                              : "the check did not finish";
    int error = problem ? 0 : file_write(path, buffer_str(&bytes));
    return (!problem && !error) || log_failure("not writing the snapshot %s: %s", path,
                                               problem ? problem : file_error(error));
}

static bool wants_color(const struct settings *settings, const struct output *output)
{
    const char *no_color = getenv("NO_COLOR");
    if (settings->color != COLOR_AUTO)
        return settings->color == COLOR_ALWAYS;
    return !output->file && platform_terminal_width(STANDARD_OUTPUT) && !(no_color && *no_color) &&
           !str_is(str_from(getenv("TERM")), "dumb");
}

/* False if one could not be written, which it logs. */
static bool output_write(const struct settings *settings, const struct source_settings *sources,
                         const struct result *result)
{
    bool written = true;
    ARRAY_EACH (output, &settings->reports) {
        struct report report = {
            .result = result,
            .folder = settings->folder ? settings->folder : ".",
            .sources = sources,
            .site_url = settings->site_url,
            .file = output->file,
            .strict = settings->strict,
            .color = wants_color(settings, output),
            .verbose = settings->verbose,
            .quiet = settings->quiet,
            .is_for_sphinx = settings->rules.is_for_sphinx,
        };
        written = report_write(report, output->format) && written;
    }
    if (settings->output.file && !settings->quiet && platform_terminal_width(STANDARD_ERROR)) {
        SCOPED(buffer) summary = {0};
        report_add_summary(result, &summary);
        log_note("%.*s", STR_ARG(buffer_str(&summary)));
    }
    return written;
}

/* Only Sphinx can tell what linkcheck's settings come to, since this program never runs conf.py. */
static void note_what_sphinx_changes(struct run *run)
{
    const struct settings *settings = run->settings;
    size_t leftovers = run->checker->facts.leftovers.count;
    if (checker_skips_leftovers(run->checker) && leftovers)
        log_note("skips %zu page%s of deleted documents, which `make clean` removes", leftovers,
                 leftovers == 1 ? "" : "s");
    if (settings->quiet || settings->rules.is_for_sphinx || !settings->conf_folder ||
        !run->result.findings.list.count)
        return;
    SCOPED(arena) arena = {0};
    const char *path = path_join(&arena, str_from(settings->conf_folder), STR("conf.py")).data;
    struct str text = {0};
    file_load(&arena, path, &text);
    while (text.size && !str_starts(str_trim_start(text), "linkcheck_"))
        str_take_line(&text);
    if (text.size)
        log_note("%s has linkcheck_* settings, which only 'make anchorwatch' applies", path);
}

static enum exit_code run_stages(struct run *run, double start)
{
    const struct settings *settings = run->settings;
    struct result *result = &run->result;
    if (!read_input(run))
        return EXIT_TROUBLE;
    if (settings->repair) {
        check(run);
        repair(run);
    }
    bool lacks_snapshot = settings->new_snapshot && !write_snapshot(run);
    if (!settings->repair)
        check(run);
    conclude_check(run);
    if (!settings->quiet && settings->folder)
        audit_log_notes(run->checker, &run->outcomes);
    result->is_out_of_date = settings->folder && settings->source_folder &&
                             audit_is_out_of_date(run->checker, settings->source_folder);
    compare(run);
    explain(run);
    fix(run);
    bool lists_leftovers = settings->verbose;
    ARRAY_EACH (output, &settings->reports)
        lists_leftovers |= output->format->write == report_json;
    if (lists_leftovers)
        facts_mark_deletable(run->checker);
    result->seconds = clock_now() - start;
    run->troubled |= !output_write(settings, &run->sources, result);
    note_what_sphinx_changes(run);
    if (run->troubled || lacks_snapshot)
        return EXIT_TROUBLE;
    if (result->counts[SEVERITY_ERROR])
        return EXIT_FINDINGS;
    if (!result->complete)
        return EXIT_TROUBLE;
    return settings->strict && result->counts[SEVERITY_WARNING] ? EXIT_FINDINGS : EXIT_CLEAN;
}

enum exit_code run_check(const struct settings *settings)
{
    double start = clock_now();
    struct run run;
    set_up(&run, settings);
    enum exit_code code = run_stages(&run, start);
    tear_down(&run);
    return code;
}
