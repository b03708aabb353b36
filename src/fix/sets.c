/* What must change together. Docutils lets a document define a name twice only with one address,
 * and Sphinx finds a paragraph's translation by its whole text. */
#include "fix/plan.h"

#include "base/file.h"
#include "base/path.h"
#include "trace/includes.h"
#include "trace/keys.h"

enum {
    LONGEST_LINE = 4096 /* of prose; a notebook may be one line */
};

struct tying {
    struct plan *plan;
    struct table projects;      /* of each planned file that has been asked about */
    const struct uses *largest; /* the longest list of definitions that the document includes */
    struct table wanted;        /* the keys of the URLs that are to change */
    struct table firsts;        /* a document, page or message and a link -> the first edit there */
    struct table url_names;     /* a project or a file -> use_array */
    struct table done;          /* searches that need not be made again */
    struct table out_of_reach;  /* what catalogs that are not the project's have */
    struct table looked_up, in_catalog; /* sets of the addresses of paragraphs' texts */
    struct arena arena;
};

static struct project_files *project_of(struct tying *tying, struct planned_file *file)
{
    if (table_add(&tying->projects, file->real_path, NULL))
        table_find(&tying->projects, file->real_path)->value = plan_project(tying->plan, file);
    return table_get(&tying->projects, file->real_path);
}

static struct str key_of(struct tying *tying, const struct source_link *link)
{
    return key_of_link(&tying->arena, link, STR(""));
}

static bool is_new_search(struct tying *tying, const void *where, const char *what, struct str key)
{
    return table_add(&tying->done,
                     arena_format(&tying->arena, "%p %s %.*s", where, what, STR_ARG(key)), NULL);
}

static struct table_entry *entry_of(struct tying *tying, const void *owner, struct str name,
                                    struct str address)
{
    return table_enter(
        &tying->firsts,
        arena_format(&tying->arena, "%p %.*s\n%.*s", owner, STR_ARG(name), STR_ARG(address)), NULL);
}

/* Ties all the edits that are entered with one owner, name and address. */
static void tie_in(struct tying *tying, const void *owner, struct str name, struct str address,
                   struct edit *edit)
{
    struct table_entry *entry = entry_of(tying, owner, name, address);
    edit_tie(entry->value = entry->value ? entry->value : edit, edit);
}

/* Whether a link gives its address a name of reStructuredText. */
static bool defines_name(const struct source_link *link)
{
    return link->type == SOURCE_LINK_URL && link->around.in_rst && link->name.size &&
           !ascii_is_one_of(link->name.data[0], "`|") && link->around.holder < HELD_BY_MSGID;
}

static bool is_wanted(struct tying *tying, const struct source_link *link)
{
    return defines_name(link) && table_find(&tying->wanted, key_of(tying, link));
}

/* The edit of a name's definition in tying->largest, or NULL. */
static struct edit *find_borrowed(struct tying *tying, struct str name, struct str address)
{
    const use_array *definitions = tying->largest ? table_get(&tying->largest->names, name) : NULL;
    for (size_t i = 0; definitions && i < definitions->count; i++)
        if (str_equal(definitions->items[i].link->value, address) &&
            is_wanted(tying, definitions->items[i].link))
            return plan_edit_use(tying->plan, &definitions->items[i]);
    return NULL;
}

static void tie_in_document(struct tying *tying, const void *owner, const struct source_link *link,
                            struct edit *edit)
{
    struct edit *borrowed = find_borrowed(tying, link->name, link->value);
    if (borrowed)
        edit_tie(borrowed, edit);
    tie_in(tying, owner, link->name, link->value, edit);
}

static void turn_to_document(struct tying *tying, const struct uses *uses)
{
    tying->largest = NULL;
    ARRAY_EACH (other, &uses->borrowed)
        if (!tying->largest || (*other)->written.count > tying->largest->written.count)
            tying->largest = *other;
}

/* Ties the definitions of the document at hand. Every document may include one long list of them,
 * so names are only looked up in the longest. `copy` is a file that is made from others, and so is
 * not to be edited; or NULL. */
static void tie_uses(struct tying *tying, const void *owner, const struct uses *uses,
                     const struct source_file *copy)
{
    ARRAY_EACH (use, &uses->written)
        if (use->file != copy && is_wanted(tying, use->link))
            tie_in_document(tying, owner, use->link, plan_edit_use(tying->plan, use));
    ARRAY_EACH (other, &uses->borrowed)
        if (*other != tying->largest)
            tie_uses(tying, owner, *other, copy);
}

