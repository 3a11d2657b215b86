"""The findings that a launch's coverage gives."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from komorebi._base import rules
from komorebi._findings import Finding, Related, SourceLine, identity_of, merged
from komorebi.cta._codegen.shadows import LAST_NUMBER
from komorebi.cta._codegen.tensix import MOST_STAGED_BYTES
from komorebi.cta._language import form as f
from komorebi.cta._running.coverage import CTA, SITE, VALUES, Coverage, Records, boxes, totals
from komorebi.cta._running.grid import Grid, describe_cta
from komorebi.cta._running.log import MOST_BYTES, OUT_OF_ROOM


class Mistakes:
    def __init__(
        self, coverage: Coverage, grid: Grid, cores: int, owners: Mapping[str, str]
    ) -> None:
        self._coverage = coverage
        self._sites = coverage.code.sites
        self._form = coverage.code.form
        self._grid = grid
        self._cores = cores
        self._owners = owners
        self.blamed: dict[object, Sequence[int]] = {}
        """By a finding's identity, the record that its message tells of."""

    def findings(self, overflowed: Sequence[int], slices_issued: int) -> list[Finding]:
        if overflowed:
            return [self._overflow(overflowed)]
        warnings = list(self._missing_values())
        if faults := list(self._faults()):
            return faults + warnings
        errors: list[Finding] = []
        warnings += merged(self._unmasked())
        for tensor in {self._owners[t.name]: t.name for t in self._form.outputs}.values():
            names = [name for name, owner in self._owners.items() if owner == self._owners[tensor]]
            stores, loads = (self._coverage.accesses(names, kind) for kind in (True, False))
            counts = totals(stores, self._coverage.shapes[tensor])
            errors += self._races(tensor, counts, stores, loads)
            if not counts.all():
                warnings.append(self._never_stored(tensor, counts, slices_issued))
        return merged(errors) + warnings

    def _blame(self, row: Sequence[int], finding: Finding) -> Finding:
        self.blamed.setdefault(identity_of(finding), row)
        return finding

    def _line(self, site: int) -> SourceLine:
        return self._form.source.line(self._sites[site & ~OUT_OF_ROOM].statement.place.line)

    def _who(self, row: Sequence[int]) -> str:
        return describe_cta(row[CTA], self._grid)

    def _cores_of(self, records: Records) -> tuple[int, ...]:
        return tuple(np.unique(records[:, CTA] % self._grid[0] % self._cores).tolist())

    def _overflow(self, cores: Sequence[int]) -> Finding:
        records = self._coverage.records
        last = records[records[:, CTA] % self._grid[0] % self._cores == cores[0]][-1].tolist()
        message = (
            f"{self._who(last)} was here when its core had filled its share of the "
            f"{MOST_BYTES >> 20} MB that a launch has for recording steps."
        )
        finding = rules.finding(
            "cta-too-many-steps", message, where=self._line(last[SITE]), cores=tuple(cores)
        )
        # The last step is no more at fault than the others.
        return self._blame(self._coverage.records[self._coverage.rows_of(last[CTA])][0], finding)

    def _faults(self) -> Iterator[Finding]:
        records = self._coverage.records
        for site in np.unique(records[:, SITE]).tolist():
            statement = self._sites[site & ~OUT_OF_ROOM].statement
            if not site & OUT_OF_ROOM and (
                self._sites[site].needs_value or not isinstance(statement, f.Require)
            ):
                continue
            rows = records[records[:, SITE] == site]
            first = rows[0].tolist()
            rule, deed = "cta-slice-size", f"needs over {MOST_STAGED_BYTES:,} bytes for this step"
            if isinstance(statement, f.Require):
                rule, deed = statement.rule, statement.message.format(*first[VALUES:])
            others = f" {len(rows):,} CTAs end here." if len(rows) > 1 else ""
            message = f"{self._who(first)} {deed}.{others}"
            where, cores = self._line(site), self._cores_of(rows)
            yield self._blame(first, rules.finding(rule, message, where=where, cores=cores))

    def _missing_values(self) -> Iterator[Finding]:
        """One for each declaration. A record has its number, and a tensor's element."""
        records, declarations = self._coverage.records, self._coverage.code.shadows.declarations
        sites = [number for number, site in enumerate(self._sites) if site.needs_value]
        uses = records[np.isin(records[:, SITE], sites)]
        for number in np.unique(uses[:, VALUES]).tolist():
            rows = uses[uses[:, VALUES] == number]
            first = rows[0].tolist()
            use = self._line(first[SITE])
            where, tile = use, "a tile"
            if number < LAST_NUMBER:
                declaration = declarations[number - 1]
                where, tile = self._form.source.line(declaration.place.line), "this tile"
            others = f" In all, {len(rows):,} CTAs use such an element." if len(rows) > 1 else ""
            message = (
                f"{self._who(first)} {self._use(first)} that comes from an element of {tile} "
                f"that was never given a value.{others}"
            )
            finding = rules.finding(
                "cta-no-value",
                message,
                "warning",
                where=where,
                related=(Related("It is used here.", use),) if use != where else (),
                cores=self._cores_of(rows),
            )
            yield self._blame(first, finding)

    def _use(self, row: Sequence[int]) -> str:
        site = self._sites[row[SITE]]
        match site.statement:
            case f.Store(_, target) if site.stores:
                name = target.memory.name
                index = np.unravel_index(row[VALUES + 1], self._coverage.shapes[name])
                return f"stores a value in {_element(name, index)}"
            case f.If():
                return "tests a condition"
            case f.Loop():
                return "loops over a range"
        return "uses a subscript or a divisor"

    def _races(
        self, tensor: str, counts: NDArray[np.int64], stores: Records, loads: Records
    ) -> Iterator[Finding]:
        if counts.max() <= 1 and not len(loads):
            return
        shape = counts.shape
        mean = totals(stores, shape, stores[:, CTA]) // np.maximum(counts, 1)

        def has_others(records: Records) -> NDArray[np.bool_]:
            # The sum of (CTA - mean)^2 is 0 only where every access is by that one CTA.
            ctas = records[:, CTA].astype(np.int64)
            ones, firsts, squares = (totals(records, shape, ctas**power) for power in range(3))
            found: NDArray[np.bool_] = squares - 2 * mean * firsts + mean * mean * ones != 0
            return found

        if (shared := has_others(stores)).any():
            yield self._race("cta-stored-twice", tensor, shared, stores, stores)
        elif (shared := has_others(loads) & (counts > 0)).any():
            yield self._race("cta-read-race", tensor, shared, stores, loads)

    def _race(
        self, rule: str, tensor: str, shared: NDArray[np.bool_], stores: Records, others: Records
    ) -> Finding:
        element = np.unravel_index(shared.argmax(), shared.shape)

        def touching(records: Records) -> Records:
            low, high = boxes(records, shared.ndim)
            found: Records = records[((low <= element) & (high > element)).all(axis=1)]
            return found

        first = touching(stores)[0]
        second = next(row for row in touching(others) if row[CTA] != first[CTA])
        a, b = first.tolist(), second.tolist()
        access, stored = self._coverage.access(b), self._coverage.access(a)
        message = (
            f"{self._who(b)} {'stores to' if access.stores else 'reads'} {access}, and "
            f"{self._who(a)} stores to {stored}. Both have {_element(tensor, element)}. In all, "
            f"CTAs meet at {_elements(int(shared.sum()))} of `{tensor}`."
        )
        here, there = self._line(b[SITE]), self._line(a[SITE])
        related = (Related(f"{self._who(a)} stores here.", there),) if here != there else ()
        cores = self._cores_of(np.array([first, second]))
        finding = rules.finding(rule, message, where=here, related=related, cores=cores)
        return self._blame(b, finding)

    def _never_stored(self, tensor: str, counts: NDArray[np.int64], slices_issued: int) -> Finding:
        missed = counts == 0
        first = _element(tensor, np.unravel_index(missed.argmax(), missed.shape))
        slices = self._grid[1] * self._grid[2]
        message = (
            f"The launch never stored to {int(missed.sum()):,} of the {_elements(missed.size)} of "
            f"`{tensor}`. The first is {first}. The grid is {' x '.join(map(str, self._grid))}"
            + (
                f", and only {slices_issued} of its {slices} slices ran."
                if slices_issued < slices
                else "."
            )
        )
        site = next(
            number
            for number, site in enumerate(self._sites)
            if site.stores and site.region and site.region.memory.name == tensor
        )
        return rules.finding("cta-never-stored", message, "warning", where=self._line(site))

    def _unmasked(self) -> Iterator[Finding]:
        records = self._coverage.records
        for number, site in enumerate(self._sites):
            if not site.region or not any(site.region.memory.aligned):
                continue
            tensor = site.region.memory
            rows = records[records[:, SITE] == number]
            overhangs = np.zeros(len(rows), bool)
            for axis in f.unmasked_axes(site.region):
                start, length = rows[:, VALUES + 4 * axis :][:, :2].astype(np.int64).T
                overhangs |= (start < 0) | (
                    start + length > self._coverage.shapes[tensor.name][axis]
                )
            if overhangs.any():
                row = rows[overhangs][0].tolist()
                message = (
                    f"{self._who(row)} takes {self._coverage.access(row)}, and `{tensor.name}` has "
                    f"the shape {self._coverage.shapes[tensor.name]}. The card has masked it."
                )
                finding = rules.finding(
                    "cta-unmasked", message, "warning", where=self._line(number)
                )
                yield self._blame(row, finding)


def _element(tensor: str, index: Sequence[np.intp]) -> str:
    return f"{tensor}[{', '.join(map(str, index))}]"


def _elements(count: int) -> str:
    return f"{count:,} element{'s' * (count != 1)}"
