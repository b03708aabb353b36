#include "suggest/replacements.h"

#include "base/charset.h"
#include "base/file.h"
#include "base/log.h"
#include "base/path.h"
#include "base/percent.h"
#include "input/file_links.h"
#include "suggest/proofs.h"

/* Equal for two spellings of one URL, such as "HTTP://H:80/%28" and "http://h/(". */
static struct str url_key(struct arena *arena, const struct url *url, struct str fragment)
{
    struct str key = percent_decode(arena, url_text(arena, url));
    return fragment.size ? arena_concat(arena, arena_concat(arena, key, STR("#")),
                                        percent_decode(arena, fragment))
                         : key;
}

static bool is_folder_url(struct str text)
{
    return str_ends(text, "/") && str_find_any(text, "?#") == text.size;
}

static const char *add_line(struct replacements *replacements, struct str old, struct str new,
                            size_t line)
{
    struct arena *arena = &replacements->arena;
    struct url from, to;
    /* An old URL may be a mistyped one. It is then matched as it is written. */
    bool from_web = url_parse_web(arena, old, &from), to_web = url_parse_web(arena, new, &to);
    if (!url_list_is_url(old))
        return "OLD is not a whole URL, such as https://example.org/old.html (for the site's own "
               "pages, give their published address and --site-url)";
    if (!url_list_is_url(new) || (!to_web && !str_starts_nocase(new, "mailto:")))
        return "NEW is not a whole http, https or mailto URL";
    if (to_web && to.userinfo.size)
        return "NEW has a user name or password, which would be written into the sources";
    if (str_find_any(new, "<>\"`\\") < new.size)
        return "NEW has one of < > \" ` \\, which would break the markup around it; write it "
               "percent-encoded";
    struct str key = from_web ? url_key(arena, &from, url_anchor(&from)) : old;
    if (str_equal(key, to_web ? url_key(arena, &to, url_anchor(&to)) : new))
        return "OLD and NEW are the same URL";

    bool is_prefix = from_web && to_web && is_folder_url(old) && is_folder_url(new);
    struct table_entry *entry =
        table_enter(is_prefix ? &replacements->prefixes : &replacements->urls, key, NULL);
    const struct replacement *earlier = entry->value;
    if (earlier && !str_equal(earlier->new, new))
        return arena_format(arena, "line %zu gives another NEW for the same OLD", earlier->line)
            .data;
    if (!earlier)
        entry->value = arena_keep(arena, (struct replacement){new, line});
    if (is_prefix && key.size > replacements->longest_prefix)
        replacements->longest_prefix = key.size;
    return NULL;
}

const char *replacements_parse(struct replacements *replacements, struct str bytes, size_t *line)
{
    struct str text =
        arena_copy(&replacements->arena, charset_read_saved(&replacements->arena, bytes));
    for (*line = 1; text.size; ++*line) {
        struct str words[2];
        size_t count;
        const char *problem = url_list_take_line(&text, words, COUNT_OF(words), &count);
        if (!problem && count)
            problem = count == 2 ? add_line(replacements, words[0], words[1], *line)
                                 : "expected two URLs, OLD and NEW, with a space between them";
        if (problem)
            return problem;
    }
    return NULL;
}

bool replacements_load(struct replacements *replacements, const char *path)
{
    if (!path)
        return true;
    struct str bytes;
    int error = file_load(&replacements->arena, path, &bytes);
    if (error)
        return log_failure("--replace %s: %s", path, file_error(error));
    size_t line;
    const char *problem = replacements_parse(replacements, bytes, &line);
    replacements->path = path;
    return !problem || log_failure("%s:%zu: %s", path, line, problem);
}

void replacements_free(struct replacements *replacements)
{
    table_free(&replacements->urls);
    table_free(&replacements->prefixes);
    arena_free(&replacements->arena);
}

/* The line with the longest prefix of a URL. *rest is what follows that prefix. */
static const struct replacement *find_prefix(const struct replacements *replacements,
                                             struct arena *arena, const struct url *url,
                                             struct str *rest)
{
    const struct replacement *best = NULL;
    struct url folder = *url;
    folder.query = STR("");
    /* An encoded byte takes three. */
    for (size_t i = 0; i < url->path.size && i < 3 * replacements->longest_prefix; i++) {
        if (url->path.data[i] != '/')
            continue;
        folder.path = str_head(url->path, i + 1);
        const struct replacement *found =
            table_get(&replacements->prefixes, url_key(arena, &folder, STR("")));
        if (found) {
            best = found;
            *rest = arena_concat(arena, str_skip(url->path, i + 1), url->query);
        }
    }
    return best;
}

