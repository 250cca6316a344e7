"""Settings, and which service may receive which key."""
