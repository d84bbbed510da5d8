"""Tests of the parts of tools/real that need no cluster."""
