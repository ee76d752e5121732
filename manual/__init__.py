"""Shows the Markdown pages of `docs/` at `/docs/`. See docs/developing/manual.md."""
