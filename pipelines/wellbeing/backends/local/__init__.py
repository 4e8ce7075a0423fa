"""The in-process engine: transformers' own model code, with each shared prefix computed once."""
