/* Has moved. */
#include "markup/source_links.h"
