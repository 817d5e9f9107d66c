"""A toy ARC runtime, with the entry points of the real ones less their objc_ prefix. None is nil."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Callable, Optional


@dataclass(eq=False)
class Object:
    dealloc: Callable[[Object], None]
    copy: Callable[[Object], Id]
    count: int = 1
    deallocating: bool = False
    weak_slots: set[Slot] = field(default_factory=set)
    associations: dict[str, tuple[Object, str]] = field(default_factory=dict)


Id = Optional[Object]


@dataclass(eq=False)
class Slot:
    """A weak or strong variable."""

    value: Id = None


class Runtime:
    def __init__(self) -> None:
        self.live_objects = 0
        self._autoreleased: list[Object] = []

    def alloc(self, dealloc: Callable[[Object], None], copy: Callable[[Object], Id]) -> Object:
        self.live_objects += 1
        return Object(dealloc, copy)

    def retain(self, obj: Id) -> Id:
        if obj:
            obj.count += 1
        return obj

    def release(self, obj: Id) -> None:
        if not obj:
            return
        obj.count -= 1
        if obj.count == 0 and not obj.deallocating:
            obj.deallocating = True
            for slot in obj.weak_slots:
                slot.value = None
            obj.dealloc(obj)
            self.remove_associated(obj)
            self.live_objects -= 1

    def store_strong(self, variable: Slot, obj: Id) -> None:
        old, variable.value = variable.value, self.retain(obj)
        self.release(old)

    def store_weak(self, slot: Slot, obj: Id) -> Id:
        if slot.value:
            slot.value.weak_slots.remove(slot)
        slot.value = obj if obj and not obj.deallocating else None
        if slot.value:
            slot.value.weak_slots.add(slot)
        return slot.value

    def load_weak_retained(self, slot: Slot) -> Id:
        return self.retain(slot.value)

    def copy_weak(self, destination: Slot, source: Slot) -> None:
        self.store_weak(destination, source.value)

    def move_weak(self, destination: Slot, source: Slot) -> None:
        self.copy_weak(destination, source)
        self.store_weak(source, None)

    def destroy_weak(self, slot: Slot) -> None:
        self.store_weak(slot, None)

    def push(self) -> int:
        return len(self._autoreleased)

    def pop(self, token: int) -> None:
        while len(self._autoreleased) > token:
            self.release(self._autoreleased.pop())

    def autorelease(self, obj: Id) -> Id:
        if obj:
            self._autoreleased.append(obj)
        return obj

    def retain_autorelease(self, obj: Id) -> Id:
        return self.autorelease(self.retain(obj))

    def set_associated(self, owner: Object, key: str, value: Id, policy: str) -> None:
        if value and policy != "assign":
            value = value.copy(value) if policy.startswith("copy") else self.retain(value)
        old, old_policy = owner.associations.pop(key, (None, "assign"))
        if value:
            owner.associations[key] = value, policy
        if old_policy != "assign":
            self.release(old)

    def get_associated(self, owner: Object, key: str) -> Id:
        value, policy = owner.associations.get(key, (None, "assign"))
        return self.retain_autorelease(value) if policy in ("retain", "copy") else value

    def remove_associated(self, owner: Id) -> None:
        if owner:
            removed, owner.associations = owner.associations, {}
            for value, policy in removed.values():
                if policy != "assign":
                    self.release(value)
