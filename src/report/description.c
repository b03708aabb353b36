/* Describes a cause for the reports, and counts findings by version. */
#include "report/report.h"

#include "base/path.h"
#include "causes/rules.h"

enum {
    FEW_EXAMPLES = 3,
    SOME_EXAMPLES = 5,
    MOST_EXAMPLES = 10,
    MOST_DOCUMENTS = 20, /* with markup errors */
    /* A finding's further places are shown while they bring new advice. */
    MOST_WITH_ADVICE = 8,
    /* In a list of versions: */
    SHORTEST_RANGE = 4,
    USUAL_LENGTH = 70,
};

/* A path is from the root of the build where several versions have the cause. */
static struct str subject_of(struct arena *arena, const struct cause *cause, bool is_joined)
{
    struct str subject = cause->text->subject;
    if (cause->type == CAUSE_REWRITE || (cause->type == CAUSE_ALONE && cause_first(cause)->quote))
        return STR("");
    if (cause->type == CAUSE_ALONE && !(is_joined && cause->text->is_in_build))
        return cause_first(cause)->target;
    struct str folder =
        cause->text->is_in_build && !is_joined ? cause->lead->file->version->folder : STR("");
    return folder.size && str_is(subject, "./") ? folder : arena_concat(arena, folder, subject);
}

/* Whether a link has the source line of the one before it, as when a target is used twice. A list
 * of places names that line once. */
static bool repeats_line(const struct occurrence *occurrence)
{
    const struct source_place *source = occurrence->file->source;
    if (!source || !source->line || occurrence == occurrence->link->finding->occurrences.items)
        return false;
    const struct source_place *last = occurrence[-1].file->source;
    return last && last->line == source->line && str_equal(last->path, source->path) &&
           str_equal(occurrence[-1].link->href, occurrence->link->href);
}

/* Whether an occurrence would only repeat an example: it has the same source line, or is the same
 * link on the same page of another version. */
static bool is_repeat(const example_array *examples, const struct occurrence *occurrence)
{
    const struct source_place *source = occurrence->file->source;
    for (size_t i = 0; i < examples->count && i < MOST_EXAMPLES; i++) {
        const struct occurrence *shown = examples->items[i];
        const struct source_place *other = shown->file->source;
        bool is_same_line = occurrence->maker && source && source->line && other &&
                            other->line == source->line && str_equal(other->file, source->file);
        bool is_same_page = shown->file->version != occurrence->file->version &&
                            str_equal(link_file_path_in_build(shown->file),
                                      link_file_path_in_build(occurrence->file));
        if (shown == occurrence || ((is_same_line || is_same_page) &&
                                    str_equal(shown->link->href, occurrence->link->href)))
            return true;
    }
    return false;
}

/* Puts an example among the best `most`, behind those of its own rank. */
static void offer(example_array *examples, size_t first, size_t most,
                  const struct occurrence *example)
{
    unsigned rank = occurrence_rank(example);
    size_t at = examples->count;
    while (at > first && occurrence_rank(examples->items[at - 1]) > rank)
        at--;
    if (at >= most || repeats_line(example) || is_repeat(examples, example))
        return;
    examples->count += examples->count < most;
    for (size_t i = examples->count - 1; i > at; i--)
        examples->items[i] = examples->items[i - 1];
    examples->items[at] = example;
}

static bool has_new_advice(const example_array *examples, const struct occurrence *occurrence)
{
    const struct suggestion *advice = !occurrence->in_theme ? occurrence->link->suggestion : NULL;
    for (size_t i = 0; advice && i < examples->count; i++) {
        const struct suggestion *shown = examples->items[i]->link->suggestion;
        if (shown && str_equal(shown->href, advice->href))
            return false;
    }
    return advice != NULL;
}

/* Where the findings are few, further places of the first one fill the list. */
static void add_further_places(example_array *examples, const struct finding *finding)
{
    size_t leads = examples->count;
    ARRAY_EACH (occurrence, &finding->occurrences)
        if (leads < FEW_EXAMPLES && !occurrence->file->is_leftover &&
            (!occurrence->in_theme || examples->count < FEW_EXAMPLES))
            offer(examples, leads, FEW_EXAMPLES, occurrence);
    ARRAY_EACH (occurrence, &finding->occurrences)
        if (leads == 1 && examples->count < MOST_WITH_ADVICE &&
            has_new_advice(examples, occurrence))
            examples->items[examples->count++] = occurrence;
}

/* Of the examples that have the same page in their versions, and the same link unless `by_page`,
 * keeps the best. The first stays where it is. */
