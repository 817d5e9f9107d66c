#include "watch/code.h"

#include "base/libc.h"
#include <fcntl.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_SEGMENTS = 1024 };

static struct segment *segments;
static struct range *system_segments;
static size_t segment_count, system_count, instrumented_segments, size_of_all;
static uint8_t *as_loaded;

// The driver runs on these, and a thread that was stopped inside one could hold its locks.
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

static int add_segments(struct dl_phdr_info *object, size_t size, void *unused) {
    (void)size, (void)unused;
    struct library library = {.path = object->dlpi_name, .base = object->dlpi_addr};
    if (!is_system(object)) {
        find_symbols(&library, map_file(library.path));
        library.is_instrumented = calls_hooks(&library);
    }
    for (const ElfW(Phdr) *header = object->dlpi_phdr; header < object->dlpi_phdr + object->dlpi_phnum; header++)
        if (header->p_type == PT_GNU_EH_FRAME)
            library.unwind_table = (const void *)(library.base + header->p_vaddr);
    for (const ElfW(Phdr) *header = object->dlpi_phdr; header < object->dlpi_phdr + object->dlpi_phnum; header++) {
        struct range range = {library.base + header->p_vaddr, library.base + header->p_vaddr + header->p_memsz};
        if (segment_count + system_count + 1 == MAX_SEGMENTS)
            fail("the runtime has too many libraries");
        if (is_code(header) && is_system(object)) {
            system_segments[system_count++] = range;
        } else if (is_code(header)) {
            instrumented_segments += library.is_instrumented;
            segments[segment_count++] = (struct segment){
                range, PROT_READ | PROT_EXEC | (header->p_flags & PF_W ? PROT_WRITE : 0), size_of_all, library};
            size_of_all += header->p_memsz;
        }
    }
    return 0;
}

void code_set_up(void) {
    segments = reserve(MAX_SEGMENTS * sizeof *segments);
    system_segments = reserve(MAX_SEGMENTS * sizeof *system_segments);
    dl_iterate_phdr(add_segments, NULL);
    // An instruction is decoded before its length is known.
    enum { LONGEST_INSTRUCTION = 15 };
    as_loaded = reserve_kept(size_of_all + LONGEST_INSTRUCTION);
    for (const struct segment *segment = segments; segment < segments + segment_count; segment++)
        libc_move(as_loaded + segment->index, (const void *)segment->range.begin,
                  segment->range.end - segment->range.begin);
}

const struct segment *code_segments(void) {
    return segments;
}

static bool holds(struct range range, uintptr_t address) {
    return range.begin <= address && address < range.end;
}

const struct segment *code_segment_at(uintptr_t address) {
    for (const struct segment *segment = segments; segment < segments + segment_count; segment++)
        if (holds(segment->range, address))
            return segment;
    return NULL;
}

size_t code_index(uintptr_t address) {
    const struct segment *segment = code_segment_at(address);
    return segment ? segment->index + (address - segment->range.begin) : size_of_all;
}

size_t code_size(void) {
    return size_of_all;
}

// A segment that the runtime can write to gets no breakpoints, and may have changed.
const uint8_t *code_bytes(uintptr_t address) {
    const struct segment *segment = code_segment_at(address);
    return segment && !(segment->protection & PROT_WRITE) ? as_loaded + code_index(address) : (const uint8_t *)address;
}

bool code_is_known(uintptr_t address) {
    for (size_t i = 0; i < system_count; i++)
        if (holds(system_segments[i], address))
            return true;
    return code_is_runtime(address);
}

bool code_is_driver(uintptr_t address) {
    // The linker defines these.
    extern const char __executable_start[], etext[];
    return holds((struct range){(uintptr_t)__executable_start, (uintptr_t)etext}, address);
}

bool code_has_grown(void) {
    size_t count = 0;
    dl_iterate_phdr(count_segments, &count);
    return count > segment_count;
}

bool code_is_instrumented(uintptr_t address) {
    const struct segment *segment = instrumented_segments ? code_segment_at(address) : NULL;
    return segment && segment->library.is_instrumented;
}

bool code_is_any_instrumented(void) {
    return instrumented_segments > 0;
}

bool code_is_all_instrumented(void) {
    return instrumented_segments == segment_count;
}
