#include "causes/rules.h"

#include "audit/audit.h"
#include "audit/slip.h"
#include "base/file.h"
#include "base/path.h"
#include "check/local.h"
#include "check/makers.h"
#include "net/hosts.h"
#include "suggest/depth.h"

/* Makes a path in the tree the subject of a key, and says whether there is one. */
static bool set_path(struct suspect *suspect, struct str path)
{
    struct cause_key *key = &suspect->key;
    const struct version *version = suspect->lead->file->version;
    key->is_in_build =
        version && suspect->all->facts->versions.count > 1 && str_has_prefix(path, version->folder);
    key->subject = key->is_in_build ? str_skip(path, version->folder.size) : path;
    return path.size > 0;
}

static bool same_leftovers(struct suspect *suspect)
{
    return suspect->lead->file->is_leftover;
}

/* Whether the mistake may be in the line that uses the setting, as in a mistyped :issue:`999`. */
static bool may_be_mistyped(const struct suspect *suspect)
{
    const struct source_place *source = suspect->source;
    return source != source->setting && source->line &&
           !edits_mend(suspect->edits, source->setting) &&
           !str_starts(source->setting->setting_name, "intersphinx");
}

static bool same_setting(struct suspect *suspect)
{
    const struct source_place *source = suspect->source, *setting = source ? source->setting : NULL;
    suspect->key.mistake = (uintptr_t)setting;
    /* The setting is not blamed for an unverified link, nor for one that --fix mends by changing
     * the role's argument. */
    if (!setting || suspect->kind == KIND_UNVERIFIED ||
        (edits_mend(suspect->edits, source) && !edits_mend(suspect->edits, setting)))
        return false;
    return !may_be_mistyped(suspect) || !setting->setting_prefix.size ||
           !evidence_ask(suspect, evidence_some_link_works, setting->setting_prefix);
}

static bool only_link_of_setting(struct suspect *suspect)
{
    return same_setting(suspect) && !may_be_mistyped(suspect);
}

/* The source has "train.py", and the page "http://train.py". In backquotes, it is the argument of
 * a role that adds the scheme. */
static bool same_linkified_word(struct suspect *suspect)
{
    const struct source_place *source = suspect->source;
    struct str href = suspect->link->href;
    return source && str_at(source->quote.text, source->quote.start - 1U) != '`' &&
           str_take_prefix(&href, "http://") && !str_starts(href, "www.") &&
           str_equal(href, str_head(str_skip(source->quote.text, source->quote.start),
                                    source->quote.size));
}

/* Many URLs were not requested for one reason, such as the time running out. */
static bool same_failure(struct suspect *suspect)
{
    const struct verdict *verdict = suspect->finding->outcome->verdict;
    suspect->key.mistake = verdict ? verdict->failure : 0;
    return suspect->key.mistake && failure_is_wholesale(verdict->failure);
}

static bool same_refusing_host(struct suspect *suspect)
{
    const struct outcome *link = suspect->finding->outcome;
    if (link->kind != KIND_UNVERIFIED || !link->verdict || (link->fault->traits & FAULT_UNFINISHED))
        return false;
    const struct url *url = &link->verdict->end.url;
    suspect->key.subject = url_host_and_port(&suspect->scratch, url);
    /* A host that only ever refuses is not asked for the rest of its links. */
    return (link->fault->traits & FAULT_OF_HOST) ||
           (link->verdict->failure == FAILURE_LIMITING_HOST &&
            !host_has(url->host, HOST_LIMITS_RATE));
}

static bool same_failing_host(struct suspect *suspect)
{
    const struct verdict *verdict = suspect->finding->outcome->verdict;
    if (verdict)
        suspect->key =
            (struct cause_key){.mistake = verdict->failure, .subject = verdict->end.url.host};
    return verdict && verdict->failure && !failure_is_wholesale(verdict->failure);
}

static bool same_linkcode(struct suspect *suspect)
{
    suspect->key.mistake = suspect->kind == KIND_MOVED;
    return suspect->maker == MAKER_LINKCODE && suspect->kind != KIND_UNVERIFIED;
}

/* Certain links, guessed links and lost addresses each have a remedy of their own. */
static bool same_renamed_scope(struct suspect *suspect)
{
    const struct suggestion *advice = outcome_advice(suspect->link);
    if (advice && !suspect->maker)
        suspect->key =
            (struct cause_key){.subject = advice->old_scope,
                               .replacement = advice->new_scope,
                               .mistake = kind_is_removal(suspect->kind) ? 2 : advice->certain};
    return suspect->key.subject.size || suspect->key.replacement.size;
}

