#include "net/github.h"

#include "base/json.h"
#include "base/percent.h"

enum {
    LARGEST_BATCH = 100,
    SMALLEST_BATCH = 20,
    MANY_LINKS = 60,
};

/* These read the rest of a path as a field's argument, or give NULL if the page might not agree
 * with the API. */

static json_t *read_number(struct str rest)
{
    uint64_t number; /* one beyond GraphQL's Int would fail the whole query */
    bool is_plain = !str_starts(rest, "0") && str_to_number(rest, INT32_MAX, &number);
    return is_plain ? json_integer((json_int_t)number) : NULL;
}

static json_t *read_commit(struct str rest)
{
    bool is_hash = rest.size >= 7 && str_span(rest, ASCII_DIGITS "abcdef") == rest.size;
    return is_hash ? json_from_str(rest) : NULL;
}

/* The API also reads git's expressions, such as "main~1". */
static bool is_plain_name(struct str name)
{
    return str_is_made_of(name, ASCII_ALNUM "._-");
}

static json_t *read_tag(struct str rest)
{
    return is_plain_name(rest) ? json_from_str(rest) : NULL;
}

/* "main/a/b" is "main:a/b". With a slash in its branch, a file is not found, and so is fetched. */
static json_t *read_path(struct str rest)
{
    SCOPED(arena) scratch = {0};
    struct str revision = str_take_until(&rest, '/'), path = percent_decode(&scratch, rest);
    if (!is_plain_name(revision) || str_count(path, '/') != str_count(rest, '/') ||
        str_count(path, '\0'))
        return NULL;
    return json_from_str(arena_format(&scratch, "%.*s:%.*s", STR_ARG(revision), STR_ARG(path)));
}

/* The pages of a repository that can be confirmed. */
static const struct page_sort {
    const char *prefix;
    json_t *(*read)(struct str rest);
    const char *field, *argument_type, *selection;
    const char *types; /* what the field must give; GitHub redirects an issue to a pull request */
} sorts[] = {
    {"issues/", read_number, "issueOrPullRequest(number", "Int", "", "Issue PullRequest"},
    {"pull/", read_number, "issueOrPullRequest(number", "Int", "", "Issue PullRequest"},
    {"commit/", read_commit, "object(expression", "String", "", "Commit"},
    {"blob/", read_path, "object(expression", "String", "", "Blob"},
    {"tree/", read_path, "object(expression", "String", "", "Tree"},
    {"releases/tag/", read_tag, "release(tagName", "String", " isDraft", "Release"},
};

struct github_link {
    struct request *request;
    struct str owner, name;       /* a person or organisation has no `name` */
    const struct page_sort *sort; /* NULL for either's front page */
    struct str rest;
};

static bool read_link(const struct url *url, struct github_link *link)
{
    struct str rest = str_skip(url->path, 1);
    str_take_suffix(&rest, "/");
    if (url->scheme != URL_HTTPS || !str_is(url->host, "github.com") || url->port ||
        url->userinfo.size || str_contains(url->path, "//") ||
        (url->query.size && !str_in_list(url->query, "?plain=1 ?plain=true ?tab=readme-ov-file")))
        return false;
    link->owner = str_take_until(&rest, '/');
    link->name = str_take_until(&rest, '/');
    /* An enterprise's managed users, whose names have an underscore, are hidden from readers. */
    if (!link->owner.size || str_contains(link->owner, "_"))
        return false;
    for (size_t i = 0; i < COUNT_OF(sorts) && !link->sort; i++)
        if (str_take_prefix(&rest, sorts[i].prefix))
            link->sort = &sorts[i];
    link->rest = rest;
    json_t *argument = link->sort ? link->sort->read(rest) : NULL;
    bool is_readable = link->sort ? argument != NULL : !rest.size;
    json_decref(argument);
    return is_readable;
}

static bool is_unset_or(const char *variable, const char *value)
{
    struct str text = str_from(getenv(variable));
    str_take_suffix(&text, "/");
    return !text.size || str_is_nocase(text, value);
}

/* On GitHub Enterprise Server, Gitea and Forgejo, the variables hold that server's token. */
static bool has_other_server(void)
{
    return !is_unset_or("GITHUB_SERVER_URL", "https://github.com") ||
           !is_unset_or("GH_HOST", "github.com");
}

struct github github_new(struct fetcher *fetcher)
{
    struct github github = {.fetcher = fetcher, .batch_size = LARGEST_BATCH};
    struct request *query = &github.query;
    *query = (struct request){.text = STR("https://api.github.com/graphql"), .need = NEED_BODY};
    url_parse_web(fetcher->arena, query->text, &query->url);
    /* In the order of GitHub's own `gh`. */
    struct str token = str_trim(str_from(getenv("GH_TOKEN")));
    token = token.size ? token : str_trim(str_from(getenv("GITHUB_TOKEN")));
    if (token.size && !is_plain_name(token))
        log_warning("GH_TOKEN or GITHUB_TOKEN has a character that no token has; not using it");
    else if (!has_other_server())
        query->token = token;
    return github;
}

