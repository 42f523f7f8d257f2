"""The product as it is installed, away from the checkout."""

import re
import site as site_module
import subprocess
import sys
import tomllib
import venv
from functools import partial
from importlib.metadata import packages_distributions

import psutil
import pytest
import requests
from hatchling.builders.wheel import WheelBuilder

from tests.helpers import ROOT, all_gone, prefect_search, start, value, wait_for


def install(folder, source):
    """A new environment that borrows this one's libraries, so that no network is needed."""
    venv.create(folder, with_pip=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site_module.getsitepackages()))
    offline = ("--no-deps", "--no-index", "--no-build-isolation", "--ignore-installed", "--quiet")
    subprocess.run([folder / "bin/pip", "install", *offline, source], check=True, cwd=folder)
    return [folder / "bin/shotbase"]


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    return install(folder / "venv", wheel)


@pytest.fixture
def from_git(tmp_path):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git clone")
    return install(tmp_path / "venv", f"git+{ROOT.as_uri()}")


@pytest.mark.parametrize("source", ["from_wheel", "from_git"])
def test_the_demo_and_its_pages(home, tmp_path, request, source):
    for name in ("etl", "flows", "warehouse"):
        (tmp_path / name).mkdir()
        (tmp_path / name / "__init__.py").write_text("raise ImportError('not ours')")
    installed = {"home": home, "command": request.getfixturevalue(source), "cwd": tmp_path}
    with start("demo", **installed) as demo:
        printed, said = demo.communicate()
    assert demo.returncode == 0 and "Try next" in printed, said
    with start("web", "--port", 0, **installed) as web:
        try:
            url = web.stdout.readline().split()[3]
            assert "Simulated data" in requests.get(f"{url}/calculator", timeout=60).text
            assert requests.get(f"{url}/static/calculator.js", timeout=60).ok
        finally:
            web.terminate()
    assert web.returncode == 0


def test_a_scheduled_run_fires_and_dies_with_its_scheduler(home, site, from_wheel, tmp_path):
    (tmp_path / "flows").mkdir()
    (tmp_path / "flows/__init__.py").write_text("raise ImportError('the wrong flows')")
    quick = {
        "PREFECT_RUNNER_POLL_FREQUENCY": "1",
        "PREFECT_SERVER_SERVICES_SCHEDULER_LOOP_SECONDS": "5",
    }
    with start(
        "schedule",
        "--cron",
        "* * * * *",
        "--ui-port",
        0,
        *site.options("2020-"),
        home=home,
        env=quick,
        command=from_wheel,
        cwd=tmp_path,
    ) as schedule:
        try:
            ui = schedule.stdout.readline().removeprefix("Prefect UI: ").strip()
            assert str(home.prefect / "password") in schedule.stdout.readline()
            password = (home.prefect / "password").read_text("utf-8")
            search = partial(prefect_search, f"{ui}/api", password=password)
            assert "<html" in requests.get(ui, timeout=60).text
            completed = {
                "state": {"type": {"any_": ["COMPLETED"]}},
                "deployment_id": {"is_null_": False},
            }
            wait_for(lambda: search("flow_runs", flow_runs=completed), 300)
            assert value(home, "select sum(complete) from coverage") == 20
            assert "complete" in search("artifacts")[0]["data"]

            (deployment,) = search("deployments")
            fire = partial(
                requests.post,
                f"{ui}/api/deployments/{deployment['id']}/create_flow_run",
                json={},
                auth=tuple(password.split(":")),
                timeout=60,
            )
            site.fault = lambda path, payload: (403, b"Not today")
            wait_for(lambda: fire().ok)
            assert "Not today" in next(line for line in schedule.stderr if "Failed" in line)

            reached, release = site.stall_at(2021)  # that season's list
            wait_for(lambda: fire().ok)
            assert reached.wait(180)
            children = psutil.Process(schedule.pid).children(recursive=True)
        finally:
            schedule.kill()
        assert len(children) >= 2 and all_gone(children)
        release.set()


def test_every_library_that_we_import_is_declared():
    def name(text):
        return re.match(r"[\w-]+", text)[0].lower().replace("_", "-")

    declared = {
        *map(
            name,
            tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"],
        )
    }
    code = "".join(
        p.read_text("utf-8")
        for top in ("etl", "flows", "warehouse")
        for p in (ROOT / top).rglob("*.py")
    )
    owners = packages_distributions()
    for module in set(re.findall(r"^ *(?:from (?=\S+ import )|import )(\w+)", code, re.M)) - {
        "etl",
        "flows",
        "warehouse",
        *("ntsecuritycon", "win32api", "win32security"),  # pywin32's, which only Windows installs
    }:
        assert module in sys.stdlib_module_names or declared & {*map(name, owners[module])}, module
