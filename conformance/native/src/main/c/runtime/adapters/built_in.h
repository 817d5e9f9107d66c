// The adapters that the driver has for a library that brings none. Each uses only the public header, and is given its
// name.
//
// An exported test puts several of these files into one, so no two of them may use the same static name.
#pragma once

#include <arccheck.h>

typedef void describer(struct arccheck_adapter *);

describer gnustep_describe, gobject_describe, objc4_describe, objfw_describe, objfw_runtime_describe, swift_describe;

// The one for the library that is loaded. Refuses the library if there is none.
describer *built_in_describer(const char **name);

// Sets a function pointer to the export of the same name, or to this one.
#define REQUIRE(pointer) BIND(pointer, #pointer)
#define BIND(pointer, symbol) (*(void **)&(pointer) = arccheck_require(symbol))
