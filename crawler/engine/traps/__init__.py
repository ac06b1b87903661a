"""Notice the parts of a site that never end, from the pages a crawl has seen so far."""

from crawler.engine.traps.model import Trap
from crawler.engine.traps.watch import TrapWatch

__all__ = ["Trap", "TrapWatch"]
