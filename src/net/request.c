#include "net/request.h"

const char *failure_describe(enum failure failure)
{
    static const char *const messages[] = {
        [FAILURE_NONE] = "no failure",
        [FAILURE_PRIVATE] = "that is a private address (see --allow-private)",
        [FAILURE_BAD_URL] = "not a URL that can be requested",
        [FAILURE_NO_CONVERTER] =
            "this system cannot convert the host name to ASCII (on Linux, install libidn2)",
        [FAILURE_NO_SUCH_HOST] = "no such host",
        [FAILURE_REFUSED] = "the connection was refused",
        [FAILURE_CERTIFICATE] = "the server's certificate is expired, self-signed or for another "
                                "host (see --cacert and --insecure)",
        [FAILURE_UNKNOWN_ISSUER] =
            "the certificate's issuer is unknown: the server omits its intermediate certificate, "
            "or uses a private authority (see --cacert and --insecure)",
        [FAILURE_NO_ADDRESS] = "no name server gave an answer for the host",
        [FAILURE_UNREACHABLE] = "the host could not be reached",
        [FAILURE_PROXY] = "the proxy could not be reached",
        [FAILURE_PROXY_LOGIN] = "the proxy wants a user and password that it accepts",
        [FAILURE_PROXY_CERTIFICATE] = "the proxy's certificate could not be verified",
        [FAILURE_NO_AUTHORITIES] = "there are no usable certificate authorities (see --cacert)",
        [FAILURE_TUNNEL] = "the proxy did not connect to the host",
        [FAILURE_TIMEOUT] = "the request timed out",
        [FAILURE_CUT_SHORT] = "the answer was cut short",
        [FAILURE_TOO_LARGE] = "the page is larger than the limit of 64 MiB",
        [FAILURE_OTHER] = "the request failed",
        [FAILURE_SILENT_HOST] = "given up on, because the host kept timing out",
        [FAILURE_LIMITING_HOST] = "given up on, because the host asked for fewer requests (see "
                                  "--max-wait and --host-rate)",
        [FAILURE_OUT_OF_TIME] = "not checked before --max-time ran out",
        [FAILURE_INTERRUPTED] = "not checked before the run was interrupted",
    };
    return messages[failure];
}

const char *status_describe(int status)
{
    static const struct {
        int statuses[8];
        const char *words;
    } rows[] = {
        {{401, 403}, ", so it may need a login or turn robots away"},
        {{400, 406, 412, 418, 426, 431, 444, 999}, ", as some sites do to turn robots away"},
        {{451}, ", so it may be withheld only from some countries, or from robots"},
        {{404}, " Not Found"},
        {{410}, " Gone"},
        {{429}, " Too Many Requests"},
    };
    for (size_t row = 0; row < COUNT_OF(rows); row++)
        for (size_t i = 0; i < COUNT_OF(rows->statuses) && rows[row].statuses[i]; i++)
            if (rows[row].statuses[i] == status)
                return rows[row].words;
    return status >= 300 && status < 400 ? " with no place to go" : "";
}

bool failure_is_definite(enum failure failure)
{
    return failure == FAILURE_NO_SUCH_HOST || failure == FAILURE_REFUSED ||
           failure == FAILURE_CERTIFICATE || failure == FAILURE_UNKNOWN_ISSUER;
}

bool failure_is_wholesale(enum failure failure)
{
    return failure == FAILURE_SILENT_HOST || failure == FAILURE_LIMITING_HOST ||
           failure == FAILURE_OUT_OF_TIME || failure == FAILURE_INTERRUPTED;
}
