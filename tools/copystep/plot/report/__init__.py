"""What a report says, and its PDF."""
