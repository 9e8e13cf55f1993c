#!/usr/bin/python3
"""Plays the artist: from the first and last key, adds one key at a time and solves again.

The key goes where `rotofold suggest` says, or in the middle of the longest gap.
"""

import json
import tempfile
from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from harness import Harness, column_means, parser, print_row, read

KEY_COUNTS = range(2, 10)


def play(
    harness: Harness, shot: Path, advised: bool, errors_seen: dict[bytes, float]
) -> list[float]:
    """The edge error between the keys, for each number of keys."""
    project = read(shot / "keys1.json")
    every_key = project["shapes"][0]["keys"]
    project["plate"] = str(shot / project["plate"])
    keyed = [0, len(every_key) - 1]
    errors = []
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "project.json")
        for _ in KEY_COUNTS:
            project["shapes"][0]["keys"] = [every_key[frame] for frame in keyed]
            path.write_text(json.dumps(project))
            harness.run("solve", path, "--only-stale", "--out", path, "--threads", 1)
            project = read(path)
            mattes = harness.render(path)
            between = []
            for frame in set(range(len(every_key))) - set(keyed):
                files = [folder / f"{frame:05d}.png" for folder in (mattes, shot / "masks")]
                contents = files[0].read_bytes()
                if contents not in errors_seen:
                    pair = map(harness.scorer.read_coverage, files)
                    errors_seen[contents] = harness.scorer.compare(*pair, np.zeros((1, 2)))[0]
                between.append(errors_seen[contents])
            errors.append(float(np.mean(between)))
            if advised:
                chosen = json.loads(harness.run("suggest", path, "--json"))["suggestions"][0][
                    "frame"
                ]
            else:
                chosen = sum(max(pairwise(keyed), key=lambda gap: gap[1] - gap[0])) // 2
            keyed = sorted([*keyed, chosen])
    return errors


def plot(harness: Harness, curves: dict[str, list[float]], path: Path) -> None:
    for label, errors in curves.items():
        plt.plot(KEY_COUNTS, errors, "o-", label=f"Rotofold, {label}")
    published = harness.baseline_rows()
    for method in ("linear", "planar", "flow"):
        counts, errors = [], []
        for keys in ("keys20", "keys10", "keys5"):
            shapes = [read(shot / f"{keys}.json")["shapes"][0] for shot in harness.shots]
            counts.append(np.mean([len(shape["keys"]) for shape in shapes]))
            errors += column_means(published[shot.name, keys, method][:1] for shot in harness.shots)
        plt.plot(counts, errors, "s--", label=f"{method}, even keys")
    plt.yscale("log")
    plt.yticks([1, 2, 4, 8], ["1", "2", "4", "8"])
    plt.minorticks_off()
    plt.xlabel("keys in a shot")
    plt.ylabel("edge error, px (geometric mean of the shots)")
    plt.grid(alpha=0.3)
    plt.legend()
    plt.savefig(path, dpi=110, bbox_inches="tight")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--plot", type=Path)
    arguments = options.parse_args()
    harness = Harness(arguments)
    rows: dict[str, list[list[float]]] = {"suggested keys": [], "longest gap split": []}
    for shot in harness.shots:
        errors_seen: dict[bytes, float] = {}
        for label, advised in zip(rows, (True, False), strict=True):
            rows[label].append(play(harness, shot, advised, errors_seen))
            print_row(f"{shot.name}, {label.split()[0]}", rows[label][-1])
    curves = {label: column_means(errors) for label, errors in rows.items()}
    print_row("keys", KEY_COUNTS)
    for label, errors in curves.items():
        print_row(label, errors)
    best_so_far = np.minimum.accumulate(curves["suggested keys"])
    for count in (6, 9):
        goal = curves["longest gap split"][KEY_COUNTS.index(count)]
        needed = np.interp(-goal, -best_so_far, KEY_COUNTS, right=np.inf)
        print(f"The error of {count} split keys takes {needed:.1f} suggested ones")
    if arguments.plot:
        plot(harness, curves, arguments.plot)


if __name__ == "__main__":
    main()
