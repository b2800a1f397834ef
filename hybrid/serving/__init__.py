"""`hybrid serve`: a loaded system behind HTTP."""
