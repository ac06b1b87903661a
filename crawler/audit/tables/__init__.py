"""The audit's tables. Call `crawler.audit.analysis.ensure_audit` before reading any of them.

To read: `pages`, `links`, `assets`, `redirects`, `findings` and `runs`. Their iterators stream.
All work after a crawl without --audit too, with the facts that only it gathers left empty.
"""
