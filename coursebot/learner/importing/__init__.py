"""Reading what a learner has already done, from a transcript or a list."""
