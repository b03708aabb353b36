/* Has moved. */
#include "trace/lines.h"
