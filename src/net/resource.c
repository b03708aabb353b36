#include "net/resource.h"

#include "base/buffer.h"
#include "base/log.h"
#include "html/extract.h"

#include <sqlite3.h>

enum {
    MOST_IN_MEMORY = 8 * 1024 * 1024,
    SMALL_PAGE = 256, /* ids */
    MOST_NEAR = 24,
};

/* One page's ids. They are packed as in the cache: each is followed by a NUL. */
struct stored_ids {
    struct id_store *store;
    bool is_large;
    int64_t row; /* in the database; or 0, and then: */
    struct str packed;
};

static struct str pack_ids(struct arena *arena, const struct page *page)
{
    struct buffer ids = {0};
    PAGE_EACH_REF (use, ref_at, page) {
        if (ref_at->ref->type == REF_ID) {
            buffer_add(&ids, ref_text(ref_at->ref));
            buffer_add_char(&ids, '\0');
        }
    }
    return buffer_finish(&ids, arena);
}

/* Gives the new row, or 0 if there is no room. A database with no name is a temporary file. */
static int64_t insert_ids(struct id_store *store, struct str packed)
{
    if (!store->database && sqlite3_open("", &store->database) == SQLITE_OK)
        sqlite3_exec(store->database, "PRAGMA journal_mode = MEMORY; CREATE TABLE pages(ids BLOB)",
                     NULL, NULL, NULL);
    sqlite3_stmt *insert = NULL;
    sqlite3_prepare_v2(store->database, "INSERT INTO pages VALUES (?)", -1, &insert, NULL);
    bool is_stored =
        insert &&
        sqlite3_bind_blob(insert, 1, packed.data, (int)packed.size, SQLITE_STATIC) == SQLITE_OK &&
        sqlite3_step(insert) == SQLITE_DONE;
    sqlite3_finalize(insert);
    return is_stored ? sqlite3_last_insert_rowid(store->database) : 0;
}

static void set_page(struct answer *answer, struct id_store *store, struct str packed,
                     unsigned traits)
{
    struct stored_ids ids = {.store = store, .is_large = str_count(packed, '\0') > SMALL_PAGE};
    if (store->arena.size + packed.size <= MOST_IN_MEMORY || !(ids.row = insert_ids(store, packed)))
        ids.packed = arena_copy(&store->arena, packed);
    answer->ids = arena_keep(&store->arena, ids);
    answer->page = page_from_refs(&store->arena, NULL, 0, traits);
}

static struct str load_ids(const struct stored_ids *ids, struct arena *arena)
{
    if (!ids->row)
        return ids->packed;
    sqlite3_stmt *select = NULL;
    sqlite3_prepare_v2(ids->store->database, "SELECT ids FROM pages WHERE rowid = ?", -1, &select,
                       NULL);
    if (!select || sqlite3_bind_int64(select, 1, ids->row) != SQLITE_OK ||
        sqlite3_step(select) != SQLITE_ROW) {
        log_error("cannot read back the temporary file that stands in for memory");
        memory_exhausted();
    }
    struct str packed = cache_copy_column(select, arena, 0);
    sqlite3_finalize(select);
    return packed;
}

void id_store_free(struct id_store *store)
{
    sqlite3_close(store->database);
    table_free(&store->recent);
    table_free(&store->near);
    arena_free(&store->recent_arena);
    arena_free(&store->arena);
}

static struct page *unpack_ids(struct arena *arena, struct str packed, unsigned traits)
{
    SCOPED_ARRAY ARRAY(struct ref_at) all = {0};
    while (packed.size)
        array_push(&all, (struct ref_at){.ref = ref_new(arena, REF_ID, ROLE_PLAIN,
                                                        str_take_until(&packed, '\0'))});
    return page_from_refs(arena, all.items, all.count, traits);
}

bool answer_has_fragment(const struct answer *answer, struct arena *scratch, struct str fragment)
{
    if (!answer->page)
        return false;
    struct id_store *store = answer->ids->store;
    if (store->recent_arena.size > MOST_IN_MEMORY &&
        !table_find(&store->recent, TABLE_KEY(answer->ids))) {
        table_clear(&store->recent);
        arena_reset(&store->recent_arena);
    }
    struct table_entry *whole =
        table_enter(&store->recent, TABLE_KEY(answer->ids), &store->recent_arena);
    if (!whole->value)
        whole->value =
            unpack_ids(&store->recent_arena, load_ids(answer->ids, &store->recent_arena), 0);
    return page_count_fragment(whole->value, scratch, fragment);
}

/* An id, and how many bytes it shares with the missing one at each end. */
struct likeness {
    struct str id;
    size_t start, end;
};

