#include "fix/plan.h"

/* What the new text must have, in order. */
struct expected {
    struct source_link link;
    struct edit *edit; /* or NULL */
    bool has_new_markup;
    const struct source_link *found; /* in the new text */
};

typedef ARRAY(struct expected) expected_array;

/* A link of any other type is a second view of one of these, as a document's name is of a URL, or
 * its text counts in its block's digest. */
static bool is_compared(const struct source_link *link)
{
    return link->type == SOURCE_LINK_URL || link->type >= SOURCE_LINK_REFERENCE ||
           (link->type == SOURCE_LINK_ROLE && link->role.size);
}

static int compare_positions(const void *left, const void *right)
{
    const struct edit *a = *(struct edit *const *)left, *b = *(struct edit *const *)right;
    return a->link != b->link ? COMPARE(a->link, b->link) : COMPARE(a->markup.data, b->markup.data);
}

static void expect_markup(expected_array *all, struct arena *arena, const struct edit *edit)
{
    SCOPED(source_links) links = spell_read(edit->text, edit->link->around.in_rst);
    ARRAY_EACH (link, &links.all) {
        if (link->type == SOURCE_LINK_TEXT || !is_compared(link))
            continue;
        struct source_link copy = {.type = link->type,
                                   .syntax = link->syntax,
                                   .around = edit->link->around,
                                   .value = arena_copy(arena, link->value)};
        array_push_in(arena, all, (struct expected){copy, .has_new_markup = true});
    }
}

/* The edits are sorted. New markup brings its own links, in place of any that the old text had. */
static expected_array list_expected(struct arena *arena, const struct source_file *file,
                                    const edit_array *edits)
{
    expected_array all = {0};
    size_t next = 0, markup = 0; /* the edits between these are markup that is still to come */
    ARRAY_EACH (link, &file->links.all) {
        while (markup < next &&
               (!edits->items[markup]->markup.size || link->type >= SOURCE_LINK_TEXT ||
                link->written.data >= str_end(edits->items[markup]->markup)))
            if (edits->items[markup++]->markup.size)
                expect_markup(&all, arena, edits->items[markup - 1]);
        bool is_replaced = markup < next && link->written.data >= edits->items[markup]->markup.data;
        struct expected expected = {.link = *link};
        for (; next < edits->count && edits->items[next]->link == link; next++) {
            expected.edit = edits->items[next];
            expected.has_new_markup = expected.edit->markup.size > 0;
            expected.link.value = expected.edit->value;
            if (expected.edit->is_wrapped)
                expected.link.syntax =
                    str_starts(expected.edit->text, "<") ? LINK_ANGLED : LINK_DELIMITED;
        }
        if (is_compared(link) && (!is_replaced || expected.edit))
            array_push_in(arena, &all, expected);
    }
    for (; markup < next; markup++)
        if (edits->items[markup]->markup.size)
            expect_markup(&all, arena, edits->items[markup]);
    return all;
}

/* Anonymous names differ from one reading to the next. */
static bool is_same_name(struct str a, struct str b)
{
    return str_equal(a, b) || (str_starts(a, "`") && str_starts(b, "`"));
}

static bool is_as_expected(struct expected *expected, const struct source_link *new)
{
    expected->found = new;
    const struct source_link *old = &expected->link;
    const struct surroundings *a = &old->around, *b = &new->around;
    if (old->type != new->type || a->scope != b->scope || a->showing != b->showing ||
        a->in_title != b->in_title)
        return false;
    /* Markup that has no effect, as in \<URL>, still leaves its address to be found as a bare URL.
     */
    if (old->syntax != new->syntax)
        return false;
    /* A role with a list of arguments has the edited one in another link too. */
    if (!is_same_name(old->value, new->value) && (old->type != SOURCE_LINK_ROLE || expected->edit))
        return false;
    bool is_renamed = expected->edit && str_contains(old->name, "://");
    return expected->has_new_markup ||
           (old->digest == new->digest && (is_renamed || is_same_name(old->name, new->name)));
}

/* False if two changes overlap. */
static bool add_changed(struct buffer *out, struct str text, const change_array *changes)
{
    const char *at = text.data;
    ARRAY_EACH (change, changes) {
        if (change->old.data < at)
            return false;
        buffer_add(out, str_between(at, change->old.data));
        buffer_add(out, change->new);
        at = str_end(change->old);
    }
    buffer_add(out, str_between(at, str_end(text)));
    return true;
}

/* Lines end at LF, as they do for git. Where a change joins some, the first takes all their text.
 */
