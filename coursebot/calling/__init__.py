"""Function calling, with no knowledge of courses, settings, printing or any SDK. Read loop.py first."""
