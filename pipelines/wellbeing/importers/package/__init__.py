"""Merging another workspace's data package into this one."""
