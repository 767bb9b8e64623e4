"""What the `html` renderer is made of: Python packs a view, and the scripts draw it."""
