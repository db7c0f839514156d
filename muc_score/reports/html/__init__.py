"""HTML reports. They are built as element trees, so text can never become markup."""
