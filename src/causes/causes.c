/* Groups the findings that have one cause. Every finding belongs to exactly one, and a finding that
 * shares nothing is a cause of its own. Causes are found within a build, and joined across the
 * versions of a site. For the main thread. */
#include "causes/rules.h"

#include "audit/audit.h"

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

struct grouping {
    const struct findings *findings;
    struct causes causes;
    struct suspect suspect;
    const struct cause_text *no_text;
    /* Beside the findings: */
    const struct occurrence **leads;
    struct cause **owners;
    uint32_t *principals; /* the index of the finding whose cause it takes; mostly its own */
};

/* An entry of objects.inv or of the search index joins the cause of a page's link to the same
 * target. The list is sorted by target, so only the neighbours are searched. */
static uint32_t find_principal(const struct grouping *grouping, size_t index)
{
    struct finding *const *all = grouping->findings->list.items;
    if (all[index]->kind != KIND_STALE_INVENTORY &&
        all[index]->outcome->fault != &fault_search_lacks_page)
        return (uint32_t)index;
    size_t first = index;
    while (first && str_equal(all[first - 1]->target, all[index]->target))
        first--;
    for (size_t i = first;
         i < grouping->findings->list.count && str_equal(all[i]->target, all[index]->target); i++)
        if ((all[i]->kind == KIND_MISSING_FILE || all[i]->kind == KIND_MISSING_ANCHOR) &&
            !grouping->leads[i]->file->is_leftover)
            return (uint32_t)i;
    return (uint32_t)index;
}

/* The key is the suspect's. The last rule has none, since it is for a finding by itself. */
static struct cause *add_cause(struct grouping *grouping, const struct cause_rule *rule)
{
    struct arena *arena = &grouping->causes.arena;
    struct cause *cause = arena_new(arena, struct cause);
    *cause = (struct cause){.rule = (uint8_t)(rule - cause_rules),
                            .type = (uint8_t)rule->type,
                            .text = grouping->no_text};
    const struct cause_key *key = &grouping->suspect.key;
    if (rule->find_key)
        cause->text = arena_keep(
            arena, (struct cause_text){grouping->findings, arena_copy(arena, key->subject),
                                       arena_copy(arena, key->replacement), key->is_in_build});
    array_push_in(arena, &grouping->causes.list, cause);
    return cause;
}

/* Whether a rule gives a key to a finding that has no cause yet. If so, `bytes` holds the key. */
static bool find_key(struct grouping *grouping, const struct cause_rule *rule, size_t index,
                     struct buffer *bytes)
{
    if (grouping->owners[index] || grouping->principals[index] != index)
        return false;
    struct suspect *suspect = &grouping->suspect;
    const struct cause_key *key = &suspect->key;
    suspect->finding = grouping->findings->list.items[index];
    suspect->lead = grouping->leads[index];
    suspect->kind = suspect->finding->kind;
    suspect->fault = suspect->finding->outcome->fault;
    suspect->maker = suspect->lead->maker;
    suspect->link = suspect->lead->link;
    suspect->source = suspect->lead->file->source;
    suspect->key = (struct cause_key){0};
    if (suspect->scratch.size)
        arena_reset(&suspect->scratch);
    if (!rule->find_key(suspect))
        return false;
    uintptr_t numbers[] = {key->is_in_build << 8 | key->maker, key->mistake, key->subject.size,
                           key->document.size};
    bytes->size = 0;
    buffer_add(bytes, (struct str){(const char *)numbers, sizeof(numbers)});
    buffer_add(bytes, key->document);
    buffer_add(bytes, key->subject);
    buffer_add(bytes, key->replacement);
    return true;
}

/* Hashes the keys that a rule gives, and clears each hash that stands only once. On a badly broken
 * site most do, and a table of them all would cost more than the findings themselves. */
static uint32_t *hash_shared_keys(struct grouping *grouping, const struct cause_rule *rule,
                                  struct buffer *bytes)
{
    size_t count = grouping->findings->list.count, slots = 8 * count;
    uint32_t *hashes = memory_zeroed(count, sizeof(*hashes));
    uint8_t *seen = memory_zeroed(slots, sizeof(*seen));
    for (size_t i = 0; i < count; i++)
        if (find_key(grouping, rule, i, bytes))
            hashes[i] = (uint32_t)str_hash(buffer_str(bytes)) | 1U << 31;
    for (size_t i = 0; i < count; i++)
        if (hashes[i])
            seen[hashes[i] % slots] = seen[hashes[i] % slots] ? 2 : 1;
    for (size_t i = 0; i < count; i++)
        if (hashes[i] && seen[hashes[i] % slots] < 2 && rule->least > 1)
            hashes[i] = 0;
    free(seen);
    return hashes;
}

/* Among the findings that have no cause yet, makes one of each key that enough findings have. Then
 * the findings of all versions join it, even where a version has too few of its own. */
