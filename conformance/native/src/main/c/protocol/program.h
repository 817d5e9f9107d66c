// A request of the line protocol, parsed.
#pragma once

#include "base/support.h"
#include "operation_table.h" // written by OperationTable.java

#include <arccheck.h>

#define AS_CONSTANT(name, ...) OP_##name,
enum operation { OPERATIONS(AS_CONSTANT) };

enum { IVAR_COUNT = ARCCHECK_UNRETAINED_IVAR + 1 };
enum callback { DEALLOC, INITIALIZE, DESTRUCT, CALLBACKS };

enum mark {
    OPENS_SLOT = 1,
    CLOSES_SLOT = 2,
    MOVES = 4,
    STORES_WEAK = 8,
    TAKES_IVAR = 16,
    HANDS_OFF = 32,
    ACCEPTS = 64
};

// What an operation does to the things that the runner keeps track of. These are the arguments of X in OPERATIONS.
extern const struct footprint {
    const char *name;
    const char *operands; // the letter that each one's name begins with, 't' for traits, or '-'
    unsigned marks;
    int subject_gain;            // references to the first operand that the runner gains, or gives up
    int result_gain[IVAR_COUNT]; // the same for the result, by the ivar if it takes one
} footprints[];

struct step {
    bool is_hook;   // an onDealloc or the like, which is no operation
    bool is_paired; // a returning call with its accepting call just after it, or that accepting call
    enum operation operation;
    uint32_t number;
    uint32_t times;
    // A name's number, 0 for nil and null, or a fixed word's value. A hook has its object, the length of its
    // body, which follows it, and its callback.
    uint32_t operand[4];
    unsigned traits;
    uint64_t count; // of a preset
};

struct block {
    const struct step *begin, *end;
};

struct program {
    struct block before, after, clean_up;
    struct block thread[MAX_THREADS + 1]; // from 1
    int threads;
    int preemptions; // the most that one schedule may have
    bool is_sampled; // then there is no complete search
    uint32_t samples, seed;
    const char *focus;    // the places that are to get most of the pauses, or empty
    const char *schedule; // one to try first, or empty
    // With that schedule, these loads skip so many stores, or if that is 0 these weak updates fail.
    struct relaxation {
        int thread;
        uint32_t call, ordinal, back;
    } relaxation[8];
    size_t relaxations;
    bool wants_stacks;
    bool wants_pristine; // each run in a new process
                         // If it is a question about coverage, it has nothing to run.
    enum { COVERAGE_UNASKED, COVERAGE_BEGIN, COVERAGE_COUNT, COVERAGE_FUNCTIONS } coverage;
    uint32_t scatter; // a seed for gaps between the heap's blocks, or 0
    // If `call` is not 0, one run is stopped at the call with that ordinal, for a descendant of `tracer` to debug.
    struct {
        uint32_t call, run, tracer;
    } debug;
    uint32_t names; // one more than the highest number in a name of any kind
    uint64_t calls; // with every xN multiplied out
};

// The last one read. It is shared.
extern const struct program *program;

enum { MAX_STEPS = 1 << 25 };

void program_set_up(void);

// Reads what follows the line "program", up to the line "run".
void program_read(void);

// The word for one of the traits.
const char *program_trait_word(unsigned trait);
