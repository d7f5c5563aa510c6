import subprocess
import sys
import threading

import pytest

distributed = pytest.importorskip("distributed")


def test_a_cluster_gives_a_local_runs_results_though_a_worker_is_killed(stored, local_run):
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1, "silence_logs": 50}
    with distributed.LocalCluster(n_workers=2, **options) as cluster:
        command = [sys.executable, "-m", "pip_shell", "grade", *[stored] * 2, "--format", "jsonl"]
        command += ["--scheduler", cluster.scheduler_address]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
            watchdog = threading.Timer(180, run.kill)
            watchdog.start()
            first = run.stdout.readline()
            cluster.workers[0].process.process.kill()
            lines = [first, *run.stdout]
            watchdog.cancel()
    assert "".join(lines[:1500]) == local_run.stdout
    again = [line.replace(" (2)", "") for line in lines[1500:]]
    assert again == lines[:1500]
