"""The learners, reward schemes and renderers that come with gridkit, as ordinary plugins."""
