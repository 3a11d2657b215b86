"""The table of all problems, for a page at the top of `book/`."""

from komorebi.course._checking.catalogue import problem_pages, problems
from komorebi.course._checking.problem import MEDALS


def problems_as_markdown() -> str:
    rows = [
        ["Problem", "After lesson", *map(str.capitalize, MEDALS), "Limit"],
        ["---", *["--:"] * (len(MEDALS) + 2)],
    ]
    for one in problems().values():
        link = f"[{one.id}. {one.title}](../lessons/{problem_pages()[one.number].path})"
        rows.append([link, str(one.after), *(f"{n:,}" for n in (*one.marks.values(), one.limit))])
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
