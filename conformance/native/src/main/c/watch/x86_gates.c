#include "watch/x86_gates.h"

#ifdef __x86_64__

_Static_assert(offsetof(struct gate_frame, flags) == 128 && offsetof(struct gate_frame, return_address) == 144,
               "the offsets below are those of a gate_frame");

__asm__(".text\n"
        // Moves each general register to or from its place in the frame.
        ".macro each_register action\n"
        "    .set .Lplace, 0\n"
        "    .irp name, rax, rcx, rdx, rbx, rsp, rbp, rsi, rdi, r8, r9, r10, r11, r12, r13, r14, r15\n"
        "        .ifnc \\name, rsp; \\action %\\name; .endif\n"
        "        .set .Lplace, .Lplace + 8\n"
        "    .endr\n"
        ".endm\n"
        ".macro save register; mov \\register, .Lplace(%rsp); .endm\n"
        ".macro load register; mov .Lplace(%rsp), \\register; .endm\n"

        // Tells an unwinder that the register with this DWARF number is at RBX + offset (DW_CFA_expression).
        ".macro kept_at number, offset\n"
        "    .cfi_escape 0x10, \\number, 3, 0x73, (\\offset & 127) | 128, \\offset >> 7\n"
        ".endm\n"

        ".macro save_sse\n"
        "    sub $256, %rsp\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; movaps %xmm\\n, 16 * \\n(%rsp); .endr\n"
        ".endm\n"
        ".macro load_sse\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15; movaps 16 * \\n(%rsp), %xmm\\n; .endr\n"
        ".endm\n"

        // The mask stands for x87, SSE, AVX and AVX-512. XSAVE leaves most of its header, which has to be zero.
        ".macro save_all\n"
        "    sub $4096, %rsp; and $-64, %rsp\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7; movq $0, 512 + 8 * \\n(%rsp); .endr\n"
        "    mov $0xe7, %eax; xor %edx, %edx; xsave64 (%rsp)\n"
        ".endm\n"
        ".macro load_all\n"
        "    mov $0xe7, %eax; xor %edx, %edx; xrstor64 (%rsp)\n"
        ".endm\n"

        ".macro gate vectors\n"
        "    .globl gate_saving_\\vectors; .hidden gate_saving_\\vectors\n"
        "gate_saving_\\vectors:\n"
        "    .cfi_startproc; .cfi_signal_frame\n"
        "    lea -144(%rsp), %rsp\n"
        "    each_register save\n"
        "    lahf; seto %al; mov %rax, 128(%rsp)\n"
        "    mov %rsp, %rbx\n"
        "    .cfi_escape 0x0f, 3, 0x73, 32, 0x06\n" // the caller's stack pointer is at RBX + 32
        "    kept_at 16, 136; kept_at 3, 24; kept_at 6, 40\n"
        "    kept_at 12, 96; kept_at 13, 104; kept_at 14, 112; kept_at 15, 120\n"
        "    save_\\vectors\n"
        "    mov %rbx, %rdi; call gates_handle\n"
        "    load_\\vectors\n"
        "    mov %rbx, %rsp\n"
        "    mov 128(%rsp), %rax; add $127, %al; sahf\n" // the addition overflows if the flag was set
        "    each_register load\n"
        "    lea 144(%rsp), %rsp\n"
        "    ret\n"
        "    .cfi_endproc\n"
        ".endm\n"
        "gate sse\n"
        "gate all\n"

        ".globl gate_attach, gate_detach; .hidden gate_attach, gate_detach\n"
        "gate_attach: pop %rax; jmp *%rdi\n"
        "gate_detach: ret\n");

#endif