static const struct replacement *find_url(const struct replacements *replacements,
                                          struct arena *arena, const struct target *start,
                                          struct str fragment)
{
    struct url url = start->url;
    const struct replacement *found =
        table_get(&replacements->urls, url_key(arena, &url, fragment));
    if (found || start->type != TARGET_FILE || !page_is_index(url.path))
        return found;
    url.path = path_folder(url.path);
    return table_get(&replacements->urls, url_key(arena, &url, fragment));
}

const struct replacement *replacements_find(const struct replacements *replacements,
                                            struct arena *arena, struct str href,
                                            const struct target *start, struct str *new)
{
    if (replacements_are_empty(replacements))
        return NULL;
    bool is_web =
        (start->type == TARGET_WEB || start->type == TARGET_FILE) && url_is_web(&start->url);
    const struct replacement *found = is_web
                                          ? find_url(replacements, arena, start, start->fragment)
                                          : table_get(&replacements->urls, url_tidy(arena, href));
    if (found && (!is_web || start->fragment.size)) {
        *new = found->new;
        return found;
    }
    if (!is_web)
        return NULL;
    struct str rest = STR(""), fragment = start->url.fragment;
    found = find_url(replacements, arena, start, STR(""));
    found = found ? found : find_prefix(replacements, arena, &start->url, &rest);
    if (!found)
        return NULL;
    /* The link keeps its fragment unless the line gives one. */
    *new = arena_concat(arena, found->new, rest);
    if (fragment.size && !str_contains(found->new, "#"))
        *new = arena_concat(arena, arena_concat(arena, *new, STR("#")), fragment);
    return found;
}

/* The new URLs of one line that did not check out for one cause. */
struct failed_line {
    size_t line;
    const char *cause;
    bool is_unchecked;
    struct table urls;
};

static void note_failure(const struct query *query, size_t line, struct str new,
                         const struct proposal *tried)
{
    const struct verdict *verdict = &tried->verdict;
    const char *cause = verdict->state == LINK_SKIPPED  ? skip_names[verdict->skip]
                        : verdict->state == LINK_BROKEN ? kinds[verdict->fault->kind].name
                                                        : "it leads to a broken page";
    struct arena *arena = &query->searcher->arena;
    /* The keys sort by line. */
    struct failed_line *failed = table_obtain(&query->searcher->failed_lines,
                                              arena_format(query->arena, "%020zu %s", line, cause),
                                              arena, struct failed_line);
    if (!failed->line)
        *failed = (struct failed_line){line, cause, proposal_is_found(tried), {.arena = arena}};
    table_add(&failed->urls, new, arena);
}

struct proposal *replacements_propose(const struct replacements *replacements,
                                      const struct query *query)
{
    const struct url *old = &query->start.url;
    struct str new;
    const struct replacement *replacement =
        replacements_find(replacements, query->arena, query->href, &query->start, &new);
    if (!replacement)
        return NULL;
    struct proposal *tried = search_try(query, NULL, new);
    /* A relative link stays relative where it can. */
    if (old->absolute || !url_is_web(old) || !url_is_web(&tried->target.url))
        tried->href = new;
    tried->grounds = GROUNDS_REPLACE_LINE;
    /* The user's word stands for an anchor that cannot be checked. */
    if (search_checks_out(&tried->verdict)) {
        tried->state = PROPOSAL_FOUND;
        if (proposal_is_open(proofs_judge(query, tried)))
            tried->state = PROPOSAL_FAILED;
    }
    if (!tried->proof && tried->state != PROPOSAL_PENDING)
        note_failure(query, replacement->line, new, tried);
    return search_explain(tried, GROUNDS_REPLACE_LINE,
                          arena_format(query->arena, "line %zu of --replace%s", replacement->line,
                                       tried->proof ? "" : ", which could not be checked"));
}

void replacements_warn(const struct replacements *replacements, struct searcher *searcher)
{
    table_sort(&searcher->failed_lines);
    TABLE_EACH (entry, &searcher->failed_lines) {
        struct failed_line *failed = entry->value;
        size_t more = table_count(&failed->urls) - 1;
        table_sort(&failed->urls);
        log_warning("%s:%zu: %.*s %s (%s), so it is no certain fix%s", replacements->path,
                    failed->line, STR_ARG(failed->urls.entries.items[0].key),
                    failed->is_unchecked ? "cannot be checked" : "does not check out",
                    failed->cause,
                    more ? arena_format(&searcher->arena, "; likewise %zu more", more).data : "");
    }
}
