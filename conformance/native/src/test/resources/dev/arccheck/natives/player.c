// Plays one program from standard input, with only the driver's first three folders.
#include "base/progress.h"
#include "protocol/channel.h"
#include "protocol/history.h"
#include "runtime/classes.h"
#include "runtime/names.h"
#include "runtime/play.h"

// The built-in adapter for objc4 refers to this.
void arccheck_destroy_thread_keys(void) {}

static const char *no_name(uintptr_t code) {
    (void)code;
    return NULL;
}

int main(int count, char **libraries) {
    progress_set_up();
    channel_open();
    program_set_up();
    history_set_up();
    names_set_up();
    adapter_load(count - 1, libraries + 1);
    classes_define();

    program_read();
    history_reset();
    play_prepare();
    play();
    history_end(COMPLETED, 0, "");
    history_print(no_name, NULL);
    channel_flush();
}
