#include "net/client.h"

#include "base/buffer.h"
#include "base/path.h"
#include "net/proxy.h"

bool client_init(struct client *client, const struct net_settings *settings,
                 const struct net_policy *policy)
{
    const struct libcurl *curl = &client->curl;
    *client = (struct client){.settings = settings, .policy = policy};
    if (!libcurl_load(&client->curl))
        return false;
    client->authorities = authorities_find(&client->arena, settings->cacert);
    if (client->authorities.file)
        client->authorities.file = path_for_library(&client->arena, client->authorities.file);
    curl->global_init(CURL_GLOBAL_DEFAULT);
    client->share = memory_checked(curl->share_init());
    curl->share_setopt(client->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
    curl->share_setopt(client->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
    return true;
}

void client_free(struct client *client)
{
    const struct libcurl *curl = &client->curl;
    curl->share_cleanup(client->share);
    curl->global_cleanup();
    arena_free(&client->arena);
}

bool client_lacks_authorities(const struct client *client, const struct url *url)
{
    return client->authorities.problem &&
           (proxy_has_tls(proxy_for(url)) ||
            (url->scheme == URL_HTTPS &&
             !client->policy->is_insecure(client->policy->context, url)));
}

static struct curl_slist *add_header(const struct libcurl *curl, struct curl_slist *list,
                                     struct str name, struct str value)
{
    struct buffer line = {0};
    buffer_format(&line, "%.*s: %.*s", STR_ARG(name), STR_ARG(value));
    list = memory_checked(curl->slist_append(list, line.data));
    buffer_free(&line);
    return list;
}

struct curl_slist *client_set_headers(const struct client *client, CURL *handle,
                                      const struct url *url)
{
    const struct libcurl *curl = &client->curl;
    const header_array *headers = &client->settings->headers;
    struct curl_slist *list = NULL;
    ARRAY_EACH (header, headers)
        if (header == headers_choose(headers, header->name, url))
            list = add_header(curl, list, header->name, header->value);
    /* libcurl leaves out a header of its own, such as User-Agent, if the list has that name. */
    if (!headers_choose(headers, STR("Accept"), url))
        list =
            add_header(curl, list, STR("Accept"), STR("text/html,application/xhtml+xml,*/*;q=0.8"));
    curl->easy_setopt(handle, CURLOPT_HTTPHEADER, list);
    curl->easy_setopt(handle, CURLOPT_USERAGENT, client->settings->user_agent);
    curl->easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "");
    curl->easy_setopt(handle, CURLOPT_COOKIEFILE, "");
    return list;
}

static void avoid_earlier_trouble(const struct libcurl *curl, CURL *handle,
                                  const struct request *request)
{
    if (request->avoids_http2) {
        curl->easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
        curl->easy_setopt(handle, CURLOPT_FRESH_CONNECT, 1L);
    }
    /* Since 8.16, libcurl remembers a failed look-up, and would ask no name server again. */
    if (request->lookups)
        curl->easy_setopt(handle, CURLOPT_DNS_CACHE_TIMEOUT, 0L);
}

static void set_authorities(const struct libcurl *curl, CURL *handle,
                            const struct authorities *authorities)
{
    curl->easy_setopt(handle, CURLOPT_CAINFO, authorities->file);
    curl->easy_setopt(handle, CURLOPT_CAPATH, authorities->folders);
    curl->easy_setopt(handle, CURLOPT_PROXY_CAINFO, authorities->file);
    curl->easy_setopt(handle, CURLOPT_PROXY_CAPATH, authorities->folders);
#if LIBCURL_VERSION_NUM >= 0x074700
    /* Windows alone asks whether a certificate is revoked. As in a browser, it is no fault if there
     * is nobody to ask, which is usual for a company's own authority. */
    long options =
        CURLSSLOPT_REVOKE_BEST_EFFORT | (authorities->uses_store ? CURLSSLOPT_NATIVE_CA : 0);
    curl->easy_setopt(handle, CURLOPT_SSL_OPTIONS, options);
    curl->easy_setopt(handle, CURLOPT_PROXY_SSL_OPTIONS, options);
#endif
}

void client_set_connection(const struct client *client, CURL *handle, const struct request *request,
                           const char *proxy)
{
    const struct libcurl *curl = &client->curl;
    const struct url *url = &request->url;
#if LIBCURL_VERSION_NUM >= 0x075500
    curl->easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    curl->easy_setopt(handle, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
#if LIBCURL_VERSION_NUM >= 0x075700
    /* Otherwise a time-out or Ctrl-C waits for a name look-up that hangs. */
    curl->easy_setopt(handle, CURLOPT_QUICK_EXIT, 1L);
#endif
    curl->easy_setopt(handle, CURLOPT_PROXY, proxy ? proxy : "");
    curl->easy_setopt(handle, CURLOPT_NOPROXY, "");
    curl->easy_setopt(handle, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl->easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)(client->settings->timeout * 1000) + 1);
    /* Only TLS can bring HTTP/2, and with it a connection that is worth waiting for. */
    curl->easy_setopt(handle, CURLOPT_PIPEWAIT,
                      (long)(url->scheme == URL_HTTPS && !request->attempts));
    set_authorities(curl, handle, &client->authorities);
    if (client->policy->is_insecure(client->policy->context, url)) {
        curl->easy_setopt(handle, CURLOPT_SSL_VERIFYPEER, 0L);
        curl->easy_setopt(handle, CURLOPT_SSL_VERIFYHOST, 0L);
    }
    avoid_earlier_trouble(curl, handle, request);
}
