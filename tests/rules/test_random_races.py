"""Random programs that are ordered rightly, and the same with one ordering taken out.

One kernel plays a script from its arguments, so no program needs compiling. The oracle is a plain
graph of what must come before what.
"""

import itertools
import random
from dataclasses import dataclass

import numpy as np
import pytest

from support.bench import buffer

CORES = 3
PLACES = 2  # on each core, and in DRAM
DRAM = CORES
MOVERS = ("reader", "writer")
ACTORS = list(itertools.product(range(CORES), range(2)))
KINDS = (
    *("load", "store", "read", "write", "read_barrier", "flush", "write_barrier"),
    *("inc", "wait", "poll", "push", "pop", "spin"),
)
ORDERINGS = {"read_barrier", "flush", "write_barrier", "wait", "poll", "pop"}

PLAYER = (
    f"enum {{ {', '.join(f'k_{kind}' for kind in KINDS)} }};"
    + """
---
const uint32_t box = get_common_arg_val<uint32_t>(2);
for (uint32_t at = 1; at < get_arg_val<uint32_t>(0); ++at) {
    const uint32_t step = get_arg_val<uint32_t>(at);
    const uint32_t a = step >> 4 & 15, b = step >> 8 & 15, c = step >> 12;
    const auto far = [&] { return b == 3 ? target.get_noc_addr(c) : on_core(b, box + c * 128); };
    switch (step & 15) {
        case k_load: { [[maybe_unused]] uint32_t seen = km::l1(box + a * 128)[5]; break; }
        case k_store: km::l1(box + a * 128)[5] = c; break;
        case k_read: noc_async_read(far(), box + a * 128, 128); break;
        case k_write: noc_async_write(box + a * 128, far(), 128); break;
        case k_read_barrier: noc_async_read_barrier(); break;
        case k_flush: noc_async_writes_flushed(); break;
        case k_write_barrier: noc_async_write_barrier(); break;
        case k_inc: noc_semaphore_inc(on_core(b, get_semaphore(a)), 1); break;
        case k_wait: noc_semaphore_wait_min(semaphore(a), c); break;
        case k_poll: while (*semaphore(a) < c) {} break;
        case k_push:
            cb_reserve_back(a, 1); km::l1(get_write_ptr(a))[0] = 1; cb_push_back(a, 1); break;
        case k_pop: cb_wait_front(a, 1); cb_pop_front(a, 1); break;
        case k_spin: km::spin(c); break;
    }
}
noc_async_full_barrier();
"""
)


@dataclass(eq=False)
class Step:
    actor: tuple
    kind: str
    a: int = 0
    b: int = 0
    c: int = 0
    after: "Step | None" = None  # the increment or the push that it waits for

    def accesses(self):
        """Each as the side of the step, the place, and whether it writes."""
        near, far = (self.actor[0], self.a), (self.b, self.c)
        return {
            "load": [("near", near, False)],
            "store": [("near", near, True)],
            "read": [("near", near, True), ("far", far, False)],
            "write": [("near", near, False), ("far", far, True)],
        }.get(self.kind, [])


def completes(later, transfer, side):
    if transfer.kind == "read":
        return later.kind == "read_barrier"
    return later.kind == "write_barrier" or (later.kind, side) == ("flush", "near")


def races_in(steps):
    """The earlier step of each race, and whether both write the same value.

    The steps are in an order in which they could run.
    """
    known = dict.fromkeys(ACTORS, frozenset())
    told, done, races = {}, [], []
    holds, wrote = {}, {}  # a place starts with its own name
    for step in steps:
        sources = [holds.get(place, place) for _, place, writes in step.accesses() if not writes]
        wrote[step] = sources[0] if sources else step
        mine = set(known[step.actor])
        if step.after:
            mine |= told[step.after]
        for other, side, _, _ in done:
            if other.actor == step.actor and completes(step, other, side):
                mine.add((other, side))
        for side, place, writes in step.accesses():
            for other, its_side, its_place, it_writes in done:
                in_line = (other.actor, other.kind, its_side) == (step.actor, step.kind, side)
                in_line &= (step.kind, side) == ("write", "far")
                is_ordered = in_line or (other, its_side) in mine
                if its_place == place and (writes or it_writes) and not is_ordered:
                    are_alike = writes and it_writes and wrote[other] == wrote[step]
                    races.append((other, are_alike))
        for side, place, writes in step.accesses():
            done.append((step, side, place, writes))
            if writes:
                holds[place] = wrote[step]
        if step.kind in ("load", "store"):
            mine.add((step, "near"))
        known[step.actor] = told[step] = frozenset(mine)
        if step.kind == "inc":
            told[step] |= {
                (other, side)
                for other, side, _, _ in done
                if (other.actor, other.kind) == (step.actor, "write")
                and (side == "near" or other.b == step.b)
            }
    return races


