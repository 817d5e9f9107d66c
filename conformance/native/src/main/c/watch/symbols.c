#include "watch/symbols.h"

#include "watch/code.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_OWNER = 100, RECENT_NAMES = 1 << 12 };

// A large library takes longer to search than a run takes.
static struct recent {
    uintptr_t address;
    char name[LONGEST_OWNER + 24];
} * recent;

void symbols_set_up(void) {
    recent = reserve_kept(RECENT_NAMES * sizeof *recent);
}

// A name has to be one word of a trace.
static char spelled(char c) {
    return isalnum((unsigned char)c) || c == '.' || c == '+' || c == '-' ? c : '_';
}

static bool is_spelled(const char *owner, const char *word, size_t length) {
    size_t i = 0;
    while (i < length && owner[i] && spelled(owner[i]) == word[i])
        i++;
    return i == length && (!owner[i] || length == LONGEST_OWNER);
}

static bool is_function(const ElfW(Sym) * symbol) {
    return ELF64_ST_TYPE(symbol->st_info) == STT_FUNC;
}

static uintptr_t find_in(const struct library *library, const char *owner, size_t length, uintptr_t offset) {
    if (is_spelled(basename(library->path), owner, length))
        return library->base + offset;
    for (const ElfW(Sym) *symbol = library->symbols; symbol < library->symbols + library->symbol_count; symbol++)
        if (offset < symbol->st_size && is_function(symbol) &&
            is_spelled(library->strings + symbol->st_name, owner, length))
            return library->base + symbol->st_value + offset;
    return 0;
}

uintptr_t symbols_find(const char *name) {
    const char *plus = strrchr(name, '+');
    for (const struct segment *segment = code_segments(); plus && segment->range.end; segment++) {
        uintptr_t address = find_in(&segment->library, name, (size_t)(plus - name), strtoull(plus + 1, NULL, 16));
        if (code_is_runtime(address))
            return address;
    }
    return 0;
}

static void spell(struct recent *entry, const char *owner, uintptr_t offset) {
    snprintf(entry->name, sizeof entry->name, "%.*s+0x%" PRIxPTR, LONGEST_OWNER, owner, offset);
    for (char *c = entry->name; *c; c++)
        *c = spelled(*c);
}

static void look_up(struct recent *entry, const struct library *library) {
    uintptr_t offset = entry->address - library->base;
    const ElfW(Sym) *symbol = library->symbols, *end = symbol + library->symbol_count;
    while (symbol < end && !(offset - symbol->st_value < symbol->st_size && is_function(symbol)))
        symbol++;
    if (symbol < end)
        spell(entry, library->strings + symbol->st_name, offset - symbol->st_value);
    // Two static functions can have one name.
    if (symbol == end || symbols_find(entry->name) != entry->address)
        spell(entry, basename(library->path), offset);
}

const char *symbols_name(uintptr_t address) {
    const struct segment *segment = code_segment_at(address);
    if (!segment)
        return NULL;
    struct recent *entry = &recent[address % RECENT_NAMES];
    if (entry->address != address) {
        entry->address = address;
        look_up(entry, &segment->library);
    }
    return entry->name;
}
