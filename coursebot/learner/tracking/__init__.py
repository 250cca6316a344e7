"""Progress on the saved plan, and every change to what the learner has stored."""
