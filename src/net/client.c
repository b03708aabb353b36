#include "net/client.h"

#include "base/log.h"
#include "base/path.h"
#include "net/address.h"
#include "net/hosts.h"
#include "net/proxy.h"
#include "platform/platform.h"
#include "platform/sockets.h"

#include <time.h>

enum {
    BODY_LIMIT = 64 * 1024 * 1024, /* after decompression */
    ALL_BODIES_LIMIT = 8 * BODY_LIMIT,
    /* Dropping a body loses an HTTP/1.1 connection, so small ones are read though not needed. */
    SMALL_PAGE = 512 * 1024,
    SMALL_FILE = 64 * 1024,
    /* OpenSSL's X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY and _TO_VERIFY_LEAF_SIGNATURE. */
    ISSUER_NOT_FOUND = 20,
    LEAF_NOT_VERIFIED = 21,
    PROXY_WANTS_LOGIN = 407,
    /* CURLMOPT_QUICK_EXIT, without which libcurl waits from 8.20 for a name look-up that hangs. The
     * libcurl that is loaded may be newer than its headers were. */
    MULTI_QUICK_EXIT = 21,
};

#ifdef LINKED_CURL

static bool libcurl_load(struct libcurl *curl)
{
#define TAKE(name) curl->name = curl_##name;
    LIBCURL_FUNCTIONS(TAKE)
    return true;
}

#else

/* First the copy that the program was built against, then whichever the system finds. */
static bool libcurl_load(struct libcurl *curl)
{
    const char *problem;
    void *library = platform_load_library(LIBCURL_FOLDER "/" LIBCURL_NAME, &problem);
    if (!library)
        library = platform_load_library(LIBCURL_NAME, &problem);
#define FIND(name) &&platform_find_function(library, "curl_" #name, &curl->name)
    return (library LIBCURL_FUNCTIONS(FIND)) ||
           log_failure("cannot load libcurl, which external links need: %s",
                       problem ? problem : "it is too old");
}

#endif

/* Some hosts, such as Read the Docs, ask robots to name a contact. A private address is no use to
 * them. */
static const char *default_user_agent(struct arena *arena, const struct url *site)
{
#define USER_AGENT "anchorwatch/" PACKAGE_VERSION " (link checker"
    if (!site || !url_is_web(site) || address_host_is_private(site->host))
        return USER_AGENT ")";
    struct url contact = {site->scheme, site->port, .host = site->host, .path = site->path};
    idn_convert(arena, &contact.host);
    return arena_format(arena, USER_AGENT "; +%s)", url_text(arena, &contact).data).data;
}