bool github_offer(struct github *github, struct request *request)
{
    const struct client *client = &github->fetcher->client;
    struct github_link link = {.request = request};
    if (request->need > NEED_STATUS || request->is_guess || !github->batch_size ||
        !read_link(&request->url, &link) ||
        !client->policy->may_follow(client->policy->context, &github->query.url))
        return false;
    if (github->query.token.size)
        array_push_in(github->fetcher->arena, &github->links, link);
    else if (++github->without_token == MANY_LINKS && !client->settings->quiet)
        log_note("github.com allows few requests a minute; to check its links in seconds, %s",
                 has_other_server() ? "set GH_TOKEN to a token of its own, and unset "
                                      "GITHUB_SERVER_URL and GH_HOST, which name another server"
                                    : "set GITHUB_TOKEN, for example to $(gh auth token)");
    return github->query.token.size;
}

/* Text from a link goes into a variable, and never into the query. */
static void declare(struct buffer *head, json_t *variables, char letter, size_t number,
                    const char *type, json_t *value)
{
    SCOPED(arena) scratch = {0};
    const char *name = arena_format(&scratch, "%c%zu", letter, number).data;
    buffer_format(head, "$%s:%s! ", name, type);
    json_put(variables, name, value);
}

static void write_query(struct buffer *out, const struct github_link *links, size_t count)
{
    SCOPED(buffer) head = {0}, fields = {0};
    json_t *variables = json_object(), *request = json_object();
    buffer_add_text(&head, "query(");
    for (size_t i = 0; i < count; i++) {
        const struct page_sort *sort = links[i].sort;
        declare(&head, variables, 'o', i, "String", json_from_str(links[i].owner));
        if (!links[i].name.size) {
            buffer_format(&fields, "l%zu:repositoryOwner(login:$o%zu){login}", i, i);
            continue;
        }
        declare(&head, variables, 'n', i, "String", json_from_str(links[i].name));
        buffer_format(&fields, "l%zu:repository(owner:$o%zu name:$n%zu){", i, i, i);
        if (sort) {
            declare(&head, variables, 'a', i, sort->argument_type, sort->read(links[i].rest));
            buffer_format(&fields, "item:%s:$a%zu){__typename%s}", sort->field, i, sort->selection);
        }
        buffer_add_text(&fields, "nameWithOwner visibility isDisabled}");
    }
    buffer_format(&head, "){%.*s}", STR_ARG(buffer_str(&fields)));
    json_put_str(request, "query", buffer_str(&head));
    json_put(request, "variables", variables);
    json_write(out, request, JSON_COMPACT);
}

/* GitHub asks for one query at a time. */
void github_send(struct github *github)
{
    size_t count = github->links.count - github->done;
    if (!count || github->sent > github->done)
        return;
    count = count < github->batch_size ? count : github->batch_size;
    github->body.size = 0;
    write_query(&github->body, github->links.items + github->done, count);
    github->sent = github->done + count;
    github->query.post = buffer_str(&github->body);
    fetcher_add(github->fetcher, &github->query);
}

static struct str member(const json_t *object, const char *key)
{
    return json_to_str(json_object_get(object, key));
}

/* A token also sees what is private or a draft, and the API follows a renamed repository. */
static bool confirms(const json_t *found, const struct github_link *link)
{
    if (!link->name.size)
        return str_equal_nocase(member(found, "login"), link->owner);
    const json_t *item = json_object_get(found, "item");
    return str_equal_nocase(member(found, "nameWithOwner"),
                            str_between(link->owner.data, str_end(link->name))) &&
           str_is(member(found, "visibility"), "PUBLIC") &&
           !json_is_true(json_object_get(found, "isDisabled")) &&
           (!link->sort || (str_in_list(member(item, "__typename"), link->sort->types) &&
                            !json_is_true(json_object_get(item, "isDraft"))));
}

/* GitHub ends a query that takes ten seconds with a 502 or 504. */
static void note_failure(struct github *github, const struct response *response)
{
    bool is_too_slow = response->status == 502 || response->status == 504;
    if (is_too_slow && github->batch_size >= 2 * (size_t)SMALLEST_BATCH) {
        github->batch_size /= 2;
        github->sent = github->done;
        return;
    }
    github->batch_size = 0;
    github->sent = github->links.count;
    if (response->failure == FAILURE_OUT_OF_TIME || response->failure == FAILURE_INTERRUPTED)
        return;
    SCOPED(arena) scratch = {0};
    log_warning("cannot use GitHub's API: %s; fetching its pages one by one",
                response->failure         ? failure_describe(response->failure)
                : response->status == 401 ? "it does not accept the token (401)"
                : response->retry_after > 0
                    ? "the token is over its limit"
                    : arena_format(&scratch, "it answered %d with no data", response->status).data);
}

void github_receive(struct github *github, const struct response *response)
{
    struct fetcher *fetcher = github->fetcher;
    json_t *answer = json_loadb(response->body.data, response->body.size, 0, NULL);
    const json_t *data = response->status == 200 ? json_object_get(answer, "data") : NULL;
    if (!json_is_object(data))
        note_failure(github, response);
    for (size_t i = 0; github->done < github->sent; i++) {
        SCOPED(arena) scratch = {0};
        struct github_link link = github->links.items[github->done++];
        if (!confirms(json_object_get(data, arena_format(&scratch, "l%zu", i).data), &link)) {
            fetcher_add(fetcher, link.request);
            continue;
        }
        /* For outage.c: the API's answer shows that the network works. */
        link.request->queue = github->query.queue;
        link.request->has_reached_host = true;
        fetcher->receiver(fetcher->context, link.request,
                          &(struct response){.status = 200, .is_html = true, .met = NEED_STATUS});
    }
    json_decref(answer);
}
