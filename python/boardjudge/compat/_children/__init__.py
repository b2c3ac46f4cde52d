"""Modules by which `python -m boardjudge.compat` reaches the processes that a program spawns."""
