"""Runs Inspect, promptfoo and lm-evaluation-harness on stand-in models, and holds the figures
that each gives against those of `driftpress new`. Nothing here calls a real model or the network.

    python tests/tools/compare.py DRIFTPRESS [--save tests/suite/tools/files]

It needs the Python packages inspect-ai and lm-eval, and `promptfoo` on PATH.
"""

import argparse
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# The files of one run, and for each figure of the tool a pattern for our key, its value, and the
# places to which the tool gives it.
Figure = tuple[str, float, int]
Run = tuple[Path, list[Figure]]

OFFLINE = {
    "HF_DATASETS_OFFLINE": "1",
    "HF_HUB_OFFLINE": "1",
    "PROMPTFOO_DISABLE_TELEMETRY": "1",
    "PROMPTFOO_DISABLE_UPDATE": "1",
    "PROMPTFOO_DISABLE_SHARING": "1",
    "NO_COLOR": "1",
}


def output(*command: str | Path, folder: Path, codes: tuple[int, ...] = (0,)) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in codes:
        sys.exit(f"{command} failed:\n{done.stdout}{done.stderr}")
    return done.stdout


def inspect_runs(home: Path) -> Iterator[Run]:
    from inspect_ai import Epochs, Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import (
        Metric,
        SampleScore,
        Score,
        Scorer,
        Target,
        accuracy,
        at_least,
        mean,
        metric,
        scorer,
        stderr,
    )
    from inspect_ai.solver import Generate, Solver, TaskState, solver

    def draw(state: TaskState, choices: list[Any], salt: str = "") -> Any:
        return random.Random(f"{state.model}{state.sample_id}{state.epoch}{salt}").choice(choices)

    @solver
    def answer(fails: bool) -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            if fails and state.sample_id == 2:
                raise RuntimeError("a simulated fault")
            return state

        return solve

    def marker(name: str, choices: list[Any], metrics: Any = None) -> Scorer:
        @scorer(name=name, metrics=metrics or [accuracy(), stderr()])
        def make() -> Scorer:
            async def score(state: TaskState, target: Target) -> Score:
                return Score(value=draw(state, choices, name))

            return score

        return make()

    @metric
    def worst() -> Metric:
        def compute(scores: list[SampleScore]) -> float:
            return min(float(each.score.as_float()) for each in scores)

        return compute

    def task(
        *scorers: Scorer, name: str = "quiz", size: int = 7, fails: bool = False, **more: Any
    ) -> Task:
        samples = [Sample(input="?", id=number + 1) for number in range(size)]
        return Task(samples, solver=answer(fails), scorer=list(scorers), name=name, **more)

    marks, nan = ["C", "I"], float("nan")
    pairs = [{"right": 1, "short": 0}, {"right": "I", "short": 0.5}, {"right": nan, "short": 1}]
    reducers = ["mean", "median", "mode", "majority", "max", "pass_at_2", "pass_k_2", "at_least_2"]
    tasks = {
        "inspect": [
            task(
                marker("match", marks),
                marker("brief", marks),
                size=3,
                epochs=Epochs(3, "pass_at_2"),
            )
        ],
        "words": [
            task(marker("match", ["C", "P", "N", "Yes", "false", "0.25", "eh", True, nan]), size=30)
        ],
        "epochs": [task(marker("match", ["C", "P", "I", nan]), epochs=3)],
        "reducers": [task(marker("match", ["C", "C", "I", nan]), epochs=Epochs(4, reducers))],
        "threshold": [task(marker("match", ["C", "P", "I"]), epochs=Epochs(3, at_least(2, 0.5)))],
        "keys": [task(marker("check", pairs, {"*": [mean()]}), epochs=2)],
        "own-metric": [task(marker("marks", [3, 5, 8, 9], [worst()]), size=3)],
        "errors": [task(marker("match", marks), fails=True, fail_on_error=False)],
        "tasks": [task(marker("match", marks)), task(marker("choice", marks), name="exam", size=4)],
    }
    for name, some in tasks.items():
        for kind in ("eval", "json"):
            folder, figures = home / (name if kind == "eval" else f"{name}-json"), []
            models = ["mockllm/heron", "mockllm/ibis"]
            for log in eval(
                some, model=models, log_dir=str(folder), log_format=kind, display="none"
            ):
                assert log.results, log.error
                part = f"group/{log.eval.task}/" if len(some) > 1 else ""
                for place, score in enumerate(log.results.scores):
                    title = [score.scorer] + [score.name] * (score.name != score.scorer)
                    title += [str(score.reducer)] * (score.reducer not in (None, "mean"))
                    key = f"{log.eval.model.split('/')[1]}/{part}{'-'.join(title) if place else 'score'}"
                    figures.append((key, next(iter(score.metrics.values())).value, 6))
            yield folder, figures


