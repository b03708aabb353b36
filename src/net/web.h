/* URLs in, answers out. Each URL is fetched once, however many links and redirects lead to it.
 *
 * Nothing waits for one URL. web_settle() runs tasks, a task asks for URLs with web_get(), and it
 * is run again whenever one of those is answered. For the main thread. */
#ifndef NET_WEB_H
#define NET_WEB_H

#include "base/log.h"
#include "net/resource.h"

struct web;

/* Bounds the requests for URLs that no link names. Each hop of a redirect counts, and an answer
 * that a link or the cache has already given is free. The owner frees the table. */
struct request_limit {
    size_t most;
    struct table asked;
    size_t refusals;
};

typedef ARRAY(const struct request *) request_array;

/* The settings must outlive it. */
struct web *web_new(const struct net_settings *settings, struct net_policy policy,
                    enum parser_mode mode);
void web_free(struct web *web);

/* Does one of a number of jobs as far as the answers so far allow. It must be safe to repeat. */
typedef void web_task(void *context, size_t index);

/* Runs the tasks, and fetches until none of them waits for anything. This is the only place where
 * requests are made. With a NULL `web`, it runs each task once. */
void web_settle(struct web *web, size_t count, web_task *task, void *context,
                struct progress *progress);

/* The next five are for tasks. This one gives false if the answer is still to be fetched. */
bool web_get(struct web *web, const struct url *url, enum need need, struct answer *answer);
/* The same for the end of any redirects. */
bool web_get_end(struct web *web, const struct url *url, enum need need, struct answer *answer);
/* The same for the whole of the file there. */
bool web_get_file(struct web *web, const struct url *url, struct answer *answer);
/* Has a URL that web_get() has left pending fetched as an <img> would be. */
void web_want_image(struct web *web, const struct url *url);
/* Asks for a URL anew if its answer came from the cache. True if so, or if it is pending anyway. */
bool web_distrust(struct web *web, const struct url *url);

/* Puts the calls that follow under a limit, or with NULL under none; gives the one before. Past the
 * limit, an answer is a failure that `was_not_requested`. A task ends under none. */
struct request_limit *web_limit(struct web *web, struct request_limit *limit);
/* The requests that have had a good answer, by URL. The caller frees the array. */
request_array web_list_good(const struct web *web);

/* Whether the user's rules let a URL be requested that no link names. */
bool web_may_follow(const struct web *web, const struct url *url);
/* Whether --accept names a status for a URL. */
bool web_accepts(const struct web *web, const struct url *url, int status);

/* NULL without a cache that can be written. */
struct history *web_history(struct web *web);

/* Whether --max-time has cut any request short. */
bool web_ran_out_of_time(const struct web *web);

/* Offers a URL of the site that the run need not check. If it looks as if the network has failed,
 * a few such URLs are asked for, to see whether it has. Those that the cache knows serve too. */
void web_add_witness(struct web *web, const struct url *url);

/* The one message for a run that could not ask for some links. */
const char *web_describe_trouble(struct web *web);

/* Text from a server, with any --header value that it echoes hidden. */
struct str web_hide_secrets(const struct web *web, struct arena *arena, struct str text);

#endif
