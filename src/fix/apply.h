#include "fix/edits.h"
