"""The columns of our CSV files. An export writes them, and an import knows our files by them."""

PLAN_COLUMNS = ("week", "date", "title", "url", "minutes", "done", "goal")
FINISHED_COLUMNS = ("title", "url", "minutes", "date")
