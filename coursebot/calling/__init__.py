"""Function calling, with no courses, settings, printing or SDK. Read loop.py first."""