/* A page of objects is gone, or has none left. */
static bool same_vanished_api(struct suspect *suspect)
{
    struct str page = suspect->link->start.page;
    if (!kind_is_removal(suspect->kind) || outcome_has_certain_fix(suspect->link))
        return false;
    bool had_object = false;
    ARRAY_EACH (each, &suspect->finding->occurrences)
        had_object |=
            id_names_object(each->link->start.id) || str_starts(each->link->start.id, "module-");
    struct str holder = suspect->kind == KIND_REMOVED_PAGE ? path_folder(page) : page;
    return had_object && !evidence_ask(suspect, evidence_has_objects, page) &&
           !evidence_missing_folder(suspect, page).size &&
           !evidence_ask(suspect, evidence_most_moved, holder);
}

static bool same_page_lost_them(struct suspect *suspect)
{
    suspect->key = (struct cause_key){.subject = suspect->link->start.page};
    return suspect->kind == KIND_REMOVED_ANCHOR;
}

static bool module_without_page(struct suspect *suspect)
{
    return maker_lists_module_without_page(suspect->lead);
}

static bool object_without_id(struct suspect *suspect)
{
    return suspect->maker == MAKER_VIEWCODE && !suspect->link->suggestion &&
           suspect->kind == KIND_MISSING_ANCHOR &&
           maker_links_back_to_no_id(suspect->tree, suspect->lead);
}

/* Sphinx wrote the id, and its inventory says so. A theme or a later step has taken it away. */
static bool same_dropped_ids(struct suspect *suspect)
{
    return suspect->finding->is_in_inventory && suspect->kind == KIND_MISSING_ANCHOR;
}

static bool same_wrong_depth(struct suspect *suspect)
{
    enum maker maker = suspect->key.maker = suspect->maker;
    return maker == MAKER_THEME ? depth_is_fixed_in_template(suspect->link)
                                : (maker == MAKER_DIAGRAM || maker == MAKER_MATH) &&
                                      depth_is_the_mistake(suspect->link);
}

/* This comes before the rules for folders, since a broken stub or markup error often points into a
 * folder that is missing too. */
static bool same_known_maker(struct suspect *suspect)
{
    enum maker maker = suspect->key.maker = suspect->maker;
    suspect->key.mistake = maker == MAKER_STUB ? suspect->kind : 0;
    return maker == MAKER_STUB || maker == MAKER_MARKUP || maker == MAKER_SINGLEHTML;
}

static bool same_missing_modindex(struct suspect *suspect)
{
    struct str target = suspect->finding->target;
    return suspect->kind == KIND_MISSING_FILE && str_contains(target, "py-modindex") &&
           set_path(suspect, target);
}

static bool same_path_before_url(struct suspect *suspect)
{
    const struct outcome *link = suspect->link;
    struct str before = str_head(link->href, str_find(link->href, "://"));
    return before.size < link->href.size && link->target_type != TARGET_WEB &&
           (str_ends(before, "/http") || str_ends(before, "/https")) &&
           str_find_any(before, "?#") == before.size;
}

/* Sphinx copies only the images that it knows of, and rewrites their addresses as it does so. */
static bool same_uncopied_image(struct suspect *suspect)
{
    const struct source_place *source = suspect->source;
    struct str href = suspect->link->href;
    struct str before = source ? str_head(source->quote.text, source->quote.start) : STR("");
    return suspect->kind == KIND_MISSING_FILE &&
           (str_ends(before, "src=\"") || str_ends(before, "src='")) &&
           str_in_list(path_extension(href), ".png .jpg .jpeg .gif .svg .webp") &&
           (source->is_copy ||
            file_is_regular(path_join(&suspect->scratch, path_folder(source->path), href).data));
}

/* html_baseurl makes all canonical links, so this comes before the rules for folders. */
static bool same_canonical(struct suspect *suspect)
{
    ARRAY_EACH (occurrence, &suspect->finding->occurrences)
        if (!occurrence->link->is_in_page || occurrence->link->ref->role != ROLE_CANONICAL ||
            occurrence->maker == MAKER_STUB)
            return false;
    suspect->key.mistake = suspect->kind;
    return suspect->kind != KIND_UNVERIFIED;
}

static bool same_href(struct suspect *suspect)
{
    const struct outcome *link = suspect->link;
    /* Generated links are left to the rule for their maker. */
    if (suspect->maker && suspect->maker != MAKER_THEME)
        return false;
    ARRAY_EACH (occurrence, &suspect->finding->occurrences)
        if (occurrence->link != link && !str_equal(occurrence->link->href, link->href))
            return false;
    suspect->key = (struct cause_key){.subject = link->href, .mistake = suspect->kind};
    /* Two documents that both get "#usage" wrong have made two mistakes. */
    return link->is_in_page && link->href.size &&
           !(str_starts(link->href, "#") && suspect->source && !suspect->maker);
}