static diff_lines list_lines(struct arena *arena, struct str text, const change_array *changes)
{
    diff_lines lines = {0};
    for (size_t next = 0; text.size;) {
        size_t first = next, size = str_find(text, "\n") + 1;
        for (; next < changes->count && changes->items[next].old.data < text.data + size; next++) {
            size_t end = (size_t)(str_end(changes->items[next].old) - text.data);
            size = end + str_find(str_skip(text, end), "\n") + 1;
        }
        struct str old = str_head(text, size), new = old;
        if (next > first) {
            struct buffer changed = {0};
            add_changed(&changed, old, &(change_array){changes->items + first, next - first, 0});
            new = buffer_finish(&changed, arena);
        }
        for (text = str_skip(text, size); old.size; new = STR("")) {
            struct str line = str_head(old, str_find(old, "\n") + 1);
            array_push(&lines, (struct diff_line){line, new});
            old = str_skip(old, line.size);
        }
    }
    return lines;
}

/* Gives each edit the new text of its block. The edits of one block share one copy. */
static void keep_messages(struct arena *arena, const expected_array *expected)
{
    struct str latest = {0}, copy = STR("");
    ARRAY_EACH (each, expected) {
        if (!each->edit)
            continue;
        if (each->found->message.data != latest.data)
            copy = arena_copy(arena, latest = each->found->message);
        each->edit->new_message = copy;
    }
}

static bool are_as_expected(const expected_array *expected, const struct source_links *links)
{
    size_t count = 0;
    ARRAY_EACH (link, &links->all)
        if (is_compared(link) &&
            (count == expected->count || !is_as_expected(&expected->items[count++], link)))
            return false;
    return count == expected->count;
}

/* If the edits hold, they become the file's result. */
static bool holds(struct arena *arena, struct planned_file *file, edit_array *edits)
{
    const struct source_file *source = file->source;
    if (!file->budget)
        return false;
    file->budget--;
    SCOPED(arena) scratch = {0};
    SCOPED(buffer) text = {0};
    SCOPED(source_links) links = {0};
    array_sort(edits, compare_positions);
    SCOPED_ARRAY change_array changes = layout_changes(&scratch, source, edits);
    expected_array expected = list_expected(&scratch, source, edits);
    if (!add_changed(&text, source->text, &changes))
        return false;
    source->read(&links, buffer_str(&text));
    if (!are_as_expected(&expected, &links))
        return false;
    keep_messages(arena, &expected);
    array_free(&file->result.lines);
    file->result.lines = list_lines(arena, source->text, &changes);
    file->result.lines_are_tied = changes.count > edits->count;
    return true;
}

/* Adds as many of the edits as it can to those that are `proved`. The edits of a set stand
 * together. */
static void prove_some(struct arena *arena, struct planned_file *file, edit_array *proved,
                       struct edit **edits, size_t count)
{
    edit_array trial = {0};
    for (size_t i = 0; file->budget && i < proved->count + count; i++)
        array_push(&trial, i < count ? edits[i] : proved->items[i - count]);
    if (holds(arena, file, &trial)) {
        array_free(proved);
        *proved = trial;
        return;
    }
    array_free(&trial);
    size_t half = count / 2;
    while (half && edit_set(edits[half]) == edit_set(edits[half - 1]))
        half--;
    while (!half || (half < count && edit_set(edits[half]) == edit_set(edits[half - 1])))
        half++;
    if (half < count) {
        prove_some(arena, file, proved, edits, half);
        prove_some(arena, file, proved, edits + half, count - half);
    } else {
        edit_refuse(*edits, file->budget ? "the text around it would lose its shape or meaning"
                                         : "too many edits of this file failed to try them all");
    }
}

static int compare_sets(const void *left, const void *right)
{
    struct edit *a = *(struct edit *const *)left, *b = *(struct edit *const *)right;
    return COMPARE(edit_set(a)->number, edit_set(b)->number);
}

bool proof_make(struct arena *arena, struct planned_file *file)
{
    SCOPED_ARRAY edit_array live = {0}, proved = {0};
    TABLE_EACH (entry, &file->edits)
        if (edit_is_live(entry->value))
            array_push(&live, entry->value);
    if (live.count == file->result.link_count)
        return false;
    array_sort(&live, compare_sets);
    array_free(&file->result.lines);
    if (live.count)
        prove_some(arena, file, &proved, live.items, live.count);
    file->result.link_count = proved.count;
    return true;
}
