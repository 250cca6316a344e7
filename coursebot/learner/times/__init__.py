"""Reading dates, days and paces, as people write them."""
