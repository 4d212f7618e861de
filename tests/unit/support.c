#include <stdlib.h>

#include "core/base/memory.h"

void memory_exhausted(void)
{
    abort();
}
