"""Traces of ARM programs under QEMU, and models of their cycles."""
