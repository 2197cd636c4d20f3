#!/usr/bin/env python3
"""Times the compile of a file that calls `update` and `shoot`, beside the same file on another version of thwack."""

import argparse
import resource
import subprocess
from pathlib import Path
from statistics import median

INCLUDE = Path(__file__).resolve().parent.parent / "include"
SOURCE = """
#include <thwack/HEADER>
#include <vector>
struct Rock { glm::vec3 position; glm::quat orientation; thwack::Asteroid asteroid; MOTION };
struct Bullet { glm::vec3 position, velocity; };
void frame(thwack::RockIndex& index, std::vector<Rock>& rocks, std::vector<Bullet>& bullets) {
    index.update(rocks);
    thwack::shoot(index, bullets, 1.0F / 60,
                  [&](const thwack::BulletHit& hit) { thwack::apply_hit(hit, rocks[hit.rock]); });
}
"""


def seconds(command, source):
    """The processor time, user and system, of one compile."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*command, "-std=c++20", "-xc++", "-c", "-", "-o", "/dev/null"], input=source, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", help="the other version's include folder")
    parser.add_argument("--compiler", default="g++")
    parser.add_argument("--header", default="thwack.hpp")
    parser.add_argument("--moving", action="store_true", help="give the rock a velocity and a spin")
    parser.add_argument("--pairs", type=int, default=5)
    args = parser.parse_args()
    text = SOURCE.replace("HEADER", args.header).replace("MOTION", "glm::vec3 velocity, spin;" if args.moving else "")
    for level in ("-O0", "-O2"):
        # A shared machine's speed drifts, so the two take turns and each pair gives a ratio.
        pairs = [[seconds([args.compiler, level, f"-I{folder}"], text) for folder in (INCLUDE, args.other)]
                 for _ in range(args.pairs)]
        ours, theirs = (median(times) for times in zip(*pairs))
        print(f"{level}: {ours:.1f} s against {theirs:.1f} s, a median ratio of {median(a / b for a, b in pairs):.2f}")
