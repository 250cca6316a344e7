"""Study plans: what to take, in which week, and as a calendar."""
