"""How a learned policy compares with the exact solution, and why."""
