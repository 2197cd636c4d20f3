#!/usr/bin/env python3
"""Checks that the tests can fail: changes each constant and comparison of the spec's formulas in turn, in a scratch
copy, and lists the changes that no test notices.

A group's mutants share one build and are chosen at run time. One that survives there gets a build of its own, since
the compiler may have used the original as a constant. CXX, CXXFLAGS and LDFLAGS are honoured.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# For each group: its tests, and its headers, each with a pattern that picks the paragraphs that hold formulas.
GROUPS = {
    "wedge": (
        ["spec/orbit_test.cpp", "geometry/wedge_test.cpp"],
        {
            "geometry/wedge.hpp": r"Real<",
            "geometry/detail/wedge_kernel.hpp": r"int default_tip|double wrap_angle|struct WedgeFrame|struct WedgeShape",
        },
    ),
    "orbit": (
        ["spec/orbit_test.cpp"] + [f"orbit/{name}_test.cpp" for name in ("swing", "strike", "motion", "shield")],
        {
            "combat/detail/pair_table.hpp": "double cooldown_tolerance",
            "combat/hit_cooldowns.hpp": r"bool is_cooling\(A",
            "orbit/formulas.hpp": r"Real<|ramp_floor|clamp_length",
            "orbit/detail/motion.hpp": "class SwingMotion",
            "orbit/weapon.hpp": r"struct BasicOrbitWeapon|fire_ring\{|int blade_count",
            "orbit/swing.hpp": "bool is_finished|spawn_grace",
        },
    ),
    "boxes": (
        ["spec/asteroid_test.cpp", "geometry/cast_test.cpp", "geometry/overlaps_test.cpp"],
        {
            "geometry/sweep_sample.hpp": ".",
            "geometry/detail/solid_pairs.hpp": "bool touches_grown",
        },
    ),
    "asteroid": (
        ["spec/asteroid_test.cpp"]
        + [f"asteroid/{name}_test.cpp" for name in ("asteroid", "bullet_hit", "stretch", "ram", "hitbox")],
        {
            "asteroid/asteroid.hpp": ".",
            "asteroid/detail/impact.hpp": r"> impulse_in_double\(|> impact\(",
            "asteroid/ram.hpp": r" ram_rocks\(",
            "asteroid/rock.hpp": "struct BasicRockRules|struct BasicRipples|part_hp",
        },
    ),
    "field": (
        ["spec/field_test.cpp"] + [f"field/{name}_test.cpp" for name in ("shell", "sample", "layout")],
        {
            "field/field.hpp": "shell_inner|avoid_radius",
            "field/detail/lattice.hpp": r"float radius_at|float thickness_of|Int3 shell_direction|Int3 from_y_up",
        },
    ),
}

# Mutants that break no rule, as (header, part of the line, change), and why.
HARMLESS = {
    ("geometry/detail/wedge_kernel.hpp", "slack >= pi", ">= -> >"): "at equality both give the whole disc",
    ("geometry/detail/wedge_kernel.hpp", "slack * slack / 2", "2 -> 3"): "the term is below rounding",
    ("geometry/detail/wedge_kernel.hpp", "across < 0", "< -> <="): "it moves a line within the edge's slack",
    ("geometry/detail/wedge_kernel.hpp", "most <= longest_squared", "<= -> <"): "it moves a guard against overflow",
    ("orbit/formulas.hpp", "life <= 0", "<= -> <"): "the ramp is continuous",
    ("orbit/formulas.hpp", "life >= ramp_end", ">= -> >"): "the ramp is continuous",
    ("orbit/detail/motion.hpp", "orbit_speed < 0", "< -> <="): "a speed of zero is invalid",
    ("orbit/detail/motion.hpp", "age < end", "< -> <="): "it moves a guard against rounding",
    ("orbit/detail/motion.hpp", "smaller(lives, 1)", "1 -> 2"): "it moves a guard against rounding",
    ("orbit/detail/motion.hpp", "whips_ ? unbounded : 0", "0 -> 1"): "a looser bound only shortens a search's steps",
    ("orbit/detail/motion.hpp", "lives > 1 / unbounded", "> -> <="): "a looser bound only shortens a search's steps",
    ("orbit/detail/motion.hpp", "lives > 1 / unbounded", "> -> >="): "it moves a guard against overflow",
    ("orbit/detail/motion.hpp", "lives > 1 / unbounded", "1 -> 2"): "it moves a guard against overflow",
    ("orbit/weapon.hpp", "step.level < best.level", "< -> <="): "no rule chooses between two steps of one level",
    ("orbit/weapon.hpp", "step.level >= best.level", ">= -> >"): "no rule chooses between two steps of one level",
    ("asteroid/asteroid.hpp", "floor - tolerance", "< -> <="): "it moves the tolerance by one bit",
    ("asteroid/asteroid.hpp", "1e260", "1e260 -> 1.000000e+263"): "it moves a guard against overflow",
    ("asteroid/detail/impact.hpp", "1e-100", "1e-100 -> 1.000000e-97"): "it moves a guard against overflow",
    ("asteroid/detail/impact.hpp", "path.radius > 0", "> -> >="): "a ray that starts inside is its own nearest point",
    ("asteroid/ram.hpp", "surface{0,", "0 -> 1"): "that distance is never read",
    ("asteroid/ram.hpp", "T{0.75}", "0.75 -> 0.757500"): "a wider search finds the same rocks",
}

# Strings, comments, subscripts and template arguments come first, to be passed over. clang-format puts spaces around
# a comparison and never around a template's brackets.
TOKEN = re.compile(
    r'"[^"]*"|//.*|^#.*|\[\d\]|<\d+[,>]'
    r"|(?<= )(?P<comparison>[<>]=?|[=!]=)(?= |$)"
    r"|(?<![\w.'])(?P<number>\d+(\.\d+)?(e-?\d+)?)(?![\w.'])",
    re.MULTILINE,
)
COMPARISONS = {"<": ["<=", ">="], "<=": ["<", ">"], ">": [">=", "<="], ">=": [">", "<"], "==": ["!="], "!=": ["=="]}

# `a < b` becomes `a < Swap<id>{} < b`, which needs no parsing of a and b.
PRELUDE = """
#include <cstdlib>
#include <type_traits>
namespace mutation {
inline int chosen() { static const int id = std::atoi(std::getenv("MUTANT")); return id; }
constexpr bool on(int id) { return !std::is_constant_evaluated() && chosen() == id; }
template <int Id> struct Swap {};
template <int Id, class A> struct Left { A a; };
#define SWAP(op, original, first, second)                                                                    \\
    template <class A, int Id> constexpr Left<Id, A> operator op(const A& a, Swap<Id>) { return {a}; }       \\
    template <class A, int Id, class B> constexpr auto operator op(const Left<Id, A>& left, const B& b) {    \\
        const A& a = left.a;                                                                                 \\
        return on(Id) ? first : on(Id + 1) ? second : original;                                              \\
    }
constexpr auto at_most(const auto& a, const auto& b) {
    if constexpr (requires { a <= b; }) return a <= b; else return !(b < a);
}
SWAP(<, a < b, at_most(a, b), at_most(b, a)) SWAP(<=, a <= b, a < b, b < a)
SWAP(>, b < a, at_most(b, a), at_most(a, b)) SWAP(>=, b <= a, b < a, a < b)
SWAP(==, a == b, a != b, a == b) SWAP(!=, a != b, a == b, a != b)
}
"""


@dataclass
class Mutant:
    id: int
    header: str
    start: int
    old: str
    new: str
    line_number: int
    line: str

    def __str__(self):
        return f"include/thwack/{self.header}:{self.line_number}: {self.old} -> {self.new} in `{self.line}`"

    def matches(self, header, part, change):
        return (header, change) == (self.header, f"{self.old} -> {self.new}") and part in self.line

    def is_harmless(self):
        return any(self.matches(*entry) for entry in HARMLESS)

    def is_constant(self):
        return re.search(r"constexpr [\w:]+ \w+ =", self.line) is not None


def changed_number(text):
    """A tolerance grows a thousandfold, a fraction by a hundredth of itself, and a whole number by one."""
    if "e" in text:
        return f"{float(text) * 1000:e}"
    return f"{float(text) * 1.01 or 1:#.6g}" if "." in text else str(int(text) + 1)


def source_of(header):
    return (ROOT / "include/thwack" / header).read_text(encoding="utf-8")


def mutants_of(headers):
    mutants = []
    for header, pattern in headers.items():
        text = source_of(header)
        lines = text.split("\n")
        # A paragraph runs to the next blank line that is followed by an unindented one.
        paragraphs = re.finditer(r".+?(?=\n\n\S|\Z)", text, re.DOTALL)
        spans = [paragraph.span() for paragraph in paragraphs if re.search(pattern, paragraph[0])]
        if not spans:
            sys.exit(f"mutate: nothing in {header} matches {pattern}")
        for token in (token for span in spans for token in TOKEN.finditer(text, *span)):
            changes = [changed_number(token[0])] if token["number"] else COMPARISONS.get(token["comparison"], [])
            index = text.count("\n", 0, token.start())
            if token[0] == "0" and "///<" in lines[index]:
                continue  # A field that starts empty is no formula.
            line = lines[index].split("//")[0].strip()
            site = 2 * len(mutants)  # A site's second mutant has the odd id.
            for i, new in enumerate(changes):
                mutants.append(Mutant(site + i, header, token.start(), token[0], new, index + 1, line))
    return mutants


def switched(mutant):
    if mutant.old in COMPARISONS:
        return f"{mutant.old} ::mutation::Swap<{mutant.id & ~1}>{{}} {mutant.old}"
    return f"(::mutation::on({mutant.id}) ? {mutant.new} : {mutant.old})"


class Scratch:
    """A copy of the headers, and the means to build tests against it."""

    def __init__(self, folder):
        self.folder = folder
        self.compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-w", "-Wno-narrowing", "-ffp-contract=off"]
        self.compiler += [*shlex.split(os.environ.get("CXXFLAGS", "")), f"-I{folder}", f"-I{ROOT / 'tests'}"]
        self.compiler += ["-D_GLIBCXX_ASSERTIONS", f'-DTHWACK_SCENES="{ROOT / "examples/scenes"}"']
        shutil.copytree(ROOT / "include/thwack", folder / "thwack")
        (folder / "prelude.hpp").write_text(PRELUDE, encoding="utf-8")
        subprocess.run([*self.compiler, "-c", ROOT / "tests/main.cpp", "-o", folder / "main.o"], check=True)

        probe = subprocess.run([*self.compiler, "-M", ROOT / "tests/support/test.hpp"], capture_output=True, text=True)
        catch3 = ["-lCatch2Main", "-lCatch2"] if "catch_test_macros.hpp" in probe.stdout else []
        self.libraries = [folder / "main.o", *shlex.split(os.environ.get("LDFLAGS", "")), *catch3, "-pthread"]

    def write(self, headers, mutants, replacement):
        for header in headers:
            text = source_of(header)
            for mutant in reversed([mutant for mutant in mutants if mutant.header == header]):
                text = text[: mutant.start] + replacement(mutant) + text[mutant.start + len(mutant.old) :]
            (self.folder / "thwack" / header).write_text(text, encoding="utf-8")

    def build(self, test, name):
        command = [*self.compiler, "-include", "prelude.hpp", ROOT / "tests" / test, *self.libraries]
        return subprocess.run([*command, "-o", self.folder / name], capture_output=True, text=True)

    def passes(self, name, mutant_id=-1):
        """A crash fails, and so does a minute of processor time."""
        command = ["sh", "-c", 'ulimit -t 60; ulimit -c 0; exec "$0" --abort', self.folder / name]
        environment = {**os.environ, "MUTANT": str(mutant_id)}
        return subprocess.run(command, env=environment, cwd=ROOT, capture_output=True).returncode == 0


def survivors_of(scratch, tests, headers, mutants):
    shared = [mutant for mutant in mutants if not mutant.is_constant()]
    scratch.write(headers, list({mutant.id // 2: mutant for mutant in shared}.values()), switched)
    for test in tests:
        built = scratch.build(test, "shared")
        if built.returncode != 0 or not scratch.passes("shared"):
            sys.exit(f"mutate: tests/{test} fails with no mutant chosen\n{built.stderr[:4000]}")
        shared = [mutant for mutant in shared if scratch.passes("shared", mutant.id)]

    # A comparison is chosen at run time wherever it matters, so only a number can need a build of its own.
    survivors = []
    for mutant in shared + [mutant for mutant in mutants if mutant.is_constant()]:
        scratch.write(headers, [mutant], lambda chosen: chosen.new)
        alone = (scratch.build(test, "alone").returncode == 0 and scratch.passes("alone") for test in tests)
        if mutant.old in COMPARISONS or all(alone):
            print(f"  survived: {mutant}", flush=True)
            survivors.append(mutant)
    scratch.write(headers, [], None)
    return survivors


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; all by default")
    parser.add_argument("--list", action="store_true", help="print the mutants and build nothing")
    parser.add_argument("--only", default="", metavar="REGEX", help="try only the mutants whose listing matches")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(GROUPS):
        parser.error(f"no such group: {', '.join(sorted(unknown))}")

    known = [mutant for _, headers in GROUPS.values() for mutant in mutants_of(headers)]
    if stale := [entry for entry in HARMLESS if not any(mutant.matches(*entry) for mutant in known)]:
        sys.exit(f"mutate: these harmless mutants no longer exist: {stale}")

    survived = 0
    with tempfile.TemporaryDirectory(prefix="thwack-mutate-") as folder:
        scratch = None if arguments.list else Scratch(Path(folder))
        for group in arguments.groups or GROUPS:
            tests, headers = GROUPS[group]
            every = [mutant for mutant in mutants_of(headers) if re.search(arguments.only, str(mutant))]
            mutants = [mutant for mutant in every if not mutant.is_harmless()]
            print(f"{group}: {len(mutants)} mutants, and {len(every) - len(mutants)} harmless ones", flush=True)
            if arguments.list:
                print(*mutants, sep="\n")
            elif mutants:
                survived += len(survivors_of(scratch, tests, headers, mutants))
    return f"{survived} survived" if survived else 0


if __name__ == "__main__":
    sys.exit(main())
