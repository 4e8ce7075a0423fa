"""The results site, generated from a workspace's tables."""