static void drop_repeats(example_array *examples, bool by_page)
{
    SCOPED(arena) arena = {0};
    struct table kept = {.arena = &arena};
    SCOPED(buffer) key = {0};
    ARRAY_EACH (example, examples) {
        const struct occurrence *occurrence = *example;
        key.size = 0;
        buffer_add(&key, link_file_path_in_build(occurrence->file));
        buffer_add_char(&key, '\0');
        if (!by_page)
            buffer_add(&key, message_link(&arena, occurrence->link));
        size_t count = table_count(&kept);
        struct table_entry *entry = table_enter(&kept, buffer_str(&key), &arena);
        const struct occurrence **best = &examples->items[entry - kept.entries.items];
        if (table_count(&kept) > count ||
            (best > examples->items && occurrence_rank(occurrence) < occurrence_rank(*best)))
            *best = *example;
    }
    examples->count = table_count(&kept);
}

static int compare_lines(const void *left, const void *right)
{
    const struct occurrence *const *a = left, *const *b = right;
    int order = str_compare((*a)->file->path, (*b)->file->path);
    order = order ? order : COMPARE((*a)->line, (*b)->line);
    return order ? order : str_compare((*a)->link->finding->target, (*b)->link->finding->target);
}

/* Chooses among the leads of a cause's findings, of which the cause's own is the first. */
static example_array choose_examples(struct arena *arena, const struct cause *cause,
                                     example_array *leads, bool is_joined)
{
    bool is_markup = cause->maker == MAKER_MARKUP && cause_first(cause)->is_markup_error;
    if (is_joined)
        drop_repeats(leads, false);
    /* One example a page, so that a document with many mistakes does not crowd out the others. */
    if (cause->type == CAUSE_LEFTOVERS || (is_markup && leads->count > MOST_EXAMPLES))
        drop_repeats(leads, true);
    size_t most = FEW_EXAMPLES;
    /* Each of a document's mistakes needs an edit of its own. */
    if (cause->type == CAUSE_DOCUMENT)
        most = leads->count;
    else if (cause->type != CAUSE_LEFTOVERS && cause->type != CAUSE_HREF &&
             cause->type != CAUSE_OF_RUN && (cause->is_authors || is_markup))
        most = is_markup                       ? MOST_DOCUMENTS
               : leads->count <= MOST_EXAMPLES ? MOST_EXAMPLES
                                               : SOME_EXAMPLES;
    example_array examples = {.capacity = most + MOST_WITH_ADVICE};
    examples.items = arena_alloc(arena, examples.capacity * sizeof(*examples.items));
    examples.items[examples.count++] = leads->items[0];
    for (size_t i = 1; i < leads->count; i++)
        offer(&examples, 1, most, leads->items[i]);
    if (cause->type == CAUSE_DOCUMENT)
        array_sort_items(examples.items + 1, examples.count - 1, sizeof(*examples.items),
                         compare_lines);
    if (cause->type != CAUSE_LEFTOVERS)
        add_further_places(&examples, cause_first(cause));
    return examples;
}

/* Each finding's place to edit comes before those that repeat its link. */
static example_array list_all(struct arena *arena, const example_array *leads, size_t lines)
{
    example_array all = {arena_alloc(arena, lines * sizeof(*all.items)), 0, lines};
    ARRAY_EACH (lead, leads) {
        all.items[all.count++] = *lead;
        ARRAY_EACH (occurrence, &(*lead)->link->finding->occurrences)
            if (occurrence != *lead && !repeats_line(occurrence))
                all.items[all.count++] = occurrence;
    }
    return all;
}

struct description report_cause(struct report *report, const struct cause *cause, bool wants_all)
{
    const struct findings *findings = &report->result->findings;
    struct arena *arena = &report->described;
    arena_reset(arena);
    struct description description = {
        .what = wording_fill(arena, cause_rules[cause->rule].sentence, cause),
        .versions = versions_count(arena, findings, cause)};
    bool is_joined = description.versions.count > 1;
    description.subject = subject_of(arena, cause, is_joined);
    example_array leads = {0};
    size_t repairable = 0;
    array_push_in(arena, &leads, cause->lead);
    CAUSE_EACH (index, cause) {
        const struct finding *finding = findings->list.items[*index];
        const struct occurrence *lead =
            finding == cause_first(cause) ? cause->lead : finding_lead(finding);
        description.counts[finding->severity]++;
        description.places += finding->occurrences.count;
        ARRAY_EACH (occurrence, &finding->occurrences)
            description.lines += occurrence == lead || !repeats_line(occurrence);
        /* Once --repair has run, it is no remedy. */
        repairable += !report->result->was_repaired && repair_would_mend(findings->facts, lead) &&
                      (cause->type == CAUSE_DEPTH || !occurrence_has_line_to_edit(lead));
        if (lead != cause->lead)
            array_push_in(arena, &leads, lead);
    }
    description.examples = wants_all ? list_all(arena, &leads, description.lines)
                                     : choose_examples(arena, cause, &leads, is_joined);

