"""One kernel's verdict, and the ranking of what blocks the kernels that fail."""

import re
from collections import Counter, defaultdict
from dataclasses import asdict
from pathlib import Path

from .guessing import Guess, Guesser

MOST_TRIES = 16
_NAMED = re.compile(
    r"(?:undeclared identifier|unknown type name|no template named|no member named|no type named"
    r"|call to|initialization of|undefined symbol:) '?([\w:]+)(?:[^']*' in (?:namespace )?'(\w+))?"
)


def verdict(kernel, builder, tt_metal_words, earlier=None):
    """`earlier` is a guess to start from."""
    guesser = Guesser(kernel, tt_metal_words)
    guess = Guess(**earlier) if earlier else guesser.first()
    errors, tried = builder.errors(kernel, guess), [guess]
    while errors and "file not found" not in errors[-1].text:
        # No other values are searched for while a name of tt-metal's is missing anyway.
        is_stuck = any(_lacks_a_name(error, tt_metal_words) for error in errors)
        untried = (one for one in guesser.better(guess, errors) if one not in tried)
        for other in untried:
            if len(tried) >= (4 if is_stuck else MOST_TRIES):
                return _described(guess, errors, guesser, len(tried))
            tried.append(other)
            found = builder.errors(kernel, other)
            if _is_progress(errors, found):
                guess, errors = other, found
                break
        else:
            break
    return _described(guess, errors, guesser, len(tried))


def _lacks_a_name(error, tt_metal_words):
    found = _NAMED.search(error.text)
    return found and found[1] in tt_metal_words and "_" in found[1] and not found[1].isupper()


def _is_progress(before, after):
    def marks(errors):
        return [(re.sub(r"\d+", "", one.text), one.places[:1]) for one in errors]

    first_is_gone = marks(before)[0] not in marks(after)
    return len(after) < len(before) or (first_is_gone and len(after) <= len(before) + 4)


def _described(guess, errors, guesser, tries):
    causes = {"ours": {}, "host": {}}
    for error in errors:
        where = "{}:{}".format(*error.places[0]) if error.places else ""
        whose = "host" if guesser.is_the_hosts(error) else "ours"
        causes[whose].setdefault(_cause(error.text), f"{Path(where).name} {error.text}"[:300])
    return {"guess": asdict(guess), "tries": tries, "compiles": not errors, **causes}


def _cause(text):
    if found := re.match(r"'(.*)' file not found", text):
        return f"header {found[1]}"
    if found := _NAMED.search(text):
        return "::".join(filter(None, [found[2], found[1]]))
    return re.sub(r"due to requirement '.*?'(?=:)", "", text)[:90]


def report(results, rows):
    """In Markdown. `results` is by the kernel's name."""
    passed = sum(one["compiles"] for one in results.values())
    depths = Counter(one["depth"] for one in results.values())
    lines = [
        f"{passed:,} of {len(results):,} kernels compile: {passed / max(len(results), 1):.1%}.",
        "Tried as far as: " + ", ".join(f"{depth} {n:,}" for depth, n in depths.items()) + ".",
    ]
    for role in ("movers", "compute"):
        some = [one["compiles"] for one in results.values() if one["role"] == role]
        lines.append(f"Of the {role}, {sum(some):,} of {len(some):,}.")
    titles = {"ours": "Blocked here", "host": "Blocked only for want of their hosts' values"}
    for whose, title in titles.items():
        blocked = {
            name: one[whose]
            for name, one in results.items()
            if one[whose] and (whose == "ours" or not one["ours"])
        }
        by_cause = defaultdict(list)
        for name, causes in blocked.items():
            for cause in causes:
                by_cause[cause].append(name)
        lines += ["", f"## {title}: {len(blocked):,}", ""]
        lines += ["| Kernels | By this alone | Cause | Such as |", "|---|---|---|---|"]
        for cause, names in sorted(by_cause.items(), key=lambda item: -len(item[1]))[:rows]:
            alone = sum(len(blocked[name]) == 1 for name in names)
            example = Path(min(names, key=lambda name: len(blocked[name]))).name
            lines.append(f"| {len(names)} | {alone} | `{cause}` | {example} |")
    return "\n".join(lines)
