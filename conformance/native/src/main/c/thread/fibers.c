#include "thread/fibers.h"

#include "base/libc.h"

#include <dlfcn.h>
#include <link.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum { STACK_SIZE = 8 << 20, GUARD_SIZE = 1 << 16, PARKED_STACK_SIZE = 1 << 18, USUAL_DEPTH = 1 << 14 };

static struct {
    int current;
    struct fiber {
        void *saved, *thread_pointer;
        char *stack_top;
        struct range storage;
        pid_t id;
        bool has_run;
    } fiber[SUPERVISOR + 1];
} * all;

static bool by_instruction = true;

#if defined(__x86_64__)

// A new fiber's stack holds the registers, where to begin, and a return address of 0 that ends an unwinder's walk.
enum { FRAME_WORDS = 8, ENTRY_WORD = 6 };

__asm__(".text; .globl fiber_swap; .hidden fiber_swap\n"
        "fiber_swap:\n"
        "    .irp name, rbx, rbp, r12, r13, r14, r15; push %\\name; .endr\n"
        "    mov %rsp, (%rdi)\n"
        "    mov %rsi, %rsp\n"
        "    test %cl, %cl\n"
        "    jz 1f\n"
        "    wrfsbase %rdx\n"
        "    jmp 2f\n"
        "1:  mov $158, %eax; mov $0x1002, %edi; mov %rdx, %rsi\n" // arch_prctl(ARCH_SET_FS, thread_pointer)
        "    syscall\n"
        "2:  .irp name, r15, r14, r13, r12, rbp, rbx; pop %\\name; .endr\n"
        "    ret\n");

static void *thread_pointer(void) {
    void *pointer;
    __asm__ volatile("mov %%fs:0, %0" : "=r"(pointer));
    return pointer;
}

// It uses nothing of libc, whose thread-local storage is the fiber's from here on.
static _Noreturn void sleep_for_good(void) {
    for (;;)
        __asm__ volatile("mov %0, %%eax; syscall" : : "i"(SYS_pause) : "rax", "rcx", "r11");
}

#elif defined(__aarch64__)

// The frame holds x19 to x30 and d8 to d15, and then where to go on, which for a new fiber is not its return address.
enum { FRAME_WORDS = 22, ENTRY_WORD = 20 };

__asm__(".text; .globl fiber_swap; .hidden fiber_swap\n"
        "fiber_swap:\n"
        "    sub sp, sp, 176\n"
        "    stp x19, x20, [sp]; stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]; stp x25, x26, [sp, 48]\n"
        "    stp x27, x28, [sp, 64]; stp x29, x30, [sp, 80]; stp d8, d9, [sp, 96]; stp d10, d11, [sp, 112]\n"
        "    stp d12, d13, [sp, 128]; stp d14, d15, [sp, 144]; str x30, [sp, 160]\n"
        "    mov x9, sp; str x9, [x0]\n"
        "    mov sp, x1\n"
        "    msr tpidr_el0, x2\n"
        "    ldp x19, x20, [sp]; ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]; ldp x25, x26, [sp, 48]\n"
        "    ldp x27, x28, [sp, 64]; ldp x29, x30, [sp, 80]; ldp d8, d9, [sp, 96]; ldp d10, d11, [sp, 112]\n"
        "    ldp d12, d13, [sp, 128]; ldp d14, d15, [sp, 144]; ldr x9, [sp, 160]\n"
        "    add sp, sp, 176\n"
        "    ret x9\n");

static void *thread_pointer(void) {
    return __builtin_thread_pointer();
}

static _Noreturn void sleep_for_good(void) {
    for (;;)
        __asm__ volatile("mov x0, 0; mov x1, 0; mov x2, 0; mov x3, 0; mov x8, %0; svc 0"
                         :
                         : "i"(SYS_ppoll)
                         : "x0", "x1", "x2", "x3", "x8");
}

#endif

#if HAS_FIBERS

// libc allocates a library's thread-local storage when a thread first uses it, which must not be during a run.
static int allocate_storage(struct dl_phdr_info *library, size_t size, void *unused) {
    void *(*find)(const size_t module_and_offset[2]);
    *(void **)&find = dlsym(RTLD_DEFAULT, "__tls_get_addr");
    (void)size, (void)unused;
    if (library->dlpi_tls_modid && find)
        find((size_t[]){library->dlpi_tls_modid, 0});
    return 0;
}

