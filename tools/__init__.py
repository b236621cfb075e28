"""Developer tools. The product itself never needs Python."""
