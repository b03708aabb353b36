#include "fix/plan.h"
