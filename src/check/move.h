#include "check/final_url.h"
