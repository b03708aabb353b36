/* Has moved. */
#include "trace/page_context.h"
