/* Describes a build in the records of a snapshot. */
#include "compare/compare.h"

#include "audit/audit.h"
#include "base/percent.h"
#include "check/makers.h"
#include "compare/predecessors.h"
#include "sphinx/symbol.h"

struct writer {
    struct checker *checker;
    struct tree *tree;
    struct buffer *out;
    struct arena arena, scratch;
    struct table files;       /* path -> its number, as uint32_t */
    struct table objects;     /* "path#id" -> struct inventory_object */
    struct table page_counts; /* an id -> on how many pages it stands, as size_t */
};

#define ADD_RECORD(writer, name, ...)                                                              \
    add_record((writer)->out, name, (const struct str[]){__VA_ARGS__},                             \
               COUNT_OF(((const struct str[]){__VA_ARGS__})))

static void add_record(struct buffer *out, const char *name, const struct str *fields, size_t count)
{
    while (count && !fields[count - 1].size)
        count--;
    buffer_add_text(out, name);
    for (size_t i = 0; i < count; i++) {
        buffer_add_char(out, '\t');
        field_add(out, fields[i]);
    }
    buffer_add_char(out, '\n');
}

/* Gathers what tells the anchors that people link to from a theme's or a widget's ids. */
static void survey_ids(struct writer *writer)
{
    ARRAY_EACH (folder, &writer->tree->folders) {
        struct build *build = build_of(&writer->checker->builds, writer->tree, *folder);
        if (build->root != *folder)
            continue;
        ARRAY_EACH (object, &build_inventory(build)->objects) {
            arena_reset(&writer->scratch);
            struct address address = address_new(
                &writer->arena, snapshot_page_of(&writer->scratch, build->root->path, object),
                percent_decode(&writer->scratch, object->fragment));
            table_enter(&writer->objects, address_text(address), NULL)->value = object;
        }
    }
    ARRAY_EACH (file, &writer->tree->pages) {
        if (!(*file)->page)
            continue;
        PAGE_EACH_ID (use, ref_at, (*file)->page)
            ++*table_obtain(&writer->page_counts, ref_text(ref_at->ref), &writer->arena, size_t);
    }
}

/* Notebooks and diagrams get a new random id in every build. */
static bool looks_random(struct str id)
{
    size_t longest = 0;
    for (size_t i = 0, digits = 0; i < id.size; i++) {
        digits = ascii_hex(id.data[i]) >= 0 ? digits + 1 : id.data[i] == '-' ? digits : 0;
        longest = digits > longest ? digits : longest;
    }
    return longest >= 10 && str_find_any(id, "0123456789") < id.size;
}

/* For an id that the inventory does not list. */
static bool is_worth_guarding(struct writer *writer, const struct page *page,
                              const struct ref_at *ref_at)
{
    struct str id = ref_text(ref_at->ref);
    if (!page_is_content(page, ref_at) || ref_at->in_graphic || ref_at->ref->role == ROLE_WIDGET)
        return false;
    if (ref_at->ref->role == ROLE_SECTION)
        return true;
    const size_t *pages = table_get(&writer->page_counts, id);
    bool is_theme = *pages > 1 && *pages * 2 > writer->tree->pages.count;
    /* A C++ entity has several ids. The inventory lists one, and the others would repeat its
     * finding. */
    return !is_theme && !looks_random(id) && !symbol_from_id(&writer->scratch, id).is_sure;
}

static void write_anchors(struct writer *writer, struct node *file)
{
    static const struct inventory_object none;
    struct arena *scratch = &writer->scratch;
    PAGE_EACH_ID (use, ref_at, file->page) {
        arena_reset(scratch);
        struct str id = ref_text(ref_at->ref);
        const struct inventory_object *object =
            table_get(&writer->objects, address_text(address_new(scratch, file->path, id)));
        if (!object && !is_worth_guarding(writer, file->page, ref_at))
            continue;
        object = object ? object : &none;
        bool is_section = ref_at->ref->role == ROLE_SECTION && page_is_content(file->page, ref_at);
        ADD_RECORD(writer, "id", id, arena_format(scratch, "%u", use->line + ref_at->line),
                   str_from(is_section ? "section" : ""), object->role,
                   str_equal(object->name, id) ? STR("") : object->name);
    }
    /* An anchor that the build's redirects sent on counts as one that it published. */
    const struct site *site = &writer->checker->site;
    json_t *moves = anchor_redirects_of_page(site, scratch, &site->home, file).links;
    for (void *move = json_object_iter(moves); move; move = json_object_iter_next(moves, move))
        ADD_RECORD(writer, "id", str_from(json_object_iter_key(move)), STR("0"));
}

