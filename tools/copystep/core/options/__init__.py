"""Options, recipes, and the command line that is made from them."""