/* Whether the finding is that a file of the checked tree is not there. */
static bool lacks_file(const struct finding *finding)
{
    const struct outcome *link = finding->outcome;
    if (finding->kind == KIND_STALE_INVENTORY)
        return !(link->fault->traits & FAULT_OF_FRAGMENT);
    return (finding->kind == KIND_MISSING_FILE || finding->kind == KIND_MISSING_STYLE_ASSET) &&
           link->target_type == TARGET_FILE && !(link->verdict && link->verdict->hops) &&
           !str_contains(finding->target, "://");
}

/* Sphinx copies each download to a folder of its own, _downloads/HASH/. */
static bool same_downloads(struct suspect *suspect)
{
    enum {
        HASH_SIZE = 32
    };
    struct str folder = path_folder(suspect->finding->target);
    if (!str_take_suffix(&folder, "/") || path_name(folder).size != HASH_SIZE)
        return false;
    folder = path_folder(folder);
    return str_ends(folder, "_downloads/") && lacks_file(suspect->finding) &&
           !evidence_missing_folder(suspect, folder).size && set_path(suspect, folder);
}

static bool same_missing_folder(struct suspect *suspect)
{
    bool is_removed = suspect->kind == KIND_REMOVED_PAGE && !outcome_has_certain_fix(suspect->link);
    if (!is_removed && !lacks_file(suspect->finding))
        return false;
    struct str folder = evidence_missing_folder(suspect, suspect->finding->target);
    return set_path(suspect, folder) &&
           !(is_removed && evidence_ask(suspect, evidence_most_moved, folder));
}

/* "/other/a.html" and "/other/b/c.html" both lead to "/other/". */
static bool same_outside_folder(struct suspect *suspect)
{
    struct str folder = path_folder(suspect->finding->target), rest = folder;
    while (str_take_prefix(&rest, "/") || str_take_prefix(&rest, "../"))
        continue;
    bool has_folder = str_take_until(&rest, '/').size;
    suspect->key.subject = str_head(folder, folder.size - rest.size);
    return suspect->kind == KIND_OUTSIDE_TREE && has_folder;
}

static bool is_word_byte(char c)
{
    return ascii_is_alnum(c) || (unsigned char)c >= 0x80;
}

/* A template that writes "#{{ pagename }}" makes another link on each page. */
static bool same_but_for_own_name(struct suspect *suspect)
{
    if (!suspect->link->is_in_page || (suspect->maker && suspect->maker != MAKER_THEME) ||
        suspect->kind == KIND_UNVERIFIED)
        return false;
    struct str href = depth_without_climb(suspect->link->href), names[2];
    size_t count = build_document_names(link_file_path_in_build(suspect->lead->file), names);
    for (size_t i = 0; i < count; i++) {
        size_t start = str_find_str(href, names[i]), end = start + names[i].size;
        if (start == href.size || is_word_byte(str_at(href, start - 1)) ||
            is_word_byte(str_at(href, end)))
            continue;
        suspect->key.subject =
            arena_format(&suspect->scratch, "%.*s{page}%.*s", STR_ARG(str_head(href, start)),
                         STR_ARG(str_skip(href, end)));
        suspect->key.mistake = suspect->kind;
        return true;
    }
    return false;
}

/* If a sidebar or an index lists a missing page, Sphinx did build it, so the links are right. */
static bool same_folder_lacks_pages(struct suspect *suspect)
{
    const struct finding *finding = suspect->finding;
    bool is_listed = finding->is_in_inventory;
    ARRAY_EACH (each, &finding->occurrences)
        is_listed |= each->maker == MAKER_THEME || each->maker == MAKER_INDEX;
    if (!is_listed || !lacks_file(finding) || !path_is_page(finding->target))
        return false;
    set_path(suspect, path_folder(document_name(finding->target)));
    suspect->key.subject = suspect->key.subject.size ? suspect->key.subject : STR("./");
    return true;
}

static bool same_maker(struct suspect *suspect)
{
    bool is_theme = suspect->maker == MAKER_THEME;
    suspect->key.maker = suspect->maker;
    suspect->key.mistake = is_theme ? (uintptr_t)suspect->fault : suspect->kind;
    /* Each of the theme's external links was typed by hand, and so is a mistake of its own. */
    return suspect->maker && !(is_theme && suspect->finding->outcome->target_type == TARGET_WEB);
}

