"""Exact values: of the best policy, and of a given one."""
