"""Bytes and delimited text in; outputs, whole or not at all."""
