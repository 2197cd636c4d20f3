#!/usr/bin/env python3
"""Prints each translation unit of a build folder once, and leaves one command for each in its database."""

import json
import sys
from pathlib import Path

database = Path(sys.argv[1]) / "compile_commands.json"
# The benchmarks are built twice. The later, AVX2 command stays, so that those lanes are read too.
commands = {command["file"]: command for command in json.loads(database.read_text())}
database.write_text(json.dumps(list(commands.values())))

for unit in commands:
    if not unit.endswith("tests/main.cpp"):  # all of its code is Catch2's
        print(unit)