PROVIDER = """
module.exports = class {
  constructor(options) { this.name = options.config.name; this.calls = 0; }
  id() { return this.name; }
  async callApi(prompt) {
    if (prompt.includes("fault")) return { error: "a simulated fault" };
    const draw = (prompt.length + this.name.length + this.calls++) % 3;
    return { output: draw ? "ok" : "no", cost: 0.001 * (1 + draw) };
  }
};
"""


def promptfoo_runs(home: Path) -> Iterator[Run]:
    (home / "model.js").write_text(PROVIDER)
    grids: list[tuple[str, list[str], list[str], list[object], int]] = [
        ("promptfoo", ["heron", "ibis"], ["plain"], ["one", "fault"], 2),
        ("grid", ["heron", "ibis"], ["plain", "polite"], [["one", "three"], "four", "fault"], 3),
    ]
    for name, models, prompts, questions, repeat in grids:
        config = {
            "providers": [
                {"id": "file://model.js", "label": model, "config": {"name": model}}
                for model in models
            ],
            "prompts": [{"raw": prompt + " {{q}}", "label": prompt} for prompt in prompts],
            "tests": [{"vars": {"q": question}} for question in questions],
            "defaultTest": {"assert": [{"type": "equals", "value": "ok"}]},
        }
        (home / "config.json").write_text(json.dumps(config))
        files = [home / name / "out.json", home / f"{name}-lines" / "out.jsonl"]
        for file in files:
            file.parent.mkdir()
        command = [
            "promptfoo",
            "eval",
            "-c",
            "config.json",
            "--no-cache",
            "-j",
            "1",
            "--repeat",
            str(repeat),
        ]
        printed = output(*command, "-o", *files, folder=home, codes=(0, 100))
        columns = json.loads(files[0].read_text())["results"]["prompts"]
        passed = sum(column["metrics"]["testPassCount"] for column in columns)
        assert re.search(rf"\b{passed} passed", printed), printed
        figures = []
        for column in columns:
            counts = column["metrics"]
            runs = counts["testPassCount"] + counts["testFailCount"] + counts["testErrorCount"]
            key = column["provider"] + (f"-{column['label']}-\\w+" if len(prompts) > 1 else "")
            figures.append((f"{key}/score", counts["testPassCount"] / runs, 6))
            figures.append((f"{key}/cost", counts["cost"] / runs, 6))
            figures.append((f"{key}/latency", counts["totalLatencyMs"] / runs, 6))
        yield from ((file.parent, figures) for file in files)


