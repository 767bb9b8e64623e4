"""Gymnasium both ways. Importing this package registers `gridkit/Grid-v0`."""

from importlib.util import find_spec

# Gymnasium is an extra. Without it, the importer must still load, to say how to install it.
HAS_GYMNASIUM = find_spec("gymnasium") is not None

if HAS_GYMNASIUM:
    import gymnasium

    gymnasium.register(
        "gridkit/Grid-v0",
        entry_point="gridkit.gym.environment:GridEnv",
        vector_entry_point="gridkit.gym.vector:GridVectorEnv",
    )
