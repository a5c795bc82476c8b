"""What every caller is given, and gives back."""
