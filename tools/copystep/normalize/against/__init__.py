"""What a bin should hold, by the sample itself, a control or a panel."""
