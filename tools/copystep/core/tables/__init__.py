"""Our own tables, and the facts that their headers carry."""
