"""Pre-ordering: rules that put the dependents of each word in the order of the target language."""
