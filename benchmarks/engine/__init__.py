"""The local engine against vLLM and `generate`: python -m benchmarks.engine --help"""
