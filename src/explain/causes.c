#include "explain/causes.h"

#include "trace/place.h"

enum {
    RANK_THEME = 6
};

/* The findings that one rule gave the same key. */
struct group {
    size_t count;
    struct cause *cause;
};

struct grouping {
    const struct findings *findings;
    struct causes causes;
    struct cause_survey survey;
    /* Beside the findings: */
    const struct occurrence **leads;
    struct cause **owners;
    bool *only_repeats; /* has one more, which is false */
};

unsigned occurrence_rank(const struct occurrence *occurrence)
{
    const struct source_place *source = occurrence->file->source;
    unsigned rank = source && source->line ? 0 : source ? 1 : 2;
    if (!occurrence->in_document)
        return RANK_THEME + (rank > 0);
    return occurrence->maker ? 3 + rank : rank;
}

const struct occurrence *finding_lead(const struct finding *finding)
{
    const struct occurrence *lead = finding->occurrences.items;
    unsigned best = occurrence_rank(lead);
    ARRAY_EACH (occurrence, &finding->occurrences) {
        unsigned rank =
            occurrence->in_document || best > RANK_THEME ? occurrence_rank(occurrence) : best;
        if (rank < best) {
            best = rank;
            lead = occurrence;
        }
    }
    return lead;
}

const struct source_place *cause_setting(const struct cause *cause)
{
    return cause->type == CAUSE_SETTING ? cause->lead->file->source->setting : NULL;
}

/* Whether a finding only says of the inventory what the one before it says of the pages' links.
 * Findings with one target stand together, and that kind's name sorts after "missing-...". */
static bool only_repeats(const struct findings *findings, size_t index)
{
    const struct finding *finding = findings->list.items[index],
                         *before = findings->list.items[index - 1];
    return finding->kind == KIND_STALE_INVENTORY && str_equal(before->target, finding->target) &&
           (before->kind == KIND_MISSING_FILE || before->kind == KIND_MISSING_ANCHOR);
}

static struct cause *add_cause(struct grouping *grouping, const struct cause_key *key)
{
    struct cause *cause = arena_new(&grouping->causes.arena, struct cause);
    cause->type = (uint8_t)key->type;
    static const struct cause_text no_text;
    cause->text = key->type == CAUSE_ALONE
                      ? &no_text
                      : arena_duplicate(&grouping->causes.arena,
                                        &(struct cause_text){key->subject, key->replacement},
                                        sizeof(no_text));
    array_push(&grouping->causes.list, cause);
    return cause;
}

static bool find_key(struct grouping *grouping, const struct cause_rule *rule, size_t index,
                     struct cause_key *key)
{
    const struct findings *findings = grouping->findings;
    return !grouping->owners[index] && !grouping->only_repeats[index] &&
           rule->find_key(&grouping->survey,
                          &(struct suspect){findings->list.items[index], grouping->leads[index],
                                            grouping->only_repeats[index + 1]},
                          key);
}

static struct str key_bytes(struct buffer *bytes, const struct cause_key *key)
{
    uintptr_t numbers[] = {key->type << 8 | key->maker | key->subject.size << 16, key->mistake,
                           key->document.size};
    bytes->size = 0;
    buffer_add(bytes, (struct str){(const char *)numbers, sizeof(numbers)});
    buffer_add(bytes, key->document);
    buffer_add(bytes, key->subject);
    buffer_add(bytes, key->replacement);
    return buffer_str(bytes);
}

/* Hashes the keys that a rule gives, and clears each hash that stands only once. On a badly broken
 * site most do, and a table of them all would cost more than the findings themselves. */
static uint32_t *hash_shared_keys(struct grouping *grouping, const struct cause_rule *rule,
                                  struct buffer *bytes)
{
    size_t count = grouping->findings->list.count, slots = 8 * count;
    uint32_t *hashes = memory_zeroed(count, sizeof(*hashes));
    uint8_t *seen = memory_zeroed(slots, sizeof(*seen));
    struct cause_key key;
    for (size_t i = 0; i < count; i++)
        if (find_key(grouping, rule, i, &key))
            hashes[i] = (uint32_t)str_hash(key_bytes(bytes, &key)) | 1U << 31;
    for (size_t i = 0; i < count; i++)
        if (hashes[i])
            seen[hashes[i] % slots] = seen[hashes[i] % slots] ? 2 : 1;
    for (size_t i = 0; i < count; i++)
        if (hashes[i] && seen[hashes[i] % slots] < 2)
            hashes[i] = 0;
    free(seen);
    return hashes;
}

