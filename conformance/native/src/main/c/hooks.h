// What a runtime that was compiled with -fsanitize=thread calls at each access. The driver defines these functions in
// place of the sanitizer's own library.
#pragma once

#include "order.h"

// The place in the runtime that called the current function.
#define CALLER ((uintptr_t)__builtin_return_address(0) - 1)

// The runtime is about to make this plain access, itself or through libc.
void hooks_plain(const volatile void *address, size_t size, bool writes, uintptr_t code);

// Where the calling thread last called a hook. A fault in the driver is blamed on that place.
uintptr_t hooks_last_caller(void);