/* In each of the documents that have a key, with all that it includes. */
static void tie_in_documents(struct tying *tying, struct project_files *project, struct str key)
{
    if (!is_new_search(tying, project, "documents", key))
        return;
    struct str folder = project->project.source_folder;
    project_file_array files = project_files_all_with(&tying->arena, project, key);
    ARRAY_EACH (each, &files) {
        struct source_file *file = (*each)->source;
        if (!path_is_inside(file->path, folder) || file->read != read_rst ||
            !is_new_search(tying, file, "document", STR("")))
            continue;
        SCOPED(uses) uses = {0};
        struct inclusion inclusion = {.uses = &uses,
                                      .files = project,
                                      .source_folder = folder,
                                      .document = str_skip(file->path, folder.size + 1)};
        includes_add_document(&inclusion, file);
        turn_to_document(tying, &uses);
        tie_uses(tying, file, &uses, NULL);
    }
}

/* In each docstring of a file, or in all of it if it is a document. */
static void tie_in_file(struct tying *tying, struct source_file *file)
{
    ARRAY_EACH (link, &file->links.all) {
        if (!is_wanted(tying, link))
            continue;
        struct use use = use_of(file, link);
        tie_in(tying, file,
               arena_format(&tying->arena, "%u %.*s", link->around.scope, STR_ARG(link->name)),
               link->value, plan_edit_use(tying->plan, &use));
    }
}

/* Whether the page has the object that a docstring is about. */
static bool shows_docstring(struct tying *tying, const struct table *objects, const struct use *use)
{
    struct str owner = project_files_owner(&tying->arena, use->file, use->link);
    const char *id = table_get(objects, key_of_owner(&tying->arena, owner));
    if (!id)
        return false;
    /* A namesake in another package is not that object, though it may be exported elsewhere. */
    struct str package = str_from(id);
    package = arena_format(&tying->arena, ".%.*s.", (int)str_find(package, "."), id);
    return choice_count_shared_names(str_from(id), owner) > 1 || str_contains(owner, package.data);
}

/* A page's docstrings share their names with its document and with each other. */
static void tie_in_page(struct tying *tying, const struct node *page, struct table *objects,
                        struct edit *edit)
{
    struct tracer *tracer = tying->plan->tracer;
    struct str key = key_of(tying, edit->link);
    if (is_new_search(tying, page, "page", STR(""))) {
        tracer_open(tracer, page);
        turn_to_document(tying, &tracer->source.uses);
        tie_uses(tying, page, &tracer->source.uses,
                 page_source_is_derived(&tracer->source) ? tracer->source.file : NULL);
        table_clear(objects);
        PAGE_EACH_REF (use, ref_at, page->page) {
            struct str id = ref_text(ref_at->ref);
            str_take_prefix(&id, "module-");
            if (ref_at->ref->type == REF_ID && tracer->source.has_generated)
                table_enter(objects, key_of_owner(&tying->arena, id), NULL)->value =
                    (void *)arena_copy(&tying->arena, id).data;
        }
    }
    tie_in_document(tying, page, edit->link, edit);
    if (!table_count(objects) || !is_new_search(tying, page, "docstrings", key))
        return;
    project_file_array files = project_files_all_with(&tying->arena, &tracer->files, key);
    ARRAY_EACH (file, &files) {
        const use_array *named = table_get(&(*file)->uses.names, edit->link->name);
        for (size_t i = 0; named && i < named->count; i++)
            if (named->items[i].link->around.holder == HELD_BY_DOCSTRING &&
                is_wanted(tying, named->items[i].link) &&
                shows_docstring(tying, objects, &named->items[i]))
                tie_in_document(tying, page, named->items[i].link,
                                plan_edit_use(tying->plan, &named->items[i]));
    }
}

