#include "net/libcurl.h"

#include "base/log.h"

#include <dlfcn.h>
#include <string.h>

#ifdef LINKED_CURL

bool libcurl_load(struct libcurl *curl)
{
#define TAKE(name) curl->name = curl_##name;
    LIBCURL_FUNCTIONS(TAKE)
    return true;
}

#else

static bool find(void *library, const char *name, void *member)
{
    void *function = dlsym(library, name);
    memcpy(member, &function, sizeof(function));
    return function != NULL;
}

/* First the copy that the program was built against, then whichever the system finds. */
bool libcurl_load(struct libcurl *curl)
{
    void *library = dlopen(LIBCURL_FOLDER "/" LIBCURL_NAME, RTLD_NOW);
    if (!library)
        library = dlopen(LIBCURL_NAME, RTLD_NOW);
#define FIND(name) &&find(library, "curl_" #name, &curl->name)
    return (library LIBCURL_FUNCTIONS(FIND)) ||
           log_failure("cannot load libcurl, which external links need: %s", dlerror());
}

#endif
