#!/usr/bin/python3
"""Tracks on from a single key, as after an artist's first drawing, forward and backward."""

import json
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from harness import Harness, Json, column_means, parser, print_row, read

REACH = 20
SPACING = 28  # Pixels between a quick hand's points,
WOBBLE = 2  # and how far it misses.


def sketch(mask: Any, seed: int) -> Json:
    """A B-spline with few points, put near the outline of the mask's largest piece."""
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    outline = max(contours, key=cv2.contourArea)[:, 0] + 0.5
    count = max(8, len(outline) // SPACING)
    points = outline[np.arange(count) * len(outline) // count]
    points += np.random.default_rng(seed).normal(0, WOBBLE, points.shape)
    return {"basis": "bspline", "points": points.tolist()}


def exact(_: Any, key: Json) -> list[Json]:
    return [{"basis": "bezier", "points": key["points"]}]


def rough(mask: Any, _: Json) -> list[Json]:
    return [sketch(mask, 0)]


def rough_parts(mask: Any, _: Json) -> list[Json]:
    """Three overlapping thirds along the longer side, each with a line across the body."""
    y, x = np.nonzero(mask)
    along = x if np.ptp(x) > np.ptp(y) else y
    share = (along - along.min()) / np.ptp(along)
    shapes = []
    for third in range(3):
        inside = np.abs(share - (third + 0.5) / 3) < 0.22
        part = np.zeros_like(mask)
        part[y[inside], x[inside]] = 255
        shapes.append(sketch(part, third))
    return shapes


DRAWINGS: dict[str, Callable[[Any, Json], list[Json]]] = {
    "exact": exact,
    "rough": rough,
    "parts": rough_parts,
}


def track(harness: Harness, drawing: str, scratch: Path, job: tuple[Path, int]) -> list[float]:
    """The edge error on the key, and its mean over each half of the frames that follow."""
    shot, step = job
    key = read(shot / "keys1.json")["shapes"][0]["keys"][0 if step > 0 else -1]
    frames = [key["frame"] + step * away for away in range(REACH + 1)]
    masks = [harness.scorer.read_coverage(shot / f"masks/{frame:05d}.png") for frame in frames]
    shapes = [
        {"basis": shape["basis"], "keys": [{"frame": key["frame"], "points": shape["points"]}]}
        for shape in DRAWINGS[drawing](masks[0], key)
    ]
    project = scratch / f"{shot.name}_{drawing}_{frames[0]}.json"
    source = {"plate": str(shot / "frames"), "frames": [min(frames), max(frames)], "shapes": shapes}
    project.write_text(json.dumps({"format": "rotofold", "version": 1, **source}))
    harness.run("solve", project, "--out", project, "--threads", 1)
    folder = harness.render(project)
    mattes = (harness.scorer.read_coverage(folder / f"{frame:05d}.png") for frame in frames)
    errors = [
        harness.scorer.compare(matte, mask, np.zeros((1, 2)))[0]
        for matte, mask in zip(mattes, masks, strict=True)
    ]
    return [errors[0], *np.reshape(errors[1:], (2, -1)).mean(axis=1)]


def main() -> None:
    options = parser(__doc__)
    options.add_argument("drawings", nargs="*", help=f"of {', '.join(DRAWINGS)}; default: all")
    options.add_argument("--keep", type=Path, help="a folder for the projects and mattes")
    arguments = options.parse_args()
    harness = Harness(arguments)
    jobs = list(product(harness.shots, (1, -1)))
    print(" " * 28, *(f"{name:>8}" for name in ("on key", "1-10", "11-20")))
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        for drawing in arguments.drawings or DRAWINGS:
            run = partial(track, harness, drawing, arguments.keep or Path(scratch))
            rows = list(pool.map(run, jobs))
            for (shot, step), row in zip(jobs, rows, strict=True):
                print_row(f"{shot.name}, {'forward' if step > 0 else 'backward'}", row)
            print_row(f"{drawing}: geometric mean", column_means(rows))


if __name__ == "__main__":
    main()
