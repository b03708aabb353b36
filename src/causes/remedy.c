/* What to do about a cause, or who can do something where its authors cannot. */
#include "causes/rules.h"

#include "audit/audit.h"
#include "audit/slip.h"
#include "check/local.h"

/* For the links that --repair cannot mend. */
static const struct {
    const char *text;
    bool may_not_help; /* so the reader is also told how to accept the links */
} maker_remedies[MAKER_COUNT] = {
    [MAKER_VIEWCODE] = {"viewcode wrote these links, and no source line has them. Build from a "
                        "clean folder.",
                        true},
    [MAKER_EXHALE] =
        {"Exhale writes these files anew, so an edit is lost. Build from a clean folder.", true},
    [MAKER_DOXYGEN] = {"Run Doxygen into an empty folder, and publish all of it. Links to other "
                       "projects come from TAGFILES.",
                       true},
    [MAKER_INDEX] = {"Build from a clean folder. If the entries stay, the theme or an extension "
                     "drops what they name, and only its makers can mend that.",
                     true},
    [MAKER_MARKUP] = {"Correct the markup at these places. Sphinx warns of each in a clean build.",
                      false},
    [MAKER_DIAGRAM] = {"Mend the graph's source if it names them.", true},
    [MAKER_MATH] = {"Build from a clean folder, and publish its _images folder whole.", false},
    [MAKER_SINGLEHTML] = {"No source line has these links, so only Sphinx's makers can mend them.",
                          true},
    [MAKER_STUB] = {"Send each redirect to a page that is there, or remove it.", false},
    [MAKER_THEME] =
        {"Mend the template, theme option or toctree that has the link. If it is in the "
         "theme's own files, only the theme's makers can.",
         false},
};

/* The pattern spells the host with signs that mean nothing in a shell's quotes or in Markdown. */
static const char *remedy_of_refusal(struct arena *arena, const struct cause *cause)
{
    bool statuses[1000] = {0}, has_login = false;
    CAUSE_EACH (index, cause) {
        const struct verdict *verdict = cause->text->all->list.items[*index]->outcome->verdict;
        statuses[verdict->failure ? 429 : (size_t)verdict->status % COUNT_OF(statuses)] = true;
        has_login |= verdict->end.url.userinfo.size > 0;
    }
    struct buffer text = {0};
    buffer_format(
        &text,
        "If they work in a browser, add this line to anchorwatch.conf: accept = ^https?://%s",
        has_login ? "([^/]+@)?" : "");
    for (struct str rest = cause->text->subject; rest.size; rest = str_skip(rest, 1)) {
        char c = rest.data[0];
        bool is_plain = ascii_is_alnum(c) || c == '-' || c == ':' || (unsigned char)c >= 0x80;
        buffer_add(&text, is_plain ? str_head(rest, 1) : c == '.' ? STR("[.]") : STR("."));
    }
    for (size_t status = 0, count = 0; status < COUNT_OF(statuses); status++)
        if (statuses[status])
            buffer_format(&text, "%s%zu", count++ ? "," : "/=", status);
    return buffer_finish(&text, arena).data;
}

/* Some versions of the dirhtml builder write a/index.html, and give a.html as its address. */
static bool names_html_of_folder(const struct occurrence *canonical)
{
    struct str document = canonical->file->path, named = canonical->link->start.page;
    return str_take_suffix(&document, "/index.html") && str_take_suffix(&named, ".html") &&
           str_has_suffix(named, document);
}

static const char *remedy_of_rule(const struct cause *cause)
{
    enum kind kind = cause_first(cause)->kind;
    if (cause->type == CAUSE_DEPTH && cause->maker == MAKER_THEME)
        return "To mend it for good, have the template write the link with pathto(LINK, 1).";
    if (cause->type == CAUSE_CANONICAL && names_html_of_folder(cause->lead))
        return "They end in .html, which this build does not write. Correct pageurl in a handler "
               "of Sphinx's html-page-context event.";
    if (cause->type == CAUSE_FOLDER && kind == KIND_REMOVED_PAGE)
        return "If a generator such as autosummary, Exhale or Doxygen writes that folder, see that "
               "it runs. Otherwise put the folder back, or redirect its pages.";
    if (cause->type == CAUSE_FOLDER && kind == KIND_MISSING_STYLE_ASSET)
        return "Publish that folder with the pages. If the style sheet is the theme's, and the "
               "theme lacks the folder, tell its makers.";
    return cause_rules[cause->rule].remedy;
}

