// The library under test, as its adapter describes it.
#pragma once

#include "base/support.h"

#include <arccheck.h>

typedef void *id;

enum { SINGLE_OVERRIDES = ARCCHECK_CUSTOM_RETAIN | ARCCHECK_CUSTOM_RELEASE | ARCCHECK_CUSTOM_AUTORELEASE };

extern struct arccheck_adapter adapter;
extern bool adapter_is_built_in;

// Where the adapter's callbacks go.
extern const struct observer {
    void (*dealloc)(id);
    void (*initialize)(void *class);
    void (*sent)(enum arccheck_message, id);
    void (*warned)(enum arccheck_warning);
    void (*moved)(id from, id to);
} * observer;

// Loads libraries in order, the one under test last, and has its adapter describe it. That is the library's own, or
// else one that is built in. Fails if the description has a mistake.
void adapter_load(int count, char **paths);

// Sends the greeting, with the claims that follow from the description and then these, each after a space.
void adapter_print_greeting(const char *more);
