/* Finds the certificate authorities to trust. The paths compiled into libcurl are of no use, since
 * the one in a wheel runs on other machines than it was built on. The first of these counts:
 *
 * 1. --cacert: a file, and nothing else.
 * 2. REQUESTS_CA_BUNDLE or CURL_CA_BUNDLE: a file or folder, and nothing else, as in Requests.
 * 3. SSL_CERT_FILE and SSL_CERT_DIR, in place of the system's file and folder, as in OpenSSL.
 * 4. The system's own: its file and folder, or Windows' certificate store. macOS's Keychain counts
 *    too if libcurl can ask it, which conda-forge's cannot. */
#ifndef NET_AUTHORITIES_H
#define NET_AUTHORITIES_H

#include "base/arena.h"

/* With OpenSSL, libcurl falls back on its own path for a file that is not given. So there is one,
 * unless there is a problem. Windows has no use for folders. */
struct authorities {
    const char *file;
    const char *folders; /* with colons between them; or NULL */
    bool uses_store;     /* the system's */
    const char *problem; /* why no certificate can be verified, or NULL */
};

/* `cacert` may be NULL. */
struct authorities authorities_find(struct arena *arena, const char *cacert);

#endif
