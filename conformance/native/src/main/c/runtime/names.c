#include "runtime/names.h"

#include "base/accesses.h"
#include "base/memory.h"
#include "runtime/services.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define REGION_SIZE ((size_t)4 << 30)

struct object *objects;
struct slot *slots;
struct pool *pools;
id *variables;
struct words *structs;
struct frame *frames;
char *keys;

// Names by address, with linear probing.
static uint32_t *index_cells;
static size_t index_size;

// Only a race between threads makes one, and it lasts no longer than their calls.
static struct rival {
    id copy;
    uint32_t name;
} rivals[MAX_THREADS * MAX_THREADS];
static size_t rival_count;

static char *region;
static size_t used;

void names_set_up(void) {
    region = reserve_at(NAMES_ADDRESS, REGION_SIZE);
}

static void *carve(size_t size) {
    void *array = region + used;
    if ((used += (size + 15) & ~(size_t)15) > REGION_SIZE)
        fail("the program has too many names");
    return array;
}

void names_reset(void) {
    services.ban(region, used, BAN_NONE);
    memset(region, 0, used);
    used = rival_count = 0;
    objects = carve(program->names * sizeof *objects);
    slots = carve(program->names * sizeof *slots);
    pools = carve(program->names * sizeof *pools);
    variables = carve(program->names * sizeof *variables);
    structs = carve(program->names * sizeof *structs);
    frames = carve(program->names * sizeof *frames);
    keys = carve(program->names);
    // A block is bound twice, and a variable once more for each thread that it has lost a race to.
    index_size = (2 + MAX_THREADS) * (size_t)program->names;
    index_cells = carve(index_size * sizeof *index_cells);
}

static uint32_t *cell_of(id object) {
    size_t i = (size_t)(scramble((uintptr_t)object) >> 32) % index_size;
    while (index_cells[i] != 0 && objects[index_cells[i]].id != object)
        i = (i + 1) % index_size;
    return &index_cells[i];
}

void names_bind(uint32_t name, id object) {
    accesses_note(WRITE, &objects[name].id, sizeof object);
    objects[name].id = object;
    *cell_of(object) = name;
}

bool names_is_struct(const void *address) {
    return (const void *)structs <= address && address < (const void *)frames;
}

struct object *names_find(id object) {
    for (const struct rival *rival = rivals; rival < rivals + rival_count; rival++)
        if (rival->copy == object)
            return &objects[rival->name];
    return &objects[object ? *cell_of(object) : 0];
}

bool names_add_rival(id from, id copy) {
    size_t name = (size_t)((char *)from - (char *)frames) / sizeof *frames;
    accesses_note(WRITE, &rival_count, sizeof rival_count);
    if (name >= program->names || objects[name].made_by != OP_byref || objects[name].id == from ||
        rival_count == COUNT_OF(rivals))
        return false;
    rivals[rival_count++] = (struct rival){copy, (uint32_t)name};
    return true;
}

bool names_discard(id copy) {
    uint32_t name = (uint32_t)(names_find(copy) - objects);
    struct rival *taken = NULL;
    for (struct rival *rival = rivals; rival < rivals + rival_count; rival++)
        if (rival->name == name && (!taken || rival->copy == copy))
            taken = rival;
    if (!taken)
        return false;
    accesses_note(WRITE, &rival_count, sizeof rival_count);
    if (taken->copy != copy)
        names_bind(name, taken->copy);
    *taken = rivals[--rival_count];
    return true;
}

static char word[24];

const char *names_spell_address(id object) {
    snprintf(word, sizeof word, "0x%" PRIxPTR, (uintptr_t)object);
    return word;
}

const char *names_spell(id object) {
    if (!object)
        return "nil";
    ptrdiff_t name = names_find(object) - objects;
    if (name == 0)
        return names_spell_address(object);
    word[0] = 'o';
    *append_number(word + 1, (unsigned)name) = '\0';
    return word;
}
