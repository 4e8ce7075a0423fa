"""The in-process engine: a transformers model, with each shared prefix computed once."""
