"""The only part that knows Typst and fonts."""