static void write_file(struct writer *writer, struct str path, unsigned parts)
{
    struct arena *scratch = &writer->scratch;
    struct node *file = tree_find(writer->tree, writer->tree->root, path);
    bool is_page = file && file->is_page;
    const struct page *page = is_page ? file->page : NULL;
    struct str build = predecessors_build_of(writer->checker, file),
               refresh = page && page->refresh ? ref_text(page->refresh) : STR("");
    arena_reset(scratch);
    ADD_RECORD(writer, "file", path, build, str_from(is_page ? "page" : ""),
               str_equal(refresh, password_hide(scratch, refresh)) ? refresh : STR(""),
               str_from(is_page && !page ? node_error(file) : ""),
               str_from(is_page && file->is_leftover ? "leftover" : ""));
    if (page && parts & SNAPSHOT_LINKS)
        ADD_RECORD(writer, "terms", predecessors_terms_of(scratch, page));
    if (page && parts & SNAPSHOT_ANCHORS && !build_is_auxiliary_page(str_skip(path, build.size)))
        write_anchors(writer, file);
}

static void write_files(struct writer *writer, const struct outcomes *outcomes, unsigned parts)
{
    struct table paths = {.arena = &writer->arena};
    ARRAY_EACH (file, &writer->tree->pages)
        table_add(&paths, (*file)->path, NULL);
    ARRAY_EACH (holder, &outcomes->files)
        table_add(&paths, holder->file.path, NULL);
    table_sort(&paths);
    TABLE_EACH (entry, &paths) {
        uint32_t number = (uint32_t)table_count(&writer->files);
        *table_obtain(&writer->files, entry->key, &writer->arena, uint32_t) = number;
        write_file(writer, entry->key, parts);
    }
}

/* The numbers must come in order. */
static void add_number(struct writer *writer, page_ranges *ranges, const struct link_file *file)
{
    uint32_t number = *(uint32_t *)table_get(&writer->files, file->path);
    if (!ranges->count || number > ranges->items[ranges->count - 1].last + 1)
        array_push_in(&writer->arena, ranges, (struct page_range){number, number});
    ranges->items[ranges->count - 1].last = number;
}

/* Gives "0-12,15". */
static struct str finish_ranges(struct writer *writer, page_ranges *ranges)
{
    struct buffer text = {0};
    ARRAY_EACH (range, ranges) {
        buffer_format(&text, "%s%u", text.size ? "," : "", range->first);
        if (range->last > range->first)
            buffer_format(&text, "-%u", range->last);
    }

    return buffer_finish(&text, &writer->scratch);
}

/* The pages that have one external link in their content, and in their theme. */
struct web_link {
    page_ranges pages[2];
};

static void write_web_links(struct writer *writer, const struct outcomes *outcomes)
{
    struct table links = {.arena = &writer->arena};
    OUTCOMES_EACH (holder, chunk, at, outcomes) {
        if (!at->outcome->web_address)
            continue;
        struct web_link *link = table_obtain(&links, str_from(at->outcome->web_address),
                                             &writer->arena, struct web_link);
        if (!outcome_is_minor(at->outcome))
            add_number(writer, &link->pages[!outcome_at_is_content(holder, at)], &holder->file);
    }
    table_sort(&links);
    TABLE_EACH (entry, &links) {
        struct web_link *link = entry->value;
        arena_reset(&writer->scratch);
        ADD_RECORD(writer, "web", entry->key, finish_ranges(writer, &link->pages[0]),
                   finish_ranges(writer, &link->pages[1]));
    }
}

/* The name of the --map folder in which a broken link ends, if it does. */
static struct str map_of(struct writer *writer, const struct outcome *link)
{
    const struct site *site = &writer->checker->site;
    if (!link->ref || !site->maps.count)
        return STR("");
    struct target start;
    outcome_resolve(link, site, &writer->scratch, &start);
    const struct mount *mount = outcome_verdict(link, &start).end.mount;
    return mount && mount->tree && mount != &site->home
               ? snapshot_map_name(&writer->scratch, site, mount)
               : STR("");
}

