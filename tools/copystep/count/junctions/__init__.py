"""Split reads and discordant pairs."""
