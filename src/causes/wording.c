/* Puts findings and causes into words, where those depend on the data. rules.c has the rest. */
#include "causes/cause.h"

#include "sphinx/symbol.h"

/* Each is the subject of a sentence. */
static const char *const links_of_maker[MAKER_COUNT] = {
    [MAKER_VIEWCODE] = "viewcode's links",
    [MAKER_EXHALE] = "the links in Exhale's trees",
    [MAKER_LINKCODE] = "the [source] links that linkcode_resolve makes",
    [MAKER_DOXYGEN] = "Doxygen's own links",
    [MAKER_INDEX] = "the entries of the indexes",
    [MAKER_MARKUP] = "Docutils' links",
    [MAKER_DIAGRAM] = "the links in diagrams",
    [MAKER_MATH] = "formula images",
    [MAKER_SINGLEHTML] = "the singlehtml builder's own links",
    [MAKER_STUB] = "redirect pages",
    [MAKER_THEME] = "the theme's links",
};

static struct str tell_maker(struct arena *arena, const struct cause *cause)
{
    const struct finding *first = cause_first(cause);
    const char *links = links_of_maker[cause->lead->maker];
    if (cause->maker == MAKER_MARKUP)
        return first->is_markup_error ? STR("markup errors in the sources show as dead links")
                                      : STR("Docutils' links back to a reference lead nowhere");
    if (cause->maker == MAKER_SINGLEHTML)
        return STR("the singlehtml builder links to pages and anchors that it does not write");
    if (first->kind == KIND_MISSING_FILE || first->kind == KIND_MISSING_ANCHOR ||
        first->kind == KIND_STALE_INVENTORY || first->kind == KIND_MISSING_STYLE_ASSET)
        return arena_format(arena, "%s lead to %s that are not there", links,
                            first->outcome->fault->traits & FAULT_OF_FRAGMENT ? "anchors"
                                                                              : "files");
    return arena_format(arena, "%s fail alike (%.*s)", links,
                        STR_ARG(message_of_finding(arena, first)));
}

static struct str tell_rewrite(struct arena *arena, const struct cause *cause)
{
    const char *verb = outcome_has_certain_fix(cause->lead->link) ? "need" : "may need";
    struct str old = cause->text->subject, new = cause->text->replacement;
    if (!old.size || !new.size)
        return arena_format(arena, "these links %s '%.*s' %s", verb, STR_ARG(old.size ? old : new),
                            old.size ? "removed" : "added");
    return arena_format(arena, "these links %s '%.*s' in place of '%.*s'", verb, STR_ARG(new),
                        STR_ARG(old));
}

static void add_cause_field(struct buffer *out, struct arena *arena, struct str name,
                            const struct cause *cause)
{
    const struct findings *all = cause->text->all;
    const struct finding *first = cause_first(cause);
    if (str_is(name, "message")) {
        buffer_add(out, message_of_finding(arena, first));
    } else if (str_is(name, "maker's mistake")) {
        buffer_add(out, tell_maker(arena, cause));
    } else if (str_is(name, "rewrite")) {
        buffer_add(out, tell_rewrite(arena, cause));
    } else if (str_is(name, "moved")) {
        struct str old = cause->text->subject, new = cause->text->replacement,
                   top = STR("the top level");
        buffer_format(out, "%s moved from %.*s to %.*s",
                      outcome_has_certain_fix(cause->lead->link) ? "have" : "may have",
                      STR_ARG(old.size ? old : top), STR_ARG(new.size ? new : top));
    } else if (str_is(name, "failure")) {
        buffer_add_text(out, failure_describe(first->outcome->verdict->failure));
    } else if (str_is(name, "links") && cause_setting(cause)) {
        buffer_format(out, "links that %.*s makes", STR_ARG(cause_setting(cause)->setting_name));
    } else if (str_is(name, "links")) {
        buffer_add_text(out, links_of_maker[cause->lead->maker]);
    } else if (str_is(name, "are broken")) {
        buffer_add_text(out, first->kind == KIND_MOVED ? "have moved" : "are broken");
    } else if (str_is(name, "leftovers")) {
        buffer_add_count(out, all->facts->leftovers.count, "page");
    } else if (str_is(name, "count")) {
        buffer_add_number(out, cause->count);
    } else if (str_is(name, "suggested")) {
        size_t count = 0;
        CAUSE_EACH (index, cause)
            count += all->list.items[*index]->outcome->suggestion != NULL;
        buffer_add_number(out, count);
    }
}

