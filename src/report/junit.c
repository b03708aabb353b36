/* JUnit XML, as GitLab and Jenkins read it: one test case a finding. */
#include "report/report.h"

#include "base/utf8.h"

static void add_xml(struct buffer *out, struct str text)
{
    SCOPED(buffer) visible = {0};
    utf8_add_visible(&visible, text);
    report_add_escaped(out, buffer_str(&visible), "<>&\"'", "&#%d;");
}

static void add_attribute(struct buffer *out, const char *name, struct str value)
{
    buffer_format(out, " %s=\"", name);
    add_xml(out, value);
    buffer_add_char(out, '"');
}

static bool fails(const struct report *report, const struct finding *finding)
{
    return finding->severity == SEVERITY_ERROR || report->strict;
}

static void add_case(struct report *report, struct buffer *out, const struct finding *finding)
{
    const char *outcome = fails(report, finding) ? "failure" : "skipped";
    buffer_format(out, "<testcase classname=\"anchorwatch.%s\"", kinds[finding->kind].name);
    add_attribute(out, "name", finding->target);
    add_attribute(out, "file", report_location(report, finding->occurrences.items).path);
    buffer_format(out, "><%s", outcome);
    add_attribute(out, "message", message_of_finding(&report->arena, finding));
    buffer_add_char(out, '>');
    bool theme_listed = false;
    ARRAY_EACH (occurrence, &finding->occurrences) {
        if (!report_lists(occurrence, &theme_listed))
            continue;
        struct location place = report_location(report, occurrence);
        add_xml(out, place.path);
        if (place.line)
            buffer_format(out, ":%u", (unsigned)place.line);
        buffer_add_text(out, ": ");
        add_xml(out, report_describe(report, occurrence));
        buffer_add_char(out, '\n');
    }
    buffer_format(out, "</%s></testcase>\n", outcome);
}

void report_junit(struct report *report, struct buffer *out)
{
    const struct result *result = report->result;
    size_t count = result->findings.list.count, failures = 0;
    ARRAY_EACH (finding, &result->findings.list)
        failures += fails(report, *finding);
    buffer_format(out,
                  "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
                  "<testsuite name=\"anchorwatch\" tests=\"%zu\" failures=\"%zu\" errors=\"%d\" "
                  "skipped=\"%zu\" time=\"%.3f\">\n",
                  count + 1, failures, !result->complete, count - failures, result->seconds);
    /* Jenkins takes a report without any case for a failure. */
    buffer_format(out,
                  "<testcase classname=\"anchorwatch\" name=\"the check finished\">%s<system-out>",
                  result->complete ? "" : "<error message=\"the check did not finish\"/>");
    report_add_summary(result, out);
    buffer_add_text(out, "</system-out></testcase>\n");
    ARRAY_EACH (finding, &result->findings.list) {
        add_case(report, out, *finding);
        report_pass_on(report, out);
    }
    buffer_add_text(out, "</testsuite>\n</testsuites>\n");
}
