"""Runs transcripts on a real Kubernetes control plane. docs/recording.md has the commands."""
