"""WisecondorX's reference."""