/* The remedy that is about the run or the published files, and so needs no new build; or NULL. */
static const char *remedy_without_build(struct arena *arena, const struct cause *cause)
{
    const struct outcome *link = cause_first(cause)->outcome;
    if (cause->type == CAUSE_LEFTOVERS)
        return remedy_of_rule(cause);
    /* Of these, only the cause of one host has a subject. */
    if (cause->type == CAUSE_OF_RUN && cause->text->subject.size)
        return remedy_of_refusal(arena, cause);
    enum failure failure = cause->type == CAUSE_OF_RUN ? link->verdict->failure : FAILURE_NONE;
    if (failure == FAILURE_LIMITING_HOST)
        return "Run again, with a longer --max-wait or a lower --host-rate.";
    if (failure == FAILURE_SILENT_HOST)
        return "Run again later, or with a longer --timeout.";
    if (failure == FAILURE_OUT_OF_TIME)
        return "Run again, with a longer --max-time.";
    if (link->fault == &fault_needs_host && cause->count > 1 && cause->type != CAUSE_ALONE)
        return "Say with --host how the site is served.";
    if (link->fault == &fault_dead_symlink)
        return "Put back what the symlink leads to, or publish a copy in its place.";
    if (link->fault == &fault_compressed)
        return "Publish the file uncompressed, or link to the compressed one.";
    if (link->fault == &fault_switcher_lacks_slash)
        return "End the URL with a slash in the switcher's list.";
    if (link->fault == &fault_search_damaged)
        return "Put back the file as Sphinx wrote it, or build from a clean folder.";
    return NULL;
}

/* Docutils makes of any label an id such as "part-2": small letters first, and single dashes. */
static bool labels_can_keep(const struct cause *cause)
{
    CAUSE_EACH (index, cause) {
        struct str id = cause->text->all->list.items[*index]->outcome->start.id;
        for (size_t i = 0; i < id.size; i++)
            if (id.data[i] == '-' ? !i || i + 1 == id.size || id.data[i + 1] == '-'
                                  : ascii_is_upper(id.data[i]) ||
                                        !(i ? ascii_is_alnum : ascii_is_alpha)(id.data[i]))
                return false;
    }
    return true;
}

static const char *remedy_of_kind(const struct cause *cause)
{
    const struct finding *finding = cause_first(cause);
    const struct fault *fault = finding->outcome->fault;
    if (fault == &fault_search_lacks_jquery || fault == &fault_search_lacks_language ||
        fault == &fault_search_lacks_root)
        return "Upgrade the theme to one that knows this Sphinx, or add what the page lacks in a "
               "template of your own.";
    if (fault == &fault_search_lacks_page)
        return "Build from a clean folder, and see that no later step renames or drops pages.";
    if (fault == &fault_breathe_box)
        return "Give the directive a name, with any parameters, that Doxygen's XML has. If all "
               "fail, run Doxygen first, and name its XML in breathe_projects.";
    /* --write-redirects writes nothing for an address whose new place is not certain. */
    if (finding->kind == KIND_REMOVED_PAGE && !outcome_has_certain_fix(cause->lead->link))
        return "Keep the address alive with a redirect to the page that takes its place.";
    if (finding->kind == KIND_REMOVED_ANCHOR && !outcome_has_certain_fix(cause->lead->link))
        return labels_can_keep(cause)
                   ? "Keep the old id as a label."
                   : "If the object has a successor, name that with --replace and --site-url. Then "
                     "--write-redirects forwards the old id.";
    if (finding->kind == KIND_MISSING_STYLE_ASSET)
        return "Publish the file, or mend the style sheet. If that is the theme's, tell its "
               "makers.";
    return kinds[finding->kind].remedy;
}

static const char *remedy_of_maker(struct arena *arena, const struct cause *cause)
{
    enum maker maker = cause->lead->maker;
    const char *text = maker_remedies[maker].text;
    if (maker == MAKER_DOXYGEN && cause_first(cause)->kind == KIND_MISSING_ANCHOR)
        text = "In the Doxyfile, set REPEAT_BRIEF=YES for links to members, HTML_DYNAMIC_MENUS=NO "
               "for the index's letters, and STRIP_CODE_COMMENTS=NO for lines of source.";
    if (!maker_remedies[maker].may_not_help)
        return text;
    return arena_format(
               arena, "%s To accept what stays, give --severity %s=%s.", text, maker_names[maker],
               cause->severity == SEVERITY_ERROR && maker != MAKER_SINGLEHTML ? "warning" : "off")
        .data;
}

