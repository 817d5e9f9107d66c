#include "watch/translator.h"

#ifdef __x86_64__

#include "base/libc.h"
#include "protocol/history.h"
#include "thread/fibers.h"
#include "watch/code.h"
#include "watch/marks.h"
#include "watch/x86_emit.h"
#include "watch/x86_gates.h"

#include <cpuid.h>
#include <sys/mman.h>

// All that an attached thread runs is copied, libc and the driver too, so that nothing has to catch a call back into
// the runtime. A copy is made a block at a time, up to the first jump. It is shared, so that forked runs add to it.

// The tests build a driver whose cache fills up.
#ifndef CACHE_SIZE
#define CACHE_SIZE (64 << 20)
#endif

enum { MAX_BLOCK = 128, MAX_COPY_OF_BLOCK = MAX_BLOCK * 256, BLOCKS = 1 << 20, RECENT = 1 << 16 };
enum { SIDE_STACK_SIZE = 1 << 18, SMALLEST_GATE_CALL = 16 };

// The numbers that translated code gives a gate. Each site and each link has one of its own after these.
enum { INDIRECT_MISS, FIRST_ENTRY };

static struct cache {
    uintptr_t gate_for_sites, gate_for_links;
    _Alignas(4096) uint8_t code[CACHE_SIZE];
} * cache;

static struct {
    struct emitter emitter;
    size_t entry_count, origin_count, block_count;
    struct entry {
        struct site site;
        uint8_t *link; // if it is no site but a jump to `site.code` that has yet to be aimed, its distance
        struct side {
            uintptr_t branch;
            enum mark_of_code mark;
        } side; // of the branch that the jump is a side of, if any
    } entry[CACHE_SIZE / SMALLEST_GATE_CALL];
    struct origin {
        uintptr_t copy, code;
    } origin[CACHE_SIZE / 4], block[BLOCKS]; // in order of copies, and by a hash of the originals
} * state;

// The targets of recent indirect jumps, by their low 16 bits. Translated code searches this by itself.
static struct { uintptr_t negated_code[RECENT], copy[RECENT]; } * recent;

// Where translated code keeps registers for a moment, since it must leave the runtime's stack alone.
static _Thread_local struct { uintptr_t rax, rcx, scratch, stack, side_stack, next; } slots;

static site_hook *hook;
static char *side_stacks;
static uintptr_t dispatcher, redirector;

static struct instruction decode(uintptr_t code) {
    return x86_decode(code_bytes(code), code);
}

static struct entry *new_entry(void) {
    return &state->entry[state->entry_count++];
}

static void add_gate_call(const uintptr_t *gate, size_t number) {
    struct emitter *out = &state->emitter;
    emit_store(out, RSP, &slots.stack);
    emit_load(out, RSP, &slots.side_stack);
    emit_push_constant(out, (uint32_t)number);
    emit_call_through(out, gate);
    emit_pop(out, RSP);
}

// Aims a jump at a stub, which finds the target's copy when the jump is first taken.
static void add_link(uint8_t *distance, uintptr_t target, struct side side) {
    struct entry *entry = new_entry();
    *entry = (struct entry){.site.code = target, .link = distance, .side = side};
    aim_jump(distance, (uintptr_t)state->emitter.at);
    add_gate_call(&cache->gate_for_links, (size_t)(entry - state->entry));
}

static void add_jump(uintptr_t target) {
    add_link(emit_jump(&state->emitter), target, (struct side){0});
}

// The target is in RAX, whose own value is in its slot.
static void add_jump_to_rax(void) {
    struct emitter *out = &state->emitter;
    emit_store(out, RCX, &slots.rcx);
    emit_look_up(out, recent->negated_code);
    emit_add_rax_to_rcx(out);
    uint8_t *if_found = emit_jump_if_rcx_is_zero(out);
    add_gate_call(&cache->gate_for_links, INDIRECT_MISS);
    aim_jump(if_found, (uintptr_t)out->at);
    emit_look_up(out, recent->copy);
    emit_store(out, RCX, &slots.next);
    emit_load(out, RCX, &slots.rcx);
    emit_load(out, RAX, &slots.rax);
    emit_jump_through_slot(out, &slots.next);
}

static void add_push(uintptr_t return_address) {
    struct emitter *out = &state->emitter;
    emit_store(out, RCX, &slots.rcx);
    emit_load_constant(out, RCX, return_address);
    emit_push(out, RCX);
    emit_load(out, RCX, &slots.rcx);
}

static void add_return(void) {
    emit_store(&state->emitter, RAX, &slots.rax);
    emit_pop(&state->emitter, RAX);
    add_jump_to_rax();
}

static void add_indirect(const struct instruction *it, uintptr_t return_address) {
    emit_store(&state->emitter, RAX, &slots.rax);
    emit_load_target(&state->emitter, it);
    if (return_address)
        add_push(return_address);
    add_jump_to_rax();
}

