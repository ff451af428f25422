"""Runs the web server, the workers and the scheduler as one: they start together and stop together."""

import ctypes
import errno
import http.client
import logging
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass

from django.conf import settings
from django.core.management.base import CommandError

from shop.project import queues

logger = logging.getLogger(__name__)

MOST_RESTARTS, RESTART_WINDOW = 5, 300  # of one process, in so many seconds
GRACE = 10  # seconds that a process gets to finish its work
PR_SET_PDEATHSIG = 1
CELERY = ["celery", "--app", "shop.project.celery", "--quiet"]


@dataclass(frozen=True)
class Program:
    name: str
    module_and_arguments: list[str]
    sockets: tuple[int, ...] = ()
    needs_models: bool = True


def _worker(name: str, queue: str) -> Program:
    alone = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    return Program(name, [*CELERY, "worker", f"--queues={queue}", *alone], needs_models=queue != queues.ERRANDS)


WORKER = _worker("worker", queues.SCORING)
BACKGROUND = {
    "scoring": WORKER,
    "errands": _worker("errand worker", queues.ERRANDS),
    "slow": _worker("slow worker", queues.SLOW),
    "scheduler": Program(
        "scheduler", [*CELERY, "beat", "--scheduler=shop.operations.schedule:Scheduler"], needs_models=False
    ),
}


def web_server(listener: socket.socket) -> Program:
    arguments = ["gunicorn", "--config=python:shop.project.gunicorn", f"--bind=fd://{listener.fileno()}"]
    return Program("web server", arguments, (listener.fileno(),))


def listen(host: str, port: int) -> socket.socket:
    """Take the port now, so that a busy one is reported before any slow work."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        if isinstance(error, OSError) and error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise CommandError(f"Cannot listen on {host}:{port}. Set HOST to an address of this machine.") from None
        reason = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else "No such port"
        raise CommandError(f"Cannot listen on {host}:{port}. {reason}. Set PORT to another number.") from None


def environment(**variables: str) -> dict[str, str]:
    """The environment in which another Python process runs this same shop, from whatever folder."""
    inherited = os.environ | {"DATA_DIR": str(settings.DATA_DIR)}
    if settings.IS_CHECKOUT:  # which need not be installed
        inherited["PYTHONPATH"] = os.pathsep.join(filter(None, [str(settings.BASE_DIR), os.getenv("PYTHONPATH")]))
    return inherited | variables


def collect_static() -> dict[str, str]:
    """Hash and compress the static files. Returns the variables with which a web server uses them."""
    variables = {"CANDOR_STATIC_ROOT": str(settings.DATA_DIR / "static")}
    command = [sys.executable, "-P", "-m", "django", "collectstatic", "--no-input", "--verbosity=0"]
    if subprocess.run(command, env=environment(**variables)).returncode:
        raise CommandError("The static files could not be collected.")
    return variables


def run_shop(
    listener: socket.socket | None, background: list[Program], *, on_ready: Callable[[], None], **variables: str
) -> None:
    """Serve until told to stop. A process that dies is restarted; if it keeps dying, all stop with a CommandError."""
    programs = [web_server(listener), *background] if listener else background
    env = environment(CANDOR_HAS_WORKER="1", **variables)
    deaths: dict[str, list[float]] = {program.name: [] for program in programs}
    with _stop_signals() as received, running(programs, env) as processes:
        ready = False
        while not received:
            for program in programs:
                if (code := processes[program.name].poll()) is None:
                    continue
                how = f"was killed by signal {-code}" if code < 0 else f"exited with status {code}"
                now = time.monotonic()
                deaths[program.name] = [at for at in deaths[program.name] if at > now - RESTART_WINDOW] + [now]
                if len(deaths[program.name]) > MOST_RESTARTS:
                    raise CommandError(f"The {program.name} {how} after {MOST_RESTARTS} restarts, so the shop stopped.")
                logger.warning("The %s %s, and is being restarted.", program.name, how)
                _kill_group(processes[program.name])
                processes[program.name] = _start(program, env)
            if not ready and (ready := listener is None or _answers(listener)):
                on_ready()
            time.sleep(0.1)


@contextmanager
def running(programs: list[Program], env: dict[str, str]) -> Iterator[dict[str, subprocess.Popen[bytes]]]:
    """Run the programs for the length of the block. None of their processes outlives it."""
    processes: dict[str, subprocess.Popen[bytes]] = {}
    try:
        for program in programs:
            processes[program.name] = _start(program, env)
        yield processes
    finally:
        for process in processes.values():
            process.terminate()
        deadline = time.monotonic() + GRACE
        for process in processes.values():
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))
            _kill_group(process)


def _start(program: Program, env: dict[str, str]) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-m", *program.module_and_arguments],
        env=env if program.needs_models else env | {"CANDOR_NO_MODELS": "1"},
        stdin=subprocess.DEVNULL,
        pass_fds=program.sockets,
        start_new_session=True,  # a group of its own, so that its children can be found
        preexec_fn=_stop_with_parent(),
    )


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()


def _stop_with_parent() -> Callable[[], object] | None:
    """On Linux, have the kernel stop a child even when this process is killed outright."""
    if sys.platform != "linux":
        return None
    prctl = ctypes.CDLL(None).prctl
    return lambda: prctl(PR_SET_PDEATHSIG, signal.SIGTERM)


@contextmanager
def _stop_signals() -> Iterator[list[int]]:
    """Collect requests to stop, so that a second Ctrl-C cannot interrupt the stopping."""
    received: list[int] = []
    stops = [signal.SIGINT, signal.SIGTERM]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        stops.append(signal.SIGHUP)
    before = {stop: signal.signal(stop, lambda number, _: received.append(number)) for stop in stops}
    try:
        yield received
    finally:
        for stop, handler in before.items():
            signal.signal(stop, handler)


def _answers(listener: socket.socket) -> bool:
    host, port = listener.getsockname()[:2]
    with closing(http.client.HTTPConnection(host, port, timeout=2)) as connection:
        try:
            connection.request("GET", "/", headers={"Host": "localhost"})
            connection.getresponse().read()
        except (OSError, http.client.HTTPException):
            return False
    return True
