#include "causes/message.h"

#include "sphinx/symbol.h"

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