    struct remedy remedy = remedy_of(arena, cause, repairable);
    /* `make anchorwatch O=--repair` would hand the option to Sphinx. */
    if (report->is_for_sphinx && str_contains(remedy.text, " --"))
        remedy.text =
            arena_concat(arena, remedy.text, STR(" Options go into ANCHORWATCH_OPTIONS."));
    description.remedy = remedy.text;
    description.to_do = remedy.is_plain ? STR("") : remedy.text;
    return description;
}

struct str description_sentence(struct arena *arena, const struct description *description)
{
    return arena_format(arena, "%.*s%s%.*s", STR_ARG(description->what),
                        description->subject.size ? ": " : "", STR_ARG(description->subject));
}

void description_add_count(struct buffer *out, const struct description *description)
{
    size_t errors = description->counts[SEVERITY_ERROR],
           warnings = description->counts[SEVERITY_WARNING];
    if (errors)
        buffer_add_count(out, errors, "error");
    buffer_add_text(out, errors && warnings ? " and " : "");
    if (warnings)
        buffer_add_count(out, warnings, "warning");
    if (description->places > errors + warnings) {
        buffer_add_text(out, " in ");
        buffer_add_count(out, description->places, "place");
    }
}

struct version_totals versions_count(struct arena *arena, const struct findings *findings,
                                     const struct cause *cause)
{
    const version_array *versions = &findings->facts->versions;
    size_t builds = 0;
    ARRAY_EACH (version, versions)
        builds += (*version)->is_build;
    if (builds < 2)
        return (struct version_totals){0};
    struct version_total *all = arena_zeroed(arena, versions->count, sizeof(*all));
    for (size_t i = 0; i < (cause ? cause->count : findings->list.count); i++) {
        const struct finding *finding = findings->list.items[cause ? cause->findings[i] : i];
        ARRAY_EACH (occurrence, &finding->occurrences) {
            const struct version *version = occurrence->file->version;
            if (!version || all[version->index].last == finding)
                continue;
            all[version->index].last = finding;
            all[version->index].counts[version->is_frozen ? SEVERITY_WARNING : finding->severity]++;
        }
    }
    struct version_totals kept = {all, 0};
    for (size_t i = 0; i < versions->count; i++) {
        all[i].version = versions->items[i];
        if (all[i].last || (!cause && all[i].version->is_build))
            all[kept.count++] = all[i];
    }
    return kept;
}

struct str version_name(const struct version *version)
{
    return version->folder.size ? str_head(version->folder, version->folder.size - 1) : STR(".");
}

struct str version_label(const struct version *version)
{
    return version->folder.size ? version_name(version) : STR("the root");
}

/* Whether a range may go on from one version to another: they are neighbours in one folder, and
 * both have numbers. */
static bool continues(const struct version *from, const struct version *to)
{
    struct str name = path_name(version_name(from));
    return to->index == from->index + 1 && str_find_any(name, "0123456789") < name.size &&
           str_equal(path_parent(from->folder), path_parent(to->folder));
}

struct str versions_list(struct arena *arena, struct version_totals totals, bool is_whole)
{
    const struct version_total *all = totals.items;
    struct buffer text = {0};
    size_t first = 0;
    while (first < totals.count && (is_whole || text.size < USUAL_LENGTH)) {
        size_t end = first + 1;
        while (!is_whole && end < totals.count && continues(all[end - 1].version, all[end].version))
            end++;
        end = end - first < SHORTEST_RANGE ? first + 1 : end;
        buffer_add_text(&text, first ? ", " : "");
        if (end > first + 1)
            buffer_format(&text, "%.*s to ", STR_ARG(version_label(all[end - 1].version)));
        buffer_add(&text, version_label(all[first].version));
        first = end;
    }
    if (first < totals.count)
        buffer_format(&text, " and %zu more", totals.count - first);
    return buffer_finish(&text, arena);
}

json_t *version_as_json(const struct version_total *total)
{
    json_t *object = json_object();
    json_put_str(object, "folder", version_name(total->version));
    json_put(object, "frozen", json_boolean(total->version->is_frozen));
    json_put_number(object, "pages", total->version->pages);
    json_put_number(object, "errors", total->counts[SEVERITY_ERROR]);
    json_put_number(object, "warnings", total->counts[SEVERITY_WARNING]);
    return object;
}
