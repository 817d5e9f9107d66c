#include "protocol/program.h"

#include "base/memory.h"
#include "protocol/channel.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_NESTING = 32 };

#define AS_FOOTPRINT(name, ...) {#name, __VA_ARGS__},
const struct footprint footprints[] = {OPERATIONS(AS_FOOTPRINT)};

static const struct {
    const char *word;
    uint32_t value;
} fixed_words[] = {
    {"nil", 0},
    {"null", 0},
    {"destructor", ARCCHECK_DESTRUCTOR},
    {"ivars", ARCCHECK_IVARS},
    {"subclass", ARCCHECK_SUBCLASS},
    {"raw", ARCCHECK_RAW},
    {"custom", ARCCHECK_CUSTOM},
    {"customRetain", ARCCHECK_CUSTOM_RETAIN},
    {"customRelease", ARCCHECK_CUSTOM_RELEASE},
    {"customAutorelease", ARCCHECK_CUSTOM_AUTORELEASE},
    {"refusesWeak", ARCCHECK_REFUSES_WEAK},
    {"refusesLoad", ARCCHECK_REFUSES_LOAD},
    {"forbidsAssociations", ARCCHECK_FORBIDS_ASSOCIATIONS},
    {"uninitialized", ARCCHECK_UNINITIALIZED},
    {"strong", ARCCHECK_STRONG_IVAR},
    {"weak", ARCCHECK_WEAK_IVAR},
    {"unretained", ARCCHECK_UNRETAINED_IVAR},
    {"assign", ARCCHECK_ASSIGN},
    {"retainNonatomic", ARCCHECK_RETAIN_NONATOMIC},
    {"copyNonatomic", ARCCHECK_COPY_NONATOMIC},
    {"retain", ARCCHECK_RETAIN},
    {"copy", ARCCHECK_COPY},
};

const struct program *program;

static struct program *parsed;
static struct step *steps;
static char *schedule, *focus;

void program_set_up(void) {
    program = parsed = reserve_shared(sizeof *parsed);
    steps = reserve_shared(MAX_STEPS * sizeof *steps);
    schedule = reserve_shared(LONGEST_LINE);
    focus = reserve_shared(LONGEST_LINE);
}

static char *next_word(char **rest) {
    char *word = strsep(rest, " ");
    if (!word)
        fail("a line of the program ends too soon");
    return word;
}

static uint32_t number(const char *digits) {
    return (uint32_t)strtoul(digits, NULL, 10);
}

static enum operation operation(const char *word) {
    for (size_t i = 0; i < COUNT_OF(footprints); i++)
        if (word[0] == footprints[i].name[0] && strcmp(word, footprints[i].name) == 0)
            return (enum operation)i;
    fail("unknown operation: %s", word);
}

static uint32_t operand(const char *word) {
    if (word[0] && isdigit((unsigned char)word[1])) {
        uint32_t name = number(word + 1);
        if (name >= parsed->names)
            parsed->names = name + 1;
        return name;
    }
    for (size_t i = 0; i < COUNT_OF(fixed_words); i++)
        if (strcmp(word, fixed_words[i].word) == 0)
            return fixed_words[i].value;
    fail("unknown word: %s", word);
}

const char *program_trait_word(unsigned trait) {
    // The traits come before any other word that has such a value.
    size_t i = 0;
    while (fixed_words[i].value != trait)
        i++;
    return fixed_words[i].word;
}

static struct step call(const char *step_number, char *rest) {
    struct step step = {.number = number(step_number), .operation = operation(next_word(&rest)), .times = 1};
    for (size_t i = 0; rest; i++) {
        const char *word = next_word(&rest);
        if (word[0] == 'x')
            step.times = number(word + 1);
        else if (isdigit((unsigned char)word[0]))
            step.count = strtoull(word, NULL, 10);
        else if (i >= strcspn(footprints[step.operation].operands, "t"))
            step.traits |= operand(word);
        else if (i < COUNT_OF(step.operand))
            step.operand[i] = operand(word);
    }
    parsed->calls += step.times;
    return step;
}

