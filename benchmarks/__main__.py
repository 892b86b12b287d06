"""`./run bench [SUITE ...]`: every figure beside its target, as Markdown tables.

Each suite runs in a process of its own, on two threads. The exit status is 1 if a target is missed.
"""

import importlib
import os
import subprocess
import sys

from softclust.app.cli.main import keep_cores_for_kernels

SUITES = ("fcm", "cobweb", "shapes", "reading", "commands", "window", "scaling")


def _print_suite(name: str) -> bool:
    print(f"\n### {name}\n\n| Work | Measured | Target | Detail |\n|---|---|---|---|", flush=True)
    all_met = True
    for figure in importlib.import_module(f"benchmarks.{name}").run():
        value = f"{float(f'{figure.value:.3g}'):,g} {figure.unit}"
        target = figure.target + ("" if figure.met else ", **missed**")
        print(f"| {figure.work} | {value} | {target} | {figure.detail} |", flush=True)
        all_met &= figure.met
    return all_met


def main(names: list[str]) -> int:
    if names[:1] == ["--here"]:
        if names[1] == "window":  # it runs in this process, which must be set up as the program's
            keep_cores_for_kernels()
        return int(not _print_suite(names[1]))
    if unknown := set(names) - set(SUITES):
        sys.exit(f"There is no suite {', '.join(unknown)}. Choose from {', '.join(SUITES)}.")
    # Peers get OpenBLAS's own choice of kernels, and every process may cache its bytecode.
    handicaps = ("OPENBLAS_", "PYTHONDONTWRITEBYTECODE")
    environment = {key: text for key, text in os.environ.items() if not key.startswith(handicaps)}
    environment |= {f"{pool}_NUM_THREADS": "2" for pool in ("NUMBA", "OMP")}  # OpenBLAS follows OMP
    command = [sys.executable, "-m", "benchmarks", "--here"]
    return max(subprocess.call([*command, name], env=environment) for name in names or SUITES)


sys.exit(main(sys.argv[1:]))
