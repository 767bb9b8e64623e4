"""The parts of the `ascii` renderer."""
