"""What a study's pages are made of: its rows, table columns, charts and safe markup."""
