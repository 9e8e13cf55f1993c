#!/usr/bin/env python3
"""Races Rotofold's manifold against its peers on the same data. See docs/benchmarks.md."""

import argparse
import contextlib
import importlib.util
import io
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import peers

POINTS = 32


def timed(run: Callable[[], Any], clock: Callable[[], float]) -> tuple[float, Any]:
    """The median of as many runs as fit in a short while, as `rotofold bench` takes it."""
    times: list[float] = []
    while len(times) < 2 or sum(times[1:]) < 0.25:
        start = clock()
        result = run()
        times.append(clock() - start)
        if times[0] > 2:
            return times[0], result
    return statistics.median(times[1:]), result


class Race:
    """One generated project, which Rotofold and each peer take in turn."""

    def __init__(self, options: argparse.Namespace, baseline: Any, folder: Path) -> None:
        self.options, self.baseline, self.folder = options, baseline, folder
        self.on_gpu = options.device == "cuda"
        self.clock = time.perf_counter if self.on_gpu else time.process_time

    def make(self, keys: int, seed: int) -> None:
        shapes = []
        for index in range(self.options.shapes):
            with contextlib.redirect_stdout(io.StringIO()) as text:
                self.baseline.make(keys, POINTS, seed + index, self.options.rough)
            project = json.loads(text.getvalue())
            shapes += project["shapes"]
        (self.folder / "project.json").write_text(json.dumps(project | {"shapes": shapes}))
        self.models = self.rotofold("manifold")["shapes"]
        self.data = np.array([model["data"] for model in self.models])

    def rotofold(self, command: str, *arguments: str) -> Any:
        out = self.folder / "out.json"
        line = [self.options.rotofold, command, self.folder / "project.json", "--out", out]
        line += ["--device", self.options.device, *arguments]
        line += [] if self.on_gpu else ["--threads", "1"]
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL)
        return json.loads(out.read_text())

    def bench(self, work: str) -> list[float]:
        rows = self.rotofold("bench", "--work", work)["rows"]
        return [row["seconds" if self.on_gpu else "cpu_seconds"] for row in rows]

    def score(self, parameters: list[peers.Array]) -> float:
        """The baseline's own objective, for each element."""
        pairs = zip(parameters, self.data, strict=True)
        values = [self.baseline.objective(*pair)[0] for pair in pairs]
        return float(sum(values) / self.data.size)

    def train(self, label: str) -> None:
        ours = self.bench("train")[0]
        objective = self.score([peers.pack(model) for model in self.models])
        print(f"{label} train     {'rotofold':<12} {ours:10.5f} s  objective {objective:.4f}")
        for name in self.options.peers:
            trainer, device = peers.TRAINERS[name], self.options.device
            # Untimed, to import the library and load its kernels.
            trainer(self.data[:, : 256 if self.on_gpu else 8], self.baseline, device)
            run = partial(trainer, self.data, self.baseline, device)
            seconds, parameters = timed(run, self.clock)
            theirs = self.score(parameters)
            print(
                f"{label} train     {name:<12} {seconds:10.5f} s  objective {theirs:.4f}  "
                f"{seconds / ours:7.1f}x, ours {objective - theirs:+.4f}"
            )

    def generate(self, label: str) -> None:
        resident, whole = self.bench("generate")
        seconds = timed(peers.numpy_generator(self.models[0], 1000), self.clock)[0]
        print(
            f"{label} generate  {'numpy':<12} {seconds:10.5f} s  rotofold {resident:.6f} s, "
            f"{seconds / resident:.1f}x; with set-up {whole:.6f} s, {seconds / whole:.1f}x"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rotofold", default="build/bin/rotofold")
    parser.add_argument("--baseline", required=True, help="the path of gplvm_baseline.py")
    parser.add_argument("--keys", type=int, nargs="+", default=[8, 32, 128, 512])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--shapes", type=int, default=1)
    parser.add_argument("--rough", action="store_true")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--peers", nargs="*", choices=list(peers.TRAINERS), default=["numpy"])
    options = parser.parse_args()
    if options.device == "cpu" and os.environ.get("OMP_NUM_THREADS") != "1":
        sys.exit("set OMP_NUM_THREADS=1, since the race is on one thread")

    spec = importlib.util.spec_from_file_location("baseline", options.baseline)
    assert spec and spec.loader
    baseline = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(baseline)
    with tempfile.TemporaryDirectory() as folder:
        race = Race(options, baseline, Path(folder))
        for keys in options.keys:
            for seed in options.seeds:
                race.make(keys, seed)
                kind = "rough" if options.rough else "smooth"
                label = f"{options.shapes} x {keys:5} keys {kind} seed {seed}"
                race.train(label)
                if options.device == "cpu" and options.shapes == 1:
                    race.generate(label)
                sys.stdout.flush()


if __name__ == "__main__":
    main()
