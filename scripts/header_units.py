"""usage: header_units.py FOLDER

Writes a .cpp file for each of thwack's headers, which includes it alone, and a few .hpp files to be precompiled.
A unit starts from one of those only if its header includes that anyway, so no missing include is hidden.
"""

import subprocess
import sys
from pathlib import Path

BASES = 4  # A further one takes about as long to precompile as it saves.


def included_by(header):
    """All that a header includes, however indirectly. A library's header counts as one."""
    rule = subprocess.check_output(["g++", "-M", "-MG", "-nostdinc", "-I.", header], cwd="include", text=True)
    return set(rule.split()[1:]) - {"\\", header}


headers = sorted(path.relative_to("include").as_posix() for path in Path("include").rglob("*.hpp"))
includes = {header: included_by(header) for header in headers}


def largest_base(header, bases):
    return max(includes[header].intersection(bases), key=lambda base: len(includes[base]), default=None)


def includes_saved(bases):
    return sum(len(includes.get(largest_base(header, bases), ())) for header in headers)


def file_name(header, suffix):
    return header.replace("/", "_").removesuffix(".hpp") + suffix


bases = []
for _ in range(BASES):
    bases.append(max(headers, key=lambda candidate: includes_saved([*bases, candidate])))

folder = Path(sys.argv[1])
for base in bases:
    (folder / file_name(base, ".hpp")).write_text(f'#include "{base}"\n')
for header in headers:
    base = largest_base(header, bases)
    start = f'#include "{file_name(base, ".hpp")}"\n' if base else ""
    (folder / file_name(header, ".cpp")).write_text(f'{start}#include "{header}"\n')
