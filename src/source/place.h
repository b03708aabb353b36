/* Has moved. */
#include "trace/place.h"
