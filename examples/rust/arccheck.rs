//! A binding for arccheck.h, which says what each member means. Copy this file beside your adapter.
#![allow(dead_code)]

use std::os::raw::{c_char, c_uint, c_void};

pub type Pointer = *mut c_void;

pub const SLOT_SIZE: usize = 32;

pub const ABORTS_ON_DYING_STORE: c_uint = 1 << 0;
pub const SILENT_WEAK_STORES: c_uint = 1 << 1;
pub const NO_DYING_STORES: c_uint = 1 << 2;
pub const NO_DYING_RETAINS: c_uint = 1 << 3;
pub const NO_NIL_COUNTS: c_uint = 1 << 4;
pub const NO_RACING_SLOT_WRITES: c_uint = 1 << 5;
pub const NO_RACING_SLOT_CALLS: c_uint = 1 << 6;
pub const MOVES_END_SOURCE: c_uint = 1 << 7;
pub const SLOTS_NEED_DESTROY: c_uint = 1 << 8;
pub const NO_ATOMIC_POLICIES: c_uint = 1 << 9;
pub const NO_COPY_POLICIES: c_uint = 1 << 10;
pub const NO_RACING_TRY_RETAIN: c_uint = 1 << 11;

/// It starts zeroed, so each function starts as `None`.
#[repr(C)]
pub struct Adapter {
    pub name: *const c_char,
    pub deviations: c_uint,
    pub allocate: Option<unsafe extern "C" fn() -> Pointer>,
    pub retain: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub release: Option<unsafe extern "C" fn(Pointer)>,
    pub weak_init: Option<unsafe extern "C" fn(Pointer, Pointer) -> Pointer>,
    pub weak_store: Option<unsafe extern "C" fn(Pointer, Pointer) -> Pointer>,
    pub weak_load: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub weak_destroy: Option<unsafe extern "C" fn(Pointer)>,
    pub weak_copy: Option<unsafe extern "C" fn(Pointer, Pointer)>,
    pub weak_move: Option<unsafe extern "C" fn(Pointer, Pointer)>,
    pub weak_init_or_nil: Option<unsafe extern "C" fn(Pointer, Pointer) -> Pointer>,
    pub weak_store_or_nil: Option<unsafe extern "C" fn(Pointer, Pointer) -> Pointer>,
    pub associate: Option<unsafe extern "C" fn(Pointer, *const c_void, Pointer, c_uint)>,
    pub associated: Option<unsafe extern "C" fn(Pointer, *const c_void) -> Pointer>,
    pub remove_associations: Option<unsafe extern "C" fn(Pointer)>,
    pub count_limit: u64,
    pub retain_many: Option<unsafe extern "C" fn(Pointer, u64)>,
    pub release_many: Option<unsafe extern "C" fn(Pointer, u64)>,
    pub pool_push: Option<unsafe extern "C" fn() -> Pointer>,
    pub pool_pop: Option<unsafe extern "C" fn(Pointer)>,
    pub autorelease: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub retain_autorelease: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub weak_load_autoreleased: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub exit_thread: Option<unsafe extern "C" fn()>,
    pub autorelease_return_value: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub retain_autorelease_return_value: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub retain_autoreleased_return_value: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub unsafe_claim_autoreleased_return_value: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub paired_return: Option<unsafe extern "C" fn(Pointer, bool, bool) -> Pointer>,
    pub store_strong: Option<unsafe extern "C" fn(*mut Pointer, Pointer)>,
    pub tagged: Option<unsafe extern "C" fn(usize) -> Pointer>,
    pub literal: Option<unsafe extern "C" fn() -> Pointer>,
    pub class_object: Option<unsafe extern "C" fn() -> Pointer>,
    pub traits: c_uint,
    pub define_class: Option<unsafe extern "C" fn(c_uint) -> Pointer>,
    pub allocate_instance: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub ivar: Option<unsafe extern "C" fn(Pointer, c_uint) -> *mut Pointer>,
    pub set_class: Option<unsafe extern "C" fn(Pointer, Pointer)>,
    pub get_property: Option<unsafe extern "C" fn(Pointer, bool) -> Pointer>,
    pub set_property: Option<unsafe extern "C" fn(Pointer, Pointer, c_uint)>,
    pub set_property_optimized: Option<unsafe extern "C" fn(Pointer, Pointer, c_uint)>,
    pub get_struct: Option<unsafe extern "C" fn(Pointer, *const c_void, usize)>,
    pub set_struct: Option<unsafe extern "C" fn(Pointer, *const c_void, usize)>,
    pub stack_block: Option<unsafe extern "C" fn(Pointer, Pointer, c_uint) -> Pointer>,
    pub global_block: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub byref: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub end_scope: Option<unsafe extern "C" fn(Pointer)>,
    pub captured: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub block_copy: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub block_release: Option<unsafe extern "C" fn(Pointer)>,
    pub retain_block: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub objc4: *const c_char,
    pub slots_hold_pointers: bool,
    pub warning_in_line: Option<unsafe extern "C" fn(*const c_char) -> c_uint>,
    pub retain_count: Option<unsafe extern "C" fn(Pointer) -> usize>,
    pub try_retain: Option<unsafe extern "C" fn(Pointer) -> bool>,
    pub is_deallocating: Option<unsafe extern "C" fn(Pointer) -> bool>,
    pub marked_return: Option<unsafe extern "C" fn(Pointer, bool) -> Pointer>,
    pub retain_if_live: Option<unsafe extern "C" fn(Pointer) -> Pointer>,
    pub refuses_release: Option<unsafe extern "C" fn(Pointer) -> bool>,
    pub thread_start: Option<unsafe extern "C" fn()>,
    pub thread_end: Option<unsafe extern "C" fn()>,
    pub collect: Option<unsafe extern "C" fn()>,
}

extern "C" {
    /// The object has lost its last reference. Call this from its `drop`.
    pub fn arccheck_dealloc(object: Pointer);
}
