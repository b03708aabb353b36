/* Confirms links to github.com through its GraphQL API, a hundred with one request. GitHub allows
 * few page requests a minute, and a site may have thousands of such links.
 *
 * The API can only say "good". All else is fetched as a page, so its errors and limits cost only
 * time. See docs.github.com, "Rate limits and query limits for the GraphQL API". */
#ifndef NET_GITHUB_H
#define NET_GITHUB_H

#include "net/fetcher.h"

struct github {
    struct fetcher *fetcher;
    struct request query;
    ARRAY(struct github_link) links;
    size_t done, sent;    /* of those; the query that is under way has the ones between */
    size_t batch_size;    /* 0 once the API is given up on */
    size_t without_token; /* the links that a token would have served */
    struct buffer body;
};

/* Takes the token from the environment. The owner frees the body. */
struct github github_new(struct fetcher *fetcher);

/* True if the API will be asked about it. The fetcher's receiver then gets a good response, or else
 * the request is added to the fetcher. */
bool github_offer(struct github *github, struct request *request);
/* Adds a query to the fetcher, if links wait and none is under way. */
void github_send(struct github *github);
/* For the response to `query`. */
void github_receive(struct github *github, const struct response *response);

#endif
