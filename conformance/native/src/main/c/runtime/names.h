// What a program's names stand for in one run. Each array is indexed by the number in a name.
#pragma once

#include "protocol/program.h"
#include "runtime/adapter.h"

extern struct object {
    id id;
    enum operation made_by;
    long held; // the references that the runner owns
    bool dead; // it has begun dealloc
    struct block hook[CALLBACKS];

} * objects;

extern struct slot {
    _Alignas(16) id storage[ARCCHECK_SLOT_SIZE / sizeof(id)];
    id last_bits; // its first word when it went out of scope
    enum { SLOT_UNUSED, SLOT_INITIALIZED, SLOT_GONE } state;
    bool in_clean_up;
} * slots;

extern struct pool {
    void *token;
    struct pool *outer;
    bool open;
    int thread;
} * pools;

extern id *variables;

// Each word of a struct property holds the same value.
extern struct words { id word[4]; } * structs;

// Where a block or a __block variable is until it moves to the heap.
extern struct frame {
    _Alignas(16) char guard[16]; // where a runtime may wrongly look for a header
    char bytes[ARCCHECK_FRAME_SIZE];
} * frames;

// A key is the address of one of these.
extern char *keys;

void names_set_up(void);

// Makes every name unused.
void names_reset(void);

void names_bind(uint32_t name, id);

// Threads that race to move a __block variable may each make a copy. If `from` is the frame of one that has moved, this
// gives the copy its name too, and returns true.
bool names_add_rival(id from, id copy);

// If this is one of several copies of a variable, takes the name from it, and returns true.
bool names_discard(id copy);

bool names_is_struct(const void *address);

// The last object made at this address. For nil and any other address it is objects[0], whose id is nil.
struct object *names_find(id);

// That object's word in the protocol. The next call reuses the buffer.
const char *names_spell(id);
const char *names_spell_address(id);
