#include "runtime/callbacks.h"

#include "base/accesses.h"
#include "base/listeners.h"
#include "base/progress.h"
#include "protocol/history.h"
#include "runtime/classes.h"
#include "runtime/names.h"
#include "runtime/services.h"

#include <string.h>
#include <unistd.h>

static void (*run_hook)(struct block);

static void on_warning(enum arccheck_warning warning) {
    static const char *const words[] = {[ARCCHECK_OVERRELEASE] = "overrelease",
                                        [ARCCHECK_WEAK_ERROR] = "weakError",
                                        [ARCCHECK_WEAK_NOT_REGISTERED] = "weakNotRegistered"};
    if (warning > ARCCHECK_NO_WARNING && warning < COUNT_OF(words))
        history_add("warned %s", words[warning]);
}

void callbacks_read_warnings(void) {
    static off_t position;
    char text[1024];
    for (ssize_t length; progress->has_used_kernel && adapter.warning_in_line &&
                         (length = pread(STDERR_FILENO, text, sizeof text - 1, position)) > 0;) {
        text[length] = '\0';
        size_t line = strcspn(text, "\n");
        position += (off_t)(line + (text[line] == '\n' || line == 0));
        text[line] = '\0';
        on_warning(adapter.warning_in_line(text));
    }
}

static void run_callback(struct object *object, enum callback callback, const char *suffix) {
    services.in_callback((uint32_t)(object - objects), callback);
    struct block *hook = &object->hook[callback], body = *hook;
    accesses_note(WRITE, hook, sizeof *hook);
    *hook = (struct block){0};
    run_hook(body);
    history_add("leave o%u%s", (unsigned)(object - objects), suffix);
}

static void on_dealloc(id self) {
    if (names_discard(self))
        return;
    struct object *object = names_find(self);
    progress->pulse++;
    callbacks_read_warnings();
    history_add("enter %s", names_spell(self));
    listeners.moment(MOMENT_DEALLOC, self, 0);
    accesses_note(WRITE, &object->dead, sizeof object->dead);
    if (object->dead || object == objects)
        end_run(CRASHED, 0, object->dead ? "dealloc ran twice" : "dealloc ran on what is no object");
    object->dead = true;

    run_callback(object, DEALLOC, "");
}

static void on_initialize(void *class) {
    uint32_t name = classes_instance(class);
    if (name == 0)
        return;
    callbacks_read_warnings();
    history_add("enter o%u initialize", name);
    run_callback(&objects[name], INITIALIZE, " initialize");
}

static void on_message(enum arccheck_message message, id self) {
    static const char *const words[] = {
        [ARCCHECK_SENT_COPY] = "copy",
        [ARCCHECK_SENT_DESTRUCT] = "destruct",
        [ARCCHECK_SENT_DESTRUCT_SUBCLASS] = "destructSubclass",
        [ARCCHECK_SENT_RETAIN] = "retain",
        [ARCCHECK_SENT_RELEASE] = "release",
        [ARCCHECK_SENT_AUTORELEASE] = "autorelease",
        [ARCCHECK_SENT_ALLOWS_WEAK_REFERENCE] = "allowsWeakReference",
        [ARCCHECK_SENT_RETAIN_WEAK_REFERENCE] = "retainWeakReference",
    };
    if (message >= COUNT_OF(words))
        fail("the adapter gave arccheck_sent a message that does not exist");
    progress->pulse++;
    // Looking for warnings takes a system call, and none comes between the messages of a bulk step.
    if (!history_repeat_message(words[message], self)) {
        callbacks_read_warnings();
        history_message(words[message], self, names_spell(self));
    }
    struct object *object = names_find(self);
    if (message == ARCCHECK_SENT_DESTRUCT && object->hook[DESTRUCT].begin) {
        history_add("enter %s destruct", names_spell(self));
        run_callback(object, DESTRUCT, " destruct");
    }
}

// The name goes with it. What the runner did to a block on the stack took no reference.
static void on_moved(id from, id to) {
    if (services.current_thread() != 0 && names_add_rival(from, to))
        return;
    struct object *object = names_find(from);
    if (adapter.objc4)
        history_add("placed %s", names_spell_address(to));
    history_add("sent moveToHeap %s", names_spell(from));
    if (object != objects)
        names_bind((uint32_t)(object - objects), to);
    if (object->made_by == OP_stackBlock)
        object->held = 0;
}

void callbacks_begin(void (*new_run_hook)(struct block)) {
    static const struct observer reporter = {on_dealloc, on_initialize, on_message, on_warning, on_moved};
    observer = &reporter;
    run_hook = new_run_hook;
}
