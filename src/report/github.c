/* Workflow commands, which GitHub Actions shows as annotations on the source line. */
#include "report/report.h"

#include "base/utf8.h"

static void add_escaped(struct buffer *out, struct str text, const char *signs)
{
    for (size_t i = 0; i < text.size; i++) {
        if (ascii_is_one_of(text.data[i], signs))
            buffer_format(out, "%%%02X", (unsigned)text.data[i]);
        else
            buffer_add_char(out, text.data[i]);
    }
}

static void add_annotation(struct report *report, struct buffer *out, const struct finding *finding,
                           struct location place, struct str text)
{
    buffer_format(out, "::%s file=", severity_names[finding->severity]);
    add_escaped(out, report_visible(report, place.path), "%:,");
    if (place.line)
        buffer_format(out, ",line=%u", (unsigned)place.line);
    buffer_format(out, ",title=%s::", kinds[finding->kind].name);
    add_escaped(out, text, "%");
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
    buffer_add(&text, report_describe(report, cause_first(cause), cause->lead));
    if (cause->type == CAUSE_ALONE && !cause->lead->in_theme && description.places > 1) {
        buffer_add_text(&text, "; it stands in ");
        buffer_add_count(&text, description.places, "place");
    }
    if (description.remedy.size && !description.remedy_is_plain)
        buffer_format(&text, ". %.*s", STR_ARG(description.remedy));
    add_annotation(report, out, description.examples[0].finding,
                   report_cause_location(report, cause), buffer_finish(&text, &report->arena));
}

static void add_further_places(struct report *report, struct buffer *out, const struct cause *cause)
{
    struct description description = report_cause(report, cause, report->verbose);
    for (size_t i = 1; i < description.example_count; i++) {
        struct example example = description.examples[i], last = description.examples[i - 1];
        bool repeats_theme = example.occurrence->in_theme && example.finding == last.finding &&
                             last.occurrence->in_theme;
        if (report->verbose ? !repeats_theme : !example.occurrence->maker)
            add_annotation(report, out, example.finding,
                           report_location(report, example.occurrence),
                           report_describe(report, example.finding, example.occurrence));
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
