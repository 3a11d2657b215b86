"""The mutants of a solution. It is taken to be formatted, with spaces around binary operators."""

import ast
import re
from collections import Counter

OPERATORS = {
    **{
        "+": "-",
        "-": "+",
        "*": "+",
        "/": "%",
        "//": "%",
        "%": "/",
        "|": "&",
        "<<": ">>",
        ">>": "<<",
    },
    **{"<": "<=", "<=": "<", ">": ">=", ">=": ">", "==": "!=", "!=": "=="},
    **{"&&": "||", "||": "&&", "and": "or", "or": "and", "+=": "=", "-=": "+=", "*=": "+="},
}
WORDS = {"true": "false", "min": "max", "max": "min"}
_NUMBER = re.compile(r"(?<![\w.])(0x[0-9A-Fa-f]+|\d+(?:\.\d+)?)(?=[uf]?(?![\w.]))")
_NOT_CODE = {
    True: re.compile(r'""".*?"""|#[^\n]*|"[^"\n]*"', re.DOTALL),
    False: re.compile(r'//[^\n]*|/\*.*?\*/|^#[^\n]*|"[^"\n]*"', re.DOTALL | re.MULTILINE),
}
# Deleting one of these could only give a compile error.
_NEEDED = re.compile(r"(const|constexpr|static|enum|return)\b|[\w:]+\*? \w+ ?[=;(\[,{]|[;)]")


def mutants_of(source, suffix):
    """By name, which is the changed line with the change in it: `x = «1→2»;`."""
    python = suffix == ".py"
    code = _NOT_CODE[python].sub(lambda found: re.sub(r".", " ", found[0]), source)
    deletions = {".py": _python_statements, ".ph": _cta_statements}.get(suffix, _c_statements)
    mutants, seen = {}, Counter()
    for start, end, new in sorted([*deletions(source, code), *_replacements(code, python)]):
        before, after = source[:start], source[end:]
        line = (
            before.rpartition("\n")[2] + f"«{source[start:end]}→{new}»" + after.partition("\n")[0]
        )
        seen[name := " ".join(line.split())] += 1
        mutants[f"{name} ({seen[name]})" if seen[name] > 1 else name] = before + new + after
    return mutants


def _replacements(code, python):
    for found in re.finditer(r"(?<=\S )\S+(?=\s)", code):
        if new := OPERATORS.get(found[0]):
            yield *found.span(), "//" if python and new == "/" else new
    for found in re.finditer(rf"\b({'|'.join(WORDS)})\b", code):
        yield *found.span(), WORDS[found[0]]
    for found in re.finditer(r"(?<=[ (])-(?=\w)", code):
        yield *found.span(), ""
    for found in _NUMBER.finditer(code):
        value = float(found[0]) if "." in found[0] else int(found[0], 0)
        for new in (value + 1, value - 1):
            if new >= 0:
                yield *found.span(), str(round(new, 6))


def _c_statements(_source, code):
    """Each statement that holds no block, with the `if` or `for` in front of it."""
    start, depth, outer = 0, 0, []
    for found in re.finditer(r"UNPACK\(\(\{.*\}\)\)|case \w+:|[;{}()]", code):
        mark = found[0]
        depth += (mark == "(") - (mark == ")")
        if mark == ";" and depth == 0:
            text = code[start : found.end()].lstrip()
            if not _NEEDED.match(text):
                yield found.end() - len(text), found.end(), ";"
        elif mark == "{":
            outer.append(depth)
            depth = 0
        elif mark == "}":
            depth = outer.pop()
        elif not mark.startswith("case"):
            continue
        start = found.end()


def _cta_statements(_source, code):
    for found in re.finditer(r"^ *((?!let |var |@autotune)[\w@][^{}\n]*?) *$", code, re.MULTILINE):
        yield *found.span(1), ""


def _python_statements(source, _code):
    starts = [0, *(found.end() for found in re.finditer("\n", source))]
    for node in ast.walk(ast.parse(source)):
        is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)
        if is_call or isinstance(node, ast.Assign | ast.AugAssign):
            start = starts[node.lineno - 1] + node.col_offset
            yield start, starts[node.end_lineno - 1] + node.end_col_offset, "pass"
