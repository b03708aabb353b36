#include "compare/severity.h"

#include "trace/place.h"

static enum severity severity_of_maker(enum maker maker, enum kind kind, const struct rules *rules)
{
    /* Configurations from before linkcode had a name of its own call its links viewcode's. */
    if (maker == MAKER_LINKCODE && !rules->maker_has_severity[maker])
        maker = MAKER_VIEWCODE;
    if (rules->maker_has_severity[maker])
        return rules->maker_severities[maker];
    /* With its default settings, Doxygen links to anchors that it does not write. */
    return maker == MAKER_DOXYGEN && kind == KIND_MISSING_ANCHOR && !rules->kind_has_severity[kind]
               ? SEVERITY_WARNING
               : rules->severities[kind];
}

/* The highest level among a finding's places. */
static enum severity severity_of(const struct finding *finding, const struct rules *rules)
{
    enum severity of_kind = rules->severities[finding->kind], highest = SEVERITY_OFF;
    for (size_t i = 0; i < finding->occurrences.count && of_kind && highest != SEVERITY_ERROR;
         i++) {
        const struct occurrence *occurrence = &finding->occurrences.items[i];
        enum severity level = severity_of_maker(occurrence->maker, finding->kind, rules);
        const struct source_place *source = occurrence->file->source;
        if (level == SEVERITY_ERROR &&
            (link_file_is_frozen(occurrence->file) || (source && source->is_in_code)))
            level = SEVERITY_WARNING;
        highest = level > highest ? level : highest;
    }
    return highest;
}

struct rules severity_rules_since(const struct rules *rules, const struct snapshot *since)
{
    struct rules of_new = *rules;
    if (since->knows_references && !rules->kind_has_severity[KIND_UNRESOLVED_XREF])
        of_new.severities[KIND_UNRESOLVED_XREF] = SEVERITY_ERROR;
    return of_new;
}

void severity_mark_off(struct findings *findings, const struct rules *rules)
{
    ARRAY_EACH (finding, &findings->list)
        (*finding)->is_off = severity_of(*finding, rules) == SEVERITY_OFF;
}

size_t severity_select(struct findings *findings, const struct rules *rules, bool gives_grace,
                       size_t counts[SEVERITY_COUNT])
{
    size_t kept = 0, known = 0;
    ARRAY_EACH (each, &findings->list) {
        struct finding *finding = *each;
        size_t new = 0;
        ARRAY_EACH (occurrence, &finding->occurrences)
            if (!occurrence->is_known)
                finding->occurrences.items[new ++] = *occurrence;
        finding->occurrences.count = new;
        finding->severity = (uint8_t)severity_of(finding, rules);
        const struct verdict *verdict = finding->outcome->verdict;
        if (finding->severity == SEVERITY_ERROR && gives_grace && verdict && verdict->is_in_grace)
            finding->severity = SEVERITY_WARNING;
        ++*(new || finding->is_off ? &counts[finding->severity] : &known);
        if (finding->severity != SEVERITY_OFF)
            findings->list.items[kept++] = finding;
    }
    findings->list.count = kept;
    return known;
}
