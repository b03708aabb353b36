#include "causes/cause.h"

unsigned occurrence_rank(const struct occurrence *occurrence)
{
    const struct link_file *file = occurrence->file;
    const struct source_place *source = file->source;
    unsigned writer = occurrence->in_theme ? 2 : occurrence->maker != MAKER_NONE,
             version = file->version ? file->version->index : 0,
             vagueness = source && source->line            ? 0
                         : source && !occurrence->in_theme ? 1
                                                           : 2;
    /* Each counts for more than all that follow it. */
    return (unsigned)link_file_is_frozen(file) << 30 | (unsigned)file->is_leftover << 29 |
           writer << 27 | version << 2 | vagueness;
}

bool occurrence_has_line_to_edit(const struct occurrence *occurrence)
{
    const struct source_place *source = occurrence->file->source;
    return source && source->line && (!occurrence->maker || occurrence->maker == MAKER_THEME);
}

const struct occurrence *finding_lead(const struct finding *finding)
{
    const struct occurrence *lead = finding->occurrences.items;
    unsigned best = occurrence_rank(lead);
    ARRAY_EACH (occurrence, &finding->occurrences) {
        unsigned rank = occurrence_rank(occurrence);
        if (rank < best) {
            best = rank;
            lead = occurrence;
        }
    }
    return lead;
}