/* The fixes are in the order of their pages. */
static void tie_in_pages(struct tying *tying)
{
    struct tracer *tracer = tying->plan->tracer;
    struct table objects = {.arena = &tying->arena}; /* a docstring's key -> its object's id */
    ARRAY_EACH (fix, &tying->plan->fixes) {
        const struct node *page = fix->occurrence->in_theme ? NULL : fix->occurrence->file->node;
        if (page && fix->edit && fix->edit->link && defines_name(fix->edit->link))
            tie_in_page(tying, page, &objects, fix->edit);
    }

    /* An untraced link with the same text and address may define the name too. */
    ARRAY_EACH (fix, &tying->plan->fixes) {
        const struct occurrence *occurrence = fix->occurrence;
        const struct node *page = occurrence->file->node;
        if (fix->edit || !occurrence->link->ref ||
            !table_find(&tying->done, arena_format(&tying->arena, "%p page ", (const void *)page)))
            continue;
        tracer_open(tracer, page);
        struct str href = ref_text(occurrence->link->ref),
                   text = page_context_find(&tracer->context, occurrence->line, href, 0).text;
        struct str name = source_links_make_name(&tying->arena, text);
        turn_to_document(tying, &tracer->source.uses);
        struct edit *edit = entry_of(tying, page, name, href)->value;
        edit = edit ? edit : find_borrowed(tying, name, href);
        if (edit)
            edit_refuse(edit, "its page has a link of the same name that cannot be edited with it");
    }
}

/* Whether a link's URL may be part of the name that `naming` uses. A title's name has the URLs that
 * it shows, and `<URL>`_ is named after its URL. An include's start-after may quote any URL. */
static bool is_in_name(const struct source_link *link, const struct source_link *naming)
{
    bool is_visible = link->syntax == LINK_BARE || link->syntax == LINK_ANGLED ||
                      link->caption.count || link->has_no_text;
    return naming->include || (link->around.in_title && (is_visible || defines_name(link))) ||
           (defines_name(link) && !link->is_definition && str_contains(link->name, "://"));
}

/* The links of some files that use a name with a URL in it. */
static const use_array *find_url_names(struct tying *tying, struct project_files *project,
                                       struct source_file *own)
{
    const void *where = project ? (void *)project : own;
    struct table_entry *entry = table_enter(&tying->url_names, TABLE_KEY(where), &tying->arena);
    if (entry->value)
        return entry->value;
    use_array *found = entry->value = arena_new(&tying->arena, use_array);
    project_file_array files =
        project ? project_files_all_with(&tying->arena, project, KEY_OF_URL_NAMES)
                : (project_file_array){0};
    for (size_t i = 0; i < (project ? files.count : 1); i++) {
        struct source_file *file = project ? files.items[i]->source : own;
        ARRAY_EACH (link, &file->links.all)
            if (project_files_url_name(link).size)
                array_push_in(&tying->arena, found, use_of(file, link));
    }
    return found;
}

static void guard_name(struct tying *tying, struct edit *edit, struct project_files *project)
{
    /* Only names with "http" in them are sought, so the uses of this title's are not known. */
    if (edit->link->around.in_title && edit->link->has_no_text &&
        !str_contains(edit->link->value, "http"))
        edit_refuse(edit, "the title's id would change with the address that it shows");
    const use_array *names = find_url_names(tying, project, edit->file->source);
    ARRAY_EACH (use, names) {
        if (!is_in_name(edit->link, use->link))
            continue;
        struct str name = source_links_make_id(&tying->arena, project_files_url_name(use->link));
        if (str_find_str(name, source_links_make_id(&tying->arena, edit->link->value)) < name.size)
            edit_refuse(edit,
                        "the address is part of a name, such as a title's, that a reference uses");
    }
}

bool sets_is_translated_by(struct str message, struct str msgid)
{
    return str_find_str(message, msgid) < message.size || str_find_str(msgid, message) < msgid.size;
}

/* The links to one address in all the paragraphs and catalog entries that have one text. */
struct message {
    edit_array paragraphs, entries;
    struct edit *msgid; /* one of the entries; NULL if only translations have the link */
};

static void add_messages(struct tying *tying, struct table *messages, struct project_files *project,
                         const struct source_link *wanted, bool of_catalogs)
{
    struct str key = key_of(tying, wanted);
    project_file_array files = project_files_all_with(
        &tying->arena, project, of_catalogs ? key_of_translated(&tying->arena, key) : key);
    ARRAY_EACH (file, &files) {
        const struct use_list *list = uses_find(&(*file)->uses, key);
        for (size_t i = 0; list && i < list->written.count; i++) {
            const struct source_link *link = list->written.items[i].link;
            if (!link->message.size || link->around.holder == HELD_BY_STRING ||
                !str_equal(link->role, wanted->role))
                continue;
            struct message *message =
                table_obtain(messages, link->message, &tying->arena, struct message);
            struct edit *edit = plan_edit_use(tying->plan, &list->written.items[i]);
            array_push_in(&tying->arena, of_catalogs ? &message->entries : &message->paragraphs,
                          edit);
            message->msgid = link->around.holder == HELD_BY_MSGID ? edit : message->msgid;
        }
    }
}

