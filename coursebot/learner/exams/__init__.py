"""An exam: its facts, what teaches it, and how ready the learner is."""
