//! An adapter for the standard library's `Arc` and `Weak`.
mod arccheck;

use arccheck::*;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use std::sync::{Arc, Weak};

/// It has a size, so that each object has an address of its own.
struct Thing(#[allow(dead_code)] u8);

impl Drop for Thing {
    fn drop(&mut self) {
        unsafe { arccheck_dealloc(self as *mut Thing as Pointer) }
    }
}

fn leak(object: Arc<Thing>) -> Pointer {
    Arc::into_raw(object) as Pointer
}

unsafe fn downgrade(object: Pointer) -> Weak<Thing> {
    if object.is_null() {
        return Weak::new();
    }
    Arc::downgrade(&ManuallyDrop::new(Arc::from_raw(object as *const Thing)))
}

unsafe extern "C" fn allocate() -> Pointer {
    leak(Arc::new(Thing(0)))
}

unsafe extern "C" fn retain(object: Pointer) -> Pointer {
    Arc::increment_strong_count(object as *const Thing);
    object
}

unsafe extern "C" fn release(object: Pointer) {
    Arc::decrement_strong_count(object as *const Thing)
}

unsafe extern "C" fn weak_init(slot: Pointer, value: Pointer) -> Pointer {
    slot.cast::<Weak<Thing>>().write(downgrade(value));
    null_mut()
}

unsafe extern "C" fn weak_store(slot: Pointer, value: Pointer) -> Pointer {
    *slot.cast::<Weak<Thing>>() = downgrade(value);
    null_mut()
}

unsafe extern "C" fn weak_load(slot: Pointer) -> Pointer {
    (*slot.cast::<Weak<Thing>>()).upgrade().map_or(null_mut(), leak)
}

unsafe extern "C" fn weak_destroy(slot: Pointer) {
    slot.cast::<Weak<Thing>>().drop_in_place()
}

#[no_mangle]
pub extern "C" fn arccheck_describe_v1(adapter: &mut Adapter) {
    adapter.deviations = SILENT_WEAK_STORES
        | NO_DYING_STORES
        | NO_DYING_RETAINS
        | NO_NIL_COUNTS
        | NO_RACING_SLOT_WRITES
        | SLOTS_NEED_DESTROY;
    adapter.allocate = Some(allocate);
    adapter.retain = Some(retain);
    adapter.release = Some(release);
    adapter.weak_init = Some(weak_init);
    adapter.weak_store = Some(weak_store);
    adapter.weak_load = Some(weak_load);
    adapter.weak_destroy = Some(weak_destroy);
}
