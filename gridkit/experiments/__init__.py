"""Many runs at once: comparisons, sweeps, and the workers that do them."""
