"""Times commands in turn, so that a busy machine slows them all alike."""

import os
import statistics
import subprocess
import time

RUNS = int(os.environ.get("RUNS", 15))
PATIENCE = 5  # seconds, after which a command is not run again


def once(command, codes=(0, 1), **options):
    start = time.perf_counter()
    result = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                            **options)
    assert result.returncode in codes, f"{command} ended with {result.returncode}"
    return time.perf_counter() - start


def peak_megabytes(command):
    """By GNU time. A child of this process would start out with this process's peak."""
    result = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL,
                            stderr=subprocess.PIPE, text=True)
    return int(result.stderr.split()[-1]) * 1024 / 1e6


def medians(commands, **options):
    """name -> command, to name -> seconds."""
    times = {name: [] for name in commands}
    for _ in range(RUNS):
        for name, command in commands.items():
            if sum(times[name]) < PATIENCE * 3 and max(times[name], default=0) < PATIENCE:
                times[name].append(once(command, **options))
    return {name: statistics.median(each) for name, each in times.items()}
