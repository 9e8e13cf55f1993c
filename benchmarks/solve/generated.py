#!/usr/bin/python3
"""Scores solves of generated shots, whose truth is exact: studio shapes, chatter and occlusion."""

import json
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from harness import Harness, Json, parser, print_row, read
from scipy.spatial import cKDTree

Points = Any  # A numpy array with a row for each point.


def as_bezier(shape: Json, points: list[list[float]]) -> Points:
    """Rows of position, in handle and out handle, which is what the baselines take."""
    rows = np.array(points, float)
    if rows.shape[1] == 6:
        return rows
    before, after = np.roll(rows, 1, 0), np.roll(rows, -1, 0)
    if not shape["closed"]:
        before[0], after[-1] = 2 * rows[0] - rows[1], 2 * rows[-1] - rows[-2]
    return np.hstack(
        [(before + 4 * rows + after) / 6, (before + 2 * rows) / 3, (2 * rows + after) / 3]
    )


def outlines(shape: Json) -> dict[int, Points]:
    frames = {key["frame"]: key["points"] for key in shape["keys"]}
    for gap in shape.get("solution", []):
        frames |= {gap["first"] + i: frame["points"] for i, frame in enumerate(gap["frames"])}
    return {frame: as_bezier(shape, points) for frame, points in sorted(frames.items())}


class Bench:
    def __init__(self, harness: Harness, folder: Path, *options: object) -> None:
        self.harness, self.folder = harness, folder
        defaults = {"--length": 21, "--key-every": 10, "--shutter": 180}
        unset = [word for item in defaults.items() if item[0] not in options for word in item]
        harness.run("demo", "--out", folder, *unset, *options)
        self.project = read(folder / "project.json")
        self.truth = read(folder / "truth.json")["shapes"]

    def solve(self, *options: object) -> list[Json]:
        path = self.folder / "solved.json"
        path.write_text(json.dumps(self.project))
        self.harness.run("solve", path, "--out", path, *options)
        shapes: list[Json] = read(path)["shapes"]
        return shapes

    def curve(self, shape: Json, rows: Points, steps: int) -> Points:
        line = self.harness.baselines.flatten(rows, steps)
        return line if shape["closed"] else line[: 1 - steps]

    def errors(self, index: int, found: dict[int, Points]) -> tuple[Points, Points]:
        """By frame and place: the true place, and its signed distance from the found curve."""
        shape = self.truth[index]
        places, signed = [], []
        for frame, truth in outlines(shape).items():
            if frame not in found:
                continue
            ours, true = self.curve(shape, found[frame], 2000), self.curve(shape, truth, 10)
            distance, nearest = cKDTree(ours).query(true)
            along, across = np.gradient(ours, axis=0)[nearest], true - ours[nearest]
            places.append(true)
            signed.append(
                np.copysign(distance, along[:, 0] * across[:, 1] - along[:, 1] * across[:, 0])
            )
        return np.array(places), np.array(signed)


def studio(bench: Bench, label: str) -> None:
    frames = sorted((bench.folder / "frames").iterdir())
    images = [cv2.imread(str(frame), cv2.IMREAD_GRAYSCALE) for frame in frames]
    baselines = bench.harness.baselines
    rows = defaultdict(list)
    for index, shape in enumerate(bench.solve()):
        keys = [
            {"frame": key["frame"], "points": as_bezier(shape, key["points"])}
            for key in shape["keys"]
        ]
        found = [outlines(shape)]
        found += [
            baselines.inbetween(step, keys, images) for step in (baselines.planar, baselines.flow)
        ]
        between = sorted(set(found[0]) - {key["frame"] for key in keys})
        kind = "garbage" if shape["name"] == "garbage" else "parts" if shape["closed"] else "hair"
        rows[kind].append([np.abs(bench.errors(index, each)[1][between]).mean() for each in found])
    for kind, errors in rows.items():
        print_row(f"{label} {kind}", np.mean(errors, axis=0))


def chatter(bench: Bench, label: str) -> None:
    found = outlines(bench.solve()[0])
    signed = bench.errors(0, found)[1]
    truth = outlines(bench.truth[0])
    strays = [np.linalg.norm((found[frame] - truth[frame])[:, :2], axis=1) for frame in found]
    print_row(
        label,
        [np.sqrt(np.mean(np.diff(signed, axis=0) ** 2)), np.abs(signed).mean(), np.mean(strays)],
    )


def occlusion(harness: Harness, folder: Path) -> None:
    """One stride is keyed closely. The next has keys only before and after the tail's tip hides."""
    hidden = range(31, 41)
    bench = Bench(
        harness, folder, "--periodic", "--length", 46, "--key-every", 3, "--hide", "31-40"
    )
    figure, bar = bench.project["shapes"]
    figure["keys"] = [key for key in figure["keys"] if not 27 < key["frame"] < 45]
    figure["occluders"] = [bar["id"]]
    corners = np.array(bar["keys"][0]["points"])[:, :2]
    figures = []
    for options in ([], ["--without", "manifold"]):
        places, signed = bench.errors(0, outlines(bench.solve(*options)[0]))
        behind = ((places >= corners.min(0)) & (places <= corners.max(0))).all(axis=2)
        figures.append(np.abs(signed)[hidden][behind[hidden]].mean())
    print_row("hidden part", figures)


def main() -> None:
    options = parser(__doc__)
    options.add_argument("parts", nargs="+", choices=("chatter", "occlusion", "studio"))
    arguments = options.parse_args()
    harness = Harness(arguments)
    with tempfile.TemporaryDirectory() as scratch:
        if "chatter" in arguments.parts:
            print("Pixels: RMS jitter along the normal, mean error, mean stray of the points")
            motions: dict[str, list[object]] = {
                "still": ["--speed", 0],
                "rigid": ["--rigid"],
                "strolling": ["--speed", 0.5],
                "running": [],
            }
            for size in ("960x540", "1920x1080"):
                for name, motion in motions.items():
                    chatter(
                        Bench(
                            harness,
                            Path(scratch, name + size),
                            "--size",
                            size,
                            "--seed",
                            5,
                            *motion,
                        ),
                        f"{size} {name}",
                    )
        if "occlusion" in arguments.parts:
            print("Mean error in pixels: with the manifold, and without")
            occlusion(harness, Path(scratch, "occlusion"))
        if "studio" in arguments.parts:
            print("Mean error in pixels: Rotofold, planar baseline, flow baseline")
            for size in ("1920x1080", "3840x2160"):
                bench = Bench(
                    harness,
                    Path(scratch, size),
                    "--size",
                    size,
                    "--seed",
                    5,
                    "--style",
                    "studio",
                    "--length",
                    11,
                )
                studio(bench, size)


if __name__ == "__main__":
    main()
