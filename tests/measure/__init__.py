"""Measurements and demonstrations, run by make targets."""
