"""What every panel method is given, and gives back."""
