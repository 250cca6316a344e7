"""What belongs to the learner: the profile and study plans."""
