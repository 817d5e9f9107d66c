#include "code.h"

#include <ctype.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

struct library {
    const char *path;
    uintptr_t base;
    const ElfW(Sym) * symbols;
    size_t symbol_count;
    const char *strings;
    bool is_instrumented;
};

// The executable ones.
static struct segment {
    struct library library;
    uintptr_t begin, end;
    int protection;
    bool fenced;
} * segments;
static size_t segment_count, instrumented_segments;

// The driver's signal handlers run on these, and a thread that was stopped inside one could hold its locks.
static bool is_system(const struct dl_phdr_info *object) {
    static const char *const names[] = {"linux-vdso.so", "libc.so",      "libm.so",     "libpthread.so",
                                        "libdl.so",      "librt.so",     "libgcc_s.so", "libstdc++.so",
                                        "libc++.so",     "libc++abi.so", "libunwind.so"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strncmp(basename(object->dlpi_name), names[i], strlen(names[i])) == 0)
            return true;
    bool is_driver = !object->dlpi_name[0], is_loader = object->dlpi_addr == getauxval(AT_BASE);
    return is_driver || is_loader;
}

static bool is_code(const ElfW(Phdr) * header) {
    return header->p_type == PT_LOAD && (header->p_flags & PF_X);
}

static const char *map_file(const char *path) {
    int file = open(path, O_RDONLY);
    void *bytes = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        fail("cannot read %s", path);
    close(file);
    return bytes;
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

static bool calls_hooks(const struct library *library) {
    for (const ElfW(Sym) *symbol = library->symbols; symbol < library->symbols + library->symbol_count; symbol++)
        if (symbol->st_shndx == SHN_UNDEF && strcmp(library->strings + symbol->st_name, "__tsan_init") == 0)
            return true;
    return false;
}

static int count_segments(struct dl_phdr_info *object, size_t size, void *count) {
    (void)size;
    if (!is_system(object))
        for (int i = 0; i < object->dlpi_phnum; i++)
            *(size_t *)count += is_code(&object->dlpi_phdr[i]);
    return 0;
}

static size_t loaded_segments(void) {
    size_t count = 0;
    dl_iterate_phdr(count_segments, &count);
    return count;
}

static int add_segments(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    if (is_system(object))
        return 0;
    struct library library = {.path = object->dlpi_name, .base = object->dlpi_addr};
    find_symbols(&library, map_file(library.path));
    library.is_instrumented = calls_hooks(&library);
    for (const ElfW(Phdr) *header = object->dlpi_phdr; header < object->dlpi_phdr + object->dlpi_phnum; header++) {
        uintptr_t begin = library.base + header->p_vaddr;
        instrumented_segments += is_code(header) && library.is_instrumented;
        if (is_code(header))
            segments[segment_count++] = (struct segment){
                .library = library,
                .begin = begin & -(uintptr_t)getpagesize(),
                .end = begin + header->p_memsz,
                .protection = PROT_READ | (header->p_flags & PF_W ? PROT_WRITE : 0),
            };
    }
    return 0;
}

void code_set_up(void) {
    segments = reserve(loaded_segments() * sizeof *segments);
    dl_iterate_phdr(add_segments, NULL);
}

bool code_has_grown(void) {
    return loaded_segments() > segment_count;
}

static struct segment *segment_at(uintptr_t address) {
    for (struct segment *segment = segments; segment < segments + segment_count; segment++)
        if (segment->begin <= address && address < segment->end)
            return segment;
    return NULL;
}

bool code_is_runtime(uintptr_t address) {
    return segment_at(address) != NULL;
}

bool code_is_instrumented(uintptr_t address) {
    const struct segment *segment = instrumented_segments ? segment_at(address) : NULL;
    return segment && segment->library.is_instrumented;
}

bool code_is_any_instrumented(void) {
    return instrumented_segments > 0;
}

bool code_is_all_instrumented(void) {
    return instrumented_segments == segment_count;
}

static bool protect(const struct segment *segment, int extra) {
    return mprotect((void *)segment->begin, segment->end - segment->begin, segment->protection | extra) == 0;
}

bool code_can_be_patched(void) {
    for (const struct segment *segment = segments; segment < segments + segment_count; segment++)
        if (!protect(segment, PROT_WRITE | PROT_EXEC) || !protect(segment, PROT_EXEC))
            return false;
    return true;
}

static void fence(struct segment *segment, bool up) {
    if (segment->fenced != up && !protect(segment, up ? 0 : PROT_EXEC))
        fail("cannot change the protection of the runtime's code");
    segment->fenced = up;
}

void code_fence(bool up) {
    for (struct segment *segment = segments; segment < segments + segment_count; segment++)
        fence(segment, up);
}

bool code_is_fenced(uintptr_t address) {
    const struct segment *segment = segment_at(address);
    return segment && segment->fenced;
}

void code_unfence(uintptr_t address) {
    fence(segment_at(address), false);
}

const char *code_name(uintptr_t address) {
    const struct segment *segment = segment_at(address);
    if (!segment)
        return "outside-the-runtime";

    const struct library *library = &segment->library;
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

void code_print_place(FILE *out, uintptr_t address) {
    const struct segment *segment = segment_at(address);
    if (segment && !strchr(segment->library.path, '\n'))
        fprintf(out, "place %s 0x%" PRIxPTR " %s\n", code_name(address), address - segment->library.base,
                segment->library.path);
}
