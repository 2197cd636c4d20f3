#!/usr/bin/env python3
"""Checks that including thwack.hpp costs at most twice what glm, <vector>, <string> and <functional> do."""

import resource
import subprocess
import sys
from pathlib import Path
from statistics import median

INCLUDE = Path(__file__).resolve().parent.parent / "include"
BASELINE = ["glm/glm.hpp", "glm/gtc/quaternion.hpp", "vector", "string", "functional"]
LIMIT = 2


def seconds(compiler, headers):
    """The processor time to compile a file that only includes these."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    source = "".join(f"#include <{header}>\n" for header in headers)
    command = [compiler, "-std=c++20", f"-I{INCLUDE}", "-xc++", "-c", "-", "-o", "/dev/null"]
    subprocess.run(command, input=source, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def is_cheap(compiler):
    # A shared machine's speed drifts, so the two take turns and each pair gives a ratio. A busy one gets more pairs.
    ratios = []
    while len(ratios) < 5 or (median(ratios) > LIMIT and len(ratios) < 21):
        ratios.append(seconds(compiler, ["thwack/thwack.hpp"]) / seconds(compiler, BASELINE))
    print(f"{compiler}: a median ratio of {median(ratios):.2f} over {len(ratios)} pairs")
    return median(ratios) <= LIMIT


if __name__ == "__main__":
    results = [is_cheap(compiler) for compiler in sys.argv[1:] or ["c++"]]
    sys.exit(0 if all(results) else 1)
