#include "code.h"

#include <ctype.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static struct library {
    const char *path;
    uintptr_t base, begin, end;
    const ElfW(Sym) * symbols;
    size_t symbol_count;
    const char *strings;
} libraries[4];
static size_t library_count;

static const char *map_file(const char *path) {
    int file = open(path, O_RDONLY);
    void *bytes = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        fail("cannot read %s", path);
    close(file);
    return bytes;
}

static void find_code(struct library *library, const char *file) {
    const ElfW(Ehdr) *header = (const void *)file;
    const ElfW(Phdr) *segments = (const void *)(file + header->e_phoff);
    for (const ElfW(Phdr) *segment = segments; segment < segments + header->e_phnum; segment++) {
        if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X)) {
            uintptr_t begin = library->base + segment->p_vaddr;
            library->begin = begin & -(uintptr_t)getpagesize();
            library->end = begin + segment->p_memsz;
            return;
        }
    }
}

// dladdr knows only the exported functions, and most of a runtime's are static.
static void find_symbols(struct library *library, const char *file) {
    const ElfW(Ehdr) *header = (const void *)file;
    const ElfW(Shdr) *sections = (const void *)(file + header->e_shoff);
    for (const ElfW(Shdr) *section = sections; section < sections + header->e_shnum; section++) {
        if (section->sh_type == SHT_SYMTAB || (section->sh_type == SHT_DYNSYM && !library->symbols)) {
            library->symbols = (const void *)(file + section->sh_offset);
            library->symbol_count = section->sh_size / sizeof(ElfW(Sym));
            library->strings = file + sections[section->sh_link].sh_offset;
        }
    }
}

void code_add(void *handle) {
    struct link_map *loaded;
    if (library_count == COUNT_OF(libraries) || dlinfo(handle, RTLD_DI_LINKMAP, &loaded) != 0)
        fail("cannot find the runtime's code");
    for (size_t i = 0; i < library_count; i++)
        if (libraries[i].base == loaded->l_addr)
            return;

    struct library *library = &libraries[library_count++];
    *library = (struct library){.path = loaded->l_name, .base = loaded->l_addr};
    const char *file = map_file(library->path);
    find_code(library, file);
    find_symbols(library, file);
}

static const struct library *library_at(uintptr_t address) {
    for (size_t i = 0; i < library_count; i++)
        if (libraries[i].begin <= address && address < libraries[i].end)
            return &libraries[i];
    return NULL;
}

bool code_is_runtime(uintptr_t address) {
    return library_at(address) != NULL;
}

bool code_protect(int protection) {
    for (size_t i = 0; i < library_count; i++)
        if (mprotect((void *)libraries[i].begin, libraries[i].end - libraries[i].begin, protection) != 0)
            return false;
    return true;
}

const char *code_name(uintptr_t address) {
    const struct library *library = library_at(address);
    if (!library)
        return "outside-the-runtime";

    const char *owner = basename(library->path);
    uintptr_t offset = address - library->base;
    for (const ElfW(Sym) *symbol = library->symbols; symbol < library->symbols + library->symbol_count; symbol++) {
        if (offset - symbol->st_value < symbol->st_size && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC) {
            owner = library->strings + symbol->st_name;
            offset -= symbol->st_value;
            break;
        }
    }

    static char name[128];
    snprintf(name, sizeof name, "%.100s+0x%" PRIxPTR, owner, offset);
    // It has to be one word of a trace.
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr(".+-", *c))
            *c = '_';
    return name;
}
