"""The pictures and the rival methods of benchmarks/recognition.py."""
