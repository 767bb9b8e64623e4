"""The one training loop, and what surrounds it: schedules, defaults, history and tracing."""