/* Makes a cause of each large enough group among the findings that have none yet. */
static void apply_rule(struct grouping *grouping, const struct cause_rule *rule)
{
    struct arena arena = {0};
    struct table groups = {0};
    struct buffer bytes = {0};
    uint32_t *numbers = hash_shared_keys(grouping, rule, &bytes); /* then: its group's, plus one */
    struct cause_key key;
    for (size_t i = 0; i < grouping->findings->list.count; i++) {
        if (!numbers[i] || !find_key(grouping, rule, i, &key))
            continue;
        struct table_entry *entry = table_enter(&groups, key_bytes(&bytes, &key), &arena);
        if (!entry->value)
            entry->value = arena_new(&arena, struct group);
        struct group *group = entry->value;
        if (++group->count == rule->least)
            group->cause = add_cause(grouping, &key);
        numbers[i] = (uint32_t)(entry - groups.entries.items) + 1;
    }
    for (size_t i = 0; i < grouping->findings->list.count && table_count(&groups); i++)
        if (numbers[i])
            grouping->owners[i] =
                ((struct group *)groups.entries.items[numbers[i] - 1].value)->cause;
    free(numbers);
    buffer_free(&bytes);
    table_free(&groups);
    arena_free(&arena);
}

static bool is_better_lead(const struct cause *cause, const struct occurrence *lead)
{
    if (cause->type == CAUSE_DOCUMENT)
        return lead->line < cause->lead->line;
    return occurrence_rank(lead) < occurrence_rank(cause->lead);
}

static void add_finding(struct grouping *grouping, size_t index)
{
    const struct finding *finding = grouping->findings->list.items[index];
    const struct occurrence *lead = grouping->leads[index];
    struct cause *cause = grouping->owners[index];
    bool is_first = !cause->count;
    cause->findings[cause->count++] = (uint32_t)index;
    if (is_first || finding->severity > cause->severity ||
        (finding->severity == cause->severity && is_better_lead(cause, lead))) {
        cause->severity = finding->severity;
        cause->lead = lead;
    }
    if (!grouping->only_repeats[index]) {
        cause->maker = is_first || cause->maker == lead->maker ? lead->maker : MAKER_NONE;
        cause->is_authors |= !lead->maker;
    }
}

static void fill_causes(struct grouping *grouping)
{
    size_t count = grouping->findings->list.count;
    for (size_t i = 0; i < count; i++) {
        if (grouping->only_repeats[i])
            grouping->owners[i] = grouping->owners[i - 1];
        else if (!grouping->owners[i])
            grouping->owners[i] = add_cause(grouping, &(struct cause_key){.type = CAUSE_ALONE});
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

/* Within a severity, the order is the one in which files get mended. */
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

struct causes causes_find(const struct findings *findings, struct tree *tree)
{
    size_t count = findings->list.count;
    if (!count)
        return (struct causes){0};
    struct grouping grouping = {
        .findings = findings,
        .survey = cause_survey_new(tree, findings),
        .leads = memory_zeroed(count, sizeof(const struct occurrence *)),
        .owners = memory_zeroed(count, sizeof(struct cause *)),
        .only_repeats = memory_zeroed(count + 1, sizeof(bool)),
    };
    for (size_t i = 0; i < count; i++) {
        grouping.leads[i] = finding_lead(findings->list.items[i]);
        grouping.only_repeats[i] = i > 0 && only_repeats(findings, i);
    }
    for (const struct cause_rule *rule = cause_rules; rule->find_key; rule++)
        apply_rule(&grouping, rule);
    fill_causes(&grouping);
    array_sort(&grouping.causes.list, compare_causes);
    free(grouping.leads);
    free(grouping.owners);
    free(grouping.only_repeats);
    cause_survey_free(&grouping.survey);
    return grouping.causes;
}

void causes_free(struct causes *causes)
{
    array_free(&causes->list);
    arena_free(&causes->arena);
}
