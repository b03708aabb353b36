/* libcurl, loaded when the first request is due. With the thirty libraries that it brings along, it
 * takes longer to load than a small site takes to check, and an offline run should not pay for
 * that. `configure --enable-linked-curl` links it in the ordinary way instead. */
#ifndef NET_LIBCURL_H
#define NET_LIBCURL_H

#include <curl/curl.h>
#include <stdbool.h>

/* clang-format off */
#define LIBCURL_FUNCTIONS(each) \
    each(global_init) each(global_cleanup) each(slist_append) each(slist_free_all) \
    each(share_init) each(share_setopt) each(share_cleanup) \
    each(easy_init) each(easy_setopt) each(easy_getinfo) each(easy_strerror) each(easy_cleanup) \
    each(multi_init) each(multi_setopt) each(multi_add_handle) each(multi_remove_handle) \
    each(multi_perform) each(multi_poll) each(multi_info_read) each(multi_cleanup)
/* clang-format on */

/* Each member is the function of that name with "curl_" in front. */
struct libcurl {
#define LIBCURL_MEMBER(name) __typeof__(curl_##name) *(name);
    LIBCURL_FUNCTIONS(LIBCURL_MEMBER)
};

/* It logs why it failed. */
bool libcurl_load(struct libcurl *curl);

#endif
