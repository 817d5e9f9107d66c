#include "program.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_STEPS = 1 << 25, MAX_NESTING = 32 };

#define AS_FOOTPRINT(name, ...) {#name, __VA_ARGS__},
const struct footprint footprints[] = {OPERATIONS(AS_FOOTPRINT)};

static const struct {
    const char *word;
    uint32_t value;
} fixed_words[] = {
    {"nil", 0},
    {"null", 0},
    {"destructor", TRAIT_DESTRUCTOR},
    {"ivars", TRAIT_IVARS},
    {"subclass", TRAIT_SUBCLASS},
    {"strong", IVAR_STRONG},
    {"weak", IVAR_WEAK},
    {"unretained", IVAR_UNRETAINED},
    // The values of objc_AssociationPolicy.
    {"assign", 0},
    {"retainNonatomic", 1},
    {"copyNonatomic", 3},
    {"retain", 01401},
    {"copy", 01403},
};

static struct program program;

char *line_read(FILE *in) {
    static char line[sizeof program.schedule];
    if (!fgets(line, sizeof line, in))
        _exit(0);
    line[strcspn(line, "\n")] = '\0';
    return line;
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
        if (strcmp(word, footprints[i].name) == 0)
            return (enum operation)i;
    fail("unknown operation: %s", word);
}

static uint32_t operand(const char *word) {
    if (word[0] && isdigit((unsigned char)word[1])) {
        uint32_t name = number(word + 1);
        if (name >= program.names)
            program.names = name + 1;
        return name;
    }
    for (size_t i = 0; i < COUNT_OF(fixed_words); i++)
        if (strcmp(word, fixed_words[i].word) == 0)
            return fixed_words[i].value;
    fail("unknown word: %s", word);
}

static struct step call(const char *step_number, char *rest) {
    struct step step = {.number = number(step_number), .operation = operation(next_word(&rest)), .times = 1};
    for (size_t i = 0; rest; i++) {
        const char *word = next_word(&rest);
        if (word[0] == 'x')
            step.times = number(word + 1);
        else if (step.operation == OP_alloc && i > 0)
            step.operand[1] |= operand(word);
        else if (i < COUNT_OF(step.operand))
            step.operand[i] = operand(word);
    }
    program.calls += step.times;
    return step;
}

static struct block *section(const char *word) {
    if (strcmp(word, "thread") == 0 && program.threads < MAX_THREADS)
        return &program.thread[++program.threads];
    if (strcmp(word, "after") == 0)
        return &program.after;
    if (strcmp(word, "cleanUp") == 0)
        return &program.clean_up;
    fail("unexpected line: %s", word);
}

const struct program *program_read(FILE *in) {
    static struct step *steps;
    if (!steps)
        steps = reserve(MAX_STEPS * sizeof *steps);

    program = (struct program){.before = {steps, steps}, .names = 1};
    struct block *block = &program.before;
    struct step *next = steps, *open_hooks[MAX_NESTING];
    int depth = 0;

    for (;; block->end = next) {
        char *rest = line_read(in);
        const char *word = next_word(&rest);
        if (next == steps + MAX_STEPS)
            fail("the program has too many steps");

        if (isdigit((unsigned char)word[0])) {
            *next++ = call(word, rest);
        } else if (strcmp(word, "onDealloc") == 0 && depth < MAX_NESTING) {
            open_hooks[depth++] = next;
            *next++ = (struct step){.is_hook = true, .operand = {operand(next_word(&rest))}};
        } else if (strcmp(word, "}") == 0 && depth > 0) {
            struct step *hook = open_hooks[--depth];
            hook->operand[1] = (uint32_t)(next - hook - 1);
        } else if (strcmp(word, "preemptions") == 0) {
            program.preemptions = (int)number(next_word(&rest));
        } else if (strcmp(word, "schedule") == 0 && rest) {
            strcpy(program.schedule, rest);
        } else if (strcmp(word, "run") == 0) {
            return &program;
        } else {
            block = section(word);
            block->begin = next;
        }
    }
}
