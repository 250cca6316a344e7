"""Results as files: Markdown, CSV and calendars."""
