// What the adapters of Objective-C runtimes share: the ARC entry points, and the classes that a compiler would have
// emitted for a test program, made at run time.
#pragma once

#include "built_in.h"

typedef void *id;
typedef struct objc_class *Class;
typedef const struct objc_selector *SEL;
typedef void (*IMP)(void);

extern struct objc_functions {
    Class (*objc_allocateClassPair)(Class, const char *, size_t);
    void (*objc_registerClassPair)(Class);
    bool (*class_addMethod)(Class, SEL, IMP, const char *);
    size_t (*class_getInstanceSize)(Class);
    IMP (*class_getMethodImplementation)(Class, SEL);
    SEL (*sel_registerName)(const char *);
} objc;

// How one runtime makes classes and objects.
struct objc_dialect {
    // Begins the class from which all test classes derive. Its instances end in `extra` bytes for the ivars.
    Class (*begin_base_class)(const char *name, size_t extra);
    // A class that is ready for use, and can still be given methods. If this is null, a class pair serves.
    Class (*subclass)(Class superclass, const char *name, unsigned traits);
    id (*allocate)(Class);
    // What a dealloc method ends with.
    void (*dispose)(id);
    // The method for a message, with the object's class initialized.
    IMP (*look_up)(id, SEL);
    // The base class has no allowsWeakReference or retainWeakReference, since the runtime never sends them.
    bool lacks_weak_methods;
};

// Binds the entry points, and `objc`.
void objc_bind(struct arccheck_adapter *);

// Defines the base class, and sets what makes objects. The adapter says which traits its classes can have.
void objc_define_classes(struct arccheck_adapter *, const struct objc_dialect *);

// Sets what makes literals and class objects, after objc_define_classes. A runtime's root class may already have the
// class methods that make a class ignore retain and release.
void objc_define_immortals(struct arccheck_adapter *, bool root_serves_classes);

// Sets the property accessors that the runtime exports, for an ivar at this offset.
void objc_bind_properties(struct arccheck_adapter *, ptrdiff_t offset);

// Sets the blocks group, if the runtime exports a blocks runtime.
void objc_bind_blocks(struct arccheck_adapter *);

// Gives a class the methods that copy an object, as an immutable one does.
void objc_add_copying(Class);

#define ADD_METHOD(class, name, function, types)                                                                       \
    objc.class_addMethod(class, objc.sel_registerName(name), (IMP)function, types)

// Methods for any class.
void objc_do_nothing(void);
bool objc_yes(void);
id objc_self(id);
