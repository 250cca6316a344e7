"""Reading a module's units, and remembering where the learner stopped."""
