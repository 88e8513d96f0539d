"""Real servers on loopback, each started by the test that needs it: PostgreSQL, Temporal, Ollama and Rebut's own."""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path

import httpx2
import pytest
from helpers import start_cli, until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return held.getsockname()[1]


def program(name, *folders):
    found = shutil.which(name, path=os.pathsep.join([os.environ["PATH"], *map(str, folders)]))
    return found or pytest.skip(f"{name} is not installed")


class _Server:
    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp()), free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, cwd=self.folder, **self.options)
        until(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, (self.folder / "log").read_text()

    def stop(self):
        self.process.send_signal(self.ABRUPTLY)
        self.process.wait()

    def restart(self):
        self.stop()
        self.start()


class Postgres(_Server):
    ABRUPTLY = getattr(signal, "SIGQUIT", signal.SIGTERM)

    def prepare(self):
        self.psycopg = pytest.importorskip("psycopg")
        initdb = Path(program("initdb", *Path("/usr/lib/postgresql").glob("*/bin")))
        self.options = {"user": "nobody"} if os.name == "posix" and os.geteuid() == 0 else {}  # It refuses root.
        if self.options:
            shutil.chown(self.folder, "nobody")
        made = [initdb, "-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run(made, cwd=self.folder, check=True, capture_output=True, **self.options)
        self.command = [
            initdb.with_name("postgres"),
            "-D",
            "data",
            "-h",
            "127.0.0.1",
            "-p",
            str(self.port),
            "-k",
            "",
            "-F",
        ]
        self.url = f"postgresql://postgres@127.0.0.1:{self.port}"

    def is_ready(self):
        with suppress(self.psycopg.OperationalError), self.psycopg.connect(self.url):
            return True

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with self.psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url}/{name}"


class Temporal(_Server):
    ABRUPTLY = getattr(signal, "SIGKILL", signal.SIGTERM)

    def prepare(self):
        pytest.importorskip("temporalio")
        self.address, self.program = f"127.0.0.1:{self.port}", program("temporal")
        self.command = [
            self.program,
            "server",
            "start-dev",
            "--headless",
            "--ip",
            "127.0.0.1",
            "--port",
            str(self.port),
        ]
        self.command += ["--db-filename", "temporal.db", "--sqlite-pragma", "synchronous=off"]
        self.command += ["--dynamic-config-value", "frontend.enableServerVersionCheck=false"]
        self.options = {"env": os.environ | {"TEMPORAL_VERSION_CHECK_DISABLED": "1"}}

    def is_ready(self):
        return self.ask("workflow", "count").returncode == 0

    def ask(self, *words):
        return subprocess.run([self.program, *words, "--address", self.address], capture_output=True, text=True)


class Ollama(_Server):
    ABRUPTLY = signal.SIGTERM  # So that it stops the process that runs its model.
    CONTEXT = 512  # What it gives a model unless it is asked for more.
    _CHAT = "{{ range .Messages }}<|im_start|>{{ .Role }}\n{{ .Content }}<|im_end|>\n{{ end }}<|im_start|>assistant\n"

    def prepare(self):
        self.command, self.url = [program("ollama"), "serve"], f"http://127.0.0.1:{self.port}"
        settings = {"HOST": self.url, "MODELS": self.folder / "models", "CONTEXT_LENGTH": self.CONTEXT, "NO_CLOUD": 1}
        own = {f"OLLAMA_{name}": str(value) for name, value in settings.items()} | {"HOME": str(self.folder)}
        self.options = {"env": os.environ | own}

    def is_ready(self):
        with suppress(httpx2.TransportError):
            return httpx2.get(self.url, trust_env=False).is_success

    def create(self, name, gguf):
        (self.folder / "Modelfile").write_text(f'FROM {gguf}\nTEMPLATE """{self._CHAT}"""\nPARAMETER num_thread 1\n')
        command = [self.command[0], "create", name]
        subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self.options)


class App(httpx2.Client):
    """A `rebut serve` process, and a signed-in client for its API."""

    def __init__(self, *options, **popen):
        self.process = start_cli("serve", "--port", 0, *options, **popen)
        said = self.process.stderr.readline()
        assert "Rebut is at" in said, said + self.process.stderr.read()
        self.link = re.search(r"http://\S+", said)[0]
        self.url, _, self.token = self.link.partition("/#token=")
        self.token = self.token or popen["env"]["REBUT_TOKEN"]
        signed_in = {"Authorization": f"Bearer {self.token}"}
        super().__init__(base_url=f"{self.url}/api", headers=signed_in, timeout=60, trust_env=False)

    def sign_in(self, page):
        """Open the printed link in a browser, and give the server's address."""
        page.goto(self.link)
        page.get_by_role("button", name="Sign out").wait_for()
        return self.url

    def __exit__(self, *error):
        super().__exit__(*error)
        assert "Traceback" not in self.stop()

    def stop(self):
        """Gives all that it logged."""
        self.process.terminate()
        return "".join(self.process.communicate(timeout=30))

    def start(self, headers=None, **body):
        response = self.post("runs", json=body, headers=headers)
        assert response.status_code == 202, response.text
        return response.json()["id"]

    def events(self, run_id, headers=None):
        """Each as it comes, with its id if it has one."""
        with self.stream("GET", f"runs/{run_id}/events", headers=headers) as response:
            position = None
            for line in response.iter_lines():
                if line.startswith("id: "):
                    position = int(line[4:])
                elif line.startswith("data: "):
                    yield position, json.loads(line[6:])
                    position = None

    def ended(self, run_id):
        assert [*self.events(run_id)][-1][1]["type"] == "end"
        return self.get(f"runs/{run_id}").json()