bool client_start(struct client *client, struct arena *arena)
{
    const struct libcurl *curl = &client->curl;
    if (!libcurl_load(&client->curl))
        return false;
    client->user_agent = client->settings->user_agent;
    if (!client->user_agent)
        client->user_agent = default_user_agent(arena, client->settings->site_url);
    client->authorities = authorities_find(arena, client->settings->cacert);
    if (client->authorities.file)
        client->authorities.file = path_for_library(arena, client->authorities.file);
    curl->global_init(CURL_GLOBAL_DEFAULT);
    client->multi = memory_checked(curl->multi_init());
    curl->multi_setopt(client->multi, (CURLMoption)MULTI_QUICK_EXIT, 1L);
    /* From 8.17, a libcurl that is given no folder of authorities takes its built-in one. */
    const curl_version_info_data *version = curl->version_info(CURLVERSION_NOW);
    client->gives_folders = version->version_num >= 0x081100;
#if LIBCURL_VERSION_NUM >= 0x074600
    client->gives_folders = client->gives_folders && version->capath;
#endif
    client->share = memory_checked(curl->share_init());
    curl->share_setopt(client->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
    curl->share_setopt(client->share, CURLSHOPT_SHARE, CURL_LOCK_DATA_SSL_SESSION);
    return true;
}

void client_free(struct client *client)
{
    if (!client->multi)
        return;
    client->curl.multi_cleanup(client->multi);
    client->curl.share_cleanup(client->share);
    client->curl.global_cleanup();
}

bool client_lacks_authorities(const struct client *client, const struct url *url)
{
    return client->authorities.problem &&
           (proxy_has_tls(proxy_for(url)) ||
            (url->scheme == URL_HTTPS &&
             !client->policy->is_insecure(client->policy->context, url)));
}

/* libcurl's options and answers are of many types, so these two cannot be functions. */
#define SET(transfer, option, value)                                                               \
    (transfer)->client->curl.easy_setopt((transfer)->handle, option, value)
#define GET(transfer, what, result)                                                                \
    (transfer)->client->curl.easy_getinfo((transfer)->handle, what, result)

static void add_header(struct transfer *transfer, struct str name, struct str value)
{
    struct str line = arena_format(&transfer->arena, "%.*s: %.*s", STR_ARG(name), STR_ARG(value));
    transfer->headers =
        memory_checked(transfer->client->curl.slist_append(transfer->headers, line.data));
}

static void set_headers(struct transfer *transfer)
{
    const struct request *request = transfer->request;
    const header_array *headers = &transfer->client->settings->headers;
    if (request->post.size) {
        add_header(transfer, STR("Authorization"),
                   arena_concat(&transfer->arena, STR("Bearer "), request->token));
        add_header(transfer, STR("Content-Type"), STR("application/json"));
        SET(transfer, CURLOPT_POSTFIELDSIZE, (long)request->post.size);
        SET(transfer, CURLOPT_POSTFIELDS, request->post.data);
    } else {
        ARRAY_EACH (header, headers)
            if (header == headers_choose(headers, header->name, &request->url))
                add_header(transfer, header->name, header->value);
        /* libcurl leaves out a header of its own, such as User-Agent, if the list has that name. */
        if (!headers_choose(headers, STR("Accept"), &request->url))
            add_header(transfer, STR("Accept"),
                       request->wants_image ? STR("image/*,*/*;q=0.8")
                                            : STR("text/html,application/xhtml+xml,*/*;q=0.8"));
    }
    SET(transfer, CURLOPT_HTTPHEADER, transfer->headers);
    SET(transfer, CURLOPT_USERAGENT, transfer->client->user_agent);
    SET(transfer, CURLOPT_ACCEPT_ENCODING, "");
    SET(transfer, CURLOPT_COOKIEFILE, "");
}

/* With folders, libcurl reads the whole file again for each connection. So they are left out until
 * a certificate needs them. */
static void set_authorities(struct transfer *transfer, const struct authorities *authorities)
{
    transfer->has_folders = transfer->client->gives_folders || transfer->request->tries_folders;
    const char *folders = !transfer->has_folders ? NULL
                          : authorities->folders ? authorities->folders
                                                 : "/dev/null";
    SET(transfer, CURLOPT_CAINFO, authorities->file);
    SET(transfer, CURLOPT_CAPATH, folders);
    SET(transfer, CURLOPT_PROXY_CAINFO, authorities->file);
    SET(transfer, CURLOPT_PROXY_CAPATH, folders);
#if LIBCURL_VERSION_NUM >= 0x074700
    /* Windows alone asks whether a certificate is revoked. As in a browser, it is no fault if there
     * is nobody to ask, which is usual for a company's own authority. */
    long options =
        CURLSSLOPT_REVOKE_BEST_EFFORT | (authorities->uses_store ? CURLSSLOPT_NATIVE_CA : 0);
    SET(transfer, CURLOPT_SSL_OPTIONS, options);
    SET(transfer, CURLOPT_PROXY_SSL_OPTIONS, options);
#endif
}

static void set_connection(struct transfer *transfer, const struct request *request)
{
    const struct client *client = transfer->client;
    const struct url *url = &request->url;
#if LIBCURL_VERSION_NUM >= 0x075500
    SET(transfer, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    SET(transfer, CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTP | CURLPROTO_HTTPS));
#endif
#if LIBCURL_VERSION_NUM >= 0x075700
    /* Otherwise a time-out or Ctrl-C waits for a name look-up that hangs. */
    SET(transfer, CURLOPT_QUICK_EXIT, 1L);
#endif
    SET(transfer, CURLOPT_PROXY, transfer->proxy ? transfer->proxy : "");
    SET(transfer, CURLOPT_NOPROXY, "");
    SET(transfer, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    SET(transfer, CURLOPT_TIMEOUT_MS, (long)(client->settings->timeout * 1000) + 1);
    /* Only TLS can bring HTTP/2, and with it a connection that is worth waiting for. */
    SET(transfer, CURLOPT_PIPEWAIT, (long)(url->scheme == URL_HTTPS && !request->attempts));
    set_authorities(transfer, &client->authorities);
    /* --insecure is for links. A token goes only to a host that proves its name. */
    if (!request->token.size && client->policy->is_insecure(client->policy->context, url)) {
        SET(transfer, CURLOPT_SSL_VERIFYPEER, 0L);
        SET(transfer, CURLOPT_SSL_VERIFYHOST, 0L);
    }
    if (request->avoids_http2) {
        SET(transfer, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
        SET(transfer, CURLOPT_FRESH_CONNECT, 1L);
    }
    /* Since 8.16, libcurl remembers a failed look-up, and would ask no name server again. */
    if (request->lookups)
        SET(transfer, CURLOPT_DNS_CACHE_TIMEOUT, 0L);
}

/* The address is judged here, after the look-up and just before connecting, so that no name and no
 * second look-up can slip past. */
static curl_socket_t on_open_socket(void *context, curlsocktype purpose,
                                    struct curl_sockaddr *address)
{
    (void)purpose;
    struct transfer *transfer = context;
    if (!transfer->client->settings->allow_private && !transfer->proxy &&
        address_is_private(&address->addr)) {
        transfer->address_refused = true;
        return CURL_SOCKET_BAD;
    }
    transfer->socket_opened = true;
    return socket(address->family, address->socktype, address->protocol);
}

static size_t on_header(char *data, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    struct response *response = &transfer->response;
    struct str value = {data, size * count};
    if (str_starts(value, "HTTP/")) {
        /* An interim answer, such as 103, may have come first. */
        *response = (struct response){0};
        arena_reset(&transfer->arena);
        transfer->quota_reset = 0;
        transfer->has_length = !str_starts(value, "HTTP/1");
        return size * count;
    }
    struct str name = str_take_until(&value, ':');
    value = str_trim(value);
    if (str_is_nocase(name, "location") && !response->location.size)
        response->location = arena_copy(&transfer->arena, value);
    if (str_is_nocase(name, "refresh") && !response->refresh.size)
        response->refresh = arena_copy(&transfer->arena, value);
    if (str_is_nocase(name, "x-ratelimit-reset") &&
        !str_to_number(value, UINT32_MAX, &transfer->quota_reset))
        transfer->quota_reset = 0;
    response->is_out_of_quota |= str_is_nocase(name, "x-ratelimit-remaining") && str_is(value, "0");
    transfer->has_length |= str_in_list(name, "content-length transfer-encoding");
    transfer->is_compressed |= str_is_nocase(name, "content-encoding");
    response->sets_cookie |= str_is_nocase(name, "set-cookie");
    response->is_challenge |=
        str_in_list(value, "challenge captcha") && hosts_see_wall(WALL_IN_HEADER_NAME, name);
    if (!response->host)
        response->host = hosts_find_by_header(name);
    return size * count;
}

static long number_of(const struct transfer *transfer, CURLINFO what)
{
    long number = 0;
    GET(transfer, what, &number);
    return number;
}

/* The same for what libcurl names with a _T. */
static curl_off_t large_number_of(const struct transfer *transfer, CURLINFO what)
{
    curl_off_t number = 0;
    GET(transfer, what, &number);
    return number;
}

/* Without a Content-Type, a browser goes by how the body starts. */
static bool may_be_html(struct str start)
{
    str_take_prefix(&start, "\xEF\xBB\xBF");
    start = str_trim_start(start);
    return !start.size || start.data[0] == '<';
}

static void read_head(struct transfer *transfer, struct str body_start)
{
    struct response *response = &transfer->response;
    long status = number_of(transfer, CURLINFO_RESPONSE_CODE);
    const char *type = NULL;
    GET(transfer, CURLINFO_CONTENT_TYPE, &type);
    response->status = status >= 200 ? (int)status : 0;
    response->content_type = str_from(type);
    response->is_html =
        !type ? may_be_html(body_start)
              : str_starts_nocase(response->content_type, "text/html") ||
                    str_starts_nocase(response->content_type, "application/xhtml+xml");
    /* A browser knows an image by its bytes, whatever type it is said to have. */
    response->is_html &=
        !transfer->request->wants_image || (body_start.size && may_be_html(body_start));
}

static bool body_is_needed(const struct transfer *transfer)
{
    enum need need = transfer->request->need;
    return status_is_success(transfer->response.status) &&
           (need == NEED_BODY || (need == NEED_IDS && transfer->response.is_html));
}

static size_t on_body(char *data, size_t size, size_t count, void *context)
{
    struct transfer *transfer = context;
    struct response *response = &transfer->response;
    struct str piece = {data, size * count};
    if (!transfer->body.size)
        read_head(transfer, piece);
    size_t total = transfer->body.size + piece.size;
    if (!body_is_needed(transfer)) {
        curl_off_t length = large_number_of(transfer, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T);
        transfer->dropped =
            response->is_html ? total > SMALL_PAGE : total > SMALL_FILE || length > SMALL_FILE;
        response->met = transfer->request->need;
    } else if (total > BODY_LIMIT) {
        response->failure = FAILURE_TOO_LARGE;
    } else if (transfer->client->buffered > ALL_BODIES_LIMIT && total > SMALL_PAGE) {
        response->failure = FAILURE_CUT_SHORT;
    }
    if (transfer->dropped || response->failure)
        return 0;
    buffer_add(&transfer->body, piece);
    transfer->client->buffered += piece.size;
    return piece.size;
}

struct transfer *transfer_start(struct client *client, struct request *request)
{
    struct transfer *transfer = memory_zeroed(1, sizeof(*transfer));
    *transfer = (struct transfer){.client = client,
                                  .request = request,
                                  .handle = memory_checked(client->curl.easy_init()),
                                  .proxy = proxy_for(&request->url)};
    struct url url = request->url;
    transfer->name_failure = idn_convert(&transfer->arena, &url.host);
    /* With no URL, the transfer fails with CURLE_URL_MALFORMAT. */
    SET(transfer, CURLOPT_URL, url.host.size ? url_text(&transfer->arena, &url).data : NULL);
    SET(transfer, CURLOPT_PRIVATE, transfer);
    SET(transfer, CURLOPT_SHARE, client->share);
    SET(transfer, CURLOPT_NOSIGNAL, 1L);
    SET(transfer, CURLOPT_HEADERFUNCTION, on_header);
    SET(transfer, CURLOPT_HEADERDATA, transfer);
    SET(transfer, CURLOPT_WRITEFUNCTION, on_body);
    SET(transfer, CURLOPT_WRITEDATA, transfer);
    SET(transfer, CURLOPT_OPENSOCKETFUNCTION, on_open_socket);
    SET(transfer, CURLOPT_OPENSOCKETDATA, transfer);
    set_headers(transfer);
    set_connection(transfer, request);
    if (client->curl.multi_add_handle(client->multi, transfer->handle) != CURLM_OK)
        memory_exhausted();
    return transfer;
}

static enum failure failure_of(const struct transfer *transfer, CURLcode result)
{
    long tunnel_status = number_of(transfer, CURLINFO_HTTP_CONNECTCODE);
    if (tunnel_status >= 300)
        return tunnel_status == PROXY_WANTS_LOGIN ? FAILURE_PROXY_LOGIN : FAILURE_TUNNEL;
    switch (result) {
#if LIBCURL_VERSION_NUM >= 0x074900
    case CURLE_PROXY:
        return FAILURE_TUNNEL;
#endif
    case CURLE_SSL_CACERT_BADFILE:
        return FAILURE_NO_AUTHORITIES;
    case CURLE_URL_MALFORMAT:
        return transfer->name_failure ? transfer->name_failure : FAILURE_BAD_URL;
    case CURLE_COULDNT_RESOLVE_PROXY:
        return FAILURE_PROXY;
    case CURLE_COULDNT_RESOLVE_HOST:
        return transfer->proxy ? FAILURE_TUNNEL : FAILURE_NO_ADDRESS;
    case CURLE_COULDNT_CONNECT:
        if (transfer->proxy)
            return FAILURE_PROXY;
        if (transfer->address_refused && !transfer->socket_opened)
            return FAILURE_PRIVATE;
        return number_of(transfer, CURLINFO_OS_ERRNO) == SOCKET_REFUSED ? FAILURE_REFUSED
                                                                        : FAILURE_UNREACHABLE;
    case CURLE_OPERATION_TIMEDOUT:
        return FAILURE_TIMEOUT;
    case CURLE_PEER_FAILED_VERIFICATION: {
        if (proxy_has_tls(transfer->proxy) && !tunnel_status)
            return FAILURE_PROXY_CERTIFICATE;
        long reason = number_of(transfer, CURLINFO_SSL_VERIFYRESULT);
        return reason == ISSUER_NOT_FOUND || reason == LEAF_NOT_VERIFIED ? FAILURE_UNKNOWN_ISSUER
                                                                         : FAILURE_CERTIFICATE;
    }
    default:
        return transfer->response.status ? FAILURE_CUT_SHORT : FAILURE_OTHER;
    }
}

/* Whether the host itself took part, and not only a proxy or firewall on the way. A reused
 * connection has no connect time, but its first transfer has already counted. */
static bool has_reached_host(const struct transfer *transfer)
{
    const struct response *response = &transfer->response;
    bool has_tls = transfer->request->url.scheme == URL_HTTPS;
    int status = response->status;
    /* With these, a proxy refuses or fails in the host's place. */
    if (transfer->proxy && !has_tls)
        return status && status != 403 && status != PROXY_WANTS_LOGIN &&
               (status < 502 || status > 504);
    if (status || response->failure == FAILURE_CERTIFICATE ||
        response->failure == FAILURE_UNKNOWN_ISSUER)
        return true;
    if (proxy_has_tls(transfer->proxy))
        return status_is_success((int)number_of(transfer, CURLINFO_HTTP_CONNECTCODE));
    return large_number_of(transfer,
                           has_tls ? CURLINFO_APPCONNECT_TIME_T : CURLINFO_CONNECT_TIME_T) > 0;
}

/* The seconds that the host asks for, or 0. GitHub names the Unix time at which the quota is
 * renewed, and some others the seconds until then. */
static double wait_of(const struct transfer *transfer)
{
    const double least_unix_time = 1e9;
    curl_off_t retry_after = large_number_of(transfer, CURLINFO_RETRY_AFTER);
    if (retry_after > 0)
        return (double)retry_after;
    double wait = transfer->response.is_out_of_quota ? (double)transfer->quota_reset : 0;
    wait -= wait >= least_unix_time ? (double)time(NULL) : 0;
    return wait > 0 ? wait : 0;
}

void transfer_conclude(struct transfer *transfer, CURLcode result)
{
    struct response *response = &transfer->response;
    if (!transfer->dropped)
        read_head(transfer, buffer_str(&transfer->body));
    /* If the body is not needed, an error while reading it does not overrule the status. */
    bool status_decides = response->status && !body_is_needed(transfer) &&
                          !(status_is_success(response->status) && response->is_html);
    if (result == CURLE_OK) {
        response->met = NEED_BODY;
    } else if (status_decides) {
        response->met = transfer->request->need;
    } else if (!transfer->dropped && !response->failure) {
        response->failure = failure_of(transfer, result);
        response->detail = transfer->client->curl.easy_strerror(result);
        response->blames_authorities = result == CURLE_PEER_FAILED_VERIFICATION &&
                                       transfer->client->authorities.folders &&
                                       !transfer->has_folders;
        response->blames_http2 =
            result == CURLE_HTTP2 || result == CURLE_HTTP2_STREAM ||
            (result != CURLE_OPERATION_TIMEDOUT &&
             number_of(transfer, CURLINFO_HTTP_VERSION) == CURL_HTTP_VERSION_2_0);
    }
    if (response->status == PROXY_WANTS_LOGIN && transfer->proxy &&
        transfer->request->url.scheme == URL_HTTP)
        response->failure = FAILURE_PROXY_LOGIN;
    transfer->client->gives_folders |= transfer->request->tries_folders && response->status;
    transfer->request->has_reached_host |= has_reached_host(transfer);
    response->retry_after = wait_of(transfer);
    response->body = buffer_str(&transfer->body);
    response->end_is_unmarked = !transfer->has_length || transfer->is_compressed;
    response->is_challenge |= response->is_html && hosts_see_wall(WALL_IN_PAGE, response->body);
    /* Some sites keep real files in that folder, and a link to one may be redirected too. */
    response->is_challenge |= hosts_see_wall(WALL_IN_LOCATION, response->location) &&
                              !hosts_see_wall(WALL_IN_LOCATION, transfer->request->url.path);
    const struct net_policy *policy = transfer->client->policy;
    response->is_accepted =
        response->status && !response->failure &&
        (!status_is_success(response->status) || response->is_challenge) &&
        policy->accepts(policy->context, &transfer->request->url, response->status);
}

void transfer_free(struct transfer *transfer)
{
    const struct libcurl *curl = &transfer->client->curl;
    transfer->client->buffered -= transfer->body.size;
    curl->multi_remove_handle(transfer->client->multi, transfer->handle);
    curl->easy_cleanup(transfer->handle);
    curl->slist_free_all(transfer->headers);
    buffer_free(&transfer->body);
    arena_free(&transfer->arena);
    free(transfer);
}
