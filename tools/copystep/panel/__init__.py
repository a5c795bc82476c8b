"""Controls' counts to a panel of normals."""
