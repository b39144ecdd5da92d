"""What each workflow rule runs: a function from settings and input folders to one output."""
