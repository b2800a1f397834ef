"""Deep transfer after TectoMT (Oele, 2018, ch. 3), learned from a parsed parallel corpus."""