/* In a msgid, a tab has become spaces up to the next tab stop. A new address before it would change
 * their number. */
static bool has_tab_after(const struct edit *edit)
{
    if (!edit->link)
        return false;
    struct str rest = str_between(str_end(edit->link->written), str_end(edit->file->source->text));
    rest = str_head(rest, LONGEST_LINE);
    struct str line = str_trim_end(str_take_line(&rest));
    return str_contains(line, "\t") || (edit->link->around.in_string && str_contains(line, "\\t"));
}

/* A paragraph outside the source folder that no page showed may be merely alike. So it counts only
 * where no other has the text. */
static void tie_message(struct tying *tying, const struct project *project,
                        const edit_array *paragraphs, const struct message *translated)
{
    struct edit *first = NULL;
    for (int pass = 0; pass < 2 && !first; pass++) {
        ARRAY_EACH (each, paragraphs) {
            if (!pass && !edit_set(*each)->new_href.size &&
                !path_is_inside((*each)->file->real_path, project->source_folder))
                continue;
            first = first ? first : *each;
            edit_tie(first, *each);
            (*each)->is_translated = true;
            if (has_tab_after(*each))
                edit_refuse(first, "the tab after it would get another width, and the translation "
                                   "would no longer match; replace the tab");
            array_push_in(&tying->plan->arena, &tying->plan->translated,
                          (struct translated){*each, translated->msgid});
        }
    }
    for (size_t i = 0; first && i < translated->entries.count; i++) {
        edit_tie(first, translated->entries.items[i]);
        translated->entries.items[i]->is_translated = true;
    }
}

/* Where no paragraph is at hand, a msgid stays, and each translation is edited by itself. */
static void tie_translations(struct tying *tying, struct project_files *project,
                             const struct source_link *link)
{
    struct table messages = {.arena = &tying->arena};
    add_messages(tying, &messages, project, link, true);
    if (table_count(&messages))
        add_messages(tying, &messages, project, link, false);
    TABLE_EACH (entry, &messages) {
        const struct message *message = entry->value;
        if (!message->msgid)
            continue;
        tie_message(tying, &project->project, &message->paragraphs, message);
        /* A msgid may have more or less than the block, as it lacks the number after
         * "versionadded::". */
        for (size_t i = 0; !message->paragraphs.count && i < table_count(&messages); i++) {
            const struct table_entry *other = &messages.entries.items[i];
            const struct message *untranslated = other->value;
            if (!untranslated->msgid && sets_is_translated_by(other->key, entry->key))
                tie_message(tying, &project->project, &untranslated->paragraphs, message);
        }
    }
}

static struct str key_in_catalog(struct tying *tying, const struct source_link *link)
{
    return link->type == SOURCE_LINK_TEXT ? link->message : key_of(tying, link);
}

/* Sphinx also reads the catalogs that git ignores, and those behind a symlink. They lie in
 * LANGUAGE/LC_MESSAGES below a folder of locale_dirs, which has the depth 0. */
static void note_other_catalogs(struct tying *tying, const struct project *project,
                                struct str folder, unsigned depth)
{
    SCOPED_ARRAY folder_listing entries = {0};
    file_list(&tying->arena, folder.data, &entries);
    ARRAY_EACH (entry, &entries) {
        struct str path = path_join(&tying->arena, folder, entry->name);
        if (depth == 1 ? str_is(entry->name, "LC_MESSAGES") : !depth || entry->type == TYPE_FOLDER)
            note_other_catalogs(tying, project, path, depth + 1);
        struct source_file *catalog = str_ends(path, ".po") && !project_find(project, path).size
                                          ? source_file_load(path, read_catalog)
                                          : NULL;
        for (size_t i = 0; catalog && i < catalog->links.all.count; i++)
            table_add(&tying->out_of_reach, key_in_catalog(tying, &catalog->links.all.items[i]),
                      &tying->arena);
        source_file_free(catalog);
    }
}

