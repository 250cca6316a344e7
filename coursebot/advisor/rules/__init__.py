"""A stand-in for the model made of rules, for a run with no key."""
