"""kombu's filesystem transport, made safe for several processes. It is the broker when there is no Redis."""

import time
import uuid
from functools import cached_property
from pathlib import Path
from typing import Any

from kombu.transport import filesystem, virtual
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    # Only broadcasts need the shared routing tables, and a process can read one of those half written.
    supports_fanout = False
    get_table = virtual.Channel.get_table

    @cached_property
    def data_folder_in(self) -> Path:
        folder = Path(self.transport_options["spool_folder"])
        folder.mkdir(exist_ok=True)
        return folder

    # kombu's own classes disagree on the name of the second argument.
    def _put(self, queue: str, message: dict[str, Any], **kwargs: Any) -> None:  # type: ignore[override]
        # A worker takes a message as soon as it sees the name, so the name comes last.
        draft = self.data_folder_in / f"{time.time_ns()}_{uuid.uuid4()}.draft"
        draft.write_text(dumps(message), "utf-8")
        draft.rename(draft.with_suffix(f".{queue}.msg"))


class Transport(filesystem.Transport):
    Channel = Channel
    polling_interval = 0.02  # seconds

    def drain_events(self, connection: Any, timeout: float | None = None, **kwargs: Any) -> None:
        """A worker notices that it should stop only between these waits, which Celery makes two seconds long."""
        super().drain_events(connection, timeout=timeout and min(timeout, 0.2), **kwargs)
