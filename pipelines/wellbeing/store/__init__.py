"""The data package on disk: how tables are declared, read, changed, validated and migrated."""
