/* The "sphinx" format: the JSON lines of output.json, which sphinx-build -b linkcheck writes. */
#include "report/report.h"

static json_t *line_of(struct report *report, const struct finding *finding,
                       const struct occurrence *occurrence)
{
    const struct outcome *link = occurrence->link;
    const struct source_place *source = occurrence->file->source;
    bool is_redirect = finding->kind == KIND_MOVED && finding->severity != SEVERITY_ERROR;
    json_t *line = json_object();
    json_put_str(line, "filename", source ? source->file : occurrence->file->path);
    json_put_number(line, "lineno", source ? source->line : occurrence->line);
    json_put_text(line, "status",
                  is_redirect                           ? "redirected"
                  : finding->severity == SEVERITY_ERROR ? "broken"
                                                        : "unchecked");
    json_put_number(line, "code", (size_t)outcome_status(finding->outcome));
    json_put_str(line, "uri", link->href.size ? link->href : finding->target);
    json_put_str(line, "info",
                 is_redirect && link->suggestion ? link->suggestion->href
                                                 : message_of_finding(&report->arena, finding));
    return line;
}

void report_sphinx(struct report *report, struct buffer *out)
{
    ARRAY_EACH (finding, &report->result->findings.list) {
        bool theme_listed = false;
        ARRAY_EACH (occurrence, &(*finding)->occurrences) {
            if (report_lists(occurrence, &theme_listed)) {
                json_write(out, line_of(report, *finding, occurrence), JSON_ENSURE_ASCII);
                buffer_add_char(out, '\n');
                report_pass_on(report, out);
            }
        }
    }
}