static void pair(struct step *returning, struct step *accepting) {
    if (footprints[returning->operation].marks & HANDS_OFF && footprints[accepting->operation].marks & ACCEPTS &&
        returning->operand[0] == accepting->operand[0])
        returning->is_paired = accepting->is_paired = true;
}

static struct block *section(const char *word) {
    if (strcmp(word, "thread") == 0 && parsed->threads < MAX_THREADS)
        return &parsed->thread[++parsed->threads];
    if (strcmp(word, "after") == 0)
        return &parsed->after;
    if (strcmp(word, "cleanUp") == 0)
        return &parsed->clean_up;
    fail("unexpected line: %s", word);
}

void program_read(void) {
    *parsed = (struct program){.before = {steps, steps}, .schedule = "", .names = 1};
    struct block *block = &parsed->before;
    struct step *next = steps, *open_hooks[MAX_NESTING];
    int depth = 0;
    bool follows_call = false;

    for (;; block->end = next) {
        char *rest = channel_read_line();
        const char *word = next_word(&rest);
        if (next == steps + MAX_STEPS)
            fail("the program has too many steps");

        bool followed_call = follows_call;
        if ((follows_call = isdigit((unsigned char)word[0]))) {
            *next = call(word, rest);
            if (followed_call)
                pair(next - 1, next);
            next++;
        } else if (strncmp(word, "on", 2) == 0 && depth < MAX_NESTING) {
            enum callback callback = strcmp(word, "onDealloc") == 0    ? DEALLOC
                                     : strcmp(word, "onDestruct") == 0 ? DESTRUCT
                                                                       : INITIALIZE;
            open_hooks[depth++] = next;
            *next++ = (struct step){.is_hook = true, .operand = {operand(next_word(&rest)), 0, callback}};
        } else if (strcmp(word, "}") == 0 && depth > 0) {
            struct step *hook = open_hooks[--depth];
            hook->operand[1] = (uint32_t)(next - hook - 1);
        } else if (strcmp(word, "preemptions") == 0) {
            parsed->preemptions = (int)number(next_word(&rest));
        } else if (strcmp(word, "samples") == 0) {
            parsed->is_sampled = true;
            parsed->samples = number(next_word(&rest));
            parsed->seed = number(next_word(&rest));
            parsed->focus = strcpy(focus, rest ? rest : "");
        } else if (strcmp(word, "schedule") == 0 && rest) {
            parsed->schedule = strcpy(schedule, rest);
        } else if (strcmp(word, "relax") == 0 && parsed->relaxations < COUNT_OF(parsed->relaxation)) {
            struct relaxation *one = &parsed->relaxation[parsed->relaxations++];
            one->thread = (int)number(next_word(&rest));
            one->call = number(next_word(&rest));
            one->ordinal = number(next_word(&rest));
            one->back = number(next_word(&rest));
        } else if (strcmp(word, "stacks") == 0) {
            parsed->wants_stacks = true;
        } else if (strcmp(word, "pristine") == 0) {
            parsed->wants_pristine = true;
        } else if (strcmp(word, "coverage") == 0) {
            const char *what = next_word(&rest);
            parsed->coverage = strcmp(what, "begin") == 0   ? COVERAGE_BEGIN
                               : strcmp(what, "count") == 0 ? COVERAGE_COUNT
                                                            : COVERAGE_FUNCTIONS;
        } else if (strcmp(word, "scatter") == 0) {
            parsed->scatter = number(next_word(&rest));
        } else if (strcmp(word, "debug") == 0) {
            parsed->debug.call = number(next_word(&rest));
            parsed->debug.run = number(next_word(&rest));
            parsed->debug.tracer = number(next_word(&rest));
        } else if (strcmp(word, "run") == 0) {
            return;
        } else {
            block = section(word);
            block->begin = next;
        }
    }
}