// The copy may be too far from the data for a 32-bit distance, so a register that is free for a moment points there.
static void add_plain(const struct instruction *it) {
    struct emitter *out = &state->emitter;
    if (!it->operand.is_rip_relative) {
        emit_bytes(out, it->bytes, it->length);
        return;
    }
    enum x86_register base = !(it->registers_named & 1 << RSI) ? RSI : !(it->registers_named & 1 << RDI) ? RDI : RBX;
    emit_store(out, base, &slots.scratch);
    emit_load_constant(out, base, (uint64_t)it->operand.displacement);
    emit_with_base(out, it, base);
    emit_load(out, base, &slots.scratch);
}

// If a direct call or jump leads to an entry of the runtime's procedure linkage table, the entry's own jump. Otherwise
// 0.
static uintptr_t linkage_jump(const struct instruction *it) {

    if ((it->flow != FLOW_CALL && it->flow != FLOW_JUMP) || !code_is_runtime(it->target))
        return 0;
    struct instruction first = decode(it->target);
    uintptr_t code = it->target + (x86_is_landing_mark(&first) ? first.length : 0);
    struct instruction jump = decode(code);
    return jump.flow == FLOW_INDIRECT_JUMP && jump.operand.is_rip_relative ? code : 0;
}

static void add_site(const struct instruction *it, uintptr_t code, uintptr_t linkage) {
    bool is_indirect = it->flow == FLOW_INDIRECT_JUMP || it->flow == FLOW_INDIRECT_CALL;
    bool is_on_stack = it->use != USE_UNKNOWN && it->operand.base == RSP && !it->is_atomic;
    if (it->uses_more_than_sse)
        cache->gate_for_sites = (uintptr_t)gate_saving_all;
    if (!linkage && !is_indirect && !x86_is_full_fence(it) && (it->use == USE_NONE || is_on_stack))
        return;
    struct entry *entry = new_entry();
    const uintptr_t *variable = linkage ? (const uintptr_t *)decode(linkage).operand.displacement : NULL;
    *entry = (struct entry){.site = {code, *it, variable}};
    add_gate_call(&cache->gate_for_sites, (size_t)(entry - state->entry));
}

// Returns whether the block goes on.
static bool add_instruction(const struct instruction *it, uintptr_t code, bool is_runtime) {
    uintptr_t next = code + it->length, linkage = is_runtime ? linkage_jump(it) : 0;
    state->origin[state->origin_count++] = (struct origin){(uintptr_t)state->emitter.at, code};
    // A block is copied just before it first runs.
    marks_add(code, MARK_RAN);
    if (is_runtime)
        add_site(it, code, linkage);
    if (linkage) {
        struct instruction jump = decode(linkage);
        add_indirect(&jump, it->flow == FLOW_CALL ? next : 0);
        return false;
    }
    switch (it->flow) {
    case FLOW_NEXT: add_plain(it); return true;
    case FLOW_TRAP: add_plain(it), add_jump(next); break;
    case FLOW_JUMP: add_jump(it->target); break;
    case FLOW_CALL: add_push(next), add_jump(it->target); break;
    case FLOW_BRANCH:
    case FLOW_COUNTED_BRANCH: {
        uint8_t *if_taken = emit_branch(&state->emitter, it);
        add_link(emit_jump(&state->emitter), next, (struct side){code, MARK_FELL_THROUGH});
        add_link(if_taken, it->target, (struct side){code, MARK_JUMPED});
        break;
    }
    case FLOW_INDIRECT_JUMP: add_indirect(it, 0); break;
    case FLOW_INDIRECT_CALL: add_indirect(it, next); break;
    case FLOW_RETURN: add_return(); break;
    // No block can begin there, so the thread is detached when it gets that far.
    case FLOW_UNSUPPORTED: add_jump(code); break;
    }
    return false;
}

// Another fiber comes back into the middle of that function, and may not be attached.
static void add_call_of_fiber_swap(void) {
    emit_load_constant(&state->emitter, RAX, (uintptr_t)fiber_swap);
    emit_call(&state->emitter, RAX);
    add_return();
}

static void add_block(uintptr_t code) {
    bool is_runtime = code_is_runtime(code);
    for (int count = 0; count < MAX_BLOCK; count++) {
        struct instruction it = decode(code);
        if (!add_instruction(&it, code, is_runtime))
            return;
        code += it.length;
    }
    add_jump(code);
}

static const char *why_not_copied(uintptr_t code) {
    if (!code_is_known(code))
        return "the runtime loads a library or generates code after it has been set up, and the driver does not follow "
               "that";
    if (decode(code).flow == FLOW_UNSUPPORTED)
        return "the runtime has an instruction that the driver cannot follow";
    if (state->emitter.at + MAX_COPY_OF_BLOCK > cache->code + CACHE_SIZE || state->block_count == BLOCKS / 2 ||
        state->origin_count + MAX_BLOCK > COUNT_OF(state->origin))
        return "the runtime has more code than the driver can follow";
    return NULL;
}

