"""Store buffers, histories and happens-before, kept in the state under these keys:

    "view", holder      What happens before a thread's next step, or before the next taking of a lock.
    "history", place    The stores that may still be read, oldest first. Only `release_acquire` has more than one.
    "buffer", thread    The stores that wait, oldest first, with None for a release fence between them.
    "accesses",         Each thread's latest read and write of each plain place.

A view is a set of facts: an Access that happens before, or a store that is Outdated. A thread has two more views: what
it had at its last release fence, and what its next acquire fence will give it.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from language import types as t
from oracle import values
from oracle.choices import Choices
from oracle.model import Actor, Model, Place, State
from oracle.values import Value

ACQUIRES = ("acquire", "acq_rel", "seq_cst")
RELEASES = ("release", "acq_rel", "seq_cst")
View = frozenset[Any]


class Access(NamedTuple):
    thread: Actor
    place: Place
    writes: bool
    in_atomic: bool = False

    def conflicts_with(self, other: "Access") -> bool:
        if self.thread == other.thread or (self.in_atomic and other.in_atomic):
            return False
        return (self.writes or other.writes) and self.place.overlaps(other.place)


class Outdated(NamedTuple):
    place: Place
    position: int


class Store(NamedTuple):
    value: Value
    view: View = frozenset()
    is_update: bool = False  # Nothing can come between this and the store that it read.


class Buffered(NamedTuple):
    place: Place
    store: Store
    releases: bool


def elements(place: Place) -> list[Place]:
    return [inner for part in place.parts() for inner in elements(part)] if isinstance(place.type, t.Array) else [place]


def initial_histories(model: Model, state: State) -> State:
    atomics = [element for place in model.places.values() if place.kind == "atomic" for element in elements(place)]
    return {("history", place): (Store(values.get(state[place.root], place.path)),) for place in atomics}


class WeakMemory:
    """What one thread does to the memory in one step."""

    def __init__(self, model: Model, state: State, choices: Choices, thread: Actor) -> None:
        assert model.memory
        self.kind = model.memory.kind
        self.bound = model.memory.bound
        self.state = state
        self.choices = choices
        self.thread = thread
        self.reads: list[Access] = []
        self.races: list[Access] = []
        self.locks_taken: list[Place] = []
        self.met_the_bound = False

    # Views. One that is empty has no key, and nor has an empty buffer.

    def view(self, holder: object) -> View:
        return self.state.get(("view", holder)) or frozenset()

    def keep(self, key: tuple[Any, ...], contents: Value) -> None:
        self.state[key] = contents
        if not contents:
            del self.state[key]

    def learn(self, holder: object, facts: View) -> None:
        self.keep(("view", holder), self.view(holder) | facts)

    def change_every_view(self, change: Callable[[View], View]) -> None:
        def changed(store: Store) -> Store:
            return store._replace(view=change(store.view)) if store.view else store

        for key, contents in list(self.state.items()):
            if key[0] == "view":
                self.keep(key, change(contents))
            elif key[0] == "history":
                self.state[key] = tuple(map(changed, contents))
            elif key[0] == "buffer":
                self.state[key] = tuple(entry and entry._replace(store=changed(entry.store)) for entry in contents)

    # Plain variables and locks.

    def access(self, access: Access) -> None:
        earlier = self.state.get(("accesses",), frozenset())
        if any(access.conflicts_with(other) for other in earlier - self.view(self.thread)):
            self.races.append(access)
        if not access.writes:
            self.reads.append(access)
        # Whatever would race with an earlier read races with this write, or comes after both.
        superseded = {other for other in earlier if access.writes and not other.writes and other.place == access.place}
        if access in earlier or superseded:
            self.change_every_view(lambda view: view - superseded - {access})
        self.state["accesses",] = (earlier - superseded) | {access}
        self.learn(self.thread, frozenset([access]))

    def synchronise(self, lock: Place, takes: bool, gives: bool) -> None:
        if takes or gives:
            self.empty_buffer()
        if takes:
            self.locks_taken.append(lock)
            self.learn(self.thread, self.view(lock))
        if gives:
            self.learn(lock, self.view(self.thread))

    def repeat_failed_try(self, attempt: "WeakMemory") -> None:
        """Of a try that ends in waiting only the reads remain, and the locks count as taken and given back."""
        for access in attempt.reads:
            self.access(access)
        for lock in attempt.locks_taken:
            self.learn(lock, self.view(self.thread))

    # Atomic variables.

    def load(self, place: Place, order: str) -> Value:
        own = [entry for entry in self.buffer() if entry and entry.place == place]
        if own:
            return own[-1].store.value
        self.join_total_order(order)
        store = self.read(place, self.choices.pick(self.visible(place)), order)
        self.join_total_order(order)
        return store.value

    def store(self, place: Place, value: Value, order: str) -> None:
        self.join_total_order(order)
        store = Store(value, self.released(order))
        if self.kind in ("tso", "pso") and order != "seq_cst":
            if sum(entry is not None for entry in self.buffer()) == self.bound:
                self.met_the_bound = True
                self.flush(0)
            self.state["buffer", self.thread] = (*self.buffer(), Buffered(place, store, order in RELEASES))
            return
        self.empty_buffer()
        self.write(place, self.choices.pick([n for n in self.visible(place) if self.has_room_after(place, n)]), store)
        self.join_total_order(order)

    def update(self, place: Place, method: str, arguments: tuple[Value, ...], orders: tuple[str, ...]) -> Value:
        def fails(position: int) -> bool:
            return method == "compare_exchange" and self.state["history", place][position].value != arguments[0]

        self.empty_buffer()
        self.join_total_order(orders[0])
        position = self.choices.pick([n for n in self.visible(place) if fails(n) or self.has_room_after(place, n)])
        if fails(position):
            self.read(place, position, orders[-1])
            return False
        old = self.read(place, position, orders[0])
        new, result = values.apply_method(place.type, old.value, method, arguments)
        view = old.view | self.released(orders[0])
        self.write(place, position, Store(values.stored(place.type, new), view, is_update=True))
        self.join_total_order(orders[0])
        return result

    def fence(self, order: str) -> None:
        if order in ACQUIRES:
            self.learn(self.thread, self.view(("acquire fence", self.thread)))
        if order == "seq_cst":
            self.empty_buffer()
            self.join_total_order(order)
        if order in RELEASES:
            self.learn(("release fence", self.thread), self.view(self.thread))
            if self.buffer() and self.buffer()[-1]:
                self.state["buffer", self.thread] += (None,)

    def released(self, order: str) -> View:
        return self.view(self.thread if order in RELEASES else ("release fence", self.thread))

    def join_total_order(self, order: str) -> None:
        """What one `seq_cst` operation has seen, the later ones see. That does not make it happen before them."""
        if order == "seq_cst":
            self.learn(self.thread, self.view("seq_cst"))
            self.learn("seq_cst", frozenset(fact for fact in self.view(self.thread) if isinstance(fact, Outdated)))

    # Histories.

    def visible(self, place: Place) -> list[int]:
        view = self.view(self.thread)
        return [n for n in range(len(self.state["history", place])) if Outdated(place, n) not in view]

    def has_room_after(self, place: Place, position: int) -> bool:
        return not any(store.is_update for store in self.state["history", place][position + 1 : position + 2])

    def see(self, place: Place, position: int) -> None:
        self.learn(self.thread, frozenset(Outdated(place, older) for older in range(position)))

    def read(self, place: Place, position: int, order: str) -> Store:
        store: Store = self.state["history", place][position]
        self.see(place, position)
        self.learn(self.thread if order in ACQUIRES else ("acquire fence", self.thread), store.view)
        return store

    def write(self, place: Place, after: int, store: Store) -> None:
        history = self.state["history", place]
        if self.kind == "release_acquire":
            self.state["history", place] = (*history[: after + 1], store, *history[after + 1 :])
            self.move_views(place, beyond=after, by=1)
            self.see(place, after + 1)
            if len(history) == self.bound:
                self.met_the_bound = True
                self.state["history", place] = self.state["history", place][1:]
                self.move_views(place, beyond=0, by=-1)
        else:
            self.state["history", place] = (Store(store.value, store.view),)
        latest = self.state["history", place][-1].value
        self.state[place.root] = values.put(self.state[place.root], place.path, latest)

    def move_views(self, place: Place, beyond: int, by: int) -> None:
        """Keeps views on their stores when one is put into a history or taken out."""

        def moved(view: View) -> View:
            outdated = {fact for fact in view if isinstance(fact, Outdated) and fact.place == place}
            if len(outdated) <= beyond:
                return view
            return (view - outdated) | {Outdated(place, older) for older in range(len(outdated) + by)}

        self.change_every_view(moved)

    def catch_up(self) -> None:
        for key, history in list(self.state.items()):
            if key[0] == "history":
                self.see(key[1], len(history) - 1)

    # Buffers.

    def buffer(self) -> tuple[Any, ...]:
        return self.state.get(("buffer", self.thread)) or ()

    def may_leave(self) -> Iterator[int]:
        for position, entry in enumerate(self.buffer()):
            if entry is None or (position > 0 and self.kind == "tso"):
                return
            if not any(entry.releases or entry.place == older.place for older in self.buffer()[:position]):
                yield position

    def flush(self, position: int) -> None:
        entry, rest = self.buffer()[position], values.without(self.buffer(), position)
        self.keep(("buffer", self.thread), rest[1:] if rest[:1] == (None,) else rest)
        self.write(entry.place, 0, entry.store)

    def empty_buffer(self) -> None:
        while self.buffer():
            self.flush(0)
