"""A folder that holds one data package: reading it, changing it safely and validating it."""