/* Letter case and the signs between words make no difference. */
static size_t count_shared(struct str a, struct str b, bool from_end)
{
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a.size && j < b.size;) {
        char one = a.data[from_end ? a.size - 1 - i : i],
             other = b.data[from_end ? b.size - 1 - j : j];
        if (one == other || ascii_lower(one) == ascii_lower(other))
            i++, j++, shared++;
        else if (ascii_is_one_of(one, "-_. "))
            i++;
        else if (ascii_is_one_of(other, "-_. "))
            j++;
        else
            break;
    }
    return shared;
}

static int compare_both_ends(const void *left, const void *right)
{
    const struct likeness *a = left, *b = right;
    return COMPARE(b->start + b->end, a->start + a->end);
}

static int compare_endings(const void *left, const void *right)
{
    return COMPARE(((const struct likeness *)right)->end, ((const struct likeness *)left)->end);
}

/* Keeps the ids that are most like a missing one. A misspelled id shares its start and end with the
 * right one. One that moved to another module shares only its end. */
static struct str pack_nearest(struct arena *arena, struct str packed, struct str missing)
{
    ARRAY(struct likeness) all = {0};
    while (packed.size) {
        struct str id = str_take_until(&packed, '\0');
        array_push_in(arena, &all,
                      (struct likeness){id, count_shared(id, missing, false),
                                        count_shared(id, missing, true)});
    }
    array_sort(&all, compare_both_ends);
    array_sort_items(all.items + MOST_NEAR, all.count - MOST_NEAR, sizeof(*all.items),
                     compare_endings);
    struct buffer nearest = {0};
    for (size_t i = 0; i < all.count && i < 2 * (size_t)MOST_NEAR; i++)
        buffer_add(&nearest, (struct str){all.items[i].id.data, all.items[i].id.size + 1});
    return buffer_finish(&nearest, arena);
}

const struct page *answer_near_ids(const struct answer *answer, struct str missing)
{
    const struct stored_ids *ids = answer->ids;
    SCOPED(arena) scratch = {0};
    struct arena *arena = &ids->store->arena;
    struct str key = arena_concat(&scratch, TABLE_KEY(ids), ids->is_large ? missing : STR(""));
    struct table_entry *near = table_enter(&ids->store->near, key, arena);
    if (!near->value) {
        struct str packed = load_ids(ids, &scratch);
        near->value =
            unpack_ids(arena, ids->is_large ? pack_nearest(&scratch, packed, missing) : packed,
                       answer->page->traits);
    }
    return near->value;
}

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
    if (answer->next_is_web && !answer->next.userinfo.size && url_same_origin(&answer->next, base))
        answer->next.userinfo = base->userinfo;
}

static void set_stub(struct answer *answer, struct arena *arena, const struct request *request,
                     const struct url *base, struct str location)
{
    set_hop(answer, arena, HOP_STUB, base, location);
    if (!answer->next_is_web)
        return;
    /* The cache has no <base> to resolve against. */
    struct str text = url_text(arena, &answer->next);
    answer->location =
        arena_format(arena, "%s%s%.*s", text.data, answer->next.has_fragment ? "#" : "",
                     STR_ARG(answer->next.fragment));
    if (answer->next.has_fragment && str_equal(text, request->text))
        answer->hop = HOP_NONE;
}

/* A refresh in <noscript> is either a stub's fallback for its script, or a real page's way to send
 * readers without scripts elsewhere. Only a stub is small and has a script that moves on. */
static bool refreshes_only_without_scripts(const struct page *page, struct str html)
{
    enum {
        LARGEST_STUB = 8192
    };
    if (!(page->traits & PAGE_HAS_SCRIPT) ||
        (html.size <= LARGEST_STUB && str_contains(html, "location")))
        return false;
    while ((html = str_skip(html, str_find_nocase(html, "<noscript"))).size) {
        struct str inside = str_head(html, str_find_nocase(html, "</noscript"));
        if (str_find_nocase(inside, "refresh") < inside.size)
            return true;
        html = str_skip(html, inside.size);
    }
    return false;
}

/* Follows a quick refresh like a redirect. A slow one most often logs out or reloads. */
static void read_refresh(struct answer *answer, struct arena *arena, const struct request *request,
                         const struct response *response, const struct page *page)
{
    struct url base = request->url, other;
    struct str location;
    unsigned seconds;
    if (refresh_parse(response->refresh, &seconds, &location) && seconds < SLOW_REFRESH_SECONDS) {
        set_stub(answer, arena, request, &base, location);
    } else if (page->refresh && page->refresh->role == ROLE_SLOW_REFRESH) {
        answer->may_forward = true;
    } else if (page->refresh &&
               (answer->may_forward || !refreshes_only_without_scripts(page, response->body))) {
        if (page->base &&
            url_parse(arena, &base, arena_copy(arena, ref_text(page->base)), &other) &&
            url_is_web(&other))
            base = other;
        set_stub(answer, arena, request, &base, ref_text(page->refresh));
    }
}