static void apply_rule(struct grouping *grouping, const struct cause_rule *rule)
{
    SCOPED(arena) arena = {0};
    struct table causes = {.arena = &arena}, counts = causes; /* by key; by key and version */
    SCOPED(buffer) bytes = {0};
    uint32_t *numbers = hash_shared_keys(grouping, rule, &bytes); /* then: its key's, plus one */
    for (size_t i = 0; i < grouping->findings->list.count; i++) {
        if (!numbers[i] || !find_key(grouping, rule, i, &bytes))
            continue;
        struct table_entry *entry = table_enter(&causes, buffer_str(&bytes), &arena);
        numbers[i] = (uint32_t)(entry - causes.entries.items) + 1;
        if (entry->value)
            continue;
        if (rule->where == IN_ONE_BUILD)
            buffer_add(&bytes, TABLE_KEY(grouping->leads[i]->file->version));
        if (++*table_obtain(&counts, buffer_str(&bytes), &arena, size_t) == rule->least)
            entry->value = add_cause(grouping, rule);
    }
    for (size_t i = 0; i < grouping->findings->list.count && table_count(&causes); i++)
        if (numbers[i])
            grouping->owners[i] = causes.entries.items[numbers[i] - 1].value;
    free(numbers);
}

static bool is_better_lead(const struct cause *cause, const struct occurrence *lead)
{
    if (cause->type == CAUSE_DOCUMENT && lead->file->version == cause->lead->file->version)
        return lead->line < cause->lead->line;
    return occurrence_rank(lead) < occurrence_rank(cause->lead);
}

static void add_finding(struct grouping *grouping, size_t index)
{
    const struct finding *finding = grouping->findings->list.items[index];
    const struct occurrence *lead = grouping->leads[index];
    struct cause *cause = grouping->owners[index];
    cause->findings[cause->count++] = (uint32_t)index;
    cause->severity = finding->severity > cause->severity ? finding->severity : cause->severity;
    if (grouping->principals[index] != index)
        return;
    cause->maker = !cause->lead || cause->maker == lead->maker ? lead->maker : MAKER_NONE;
    cause->is_authors |=
        !lead->maker && cause->type != CAUSE_LEFTOVERS && cause->type != CAUSE_OF_BUILD;
    if (!cause->lead || finding->severity > cause_first(cause)->severity ||
        (finding->severity == cause_first(cause)->severity && is_better_lead(cause, lead)))
        cause->lead = lead;
}

static void fill_causes(struct grouping *grouping, const struct cause_rule *alone)
{
    size_t count = grouping->findings->list.count;
    for (size_t i = 0; i < count; i++) {
        struct cause **owner = &grouping->owners[grouping->principals[i]];
        *owner = *owner ? *owner : add_cause(grouping, alone);
        grouping->owners[i] = *owner;
        grouping->owners[i]->count++;
    }
    uint32_t *indexes = arena_alloc(&grouping->causes.arena, count * sizeof(*indexes));
    ARRAY_EACH (cause, &grouping->causes.list) {
        (*cause)->findings = indexes;
        indexes += (*cause)->count;
        (*cause)->count = 0;
    }
    for (size_t i = 0; i < count; i++)
        add_finding(grouping, i);
}

/* Errors come first, then the authors' own links, and then the order is by file and line. */
static int compare_causes(const void *left, const void *right)
{
    const struct cause *a = *(struct cause *const *)left, *b = *(struct cause *const *)right;
    int order = COMPARE(b->severity, a->severity);
    order = order ? order : COMPARE(b->is_authors, a->is_authors);
    if (!order && a->lead->file != b->lead->file)
        order = str_compare(a->lead->file->path, b->lead->file->path);
    order = order ? order : COMPARE(a->lead->line, b->lead->line);
    return order ? order : COMPARE(a->findings[0], b->findings[0]);
}

struct causes causes_find(const struct findings *findings, const struct edits *edits,
                          struct tree *tree)
{
    size_t count = findings->list.count;
    if (!count)
        return (struct causes){0};
    SCOPED(arena) arena = {0};
    struct grouping grouping = {
        .findings = findings,
        .suspect = {.edits = edits, .all = findings, .tree = tree, .answers.arena = &arena},
        .leads = arena_zeroed(&arena, count, sizeof(const struct occurrence *)),
        .owners = arena_zeroed(&arena, count, sizeof(struct cause *)),
        .principals = arena_zeroed(&arena, count, sizeof(uint32_t)),
    };
    grouping.no_text = arena_keep(&grouping.causes.arena, (struct cause_text){.all = findings});
    for (size_t i = 0; i < count; i++)
        grouping.leads[i] = finding_lead(findings->list.items[i]);
    for (size_t i = 0; i < count; i++)
        grouping.principals[i] = find_principal(&grouping, i);
    const struct cause_rule *rule = cause_rules;
    for (; rule->find_key; rule++)
        apply_rule(&grouping, rule);
    fill_causes(&grouping, rule);
    ARRAY_EACH (cause, &grouping.causes.list)
        (*cause)->is_edited = edits_mend(
            edits, cause_setting(*cause) ? cause_setting(*cause) : (*cause)->lead->file->source);
    array_sort(&grouping.causes.list, compare_causes);
    arena_free(&grouping.suspect.scratch);
    return grouping.causes;
}

void causes_note_edited(struct causes *causes)
{
    ARRAY_EACH (cause, &causes->list)
        (*cause)->was_edited = (*cause)->is_edited;
}