static void write_repeated_references(struct writer *writer, const struct finding *finding)
{
    size_t count = 0;
    ARRAY_EACH (each, &finding->occurrences) {
        count = count && str_equal(each->file->path, each[-1].file->path) ? count + 1 : 1;
        if (count == 1)
            continue;
        page_ranges page = {0};
        add_number(writer, &page, each->file);
        ADD_RECORD(writer, "fault", str_from(kinds[finding->kind].name),
                   str_from(fault_area_names[FAULT_IN_CONTENT]),
                   snapshot_counted_name(&writer->scratch, finding->target, count),
                   finish_ranges(writer, &page));
    }
}

static void write_faults(struct writer *writer, const struct findings *findings)
{
    struct table hrefs = {.arena = &writer->arena};
    SCOPED(buffer) key = {0};
    ARRAY_EACH (each, &findings->list) {
        const struct finding *finding = *each;
        arena_reset(&writer->scratch);
        struct str kind = str_from(kinds[finding->kind].name),
                   map = map_of(writer, finding->outcome);
        page_ranges pages[2] = {0};
        ARRAY_EACH (occurrence, &finding->occurrences)
            add_number(writer, &pages[occurrence->in_theme], occurrence->file);
        for (enum fault_area area = FAULT_IN_CONTENT; area <= FAULT_IN_THEME; area++)
            if (pages[area].count)
                ADD_RECORD(writer, "fault", kind, str_from(fault_area_names[area]), finding->target,
                           finish_ranges(writer, &pages[area]), map);
        if (finding->kind == KIND_UNRESOLVED_XREF)
            write_repeated_references(writer, finding);
        const struct outcome *last = NULL;
        ARRAY_EACH (occurrence, &finding->occurrences) {
            if (!occurrence->in_theme || occurrence->link == last)
                continue;
            last = occurrence->link;
            if (table_add(&hrefs,
                          snapshot_fault_key(&key, finding->kind, FAULT_BY_HREF, last->href),
                          &writer->arena))
                ADD_RECORD(writer, "fault", kind, str_from(fault_area_names[FAULT_BY_HREF]),
                           last->href, STR(""), map);
        }
    }
}

/* No page links to the inventories of intersphinx, so the Sphinx extension lists them. */
static void add_inventories(struct checker *checker, const struct links_from *listed,
                            struct outcomes *outcomes)
{
    TABLE_EACH (entry, &listed->files) {
        const struct input_file *file = entry->value;
        ARRAY_EACH (link, &file->links) {
            struct outcome *outcome =
                str_ends(link->url, ".inv")
                    ? outcomes_check_link(outcomes, checker, link->url, false, true)
                    : NULL;
            if (outcome)
                outcomes_add_place(outcomes, outcome, (struct link_file){.path = STR("-")}, 0);
        }
    }
}

void records_write(struct checker *checker, const struct links_from *listed, unsigned parts,
                   struct buffer *out)
{
    struct writer writer = {.checker = checker, .tree = checker_tree(checker), .out = out};
    writer.files.arena = writer.objects.arena = writer.page_counts.arena = &writer.arena;
    SCOPED(outcomes)
    outcomes = {.keeps_unchecked = true, .question = ASK_OFFLINE | ASK_OF_EVERY_LINK};
    if (parts & SNAPSHOT_LINKS) {
        check_pages(checker, &outcomes);
        audit_site(checker, NULL, &outcomes);
        toctrees_check(checker, &outcomes);
        add_inventories(checker, listed, &outcomes);
    }
    SCOPED(findings) findings = findings_gather(&outcomes, &checker->facts);
    makers_find(&findings, checker);
    if (parts & SNAPSHOT_ANCHORS)
        survey_ids(&writer);

    /* A host's rules name paths from the server's root, so they depend on where the site is. */
    ADD_RECORD(&writer, "host", str_from(checker->rules->host->name),
               writer.tree->host_rules ? checker->site.home.prefix.path : STR(""),
               str_from(outcomes.was_sought[KIND_UNRESOLVED_XREF] ? kinds[KIND_UNRESOLVED_XREF].name
                                                                  : ""));
    write_files(&writer, &outcomes, parts);
    write_web_links(&writer, &outcomes);
    write_faults(&writer, &findings);

    arena_free(&writer.scratch);
    arena_free(&writer.arena);
}
