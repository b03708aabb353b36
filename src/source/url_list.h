/* Has moved. */
#include "input/url_list.h"