/* For "a/x.rst" and its suggestion "a/x.html", the key is "rst" and "html": the targets without
 * the whole words that they share at each end. */
static bool same_rewrite(struct suspect *suspect)
{
    const struct outcome *link = suspect->link;
    const struct suggestion *advice = outcome_advice(link);
    if (!advice || !link->ref)
        return false;
    bool names_id = suspect->finding->target.size > link->start.page.size;
    struct str old = suspect->finding->target,
               new = names_id ? address_text(advice->target) : advice->target.page;
    size_t start = 0, end = 0;
    while (start < old.size && old.data[start] == str_at(new, start))
        start++;
    while (start && is_word_byte(old.data[start - 1]))
        start--;
    while (start + end < old.size &&
           start + end < new.size &&old.data[old.size - 1 - end] == new.data[new.size - 1 - end])
        end++;
    while (end && is_word_byte(old.data[old.size - end]) &&
           (is_word_byte(str_at(old, old.size - end - 1)) ||
            is_word_byte(str_at(new, new.size - end - 1))))
        end--;
    suspect->key = (struct cause_key){.subject = str_skip(str_head(old, old.size - end), start),
                                      .replacement = str_skip(str_head(new, new.size - end), start),
                                      .mistake = suspect->kind * 2U + advice->certain};
    return suspect->key.subject.size || suspect->key.replacement.size;
}

/* One step mends all the findings of each of these, whoever links to them. */
static bool same_remedy(struct suspect *suspect)
{
    enum kind kind = suspect->kind;
    const struct fault *fault = suspect->fault;
    suspect->key.mistake = (uintptr_t)fault;
    return fault == &fault_needs_host || fault == &fault_dead_symlink ||
           fault == &fault_compressed || fault == &fault_search_lacks_page ||
           fault == &fault_switcher_lacks_slash || fault == &fault_breathe_box ||
           kind == KIND_STALE_PAGE || kind == KIND_LFS_POINTER || kind == KIND_NEEDS_NOJEKYLL;
}

/* An author who gets the markup of one link wrong often does so throughout the document. */
static bool same_slip_in_document(struct suspect *suspect)
{
    suspect->key.document = link_file_path_in_build(suspect->lead->file);
    suspect->key.mistake = (uintptr_t)suspect->fault;
    return !suspect->maker && suspect->kind == KIND_LINK_AS_TEXT;
}

/* The links of a hand-made table of contents all break together. */
static bool same_page_lacks_anchors(struct suspect *suspect)
{
    suspect->key.document = link_file_path_in_build(suspect->lead->file);
    suspect->key.mistake = (uintptr_t)suspect->fault;
    return !suspect->maker && suspect->kind == KIND_MISSING_ANCHOR && !suspect->link->suggestion &&
           set_path(suspect, suspect->link->start.page);
}

/* The same broken target in several versions of a site. */
static bool same_target(struct suspect *suspect)
{
    suspect->key.maker = suspect->maker;
    suspect->key.mistake = (uintptr_t)suspect->fault + suspect->kind;
    return set_path(suspect, suspect->finding->target) && suspect->key.is_in_build;
}

