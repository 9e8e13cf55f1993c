#!/usr/bin/python3
"""Solves, renders and scores the real shots, beside the published baselines."""

import shutil
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from harness import Harness, Json, column_means, parser, print_row, read


def degrade_masks(shot: Path, folder: Path) -> None:
    """A poor segmenter's output: a wobbling edge, speckle, holes, and every sixth frame lost."""
    random = np.random.default_rng(1)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for index, path in enumerate(sorted((shot / "masks").iterdir())):
        mask: Any = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        wobble = cv2.GaussianBlur(random.normal(0, 700, mask.shape), (0, 0), 4)
        matte = (cv2.GaussianBlur(mask, (0, 0), 2) + wobble > 128).astype(np.uint8) * 255
        for y, x in random.choice(np.argwhere(mask), 4):
            cv2.circle(matte, (int(x), int(y)), 7, (0,), -1)
        matte[random.random(mask.shape) < 0.03] ^= 255
        if index % 12 != 3:
            cv2.imwrite(str(folder / path.name), matte * (index % 12 != 9))


def flow_seconds(harness: Harness, shot: Path, project: Json) -> float:
    """The flow baseline on one thread, without its decoding."""
    cv2.setNumThreads(1)
    frames = sorted((shot / "frames").iterdir())
    images = [cv2.imread(str(frame), cv2.IMREAD_GRAYSCALE) for frame in frames]
    started = time.process_time()
    harness.baselines.inbetween(harness.baselines.flow, project["shapes"][0]["keys"], images)
    return time.process_time() - started


def matte(harness: Harness, folder: Path, frame: int) -> Any:
    return harness.scorer.read_coverage(folder / f"{frame:05d}.png")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--every", type=int, default=10, choices=(5, 10, 20))
    options.add_argument("--race", action="store_true", help="time the flow baseline too")
    options.add_argument("--guide", choices=("with-keys", "alone"), help="degraded true masks")
    arguments, for_solve = options.parse_known_args()
    harness = Harness(arguments)
    keys = f"keys{arguments.every}"
    published = harness.baseline_rows()
    print(" " * 28, *(f"{name[:8]:>8}" for name in (*harness.scorer.COLUMNS, "to_best", "cpu_s")))
    rows = []
    for shot in harness.shots:
        with tempfile.TemporaryDirectory() as scratch:
            project = source = shot / f"{keys}.json"
            solved, guide = Path(scratch, "solved.json"), Path(scratch, "guide")
            extra = [*for_solve, "--threads", 1]
            if arguments.guide:
                degrade_masks(shot, guide)
                extra += ["--guide", guide]
            if arguments.guide == "alone":
                source = Path(scratch, "empty.json")
                source.write_text(
                    '{"format": "rotofold", "version": 1, "plate": "frames", "shapes": []}'
                )
                Path(scratch, "frames").symlink_to(shot / "frames")
            seconds = harness.cpu_seconds("solve", source, "--out", solved, *extra)
            figures = harness.scorer.score(project, partial(matte, harness, harness.render(solved)))
        best = min(published[shot.name, keys, method][0] for method in ("linear", "planar", "flow"))
        rows.append([*figures, figures[0] / best, seconds])
        if arguments.race:
            rows[-1].append(flow_seconds(harness, shot, read(project)))
        print_row(shot.name, rows[-1])
    print_row("geometric mean", column_means(rows))
    flow = (published[shot.name, keys, "flow"][:5] for shot in harness.shots)
    print_row("flow baseline", column_means(flow))
    if arguments.race:
        ours, theirs = np.sum(rows, axis=0)[-2:]
        print(f"CPU seconds: {ours:.1f}; flow baseline: {theirs:.1f}, or {theirs / ours:.2f}x")


if __name__ == "__main__":
    main()
