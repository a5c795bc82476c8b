"""A throwaway Galaxy on loopback with the suite installed, set so that it reaches for nothing outside."""

import contextlib
import os
import secrets
import signal
import socket
import subprocess
import time

import requests
import yaml
from bioblend.galaxy import GalaxyInstance

from helpers import BIN
from platforms.support import ROOT, engine

# On a busy machine, SQLite's usual five seconds of waiting for a lock fail jobs.
PATIENT = "isolation_level=IMMEDIATE&timeout=120"
USER = "tester@example.org"
SWITCHED_OFF = (
    *("conda_auto_init", "conda_auto_install", "involucro_auto_init", "enable_mulled_containers"),
    *("enable_old_display_applications", "enable_tool_shed_check", "biotools_use_api", "enable_quotas"),
    *(
        "enable_tool_recommendations",
        "tool_training_recommendations",
        "enable_help_forum_tool_panel_integration",
    ),
)


def job_configuration():
    """Jobs use the executables on PATH if their user is the one named so, and else run in the containers."""
    podman = [
        {"name": name, "value": text} for name, text in os.environ.items() if name.startswith("CONTAINERS_")
    ]
    environments = {
        "path": {"runner": "local", "env": [{"name": "PATH", "value": f"{BIN}:$PATH"}]},
        "podman": {
            "runner": "local",
            "env": podman,
            "require_container": True,
            "docker_enabled": True,
            "docker_cmd": "podman",
            "docker_sudo": False,
            "docker_net": "none",
            "docker_run_extra_arguments": f"--pull=never --read-only --volume {ROOT}/galaxy:{ROOT}/galaxy:ro",
            "outputs_to_working_directory": True,
        },
        "by_user": {"runner": "dynamic", "type": "python", "function": "by_user", "rules_module": "rules"},
    }
    return {
        "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner", "workers": 3}},
        "execution": {"default": "by_user", "environments": environments},
        "tools": [{"class": "local", "environment": "path"}],
    }


def configure(folder, url, admin_key):
    (package,) = engine("galaxy").glob("lib/*/site-packages/galaxy/tools")
    tools = [package / "bundled/data_source/upload.xml", package / "extract_dataset.xml"]
    tools += [package / "filter_failed_collection_1.1.0.xml"]
    tools += sorted(ROOT.glob("galaxy/copystep_*.xml"))
    files = {
        "tool_config_file": (
            "tools.xml",
            f"<toolbox>{''.join(f'<tool file={str(t)!r}/>' for t in tools)}</toolbox>",
        ),
        "tool_sheds_config_file": ("sheds.xml", "<tool_sheds/>"),
        "trs_servers_config_file": ("trs.yml", "[]"),
    }
    for name, text in files.values():
        (folder / name).write_text(text)
    (folder / "rules").mkdir()
    (folder / "rules/__init__.py").touch()
    (folder / "rules/users.py").write_text(
        "def by_user(user_email):\n    return 'podman' if user_email.startswith('podman') else 'path'\n"
    )
    settings = {key: str(folder / name) for key, (name, _) in files.items()} | dict.fromkeys(
        SWITCHED_OFF, False
    )
    settings |= {
        "data_dir": str(folder / "data"),
        "managed_config_dir": str(folder / "managed"),
        "database_connection": f"sqlite:///{folder}/galaxy.sqlite?{PATIENT}",
        "amqp_internal_connection": f"sqlalchemy+sqlite:///{folder}/control.sqlite?{PATIENT}",
        "galaxy_infrastructure_url": url,
        "admin_users": USER,
        "bootstrap_admin_api_key": admin_key,
        "id_secret": secrets.token_hex(8),
        "log_level": "INFO",
        "tool_dependency_dir": "none",
        "container_resolvers": [{"type": "explicit"}],
        "tool_data_table_config_path": str(ROOT / "galaxy/tool_data_table_conf.xml.test"),
        "gtn_database_refresh_interval": 0,
        # A worker that stays up spares each upload and job the seconds that importing Galaxy takes.
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "calculate_dataset_hash": "never",
        "job_config": job_configuration(),
    }
    (folder / "galaxy.yml").write_text(yaml.safe_dump({"galaxy": settings}))


class Server:
    def __init__(self, url, admin_key):
        self.url, self.password = url, secrets.token_hex(8)
        self.admin = GalaxyInstance(url, key=admin_key)

    def add_user(self, name):
        user = self.admin.users.create_local_user(name, f"{name}@example.org", self.password)
        return GalaxyInstance(self.url, key=self.admin.users.create_user_apikey(user["id"]))


@contextlib.contextmanager
def started(folder, log, *command):
    programs = engine("galaxy/bin")
    environment = os.environ | {"GALAXY_CONFIG_FILE": str(folder / "galaxy.yml"), "PYTHONPATH": str(folder)}
    environment |= {"PATH": f"{programs}:{os.environ['PATH']}", "VIRTUAL_ENV": str(programs.parent)}
    with (folder / log).open("w") as file:
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=file, stderr=file, start_new_session=True
        )
    try:
        yield process
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextlib.contextmanager
def running_galaxy(folder):
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    url, admin_key = f"http://{address}", secrets.token_hex(8)
    configure(folder, url, admin_key)
    with started(folder, "galaxy.log", "galaxy-web", "-c", folder / "galaxy.yml", "-b", address) as web:
        for _ in range(600):
            with contextlib.suppress(requests.RequestException):
                if web.poll() is not None or requests.get(f"{url}/api/version", timeout=5).ok:
                    break
            time.sleep(1)
        assert web.poll() is None, (folder / "galaxy.log").read_text()[-6000:]
        worker = ("--app=galaxy.celery", "worker", "--pool=threads", "--concurrency=2")
        with started(
            folder, "celery.log", "celery", *worker, "--queues=celery,galaxy.internal,galaxy.external"
        ):
            yield Server(url, admin_key)
