"""Saving settings to a .env file, whose other lines stay as they are."""

import tempfile
from pathlib import Path

from coursebot.common.errors import ConfigError
from coursebot.common.files import NO_ROOM, decode_text, replace_file


def save_settings(path: Path, values: dict[str, str]) -> None:
    """Only the owner can read the file afterwards."""
    from dotenv import set_key

    try:
        if path.exists() and not path.is_file():
            hint = "If a password manager makes it, change the settings there."
            raise ConfigError(f"{path} is not a plain file.", hint=hint)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, "env")
            draft.write_bytes(decode_text(path.read_bytes()).encode() if path.exists() else b"")
            for name, value in values.items():
                set_key(draft, name, value)
            replace_file(path, draft.read_bytes())
    except OSError as error:
        raise ConfigError(f"Cannot save {path}: {error.strerror}.", hint=NO_ROOM) from None
