"""The parts of the `matplotlib` renderer."""
