"""Finds code after an `if constexpr` that leaves the function, which MSVC reports as warning C4702.

Unreal makes that warning an error. GCC and Clang do not give it, so this reads the headers' text. It relies on their
being formatted: a block ends at the first line that is indented no further than its `if`.
"""

import re
import sys
from pathlib import Path

LEAVES = re.compile(r"(return|continue|break)\b")


def indent(line):
    return len(line) - len(line.lstrip())


def faults(lines):
    """Yields the number of each `if constexpr` line that has a branch which always leaves, and then more code."""
    code = [(number, line.split("//")[0].rstrip()) for number, line in enumerate(lines, 1)]
    code = [(number, line) for number, line in code if line and not line.startswith("#")]
    for start, (number, line) in enumerate(code):
        if not line.lstrip().startswith("if constexpr"):
            continue
        depth = indent(line)
        leaves = bool(re.search(r"\) (return|continue|break)\b", line))
        end = start + 1
        while indent(code[end][1]) > depth or (indent(code[end][1]) == depth and code[end][1].lstrip()[0] == "}"):
            leaves |= indent(code[end][1]) == depth + 4 and bool(LEAVES.match(code[end][1].lstrip()))
            end += 1
        # A run of tests of one value, as in a switch, leaves nothing behind.
        tested = re.match(r" *if constexpr \(\w+ == ", line)
        # Nor does a test that its own negation follows.
        negation = line.split(") return")[0].replace("constexpr (", "constexpr (!") + ") return"
        is_discarded = code[end][1].startswith(negation) or (tested and code[end][1].startswith(tested[0]))
        if leaves and indent(code[end][1]) == depth and not is_discarded:
            yield number


found = [f"{path}:{number}: put what follows this `if constexpr` in an `else`"
         for path in sorted(Path("include").rglob("*.hpp"))
         for number in faults(path.read_text(encoding="utf-8").splitlines())]
sys.exit("\n".join(found) or 0)
