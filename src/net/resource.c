#include "net/resource.h"

#include "base/buffer.h"

static enum hop hop_of_status(int status)
{
    if (status == 301 || status == 308)
        return HOP_PERMANENT;
    return status == 302 || status == 303 || status == 307 ? HOP_TEMPORARY : HOP_NONE;
}

static void set_hop(struct answer *answer, struct arena *arena, enum hop hop,
                    const struct url *base, struct str location)
{
    answer->hop = hop;
    answer->location = arena_copy(arena, location);
    answer->next_is_web = location.size <= URL_SIZE_LIMIT &&
                          url_parse(arena, base, answer->location, &answer->next) &&
                          url_is_web(&answer->next);
}

static struct str pack_ids(struct arena *arena, const struct page *page)
{
    struct buffer ids = {0};
    PAGE_EACH_MARK (use, mark, page) {
        if (mark->fact->type == FACT_ID) {
            buffer_add(&ids, fact_text(mark->fact));
            buffer_add_char(&ids, '\0');
        }
    }
    return buffer_finish(&ids, arena);
}

static const struct page *unpack_ids(struct arena *arena, struct str ids, unsigned traits)
{
    ARRAY(struct mark) marks = {0};
    while (ids.size)
        array_push(&marks, (struct mark){.fact = fact_new(arena, FACT_ID, ROLE_PLAIN,
                                                          str_take_until(&ids, '\0'))});
    const struct page *page = page_from_marks(arena, marks.items, marks.count, traits);
    array_free(&marks);
    return page;
}

static void read_refresh(struct answer *answer, struct arena *arena, const struct request *request,
                         const struct page *page)
{
    struct url base = request->url, other;
    if (page->base && url_parse(arena, &base, arena_copy(arena, fact_text(page->base)), &other) &&
        url_is_web(&other))
        base = other;
    set_hop(answer, arena, HOP_STUB, &base, fact_text(page->refresh));
    if (!answer->next_is_web)
        return;
    /* The cache has no <base> to resolve against. */
    answer->location =
        arena_format(arena, "%s%s%.*s", url_text(arena, &answer->next).data,
                     answer->next.has_fragment ? "#" : "", STR_ARG(answer->next.fragment));
    if (str_equal(url_text(arena, &answer->next), request->text) &&
        !page_refresh_repeats(page, answer->next.has_fragment))
        answer->hop = HOP_NONE;
}

static bool lacks_closing_tags(struct str html)
{
    struct str head = str_head(html, 4096);
    bool opens =
        str_find_nocase(head, "<html") < head.size || str_find_nocase(head, "<body") < head.size;
    return opens && str_find_nocase(html, "</html") == html.size &&
           str_find_nocase(html, "</body") == html.size;
}

/* Only the ids are kept, so the parser and all else that it found can go at once. */
static void read_page(struct answer *answer, struct arena *arena, const struct request *request,
                      const struct response *response, enum parser_mode mode)
{
    struct parser *parser = parser_new(mode);
    enum syntax syntax =
        str_starts_nocase(response->content_type, "application/") ? SYNTAX_XML : SYNTAX_HTML;
    const struct page *page = parser_read(parser, response->body, syntax, response->content_type);
    if (page) {
        struct arena scratch = {0};
        answer->page = unpack_ids(arena, pack_ids(&scratch, page), page->traits);
        arena_free(&scratch);
        answer->may_be_cut = response->end_is_unmarked && lacks_closing_tags(response->body);
        answer->may_forward =
            page->forwarder || (page->refresh && str_contains(response->body, FORWARDS_SIGNATURE));
        if (page->refresh)
            read_refresh(answer, arena, request, page);
    } else {
        answer->failure = FAILURE_OTHER;
        answer->detail = "libxml2 gave up on the page";
    }
    parser_free(parser);
}

void answer_from_response(struct answer *answer, struct arena *arena, const struct request *request,
                          const struct response *response, enum parser_mode mode)
{
    *answer = (struct answer){
        .failure = response->failure,
        .detail = response->detail,
        .status = response->status,
        .met = NEED_BODY,
        .is_accepted = response->is_accepted,
        .is_challenge = response->is_challenge,
        .sets_cookie = response->sets_cookie,
    };
    if (answer->failure || answer->is_accepted || answer->is_challenge)
        return;
    if (hop_of_status(answer->status) && response->location.size)
        set_hop(answer, arena, hop_of_status(answer->status), &request->url, response->location);
    if (!status_is_success(answer->status))
        return;

    answer->met = response->met;
    if (request->need == NEED_BODY)
        answer->body = arena_copy(arena, response->body);
    else if (response->met == NEED_BODY || !response->is_html)
        answer->met = NEED_IDS;
    if (response->is_html)
        read_page(answer, arena, request, response, mode);
}

void answer_from_cache(struct answer *answer, struct arena *arena, const struct url *url,
                       const struct cached *cached)
{
    *answer = (struct answer){
        .status = cached->status,
        .met = cached->flags & CACHED_IS_WHOLE ? NEED_IDS : NEED_STATUS,
        .from_cache = true,
    };
    if (cached->flags & CACHED_IS_PAGE)
        answer->page = unpack_ids(
            arena, cached->ids, cached->flags & CACHED_PASSES_FRAGMENT ? PAGE_PASSES_FRAGMENT : 0);
    enum hop hop =
        answer->page && (cached->flags & CACHED_IS_STUB) ? HOP_STUB : hop_of_status(cached->status);
    if (hop)
        set_hop(answer, arena, hop, url, cached->location);
}

struct cached answer_to_cache(const struct answer *answer, struct arena *arena)
{
    struct cached cached = {.status = answer->status, .location = answer->location};
    cached.flags = (answer->met >= NEED_IDS ? CACHED_IS_WHOLE : 0) |
                   (answer->hop == HOP_STUB ? CACHED_IS_STUB : 0);
    if (answer->page) {
        cached.flags |= CACHED_IS_PAGE |
                        (answer->page->traits & PAGE_PASSES_FRAGMENT ? CACHED_PASSES_FRAGMENT : 0);
        cached.ids = pack_ids(arena, answer->page);
    }
    return cached;
}

bool answer_is_good(const struct answer *answer)
{
    return !answer->failure && !answer->is_challenge && !answer->hop &&
           status_is_success(answer->status);
}
