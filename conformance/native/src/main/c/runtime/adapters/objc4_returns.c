// A returning call skips the pool only if it returns to the very instructions that a compiler puts before an accepting
// call. The names that assembly uses are spelled out, since Mach-O would put an underscore before them.
#include "objc4.h"

#ifdef __APPLE__
#define IN_TEXT(code) ".pushsection __TEXT,__text\n" code ".popsection\n"
#else
#define IN_TEXT(code) ".pushsection .text\n" code ".popsection\n"
#endif

#if defined(__x86_64__)

static struct arccheck_adapter bound;

__attribute__((used)) static id (*keeping_call)(id) __asm__("arccheck_keeping_call");
__attribute__((used)) static id (*claiming_call)(id) __asm__("arccheck_claiming_call");
__attribute__((visibility("hidden"))) id keep_result(id, id (*callee)(id)) __asm__("arccheck_keep_result");
__attribute__((visibility("hidden"))) id claim_result(id, id (*callee)(id)) __asm__("arccheck_claim_result");

#define CALL_SEQUENCE(name, target)                                                                                    \
    __asm__(IN_TEXT(#name ":\n.cfi_startproc\n push %rax\n.cfi_adjust_cfa_offset 8\n call *%rsi\n"                     \
                          ".byte 0x48, 0x89, 0xc7\n call 1f\n pop %rcx\n ret\n.cfi_endproc\n1: jmp *" #target          \
                          "(%rip)\n"))
CALL_SEQUENCE(arccheck_keep_result, arccheck_keeping_call);
CALL_SEQUENCE(arccheck_claim_result, arccheck_claiming_call);

static id paired_return(id object, bool callee_retains, bool caller_keeps) {
    return (caller_keeps ? keep_result : claim_result)(object, callee_retains ? bound.retain_autorelease_return_value
                                                                              : bound.autorelease_return_value);
}

void objc4_bind_returns(struct arccheck_adapter *adapter) {
    bound = *adapter;
    keeping_call = adapter->retain_autoreleased_return_value;
    claiming_call = adapter->unsafe_claim_autoreleased_return_value;
    adapter->paired_return = paired_return;
}

#elif defined(__aarch64__)

static struct arccheck_adapter bound;

// The marker is the move of x29 to itself.
__attribute__((visibility("hidden"))) id call_with_marker(id, id (*callee)(id)) __asm__("arccheck_call_with_marker");
__asm__(IN_TEXT(".p2align 2\narccheck_call_with_marker:\n stp x29, x30, [sp, #-16]!\n mov x29, sp\n blr x1\n"
                " mov x29, x29\n ldp x29, x30, [sp], #16\n ret\n"));

static id marked_return(id object, bool callee_retains) {
    return call_with_marker(object,
                            callee_retains ? bound.retain_autorelease_return_value : bound.autorelease_return_value);
}

static id paired_return(id object, bool callee_retains, bool caller_keeps) {
    id result = marked_return(object, callee_retains);
    return (caller_keeps ? bound.retain_autoreleased_return_value
                         : bound.unsafe_claim_autoreleased_return_value)(result);
}

void objc4_bind_returns(struct arccheck_adapter *adapter) {
    bound = *adapter;
    adapter->marked_return = marked_return;
    adapter->paired_return = paired_return;
}

#else

void objc4_bind_returns(struct arccheck_adapter *adapter) {
    (void)adapter;
}

#endif