static bool is_in_cache(uintptr_t address) {
    return cache && address - (uintptr_t)cache->code < CACHE_SIZE;
}

// Gives 0 if there can be none. The thread then goes on in the original, where a wild jump faults as it would have.
static uintptr_t copy_of(uintptr_t code) {
    // A new thread must not begin in the copy, since it has no slots.
    if (code == (uintptr_t)gate_detach || code == (uintptr_t)libc()->pthread_create || is_in_cache(code))
        return code;
    size_t i = scramble(code) >> 44;
    while (state->block[i].code && state->block[i].code != code)
        i = (i + 1) % BLOCKS;
    if (state->block[i].code)
        return state->block[i].copy;

    const char *reason = why_not_copied(code);
    if (reason) {
        if (fibers_current() != 0)
            history_gap(reason);
        return 0;
    }
    state->block[i].copy = (uintptr_t)state->emitter.at;
    if (code == (uintptr_t)fiber_swap)
        add_call_of_fiber_swap();
    else
        add_block(code);
    // A run can be killed at any moment, so the block is entered only when it is whole.
    __atomic_store_n(&state->block[i].code, code, __ATOMIC_RELEASE);
    state->block_count++;
    return state->block[i].copy;
}

static void go_on_at(struct gate_frame *frame, uintptr_t address) {
    slots.next = address;
    frame->return_address = redirector;
}

static void handle_miss(struct gate_frame *frame) {
    uintptr_t code = frame->registers[RAX], copy = copy_of(code);
    if (copy) {
        recent->negated_code[code % RECENT] = 0;
        __atomic_store_n(&recent->copy[code % RECENT], copy, __ATOMIC_RELEASE);
        __atomic_store_n(&recent->negated_code[code % RECENT], -code, __ATOMIC_RELEASE);
    } else {
        frame->registers[RAX] = slots.rax;
        frame->registers[RCX] = slots.rcx;
        go_on_at(frame, code);
    }
}

void gates_handle(struct gate_frame *frame) {
    size_t number = frame->number_or_stack;
    const struct entry *entry = &state->entry[number];
    frame->number_or_stack = frame->registers[RSP] = slots.stack;
    frame->code = entry->site.code;
    if (number == INDIRECT_MISS) {
        handle_miss(frame);
    } else if (entry->link) {
        marks_add(entry->side.branch, entry->side.mark);
        uintptr_t copy = copy_of(entry->site.code);
        if (copy && is_in_cache(copy))
            aim_jump(entry->link, copy);
        go_on_at(frame, copy ? copy : entry->site.code);
    } else if (!hook(&entry->site, frame->registers)) {
        go_on_at(frame, entry->site.code);
    }
}

static bool has_xsave(void) {
    unsigned a, b, c, d;
    return __get_cpuid(1, &a, &b, &c, &d) && c & bit_OSXSAVE;
}

bool translator_set_up(site_hook *new_hook) {
    int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE;
    void *memory = mmap(NULL, sizeof *cache, PROT_READ | PROT_WRITE | PROT_EXEC, flags, -1, 0);
    recent = mmap(NULL, sizeof *recent, PROT_READ | PROT_WRITE, flags | MAP_32BIT, -1, 0);
    // A hardened kernel allows no memory that is both writable and executable.
    if (memory == MAP_FAILED || recent == MAP_FAILED || !has_xsave())
        return false;

    hook = new_hook;
    side_stacks = reserve_kept((size_t)SUPERVISOR * SIDE_STACK_SIZE);
    cache = memory;
    cache->gate_for_sites = (uintptr_t)gate_saving_sse;
    // A jump can be in the middle of libc's memcpy, which has values in any vector register.
    cache->gate_for_links = (uintptr_t)gate_saving_all;
    state = reserve_shared(sizeof *state);
    state->entry_count = FIRST_ENTRY;
    state->emitter.at = cache->code;

    dispatcher = (uintptr_t)state->emitter.at;
    add_jump_to_rax();
    redirector = (uintptr_t)state->emitter.at;
    emit_pop(&state->emitter, RSP);
    emit_jump_through_slot(&state->emitter, &slots.next);
    return true;
}

void translator_attach(void) {
    slots.side_stack = (uintptr_t)side_stacks + (size_t)(fibers_current() + 1) * SIDE_STACK_SIZE;
    gate_attach(dispatcher);
}

void translator_detach(void) {
    gate_detach();
}

uintptr_t translator_original(uintptr_t address) {
    if (!is_in_cache(address) || state->origin_count == 0)
        return address;
    size_t low = 0, high = state->origin_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(state->origin[middle].copy <= address ? &low : &high) = middle;
    }
    return state->origin[low].code;
}

#endif
