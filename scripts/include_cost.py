#!/usr/bin/env python3
"""Checks that including thwack.hpp costs at most twice what glm, <vector>, <string> and <functional> do."""

import resource
import subprocess
import sys
from pathlib import Path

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
    # Noise only ever adds time, so the best run of each is kept, and a busy machine gets more runs.
    baseline = thwack = float("inf")
    for run in range(1, 21):
        baseline = min(baseline, seconds(compiler, BASELINE))
        thwack = min(thwack, seconds(compiler, ["thwack/thwack.hpp"]))
        if run >= 3 and thwack <= LIMIT * baseline:
            break
    print(f"{compiler}: thwack.hpp {thwack:.2f} s, baseline {baseline:.2f} s, ratio {thwack / baseline:.2f}")
    return thwack <= LIMIT * baseline


if __name__ == "__main__":
    results = [is_cheap(compiler) for compiler in sys.argv[1:] or ["c++"]]
    sys.exit(0 if all(results) else 1)
