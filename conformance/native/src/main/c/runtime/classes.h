// The adapter's classes, and the objects that a program makes of them.
#pragma once

#include "protocol/program.h"
#include "runtime/adapter.h"

// Every set of traits but those with ARCCHECK_UNINITIALIZED is below this.
enum { TRAIT_SETS = ARCCHECK_UNINITIALIZED };

bool classes_exist(unsigned traits);

// Defines one for each set of traits that exists.
void classes_define(void);

// Makes what the program's steps each need a new one of: an uninitialized class, a literal or a class object. It is
// done before they run, so that no race steps through it. Returns whether there were any.
bool classes_prepare(void);

// The class or immortal value of an alloc, setClass, literal or classObject.
void *classes_of(const struct step *);

// The name of the object that an uninitialized class was made for, or 0.
uint32_t classes_instance(const void *class);

// A new object. `class` may be null if that is the usual one for its traits, and `neighbour` if it has none.
id classes_allocate(unsigned traits, void *class, id neighbour);
