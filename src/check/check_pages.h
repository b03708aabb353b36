#include "check/outcomes.h"