def lm_eval_runs(home: Path) -> Iterator[Run]:
    tasks = home / "definitions"
    tasks.mkdir()

    def define(name: str, size: int, **settings: object) -> None:
        lines = [
            json.dumps({"q": f"{name} {n}", "a": n % 2, "word": ["lol", "l"][n % 3 % 2]})
            for n in range(size)
        ]
        (home / f"{name}.jsonl").write_text("\n".join(lines))
        data = {"dataset_path": "json", "dataset_kwargs": {"data_files": {"test": f"{name}.jsonl"}}}
        task = {"task": name, "test_split": "test", "doc_to_text": "q", **data, **settings}
        (tasks / f"{name}.yaml").write_text(json.dumps(task))

    for name, size in [("sums", 3), ("words", 5)]:
        choice = {
            "output_type": "multiple_choice",
            "doc_to_choice": ["no", "surely"],
            "doc_to_target": "a",
        }
        define(name, size, **choice, metric_list=[{"metric": "acc"}, {"metric": "acc_norm"}])
    filters = [
        {
            "name": name,
            "filter": [{"function": "regex", "regex_pattern": pattern}, {"function": "take_first"}],
        }
        for name, pattern in [("whole", "(.+)"), ("first", "(.)")]
    ]
    exact = [{"metric": "exact_match", "aggregation": "mean", "higher_is_better": True}]
    define(
        "echo",
        7,
        output_type="generate_until",
        doc_to_target="word",
        filter_list=filters,
        metric_list=exact,
    )
    define(
        "guess",
        4,
        output_type="loglikelihood",
        doc_to_target="word",
        metric_list=[{"metric": "perplexity"}],
    )
    for name, by_size in [("exam", True), ("even", False)]:
        means = [{"metric": "acc", "weight_by_size": by_size}]
        group = {"group": name, "task": ["sums", "words"], "aggregate_metric_list": means}
        (tasks / f"{name}.yaml").write_text(json.dumps(group))

    subtasks = {"sums acc": "group/sums/score", "words acc": "group/words/score"}
    subtasks["words acc_norm"] = "group/words/acc_norm"
    for name, asked, keys in [
        ("lm-eval", "exam", {"exam acc": "score", **subtasks}),
        ("unweighted", "even", {"even acc": "score", **subtasks}),
        ("filters", "echo", {"echo whole": "score", "echo first": "exact_match-first"}),
        ("perplexity", "guess", {"guess perplexity": "score"}),
        (
            "several",
            "exam,echo",
            {"exam acc": "group/exam/score", "echo whole": "group/echo/score"},
        ),
    ]:
        command = [
            sys.executable,
            "-m",
            "lm_eval",
            "--model",
            "dummy",
            "--model_args",
            "model=heron",
        ]
        command += [
            "--tasks",
            asked,
            "--include_path",
            "definitions",
            "--log_samples",
            "--output_path",
            name,
        ]
        printed, task = {}, ""
        for line in output(*command, folder=home).splitlines():
            cells = [cell.strip(" -") for cell in line.split("|")[1:]]
            if len(cells) > 7 and re.fullmatch(r"[\d.]+", cells[6]):
                task = cells[0] or task
                printed[f"{task} {cells[4] if cells[2] in ('', 'none') else cells[2]}"] = float(
                    cells[6]
                )
        figures = [(f"heron/{key}", printed[row], 4) for row, key in keys.items()]
        yield home / name, figures
        shutil.copytree(
            home / name, home / f"{name}-stated", ignore=shutil.ignore_patterns("samples_*")
        )
        yield home / f"{name}-stated", figures


def differences(driftpress: Path, results: Path, figures: list[Figure]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as name:
        project = Path(name)
        output(driftpress, "init", "--empty", folder=project)
        output(driftpress, "new", "1", results, "--type", "leaderboard", folder=project)
        output(driftpress, "build", folder=project)
        facts = json.loads(output(driftpress, "facts", "--format", "json", folder=project))["facts"]
    for key, theirs, places in figures:
        ours = [
            fact["value"] for name, fact in facts.items() if re.fullmatch(f"1/model/{key}", name)
        ]
        if len(ours) != 1 or abs(ours[0] - theirs) > 0.51 / 10**places:
            yield f"{results.name}: {key} is {theirs} by the tool, and {ours} here"


def save(results: Path, to: Path) -> None:
    """Copies a run's files for `cargo test`, without what they say of this machine."""
    shutil.rmtree(to, ignore_errors=True)
    to.mkdir(parents=True)
    home = str(results.parent)
    for file in (file for file in results.rglob("*") if file.is_file()):
        if file.suffix == ".eval":
            with zipfile.ZipFile(file) as archive:
                for member in archive.namelist():
                    assert not re.search(rb'"/\w+/', archive.read(member)), member
            shutil.copy(file, to)
            continue
        text = file.read_text().replace(home, "/project")
        if file.suffix == ".json":
            document = json.loads(text)
            document.pop("pretty_env_info", None)
            text = json.dumps(document, separators=(",", ":")) + "\n"
        (to / file.name).write_text(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("driftpress", type=lambda path: Path(path).resolve())
    parser.add_argument("--save", type=lambda path: Path(path).resolve())
    args = parser.parse_args()
    wrong: list[str] = []
    start = Path.cwd()
    for runs in [inspect_runs, promptfoo_runs, lm_eval_runs]:
        with tempfile.TemporaryDirectory() as name:
            os.environ.update(
                OFFLINE, PROMPTFOO_CONFIG_DIR=f"{name}/state", HF_HOME=f"{name}/state"
            )
            os.chdir(name)
            count = 0
            for results, figures in runs(Path(name)):
                wrong += differences(args.driftpress, results, figures)
                count += len(figures)
                if args.save and results.name in ("inspect", "promptfoo", "lm-eval"):
                    save(results, args.save / results.name)
            os.chdir(start)
            print(f"{runs.__name__}: {count} figures compared")
    sys.exit("\n".join(wrong) or None)


if __name__ == "__main__":
    main()
