"""From a request to a plan by the day."""