const struct cause_rule cause_rules[] = {
    {same_leftovers, 1, IN_THE_SITE, CAUSE_LEFTOVERS,
     .sentence = "earlier builds left {leftovers} that no source makes any more",
     .remedy = "Publish from a clean folder, or delete those that nothing needs (add any --host): "
               "anchorwatch DIR "
               "--offline --format json | jq -j '.leftovers[] + \"\\u0000\"' | xargs -0 rm -f --"},
    {same_linkified_word, 1, IN_THE_SITE,
     .sentence = "MyST's linkify took a word for an address ({message})",
     .remedy = "Set myst_linkify_fuzzy_links = False in conf.py, or write the word as code."},
    {same_refusing_host, 2, IN_THE_SITE, CAUSE_OF_RUN,
     .sentence = "one host did not show these pages ({message})"},
    {same_failure, 2, IN_THE_SITE, CAUSE_OF_RUN, .sentence = "{failure}"},
    {same_linkcode, 1, IN_THE_SITE, .sentence = "{links} {are broken} ({message})",
     .remedy = "Correct the address that linkcode_resolve in conf.py returns. If it names a commit "
               "or a tag, push that first."},
    {same_failing_host, 2, IN_THE_SITE, .sentence = "{failure}"},
    {same_setting, 2, IN_THE_SITE, CAUSE_SETTING, .sentence = "{links} {are broken}"},
    {only_link_of_setting, 1, IN_THE_SITE, CAUSE_SETTING, .sentence = "{links} {are broken}"},
    {same_renamed_scope, 2, IN_THE_SITE, CAUSE_REWRITE, .sentence = "API names {moved}"},
    {same_vanished_api, 2, IN_THE_SITE, CAUSE_OF_BUILD,
     .sentence = "the API objects that the earlier build published are gone",
     .remedy = "Unless that was meant, look in the build's log for a module that could not be "
               "imported, or for a generator such as autosummary or Doxygen that did not run."},
    {same_page_lost_them, 2, IN_THE_SITE,
     .sentence = "{count} published anchors left this page, {suggested} for a known place"},
    {same_remedy, 2, IN_THE_SITE, .sentence = "{message}"},
    {module_without_page, 1, IN_THE_SITE,
     .sentence = "viewcode lists modules that have no source page, such as compiled ones",
     .remedy = "No source line has these links, so only Sphinx's makers can mend them for good."},
    {object_without_id, 1, IN_THE_SITE,
     .sentence = "viewcode's [docs] links lead to objects that are documented without an anchor",
     .remedy = "Remove :noindex: (or :no-index:) from the directive that documents the object, or "
               "document it once more without that option."},
    {same_wrong_depth, 2, IN_ONE_BUILD, CAUSE_DEPTH,
     .sentence = "{links} have the wrong number of ../"},
    {same_known_maker, 2, IN_ONE_BUILD, .sentence = "{maker's mistake}"},
    {same_dropped_ids, 1, IN_THE_SITE, CAUSE_OF_BUILD,
     .sentence = "pages lack anchors that Sphinx gave them, so correct references miss their place",
     .remedy =
         "The references are right, so leave them. Build from a clean folder. If the anchors are "
         "still missing, the theme or an extension removes them: upgrade it, or tell its makers."},
    {same_missing_modindex, 1, IN_THE_SITE,
     .sentence = "Sphinx writes the module index only if a module is documented, and "
                 "html_domain_indices allows it",
     .remedy = "Remove the link, which is usually :ref:`modindex`, or document a module."},
    {same_path_before_url, 1, IN_THE_SITE, .sentence = "a relative path stands before a whole URL",
     .remedy =
         "Take away what stands before the URL, in the link or in the template that writes it."},
    {same_uncopied_image, 1, IN_THE_SITE,
     .sentence = "Sphinx does not copy the file of an <img> that is written as HTML",
     .remedy = "Write it with the image directive, or as an image of Markdown."},
    {same_canonical, 2, IN_ONE_BUILD, CAUSE_CANONICAL,
     .sentence =
         "the canonical links, which Sphinx makes from html_baseurl, fail alike ({message})",
     .remedy = "Set html_baseurl, or the theme's own option for it, to the full URL at which this "
               "build is published."},
    {same_href, 2, IN_ONE_BUILD, CAUSE_HREF,
     .sentence = "{message}, for one relative link on many pages"},
    {same_downloads, 2, IN_ONE_BUILD,
     .sentence = "files that pages offer for download are missing from their folder",
     .remedy = "Build from a clean folder, and see that no later step drops those files."},
    {same_missing_folder, 2, IN_ONE_BUILD, CAUSE_FOLDER, .sentence = "a whole folder is not there",
     .remedy = "Publish that folder with the pages, or mend the links to it."},
    {same_outside_folder, 2, IN_ONE_BUILD, .sentence = "links lead to a folder outside the tree",
     .remedy = "Mend the links, or have them checked: give --site-url, and --map if you have that "
               "folder."},
    {same_but_for_own_name, 2, IN_ONE_BUILD,
     .sentence = "{message}, for a link that has each page's own name"},
    {same_folder_lacks_pages, 3, IN_ONE_BUILD,
     .sentence = "pages that the navigation or an index lists are missing from their folder",
     .remedy = "Build from a clean folder, and see that no later step renames or drops pages."},
    {same_maker, 2, IN_ONE_BUILD, .sentence = "{maker's mistake}"},
    {same_rewrite, 2, IN_ONE_BUILD, CAUSE_REWRITE, .sentence = "{rewrite}"},
    {same_slip_in_document, 3, IN_ONE_BUILD, CAUSE_DOCUMENT,
     .sentence = "{message}, several times in this document"},
    {same_page_lacks_anchors, 3, IN_ONE_BUILD, CAUSE_DOCUMENT,
     .sentence = "this document links to several anchors that one page lacks",
     .remedy = "Give that page the anchors, or mend the links."},
    {same_target, 2, IN_THE_SITE, CAUSE_ALONE, .sentence = "{message}"},
    {NULL, 1, IN_THE_SITE, CAUSE_ALONE, .sentence = "{message}"},
};
