#!/usr/bin/env python3
"""Fails if sibling modules of a crate use each other in a cycle. Run it in the repository's root.

The compiler keeps the layers between crates, but not those within one. A module counts together
with all that lies beneath it, and may always use its parents.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Names = tuple[str, ...]

USE = re.compile(r"\buse\s+([\w:{},*\s]+);")
INLINE_PATH = re.compile(r"(?<![\w:])(?:crate|super)(?:::\w+)+")
NOT_MODULES = {"crates", "template"}


def paths_in_use(tree: str) -> Iterator[Names]:
    """Spells out a tree such as `a::{b, c::d}`."""
    prefixes: list[Names] = [()]
    names: Names = ()
    for token in re.findall(r"\w+|[{},]", re.sub(r"\bas\s+\w+", "", tree) + ","):
        if token == "{":
            prefixes.append(prefixes[-1] + names)
        elif token not in ",}":
            names += (token,)
            continue
        elif names:
            yield prefixes[-1] + names
        if token == "}":
            prefixes.pop()
        names = ()


def paths_in_file(file: Path) -> Iterator[Names]:
    code = re.sub(r"//.*", "", file.read_text()).split("#[cfg(test)]\nmod tests {")[0]
    for tree in USE.findall(code):
        yield from paths_in_use(tree)
    for path in INLINE_PATH.findall(USE.sub("", code)):
        yield tuple(path.split("::"))


class Crate:
    def __init__(self, root: Path) -> None:
        self.files: dict[Names, Path] = {}
        for file in root.rglob("*.rs"):
            names = file.relative_to(root).with_suffix("").parts
            if NOT_MODULES.isdisjoint(names[:-1]):
                self.files[names[:-1] if names[-1] in ("mod", "lib", "main") else names] = file
        self.uses = {module: list(self.own_paths(module)) for module in self.files}

    def own_paths(self, module: Names) -> Iterator[Names]:
        """The paths within the crate that a module names, from the crate's root."""
        for path in paths_in_file(self.files[module]):
            if path[0] == "crate":
                yield path[1:]
            elif path[0] == "self":
                yield module + path[1:]
            elif steps_up := path.count("super"):
                yield module[:-steps_up] + path[steps_up:]
            elif module + path[:1] in self.files:
                yield module + path

    def home(self, path: Names) -> Names:
        """The module that defines an item, which others may export again."""
        length = max(n for n in range(len(path) + 1) if path[:n] in self.files)
        module, item = path[:length], path[length : length + 1]
        for used in self.uses[module]:
            if used[-1:] == item and used != module + item:
                return self.home(used)
        return module

    def cycle(self) -> list[Names]:
        siblings: dict[Names, set[Names]] = defaultdict(set)
        for module, paths in self.uses.items():
            for home in map(self.home, paths):
                forks = (
                    n + 1 for n, (a, b) in enumerate(zip(module, home, strict=False)) if a != b
                )
                if depth := next(forks, None):
                    siblings[module[:depth]].add(home[:depth])
        try:
            TopologicalSorter(siblings).prepare()
        except CycleError as error:
            return list(reversed(error.args[1]))
        return []


def main() -> int:
    status = 0
    for root in [Path("judge"), *Path("judge/crates").glob("*/src")]:
        if cycle := Crate(root).cycle():
            steps = " uses ".join("::".join(module) for module in cycle)
            print(f"{root}: {steps}; move what they share to a module of its own")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