static void *park(void *argument) {
    struct fiber *fiber = argument;
    dl_iterate_phdr(allocate_storage, NULL);
    fiber->id = (pid_t)libc()->syscall(SYS_gettid);
    // libc puts a thread's storage at the top of its stack.
    fiber->storage.begin = (uintptr_t)__builtin_frame_address(0);
    __atomic_store_n(&fiber->thread_pointer, thread_pointer(), __ATOMIC_RELEASE);
    sleep_for_good();
}

static void borrow_storage(struct fiber *fiber) {
    char *stack = reserve_kept(PARKED_STACK_SIZE);
    fiber->storage.end = (uintptr_t)stack + PARKED_STACK_SIZE;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, stack, PARKED_STACK_SIZE);
    sigset_t every, before;
    sigfillset(&every);
    pthread_sigmask(SIG_SETMASK, &every, &before);
    if (libc()->pthread_create(&(pthread_t){0}, &attributes, park, fiber) != 0)
        fail("cannot start a thread");
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    while (!__atomic_load_n(&fiber->thread_pointer, __ATOMIC_ACQUIRE))
        libc()->syscall(SYS_sched_yield);
}

void fibers_set_up(void) {
    enum { HWCAP2_FSGSBASE = 2 };
#ifdef __x86_64__
    by_instruction = getauxval(AT_HWCAP2) & HWCAP2_FSGSBASE;
#endif
    all = reserve_kept(sizeof *all);
    all->current = SUPERVISOR;
    all->fiber[0].id = all->fiber[SUPERVISOR].id = getpid();
    all->fiber[0].thread_pointer = all->fiber[SUPERVISOR].thread_pointer = thread_pointer();
    all->fiber[0].storage.begin = (uintptr_t)thread_pointer();
    dl_iterate_phdr(allocate_storage, NULL);

    char *stacks = reserve_at(STACKS_ADDRESS, (size_t)SUPERVISOR * STACK_SIZE);
    for (int number = 0; number < SUPERVISOR; number++) {
        mprotect(stacks + number * STACK_SIZE, GUARD_SIZE, PROT_NONE);
        // The top is written in every run, and by the kernel for a signal, so it is cleared instead of being guarded.
        memory_keep(stacks + (number + 1) * STACK_SIZE - USUAL_DEPTH, USUAL_DEPTH);
        // Staggered, or the tops of all stacks would share cache sets.
        all->fiber[number].stack_top = stacks + (number + 1) * STACK_SIZE - number * 768;
        if (number > 0)
            borrow_storage(&all->fiber[number]);
    }
}

void fibers_prepare(int number, void (*function)(void)) {
    struct fiber *fiber = &all->fiber[number];
    uintptr_t *frame = libc_fill((uintptr_t *)fiber->stack_top - FRAME_WORDS, 0, FRAME_WORDS * sizeof *frame);
    frame[ENTRY_WORD] = (uintptr_t)function;
    fiber->saved = frame;
    fiber->has_run = true;
}

void fibers_switch(int next) {
    struct fiber *from = &all->fiber[all->current], *to = &all->fiber[all->current = next];
    fiber_swap(&from->saved, to->saved, to->thread_pointer, by_instruction);
}

#else

// With no threads, the program simply runs on the caller's stack.
static void (*only_function)(void);

void fibers_set_up(void) {}

void fibers_prepare(int number, void (*function)(void)) {
    (void)number;
    only_function = function;
}

void fibers_switch(int next) {
    (void)next;
    only_function();
}

#endif

int fibers_current(void) {
    return all ? all->current : SUPERVISOR;
}

pid_t fibers_thread_id(void) {
    return all ? all->fiber[all->current].id : getpid();
}

bool fibers_is_on_stack(uintptr_t address) {
    return (uintptr_t)all->fiber[all->current].stack_top - address < STACK_SIZE - GUARD_SIZE;
}

bool fibers_switch_in_user_space(void) {
    return HAS_FIBERS && by_instruction;
}

struct range fibers_storage(int number) {
    return all->fiber[number].storage;
}

void fibers_clear_stacks(void) {
    for (struct fiber *fiber = all->fiber; fiber < all->fiber + SUPERVISOR; fiber++) {
        if (fiber->has_run)
            libc_fill((char *)((uintptr_t)(fiber->stack_top - 1) & -(uintptr_t)USUAL_DEPTH), 0, USUAL_DEPTH);
        fiber->has_run = false;
    }
}
