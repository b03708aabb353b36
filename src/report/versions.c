#include "report/versions.h"

#include "base/path.h"

enum {
    SHORTEST_RANGE = 4,
    USUAL_LENGTH = 70
};

struct tally {
    struct version_totals totals; /* beside the site's versions */
    const struct finding **last;  /* the one that each has counted last */
};

static struct tally tally_new(struct arena *arena, const struct findings *findings)
{
    const version_array *versions = &findings->facts->versions;
    size_t builds = 0;
    ARRAY_EACH (version, versions)
        builds += (*version)->is_build;
    if (builds < 2)
        return (struct tally){0};
    struct tally tally = {
        {arena_zeroed(arena, versions->count, sizeof(struct version_total)), versions->count},
        arena_zeroed(arena, versions->count, sizeof(const struct finding *))};
    for (size_t i = 0; i < versions->count; i++)
        tally.totals.items[i].version = versions->items[i];
    return tally;
}

static void tally_add(struct tally *tally, const struct finding *finding)
{
    for (size_t i = 0; tally->last && i < finding->occurrences.count; i++) {
        const struct version *version = finding->occurrences.items[i].file->version;
        if (!version || tally->last[version->index] == finding)
            continue;
        tally->last[version->index] = finding;
        tally->totals.items[version->index]
            .counts[version->is_frozen ? SEVERITY_WARNING : finding->severity]++;
    }
}

static struct version_totals tally_finish(struct tally *tally, bool keeps_clean_builds)
{
    struct version_totals kept = {tally->totals.items, 0};
    for (size_t i = 0; i < tally->totals.count; i++)
        if (tally->last[i] || (keeps_clean_builds && kept.items[i].version->is_build))
            kept.items[kept.count++] = kept.items[i];
    return kept;
}

struct version_totals versions_of_site(struct arena *arena, const struct findings *findings)
{
    struct tally tally = tally_new(arena, findings);
    ARRAY_EACH (finding, &findings->list)
        tally_add(&tally, *finding);
    return tally_finish(&tally, true);
}

struct version_totals versions_of_cause(struct arena *arena, const struct findings *findings,
                                        const struct cause *cause)
{
    struct tally tally = tally_new(arena, findings);
    CAUSE_EACH (index, cause)
        tally_add(&tally, findings->list.items[*index]);
    return tally_finish(&tally, false);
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
