/* Has moved. */
#include "input/links_from.h"
