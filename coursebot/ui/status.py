"""The status line."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import rich.progress
    from rich.console import Console


@contextmanager
def _delaying_ctrl_c() -> Iterator[None]:
    """Delay Ctrl-C. If Rich's animation is interrupted while it starts, it cannot be stopped."""
    pressed = []
    usual = signal.signal(signal.SIGINT, lambda number, _: pressed.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        signal.raise_signal(signal.SIGINT)


class Status:
    """The spinner or progress bar on stderr. Any other output takes it down first."""

    def __init__(self) -> None:
        self._bar: rich.progress.Progress | None = None

    @_delaying_ctrl_c()
    def update(
        self,
        console: "Console",
        label: str,
        done: int = 0,
        total: int | None = None,
        *,
        in_bytes: bool = True,
    ) -> None:
        """Show the label with a spinner, and with a bar too once some of the work is done."""
        from rich import progress

        if self._bar is None or bool(done) != bool(self._bar.tasks[0].completed):
            self.stop()
            columns = [
                progress.SpinnerColumn(),
                progress.TextColumn("{task.description}", markup=False),
            ]
            if done:
                amount = progress.DownloadColumn() if in_bytes else progress.TaskProgressColumn()
                columns += [progress.BarColumn(), amount]
            self._bar = progress.Progress(
                *columns,
                console=console,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._bar.add_task(label, total=None)
        self._bar.update(self._bar.task_ids[0], description=label, completed=done, total=total)
        self._bar.start()

    def stop(self) -> None:
        """Take the status line down, if it is shown."""
        if bar := self._bar:
            with _delaying_ctrl_c():
                self._bar = None
                bar.stop()