struct str wording_fill(struct arena *arena, const char *sentence, const struct cause *cause)
{
    struct buffer text = {0};
    for (struct str rest = str_from(sentence); rest.size;) {
        buffer_add(&text, str_take_until(&rest, '{'));
        add_cause_field(&text, arena, str_take_until(&rest, '}'), cause);
    }
    return buffer_finish(&text, arena);
}

static void add_field(struct buffer *out, struct str name, const struct verdict *verdict)
{
    if (str_is(name, "detail"))
        buffer_add(out, verdict->detail);
    else if (str_is(name, "end"))
        buffer_add(out, verdict->end.name);
    else if (str_is(name, "failure"))
        buffer_add_text(out, failure_describe(verdict->failure));
    else if (str_is(name, "status"))
        buffer_format(out, "%d%s", verdict->status, status_describe(verdict->status));
}

/* Whether a link failed on the web at another address than its own. */
static bool failed_elsewhere(const struct verdict *verdict)
{
    enum kind kind = verdict->fault->kind;
    return verdict->hops && verdict->end.type == TARGET_WEB && kind != KIND_MOVED &&
           kind != KIND_REDIRECT_LOOP && kind != KIND_FRAGMENT_LOST;
}

/* Whether the page's <base> took part in where a link leads. */
static bool is_under_base(struct arena *arena, const struct outcome *link)
{
    struct url url;
    return link->is_in_page && link->base->page && link->base->page->base &&
           !url_parse(arena, NULL, link->href, &url);
}

struct str message_of_finding(struct arena *arena, const struct finding *finding)
{
    if (kind_is_removal(finding->kind))
        return finding->kind == KIND_REMOVED_PAGE ? STR("the earlier build published this page")
                                                  : STR("the earlier build published this anchor");
    if (finding->quote)
        return arena_format(arena, "a markup error in the source, at \"%s\"", finding->quote);
    if (finding->is_markup_error)
        return STR("Docutils made this link for a markup error in the source");
    struct str template = str_from(finding->outcome->fault->message);
    const struct verdict *verdict = finding->outcome->verdict;
    struct str remark = is_under_base(arena, finding->outcome)
                            ? STR(" (the link starts from its page's <base>)")
                            : STR("");
    if (!verdict)
        return remark.size ? arena_concat(arena, template, remark) : template;
    struct buffer text = {0};
    while (template.size) {
        buffer_add(&text, str_take_until(&template, '{'));
        add_field(&text, str_take_until(&template, '}'), verdict);
    }
    if (failed_elsewhere(verdict))
        buffer_format(&text, " (after a redirect to %.*s)",
                      STR_ARG(verdict->fragment_replaced ? target_full_name(arena, &verdict->end)
                                                         : verdict->end.name));
    buffer_add(&text, remark);
    return buffer_finish(&text, arena);
}

struct str message_link(struct arena *arena, const struct outcome *link)
{
    if (link->finding->quote)
        return arena_format(arena, "\"%s\"", link->finding->quote);
    return link->href.size ? link->href : address_text(link->start);
}

struct str message_symbol(struct arena *arena, const struct outcome *link)
{
    return link->kind == KIND_UNRESOLVED_XREF
               ? STR("")
               : symbol_of_link(arena, link->start.page, link->start.id);
}
