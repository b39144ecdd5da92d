"""What carries a parent over to a child: embedding rows, word alignment, adaptation."""
