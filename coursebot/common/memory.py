"""The limit on this process's memory, such as `ulimit -v` sets."""

import sys

MEGABYTE = 1024 * 1024
# Below this, native libraries and new threads can end the process without raising an error.
AMPLE_MEMORY = 1000 * MEGABYTE
MORE_MEMORY = f"Allow {AMPLE_MEMORY // MEGABYTE:,} MB or more: see ulimit -v and ulimit -d."


def low_memory_limit() -> int | None:
    """Return the limit in megabytes, or None if there is no limit or it is ample."""
    if sys.platform == "win32":
        return None
    import resource

    limits = [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    low_limits = [limit // MEGABYTE for limit in limits if 0 < limit < AMPLE_MEMORY]
    return min(low_limits, default=None)
