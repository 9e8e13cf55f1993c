"""What the solve benchmarks share: running the program, and scoring with the reference tools."""

import argparse
import importlib
import json
import resource
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from statistics import geometric_mean
from types import ModuleType
from typing import Any

Json = dict[str, Any]
ROOT = Path(__file__).resolve().parents[2]


def parser(description: str | None) -> argparse.ArgumentParser:
    options = argparse.ArgumentParser(description=description)
    options.add_argument("shared", type=Path, help="the folder that has shots/ and tools/")
    options.add_argument("--rotofold", type=Path, default=ROOT / "build/bin/rotofold")
    return options


class Harness:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.shared: Path = arguments.shared.resolve()
        self.program: Path = arguments.rotofold
        sys.dont_write_bytecode = True
        sys.path.insert(0, str(self.shared / "tools"))
        self.scorer: ModuleType = importlib.import_module("score_mattes")
        self.baselines: ModuleType = importlib.import_module("baselines")
        self.shots = sorted(path for path in (self.shared / "shots").iterdir() if path.is_dir())

    def run(self, *arguments: object) -> str:
        command = [str(self.program), *map(str, arguments)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    def cpu_seconds(self, *arguments: object) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.run(*arguments)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    def render(self, solved: Path) -> Path:
        folder = solved.with_suffix("")
        self.run("render", solved, "--out", folder / "#####.png")
        return folder

    def baseline_rows(self) -> dict[tuple[str, str, str], list[float]]:
        """The published figures, by shot, keys and method."""
        lines = (self.shared / "shots/baselines.tsv").read_text().splitlines()[1:]
        rows = (line.split("\t") for line in lines)
        return {(row[0], row[1], row[2]): [float(cell) for cell in row[3:]] for row in rows}


def read(path: Path) -> Json:
    project: Json = json.loads(path.read_text())
    return project


def column_means(rows: Iterable[Iterable[float]]) -> list[float]:
    return [geometric_mean(column) for column in zip(*rows, strict=True)]


def print_row(label: str, figures: Iterable[float]) -> None:
    print(f"{label:28}", *(f"{figure:8.3f}" for figure in figures), flush=True)
