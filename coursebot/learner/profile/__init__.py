"""What coursebot knows about the learner."""
