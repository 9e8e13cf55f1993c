# docs/farm.md explains the parameters. Workers need rotofold and python3.
specificationVersion: jobtemplate-2023-09
name: Rotofold solve and render
parameterDefinitions:
  - name: Project
    type: PATH
    objectType: FILE
    dataFlow: IN
    description: The project. Its footage must be reachable from every worker.
  - name: Output
    type: PATH
    objectType: DIRECTORY
    dataFlow: INOUT
    description: Receives parts/, solved.json and the mattes.
  - name: Mattes
    type: STRING
    default: "mattes/#####.exr"
    description: The mattes' pattern, inside Output.
  - name: First
    type: INT
    description: The first frame to render.
  - name: Last
    type: INT
    description: The last frame to render.
  - name: Parts
    type: INT
    default: 8
    minValue: 1
    description: How many tasks share the shapes.
  - name: Chunk
    type: INT
    default: 50
    minValue: 1
    description: How many frames one task renders.
  - name: Shutter
    type: FLOAT
    default: 0
    minValue: 0
    description: The shutter angle in degrees, for motion blur.
  - name: Rotofold
    type: STRING
    default: rotofold
    description: The program, on the workers.

steps:
  - name: Solve
    parameterSpace:
      taskParameterDefinitions:
        - name: Part
          type: INT
          range: "1-{{Param.Parts}}"
    script:
      actions:
        onRun:
          command: python3
          args: ["{{Task.File.Task}}", solve, "{{Param.Rotofold}}", "{{Param.Output}}",
                 "{{Param.Project}}", "{{Param.Parts}}", "{{Task.Param.Part}}"]
      # Values reach this script as arguments, never as its text.
      embeddedFiles: &task
        - name: Task
          type: TEXT
          data: |
            import json
            import os
            import sys

            step, rotofold, output, *rest = sys.argv[1:]
            solved = os.path.join(output, "solved.json")


            def run(*arguments: str) -> None:
                # Becomes the program, so that the farm's signal to cancel reaches it.
                os.execvp(rotofold, [rotofold, *arguments])


            def split(project: str, count: int) -> list:
                """The options of each part that has work."""
                with open(project, encoding="utf-8-sig") as file:
                    shapes = json.load(file).get("shapes", [])
                names = [f"#{s['id']}" if s.get("id") else s.get("name") for s in shapes]
                if not names or not all(name and "," not in name for name in names):
                    return [[]]  # --shapes cannot name them all, so one task solves everything.
                return [["--shapes", ",".join(names[i::count])] for i in range(min(count, len(names)))]


            def part_file(number: int) -> str:
                return os.path.join(output, "parts", f"{number}.json")


            if step == "solve":
                project, count, number = rest[0], int(rest[1]), int(rest[2])
                for options in split(project, count)[number - 1 : number]:
                    run("solve", project, *options, "--out", part_file(number))
            elif step == "merge":
                project, count = rest[0], int(rest[1])
                parts = [part_file(i + 1) for i in range(len(split(project, count)))]
                run("merge", *parts, "--base", project, "--out", solved)
            else:
                mattes, shutter, first, chunk, last = rest
                frames = f"{first}-{min(int(first) + int(chunk) - 1, int(last))}"
                run("render", solved, f"--frames={frames}", "--shutter", shutter,
                    "--out", os.path.join(output, mattes))

  - name: Merge
    dependencies:
      - dependsOn: Solve
    script:
      actions:
        onRun:
          command: python3
          args: ["{{Task.File.Task}}", merge, "{{Param.Rotofold}}", "{{Param.Output}}",
                 "{{Param.Project}}", "{{Param.Parts}}"]
      embeddedFiles: *task

  - name: Render
    dependencies:
      - dependsOn: Merge
    parameterSpace:
      taskParameterDefinitions:
        - name: Frame
          type: INT
          range: "{{Param.First}}-{{Param.Last}}:{{Param.Chunk}}"
    script:
      actions:
        onRun:
          command: python3
          args: ["{{Task.File.Task}}", render, "{{Param.Rotofold}}", "{{Param.Output}}",
                 "{{Param.Mattes}}", "{{Param.Shutter}}", "{{Task.Param.Frame}}", "{{Param.Chunk}}",
                 "{{Param.Last}}"]
      embeddedFiles: *task
