// A request of the line protocol, parsed.
#pragma once

#include "operation_table.h" // written by OperationTable.java
#include "support.h"

#include <stdio.h>

#define AS_CONSTANT(name, ...) OP_##name,
enum operation { OPERATIONS(AS_CONSTANT) };

enum trait { TRAIT_DESTRUCTOR = 1, TRAIT_IVARS = 2, TRAIT_SUBCLASS = 4, TRAIT_SETS = 8 };
enum ivar { IVAR_STRONG, IVAR_WEAK, IVAR_UNRETAINED, IVAR_COUNT };
enum { MAX_THREADS = 4 };

// What an operation does to the things that the runner keeps track of. These are the arguments of X in OPERATIONS.
extern const struct footprint {
    const char *name;
    const char *operands; // the letter that each one's name begins with, or '-' for a fixed word
    bool opens_slot, closes_slot, takes_ivar, hands_off;
    int subject_gain;            // references to the first operand that the runner gains, or gives up
    int result_gain[IVAR_COUNT]; // the same for the result, by the ivar if it takes one
} footprints[];

struct step {
    bool is_hook; // an onDealloc, which is no operation
    enum operation operation;
    uint32_t number;
    uint32_t times;
    // A name's number, 0 for nil and null, or a fixed word's value. An onDealloc has its object, then the length of its
    // body, which follows it.
    uint32_t operand[4];
};

struct block {
    const struct step *begin, *end;
};

struct program {
    struct block before, after, clean_up;
    struct block thread[MAX_THREADS + 1]; // from 1
    int threads;
    int preemptions;     // the most that one schedule may have
    char schedule[8192]; // one to try first, or empty
    uint32_t names;      // one more than the highest number in a name of any kind
    uint64_t calls;      // with every xN multiplied out
};

// Reads what follows the line "program", up to the line "run". It overwrites the last program read.
const struct program *program_read(FILE *in);

// Reads a line, less its end, into a buffer that the next call reuses. Exits when the input ends.
char *line_read(FILE *in);