static bool looks_cut(const struct response *response)
{
    struct str html = response->body, head = str_head(html, 4096);
    if (response->status == 202 || response->status == 206)
        return true;
    if (!response->end_is_unmarked || str_find_nocase(html, "</html") < html.size ||
        str_find_nocase(html, "</body") < html.size)
        return false;
    struct str last_tag = str_skip(html, str_find_last(html, '<'));
    return !html.size || (last_tag.size && !str_contains(last_tag, ">")) ||
           str_find_nocase(head, "<html") < head.size || str_find_nocase(head, "<body") < head.size;
}

/* Only the ids are kept, so the parser and all else that it found can go at once. */
static void read_page(struct answer *answer, struct id_store *store, const struct request *request,
                      const struct response *response, enum parser_mode mode)
{
    struct parser *parser = parser_new(mode);
    enum syntax syntax =
        str_starts_nocase(response->content_type, "application/") ? SYNTAX_XML : SYNTAX_HTML;
    const struct page *page = parser_read(parser, response->body, syntax, response->content_type);
    if (page) {
        SCOPED(arena) scratch = {0};
        set_page(answer, store, pack_ids(&scratch, page), page->traits);
        answer->may_be_cut = looks_cut(response);
        answer->notice = notice_in_page(response->body);
        answer->may_forward =
            page->forwarder || (page->refresh && str_contains(response->body, REDIRECTS_SIGNATURE));
        read_refresh(answer, &store->arena, request, response, page);
    } else {
        answer->failure = FAILURE_OTHER;
        answer->detail = "libxml2 gave up on the page";
    }
    parser_free(parser);
}

void answer_from_response(struct answer *answer, struct id_store *store,
                          const struct request *request, const struct response *response,
                          enum parser_mode mode)
{
    struct arena *arena = &store->arena;
    bool redirects =
        hop_of_status(response->status) && response->location.size && !response->is_challenge;
    *answer = (struct answer){
        .failure = response->failure,
        .detail = response->detail,
        .status = response->status,
        .met = NEED_BODY,
        .is_accepted = response->is_accepted && !redirects, /* its end must still be good */
        .is_challenge = response->is_challenge,
        .sets_cookie = response->sets_cookie,
        .was_not_requested = failure_is_wholesale(response->failure) && !request->was_sent,
    };
    if (answer->failure || answer->is_accepted || answer->is_challenge)
        return;
    if (redirects)
        set_hop(answer, arena, hop_of_status(answer->status), &request->url, response->location);
    if (!status_is_success(answer->status))
        return;

    answer->met = response->met;
    if (request->need == NEED_BODY)
        answer->body = arena_copy(arena, response->body);
    else if (response->met == NEED_BODY || !response->is_html)
        answer->met = NEED_IDS;
    if (response->is_html)
        read_page(answer, store, request, response, mode);
}

void answer_from_cache(struct answer *answer, struct id_store *store, const struct url *url,
                       const struct cached *cached)
{
    *answer = (struct answer){
        .status = cached->status,
        .met = cached->flags & CACHED_IS_WHOLE ? NEED_IDS : NEED_STATUS,
        .from_cache = true,
    };
    if (cached->flags & CACHED_IS_PAGE)
        set_page(answer, store, cached->ids,
                 cached->flags & CACHED_PASSES_FRAGMENT ? PAGE_PASSES_FRAGMENT : 0);
    enum hop hop =
        answer->page && (cached->flags & CACHED_IS_STUB) ? HOP_STUB : hop_of_status(cached->status);
    if (hop)
        set_hop(answer, &store->arena, hop, url, cached->location);
}

struct cached answer_to_cache(const struct answer *answer, struct arena *arena)
{
    struct cached cached = {.status = answer->status, .location = answer->location};
    cached.flags = (answer->met >= NEED_IDS ? CACHED_IS_WHOLE : 0) |
                   (answer->hop == HOP_STUB ? CACHED_IS_STUB : 0);
    if (answer->page) {
        cached.flags |= CACHED_IS_PAGE |
                        (answer->page->traits & PAGE_PASSES_FRAGMENT ? CACHED_PASSES_FRAGMENT : 0);
        cached.ids = load_ids(answer->ids, arena);
    }
    return cached;
}

bool answer_is_good(const struct answer *answer)
{
    return !answer->failure && !answer->is_challenge && !answer->hop &&
           status_is_success(answer->status);
}

struct resource *resource_next(const struct table *resources, const struct resource *resource)
{
    SCOPED(arena) scratch = {0};
    const struct answer *answer = &resource->answer;
    struct resource *next = answer->hop && answer->next_is_web
                                ? table_get(resources, url_text(&scratch, &answer->next))
                                : NULL;
    return next && !next->pending ? next : NULL;
}
