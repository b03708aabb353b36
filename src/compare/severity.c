#include "compare/severity.h"

#include "trace/place.h"

static enum severity severity_of(const struct finding *finding, enum severity of_kind,
                                 const struct maker_severities *of_makers, bool gives_grace)
{
    enum severity highest = SEVERITY_OFF;
    for (size_t i = 0; i < finding->occurrences.count && of_kind && highest != SEVERITY_ERROR;
         i++) {
        const struct occurrence *occurrence = &finding->occurrences.items[i];
        enum maker maker = occurrence->maker;
        enum severity level = of_makers->is_set[maker] ? of_makers->levels[maker] : of_kind;
        const struct source_place *source = occurrence->file->source;
        if (level == SEVERITY_ERROR &&
            (link_file_is_frozen(occurrence->file) || (source && source->is_in_code)))
            level = SEVERITY_WARNING;
        highest = level > highest ? level : highest;
    }
    const struct verdict *verdict = finding->outcome->verdict;
    return highest == SEVERITY_ERROR && gives_grace && verdict && verdict->is_in_grace
               ? SEVERITY_WARNING
               : highest;
}

size_t severity_apply(struct findings *findings, const enum severity of_kinds[KIND_COUNT],
                      const struct maker_severities *of_makers, bool gives_grace)
{
    size_t before = findings->list.count;
    ARRAY_EACH (each, &findings->list) {
        struct finding *finding = *each;
        finding->severity =
            (uint8_t)severity_of(finding, of_kinds[finding->kind], of_makers, gives_grace);
        if (finding->severity == SEVERITY_OFF)
            finding->occurrences.count = 0;
    }
    findings_drop_empty(findings);
    return before - findings->list.count;
}