/* viewcode writes its index in every build, but a module's page only when the module changes. So a
 * toctree's link that such a page has, and the index has not, is from an earlier build. */
static bool is_kept_by_old_listings(const struct finding *finding)
{
    bool is_on_listing = false;
    ARRAY_EACH (each, &finding->occurrences) {
        if (str_ends(each->file->path, "_modules/index.html"))
            return false;
        is_on_listing |=
            each->in_theme && each->is_reference && str_contains(each->file->path, "_modules/");
    }
    return is_on_listing;
}

/* What to do in the sources or the build. */
static struct remedy remedy_in_sources(struct arena *arena, const struct cause *cause)
{
    const struct occurrence *lead = cause->lead;
    enum kind kind = cause_first(cause)->kind;
    if (cause->was_edited)
        return (struct remedy){STR("Build again, since this run has edited the line."),
                               cause->type == CAUSE_ALONE};
    if (cause->type == CAUSE_SETTING)
        return (struct remedy){
            cause->is_edited ? STR("Run with --fix, which changes the address on this line.")
                             : STR("Change the address on this line, or the links that use it."),
            false};
    if (lead->in_theme && is_kept_by_old_listings(cause_first(cause)))
        return (struct remedy){
            STR("Sphinx did not write these pages anew, so they keep an old link. Delete _modules/ "
                "in the built folder, and build with O=-a."),
            false};
    bool is_edited = occurrence_has_line_to_edit(lead);
    bool has_fix = is_edited && outcome_has_certain_fix(lead->link) && cause->type != CAUSE_DEPTH;
    const char *text = has_fix ? NULL : remedy_of_rule(cause);
    text = text ? text : remedy_of_kind(cause);
    if (!text && !is_edited && kinds[kind].way != FOUND_ON_THE_WEB)
        text = remedy_of_maker(arena, cause);
    bool is_plain =
        cause->type == CAUSE_ALONE && (!text || !lead->maker || lead->maker == MAKER_THEME);
    if (!text && is_edited && kind != KIND_UNVERIFIED)
        text = !has_fix           ? "Edit the source line."
               : cause->is_edited ? "Edit the source line as shown, or run with --fix."
                                  : "Edit the source line as shown.";
    const struct suggestion *advice = lead->link->suggestion;
    if (!advice || !advice->role.size || lead->maker)
        return (struct remedy){str_from(text), is_plain};
    return (struct remedy){arena_format(arena,
                                        "%s%sWith that site in intersphinx_mapping, a role such as "
                                        "%.*s would survive the next move.",
                                        text ? text : "", text ? " " : "", STR_ARG(advice->role)),
                           false};
}

struct remedy remedy_of(struct arena *arena, const struct cause *cause, size_t repairable)
{
    const char *text = remedy_without_build(arena, cause);
    if (text)
        return (struct remedy){str_from(text), false};
    bool is_frozen = link_file_is_frozen(cause->lead->file);
    struct remedy remedy =
        is_frozen
            ? (struct remedy){STR("Frozen versions are not built again, so edit the published "
                                  "files, or accept them with --write-baseline."),
                              cause->type == CAUSE_ALONE}
            : remedy_in_sources(arena, cause);
    /* A suggestion that only adds https:// to www.a.org is a guess if the run was offline. */
    const struct outcome *link = cause->lead->link;
    struct str guess =
        link->suggestion && !link->suggestion->certain ? link->suggestion->href : STR("");
    if (!repairable && (is_frozen || cause->maker == MAKER_THEME) &&
        !occurrence_has_line_to_edit(cause->lead) && str_take_prefix(&guess, "https://") &&
        str_equal(guess, link->href) && str_starts(guess, "www."))
        return (struct remedy){arena_format(arena,
                                            "%.*s Without --offline, --repair adds https:// in the "
                                            "built pages if that URL works.",
                                            STR_ARG(remedy.text)),
                               false};
    if (!repairable)
        return remedy;
    struct buffer all = {0};
    buffer_add_text(&all, "Run with --repair, which mends ");
    if (repairable < cause->count) {
        buffer_add_number(&all, repairable);
        buffer_add_text(&all, " of them in ");
    }
    buffer_add_text(&all, "the built pages.");
    if (remedy.text.size && repairable < cause->count)
        buffer_format(&all, " For the rest: %.*s", STR_ARG(remedy.text));
    else if (!is_frozen && cause->type == CAUSE_DEPTH && cause->maker == MAKER_THEME)
        buffer_format(&all, " %.*s", STR_ARG(remedy.text));
    return (struct remedy){buffer_finish(&all, arena), false};
}
