#include "net/libcurl.h"

#include "base/log.h"
#include "platform/platform.h"

#ifdef LINKED_CURL

bool libcurl_load(struct libcurl *curl)
{
#define TAKE(name) curl->name = curl_##name;
    LIBCURL_FUNCTIONS(TAKE)
    return true;
}

#else

/* First the copy that the program was built against, then whichever the system finds. */
bool libcurl_load(struct libcurl *curl)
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
