#include "report/repairs.h"

#include "base/log.h"
#include "base/path.h"

/* Adds " (607 exhale, 2 math)", and gives their sum. */
static size_t add_makers(struct buffer *out, const size_t counts[MAKER_COUNT])
{
    size_t sum = 0;
    for (enum maker maker = MAKER_NONE; maker < MAKER_COUNT; maker++) {
        if (!counts[maker])
            continue;
        buffer_add_text(out, sum ? ", " : " (");
        buffer_add_number(out, counts[maker]);
        buffer_format(out, " %s", maker ? maker_names[maker] : "by authors of frozen versions");
        sum += counts[maker];
    }
    buffer_add_char(out, ')');
    return sum;
}

static void log_repair(const struct occurrence *occurrence)
{
    struct arena arena = {0};
    log_note("%s:%u: %.*s is now %.*s",
             path_join(&arena, occurrence->file->folder, occurrence->file->path).data,
             (unsigned)occurrence->line, STR_ARG(occurrence->link->href),
             STR_ARG(outcome_has_certain_fix(occurrence->link) ? occurrence->link->suggestion->href
                                                               : STR("plain text")));
    arena_free(&arena);
}

void repairs_log(const struct repairs *repairs, bool verbose)
{
    size_t made[MAKER_COUNT] = {0};
    ARRAY_EACH (occurrence, &repairs->made) {
        made[(*occurrence)->maker]++;
        if (verbose)
            log_repair(*occurrence);
    }
    struct buffer text = {0}, makers = {0};
    buffer_add_count(&text, repairs->made.count, "link");
    buffer_add_text(&text, " in ");
    buffer_add_count(&text, repairs->files, "file");
    if (add_makers(&text, made))
        log_note("repaired %.*s", STR_ARG(buffer_str(&text)));
    size_t left = add_makers(&makers, repairs->left);
    text.size = 0;
    buffer_add_count(&text, left, repairs->left[MAKER_NONE] ? "link" : "generated link");
    if (left)
        log_note("left %.*s%.*s with no fix that is certain and safe to make",
                 STR_ARG(buffer_str(&text)), STR_ARG(buffer_str(&makers)));
    buffer_free(&text);
    buffer_free(&makers);
}
