"""Connects the toy runtime to arccheck, as docs/protocol.md describes.

./arccheck check 'exec:python3 examples/python/runner.py'
"""

from __future__ import annotations

import sys
import traceback
from collections import Counter, defaultdict
from typing import Iterator, NamedTuple, Union

from runtime import Id, Object, Runtime, Slot

CAPABILITIES = "weak pools strong-variables associations heap-accounting"


class Call(NamedTuple):
    number: str
    operation: str
    operands: list[str]
    times: int


class Hook(NamedTuple):
    owner: str
    body: list[Step]


Step = Union[Call, Hook]


class DeallocatedTwice(Exception):
    pass


def say(*words: object) -> None:
    print(*words, flush=True)


def read_steps(lines: Iterator[list[str]], until: str) -> list[Step]:
    steps: list[Step] = []
    while (words := next(lines))[0] != until:
        if words[0] == "onDealloc":
            steps.append(Hook(words[1], read_steps(lines, "}")))
        else:
            times = int(words.pop()[1:]) if words[-1].startswith("x") else 1
            steps.append(Call(words[0], words[1], words[2:], times))
    return steps


class Run:
    """One program on a fresh runtime."""

    def __init__(self) -> None:
        self.runtime = Runtime()
        self.objects: dict[str, Object] = {}
        self.names: dict[Id, str] = {None: "nil"}
        self.held: Counter[str] = Counter()
        self.dead: set[str] = set()
        self.hooks: dict[str, list[Step]] = {}
        self.slots: defaultdict[str, Slot] = defaultdict(Slot)
        self.variables: defaultdict[str, Slot] = defaultdict(Slot)
        self.pools: dict[str, int] = {}  # the open ones, outermost first

    def run(self, steps: list[Step]) -> None:
        for step in steps:
            if isinstance(step, Hook):
                self.hooks[step.owner] = step.body
            else:
                self.call(step)

    def clean_up(self, steps: list[Step]) -> None:
        self.hooks.clear()
        for step in steps:
            assert isinstance(step, Call)
            name = step.operands[0]
            usable = name[0] == "v" or name in self.objects or name in self.slots or name in self.pools
            if not usable or name in self.dead:
                continue
            if step.operation != "release":
                self.call(step)
                continue
            held = self.held[name]
            if held > 1:
                self.call(step._replace(number=f"{step.number} x{held - 1}", times=held - 1))
            if held > 0:
                self.call(step)

    def call(self, call: Call) -> None:
        say("call", call.number)
        results = dict.fromkeys(self.perform(call.operation, *call.operands) for _ in range(call.times))
        say("return", "/".join(list(results)[:2]))

    def perform(self, operation: str, a: str, b: str = "", c: str = "", policy: str = "") -> str:
        runtime, value, name = self.runtime, self.objects.get, self.names
        match operation:
            case "alloc":
                self.objects[a] = runtime.alloc(self.dealloc, self.copy)
                name[self.objects[a]] = a
                self.held[a] = 1
            case "retain":
                self.held[a] += 1
                return name[runtime.retain(value(a))]
            case "release":
                self.held[a] -= 1
                runtime.release(value(a))
            case "expect":
                return "dead" if a in self.dead else "live"
            case "initWeak" | "storeWeak":
                return name[runtime.store_weak(self.slots[a], value(b))]
            case "loadWeakRetained":
                loaded = name[runtime.load_weak_retained(self.slots[a])]
                self.held[loaded] += 1
                return loaded
            case "copyWeak":
                runtime.copy_weak(self.slots[a], self.slots[b])
            case "moveWeak":
                runtime.move_weak(self.slots[a], self.slots[b])
            case "destroyWeak":
                runtime.destroy_weak(self.slots.pop(a))
            case "push":
                self.pools[a] = runtime.push()
                return "token"
            case "pop":
                runtime.pop(self.pools[a])
                while self.pools.popitem()[0] != a:
                    pass
            case "autorelease":
                self.held[a] -= 1
                return name[runtime.autorelease(value(a))]
            case "retainAutorelease":
                return name[runtime.retain_autorelease(value(a))]
            case "storeStrong":
                runtime.store_strong(self.variables[a], value(b))
            case "loadStrong":
                return name[self.variables[a].value]
            case "setAssociated":
                runtime.set_associated(self.objects[a], b, value(c), policy)
            case "getAssociated":
                return name[runtime.get_associated(self.objects[a], b)]
            case "removeAssociated":
                runtime.remove_associated(value(a))
        return ""

    def dealloc(self, obj: Object) -> None:
        name = self.names[obj]
        say("enter", name)
        if name in self.dead:
            raise DeallocatedTwice
        self.dead.add(name)
        self.run(self.hooks.get(name, []))
        say("leave", name)

    def copy(self, obj: Object) -> Id:
        say("sent copy", self.names[obj])
        return self.runtime.retain(obj)


def main() -> None:
    sys.setrecursionlimit(20_000)  # deallocs nest a thousand deep
    say("arccheck 1")
    say("name toy runtime in Python")
    say("capabilities", CAPABILITIES)

    lines = (line.split() for line in sys.stdin)
    for request in lines:
        if request == ["more"]:
            say("done")
            continue
        steps, clean_up = read_steps(lines, "cleanUp"), read_steps(lines, "run")
        run = Run()
        try:
            run.run(steps)
            run.clean_up(clean_up)
        except DeallocatedTwice:
            say("end crashed")
        except Exception as error:  # the runtime's own: say where, since a report has room for one line
            origin = traceback.extract_tb(error.__traceback__)[-1]
            say("end crashed", f"{error!r} at {origin.filename}:{origin.lineno}")
        else:
            say("census", run.runtime.live_objects, 0)
            say("end completed")


if __name__ == "__main__":
    main()
