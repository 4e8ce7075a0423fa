"""The one runner: planning, labels, batches, progress, storing and rereading, for any study."""
