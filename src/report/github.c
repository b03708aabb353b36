/* Workflow commands, which GitHub Actions shows as annotations on the source line. */
#include "report/report.h"

#include "base/utf8.h"

static void add_annotation(struct report *report, struct buffer *out,
                           const struct occurrence *occurrence, struct location place,
                           struct str text)
{
    const struct finding *finding = occurrence->link->finding;
    buffer_format(out, "::%s file=", severity_names[finding->severity]);
    report_add_escaped(out, report_visible(report, place.path), "%:,", "%%%02X");
    if (place.line)
        buffer_format(out, ",line=%u", (unsigned)place.line);
    buffer_format(out, ",title=%s::", kinds[finding->kind].name);
    report_add_escaped(out, text, "%", "%%%02X");
    buffer_add_char(out, '\n');
}

static void add_cause(struct report *report, struct buffer *out, const struct cause *cause)
{
    struct description description = report_cause(report, cause, false);
    struct buffer text = {0};
    if (cause->type != CAUSE_ALONE) {
        utf8_add_visible(&text, description_sentence(&report->arena, &description));
        buffer_add_text(&text, " (");
        description_add_count(&text, &description);
        buffer_add_text(&text, "). Here, ");
    }
    buffer_add(&text, report_describe(report, cause->lead));
    if (cause->type == CAUSE_ALONE && !cause->lead->in_theme && description.places > 1) {
        buffer_add_text(&text, "; it stands in ");
        buffer_add_count(&text, description.places, "place");
    }
    if (description.to_do.size)
        buffer_format(&text, ". %.*s", STR_ARG(description.to_do));
    add_annotation(report, out, cause->lead, report_cause_location(report, cause),
                   buffer_finish(&text, &report->arena));
}

static void add_further_places(struct report *report, struct buffer *out, const struct cause *cause)
{
    example_array examples = report_cause(report, cause, report->verbose).examples;
    for (size_t i = 1; i < examples.count; i++) {
        const struct occurrence *example = examples.items[i], *last = examples.items[i - 1];
        bool repeats_theme =
            example->in_theme && last->in_theme && example->link->finding == last->link->finding;
        if (report->verbose ? !repeats_theme : !example->maker)
            add_annotation(report, out, example, report_location(report, example),
                           report_describe(report, example));
        report_pass_on(report, out);
    }
}

/* GitHub shows only a step's first ten errors and first ten warnings. So every cause gets its
 * annotation before any gets a second. */
void report_github(struct report *report, struct buffer *out)
{
    const struct causes *causes = &report->result->causes;
    for (enum severity severity = SEVERITY_WARNING; severity <= SEVERITY_ERROR; severity++) {
        ARRAY_EACH (cause, &causes->list) {
            if ((*cause)->severity == severity)
                add_cause(report, out, *cause);
            report_pass_on(report, out);
        }
    }
    ARRAY_EACH (cause, &causes->list)
        add_further_places(report, out, *cause);
    report_add_summary(report->result, out);
    buffer_add_char(out, '\n');
}