def orderings(rng, steps, earlier, actor):
    """Steps that put the whole of an earlier one before whatever the actor does next."""
    sender = earlier.actor
    made = []
    if earlier.kind == "read":
        made.append(Step(sender, "read_barrier"))
    elif earlier.kind == "write" and rng.random() < 0.8:
        made.append(Step(sender, rng.choice(["flush", "write_barrier"])))
    if sender == actor:
        return made
    if sender[0] == actor[0] and rng.random() < 0.7:
        push = Step(sender, "push", sender[1])
        return [*made, push, Step(actor, "pop", sender[1], after=push)]
    semaphore = ACTORS.index(sender) * 2 + actor[1]
    inc = Step(sender, "inc", semaphore, actor[0])
    count = 1 + sum((one.kind, one.a, one.b) == ("inc", semaphore, actor[0]) for one in steps)
    return [*made, inc, Step(actor, rng.choice(["wait", "poll"]), semaphore, 0, count, inc)]


def ordered_program(rng):
    steps = []
    for number in range(1, 15):
        actor = rng.choice(ACTORS)
        kind = rng.choice(["load", "store", "read", "write"])
        step = Step(actor, kind, rng.randrange(PLACES), c=number)
        if kind in ("read", "write"):
            step.b = rng.choice([node for node in range(CORES + 1) if node != actor[0]])
            step.c = rng.randrange(PLACES)
        while races := races_in([*steps, step]):
            steps += orderings(rng, steps, races[-1][0], actor)
        steps.append(step)
    return steps


def without(steps, ordering):
    # Pops go in order, so taking out one puts each later one a push earlier.
    if ordering.kind != "pop":
        return [step for step in steps if step is not ordering]
    pops = [one for one in steps if (one.kind, one.actor) == ("pop", ordering.actor)]
    later = pops[pops.index(ordering) :]
    moved = {
        pop: Step(pop.actor, "pop", pop.a, after=before.after)
        for before, pop in itertools.pairwise(later)
    }
    return [moved.get(step, step) for step in steps if step is not ordering]


def findings_of(bench, box, steps, rng):
    scripts = {actor: [] for actor in ACTORS}
    for step in steps:
        if rng.random() < 0.2:
            scripts[step.actor].append(KINDS.index("spin") | rng.randrange(20_000) << 12)
        scripts[step.actor].append(
            KINDS.index(step.kind) | step.a << 4 | step.b << 8 | step.c << 12
        )
    box.write(np.arange(120 * 64).reshape(120, 64) + 10_000)
    bench.target.write(bench.values + 100_000)
    words = [bench.source.address, bench.target.address, box.address]
    launch = bench.launch(
        CORES,
        {"seed": rng.choice([None, rng.randrange(1000)]), "checks": "warn"},
        reader=PLAYER,
        writer=PLAYER,
        buffers=[buffer(0, 64, 16), buffer(1, 64, 16)],
        semaphores=[0] * 12,
        compile_args=dict.fromkeys(MOVERS, bench.source.accessor_args()),
        common_args=dict.fromkeys(MOVERS, words),
        args=lambda core: [
            [len(one) + 1, *one] for one in (scripts[core, 0], scripts[core, 1], [])
        ],
    )
    return launch.findings


@pytest.mark.parametrize("seed", range(12))
def test_a_program_has_a_finding_if_and_only_if_an_ordering_is_missing(bench, seed):
    rng = random.Random(seed)
    box = bench.session.tensor(np.zeros((120, 64)), "uint32", shard_grid=bench.session.grid)
    steps = ordered_program(rng)
    for _ in range(3):
        assert findings_of(bench, box, steps, rng) == []

    needed = 0
    for ordering in (step for step in steps if step.kind in ORDERINGS):
        rest = without(steps, ordering)
        races = races_in(rest)
        found = findings_of(bench, box, rest, rng)
        # Two writes of the same value are no race, and either will do for a later read.
        if races and not any(are_alike for _, are_alike in races):
            assert found, ordering
            assert all(finding.related for finding in found)
            needed += 1
        elif not races:
            assert found == [], ordering
    assert needed > 0
