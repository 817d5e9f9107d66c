#include "base/progress.h"

#include "base/memory.h"

struct progress *progress;

void progress_set_up(void) {
    progress = reserve_shared(sizeof *progress);
}