static void guard_other_catalogs(struct tying *tying, const struct project_files *files,
                                 struct edit *edit)
{
    const struct project *project = &files->project;
    if (is_new_search(tying, files, "catalogs", STR("")))
        ARRAY_EACH (folder, &files->locale_folders)
            note_other_catalogs(tying, project, *folder, 0);
    if (edit->link->message.size &&
        table_find(&tying->out_of_reach, key_in_catalog(tying, edit->link)))
        edit_refuse(edit, "it has a translation in a catalog that git ignores, or that is outside "
                          "the project; change both by hand");
}

static void keep_translations(struct tying *tying, struct project_files *project, struct edit *edit)
{
    struct str key = key_of(tying, edit->link), message = edit->link->message;
    if (!edit->is_translated && key.size &&
        is_new_search(tying, project, "translations",
                      arena_concat(&tying->arena, edit->link->role, key)))
        tie_translations(tying, project, edit->link);
    if (edit->is_translated || edit->link->around.holder >= HELD_BY_MSGID || !message.size)
        return;
    struct str block = TABLE_KEY(message.data);
    if (table_add(&tying->looked_up, block, &tying->arena) &&
        project_files_all_with(&tying->arena, project, key_of_message(&tying->arena, message))
            .count)
        table_add(&tying->in_catalog, block, &tying->arena);
    if (table_find(&tying->in_catalog, block))
        edit_refuse(edit, "the paragraph has translations, which cannot be changed with it");
}

static void find_partners(struct tying *tying, struct edit *edit)
{
    struct project_files *project = project_of(tying, edit->file);
    if (defines_name(edit->link) && is_new_search(tying, edit->file, "file", STR("")))
        tie_in_file(tying, edit->file->source);
    if (defines_name(edit->link) && project) {
        tie_in_documents(tying, project, key_of(tying, edit->link));
        tie_in_documents(tying, project, KEY_OF_INCLUDERS);
    }
    if (edit->link->type == SOURCE_LINK_URL)
        guard_name(tying, edit, project);
    if (project)
        guard_other_catalogs(tying, project, edit);
    if (project && table_count(&project->catalogs))
        keep_translations(tying, project, edit);
}

/* A set that only --links-from asks for may change the files under its paths, and catalogs. */
static void guard_listed_paths(struct plan *plan)
{
    struct table allowed = {
        .arena = &plan->arena}; /* files with a finding, and sets that a page asks for */
    ARRAY_EACH (fix, &plan->fixes) {
        const struct edit *set = fix->edit ? edit_set(fix->edit) : NULL;
        if (set)
            table_add(&allowed, fix->edit->file->real_path, NULL);
        if (set && !fix->occurrence->link->is_from_file)
            table_add(&allowed, TABLE_KEY(set), &plan->arena);
    }
    ARRAY_EACH (edit, &plan->edits) {
        const struct edit *set = edit_set(*edit);
        struct str path = (*edit)->file->real_path;
        bool is_allowed = !edit_is_live(*edit) || (*edit)->file->source->read == read_catalog ||
                          table_find(&allowed, path) || table_find(&allowed, TABLE_KEY(set));
        ARRAY_EACH (listed, &plan->findings->outcomes->listed)
            is_allowed = is_allowed || path_is_inside(path, *listed);
        if (!is_allowed)
            edit_refuse(*edit, arena_format(&plan->arena,
                                            "it must change together with %s, which is outside the "
                                            "paths of --links-from; name a folder that holds both",
                                            path_from_here(&plan->arena, path.data).data)
                                   .data);
    }
}

void sets_tie(struct plan *plan)
{
    struct tying tying = {.plan = plan};
    tying.projects = tying.wanted = tying.firsts = tying.url_names = tying.done =
        tying.out_of_reach = tying.looked_up = tying.in_catalog =
            (struct table){.arena = &tying.arena};

    ARRAY_EACH (edit, &plan->edits)
        table_add(&tying.wanted, key_of(&tying, (*edit)->link), NULL);
    if (project_exists(&plan->tracer->files.project))
        tie_in_pages(&tying);
    /* A search makes an edit for each look-alike that it meets, such as a README's paragraph. Only
     * those that have joined a wanted set are searched from in turn. */
    for (bool has_searched = true; has_searched;) {
        has_searched = false;
        for (size_t i = 0; i < plan->edits.count; i++) {
            struct edit *edit = plan->edits.items[i];
            if (edit->was_searched || !edit_set(edit)->new_href.size)
                continue;
            has_searched = edit->was_searched = true;
            find_partners(&tying, edit);
        }
    }
    guard_listed_paths(plan);

    arena_free(&tying.arena);
}
